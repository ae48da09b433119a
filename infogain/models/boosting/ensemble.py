"""An AdaBoost model: its rounds, and their vote."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.schema import Schema
from infogain.errors import InputError
from infogain.information import measures
from infogain.models.boosting.rounds import Round, WeightHistory
from infogain.models.model import Cells, Model, required
from infogain.models.reasons import strongest
from infogain.progress import checkpoint_for

if TYPE_CHECKING:
    from infogain.models.sql import Rules, SqlWriter

Ending = Literal["rounds", "perfect", "chance", "validation", "stuck"]

# Each later class is marked down by this much, so that a tie goes to the first in NumPy and in SQL alike.
TIE_BREAK = 1e-9
_LEAST_SHARE = 1e-100  # Stands for 0, which has no logarithm.


class Vote:
    """Some rows' running vote. `sums` holds each class's alphas so far, with shape (classes, rows)."""

    def __init__(self, classes: int, cells: Cells) -> None:
        checkpoint_for(4, classes * cells.n_rows)
        self.cells, self.sums = cells, np.zeros((classes, cells.n_rows))

    def add(self, round_: Round) -> None:
        self.sums[round_.voter.class_indices(self.cells), np.arange(self.cells.n_rows)] += round_.alpha

    def winners(self) -> np.ndarray:
        """The index of the leading class for each row."""
        if len(self.sums) == 2:  # Several times faster than argmax down the short axis.
            return (self.sums[1] - TIE_BREAK > self.sums[0]).view(np.uint8)
        return (self.sums - TIE_BREAK * np.arange(len(self.sums))[:, None]).argmax(axis=0)


class Ensemble(Model):
    """An AdaBoost model, as `boost` gives it: a weighted vote of small trees. It never changes.

    Attributes
    ----------
    rounds : tuple of Round
        Each round's `learner`, its weighted `error`, and `alpha`, the size of its vote.
    stop_reason : str
        Why there are no more rounds.
    start : ndarray
        Each class's share of the weight before the first round.
    """

    kind = "boosting"

    def __init__(
        self,
        schema: Schema,
        rounds: tuple[Round, ...],
        totals: np.ndarray,
        start: np.ndarray,
        ending: Ending,
        stop_reason: str,
        history: WeightHistory | None = None,
    ) -> None:
        self.schema, self.rounds, self.totals, self.start = schema, rounds, totals, start
        self.ending, self.stop_reason, self.history = ending, stop_reason, history
        self.used = tuple(sorted({index for round_ in rounds for index in round_.voter.used}))

    def __repr__(self) -> str:
        return f"Ensemble({len(self.rounds)} rounds, target={self.schema.target!r})"

    @property
    def data(self) -> Dataset:
        """The rows that the learners were fitted on."""
        return required(self.history).data

    def without_history(self) -> "Ensemble":
        schema = self.schema.only(self.used)
        rounds = tuple(replace(r, voter=r.learner.without_history(schema)) for r in self.rounds)
        return Ensemble(schema, rounds, self.totals, self.start, self.ending, self.stop_reason)

    def known_settings(self) -> dict[str, Any]:
        if not self.rounds:
            return {}
        tree = self.rounds[0].learner.settings
        shape = {"depth": tree.max_depth or 1, "criterion": tree.criterion, "branches": tree.branches}
        return {"rounds": len(self.rounds), **shape}

    def weights(self, t: int) -> np.ndarray:
        """The training rows' weights after some rounds.

        Parameters
        ----------
        t : int
            The number of rounds, from 0 to all of them.

        Returns
        -------
        ndarray of shape (n_rows,)
            Weights that sum to 1, in the order of `data.frame()`.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> weights = ig.boost(data, rounds=2).weights(2)
        >>> len(weights), round(float(weights.sum()), 9)
        (344, 1.0)
        """
        if not (isinstance(t, Integral) and 0 <= t <= len(self.rounds)):
            raise InputError(f"Weights exist after 0 to {len(self.rounds)} rounds, not after {t!r}.")
        return required(self.history).after(t)

    @property
    def correction(self) -> np.ndarray:
        """What each class's odds are multiplied by, to undo a balanced start. Otherwise it is 1."""
        real = measures.shares(self.totals)
        is_balanced = not np.allclose(real, self.start, rtol=1e-9, atol=0)
        return real / np.where(self.start > 0, self.start, 1) if is_balanced else np.ones(len(real))

    def staged_votes(self, cells: Cells) -> Iterator[Vote]:
        """The vote after each round. The same Vote is updated and given each time."""
        vote = Vote(len(self.schema.classes), cells)
        for round_ in self.rounds:
            vote.add(round_)
            yield vote

    def vote(self, cells: Cells) -> Vote:
        *_, vote = self.staged_votes(cells)
        return vote

    def _first_guess(self, cells: Cells) -> np.ndarray:
        return np.full(cells.n_rows, measures.majority(self.start))

    def class_indices(self, cells: Cells) -> np.ndarray:
        return self.vote(cells).winners() if self.rounds else self._first_guess(cells)

    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        yield self._first_guess(cells)
        yield from (vote.winners() for vote in self.staged_votes(cells))

    def estimates(self, cells: Cells) -> np.ndarray:
        """Softmax of twice the votes: the probabilities at which the exponential loss is least."""
        if not self.rounds:
            return np.tile(measures.shares(self.totals), (cells.n_rows, 1))
        votes = self.vote(cells).sums.T
        odds = np.exp(2 * (votes - votes.max(axis=1, keepdims=True))) * self.correction
        # Summed in order of size, so that rows with the same votes for other classes tie exactly.
        return odds / np.maximum(np.sort(odds, axis=1).sum(axis=1, keepdims=True), _LEAST_SHARE)

    def stops_early(self, cells: Cells) -> np.ndarray:
        stopped = super().stops_early(cells)
        for round_ in self.rounds:
            stopped |= round_.learner.stops_early(cells)
        return stopped

    def credit(self) -> np.ndarray:
        credit = np.zeros(len(self.schema.fields))
        for round_ in self.rounds:
            removed = round_.learner.credit()
            credit += round_.alpha * removed / (removed.sum() or 1)
        return credit

    def reasons(self, cells: Cells, event: int) -> np.ndarray:
        """For each row, the attributes that moved its votes for the event most."""
        pushes = {index: np.zeros(cells.n_rows) for index in self.used}
        for round_ in self.rounds:
            learner, at = round_.learner, round_.learner.apply(cells)
            for index, push in learner.pushes(round_.alpha * (learner.node_classes == event)).items():
                pushes[index] += push[at]
        return strongest(self.schema, cells, (((i,), p) for i, p in pushes.items()))

    def _sql(self, writer: "SqlWriter") -> str:
        """Sum the votes and the correction, and take the correction off again to choose the class."""
        classes = np.arange(len(self.schema.classes))
        if self.rounds:
            baselines = np.log(np.maximum(self.correction, _LEAST_SHARE)) / 2
            handicaps = baselines + TIE_BREAK * classes
        else:
            baselines = np.log(np.maximum(measures.shares(self.totals), _LEAST_SHARE)) / 2
            handicaps = baselines + (classes != measures.majority(self.start))
        # What a vote for each class adds to each sum. Two classes need only their difference.
        worths = np.array([[-1, 1]]) if len(classes) == 2 else np.eye(len(classes))
        sums = [(float(worth @ baselines), self._terms(worth)) for worth in worths]
        return writer.added(sums, (worths @ handicaps).tolist(), scale=2)

    def _terms(self, worth: np.ndarray) -> list["Rules"]:
        terms: list[Rules] = []
        for round_ in self.rounds:
            adds = round_.alpha * worth[round_.learner.node_classes]
            if adds.any():
                terms.append(round_.learner.ordered_rules(lambda node, adds=adds: float(adds[node.id])))  # type: ignore[misc]
        return terms
