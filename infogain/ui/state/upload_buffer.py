"""Keep an upload off the disk, and count it against the memory budget as it arrives."""

import io
from typing import Any

from streamlit.typing import UploadedFile

from infogain.analysis.sources import Source
from infogain.ui.browser import internals
from infogain.ui.state import memory

# Replaces the content of a refused file. An HTTP error would reach the visitor with no explanation.
_TURNED_AWAY = b"\0turned away for want of memory"


class UploadBuffer(io.BytesIO):
    """Receives an upload, and discards it if it outgrows the budget."""

    is_turned_away = False

    def write(self, piece: Any, /) -> int:
        if not self.is_turned_away and not memory.upload_may_grow(self, self.tell() + len(piece)):
            self.is_turned_away = True
            self.seek(0)
            self.truncate()
            memory.upload_may_grow(self, 0)
        return len(piece) if self.is_turned_away else super().write(piece)

    def read(self, size: int | None = -1, /) -> bytes:
        """The whole content, without copying it. The server never asks for a part."""
        memory.upload_may_grow(self, 0)
        return _TURNED_AWAY if self.is_turned_away else self.getvalue()


STAYS_OFF_DISK = internals.receive_uploads_into(UploadBuffer)


def source_of(file: UploadedFile) -> Source:
    """Take an uploaded file over from Streamlit."""
    internals.release_upload(file.file_id)
    return Source(file.name, file.getvalue())


def was_turned_away(source: Source) -> bool:
    return source.content == _TURNED_AWAY


def hold(source: Source) -> None:
    """Count a file against the budget. Raises ShortOfMemoryError if there was or is no room for it."""
    if was_turned_away(source):
        raise memory.file_refusal(source)
    memory.hold(source)
