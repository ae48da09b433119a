"""A file's cells before they are typed, and the limits on their number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import PADDING
from infogain.errors import InputError

MAX_COLUMNS = 2000
MAX_IMPLIED_CELLS = 10_000_000
MEGABYTE = 10**6
# A megabyte as Windows counts it. Limits use this one, so a file within the limit by either count passes.
LARGER_MEGABYTE = 2**20


def no_rows() -> np.ndarray:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class Header:
    """A table's column `names`, the header's `rows` as written, and the row number where the `body` starts.

    `passed_over` counts the rows above the header that might have been data.
    """

    names: list[str]
    body: int
    rows: list[list[str]] = field(default_factory=list)
    passed_over: int = 0


@dataclass(frozen=True)
class CellGrid:
    """Rows of cells before typing. `columns` hold text, or the types of the file's format.

    `row_numbers` are the file's, counted from 1. The rows in `left_out` had too many cells, and any other
    absent row was empty. For delimited text, `short` marks the rows that had too few cells.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    row_numbers: np.ndarray
    left_out: np.ndarray = field(default_factory=no_rows)
    short: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=bool))

    def __len__(self) -> int:
        return len(self.row_numbers)

    def row(self, place: int) -> list[str]:
        return [column[place].as_py() for column in self.columns]

    def take(self, places: np.ndarray) -> "CellGrid":
        """The rows at `places`, which must rise. They are a copy, unless they are a run of half the rows."""
        if 2 * len(places) >= len(self) > 0 and places[-1] - places[0] == len(places) - 1:
            run = slice(int(places[0]), int(places[-1]) + 1)
            return CellGrid(self.names, [column[run] for column in self.columns], self.row_numbers[run])
        mask = np.zeros(len(self), dtype=bool)  # Arrow's own take would first copy each column whole.
        mask[places] = True
        chosen = pa.array(mask)
        columns = [pa.chunked_array([column.filter(chosen).combine_chunks()]) for column in self.columns]
        return CellGrid(self.names, columns, self.row_numbers[places])

    def keep(self, kept: np.ndarray) -> "CellGrid":
        """The rows where `kept` is true. This grid is emptied column by column, to save memory."""
        count, mask, columns = int(kept.sum()), pa.array(kept), []
        while self.columns:
            column = self.columns.pop(0)
            columns.append(column[:count] if kept[:count].all() else column.filter(mask))
        return CellGrid(self.names, columns, self.row_numbers if kept.all() else self.row_numbers[kept])

    def split(self, count: int) -> tuple["CellGrid", "CellGrid"]:
        """The first `count` rows, and the rest."""

        def stretch(rows: slice, own: np.ndarray) -> CellGrid:
            columns = [column[rows] for column in self.columns]
            return CellGrid(self.names, columns, self.row_numbers[rows], self.left_out[own], self.short[rows])

        early = self.left_out < self.row_numbers[count - 1]
        return stretch(slice(count), early), stretch(slice(count, None), ~early)


def joined(grids: Sequence[CellGrid]) -> CellGrid:
    """One grid of all their rows, without copying the cells."""
    columns = [
        pa.chunked_array([chunk for column in alike for chunk in column.chunks], pa.string())
        for alike in zip(*(grid.columns for grid in grids), strict=True)
    ]
    numbers = zip(*((grid.row_numbers, grid.left_out, grid.short) for grid in grids), strict=True)
    return CellGrid(grids[0].names, columns, *map(np.concatenate, numbers))


def has_text(column: pa.ChunkedArray) -> np.ndarray:
    return pc.binary_length(column).to_numpy() > 0


def letters_of(cells: pa.Array) -> np.ndarray:
    """The bytes of all the cells, end to end, which are far quicker to search than each cell is."""
    if not len(cells) or (data := cells.buffers()[2]) is None:
        return np.empty(0, dtype=np.uint8)
    offsets = offsets_of(cells)
    return np.frombuffer(data, dtype=np.uint8)[offsets[0] : offsets[-1]]


def offsets_of(cells: pa.Array) -> np.ndarray:
    """Where each cell's bytes begin, and then where the last one's end."""
    return np.frombuffer(cells.buffers()[1], dtype=np.int32)[cells.offset : cells.offset + len(cells) + 1]


def trimmed_column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pa.chunked_array(map(_trimmed, column.chunks), pa.string())


def _trimmed(cells: pa.Array) -> pa.Array:
    """The cells without padding, copied only if some have any."""
    # As signed bytes, all padding is a space or lies below it.
    if letters_of(cells).view(np.int8).min(initial=127) > ord(" "):
        return cells
    trimmed = pc.utf8_trim(cells, PADDING)
    return cells if cells.equals(trimmed) else trimmed


def text_columns(rows: Sequence[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """The rows as `width` columns of text. Short rows are padded with blanks, and long ones are cut."""
    cells = list(zip_longest(*(row[:width] for row in rows), fillvalue=""))
    cells += [("",) * len(rows)] * (width - len(cells))
    return [pa.chunked_array([column], pa.string()) for column in cells]


def require_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,} columns.")


def require_few_implied(implied: int, written: int, advice: str) -> None:
    """Refuse a file whose rows leave out so many cells that filling them in would exhaust memory."""
    if implied > max(MAX_IMPLIED_CELLS, written):
        raise InputError(
            "The rows leave out most of their cells, and pass the limit of "
            f"{MAX_IMPLIED_CELLS:,} such cells. {advice}"
        )


def require_unpacked_size(size: float, limit: float) -> None:
    if size > limit:
        raise InputError(f"Unpacked, the file passes the limit of {limit / LARGER_MEGABYTE:,g} MB.")


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column as text, with empty text for a blank."""
    if pa.types.is_string(column.type):
        return column.fill_null("") if column.null_count else column
    if pa.types.is_temporal(column.type) and not pa.types.is_time(column.type):
        written = column.to_pandas().astype("str").astype(object)
        column = pa.chunked_array([pa.array(written, from_pandas=True)])
    texts = column.cast(pa.string()).fill_null("")
    return pc.replace_substring_regex(texts, r"\.0+$", "") if pa.types.is_time(column.type) else texts
