"""What acting on the top of the list earns, and where to stop."""

import math
from dataclasses import dataclass

import numpy as np

from infogain.errors import InputError
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.sums import Z_95, Sums
from infogain.wording import number_text

LARGEST_STAKE = 1e12


@dataclass(frozen=True)
class Stakes:
    """Each event on the list, or each unit of an amount, brings in `value`. Each row on it takes `cost`."""

    value: float
    cost: float

    def check(self, is_rate: bool) -> None:
        if not all(math.isfinite(stake) and abs(stake) <= LARGEST_STAKE for stake in (self.value, self.cost)):
            raise InputError(f"The value and the cost must be numbers of at most {LARGEST_STAKE:,.0f}.")
        value, cost = number_text(self.value), number_text(self.cost)
        if self.value <= 0:
            raise InputError(f"The value is {value}, so no action can pay. Give a value above 0.")
        if self.cost < 0:
            raise InputError(f"The cost is {cost}. Give what one action costs, without a minus sign.")
        if self.cost == 0:
            raise InputError("At a cost of 0 it pays to act on every row. Give what one action costs.")
        if is_rate and self.cost >= self.value:
            raise InputError(
                f"An action costs {cost} and a catch brings in {value}, so not even a certain catch pays. "
                "Give a value above the cost."
            )

    @property
    def break_even(self) -> float:
        """The rate, or the amount, at which an action just pays for itself."""
        return self.cost / self.value

    def profit(self, listed: Sums) -> np.ndarray:
        return self.value * listed.total - self.cost * listed.weight

    def margin(self, listed: Sums, whole: Sums) -> float:
        """The 95% margin of error of `profit`."""
        mean = float(self.profit(listed) / whole.weight)
        on_list = listed.scatter(self.value, self.value * listed.origin - self.cost - mean)
        return Z_95 * math.sqrt(on_list + (whole - listed).scatter(0.0, mean))

    def best_cutoff(self, ranked: RankedRows) -> float:
        """The cut-off of the shortest list that earns most. Its profit on these same rows is optimistic."""
        profits = self.profit(ranked.sums.running())
        rounding = 1e-12 * np.abs(profits).max()
        return ranked.cutoff_after(int(np.argmax(profits >= profits.max() - rounding)))
