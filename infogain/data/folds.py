"""Seeded hold-outs and folds that do not depend on the order of the rows: at random, by time or by group."""

from collections.abc import Iterator
from dataclasses import replace
from functools import singledispatch
from numbers import Integral, Real

import numpy as np
import pandas as pd

from infogain.data.columns import encode
from infogain.data.dataset import Dataset, FoldBy, require_dataset
from infogain.data.kinds import kind_of
from infogain.data.schema import require_columns
from infogain.errors import InputError
from infogain.wording import quoted

SEED = 0
FOLDS = 5
_MAX_WRITTEN_OUT = 5_000_000  # Counted rows are dealt one by one up to here, and drawn by the lot beyond.
_AMOUNT_STRATA = 10


def folded_by(data: Dataset, latest: str | None = None, group: str | None = None) -> Dataset:
    """The same rows, whose every hold-out and fold goes by time or keeps groups whole."""
    if latest is not None and group is not None:
        raise InputError("Hold out the latest rows or whole groups, not both.")
    if latest is None and group is None:
        return data
    fold_by = FoldBy("group", str(group)) if latest is None else FoldBy("latest", str(latest))
    require_columns(pd.DataFrame(columns=data.schema.columns), [fold_by.column])
    return replace(data, fold_by=fold_by)


def hold_out(
    data: Dataset,
    share: float = 0.25,
    seed: int = SEED,
    *,
    latest: str | None = None,
    group: str | None = None,
) -> tuple[Dataset, Dataset]:
    """Training rows and held-out rows: stratified, or the `latest` by a date, or whole values of `group`.

    Both parts remember `latest` or `group`, so that validation inside the training rows respects it too.
    """
    require_dataset(data)
    if not (isinstance(share, Real) and 0 < share < 1):
        raise InputError(f"The share to hold out must lie between 0 and 1, not {share!r}.")
    if not (seed is None or isinstance(seed, np.random.RandomState) or _is_seed(seed)):
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
    return held_apart(folded_by(data, latest, group), float(share), seed)


@singledispatch
def held_apart(data: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset]:
    if data.fold_by:
        blocks, (edge,) = _blocks(data, data.fold_by, seed, np.array([1 - share]))
        return _parted(data, blocks >= edge)
    if data.repeats is not None and data.n_rows > _MAX_WRITTEN_OUT:
        return _parted(data, np.random.default_rng(seed).binomial(data.repeats, share))
    return _parted(data, _stratified(data, share, seed))


@singledispatch
def folds(data: Dataset, count: int = FOLDS) -> Iterator[tuple[Dataset, Dataset]]:
    """The training and test rows of each fold. By time, each tests on rows later than it trains on."""
    if data.fold_by and data.fold_by.by == "latest":
        blocks, edges = _blocks(data, data.fold_by, SEED, 0.5 + np.arange(count) / (2 * count))
        spans = zip(edges, [*edges[1:], np.inf], strict=True)
        masks = ((blocks < first, (blocks >= first) & (blocks < last)) for first, last in spans)
        return ((data.take(np.flatnonzero(train)), data.take(np.flatnonzero(test))) for train, test in masks)
    if data.fold_by:
        blocks, edges = _blocks(data, data.fold_by, SEED, np.arange(1, count) / count)
        fold = np.searchsorted(edges, blocks, side="right")
        return (_parted(data, fold == number) for number in range(len(edges) + 1))
    if data.repeats is not None and data.n_rows > _MAX_WRITTEN_OUT:
        dealt = np.random.default_rng(SEED).multinomial(data.repeats, np.full(count, 1 / count))
        return (_parted(data, held) for held in dealt.T)
    rows, strata = _written_out(data)
    count = min(count, int(np.bincount(strata).max()))
    if count < 2:
        raise InputError("Cross-validation needs a class with at least two rows.")
    fold = _dealt(strata, count)
    return (_parted(data, np.bincount(rows[fold == number], minlength=len(data))) for number in range(count))


def _is_seed(seed: object) -> bool:
    return isinstance(seed, Integral) and 0 <= int(seed) < 2**32


def _written_out(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each row as often as it counts, in an order that its cells alone decide; and each one's stratum."""
    rows = np.argsort(data.row_hashes(), kind="stable")
    if data.repeats is not None:
        rows = np.repeat(rows, data.repeats[rows])
    y = data.y[rows]
    if not data.schema.is_numeric:
        return rows, y
    strata = int(np.clip(len(y) // 20, 1, _AMOUNT_STRATA))
    return rows, np.searchsorted(np.quantile(y, np.arange(1, strata) / strata), y)


def _apportioned(sizes: np.ndarray, total: int, random: np.random.RandomState) -> np.ndarray:
    """Whole shares of `total`, by largest remainder. Lots are drawn among equal remainders."""
    exact = sizes / sizes.sum() * total
    shares = np.floor(exact).astype(int)
    remainders = exact - shares
    for remainder in np.unique(remainders)[::-1]:
        if (spare := total - shares.sum()) > 0:
            equals = np.flatnonzero(remainders == remainder)
            shares[random.choice(equals, min(len(equals), spare), replace=False)] += 1
    return shares


def _drawn(strata: np.ndarray, size: int, seed: int) -> np.ndarray:
    """The places that scikit-learn's stratified `train_test_split` holds out, which links have come to mean.

    Calling it would cost a cold server a second of imports, and tie every link to its version.
    """
    random, sizes = np.random.RandomState(seed), np.unique(strata, return_counts=True)[1]
    kept = _apportioned(sizes, len(strata) - size, random)
    _apportioned(sizes - kept, size, random)  # It has no choice left, but may use up random numbers.
    members = np.split(np.argsort(strata, kind="stable"), sizes.cumsum()[:-1])
    return np.concatenate([random.permutation(own)[first:] for own, first in zip(members, kept, strict=True)])


def _stratified(data: Dataset, share: float, seed: int) -> np.ndarray:
    """How often each row is held out. A class with a single row stays in training."""
    rows, strata = _written_out(data)
    has_two = np.bincount(strata) > 1
    rows, strata, classes = rows[has_two[strata]], strata[has_two[strata]], int(has_two.sum())
    if not classes:
        raise InputError("No class has two rows, so none can be held out.")
    size = int(np.clip(round(share * len(rows)), classes, len(rows) - classes))
    return np.bincount(rows[_drawn(strata, size, seed)], minlength=len(data))


def _dealt(strata: np.ndarray, count: int) -> np.ndarray:
    """Deal the strata round the folds in turn, and shuffle within each.

    The folds are those of scikit-learn's StratifiedKFold, which would warn of a class rarer than the folds.
    """
    fold, random, dealt = np.empty(len(strata), dtype=int), np.random.RandomState(SEED), 0
    for stratum in pd.unique(strata):
        members = np.flatnonzero(strata == stratum)
        fold[members] = random.permutation(np.sort((dealt + np.arange(len(members))) % count))
        dealt += len(members)
    return fold


def _blocks(data: Dataset, fold_by: FoldBy, seed: int, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place in time or among the shuffled groups, and the places that cut off about `shares`.

    A row with no date comes first, so it always trains. A row with no group is a group of its own.
    """
    values = data.source[fold_by.column].take(data.positions)
    if fold_by.by == "latest":
        column = encode(fold_by.column, values, "date" if kind_of(values) == "category" else None)
        blocks = np.where(column.codes < column.size, column.codes, column.codes.min())
    else:
        column = encode(fold_by.column, values, "category")
        blocks, blank = column.codes.astype(np.intp), column.codes == column.size
        if blank.any():
            blocks[blank] += np.unique(data.row_hashes()[blank], return_inverse=True)[1]
        blocks = np.random.default_rng(seed).permutation(blocks.max() + 1)[blocks]
    if column.size < 2:
        needs = "later ones" if fold_by.by == "latest" else "whole groups"
        has = "only one value" if column.size else "no value"
        raise InputError(f"{quoted(fold_by.column)} has {has} in these rows, so no {needs} can be held out.")
    before = np.bincount(blocks, data.repeats).cumsum()[:-1] / data.n_rows
    return blocks, np.unique([np.abs(before - share).argmin() + 1 for share in shares])


def _parted(data: Dataset, held: np.ndarray) -> tuple[Dataset, Dataset]:
    """`held` marks rows, or says how many of each row's repeats are held out."""
    if data.repeats is None or held.dtype == bool:
        return data.take(np.flatnonzero(held == 0)), data.take(np.flatnonzero(held))
    train, test = (data.take(np.flatnonzero(part), part[part > 0]) for part in (data.repeats - held, held))
    return train, test
