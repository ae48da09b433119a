"""Objectives: how a group of rows is summed into a vector, and how impurity is read from that vector.

The vectors of two groups add up to that of their union. A `table` has one vector per row. The split search
keeps its `vectors` along axis 0 instead, which is faster.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from infogain.information import measures
from infogain.information.measures import Criterion

Measure = Criterion | Literal["variance"]

_LIGHTEST = 1e-100
_FEW_CELLS, _MANY_ROWS = 4, 5000


class Objective(ABC):
    @property
    @abstractmethod
    def width(self) -> int:
        """The length of a vector."""

    @property
    @abstractmethod
    def measure(self) -> Measure: ...

    @abstractmethod
    def tally(self, y: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, size: int) -> np.ndarray:
        """The table of vectors for `size` groups. The arrays have an entry per row. Weights default to 1."""

    @abstractmethod
    def by_row(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """Each row's own vector, along axis 0."""

    @abstractmethod
    def mass(self, vectors: np.ndarray) -> np.ndarray:
        """Impurity times weight, of vectors along axis 0. Children's masses simply add up."""

    @abstractmethod
    def sizes(self, table: np.ndarray) -> np.ndarray:
        """Each group's rows or weight."""

    @abstractmethod
    def estimates(self, table: np.ndarray) -> np.ndarray:
        """Along the last axis, each group's class shares, or its mean alone."""

    @abstractmethod
    def impurity(self, table: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def gain(self, table: np.ndarray) -> float:
        """The impurity that is removed by splitting the rows into these groups."""

    @abstractmethod
    def orderings(self, table: np.ndarray) -> list[np.ndarray]:
        """Keys to sort the groups by. If there is only one, the best binary split is a cut in its order."""

    @abstractmethod
    def chi_squared(self, table: np.ndarray, rows: float) -> float:
        """The gain as a chi-squared statistic, for a sample of this many rows."""

    @abstractmethod
    def degrees_of_freedom(self, total: np.ndarray) -> int:
        """The degrees of freedom that each further group adds to `chi_squared`."""

    def total(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        return self.tally(y, weights, np.zeros(len(y), dtype=np.uint8), 1)[0]

    def clipped(self, vectors: np.ndarray) -> np.ndarray:
        """Vectors that came from a subtraction, cleared of rounding errors that would break `mass`."""
        return vectors

    def rescaled(self, y: np.ndarray, weights: np.ndarray | None) -> "Objective":
        """The same objective, rescaled to these rows so that gains lie between 0 and about 1."""
        return self


@dataclass(frozen=True)
class Classes(Objective):
    """The objective for classes. A vector holds each class's weight, and `y` holds class indices."""

    count: int
    criterion: Criterion = "entropy"

    @property
    def width(self) -> int:
        return self.count

    @property
    def measure(self) -> Measure:
        return self.criterion

    def tally(self, y: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, size: int) -> np.ndarray:
        cells = size * self.count
        if cells <= _FEW_CELLS and len(y) > _MANY_ROWS and (weights is None or weights.dtype.kind == "f"):
            # Adding into a handful of cells makes each addition wait for the one before.
            keys = groups.astype(np.uint8) * np.uint8(self.count) + y
            masks = (keys == key for key in range(cells))
            sums = [np.count_nonzero(mask) if weights is None else weights @ mask for mask in masks]
            return np.reshape(sums, (size, self.count))
        keys = np.multiply(groups, self.count, dtype=np.intp)
        keys += y
        table = np.bincount(keys, weights, cells).reshape(size, self.count)
        return table.astype(np.int64) if weights is not None and weights.dtype.kind == "i" else table

    def by_row(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        vectors = (y == np.arange(self.count, dtype=y.dtype)[:, None]).astype(float)
        if weights is not None:
            vectors *= weights
        return vectors

    def mass(self, vectors: np.ndarray) -> np.ndarray:
        return measures.impurity_mass(vectors, self.criterion)

    def clipped(self, vectors: np.ndarray) -> np.ndarray:
        return np.maximum(vectors, 0)

    def sizes(self, table: np.ndarray) -> np.ndarray:
        return measures.sizes(table)

    def estimates(self, table: np.ndarray) -> np.ndarray:
        return measures.shares(table)

    def impurity(self, table: np.ndarray) -> np.ndarray:
        return measures.impurity(table, self.criterion)

    def gain(self, table: np.ndarray) -> float:
        return measures.gain(table, self.criterion)

    def orderings(self, table: np.ndarray) -> list[np.ndarray]:
        present, shares = table.sum(axis=0).nonzero()[0].tolist(), measures.shares(table)
        return [shares[:, label] for label in (present[:1] if len(present) == 2 else present)]

    def chi_squared(self, table: np.ndarray, rows: float) -> float:
        """The smaller of the G statistic and Pearson's.

        G runs high on many tiny groups, and Pearson's runs high on a rare class.
        """
        observed = table / table.sum()
        expected = observed.sum(axis=1, keepdims=True) * observed.sum(axis=0)
        pearson = float(((observed - expected) ** 2 / np.maximum(expected, _LIGHTEST)).sum())
        return rows * min(pearson, 2 * float(np.log(2)) * measures.gain(table, "entropy"))

    def degrees_of_freedom(self, total: np.ndarray) -> int:
        return int(np.count_nonzero(total)) - 1


@dataclass(frozen=True)
class Amounts(Objective):
    """The objective for a numeric target. A vector is (w, wd, wd²), where d is (amount − origin) / unit.

    Squares of the amounts themselves would lose small differences between large numbers.
    """

    origin: float = 0.0
    unit: float = 1.0

    @property
    def width(self) -> int:
        return 3

    @property
    def measure(self) -> Measure:
        return "variance"

    def tally(self, y: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, size: int) -> np.ndarray:
        return np.column_stack([np.bincount(groups, part, size) for part in self.by_row(y, weights)])

    def by_row(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        distance, vectors = (y - self.origin) / self.unit, np.empty((3, len(y)))
        vectors[0] = 1 if weights is None else weights
        np.multiply(vectors[0], distance, out=vectors[1])
        np.multiply(vectors[1], distance, out=vectors[2])
        return vectors

    def mass(self, vectors: np.ndarray) -> np.ndarray:
        weight, first, second = vectors
        return np.maximum(second - first * (first / np.maximum(weight, _LIGHTEST)), 0)

    def sizes(self, table: np.ndarray) -> np.ndarray:
        return table[..., 0]

    def _distances(self, table: np.ndarray) -> np.ndarray:
        return table[..., 1] / np.maximum(table[..., 0], _LIGHTEST)

    def estimates(self, table: np.ndarray) -> np.ndarray:
        return (self.origin + self.unit * self._distances(table))[..., None]

    def impurity(self, table: np.ndarray) -> np.ndarray:
        return self.mass(table.T).T / np.maximum(table[..., 0], _LIGHTEST)

    def gain(self, table: np.ndarray) -> float:
        """The variance of the groups' means."""
        sizes, apart = table[:, 0], self._distances(table) - self._distances(table.sum(axis=0))
        return float(sizes @ apart**2 / sizes.sum())

    def orderings(self, table: np.ndarray) -> list[np.ndarray]:
        return [self._distances(table)]

    def chi_squared(self, table: np.ndarray, rows: float) -> float:
        variance = float(self.impurity(table.sum(axis=0)))
        return rows * min(self.gain(table) / variance, 1) if variance else 0.0

    def degrees_of_freedom(self, total: np.ndarray) -> int:
        return 1

    def rescaled(self, y: np.ndarray, weights: np.ndarray | None) -> "Amounts":
        mean = float(np.average(y, weights=weights))
        return Amounts(mean, float(np.sqrt(np.average((y - mean) ** 2, weights=weights))) or 1.0)
