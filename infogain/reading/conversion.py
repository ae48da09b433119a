"""Turn a grid into a typed frame, and say in what notation each column was written."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.kinds import Kind, widened
from infogain.data.notation import Notation
from infogain.data.notation.record import narrowest, typed_notation
from infogain.progress import checkpoint
from infogain.reading.grid import CellGrid, as_text
from infogain.reading.guessing import Hints, NotationGuesser, report_zone
from infogain.reading.kinds import bare_numbers, infer_kind, text_column
from infogain.reading.notes import Notes
from infogain.reading.second_file import WholeColumn, typed_like

_LONG = 200_000
_BYTES_PER_ROW = 50  # While a column is typed.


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
    typed: dict[str, tuple[pd.Series, Notation]] = {}
    columns, points = [], 0
    for name in grid.names:
        cells = grid.columns.pop(0)
        _release(grid, cells.nbytes)
        known = like.get(name)
        kind = types.get(name, known.kind if known else None)
        if own := _own_kind(cells.type):
            if kind in (None, own):
                typed[name] = _as_it_is(cells, own)
                report_zone(name, typed[name][1].zone if not known else "", notes)
                continue
            cells = as_text(cells)
        if known and known.kind == kind:
            typed[name] = typed_like(name, cells, known, grid.row_numbers, hints, notes, wholes.get(name))
        elif kind in (None, "number") and hints.decimal != "," and (bare := bare_numbers(cells)) is not None:
            values = narrowest(bare)
            has_point = values.dtype == float and bool((values > np.floor(values)).any())
            typed[name] = pd.Series(values, copy=False), Notation("number", "." if has_point else None)
            points += has_point
        else:
            columns.append(text_column(name, cells, grid.row_numbers))
            infer_kind(columns[-1], kind)
    guesser = NotationGuesser(columns, hints, points, notes)
    while columns:
        column = columns.pop(0)
        _release(grid, 0)
        typed[column.name] = guesser.typed(column)
    frame = pd.DataFrame({name: typed[name][0] for name in grid.names}, copy=False)
    return frame, {name: typed[name][1] for name in grid.names}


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
