"""Read one sheet of an Excel workbook as text cells."""

import datetime
import io
import re
import zipfile
import zlib

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from infogain.errors import InputError
from infogain.reading.grid import Grid, require_unpacked_size, text_columns
from infogain.reading.header import HEAD_ROWS, find_header
from infogain.reading.notes import Notes
from infogain.wording import listed, number_text, quoted

_UNREADABLE = "The workbook cannot be opened. It may be damaged or protected by a password."
_FILLED_CELL = re.compile(rb'c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_BYTES_PER_CELL = 32


def _require_small_xlsx(raw: bytes, limit: int) -> None:
    """A sheet is loaded as a full rectangle, so one cell in a far corner can cost gigabytes."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(
                    "This archive is not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
                )
            require_unpacked_size(sum(member.file_size for member in archive.infolist()), limit)
            for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
                columns, height = set(), 0
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    columns.add(cell[1])
                    height = max(height, int(cell[2]))
                widths = (sum((c - 64) * 26**i for i, c in enumerate(letters[::-1])) for letters in columns)
                require_unpacked_size(max(widths, default=0) * height * _BYTES_PER_CELL, limit)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise InputError(_UNREADABLE) from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = number_text(cell)
        return text + "0" * (text[-4:-3] == ".")  # As text, 1.234 might be read as a thousand and more.
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)


def read_workbook(
    raw: bytes, sheet: str | None, header_row: int | None, limit: int, notes: Notes
) -> tuple[Grid, tuple[str, ...], str]:
    """The cells under the header, the names of all sheets, and the sheet that was read."""
    if raw.startswith(b"PK"):
        _require_small_xlsx(raw, limit)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        found = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        names = tuple(
            meta.name for meta in sorted(found, key=lambda m: m.visible != SheetVisibleEnum.Visible)
        )
        if not names:
            raise InputError("The workbook has no sheet of cells.")
        if sheet is None:
            sheets = map(book.get_sheet_by_name, names)
            loaded = next((s for s in sheets if s.height > 1 and s.width > 1), None)
            loaded = loaded or book.get_sheet_by_name(names[0])
            if len(names) > 1:
                notes.add(f"Read {quoted(loaded.name)}, one of the workbook's {len(names)} sheets.")
        elif sheet in names:
            loaded = book.get_sheet_by_name(sheet)
        else:
            raise InputError(f"There is no sheet {quoted(sheet)}, only {listed([quoted(n) for n in names])}.")
        rows = [[_cell_text(cell) for cell in row] for row in loaded.to_python()]
    except (CalamineError, OSError, OverflowError):
        raise InputError(_UNREADABLE) from None
    if not rows:
        raise InputError(f"The sheet {quoted(loaded.name)} is empty.")
    width, above = len(rows[0]), loaded.start[0] if loaded.start else 0
    rows[:0] = [[]] * above
    header = find_header(rows[: max(above, header_row or 0) + HEAD_ROWS], header_row, notes)
    body = text_columns(rows[header.body - 1 :], width)
    return Grid(header.cells or [""] * width, body, np.arange(header.body, len(rows) + 1)), names, loaded.name
