"""What gradient boosting minimises. Scores, residuals and curvatures have the shape (scores, rows)."""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np

from infogain.data.schema import Schema

Link = Literal["identity", "log"]

_LARGEST_LOG = 700.0  # Beyond it, an amount would overflow.
_SUREST = 30.0  # Log-odds beyond it would round a probability to 1.
LONGEST_STEP = 1.0  # In log-odds or logs. Where a class is very rare, Newton's step would overshoot.
_ABSENT = 1e-9  # The share given to a class that the rows lack, whose log would be infinite.


class Loss(ABC):
    n_scores = 1
    damping = 4.0  # Added to the curvature of a branch, so that one with few rows takes a short step.

    @abstractmethod
    def wanted(self, y: np.ndarray) -> np.ndarray:
        """What each score should predict: the amount, or 1 for the row's class and 0 for the others."""

    @abstractmethod
    def baseline(self, means: np.ndarray) -> np.ndarray:
        """The scores that predict these means of `wanted`."""

    @abstractmethod
    def predicted(self, scores: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def by_row(self, wanted: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Each row's loss: in nats, or squared."""

    def slopes(self, wanted: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Each row's residual g and curvature h, with the shape (2, scores, rows)."""
        predicted, slopes = self.predicted(scores), np.empty((2, *scores.shape))
        np.subtract(wanted, predicted, out=slopes[0])
        self.curvature(predicted, slopes[1])
        return slopes

    def curvature(self, predicted: np.ndarray, out: np.ndarray) -> None:
        np.subtract(1, predicted, out=out)
        out *= predicted

    def moved(self, sums: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """G and H of some groups after each takes its step: exact for an amount, and close for classes."""
        moved = sums.copy()
        moved[0] -= sums[1] * steps
        return moved

    def held_back(self, steps: np.ndarray) -> np.ndarray:
        """The steps, cut to a length that cannot overshoot."""
        return np.maximum(np.minimum(steps, LONGEST_STEP), -LONGEST_STEP)

    def noise(self, mean_loss: float) -> float:
        """What a gain is divided by, for luck to follow the chi-squared law."""
        return 1.0

    def nats(self, mean_loss: float) -> float:
        """The log-likelihood that one unit of loss is worth."""
        return 1.0

    def estimates(self, scores: np.ndarray) -> np.ndarray:
        """As `Model.estimates` gives them."""
        return self.predicted(scores).T


class SquaredError(Loss):
    damping = 20.0

    def wanted(self, y: np.ndarray) -> np.ndarray:
        return y[None]

    def baseline(self, means: np.ndarray) -> np.ndarray:
        return means

    def predicted(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def by_row(self, wanted: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return (wanted[0] - scores[0]) ** 2

    def curvature(self, predicted: np.ndarray, out: np.ndarray) -> None:
        out.fill(1)

    def held_back(self, steps: np.ndarray) -> np.ndarray:
        return steps

    def noise(self, mean_loss: float) -> float:
        return max(mean_loss, 1e-12)

    def nats(self, mean_loss: float) -> float:
        return 0.5 / self.noise(mean_loss)


class Poisson(Loss):
    """One score: the log of an amount. The loss is half the Poisson deviance, which allows zeros."""

    damping = 10.0

    def wanted(self, y: np.ndarray) -> np.ndarray:
        return y[None]

    def baseline(self, means: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(means, _ABSENT))

    def predicted(self, scores: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(scores, _LARGEST_LOG))

    def by_row(self, wanted: np.ndarray, scores: np.ndarray) -> np.ndarray:
        logs = np.log(np.maximum(wanted[0], 1e-300))
        return wanted[0] * (logs - scores[0] - 1) + self.predicted(scores[0])

    def curvature(self, predicted: np.ndarray, out: np.ndarray) -> None:
        out[:] = predicted

    def moved(self, sums: np.ndarray, steps: np.ndarray) -> np.ndarray:
        rise = sums[1] * np.expm1(steps)
        return np.array([sums[0] - rise, sums[1] + rise])

    def noise(self, mean_loss: float) -> float:
        return max(2 * mean_loss, 1e-12)

    def nats(self, mean_loss: float) -> float:
        return 1 / self.noise(mean_loss)


class LogLoss(Loss):
    """One score: the log-odds of the later of two classes."""

    def wanted(self, y: np.ndarray) -> np.ndarray:
        return y[None].astype(float)

    def baseline(self, means: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(means, _ABSENT) / np.maximum(1 - means, _ABSENT))

    def predicted(self, scores: np.ndarray) -> np.ndarray:
        odds = np.exp(np.minimum(scores, _SUREST))
        return np.divide(odds, 1 + odds, out=odds)

    def by_row(self, wanted: np.ndarray, scores: np.ndarray) -> np.ndarray:
        capped = np.minimum(scores[0], _SUREST)
        return np.log(1 + np.exp(capped)) - wanted[0] * capped

    def estimates(self, scores: np.ndarray) -> np.ndarray:
        # In this form, rounding never gives a higher score a lower chance.
        against = np.column_stack([scores[0], -scores[0]]).clip(-_SUREST, _LARGEST_LOG)
        return 1 / (1 + np.exp(against))


class Softmax(Loss):
    """A score for each class: the log of its probability, but for a constant that the classes share."""

    def __init__(self, classes: int) -> None:
        self.n_scores = classes

    def wanted(self, y: np.ndarray) -> np.ndarray:
        return (y == np.arange(self.n_scores)[:, None]).astype(float)

    def baseline(self, means: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(means, _ABSENT))

    def predicted(self, scores: np.ndarray) -> np.ndarray:
        odds = scores - scores.max(axis=0)
        np.exp(odds, out=odds)
        return np.divide(odds, odds.sum(axis=0), out=odds)

    def moved(self, sums: np.ndarray, steps: np.ndarray) -> np.ndarray:
        # A class also gains what the others' steps take from them.
        return super().moved(sums, steps * (self.n_scores / max(self.n_scores - 1, 1)))

    def by_row(self, wanted: np.ndarray, scores: np.ndarray) -> np.ndarray:
        lowered = scores - scores.max(axis=0)
        return np.log(np.exp(lowered).sum(axis=0)) - (wanted * lowered).sum(axis=0)


def loss_of(schema: Schema, link: Link = "identity") -> Loss:
    if schema.is_numeric:
        return Poisson() if link == "log" else SquaredError()
    return LogLoss() if len(schema.classes) == 2 else Softmax(len(schema.classes))
