"""Each group's rate or mean as it is, and as it would be with the same mix of some given columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset, require_dataset
from infogain.errors import InputError
from infogain.ranking.partitions import Partition, Partitions
from infogain.ranking.standardising import GroupLevels, StrataGrid, standardised, with_intervals
from infogain.ranking.strata import Strata, given_names, stratify
from infogain.wording import quoted

MOST_GROUPS = 50


@dataclass(frozen=True, eq=False)
class Breakdown:
    """An attribute's groups with their `raw` and `adjusted` levels, allowing for the columns `given`.

    `within` has each group's level in each stratum (axis 0), from `within_rows` rows. `strata` names those,
    where they are few and exact. `drawn_from` is the size of the table, if the rows are a sample of it.
    """

    partition: Partition
    given: tuple[str, ...]
    labels: tuple[str, ...]
    raw: GroupLevels
    adjusted: GroupLevels
    strata: tuple[str, ...]
    within: np.ndarray
    within_rows: np.ndarray
    drawn_from: int

    @property
    def attribute(self) -> str:
        return self.partition.field.name

    @property
    def rows(self) -> np.ndarray:
        return self.within_rows.sum(axis=0)

    def contrast(self, levels: GroupLevels) -> tuple[int, int] | None:
        """The groups whose raw or adjusted `levels` are highest and lowest, small and pooled ones aside."""
        rows, labels = self.rows, self.partition.group_of
        is_large = (rows >= min(max(30, rows.sum() / 50), np.sort(rows)[-2:][0])) & ~np.isnan(levels.value)
        if labels is not None and self.partition.size < len(labels):
            is_large[-1] = False
        if not is_large.any():
            return None
        values = np.where(is_large, levels.value, np.nan)
        high, low = int(np.nanargmax(values)), int(np.nanargmin(values))
        return (high, low) if values[high] > values[low] else None


def breakdown(
    data: Dataset, attribute: str, *, given: Iterable[str] | None = None, event: Any = None
) -> pd.DataFrame:
    """Give the target's rate or mean in each group of an attribute, raw and allowing for other columns.

    Parameters
    ----------
    data : Dataset
        The rows, their target and their attributes.
    attribute : str
        The column whose groups are compared. A number is cut into 4 to 12 equal bands, and a category keeps
        its 50 commonest labels.
    given : list of str, optional
        The attributes to allow for.
    event : optional
        The class whose rate is given. By default an obvious yes, or else the rarest.

    Returns
    -------
    DataFrame
        A row per `group`, with its `rows` and its `rate` (`mean`, for a numeric target). `adjusted` is what
        that would be if the group had the same mix of the given columns as all the rows. `low` and `high`
        are its 95% interval. These three are NaN for a group that has no like rows to be compared with.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/berkeley.csv"), "Admit", count="Freq")
    >>> ig.breakdown(data, "Gender", given=["Dept"], event="Admitted").round(3)
        group  rows   rate  adjusted    low   high
    0  Female  1835  0.304     0.430  0.399  0.461
    1    Male  2691  0.445     0.387  0.369  0.406
    """
    require_dataset(data)
    if not isinstance(attribute, str):
        raise InputError(f"attribute must be the name of a column, not a {type(attribute).__name__}.")
    data.index_of(attribute)
    if attribute in (names := given_names(data, given)):
        raise InputError(f"{quoted(attribute)} cannot be allowed for in its own breakdown.")
    estimate = data.schema.event_index(event, data.totals)
    strata = stratify(Partitions(data), names)
    found = broken_down(strata, Partitions(strata.data).compared(attribute, MOST_GROUPS), estimate)
    raw = {"mean" if data.schema.is_numeric else "rate": found.raw.value}
    adjusted = {"adjusted": found.adjusted.value, "low": found.adjusted.low, "high": found.adjusted.high}
    return pd.DataFrame({"group": found.labels, "rows": found.rows, **raw, **adjusted})


def broken_down(strata: Strata, partition: Partition, estimate: int) -> Breakdown:
    """The breakdown of the rate of the class at index `estimate`, or (with 0) of the mean."""
    data, cells = strata.data, strata.cells(partition)
    groups, places = np.unique(cells.group, return_inverse=True)

    def spread(values: np.ndarray) -> np.ndarray:
        full = np.zeros((strata.size, len(groups), *values.shape[1:]))
        full[cells.stratum, places] = values
        return full

    table, rows = spread(cells.sums.table), spread(cells.sums.rows).astype(np.int64)
    squares = rows if cells.sums.squares is None else spread(cells.sums.squares)
    grid = StrataGrid.of(data, table, squares, estimate)
    whole = StrataGrid.of(data, table.sum(axis=0)[None], squares.sum(axis=0)[None], estimate)
    effects = np.ones(len(groups))
    if data.unit_rows and partition.of_rows is not None:
        effects = data.unit_rows.mean_effects(partition.of_rows, partition.size)[groups]
    origin = data.schema.centre if data.schema.is_numeric else 0.0
    raw, adjusted = (
        with_intervals(*standardised(each, is_exact), effects, origin)
        for each, is_exact in ((whole, True), (grid, strata.is_exact))
    )
    is_named = strata.is_exact and strata.size <= MOST_GROUPS
    return Breakdown(
        replace(partition, of_rows=None),
        strata.names,
        tuple(map(partition.label, groups.tolist())),
        raw,
        adjusted,
        tuple(map(strata.label, range(strata.size))) if is_named else (),
        np.where(rows > 0, grid.means + origin, np.nan),
        rows,
        data.drawn_from,
    )
