"""A stump on one attribute or on a pair, from the sums of residuals and curvatures by bin.

With each row's target taken as g/h and its weight as h, the sums (H, G) are the first two entries of an
`Amounts` vector. The third is the same for every stump, so it is never tallied.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.models.gradient.bins import Axis
from infogain.models.gradient.monotone import held_steps
from infogain.splits.luck import allowed_for_cuts, allowed_for_levels

PASSING_SHARE = 0.5  # What luck gives is the median gain on noise.
ROUGH_SHARE = 0.001  # How often noise passes for a number whose single values stand out.
_ROUNDING = 1e-7


@dataclass(frozen=True, eq=False)
class BinGrid:
    """The bins of one attribute, or those of a pair crossed. `allowed` is the gain that luck would give.

    `is_held` says that an attribute's effect may only rise or only fall. `cut_axes` has, for each axis
    that is cut, its place, its number of values and a 1 for each bin aside. Every round asks for both.
    """

    axes: tuple[Axis, ...]
    indices: tuple[int, ...]
    shape: tuple[int, ...]
    allowed: float
    is_held: bool
    cut_axes: tuple[tuple[int, int, tuple[int, ...]], ...]

    @classmethod
    def of(cls, axes: tuple[Axis, ...], freedom: int) -> "BinGrid":
        """The grid of these axes. `freedom` is the degrees of freedom that each further branch adds."""
        branches = math.prod(2 + axis.aside if axis.is_cut else axis.size for axis in axes)
        cuts = math.prod(max(axis.values - 1, 1) for axis in axes if axis.is_cut)
        allowed = allowed_for_cuts(cuts, (branches - 1) * freedom, PASSING_SHARE)
        indices, shape = tuple(a.index for a in axes), tuple(a.size for a in axes)
        cut_axes = tuple((place, a.values, (1,) * a.aside) for place, a in enumerate(axes) if a.is_cut)
        return cls(axes, indices, shape, allowed, any(a.direction for a in axes), cut_axes)

    def for_units(self, data: Dataset) -> "BinGrid":
        """The same grid, allowed as much more luck as the repeated units of `data` give it."""
        if (units := data.unit_rows) is None:
            return self
        trends = [units.trend_effect(axis.bins(data)) for axis in self.axes if axis.is_cut]
        least = min(trends) if len(trends) == len(self.axes) else 1.0
        effect, _ = units.gap_effects(self.cells(data), math.prod(self.shape), least)
        return replace(self, allowed=self.allowed * effect)

    @property
    def name(self) -> str:
        return " × ".join(axis.field.name for axis in self.axes)

    def cells(self, data: Dataset) -> np.ndarray:
        """Each row's place in the flattened grid."""
        first, *second = (axis.bins(data) for axis in self.axes)
        return first * np.uint16(self.shape[1]) + second[0] if second else first

    def tally(self, cells: np.ndarray, by_row: np.ndarray) -> np.ndarray:
        """Sums by bin, with the shape (*others, *bins), of values with the shape (*others, rows)."""
        places, size = cells.astype(np.intp), math.prod(self.shape)
        sums = [np.bincount(places, part, size) for part in by_row.reshape(-1, len(cells))]
        return np.array(sums).reshape(by_row.shape[:-1] + self.shape)


class Stump(NamedTuple):
    """One question about a grid's attributes, with the sums of residuals in its branches.

    An axis that is cut ends its first branch at its bin in `cuts`. Any other has a branch for each bin.
    `sums` holds G and H with the shape (2, scores, *branches). `gain` is that of the grid's best cuts.
    Where the grid is held to a direction, `held` takes the place of the full steps G / (H + damping).
    """

    grid: BinGrid
    cuts: tuple[int, ...]
    sums: np.ndarray
    gain: float
    held: np.ndarray | None = None

    def own_gain(self, damping: float) -> float:
        """The gain at its own cuts, which may have been drawn."""
        return float(_gains(self.sums, damping, self.held).sum())

    def cuts_of(self, place: int) -> range:
        """The bins after which it parts the values of one of its axes."""
        axis, cut = self.grid.axes[place], self.cuts[place]
        return range(cut, min(cut + 1, axis.values - 1)) if axis.is_cut else range(axis.values - 1)

    def clear_gain(self, damping: float) -> float:
        """A gain that noise seldom reaches with this many branches. A small branch counts only in part."""
        branches = float((self.sums[1] / (self.sums[1] + damping)).sum())
        return allowed_for_levels(math.ceil(branches), 1, ROUGH_SHARE)

    def spread(self, by_branch: np.ndarray) -> np.ndarray:
        """Give each cell of the grid its branch's value: from (scores, *branches) to (scores, cells)."""
        for place, values, aside in self.grid.cut_axes:
            below = self.cuts[place] + 1
            by_branch = by_branch.repeat((below, values - below, *aside), place + 1)
        return by_branch.reshape(len(by_branch), -1)


def first_best(gains: np.ndarray) -> int:
    """The place of the first gain that is the largest but for rounding, which must not break a tie."""
    best = gains.item(gains.argmax())
    return int((gains >= best - _ROUNDING * abs(best)).argmax())


def stump_of(
    grid: BinGrid, sums: np.ndarray, damping: float, jitter: np.ndarray | None, room: np.ndarray | float = 0.0
) -> Stump:
    """The cuts whose gain plus `jitter` is largest. `room` is that of `held_steps`."""
    if not grid.cut_axes:  # Each bin is a branch, so there is nothing to choose.
        return Stump(
            grid, (0,) * len(grid.axes), sums, float(np.add.reduce(_gains(sums, damping, None), None))
        )
    is_pair, held = len(grid.axes) == 2, None
    sums = _pair_branches(sums, grid) if is_pair else _branches(sums, *grid.cut_axes[0][1:])
    if grid.is_held:
        held = held_steps(sums[0], sums[1] + damping, [axis.direction for axis in grid.axes], room)
    gains = _gains(sums, damping, held)
    gains = _added(gains.reshape(len(gains) * gains.shape[1], -1))
    if is_pair:
        gains = _added(gains.reshape(sums.shape[3:])).ravel()
    best = first_best(gains) if jitter is None else int((gains + jitter[: len(gains)]).argmax())
    cuts = divmod(best, sums.shape[-1]) if is_pair else (best,)
    at: Any = (..., cuts[0], slice(None), cuts[-1]) if is_pair else (..., best)
    gain = gains.item(gains.argmax())
    return Stump(grid, cuts, sums[at].copy(), gain, None if held is None else held[at].copy())


def _added(values: np.ndarray) -> np.ndarray:
    """The sum along the last axis but one. For so small an array, a product is quicker than `sum`."""
    return _ones(values.shape[-2]) @ values


_ones = lru_cache(maxsize=128)(np.ones)


def _gains(sums: np.ndarray, damping: float, held: np.ndarray | None) -> np.ndarray:
    """Each branch's gain: G² / (H + damping), or less for a step that is `held`."""
    if held is not None:
        return held * (2 * sums[0] - held * (sums[1] + damping))
    gains = np.square(sums[0])
    return np.divide(gains, sums[1] + damping, out=gains)


def _branches(sums: np.ndarray, values: int, aside: tuple[int, ...]) -> np.ndarray:
    """Turns a last axis of bins into two: the branches, and the cuts that make them."""
    through, cuts = np.add.accumulate(sums[..., :values], -1), max(values - 1, 1)
    branches = np.empty((*sums.shape[:-1], 2 + len(aside), cuts))
    branches[..., 0, :] = below = through[..., :cuts]
    np.subtract(through[..., -1:], below, out=branches[..., 1, :])
    if aside:
        branches[..., 2:, :] = sums[..., values:, None]
    return branches


def _pair_branches(sums: np.ndarray, grid: BinGrid) -> np.ndarray:
    """The same for two last axes. A pair has so few bins that two matrix products are quickest."""
    (first, second), (rows, columns) = grid.axes, grid.shape
    down, across = _members(first.values, rows, first.is_cut), _members(second.values, columns, second.is_cut)
    crossed = (down.reshape(-1, rows) @ sums).reshape(-1, columns) @ across.reshape(-1, columns).T
    return crossed.reshape(*sums.shape[:2], *down.shape[:2], *across.shape[:2])


@lru_cache(maxsize=128)
def _members(values: int, size: int, is_cut: bool) -> np.ndarray:
    """1 where a bin lies in a branch, with the shape (branches, cuts, bins). Uncut, it has one cut."""
    if not is_cut:
        return np.eye(size)[:, None]
    bins = np.arange(size)
    is_below = bins <= np.arange(max(values - 1, 1))[:, None]
    aside = (bins == own for own in range(values, size))
    return np.array(np.broadcast_arrays(is_below, ~is_below & (bins < values), *aside), dtype=float)
