"""A file's bytes, unpacked, within the size limits."""

import gzip
import io
import os
import zlib
from typing import BinaryIO

from infogain.errors import InputError
from infogain.reading.grid import MEGABYTE, require_unpacked_size

Source = str | os.PathLike[str] | BinaryIO

GZIP = b"\x1f\x8b"


def bytes_of(source: Source, max_mb: float) -> bytes:
    limit = int(max_mb * MEGABYTE)
    too_big = InputError(f"The file passes the size limit of {max_mb:,g} MB ({limit:,} bytes).")
    try:
        if isinstance(source, str | os.PathLike):
            if os.path.getsize(source) > limit:
                raise too_big
            with open(source, "rb") as file:
                return bytes_of(file, max_mb)
        if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
            raise InputError("Give a path, or a file opened in binary mode.")
        raw = source.read(limit + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror or error}.") from None
    if len(raw) > limit:
        raise too_big
    return raw


def gunzipped(raw: bytes, size: int) -> bytes:
    """The first `size` bytes of what a gzip file holds."""
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(raw)).read(size)
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzip file is damaged or cut short.") from None


def unpacked(raw: bytes, limit: int) -> bytes:
    if raw.startswith(GZIP):
        # The trailer states the size, which spares an honest file that is too big the unpacking.
        stated = int.from_bytes(raw[-4:], "little")
        require_unpacked_size(stated if stated < 1100 * len(raw) else 0, limit)
        raw = gunzipped(raw, limit + 1)
        require_unpacked_size(len(raw), limit)
    if not raw or raw.isspace():
        raise InputError("The file is empty.")
    return raw
