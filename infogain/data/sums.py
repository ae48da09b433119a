"""What a backend groups rows by, and the sums that it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.units import UnitGroups
from infogain.information.objectives import Amounts, Objective

Z_95 = 1.959964  # The standard errors on each side of a 95% interval.


@runtime_checkable
class ModelOutput(Protocol):
    """One number that a model gives each row. An engine works it out from the model's SQL."""

    @property
    def model(self) -> Any: ...

    @property
    def estimate(self) -> int | None:
        """A class's index for its probability, 0 for an amount, or None for the node at which a row stops."""

    def of_rows(self, rows: Any) -> np.ndarray:
        """For the `MemoryBackend` of any rows from the Dataset that the model was fitted on a part of."""

    def of_frame(self, frame: pd.DataFrame) -> np.ndarray:
        """For any rows."""


# An attribute's name groups by its cells. Conditions group by the place of the one met, or else UNSEEN.
GroupKey = str | Sequence[Condition] | ModelOutput
AtNode = tuple[ModelOutput, int]  # The rows for which a tree's output is this node's id.


class TopRows(NamedTuple):
    """Rows of a table with their scores. `positions` are their places in it, which an engine cannot tell."""

    frame: pd.DataFrame
    scores: np.ndarray
    positions: np.ndarray | None = None


def combinations(keys: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The combinations of values that occur, sorted with NaN last, and each row's place among them."""
    places, values = pd.factorize(keys[0], sort=True, use_na_sentinel=False)
    cells = values.astype(float)[:, None]
    for key in keys[1:]:
        codes, values = pd.factorize(key, sort=True, use_na_sentinel=False)
        places, pairs = pd.factorize(places * len(values) + codes, sort=True)
        cells = np.column_stack([cells[pairs // len(values)], values[pairs % len(values)]])
    return cells, places


@dataclass(frozen=True, eq=False)
class GroupSums:
    """The target's sums in some groups of rows. `cells` has each group's key; they rise, with blanks last.

    `moments[group, k]` is a vector like `Backend.counts`: of the rows for k = 0, and under a weight column
    also of their weights (1) and their squared weights (2).
    """

    objective: Objective
    cells: np.ndarray
    moments: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        counts = self.moments[:, 0]
        return counts if isinstance(self.objective, Amounts) else counts.astype(np.int64)

    @property
    def is_weighted(self) -> bool:
        return self.moments.shape[1] > 1

    @property
    def totals(self) -> np.ndarray:
        return self.moments[:, 1] if self.is_weighted else self.counts

    @property
    def rows(self) -> np.ndarray:
        return self.objective.sizes(self.counts).astype(np.int64)

    @property
    def squares(self) -> np.ndarray | None:
        return self.objective.sizes(self.moments[:, 2]) if self.is_weighted else None

    @property
    def effective_rows(self) -> float:
        if self.squares is None:
            return float(self.rows.sum())
        return float(self.objective.sizes(self.totals).sum() ** 2 / self.squares.sum())

    def joined(self, groups: np.ndarray, size: int) -> "GroupSums":
        """The sums of `size` larger groups, with each present group added to the one that `groups` names."""
        moments = np.zeros((size, *self.moments.shape[1:]))
        np.add.at(moments, groups, self.moments)
        return GroupSums(self.objective, np.arange(size), moments)

    def whole(self) -> "GroupSums":
        """The sums of all the groups together."""
        return self.joined(np.zeros(len(self.cells), dtype=int), 1)


class GroupTable(NamedTuple):
    """Some groups' vectors and numbers of rows; under a weight column, their sums of squared weights too.

    Where rows repeat `units`, effective rows allow for that, and go on doing so when groups are joined.
    """

    table: np.ndarray
    rows: np.ndarray
    squares: np.ndarray | None = None
    units: UnitGroups | None = None

    @property
    def design_effect(self) -> float:
        """How many times less the rows tell of whether these groups differ, for repeating units."""
        return self.units.design_effect if self.units else 1.0

    def only(self, kept: np.ndarray) -> "GroupTable":
        squares = None if self.squares is None else self.squares[kept]
        return GroupTable(self.table[kept], self.rows[kept], squares, self.units and self.units.only(kept))

    def joined(self, groups: np.ndarray) -> "GroupTable":
        """The sums of larger groups, with each present group added to the one that `groups` names."""

        def added(parts: np.ndarray) -> np.ndarray:
            sums = np.zeros((groups.max() + 1, *parts.shape[1:]), parts.dtype)
            np.add.at(sums, groups, parts)
            return sums

        squares = None if self.squares is None else added(self.squares)
        units = self.units and self.units.joined(groups)
        return GroupTable(added(self.table), added(self.rows), squares, units)

    def effective_rows(self, objective: Objective) -> np.ndarray:
        """How many independent rows each group is worth, in a comparison with the other groups."""
        rows = self._kish_rows(objective)
        return np.maximum(rows / self.units.gap_effects, 1) if self.units else rows

    def interval_rows(self, objective: Objective) -> np.ndarray:
        """How many independent rows each group is worth, for an interval of its own rate or mean."""
        rows = self._kish_rows(objective)
        return np.maximum(rows / self.units.mean_effects, 1) if self.units else rows

    def _kish_rows(self, objective: Objective) -> np.ndarray:
        if self.squares is None:
            return self.rows
        return np.clip(objective.sizes(self.table) ** 2 / np.maximum(self.squares, 1e-300), 1, self.rows)


class Vectors(Protocol):
    """A vector for each of a column's values, in order."""

    def before(self, places: np.ndarray) -> np.ndarray:
        """Along axis 0, the sum of all the vectors before each place."""

    def between(self, edges: np.ndarray) -> np.ndarray:
        """The table of the runs of values from each edge to the next. The edges span all the values."""


class TableVectors:
    def __init__(self, table: np.ndarray) -> None:
        self._table = table
        self._running: np.ndarray | None = None

    def before(self, places: np.ndarray) -> np.ndarray:
        if self._running is None:
            self._running = np.zeros((self._table.shape[1], len(self._table) + 1), self._table.dtype)
            np.cumsum(self._table.T, axis=1, out=self._running[:, 1:])
        return self._running.take(places, axis=1).astype(float, copy=False)

    def between(self, edges: np.ndarray) -> np.ndarray:
        if len(edges) > len(self._table):
            return self._table
        if self._table.dtype.kind == "i":  # Whole numbers lose nothing in a difference.
            before = self.before(edges)
            return (before[:, 1:] - before[:, :-1]).T.astype(np.int64, order="C")
        return np.add.reduceat(self._table, edges[:-1])


@dataclass(frozen=True, eq=False)
class ValueSums:
    """The target's sums by one column's values. `values` are the cells that occur, rising.

    `vectors`, `rows` and `squares` have an entry for each, and then one for the blanks if there are any.
    Where an engine has joined about so many `distinct` values into bins, each value is a bin's upper edge.
    """

    field: Field
    values: np.ndarray
    vectors: Vectors
    rows: np.ndarray
    squares: np.ndarray | None = None
    distinct: int = 0
    units: UnitGroups | None = None

    @property
    def design_effect(self) -> float:
        """How many times less the rows tell of a trend along these values, for repeating units."""
        return self.units.least if self.units else 1.0

    @property
    def has_blanks(self) -> bool:
        return len(self.rows) > len(self.values)

    @property
    def known_rows(self) -> np.ndarray:
        return self.rows[: len(self.values)]

    def runs(self, starts: np.ndarray) -> GroupTable:
        """The sums of runs of neighbouring values. The runs begin at `starts`, which rise from 0."""
        squares = None if self.squares is None else np.add.reduceat(self.squares, starts)
        table = self.vectors.between(np.concatenate([starts, [len(self.rows)]]))
        units = self.units and self.units.joined(starts.searchsorted(np.arange(len(self.rows)), "right") - 1)
        return GroupTable(table, np.add.reduceat(self.rows, starts), squares, units)

    def by_value(self) -> GroupTable:
        table = self.vectors.between(np.arange(len(self.rows) + 1))
        return GroupTable(table, self.rows, self.squares, self.units)
