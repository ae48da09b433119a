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
from infogain.models.gradient.losses import Link
from infogain.models.gradient.rounds import (
    STREAK_ROWS,
    WAIT,
    GradientRound,
    Run,
    Streak,
    boosting,
    longest_streak,
    scale_of,
)
from infogain.models.gradient.stumps import BinGrid
from infogain.progress import Progress

MAX_ROUNDS = 3000
MOST_ROWS = 100_000  # The trials of a longer table run on a sample.
ENOUGH_LEFT_OUT = 3000
PATIENCE, PATIENT_STREAKS = 40, 10  # The rounds without progress that end a trial; or as many streaks.
NEGLIGIBLE_SHARE, NEGLIGIBLE_NATS = 2e-4, 0.5  # Of the baseline's loss; and of log-likelihood.
CATCHING_UP = 0.05  # The share of its gap to a rival that a trial must close in those rounds.
# The log-likelihood that a stage must save, and each pair: the best of many looks gains by luck.
STAGE_PRICE, TERM_PRICE = 4.0, 1.0

Indices = tuple[int, ...]
Parts = Sequence[tuple[Dataset, Dataset]]  # For each trial, the rows that it fits and those it leaves out.


class Pace(NamedTuple):
    """How trials run: on so many `folds`, at the learning rate times `haste`.

    Each of their rounds `stands_for` so many of the final fit's. `wait` is that of `boosting`.
    """

    folds: int = 5
    haste: int = 1
    stands_for: int = 1
    wait: float = WAIT


USUAL = Pace()
# On few rows, a round costs much the same however few they are, so these trials save on rounds. A step twice
# as long stands for three rounds, since the final fit has half as many rows again and can use more.
QUICK = Pace(folds=3, haste=2, stands_for=3, wait=2)
QUICK_SCORES, QUICK_RATE = 7500, 0.25  # The most rows times scores, and the highest learning rate, for them.
QUICK_ROWS = 4000  # More rows can support weaker pairs, which quick trials overlook.


def pace_for(data: Dataset, rate: float) -> Pace:
    scores = data.n_rows * (len(data.classes) if len(data.classes) > 2 else 1)
    is_middling = STREAK_ROWS <= data.n_rows <= QUICK_ROWS and scores <= QUICK_SCORES
    return QUICK if is_middling and rate <= QUICK_RATE else USUAL


class LeftOut(NamedTuple):
    """The places of the `rows` that trials left out, how often each counts, and the amounts `predicted`."""

    rows: np.ndarray
    repeats: np.ndarray | None
    predicted: np.ndarray


class Stage(NamedTuple):
    """For each trial, the term that each round went to, and the loss that it saved on the left-out rows.

    Savings are shares of the mean over all the trials' left-out rows, and one of them is worth `nats`.
    """

    savings: list[list[tuple[Indices, float]]]
    nats: float

    def helpful(self) -> list[Indices]:
        """The terms that saved more than their price, best first."""
        saved: dict[Indices, float] = defaultdict(float)
        for trial in self.savings:
            for term, saving in trial:
                saved[term] += saving * self.nats
        return sorted((term for term in saved if saved[term] > TERM_PRICE), key=lambda t: -saved[t])

    def saved(self, terms: Collection[Indices]) -> np.ndarray:
        """The loss saved after each round spent on `terms`, for as many as a trial spent on average."""
        spent = [[saving for term, saving in trial if term in terms] for trial in self.savings]
        by_round = [sum(savings) for savings in zip_longest(*spent, fillvalue=0.0)]
        return np.cumsum(by_round)[: round(sum(map(len, spent)) / len(spent))]


class _Course:
    """One trial's rounds in one stage, and its loss on the left-out rows after 0, 1, 2 … of them."""

    def __init__(self, run: Run, held: Run, streaks: Iterator[Streak]) -> None:
        self.run, self.held, self.streaks = run, held, streaks
        self.rounds: list[GradientRound] = []
        self.losses = [held.total_loss()]

    def loss_after(self, count: int) -> float:
        """The loss after `count` rounds, which are run if need be. A streak's rounds share what it saves."""
        while len(self.rounds) < count:
            streak, grid, effects = next(self.streaks)
            self.held.add(grid, effects)
            last, loss = self.losses[-1], self.held.total_loss()
            self.losses += [loss + (last - loss) * left / len(streak) for left in range(len(streak))[::-1]]
            self.rounds += streak
        return self.losses[count]

    def go_back_to(self, count: int) -> None:
        for rows in self.run, self.held:
            rows.add_rounds(self.rounds[count:], -1)
        del self.rounds[count:], self.losses[count + 1 :]

    def savings(self, rows: float, stands_for: int) -> list[tuple[Indices, float]]:
        """For each round of the final fit that these stand for, its term and its share of the loss saved."""
        saved = zip(self.rounds, (-np.diff(self.losses) / (rows * stands_for)).tolist(), strict=True)
        return [(round_.stump.grid.indices, s) for round_, s in saved for _ in range(stands_for)]


class Trials:
    """Boosting runs on a few folds, each scored on the rows that it leaves out."""

    def __init__(self, data: Dataset, parts: Parts, link: Link, pace: Pace = USUAL) -> None:
        self.data, self.link, self.scale, self.pace = data, link, scale_of(data, link), pace
        self.runs = [Run(train, self.scale, link) for train, _ in parts]
        self.held = [
            Run(held, self.scale, link, r.start) for (_, held), r in zip(parts, self.runs, strict=True)
        ]
        self.rows = sum(run.rows for run in self.held)
        self.first_loss = sum(run.total_loss() / self.rows for run in self.held)

    def _nats(self, loss: float) -> float:
        return self.rows * self.runs[0].loss.nats(loss)

    def stage(
        self,
        grids: Sequence[Sequence[BinGrid]],
        rate: float,
        progress: Progress | None,
        rival: float = np.inf,
    ) -> Stage:
        """Boost each trial on its own `grids` until that stops helping, then go back to the best round.

        It stops sooner if it is far behind a `rival` loss, and is hardly catching up.
        """
        _, haste, stands_for, wait = self.pace
        longest = longest_streak(self.data.n_rows, rate)
        patience = max(PATIENCE, PATIENT_STREAKS * longest) // stands_for
        courses = [
            _Course(run, held, boosting(run, own, rate * haste, longest // haste, wait=wait))
            for run, held, own in zip(self.runs, self.held, grids, strict=True)
        ]
        before = [run.loss.by_row(run.wanted, run.scores) for run in self.held if run.data.units is not None]
        least: list[float] = []
        best = 0
        while not self._has_stalled(least, patience, rival):
            done = len(least)
            loss = sum(course.loss_after(done) for course in courses) / self.rows
            if not least or loss < least[-1]:
                best = done
            least.append(loss if best == done else least[-1])
            if progress:
                progress(done / (done + 300 / stands_for))
        for course in courses:
            course.go_back_to(best)
        nats = self._nats(least[-1]) / (self._design_effect(before) if before else 1)
        if (least[0] - least[-1]) * nats <= STAGE_PRICE:
            for course in courses:
                course.go_back_to(0)
        return Stage([course.savings(self.rows, stands_for) for course in courses], nats)

    def left_out(self) -> LeftOut:
        """The amounts that the trials now predict for the rows that they left out."""
        scores = [held.scores[0] + run.shortfall() for run, held in zip(self.runs, self.held, strict=True)]
        predicted = self.scale.origin + self.scale.unit * self.runs[0].loss.predicted(np.concatenate(scores))
        parts, order = [held.data for held in self.held], np.argsort(self.data.positions, kind="stable")
        places = self.data.positions.searchsorted(np.concatenate([p.positions for p in parts]), sorter=order)
        repeats = [part.repeats for part in parts if part.repeats is not None]
        return LeftOut(order[places], np.concatenate(repeats) if repeats else None, predicted)

    def squared_error(self, non_negative: bool) -> float:
        """The mean squared error of `left_out`. With `non_negative`, a prediction below 0 counts as 0."""
        rows, repeats, predicted = self.left_out()
        weights = repeats if repeats is not None or self.data.weights is None else self.data.weights[rows]
        errors = self.data.y[rows] - (np.maximum(predicted, 0) if non_negative else predicted)
        return float(np.average(errors**2, weights=weights))

    def _design_effect(self, before: Sequence[np.ndarray]) -> float:
        """How many times less the loss saved since `before` proves, for being saved on repeated units."""
        effects = []
        for run, losses in zip(self.held, before, strict=True):
            assert run.data.units is not None
            saved = losses - run.loss.by_row(run.wanted, run.scores)
            effects.append(UnitRows.of(run.data.units, saved, run.data.weights).design_effect())
        return float(np.mean(effects))

    def _has_stalled(self, least: list[float], patience: int, rival: float) -> bool:
        window = patience + len(least) // 10
        if len(least) <= window:
            return False
        negligible = max(NEGLIGIBLE_SHARE * self.first_loss, NEGLIGIBLE_NATS / self._nats(least[-1]))
        negligible = max(negligible, CATCHING_UP * (least[-1] - rival))
        return len(least) > MAX_ROUNDS / self.pace.stands_for or least[-window] - least[-1] <= negligible


def trial_parts(data: Dataset, pace: Pace = USUAL) -> Parts:
    """As many folds as it takes to leave enough rows out. Each class makes a trial dearer."""
    parts, enough = [], ENOUGH_LEFT_OUT * 3 / max(len(data.classes), 3)
    for part in _folds(data, pace.folds):
        parts.append(part)
        if sum(held.n_rows for _, held in parts) >= enough:
            break
    return parts


def _folds(data: Dataset, count: int) -> Iterator[tuple[Dataset, Dataset]]:
    """Folds of the rows: at random if their groups or dates allow none, and none if they are too few."""
    data = data.with_fixed_words()  # The trials share the final fit's grids.
    for rows in data, replace(data, fold_by=None):
        try:
            is_long = len(rows) > 1.5 * MOST_ROWS
            return folds(hold_out(rows, MOST_ROWS / len(rows))[1] if is_long else rows, count)
        except InputError:
            continue
    return iter(())
