"""CSV and workbooks that a spreadsheet opens with their text still text."""

import datetime
import io
import math
from collections.abc import Sequence

import pandas as pd

from infogain.data.notation.numbers import CURRENCY
from infogain.errors import InputError

XLSX_MIME = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_XLSX_CELLS = 3_000_000
_MAX_XLSX_ROWS, _MAX_XLSX_TEXT = 1_048_575, 32_767

_FORMULA = r"[\t\r]|\s*[=+\-@]"
# Signs alone, or one signed amount: there is nothing in them to work out or to call.
_AMOUNT = rf"(?:(?:{CURRENCY}) ?)?[.,]?\d[\d.,:'’ {chr(0xA0)}{chr(0x202F)}]*(?:[eE][-+]?\d+)?"
_HARMLESS = rf" *(?:[-+]+|[-+] ?(?:{_AMOUNT}(?:%|{CURRENCY}|[A-Za-z°µ]{{1,8}})?|(?i:inf|infinity)|∞)) *"


def guarded(texts: pd.Series) -> pd.Series:
    """Text that would run as a formula gets a leading apostrophe."""
    texts = texts.astype("str")
    runs = texts.str.match(_FORMULA).to_numpy(copy=True)
    if not runs.any():
        return texts
    runs[runs] = ~texts[runs].str.fullmatch(_HARMLESS).to_numpy()
    return texts.mask(runs, "'" + texts)


def csv_text(frame: pd.DataFrame, separator: str = ",", decimal: str = ".", header: bool = True) -> str:
    safe = frame.set_axis(guarded(pd.Series(map(str, frame.columns), dtype="str")), axis=1)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind in "OU":
            safe.isetitem(place, guarded(frame.iloc[:, place]).array)
    return safe.to_csv(index=False, header=header, sep=separator, decimal=decimal, lineterminator="\r\n")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """The BOM tells Excel that this is UTF-8."""
    return csv_text(frame).encode("utf-8-sig")


def xlsx_objection(rows: int, columns: int) -> str:
    """Why a table of this size is not written as a workbook; empty if it is."""
    if rows > _MAX_XLSX_ROWS:
        return f"A sheet holds {_MAX_XLSX_ROWS:,} rows, and this has {rows:,}. Take the CSV."
    if rows * columns > MAX_XLSX_CELLS:
        return (
            f"The limit for Excel is {MAX_XLSX_CELLS:,} cells, and this has {rows * columns:,}. Take the CSV."
        )
    return ""


def xlsx_bytes(frame: pd.DataFrame, sheet: str = "Sheet1") -> bytes:
    """Each cell has the type of its value, so text needs no guard."""
    import xlsxwriter  # Most visits never need it.

    if objection := xlsx_objection(*frame.shape):
        raise InputError(objection)
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        page = book.add_worksheet(sheet)
        bold = book.add_format({"bold": True})
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{clock}"}) for clock in ("", " hh:mm:ss"))
        page.freeze_panes(1, 0)
        for place, name in enumerate(frame.columns):
            page.set_column(place, place, _width([name, *frame.iloc[:50, place]]))
            page.write_string(0, place, _whole_text(str(name)), bold)
        for row, cells in enumerate(frame.itertuples(index=False, name=None), 1):
            for place, cell in enumerate(cells):
                if pd.isna(cell) or cell == "":
                    continue
                if isinstance(cell, bool):
                    page.write_boolean(row, place, cell)
                elif isinstance(cell, int | float) and math.isfinite(cell) and abs(cell) < 1e15:
                    page.write_number(row, place, cell)
                elif isinstance(cell, datetime.datetime) and cell.year > 1900:
                    page.write_datetime(row, place, cell, day if cell.time() == datetime.time() else moment)
                else:
                    page.write_string(row, place, _whole_text(str(cell)))
    return file.getvalue()


def _whole_text(text: str) -> str:
    if len(text) > _MAX_XLSX_TEXT:
        raise InputError(
            f"A cell has {len(text):,} characters, and Excel holds {_MAX_XLSX_TEXT:,}. Take the CSV."
        )
    return text


def _width(cells: Sequence[object]) -> int:
    return min(max(8 if isinstance(cell, float) else len(str(cell)) for cell in cells) + 2, 60)
