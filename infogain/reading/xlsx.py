"""Keep the cost of an .xlsx sheet to its filled cells.

A sheet is loaded as a full rectangle, so one cell in a far corner would cost gigabytes. Such a sheet is
first rewritten without its empty rows and columns.
"""

import io
import posixpath
import re
import zlib
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.grid import MAX_IMPLIED_CELLS, require_unpacked_size

UNREADABLE = "The workbook cannot be opened. It may be damaged or protected by a password."
DAMAGE = BadZipFile, zlib.error, ElementTree.ParseError, EOFError, RuntimeError, LookupError, OSError

_FILLED_CELL = re.compile(rb"""c [^>]*?\br=["']([A-Z]{1,3})(\d{1,7})["'][^>/]*>""")
_FILLED_ROW = re.compile(rb"""row [^>]*?\br=["']()(\d{1,7})["'][^>/]*>""")
_REFERENCE = re.compile(rb"""(<(?:\w+:)?(?:c|row) [^>]*?\br=["'])([A-Z]{0,3})(\d{1,7})""")
_BYTES_PER_CELL, _PEAK_PER_CELL = 32, 130
_SMALL = 500_000  # Cells of a rectangle that is not worth compacting.


class Archive:
    """An .xlsx file's zip archive. It is refused if it unpacks to more than `limit` bytes."""

    def __init__(self, raw: bytes, limit: float) -> None:
        self.limit, self.zip = limit, ZipFile(io.BytesIO(raw))
        if "xl/workbook.xml" not in self.zip.namelist():
            raise InputError("This archive is not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
        parts = (member for member in self.zip.infolist() if member.filename.endswith((".xml", ".rels")))
        self.shared = [member for member in parts if not re.match(r"xl/(?!_rels/).*/", member.filename)]
        self.shared_size = sum(member.file_size for member in self.shared)
        require_unpacked_size(self.shared_size, limit)

    def _path_of(self, sheet: str) -> str:
        book = ElementTree.fromstring(self.zip.read("xl/workbook.xml"))
        links = ElementTree.fromstring(self.zip.read("xl/_rels/workbook.xml.rels"))
        entry = {found.get("name"): found for found in book.iterfind(".//{*}sheet")}[sheet]
        key = {name.rpartition("}")[2]: value for name, value in entry.items()}["id"]
        target = {link.get("Id"): link.get("Target", "") for link in links}[key]
        path = target if target.startswith("xl/") else posixpath.normpath(posixpath.join("/xl", target))[1:]
        return {name.lower(): name for name in self.zip.namelist()}[path.lower()]

    def compacted(self, sheet: str) -> tuple[bytes, list[int]] | None:
        """A workbook of only the sheet's filled rows and columns, and those rows' numbers.

        None if the sheet can be loaded cheaply as it is.
        """
        path = self._path_of(sheet)
        require_unpacked_size(size := self.shared_size + self.zip.getinfo(path).file_size, self.limit)
        checkpoint(3 * size)
        xml = self.zip.read(path)
        letters, figures, cells = set(), set(), 0
        for found in (_FILLED_CELL if _FILLED_CELL.search(xml) else _FILLED_ROW).finditer(xml):
            letters.add(found[1])
            figures.add(found[2])
            cells += 1
        rows, columns = sorted(map(int, figures)), sorted(map(_column_number, letters))
        area = len(rows) * len(columns)
        require_unpacked_size(area * _BYTES_PER_CELL, self.limit)
        if area - cells > max(MAX_IMPLIED_CELLS / 2, cells):
            limit = f"the limit of {MAX_IMPLIED_CELLS // 2:,} empty cells between its filled ones"
            raise InputError(f"The sheet is mostly empty, and passes {limit}.")
        checkpoint(area * _PEAK_PER_CELL + 3 * self.shared_size)
        if not rows or (columns[0] and rows[-1] * columns[-1] <= max(_SMALL, 2 * area)):
            return None
        new_row = {number: b"%d" % place for place, number in enumerate(rows, 1)}
        new_column = {own: _letters(columns.index(_column_number(own)) + 1) for own in letters if own}

        def moved(found: re.Match[bytes]) -> bytes:
            return found[1] + (found[2] and new_column.get(found[2], b"A")) + new_row.get(int(found[3]), b"1")

        packed = io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for name in {member.filename for member in self.shared} - {path}:
                archive.writestr(name, self.zip.read(name))
            archive.writestr(path, _REFERENCE.sub(moved, xml))
        return packed.getvalue(), rows


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _letters(number: int) -> bytes:
    return _letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""
