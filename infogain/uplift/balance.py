"""Whether an experiment's two groups differ in other ways, as they would not if assigned at random."""

from typing import NamedTuple

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.units import UnitRows
from infogain.evaluation.sums import Sums
from infogain.progress import checkpoint
from infogain.ranking.significance import FALSE_ALARMS, among_all, chi_squared_tail
from infogain.splits import threshold_between
from infogain.uplift.experiment import TREATED, Experiment

_BANDS = 4
_FEWEST_EXPECTED = 5  # Rows of the smaller group, in a band or label that is tested by itself.


class Imbalance(NamedTuple):
    """The shares of the `treated` and of the `control` rows that meet the `condition` where they differ most.

    `p_value` is how often any of the columns would differ as much as this one, under random assignment.
    """

    condition: Condition
    treated: float
    control: float
    p_value: float

    @property
    def is_clear(self) -> bool:
        return self.p_value < FALSE_ALARMS


def gaps(experiment: Experiment) -> list[Imbalance]:
    """How the two groups differ in each attribute that can be tested, the clearest first."""
    rows = experiment.in_memory()
    data, is_treated = rows.data, rows.arm_of == TREATED
    units = None if data.units is None else UnitRows.of(data.units, is_treated, data.weights)
    tested = (
        _gap(data.columns[data.index_of(name)], is_treated, data.weights, units) for name in rows.others
    )
    found = sorted(filter(None, tested), key=lambda gap: gap.p_value)
    raised = among_all(np.array([gap.p_value for gap in found])).tolist()
    return [gap._replace(p_value=p_value) for gap, p_value in zip(found, raised, strict=True)]


def _edges(column: Column, weights: np.ndarray | None) -> list[float]:
    """Thresholds that part an ordered column into about equal bands."""
    running = np.bincount(column.codes, weights, column.size + 1)[:-1].cumsum()
    values = np.full(column.size + 1, np.nan)
    values[column.codes] = column.cells
    present = np.flatnonzero(~np.isnan(values[:-1]))
    if len(present) < 2:
        return []
    places = running[present].searchsorted(running[-1] * np.arange(1, _BANDS) / _BANDS)
    neighbours = (
        values[present[at : at + 2]].tolist() for at in np.unique(places.clip(max=len(present) - 2))
    )
    return [threshold_between(low, high, column.kind) for low, high in neighbours]


def _gap(
    column: Column, is_treated: np.ndarray, weights: np.ndarray | None, units: UnitRows | None
) -> Imbalance | None:
    """Pearson's test of whether the share treated is the same in all the column's labels or bands."""
    checkpoint()
    field, edges = column.field, [] if column.kind == "category" else _edges(column, weights)
    if column.kind == "category":
        groups, size = column.codes, column.size + 1
    else:
        size = len(edges) + 2
        groups = np.where(np.isnan(column.cells), size - 1, np.searchsorted(edges, column.cells))
    sums = Sums.of(groups, size, is_treated, weights)
    share = float(sums.whole().mean)
    fewest = _FEWEST_EXPECTED / max(min(share, 1 - share), 1e-12)
    is_common = sums.effective_rows >= fewest
    pools = np.where(is_common, is_common.cumsum(), 0)  # The rare ones are tested together.
    pooled = sums.regrouped(pools, int(pools.max()) + 1)
    counts = pooled.effective_rows >= fewest
    if counts.sum() < 2:
        return None
    rows, shares = pooled.effective_rows[counts], pooled.mean[counts]
    statistic = float(rows @ (shares - np.average(shares, weights=rows)) ** 2) / (share * (1 - share))
    if units:
        statistic /= units.gap_effects(pools[groups], len(counts))[0]
    treated, control = (part / part.sum() for part in (sums.total, sums.weight - sums.total))
    if column.kind != "category":  # Each band stands for itself and those above it, and the blanks stay.
        treated, control = (np.append(part[-2::-1].cumsum()[::-1], part[-1]) for part in (treated, control))
    apart = (treated - control).round(9)
    at = int(np.lexsort([apart, np.abs(apart)])[-1])
    if column.kind == "category":
        condition = Condition.among(field, [at])
    else:
        condition = (
            Condition.missing(field) if at == size - 1 else Condition(field, low=[-np.inf, *edges][at])
        )
    return Imbalance(
        condition, float(treated[at]), float(control[at]), chi_squared_tail(len(rows) - 1, statistic)
    )
