"""A split of one column: a condition for each branch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from infogain.data.conditions import Condition, route
from infogain.data.fields import UNSEEN, Field
from infogain.data.kinds import DAY, LARGEST, Kind

_CLOCK_UNITS = (DAY, 3_600e6, 60e6, 1e6, 1e3, 1.0)  # A day down to a microsecond.


@dataclass(frozen=True)
class Split:
    """A condition for each branch, on the attribute at `index` in the schema."""

    index: int
    conditions: tuple[Condition, ...]

    @classmethod
    def at(cls, index: int, field: Field, threshold: float, blank_branch: int = UNSEEN) -> "Split":
        """Values up to `threshold` go to branch 0. An infinite threshold is the split "is missing"."""
        below = Condition(field, blank_branch == 0, high=threshold)
        return cls(index, (below, Condition(field, blank_branch == 1, low=threshold)))

    @property
    def field(self) -> Field:
        return self.conditions[0].field

    @property
    def attribute(self) -> str:
        return self.field.name

    @property
    def threshold(self) -> float:
        return self.conditions[0].high

    @property
    def n_branches(self) -> int:
        return len(self.conditions)

    @property
    def is_cut(self) -> bool:
        """Whether it cuts ordered values in two: a number at a threshold, or a scale between two steps."""
        return self.field.kind != "category" or (self.field.is_scale and self.n_branches == 2)

    def route(self, cells: np.ndarray) -> np.ndarray:
        """Each cell's branch, or UNSEEN for a value that this split never met."""
        return route(self.conditions, cells)

    def condition(self, branch: int) -> Condition:
        return self.conditions[branch]

    def labels(self, limit: int = 4) -> list[str]:
        return [condition.label(limit) for condition in self.conditions]


class Offer(NamedTuple):
    """A column's best `gain` at a node. Its split is built only if it may win, since most offers lose."""

    column: int
    gain: float
    build: Callable[[], Split]
    may_understate: bool = False


def threshold_between(low: float, high: float, kind: Kind) -> float:
    """The midpoint in the fewest digits that stay strictly between its neighbours, or else `low`."""
    if (low == -LARGEST) != (high == LARGEST):  # Half way to infinity would be a number of 308 digits.
        return low if high == LARGEST else threshold_between(high - 2 * max(abs(high), 1), high, kind)
    middle = low / 2 + high / 2
    if kind != "number":
        for unit in _CLOCK_UNITS:
            rounded = round(middle / unit) * unit
            if low < rounded < high:
                return rounded
            if low % unit == 0 and high % unit == 0:  # Adjacent days are not parted at noon.
                break
        return low
    shortest_first = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next((rounded for rounded in shortest_first if low < rounded < high), low)
