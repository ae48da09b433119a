"""Tell a file's format from its bytes, and cut it into a table's cells."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.kinds import Kind
from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.archives import CATALOG
from infogain.reading.body import Body
from infogain.reading.encodings import DecodedText, codec_of
from infogain.reading.files import GZIP_START, PARQUET_START, FileContent
from infogain.reading.filling import with_merged_cells
from infogain.reading.grid import MAX_COLUMNS, CellGrid, as_text, trimmed_column
from infogain.reading.names import plain_name
from infogain.reading.notes import Notes
from infogain.reading.options import ReadOptions, kinds_of
from infogain.reading.parts import BodyPart, part_of, parts_of
from infogain.reading.records import ONE_COLUMN
from infogain.wording import quoted

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(rb"\s*(?:(?P<XML><\?xml)|(?P<HTML><(?:!doctype |html|table)[^\n]*>\s*<))", re.IGNORECASE)
_STATISTICAL = {
    "SPSS": re.compile(rb"\$FL[23]@\(#\)|\$FL[23].{60}(?:[\2\3]\0{3}|\0{3}[\2\3])", re.DOTALL),
    "Stata": re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
    "SAS": re.compile(rb"\0{12}\xc2\xea\x81\x60\xb3\x14"),
    "SAS transport": re.compile(rb"HEADER RECORD\*{7}LIB"),
}
_SIGNATURE = 80


@dataclass(frozen=True)
class ParsedFile:
    """A file cut into cells, whatever its format.

    `grids` yields the data in chunks: the cells under `names`, and the same rows as written, under `header`.
    `column` reads one column again from the start. `last` is the number of the last row.
    `places` gives each named column's place under `header`. `declared` has the kinds that the format itself
    gives, and `labels` what a column's notation should say of its value labels.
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
    labels: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


# Each format's reader is imported on first use, since its library is slow to import.
def parse_file(content: FileContent, options: ReadOptions, size: float, notes: Notes) -> ParsedFile:
    """The file's cells, in chunks of about `size` bytes where its format allows."""
    if all(piece.isspace() for piece in content.pieces()):
        raise InputError("The file is empty.")
    start = content.start(_SIGNATURE)
    if content.member:
        notes.add(f"Read {quoted(content.member)} from the zip archive.")
        if start.startswith(GZIP_START):
            raise InputError("The zip archive holds a gzip file. Unpack the archive first.")
    if program := next((name for name, signature in _STATISTICAL.items() if signature.match(start)), None):
        return _of_statistical(content, program, options, notes)
    if start.startswith(_WORKBOOK_STARTS):
        return _of_workbook(content, options, notes)
    if start.startswith(PARQUET_START):
        return _of_parquet(content, options, size, notes)

    from infogain.reading.arff import is_arff
    from infogain.reading.json_records import is_json

    legacy = next((notation.encoding for notation in options.known.values() if notation.encoding), "")
    text = DecodedText(content, options.encoding, legacy, notes, size)
    if is_arff(text.start):
        return _of_arff(text, options, notes)
    if not options.separator and is_json(text.start):
        return _of_json(text, options, notes)
    if not options.separator and (markup := _MARKUP.match(text.start)):
        raise InputError(
            f"This file is {markup.lastgroup}, and not a table of cells. Save it as CSV or .xlsx."
        )
    return _of_delimited(text, options, size, notes)


def _of_body(body: Body) -> ParsedFile:
    return ParsedFile(body.names, body.header.names, body.grids(), body.column, body.last, body.used)


def _of_delimited(text: DecodedText, options: ReadOptions, size: float, notes: Notes) -> ParsedFile:
    from infogain.reading.delimited import Delimited
    from infogain.reading.dialects import dialect_of

    dialect = dialect_of(text.start, options.separator, notes)
    file = Delimited(text, dialect, options, notes)

    def parts() -> Iterator[BodyPart]:
        return parts_of(file.grids(size), file.header, options.keep_original)

    body = Body(list(parts()).__iter__ if math.isinf(size) else parts, file.header, notes)
    if len(body.names) == 1 and dialect.separator != ONE_COLUMN:
        _doubt_one_column(body.names[0], next(body.column(0))[:200].to_pylist(), notes)
    separator = "\t" if dialect.separator == ONE_COLUMN else dialect.separator
    return replace(
        _of_body(body), separator=separator, encoding=text.codec, sheets=file.tables, sheet=file.table
    )


def _of_workbook(content: FileContent, options: ReadOptions, notes: Notes) -> ParsedFile:
    from infogain.reading.workbook import read_sheet

    sheet = read_sheet(content.whole(), options, content.limit, notes)
    header = sheet.header(options.header_row, options.known, notes)
    grid = sheet.grid(header)
    if options.fill_down is None or options.fill_down:
        grid, changed = with_merged_cells(grid, sheet.facts.merged)
        for place in changed:
            name = plain_name(grid.names[place]) or f"Column {place + 1}"
            notes.about(name, "cells merged down the column were filled with their value.")
    part = part_of(grid, header, header.body - 1, keep_original=False)
    if options.keep_original:
        part = replace(part, untouched=sheet.grid(header, as_shown=True))
    return replace(_of_body(Body([part].__iter__, header, notes)), sheets=sheet.names, sheet=sheet.name)


def _of_parquet(content: FileContent, options: ReadOptions, size: float, notes: Notes) -> ParsedFile:
    from infogain.reading.parquet import Parquet

    file = Parquet(content.as_file(), content.limit, notes)

    def grids() -> Iterator[tuple[CellGrid, CellGrid | None]]:
        for grid in file.grids(size):
            yield _trimmed(grid, options)

    def column(at: int) -> Iterator[pa.ChunkedArray]:
        return (as_text(grid.columns[at]) for grid, _ in grids())

    return ParsedFile(file.names, file.names, grids(), column, file.rows)


def _of_statistical(content: FileContent, program: str, options: ReadOptions, notes: Notes) -> ParsedFile:
    from infogain.reading.statistical import read_statistical

    kinds = {name: notation.kind for name, notation in options.known.items()} | kinds_of(options.types)
    encoding = options.encoding and codec_of(options.encoding).replace("_", "-")
    catalog = content.beside(CATALOG) if program == "SAS" else None
    file = read_statistical(content.whole(), program, catalog, encoding, kinds, content.limit, notes)
    names, grids = file.grid.names, iter([_trimmed(file.grid, options)])
    labels = {name: {"order": order, "ordinal": name in file.ordinal} for name, order in file.orders.items()}
    return ParsedFile(names, names, grids, declared=dict.fromkeys(file.labelled, "category"), labels=labels)


def _of_json(text: DecodedText, options: ReadOptions, notes: Notes) -> ParsedFile:
    from infogain.reading.json_records import read_json

    whole = bytearray()
    for piece in text:
        checkpoint()
        whole += piece
    checkpoint(len(whole) * (1 if whole.isascii() else 4))
    decoded = whole.decode()
    del whole
    grid = read_json(decoded, notes)
    return ParsedFile(grid.names, grid.names, iter([_trimmed(grid, options)]))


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


def _trimmed(grid: CellGrid, options: ReadOptions) -> tuple[CellGrid, CellGrid | None]:
    """The grid with its texts trimmed, and a copy of it as it was if the original is to be kept."""
    untouched = _copy(grid, options)
    for at, cells in enumerate(grid.columns):
        if pa.types.is_string(cells.type):
            grid.columns[at] = trimmed_column(cells.fill_null(""))
    return grid, untouched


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
