"""Rows in order of score, as sums by distinct score. Whatever judges that order is read from this table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from infogain.data.sums import Z_95
from infogain.evaluation.sums import Sums, ratio, wilson
from infogain.progress import checkpoint_for
from infogain.splits.split import threshold_between

_NEIGHBOURS = 0.025  # The rate at a point of the list is that of this share of the rows on either side.


def descending(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct scores from the highest down, and each row's place among them."""
    places, distinct = pd.factorize(-scores, sort=True)
    return -distinct, places


def _between(shares: np.ndarray, depths: np.ndarray, running: Sums) -> Sums:
    return replace(running, table=np.array([np.interp(shares, depths, part) for part in running.table]))


@dataclass(frozen=True, eq=False)
class RankedRows:
    """Scored rows, summed by distinct score. `scores` fall strictly, and `sums` has a group for each."""

    scores: np.ndarray
    sums: Sums

    @classmethod
    def of(cls, scores: np.ndarray, y: np.ndarray, weights: np.ndarray | None, origin: float = 0.0) -> Self:
        checkpoint_for(10, len(scores))
        distinct, places = descending(scores)
        return cls(distinct, Sums.of(places, len(distinct), y, weights, origin))

    @classmethod
    def of_groups(cls, scores: np.ndarray, sums: Sums) -> Self:
        """Rank groups that come in any order, merging those with equal scores."""
        distinct, places = descending(scores)
        return cls(distinct, sums.regrouped(places, len(distinct)))

    @classmethod
    def pooled(cls, parts: Sequence["RankedRows"]) -> Self:
        """Merge the rankings of several parts of one Dataset."""
        sums = replace(parts[0].sums, table=np.hstack([part.sums.table for part in parts]))
        return cls.of_groups(np.concatenate([part.scores for part in parts]), sums)

    @property
    def whole(self) -> Sums:
        return self.sums.whole()

    @property
    def depths(self) -> np.ndarray:
        """The share of the weight in the top 0, 1, 2 … scores: the places at which a list can stop."""
        running = np.append(0, self.sums.weight.cumsum())
        return running / running[-1]

    def above(self, cutoff: float) -> Sums:
        """The rows that score `cutoff` or more."""
        return self.sums[: int(np.count_nonzero(self.scores >= cutoff))].whole()

    def at(self, score: float) -> Sums:
        """The rows that have just this `score`."""
        return self.sums[self.scores == score].whole()

    def split(self, score: float, first: Sums) -> Self:
        """The same rows, of which only `first` keep this `score`. The others that had it come just below."""
        if not (found := np.flatnonzero(self.scores == score)).size:
            return self
        at, rest = int(found[0]), self.sums[int(found[0])] - first
        scores = np.insert(self.scores, at + 1, np.nextafter(score, -np.inf))
        table = np.insert(self.sums.table, at + 1, rest.table, axis=1)
        table[:, at] = first.table
        has_rows = table[0] > 1e-9
        return self.of_groups(scores[has_rows], replace(self.sums, table=table[:, has_rows]))

    def cutoff_after(self, count: int) -> float:
        """A round cut-off that the top `count` scores reach, and no other. Infinite for an empty list."""
        if count == 0:
            return np.inf
        last = float(self.scores[count - 1])
        if count == len(self.scores):
            return 0.0 if self.sums.is_rate else float(np.floor(last))
        below = float(self.scores[count])
        between = threshold_between(below, last, "number")
        return between if between > below else last

    def top(self, shares: np.ndarray) -> Sums:
        """The sums of the top `shares` of the weight. Rows that tie across the edge count pro rata."""
        return _between(shares, self.depths, self.sums.running())

    def captured(self, shares: np.ndarray) -> np.ndarray:
        """The part of all the events, or of the total amount, that the top `shares` hold."""
        running = np.append(0, self.sums.total.cumsum())
        return ratio(np.interp(shares, self.depths, running), running[-1])

    def captured_error(self, shares: np.ndarray) -> np.ndarray:
        """The standard error of `captured`, by the delta method."""
        captured, whole, depths, running = self.captured(shares), self.whole, self.depths, self.sums.running()
        edge = np.clip(np.searchsorted(depths, shares) - 1, 0, len(self.scores) - 1)
        starts, ends = depths[edge], depths[edge + 1]
        # Another sample would move the edge of the list, and trade rows with the rate found there.
        reach = np.maximum(_NEIGHBOURS - (ends - starts) / 2, 0)
        rate = (_between(ends + reach, depths, running) - _between(starts - reach, depths, running)).mean
        variance = np.zeros(len(shares))
        tied = np.nan_to_num(ratio(shares - starts, ends - starts))
        parts = (running[edge], 1.0), (self.sums[edge], tied), (whole - running[edge + 1], 0.0)
        for rows, listed in parts:
            slope = listed - captured
            variance += rows.scatter(slope, slope * self.sums.origin + rate * (shares - listed))
        return ratio(np.sqrt(variance), whole.total)

    def captured_interval(self, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where `captured` would lie 19 times in 20 on other rows like these.

        It allows for their overall rate to differ too, so it may pass what a list can hold at this rate.
        """
        captured, error, whole = self.captured(shares), self.captured_error(shares), self.whole
        low, high = captured - Z_95 * error, captured + Z_95 * error
        if not self.sums.is_rate:
            return low, high
        # Wilson's interval bends away from 0 and 1. It takes as many rows as would scatter so, but no fewer
        # than the events: a list with all or none of them shows no scatter, and is uncertain still.
        events = ratio(whole.total**2, whole.table[5])
        like_rows = np.maximum((captured * (1 - captured)).round(12) / np.maximum(error**2, 1e-30), events)
        bent_low, bent_high = wilson(captured, like_rows)
        is_wider, is_end = like_rows == events, (shares <= 0) | (shares >= 1)
        low = np.where(is_wider, np.clip(low, 0, bent_low), bent_low)
        high = np.where(is_wider, np.clip(high, bent_high, 1), bent_high)
        # Neither the list nor the rest can hold more events than rows, even at the lowest likely rate.
        least_rate = whole.interval()[0]
        low = np.fmax(low, np.fmin(1 - ratio(1 - shares, least_rate), captured))
        high = np.fmin(high, np.fmax(ratio(shares, least_rate), captured))
        return np.where(is_end, captured, low), np.where(is_end, captured, high)

    def _placements(self) -> tuple[np.ndarray, np.ndarray]:
        """For each score, the share of the other rows that it beats, and of the events that beat it."""
        events = self.sums.total
        others = self.sums.weight - events
        beats = 1 - ratio(others.cumsum() - others / 2, others.sum())
        return beats, ratio(events.cumsum() - events / 2, events.sum())

    @property
    def auc(self) -> float:
        """How often an event outscores another row, a tie counting half. NaN without both kinds of row."""
        return float(ratio(self.sums.total @ self._placements()[0], self.whole.total))

    @property
    def auc_error(self) -> float:
        """DeLong's standard error."""
        (beats, beaten), auc, whole = self._placements(), self.auc, self.whole
        of_events = ratio(self.sums.scatter(beats - auc, 0.0).sum(), whole.total**2)
        of_others = ratio(
            self.sums.scatter(auc - beaten, beaten - auc).sum(), (whole.weight - whole.total) ** 2
        )
        return float(np.sqrt(of_events + of_others))

    def bands(self, count: int = 10) -> tuple[np.ndarray, Sums]:
        """About `count` bands of equal weight, which keep ties whole: their mean scores, and their sums."""
        middles = (self.depths[:-1] + self.depths[1:]) / 2
        places, bands = pd.factorize(np.minimum(middles * count, count - 1).astype(int))
        sums = self.sums.regrouped(places, len(bands))
        return np.bincount(places, self.scores * self.sums.weight) / sums.weight, sums
