"""Direct standardisation: each group's level if it had the whole table's mix of the strata."""

import math
from dataclasses import dataclass

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.sums import Z_95
from infogain.ranking.additive import additive_fit, rates_of

_MOST_EMPTY = 0.2  # With a larger share of empty cells, the others are too thin to stand alone.
_BLOCKS, _ROWS_IN_BLOCK = 8, 8
_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class GroupLevels:
    """Each group's rate or mean, its standard error and its 95% interval. NaN where nothing can be said."""

    value: np.ndarray
    error: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class StrataGrid:
    """By stratum (axis 0) and group: the `weights`, effective `rows`, `means` and their rows' `variances`.

    Amounts are counted from the objective's origin. `centres` are rates drawn in a little from 0 and 1.
    """

    weights: np.ndarray
    rows: np.ndarray
    means: np.ndarray
    variances: np.ndarray
    centres: np.ndarray | None

    @classmethod
    def of(cls, data: Dataset, table: np.ndarray, squares: np.ndarray, estimate: int) -> "StrataGrid":
        weights = data.objective.sizes(table)
        rows = weights**2 / np.maximum(squares, _TINY)
        means = table[..., 1 if data.schema.is_numeric else estimate] / np.maximum(weights, _TINY)
        if not data.schema.is_numeric:
            centres = (means * rows + 0.5) / (rows + 1)
            return cls(weights, rows, means, centres * (1 - centres), centres)
        # A cell's own variance, helped by one row's worth of its stratum's, or failing that of the table's.
        around = data.objective.impurity(table.sum(axis=1))[:, None]
        around = np.where(rows.sum(axis=1, keepdims=True) < 2, data.objective.impurity(data.totals), around)
        own = data.objective.impurity(table.reshape(-1, 3)).reshape(rows.shape)
        return cls(weights, rows, means, own + around / np.maximum(rows, 1), None)


def standardised(grid: StrataGrid, is_exact: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Each group's mean over the strata, weighted by their shares of all the rows; its error; its centre.

    A cell that is empty, or too thin to trust, takes the value that its stratum and its group imply.
    """
    filled = grid.weights > 0
    linked = filled[0] if len(filled) == 1 else _linked(grid.weights)
    shares = grid.weights.sum(axis=1) * (filled[:, linked].any(axis=1) | ~linked.any())
    shares /= shares.sum()
    own = filled & (is_exact and filled.mean() >= 1 - _MOST_EMPTY)
    error = np.sqrt(shares**2 @ np.where(own, grid.variances / np.maximum(grid.rows, 1), 0))
    implied = grid.means
    if not own.all():
        implied, of_implied = _implied(grid, shares)
        if not own.any():
            implied, added = _corrected(grid, shares, implied)
            of_implied = np.sqrt(of_implied**2 + added)
        error = np.where(linked, error + shares @ ~own * of_implied, np.nan)
    value = np.where(np.isnan(error), np.nan, shares @ np.where(own, grid.means, implied))
    return value, error, None if grid.centres is None else shares @ np.where(own, grid.centres, implied)


def _implied(grid: StrataGrid, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell as its stratum's effect plus its group's, and the error of each group's mean of those."""
    is_rate, cells = grid.centres is not None, np.nonzero(grid.weights)
    weights = grid.weights * (grid.rows.sum() / grid.weights.sum())
    size = 1.0 if is_rate else math.sqrt(np.average(grid.variances, weights=weights)) or 1.0
    sums = (weights * grid.means / size)[cells]
    fit = additive_fit(cells, weights[cells], sums, is_rate=is_rate, ridge=0.01, passes=200, enough=1e-3)
    score = fit.base + fit.effects[0][:, None] + fit.effects[1]
    implied = rates_of(score) if is_rate else score * size
    slopes = implied * (1 - implied) if is_rate else np.ones_like(score)

    # How far each cell's mean moves each group's: through the groups' effects, and through the strata's.
    information = weights * slopes
    mix = information / information.sum(axis=1, keepdims=True)
    matrix = np.diag(information.sum(axis=0)) - information.T @ mix
    inverse = np.linalg.pinv(matrix, rcond=1e-9, hermitian=True)
    reach = shares[:, None] * slopes
    pull = (np.diag(reach.sum(axis=0)) - reach.T @ mix) @ inverse
    through_strata = reach / information.sum(axis=1, keepdims=True) - mix @ pull.T
    noise = weights**2 * (slopes if is_rate else grid.variances) / np.maximum(grid.rows, 1)
    variances = (noise[cells][:, None] * (pull.T[cells[1]] + through_strata[cells[0]]) ** 2).sum(axis=0)
    return implied, np.sqrt(variances)


def _corrected(grid: StrataGrid, shares: np.ndarray, implied: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The implied cells, moved to fit each group in each block of strata; and the variance that this adds.

    A group's gap need not be the same throughout: a flaw takes more off the price of a large diamond.
    """
    blocks = np.minimum((shares.cumsum() - shares / 2) * _BLOCKS, _BLOCKS - 1).astype(int)
    in_block = (blocks == np.arange(_BLOCKS)[:, None]).astype(float)
    weights = in_block @ grid.weights
    is_full, places = in_block @ grid.rows >= _ROWS_IN_BLOCK, np.arange(_BLOCKS)
    missed = in_block @ (grid.weights * (grid.means - implied)) / np.maximum(weights, _TINY) * is_full
    # A block with few of a group's rows follows the nearest that has enough.
    nearest = (np.abs(places - places[:, None])[..., None] + _BLOCKS * ~is_full).argmin(axis=1)
    missed, block_shares = np.take_along_axis(missed, nearest, axis=0), in_block @ shares
    implied = implied + missed[blocks]
    # A block's rows now count by the share of all the rows that follow it, not by its share of the group's.
    following = np.einsum("b,fbg->fg", block_shares, nearest == places[:, None, None])
    reweighed = is_full * (following / np.maximum(weights, _TINY) - 1 / weights.sum(axis=0))
    variances = grid.variances if grid.centres is None else np.clip(implied * (1 - implied), 0, None)
    noise = in_block @ (grid.weights**2 * variances / np.maximum(grid.rows, 1))
    guessed = block_shares @ np.abs(missed * ~is_full) / Z_95
    return implied, (reweighed**2 * noise).sum(axis=0) + guessed**2


def _linked(weights: np.ndarray) -> np.ndarray:
    """Which groups share strata, directly or through other groups, with the main body of the rows."""
    filled = (weights > 0).astype(float)
    meets = filled.T @ filled > 0
    for _ in range(len(meets).bit_length()):
        meets = meets @ meets
    main = meets[(meets @ weights.sum(axis=0) * (meets.sum(axis=1) > 1)).argmax()]
    return main & (main.sum() > 1)


def with_intervals(
    value: np.ndarray, error: np.ndarray, centre: np.ndarray | None, effects: np.ndarray, origin: float
) -> GroupLevels:
    """A normal interval for a mean. For a rate, Wilson's, on as many rows as would give that error."""
    error = error * np.sqrt(effects)
    if centre is None:
        return GroupLevels(
            value + origin, error, value + origin - Z_95 * error, value + origin + Z_95 * error
        )
    value = np.clip(value, 0, 1)
    part = Z_95**2 * error**2 / np.maximum(centre * (1 - centre), 1e-12)
    middle, reach = value + part / 2, np.sqrt(part * value * (1 - value) + part**2 / 4)
    low, high = (middle - reach) / (1 + part), (middle + reach) / (1 + part)
    return GroupLevels(value, error, np.clip(low, 0, value), np.clip(high, value, 1))
