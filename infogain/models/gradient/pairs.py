"""Which pairs of attributes tell more about the residuals together than apart."""

from collections.abc import Sequence

import numpy as np

from infogain.data.dataset import Dataset
from infogain.models.gradient.bins import Axis, axes_of
from infogain.models.gradient.rounds import Run

_ALL_BINS = 500  # Every pair is tallied at once, in a square table with about this side.
_FINEST = 6
_MOST_SCORES = 4
_CHUNK = 4096


def coarse_axes(data: Dataset, first: Sequence[int]) -> list[Axis]:
    """The attributes in a few bins each, for a quick look at every pair.

    The wider the table, the fewer the bins. Of a very wide one, the attributes `first` are kept, and then the
    earliest.
    """
    bins = int(np.clip(_ALL_BINS // len(data.columns), 2, _FINEST))
    rank = {index: place for place, index in enumerate(first)}
    axes = sorted(axes_of(data, bins, bins + 1), key=lambda axis: rank.get(axis.index, len(rank)))
    return sorted(axes[: _ALL_BINS // 2], key=lambda axis: axis.index)


def promising_pairs(run: Run, axes: Sequence[Axis], most: int) -> list[tuple[int, ...]]:
    """The `most` pairs whose crossed bins gain furthest beyond luck, in standard deviations."""
    starts = np.cumsum([0, *(axis.size for axis in axes)])
    slopes, damping = run.slopes(), run.loss.damping
    slopes = slopes[:, np.argsort(-slopes[1].sum(axis=1), kind="stable")[:_MOST_SCORES]]
    places = np.column_stack([axis.bins(run.data) for axis in axes]) + starts[:-1].astype(np.uint16)
    residuals, curvatures = _crossed(places, slopes, starts[-1])

    def beyond_each_alone(by_cell: np.ndarray) -> np.ndarray:
        table = np.add.reduceat(np.add.reduceat(by_cell.sum(axis=0), starts[:-1], 0), starts[:-1], 1)
        return table - table.diagonal() - table.diagonal()[:, None]

    gain = beyond_each_alone(residuals**2 / (curvatures + damping))
    gain /= run.loss.noise(run.total_loss() / run.rows)
    freedom = np.maximum(beyond_each_alone(curvatures / (curvatures + damping)) + slopes.shape[1], 1)
    firsts, seconds = np.triu_indices(len(axes), 1)
    excess = ((gain - freedom) / np.sqrt(2 * freedom))[firsts, seconds]
    order = np.argsort(-excess.round(3), kind="stable")[:most]
    return [(axes[firsts[k]].index, axes[seconds[k]].index) for k in order]


def _crossed(places: np.ndarray, slopes: np.ndarray, bins: int) -> np.ndarray:
    """G and H of the rows in both of any two bins. One matrix product beats a tally for each pair."""
    sums = np.zeros((*slopes.shape[:2], bins, bins))
    for first in range(0, len(places), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        marks = np.zeros((len(places[chunk]), bins), dtype=np.float32)
        np.put_along_axis(marks, places[chunk], 1, axis=1)
        for part in np.ndindex(slopes.shape[:2]):
            sums[part] += (marks.T * slopes[part][chunk].astype(np.float32)) @ marks
    return sums
