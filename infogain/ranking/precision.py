"""How far an attribute's gain could move on other rows, and which attributes are too close to order."""

import math
from typing import NamedTuple

import numpy as np

from infogain.data.sums import Z_95
from infogain.ranking.grouping import Grouping

_CLEAR_LEAD = 1.28  # In standard errors. Other rows would reverse a smaller lead in over 1 table of 10.


class Precision(NamedTuple):
    """The standard `error` of a gain beyond chance, and its 95% interval, as shares of the impurity."""

    error: float
    low: float
    high: float


def precision(grouping: Grouping) -> Precision:
    """By the delta method, with the groups held fixed. Near zero the interval reaches further up."""
    summary = grouping.summary
    freedom = (len(grouping.table) - 1) * summary.objective.degrees_of_freedom(summary.total)
    if freedom < 1 or not summary.impurity:
        return Precision(0.0, 0.0, 0.0)
    whole, share = summary.share(grouping.gain), summary.share(max(grouping.adjusted_gain, 0))
    by_row = _amounts_variance(grouping, whole) if summary.is_numeric else _classes_variance(grouping, whole)
    per_share = by_row / summary.effective_rows / whole if whole else 0.0
    of_luck = 2 * (summary.share(grouping.chance.shuffled) * (1 - share)) ** 2 / freedom
    error, skew = math.sqrt(per_share * share + of_luck), Z_95**2 * per_share / 4
    low = min(max(share + skew - Z_95 * error, 0.0), share) if share > skew else 0.0
    return Precision(error, low, min(share + skew + Z_95 * error, 1.0))


def _classes_variance(grouping: Grouping, share: float) -> float:
    """The variance of one row's influence on the share of the entropy that is explained."""
    summary, table = grouping.summary, grouping.table
    groups, classes = np.nonzero(table > 0)
    cells = table[groups, classes]
    before = -np.log2(table.sum(axis=0)[classes] / summary.weight)
    after = -np.log2(cells / table.sum(axis=1)[groups])
    return float(cells @ (((1 - share) * before - after) / summary.impurity) ** 2 / summary.weight)


def _amounts_variance(grouping: Grouping, share: float) -> float:
    """The same for an amount. Each group is taken to have tails as long as the whole target's."""
    summary, objective, table = grouping.summary, grouping.summary.objective, grouping.table
    apart = objective.estimates(table)[:, 0] - objective.estimates(summary.total)
    between, within = apart**2 / summary.impurity, objective.impurity(table) / summary.impurity
    outcomes, weights = np.array(summary.outcomes), np.array(summary.shares)
    kurtosis = max(weights @ ((outcomes - weights @ outcomes) ** 2 / summary.impurity) ** 2, 3)
    variances = (
        4 * (1 - share) ** 2 * between * within
        + (kurtosis - 1) * (share * within) ** 2
        + ((1 - share) * between - share * within) ** 2
    )
    return float(objective.sizes(table) @ variances / summary.weight)


def is_level(first: Grouping, second: Grouping) -> bool:
    """Whether the first is too little ahead of the second, beyond chance, for these rows to order them."""
    lead = first.summary.share(first.adjusted_gain - second.adjusted_gain)
    return lead <= _CLEAR_LEAD * math.hypot(precision(first).error, precision(second).error)
