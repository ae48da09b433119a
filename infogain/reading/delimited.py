"""Cut delimited text into cells."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.encodings import DecodedText
from infogain.reading.grid import (
    MEGABYTE,
    CellGrid,
    joined,
    no_rows,
    require_few_implied,
    require_width,
    text_columns,
)
from infogain.reading.head import first_rows
from infogain.reading.header import find_header
from infogain.reading.notes import Notes, RowMentions
from infogain.reading.records import CsvDialect, OpenQuoteError, RowBlock, blocks, within
from infogain.reading.threads import in_two_threads
from infogain.wording import counted

_SPREADSHEET_COLUMNS = 16_384
_JUDGED_ROWS = 50  # Of each block's rows that run over several lines.
_RUNAWAYS_NAMED = 3
_BLOCKS_JOINED = 12
_LEAST_BYTES_PER_CELL = 6  # However short its text, a cell costs memory.
_CHECK_LAYOUT = "Check the separator and the header row"


class Delimited:
    """A delimited text's header and cells. `known` has an earlier file's names, to find the header by."""

    def __init__(
        self,
        text: DecodedText,
        dialect: CsvDialect,
        header_row: int | None,
        known: Collection[str],
        notes: Notes,
    ) -> None:
        if dialect.separator == "\t" and _has_stray_quotes(text, dialect):
            dialect = replace(dialect, quoted=False)
            notes.add("Quotes were read as plain text, since one of them would have swallowed other rows.")
        self.text, self.dialect, self.notes = text, dialect, notes
        head = first_rows(_filled_rows(text, dialect), header_row)
        # With bare commas, one cell too many is more often a decimal comma than a row's name.
        row_names = dialect.separator != "," or bool(re.match(rb'".*[\r\n]+"', text.start[:100_000]))
        header = find_header(head, header_row, known, notes, row_names)
        if dialect.separator == " " and header.names:
            header = replace(header, names=[re.sub("^[#%] ", "", header.names[0]), *header.names[1:]])
        self.header = header
        lengths = Counter(len(row) for number, row in head.items() if number >= header.body)
        self.names = header.names or [""] * max(lengths, key=lambda length: (lengths[length], length))

    def grids(self, size: float) -> Iterator[CellGrid]:
        """The untrimmed cells under the header, in chunks of about `size` bytes."""
        named = max((at + 1 for at, name in enumerate(self.names) if name.strip()), default=len(self.names))
        body, weight = _RowCutter(self.header.body, self.names, named), 0
        held: list[CellGrid] = []
        recent: list[CellGrid] = []
        jobs = map(body.job, blocks(self.text, self.dialect))
        for grid, length in in_two_threads(jobs, len(self.text.start) > MEGABYTE / 2):
            recent.append(grid)
            checkpoint(_LEAST_BYTES_PER_CELL * sum(map(len, recent)) * len(self.names))
            weight += max(length, _LEAST_BYTES_PER_CELL * len(grid) * len(self.names))
            if len(recent) == _BLOCKS_JOINED:
                held.append(_compacted(_drained(recent)))
            if weight >= size and any(held + recent):
                yield _drained(held, recent)
                weight = 0
        body.report(self.notes)
        if held or recent:
            yield _drained(held, recent)


def _drained(*lists: list[CellGrid]) -> CellGrid:
    """One grid of all those in the lists, which are emptied."""
    grid = joined([grid for grids in lists for grid in grids])
    for grids in lists:
        grids.clear()
    return grid


def _compacted(grid: CellGrid) -> CellGrid:
    """The grid with each column in one piece of memory, so that it can be freed on its own."""
    return replace(grid, columns=[pa.chunked_array([column.combine_chunks()]) for column in grid.columns])


def _filled_rows(text: DecodedText, dialect: CsvDialect) -> Iterator[tuple[int, list[str]]]:
    """The number and the cells of each row that holds any text."""
    for block in blocks(text, dialect):
        for row in np.flatnonzero(block.hold_text(block.starts, block.stops)):
            if (width := int(block.before[row + 1] - block.before[row]) + 1) > _SPREADSHEET_COLUMNS:
                require_width(width)  # Up to there, the surplus may be empty columns.
            cells = block.cells(int(row))
            if dialect.separator == " " and cells[0] in ("#", "%"):  # The mark of a comment is no cell.
                cells[:2] = [" ".join(cells[:2])]
            yield block.first + int(row), cells


def _runaway_quotes(block: RowBlock, width: int) -> Iterator[tuple[int, int]]:
    """The rows where a quote spans lines that each look like a row: their numbers and line counts."""
    rows = np.unique(np.searchsorted(block.stops, block.inner_breaks))
    lines_of = np.bincount(np.searchsorted(block.stops, block.inner_breaks))
    for row in rows[np.argsort(-lines_of[rows], kind="stable")][:_JUDGED_ROWS].tolist():
        lines = [line for line in re.split("[\r\n]+", block.text(row)) if line]
        if width > 1 and all(line.count(block.dialect.separator) >= width - 1 for line in lines):
            yield block.first + row, len(lines)


def _has_stray_quotes(text: DecodedText, dialect: CsvDialect) -> bool:
    """Whether the text's quotes are plain characters, as in many tab-separated files."""
    if text.start.startswith(b'"') or not any(b'"' in piece for piece in text):
        return False
    with suppress(OpenQuoteError):
        for block in blocks(text, dialect):
            if any(_runaway_quotes(block, int(np.bincount(block.widths).argmax()))):
                return True
        return False
    return True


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
class _RowCutter:
    """Cuts the rows from number `first` on into one cell per name, and counts those that do not fit.

    `named` is the number of columns up to the header's last name.
    """

    first: int
    names: list[str]
    named: int
    rows: int = 0
    too_long: RowMentions = field(default_factory=RowMentions)
    runaway_quotes: list[tuple[int, int]] = field(default_factory=list)
    implied: int = 0
    written: int = 0

    @property
    def width(self) -> int:
        return len(self.names)

    def job(self, block: RowBlock) -> Callable[[], tuple[CellGrid, int]]:
        """Count the block's rows, and return the job that gives their cells and the block's size in bytes."""
        numbers, widths, data = block.first + np.arange(len(block.starts)), block.widths, block.data
        too_long, short = no_rows(), widths < self.named
        if len(block.inner_breaks) and len(self.runaway_quotes) < _RUNAWAYS_NAMED:
            self.runaway_quotes += sorted(_runaway_quotes(block, self.width))
        if block.first < self.first or (widths != self.width).any() or (block.starts == block.stops).any():
            data, kept, is_long = self._evened(block, numbers >= self.first)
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
