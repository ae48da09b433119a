"""How a list treats each group of rows: who is on it, how often rightly, whom it misses, and calibration."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from infogain.data.units import UnitRows
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.sums import Sums, ratio, wilson

GroupMeasure = Literal["listed", "hits", "missed", "outcome"]

FALSE_ALARMS = 0.05  # How often luck alone may give any claim about a column.
_FEWEST_AMOUNTS = 30  # The mean of fewer is too far from normal to test.


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Rows with the score that a model gave each without having seen it.

    `lines` are their places in the Dataset. `y` marks the events or holds amounts, whose sums are counted
    from `origin`. The rows may be there `copies` times over, once for each shuffle of a cross-validation.
    """

    lines: np.ndarray
    scores: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None
    origin: float = 0.0
    copies: int = 1

    def on_list(self, share: float) -> np.ndarray:
        """How much of each row is in the top `share` by score: 1 or 0, or pro rata in a tie at its end."""
        ranked = RankedRows.of(self.scores, self.y, self.weights)
        before, through = ranked.depths[:-1], ranked.depths[1:]
        taken = np.nan_to_num(ratio(share - before, through - before)).clip(0, 1).round(9)
        return taken[np.searchsorted(-ranked.scores, -self.scores)]

    def sums(self, groups: np.ndarray, size: int, parts: np.ndarray) -> Sums:
        """The sums by group of a part of each row."""
        levels, level_of = np.unique(parts, return_inverse=True)
        sums = Sums.of(level_of * size + groups, len(levels) * size, self.y, self.weights, self.origin)
        return replace(sums, table=levels @ sums.table.reshape(-1, len(levels), size) / self.copies)


class GroupFigures(NamedTuple):
    """A figure for each group, resting on so many independent `rows`. All but rates have their `errors`."""

    values: np.ndarray
    rows: np.ndarray
    errors: np.ndarray | None = None

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each would lie 19 times in 20 on other rows like these."""
        return wilson(self.values, self.rows) if self.errors is None else self._around(0.025)

    def reach(self, tail: float) -> tuple[np.ndarray, np.ndarray]:
        """How far luck could have raised each figure, and lowered it, but for so small a `tail` each way.

        A rate takes Clopper and Pearson's bounds, since Wilson's are too tight far out on few rows.
        """
        from scipy.special import betaincinv  # Slow to import.

        if self.errors is None:
            hits, others = (self.rows * np.clip(rate, 0, 1) for rate in (self.values, 1 - self.values))
            low = np.where(hits > 0, betaincinv(hits, others + 1, tail), 0)
            high = np.where(others > 0, betaincinv(hits + 1, others, 1 - tail), 1)
        else:
            low, high = np.where(self.rows >= _FEWEST_AMOUNTS, self._around(tail), np.nan)
        return self.values - low, high - self.values

    def _around(self, tail: float) -> tuple[np.ndarray, np.ndarray]:
        from scipy.special import stdtrit

        freedom = np.where(self.rows > 1 + 1e-9, self.rows - 1, np.nan)
        margin = stdtrit(freedom, 1 - tail) * self.errors * np.sqrt(self.rows / freedom)
        return self.values - margin, self.values + margin


class GroupGap(NamedTuple):
    """A `group` whose `value` differs beyond luck from `other`: the rest's, or what the model said."""

    measure: GroupMeasure
    group: int
    value: float
    other: float


@dataclass(frozen=True, eq=False)
class GroupResults:
    """Each group's `rows` and `figures`, and the figures of the `rest` beside it and of the `whole`.

    "listed" is the share of a group that is on the list, and "hits" the rate or mean of those. "missed" is
    the share of its events, or of its amount, that is not on the list. "outcome" is the rate or mean of
    all its rows, and `said` their mean score.
    """

    rows: np.ndarray
    figures: Mapping[GroupMeasure, GroupFigures]
    rest: Mapping[GroupMeasure, GroupFigures]
    whole: Mapping[GroupMeasure, GroupFigures]
    said: np.ndarray
    said_of_whole: float

    def only(self, measure: GroupMeasure) -> "GroupResults":
        return replace(self, figures={measure: self.figures[measure]})

    def gaps(self) -> list[GroupGap]:
        """For each measure that has one, the gap that is furthest beyond luck.

        Every group is tried on every measure, so each try gets its part of the false alarms (Bonferroni).
        """
        count = len(self.rows)
        tries = sum(count if measure == "outcome" or count > 2 else 1 for measure in self.figures)
        tail, found = FALSE_ALARMS / 2 / tries, []
        for measure, own in self.figures.items():
            if measure == "outcome":
                others, others_reach = self.said, (np.zeros(count), np.zeros(count))
            else:
                others, others_reach = self.rest[measure].values, self.rest[measure].reach(tail)
            apart, (down, up) = own.values - others, own.reach(tail)
            by_luck = np.where(apart > 0, np.hypot(down, others_reach[1]), np.hypot(up, others_reach[0]))
            rounding = 1e-9 * (np.abs(own.values) + np.abs(others))
            beyond = np.nan_to_num(ratio(np.abs(apart), by_luck + rounding)).round(9)
            at = int(np.lexsort([self.rows, -beyond])[0])  # Of two groups, the smaller is named.
            if beyond[at] > 1:
                found.append(GroupGap(measure, at, float(own.values[at]), float(others[at])))
        return found


def by_group(
    rows: ScoredRows,
    on_list: np.ndarray,
    groups: np.ndarray,
    units: np.ndarray | None = None,
    inflation: float = 1.0,
) -> GroupResults:
    """The results of a list for each group. The arrays have an entry for each of the scored `rows`.

    Sampling variances are multiplied by `inflation`, and by what repeated `units` call for.
    """
    size = int(groups.max()) + 1
    effects = inflation * _design_effects(rows, on_list, groups, units)
    listed, left = (rows.sums(groups, size, part).inflated(effects) for part in (on_list, 1 - on_list))
    has_shares = rows.y.dtype == bool or bool(rows.y.min() >= 0)
    weighted = rows.scores if rows.weights is None else rows.scores * rows.weights
    scores, weight = np.bincount(groups, weighted, size) / rows.copies, listed.weight + left.weight

    def figures(joining: np.ndarray) -> dict[GroupMeasure, GroupFigures]:
        on, off = (replace(part, table=part.table @ joining) for part in (listed, left))
        return _figures(on, off, has_shares)

    own, rest, whole = map(figures, (np.eye(size), 1 - np.eye(size), np.ones((size, 1))))
    counts = (listed.rows + left.rows).round().astype(int)
    return GroupResults(counts, own, rest, whole, ratio(scores, weight), float(scores.sum() / weight.sum()))


def _design_effects(
    rows: ScoredRows, on_list: np.ndarray, groups: np.ndarray, units: np.ndarray | None
) -> np.ndarray:
    """For each group, how many times less its rows tell for repeating units."""
    size, first = int(groups.max()) + 1, slice(len(groups) // rows.copies)
    if units is None:
        return np.ones(size)
    weights = None if rows.weights is None else rows.weights[first]
    each = (UnitRows.of(units[first], values[first], weights) for values in (rows.y, on_list))
    return np.max([own.mean_effects(groups[first], size) for own in each], axis=0)


def _figures(listed: Sums, left: Sums, has_shares: bool) -> dict[GroupMeasure, GroupFigures]:
    every = replace(listed, table=listed.table + left.table)
    figures: dict[GroupMeasure, GroupFigures] = {
        "listed": GroupFigures(ratio(listed.weight, every.weight), every.effective_rows),
        "hits": _means(listed),
    }
    if has_shares:
        figures["missed"] = _missed(left, every)
    return figures | {"outcome": _means(every)}


def _means(sums: Sums) -> GroupFigures:
    if sums.is_rate:
        return GroupFigures(sums.mean, sums.effective_rows)
    scatter = sums.scatter(1.0, sums.origin - sums.mean)
    return GroupFigures(sums.mean, sums.effective_rows, ratio(np.sqrt(scatter), sums.weight))


def _missed(left: Sums, every: Sums) -> GroupFigures:
    """The share of the total that is left off. Each row counts as much as it adds to the total."""
    squares = every.scatter(1.0, every.origin)
    return GroupFigures(
        ratio(left.total, every.total).clip(0, 1), np.nan_to_num(ratio(every.total**2, squares))
    )
