"""What the ranking reads from a Dataset besides its sums by value."""

import numpy as np

from infogain.data.dataset import Dataset
from infogain.ranking.target import TargetSummary
from infogain.splits import Scope
from infogain.splits.scan import scan_all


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
    return TargetSummary.of(
        data.objective, data.totals, data.n_rows, data.effective_rows(), outcomes, weights
    )


def threshold_gains(data: Dataset, index: int) -> tuple[np.ndarray, np.ndarray]:
    """The midpoint of every boundary of a number column, and the bits or share of variance gained there."""
    column = data.columns[index]
    cuts = scan_all(Scope(data), [index])
    values = np.unique(column.cells[column.codes < column.size])
    return values[:-1] / 2 + values[1:] / 2, np.maximum(cuts.gain[: max(len(values) - 1, 0)], 0)
