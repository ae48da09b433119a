"""Tell a file's format from its bytes, and cut it into a table's cells."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.kinds import Kind
from infogain.errors import InputError
from infogain.reading.body import Body
from infogain.reading.encodings import DecodedText
from infogain.reading.files import PARQUET_START, FileContent
from infogain.reading.grid import MAX_COLUMNS, CellGrid, as_text, trimmed_column
from infogain.reading.notes import Notes
from infogain.reading.options import ReadOptions
from infogain.reading.parts import BodyPart, part_of, parts_of

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(
    rb'\s*(?:(?P<JSON>(?:\[\s*)?\{\s*"[^"\n]*"\s*:)|(?P<XML><\?xml)'
    rb"|(?P<HTML><(?:!doctype |html|table)[^\n]*>\s*<))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ParsedFile:
    """A file cut into cells, whatever its format.

    `grids` yields the data in chunks: the cells under `names`, and the same rows as written, under `header`.
    `column` reads one column again from the start. `last` is the number of the last row.
    `places` gives each named column's place under `header`.
    """

    names: list[str]
    header: list[str]
    grids: Iterator[tuple[CellGrid, CellGrid | None]]
    column: Callable[[int], Iterator[pa.ChunkedArray]] | None = None
    last: int = 1
    places: Sequence[int] = range(MAX_COLUMNS)
    separator: str | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    declared: Mapping[str, Kind] = field(default_factory=dict)


# Each format's reader is imported on first use, since its library is slow to import.
def parse_file(content: FileContent, options: ReadOptions, size: float, notes: Notes) -> ParsedFile:
    """The file's cells, in chunks of about `size` bytes where its format allows."""
    if all(piece.isspace() for piece in content.pieces()):
        raise InputError("The file is empty.")
    start = content.start(len(PARQUET_START))
    if start.startswith(_WORKBOOK_STARTS):
        return _of_workbook(content, options, notes)
    if start.startswith(PARQUET_START):
        return _of_parquet(content, options, size, notes)

    from infogain.reading.arff import is_arff

    legacy = next((notation.encoding for notation in options.known.values() if notation.encoding), "")
    text = DecodedText(content, options.encoding, legacy, notes, size)
    if is_arff(text.start):
        return _of_arff(text, options, notes)
    if not options.separator and (markup := _MARKUP.match(text.start)):
        raise InputError(
            f"This file is {markup.lastgroup}, and not a table of cells. Save it as CSV or .xlsx."
        )
    return _of_delimited(text, options, size, notes)


def _of_body(body: Body) -> ParsedFile:
    return ParsedFile(body.names, body.header.names, body.grids(), body.column, body.last, body.used)


def _of_delimited(text: DecodedText, options: ReadOptions, size: float, notes: Notes) -> ParsedFile:
    from infogain.reading.delimited import Delimited
    from infogain.reading.dialects import ONE_COLUMN, dialect_of

    dialect = dialect_of(text.start, options.separator, notes)
    file = Delimited(text, dialect, options.header_row, options.known, notes)

    def parts() -> Iterator[BodyPart]:
        return parts_of(file.grids(size), file.header, options.keep_original)

    body = Body(list(parts()).__iter__ if math.isinf(size) else parts, file.header, notes)
    if len(body.names) == 1 and dialect.separator != ONE_COLUMN:
        _doubt_one_column(body.names[0], next(body.column(0))[:200].to_pylist(), notes)
    separator = "\t" if dialect.separator == ONE_COLUMN else dialect.separator
    return replace(_of_body(body), separator=separator, encoding=text.codec)


def _of_workbook(content: FileContent, options: ReadOptions, notes: Notes) -> ParsedFile:
    from infogain.reading.workbook import read_sheet

    preferred = getattr(options.like, "sheet", None)
    sheet = read_sheet(content.whole(), options.sheet, preferred, content.limit, notes)
    header = sheet.header(options.header_row, options.known, notes)
    part = part_of(sheet.grid(header), header, header.body - 1, keep_original=False)
    if options.keep_original:
        part = replace(part, untouched=sheet.grid(header, as_shown=True))
    return replace(_of_body(Body([part].__iter__, header, notes)), sheets=sheet.names, sheet=sheet.name)


def _of_parquet(content: FileContent, options: ReadOptions, size: float, notes: Notes) -> ParsedFile:
    from infogain.reading.parquet import Parquet

    file = Parquet(content.as_file(), content.limit, notes)

    def grids() -> Iterator[tuple[CellGrid, CellGrid | None]]:
        for grid in file.grids(size):
            untouched = _copy(grid, options)
            for at, cells in enumerate(grid.columns):
                if pa.types.is_string(cells.type):
                    grid.columns[at] = trimmed_column(cells.fill_null(""))
            yield grid, untouched

    def column(at: int) -> Iterator[pa.ChunkedArray]:
        return (as_text(grid.columns[at]) for grid, _ in grids())

    return ParsedFile(file.names, file.names, grids(), column, file.rows)


def _of_arff(text: DecodedText, options: ReadOptions, notes: Notes) -> ParsedFile:
    from infogain.reading.arff import as_iso_dates, read_arff

    grid, kinds, patterns = read_arff(b"".join(text), notes)
    untouched = _copy(grid, options)
    for place, name in enumerate(grid.names):
        cells = trimmed_column(grid.columns[place])
        cells = pc.if_else(pc.equal(cells, "?"), "", cells)
        grid.columns[place] = as_iso_dates(cells, patterns[name]) if name in patterns else cells
    grids = iter([(grid, untouched)])
    return ParsedFile(grid.names, grid.names, grids, separator=",", encoding=text.codec, declared=kinds)


def _copy(grid: CellGrid, options: ReadOptions) -> CellGrid | None:
    return replace(grid, columns=list(grid.columns)) if options.keep_original else None


def _doubt_one_column(name: str, cells: list[str], notes: Notes) -> None:
    """Warn that the separator may be wrong, if the only column's cells look like whole rows."""
    words = {" ": "spaces", "\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
    common = [mark for mark in words if sum(mark in cell for cell in cells) >= 0.8 * len(cells)]
    rare = [mark for mark in sorted(set(name) & set(":^~!#&\x01\x1f")) if all(mark in c for c in cells)]
    if common or rare:
        sign = f"its cells are full of {words[common[0]]}" if common else f"every line holds {rare[0]!r}"
        found = f"The file was read as one column, and {sign}."
        notes.doubt("separator", f"{found} Set the separator if it has more columns.")
