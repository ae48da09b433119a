"""Group a column's values without looking at the target, so that a test of the groups needs no correction."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.fields import Field
from infogain.data.phrases import shown_label, shown_value
from infogain.data.sums import GroupKey, ValueSums
from infogain.data.value_sums import rows_by_code
from infogain.ranking.grouping import has_few_values, threshold_at
from infogain.wording import counted, label_text

_FEWEST_ROWS = 10  # In a band.


@dataclass(frozen=True, eq=False)
class Partition:
    """A column's values in `size` groups, of which some may be empty.

    A category's code is in the group that `group_of` gives. A number is parted at `cuts`, and its blanks come
    last; `values` are given where each has a group of its own. `of_rows` has each row's group, in memory.
    """

    field: Field
    size: int
    group_of: np.ndarray | None = None
    cuts: tuple[float, ...] = ()
    values: tuple[float, ...] | None = None
    of_rows: np.ndarray | None = None

    @property
    def is_ordered(self) -> bool:
        return self.group_of is None

    @property
    def is_banded(self) -> bool:
        """Whether a group holds a range of numbers."""
        return self.is_ordered and self.values is None

    @property
    def key(self) -> GroupKey:
        """What to give `sums_by`. `of_cells` turns the cells that come back into groups."""
        return self._ranges() if self.is_ordered else self.field.name

    def of_cells(self, cells: np.ndarray) -> np.ndarray:
        return cells.astype(np.intp) if self.group_of is None else self.group_of[cells.astype(np.intp)]

    def _ranges(self) -> list[Condition]:
        bounds = pairwise([-math.inf, *self.cuts, math.inf])
        return [*(Condition(self.field, low=a, high=b) for a, b in bounds), Condition.missing(self.field)]

    def label(self, group: int) -> str:
        if self.group_of is not None:
            codes = np.flatnonzero(self.group_of == group)
            return label_text(self.field.level(codes[0])) if len(codes) == 1 else counted(len(codes), "other")
        if self.values and group < len(self.values):
            return shown_value(self.field, self.values[group])
        return shown_label(self._ranges()[group])


class Partitions:
    """Makes the partitions of a Dataset's columns, each only once."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._indices = {name: index for index, name in enumerate(data.attributes)}
        self._tallies: dict[str, ValueSums] = {}
        self._made: dict[tuple[str, int, int | None, bool], Partition] = {}

    def index_of(self, name: str) -> int:
        """As `Dataset.index_of`, without its search, which adds up on a wide table."""
        return self._indices[name] if name in self._indices else self.data.index_of(name)

    def _field(self, name: str) -> Field:
        return self.data.schema.fields[self.index_of(name)]

    def _tally(self, name: str) -> ValueSums:
        if name not in self._tallies:
            self._tallies[name] = self.data.backend.sums_by_value(self.index_of(name))
        return self._tallies[name]

    def needs_bands(self, name: str) -> bool:
        return self._field(name).kind != "category" and not has_few_values(self._tally(name))

    def compared(self, name: str, most_labels: int | None = None) -> Partition:
        """The groups that are compared with each other: labels, a few values, or 4 to 12 equal bands."""
        return self._partition(name, int(np.clip(round(self.data.n_units**0.25), 4, 12)), most_labels, False)

    def held(self, name: str, bands: int) -> Partition:
        """The groups within which others are compared. Bands narrow towards the ends, where values spread."""
        return self._partition(name, bands, None, True)

    def cut_at(self, name: str, cuts: tuple[float, ...]) -> Partition:
        return self._of_number(name, self._tally(name).values.searchsorted(cuts, side="right"), cuts)

    def _partition(self, name: str, bands: int, most_labels: int | None, tapered: bool) -> Partition:
        if (key := (name, bands, most_labels, tapered)) not in self._made:
            if self._field(name).kind == "category":
                self._made[key] = self._of_category(name, most_labels)
            else:
                tally = self._tally(name)
                by_value = not self.needs_bands(name) or (len(tally.values) <= bands and not tally.distinct)
                rows = tally.known_rows
                places = np.arange(1, len(rows)) if by_value else _band_starts(rows, bands, tapered)
                cuts = tuple(threshold_at(tally, place) for place in places.tolist())
                self._made[key] = self._of_number(name, places, cuts, by_value)
        return self._made[key]

    def _of_category(self, name: str, most: int | None) -> Partition:
        field = self._field(name)
        group_of = np.arange(len(field.levels) + 1)
        of_rows = None if self.data.engine else self.data.columns[self.index_of(name)].codes
        if most and len(group_of) > most and len((tally := self._tally(name)).rows) > most:
            codes = np.append(tally.values, group_of[-1])[: len(tally.rows)].astype(int)
            kept = np.sort(codes[np.argsort(-tally.rows, kind="stable")[: most - 1]])
            group_of[:] = most  # Labels that these rows lack are not counted among the others.
            group_of[codes], group_of[kept] = most - 1, np.arange(most - 1)
            of_rows = None if of_rows is None else group_of[of_rows]
        return Partition(field, int(group_of.max()) + 1, group_of, of_rows=of_rows)

    def _of_number(
        self, name: str, places: np.ndarray, cuts: tuple[float, ...], by_value: bool = False
    ) -> Partition:
        tally, of_rows = self._tally(name), None
        if not self.data.engine:
            column = self.data.columns[self.index_of(name)]
            if len(tally.values) < column.size:  # Some of the table's values are not among these rows.
                places = np.flatnonzero(rows_by_code(column))[places]
            lengths = np.diff([0, *places, column.size, column.size + 1])
            of_rows = np.repeat(np.arange(len(lengths), dtype=np.uint8), lengths).take(column.codes)
        values = tuple(tally.values.tolist()) if by_value else None
        return Partition(tally.field, len(cuts) + 2, None, cuts, values, of_rows)


def _band_starts(rows: np.ndarray, bands: int, tapered: bool) -> np.ndarray:
    """The values at which new bands begin. A very common value, such as 0, takes up no more than one band."""
    while rows.max() > (most := max(int(rows.sum()) // bands + 1, _FEWEST_ROWS)):
        rows = np.minimum(rows, most)
    shares = np.arange(1, bands) / bands
    if tapered:
        shares = (1 - np.cos(np.pi * shares)) / 2
    through = rows.cumsum()
    wanted = (shares * through[-1]).astype(np.int64)
    places = through.searchsorted(wanted)
    places += through[places] - wanted <= rows[places] / 2  # The nearer side of the value that is reached.
    return np.unique(places[(places > 0) & (places < len(rows))])
