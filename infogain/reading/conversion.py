"""Turn a grid into a typed frame, and say in what notation each column was written."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.kinds import Kind, widened
from infogain.data.notation import Notation
from infogain.data.notation.record import as_column, narrowest, typed_notation
from infogain.progress import checkpoint
from infogain.reading.grid import CellGrid, as_text
from infogain.reading.guessing import Hints, NotationGuesser
from infogain.reading.kinds import PEEK, TextColumn, infer_kind, text_column
from infogain.reading.notes import Notes
from infogain.reading.postal import is_postal
from infogain.reading.reports import report_zone
from infogain.reading.second_file import WholeColumn, typed_like
from infogain.reading.shortcuts import bare_numbers, unique_labels
from infogain.reading.threads import in_two_threads, shares_columns

_LONG = 200_000
_BYTES_PER_ROW = 50  # While a column is typed.
_DECIMALS, _WHOLE = Notation("number", "."), Notation("number")


def typed_frame(
    grid: CellGrid,
    notes: Notes,
    types: Mapping[str, Kind],
    hints: Hints,
    like: Mapping[str, Notation],
    wholes: Mapping[str, WholeColumn],
) -> tuple[pd.DataFrame, dict[str, Notation]]:
    """The grid as a typed frame, and each column's notation. The grid is emptied, to save memory.

    Columns that `like` names are read by the notation given there, and the others' is inferred.
    """
    typed: dict[str, tuple[pd.Series | np.ndarray, Notation]] = {}
    columns, points = [], 0

    def jobs() -> Iterator[Callable[[], _Parsed]]:
        for name in grid.names:
            cells = grid.columns.pop(0)
            _release(grid, cells.get_total_buffer_size())
            known = like.get(name)
            kind = types.get(name, known.kind if known else None)
            if own := _own_kind(cells.type):
                if kind in (None, own):
                    typed[name] = _as_it_is(cells, own)
                    report_zone(name, typed[name][1].zone if not known else "", notes)
                    continue
                cells = as_text(cells)
            if kind is None and is_postal(name, cells):
                kind = "category"
                notes.about(
                    name, "kept as text, since it holds postal codes. Set the type if it is an amount."
                )
            if known and known.kind == kind:
                typed[name] = typed_like(name, cells, known, grid.row_numbers, hints, notes, wholes.get(name))
            else:
                yield partial(_parsed, name, cells, kind, hints, grid.row_numbers)

    is_large = shares_columns(grid)
    for name, column, values in in_two_threads(jobs(), is_large):
        if column:
            columns.append((column, values))
        elif values is not None:
            has_point = values.dtype == float and bool((values > np.floor(values)).any())
            typed[name] = values, _DECIMALS if has_point else _WHOLE
            points += has_point
    guesser = NotationGuesser([column for column, _ in columns], hints, points, notes)

    def second_jobs() -> Iterator[Callable[[], None]]:
        while columns:
            column, values = columns.pop(0)
            _release(grid, 0)
            distinct, notation = guesser.typed(column)
            if values is None:
                yield partial(spread, column, distinct, notation)
            else:
                typed[column.name] = pd.Series(values, copy=False), notation

    def spread(column: TextColumn, distinct: np.ndarray | pa.Array, notation: Notation) -> None:
        typed[column.name] = as_column(column.kind, distinct, column.codes), notation

    list(in_two_threads(second_jobs(), is_large))
    frame = pd.DataFrame({name: typed[name][0] for name in grid.names}, copy=False)
    return frame, {name: typed[name][1] for name in grid.names}


class _Parsed(NamedTuple):
    """A column as `text` whose kind is inferred, or as the `values` of plain numbers.

    Numbers with a decimal comma have both. Their first cells alone are then kept as text, for the notes.
    """

    name: str
    text: TextColumn | None
    values: np.ndarray | None


def _parsed(
    name: str, cells: pa.ChunkedArray, kind: Kind | None, hints: Hints, row_numbers: np.ndarray
) -> _Parsed:
    values = None
    if kind in (None, "number"):
        if hints.decimal != "," and (values := bare_numbers(cells)) is not None:
            return _Parsed(name, None, narrowest(values))
        if hints.decimal != "." and (values := bare_numbers(cells, ",")) is not None:
            cells, row_numbers, values = cells[:PEEK], row_numbers[:PEEK], narrowest(values)
    if kind is None and (unique := unique_labels(name, cells, row_numbers)):
        return _Parsed(name, unique, None)
    column = text_column(name, cells, row_numbers)
    infer_kind(column, kind)
    return _Parsed(name, column, values)


def _release(grid: CellGrid, next_bytes: int) -> None:
    """Free Arrow's unused memory for NumPy to use, and check that the next column will fit."""
    if len(grid) > _LONG:
        pa.default_memory_pool().release_unused()
    checkpoint(2 * next_bytes + _BYTES_PER_ROW * len(grid))


def _own_kind(stored: pa.DataType) -> Kind | None:
    """The kind of a column that the file's format has already typed, or None for text."""
    if pa.types.is_string(stored):
        return None
    if pa.types.is_timestamp(stored):
        return "date"
    if pa.types.is_time(stored):
        return "time"
    return "duration" if pa.types.is_duration(stored) else "number"


def _as_it_is(cells: pa.ChunkedArray, kind: Kind) -> tuple[pd.Series, Notation]:
    own = pd.Series(pd.arrays.ArrowExtensionArray(cells))
    notation = typed_notation(own) or Notation(kind, stored="timestamp" if kind == "date" else "")
    if notation.stored == "float32":
        return pd.Series(narrowest(widened(own).to_numpy())), notation
    return own if kind == "time" else pd.Series(cells.to_numpy(), copy=False), notation
