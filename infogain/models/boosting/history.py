"""What AdaBoost keeps of its training: the rows, and their weights after any round."""

import numpy as np

from infogain.data.dataset import Dataset
from infogain.models.boosting.rounds import Round, reweighted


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
