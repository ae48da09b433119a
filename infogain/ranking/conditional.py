"""What a column adds to some given ones, and how often luck would add as much. See docs/adjusting.md."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from infogain.data.sums import Z_95
from infogain.information import measures
from infogain.ranking.chance import best_of_premium, mean_excess
from infogain.ranking.partitions import Partition
from infogain.ranking.significance import FALSE_ALARMS, chi_squared_tail, deviates
from infogain.ranking.strata import Strata, StratumCells, tested_classes
from infogain.ranking.target import TargetSummary

_FOR_ANY_PATTERN = 0.2  # The part of the false alarms that goes to patterns which differ between strata.
_MOST_POOLED, _MOST_ENTRIES = 240, 4_000_000  # The pooled test's groups times classes, and times strata.
_LARGE_CELL = 12


@dataclass(frozen=True, eq=False)
class Addition:
    """The impurity `before` a column is known, within the strata, and the `gain` from knowing it too.

    `adds` is the part of the gain that is beyond chance, and `p_value` how often a useless column would seem
    to add as much. `scale` takes a gain to a chi-squared statistic.
    """

    partition: Partition
    cells: StratumCells
    by_stratum: np.ndarray
    before: float
    gain: float = 0.0
    adds: float = 0.0
    p_value: float = 1.0
    scale: float = math.inf

    @property
    def interval(self) -> tuple[float, float]:
        """About 95%, for `adds`: the root of a large chi-squared statistic has a standard error of 1."""
        root, reach = math.sqrt(max(self.adds, 0)), Z_95 / math.sqrt(self.scale)
        return max(root - reach, 0) ** 2, min((root + reach) ** 2, self.before)


class _Layout(NamedTuple):
    """The cells' `weights`, their `squares`, and their tested means (axis 1) less their strata's.

    Each stratum has its `whole` weight, its effective `rows`, and the `covariance` of one row's outcomes.
    """

    weights: np.ndarray
    squares: np.ndarray
    apart: np.ndarray
    whole: np.ndarray
    rows: np.ndarray
    covariance: np.ndarray


def addition(strata: Strata, partition: Partition, summary: TargetSummary, alone: float) -> Addition:
    """What a column's groups add to the strata. `alone` is what it gains beyond chance without them."""
    cells, objective = strata.cells(partition), summary.objective
    table = cells.sums.table.astype(float)
    by_stratum = np.add.reduceat(table, np.flatnonzero(np.diff(cells.stratum, prepend=-1)))
    before, after = (float(objective.mass(each.T).sum()) / summary.weight for each in (by_stratum, table))
    gain = before - after
    if not summary.impurity or gain <= measures.TIE * summary.impurity:
        return Addition(partition, cells, by_stratum, before)
    layout, effect = _layout(strata, cells, by_stratum, summary), _design_effect(strata, partition)
    rows = summary.weight**2 / float(layout.squares.sum()) / effect
    scale = rows / before if summary.is_numeric else 2 * rows * math.log(2)
    # Bands and fits leave a little of the given columns in, which a copy of them would seem to add.
    margin = strata.leftover * max(alone - gain / 2, 0) * scale
    shapes = _shapes(strata, summary)

    pooled, freedom, trend = _pooled(cells, layout, partition, shapes)
    pooled, trend = max(pooled / effect - margin, 0), max(trend / effect - margin, 0)
    p_value = chi_squared_tail(freedom, pooled) if freedom else 1.0
    adds = (pooled - freedom) / scale
    if trend:
        p_value = 2 * min(p_value, chi_squared_tail(len(shapes), trend))
        adds = max(adds, (trend - len(shapes)) / scale) if p_value <= FALSE_ALARMS else adds

    # The rows of a fit's stratum differ in the given columns, so only a gap common to all strata counts.
    if not strata.fits:
        if summary.is_numeric:
            shuffled, free, statistic = _by_stratum_of_amounts(cells, layout, shapes[0], effect)
        else:
            shuffled, free = _shuffled_entropy(cells, by_stratum, rows)
            statistic = free + (gain - shuffled) * min(scale, free / shuffled if shuffled else 0)
        of_any = chi_squared_tail(free, max(statistic - margin, 0)) if free and gain > shuffled else 1.0
        if of_any <= FALSE_ALARMS * _FOR_ANY_PATTERN or summary.is_small:
            adds = max(adds, gain - shuffled - margin / scale)
        p_value = min(p_value / (1 - _FOR_ANY_PATTERN), of_any / _FOR_ANY_PATTERN)
    if (tries := partition.field.tries) > 1:
        adds, p_value = adds - best_of_premium(tries, summary), p_value * tries
    return Addition(partition, cells, by_stratum, before, gain, min(adds, gain), min(p_value, 1.0), scale)


def _layout(strata: Strata, cells: StratumCells, by_stratum: np.ndarray, summary: TargetSummary) -> _Layout:
    objective, table = summary.objective, cells.sums.table
    weights, whole = objective.sizes(table).astype(float), objective.sizes(by_stratum)
    squares = weights if cells.sums.squares is None else cells.sums.squares
    rows = whole**2 / np.maximum(np.bincount(cells.stratum, squares), 1e-300)
    if summary.is_numeric:
        means, own = by_stratum[:, 1:2] / whole[:, None], table[:, 1:2] / weights[:, None]
        covariance = objective.impurity(by_stratum)[:, None, None]
        covariance = np.where(covariance > measures.TIE * summary.impurity, covariance, 0)
    else:
        tested = tested_classes(strata.data)
        means, own = by_stratum[:, tested] / whole[:, None], table[:, tested] / weights[:, None]
        covariance = means[:, :, None] * (np.eye(len(tested)) - means[:, None, :])
    unbiased = np.where(rows > 1.001, rows / np.maximum(rows - 1, 0.001), 0)
    apart = (own - means[cells.stratum]) * (unbiased > 0)[cells.stratum, None]
    return _Layout(weights, squares, apart, whole, rows, covariance * unbiased[:, None, None])


def _design_effect(strata: Strata, partition: Partition) -> float:
    """How many times less the rows tell, within the strata, for repeating units."""
    if (rows := strata.unit_rows) is None or partition.of_rows is None:
        return 1.0
    least = rows.trend_effect(partition.of_rows) if partition.is_ordered else 1.0
    return rows.gap_effects(partition.of_rows, partition.size, least)[0]


_Shape = tuple[tuple[float, ...], tuple[float, ...]]


def _shapes(strata: Strata, summary: TargetSummary) -> list[_Shape]:
    """The distribution of each tested outcome: its values, and their shares."""
    if summary.is_numeric:
        return [(summary.outcomes, summary.shares)]
    shares = (summary.total[tested_classes(strata.data)] / summary.weight).tolist()
    return [((0.0, 1.0), (1 - share, share)) for share in shares]


def _tamed(scores: np.ndarray, rows: np.ndarray, shape: _Shape) -> np.ndarray:
    """The squares of groups' standard `scores`, lowered where a long tail makes them likelier than normal."""
    values, shares = np.array(shape[0]), np.array(shape[1])
    deviation = math.sqrt(shares @ (values - shares @ values) ** 2)
    means, normal = deviates(*shape)
    apart = scores * deviation / np.sqrt(rows)
    beyond = np.maximum(np.maximum(apart / means[0], apart / means[-1]), 1)
    return np.minimum(rows * np.interp(apart, means, normal) ** 2 * beyond, scores**2)


def _pooled(
    cells: StratumCells, layout: _Layout, partition: Partition, shapes: list[_Shape]
) -> tuple[float, int, float]:
    """Mantel and Haenszel's statistic for the same gaps in every stratum, its freedom, and a trend's."""
    strata, width = len(layout.whole), len(shapes)
    sizes = np.bincount(cells.group, layout.weights, partition.size)
    most = max(min(_MOST_POOLED // width, _MOST_ENTRIES // strata), 2)
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), most)])
    place_of = np.full(partition.size, sizes[kept].argmin())  # Too many groups: the small ones are joined.
    place_of[kept] = np.arange(count := len(kept))
    groups = place_of[cells.group]
    weights, squares = (
        np.bincount(cells.stratum * count + groups, each, strata * count).reshape(strata, count)
        for each in (layout.weights, layout.squares)
    )
    gaps = np.array([np.bincount(groups, layout.weights * own, count) for own in layout.apart.T])
    if cells.foreseen is not None:
        gaps -= [np.bincount(place_of, own, count) for own in cells.foreseen]
    shares = weights / layout.whole[:, None]
    rest = squares - shares * squares.sum(axis=1, keepdims=True) / 2
    covariance, plain = np.empty((width, count, width, count)), np.empty((width, count))
    for j, k in zip(*np.triu_indices(width), strict=True):
        of_row = layout.covariance[:, j, k]
        shared = (rest.T * of_row) @ shares
        covariance[j, :, k] = covariance[k, :, j] = np.diag(of_row @ squares) - shared - shared.T
        if j == k:
            plain[j] = of_row @ squares
    statistic, freedom = _quadratic(gaps.ravel(), covariance.reshape(width * count, -1), plain.ravel())
    variances = np.einsum("jgjg->jg", covariance)
    scores = np.where(variances > 1e-9 * plain, gaps / np.sqrt(np.maximum(variances, 1e-300)), 0)
    rows = weights.sum(axis=0) ** 2 / np.maximum(squares.sum(axis=0), 1e-300)
    tamed = sum(float(_tamed(own, rows, shape).sum()) for own, shape in zip(scores, shapes, strict=True))
    taming, trend = tamed / (float((scores**2).sum()) or 1), 0.0
    if partition.is_ordered and (is_known := kept < partition.size - 1).sum() > 2:
        known = sizes[kept] * is_known
        ranks = (known.cumsum() - known / 2 - known.sum() / 2) / known.sum() * is_known
        along = np.einsum("g,jgkh,h->jk", ranks, covariance, ranks)
        trend = _quadratic(gaps @ ranks, along, plain @ ranks**2)[0]
    return statistic * taming, freedom, min(trend, statistic * taming)


def _quadratic(gaps: np.ndarray, covariance: np.ndarray, plain: np.ndarray) -> tuple[float, int]:
    """The chi-squared statistic of some gaps, and its freedom. `plain` are variances that set their scale."""
    scales = np.where(plain > 0, 1 / np.sqrt(np.maximum(plain, 1e-300)), 0)
    spreads, directions = np.linalg.eigh(covariance * scales * scales[:, None])
    free = spreads > 1e-7
    return float((((gaps * scales) @ directions)[free] ** 2 / spreads[free]).sum()), int(free.sum())


def _by_stratum_of_amounts(
    cells: StratumCells, layout: _Layout, shape: _Shape, effect: float
) -> tuple[float, int, float]:
    """The mean gain when each stratum is shuffled; and the freedom and the sum of each one's own test."""
    variances = layout.covariance[cells.stratum, 0, 0]
    rows = layout.weights**2 / np.maximum(layout.squares, 1e-300)
    spare = layout.weights @ (variances / rows) - layout.whole @ (layout.covariance[:, 0, 0] / layout.rows)
    varies = variances > 0
    scores = layout.apart[varies, 0] * np.sqrt(rows[varies] / variances[varies])
    freedom = int(varies.sum() - np.count_nonzero(layout.covariance))
    statistic = float(_tamed(scores, rows[varies], shape).sum()) / effect
    return max(float(spare / layout.whole.sum()), 0) * effect, freedom, statistic


def _shuffled_entropy(
    cells: StratumCells, by_stratum: np.ndarray, effective_rows: float
) -> tuple[float, int]:
    """The mean gain in bits when the classes are shuffled within each stratum, and its freedom."""
    rows, has_class = np.bincount(cells.stratum, cells.sums.rows), by_stratum > 0
    freedom = int((np.bincount(cells.stratum) - 1) @ (has_class.sum(axis=1) - 1))
    classes = np.maximum((measures.shares(by_stratum) * rows[:, None]).round(), has_class)
    span = len(by_stratum)
    keys, repeats = np.unique(cells.sums.rows * span + cells.stratum, return_counts=True)
    sizes, strata = np.divmod(keys, span)
    at, label = np.nonzero(
        has_class[strata] & ((sizes < rows[strata]) & (has_class.sum(axis=1) > 1)[strata])[:, None]
    )
    excess = mean_excess(sizes[at].astype(float), classes[strata[at], label], rows[strata[at]], _LARGE_CELL)
    return float(repeats[at] @ excess) / effective_rows, freedom
