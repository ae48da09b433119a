"""Sum a Dataset's rows by value, for the ranking to score."""

from functools import reduce, singledispatch

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.ranking.tallies import Sample, Sums, TableVectors, Tally
from infogain.splits import Scope
from infogain.splits.scan import scan_all

# With more values and more classes than these, sorting the rows costs less than a table of them.
_LONG, _FEW_CLASSES = 4096, 3


@singledispatch
def sample_of(data: Dataset) -> Sample:
    if data.schema.is_numeric:
        outcomes, places = np.unique(data.y, return_inverse=True)
        weights = np.bincount(places, data.weights)
    else:
        outcomes = np.flatnonzero(data.totals)
        weights = data.totals[outcomes]
    return Sample.of(data.objective, data.totals, data.n_rows, data.effective_rows(), outcomes, weights)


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


def _squares(data: Dataset, groups: np.ndarray, size: int) -> np.ndarray | None:
    if data.weights is None or data.repeats is not None:
        return None
    return np.bincount(groups, data.weights**2, size)


def sums_of(data: Dataset, groups: np.ndarray, size: int) -> Sums:
    """Those of `size` groups that hold any row."""
    table = data.tally(groups, size)
    squares = _squares(data, groups, size)
    rows = data.objective.sizes(table) if squares is None else np.bincount(groups, None, size)
    return Sums(table, rows.astype(np.int64), squares).only(rows > 0)


@singledispatch
def tally_of(data: Dataset, index: int) -> Tally:
    column = data.columns[index]
    size, is_long = column.size + 1, column.kind != "category" and column.size >= _LONG
    squares, table = _squares(data, column.codes, size), None
    if not is_long or data.objective.width <= _FEW_CLASSES:
        table = data.tally(column.codes, size)
    if table is None or squares is not None:
        rows = rows_by_code(column, data.repeats)
    else:
        rows = (table[:, 0] if data.schema.is_numeric else _across(table)).astype(np.int64, copy=False)
    present = np.flatnonzero(rows > 0)
    kept = slice(len(present)) if present[-1] < len(present) else present  # A slice copies nothing.
    vectors = _SortedRows(data, column, present) if table is None else TableVectors(table[kept])
    values = values_of(column, present)
    return Tally(column.field, values, vectors, rows[kept], None if squares is None else squares[kept])


def _across(table: np.ndarray) -> np.ndarray:
    """The sum of each row. NumPy's own is several times slower on a long, narrow table."""
    return reduce(np.add, table.T)


class _SortedRows:
    """Rows in order of class, then value. A table would take a cell for every value and class."""

    def __init__(self, data: Dataset, column: Column, present: np.ndarray) -> None:
        span, classes = column.size + 2, len(data.classes)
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


def threshold_gains(data: Dataset, index: int) -> tuple[np.ndarray, np.ndarray]:
    """The midpoint of every boundary of a number column, and the bits or share of variance gained there."""
    column = data.columns[index]
    cuts = scan_all(Scope(data), [index])
    values = np.unique(column.cells[column.codes < column.size])
    return values[:-1] / 2 + values[1:] / 2, np.maximum(cuts.gain[: max(len(values) - 1, 0)], 0)
