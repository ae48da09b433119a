"""The list of rows to act on, as sums by score."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from infogain.analysis.policy import Tie
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.scores import Scores
from infogain.evaluation.sums import Sums
from infogain.models.model import Model


@dataclass(frozen=True, eq=False)
class Listing:
    """The rows whose score is `cutoff` or more. It holds sums, and no rows.

    `everyone` counts all of the table's rows by score, those without an outcome too, and knows no outcomes.
    Where a budget ends inside a `tie`, the rows that it leaves out are counted as scoring just less.
    """

    model: Model
    training: Scores
    held: Scores | None
    everyone: RankedRows
    cutoff: float = np.inf
    tie: Tie | None = None

    def at(self, cutoff: float) -> Self:
        return replace(self, cutoff=cutoff, tie=None)

    @property
    def judged(self) -> Scores:
        return self.held or self.training

    @property
    def top(self) -> Sums:
        """The sums of the judged rows that are on the list."""
        return self.judged.ranked.above(self.cutoff)

    @property
    def whole(self) -> Sums:
        return self.judged.ranked.whole

    @property
    def share(self) -> float:
        return float(self.top.weight / self.whole.weight)

    @property
    def captured(self) -> float:
        return float(self.judged.ranked.captured(np.array([self.share]))[0])

    @property
    def n_rows(self) -> int:
        return round(float(self.everyone.sums.rows.sum()))

    @property
    def n_listed(self) -> int:
        return round(float(self.everyone.above(self.cutoff).rows))

    def to_share(self, share: float) -> Self:
        """The list nearest to `share` of the judged rows."""
        return self._down_to(self.judged.ranked, share)

    def to_rows(self, rows: int) -> Self:
        """The list nearest to so many of the table's rows."""
        return self._down_to(self.everyone, rows / self.n_rows)

    def into_tie(self, score: float, tie: Tie, training: Sums, held: Sums | None) -> Self:
        """The list down to the `tie` at this `score`, with these sums of the rows that it takes from it."""

        def split(scores: Scores, taken: Sums) -> Scores:
            return replace(scores, ranked=scores.ranked.split(score, taken))

        everyone = self.everyone.split(score, self.everyone.at(score).scaled(tie.taken / tie.rows))
        judged = split(self.held, held) if self.held and held else None
        return type(self)(self.model, split(self.training, training), judged, everyone, score, tie)

    def _down_to(self, ranked: RankedRows, share: float) -> Self:
        """The list nearest to `share` of the ranked rows. It is never empty, and keeps ties together."""
        count = 1 + int(np.abs(ranked.depths[1:] - share).round(12).argmin())
        if count == len(ranked.scores):
            return self.at(self.everyone.cutoff_after(len(self.everyone.scores)))
        return self.at(ranked.cutoff_after(count))
