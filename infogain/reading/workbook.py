"""Read one sheet of an Excel workbook as text cells."""

import datetime
import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from infogain.errors import InputError
from infogain.reading.files import refusing
from infogain.reading.grid import CellGrid, Header, text_columns
from infogain.reading.head import first_rows
from infogain.reading.header import find_header
from infogain.reading.notes import Notes
from infogain.reading.xlsx import DAMAGE, UNREADABLE, Archive
from infogain.wording import listed, number_text, quoted


@dataclass(frozen=True)
class Sheet:
    """One sheet's filled rows, by row number. `names` lists all the workbook's sheets."""

    name: str
    names: tuple[str, ...]
    rows: dict[int, list[Any]]

    def header(self, header_row: int | None, known: Collection[str], notes: Notes) -> Header:
        rows = ((number, [_cell_text(cell) for cell in row]) for number, row in self.rows.items())
        return find_header(first_rows(rows, header_row), header_row, known, notes)

    def grid(self, header: Header, as_shown: bool = False) -> CellGrid:
        """The cells under the header as text. Unless `as_shown`, no number's decimal mark is ambiguous."""
        text_of = _cell_text if as_shown else _unambiguous_text
        numbers = [number for number in self.rows if number >= header.body]
        width = len(next(iter(self.rows.values())))
        columns = text_columns([[text_of(cell) for cell in self.rows[number]] for number in numbers], width)
        return CellGrid(header.names or [""] * width, columns, np.array(numbers, dtype=np.int64))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):  # With its days, which tell it from a time of day.
        return str(pd.Timedelta(cell))
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)


def _unambiguous_text(cell: object) -> str:
    text = _cell_text(cell)
    if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text:
        return f"{text}0"  # 1.234 might be read as a thousand and more.
    return text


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


def _filled_rows(book: CalamineWorkbook, archive: Archive | None, name: str) -> dict[int, list[Any]]:
    compacted = archive.compacted(name) if archive else None
    if compacted:
        book = CalamineWorkbook.from_filelike(io.BytesIO(compacted[0]))
    loaded = book.get_sheet_by_name(name)
    rows = enumerate(loaded.to_python(), loaded.start[0] if loaded.start else 0)
    return {compacted[1][at] if compacted else at + 1: row for at, row in rows if row.count("") < len(row)}


def read_sheet(raw: bytes, sheet: str | None, preferred: str | None, limit: float, notes: Notes) -> Sheet:
    """The sheet named `sheet`, or else the `preferred` one, or else the first that holds a table."""
    with _refusing_damage():
        archive = Archive(raw, limit) if raw.startswith(b"PK") else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        found = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        names = tuple(m.name for m in sorted(found, key=lambda m: m.visible != SheetVisibleEnum.Visible))
        if not names:
            raise InputError("The workbook has no sheet of cells.")
        if sheet is not None and sheet not in names:
            raise InputError(f"There is no sheet {quoted(sheet)}, only {listed([quoted(n) for n in names])}.")
        for name in sorted(names, key=lambda name: name != preferred) if sheet is None else [sheet]:
            rows = _filled_rows(book, archive, name)
            if sheet is not None or sum(len(row) - row.count("") > 1 for row in rows.values()) > 1:
                break
        else:
            name, rows = names[0], _filled_rows(book, archive, names[0])
    if not rows:
        raise InputError(f"The sheet {quoted(name)} is empty.")
    if sheet is None and len(names) > 1:
        notes.add(f"Read {quoted(name)}, one of the workbook's {len(names)} sheets.")
    return Sheet(name, names, rows)
