"""Decide whether a table named on the command line is read into memory or left in an engine."""

import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from infogain.cli.terminal import progress_bar
from infogain.engines.connecting import is_address
from infogain.progress import pulsing
from infogain.reading import MEGABYTE
from infogain.reading.files import GZIP_START

if TYPE_CHECKING:
    from infogain.analysis.connected import Connected

MAX_MB = 500
_PACKING = 4  # A gzipped file is assumed to unpack to this many times its size.
_CELL_BYTES = 8


def is_many(where: str) -> bool:
    """Whether the path is a folder or a glob."""
    return Path(where).is_dir() or (not Path(where).is_file() and glob.has_magic(where))


def needs_engine(where: str, max_mb: float = MAX_MB) -> bool:
    """Whether `where` is a database's address, many files, or a file too large for memory."""
    if is_address(where) or is_many(where):
        return True
    size = Path(where).stat().st_size
    with open(where, "rb") as file:
        if file.read(len(GZIP_START)) == GZIP_START:
            size *= _PACKING
    try:
        about = pq.read_metadata(where)
    except (pa.ArrowException, OSError):
        return size > max_mb * MEGABYTE
    unpacked = sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups))
    return max(size, unpacked, _CELL_BYTES * about.num_rows * about.num_columns) > max_mb * MEGABYTE


def connected(where: str, **choices: Any) -> "Connected":
    from infogain.analysis.connected import Connected  # Slow to import.

    with progress_bar("Opening the table") as bar, pulsing(bar) as progress:
        return Connected(where, progress, **choices)
