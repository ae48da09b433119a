"""Split rows that a spreadsheet took for one cell, and so saved inside one pair of quotes."""

import csv
import re
from collections.abc import Mapping

import numpy as np

from infogain.reading.records import CsvDialect, RowBlock, blocks

_QUOTE = ord('"')


def inner_cells(line: str, separator: str) -> tuple[str, int]:
    """The row inside a line's quotes and its number of cells, or ("", 0) if it may be one true cell.

    "Smith, John" is a cell. A row shows itself by doubled quotes, or by having no space after a separator.
    """
    bare = line.rstrip(separator)
    if not re.fullmatch(r'"[^"\r\n]*(?:""[^"\r\n]*)*"', bare) or len(bare) > csv.field_size_limit():
        return "", 0
    inner = bare[1:-1].replace('""', '"')
    if (
        f'{separator}"' not in inner
        and f'"{separator}' not in inner
        and (bare != line or f"{separator} " in inner)
    ):
        return "", 0
    try:
        return inner, len(next(csv.reader([inner], delimiter=separator, strict=True), []))
    except csv.Error:
        return "", 0


def wrapped_width(head: Mapping[int, list[str]], separator: str) -> int:
    """The table's width if some or all of its first rows are quoted whole; or else 0."""
    lone = ['"' + row[0].replace('"', '""') + '"' for row in head.values() if not any(row[1:])]
    inner = {inner_cells(line, separator)[1] for line in lone}
    if widths := [len(row) for row in head.values() if any(row[1:])]:
        return width if (width := max(widths, key=widths.count)) in inner else 0
    has_names = len(lone) > 2 and re.search(r"[^\W\d]{2}", lone[0])
    return max(inner) if has_names and len(inner) == 1 and max(inner) > 1 else 0


def unwrapped(block: RowBlock, width: int) -> tuple[RowBlock, list[int]]:
    """The block without the quotes round any whole row of `width` cells, and the numbers of those rows."""
    dialect = block.dialect
    if width < 2 or not dialect.quoted or dialect.separator == " ":
        return block, []
    # A spreadsheet may pad the one cell with empty ones.
    padding = block.widths - 1
    ends = block.data[np.maximum(block.stops - padding - 1, 0)]
    rows = np.flatnonzero((block.data[block.starts] == _QUOTE) & (ends == _QUOTE))
    rows = rows[(padding[rows] == 0) | block.is_separator[block.stops[rows] - 1]]
    pieces, numbers, done = [], [], 0
    for row in rows.tolist():
        inner, cells = inner_cells(block.text(row), dialect.separator)
        if cells == width:
            pieces += [block.data[done : block.starts[row]].tobytes(), inner.encode()]
            numbers.append(block.first + row)
            done = int(block.stops[row])
    if not numbers:
        return block, []
    text = b"".join([*pieces, block.data[done:].tobytes()])
    text += b"\n" * text.endswith(b"\r")
    return next(blocks([text], CsvDialect(dialect.separator), block.first)), numbers
