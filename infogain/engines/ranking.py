"""The sums that the ranking scores, from an engine."""

import numpy as np

from infogain.engines.dataset import EngineDataset
from infogain.ranking.duplicates import find_duplicates
from infogain.ranking.rows import sample_of, tally_of
from infogain.ranking.tallies import Sample, TableVectors, Tally


@sample_of.register
def _sample_of(data: EngineDataset) -> Sample:
    """Only the shape of a numeric target, which the tests of luck ask about, comes from a sample."""
    if not data.schema.is_numeric:
        outcomes = np.flatnonzero(data.totals)
        weights = data.totals[outcomes]
    else:
        some = data.to_memory()
        outcomes, places = np.unique(some.y, return_inverse=True)
        weights = np.bincount(places, some.weights).astype(float)
        if len(outcomes) == 1 and data.varies:  # The sample has missed the few rows that differ.
            mean, variance = data.objective.estimates(data.totals)[0], data.objective.impurity(data.totals)
            apart = (mean - outcomes[0]) or np.sqrt(variance)
            shares = {outcomes[0]: variance, mean + variance / apart: apart**2}
            outcomes, weights = np.array(sorted(shares.items())).T
    return Sample.of(data.objective, data.totals, data.n_rows, data.effective_rows(), outcomes, weights)


@tally_of.register
def _tally_of(data: EngineDataset, index: int) -> Tally:
    field = data.schema.fields[index]
    sums, plan = data.by_attribute()[field.name], data.plans[field.name]
    is_known = sums.cells < (len(field.levels) if field.kind == "category" else np.inf)
    distinct = min(plan.distinct, int(sums.rows[is_known].sum()))
    if plan.distinct and distinct < plan.distinct:  # A part of the rows has no more than its share of them.
        distinct = max(round(distinct * plan.distinct / plan.column.census.known), 1)
    return Tally(field, sums.cells[is_known], TableVectors(sums.totals), sums.rows, sums.squares, distinct)


@find_duplicates.register
def _find_duplicates(data: EngineDataset, indices: list[int]) -> dict[int, int]:
    """Those of a sample, once the engine has seen that they hold in every row."""
    some = data.to_memory()
    if data.n_rows < 20 or not some.drawn_from:
        return find_duplicates(some, indices)
    suspects = find_duplicates(some, indices)
    return {later: earlier for later, earlier in suspects.items() if _are_twins(data, later, earlier)}


def _are_twins(data: EngineDataset, *pair: int) -> bool:
    plans = [data.plans[data.attributes[index]] for index in pair]
    if any(plan.key.grid for plan in plans):  # Their order in the whole sample is proof enough.
        return all(plan.key.grid for plan in plans)
    first, second = (plan.key.sql for plan in plans)
    both = f"SELECT DISTINCT {first} AS a, {second} AS b FROM ({data.rows.sql}) AS s"
    (pairs,) = data.rows.engine.one_row(["COUNT(*)"], both)
    return all(len(data.by_attribute()[plan.field.name].cells) == pairs for plan in plans)
