"""An upload on its way in: kept off the disk, and counted against the memory budget as it grows."""

import io
from typing import Any

from streamlit.runtime.uploaded_file_manager import UploadedFile

from infogain.analysis.sources import Source
from infogain.ui.browser import internals
from infogain.ui.state import memory

# The browser would show a refusal as a bare HTTP status, so this arrives in the file's place.
_TURNED_AWAY = b"\0turned away for want of memory"


class Arrival(io.BytesIO):
    is_turned_away = False

    def write(self, piece: Any, /) -> int:
        if not self.is_turned_away and not memory.lets_grow(self, self.tell() + len(piece)):
            self.is_turned_away = True
            self.seek(0)
            self.truncate()
            memory.lets_grow(self, 0)
        return len(piece) if self.is_turned_away else super().write(piece)

    def read(self, size: int | None = -1, /) -> bytes:
        """All of it, which is all that the server asks for, and the one way to get it with no copy."""
        memory.lets_grow(self, 0)
        return _TURNED_AWAY if self.is_turned_away else self.getvalue()


def source_of(file: UploadedFile) -> Source:
    internals.release_upload(file.file_id)
    return Source(file.name, file.getvalue())


def was_turned_away(source: Source) -> bool:
    return source.content == _TURNED_AWAY


def hold(source: Source) -> None:
    """Refuse a file that there was no room for as it came, or that there is none for now."""
    if was_turned_away(source):
        raise memory.ShortOfMemoryError(memory.NO_ROOM_FOR_FILE)
    memory.hold(source)
