"""How much a grouping gains by luck alone."""

from functools import lru_cache

import numpy as np
from scipy.special import chdtri, gammaln

from infogain.information.measures import impurity, impurity_mass, xlog2x

_GRID = 1024
_SIGMAS = 10  # The terms beyond this many standard deviations vanish in float64.


def expected_gain(table: np.ndarray) -> float:
    """The mean gain of these groups over all shuffles of the target. Each cell is then hypergeometric."""
    groups, classes = table.sum(axis=1), table.sum(axis=0)
    groups, classes, n = groups[groups > 0], classes[classes > 0], float(table.sum())
    if len(groups) < 2 or len(classes) < 2:
        return 0.0
    sizes, repeats = np.unique(groups, return_counts=True)
    a, b = (grid.ravel().astype(float) for grid in np.meshgrid(sizes, classes, indexing="ij"))
    mean = a * b / n
    reach = _SIGMAS * np.sqrt(mean * (1 - a / n) * (1 - b / n)) + 15
    low = np.maximum(np.maximum(a + b - n, 0), np.floor(mean - reach))
    terms = (np.minimum(np.minimum(a, b), np.ceil(mean + reach)) - low + 1).astype(int)
    pair, starts = np.repeat(np.arange(len(a)), terms), terms.cumsum() - terms
    k = np.arange(len(pair)) - starts[pair] + low[pair]
    a, b = a[pair], b[pair]
    log_odds = -gammaln(k + 1) - gammaln(a - k + 1) - gammaln(b - k + 1) - gammaln(n - a - b + k + 1)
    odds = np.exp(log_odds - np.maximum.reduceat(log_odds, starts)[pair])
    per_cell = np.add.reduceat(odds * xlog2x(k), starts) / np.add.reduceat(odds, starts)
    children = xlog2x(groups.astype(float)).sum() - per_cell @ np.repeat(repeats, len(classes))
    return max(float(impurity(classes, "entropy") - children / n), 0.0)


@lru_cache(maxsize=8)
def _shuffled_gains(class_counts: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Cut positions, and the gain at each of them for some seeded shuffles, shape (shuffles, positions)."""
    totals, n, classes = np.array(class_counts, dtype=float), sum(class_counts), len(class_counts)
    positions = np.arange(1, n)
    if n > _GRID:  # Even in log odds, the scale on which neighbouring cuts stop being alike.
        positions = np.unique(np.round(n / (1 + np.geomspace(n - 1, 1 / (n - 1), _GRID))).astype(int))
    stretch = np.repeat(np.arange(len(positions) + 1) * classes, np.diff([0, *positions, n]))
    y, random = np.repeat(np.arange(classes), class_counts), np.random.default_rng(0)
    gains = []
    for _ in range(int(np.clip(4e6 // n, 8, 200))):
        random.shuffle(y)
        tallies = np.bincount(stretch + y, None, (len(positions) + 1) * classes).reshape(-1, classes)
        left = tallies[:-1].cumsum(axis=0).T.astype(float)
        children = impurity_mass(left, "entropy") + impurity_mass(totals[:, None] - left, "entropy")
        gains.append((impurity_mass(totals, "entropy") - children) / n)
    return positions, np.array(gains)


def search_premium(class_counts: np.ndarray, boundaries: np.ndarray) -> float:
    """What picking the best cut adds to the gain of an average one, on a shuffled target.

    `boundaries` count the rows to the left of each cut that could be picked, in rising order.
    """
    if len(boundaries) < 2:
        return 0.0
    positions, gains = _shuffled_gains(tuple(class_counts.tolist()))
    reached = np.diff(np.searchsorted(boundaries, positions, side="right"), prepend=0) > 0
    tried = gains[:, reached]
    return float((tried.max(axis=1) - tried.mean(axis=1)).mean())


def luck_margin(table: np.ndarray, searched_cuts: int = 0) -> float:
    """How far above its expected gain luck takes one grouping in twenty, by the chi-squared law."""
    groups, classes = np.count_nonzero(table.sum(axis=1)), np.count_nonzero(table.sum(axis=0))
    freedom = (groups - 1) * (classes - 1) + 2 * searched_cuts
    return float((chdtri(freedom, 0.05) - freedom) / (2 * table.sum() * np.log(2))) if freedom else 0.0
