"""Find the table in delimited text, and give its cells in chunks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.csv

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.cutting import RowCutter, runaway_quotes
from infogain.reading.encodings import DecodedText
from infogain.reading.grid import (
    MEGABYTE,
    CellGrid,
    joined,
    require_width,
)
from infogain.reading.head import first_rows
from infogain.reading.header import find_header
from infogain.reading.notes import Notes
from infogain.reading.options import ReadOptions
from infogain.reading.records import CsvDialect, OpenQuoteError, RowBlock, blocks
from infogain.reading.stacked import Section, likeliest, report_choice, sections
from infogain.reading.threads import in_two_threads
from infogain.reading.wrapped import unwrapped, wrapped_width
from infogain.wording import quoted

_SPREADSHEET_COLUMNS = 16_384
_BLOCKS_JOINED = 12
_COLUMNS_PER_PIECE, _MOST_PIECES = 400, 4
_FIRST_BYTES = 50_000
_LEAST_BYTES_PER_CELL = 6  # However short its text, a cell costs memory.
_WHOLE = Section()


class Delimited:
    """A delimited text's header and cells. If it holds several `tables`, they are those of one `table`."""

    def __init__(self, text: DecodedText, dialect: CsvDialect, options: ReadOptions, notes: Notes) -> None:
        if dialect.separator == "\t" and _has_stray_quotes(text, dialect):
            dialect = replace(dialect, quoted=False)
            notes.add("Quotes were read as plain text, since one of them would have swallowed other rows.")
        self.text, self.dialect, self.notes = text, dialect, notes
        self.tables: tuple[str, ...] = ()
        self.table: str | None = None
        head = first_rows(_filled_rows(blocks(_small_at_first(text), dialect)), options.header_row)
        self.section = self._section(head, options)
        inner = wrapped_width(head, dialect.separator)
        if self.tables or inner:
            rows = _filled_rows((unwrapped(block, inner)[0] for block in blocks(text, dialect)), self.section)
            head = first_rows(rows, options.header_row)
        # With bare commas, one cell too many is more often a decimal comma than a row's name.
        row_names = dialect.separator != "," or bool(re.match(rb'".*[\r\n]+"', text.start[:100_000]))
        header = find_header(head, options.header_row, options.known, notes, row_names)
        if dialect.separator == " " and header.names:
            header = replace(header, names=[re.sub("^[#%] ", "", header.names[0]), *header.names[1:]])
        self.header = header
        lengths = Counter(len(row) for number, row in head.items() if number >= header.body)
        self.names = header.names or [""] * max(lengths, key=lambda length: (lengths[length], length))

    def _section(self, head: dict[int, list[str]], options: ReadOptions) -> Section:
        """The rows to read. Stacked tables are told apart if they start within the text's first megabyte."""
        if not re.search(rb'\n[ \t",;|]*\r?\n', self.text.start) and b"\r\r" not in self.text.start:
            return _WHOLE
        found: list[Section] = []
        with suppress(OpenQuoteError):
            block = next(blocks([self.text.start + b"\n"], self.dialect))
            places = np.flatnonzero(block.hold_text(block.starts, block.stops))
            found = sections(places + 1, lambda at: block.cells(int(places[at])))
        if not found:
            return _WHOLE
        tables = {f"Table {number}": own for number, own in enumerate(found, 1)}
        self.tables, self.table = tuple(tables), options.sheet
        if self.table not in tables:
            if re.fullmatch(r"Table \d+", self.table or ""):
                raise InputError(f"There is no {quoted(self.table)}: the file holds {len(tables)} tables.")
            self.table = self.tables[found.index(likeliest(found, head, options.header_row, options.known))]
            if options.header_row is None:
                report_choice(tables, self.table, "file", self.notes)
        return tables[self.table]

    def grids(self, size: float) -> Iterator[CellGrid]:
        """The untrimmed cells under the header, in chunks of about `size` bytes."""
        named = max((at + 1 for at, name in enumerate(self.names) if name.strip()), default=len(self.names))
        body, weight = RowCutter(self.header.body, self.section.last, self.names, named), 0
        held: list[CellGrid] = []
        recent: list[CellGrid] = []
        # Each block costs a few calls for each column, so a wide table is cut into fewer and larger ones.
        text = _run_together(self.text, min(1 + len(self.names) // _COLUMNS_PER_PIECE, _MOST_PIECES))
        jobs = map(body.job, takewhile(lambda own: own.first <= body.last, blocks(text, self.dialect)))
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


def _run_together(text: Iterable[bytes], count: int) -> Iterator[bytes]:
    """The text in pieces that each join `count` of its own."""
    pieces = iter(text)
    while some := list(islice(pieces, count)):
        yield b"".join(some)


def _drained(*lists: list[CellGrid]) -> CellGrid:
    """One grid of all those in the lists, which are emptied."""
    grid = joined([grid for grids in lists for grid in grids])
    for grids in lists:
        grids.clear()
    return grid


def _compacted(grid: CellGrid) -> CellGrid:
    """The grid with each column in one piece of memory, so that it can be freed on its own."""
    return replace(grid, columns=[pa.chunked_array([column.combine_chunks()]) for column in grid.columns])


def _small_at_first(text: DecodedText) -> Iterator[bytes]:
    """The text's pieces, with the first cut in two, since the header is usually found early in it."""
    pieces = iter(text)
    first = next(pieces, b"")
    return chain([first[:_FIRST_BYTES], first[_FIRST_BYTES:]], pieces)


def _filled_rows(some: Iterable[RowBlock], section: Section = _WHOLE) -> Iterator[tuple[int, list[str]]]:
    """The number and the cells of each of the section's rows that holds any text."""
    for block in takewhile(lambda own: own.first <= section.last, some):
        numbers = block.first + np.arange(len(block.starts))
        inside = (numbers >= section.first) & (numbers <= section.last)
        for row in np.flatnonzero(inside & block.hold_text(block.starts, block.stops)):
            if (width := int(block.before[row + 1] - block.before[row]) + 1) > _SPREADSHEET_COLUMNS:
                require_width(width)  # Up to there, the surplus may be empty columns.
            cells = block.cells(int(row))
            if block.dialect.separator == " " and cells[0] in ("#", "%"):  # The mark of a comment is no cell.
                cells[:2] = [" ".join(cells[:2])]
            yield block.first + int(row), cells


def _has_stray_quotes(text: DecodedText, dialect: CsvDialect) -> bool:
    """Whether the text's quotes are plain characters, as in many tab-separated files."""
    if text.start.startswith(b'"') or not any(b'"' in piece for piece in text):
        return False
    with suppress(OpenQuoteError):
        for block in blocks(text, dialect):
            if any(runaway_quotes(block, int(np.bincount(block.widths).argmax()))):
                return True
        return False
    return True
