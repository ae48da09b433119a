"""An attribute's values in fine bins, from which a card's groups are put together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN, Field
from infogain.models.gradient.bins import Axis, axes_of
from infogain.splits.split import threshold_between

_RANGES, _LABELS = 40, 30  # A printed page has no room for more labels.


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins of attribute `index`: a condition for each, and each training row's bin.

    The first `ordered` bins rise, and only neighbours among them may share a group. Any others, such as a
    category's labels or the blanks, may go anywhere.
    """

    index: int
    conditions: tuple[Condition, ...]
    ordered: int
    of_rows: np.ndarray

    @property
    def size(self) -> int:
        return len(self.conditions)

    @property
    def field(self) -> Field:
        return self.conditions[0].field

    def tally(self, values: np.ndarray | None) -> np.ndarray:
        """The sum of the rows' `values` in each bin."""
        return np.bincount(self.of_rows, values, self.size)

    def groups(self, group_of: np.ndarray, usual: int) -> tuple[Condition, ...]:
        """A condition for each group of bins, such that any value meets exactly one.

        What no bin holds, such as a new label or a blank where training had none, goes to the group `usual`.
        """
        members = [np.flatnonzero(group_of == group) for group in range(group_of.max() + 1)]
        groups = [_either([self.conditions[at] for at in own]) for own in members]
        if self.field.is_yes_no:  # An empty answer holds no tick and no word.
            usual = group_of[0]
        if not any(group.blank for group in groups):
            groups[usual] = replace(groups[usual], blank=True)
        if self.field.kind == "category":
            taken = {code for group in groups for code in group.codes}
            at = next((place for place, group in enumerate(groups) if UNSEEN in group.codes), usual)
            rest = {*range(len(self.field.levels)), UNSEEN} - taken
            groups[at] = _either([groups[at], Condition(self.field, codes=tuple(rest))])
        return tuple(groups)


def _either(conditions: Sequence[Condition]) -> Condition:
    """The condition that one of some labels, or of some neighbouring ranges, holds."""
    field, blank = conditions[0].field, any(each.blank for each in conditions)
    if field.kind == "category":
        codes = (code for each in conditions for code in each.codes)
        return Condition(field, blank, tuple(sorted(codes, key=lambda code: (code == UNSEEN, code))))
    ranges = [each for each in conditions if not each.only_blank]
    return replace(ranges[0], blank=blank, high=ranges[-1].high) if ranges else conditions[0]


def bins_of(data: Dataset) -> list[Bins]:
    """The attributes in bins, leaving out those whose rows all fall into one."""
    return [_bins(axis, data) for axis in axes_of(data, _RANGES, _LABELS)]


def _bins(axis: Axis, data: Dataset) -> Bins:
    if axis.field.is_scale:
        return _of_scale(axis.index, data.columns[axis.index])
    conditions, column = axis.conditions(range(axis.values - 1)), data.columns[axis.index]
    ordered = axis.values if axis.is_ordered else 0
    if not ordered or column.size <= _RANGES or ordered < 4:
        return Bins(axis.index, conditions, ordered, axis.bins(data).astype(np.uint8))
    edges = _round_edges([each.high for each in conditions[: ordered - 1]], axis.field)
    ranges = [Condition(axis.field, low=a, high=b) for a, b in pairwise([-math.inf, *edges, math.inf])]
    of_rows = np.where(np.isnan(column.cells), ordered, np.searchsorted(edges, column.cells))
    return Bins(axis.index, (*ranges, *conditions[ordered:]), ordered, of_rows.astype(np.uint8))


def _of_scale(index: int, column: Column) -> Bins:
    """A scale's steps in order, those that no row has included; and then what its rows have off the scale."""
    field, blank = column.field, len(column.levels)
    runs = np.array_split(np.arange(field.on_scale), min(field.on_scale, _RANGES))
    present = np.flatnonzero(np.bincount(column.codes))
    off = present[(present >= field.on_scale) & (present < blank)]
    members = [*runs, *np.array_split(off, min(max(len(off), 1), _LABELS)), present[present == blank]]
    members, bin_of = [codes for codes in members if len(codes)], np.zeros(blank + 1, dtype=np.uint8)
    for place, codes in enumerate(members):
        bin_of[codes] = place
    conditions = tuple(Condition.among(field, codes.tolist()) for codes in members)
    return Bins(index, conditions, len(runs), bin_of.take(column.codes))


def _round_edges(edges: list[float], field: Field) -> list[float]:
    """Each edge moved to a rounder number nearby, since 4,000 is easier to look up than 3,913.5."""
    gaps = [high / 2 - low / 2 for low, high in pairwise(edges)]
    reaches = [0.9 * min(pair) for pair in pairwise([gaps[0], *gaps, gaps[-1]])]
    return [
        edge if field.whole and reach < 1 else threshold_between(edge - reach, edge + reach, field.kind)
        for edge, reach in zip(edges, reaches, strict=True)
    ]
