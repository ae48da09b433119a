"""What a boosted model's weights and votes say about its rows."""

from dataclasses import dataclass

import numpy as np

from infogain.models.boosting.ensemble import Ensemble
from infogain.models.boosting.rounds import reweighted
from infogain.models.model import Cells

MAP_ROWS, MAP_ROUNDS = 40, 100


@dataclass(frozen=True, eq=False)
class Hardness:
    """How hard each row was to get right: its `mean_weight`, and its `times_missed`.

    `weights` follows the hardest `rows` through some of the `rounds`.
    """

    mean_weight: np.ndarray
    times_missed: np.ndarray
    rows: np.ndarray
    rounds: np.ndarray
    weights: np.ndarray


def heaviest(weights: np.ndarray, count: int) -> np.ndarray:
    """The rows with the largest weights, largest first; those that tie in row order."""
    relative = np.round(weights / weights.max(), 12)
    floor = np.partition(relative, -count)[-count] if count < len(weights) else 0
    rows = np.flatnonzero(relative >= floor)
    return rows[np.argsort(-relative[rows], kind="stable")[:count]]


def hardness(model: Ensemble) -> Hardness:
    """Find the rows that boosting weighed most, and follow their weights through the rounds."""
    weights = model.weights(0)
    total, missed = weights.copy(), np.zeros(len(weights), dtype=int)
    for round_ in model.rounds:
        misses = round_.misses()
        weights = reweighted(weights, misses, round_.alpha)
        total += weights
        missed += misses
    rows = heaviest(total, MAP_ROWS) if len(total) > MAP_ROWS else np.arange(len(total))
    rounds = np.unique(np.linspace(0, len(model.rounds), MAP_ROUNDS + 1).round().astype(int))
    followed = np.array([model.weights(done)[rows] for done in rounds.tolist()]).T
    return Hardness(total / (len(model.rounds) + 1), missed, rows, rounds, followed)


def margins(model: Ensemble, rounds: list[int]) -> dict[int, np.ndarray]:
    """After each of `rounds`, each training row's share of votes for its class, less its best rival's."""
    found, every_row, y = {}, np.arange(len(model.data)), model.data.y
    for done, vote in enumerate(model.staged_votes(Cells.of(model.data)), 1):
        if done in rounds:
            votes, rivals = vote.sums, vote.sums.copy()
            rivals[y, every_row] = 0
            found[done] = (votes[y, every_row] - rivals.max(axis=0)) / votes[:, 0].sum()
    return found
