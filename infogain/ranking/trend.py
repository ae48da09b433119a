"""Whether the target rises or falls steadily along an ordered column. docs/ranking.md has the reasoning."""

import numpy as np

from infogain.data.sums import ValueSums
from infogain.ranking.significance import chi_squared_tail
from infogain.ranking.target import TargetSummary

QUARTILES = 4
_RANKS = 100  # Percentiles show a trend as well as exact ranks do.


def equal_parts(rows_through: np.ndarray, parts: int) -> np.ndarray:
    """The cuts that come nearest to making so many equal parts. `rows_through` counts up to each value."""
    wanted = rows_through[-1] * np.arange(1, parts) / parts
    above = np.minimum(rows_through.searchsorted(wanted.astype(np.int64)), len(rows_through) - 2)
    below = np.maximum(above - 1, 0)
    is_nearer = np.abs(rows_through[below] - wanted) < np.abs(rows_through[above] - wanted)
    cuts = np.where(is_nearer, below, above) + 1
    cuts.sort()
    return cuts[np.concatenate([[True], cuts[1:] > cuts[:-1]])]  # Quicker than np.unique on so few.


def trend_p_value(tally: ValueSums, rows_through: np.ndarray, summary: TargetSummary) -> float:
    """How often a shuffled target follows the ranks of the column's values as closely. Blanks are left out.

    For classes it is Kruskal and Wallis's test; for an amount, that of its correlation with the ranks.
    """
    objective, size = summary.objective, len(tally.values)
    cuts = np.arange(1, size) if size <= _RANKS else equal_parts(rows_through, _RANKS)
    sums = tally.runs(np.concatenate([[0], cuts, [size]] if tally.has_blanks else [[0], cuts]))
    weights = objective.sizes(sums.table) / summary.weight
    squares = weights**2 / sums.effective_rows(objective)
    squares /= squares.sum() * summary.effective_rows  # Together they count as the summary's rows.
    table, weights, squares = (part[: len(cuts) + 1] for part in (sums.table, weights, squares))
    ranks = weights.cumsum() - weights / 2 - weights.sum() / 2
    total = table.sum(axis=0)
    overall = objective.estimates(total)
    variances = np.atleast_1d(objective.impurity(total)) if summary.is_numeric else overall
    freedom, noise, varies = objective.degrees_of_freedom(total), squares @ ranks**2, variances > 0
    if freedom < 1 or noise <= 0 or not varies.any():
        return 1.0
    covariances = (weights * ranks) @ (objective.estimates(table) - overall)
    return chi_squared_tail(freedom, float((covariances[varies] ** 2 / variances[varies]).sum() / noise))
