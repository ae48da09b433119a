"""All that the ranking needs to know of a table: sums by value, as a GROUP BY would give them."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from infogain.data.fields import Field
from infogain.information.objectives import Amounts, Objective

# In a smaller table, coincidences are too common for leaks and luck to be told from the truth.
ENOUGH_ROWS = 50
_AMOUNTS = 512


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows as a whole. `total` is their vector, and tests count them as `effective_rows`.

    The target takes the rising `outcomes` in these `shares`. For a number, a few hundred stand for them all.
    `impurity` is its entropy or variance: the most that a column can gain.
    """

    objective: Objective
    total: np.ndarray
    rows: int
    effective_rows: float
    outcomes: tuple[float, ...]
    shares: tuple[float, ...]
    impurity: float

    @classmethod
    def of(
        cls,
        objective: Objective,
        total: np.ndarray,
        rows: int,
        effective_rows: float,
        outcomes: np.ndarray,
        weights: np.ndarray,
    ) -> "Sample":
        """From the class indices or amounts that occur, rising, and the weight of each."""
        if isinstance(objective, Amounts) and len(outcomes) > _AMOUNTS:
            outcomes, weights = _sketched(outcomes, weights)
        spread = tuple(outcomes.tolist()), tuple((weights / weights.sum()).tolist())
        impurity = float(objective.impurity(total)) if len(outcomes) > 1 else 0.0
        return cls(objective, total, rows, effective_rows, *spread, impurity)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.objective, Amounts)

    @property
    def weight(self) -> float:
        return float(self.objective.sizes(self.total))

    @property
    def is_small(self) -> bool:
        return self.rows < ENOUGH_ROWS

    def share(self, gain: float) -> float:
        return min(gain / self.impurity, 1.0) if self.impurity else 0.0

    def gain(self, table: np.ndarray) -> float:
        return self.objective.gain(table) if self.impurity else 0.0


def _sketched(amounts: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Neighbours merged into their mean: many in the middle, and none at the ends, where each one matters."""
    odds = np.geomspace(len(amounts) - 1, 1 / (len(amounts) - 1), _AMOUNTS - 1)
    starts = np.unique(np.append(0, np.round(len(amounts) / (1 + odds)))).astype(int)
    merged, middle = np.add.reduceat(weights, starts), amounts[len(amounts) // 2]
    return middle + np.add.reduceat(weights * (amounts - middle), starts) / merged, merged


class Sums(NamedTuple):
    """Some groups' vectors and numbers of rows; under a weight column, their sums of squared weights too."""

    table: np.ndarray
    rows: np.ndarray
    squares: np.ndarray | None = None

    def only(self, kept: np.ndarray) -> "Sums":
        return Sums(self.table[kept], self.rows[kept], None if self.squares is None else self.squares[kept])

    def joined(self, groups: np.ndarray) -> "Sums":
        """With each added to one of fewer `groups`."""

        def added(parts: np.ndarray) -> np.ndarray:
            sums = np.zeros((groups.max() + 1, *parts.shape[1:]), parts.dtype)
            np.add.at(sums, groups, parts)
            return sums

        return Sums(
            added(self.table), added(self.rows), None if self.squares is None else added(self.squares)
        )

    def effective_rows(self, objective: Objective) -> np.ndarray:
        """`Dataset.effective_rows` of each group."""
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
            return np.diff(self.before(edges)).T.astype(np.int64, order="C")
        return np.add.reduceat(self._table, edges[:-1])


@dataclass(frozen=True, eq=False)
class Tally:
    """One column by value. `values` are the cells that occur, rising.

    `vectors`, `rows` and `squares` have an entry for each, and then one for the blanks if there are any.
    Where an engine has joined about so many `distinct` values into bins, each value is a bin's upper edge.
    """

    field: Field
    values: np.ndarray
    vectors: Vectors
    rows: np.ndarray
    squares: np.ndarray | None = None
    distinct: int = 0

    @property
    def has_blanks(self) -> bool:
        return len(self.rows) > len(self.values)

    @property
    def known_rows(self) -> np.ndarray:
        return self.rows[: len(self.values)]

    def runs(self, starts: np.ndarray) -> Sums:
        """The groups that begin at these rising places, the first of which is 0."""
        squares = None if self.squares is None else np.add.reduceat(self.squares, starts)
        table = self.vectors.between(np.append(starts, len(self.rows)))
        return Sums(table, np.add.reduceat(self.rows, starts), squares)

    def by_value(self) -> Sums:
        return Sums(self.vectors.between(np.arange(len(self.rows) + 1)), self.rows, self.squares)
