"""Among very many columns, find quickly the few that could add something to the strata."""

from collections.abc import Sequence

import numpy as np

from infogain.data.columns import Column
from infogain.ranking.strata import Strata, tested_classes

_BANDS, _FEW_VALUES = 8, 20
_BLOCK_CELLS = 1 << 16
_EACH = 25  # So many columns are taken by each rough test.


def shortlist(strata: Strata, names: Sequence[str]) -> set[str]:
    """The columns that do best on rough forms of the tests in `addition`, each of which costs a tally.

    They look for gaps that all the strata share, for a trend, and for any pattern within the strata.
    """
    from scipy.special import chdtrc  # Slow to import.

    data, (residuals, variances) = strata.data, _residuals(strata)
    by_name = {column.name: column for column in data.columns}
    labels = max(len(by_name[name].levels) for name in names)
    width = max(_BLOCK_CELLS // max(len(data), labels * strata.size), 1)
    blocks = ([by_name[name] for name in names[at : at + width]] for at in range(0, len(names), width))
    tiled = [np.tile(part, min(width, len(names))) for part in (residuals, variances)]
    statistics, freedoms = np.concatenate([_rough_tests(strata, block, *tiled) for block in blocks], axis=-1)
    p_values = chdtrc(np.maximum(freedoms - len(residuals), len(residuals)), statistics)
    best = (np.lexsort([-own, p])[:_EACH] for own, p in zip(statistics, p_values, strict=True) if own.any())
    return {names[place] for places in best for place in places}


def _rough_tests(
    strata: Strata, columns: list[Column], residuals: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    """The statistics and the degrees of freedom (axis 0) of each test (axis 1) on each column.

    The columns' groups lie end to end, so that one tally serves them all. The rows' `residuals` and
    `variances` are repeated to match.
    """
    found, groups = np.zeros((2, 3, len(columns))), _rough_groups(columns)
    sizes = groups.max(axis=1) + 1
    starts, is_ordered = sizes.cumsum() - sizes, np.array([column.kind != "category" for column in columns])
    places = np.arange(sizes.sum()) - starts.repeat(sizes)
    groups += starts[:, None]
    cells = None if strata.fits else (groups * strata.size + strata.of_records).ravel()
    for residual, variance in zip(residuals[:, : groups.size], variances[:, : groups.size], strict=True):
        gaps, spreads = np.bincount(groups.ravel(), residual), np.bincount(groups.ravel(), variance) + 1e-300
        found[:, 0] += np.add.reduceat([gaps**2 / spreads, gaps != 0], starts, axis=1)
        moment, spread = np.add.reduceat([places * spreads, spreads], starts, axis=1)
        ranks = places - (moment / spread).repeat(sizes)
        slope, noise = np.add.reduceat([ranks * gaps, ranks**2 * spreads], starts, axis=1)
        found[0, 1] += is_ordered * slope**2 / (noise + 1e-300)
        if cells is not None:
            size = len(places) * strata.size
            gaps, spreads = np.bincount(cells, residual, size), np.bincount(cells, variance, size) + 1e-300
            found[:, 2] += np.add.reduceat([gaps**2 / spreads, gaps != 0], starts * strata.size, axis=1)
            found[1, 2] -= strata.size - 1
    return found


def _rough_groups(columns: list[Column]) -> np.ndarray:
    """For each column, each row's label or its band among the distinct values. Blanks are the last group."""
    scales = [_BANDS / c.size if c.kind != "category" and c.size > _FEW_VALUES else 1.0 for c in columns]
    # For a band, the same as codes * _BANDS // size, without NumPy's slow division of integers.
    groups = np.array([column.codes for column in columns], dtype=float)
    groups += 0.5 / _BANDS
    groups *= np.array(scales)[:, None]
    return groups.astype(np.intp)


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
