"""Which pairs of attributes tell more about the residuals together than apart."""

from collections.abc import Sequence

import numpy as np

from infogain.models.gradient.bins import Axis
from infogain.models.gradient.rounds import Run

_CHUNK = 4096


def promising_pairs(run: Run, axes: Sequence[Axis]) -> list[tuple[int, int]]:
    starts = np.cumsum([0, *(axis.size for axis in axes)])
    places = np.column_stack(
        [axis.bins(run.data) + start for axis, start in zip(axes, starts[:-1], strict=True)]
    )
    slopes, damping = run.slopes(), run.loss.damping
    sums = np.zeros((2, slopes.shape[1], starts[-1], starts[-1]))
    for first in range(0, len(places), _CHUNK):
        chunk = places[first : first + _CHUNK]
        marks = np.zeros((len(chunk), starts[-1]), dtype=np.float32)
        np.put_along_axis(marks, chunk, 1, axis=1)
        for part in np.ndindex(slopes.shape[:2]):
            sums[part] += (marks.T * slopes[part][first : first + _CHUNK].astype(np.float32)) @ marks

    def by_pair(cells):
        table = np.add.reduceat(np.add.reduceat(cells.sum(axis=0), starts[:-1], 0), starts[:-1], 1)
        return table - table.diagonal() - table.diagonal()[:, None]

    noise = max((slopes[0] ** 2).sum() / slopes[1].sum(), 1e-12)
    gain = by_pair(sums[0] ** 2 / (sums[1] + damping)) / noise
    freedom = np.maximum(by_pair(sums[1] / (sums[1] + damping)) + slopes.shape[1], 1)
    firsts, seconds = np.triu_indices(len(axes), 1)
    beyond = ((gain - freedom) / np.sqrt(2 * freedom))[firsts, seconds]
    order = np.argsort(-beyond, kind="stable")[:100]
    return [(axes[firsts[k]].index, axes[seconds[k]].index) for k in order]
