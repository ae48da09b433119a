"""Tell a file's format from its bytes, and cut it into a table's cells."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.kinds import Kind
from infogain.errors import InputError
from infogain.reading.body import Body
from infogain.reading.encodings import Text
from infogain.reading.files import Content
from infogain.reading.grid import Grid, Header, trimmed_column
from infogain.reading.notes import Notes
from infogain.reading.parts import Part, part_of, parts_of
from infogain.reading.request import Request

_PARQUET, _WORKBOOKS = b"PAR1\x15", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(
    rb'\s*(?:(?P<JSON>(?:\[\s*)?\{\s*"[^"\n]*"\s*:)|(?P<XML><\?xml)'
    rb"|(?P<HTML><(?:!doctype |html|table)[^\n]*>\s*<))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cells:
    """`grids` gives stretches of data under `names`, each with its untouched cells under `header`.

    `column` goes through one column afresh, and `last` is the number of the last row.
    """

    names: list[str]
    header: list[str]
    grids: Iterator[tuple[Grid, Grid | None]]
    column: Callable[[int], Iterator[pa.ChunkedArray]] | None = None
    last: int = 1
    separator: str | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    declared: Mapping[str, Kind] = field(default_factory=dict)


# Each format's library is slow to import, and a run seldom needs more than one.
def cells_in(content: Content, request: Request, size: float, notes: Notes) -> Cells:
    """`size` is about how many bytes a stretch may hold, in a format that can be read by stretches."""
    if all(piece.isspace() for piece in content.pieces()):
        raise InputError("The file is empty.")
    start = content.start(len(_PARQUET))
    if start.startswith(_WORKBOOKS):
        return _of_workbook(content, request, notes)
    if start.startswith(_PARQUET):
        return _of_parquet(content, request, size, notes)

    from infogain.reading.arff import is_arff

    legacy = next((notation.encoding for notation in request.known.values() if notation.encoding), "")
    text = Text(content, request.encoding, legacy, notes, size)
    if is_arff(text.start):
        return _of_arff(text, request, notes)
    if not request.separator and (markup := _MARKUP.match(text.start)):
        raise InputError(
            f"This file is {markup.lastgroup}, and not a table of cells. Save it as CSV or .xlsx."
        )
    return _of_delimited(text, request, size, notes)


def _of_body(body: Body, header: Header) -> Cells:
    return Cells(body.names, header.names, body.grids(), body.column, body.last)


def _of_delimited(text: Text, request: Request, size: float, notes: Notes) -> Cells:
    from infogain.reading.delimited import Delimited
    from infogain.reading.dialects import ONE_COLUMN, dialect_of

    dialect = dialect_of(text.start, request.separator, notes)
    file = Delimited(text, dialect, request.header_row, request.known, notes)

    def parts() -> Iterator[Part]:
        return parts_of(file.grids(size), file.header, request.keep_original)

    body = Body(list(parts()).__iter__ if math.isinf(size) else parts, file.header, notes)
    if len(body.names) == 1 and dialect.separator != ONE_COLUMN:
        _doubt_one_column(body.names[0], next(body.column(0))[:200].to_pylist(), notes)
    separator = "\t" if dialect.separator == ONE_COLUMN else dialect.separator
    return replace(_of_body(body, file.header), separator=separator, encoding=text.codec)


def _of_workbook(content: Content, request: Request, notes: Notes) -> Cells:
    from infogain.reading.workbook import read_sheet

    preferred = getattr(request.like, "sheet", None)
    sheet = read_sheet(content.whole(), request.sheet, preferred, content.limit, notes)
    header = sheet.header(request.header_row, request.known, notes)
    part = part_of(sheet.grid(header), header, header.body - 1, keep_original=False)
    if request.keep_original:
        part = replace(part, untouched=sheet.grid(header, as_shown=True))
    return replace(
        _of_body(Body([part].__iter__, header, notes), header), sheets=sheet.names, sheet=sheet.name
    )


def _of_parquet(content: Content, request: Request, size: float, notes: Notes) -> Cells:
    from infogain.reading.parquet import Parquet

    file = Parquet(content.as_file(), content.limit, notes)
    grids = ((grid, _copy(grid, request)) for grid in file.grids(size))
    return Cells(file.names, file.names, grids, partial(file.column, size), file.rows)


def _of_arff(text: Text, request: Request, notes: Notes) -> Cells:
    from infogain.reading.arff import as_iso_dates, read_arff

    grid, kinds, patterns = read_arff(b"".join(text), notes)
    untouched = _copy(grid, request)
    for place, name in enumerate(grid.names):
        cells = trimmed_column(grid.columns[place])
        cells = pc.if_else(pc.equal(cells, "?"), "", cells)
        grid.columns[place] = as_iso_dates(cells, patterns[name]) if name in patterns else cells
    grids = iter([(grid, untouched)])
    return Cells(grid.names, grid.names, grids, separator=",", encoding=text.codec, declared=kinds)


def _copy(grid: Grid, request: Request) -> Grid | None:
    return replace(grid, columns=list(grid.columns)) if request.keep_original else None


def _doubt_one_column(name: str, cells: list[str], notes: Notes) -> None:
    """Cells that all hold one mark about as often may be whole rows."""
    for mark, word in {" ": "spaces", "\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}.items():
        if sum(mark in cell for cell in cells) >= 0.8 * len(cells):
            found = f"The file was read as one column, and its cells are full of {word}."
            notes.doubt("separator", f"{found} Set the separator if it has more columns.")
            return
    for mark in sorted(set(name) & set(":^~!#&\x01\x1f")):
        if all(mark in cell for cell in cells):
            found = f"The file was read as one column, and every line holds {mark!r}."
            notes.doubt("separator", f"{found} Set the separator if it has more columns.")
            return
