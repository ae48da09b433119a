"""Find the segments in which the rate or mean moved otherwise than in the rest, like for like."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from infogain.change import luck
from infogain.change.bins import ColumnBins
from infogain.change.counting import Census, Partition, Segment, Tally, ratio
from infogain.data.conditions import Condition, merged
from infogain.splits.luck import allowed_for_cuts, allowed_for_levels

_MOST_SEGMENTS, _MOST_COLUMNS, _MOST_CUTS = 3, 3, 4
_FEWEST_ROWS = 15  # Of a side of a cut, both before and after.
_LEAST_GAP = 1 / 3  # Two sides moved alike unless their moves differ by this share of the larger.
_OTHER_SCALES = 0.05  # The more lenient test that a cut which is sure in points must pass on other scales.
_NEARLY_AS_GOOD = 0.9
_GUESSES = 2  # Where no cut is sure, so many of the likeliest are tried as the first of two.


class Moves(NamedTuple):
    """For each bin: after less before within strata, its variance, the mean level, and the rows' worth."""

    move: np.ndarray
    variance: np.ndarray
    level: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, tally: Tally, census: Census) -> "Moves":
        """Each stratum counts by how precisely it gives the move, as in Mantel and Haenszel's test."""
        sizes, means = tally.effective_rows, tally.mean
        worth = ratio(sizes[0] * sizes[1], sizes[0] + sizes[1])
        shares = ratio(worth, worth.sum(axis=0))
        return cls(
            (shares * (means[1] - means[0])).sum(axis=0),
            (shares**2 * tally.move_variance).sum(axis=0) * census.effects.moves,
            (shares * means.mean(axis=0)).sum(axis=0) + census.origin,
            worth.sum(axis=0),
        )

    def gap(self, unit: np.ndarray | float = 1.0) -> float:
        """By how many standard errors the first of two sides moved more, in this unit; 0 if by little."""
        moves = self.move / unit
        if abs(moves[0] - moves[1]) < _LEAST_GAP * np.abs(moves).max():
            return 0.0
        return float(ratio(moves[0] - moves[1], np.sqrt((self.variance / unit**2).sum())))


class _SideOfCut(NamedTuple):
    """The side of a cut that moved. `errors` is its gap from the other side, in points.

    `on_any_scale` is the least that remains of that gap as a ratio or in odds. `excess` is what the side
    adds to the whole difference beyond moving as the other did.
    """

    condition: Condition
    errors: float
    on_any_scale: float
    excess: float
    labels: int  # How many bins were searched, and below, how many of them the smaller side has.
    chosen: int

    def is_uneven(self, passing: float) -> bool:
        return self.on_any_scale > 0 and self._replace(errors=self.on_any_scale).margin(passing) > 0

    def margin(self, passing: float) -> float:
        """How far its chi-squared statistic passes what luck reaches among all the cuts of its column."""
        if self.condition.kind != "category":
            return self.errors**2 - allowed_for_cuts(self.labels - 1, 1, passing)
        ways = math.comb(self.labels, self.chosen) * self.chosen * (self.chosen + 1) / 2
        one_of = luck.errors_allowed(passing / ways) ** 2
        return self.errors**2 - min(one_of, allowed_for_levels(self.labels, 1, passing))


@dataclass(frozen=True, eq=False)
class SegmentSearch:
    """A search of the columns' `bins`. `rows` is the worth of all the rows, and `least` the excess needed."""

    census: Census
    bins: Sequence[ColumnBins]
    strata: Sequence[Partition]
    rows: float
    least: float

    def segments(self, tallies: Mapping[ColumnBins, Tally]) -> list[Segment]:
        """The segments in the order found, each among the rows that the earlier ones leave.

        `tallies` are the sums of all the rows by each column, without strata.
        """
        found: list[Segment] = []
        while self.bins and len(found) < _MOST_SEGMENTS:
            cuts = self._cuts((), found, None if found or self.strata else tallies)
            if not (segment := self._start(cuts, found)):
                break
            for _ in range(_MOST_CUTS - len(segment)):
                if not (cut := self._sure(self._cuts(segment, found), luck.SEGMENTS)):
                    break
                segment = merged([*segment, cut.condition])
            found.append(segment)
        return found

    def _start(self, cuts: list[_SideOfCut], without: Sequence[Segment]) -> Segment:
        """A sure cut; or a likely one with a sure cut inside it, since a small segment shows faintly."""
        if cut := self._sure(cuts, luck.SEGMENTS * 2 / 3):
            return (cut.condition,)
        likeliest = sorted(cuts, key=lambda cut: -cut.margin(luck.SEGMENTS))[:_GUESSES]
        for guess in (cut.condition for cut in likeliest if cut.errors > luck.errors_allowed()):
            if cut := self._sure(self._cuts((guess,), without), luck.SEGMENTS / 3 / _GUESSES):
                return merged([guess, cut.condition])
        return ()

    def _sure(self, cuts: list[_SideOfCut], passing: float) -> _SideOfCut | None:
        """The best cut that is beyond luck, and that an even move in points, ratio or odds would not give."""
        passing /= len(self.bins)
        cuts = [cut for cut in cuts if cut.margin(passing) > 0 and cut.excess >= self.least]
        cuts = [cut for cut in cuts if cut.is_uneven(_OTHER_SCALES / len(self.bins))]
        margins = {cut: cut.margin(passing) for cut in cuts}
        # Of cuts that are nearly as good, the one picked among the fewest owes the least to luck.
        close = (cut for cut, margin in margins.items() if margin >= _NEARLY_AS_GOOD * max(margins.values()))
        return min(close, key=lambda cut: (round(cut.errors**2 - margins[cut]), -margins[cut]), default=None)

    def _cuts(
        self, segment: Segment, without: Sequence[Segment], tallies: Mapping[ColumnBins, Tally] | None = None
    ) -> list[_SideOfCut]:
        """Each column's best cut of a segment."""
        census, used = self.census.within(segment) if segment else self.census, {c.attribute for c in segment}
        cuts = []
        for bins in self.bins:
            if census and len(used | {bins.field.name}) <= _MOST_COLUMNS:
                tally = (
                    tallies[bins] if tallies else census.by(bins.conditions, bins.key, self.strata, without)
                )
                offers = self._offers(bins, tally)
                cuts += sorted(offers, key=lambda cut: -cut.margin(luck.SEGMENTS / len(self.bins)))[:1]
        return cuts

    def _offers(self, bins: ColumnBins, tally: Tally) -> Iterator[_SideOfCut]:
        """The split search's cut and, among many labels, the one label that stands out most."""
        moves, rows = Moves.of(tally, self.census), tally.total(1).rows[:, 0].min(axis=0)
        # A bin's own variance is unsteady, so it is drawn towards that of all the bins.
        usual = ratio(moves.variance @ moves.rows**2, moves.rows.sum())
        weights = ratio(
            moves.rows * (moves.rows + _FEWEST_ROWS), moves.variance * moves.rows**2 + usual * _FEWEST_ROWS
        )
        if (best := bins.best_cut(moves.move, weights, rows, _FEWEST_ROWS)) is None:
            return
        if bins.is_ordered and best[:, -1].any() and best[:, :-1].any(axis=1).all():
            best = self._with_blanks_placed(best, tally, moves)
        tried, is_used = [best], weights > 0
        if not bins.is_ordered and is_used.sum() > 3:
            apart = weights * (moves.move - np.average(moves.move, weights=weights)) ** 2
            alone = np.arange(len(rows)) == (apart * (rows >= _FEWEST_ROWS)).argmax()
            tried.append(np.array([alone, is_used & ~alone]))
        for sides in tried:
            two = Moves.of(tally.joined(sides), self.census)
            if (gap := two.gap()) and two.rows.all() and (sides @ rows).min() >= _FEWEST_ROWS:
                side = _side_that_moved(two)
                yield _SideOfCut(
                    bins.union(sides[side]),
                    abs(gap),
                    min(np.sign(gap) * two.gap(unit) for unit in self._units(two.level)),
                    abs(two.move[0] - two.move[1]) * two.rows[side] / self.rows,
                    int(is_used.sum()),
                    max(int((sides & is_used).sum(axis=1).min()), 1),
                )

    def _with_blanks_placed(self, sides: np.ndarray, tally: Tally, moves: Moves) -> np.ndarray:
        """A number's two sides, with its blanks on the side that moved only if they clearly moved with it."""
        placed = sides.copy()
        placed[:, -1] = False
        two = Moves.of(tally.joined(placed), self.census)
        other = 1 - _side_that_moved(two)
        placed[other, -1] = True
        is_apart = luck.is_beyond_luck(
            moves.move[-1] - two.move[other], moves.variance[-1] + two.variance[other]
        )
        return sides if is_apart else placed

    def _units(self, levels: np.ndarray) -> list[np.ndarray]:
        """What each side's move is in proportion to, if it is even in points, as a ratio or in odds."""
        units = [np.ones(2), np.abs(levels) * (levels[0] * levels[1] > 0)]
        if self.census.estimate is not None:
            units += [1 - levels, levels * (1 - levels)]
        return [unit for unit in units if (unit > 1e-9 * unit.max()).all()]


def _side_that_moved(two: Moves) -> int:
    """The side that moved further; or the smaller one, if it clearly went against the other."""
    smaller = int(two.rows.argmin())
    if two.move.prod() < 0 and luck.is_beyond_luck(
        two.move[smaller], two.variance[smaller], luck.SEGMENTS / 10
    ):
        return smaller
    return int(np.abs(two.move).argmax())
