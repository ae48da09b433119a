"""A file's bytes, unpacked, within the size limits."""

import gzip
import io
import math
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, BinaryIO
from zipfile import ZipFile, ZipInfo

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.archives import ZIP_DAMAGE, ZIP_START, is_document, table_in, unpacked
from infogain.reading.grid import LARGER_MEGABYTE, MEGABYTE, require_unpacked_size

Source = str | os.PathLike[str] | BinaryIO

GZIP_START = b"\x1f\x8b"
PARQUET_START = b"PAR1\x15"  # With the first page's opening byte, since a CSV's header may begin PAR1.
_GZIP_DAMAGE = gzip.BadGzipFile, EOFError, zlib.error
_DAMAGED_GZIP = "The gzip file is damaged or cut short."
_DAMAGED_ZIP = "The zip archive or workbook cannot be opened. It may be damaged or cut short."


class _Cursor(io.RawIOBase):
    """A reader with its own position in a file that other readers share."""

    def __init__(self, file: BinaryIO, place: int) -> None:
        self.file, self.place = file, place

    def read(self, size: int = -1) -> bytes:
        self.file.seek(self.place)
        piece = self.file.read(size)
        self.place += len(piece)
        return piece


class FileContent:
    """A file's bytes from its current position on, unzipped if need be. They can be read many times."""

    def __init__(self, file: BinaryIO, max_mb: float) -> None:
        self.file, self.offset, self.limit = file, file.tell(), 2 * max_mb * LARGER_MEGABYTE
        size = file.seek(0, os.SEEK_END) - self.offset
        if size > max_mb * LARGER_MEGABYTE:
            raise InputError(f"The file passes the size limit of {max_mb:,g} MB.")
        start = _Cursor(file, self.offset).read(len(ZIP_START))
        self._zip: tuple[ZipFile, ZipInfo] | None = None
        if start == ZIP_START:
            with refusing(ZIP_DAMAGE, _DAMAGED_ZIP):
                archive = ZipFile(file)
            if not is_document(archive):
                self._zip = archive, table_in(archive, self.limit)
        is_gzipped = size > 4 and start.startswith(GZIP_START)
        if is_gzipped:
            # The trailer states the unpacked size, so a file that is too big is refused without unpacking.
            stated = int.from_bytes(_Cursor(file, self.offset + size - 4).read(4), "little")
            require_unpacked_size(stated if stated < 1100 * size else 0, self.limit)
        self.is_packed = is_gzipped or self._zip is not None

    @property
    def member(self) -> str:
        """The name of the table inside a zip archive. Empty for any other file."""
        return self._zip[1].filename if self._zip else ""

    def beside(self, suffix: str) -> bytes | None:
        """The first file with this suffix that lies beside the table in its zip archive, if there is one."""
        for member in self._zip[0].infolist() if self._zip else ():
            if self._zip and member.filename.lower().endswith(suffix) and "__MACOSX" not in member.filename:
                with refusing(ZIP_DAMAGE, _DAMAGED_ZIP):
                    return unpacked(self._zip[0], member, self.limit)
        return None

    def _stream(self) -> IO[bytes] | gzip.GzipFile | _Cursor:
        if self._zip:
            return self._zip[0].open(self._zip[1])
        cursor = _Cursor(self.file, self.offset)
        return gzip.GzipFile(fileobj=cursor, mode="rb") if self.is_packed else cursor

    def pieces(self, size: int = MEGABYTE) -> Iterator[bytes]:
        damage = (ZIP_DAMAGE, _DAMAGED_ZIP) if self._zip else (_GZIP_DAMAGE, _DAMAGED_GZIP)
        with refusing(*damage):
            stream, total = self._stream(), 0
            while piece := stream.read(size):
                total += len(piece)
                require_unpacked_size(total, self.limit)
                yield piece

    def start(self, size: int) -> bytes:
        return next(self.pieces(size), b"")

    def whole(self) -> bytes:
        whole = io.BytesIO()
        for piece in self.pieces():
            checkpoint()
            whole.write(piece)
        return whole.getvalue()

    def as_file(self) -> BinaryIO:
        return io.BytesIO(self.whole()) if self.is_packed or self.offset else self.file


def is_parquet(path: os.PathLike[str]) -> bool:
    with opened(path, math.inf) as content:
        return not content.is_packed and content.start(len(PARQUET_START)) == PARQUET_START


@contextmanager
def refusing(errors: tuple[type[Exception], ...], message: str) -> Iterator[None]:
    """Turn a library's `errors` within this block into an InputError with this message."""
    try:
        yield
    except errors as error:
        raise (error if isinstance(error, InputError) else InputError(message)) from None


@contextmanager
def opened(source: Source, max_mb: float) -> Iterator[FileContent]:
    """The content of a path or a binary file. A stream that cannot seek, such as a pipe, is read whole."""
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike) and "\0" not in str(source):
                source = stack.enter_context(open(source, "rb"))
            if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
                raise InputError("Give a path, or a file opened in binary mode.")
            if getattr(source, "closed", False):
                raise InputError("The file has been closed. Open it again, or give its path.")
            if not (isinstance(source, io.BytesIO | io.BufferedReader) and source.seekable()):
                most = max_mb * LARGER_MEGABYTE + 1
                raw = source.read(int(most)) if math.isfinite(most) else source.read()
                if not isinstance(raw, bytes):
                    raise InputError("Give a path, or a file opened in binary mode.")
                source = io.BytesIO(raw)
            yield FileContent(source, max_mb)
    except OSError as error:
        raise InputError(f"The file cannot be read: {str(error.strerror or error).rstrip('.')}.") from None
