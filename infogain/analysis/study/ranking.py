"""A study's ranking of the attributes, on all the rows or within a segment."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

import pandas as pd

from infogain.analysis.results import RankingResult
from infogain.analysis.study.setup import Setup
from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.filters import Filter
from infogain.models.model import Model
from infogain.ranking.extremes import extreme_rows
from infogain.ranking.order import Ranked, ordered_by, ranked, trusted
from infogain.ranking.pairs import Pairs, pair_gains
from infogain.ranking.precision import is_level


def _level_with_leader(result: RankingResult) -> tuple[str, ...]:
    """The drivers after the first, down to the last before one that is clearly behind it."""
    if not result.has_intervals or result.drivers.empty:
        return ()
    first, *others = (result.groupings[name] for name in result.drivers["attribute"])
    return tuple(other.field.name for other in takewhile(partial(is_level, first), others))


@dataclass(frozen=True)
class RankingJobs:
    """Ranks the rows that pass `filters`: by default, all of them."""

    setup: Setup
    filters: tuple[Filter, ...] = ()

    def in_segment(self) -> "RankingJobs":
        """The same, within the segment that the analysis has chosen."""
        chosen = ((self.column(name), values) for name, values in self.setup.analysis.ranking.segment)
        filters = (Filter.of(column.field, values) for column, values in chosen if column)
        return replace(self, filters=tuple(filter(None, filters)))

    @property
    def measure(self) -> str:
        """The column of the ranking that orders it. A numeric target has only its variance to go by."""
        chosen = self.setup.analysis.ranking.measure
        if self.setup.data.schema.is_numeric:
            return "share" if chosen in ("gain", "share") else "adjusted_gain"
        return chosen

    def column(self, name: str) -> Column | None:
        """Any column of the table or part of a date, whether or not it is in use."""
        setup, data = self.setup, self.setup.data
        if name in data.attributes:
            return data.columns[data.index_of(name)]
        every, notations = data.schema.columns, setup.problem.loaded.table.notations
        dates = [] if name in every else [d for d in setup.analysis.date_parts if d in every]

        def encoded(_: object) -> Column | None:
            columns = data.backend.unused_columns([name] if name in every else dates, dates, notations)
            return next((column for column in columns if column.name == name), None)

        return setup.cached("Encoding", name, encoded)

    def _filtered_columns(self) -> list[Column]:
        return [column for chosen in self.filters if (column := self.column(chosen.attribute))]

    def conditions(self) -> tuple[Condition, ...]:
        """The filters as conditions on their columns."""

        def read(_: object) -> tuple[Condition, ...]:
            pairs = zip(self.filters, self._filtered_columns(), strict=True)
            return tuple(chosen.condition(column.field) for chosen, column in pairs)

        return self.setup.cached("Reading the segment", self.filters, read) if self.filters else ()

    def rows(self) -> Dataset:
        """The rows that are ranked."""
        if not self.filters:
            return self.setup.data
        data, conditions = self.setup.data, self.conditions()
        unused = [column for column in self._filtered_columns() if column.name not in data.attributes]
        return self.setup.cached("Filtering", self.filters, lambda _: data.segment(conditions, unused))

    @property
    def key(self) -> tuple[object, ...]:
        """What the ranking depends on, beyond the problem."""
        return self.setup.analysis.ranking.numeric, self.filters

    def ranked(self) -> Ranked:
        data, numeric = self.rows(), self.setup.analysis.ranking.numeric
        return self.setup.cached("Ranking", self.key, lambda progress: ranked(data, numeric, progress))

    def table(self) -> pd.DataFrame:
        """What `rank` gives, in the order of `measure`."""
        frame, measure = self.ranked().frame, self.measure
        return self.setup.cached("Ordering", (self.key, measure), lambda _: ordered_by(frame, measure))

    def result(self) -> RankingResult:
        """The ranking with all that its sentences and charts need."""
        setup, data, table = self.setup, self.rows(), self.table()
        about = self.measure, setup.event_index, setup.interest, setup.is_tiny, setup.words

        def gathered(_: object) -> RankingResult:
            groupings, unflagged = self.ranked().groupings, trusted(table)
            is_date = unflagged["attribute"].map(lambda name: groupings[name].field.kind == "date")
            dates, usable = unflagged[is_date.astype(bool)], unflagged[~is_date.astype(bool)]
            drivers, leader = usable[usable[self.measure] > 0], next(usable.itertuples(), None)
            found = extreme_rows(data), drivers, leader
            result = RankingResult(data, self.conditions(), table, groupings, *about, *found)
            result = replace(result, dates=tuple(dates["attribute"][dates[self.measure] > 0]))
            if leader is None and data.varies and (best := (pairs := self.pairs()).extreme(1)):
                return replace(result, pair=tuple(pairs.attributes[place] for place in best))
            return replace(result, level=_level_with_leader(result))

        return setup.cached("Summing up the ranking", (self.key, about), gathered)

    def pairs(self) -> Pairs:
        """What pairs of the leading attributes tell together."""
        data, rows = self.rows(), self.ranked().frame.itertuples()
        names = [row.attribute for row in rows if not {"identifier", "constant"} & set(row.warnings)]
        return self.setup.cached("Pairing", self.key, lambda p: pair_gains(data.to_memory(), names, p))

    def leaks_in(self, model: Model) -> list[str]:
        """The attributes that `model` uses and that may leak the target."""
        used, rows = {model.schema.attributes[index] for index in model.used}, self.table().itertuples()
        return [row.attribute for row in rows if "leak" in row.warnings and row.attribute in used]
