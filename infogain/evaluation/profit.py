"""What acting on the top of the list earns, and where to stop."""

import math
from dataclasses import dataclass

import numpy as np

from infogain.data.sums import Z_95
from infogain.errors import InputError
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.sums import Sums
from infogain.wording import number_text

LARGEST_STAKE = 1e12
# In standard errors. It is more than the usual 2, since the peak is the best of many cut-offs.
_CLEAR_GAIN = 2.6


@dataclass(frozen=True)
class Stakes:
    """Each row on the list takes `cost`. An event, or a unit of an amount, is worth `value` if it is changed.

    Acting changes the share `effect` of them.
    """

    value: float
    cost: float
    effect: float = 1.0

    @property
    def gain(self) -> float:
        """What acting brings in for each event or unit, on average."""
        return self.value * self.effect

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
        if is_rate and self.cost >= self.gain:
            raise InputError(
                f"An action costs {cost} and a catch brings in {number_text(self.gain)}, "
                "so not even a certain catch pays. "
                "Give a value above the cost."
            )

    @property
    def break_even(self) -> float:
        """The rate, or the amount, at which an action just pays for itself, to six digits."""
        return float(f"{self.cost / self.gain:.6g}")

    def profit(self, listed: Sums) -> np.ndarray:
        return self.gain * listed.total - self.cost * listed.weight

    def expected(self, judged: Sums, rows: float) -> float:
        """The profit from acting on so many new `rows`, which are like the `judged` ones."""
        return float(rows * self.profit(judged) / judged.weight) if rows and judged.weight else 0.0

    def deviation(self, judged: Sums) -> float:
        """The standard deviation of one row's profit."""
        return self.gain * math.sqrt(judged.scatter(1.0, judged.origin - judged.mean) / judged.table[4])

    def margin(self, judged: Sums, rows: float) -> float:
        """The 95% margin of `expected`: for the luck of the judged rows, and that of the new ones."""
        if not (rows and judged.weight):
            return 0.0
        # New rows of one unit go together as the judged ones do, so they count for as little.
        return (
            Z_95 * rows * self.deviation(judged) * math.sqrt((1 + judged.rows / rows) / judged.effective_rows)
        )

    def recommended_cutoff(self, ranked: RankedRows) -> float:
        """The break-even score, unless another cut-off earns clearly more on these rows.

        Break-even is best where scores mean what they say. The peak of the profit on some rows is largely
        luck, so it is preferred only where it shows that the scores run too high or too low.
        """
        profits = self.profit(ranked.sums.running())
        peak = ranked.cutoff_after(int(np.argmax(profits >= profits.max() - 1e-12 * np.abs(profits).max())))
        low, high = sorted([peak, self.break_even])
        between = ranked.above(low) - ranked.above(high)
        variance = between.scatter(self.gain, self.gain * between.origin - self.cost)
        if between.is_rate:  # Rows with no event show too little scatter, so take that at break-even.
            variance = max(variance, between.scatter(0.0, math.sqrt(self.cost * (self.gain - self.cost))))
        return peak if abs(self.profit(between)) > _CLEAR_GAIN * math.sqrt(variance) else self.break_even
