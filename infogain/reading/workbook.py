"""Read one sheet of an Excel workbook as text cells."""

import datetime
import io
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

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
from infogain.reading.xlsx import DAMAGE, UNREADABLE, Archive
from infogain.wording import listed, number_text, quoted

_CELLS_AT_ONCE, _HEADER_WITHIN = 100_000, 10


@dataclass(frozen=True)
class Sheet:
    """One sheet's filled rows as text. `names` lists all the workbook's sheets.

    `shown` has the cells as a person reads them. In `plain`, no number's decimal mark is ambiguous.
    """

    name: str
    names: tuple[str, ...]
    shown: CellGrid
    plain: CellGrid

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


def _filled_rows(
    book: CalamineWorkbook, archive: Archive | None, name: str
) -> Iterator[tuple[int, list[Any]]]:
    compacted = archive.compacted(name) if archive else None
    if compacted:
        book = CalamineWorkbook.from_filelike(io.BytesIO(compacted[0]))
    loaded = book.get_sheet_by_name(name)
    for at, row in enumerate(loaded.iter_rows() if loaded.start else []):
        if row.count("") < len(row):
            yield compacted[1][at] if compacted else at + 1, row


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


def read_sheet(raw: bytes, sheet: str | None, preferred: str | None, limit: float, notes: Notes) -> Sheet:
    """The sheet named `sheet`, or else the `preferred` one, or else the first that holds data."""
    with _refusing_damage():
        archive = Archive(raw, limit) if raw.startswith(b"PK") else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        found = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        names = tuple(m.name for m in sorted(found, key=lambda m: m.visible != SheetVisibleEnum.Visible))
        if not names:
            raise InputError("The workbook has no sheet of cells.")
        if sheet is not None and sheet not in names:
            raise InputError(f"There is no sheet {quoted(sheet)}, only {listed([quoted(n) for n in names])}.")

        def read(name: str) -> Sheet:
            return Sheet(name, names, *_grids(_filled_rows(book, archive, name)))

        chosen = _likeliest(read, names, preferred) if sheet is None else read(sheet)
    if not len(chosen.shown):
        raise InputError(f"The sheet {quoted(chosen.name)} is empty.")
    if sheet is None and len(names) > 1:
        notes.add(f"Read {quoted(chosen.name)}, one of the workbook's {len(names)} sheets.")
    return chosen
