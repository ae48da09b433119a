"""A split of one column, and the one function that sends rows down it."""

import math
from dataclasses import dataclass, field

import numpy as np

from infogain.data.columns import UNSEEN, Column
from infogain.data.conditions import Condition
from infogain.data.kinds import Kind

_DATE_UNITS = (86_400e6, 3_600e6, 60e6, 1e6, 1e3, 1.0)  # A day down to a microsecond.


@dataclass(frozen=True)
class Split:
    """Categories go to the branch whose group holds their code. Numbers up to `threshold` go to branch 0.

    Blank numbers go to `blank_branch`. An infinite threshold is the split "is missing".
    """

    index: int
    column: Column = field(repr=False, compare=False)
    groups: tuple[tuple[int, ...], ...] = ()
    threshold: float = math.inf
    blank_branch: int = UNSEEN

    @property
    def attribute(self) -> str:
        return self.column.name

    @property
    def n_branches(self) -> int:
        return len(self.groups) or 2

    def route(self, cells: np.ndarray) -> np.ndarray:
        """Each cell's branch, or UNSEEN for a value that this split never met."""
        if self.groups:
            branch_of = np.full(self.column.size + 2, UNSEEN, dtype=np.int32)  # The last serves code UNSEEN.
            for branch, codes in enumerate(self.groups):
                branch_of[list(codes)] = branch
            return branch_of.take(cells)
        branches = (cells > self.threshold).view(np.int8)
        branches[np.isnan(cells)] = self.blank_branch
        return branches

    def condition(self, branch: int) -> Condition:
        column = self.column
        if self.groups:
            codes = self.groups[branch]
            levels = tuple(column.levels[code] for code in codes if code < column.size)
            return Condition(column.name, column.kind, len(levels) < len(codes), levels)
        low, high = (self.threshold, math.inf) if branch else (-math.inf, self.threshold)
        return Condition(column.name, column.kind, branch == self.blank_branch, low=low, high=high)

    def labels(self, limit: int = 4) -> list[str]:
        return [self.condition(branch).label(limit) for branch in range(self.n_branches)]


def threshold_between(low: float, high: float, kind: Kind) -> float:
    """The midpoint in the fewest digits that stay strictly between its neighbours, or else `low`."""
    middle = low / 2 + high / 2
    if kind == "date":
        for unit in _DATE_UNITS:
            rounded = round(middle / unit) * unit
            if low < rounded < high:
                return rounded
            if low % unit == 0 and high % unit == 0:  # Adjacent days are not parted at noon.
                break
        return low
    shortest_first = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next((rounded for rounded in shortest_first if low < rounded < high), low)
