"""Tell a file's format from its bytes, and cut it into a table's cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pyarrow.compute as pc

from infogain.data.kinds import Kind
from infogain.data.notation import Notation
from infogain.reading.body import tidied
from infogain.reading.encodings import as_utf8
from infogain.reading.files import Source, bytes_of, unpacked
from infogain.reading.grid import MEGABYTE, Grid, trimmed_column
from infogain.reading.notes import Notes

_PARQUET, _WORKBOOKS = b"PAR1\x15", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Request:
    """The arguments of `read_table` that bear on layout. `like` and `like_sheet` are a first file's."""

    sheet: str | None
    encoding: str | None
    separator: str | None
    header_row: int | None
    max_mb: float
    like: Mapping[str, Notation]
    like_sheet: str | None
    keep_original: bool


@dataclass(frozen=True)
class Cells:
    """The `grid` of data, and if asked for, the `untouched` one, whose names are the file's header."""

    grid: Grid
    untouched: Grid | None
    separator: str | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    declared: Mapping[str, Kind] = field(default_factory=dict)


# Each format's library is slow to import, and a run seldom needs more than one.
def cells_in(source: Source, request: Request, notes: Notes) -> Cells:
    limit = int(2 * request.max_mb * MEGABYTE)
    raw = unpacked(bytes_of(source, request.max_mb), limit)
    if raw.startswith(_WORKBOOKS):
        return _of_workbook(raw, limit, request, notes)
    if raw.startswith(_PARQUET):
        from infogain.reading.parquet import read_parquet

        grid = read_parquet(raw, limit, notes)
        return Cells(grid, _copy(grid, grid.names, request))

    from infogain.reading.arff import is_arff
    from infogain.reading.delimited import read_delimited
    from infogain.reading.dialects import ONE_COLUMN, dialect_of

    legacy = next((notation.encoding for notation in request.like.values() if notation.encoding), "")
    raw, encoding = as_utf8(raw, request.encoding, legacy, notes)
    if is_arff(raw):
        return _of_arff(raw, encoding, request, notes)
    raw, dialect = dialect_of(raw, request.separator, notes)
    grid, header = read_delimited(raw, dialect, request.header_row, request.like, notes)
    del raw
    untouched = _copy(grid, header.names, request)
    grid = tidied(grid, header, notes)
    if len(grid.columns) == 1 and dialect.separator != ONE_COLUMN:
        _doubt_one_column(grid, notes)
    return Cells(grid, untouched, "\t" if dialect.separator == ONE_COLUMN else dialect.separator, encoding)


def _copy(grid: Grid, header: list[str], request: Request) -> Grid | None:
    return Grid(header, list(grid.columns), grid.row_numbers) if request.keep_original else None


def _of_workbook(raw: bytes, limit: int, request: Request, notes: Notes) -> Cells:
    from infogain.reading.workbook import read_sheet

    sheet = read_sheet(raw, request.sheet, request.like_sheet, limit, notes)
    header = sheet.header(request.header_row, request.like, notes)
    untouched = (
        replace(sheet.grid(header, as_shown=True), names=header.names) if request.keep_original else None
    )
    return Cells(tidied(sheet.grid(header), header, notes), untouched, sheets=sheet.names, sheet=sheet.name)


def _of_arff(text: bytes, encoding: str, request: Request, notes: Notes) -> Cells:
    from infogain.reading.arff import as_iso_dates, read_arff

    grid, kinds, patterns = read_arff(text, notes)
    untouched = _copy(grid, grid.names, request)
    for place, name in enumerate(grid.names):
        cells = trimmed_column(grid.columns[place])
        cells = pc.if_else(pc.equal(cells, "?"), "", cells)
        grid.columns[place] = as_iso_dates(cells, patterns[name]) if name in patterns else cells
    return Cells(grid, untouched, ",", encoding, declared=kinds)


def _doubt_one_column(grid: Grid, notes: Notes) -> None:
    """Cells that all hold one mark about as often may be whole rows."""
    cells = grid.columns[0][:200].to_pylist()
    for mark, word in {" ": "spaces", "\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}.items():
        if sum(mark in cell for cell in cells) >= 0.8 * len(cells):
            found = f"The file was read as one column, and its cells are full of {word}."
            notes.doubt("separator", f"{found} Set the separator if it has more columns.")
            return
    for mark in set(grid.names[0]) & set(":^~!#&\x01\x1f"):
        if all(mark in cell for cell in cells):
            found = f"The file was read as one column, and every line holds {mark!r}."
            notes.doubt("separator", f"{found} Set the separator if it has more columns.")
            return
