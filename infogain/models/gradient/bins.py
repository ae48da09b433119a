"""An attribute's values in a few bins, which are all that a stump can tell apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN, Field
from infogain.splits.split import threshold_between

FEWEST_ROWS = 3  # Rarer labels share one bin.


@dataclass(frozen=True, eq=False)
class Axis:
    """The bins of attribute `index`: `values` of them, then labels `off_scale`, then any blanks.

    `bin_of` is indexed by a column's codes. Ordered bin `b` ends between the cells `gaps[b]`.
    `pooled` says that the last of a category's values is its rare and its new labels together.
    With `by_value`, a stump gives each bin of an ordered attribute a branch, as it does a category's.
    A `direction` of 1 or -1 lets its effect only rise or only fall.
    """

    index: int
    field: Field
    bin_of: np.ndarray
    values: int
    has_blanks: bool
    gaps: np.ndarray
    pooled: bool = False
    by_value: bool = False
    direction: int = 0
    off_scale: int = 0

    @property
    def is_ordered(self) -> bool:
        return self.field.kind != "category" or self.field.is_scale

    @property
    def is_cut(self) -> bool:
        """Whether a stump cuts it in two, rather than giving each bin a branch."""
        return self.is_ordered and not self.by_value

    @property
    def aside(self) -> int:
        """The bins after the `values`, each of which is a branch of its own."""
        return self.off_scale + self.has_blanks

    @property
    def size(self) -> int:
        return self.values + self.aside

    def bins(self, data: Dataset) -> np.ndarray:
        """The bin of each row."""
        return self.bin_of.take(data.columns[self.index].codes)

    def first_bins(self, cuts: Sequence[int]) -> list[int]:
        """The bin in which each of the `conditions` starts."""
        if not self.is_ordered:
            return list(range(self.size))
        return [0, *(cut + 1 for cut in cuts), *range(self.values, self.size)]

    def conditions(self, cuts: Sequence[int]) -> tuple[Condition, ...]:
        """A condition for each range that the `cuts` make, or for each bin of a category; then for blanks."""
        if self.field.kind != "category":
            gaps = self.gaps[list(cuts)].tolist()
            edges = [threshold_between(low, high, self.field.kind) for low, high in gaps]
            bounds = zip([-math.inf, *edges], [*edges, math.inf], strict=True)
            found = [Condition(self.field, low=low, high=high) for low, high in bounds]
            blank = Condition.missing(self.field)
        else:
            bins, spans = self.bin_of[:-1], pairwise([*self.first_bins(cuts), self.size])
            codes = [np.flatnonzero((bins >= first) & (bins < last)).tolist() for first, last in spans]
            codes = codes[: len(codes) - self.has_blanks]
            if self.pooled and not self.field.part:
                codes[-1].append(UNSEEN)
            found = [Condition(self.field, codes=tuple(members)) for members in codes]
            blank = Condition(self.field, blank=True)
        return (*found, blank) if self.has_blanks else tuple(found)


def axes_of(data: Dataset, ranges: int, labels: int) -> list[Axis]:
    """The binned attributes, leaving out those whose rows all fall into one bin."""
    axes = (_axis_of(data, index, ranges, labels) for index in data.schema.searched)
    return [axis for axis in axes if axis.size > 1]


def _axis_of(data: Dataset, index: int, ranges: int, labels: int) -> Axis:
    """One attribute in at most `ranges` bins of about equal rows, or in its `labels` commonest labels."""
    column = data.columns[index]
    rows = np.bincount(column.codes, data.repeats, column.size + 1)
    if column.field.is_scale:
        return _by_step(index, column, rows, ranges)
    if column.kind == "category":
        return _by_label(index, column, rows, labels)
    return _by_range(index, column, rows, ranges)


def _by_label(index: int, column: Column, rows: np.ndarray, most: int) -> Axis:
    commonest = np.argsort(-rows[:-1], kind="stable")[:most]
    fewest = FEWEST_ROWS if np.count_nonzero(rows) > 10 else 1
    own = np.sort(commonest[rows[commonest] >= fewest])
    pooled = len(own) < int(np.count_nonzero(rows[:-1]))
    values = len(own) + pooled
    # Unless there is a pool, a label that these rows lack is in no bin.
    bin_of = np.full(len(rows), len(own) if pooled else values + 1, dtype=np.uint16)
    bin_of[own], bin_of[-1] = np.arange(len(own)), values
    return Axis(index, column.field, bin_of, values, bool(rows[-1]), np.empty((0, 2)), pooled)


def _by_step(index: int, column: Column, rows: np.ndarray, most: int) -> Axis:
    """A scale. A step that these rows lack joins a neighbour, so that it keeps its place in the order."""
    steps = column.field.on_scale
    present, off = np.flatnonzero(rows[:steps]), steps + np.flatnonzero(rows[steps:-1])
    lasts = present[_last_of_each_bin(rows[present], most)]
    values = len(lasts) + 1
    bin_of = np.full(len(rows), values + len(off) + 1, dtype=np.uint16)
    bin_of[:steps] = np.searchsorted(lasts, np.arange(steps))
    bin_of[off], bin_of[-1] = values + np.arange(len(off)), values + len(off)
    return Axis(index, column.field, bin_of, values, bool(rows[-1]), np.empty((0, 2)), off_scale=len(off))


def _by_range(index: int, column: Column, rows: np.ndarray, most: int) -> Axis:
    present = np.flatnonzero(rows[:-1])
    lasts = _last_of_each_bin(rows[present], most)
    cells = np.empty(len(rows))
    cells[column.codes] = column.cells
    gaps = np.column_stack([cells[present[lasts]], cells[present[lasts + 1]]])
    values = len(lasts) + 1 if len(present) else 0
    bin_of = np.searchsorted(present[lasts], np.arange(len(rows))).astype(np.uint16)
    bin_of[-1] = values
    return Axis(index, column.field, bin_of, values, bool(rows[-1]), gaps)


def _last_of_each_bin(rows: np.ndarray, most: int) -> np.ndarray:
    """Where all bins but the last end. A very common value, such as 0, takes one bin and no more."""
    if len(rows) <= most:
        return np.arange(len(rows) - 1)
    share = rows.sum() / most
    for _ in range(8):
        share = np.minimum(rows, share).sum() / most
    capped = np.minimum(rows, share)
    bins = ((capped.cumsum() - capped / 2) * (most / capped.sum())).astype(int)
    return np.flatnonzero(np.diff(bins))
