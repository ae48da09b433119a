"""Sum rows in memory by one column's values."""

from functools import reduce

import numpy as np

from infogain.data.columns import Column
from infogain.data.rows import MemoryRows
from infogain.data.sums import GroupTable, TableVectors, ValueSums
from infogain.data.units import UnitGroups

# With more values and more classes than these, sorting the rows costs less than a table of them.
_LONG, _FEW_CLASSES = 4096, 3


def rows_by_code(column: Column, repeats: np.ndarray | None = None) -> np.ndarray:
    return np.bincount(column.codes, repeats, column.size + 1).astype(np.int64, copy=False)


def values_of(column: Column, present: np.ndarray) -> np.ndarray:
    """The cell of each of the rising codes `present`, the blank's aside."""
    known = present[: np.searchsorted(present, column.size)]
    if column.kind == "category":
        return known
    cells = np.empty(column.size + 1)
    cells[column.codes] = column.cells
    return cells[:-1] if len(known) == column.size else cells[known]


def _squares(data: MemoryRows, groups: np.ndarray, size: int) -> np.ndarray | None:
    if data.weights is None or data.repeats is not None:
        return None
    return np.bincount(groups, data.weights**2, size)


def group_table(data: MemoryRows, groups: np.ndarray, size: int) -> GroupTable:
    """The sums of those of `size` groups that hold any row. `groups` has one for each row."""
    table = data.tally(groups, size)
    squares = _squares(data, groups, size)
    rows = data.objective.sizes(table) if squares is None else np.bincount(groups, None, size)
    units = UnitGroups(data.unit_rows, groups, np.arange(size), size) if data.unit_rows else None
    return GroupTable(table, rows.astype(np.int64), squares, units).only(rows > 0)


def _unit_groups(data: MemoryRows, column: Column, present: np.ndarray) -> UnitGroups | None:
    if data.unit_rows is None:
        return None
    size = column.size + 1
    least = 1.0 if column.kind == "category" else data.unit_rows.trend_effect(column.codes, column.size)
    return UnitGroups(data.unit_rows, column.codes, np.arange(size), size, least).only(present)


def sums_by_value(data: MemoryRows, index: int) -> ValueSums:
    column = data.columns[index]
    size, is_long = column.size + 1, column.kind != "category" and column.size >= _LONG
    squares, table = _squares(data, column.codes, size), None
    if not is_long or data.objective.width <= _FEW_CLASSES:
        table = data.tally(column.codes, size)
    if table is None or squares is not None:
        rows = rows_by_code(column, data.repeats)
    else:
        # NumPy's own sum of each row is several times slower on a long, narrow table.
        rows = (table[:, 0] if data.schema.is_numeric else reduce(np.add, table.T)).astype(np.int64)
    present = np.flatnonzero(rows > 0)
    kept = slice(len(present)) if present[-1] < len(present) else present  # A slice copies nothing.
    vectors = _SortedRows(data, column, present) if table is None else TableVectors(table[kept])
    values, units = values_of(column, present), _unit_groups(data, column, present)
    squares = None if squares is None else squares[kept]
    return ValueSums(column.field, values, vectors, rows[kept], squares, units=units)


class _SortedRows:
    """`Vectors` kept as rows sorted by class and value, where a table of values by classes would be huge."""

    def __init__(self, data: MemoryRows, column: Column, present: np.ndarray) -> None:
        span, classes = column.size + 2, len(data.schema.classes)
        small = np.int32 if span * classes < 2**31 else np.int64
        self._codes: np.ndarray = np.append(present, column.size + 1).astype(small)
        self._offsets: np.ndarray = np.arange(classes, dtype=small)[:, None] * span
        self._keys = np.multiply(data.y, span, dtype=small)
        self._keys += column.codes
        self._running = None
        if data.weights is None:
            self._keys.sort()
        else:
            order = self._keys.argsort()
            self._keys, self._running = self._keys[order], np.append(0, data.weights[order].cumsum())
        self._firsts = self._up_to(self._offsets)

    def _up_to(self, keys: np.ndarray) -> np.ndarray:
        places = self._keys.searchsorted(keys)
        return places if self._running is None else self._running.take(places)

    def before(self, places: np.ndarray) -> np.ndarray:
        return np.subtract(self._up_to(self._offsets + self._codes.take(places)), self._firsts, dtype=float)

    def between(self, edges: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(np.diff(self._up_to(self._offsets + self._codes.take(edges))).T)
