"""Write an .xlsx workbook in memory: a table a few rows at a time, or some small sheets with formulas.

The libraries either hold every cell as an object or keep the rows in temporary files, and a visitor's rows
must stay off the server's disk.
"""

import datetime
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from html import escape
from itertools import chain
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from infogain.errors import InputError
from infogain.export.spreadsheet import xlsx_objection
from infogain.reading.xlsx import column_letters

_MAX_TEXT, _MAX_SHEET_BYTES = 32_767, 2 * 10**9
_DAY_ZERO = datetime.datetime(1899, 12, 30)
# Excel spells what XML forbids as _x0001_, so a text that looks like that has its first mark spelt too.
_SPELT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINK = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="3"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/><numFmt numFmtId="166" formatCode="0.0%"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFFFF2CC"/></patternFill></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="9"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>
<xf xfId="0" numFmtId="164" applyNumberFormat="1"/><xf xfId="0" numFmtId="165" applyNumberFormat="1"/>
<xf xfId="0" numFmtId="166" applyNumberFormat="1"/><xf xfId="0" fillId="2" applyFill="1"/>
<xf xfId="0" numFmtId="49" fillId="2" applyNumberFormat="1" applyFill="1"/>
<xf xfId="0" numFmtId="164" fillId="2" applyNumberFormat="1" applyFill="1"/>
<xf xfId="0" numFmtId="10" fillId="2" applyNumberFormat="1" applyFill="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
_FROZEN_HEADER = """<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"""


class Style(IntEnum):
    """A cell's look, as its place in `cellXfs`. Inputs are shaded, and one for text keeps 007 as typed."""

    PLAIN, BOLD, DAY, MOMENT, PERCENT, INPUT, TEXT_INPUT, DATE_INPUT, PERCENT_INPUT = range(9)


class Styled(NamedTuple):
    """A cell with a style. Only one that says that it `is_formula` is ever run."""

    value: str | float | None
    style: Style
    is_formula: bool = False


class SmallSheet(NamedTuple):
    """A small sheet. `choices` gives some cells, by address, the range that their drop-down list shows."""

    name: str
    rows: Sequence[Sequence[object]]
    widths: Sequence[int]
    choices: Mapping[str, str] = {}


def xlsx_bytes(parts: Iterable[pd.DataFrame], sheet: str = "Sheet1") -> bytes:
    """A workbook of the rows of all the `parts`. Text is stored as text, so it cannot run as a formula."""
    return _archive({sheet: _sheet(iter(parts))})


def workbook_bytes(sheets: Sequence[SmallSheet]) -> bytes:
    """A workbook of small sheets, whose formulas are worked out when it is opened."""
    return _archive({sheet.name: _small_sheet(sheet) for sheet in sheets}, '<calcPr fullCalcOnLoad="1"/>')


def _archive(sheets: Mapping[str, Iterator[str]], settings: str = "") -> bytes:
    file, size = io.BytesIO(), 0
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, xml in _fixed_parts(list(sheets), settings).items():
            archive.writestr(name, _XML + xml)
        for number, pieces in enumerate(sheets.values(), 1):
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w") as member:
                for piece in map(str.encode, pieces):
                    if (size := size + len(piece)) > _MAX_SHEET_BYTES:
                        raise InputError("The cells hold too much text for a workbook. Take the CSV.")
                    member.write(piece)
    return file.getvalue()


def _fixed_parts(names: Sequence[str], settings: str) -> dict[str, str]:
    """Every file of a workbook but its sheets."""
    types = links = sheets = ""
    for n, name in enumerate(names, 1):
        types += f'<Override PartName="/xl/worksheets/sheet{n}.xml" ContentType="{_TYPE}.worksheet+xml"/>'
        links += f'<Relationship Id="rId{n}" Type="{_LINK}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        sheets += f'<sheet name="{escape(name)}" sheetId="{n}" r:id="rId{n}"/>'
    return {
        "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>{types}
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>""",
        "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/></Relationships>""",
        "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}
<Relationship Id="rId{len(names) + 1}" Type="{_LINK}/styles" Target="styles.xml"/></Relationships>""",
        "xl/styles.xml": _STYLES,
        "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_LINK}">
<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets>{settings}</workbook>""",
    }


def _small_sheet(sheet: SmallSheet) -> Iterator[str]:
    yield f'{_XML}<worksheet xmlns="{_MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><cols>'
    yield from (_width(place, width) for place, width in enumerate(sheet.widths, 1))
    yield "</cols><sheetData>"
    for row, cells in enumerate(sheet.rows, 1):
        places = ((f"{column_letters(at).decode()}{row}", cell) for at, cell in enumerate(cells, 1))
        written = (_styled(at, cell) if isinstance(cell, Styled) else _cell(at, cell) for at, cell in places)
        yield f'<row r="{row}">{"".join(written)}</row>'
    yield "</sheetData>"
    if sheet.choices:
        lists = (
            f'<dataValidation type="list" allowBlank="1" sqref="{at}">'
            f"<formula1>{cells}</formula1></dataValidation>"
            for at, cells in sheet.choices.items()
        )
        yield f"<dataValidations>{''.join(lists)}</dataValidations>"
    yield '<pageSetup fitToHeight="0"/></worksheet>'


def _width(place: int, width: int) -> str:
    return f'<col min="{place}" max="{place}" width="{width}" customWidth="1"/>'


def _styled(place: str, cell: Styled) -> str:
    if cell.is_formula:
        inside = f"<f>{escape(str(cell.value), quote=False)}</f>"
    elif isinstance(cell.value, str):
        return _text(place, cell.value, cell.style)
    else:
        inside = "" if cell.value is None else f"<v>{cell.value}</v>"
    return f'<c r="{place}" s="{cell.style:d}">{inside}</c>'


def _sheet(parts: Iterator[pd.DataFrame]) -> Iterator[str]:
    """The sheet's XML, in pieces. The first part gives the header and the columns' widths."""
    first, done = next(parts), 0
    letters = [column_letters(place + 1).decode() for place in range(first.shape[1])]
    yield f'{_XML}<worksheet xmlns="{_MAIN}">{_FROZEN_HEADER}<cols>'
    for place, (name, cells) in enumerate(first[:50].items(), 1):
        width = min(max(8 if isinstance(cell, float) else len(str(cell)) for cell in [name, *cells]) + 2, 60)
        yield _width(place, width)
    names = (_text(f"{at}1", str(name), Style.BOLD) for at, name in zip(letters, first.columns, strict=True))
    yield f'</cols><sheetData><row r="1">{"".join(names)}</row>'
    for part in chain([first], parts):
        if objection := xlsx_objection(done + len(part), len(letters)):
            raise InputError(objection)
        for row, cells in enumerate(part.itertuples(index=False, name=None), done + 2):
            written = "".join([_cell(f"{at}{row}", cell) for at, cell in zip(letters, cells, strict=True)])
            yield f'<row r="{row}">{written}</row>'
        done += len(part)
    yield "</sheetData></worksheet>"


def _cell(place: str, cell: object) -> str:
    if isinstance(cell, str):
        return cell and _text(place, cell)
    if isinstance(cell, bool):
        return f'<c r="{place}" t="b"><v>{cell:d}</v></c>'
    if isinstance(cell, int | float) and math.isfinite(cell) and abs(cell) < 1e15:
        return f'<c r="{place}"><v>{cell}</v></c>'
    if pd.isna(cell):
        return ""
    if isinstance(cell, datetime.datetime) and cell.year > 1900:
        days = (datetime.datetime.combine(cell.date(), cell.time()) - _DAY_ZERO) / datetime.timedelta(1)
        return f'<c r="{place}" s="{Style.DAY if days.is_integer() else Style.MOMENT:d}"><v>{days}</v></c>'
    return _text(place, str(cell))


def _text(place: str, text: str, style: int = 0) -> str:
    if len(text) > _MAX_TEXT:
        raise InputError(f"A cell has {len(text):,} characters, and Excel holds {_MAX_TEXT:,}. Take the CSV.")
    spelt = _SPELT.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    spelt = spelt.replace("\r", "&#13;")
    return f'<c r="{place}" s="{style:d}" t="inlineStr"><is><t xml:space="preserve">{spelt}</t></is></c>'
