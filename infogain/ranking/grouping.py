"""Sort a column's rows into the groups that the ranking scores."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import ALL, Dataset
from infogain.information.measures import impurity
from infogain.ranking.chance import expected_gain, search_premium
from infogain.splits import Scope, column_split
from infogain.splits.categories import present_codes
from infogain.splits.scan import scan_all
from infogain.wording import label_text

Numeric = Literal["intervals", "threshold"]


@dataclass(frozen=True, eq=False)
class Grouping:
    """`table` has a row of class counts per group. A category's groups are `codes`; a number's, `ranges`."""

    column: Column
    table: np.ndarray
    chance: float
    codes: tuple[int, ...] = ()
    ranges: tuple[Condition, ...] = ()
    cuts: tuple[float, ...] = ()

    def labels(self) -> list[str]:
        if self.column.kind == "category":
            return [label_text(self.column.level(code)) for code in self.codes]
        return ["any value" if len(self.ranges) == 1 and not r.blank else r.label() for r in self.ranges]


def group(data: Dataset, index: int, numeric: Numeric = "intervals") -> Grouping:
    column = data.columns[index]
    if column.kind == "category":
        present, places = present_codes(column, ALL)
        table = data.tally_rows(places, len(present))
        return Grouping(column, table, expected_gain(table), codes=tuple(present.tolist()))
    rows_per_code = np.bincount(column.codes, minlength=column.size + 1)[:-1]
    ranges: tuple[Condition, ...]
    if numeric == "threshold" and (best := column_split(Scope(data), index)):
        table, ranges = best.counts, (best.split.condition(0), best.split.condition(1))
        cuts = [best.split.threshold] if math.isfinite(best.split.threshold) else []
    else:
        cuts, table, ranges = _intervals(data, column, rows_per_code)
    chance = expected_gain(table)
    if cuts:
        boundaries = rows_per_code[rows_per_code > 0].cumsum()[:-1]
        chance += len(cuts) * search_premium(data.class_counts, boundaries)
    ceiling = float(impurity(data.class_counts, "entropy"))
    return Grouping(column, table, min(chance, ceiling), ranges=ranges, cuts=tuple(cuts))


def _intervals(
    data: Dataset, column: Column, rows_per_code: np.ndarray
) -> tuple[list[float], np.ndarray, tuple[Condition, ...]]:
    """Fayyad and Irani's rule: cut at the best threshold, and again in each part, while that pays."""
    known = _known_rows(data, column, rows_per_code)
    totals = known.class_counts
    parts, pending = [], [(known, totals, -math.inf)] if totals.any() else []
    while pending:
        part, counts, low = pending.pop()
        boundaries = part.columns[0].size - 1
        if boundaries and np.count_nonzero(counts) > 1:
            # The bits that it takes to describe a cut, before its two sides add their own.
            cost = math.log2(boundaries * (3 ** int(np.count_nonzero(counts)) - 2)) - _spread(counts)
            best = column_split(Scope(part, totals=counts), 0, cost / counts.sum())
            if best and best.gain * counts.sum() > max(cost + _spread(best.counts), 0):
                above = best.split.route(part.columns[0].cells) == 1
                pending.append((_zoomed(part, above), best.counts[1], best.split.threshold))
                pending.append((_zoomed(part, ~above), best.counts[0], low))
                continue
        parts.append((low, counts))
    edges = [*(low for low, _ in parts), math.inf]
    ranges = [Condition(column.field, low=low, high=high) for low, high in pairwise(edges)]
    table = [counts for _, counts in parts]
    if column.has_blanks:
        ranges.append(Condition.missing(column.field))
        table.append(data.class_counts - totals)
    return edges[1:-1], np.array(table), tuple(ranges)


def _known_rows(data: Dataset, column: Column, rows_per_code: np.ndarray) -> Dataset:
    """The column alone, without its blanks, and with no code left unused."""
    alone = data.with_columns([column])
    if column.has_blanks:
        alone = alone.take(np.flatnonzero(column.codes < column.size))
    if rows_per_code.all() or not len(alone):
        return alone
    ranks = np.cumsum(rows_per_code > 0, dtype=np.int32) - 1
    dense = replace(alone.columns[0], size=int(ranks[-1]) + 1, codes=ranks.take(alone.columns[0].codes))
    return replace(alone, columns=(dense,))


def _zoomed(part: Dataset, side: np.ndarray) -> Dataset:
    """One side of a cut, coded from 0 again, so that the search spreads its bins over that side alone."""
    rows = part.take(np.flatnonzero(side))
    codes = rows.columns[0].codes - rows.columns[0].codes.min()
    return replace(rows, columns=(replace(rows.columns[0], size=int(codes.max()) + 1, codes=codes),))


def _spread(counts: np.ndarray) -> float:
    """Classes present times entropy, summed over the sets of counts."""
    return float((np.count_nonzero(counts, axis=-1) * impurity(counts, "entropy")).sum())


def threshold_gains(data: Dataset, index: int) -> tuple[np.ndarray, np.ndarray]:
    """The midpoint of every boundary of a number column, and the gain of cutting there."""
    column = data.columns[index]
    cuts = scan_all(Scope(data), [index])
    values = np.unique(column.cells[column.codes < column.size])
    return values[:-1] / 2 + values[1:] / 2, np.maximum(cuts.gain[: max(len(values) - 1, 0)], 0)
