"""An action's effect on some rows, and the test of whether it differs between groups of rows."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

Goal = Literal["raise", "lower"]

# In standard errors. Luck reaches it once in 20, since other rows have already fixed the direction.
CONFIRMING = 1.645
BEYOND_DOUBT = 3.0  # Luck reaches it once in 700.


class Action(NamedTuple):
    """The `column` that says who got an action, the names of its two groups, and what it is meant to do.

    `event` is the index of the class whose rate is measured, and 0 for an amount.
    """

    column: str
    control: str
    treated: str
    event: int
    goal: Goal = "raise"

    @property
    def sign(self) -> int:
        """What to multiply a rise in the outcome by, for a positive result to mean that the action helps."""
        return 1 if self.goal == "raise" else -1


class Effect(NamedTuple):
    """The rate or mean among `treated` and `control` rows.

    Their difference has the standard `error`, and lies from `low` to `high` 19 times in 20.
    """

    treated_rows: int
    control_rows: int
    treated: float
    control: float
    error: float
    low: float
    high: float

    @property
    def extra(self) -> float:
        """The extra chance, or amount, that the action brings."""
        return self.treated - self.control

    @property
    def rows(self) -> int:
        return self.treated_rows + self.control_rows

    @property
    def is_measured(self) -> bool:
        """Whether both groups have enough rows to give a difference and its interval."""
        return min(self.treated_rows, self.control_rows) > 1 and all(map(math.isfinite, self))

    @property
    def direction(self) -> int:
        """1 for a clear rise, -1 for a clear fall, and 0 where the interval takes in no effect."""
        return int(self.low > 0) - int(self.high < 0)


def agreement(found: Sequence[Effect], checked: Sequence[Effect]) -> float:
    """By how many standard errors some groups' `checked` effects differ in the way that those `found` do.

    For two groups it is the gap between their checked effects over its error, and is positive if the same
    group leads in both. It is -inf if a group has too few checking rows to tell.
    """
    if not all(effect.is_measured for effect in checked):
        return -math.inf
    rows, first = np.array([(effect.rows, effect.extra) for effect in found]).T
    extras, errors = np.array([(effect.extra, effect.error) for effect in checked]).T
    contrast = rows * (first - np.average(first, weights=rows))
    if not contrast.any():
        return 0.0
    contrast /= np.abs(contrast).max()
    # With no scatter in the rows, the floor keeps rounding error from passing for a gap.
    error = max(math.hypot(*(contrast * errors)), 1e-9 * float(np.abs(extras).max()))
    return float(contrast @ extras) / error if error else 0.0
