"""Measure an OpenDocument workbook before it is loaded, and find its merged cells and empty formulas.

A few bytes can repeat a row or a cell a million times, and each sheet is loaded as a full rectangle.
"""

from xml.parsers import expat
from zipfile import ZipFile

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.archives import checked, unpacked
from infogain.reading.grid import require_unpacked_size
from infogain.reading.xlsx import BYTES_PER_CELL, PEAK_PER_CELL, UNREADABLE, SheetFacts

_PIECE = 10**6


class _Scan:
    """Follows the XML's rows and cells, and refuses it once they would take more than `limit` bytes."""

    def __init__(self, limit: float) -> None:
        self.limit, self.sheets, self.facts = limit, dict[str, SheetFacts](), SheetFacts()
        self.row = self.column = self.rows = self.columns = 0  # The present cell, and how often it repeats.
        self.width = self.height = self.earlier_cells = self.letters = 0

    @property
    def cells(self) -> int:
        return self.earlier_cells + self.width * self.height

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += self.columns
            self.columns = _count(given, "table:number-columns-repeated")
            self._cell(given)
        elif tag == "table:table-row":
            self.row += self.rows
            self.rows, self.column, self.columns = _count(given, "table:number-rows-repeated"), 0, 0
        elif tag == "table:table":
            self.earlier_cells = self.cells
            self.row = self.rows = self.width = self.height = 0
            self.facts = self.sheets[given.get("table:name", "")] = SheetFacts()
        elif tag == "text:s":
            self._add_letters(_count(given, "text:c"))

    def _cell(self, given: dict[str, str]) -> None:
        if "table:formula" in given and "office:value-type" not in given:
            self.facts.uncalculated.add([self.row + 1])
        if (spanned := _count(given, "table:number-rows-spanned")) > 1:
            self.facts.merged.append((self.column, self.row + 1, min(self.row + spanned, 2**31)))
        if any(key.startswith("office:") or key == "table:formula" for key in given):
            self.width, self.height = max(self.width, self.column + self.columns), self.row + self.rows
            self._add_letters(
                sum(len(given.get(key, "")) for key in ("table:formula", "office:string-value"))
            )

    def text(self, text: str) -> None:
        self._add_letters(len(text))

    def _add_letters(self, count: int) -> None:
        self.letters += count * self.rows * self.columns
        require_unpacked_size(max(BYTES_PER_CELL * self.cells, self.letters), self.limit)


def _count(given: dict[str, str], key: str) -> int:
    if (count := int(given.get(key, 1))) < 0:
        raise InputError(UNREADABLE)
    return count


def _refuse_entities(*_: object) -> None:
    raise InputError(UNREADABLE)


def sheets_of(archive: ZipFile, limit: float) -> dict[str, SheetFacts]:
    """Each sheet's facts, by name. The workbook is refused if it unpacks to more than `limit` bytes."""
    if not unpacked(archive, archive.getinfo("mimetype"), _PIECE).endswith(b"spreadsheet"):
        raise InputError("This OpenDocument file is not a spreadsheet. Save its table as .ods or CSV.")
    unpacked(archive, archive.getinfo("META-INF/manifest.xml"), limit)  # It fails if its size is untrue.
    scan, parser = _Scan(limit), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = scan.start, scan.text
    parser.EntityDeclHandler = _refuse_entities
    with archive.open(checked(archive.getinfo("content.xml"), limit)) as content:
        while piece := content.read(_PIECE):
            checkpoint()
            parser.Parse(piece)
    checkpoint(PEAK_PER_CELL * scan.cells + 2 * scan.letters)
    return scan.sheets
