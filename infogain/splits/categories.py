"""The best way to split a category column: a branch per value, or two subsets."""

from functools import cache

import numpy as np

from infogain.data.columns import Column
from infogain.information.measures import TIE, impurity_mass
from infogain.splits.scope import Scope

EXHAUSTIVE_LEVELS = 10


def best_grouping(scope: Scope, column: Column) -> tuple[float, np.ndarray, np.ndarray] | None:
    """The gain, the codes present, and each one's branch; None where the column cannot split the node."""
    present, counts, weights = level_tables(scope, column)
    if len(present) < 2:
        return None
    rows = counts.sum(axis=1)
    if scope.multiway:
        if rows.min() < scope.min_rows or len(present) > scope.max_branches:
            return None
        gain = (scope.mass - impurity_mass(weights.T, scope.criterion).sum()) / scope.total
        return float(gain), present, np.arange(len(present))
    # Ordering by class share is exact for two classes, unless a floor on rows rules its best cut out.
    ordering_is_exact = np.count_nonzero(scope.totals) <= 2 and scope.min_rows == 1
    search = _by_ordering if ordering_is_exact or len(present) > EXHAUSTIVE_LEVELS else _exhaustively
    gain, chosen = search(scope, rows, weights)
    return (gain, present, (chosen != chosen[0]).astype(int)) if gain > -np.inf else None


def level_tables(scope: Scope, column: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The codes present at the node, and their rows and weights by class."""
    codes = column.codes[scope.rows]
    if column.size > scope.n_rows:
        present, places = np.unique(codes, return_inverse=True)
        return present, *scope.tally(places, len(present))
    counts, weights = scope.tally(codes, column.size + 1)
    present = np.flatnonzero(counts.any(axis=1))
    return present, counts[present], weights[present]


def _first_best(gains: np.ndarray) -> int:
    return int((gains >= gains.max() - TIE).argmax())


@cache
def _subsets(levels: int) -> np.ndarray:
    """Every way to halve the levels, as 0/1 rows."""
    return ((np.arange(1, 2 ** (levels - 1))[:, None] >> np.arange(levels)) & 1).astype(float)


def _exhaustively(scope: Scope, rows: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    subsets = _subsets(len(rows))
    gains = scope.gains((subsets @ weights).T, subsets @ rows)
    best = _first_best(gains)
    return float(gains[best]), subsets[best] > 0


def _by_ordering(scope: Scope, rows: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Order the levels by each class's share in turn, and try every cut of each order."""
    # Rounded, so that equal shares keep the levels' order.
    shares = np.round(weights / weights.sum(axis=1, keepdims=True), 11)
    classes = np.flatnonzero(scope.totals)
    best_gain, chosen = -np.inf, np.zeros(len(rows), dtype=bool)
    for label in classes[:1] if len(classes) == 2 else classes:
        order = np.argsort(shares[:, label], kind="stable")
        gains = scope.gains(weights[order].cumsum(axis=0).T, rows[order].cumsum())
        cut = _first_best(gains)
        if gains[cut] > best_gain + TIE:
            best_gain = float(gains[cut])
            chosen[:] = False
            chosen[order[: cut + 1]] = True
    return best_gain, chosen
