"""Whether a few extreme amounts hold much of a numeric target's variance, and so steer its ranking."""

import math
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset

_FEW = 1 / 200
_MUCH = 0.2
# Among n ordinary rows the farthest often holds 5 / n of the variance, and hardly ever this over n.
_ORDINARY = 13


class Extremes(NamedTuple):
    """So many `rows` hold this `share` of the variance. `positions` are their places in the source table."""

    rows: int
    share: float
    farthest: float
    positions: np.ndarray


def extreme_rows(data: Dataset) -> Extremes | None:
    """The fewest rows that hold a fifth of the variance, if they are at most 1 in 200.

    None for classes, and for rows in an engine, since a sample would miss the extremes.
    """
    if data.engine or not data.schema.is_numeric or not data.varies:
        return None
    weights = np.ones(len(data)) if data.weights is None else data.weights
    repeats = np.ones(len(data), dtype=np.int64) if data.repeats is None else data.repeats
    apart = data.y - data.objective.estimates(data.totals)
    each = (apart / np.abs(apart).max()) ** 2 * weights / repeats
    each /= each @ repeats
    few, much = math.ceil(_FEW * data.n_rows), max(_MUCH, _ORDINARY / data.n_rows)
    order = np.argpartition(-each, min(few, len(data)) - 1)[:few]
    order = order[np.argsort(-each[order], kind="stable")]
    held = (each[order] * repeats[order]).cumsum()
    if held[-1] < much:
        return None
    last = int(held.searchsorted(much))
    spare = math.floor((held[last] - much) / each[order[last]])  # Of the rows that the last one stands for.
    rows = int(repeats[order[: last + 1]].sum()) - spare
    if rows > few:
        return None
    share = float(held[last] - spare * each[order[last]])
    return Extremes(rows, min(share, 1.0), float(data.y[order[0]]), data.positions[order[: last + 1]])
