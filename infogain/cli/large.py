"""Which tables on the command line stay in an engine."""

import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from infogain.cli.terminal import progress_bar
from infogain.engines.connecting import is_address
from infogain.progress import pulsing
from infogain.reading import MEGABYTE

if TYPE_CHECKING:
    from infogain.analysis.connected import Connected

MAX_MB = 500
_GZIP, _PACKING = b"\x1f\x8b", 4  # Text of the limit's size seldom packs smaller than this many times.
_CELL_BYTES = 8


def is_many(where: str) -> bool:
    """A folder or a glob."""
    return Path(where).is_dir() or (not Path(where).is_file() and glob.has_magic(where))


def needs_engine(where: str, max_mb: float = MAX_MB) -> bool:
    """An address, many files, or one that would pass the limit in memory."""
    if is_address(where) or is_many(where):
        return True
    size = Path(where).stat().st_size
    with open(where, "rb") as file:
        if file.read(len(_GZIP)) == _GZIP:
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
