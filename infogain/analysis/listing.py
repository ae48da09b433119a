"""The list of rows to act on, as sums by score."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from infogain.analysis.policy import Tie
from infogain.analysis.words import Words
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import Scores
from infogain.evaluation.sums import Sums, ratio
from infogain.models.model import Model

# A share of fewer rows with no outcome yet would put the cut-off wherever one of them happens to score.
_FEWEST_OPEN = 50


@dataclass(frozen=True, eq=False)
class Listing:
    """The candidates whose score by `model` is `cutoff` or more. It holds sums, and no rows.

    Attributes
    ----------
    judged
        The scores that the list's figures come from: cross-validated, held-out, or else those in training.
    is_fair
        Whether each judged row was scored by a model that had not seen it.
    known
        The judged rows by the score that `model` itself gives them. They say how deep a cut-off reaches.
    candidates
        The rows that the list is drawn from, by score. With `is_open`, they are those with no outcome yet.
    tie
        The tie in which a budget ends. The rows that it leaves out are counted as scoring just less.
    """

    model: Model
    judged: Scores
    is_fair: bool
    known: RankedRows
    candidates: RankedRows
    is_open: bool
    words: Words
    cutoff: float = np.inf
    tie: Tie | None = None

    def at(self, cutoff: float) -> Self:
        return replace(self, cutoff=cutoff, tie=None)

    @property
    def share(self) -> float:
        """The share of the judged rows that reach the cut-off."""
        return float(self.known.above(self.cutoff).weight / self.known.whole.weight)

    @property
    def top(self) -> Sums:
        """The sums of that share of the judged rows."""
        if self.judged.shuffles:  # Other models gave these scores, so only the depth carries over.
            return self.judged.ranked.top(np.array([self.share]))[0]
        return self.known.above(self.cutoff)

    @property
    def whole(self) -> Sums:
        return self.judged.ranked.whole

    @property
    def curve(self) -> RankedRows:
        """The judged rows in the order from which `top` is taken."""
        return self.judged.ranked if self.judged.shuffles else self.known

    @property
    def captured(self) -> float:
        return float(self.curve.captured(np.array([self.share]))[0])

    @property
    def n_rows(self) -> int:
        return round(float(self.candidates.sums.rows.sum()))

    @property
    def n_listed(self) -> int:
        return round(float(self.candidates.above(self.cutoff).rows))

    @property
    def alike(self) -> Sums:
        """The sums of judged rows like those listed, from which to tell what the list will bring.

        Rows with no outcome yet may score higher or lower than the others. So each tenth of the judged rows
        then weighs as much as the listed rows that score as it does.
        """
        known = self.known
        if not (self.is_open and (count := int(np.count_nonzero(known.scores >= self.cutoff)))):
            return self.top
        depths = known.depths
        ends = np.unique(np.searchsorted(depths, np.arange(11) / 10).clip(max=count))
        tops = self.curve.top(depths[ends])
        bands = tops[1:] - tops[:-1]
        cutoffs = np.append(known.scores[ends[1:-1] - 1], self.cutoff)
        rows = np.diff([0, *(self.candidates.above(cutoff).rows for cutoff in cutoffs)])
        # The sums that give sampling errors go by the square of a weight.
        powers = np.array([1, 1, 1, 1, 2, 2, 2])[:, None]
        factors = np.nan_to_num(ratio(rows, bands.weight))
        return replace(bands, table=bands.table * factors**powers).whole()

    def profit(self, stakes: Stakes) -> float:
        """What acting on the list is expected to earn."""
        return stakes.expected(self.alike, self.n_listed)

    @property
    def has_own_shares(self) -> bool:
        """Whether a share that the user asks for is of the rows with no outcome yet."""
        return self.is_open and self.n_rows >= _FEWEST_OPEN

    def to_share(self, share: float) -> Self:
        """The list nearest to `share` of the rows with no outcome yet, or else of the judged rows."""
        return self._down_to(self.candidates if self.has_own_shares else self.known, share)

    def to_rows(self, rows: int) -> Self:
        """The list nearest to so many candidates."""
        return self._down_to(self.candidates, rows / self.n_rows)

    def into_tie(self, score: float, tie: Tie, taken: Sums) -> Self:
        """The list down to the `tie` at this `score`. `taken` sums the known rows that go with it."""
        candidates = self.candidates.split(score, self.candidates.at(score).scaled(tie.taken / tie.rows))
        return replace(
            self, known=self.known.split(score, taken), candidates=candidates, cutoff=score, tie=tie
        )

    def _down_to(self, ranked: RankedRows, share: float) -> Self:
        """The list nearest to `share` of the ranked rows. It is never empty, and keeps ties together."""
        count = 1 + int(np.abs(ranked.depths[1:] - share).round(12).argmin())
        if count == len(ranked.scores):
            return self.at(min(rows.cutoff_after(len(rows.scores)) for rows in (self.known, self.candidates)))
        return self.at(ranked.cutoff_after(count))
