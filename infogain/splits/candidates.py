"""A column's best split of a node, with the sums behind its score, and the rules on which may win."""

from dataclasses import dataclass, replace

import numpy as np

from infogain.information import measures
from infogain.information.measures import TIE
from infogain.information.objectives import Measure, Objective
from infogain.splits.luck import Luck, luck_of
from infogain.splits.scope import Scope
from infogain.splits.split import Split

NO_CLEAR_SIGN = "no clear sign in these rows"


@dataclass(frozen=True, eq=False)
class Candidate:
    """A split of a node, with its score and the sums behind it.

    The tables have a row per branch: `counts` of the rows, `weights` as the fit saw them, and `totals`
    under the rows' own weights alone. `score` is the gain or the gain ratio, less any `allowance` for luck.
    `barred` says why it may not win, and `tied` marks those that score as well as the winner.
    """

    split: Split
    criterion: Measure
    counts: np.ndarray
    weights: np.ndarray
    totals: np.ndarray
    gain: float
    score: float
    barred: str = ""
    tied: bool = False
    allowance: float = 0.0
    luck: Luck | None = None

    @property
    def attribute(self) -> str:
        return self.split.attribute


def assess(scope: Scope, split: Split) -> Candidate:
    """Count a split's branches at a node, and score it."""
    data, objective, size = scope.data, scope.objective, split.n_branches
    branches = split.route(data.columns[split.index].cells[scope.rows])
    counts = objective.tally(scope.y, scope.repeats, branches, size)
    totals = counts if data.weights is data.repeats else data.tally(branches, size, scope.rows)
    if scope.is_reweighted:
        weights = objective.tally(scope.y, scope.weights, branches, size)
    else:
        weights = totals.astype(float, copy=False)
    luck = luck_of(scope, split, totals) if scope.cautious else None
    return candidate_of(objective, split, counts, weights, totals, luck)


def candidate_of(
    objective: Objective,
    split: Split,
    counts: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    luck: Luck | None,
) -> Candidate:
    gain = objective.gain(weights)
    score = measures.gain_ratio(weights) if objective.measure == "gain_ratio" else gain
    share = luck.share if luck else 0.0
    return Candidate(
        split,
        objective.measure,
        counts,
        weights,
        totals,
        gain,
        score=score * (1 - share),
        barred="" if share < 1 else NO_CLEAR_SIGN,
        allowance=score * share,
        luck=luck,
    )


def in_order(scope: Scope, found: list[Candidate]) -> tuple[Candidate, ...]:
    """The winner and those that tie with it, in column order; then the others by score."""
    if scope.objective.measure == "gain_ratio":
        found = _with_ratio_bars(scope, found)
    # A variance is in the target's own units, so what counts as a tie depends on its size.
    scale = (max(c.gain for c in found) or 1) if scope.objective.measure == "variance" else 1
    top = max((c.score for c in found if not c.barred), default=np.inf)
    tied = [c for c in found if not c.barred and c.score >= top - TIE * scale]
    others = sorted((c for c in found if c not in tied), key=lambda c: -round(c.score / scale, 11))
    return (*(replace(c, tied=len(tied) > 1) for c in tied), *others)


def _with_ratio_bars(scope: Scope, found: list[Candidate]) -> list[Candidate]:
    """Bar the splits that gain ratio overrates: those of little gain, or that slice off a few rows."""
    gains = [candidate.gain for candidate in found if not candidate.barred]
    fewest = max(3, min(25, scope.n_rows / (10 * scope.objective.width)))
    top, average = max(gains, default=0), sum(gains) / max(len(gains), 1)

    def bar(candidate: Candidate) -> str:
        if candidate.barred or candidate.gain >= top - TIE:
            return candidate.barred
        if candidate.gain < average - TIE:
            return "gain below the average"
        if scope.n_rows - candidate.counts.sum(axis=1).max() < fewest:
            return "slices off too few rows"
        return ""

    return [replace(candidate, barred=bar(candidate)) for candidate in found]
