"""A file's bytes, unpacked, within the size limits."""

import gzip
import io
import math
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from infogain.errors import InputError
from infogain.reading.grid import LARGER_MEGABYTE, MEGABYTE, require_unpacked_size

Source = str | os.PathLike[str] | BinaryIO

GZIP_START = b"\x1f\x8b"
PARQUET_START = b"PAR1\x15"  # With the first page's opening byte, since a CSV's header may begin PAR1.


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
        self.is_packed = size > 4 and _Cursor(file, self.offset).read(2) == GZIP_START
        if self.is_packed:
            # The trailer states the unpacked size, so a file that is too big is refused without unpacking.
            stated = int.from_bytes(_Cursor(file, self.offset + size - 4).read(4), "little")
            require_unpacked_size(stated if stated < 1100 * size else 0, self.limit)

    def pieces(self, size: int = MEGABYTE) -> Iterator[bytes]:
        cursor, total = _Cursor(self.file, self.offset), 0
        stream = gzip.GzipFile(fileobj=cursor, mode="rb") if self.is_packed else cursor
        with refusing((gzip.BadGzipFile, EOFError, zlib.error), "The gzip file is damaged or cut short."):
            while piece := stream.read(size):
                total += len(piece)
                require_unpacked_size(total, self.limit)
                yield piece

    def start(self, size: int) -> bytes:
        return next(self.pieces(size), b"")

    def whole(self) -> bytes:
        return b"".join(self.pieces())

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
