"""Find the columns whose mix shifted in a way that moves the figure, each allowing for the earlier ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from infogain.change import luck
from infogain.change.bins import ColumnBins
from infogain.change.counting import Census, DesignEffects, Partition, Tally, ratio

_MOST_COLUMNS = 3
_MOST_LABELS, _MOST_GROUPS = 12, 8  # More labels than the first are joined into at most the second.
_TESTED_BINS = 10
_ROWS_PER_STRATUM = 30
_LEAST_GAIN = 0.005  # The share of the first cut's gain that a further cut must reach.
_WORTH_A_LOOK = 0.2  # A column whose shares moved as much as they do this often by luck is counted again.


class MixEffect(NamedTuple):
    """An estimate of what a shift of shares adds, and its variance from the shares and from the levels."""

    amount: float
    from_shares: float
    from_levels: float

    def is_real(self, passing: float) -> bool:
        """Whether the shares truly shifted, and did so between groups that truly differ."""
        return luck.is_beyond_luck(self.amount, max(self.from_shares, self.from_levels), passing)

    @property
    def least(self) -> float:
        """Its size less two standard errors, which favours a plain column over a noisy copy of it."""
        return abs(self.amount) - 2 * (self.from_shares + self.from_levels) ** 0.5


@dataclass(frozen=True, eq=False)
class MixLevel:
    """The groups of one column. `new` and `gone` are the places of those that only one side has.

    `is_real` says whether the shift among the other groups is beyond luck.
    """

    groups: Partition
    new: frozenset[int]
    gone: frozenset[int]
    is_real: bool


def _gaps(tally: Tally) -> np.ndarray:
    """How far each stratum's bins stand above it. Rows are compared within their own side only."""
    apart = tally.weight * (tally.mean - tally.total(2).mean)
    return ratio(apart.sum(axis=0), tally.weight.sum(axis=0))


def mix_effect(tally: Tally, effects: DesignEffects) -> MixEffect:
    """The effect of the bins' shift within the strata, from the sums by side, stratum and bin."""
    strata, pooled, gaps = tally.total(2), tally.total(0)[0], _gaps(tally)
    shares = ratio(tally.weight, strata.weight)
    weights = ratio(strata.weight, strata.total(1).weight).mean(axis=0) * strata.weight.all(axis=0)
    shift = weights * (shares[1] - shares[0])
    spread = ratio(pooled.squares, pooled.total(1).squares) * gaps**2
    from_shares = (weights**2 * spread * ratio(1, strata.effective_rows).sum(axis=0)).sum()
    variances = np.maximum(pooled.variance, strata.total(0).variance[0])
    from_levels = (shift**2 * ratio(variances, pooled.effective_rows)).sum()
    return MixEffect((shift * gaps).sum(), from_shares * effects.shares, from_levels * effects.levels)


def one_sided(bins: ColumnBins, tally: Tally, effects: DesignEffects) -> np.ndarray:
    """Marks on the labels that vanished (row 0) and appeared (row 1), where luck could not have done that."""
    rows = tally.total(1).rows[:, 0]
    shares, tries = rows.sum(axis=1, keepdims=True) / rows.sum(), np.count_nonzero(rows.sum(axis=0))
    marks = (rows[::-1] == 0) & (shares ** (rows / effects.shares) < luck.MIX / tries)
    if bins.is_ordered:
        marks[:, :-1] = False
    return marks


def _for_testing(bins: ColumnBins, tally: Tally) -> Tally:
    """The sums with a number's fine bins joined into a few, whatever the target does in them."""
    if not bins.is_ordered or len(bins.conditions) <= _TESTED_BINS + 1:
        return tally
    rows = tally.rows.sum(axis=(0, 1))[:-1]
    places = (ratio(rows.cumsum() - rows / 2, rows.sum()) * _TESTED_BINS).astype(int)
    return tally.joined(np.append(places, -1) == np.arange(-1, _TESTED_BINS + 1)[:, None])


def _may_have_shifted(tally: Tally) -> bool:
    from scipy.special import chdtrc  # Slow to import.

    shares, pooled = ratio(tally.weight, tally.total(2).weight)[:, 0], tally.total(0)[0, 0]
    sizes = tally.total(2).effective_rows.ravel()
    statistic = (
        ratio((shares[1] - shares[0]) ** 2, pooled.weight / pooled.weight.sum()).sum() / (1 / sizes).sum()
    )
    return bool(chdtrc(max(np.count_nonzero(pooled.rows) - 1, 1), statistic) < _WORTH_A_LOOK)


def _cut_up(bins: ColumnBins, tally: Tally, members: np.ndarray) -> list[np.ndarray]:
    """The marked bins in a few groups that differ in the target, by making the best cut again and again."""
    pooled, weight = tally.total(0).total(1)[0, 0], tally.weight.sum(axis=0)
    values = ratio((weight * _gaps(tally)).sum(axis=0), pooled.weight)
    whole = pooled.total(0)

    def offer(group: np.ndarray) -> tuple[float, list[np.ndarray]]:
        sides = bins.best_cut(values, pooled.weight * group, pooled.rows, 1)
        if sides is None:
            return 0.0, []
        sides = np.array([group & sides[0], group & ~sides[0]])
        means = sides @ (pooled.weight * values) / (sides @ pooled.weight)
        return float((means[0] - means[1]) ** 2 / (1 / pooled.joined(sides).effective_rows).sum()), list(
            sides
        )

    groups, offers = [members], [offer(members)]
    first, by_luck = offers[0][0], luck.errors_allowed(luck.MIX) ** 2 * whole.variance[0]
    while len(groups) < _MOST_GROUPS:
        best = max(range(len(groups)), key=lambda at: offers[at][0])
        gain, sides = offers[best]
        if not sides or (len(groups) > 1 and gain < max(by_luck, _LEAST_GAIN * first)):
            break
        groups[best : best + 1], offers[best : best + 1] = sides, map(offer, sides)
    return groups


def mix_level(bins: ColumnBins, tally: Tally, effects: DesignEffects, every_label: bool = False) -> MixLevel:
    """The column's groups: its labels if they are few, and otherwise those that the split search finds."""
    gone, new = one_sided(bins, tally, effects)
    rest, single = ~(gone | new), np.eye(len(gone), dtype=bool)
    present = tally.rows.any(axis=(0, 1))
    if bins.is_ordered:
        members = [*_cut_up(bins, tally, ~single[-1]), single[-1]]
    elif every_label or present.sum() <= _MOST_LABELS:
        members = list(single)
    else:
        members = [*_cut_up(bins, tally, rest), gone, new]
    members = [marks for marks in members if (marks & present).any()]
    staying = _for_testing(bins, Tally(tally.sums * rest[:, None]))
    return MixLevel(
        tuple(map(bins.union, members)),
        frozenset(at for at, marks in enumerate(members) if (marks & new).any()),
        frozenset(at for at, marks in enumerate(members) if (marks & gone).any()),
        (rest.all() and not every_label) or mix_effect(staying, effects).is_real(luck.MIX),
    )


def mix_levels(census: Census, tallies: Mapping[ColumnBins, Tally], move: float) -> list[MixLevel]:
    """The columns that explain most by their mix, in the order picked. `tallies` have no strata yet."""
    levels: list[MixLevel] = []
    passing, largest, strata = luck.MIX / max(len(tallies), 1), abs(move), 1
    while tallies:
        tested = {bins: _for_testing(bins, tally) for bins, tally in tallies.items()}
        found = {bins: mix_effect(tally, census.effects) for bins, tally in tested.items()}
        real = [
            bins
            for bins, effect in found.items()
            if effect.is_real(passing) and abs(effect.amount) >= luck.LEAST_SHARE * largest
        ]
        if not real:
            break
        best = max(real, key=lambda bins: found[bins].least)
        level = mix_level(best, tallies[best], census.effects)
        strata *= len(level.groups)
        if levels and strata * _ROWS_PER_STRATUM > tallies[best].rows.sum():
            break
        others = [
            b for b in tallies if b is not best and (levels or b in real or _may_have_shifted(tested[b]))
        ]
        levels.append(level)
        if len(levels) == _MOST_COLUMNS:
            break
        largest, given = max(largest, abs(found[best].amount)), [level.groups for level in levels]
        tallies = {bins: census.by(bins.conditions, bins.key, given) for bins in others}
    return levels
