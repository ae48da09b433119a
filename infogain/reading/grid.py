"""A file's cells before they are typed, and the limits on their number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import PADDING
from infogain.errors import InputError

MAX_COLUMNS = 2000
MEGABYTE = 2**20


@dataclass(frozen=True)
class Grid:
    """`columns` hold text, or Parquet's own types. `row_numbers` are the file's, counted from 1."""

    names: list[str]
    columns: list[pa.ChunkedArray]
    row_numbers: np.ndarray

    def keep_rows(self, kept: np.ndarray) -> "Grid":
        if kept.all():
            return self
        mask = pa.array(kept)
        return replace(
            self, columns=[c.filter(mask) for c in self.columns], row_numbers=self.row_numbers[kept]
        )

    def row(self, place: int) -> list[str]:
        return [column[place].as_py() for column in self.columns]


def trimmed_column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim(column, PADDING)


def text_columns(rows: Sequence[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """Short rows are filled with blanks, and cells past `width` are dropped."""
    cells = list(zip_longest(*(row[:width] for row in rows), fillvalue=""))
    cells += [("",) * len(rows)] * (width - len(cells))
    return [trimmed_column(pa.chunked_array([column], pa.string())) for column in cells]


def require_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,} columns.")


def require_unpacked_size(size: float, limit: int) -> None:
    if size > limit:
        raise InputError(f"Unpacked, the file passes the limit of {limit / MEGABYTE:,g} MB.")
