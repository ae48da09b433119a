"""AdaBoost itself (SAMME above two classes), and the weights of the rows after any round."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from infogain.data.dataset import Dataset
from infogain.models.boosting.stumps import BareStump
from infogain.models.model import Cells
from infogain.models.trees.tree import Tree

Voter = Tree | BareStump

_LIGHTEST = 1e-150  # A weight that reached zero could never grow again.


@dataclass(frozen=True, eq=False)
class Round:
    """One round of AdaBoost: a `learner`, the weight that it misses (`error`), and its vote (`alpha`).

    `z` is the sum of the updated weights before they are normalised. `voter` gives the learner's votes.
    """

    voter: Voter
    error: float
    alpha: float
    z: float

    @property
    def learner(self) -> Tree:
        return self.voter.tree if isinstance(self.voter, BareStump) else self.voter

    @property
    def attribute(self) -> str:
        """What the learner asks first; empty where it asks nothing."""
        if isinstance(self.voter, BareStump):
            return self.voter.split.attribute
        return self.voter.steps[0].attribute if self.voter.steps else ""

    def misses(self) -> np.ndarray:
        return misses_of(self.voter)


def adaboost(
    fit: Callable[[np.ndarray], Voter], weights: np.ndarray, classes: int, learning_rate: float = 1.0
) -> Iterator[tuple[Round, np.ndarray]]:
    """Each round with the weights after it, until a learner is perfect or no better than chance."""
    votes_so_far = 0.0
    while True:
        learner = fit(weights)
        misses = misses_of(learner)
        error = float(weights @ misses)
        if error == 0:  # Alpha would be infinite. Outvoting all the earlier learners has the same effect.
            yield Round(learner, error, votes_so_far + 1, math.exp(-votes_so_far - 1)), weights
            return
        if error >= 1 - 1 / classes - 1e-12:
            return
        alpha = alpha_of(error, classes, learning_rate)
        weights = reweighted(weights, misses, alpha)
        votes_so_far += alpha
        yield Round(learner, error, alpha, normaliser(error, alpha)), weights


def misses_of(learner: Voter) -> np.ndarray:
    """True for each training row that the learner gets wrong."""
    return learner.class_indices(Cells.of(learner.data)) != learner.data.y


def alpha_of(error: float, classes: int, learning_rate: float = 1.0) -> float:
    """The vote of a learner with this weighted error."""
    return learning_rate * (math.log((1 - error) / error) + math.log(classes - 1)) / 2


def normaliser(error: float, alpha: float) -> float:
    """Z: error × exp(alpha) + (1 − error) × exp(−alpha), kept from overflowing."""
    return math.exp(min(math.log(error) + alpha, 700)) + (1 - error) * math.exp(-alpha)


def reweighted(weights: np.ndarray, misses: np.ndarray, alpha: float) -> np.ndarray:
    """The next weights: misses times exp(alpha) and hits times exp(−alpha), scaled to sum to 1."""
    if not misses.any():
        return weights
    hit = np.exp(-2 * alpha)  # Both factors are divided by exp(alpha), which could overflow.
    updated = misses * (1 - hit)
    updated += hit
    updated *= weights
    updated *= 1 / updated.sum()
    return np.maximum(updated, _LIGHTEST, out=updated)


class WeightHistory:
    """Keeps the weights after every `stride` rounds, and replays the rounds between."""

    def __init__(self, data: Dataset, start: np.ndarray, stride: int) -> None:
        self.data, self.stride = data, stride
        self.rounds: list[Round] = []
        self._checkpoints = [start]
        self._latest = 0, start  # Stepping forwards then replays a single round.

    def record(self, round_: Round, weights_after: np.ndarray) -> None:
        self.rounds.append(round_)
        if len(self.rounds) % self.stride == 0:
            self._checkpoints.append(weights_after)

    def after(self, rounds: int) -> np.ndarray:
        """The row weights after this many rounds."""
        done, weights = rounds - rounds % self.stride, self._checkpoints[rounds // self.stride]
        if done <= (latest := self._latest)[0] <= rounds:
            done, weights = latest
        for round_ in self.rounds[done:rounds]:
            weights = reweighted(weights, round_.misses(), round_.alpha)
        self._latest = rounds, weights
        return weights.copy()
