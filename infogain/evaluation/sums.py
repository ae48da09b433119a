"""What is kept of each group of scored rows: sums that add, and the rates and intervals read from them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from infogain.data.sums import Z_95, GroupSums
from infogain.information.objectives import Amounts


@dataclass(frozen=True, eq=False)
class Sums:
    """`table` has a column for each group, which holds the sums of n, nd, w, wd, v, vd and vd².

    A row stands for n rows and weighs w. Its d is 1 for an event and 0 otherwise, or its amount less
    `origin`. Its v, from which sampling errors come, is w² under a weight column and otherwise n.
    """

    table: np.ndarray
    is_rate: bool = True
    origin: float = 0.0

    @classmethod
    def of(
        cls, groups: np.ndarray, size: int, y: np.ndarray, weights: np.ndarray | None, origin: float = 0.0
    ) -> Self:
        """Sum rows by group. `y` marks the events or holds amounts, and integer `weights` are counts."""
        distance = y - origin

        def moments(factor: np.ndarray | float, count: int) -> list[np.ndarray]:
            return [np.bincount(groups, factor * distance**power, size) for power in range(count)]

        if weights is None or weights.dtype.kind == "i":
            plain = moments(1.0 if weights is None else weights, 3)
            parts = [*plain[:2], *plain[:2], *plain]
        else:
            parts = [*moments(1.0, 2), *moments(weights, 2), *moments(weights**2, 3)]
        return cls(np.array(parts), y.dtype == bool, origin)

    @classmethod
    def of_groups(cls, groups: GroupSums, is_event: np.ndarray) -> Self:
        """From a backend's sums. `is_event` marks the classes that count as the event."""
        moments, objective = groups.moments, groups.objective
        if not groups.is_weighted:
            moments = moments.repeat(3, axis=1)
        if not isinstance(objective, Amounts):
            events = moments[..., is_event].sum(axis=-1)
            moments = np.stack([moments.sum(axis=-1), events, events], axis=-1)
        table = np.vstack([moments[:, 0, :2].T, moments[:, 1, :2].T, moments[:, 2].T])
        return cls(table, False, objective.origin) if isinstance(objective, Amounts) else cls(table)

    def __getitem__(self, groups: int | slice | np.ndarray) -> Self:
        return replace(self, table=self.table[:, groups])

    def __sub__(self, other: Self) -> Self:
        return replace(self, table=(self.table.T - other.table.T).T)

    def scaled(self, share: float) -> Self:
        """The sums that this `share` of the rows would have on average."""
        return replace(self, table=self.table * share)

    def inflated(self, factor: float | np.ndarray) -> Self:
        """The same sums, with sampling variances `factor` times as large: one for all groups, or one each."""
        return replace(self, table=np.concatenate([self.table[:4], self.table[4:] * factor]))

    def whole(self) -> Self:
        return replace(self, table=self.table.sum(axis=1))

    def running(self) -> Self:
        """The sums of the first 0, 1, 2 … groups."""
        return replace(self, table=np.pad(self.table.cumsum(axis=1), [(0, 0), (1, 0)]))

    def regrouped(self, groups: np.ndarray, size: int) -> Self:
        return replace(self, table=np.array([np.bincount(groups, part, size) for part in self.table]))

    @property
    def rows(self) -> np.ndarray:
        return self.table[0]

    @property
    def event_rows(self) -> np.ndarray:
        """The number of rows that are events, ignoring weights."""
        return self.table[1]

    @property
    def weight(self) -> np.ndarray:
        return self.table[2]

    @property
    def is_weighted(self) -> bool:
        return not np.array_equal(self.rows, self.weight)

    @property
    def total(self) -> np.ndarray:
        """The events' weight, or the amounts' weighted sum."""
        return self.table[3] + self.origin * self.weight

    @property
    def mean(self) -> np.ndarray:
        """The rate of the event, or the mean amount; NaN for an empty group."""
        return self.origin + ratio(self.table[3], self.weight)

    @property
    def effective_rows(self) -> np.ndarray:
        return np.nan_to_num(ratio(self.weight**2, self.table[4]))

    def scatter(self, slope: np.ndarray | float, at_origin: np.ndarray | float) -> np.ndarray:
        """The sampling variance of a weighted sum to which each row adds `slope` × d + `at_origin`."""
        plain, first, second = self.table[4:]
        return np.maximum(slope**2 * second + 2 * slope * at_origin * first + at_origin**2 * plain, 0)

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Where `mean` lies 19 times in 20: Wilson's interval for a rate, and Student's for an amount."""
        if self.is_rate:
            return wilson(self.mean, self.effective_rows)
        from scipy.special import stdtrit  # Slow to import.

        rows, scatter = self.effective_rows, self.scatter(1.0, self.origin - self.mean)
        freedom = np.where(rows > 1 + 1e-9, rows - 1, np.nan)
        margin = stdtrit(freedom, 0.975) * ratio(np.sqrt(scatter * rows / freedom), self.weight)
        return self.mean - margin, self.mean + margin


def ratio(part: np.ndarray | float, whole: np.ndarray | float) -> np.ndarray:
    """`part` / `whole`, or NaN where `whole` is not above zero."""
    return np.divide(part, np.where(np.greater(whole, 0), whole, np.nan))


def wilson(rate: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval for a rate."""
    rate, pull = np.clip(rate, 0, 1), ratio(Z_95**2, rows)
    centre = (rate + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - margin, 0, rate), np.clip(centre + margin, rate, 1)
