"""How often luck alone would gain as much. docs/ranking.md has the reasoning."""

import math
from functools import lru_cache

import numpy as np

from infogain.data.sums import GroupTable
from infogain.ranking.chance import statistic_per_gain
from infogain.ranking.target import TargetSummary

# The share of tables in which any useless column may pass for a real one.
FALSE_ALARMS = 0.05
_STEPS = 64


def chi_squared_tail(freedom: int, statistic: float) -> float:
    from scipy.special import chdtrc  # Slow to import, and only the ranking needs it.

    return float(chdtrc(freedom, statistic))


def excess_p_value(excess: float, expected: float, groups: int, summary: TargetSummary) -> float:
    """How often so many fixed groups gain `excess` more than their `expected` gain.

    Small groups and uneven weights move the mean of the chi-squared law. It is both shifted and stretched to
    the true mean, and the more doubtful answer stands.
    """
    freedom = (groups - 1) * summary.objective.degrees_of_freedom(summary.total)
    if freedom < 1 or excess <= 0 or expected <= 0:
        return 1.0
    scale = statistic_per_gain(summary.objective, summary.total, summary.effective_rows)
    return chi_squared_tail(freedom, freedom + min(excess * scale, freedom * excess / expected))


def p_value(sums: GroupTable, gain: float, expected: float, summary: TargetSummary) -> float:
    """How often these groups, held fixed, gain as much on a shuffled target."""
    plain = excess_p_value(gain - expected, expected, len(sums.rows), summary)
    if not summary.is_numeric or plain == 1:
        return plain
    means, normal = deviates(summary.outcomes, summary.shares)
    apart = summary.objective.estimates(sums.table)[:, 0] - summary.objective.estimates(summary.total)
    statistic = sums.effective_rows(summary.objective) @ np.interp(apart, means, normal) ** 2
    return max(plain, chi_squared_tail(len(sums.rows) - 1, statistic))


@lru_cache(maxsize=8)
def deviates(outcomes: tuple[float, ...], shares: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Distances of a group's mean from the overall one, and the normal deviate that is as unlikely, per row.

    Under a long tail, one extreme row moves a small group's mean by many standard errors. So the target's own
    distribution is tilted until it has that mean, and the deviate is √(2 × the divergence of the two).
    """
    weights, apart = np.array(shares), np.array(outcomes) - outcomes[len(outcomes) // 2]
    apart -= weights @ apart
    sizes = np.geomspace(1e-3, 1e4, 200) / math.sqrt(weights @ apart**2)
    tilts = np.concatenate([-sizes[::-1], sizes])
    exponents = np.outer(tilts, apart)
    exponents -= exponents.max(axis=1, keepdims=True)
    tilted = weights * np.exp(exponents)
    sums = tilted.sum(axis=1)
    divergences = (tilted * exponents).sum(axis=1) / sums - np.log(sums)
    means = np.maximum.accumulate(tilted @ apart / sums)
    return means, np.sign(tilts) * np.sqrt(2 * np.maximum(divergences, 0))


def independent_tries(boundaries: np.ndarray, gain: float, summary: TargetSummary) -> float:
    """How many times as often the best of these cuts reaches `gain` by luck as one fixed cut does.

    Neighbouring cuts part nearly the same rows, so what counts is how far they reach in the log odds of the
    rows to their left. The coarser their steps, the more of the peaks fall between two of them.
    """
    from scipy.special import ndtr

    count = len(boundaries)
    if count < 2:
        return 1.0
    picked = np.unique(np.round((count - 1) / (1 + np.geomspace(2 * count, 0.5 / count, _STEPS))).astype(int))
    reach = np.diff(np.log(boundaries[picked] / (summary.rows - boundaries[picked])))
    statistic = gain * statistic_per_gain(summary.objective, summary.total, summary.effective_rows)
    half = np.maximum(np.sqrt(statistic * reach / np.diff(picked)) / 2, 1e-6)
    density = np.exp(-(half**2) / 2) / math.sqrt(2 * math.pi)
    seen = (ndtr(half) - 0.5) / (half * (half * ndtr(half) + density))
    return min(1 + statistic / 2 * float(reach @ seen), count)


def among_all(p_values: np.ndarray) -> np.ndarray:
    """Holm's rule: the best of m is held to a bar m times as strict, the next to m − 1, and so on."""
    order = np.argsort(p_values, kind="stable")
    raised = np.empty(len(order))
    raised[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(raised, 1)
