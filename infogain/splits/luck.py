"""How much of a split's gain the search could have found in noise. docs/models.md has the derivation."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from infogain.information.objectives import Objective
from infogain.splits.categories import present_codes
from infogain.splits.scope import Scope
from infogain.splits.split import Split

# How often a useless column passes its allowance. At the root, or with units, how often any of them does.
PASSING_SHARE = 0.2


class Luck(NamedTuple):
    """A column's `statistic` at a node, and what is `allowed` for luck among its `tries`: levels or cuts."""

    statistic: float
    allowed: float
    tries: int

    @property
    def share(self) -> float:
        """The part of the gain that is put down to luck.

        Luck counts twice: it inflates the gain, and it misleads the choice of where to split.
        """
        return 1 - max(1 - self.allowed / self.statistic, 0) ** 2 if self.statistic else 1.0


def _each_of(tries: float, passing: float) -> float:
    """How often one of so many independent tries may pass, for any of them to do so at the rate `passing`."""
    return -math.expm1(math.log1p(-passing) / tries)


@lru_cache(maxsize=4096)  # Every node and every round asks for much the same few.
def allowed_for_levels(levels: int, freedom: int, passing: float = PASSING_SHARE) -> float:
    from scipy.special import chdtri  # Slow to import, and textbook trees never need it.

    return float(chdtri(max((levels - 1) * freedom, 1), passing))


@lru_cache(maxsize=4096)
def allowed_for_cuts(cuts: int, freedom: int, passing: float = PASSING_SHARE) -> float:
    """The statistic that luck reaches among so many cuts. Neighbours count as less than a try each."""
    independent = min(1 + math.log(cuts) * (1 + math.log(cuts) / 2), cuts)
    return allowed_for_levels(2, freedom, _each_of(independent, passing))


def score_ceilings(scope: Scope, gains: Mapping[int, float]) -> list[float]:
    """A score that each column's best split cannot pass, given its gain; -inf where luck explains it all.

    A threshold's statistic is at most its G statistic, which follows from its gain. Its allowance is at
    least that for the fewest distinct values that the node's rows could have. A category's statistic
    follows in the same way from the gain of all its levels.
    """
    measure, columns, most_alike = scope.objective.measure, scope.data.columns, scope.scratch.most_alike
    if scope.is_reweighted or measure not in ("entropy", "variance"):  # The gain is not the one tested.
        return list(gains.values())
    freedom, rows = scope.objective.degrees_of_freedom(scope.totals), len(scope.y)
    passing = _each_of(scope.rivals, PASSING_SHARE)
    scale = scope.data.effective_rows(scope.rows) * (2 * math.log(2) if measure == "entropy" else 1)

    for index in gains.keys() - most_alike.keys():
        column = columns[index]
        most_alike[index] = 0 if column.kind == "category" else int(np.bincount(column.codes).max())
    counts = {most_alike[index] for index in gains} - {0}
    for_cuts = {count: allowed_for_cuts(max(rows // count - 1, 1), freedom, passing) for count in counts}

    def ceiling(index: int, gain: float) -> float:
        column, tested, allowed = columns[index], gain, 0.0
        if most_alike[index]:
            allowed = for_cuts[most_alike[index]]
        elif not column.field.is_scale and column.size <= rows:
            tested, levels = scope.gain_by_all_levels(index)
            allowed = allowed_for_levels(levels, freedom, passing)
        kept = 1 - allowed / max(tested * scale * (1 + 1e-6), 1e-100)
        return gain * kept**2 if kept > 0 else -math.inf

    return [ceiling(index, gain) for index, gain in gains.items()]


def luck_of(scope: Scope, split: Split, totals: np.ndarray) -> Luck:
    """The allowance for luck in a split. A category is judged by all its levels, and a cut by its sides."""
    data, column = scope.data, scope.data.columns[split.index]
    present, places = present_codes(column, scope.rows)
    table = totals if split.is_cut else data.tally(places, len(present), scope.rows)
    rows = data.effective_rows(scope.rows)
    if units := scope.unit_rows:
        if not split.is_cut:
            rows /= units.gap_effects(places, len(present))[0]
        else:
            sides = split.route(column.cells[scope.rows])
            rows /= units.gap_effects(sides, split.n_branches, units.trend_effect(places))[0]
    return luck_in(scope.objective, split, table, len(present), rows, scope.rivals)


def luck_in(
    objective: Objective, split: Split, table: np.ndarray, values: int, rows: float, rivals: int
) -> Luck:
    """The allowance for a column of so many `values` in so many effective `rows`, one of `rivals` columns."""
    freedom, passing = objective.degrees_of_freedom(table.sum(axis=0)), _each_of(rivals, PASSING_SHARE)
    statistic = objective.chi_squared(table, rows)
    if not split.is_cut:
        return Luck(statistic, allowed_for_levels(values, freedom, passing), values)
    return Luck(statistic, allowed_for_cuts(values - 1, freedom, passing), values - 1)
