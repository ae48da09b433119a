"""Read one sheet of an Excel or OpenDocument workbook as text cells."""

import datetime
import io
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.files import refusing
from infogain.reading.grid import MAX_COLUMNS, CellGrid, Header, has_text
from infogain.reading.head import first_rows
from infogain.reading.header import find_header
from infogain.reading.kinds import is_value
from infogain.reading.notes import Notes
from infogain.reading.ods import sheets_of
from infogain.reading.options import ReadOptions
from infogain.reading.stacked import Section, likeliest, report_choice, sections
from infogain.reading.xlsx import DAMAGE, UNREADABLE, Archive, SheetFacts
from infogain.wording import listed, number_text, quoted

_CELLS_AT_ONCE, _HEADER_WITHIN = 100_000, 10
_TABLE = re.compile(r" \(table \d+\)$")


@dataclass(frozen=True)
class Sheet:
    """One sheet's filled rows as text. `names` lists all the workbook's sheets.

    `shown` has the cells as a person reads them. In `plain`, no number's decimal mark is ambiguous.
    """

    name: str
    names: tuple[str, ...]
    shown: CellGrid
    plain: CellGrid
    facts: SheetFacts  # Its merged cells' columns are counted as the grids' are.

    def within(self, section: Section) -> "Sheet":
        """The sheet with only the rows of one of its tables."""
        numbers = self.shown.row_numbers
        places = np.flatnonzero((numbers >= section.first) & (numbers <= section.last))
        shown = self.shown.take(places)
        width = max(at + 1 for at, column in enumerate(shown.columns) if has_text(column).any())
        grids = (
            CellGrid(g.names[:width], g.columns[:width], g.row_numbers)
            for g in (shown, self.plain.take(places))
        )
        return replace(self, shown=next(grids), plain=next(grids))

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's number, and its cells as shown."""
        return ((number, self.shown.row(at)) for at, number in enumerate(self.shown.row_numbers.tolist()))

    def header(self, header_row: int | None, known: Collection[str], notes: Notes) -> Header:
        return find_header(first_rows(self.rows(), header_row), header_row, known, notes)

    def grid(self, header: Header, as_shown: bool = False) -> CellGrid:
        """The cells under the header."""
        cells = self.shown if as_shown else self.plain
        start = int(np.searchsorted(cells.row_numbers, header.body))
        columns = [column[start:] for column in cells.columns]
        return CellGrid(header.names or cells.names, columns, cells.row_numbers[start:])

    @property
    def holds_table(self) -> bool:
        filled = sum(map(has_text, self.shown.columns), np.zeros(len(self.shown)))
        return int((filled > 1).sum()) > 1

    def listed_names(self) -> list[set[str]]:
        """The texts of each leading column that might list another sheet's column names."""
        if len(self.shown) > MAX_COLUMNS:
            return []
        columns = (column.filter(has_text(column)) for column in self.shown.columns[:2])
        words = (column.to_pylist() for column in columns if not is_value(column.combine_chunks()).any())
        return [set(map(_folded, texts)) for texts in words if len(set(texts)) == len(texts) > 1]

    def is_headed_by(self, names: set[str]) -> bool:
        """Whether one of its first rows consists mostly of these names."""
        rows = ({_folded(cell) for cell in row if cell} for _, row in islice(self.rows(), _HEADER_WITHIN))
        return any(len(cells & names) > max(len(cells) / 2, 1) for cells in rows)


def _folded(name: str) -> str:
    return name.strip().casefold()


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):  # With its days, which tell it from a time of day.
        return str(pd.Timedelta(cell))
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)


def _texts(cells: Sequence[object]) -> tuple[pa.Array, pa.Array]:
    """Some cells of a column as shown, and as plain text. They are one array where they do not differ."""
    shown = [_cell_text(cell) for cell in cells]
    plain = [
        # 1.234 might be read as a thousand and more.
        f"{text}0" if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text else text
        for cell, text in zip(cells, shown, strict=True)
    ]
    array = pa.array(shown, pa.string())
    return array, array if plain == shown else pa.array(plain, pa.string())


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        with refusing((CalamineError, OverflowError, ValueError, *DAMAGE), UNREADABLE):
            yield
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise InputError(f"{UNREADABLE} A date far out of range can cause this too.") from None


def _loaded(
    book: CalamineWorkbook, archive: Archive | None, name: str, facts: SheetFacts | None
) -> tuple[CellGrid, CellGrid, SheetFacts]:
    """The sheet's filled rows as shown and as plain text, and its facts. An OpenDocument's are given."""
    compacted = archive.compacted(name) if archive else None
    if compacted:
        book = CalamineWorkbook.from_filelike(io.BytesIO(compacted.raw))
    loaded = book.get_sheet_by_name(name, load_merged_cells=facts is None)
    rows = (
        (compacted.rows[at] if compacted else at + 1, row)
        for at, row in enumerate(loaded.iter_rows() if loaded.start else [])
        if row.count("") < len(row)
    )
    if facts is None:
        facts = archive.formulas(name) if archive else SheetFacts()
        facts.merged = [(left, top + 1, end + 1) for (top, left), (end, _) in loaded.merged_cell_ranges or ()]
    first = loaded.start[1] if loaded.start else 0
    kept = (
        [number - 1 for number in compacted.columns[first:]]
        if compacted
        else range(first, first + loaded.width)
    )
    places = {column: place for place, column in enumerate(kept)}
    merged = [
        (places[column], top, end) for column, top, end in facts.merged if column in places and end > top
    ]
    return *_grids(rows), replace(facts, merged=merged)


def _grids(rows: Iterator[tuple[int, list[Any]]]) -> tuple[CellGrid, CellGrid]:
    """The rows as shown, and as plain text. Only a few are held as Python objects at a time."""
    numbers, pieces = [], []
    for first in rows:
        checkpoint()
        some = dict([first, *islice(rows, _CELLS_AT_ONCE // len(first[1]))])
        numbers += list(some)
        pieces.append([_texts(cells) for cells in zip(*some.values(), strict=True)])

    def grid(form: int) -> CellGrid:
        columns = [pa.chunked_array([texts[form] for texts in own]) for own in zip(*pieces, strict=True)]
        return CellGrid([""] * len(columns), columns, np.array(numbers, dtype=np.int64))

    return grid(0), grid(1)


def _likeliest(read: Callable[[str], Sheet], names: Sequence[str], preferred: str | None) -> Sheet:
    """The first sheet that holds a table, unless it only describes the columns of a longer one."""
    waiting = iter(sorted(names, key=lambda name: name != preferred))
    first = next((sheet for sheet in map(read, waiting) if sheet.holds_table), None) or read(names[0])
    if first.name != preferred and (lists := first.listed_names()):
        for name in waiting:
            with suppress(InputError):  # A sheet that was not asked for may pass a limit.
                other = read(name)
                if len(other.shown) > len(first.shown) and any(map(other.is_headed_by, lists)):
                    return other
    return first


def read_sheet(raw: bytes, options: ReadOptions, limit: float, notes: Notes) -> Sheet:
    """The sheet that `options` name, or else that of the earlier file, or else the first that holds data."""
    sheet, preferred = options.sheet, getattr(options.like, "sheet", None)
    with _refusing_damage():
        zipped = ZipFile(io.BytesIO(raw)) if raw.startswith(b"PK") else None
        facts = sheets_of(zipped, limit) if zipped and "content.xml" in zipped.namelist() else {}
        archive = Archive(zipped, limit) if zipped and not facts else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        found = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        names = tuple(m.name for m in sorted(found, key=lambda m: m.visible != SheetVisibleEnum.Visible))
        if not names:
            raise InputError("The workbook has no sheet of cells.")
        sheet, preferred = (
            own and (own if own in names else _TABLE.sub("", own)) for own in (sheet, preferred)
        )
        if sheet is not None and sheet not in names:
            raise InputError(f"There is no sheet {quoted(sheet)}, only {listed([quoted(n) for n in names])}.")

        def read(name: str) -> Sheet:
            return Sheet(name, names, *_loaded(book, archive, name, facts.get(name)))

        chosen = _likeliest(read, names, preferred) if sheet is None else read(sheet)
    if not len(chosen.shown):
        never = " Its formulas were never calculated." if chosen.facts.uncalculated.count else ""
        raise InputError(f"The sheet {quoted(chosen.name)} is empty.{never}")
    if sheet is None and len(names) > 1:
        notes.add(f"Read {quoted(chosen.name)}, one of the workbook's {len(names)} sheets.")
    if (uncalculated := chosen.facts.uncalculated).count:
        outcome = "the 0 that stands in for it" if chosen.facts.are_zeros else "missing"
        notes.add(
            f"Formulas in {uncalculated.rows()} have no stored value, and were read as {outcome}. "
            "Open the workbook in a spreadsheet and save it again."
        )
    return _one_table(chosen, options, notes)


def _one_table(sheet: Sheet, options: ReadOptions, notes: Notes) -> Sheet:
    """One of a sheet's stacked tables. The likeliest keeps its name, and each other is listed beside it."""
    if not (found := sections(sheet.shown.row_numbers, sheet.shown.row)):
        return sheet
    usual = likeliest(found, first_rows(sheet.rows(), None), options.header_row, options.known)
    tables = {
        sheet.name if own is usual else f"{sheet.name} (table {n})": own for n, own in enumerate(found, 1)
    }
    name = options.sheet if options.sheet in tables else sheet.name
    if options.sheet is None and options.header_row is None:
        report_choice(tables, name, "sheet", notes)
    names = tuple(each for own in sheet.names for each in (tables if own == sheet.name else [own]))
    return replace(sheet.within(tables[name]), name=name, names=names)
