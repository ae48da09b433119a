"""Write a table as an .xlsx workbook, in memory and a few rows at a time.

The libraries either hold every cell as an object or keep the rows in temporary files, and a visitor's rows
must stay off the server's disk.
"""

import datetime
import io
import math
import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain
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
_BOLD, _DAY, _MOMENT = 1, 2, 3  # Places in cellXfs, below.
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/></Relationships>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINK}/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="{_LINK}/styles" Target="styles.xml"/></Relationships>""",
    "xl/styles.xml": f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>
<xf xfId="0" numFmtId="164" applyNumberFormat="1"/><xf xfId="0" numFmtId="165" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>""",
}
_FROZEN_HEADER = """<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"""


def xlsx_bytes(parts: Iterable[pd.DataFrame], sheet: str = "Sheet1") -> bytes:
    """A workbook of the rows of all the `parts`. Text is stored as text, so it cannot run as a formula."""
    file, size = io.BytesIO(), 0
    sheets = f'<sheets><sheet name="{escape(sheet)}" sheetId="1" r:id="rId1"/></sheets>'
    book = f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINK}"><bookViews><workbookView/></bookViews>{sheets}'
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, xml in (_FIXED_PARTS | {"xl/workbook.xml": f"{book}</workbook>"}).items():
            archive.writestr(name, _XML + xml)
        with archive.open("xl/worksheets/sheet1.xml", "w") as member:
            for piece in map(str.encode, _sheet(iter(parts))):
                if (size := size + len(piece)) > _MAX_SHEET_BYTES:
                    raise InputError("The cells hold too much text for a workbook. Take the CSV.")
                member.write(piece)
    return file.getvalue()


def _sheet(parts: Iterator[pd.DataFrame]) -> Iterator[str]:
    """The sheet's XML, in pieces. The first part gives the header and the columns' widths."""
    first, done = next(parts), 0
    letters = [column_letters(place + 1).decode() for place in range(first.shape[1])]
    yield f'{_XML}<worksheet xmlns="{_MAIN}">{_FROZEN_HEADER}<cols>'
    for place, (name, cells) in enumerate(first[:50].items(), 1):
        width = min(max(8 if isinstance(cell, float) else len(str(cell)) for cell in [name, *cells]) + 2, 60)
        yield f'<col min="{place}" max="{place}" width="{width}" customWidth="1"/>'
    names = (_text(f"{at}1", str(name), _BOLD) for at, name in zip(letters, first.columns, strict=True))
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
        return f'<c r="{place}" s="{_DAY if days.is_integer() else _MOMENT}"><v>{days}</v></c>'
    return _text(place, str(cell))


def _text(place: str, text: str, style: int = 0) -> str:
    if len(text) > _MAX_TEXT:
        raise InputError(f"A cell has {len(text):,} characters, and Excel holds {_MAX_TEXT:,}. Take the CSV.")
    spelt = _SPELT.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    spelt = spelt.replace("\r", "&#13;")
    return f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{spelt}</t></is></c>'
