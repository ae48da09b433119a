"""Choose a card's columns, and fit a smooth effect for each. docs/points-card.md gives the reasoning.

It is a logistic regression on fine bins, fitted one column at a time. A normal prior holds each effect
near 0 and its neighbouring bins near each other, and the rows decide how tightly.
"""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np

from infogain.models.gradient.losses import LONGEST_STEP, LogLoss
from infogain.models.scorecard.bins import Bins
from infogain.models.scorecard.grouping import one_way
from infogain.progress import Progress, checkpoint

# The prior on an effect's size in log-odds: a few values, and the log of each one's weight.
_SIZES = 0.4 * 2 ** np.arange(-2.0, 4.5, 0.5)
_LOG_WEIGHTS = -0.5 * np.log(_SIZES / 0.4) ** 2
_LOG_WEIGHTS -= np.logaddexp.reduce(_LOG_WEIGHTS)
_BEND = 2.0  # How much an ordered effect may stray from a straight line.
# Noise passes a Bayes factor of k about 1 time in 25k, so with this bar any of it does under 1 time in 10.
_BAR_PER_TRY, _LOWEST_BAR = 0.5, 5.0
_SHORTLIST = 40
_SWEEPS, _SETTLED = 25, 0.01


class LogisticFit:
    """A logistic model under way: `effects` in log-odds for each bin of some columns, and the rows' scores.

    `wanted` is each row's chance of the event, and `weights` how many independent rows it is worth.
    """

    def __init__(self, wanted: np.ndarray, weights: np.ndarray) -> None:
        self.wanted, self.weights = wanted, weights
        self.effects: dict[Bins, np.ndarray] = {}
        self.scores = np.zeros(len(wanted))
        self._move(LogLoss().baseline(np.average(wanted, weights=weights, keepdims=True)))

    def imitation(self) -> "LogisticFit":
        """A copy whose aim is this one's chances, in place of the outcomes."""
        other = LogisticFit(self.chances, self.weights)
        other.effects = dict(self.effects)
        other._move(self.scores - other.scores)
        return other

    def _move(self, steps: np.ndarray) -> None:
        checkpoint()
        self.scores += steps
        self.chances = LogLoss().predicted(self.scores)
        self._residuals = self.weights * (self.wanted - self.chances)
        self._curvatures = self.weights * self.chances * (1 - self.chances)

    def aims(self, bins: Bins) -> tuple[np.ndarray, np.ndarray]:
        """The effect that each bin's rows ask for, by a Newton step; and the precision with which they do."""
        precisions = bins.tally(self._curvatures) + 1e-12
        return self.effects.get(bins, 0.0) + bins.tally(self._residuals) / precisions, precisions

    def set(self, bins: Bins, effect: np.ndarray) -> None:
        """Give a column this effect."""
        step, self.effects[bins] = effect - self.effects.get(bins, 0.0), effect
        self._move(step.take(bins.of_rows))


@cache
def _prior(ordered: int, size: int) -> np.ndarray:
    """The covariance of an effect's bins: a slope plus a random walk where ordered, else independent."""
    covariance, places = np.eye(size), np.linspace(0, 1, ordered)
    walk = -np.abs(places - places[:, None]) / 2
    if ordered:
        walk += walk.mean() - walk.mean(axis=0) - walk.mean(axis=1, keepdims=True)
        covariance[:ordered, :ordered] = 6 * np.outer(places - 0.5, places - 0.5) + _BEND * walk
    return covariance


def smoothed(
    bins: Bins, aims: np.ndarray, precisions: np.ndarray, direction: int
) -> tuple[np.ndarray, float]:
    """A column's posterior mean effect, and the log of the Bayes factor for its having any.

    A `direction` of 1 or -1 lets the ordered bins' effect only rise or only fall.
    """
    shares, roots = precisions / precisions.sum(), np.sqrt(precisions)
    centring = np.eye(bins.size) - shares
    prior = centring @ _prior(bins.ordered, bins.size) @ centring.T
    spreads, axes = np.linalg.eigh(prior * roots * roots[:, None])
    level, ratios = aims @ shares, _SIZES[:, None] ** 2 * np.maximum(spreads, 0)
    seen, kept = (roots * (aims - level)) @ axes, ratios / (1 + ratios)
    by_size = (kept @ seen**2 - np.log1p(ratios).sum(axis=1)) / 2 + _LOG_WEIGHTS
    evidence = float(np.logaddexp.reduce(by_size))
    # Through the prior, so that a bin with no rows gets its neighbours' effect.
    pull = np.exp(by_size - evidence) @ (_SIZES[:, None] ** 2 / (1 + ratios))
    free = prior @ (roots * (axes @ (pull * seen)))
    if not direction:
        return level + free, evidence
    held = one_way(free, precisions, bins.ordered, direction)
    return level + held, evidence - float(precisions @ (free - held) ** 2) / 2 if np.ptp(held) else -math.inf


def smooth_fit(
    fit: LogisticFit, columns: list[Bins], most: int, directions: Mapping[int, int], progress: Progress | None
) -> None:
    """Add up to `most` columns to the `fit`, each the one with the most evidence beyond those before it."""

    def proposal(bins: Bins) -> tuple[np.ndarray, float]:
        return smoothed(bins, *fit.aims(bins), directions.get(bins.index, 0))

    def refit(bins: Bins) -> float:
        before = fit.effects.get(bins, np.zeros(bins.size))
        step = proposal(bins)[0] - before
        # One factor for all bins, so that an effect that only rises still does.
        fit.set(bins, before + step / max(np.abs(step).max() / (2 * LONGEST_STEP), 1))
        return float(np.abs(step).max())

    def net_evidence(bins: Bins) -> float:
        tries = max(len(columns) - len(fit.effects), bins.field.tries)
        return proposal(bins)[1] - math.log(max(_BAR_PER_TRY * tries, _LOWEST_BAR))

    shortlist = columns
    for done in range(most):
        looked_at = columns if done in (0, 2) else shortlist
        evidence = {bins: net_evidence(bins) for bins in looked_at if bins not in fit.effects}
        shortlist = sorted(evidence, key=lambda bins: -round(evidence[bins], 6))[:_SHORTLIST]
        if not shortlist or evidence[shortlist[0]] <= 0:
            break
        for bins in shortlist[0], *fit.effects, shortlist[0]:
            refit(bins)
        if progress:
            progress((done + 1) / (most + 2))
    for _ in range(_SWEEPS):
        if max([refit(bins) for bins in fit.effects], default=0) < _SETTLED:
            break
