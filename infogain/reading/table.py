"""The reader's front door."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
import pandas as pd

from infogain.data.kinds import KINDS, Kind
from infogain.data.notation import Notation
from infogain.errors import InputError
from infogain.reading.conversion import typed_frame
from infogain.reading.files import Source
from infogain.reading.formats import Request, cells_in
from infogain.reading.grid import Grid, no_rows, text_columns, trimmed_column
from infogain.reading.guessing import Hints
from infogain.reading.names import as_known, unique_names
from infogain.reading.notes import Doubt, Notes
from infogain.reading.original import Original, cells_of
from infogain.wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say what was skipped, converted or ambiguous. `sheet` is the one of `sheets` that was read.

    `notations` say how each column was written, and `row_numbers` where the file has each row of the frame.
    `doubts` are the notes that the table may not have been found, each after the argument that would mend it.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notations: Mapping[str, Notation] = field(default_factory=dict)
    row_numbers: np.ndarray = field(default_factory=no_rows)
    doubts: tuple[Doubt, ...] = ()
    original: Original | None = None


class Written(Protocol):
    """A table or a model: whatever knows how its file wrote some columns."""

    @property
    def notations(self) -> Mapping[str, Notation]: ...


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
    kinds = _kinds(types or {})
    _check_options(decimal, header_row, like)
    known, notes = like.notations if like is not None else {}, Notes()
    like_sheet = like.sheet if isinstance(like, Table) else None
    request = Request(sheet, encoding, separator, header_row, max_mb, known, like_sheet, keep_original)
    cells = cells_in(source, request, notes)
    grid = replace(cells.grid, names=as_known(cells.grid.names, known, notes))
    for name, kind in zip(grid.names, cells.declared.values(), strict=False):
        if name not in known:
            kinds.setdefault(name, kind)
    hints = Hints("." if cells.declared else decimal, day_first, continental=cells.separator == ";")
    frame, notations = typed_frame(grid, notes, kinds, hints, known)
    if encoding and cells.encoding and not cells.encoding.startswith("utf"):
        notations = {name: replace(found, encoding=cells.encoding) for name, found in notations.items()}
    original = None
    if cells.untouched:
        texts = cells_of(cells.untouched, grid.row_numbers)
        original = Original(tuple(cells.untouched.names), texts, cells.separator, cells.encoding)
    said, doubts = notes.sentences(), tuple(notes.doubts)
    return Table(frame, said, cells.sheets, cells.sheet, notations, grid.row_numbers, doubts, original)


def typed_table(names: Sequence[str], rows: Sequence[Sequence[str]], types: Mapping[str, str]) -> Table:
    """Cells typed in by hand, read as a file's would be. No row is taken for a title or a footnote."""
    notes = Notes()
    columns = [trimmed_column(column) for column in text_columns(rows, len(names))]
    grid = Grid(unique_names(list(names), notes), columns, np.arange(len(rows)) + 1)
    frame, notations = typed_frame(grid, notes, _kinds(types), Hints(), {})
    return Table(frame, notes.sentences(), notations=notations, row_numbers=grid.row_numbers)


def _check_options(decimal: str | None, header_row: int | None, like: Written | None) -> None:
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be a point or a comma, not {decimal!r}.")
    if header_row is not None and not (isinstance(header_row, int) and 0 <= header_row < 2**31):
        raise InputError(f"The header row must be a whole number from 0 up, not {header_row!r}.")
    if like is not None and not isinstance(getattr(like, "notations", None), Mapping):
        raise InputError(f"like must be a table from read_table or a model, not a {type(like).__name__}.")


def _kinds(types: Mapping[str, str]) -> dict[str, Kind]:
    for name, kind in types.items():
        if kind not in KINDS:
            raise InputError(f"The type of {quoted(name)} must be {listed(KINDS, last='or')}, not {kind!r}.")
    return {name: KINDS[KINDS.index(kind)] for name, kind in types.items()}
