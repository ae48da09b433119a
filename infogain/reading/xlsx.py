"""Keep the cost of an .xlsx sheet to its filled cells.

A sheet is loaded as a full rectangle, so one cell in a far corner would cost gigabytes. Such a sheet is
first rewritten without its empty rows and columns.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.grid import MAX_IMPLIED_CELLS, require_unpacked_size
from infogain.reading.notes import RowMentions

UNREADABLE = "The workbook cannot be opened. It may be damaged or protected by a password."
DAMAGE = (
    BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    ExpatError,
    EOFError,
    RuntimeError,
    LookupError,
    OSError,
)

_FILLED_CELL = re.compile(rb"""c [^>]*?\br=["']([A-Z]{1,3})(\d{1,7})["'][^>/]*>""")
_FILLED_ROW = re.compile(rb"""row [^>]*?\br=["']()(\d{1,7})["'][^>/]*>""")
_REFERENCE = re.compile(rb"""(<(?:\w+:)?(?:c|row) [^>]*?\br=["'])([A-Z]{0,3})(\d{1,7})""")
BYTES_PER_CELL, PEAK_PER_CELL, _PIECE = 32, 80, 2 * 10**6
_SMALL = 500_000  # Cells of a rectangle that is not worth compacting.
_FORMULA = re.compile(
    rb"""c [^>]*?\br=["'][A-Z]{1,3}(\d{1,7})["']([^>/]*)>\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?\s*"""
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)


@dataclass
class SheetFacts:
    """What loading a sheet's values leaves out.

    Each of `merged` is a column counted from 0, with a first and a last row counted from 1. `uncalculated`
    are the rows of formulas with no stored value. `are_zeros` says that those were all stored as 0 instead.
    """

    merged: list[tuple[int, int, int]] = field(default_factory=list)
    uncalculated: RowMentions = field(default_factory=RowMentions)
    are_zeros: bool = False


class Compacted(NamedTuple):
    """A workbook of one sheet's filled rows and columns alone, and their numbers in the sheet, from 1."""

    raw: bytes
    rows: list[int]
    columns: list[int]


class Archive:
    """An .xlsx file's zip archive. It is refused if it unpacks to more than `limit` bytes."""

    def __init__(self, archive: ZipFile, limit: float) -> None:
        self.limit, self.zip = limit, archive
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

    def _pieces(self, path: str) -> Iterator[bytes]:
        """A part's XML, in pieces that cut no tag, and no filled cell."""
        with self.zip.open(path) as member:
            rest = b""
            while more := member.read(_PIECE):
                checkpoint(2 * len(rest))
                whole, end, rest = (rest + more).rpartition(b"c>" if b"c>" in more else b">")
                yield whole + end
            yield rest

    def _filled(self, path: str, pattern: re.Pattern[bytes]) -> tuple[set[bytes], list[int], int]:
        """The columns' letters and the rows' numbers that `pattern` finds, and how often it matches."""
        letters, rows, count = set[bytes](), set[int](), 0
        for found in map(pattern.findall, self._pieces(path)):
            letters.update(column for column, _ in found)
            rows.update(map(int, {row for _, row in found}))
            count += len(found)
        return letters, sorted(rows), count

    def formulas(self, sheet: str) -> SheetFacts:
        """The sheet's formulas that were never calculated. Some programs store 0 for each, and say so."""
        empty, zeros, others = RowMentions(), RowMentions(), 0
        for xml in self._pieces(self._path_of(sheet)):
            found = _FORMULA.findall(xml) if b"<f" in xml or b":f" in xml else []
            # A formula of the type "str" may well give empty text.
            empty.add(sorted({int(row) for row, given, value in found if not value and b"str" not in given}))
            zeros.add(sorted({int(row) for row, _, value in found if value == b"0"}))
            others += any(value not in (b"", b"0") for _, _, value in found)
        if zeros.count and not others and b'fullCalcOnLoad="1"' in self.zip.read("xl/workbook.xml"):
            return SheetFacts(uncalculated=zeros, are_zeros=True)
        return SheetFacts(uncalculated=empty)

    def compacted(self, sheet: str) -> Compacted | None:
        """The sheet without its empty rows and columns, or None if it can be loaded cheaply as it is."""
        path = self._path_of(sheet)
        require_unpacked_size(size := self.shared_size + self.zip.getinfo(path).file_size, self.limit)
        letters, rows, cells = self._filled(path, _FILLED_CELL)
        if not cells:
            letters, rows, cells = self._filled(path, _FILLED_ROW)
        columns = sorted(map(_column_number, letters))
        area = len(rows) * len(columns)
        require_unpacked_size(area * BYTES_PER_CELL, self.limit)
        if area - cells > max(MAX_IMPLIED_CELLS / 2, cells):
            limit = f"the limit of {MAX_IMPLIED_CELLS // 2:,} empty cells between its filled ones"
            raise InputError(f"The sheet is mostly empty, and passes {limit}.")
        checkpoint(area * PEAK_PER_CELL + 3 * self.shared_size)
        if not rows or (columns[0] and rows[-1] * columns[-1] <= max(_SMALL, 2 * area)):
            return None
        checkpoint(area * PEAK_PER_CELL + 2 * size)
        new_row = {number: b"%d" % place for place, number in enumerate(rows, 1)}
        new_column = {own: column_letters(columns.index(_column_number(own)) + 1) for own in letters if own}

        def moved(found: re.Match[bytes]) -> bytes:
            return found[1] + (found[2] and new_column.get(found[2], b"A")) + new_row.get(int(found[3]), b"1")

        packed = io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for name in {member.filename for member in self.shared} - {path}:
                archive.writestr(name, self.zip.read(name))
            with archive.open(path, "w", force_zip64=True) as member:
                member.writelines(_REFERENCE.sub(moved, xml) for xml in self._pieces(path))
        return Compacted(packed.getvalue(), rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def column_letters(number: int) -> bytes:
    """The name of a column, counted from 1: A, B, … Z, AA."""
    return column_letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""
