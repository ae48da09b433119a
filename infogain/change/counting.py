"""Count the two groups' rows by any conditions, and tell how precise their rates or means are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from infogain.change.groups import TwoGroups
from infogain.data.backend import Backend
from infogain.data.conditions import Condition, route
from infogain.data.dataset import Dataset
from infogain.data.sums import GroupKey, GroupSums, combinations
from infogain.data.units import UnitRows
from infogain.progress import checkpoint

Partition = tuple[Condition, ...]  # Exclusive conditions on one column, which every row meets one of.
Segment = tuple[Condition, ...]  # Conditions on different columns, which a row must meet all of.


def ratio(above: ArrayLike, below: ArrayLike) -> np.ndarray:
    """The quotient, or 0 where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(above, below)
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom != 0)


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums for an array of cells. The last axis has rows, Σw, Σwy, Σw², Σw²y and Σw²y².

    y is 1 for the event and 0 otherwise, or else the amount less the schema's centre.
    """

    sums: np.ndarray

    @classmethod
    def of(cls, found: GroupSums, estimate: int | None) -> Self:
        """`estimate` is the index of the event, or None for an amount."""
        first, second = found.totals, found.moments[:, -1]
        at, squared = (1, 2) if estimate is None else (estimate, estimate)
        sizes = found.objective.sizes
        sums = found.rows, sizes(first), first[:, at], sizes(second), second[:, at], second[:, squared]
        return cls(np.stack(sums, axis=-1, dtype=float))

    def __getitem__(self, at: Any) -> "Tally":
        return Tally(self.sums[at])

    def total(self, axis: int) -> "Tally":
        """The cells added up along an axis, which stays with a length of 1."""
        return Tally(self.sums.sum(axis, keepdims=True))

    def joined(self, members: np.ndarray) -> "Tally":
        """Larger cells along the last axis. `members` has a row for each, which marks the cells in it."""
        return Tally(members.astype(float) @ self.sums)

    @property
    def rows(self) -> np.ndarray:
        return self.sums[..., 0]

    @property
    def weight(self) -> np.ndarray:
        return self.sums[..., 1]

    @property
    def mean(self) -> np.ndarray:
        return ratio(self.sums[..., 2], self.weight)

    @property
    def squares(self) -> np.ndarray:
        return self.sums[..., 3]

    @property
    def effective_rows(self) -> np.ndarray:
        return ratio(self.weight**2, self.squares)

    @property
    def variance(self) -> np.ndarray:
        """The variance of one row about its cell's mean."""
        mean, rows = self.mean, self.rows
        spread = ratio(self.sums[..., 5] - 2 * mean * self.sums[..., 4], self.squares) + mean**2
        return np.maximum(spread, 1e-12 * mean**2) * rows / np.maximum(rows - 1, 1)

    @property
    def move_variance(self) -> np.ndarray:
        """The variance of after less before, which lie along axis 0.

        Each side takes the larger of its own variance and that of both together. Its own is too small where
        a few rows happen to lack a rare event or a large amount.
        """
        return ratio(np.maximum(self.variance, self.total(0).variance), self.effective_rows).sum(axis=0)


class DesignEffects(NamedTuple):
    """How many times less the rows tell, for repeating a unit: of a move, of a level and of a share."""

    moves: float = 1.0
    levels: float = 1.0
    shares: float = 1.0

    @classmethod
    def of(cls, data: Dataset, groups: TwoGroups, estimate: int | None) -> "DesignEffects":
        """A unit counts once in each group. That it may be in both only makes the tests cautious."""
        if data.units is None:
            return cls()
        y = data.y if estimate is None else (data.y == estimate).astype(np.uint8)
        visits = 2 * data.units + (groups.after.holds(data.columns[data.index_of(groups.column)].cells))
        cases = (visits, y), (data.units, y), (visits, np.zeros(len(y)))
        return cls(*(UnitRows.of(units, own, data.weights).design_effect() for units, own in cases))


@dataclass(frozen=True, eq=False)
class Census:
    """Counts the rows of two groups through `Backend.sums_by`, so that an engine's rows stay in it."""

    backend: Backend
    groups: TwoGroups
    estimate: int | None
    effects: DesignEffects

    @property
    def origin(self) -> float:
        """What a tally's means are counted from."""
        return self.backend.schema.centre

    def within(self, segment: Segment) -> "Census | None":
        rows = self.backend.where(segment)
        return None if rows is None else replace(self, backend=rows)

    def cells(self, keys: Sequence[GroupKey], segments: Sequence[Segment] = ()) -> tuple[np.ndarray, Tally]:
        """Each combination that occurs, with its sums.

        Its columns are 0 for before or 1 for after, then each key, and last the first of the `segments` that
        it lies in, or their number if it lies in none.
        """
        checkpoint()
        tests = [(condition,) for segment in segments for condition in segment]
        found = self.backend.sums_by([self.groups.conditions, *keys, *tests])
        cells, passed = found.cells[:, : len(keys) + 1], found.cells[:, len(keys) + 1 :] == 0
        ends = np.cumsum([len(segment) for segment in segments], dtype=int)
        # The last piece has no conditions, and so every row meets it.
        first = np.argmax([piece.all(axis=1) for piece in np.split(passed, ends, axis=1)], axis=0)
        kept = cells[:, 0] >= 0
        return np.column_stack([cells, first])[kept], Tally.of(found, self.estimate)[kept]

    def whole(self) -> Tally:
        """The sums of before and of after."""
        cells, tally = self.cells([])
        return _spread_out(tally, (cells[:, 0],), (2,))

    def by(
        self,
        bins: Partition,
        key: GroupKey,
        strata: Sequence[Partition] = (),
        without: Sequence[Segment] = (),
    ) -> Tally:
        """The sums by group (axis 0), stratum and bin. `key` is the bins, or the name of their column."""
        cells, tally = self.cells([key, *strata], without)
        kept = cells[:, -1] == len(without)
        cells, tally, places = cells[kept], tally[kept], cells[kept, 1]
        if isinstance(key, str):
            places = route(bins, places.astype(int) if bins[0].kind == "category" else places)
        found, stratum = combinations(list(cells[:, 2:].T))
        return _spread_out(tally, (cells[:, 0], stratum, places), (2, max(len(found), 1), len(bins)))


def _spread_out(tally: Tally, places: Sequence[np.ndarray], shape: tuple[int, ...]) -> Tally:
    sums = np.zeros((*shape, tally.sums.shape[-1]))
    np.add.at(sums, tuple(place.astype(int) for place in places), tally.sums)
    return Tally(sums)
