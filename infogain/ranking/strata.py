"""Sort rows into strata that are alike in some given columns. docs/adjusting.md has the reasoning."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.sums import GroupTable
from infogain.data.units import UnitRows
from infogain.errors import InputError
from infogain.ranking.additive import AdditiveFit, additive_fit, rates_of
from infogain.ranking.partitions import Partition, Partitions

_ROWS_EACH, _MOST_BANDS, _MOST_STRATA = 25, 128, 256
_FEWEST_BANDS = 24  # Wider bands leave so much of a number in that an additive fit does better.
_FEWEST_ROWS_EACH, _ALWAYS_CROSSED = 10, 64
_MOST_IN_ENGINE = 100_000  # Combinations of the given columns' groups that are fetched from an engine.
_MOST_CLASSES = 10  # The commonest classes stand for the others.
_STEPS = 4096


class StratumCells(NamedTuple):
    """The target's `sums` for each `stratum` and `group` that occur together, in that order.

    `foreseen` has, for each tested class and each group, how much more the additive fit expects there in all
    than the strata do.
    """

    stratum: np.ndarray
    group: np.ndarray
    sums: GroupTable
    foreseen: np.ndarray | None = None


@dataclass(eq=False)
class Strata:
    """The `size` strata of `data`: the combinations of the `given` groups, or else bands of their `fits`.

    `of_records` has the stratum of each row, or in an engine of each combination. One score may not hold
    all that a fit knows of several classes or of an amount, so `surplus` has what it expects of each record
    beyond its stratum.
    """

    data: Dataset
    given: tuple[Partition, ...]
    size: int
    of_records: np.ndarray
    record_groups: Sequence[np.ndarray]
    fits: tuple[AdditiveFit, ...] = ()
    surplus: np.ndarray | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(partition.field.name for partition in self.given)

    @property
    def is_exact(self) -> bool:
        """Whether all the rows of a stratum have the very same values in the given columns."""
        return not self.fits and not any(partition.is_banded for partition in self.given)

    @property
    def leftover(self) -> float:
        """About how much of what the given columns tell is still left within the strata, as a share."""
        bands = [max(partition.size - 1, 4) for partition in self.given if partition.is_banded]
        return (2 / min(bands) ** 2 if bands else 0.0) + (0.004 if self.fits else 0.0)

    def label(self, stratum: int) -> str:
        if self.fits:
            return f"band {stratum + 1} of {self.size}"
        record = int((self.of_records == stratum).argmax())
        return ", ".join(p.label(own[record]) for p, own in zip(self.given, self.record_groups, strict=True))

    @cached_property
    def unit_rows(self) -> UnitRows | None:
        """What design effects within the strata are worked out from; None where no unit repeats."""
        if (rows := self.data.unit_rows) is None:
            return None
        residuals = _less_means(rows.residuals, rows.weights, self.of_records)
        return UnitRows(rows.units, rows.weights, residuals)

    def cells(self, partition: Partition) -> StratumCells:
        """The target's sums by stratum and by the groups of another column."""
        data, foreseen = self.data, None
        if partition.of_rows is None:
            every = (*self.given, partition)
            found = data.backend.sums_by([each.key for each in every])
            *held, groups = (each.of_cells(cells) for each, cells in zip(every, found.cells.T, strict=True))
            records: np.ndarray | slice = _crossed(held, len(groups))[0]
            weights: np.ndarray | None = data.objective.sizes(found.totals)
        else:
            groups, records, weights = partition.of_rows, slice(None), data.weights
        keys, size = self.of_records[records] * partition.size, self.size * partition.size
        keys += groups
        if size > len(keys):
            occurring, keys = np.unique(keys, return_inverse=True)
        else:
            occurring = np.arange(size)
        if partition.of_rows is None:
            joined = found.joined(keys, len(occurring))
            sums = GroupTable(joined.totals, joined.rows, joined.squares)
        else:
            sums = _tallied(data, keys, len(occurring))
        if self.surplus is not None:
            extras = self.surplus[:, records] * (1 if weights is None else weights)
            foreseen = np.array([np.bincount(groups, extra, partition.size) for extra in extras])
        filled = sums.rows > 0
        return StratumCells(*np.divmod(occurring[filled], partition.size), sums.only(filled), foreseen)


def given_names(data: Dataset, given: Any) -> tuple[str, ...]:
    """The argument `given` as a tuple of attributes, each once, in the table's order."""
    names = [given] if isinstance(given, str) else () if given is None else given
    names = list(names) if isinstance(names, Iterable) else [names]
    if not all(isinstance(name, str) for name in names):
        raise InputError("given must be a list of the names of attributes.")
    return tuple(data.attributes[at] for at in sorted({data.index_of(name) for name in names}))


def tested_classes(data: Dataset) -> np.ndarray:
    """The classes whose rates a test compares. The commonest is left out, since the others imply it."""
    commonest_first = np.argsort(-data.totals.round(6), kind="stable")
    return commonest_first[: np.count_nonzero(data.totals)][1:_MOST_CLASSES]


def stratify(partitions: Partitions, names: Sequence[str], earlier: Strata | None = None) -> Strata:
    """The strata of the columns `names`. Their `data` is a sample if an engine would return too many sums.

    `earlier` are the strata of all the names but the last, whose fit is carried on.
    """
    data, units = partitions.data, partitions.data.n_units
    numbers = [name for name in names if partitions.needs_bands(name)]
    held = [partitions.held(name, int(np.clip(units // 150, 6, 32))) for name in names]
    if data.engine and len(names) > 1 and min(math.prod(p.size for p in held), units) > _MOST_IN_ENGINE:
        return stratify(Partitions(data.to_memory()), names)
    if len(numbers) < 2 and not (earlier and earlier.fits):
        labelled = _combined(data, [p for p in held if p.field.name not in numbers])
        if not numbers and (
            len(names) < 2 or labelled.size <= max(units / _FEWEST_ROWS_EACH, _ALWAYS_CROSSED)
        ):
            return labelled
        bands = min(min(units // _ROWS_EACH, _MOST_STRATA) // labelled.size, _MOST_BANDS)
        if numbers and (len(names) < 2 or bands >= _FEWEST_BANDS):
            return _combined(data, [partitions.held(name, max(bands, 3)) for name in names])
    return _fitted(data, held, earlier.fits if earlier else ())


def _groups_of_records(data: Dataset, given: Sequence[Partition]) -> tuple[list[np.ndarray], int]:
    if not data.engine:
        return [p.of_rows for p in given if p.of_rows is not None], len(data)
    if not given:
        return [], 1
    cells = data.backend.sums_by([partition.key for partition in given]).cells
    return [partition.of_cells(own) for partition, own in zip(given, cells.T, strict=True)], len(cells)


def _combined(data: Dataset, given: Sequence[Partition]) -> Strata:
    groups, records = _groups_of_records(data, given)
    # Thin cells borrow from neighbouring strata, so those must not depend on the order of the names.
    order = sorted(range(len(given)), key=lambda at: (given[at].is_banded, given[at].field.name))
    of_records, size = _crossed([groups[at] for at in order], records)
    return Strata(data, tuple(given), size, of_records, groups)


def _crossed(groups: Sequence[np.ndarray], records: int) -> tuple[np.ndarray, int]:
    """Each record's place among the combinations of groups that occur, in their order; and their number."""
    places, size = np.zeros(records, dtype=np.intp), 1
    for own in groups:
        places, size = _renumbered(places * (int(own.max()) + 1) + own)
    return places, size


def _renumbered(keys: np.ndarray) -> tuple[np.ndarray, int]:
    if keys.max() > 4 * len(keys):
        occurring, places = np.unique(keys, return_inverse=True)
        return places, len(occurring)
    through = (np.bincount(keys) > 0).cumsum()
    return (through - 1).take(keys), int(through[-1])


def _fitted(data: Dataset, given: Sequence[Partition], starts: Sequence[AdditiveFit]) -> Strata:
    """Strata of rows for which an additive fit of the given columns expects about the same."""
    objective, is_rate = data.objective, not data.schema.is_numeric
    rows: np.ndarray | None
    if data.engine:
        found = data.backend.sums_by([partition.key for partition in given])
        groups = [partition.of_cells(own) for partition, own in zip(given, found.cells.T, strict=True)]
        vectors, rows = found.totals.T, found.rows
    else:
        groups = _groups_of_records(data, given)[0]
        vectors, rows = objective.by_row(data.y, data.weights), data.repeats
    vectors = vectors * (data.n_rows / float(objective.sizes(data.totals)))
    weights, spread = (
        vectors.sum(axis=0) if is_rate else vectors[0],
        math.sqrt(objective.impurity(data.totals)),
    )
    targets = (
        [vectors[k] for k in tested_classes(data).tolist() or [0]]
        if is_rate
        else [vectors[1] / (spread or 1)]
    )
    wide = [own.astype(np.intp, copy=False) for own in groups]  # NumPy would widen them at each use.
    fit = partial(additive_fit, is_rate=is_rate, ridge=0.5, passes=12, enough=max(data.n_rows / 5000, 1))
    fits = tuple(fit(wide, weights, sums, start=start) for sums, start in zip_longest(targets, starts))
    score, surplus = fits[0].score, None
    if len(fits) > 1:  # By the likeliest class, and then by its chance.
        surplus = np.array([rates_of(each.score) for each in fits])
        every = np.vstack([surplus, 1 - surplus.sum(axis=0)])
        score = every.argmax(axis=0) + every.max(axis=0)
    of_records = _bands_of(score, rows, int(np.clip(data.n_units // _ROWS_EACH, 3, _MOST_BANDS)))
    if not is_rate:  # Effects on an amount may multiply, so what the bands miss is fitted once more.
        (missed,) = _less_means(targets[0][None] / weights, weights, of_records)
        surplus = fit([*wide, of_records], weights, missed * weights).score[None] * spread
    surplus = None if surplus is None else _less_means(surplus, weights, of_records)
    return Strata(data, tuple(given), int(of_records.max()) + 1, of_records, groups, fits, surplus)


def _bands_of(score: np.ndarray, rows: np.ndarray | None, bands: int) -> np.ndarray:
    """Each record's band of the score. Bands narrow towards the ends, and none is empty."""
    steps = ((score - score.min()) * (_STEPS / (float(np.ptp(score)) or 1))).astype(np.intp)
    sizes = np.bincount(steps, rows)
    shares = (sizes.cumsum() - sizes / 2) / sizes.sum()
    band_of = (np.arccos(1 - 2 * shares) / np.pi * bands).astype(np.intp)
    return np.unique(band_of[sizes > 0]).searchsorted(band_of).take(steps)


def _less_means(values: np.ndarray, weights: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Each line of `values`, less its weighted mean in each stratum."""
    sizes = np.bincount(strata, weights)
    return np.array([own - (np.bincount(strata, own * weights) / sizes)[strata] for own in values])


def _tallied(data: Dataset, keys: np.ndarray, size: int) -> GroupTable:
    table = data.tally(keys, size)
    if data.weights is None or data.repeats is not None:
        return GroupTable(table, data.objective.sizes(table).astype(np.int64))
    return GroupTable(table, np.bincount(keys, None, size), np.bincount(keys, data.weights**2, size))
