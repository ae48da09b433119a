"""Fit the target by a sum of effects, one for each group of each column, by backfitting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from infogain.progress import checkpoint

_LONGEST_STEP = 2.0  # In log odds. Newton's step overshoots where a rate is near 0 or 1.


class AdditiveFit(NamedTuple):
    """A record's `score` is `base` plus the effect of its group in each column: log odds, or an amount."""

    base: float
    effects: list[np.ndarray]
    score: np.ndarray


def rates_of(score: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(score, -30, 30)))


def additive_fit(
    groups: Sequence[np.ndarray],
    weights: np.ndarray,
    sums: np.ndarray,
    *,
    is_rate: bool,
    ridge: float,
    passes: int,
    enough: float,
    start: AdditiveFit | None = None,
) -> AdditiveFit:
    """Fit some records, each with a weight in rows and the weighted sum of its events or amounts.

    `groups` has an array for each column. `ridge` draws effects towards 0. Fitting ends after so many
    `passes`, or once one lowers the deviance by less than `enough`. `start` is a fit of the first columns.
    """
    if start is None:
        mean = float(sums.sum() / weights.sum())
        base = float(np.log(max(mean, 1e-12) / max(1 - mean, 1e-12))) if is_rate else mean
        start = AdditiveFit(base, [], np.full(len(weights), base))
    effects = [effect.copy() for effect in start.effects]
    effects += [np.zeros(int(own.max()) + 1) for own in groups[len(effects) :]]
    score = start.score.copy()

    def improve(columns: range) -> float:
        """One Newton step for each of some columns in turn. Gives about how far the deviance fell."""
        checkpoint()
        fitted = rates_of(score) if is_rate else score
        residuals, fall = sums - weights * fitted, 0.0
        curvature = weights * fitted * (1 - fitted) if is_rate else weights
        for own, effect in ((groups[at], effects[at]) for at in columns):
            slope = np.bincount(own, residuals) - ridge * effect
            step = slope / (np.bincount(own, curvature) + ridge)
            step = np.clip(step, -_LONGEST_STEP, _LONGEST_STEP) if is_rate else step
            effect += step
            moved = step.take(own)
            np.add(score, moved, out=score)
            residuals -= np.multiply(moved, curvature, out=moved)
            fall += float(slope @ step)
        return fall

    improve(range(len(start.effects), len(groups)))
    for _ in range(passes):
        if improve(range(len(groups))) < enough:
            break
    return AdditiveFit(start.base, effects, score)
