"""The target over all the rows, against which each attribute is scored."""

from dataclasses import dataclass

import numpy as np

from infogain.information.objectives import Amounts, Objective

# In a smaller table, coincidences are too common for leaks and luck to be told from the truth.
ENOUGH_ROWS = 50
_AMOUNTS = 512


@dataclass(frozen=True, eq=False)
class TargetSummary:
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
    ) -> "TargetSummary":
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
    """Fewer amounts with the same distribution: neighbours merge into their mean, except near the ends."""
    odds = np.geomspace(len(amounts) - 1, 1 / (len(amounts) - 1), _AMOUNTS - 1)
    starts = np.unique(np.append(0, np.round(len(amounts) / (1 + odds)))).astype(int)
    merged, middle = np.add.reduceat(weights, starts), amounts[len(amounts) // 2]
    return middle + np.add.reduceat(weights * (amounts - middle), starts) / merged, merged
