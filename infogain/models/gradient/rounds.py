"""Gradient boosting itself, as the textbook has it: residuals, a stump, a small Newton step."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.objectives import Amounts
from infogain.models.gradient.losses import Link, loss_of
from infogain.models.gradient.stumps import BinGrid, Stump, first_best, stump_of
from infogain.progress import checkpoint_for

TEMPERATURE = 8.0  # A cut that gains this much less than another is drawn e times less often.
SLACK = 0.8  # A leader that is measured afresh wins with this share of the best earlier measure.
WAIT = 1 / 3
ROUNDS_PER_GRID = 3  # With the number of grids, the longest wait until all are measured again.
STREAK_ROWS = 500  # Fewer rows are read again in every round.
STREAK_SLACK = 0.4  # A streak goes on while its grid has this share of the leader's gain.
FADING = 0.8  # The share of its gain that a grid is taken to keep after the last round of a full streak.
STREAK_STEP, LONGEST_STREAK = 1.6, 8  # The most that its learning rates add up to, and its most rounds.
LESSON_ROWS = LESSON_GRIDS = 50
_MOST_CUTS = 4096
# With these added, the largest of some gains is a draw by the odds exp(gain).
_GUMBEL = np.random.default_rng(0).gumbel(size=2 * _MOST_CUTS)


class GradientRound(NamedTuple):
    """One round: a stump, and the `steps` (scores, *branches) that it adds to each branch's rows.

    It `follows` in a streak if its sums were worked out from those of the round before.
    """

    stump: Stump
    steps: np.ndarray
    follows: bool = False


class Streak(NamedTuple):
    """Rounds in a row on one `grid`, and the `effects` (scores, cells) that they add up to."""

    rounds: list[GradientRound]
    grid: BinGrid
    effects: np.ndarray


def scale_of(data: Dataset, link: Link) -> Amounts:
    """What a fit counts an amount in: standard deviations from the mean, or under a log multiples of it."""
    if not data.schema.is_numeric:
        return Amounts()
    scale = Amounts().rescaled(data.y, data.weights)
    return Amounts(0.0, scale.origin or 1.0) if link == "log" else scale


class Run:
    """Some rows and their scores so far. An amount is counted on `scale`, and weights are in rows."""

    def __init__(self, data: Dataset, scale: Amounts, link: Link, start: np.ndarray | None = None) -> None:
        self.data, self.scale, self.link, self.loss = data, scale, link, loss_of(data.schema, link)
        checkpoint_for(2, len(data) * self.loss.n_scores)
        y = (data.y - scale.origin) / scale.unit if data.schema.is_numeric else data.y
        self.wanted, self.rows = self.loss.wanted(y), data.effective_rows()
        self.weights = None if data.weights is None else data.start_weights() * self.rows
        if start is None:
            start = self.loss.baseline(np.average(self.wanted, axis=1, weights=self.weights))
        self.start, self.scores = start, start[:, None].repeat(len(data), axis=1)
        self._cells: dict[BinGrid, np.ndarray] = {}
        self.held_effects: dict[BinGrid, np.ndarray] = {}

    def cells(self, grid: BinGrid) -> np.ndarray:
        if grid not in self._cells:
            self._cells[grid] = grid.cells(self.data)
        return self._cells[grid]

    def slopes(self) -> np.ndarray:
        """Each row's residual g and curvature h, times its weight, with the shape (2, scores, rows)."""
        checkpoint_for(5, self.scores.size)
        slopes = self.loss.slopes(self.wanted, self.scores)
        if self.weights is not None:
            slopes *= self.weights
        return slopes

    def add(self, grid: BinGrid, effects: np.ndarray) -> None:
        """Add to each row's scores the `effects` (scores, cells) of its cell."""
        self.scores += effects.take(self.cells(grid), axis=1)
        if grid.is_held:
            self.held_effects[grid] = self.held_effects.get(grid, 0.0) + effects

    def add_rounds(self, rounds: Iterable[GradientRound], sign: int = 1) -> None:
        """Add the rounds' steps to the scores, or with a `sign` of -1 take them off again."""
        for grid, effects in by_grid(rounds).items():
            self.add(grid, sign * effects)

    def shortfall(self) -> float:
        """Under a log link, what each score lacks for the predictions to add up to the real total."""
        if self.link != "log" or not self.wanted.any():
            return 0.0
        real, said = (np.average(v[0], weights=self.weights) for v in (self.wanted, np.exp(self.scores)))
        return float(np.log(real / said))

    def total_loss(self) -> float:
        checkpoint_for(2, self.scores.size)
        losses = self.loss.by_row(self.wanted, self.scores)
        return float(losses.sum() if self.weights is None else losses @ self.weights)


def by_grid(rounds: Iterable[GradientRound]) -> dict[BinGrid, np.ndarray]:
    """The rounds' steps, summed for each grid, with the shape (scores, cells)."""
    sums: dict[BinGrid, np.ndarray] = {}
    for round_ in rounds:
        grid, steps = round_.stump.grid, round_.stump.spread(round_.steps)
        sums[grid] = sums[grid] + steps if grid in sums else steps
    return sums


def longest_streak(rows: int, rate: float) -> int:
    """The most rounds that may share one pass over so many rows."""
    return int(np.clip(STREAK_STEP / rate, 1, LONGEST_STREAK)) if rows >= STREAK_ROWS else 1


def boosting(
    run: Run,
    grids: Sequence[BinGrid],
    rate: float,
    longest: int = 1,
    rounds: int = sys.maxsize,
    wait: float = WAIT,
) -> Iterator[Streak]:
    """Add one stump a round to the scores of `run`, and yield the rounds in streaks of up to `longest`.

    A streak stays with one grid while that is near the lead. It reads the rows once, and works out each
    later round's sums from those of the round before. All the grids are measured again once the number of
    streaks has grown by the share `wait`.
    """
    contest, loss = Contest(run, grids, rate, wait), run.loss
    while rounds:
        place, stump = contest.winner(run.slopes())
        streak: list[GradientRound] = []
        added: Any = 0.0
        while True:
            residuals, curvatures = stump.sums
            full = residuals / (curvatures + loss.damping) if stump.held is None else stump.held
            steps = loss.held_back(rate * full)
            streak.append(GradientRound(stump, steps, bool(streak)))
            added = added + (by_cell := stump.spread(steps))
            if longest == 1:
                break
            if len(streak) == min(longest, rounds):
                contest.promise[place] *= FADING
                break
            stump = contest.after(place, by_cell, added)
            if not contest.is_near_lead(place, STREAK_SLACK):
                break
        run.add(stump.grid, added)
        rounds -= len(streak)
        yield Streak(streak, stump.grid, added)


class Contest:
    """Finds the attribute whose best stump gains the largest multiple of what luck would give it.

    Gains change slowly, so most rounds measure only the leaders again. The cut is drawn among those that
    gain nearly the most, which rounds a curve off where the rows cannot say just where it rises.
    A branch for each value would roughen it, so that stump needs a clear gain to win for the first time.
    A lesson's few rows have every attribute measured in every round, and take the best cut.
    """

    def __init__(self, run: Run, grids: Sequence[BinGrid], rate: float, wait: float = WAIT) -> None:
        self.run, self.grids, self.rate, self.wait = run, grids, rate, wait
        self.is_lesson = run.data.n_rows < LESSON_ROWS and len(grids) < LESSON_GRIDS
        self.promise, self.noise = np.zeros(len(grids)), 1.0
        self.entered: set[BinGrid] = set()
        self.tallies: dict[int, np.ndarray] = {}
        self.turn = self.draw = self.all_due = 0
        self.jitter = np.zeros(len(_GUMBEL))

    def measured(self, place: int, slopes: np.ndarray) -> Stump:
        grid = self.grids[place]
        return self._judged(place, grid.tally(self.run.cells(grid), slopes))

    def after(self, place: int, steps: np.ndarray, added: np.ndarray) -> Stump:
        """A grid's next stump once its cells have taken `steps`, found without reading the rows.

        `added` is the sum of the streak's steps, which the run has yet to take.
        """
        sums = self.tallies[place]
        self.draw += 1
        return self._judged(place, self.run.loss.moved(sums, steps.reshape(sums.shape[1:])), added)

    def _room(self, grid: BinGrid, added: np.ndarray | float) -> np.ndarray | float:
        """For each cut of one held attribute, the full step that would take back all of its rise so far."""
        if len(grid.axes) == 2:
            return 0.0
        effects = np.zeros((1, *grid.shape)) + self.run.held_effects.get(grid, 0.0) + added
        return np.maximum(grid.axes[0].direction * np.diff(effects[:, : grid.axes[0].values]), 0) / self.rate

    def _judged(self, place: int, sums: np.ndarray, added: np.ndarray | float = 0.0) -> Stump:
        grid = self.grids[place]
        jitter = None if self.is_lesson else self.jitter[self.draw * 1237 % _MOST_CUTS :]
        self.tallies[place] = sums
        stump = stump_of(
            grid, sums, self.run.loss.damping, jitter, self._room(grid, added) if grid.is_held else 0.0
        )
        gain = stump.gain / self.noise
        waits = grid.axes[0].by_value and grid not in self.entered
        is_barred = waits and gain < stump.clear_gain(self.run.loss.damping)
        self.promise[place] = -1 if is_barred else gain / grid.allowed
        return stump

    def is_near_lead(self, place: int, slack: float) -> bool:
        return self.promise.item(place) >= slack * self.promise.item(self.promise.argmax())

    def measure_all(self, slopes: np.ndarray) -> dict[int, Stump]:
        is_amount = self.run.data.schema.is_numeric  # For classes the noise is always 1.
        if is_amount:
            self.noise = self.run.loss.noise(self.run.total_loss() / self.run.rows)
        if not self.is_lesson:
            if is_amount or not self.all_due:
                self.jitter = _GUMBEL * (TEMPERATURE * self.noise)
            self.all_due = self.turn + 1 + min(int(self.turn * self.wait), ROUNDS_PER_GRID * len(self.grids))
        return {place: self.measured(place, slopes) for place in range(len(self.grids))}

    def winner(self, slopes: np.ndarray) -> tuple[int, Stump]:
        """The place of the grid that wins this round, and its stump."""
        self.turn, self.draw = self.turn + 1, self.draw + 1
        fresh = self.measure_all(slopes) if self.turn >= self.all_due else {}
        while (place := first_best(self.promise)) not in fresh:
            fresh[place] = self.measured(place, slopes)
            if self.is_near_lead(place, SLACK):
                break
        self.entered.add(self.grids[place])
        return place, fresh[place]
