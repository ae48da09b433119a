"""Split rows in memory for training and testing: at random, by time or by group, whatever their order.

The rows of one unit always stay together.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from infogain.data.columns import Column, encode
from infogain.data.kinds import kind_of
from infogain.data.rows import MemoryRows
from infogain.errors import InputError
from infogain.wording import quoted

R = TypeVar("R", bound=MemoryRows)

SEED = 0
_MAX_EXPANDED = 5_000_000  # Up to here counted rows are assigned one by one; beyond, by binomial draws.
_AMOUNT_STRATA = 10


class FoldBy(NamedTuple):
    """Test on the latest rows by `column`, or on whole groups of it, and not on random rows."""

    by: Literal["latest", "group"]
    column: str


def train_test_split(data: R, share: float, seed: int, fold_by: FoldBy | None) -> tuple[R, R]:
    """The training rows and the held-out rows."""
    if fold_by:
        blocks, (edge,) = _blocks(data, fold_by, seed, np.array([1 - share]))
        return _split(data, blocks >= edge)
    if data.units is not None:
        units, strata = _unit_strata(data, data.units)
        return _split(data, np.isin(units, _held_out(strata, share, seed)))
    if data.repeats is not None and data.n_rows > _MAX_EXPANDED:
        return _split(data, np.random.default_rng(seed).binomial(data.repeats, share))
    return _split(data, _stratified(data, share, seed))


def folds(data: R, count: int, fold_by: FoldBy | None, seed: int) -> Iterator[tuple[R, R]]:
    """The training and test rows of each fold. By time, each tests on rows later than it trains on."""
    if fold_by and fold_by.by == "latest":
        blocks, edges = _blocks(data, fold_by, seed, 0.5 + np.arange(count) / (2 * count))
        spans = zip(edges, [*edges[1:], np.inf], strict=True)
        masks = ((blocks < first, (blocks >= first) & (blocks < last)) for first, last in spans)
        return ((data.take(np.flatnonzero(train)), data.take(np.flatnonzero(test))) for train, test in masks)
    if fold_by:
        blocks, edges = _blocks(data, fold_by, seed, np.arange(1, count) / count)
        fold = np.searchsorted(edges, blocks, side="right")
        return (_split(data, fold == number) for number in range(len(edges) + 1))
    if data.units is not None:
        units, strata = _unit_strata(data, data.units)
        fold = _stratified_folds(strata, count, seed)[units]
        return (_split(data, fold == number) for number in range(min(count, len(strata))))
    if data.repeats is not None and data.n_rows > _MAX_EXPANDED:
        dealt = np.random.default_rng(seed).multinomial(data.repeats, np.full(count, 1 / count))
        return (_split(data, held) for held in dealt.T)
    rows, strata = _expanded(data)
    count = min(count, int(np.bincount(strata).max()))
    if count < 2:
        raise InputError("Cross-validation needs a class with at least two rows.")
    fold = _stratified_folds(strata, count, seed)
    return (_split(data, np.bincount(rows[fold == number], minlength=len(data))) for number in range(count))


def _expanded(data: MemoryRows) -> tuple[np.ndarray, np.ndarray]:
    """Each row as often as it counts, in an order that its cells alone decide; and each one's stratum."""
    rows = np.argsort(data.row_hashes(), kind="stable")
    if data.repeats is not None:
        rows = np.repeat(rows, data.repeats[rows])
    y = data.y[rows]
    return rows, _amount_strata(y) if data.schema.is_numeric else y


def _amount_strata(amounts: np.ndarray) -> np.ndarray:
    strata = int(np.clip(len(amounts) // 20, 1, _AMOUNT_STRATA))
    return np.searchsorted(np.quantile(amounts, np.arange(1, strata) / strata), amounts)


def _unit_strata(data: MemoryRows, units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place among the units; and each unit's stratum, by its median amount or its rarest class."""
    places, present = pd.factorize(units, sort=True)
    if len(present) < 2:
        raise InputError(f"These rows all have the same {quoted(data.schema.unit)}, so none can be held out.")
    if data.schema.is_numeric:
        return places, _amount_strata(pd.Series(data.y).groupby(places).median().to_numpy())
    rarity = np.argsort(np.argsort(data.counts, kind="stable"))
    strata = pd.Series(rarity[data.y]).groupby(places).min().to_numpy()
    return places, strata if np.bincount(strata).max() > 1 else np.zeros_like(strata)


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
    """The places that scikit-learn's stratified `train_test_split` holds out. Released links rely on them.

    Calling it would cost a cold server a second of imports, and tie every link to its version.
    """
    random, sizes = np.random.RandomState(seed), np.unique(strata, return_counts=True)[1]
    kept = _apportioned(sizes, len(strata) - size, random)
    _apportioned(sizes - kept, size, random)  # It has no choice left, but may use up random numbers.
    members = np.split(np.argsort(strata, kind="stable"), sizes.cumsum()[:-1])
    return np.concatenate([random.permutation(own)[first:] for own, first in zip(members, kept, strict=True)])


def _stratified(data: MemoryRows, share: float, seed: int) -> np.ndarray:
    """How often each row is held out."""
    rows, strata = _expanded(data)
    return np.bincount(rows[_held_out(strata, share, seed)], minlength=len(data))


def _held_out(strata: np.ndarray, share: float, seed: int) -> np.ndarray:
    """The places of about `share` of each stratum. One with a single member stays in training."""
    has_two = np.bincount(strata) > 1
    places, classes = np.flatnonzero(has_two[strata]), int(has_two.sum())
    if not classes:
        raise InputError("No class has two rows, so none can be held out.")
    size = int(np.clip(round(share * len(places)), classes, len(places) - classes))
    return places[_drawn(strata[places], size, seed)]


def _stratified_folds(strata: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Each row's fold, with every stratum spread evenly over the folds.

    The folds are those of scikit-learn's StratifiedKFold, which would warn of a class rarer than the folds.
    """
    fold, random, dealt = np.empty(len(strata), dtype=int), np.random.RandomState(seed), 0
    for stratum in pd.unique(strata):
        members = np.flatnonzero(strata == stratum)
        fold[members] = random.permutation(np.sort((dealt + np.arange(len(members))) % count))
        dealt += len(members)
    return fold


def _blocks(
    data: MemoryRows, fold_by: FoldBy, seed: int, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place in time or among the shuffled groups, and the places that cut off about `shares`.

    A row with no date comes first, so it always trains. A row with no group is a group of its own.
    A unit is as late as its first date, and groups that share a unit stay together.
    """
    values = data.source[fold_by.column].take(data.positions)
    if fold_by.by == "latest":
        column = encode(fold_by.column, values, "date" if kind_of(values) == "category" else None)
        blocks = np.where(column.codes < column.size, column.codes, column.codes.min())
        if data.units is not None and column.size > 1:
            blocks = _first_dates(data, column)
    else:
        column = encode(fold_by.column, values, "category")
        blocks, blank = column.codes.astype(np.intp), column.codes == column.size
        if blank.any():
            blocks[blank] += np.unique(data.row_hashes()[blank], return_inverse=True)[1]
        if data.units is not None and column.size > 1:
            blocks = _linked_groups(data, data.units, blocks, column.name)
        blocks = np.random.default_rng(seed).permutation(blocks.max() + 1)[blocks]
    if column.size < 2:
        needs = "later ones" if fold_by.by == "latest" else "whole groups"
        has = "only one value" if column.size else "no value"
        raise InputError(f"{quoted(fold_by.column)} has {has} in these rows, so no {needs} can be held out.")
    before = np.bincount(blocks, data.repeats).cumsum()[:-1] / data.n_rows
    return blocks, np.unique([np.abs(before - share).argmin() + 1 for share in shares])


def _first_dates(data: MemoryRows, dates: Column) -> np.ndarray:
    """For each row, the place in time of its unit's first date. A unit with no date comes first."""
    firsts = pd.Series(dates.codes).groupby(data.units).transform("min").to_numpy()
    blocks, distinct = pd.factorize(np.where(firsts < dates.size, firsts, firsts.min()), sort=True)
    if len(distinct) < 2:
        raise InputError(
            f"Every {quoted(data.schema.unit)} starts on the same {quoted(dates.name)}, so there are no "
            "later ones to hold out whole. Hold out at random, or do not count units."
        )
    return blocks


def _linked_groups(data: MemoryRows, units: np.ndarray, groups: np.ndarray, name: str) -> np.ndarray:
    """Each row's group, once the groups that share a unit are joined."""
    from scipy.sparse import coo_array, csgraph  # Slow to import.

    nodes = groups.max() + 1 + units
    links = coo_array((np.ones(len(groups)), (groups, nodes)), shape=(nodes.max() + 1,) * 2)
    joined, distinct = pd.factorize(csgraph.connected_components(links, directed=False)[1][groups], sort=True)
    if len(distinct) < 2:
        raise InputError(
            f"No group of {quoted(name)} can be held out without parting the rows of some "
            f"{quoted(data.schema.unit)}. Hold out at random, or do not count units."
        )
    return joined


def _split(data: R, held: np.ndarray) -> tuple[R, R]:
    """The training and test rows. `held` marks rows, or says how many of each row's repeats are held out."""
    if data.repeats is None or held.dtype == bool:
        return data.take(np.flatnonzero(held == 0)), data.take(np.flatnonzero(held))
    train, test = (data.take(np.flatnonzero(part), part[part > 0]) for part in (data.repeats - held, held))
    return train, test
