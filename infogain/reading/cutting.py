"""Cut blocks of delimited rows into columns of cells, and count the rows that do not fit."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from infogain.errors import InputError
from infogain.reading.grid import (
    CellGrid,
    no_rows,
    require_few_implied,
    text_columns,
)
from infogain.reading.notes import Notes, RowMentions
from infogain.reading.records import CsvDialect, RowBlock, within
from infogain.reading.wrapped import unwrapped
from infogain.wording import counted

_JUDGED_ROWS = 50  # Of each block's rows that run over several lines.
_RUNAWAYS_NAMED = 3
_CHECK_LAYOUT = "Check the separator and the header row"


def runaway_quotes(block: RowBlock, width: int) -> Iterator[tuple[int, int]]:
    """The rows where a quote spans lines that each look like a row: their numbers and line counts."""
    rows = np.unique(np.searchsorted(block.stops, block.inner_breaks))
    lines_of = np.bincount(np.searchsorted(block.stops, block.inner_breaks))
    for row in rows[np.argsort(-lines_of[rows], kind="stable")][:_JUDGED_ROWS].tolist():
        lines = [line for line in re.split("[\r\n]+", block.text(row)) if line]
        if width > 1 and all(line.count(block.dialect.separator) >= width - 1 for line in lines):
            yield block.first + row, len(lines)


def _columns(data: np.ndarray, dialect: CsvDialect, width: int, spans_lines: bool) -> list[pa.ChunkedArray]:
    """The columns of some rows' bytes. Each has `width` cells; `spans_lines` says if any cell does."""
    if not len(data):
        return text_columns([], width)
    names = [str(place) for place in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(data)),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char='"' if dialect.quoted else False,
            newlines_in_values=spans_lines,
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    ).columns


@dataclass
class RowCutter:
    """Cuts the rows from number `first` to `last` into one cell per name, and counts those that do not fit.

    `named` is the number of columns up to the header's last name.
    """

    first: int
    last: float
    names: list[str]
    named: int
    rows: int = 0
    too_long: RowMentions = field(default_factory=RowMentions)
    wrapped: RowMentions = field(default_factory=RowMentions)
    runaway_quotes: list[tuple[int, int]] = field(default_factory=list)
    implied: int = 0
    written: int = 0

    @property
    def width(self) -> int:
        return len(self.names)

    def job(self, block: RowBlock) -> Callable[[], tuple[CellGrid, int]]:
        """Count the block's rows, and return the job that gives their cells and the block's size in bytes."""
        block, wrapped = unwrapped(block, self.named)
        self.wrapped.add([number for number in wrapped if self.first <= number <= self.last])
        numbers, widths, data = block.first + np.arange(len(block.starts)), block.widths, block.data
        too_long, short = no_rows(), widths < self.named
        if len(block.inner_breaks) and len(self.runaway_quotes) < _RUNAWAYS_NAMED:
            self.runaway_quotes += sorted(runaway_quotes(block, self.width))
        in_body = (numbers >= self.first) & (numbers <= self.last)
        if not in_body.all() or (widths != self.width).any() or (block.starts == block.stops).any():
            data, kept, is_long = self._evened(block, in_body)
            numbers, too_long, short = numbers[kept], numbers[is_long], short[kept]
        else:
            self.written += len(numbers) * self.width
        self.rows += len(numbers)
        self.too_long.add(too_long)
        rows, length = CellGrid(self.names, [], numbers, too_long, short), len(block.data)
        cut = partial(_columns, data, block.dialect, self.width, bool(len(block.inner_breaks)))
        return lambda: (replace(rows, columns=cut()), length)

    def _evened(self, block: RowBlock, in_body: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The block's rows cut or padded to the table's width, a mask of those kept, and those too long."""
        widths = block.widths
        kept = in_body & block.hold_text(block.starts, block.stops)
        long = np.flatnonzero(kept & (widths > self.width))
        past_names = block.separators[block.before[long] + self.named - 1]
        too_long = long[block.hold_text(past_names, block.stops[long])]
        kept[too_long] = False

        lacking = np.where(kept, np.maximum(self.width - widths, 0), 0)
        self.implied += int(lacking.sum())
        self.written += int(widths[kept].sum())
        require_few_implied(self.implied, self.written, f"{_CHECK_LAYOUT}.")
        copies = np.repeat(kept, np.diff(block.starts, append=len(block.data)))
        surplus = block.separators[block.before[long] + self.width - 1]
        copies &= ~within(len(copies), surplus, block.stops[long])
        data = block.data[copies]
        if lacking.any():
            stops = (np.cumsum(copies, dtype=np.int32)[block.stops] - 1)[kept]
            counts = np.column_stack([np.diff(stops, prepend=0), lacking[kept]]).ravel()
            own = np.repeat(np.arange(len(counts) + 1) % 2 == 0, np.append(counts, len(data) - stops[-1]))
            filled = np.full(len(own), ord(block.dialect.separator), dtype=np.uint8)
            filled[own] = data
            data = filled
        return data, kept, too_long

    def report(self, notes: Notes) -> None:
        too_long, problem = self.too_long, f"more cells than the table’s {counted(self.named, 'column')}"
        if too_long.count > self.rows:
            raise InputError(
                f"Most rows have {problem}: {too_long.rows()}. {_CHECK_LAYOUT}, "
                "and put quotes round cells that hold the separator."
            )
        if self.wrapped.count:
            notes.add(f"Split {self.wrapped.rows()}, which had been saved as one quoted cell each.")
        if too_long.count:
            notes.ragged = too_long.rows()
            left_out = f"Left out {too_long.rows()}, with {problem}."
            if too_long.count > max(1, self.rows / 10):
                notes.doubt("separator", f"{left_out} {_CHECK_LAYOUT}.")
            else:
                notes.add(f"{left_out} Quote any cell that holds the separator.")
        for number, lines in self.runaway_quotes[:_RUNAWAYS_NAMED]:
            swallowed = f"One quoted cell of row {number} swallowed lines {number} to {number + lines - 1}"
            notes.doubt("separator", f"{swallowed}, which look like rows. Is its quote a stray one?")
