"""What gradient boosting keeps of its training: the rows and the rounds, from which the terms are summed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.objectives import Amounts
from infogain.models.gradient.rounds import Round
from infogain.models.gradient.terms import Term
from infogain.models.model import Cells


@dataclass(frozen=True, eq=False)
class History:
    """Inside the fit an amount is counted on `scale`, as `start` and the rounds' steps still are.

    `validation` is the trial runs' mean loss on their own left-out rows, after 0, 1, 2 … rounds.
    """

    data: Dataset
    scale: Amounts
    rate: float
    start: np.ndarray
    rounds: tuple[Round, ...]
    validation: np.ndarray

    @property
    def first_scores(self) -> np.ndarray:
        return self.scale.origin + self.scale.unit * self.start

    def tables(self, done: int) -> tuple[np.ndarray, tuple[Term, ...]]:
        """The baseline and the terms after so many rounds. Each term's mean is moved into the baseline."""
        by_grid: dict[tuple[int, ...], list[Round]] = {}
        for round_ in self.rounds[:done]:
            by_grid.setdefault(round_.stump.grid.indices, []).append(round_)
        baseline, terms = self.first_scores, []
        for rounds in by_grid.values():
            term, weights = self._summed(rounds)
            mean = term.effects.reshape(len(baseline), -1) @ weights.ravel() / weights.sum()
            baseline = baseline + mean
            terms.append(Term(term.indices, term.groups, (term.effects.T - mean).T, term.rows))
        return baseline, tuple(sorted(terms, key=lambda term: -term.strength))

    def stump(self, number: int) -> Term:
        """Round `number`, counted from 1, as a term with a group for each branch."""
        return self._summed([self.rounds[number - 1]])[0]

    def staged_scores(self, cells: Cells) -> Iterator[np.ndarray]:
        """After 0, 1, 2 … rounds, in one array that is reused."""
        scores = self.first_scores[:, None].repeat(cells.n_rows, axis=1)
        yield scores
        for number in range(1, len(self.rounds) + 1):
            scores += self.stump(number).of(cells)
            yield scores

    def _summed(self, rounds: Sequence[Round]) -> tuple[Term, np.ndarray]:
        """The rounds' steps as one term, where bins that no round parted are a group; and its weights."""
        grid = rounds[0].stump.grid
        effects = self.scale.unit * sum(round_.stump.spread(round_.steps) for round_ in rounds)
        effects, cells = np.reshape(effects, (-1, *grid.shape)), grid.cells(self.data)
        sizes = [np.bincount(cells, by_row, grid.size) for by_row in (self.data.repeats, self.data.weights)]
        masses, groups = np.reshape(sizes, (2, *grid.shape)), []
        for place, axis in enumerate(grid.axes):
            cuts = sorted({cut for round_ in rounds for cut in round_.stump.cuts_of(place)})
            firsts = axis.first_bins(cuts)
            effects, masses = effects.take(firsts, place + 1), np.add.reduceat(masses, firsts, place + 1)
            groups.append(axis.conditions(cuts))
        return Term(grid.indices, tuple(groups), effects, masses[0].astype(np.int64)), masses[1]
