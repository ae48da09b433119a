"""How much a grouping gains by luck alone, on average. docs/ranking.md has the reasoning."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from infogain.data.sums import GroupTable
from infogain.information.measures import xlog2x
from infogain.information.objectives import Amounts, Objective
from infogain.ranking.target import TargetSummary

_GRID = 1024
_SIGMAS = 10  # The terms beyond this many standard deviations vanish in float64.
_LARGE_CELL = 500  # From here on, a series in the moments is as good as the sum.
_MOST_SHUFFLED = 2**15
_LEAST_MARGIN, _MOST_FOR_SEARCHES = 0.015, 0.025  # As shares of the target's impurity.


class Chance(NamedTuple):
    """The part of a gain that is put down to luck.

    The groups gain `shuffled` on a shuffled target, and the `search` for their cuts adds to that. Luck acts
    only on what the column leaves unexplained, so the charge is a `part` of both, plus a `margin` for error.
    Where that would be no less, they are 1 and 0.
    """

    shuffled: float = 0.0
    search: float = 0.0
    part: float = 1.0
    margin: float = 0.0

    @property
    def in_full(self) -> float:
        return self.shuffled + self.search

    @property
    def charged(self) -> float:
        return self.part * self.in_full + self.margin

    def limited(self, gain: float, summary: TargetSummary) -> "Chance":
        """The same, with no more charged than luck could have added to this `gain`."""
        room = summary.impurity - self.in_full
        if gain <= self.in_full or room <= 0:
            return self
        unexplained = max(summary.impurity - gain, 0) / room
        spare_rows = summary.effective_rows * room / summary.impurity
        # The root is the largest standard error that such a share of the variance can have.
        margin = summary.impurity * max(math.sqrt(unexplained / spare_rows), _LEAST_MARGIN)
        # With two classes, luck lasts until a group is nearly pure.
        has_two_classes = not summary.is_numeric and len(summary.outcomes) == 2
        lowered = self._replace(
            part=math.sqrt(unexplained) if has_two_classes else unexplained, margin=margin
        )
        return lowered if lowered.charged < self.in_full else self


def statistic_per_gain(objective: Objective, total: np.ndarray, rows: float) -> float:
    """The factor that takes a gain to the scale of `Objective.chi_squared`."""
    if not isinstance(objective, Amounts):
        return 2 * rows * math.log(2)
    variance = float(objective.impurity(total))
    return rows / variance if variance else 0.0


def expected_gain(sums: GroupTable, summary: TargetSummary) -> float:
    """The mean gain of these groups over all shuffles of the target."""
    rows = summary.effective_rows
    if len(sums.rows) < 2 or not summary.impurity:
        return 0.0
    if rows < 1.5:  # One row holds nearly all the weight.
        return summary.impurity
    sizes = np.minimum(sums.effective_rows(summary.objective), rows)
    if summary.is_numeric:
        lost = summary.impurity * (rows / sizes - 1) / (rows - 1)
    else:
        whole = np.minimum(np.unique([np.floor(sizes), np.ceil(sizes)]), round(rows))
        classes = np.array(summary.shares) * round(rows)
        entropies = _entropy_lost(whole, np.maximum(classes.round(), 1))
        lost = np.interp(-1 / sizes, -1 / whole, entropies)
    return float(np.clip(summary.objective.sizes(sums.table) @ lost / summary.weight, 0, summary.impurity))


def _entropy_lost(sizes: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """How far the entropy of so many rows, drawn from `classes`, falls short of the whole's on average."""
    n = float(classes.sum())
    a, b = np.repeat(np.minimum(sizes, n), len(classes)).astype(float), np.tile(classes, len(sizes))
    return mean_excess(a, b, np.full(len(a), n)).reshape(len(sizes), -1).sum(axis=1) / sizes


def mean_excess(a: np.ndarray, b: np.ndarray, n: np.ndarray, large: float = _LARGE_CELL) -> np.ndarray:
    """The mean of k log₂(k / its mean), where k of `a` rows drawn from `n` are among some `b`."""
    mean = a * b / n
    variance = mean * (1 - a / n) * (n - b) / (n - 1)
    skew = variance * (1 - 2 * a / n) * (n - 2 * b) / np.maximum(n - 2, 1)
    excess = (variance / (2 * mean) - skew / (6 * mean**2) + variance**2 / (4 * mean**3)) / math.log(2)
    if (small := mean < large).any():
        excess[small] = _summed_excess(a[small], b[small], n[small], variance[small])
    return excess


def _summed_excess(a: np.ndarray, b: np.ndarray, n: np.ndarray, variance: np.ndarray) -> np.ndarray:
    mean, reach = a * b / n, _SIGMAS * np.sqrt(variance) + 15
    low = np.maximum(np.maximum(a + b - n, 0), np.floor(mean - reach))
    terms = (np.minimum(np.minimum(a, b), np.ceil(mean + reach)) - low + 1).astype(int)
    cell, starts = np.repeat(np.arange(len(a)), terms), terms.cumsum() - terms
    k = np.arange(len(cell)) - starts[cell] + low[cell]
    a, b, n = a[cell], b[cell], n[cell]
    # Each hypergeometric term over the one before it. What a cell's first term holds cancels out.
    log_odds = np.log((a - k + 1) * (b - k + 1) / np.maximum(k * (n - a - b + k), 1)).cumsum()
    odds = np.exp(log_odds - np.maximum.reduceat(log_odds, starts)[cell])
    excess = xlog2x(k) - k * np.log2(mean)[cell]
    return np.add.reduceat(odds * excess, starts) / np.add.reduceat(odds, starts)


@lru_cache(maxsize=8)
def _shuffled_statistics(
    objective: Objective, outcomes: tuple[float, ...], shares: tuple[float, ...], rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """Cuts as the share of rows to their left, and their statistics in seeded shuffles (axis 0).

    The statistic hardly depends on the number of rows, so a long table is shuffled in miniature.
    """
    n = min(rows, _MOST_SHUFFLED)
    y = np.repeat(outcomes, np.diff(np.round(np.cumsum([0, *shares]) * n)).astype(int))
    positions = np.arange(1, n)
    if n > _GRID:  # Even in log odds, the scale on which neighbouring cuts stop being alike.
        positions = np.unique(np.round(n / (1 + np.geomspace(n - 1, 1 / (n - 1), _GRID))).astype(int))
    stretch = np.repeat(np.arange(len(positions) + 1), np.diff([0, *positions, n]))
    total, random = objective.total(y, None).astype(float), np.random.default_rng(0)
    gains = np.empty((min(4_000_000 // n, 200) if n == rows else 24, len(positions)))
    for gain in gains:
        random.shuffle(y)
        left = objective.tally(y, None, stretch, len(positions) + 1)[:-1].cumsum(axis=0).T.astype(float)
        gain[:] = objective.mass(total) - objective.mass(left) - objective.mass(total[:, None] - left)
    gains *= statistic_per_gain(objective, total, n) / n
    return positions / n, gains


def best_of_premium(tries: int, summary: TargetSummary) -> float:
    """How much more the luckiest of so many splits in two gains than an average one does, in the median."""
    from scipy.special import chdtri

    freedom = summary.objective.degrees_of_freedom(summary.total)
    scale = statistic_per_gain(summary.objective, summary.total, summary.effective_rows)
    return (
        max(float(chdtri(freedom, 1 - 0.5 ** (1 / tries))) - freedom, 0) / scale if freedom and scale else 0.0
    )


def search_premium(boundaries: np.ndarray, cuts: int, summary: TargetSummary) -> float:
    """What picking the best places for so many `cuts` adds to the gain of average ones, by luck.

    `boundaries` count the rows to the left of each cut that could be picked, in rising order.
    """
    rows = round(summary.effective_rows)
    if len(boundaries) < 2 or rows < 2 or not summary.impurity:
        return 0.0
    shares, statistics = _shuffled_statistics(summary.objective, summary.outcomes, summary.shares, rows)
    positions = np.round(shares * summary.rows).astype(np.int64)
    tried = statistics[:, np.diff(boundaries.searchsorted(positions, side="right"), prepend=0) > 0]
    if not tried.size:
        return 0.0
    premium = float((tried.max(axis=1) - tried.mean(axis=1)).mean())
    premium /= statistic_per_gain(summary.objective, summary.total, summary.effective_rows)
    # An amount's many cuts follow a trend, and steps miss about as much of that as their search adds.
    most = max(premium, _MOST_FOR_SEARCHES * summary.impurity) if summary.is_numeric else math.inf
    return min(cuts * premium, most)
