"""Among very many columns, find quickly the few that could add something to the strata."""

from collections.abc import Sequence

import numpy as np

from infogain.data.columns import Column
from infogain.ranking.strata import Strata, tested_classes

_BANDS, _FEW_VALUES = 8, 20
_EACH = 25  # So many columns are taken by each rough test.


def shortlist(strata: Strata, names: Sequence[str]) -> set[str]:
    """The columns that do best on rough forms of the tests in `addition`, each of which costs a tally.

    They look for gaps that all the strata share, for a trend, and for any pattern within the strata.
    """
    from scipy.special import chdtrc  # Slow to import.

    data, (residuals, variances) = strata.data, _residuals(strata)
    columns = {column.name: column for column in data.columns}
    statistics, freedoms = np.zeros((2, 3, len(names)))
    for place, name in enumerate(names):
        column = columns[name]
        groups = _rough_groups(column)
        cells = groups if strata.fits else strata.of_records * (groups.max() + 1) + groups
        for residual, variance in zip(residuals, variances, strict=True):
            gaps, spreads = np.bincount(groups, residual), np.bincount(groups, variance) + 1e-300
            statistics[0, place] += (gaps**2 / spreads).sum()
            freedoms[0, place] += np.count_nonzero(gaps)
            if column.kind != "category":
                ranks = (places := np.arange(len(gaps))) - places @ spreads / spreads.sum()
                statistics[1, place] += (ranks @ gaps) ** 2 / (ranks**2 @ spreads + 1e-300)
            if not strata.fits:
                gaps, spreads = np.bincount(cells, residual), np.bincount(cells, variance) + 1e-300
                statistics[2, place] += (gaps**2 / spreads).sum()
                freedoms[2, place] += np.count_nonzero(gaps) - strata.size + 1
    p_values = chdtrc(np.maximum(freedoms - len(residuals), len(residuals)), statistics)
    best = (np.lexsort([-own, p])[:_EACH] for own, p in zip(statistics, p_values, strict=True) if own.any())
    return {names[place] for places in best for place in places}


def _rough_groups(column: Column) -> np.ndarray:
    """Each row's label, or its band among the distinct values. Blanks are the last group."""
    is_banded = column.kind != "category" and column.size > _FEW_VALUES
    # The same as codes * _BANDS // size, without NumPy's slow division of integers.
    return ((column.codes + 0.5 / _BANDS) * (_BANDS / column.size) if is_banded else column.codes).astype(
        np.intp
    )


def _residuals(strata: Strata) -> tuple[np.ndarray, np.ndarray]:
    """For each tested outcome, each row's weighted distance from its stratum's mean, and its variance."""
    data, of_rows = strata.data, strata.of_records
    weights = np.ones(len(data)) if data.weights is None else data.weights
    squares = weights**2 if data.repeats is None else weights
    outcomes = data.y[None] if data.schema.is_numeric else data.y == tested_classes(data)[:, None]
    sizes = np.bincount(of_rows, weights) + 1e-300

    def means(values: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(of_rows, weights * own) / sizes for own in values])[:, of_rows]

    apart = outcomes - means(outcomes)
    return weights * (apart if strata.surplus is None else apart - strata.surplus), squares * means(apart**2)
