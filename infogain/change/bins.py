"""Divide a column into fine bins, and find where to cut those with the trees' split search."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from infogain.change.counting import Partition, Tally, ratio
from infogain.change.groups import union
from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.fields import Field
from infogain.data.memory import MemoryBackend
from infogain.data.rows import sums_of_rows
from infogain.data.schema import Schema
from infogain.data.sums import GroupKey
from infogain.information.objectives import Amounts
from infogain.splits import Scope, column_split, threshold_between

MOST_VALUES = 200  # A column with no more has a bin for each value.
_QUANTILES = 40
_STRAY = 0.02  # A bin with less than this of its share in the other group lies in one group alone.
_DATES_APART = 0.2  # The widest gap between the two groups' cumulative shares.
_NO_ROWS = pd.DataFrame()


@dataclass(frozen=True, eq=False)
class ColumnBins:
    """Conditions that divide a column, and the `key` to count them by. A number's blanks come last."""

    conditions: Partition
    key: GroupKey

    @classmethod
    def of(cls, column: Column, repeats: np.ndarray | None, is_coarse: bool) -> "ColumnBins":
        """The bins for these rows, which may be a sample. `is_coarse` says that an engine bins the column."""
        field, rows = column.field, np.bincount(column.codes, repeats, column.size + 1)
        if column.kind == "category":
            order = np.argsort(-rows, kind="stable").tolist()
            members = [[code] for code in sorted(order[:MOST_VALUES])] + [sorted(order[MOST_VALUES:])]
            return cls(tuple(Condition.among(field, codes) for codes in members if codes), field.name)
        by_code, present = np.empty(len(rows)), np.flatnonzero(rows[:-1])
        by_code[column.codes] = column.cells
        values, has_few = by_code[present], len(present) <= MOST_VALUES
        windows = pairwise(values.tolist()) if has_few else _windows(values, rows[present])
        edges = sorted({threshold_between(low, high, field.kind) for low, high in windows})
        ranges = (
            Condition(field, low=low, high=high) for low, high in pairwise([-math.inf, *edges, math.inf])
        )
        conditions = (*ranges, Condition.missing(field))
        return cls(conditions, field.name if has_few and not is_coarse else conditions)

    @property
    def field(self) -> Field:
        return self.conditions[0].field

    @property
    def is_ordered(self) -> bool:
        return self.field.kind != "category"

    def union(self, members: np.ndarray) -> Condition:
        """The condition that a row lies in one of the marked bins, which if ordered must be neighbours."""
        return union([self.conditions[at] for at in np.flatnonzero(members)])

    def best_cut(
        self, values: np.ndarray, weights: np.ndarray, rows: np.ndarray, fewest: int
    ) -> np.ndarray | None:
        """The two sides, as marks on the bins, that best part the bins' `values`; None if there is no cut.

        Each bin stands as one weighted row in the ordinary split search. A side needs `fewest` of the `rows`.
        """
        size, used = len(values), np.flatnonzero(weights > 0)
        if len(used) < 2 or not np.ptp(values[used]):
            return None
        if self.is_ordered:
            field, cells = Field("bin", "number"), np.append(np.arange(size - 1.0), np.nan)
            column = Column(field, size - 1, used.astype(np.int32), cells[used], used[-1] == size - 1)
        else:
            steps = self.field.on_scale if size <= MOST_VALUES else 0
            field = Field("bin", "category", tuple(range(size)), on_scale=steps)
            cells = np.arange(size, dtype=np.int32)
            column = Column(field, size, cells[used], cells[used], False)
        y, repeats = values[used], np.maximum(rows[used], 1).astype(np.int64)
        bins = MemoryBackend(
            schema=Schema(Field("value", "number"), (field,), ()),
            y=y,
            columns=(column,),
            source=_NO_ROWS,
            positions=used,
            weights=repeats,
            **sums_of_rows(Amounts(), y, repeats),
        )
        scope = Scope(Dataset(bins), weights=weights[used] / weights.max(), multiway=False, min_rows=fewest)
        found = column_split(scope, 0)
        return None if found is None else found.split.route(cells) == np.arange(2)[:, None]

    def restates(self, tally: Tally) -> bool:
        """Whether the column merely says which group a row is in, as the date or a running number does.

        That is so where most rows of each group have no like in the other. Numbers must also lie apart, since
        a few rows seldom share exact values. A date need only lie somewhat apart: all move with the period.
        """
        weight = tally.total(1).weight[:, 0]
        shares = ratio(weight, weight.sum(axis=1, keepdims=True))
        apart = np.abs((shares[1] - shares[0]).cumsum()).max() if self.is_ordered else 1
        if self.field.kind == "date":
            return bool(apart > _DATES_APART)
        alone = (shares * (shares[::-1] < _STRAY * shares)).sum(axis=1)
        return bool(min(apart, *alone) >= 0.5)


def _windows(values: np.ndarray, rows: np.ndarray) -> list[tuple[float, float]]:
    """Stretches that hold equally many rows, to choose a round edge in each. A common value gets its own."""
    shares = np.linspace(0, 1, _QUANTILES + 2)[1:-1]
    places = np.searchsorted(rows.cumsum(), shares * rows.sum())
    common = np.flatnonzero(rows > rows.sum() / _QUANTILES)
    marks = np.unique(np.clip(np.concatenate([places, common - 1, common + 1]), 0, len(values) - 1))
    return list(pairwise(values[marks].tolist()))
