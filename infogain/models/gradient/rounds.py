"""Gradient boosting itself, as the textbook has it: residuals, a stump, a small Newton step."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.objectives import Amounts
from infogain.models.gradient.losses import loss_of
from infogain.models.gradient.stumps import Grid, Stump, best_stump

SUB, POW = 0, 1
LONGEST_STEP = 1.0  # In log-odds. Where a class is very rare, Newton's step would overshoot.


class Round(NamedTuple):
    """`steps`, of shape (scores, *branches), is what the round adds to the scores of each branch's rows."""

    stump: Stump
    steps: np.ndarray


class Run:
    """Some rows and their scores so far. An amount is counted on `scale`, and weights are in rows."""

    def __init__(self, data: Dataset, scale: Amounts, start: np.ndarray | None = None) -> None:
        self.data, self.loss = data, loss_of(data.schema)
        self.wanted = self.loss.wanted(
            (data.y - scale.origin) / scale.unit if data.schema.is_numeric else data.y
        )
        self.rows = data.effective_rows()
        self.weights = None if data.weights is None else data.start_weights() * self.rows
        if start is None:
            start = self.loss.baseline(np.average(self.wanted, axis=1, weights=self.weights))
        self.start, self.scores = start, start[:, None].repeat(len(data), axis=1)
        self._cells: dict[Grid, np.ndarray] = {}

    def cells(self, grid: Grid) -> np.ndarray:
        if grid not in self._cells:
            self._cells[grid] = grid.cells(self.data)
        return self._cells[grid]

    def slopes(self) -> np.ndarray:
        """Each row's residual g and curvature h, times its weight, with the shape (2, scores, rows)."""
        predicted, slopes = self.loss.predicted(self.scores), np.empty((2, *self.scores.shape))
        np.subtract(self.wanted, predicted, out=slopes[0])
        slopes[1] = self.loss.curvature(predicted)
        if self.weights is not None:
            slopes *= self.weights
        return slopes

    def add(self, round_: Round) -> None:
        self.scores += round_.stump.spread(round_.steps).take(self.cells(round_.stump.grid), axis=1)

    def total_loss(self) -> float:
        losses = self.loss.by_row(self.wanted, self.scores)
        return float(losses.sum() if self.weights is None else losses @ self.weights)


def boosting(run: Run, grids: Sequence[Grid], rate: float) -> Iterator[Round]:
    """Add one stump a round to the scores of `run`, without end."""
    contest, damping = _Contest(run, grids), run.loss.damping
    while True:
        stump = contest.winner(run.slopes())
        residuals, curvatures = stump.sums
        steps = rate * residuals / (curvatures + damping)
        round_ = Round(
            stump, steps if run.data.schema.is_numeric else steps.clip(-LONGEST_STEP, LONGEST_STEP)
        )
        run.add(round_)
        yield round_


class _Contest:
    """Finds the stump whose gain is the largest multiple of what luck would give its attribute.

    Gains change slowly, so most rounds measure only the leaders again, until one that is fresh still leads.
    """

    def __init__(self, run: Run, grids: Sequence[Grid]) -> None:
        self.run, self.grids = run, grids
        self.promise, self.turns, self.all_due = np.zeros(len(grids)), count(), 0

    def winner(self, slopes: np.ndarray) -> Stump:
        turn, fresh = next(self.turns), {}
        if turn >= self.all_due:
            self.promise[:] = np.inf
            self.noise = (
                float((slopes[0] ** 2).sum() / slopes[1].sum()) if self.run.data.schema.is_numeric else 1.0
            )
            self.all_due = turn + 1 + min(turn // 4, 2 * len(self.grids))
        while (place := int(self.promise.argmax())) not in fresh:
            grid = self.grids[place]
            fresh[place] = best_stump(
                grid, grid.tally(self.run.cells(grid), slopes), self.run.loss.damping, turn, self.noise
            )
            self.promise[place] = (fresh[place].gain / self.noise - SUB * grid.allowed) / grid.allowed**POW
        return fresh[place]
