"""The target over all the rows, against which each attribute is scored."""

from dataclasses import dataclass, replace

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.measures import counted_mass, xlog2x
from infogain.information.objectives import Amounts, Objective

# In a smaller table, coincidences are too common for leaks and luck to be told from the truth.
ENOUGH_ROWS = 50
_AMOUNTS = 512
_LOOKED_UP_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class TargetSummary:
    """The rows as a whole. `total` is their vector, and tests count them as `effective_rows`.

    The target takes the rising `outcomes` in these `shares`. For a number, a few hundred stand for them all.
    `impurity` is its entropy or variance: the most that a column can gain.

    Where rows repeat units, `effective_rows` has been divided by a `design_effect`: at first that of the
    target's own mean. Each column and each grouping has its own, which `with_design_effect` puts in.
    """

    objective: Objective
    total: np.ndarray
    rows: int
    effective_rows: float
    outcomes: tuple[float, ...]
    shares: tuple[float, ...]
    impurity: float
    design_effect: float = 1.0
    n_log_n: np.ndarray | None = None  # For a short table's whole counts, a lookup beats a logarithm.

    def with_design_effect(self, effect: float) -> "TargetSummary":
        """The same rows, worth `effect` times fewer than they would be if no unit were repeated."""
        if effect == self.design_effect:
            return self
        effect = min(effect, rows := self.effective_rows * self.design_effect)
        return replace(self, effective_rows=rows / effect, design_effect=effect)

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

    def mass(self, vectors: np.ndarray) -> np.ndarray:
        return self.objective.mass(vectors) if self.n_log_n is None else counted_mass(vectors, self.n_log_n)

    def gain(self, table: np.ndarray) -> float:
        return self.objective.gain(table) if self.impurity else 0.0


def target_summary(data: Dataset) -> TargetSummary:
    """Summarise the target. In an engine, the shape of an amount's distribution comes from a sample."""
    if not data.schema.is_numeric:
        outcomes = np.flatnonzero(data.totals)
        weights = data.totals[outcomes]
    else:
        some = data.to_memory()
        outcomes, places = np.unique(some.y, return_inverse=True)
        weights = np.bincount(places, some.weights).astype(float)
        if len(outcomes) == 1 and data.varies:  # The sample has missed the few rows that differ.
            mean, variance = data.objective.estimates(data.totals)[0], data.objective.impurity(data.totals)
            apart = (mean - outcomes[0]) or np.sqrt(variance)
            shares = {outcomes[0]: variance, mean + variance / apart: apart**2}
            outcomes, weights = np.array(sorted(shares.items())).T
        if len(outcomes) > _AMOUNTS:
            outcomes, weights = _sketched(outcomes, weights)
    spread = tuple(outcomes.tolist()), tuple((weights / weights.sum()).tolist())
    impurity = float(data.objective.impurity(data.totals)) if len(outcomes) > 1 else 0.0
    summary = TargetSummary(
        data.objective, data.totals, data.n_rows, data.effective_rows(), *spread, impurity
    )
    if data.totals.dtype.kind == "i" and data.n_rows <= _LOOKED_UP_ROWS:
        summary = replace(summary, n_log_n=xlog2x(np.arange(data.n_rows + 1.0)))
    return summary.with_design_effect(data.unit_rows.design_effect()) if data.unit_rows else summary


def _sketched(amounts: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fewer amounts with the same distribution: neighbours merge into their mean, except near the ends."""
    odds = np.geomspace(len(amounts) - 1, 1 / (len(amounts) - 1), _AMOUNTS - 1)
    starts = np.unique(np.append(0, np.round(len(amounts) / (1 + odds)))).astype(int)
    merged, middle = np.add.reduceat(weights, starts), amounts[len(amounts) // 2]
    return middle + np.add.reduceat(weights * (amounts - middle), starts) / merged, merged
