"""Cut delimited text into cells."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.encodings import Text
from infogain.reading.grid import Grid, joined, no_rows, require_few_implied, require_width, text_columns
from infogain.reading.head import first_rows
from infogain.reading.header import find_header
from infogain.reading.notes import Notes, Where
from infogain.reading.records import Block, Dialect, OpenQuoteError, blocks, within
from infogain.wording import counted

_SPREADSHEET_COLUMNS = 16_384
_JUDGED_ROWS = 50  # Of each block's rows that run over several lines.
_SWALLOWS_NAMED = 3
_BLOCKS_JOINED = 12
_LEAST_BYTES_PER_CELL = 6  # However short its text, a cell costs memory.
_CHECK_LAYOUT = "Check the separator and the header row"


class Delimited:
    """`known` are a first file's names."""

    def __init__(
        self, text: Text, dialect: Dialect, header_row: int | None, known: Collection[str], notes: Notes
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

    def grids(self, size: float) -> Iterator[Grid]:
        """The untouched cells under the header, in stretches of about `size` bytes."""
        named = max((at + 1 for at, name in enumerate(self.names) if name.strip()), default=len(self.names))
        body, weight = _Body(self.header.body, self.names, named), 0
        held: list[Grid] = []
        recent: list[Grid] = []
        for block in blocks(self.text, self.dialect):
            checkpoint(_LEAST_BYTES_PER_CELL * sum(len(grid) for grid in recent) * len(self.names))
            recent.append(body.grid(block))
            weight += max(len(block.data), _LEAST_BYTES_PER_CELL * len(recent[-1]) * len(self.names))
            if len(recent) == _BLOCKS_JOINED:
                held.append(_compacted(_taken(recent)))
            if weight >= size and any(held + recent):
                yield _taken(held, recent)
                weight = 0
        body.report(self.notes)
        if held or recent:
            yield _taken(held, recent)


def _taken(*lists: list[Grid]) -> Grid:
    grid = joined([grid for grids in lists for grid in grids])
    for grids in lists:
        grids.clear()
    return grid


def _compacted(grid: Grid) -> Grid:
    """Small chunks of different columns share pages of memory, which none of them could give back alone."""
    return replace(grid, columns=[pa.chunked_array([column.combine_chunks()]) for column in grid.columns])


def _filled_rows(text: Text, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    for block in blocks(text, dialect):
        for row in np.flatnonzero(block.hold_text(block.starts, block.stops)):
            if (width := int(block.before[row + 1] - block.before[row]) + 1) > _SPREADSHEET_COLUMNS:
                require_width(width)  # Up to there, the surplus may be empty columns.
            cells = block.cells(int(row))
            if dialect.separator == " " and cells[0] in ("#", "%"):  # The mark of a comment is no cell.
                cells[:2] = [" ".join(cells[:2])]
            yield block.first + int(row), cells


def _swallowing(block: Block, width: int) -> Iterator[tuple[int, int]]:
    """Each row whose every line would be a whole row but for a quote, with its number of lines."""
    rows = np.unique(np.searchsorted(block.stops, block.inner_breaks))
    lines_of = np.bincount(np.searchsorted(block.stops, block.inner_breaks))
    for row in rows[np.argsort(-lines_of[rows], kind="stable")][:_JUDGED_ROWS].tolist():
        lines = [line for line in re.split("[\r\n]+", block.text(row)) if line]
        if width > 1 and all(line.count(block.dialect.separator) >= width - 1 for line in lines):
            yield block.first + row, len(lines)


def _has_stray_quotes(text: Text, dialect: Dialect) -> bool:
    """Many programs write tabs and never quote, so a cell may begin with a quote that means nothing."""
    if text.start.startswith(b'"') or not any(b'"' in piece for piece in text):
        return False
    with suppress(OpenQuoteError):
        for block in blocks(text, dialect):
            if any(_swallowing(block, int(np.bincount(block.widths).argmax()))):
                return True
        return False
    return True


@dataclass
class _Body:
    """Cuts the rows from number `first` on into a cell for each name. The first `named` are the header's."""

    first: int
    names: list[str]
    named: int
    rows: int = 0
    too_long: Where = field(default_factory=Where)
    swallowing: list[tuple[int, int]] = field(default_factory=list)
    implied: int = 0
    written: int = 0

    @property
    def width(self) -> int:
        return len(self.names)

    def grid(self, block: Block) -> Grid:
        numbers, widths, data = block.first + np.arange(len(block.starts)), block.widths, block.data
        too_long, short = no_rows(), widths < self.named
        if len(block.inner_breaks) and len(self.swallowing) < _SWALLOWS_NAMED:
            self.swallowing += sorted(_swallowing(block, self.width))
        if block.first < self.first or (widths != self.width).any() or (block.starts == block.stops).any():
            data, kept, is_long = self._evened(block, numbers >= self.first)
            numbers, too_long, short = numbers[kept], numbers[is_long], short[kept]
        else:
            self.written += len(numbers) * self.width
        self.rows += len(numbers)
        self.too_long.add(too_long)
        if not len(numbers):
            return Grid(self.names, text_columns([], self.width), numbers, too_long)
        names = [str(place) for place in range(self.width)]
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=block.dialect.separator,
                quote_char='"' if block.dialect.quoted else False,
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return Grid(self.names, table.columns, numbers, too_long, short)

    def _evened(self, block: Block, in_body: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The block's rows of data, each cut or filled to the width; which they are; and those too long."""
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
            left_out = f"Left out {too_long.rows()}, with {problem}."
            if too_long.count > max(1, self.rows / 10):
                notes.doubt("separator", f"{left_out} {_CHECK_LAYOUT}.")
            else:
                notes.add(f"{left_out} Quote any cell that holds the separator.")
        for number, lines in self.swallowing[:_SWALLOWS_NAMED]:
            swallowed = f"One quoted cell of row {number} swallowed lines {number} to {number + lines - 1}"
            notes.doubt("separator", f"{swallowed}, which look like rows. Is its quote a stray one?")
