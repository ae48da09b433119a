"""The reader's front door."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from infogain.data.notation import Notation
from infogain.reading.conversion import typed_frame
from infogain.reading.files import Source, opened
from infogain.reading.formats import cells_in
from infogain.reading.grid import MEGABYTE, Grid, no_rows, text_columns, trimmed_column
from infogain.reading.guessing import Hints
from infogain.reading.names import as_known, unique_names
from infogain.reading.notes import Doubt, Notes
from infogain.reading.original import Original, cells_of
from infogain.reading.request import Request, Written, kinds_of, megabytes
from infogain.reading.second_file import WholeColumn


@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say what was skipped, converted or ambiguous. `sheet` is the one of `sheets` that was read.

    `notations` say how each column was written, and `row_numbers` where the file has each row of the frame.
    `doubts` are the notes that the table may not have been found, each after the argument that would mend it.
    `progress` is the share of the file that has been read, which is below 1 only in `read_chunks`.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notations: Mapping[str, Notation] = field(default_factory=dict)
    row_numbers: np.ndarray = field(default_factory=no_rows)
    doubts: tuple[Doubt, ...] = ()
    original: Original | None = None
    progress: float = 1.0
    separator: str | None = field(default=None, kw_only=True)  # Only delimited text has one.


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    day_first: bool | None = None,
    types: Mapping[str, str] | None = None,
    max_mb: float = 500,
    like: Written | None = None,
    keep_original: bool = False,
) -> Table:
    """Read delimited text or ARFF (gzipped or not), Excel or Parquet from a path or a binary file.

    What is left as None follows `like`, a table or a model, or else is worked out from the file.
    `header_row` counts from 1, and 0 means no header. `types` maps column names to "category", "number",
    "date", "time" or "duration". A file may unpack to twice `max_mb`, in millions of bytes.
    `keep_original` fills `original` with the untouched text.
    """
    request = Request(sheet, encoding, separator, decimal, header_row, day_first, types, like, keep_original)
    (table,) = _tables(source, request, megabytes("max_mb", max_mb), math.inf)
    return table


def read_chunks(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    day_first: bool | None = None,
    types: Mapping[str, str] | None = None,
    like: Written | None = None,
    keep_original: bool = False,
    chunk_mb: float = 8,
) -> Iterator[Table]:
    """The rows of `read_table`, about `chunk_mb` of the file at a time, with no limit on its size.

    Each table has the notes so far. A column that `like` does not know follows its first chunk.
    A workbook or an ARFF file comes as one chunk.
    """
    request = Request(sheet, encoding, separator, decimal, header_row, day_first, types, like, keep_original)
    return _tables(source, request, math.inf, megabytes("chunk_mb", chunk_mb) * MEGABYTE)


def _tables(source: Source, request: Request, max_mb: float, size: float) -> Iterator[Table]:
    with opened(source, max_mb) as content:
        notes, known = Notes(), dict(request.known)
        cells = cells_in(content, request, size, notes)
        names, kinds = as_known(cells.names, known, notes), kinds_of(request.types)
        for name, kind in zip(names, cells.declared.values(), strict=False):
            if name not in known:
                kinds.setdefault(name, kind)
        known = {name: found for name, found in known.items() if kinds.get(name, found.kind) == found.kind}
        day_first = None if request.day_first is None else bool(request.day_first)
        hints = Hints("." if cells.declared else request.decimal, day_first, cells.separator == ";")
        wholes: dict[str, WholeColumn] = {}
        # Looking one ahead gives the last chunk all the notes.
        for current, following in pairwise(chain(cells.grids, [None])):
            assert current
            grid, untouched = current
            if following and cells.column and not wholes:
                wholes = {name: WholeColumn(partial(cells.column, at)) for at, name in enumerate(names)}
            frame, notations = typed_frame(replace(grid, names=names), notes, kinds, hints, known, wholes)
            known = notations | known
            if request.encoding and cells.encoding and not cells.encoding.startswith("utf"):
                notations = {name: replace(n, encoding=cells.encoding) for name, n in notations.items()}
            original = None
            if untouched:
                original = Original(tuple(cells.header), cells_of(untouched), cells.separator, cells.encoding)
            progress = grid.row_numbers[-1] / cells.last if following else 1
            said, doubts = notes.sentences(), tuple(notes.doubts)
            yield Table(
                frame,
                said,
                cells.sheets,
                cells.sheet,
                notations,
                grid.row_numbers,
                doubts,
                original,
                float(progress),
                separator=cells.separator,
            )


def typed_table(
    names: Sequence[str],
    rows: Sequence[Sequence[str]],
    types: Mapping[str, str],
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Table:
    """Cells typed in by hand, read as a file's would be. No row is taken for a title or a footnote."""
    notes = Notes()
    columns = [trimmed_column(column) for column in text_columns(rows, len(names))]
    grid = Grid(unique_names(list(names), notes), columns, np.arange(len(rows)) + 1)
    frame, notations = typed_frame(grid, notes, kinds_of(types), Hints(decimal, day_first), {}, {})
    return Table(frame, notes.sentences(), notations=notations, row_numbers=grid.row_numbers)
