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
from infogain.reading.grid import Grid, Header, no_rows, require_few_implied, require_width
from infogain.reading.head import first_rows
from infogain.reading.header import find_header
from infogain.reading.notes import Notes, rows_text
from infogain.reading.records import Block, Dialect, OpenQuoteError, blocks, within

_SPREADSHEET_COLUMNS = 16_384
_JUDGED_ROWS = 50  # Of each block's rows that run over several lines.
_CHECK_LAYOUT = "Check the separator and the header row"


def read_delimited(
    text: bytes, dialect: Dialect, header_row: int | None, known: Collection[str], notes: Notes
) -> tuple[Grid, Header]:
    """The untouched cells under the header. `known` are a first file's names."""
    if dialect.separator == "\t" and b'"' in text and _has_stray_quotes(text, dialect):
        dialect = replace(dialect, quoted=False)
        notes.add("Quotes were read as plain text, since one of them would have swallowed other rows.")
    head = first_rows(_filled_rows(text, dialect), header_row)
    # With bare commas, one cell too many is more often a decimal comma than a row's name.
    row_names = dialect.separator != "," or bool(re.match(rb'".*[\r\n]+"', text[:100_000]))
    header = find_header(head, header_row, known, notes, row_names)
    lengths = Counter(len(row) for number, row in head.items() if number >= header.body)
    width = len(header.names) or max(lengths, key=lambda length: (lengths[length], length))
    named = max((place + 1 for place, name in enumerate(header.names) if name.strip()), default=width)
    body = _Body(header.body, width, named)
    for block in blocks(text, dialect):
        body.add(block)
    return body.grid(header.names or [""] * width, notes), header


def _filled_rows(text: bytes, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    for block in blocks(text, dialect):
        for row in np.flatnonzero(block.hold_text(block.starts, block.stops)):
            if (width := int(block.before[row + 1] - block.before[row]) + 1) > _SPREADSHEET_COLUMNS:
                require_width(width)  # Up to there, the surplus may be empty columns.
            yield block.first + int(row), block.cells(row)


def _swallowing(block: Block, width: int) -> Iterator[tuple[int, int]]:
    """Each row whose every line would be a whole row but for a quote, with its number of lines."""
    rows = np.unique(np.searchsorted(block.stops, block.inner_breaks))
    lines_of = np.bincount(np.searchsorted(block.stops, block.inner_breaks))
    for row in rows[np.argsort(-lines_of[rows], kind="stable")][:_JUDGED_ROWS].tolist():
        lines = [line for line in re.split("[\r\n]+", block.text(row)) if line]
        if width > 1 and all(line.count(block.dialect.separator) >= width - 1 for line in lines):
            yield block.first + row, len(lines)


def _has_stray_quotes(text: bytes, dialect: Dialect) -> bool:
    """Many programs write tabs and never quote, so a cell may begin with a quote that means nothing."""
    if text.startswith(b'"'):
        return False
    with suppress(OpenQuoteError):
        for block in blocks(text, dialect):
            if any(_swallowing(block, int(np.bincount(block.widths).argmax()))):
                return True
        return False
    return True


@dataclass
class _Body:
    """Gathers the rows from number `first` on, as `width` cells, of which the header has `named` some."""

    first: int
    width: int
    named: int
    tables: list[pa.Table] = field(default_factory=list)
    numbers: list[np.ndarray] = field(default_factory=lambda: [no_rows()])
    too_long: list[np.ndarray] = field(default_factory=lambda: [no_rows()])
    short: list[np.ndarray] = field(default_factory=lambda: [no_rows()])
    swallowing: list[tuple[int, int]] = field(default_factory=list)
    implied: int = 0
    written: int = 0

    def add(self, block: Block) -> None:
        numbers, widths, data = block.first + np.arange(len(block.starts)), block.widths, block.data
        if len(block.inner_breaks):
            self.swallowing += sorted(_swallowing(block, self.width))
        if block.first < self.first or (widths != self.width).any() or (block.starts == block.stops).any():
            data, numbers = self._evened(block, numbers)
        else:
            self.written += len(numbers) * self.width
        if not len(numbers):
            return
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
        self.tables.append(table)
        self.numbers.append(numbers)

    def _evened(self, block: Block, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The block's rows of data, each cut or filled to the width, and their numbers."""
        widths = block.widths
        kept = (numbers >= self.first) & block.hold_text(block.starts, block.stops)
        long = np.flatnonzero(kept & (widths > self.width))
        past_names = block.separators[block.before[long] + self.named - 1]
        too_long = long[block.hold_text(past_names, block.stops[long])]
        kept[too_long] = False
        self.too_long.append(numbers[too_long])
        self.short.append(numbers[kept & (widths < self.named)])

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
        return data, numbers[kept]

    def grid(self, names: list[str], notes: Notes) -> Grid:
        numbers, too_long = np.concatenate(self.numbers), np.concatenate(self.too_long)
        problem = f"more cells than the table’s {self.named} columns"
        if len(too_long) > len(numbers):
            raise InputError(
                f"Most rows have {problem}: {rows_text(too_long)}. {_CHECK_LAYOUT}, "
                "and put quotes round cells that hold the separator."
            )
        if not self.tables:
            raise InputError("The file has no rows of data under its header.")
        if len(too_long):
            left_out = f"Left out {rows_text(too_long)}, with {problem}."
            if len(too_long) > max(1, len(numbers) / 10):
                notes.doubt("separator", f"{left_out} {_CHECK_LAYOUT}.")
            else:
                notes.add(f"{left_out} Quote any cell that holds the separator.")
        for number, lines in self.swallowing[:3]:
            swallowed = f"One quoted cell of row {number} swallowed lines {number} to {number + lines - 1}"
            notes.doubt("separator", f"{swallowed}, which look like rows. Is its quote a stray one?")
        columns = pa.concat_tables(self.tables).columns
        self.tables.clear()
        return Grid(names, columns, numbers, too_long, np.concatenate(self.short))
