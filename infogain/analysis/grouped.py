"""Any column's rows in a few groups, and the record of how a list treats them."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from infogain.analysis.words import Words
from infogain.data.columns import Column
from infogain.data.conditions import Condition, route
from infogain.data.fields import Field
from infogain.data.phrases import Phrases, bound_text
from infogain.data.schema import Schema
from infogain.evaluation.groups import GroupGap, GroupResults
from infogain.splits.split import threshold_between
from infogain.wording import MISSING, counted, label_text

MOST_LABELS, _MOST_VALUES, _BANDS = 12, 8, 5
_LEEWAY = 0.03  # A band's edge may move by this share of the rows, to fall on a round number.


class ByGroupResult(NamedTuple):
    """How the list treats the groups of `column`, which have these `labels`, and the `gaps` beyond luck.

    `is_crossed` says that every row was scored by cross-validation, and `drawn_from` of how many held-out
    rows those scored are a sample, or 0. With `has_tie`, the rows at the list's end count pro rata.
    `is_used` says that the scores depend on the column.
    """

    column: str
    labels: tuple[str, ...]
    results: GroupResults
    gaps: list[GroupGap]
    schema: Schema
    words: Words
    is_crossed: bool
    drawn_from: int
    has_tie: bool
    is_used: bool = False


def groups_of(column: Column, repeats: np.ndarray | None) -> tuple[tuple[str, ...], np.ndarray]:
    """The names of a column's groups, and each row's group. Blanks come last, and no group is empty."""
    if column.kind == "category":
        labels, groups = _by_label(column, repeats)
    else:
        labels, groups = _by_value(column.field, column.cells, repeats)
    present, groups = np.unique(groups, return_inverse=True)
    return tuple([*labels, MISSING][at] for at in present), groups


def _by_label(column: Column, repeats: np.ndarray | None) -> tuple[list[str], np.ndarray]:
    rows = np.bincount(column.codes, repeats, column.size + 1)[:-1]
    count = int(np.count_nonzero(rows))
    own = np.sort(np.argsort(-rows, kind="stable")[: count if count <= MOST_LABELS else MOST_LABELS - 1])
    group_of = np.append(np.full(column.size, len(own)), len(own) + 1)
    group_of[own] = np.arange(len(own))
    others = f"one of {counted(count - len(own), 'rarer label')}"
    return [*(label_text(column.levels[code]) for code in own), others], group_of[column.codes]


def _by_value(field: Field, cells: np.ndarray, repeats: np.ndarray | None) -> tuple[list[str], np.ndarray]:
    known = ~np.isnan(cells)
    values, places = np.unique(cells[known], return_inverse=True)
    if len(values) <= _MOST_VALUES:
        return [bound_text(field, value) for value in values.tolist()], np.searchsorted(values, cells)
    shares = np.bincount(places, None if repeats is None else repeats[known]).cumsum()
    edges = _edges(field, values, shares / shares[-1])
    bands = [Condition(field, low=low, high=high) for low, high in pairwise([-math.inf, *edges, math.inf])]
    return [Phrases().label(band) for band in bands], np.where(known, route(bands, cells), len(bands))


def _edges(field: Field, values: np.ndarray, shares: np.ndarray) -> list[float]:
    """Round edges of about equal bands. `shares` of the rows reach each of `values`."""
    edges, start, last = [], 0.0, len(values) - 1
    for left in range(_BANDS, 1, -1):  # After a very common value, the rest share the bands that are left.
        aim = start + (1 - start) / left
        low, high = shares.searchsorted([aim - _LEEWAY * (1 - start), aim + _LEEWAY * (1 - start)])
        low = min(low, last - 1)
        edges.append(threshold_between(float(values[low]), float(values[min(high + 1, last)]), field.kind))
        start = shares[values.searchsorted(edges[-1], "right") - 1]
    # Edges with no value between them would leave a gap in the bands' names.
    return list({int(values.searchsorted(edge, "right")): edge for edge in sorted(edges)}.values())
