"""What a study finds in an experiment, and the list of rows that its action helps. They hold no rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from infogain.analysis.policy import Tie
from infogain.analysis.words import Words
from infogain.evaluation.profit import Stakes
from infogain.models.uplift.effects import Effect
from infogain.models.uplift.tree import HARMS, UpliftNode, UpliftTree
from infogain.splits import threshold_between
from infogain.uplift.balance import Imbalance


@dataclass(frozen=True, eq=False)
class UpliftFinding:
    """What an action changes.

    Attributes
    ----------
    tree, proposed
        The tree of confirmed splits, and that of all those which were tried.
    gaps
        How the two groups differ in each other attribute, the clearest first.
    has_goal
        Whether it is known which way the outcome should go. Otherwise nothing may be called help or harm.
    left_out
        The number of rows with an outcome that are in neither group.
    sampled
        The size of the sample on which an engine's splits were found; 0 where all rows were at hand.
    """

    tree: UpliftTree
    proposed: UpliftTree
    gaps: tuple[Imbalance, ...]
    words: Words
    has_goal: bool
    left_out: int
    sampled: int

    @property
    def clear_gaps(self) -> list[Imbalance]:
        return [gap for gap in self.gaps if gap.is_clear]

    @property
    def harmed(self) -> list[UpliftNode]:
        """The leaves that the action clearly harms, the worst first."""
        return [leaf for leaf in reversed(self.tree.segments()) if self.tree.verdict(leaf) == HARMS]


@dataclass(frozen=True, eq=False)
class UpliftList:
    """The `n_listed` candidates that the action helps most. It never takes one whose score is 0 or less.

    Attributes
    ----------
    scores, rows
        The tree's distinct scores among the candidates, from the highest down, and how many have each.
    judged
        For each score, the effect among rows that were ranked as high by a tree which never saw them.
    is_open
        Whether the candidates are the rows with no outcome yet, and not the whole table.
    least
        The cut-off that was asked for, if the list ends at one.
    """

    finding: UpliftFinding
    scores: np.ndarray
    rows: np.ndarray
    judged: tuple[Effect, ...]
    is_open: bool
    n_listed: int = 0
    least: float = 0.0

    @property
    def tree(self) -> UpliftTree:
        return self.finding.tree

    @property
    def n_rows(self) -> int:
        return int(self.rows.sum())

    @property
    def share(self) -> float:
        return self.n_listed / self.n_rows

    @property
    def n_helped(self) -> int:
        """The length of the longest list that there can be."""
        return int(self.rows[self.scores > 0].sum())

    @property
    def stops(self) -> np.ndarray:
        """The lengths at which a list takes whole scores, from 0 to every candidate."""
        return np.append(0, self.rows.cumsum())

    def to_rows(self, rows: int) -> Self:
        """The list of exactly so many rows, or of all those helped if they are fewer."""
        return replace(self, n_listed=int(min(rows, self.n_helped)), least=0.0)

    def near(self, rows: float) -> Self:
        """The list nearest to so many rows that keeps ties together."""
        return self.to_rows(self.stops[1 + np.abs(self.stops[1:] - rows).argmin()])

    def at(self, cutoff: float) -> Self:
        return replace(self.to_rows(self.rows[self.scores >= cutoff].sum()), least=cutoff)

    def taken(self, rows: float) -> np.ndarray:
        """How many of the top so many `rows` have each score."""
        return np.clip(rows - self.stops[:-1], 0, self.rows)

    @property
    def cutoff(self) -> float:
        """The score above 0 from which a row is listed: as asked, or else a round one. It may be infinite."""
        if self.least > 0:
            return self.least
        if not self.n_listed:
            return np.inf
        last = float(self.scores[self.taken(self.n_listed) > 0][-1])
        every = (float(rule.node.estimate[0]) for rule in self.tree.all_rules())
        below = max([0.0, *(score for score in every if score < last)])
        between = threshold_between(below, last, "number")
        return between if between > below else last

    @property
    def tie(self) -> Tie | None:
        """The score of which the list takes only some rows, if there is one."""
        parts = zip(self.rows.tolist(), self.taken(self.n_listed).tolist(), strict=True)
        return next((Tie(rows, int(taken)) for rows, taken in parts if 0 < taken < rows), None)

    def on_list(self, scores: np.ndarray) -> np.ndarray:
        """For rows with these `scores`, 1 if they are listed, 0 if not, and in a tie the share that is."""
        listed = (scores >= self.cutoff).astype(float)
        if tie := self.tie:
            last = self.scores[self.taken(self.n_listed) > 0][-1]
            listed[np.isclose(scores, last, rtol=1e-9, atol=0)] = tie.taken / tie.rows
        return listed

    def effect_on(self, rows: float) -> Effect:
        """The action's effect on the top so many candidates, as judged on rows that the tree never saw."""
        shares = self.taken(max(rows, 1)) / max(rows, 1)
        treated_rows, control_rows, treated, control, error, low, high = np.array(self.judged).T
        extra, counts = treated - control, (int(n[shares > 0].sum()) for n in (treated_rows, control_rows))
        spread, below, above = (
            float(np.hypot.reduce(shares * d)) for d in (error, extra - low, high - extra)
        )
        means = float(shares @ treated), float(shares @ control)
        return Effect._make(
            (*counts, *means, spread, means[0] - means[1] - below, means[0] - means[1] + above)
        )

    def gained(self, rows: float) -> np.ndarray:
        """The outcomes gained, or prevented, by acting on the top so many `rows`; then a 95% interval."""
        effect, times = self.effect_on(rows), rows * self.tree.action.sign
        return np.array([times * effect.extra, *sorted([times * effect.low, times * effect.high])]) + 0.0

    def profit(self, stakes: Stakes, rows: float) -> np.ndarray:
        """What acting on the top so many `rows` should earn; then a 95% interval."""
        return stakes.value * self.gained(rows) - stakes.cost * rows

    def recommended(self, stakes: Stakes) -> Self:
        """The rows whose score pays for the action; or none, if cross-validation says that they lose."""
        paying = self.at(stakes.break_even)
        return paying if self.profit(stakes, paying.n_listed)[0] > 0 else self.to_rows(0)
