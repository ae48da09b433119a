"""Trial runs that each leave some rows out, to learn what helps on rows that they never saw."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from infogain.data.dataset import Dataset
from infogain.data.folds import folds
from infogain.information.objectives import Amounts
from infogain.models.gradient.rounds import Run, boosting
from infogain.models.gradient.stumps import Grid
from infogain.progress import Progress

ENOUGH_ROWS = 5000
MAX_ROUNDS = 3000
PATIENCE = 30
TOL = 1e-4


class Stage(NamedTuple):
    """The mean `losses` after 0, 1, 2 … rounds, up to the best of them.

    By term, the `rounds` that a trial spent on it on average, and the log-likelihood that they `saved`.
    """

    losses: list[float]
    rounds: dict[tuple[int, ...], float]
    saved: dict[tuple[int, ...], float]


class Trials:
    def __init__(self, data: Dataset, scale: Amounts) -> None:
        self.runs: list[Run] = []
        self.held: list[Run] = []
        for train, held in folds(data):
            self.runs.append(Run(train, scale))
            self.held.append(Run(held, scale, self.runs[-1].start))
            if sum(run.data.n_rows for run in self.held) >= ENOUGH_ROWS:
                break
        self.rows = sum(run.rows for run in self.held)

    def stage(self, grids: Sequence[Sequence[Grid]], rate: float, progress: Progress | None) -> Stage:
        """Boost each trial on its own `grids` until that stops helping, then go back to the best round."""
        everyone = [*self.runs, *self.held]
        best, best_scores = 0, [run.scores.copy() for run in everyone]
        totals, terms = [[run.total_loss() for run in self.held]], []
        losses = [sum(totals[0]) / self.rows]
        for rounds in zip(
            *(boosting(r, g, rate) for r, g in zip(self.runs, grids, strict=True)), strict=True
        ):
            for held, round_ in zip(self.held, rounds, strict=True):
                held.add(round_)
            terms.append([round_.stump.grid.indices for round_ in rounds])
            totals.append([run.total_loss() for run in self.held])
            losses.append(sum(totals[-1]) / self.rows)
            if losses[-1] < losses[best] * (1 - TOL) - 1e-5:
                best, best_scores = len(terms), [run.scores.copy() for run in everyone]
            if len(terms) >= min(best * 1.15 + PATIENCE, MAX_ROUNDS):
                break
            if progress:
                progress(len(terms) / (len(terms) + 300))
        for run, scores in zip(everyone, best_scores, strict=True):
            run.scores = scores
        worth = 1 / max(2 * losses[best], 1e-12) if self.runs[0].data.schema.is_numeric else 1.0
        spent, saved = Counter(), Counter()
        for chosen, before, after in zip(terms[:best], totals, totals[1:], strict=False):
            for term, earlier, later in zip(chosen, before, after, strict=True):
                spent[term] += 1 / len(self.runs)
                saved[term] += worth * (earlier - later)
        return Stage(losses[: best + 1], spent, saved)
