"""Trial runs that each leave some rows out, to learn what helps on rows that they never saw."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.folds import folds, hold_out
from infogain.data.units import UnitRows
from infogain.errors import InputError
from infogain.information.objectives import Amounts
from infogain.models.gradient.rounds import GradientRound, Run, boosting
from infogain.models.gradient.stumps import BinGrid
from infogain.progress import Progress

MAX_ROUNDS = 3000
MOST_ROWS = 100_000  # The trials of a longer table run on a sample.
ENOUGH_LEFT_OUT = 3000
PATIENCE = 40
NEGLIGIBLE_SHARE, NEGLIGIBLE_NATS = 2e-4, 0.5  # Of the baseline's loss; and of log-likelihood.
# The log-likelihood that a stage must save, and each pair: the best of many looks gains by luck.
STAGE_PRICE, TERM_PRICE = 4.0, 1.0

Indices = tuple[int, ...]


class Stage(NamedTuple):
    """For each trial, the term that each round went to, and the loss that it saved on the left-out rows.

    Savings are shares of the mean over all the trials' left-out rows, and one of them is worth `nats`.
    """

    savings: list[list[tuple[Indices, float]]]
    nats: float

    def helpful(self, most: int) -> list[Indices]:
        """The terms that saved more than their price, best first."""
        saved: dict[Indices, float] = defaultdict(float)
        for trial in self.savings:
            for term, saving in trial:
                saved[term] += saving * self.nats
        return sorted((term for term in saved if saved[term] > TERM_PRICE), key=lambda t: -saved[t])[:most]

    def saved(self, terms: Collection[Indices]) -> np.ndarray:
        """The loss saved after each round spent on `terms`, for as many as a trial spent on average."""
        spent = [[saving for term, saving in trial if term in terms] for trial in self.savings]
        by_round = [sum(savings) for savings in zip_longest(*spent, fillvalue=0.0)]
        return np.cumsum(by_round)[: round(sum(map(len, spent)) / len(spent))]


class Trials:
    """Boosting runs on a few folds, each scored on the rows that it leaves out."""

    def __init__(self, data: Dataset, scale: Amounts) -> None:
        self.runs: list[Run] = []
        self.held: list[Run] = []
        enough = ENOUGH_LEFT_OUT * 3 / max(len(data.classes), 3)  # Each class makes a trial dearer.
        for train, held in _folds(data):
            self.runs.append(Run(train, scale))
            self.held.append(Run(held, scale, self.runs[-1].start))
            if sum(run.data.n_rows for run in self.held) >= enough:
                break
        self.rows = sum(run.rows for run in self.held)
        self.first_loss = sum(self._losses())

    def _losses(self) -> list[float]:
        return [run.total_loss() / self.rows for run in self.held]

    def _nats(self, loss: float) -> float:
        return self.rows * self.runs[0].loss.nats(loss)

    def stage(self, grids: Sequence[Sequence[BinGrid]], rate: float, progress: Progress | None) -> Stage:
        """Boost each trial on its own `grids` until that stops helping, then go back to the best round."""
        by_trial, done = [self._losses()], []
        least, best = [sum(by_trial[0])], 0
        before = [run.loss.by_row(run.wanted, run.scores) for run in self.held if run.data.units is not None]
        for rounds in zip(*map(boosting, self.runs, grids, [rate] * len(grids)), strict=True):
            for held, round_ in zip(self.held, rounds, strict=True):
                held.add(round_)
            done.append(rounds)
            by_trial.append(self._losses())
            if (loss := sum(by_trial[-1])) < least[-1]:
                best = len(done)
            least.append(min(loss, least[-1]))
            if self._has_stalled(least):
                break
            if progress:
                progress(len(done) / (len(done) + 300))
        self._undo(done[best:])
        nats = self._nats(least[-1]) / (self._design_effect(before) if before else 1)
        if (least[0] - least[-1]) * nats <= STAGE_PRICE:
            self._undo(done[:best])
            best = 0
        terms = [[round_.stump.grid.indices for round_ in rounds] for rounds in done[:best]]
        savings = -np.diff(by_trial[: best + 1], axis=0)
        trials = range(len(self.runs))
        return Stage([[(t[k], s[k]) for t, s in zip(terms, savings, strict=True)] for k in trials], nats)

    def _design_effect(self, before: Sequence[np.ndarray]) -> float:
        """How many times less the loss saved since `before` proves, for being saved on repeated units."""
        effects = []
        for run, losses in zip(self.held, before, strict=True):
            assert run.data.units is not None
            saved = losses - run.loss.by_row(run.wanted, run.scores)
            effects.append(UnitRows.of(run.data.units, saved, run.data.weights).design_effect())
        return float(np.mean(effects))

    def _has_stalled(self, least: list[float]) -> bool:
        window = PATIENCE + len(least) // 10
        if len(least) <= window:
            return False
        negligible = max(NEGLIGIBLE_SHARE * self.first_loss, NEGLIGIBLE_NATS / self._nats(least[-1]))
        return len(least) > MAX_ROUNDS or least[-window] - least[-1] <= negligible

    def _undo(self, done: Sequence[Sequence[GradientRound]]) -> None:
        for rounds in done:
            for run, held, round_ in zip(self.runs, self.held, rounds, strict=True):
                for rows in run, held:
                    rows.add(GradientRound(round_.stump, -round_.steps))


def _folds(data: Dataset) -> Iterator[tuple[Dataset, Dataset]]:
    """Folds of the rows: at random if their groups or dates allow none, and none if they are too few."""
    for rows in data, replace(data, fold_by=None):
        try:
            return folds(hold_out(rows, MOST_ROWS / len(rows))[1] if len(rows) > 1.5 * MOST_ROWS else rows)
        except InputError:
            continue
    return iter(())
