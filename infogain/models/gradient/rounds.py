"""Gradient boosting itself, as the textbook has it: residuals, a stump, a small Newton step."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.objectives import Amounts
from infogain.models.gradient.losses import loss_of
from infogain.models.gradient.stumps import BinGrid, Stump, first_best, stump_of
from infogain.progress import checkpoint_for

TEMPERATURE = 8.0  # A cut that gains this much less than another is drawn e times less often.
SLACK = 0.8  # A leader that is measured afresh wins with this share of the best earlier measure.
ROUNDS_PER_GRID = 3  # With the number of grids, the longest wait until all are measured again.
LESSON_ROWS = LESSON_GRIDS = 50
_MOST_CUTS = 4096
# With these added, the largest of some gains is a draw by the odds exp(gain).
_GUMBEL = np.random.default_rng(0).gumbel(size=2 * _MOST_CUTS)


class GradientRound(NamedTuple):
    """One round: a stump, and the `steps` (scores, *branches) that it adds to each branch's rows."""

    stump: Stump
    steps: np.ndarray


class Run:
    """Some rows and their scores so far. An amount is counted on `scale`, and weights are in rows."""

    def __init__(self, data: Dataset, scale: Amounts, start: np.ndarray | None = None) -> None:
        self.data, self.loss = data, loss_of(data.schema)
        checkpoint_for(2, len(data) * self.loss.n_scores)
        y = (data.y - scale.origin) / scale.unit if data.schema.is_numeric else data.y
        self.wanted, self.rows = self.loss.wanted(y), data.effective_rows()
        self.weights = None if data.weights is None else data.start_weights() * self.rows
        if start is None:
            start = self.loss.baseline(np.average(self.wanted, axis=1, weights=self.weights))
        self.start, self.scores = start, start[:, None].repeat(len(data), axis=1)
        self._cells: dict[BinGrid, np.ndarray] = {}

    def cells(self, grid: BinGrid) -> np.ndarray:
        if grid not in self._cells:
            self._cells[grid] = grid.cells(self.data)
        return self._cells[grid]

    def slopes(self) -> np.ndarray:
        """Each row's residual g and curvature h, times its weight, with the shape (2, scores, rows)."""
        checkpoint_for(5, self.scores.size)
        predicted, slopes = self.loss.predicted(self.scores), np.empty((2, *self.scores.shape))
        np.subtract(self.wanted, predicted, out=slopes[0])
        slopes[1] = self.loss.curvature(predicted)
        if self.weights is not None:
            slopes *= self.weights
        return slopes

    def add(self, round_: GradientRound) -> None:
        self.scores += round_.stump.spread(round_.steps).take(self.cells(round_.stump.grid), axis=1)

    def total_loss(self) -> float:
        checkpoint_for(2, self.scores.size)
        losses = self.loss.by_row(self.wanted, self.scores)
        return float(losses.sum() if self.weights is None else losses @ self.weights)


def boosting(run: Run, grids: Sequence[BinGrid], rate: float) -> Iterator[GradientRound]:
    """Add one stump a round to the scores of `run`, without end."""
    contest = Contest(run, grids)
    while True:
        stump = contest.winner(run.slopes())
        residuals, curvatures = stump.sums
        steps = rate * residuals / (curvatures + run.loss.damping)
        round_ = GradientRound(stump, run.loss.held_back(steps))
        run.add(round_)
        yield round_


class Contest:
    """Finds the attribute whose best stump gains the largest multiple of what luck would give it.

    Gains change slowly, so most rounds measure only the leaders again. The cut is drawn among those that
    gain nearly the most, which rounds a curve off where the rows cannot say just where it rises.
    A branch for each value would roughen it, so that stump needs a clear gain to win for the first time.
    A lesson's few rows have every attribute measured in every round, and take the best cut.
    """

    def __init__(self, run: Run, grids: Sequence[BinGrid]) -> None:
        self.run, self.grids = run, grids
        self.is_lesson = run.data.n_rows < LESSON_ROWS and len(grids) < LESSON_GRIDS
        self.promise, self.noise = np.zeros(len(grids)), 1.0
        self.entered: set[BinGrid] = set()
        self.turn = self.all_due = 0
        self.jitter = np.zeros(len(_GUMBEL))

    def measured(self, place: int, slopes: np.ndarray) -> Stump:
        grid, jitter = self.grids[place], self.jitter[self.turn * 1237 % _MOST_CUTS :]
        stump = stump_of(grid, grid.tally(self.run.cells(grid), slopes), self.run.loss.damping, jitter)
        gain = stump.gain / self.noise
        waits = grid.axes[0].by_value and grid not in self.entered
        is_barred = waits and gain < stump.clear_gain(self.run.loss.damping)
        self.promise[place] = -1 if is_barred else gain / grid.allowed
        return stump

    def measure_all(self, slopes: np.ndarray) -> dict[int, Stump]:
        self.noise = self.run.loss.noise(self.run.total_loss() / self.run.rows)
        if not self.is_lesson:
            self.jitter = _GUMBEL * (TEMPERATURE * self.noise)
            self.all_due = self.turn + 1 + min(self.turn // 3, ROUNDS_PER_GRID * len(self.grids))
        return {place: self.measured(place, slopes) for place in range(len(self.grids))}

    def winner(self, slopes: np.ndarray) -> Stump:
        self.turn += 1
        fresh = self.measure_all(slopes) if self.turn >= self.all_due else {}
        while (place := first_best(self.promise)) not in fresh:
            fresh[place] = self.measured(place, slopes)
            if self.promise[place] >= SLACK * self.promise.max():
                break
        self.entered.add(self.grids[place])
        return fresh[place]
