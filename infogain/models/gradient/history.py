"""What gradient boosting keeps of its training: the rows and the rounds, from which the terms are summed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.objectives import Amounts
from infogain.models.gradient.losses import Link
from infogain.models.gradient.rounds import Contest, GradientRound, Run
from infogain.models.gradient.stumps import BinGrid
from infogain.models.gradient.terms import Term
from infogain.models.model import Cells
from infogain.progress import checkpoint_for


class Rival(NamedTuple):
    """A candidate for a round: the `gain` of its best stump, and what is `allowed` for luck."""

    grid: BinGrid
    gain: float
    allowed: float


class Replay(NamedTuple):
    """One round, in the target's own units. Rows' arrays have the shape (scores, rows).

    `sums` holds G and H with the shape (2, scores, *groups of the stump). `rivals` come best first, each
    at its best cut. `chosen` is the round's own stump, whose cut may have been drawn. Their gains are those
    of the sums divided by `noise`: the residuals' variance for an amount, and else 1. Under a log link,
    the sums and the noise are in multiples of the mean amount.
    """

    stump: Term
    sums: np.ndarray
    wanted: np.ndarray
    before: np.ndarray
    after: np.ndarray
    rivals: list[Rival]
    chosen: Rival
    noise: float


@dataclass(eq=False)
class History:
    """The training rows and the rounds of a fit, from which any stage of it can be worked out.

    Inside the fit an amount is counted on `scale`, as `start` and the rounds' steps still are. `stages` has
    each stage's competing grids and its number of rounds. `validation` is the trial runs' mean loss on their
    own left-out rows after 0, 1, 2 … rounds; it is empty where the number of rounds was given. Under a log
    link, `shortfall` is added to the baseline after the last round, so that the total is the real one.
    """

    data: Dataset
    scale: Amounts
    rate: float
    start: np.ndarray
    rounds: tuple[GradientRound, ...]
    stages: tuple[tuple[list[BinGrid], int], ...]
    validation: np.ndarray
    link: Link = "identity"
    shortfall: float = 0.0

    @cached_property
    def places(self) -> dict[tuple[int, ...], list[int]]:
        """For each attribute or pair, the numbers of the rounds that went to it, counted from 0."""
        places: dict[tuple[int, ...], list[int]] = {}
        for number, round_ in enumerate(self.rounds):
            places.setdefault(round_.stump.grid.indices, []).append(number)
        return places

    @property
    def first_scores(self) -> np.ndarray:
        return self.start + math.log(self.scale.unit) if self.link == "log" else self._in_units(self.start)

    @property
    def _step_unit(self) -> float:
        """What a round's step is multiplied by, to give an effect of the model."""
        return 1.0 if self.link == "log" else self.scale.unit

    def _in_units(self, values: np.ndarray) -> np.ndarray:
        return self.scale.origin + self.scale.unit * values

    def tables(self, done: int | None = None) -> tuple[np.ndarray, tuple[Term, ...]]:
        """The baseline and the terms, strongest first. Each term's mean is moved into the baseline.

        After only `done` rounds the terms are the final ones, with the effects that they had by then.
        """
        found = [self._centred(indices, done) for indices in self.places]
        baseline = sum(
            (mean for _, mean in found), self.first_scores + (self.shortfall if done is None else 0)
        )
        return baseline, tuple(sorted((term for term, _ in found), key=lambda term: -term.strength))

    def term(self, indices: tuple[int, ...], done: int) -> Term:
        return self._centred(indices, done)[0]

    def _centred(self, indices: tuple[int, ...], done: int | None) -> tuple[Term, np.ndarray]:
        own = self.places[indices]
        taken = len(own) if done is None else int(np.searchsorted(own, done))
        term, weights = self._summed([self.rounds[number] for number in own], taken)
        mean = term.effects.reshape(len(self.start), -1) @ weights.ravel() / weights.sum()
        return replace(term, effects=(term.effects.T - mean).T), mean

    def stump(self, number: int) -> Term:
        """Round `number`, counted from 1, as a term with a group for each branch."""
        return self._summed([self.rounds[number - 1]], 1)[0]

    def staged_scores(self, cells: Cells) -> Iterator[np.ndarray]:
        """The rows' scores after 0, 1, 2 … rounds, in one array that is reused."""
        checkpoint_for(4, len(self.start) * cells.n_rows)
        scores = self.first_scores[:, None].repeat(cells.n_rows, axis=1)
        yield scores
        for number in range(1, len(self.rounds) + 1):
            scores += self.stump(number).of(cells)
            yield scores

    def losses(self) -> dict[str, np.ndarray]:
        """The loss curves, after 0, 1, 2 … rounds: log loss, root mean squared error or deviance."""
        run = Run(self.data, self.scale, self.link)
        training = [run.total_loss()]
        for round_ in self.rounds:
            run.add_rounds([round_])
            training.append(run.total_loss())
        curves = {"Training": np.array(training) / run.rows, "Validation": np.maximum(self.validation, 0)}
        return {name: self._as_shown(curve) for name, curve in curves.items() if len(curve)}

    def _as_shown(self, losses: np.ndarray) -> np.ndarray:
        if not self.data.schema.is_numeric:
            return losses
        return self.scale.unit * (2 * losses if self.link == "log" else np.sqrt(losses))

    def replay(self, number: int) -> Replay:
        """Work round `number`, counted from 1, out again with all that it compared."""
        run, round_, stump = (
            Run(self.data, self.scale, self.link),
            self.rounds[number - 1],
            self.stump(number),
        )
        run.add_rounds(self.rounds[: number - 1])
        contest = Contest(run, self.stages[number > self.stages[0][1]][0], self.rate)
        contest.entered = {done.stump.grid for done in self.rounds[:number]}
        measured = contest.measure_all(run.slopes())
        stumps = [found for at, found in measured.items() if contest.promise[at] >= 0]
        rivals = [Rival(found.grid, found.gain / contest.noise, found.grid.allowed) for found in stumps]
        rivals.sort(key=lambda rival: -rival.gain / rival.allowed)

        grid, sums = round_.stump.grid, round_.stump.sums
        gain = round_.stump.own_gain(run.loss.damping) / contest.noise
        chosen, noise = Rival(grid, gain, grid.allowed), contest.noise * self._step_unit**2
        for place, axis in enumerate(grid.axes):
            if axis.is_cut and axis.values == 1:  # A value and blanks: the second branch is empty.
                sums = np.delete(sums, 1, place + 2)
        checkpoint_for(5, run.scores.size)
        before = self._in_units(run.loss.predicted(run.scores))
        run.add_rounds([round_])
        after = self._in_units(run.loss.predicted(run.scores))
        sums = np.array([self._step_unit * sums[0], sums[1]])
        return Replay(stump, sums, self._in_units(run.wanted), before, after, rivals, chosen, noise)

    def _summed(self, rounds: Sequence[GradientRound], taken: int) -> tuple[Term, np.ndarray]:
        """The first `taken` rounds as a term, and its groups' weights. Bins never parted are one group."""
        grid = rounds[0].stump.grid
        size, cells = math.prod(grid.shape), grid.cells(self.data)
        nothing = np.zeros((len(self.start), size))
        added = sum((stump.spread(steps) for stump, steps, _ in rounds[:taken]), nothing)
        effects, groups = self._step_unit * added.reshape(-1, *grid.shape), []
        sizes = [np.bincount(cells, by_row, size) for by_row in (self.data.repeats, self.data.weights)]
        masses = np.reshape(sizes, (2, *grid.shape))
        for place, axis in enumerate(grid.axes):
            if axis.direction:  # Rounding must not leave the least dip.
                values = np.moveaxis(effects, place + 1, 0)[: axis.values]
                values[:] = axis.direction * np.maximum.accumulate(axis.direction * values)
            cuts = sorted({cut for round_ in rounds for cut in round_.stump.cuts_of(place)})
            firsts = axis.first_bins(cuts)
            effects, masses = effects.take(firsts, place + 1), np.add.reduceat(masses, firsts, place + 1)
            groups.append(axis.conditions(cuts))
        return Term(grid.indices, tuple(groups), effects, masses[0].astype(np.int64)), masses[1]
