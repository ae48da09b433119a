"""A boosted model: its rounds, its votes and the row weights along the way."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Literal

import numpy as np

from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.models.model import Cells, Model
from infogain.models.trees.tree import Tree

if TYPE_CHECKING:
    from infogain.models.sql import SqlWriter

Ending = Literal["rounds", "perfect", "chance", "validation"]

_LIGHTEST = 1e-150  # A weight that reached zero could never grow again.
# Each later class is marked down by this much, so that a tie goes to the first in NumPy and in SQL alike.
_TIE_BREAK = 1e-9


@dataclass(frozen=True, eq=False)
class Round:
    """`error` is the weight that the learner misses, and `z` the weights' sum before they are normalised."""

    learner: Tree
    error: float
    alpha: float
    z: float

    @property
    def attribute(self) -> str:
        """What the learner asks first; empty where it asks nothing."""
        return self.learner.steps[0].attribute if self.learner.steps else ""

    def misses(self) -> np.ndarray:
        """True for each training row that the learner gets wrong."""
        data = self.learner.data
        return self.learner.class_indices(Cells.of(data)) != data.y


def reweighted(weights: np.ndarray, misses: np.ndarray, alpha: float) -> np.ndarray:
    """Misses times exp(alpha) and hits times exp(−alpha), normalised. Dividing first avoids overflow."""
    if not misses.any():
        return weights
    hit = np.exp(-2 * alpha)
    updated = misses * (1 - hit)
    updated += hit
    updated *= weights
    updated *= 1 / updated.sum()
    return np.maximum(updated, _LIGHTEST, out=updated)


@dataclass(eq=False, repr=False)
class WeightHistory:
    """The weights after any round, replayed from a few checkpoints."""

    stride: int
    checkpoints: list[np.ndarray]
    rounds: list[Round] = field(default_factory=list)
    _latest: tuple[int, np.ndarray] | None = None  # Stepping forwards then replays a single round.

    def record(self, round_: Round, weights_after: np.ndarray) -> None:
        self.rounds.append(round_)
        if len(self.rounds) % self.stride == 0:
            self.checkpoints.append(weights_after)

    def after(self, rounds: int) -> np.ndarray:
        done, weights = rounds - rounds % self.stride, self.checkpoints[rounds // self.stride]
        if (latest := self._latest) and done <= latest[0] <= rounds:
            done, weights = latest
        for round_ in self.rounds[done:rounds]:
            weights = reweighted(weights, round_.misses(), round_.alpha)
        self._latest = rounds, weights
        return weights.copy()


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble(Model):
    """`data` holds the rows that the learners were fitted on."""

    data: Dataset
    rounds: tuple[Round, ...]
    ending: Ending
    stop_reason: str
    history: WeightHistory

    def __repr__(self) -> str:
        return f"Ensemble({len(self.rounds)} rounds, target={self.data.target!r})"

    def weights(self, t: int) -> np.ndarray:
        """The row weights after `t` rounds, in the order of `data`. They sum to 1."""
        if not (isinstance(t, Integral) and 0 <= t <= len(self.rounds)):
            raise InputError(f"Weights exist after 0 to {len(self.rounds)} rounds, not after {t!r}.")
        return self.history.after(t)

    @cached_property
    def used(self) -> tuple[int, ...]:
        return tuple(sorted({index for round_ in self.rounds for index in round_.learner.used}))

    @cached_property
    def _prior(self) -> np.ndarray:
        """The class shares that stand in for votes before any round."""
        return np.bincount(self.data.y, self.history.checkpoints[0], len(self.data.classes))

    def staged_votes(self, cells: Cells) -> Iterator[np.ndarray]:
        """Each class's sum of alphas, shape (classes, rows), after each round, in one reused array."""
        votes = np.zeros((len(self.data.classes), cells.n_rows))
        every_row = np.arange(cells.n_rows)
        for round_ in self.rounds:
            votes[round_.learner.class_indices(cells), every_row] += round_.alpha
            yield votes

    def votes(self, cells: Cells) -> np.ndarray:
        *_, votes = self.staged_votes(cells)
        return votes

    def _winners(self, votes: np.ndarray) -> np.ndarray:
        if len(votes) == 2:  # Several times faster than argmax down the short axis.
            return (votes[1] - _TIE_BREAK > votes[0]).view(np.uint8)
        return (votes - _TIE_BREAK * np.arange(len(votes))[:, None]).argmax(axis=0)

    def _first_guess(self, cells: Cells) -> np.ndarray:
        return np.full(cells.n_rows, self._winners(self._prior[:, None])[0])

    def class_indices(self, cells: Cells) -> np.ndarray:
        return self._winners(self.votes(cells)) if self.rounds else self._first_guess(cells)

    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        yield self._first_guess(cells)
        yield from map(self._winners, self.staged_votes(cells))

    def shares(self, cells: Cells) -> np.ndarray:
        """Softmax of twice the votes: the probabilities at which the exponential loss is least."""
        if not self.rounds:
            return np.tile(self._prior, (cells.n_rows, 1))
        votes = self.votes(cells).T
        odds = np.exp(2 * (votes - votes.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)

    def _credit(self) -> np.ndarray:
        credit = np.zeros(len(self.data.columns))
        for round_ in self.rounds:
            removed = round_.learner._credit()
            credit += round_.alpha * removed / (removed.sum() or 1)
        return credit

    def _sql_expression(self, writer: "SqlWriter") -> str:
        classes = self.data.classes
        if not self.used:
            return writer.literal(classes[self.class_indices(Cells(1, {}))[0]])

        def total(worth: list[float], handicap: float) -> str:
            """The sum over rounds of alpha times the worth of the class that the learner votes for."""
            voters = [
                round_.learner.ordered_rules(lambda node, a=round_.alpha: a * worth[node.majority])  # type: ignore[misc]
                for round_ in self.rounds
            ]
            return writer.total([*(v for v in voters if any(value for _, value in v)), [((), -handicap)]])

        if len(classes) == 2:
            first, second = map(writer.literal, classes)
            return f"CASE WHEN {total([-1, 1], _TIE_BREAK)} > 0 THEN {second} ELSE {first} END"
        worths = np.eye(len(classes)).tolist()
        return writer.largest([total(worth, _TIE_BREAK * k) for k, worth in enumerate(worths)], classes)
