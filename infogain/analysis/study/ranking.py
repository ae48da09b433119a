"""A study's ranking of the attributes, on all the rows or within a segment."""

import copy
from typing import Self

import pandas as pd

from infogain.analysis.problem import set_up
from infogain.analysis.study.groundwork import Groundwork
from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.segments import Filter, segment, unused_columns
from infogain.ranking.extremes import Extremes, extreme_rows
from infogain.ranking.grouping import Grouping, Numeric
from infogain.ranking.order import Ranked, ordered_by, ranked
from infogain.ranking.outlines import MAX_GROUPS, Outline, outline
from infogain.ranking.pairs import Pairs, pair_gains

Filters = tuple[Filter, ...]


class RankingJobs(Groundwork):
    @property
    def numeric(self) -> Numeric:
        return self.analysis.ranking.numeric

    @property
    def measure(self) -> str:
        """The column of the ranking that orders it. A numeric target has only its variance to go by."""
        chosen = self.analysis.ranking.measure
        if self.data.schema.is_numeric:
            return "share" if chosen in ("gain", "share") else "adjusted_gain"
        return chosen

    def in_classes(self) -> Self:
        """This study, with a numeric target cut into bands."""
        if not self.data.schema.is_numeric:
            return self
        other = copy.copy(self)
        other.analysis = self.analysis.changed("target.taken_as", "classes")
        other.problem = set_up(self.problem.loaded, other.analysis, self.cache)
        return other

    def column(self, name: str) -> Column | None:
        """Any column of the table or part of a date, in use or not, on the rows of `data`."""
        data, notations = self.data, self.problem.loaded.table.notations
        if name in data.attributes:
            return data.columns[data.index_of(name)]
        every = data.schema.columns
        dates = [] if name in every else [d for d in self.analysis.date_parts if d in every]

        def encoded(_: object) -> Column | None:
            columns = unused_columns(data, [name] if name in every else dates, dates, notations)
            return next((column for column in columns if column.name == name), None)

        return self.remember("Encoding", name, encoded)

    @property
    def filters(self) -> Filters:
        """The chosen segment. It holds whether or not its columns are in use."""
        chosen = ((self.column(name), values) for name, values in self.analysis.ranking.segment)
        return tuple(filter(None, (Filter.of(column.field, values) for column, values in chosen if column)))

    def _filtered_on(self, filters: Filters) -> list[Column]:
        return [column for chosen in filters if (column := self.column(chosen.attribute))]

    def conditions(self, filters: Filters) -> tuple[Condition, ...]:
        def read(_: object) -> tuple[Condition, ...]:
            pairs = zip(filters, self._filtered_on(filters), strict=True)
            return tuple(chosen.condition(column.field) for chosen, column in pairs)

        return self.remember("Reading the segment", filters, read) if filters else ()

    def segment(self, filters: Filters) -> Dataset:
        if not filters:
            return self.data
        data, conditions = self.data, self.conditions(filters)
        unused = [column for column in self._filtered_on(filters) if column.name not in data.attributes]
        return self.remember("Filtering", filters, lambda _: segment(data, conditions, unused))

    def _ranked(self, filters: Filters) -> Ranked:
        data, key = self.segment(filters), (self.numeric, filters)
        return self.remember("Ranking", key, lambda progress: ranked(data, self.numeric, progress))

    def ranking(self, filters: Filters = ()) -> pd.DataFrame:
        """In the order of `measure`."""
        ranking, key = self._ranked(filters).frame, (self.numeric, filters, self.measure)
        return self.remember("Ordering", key, lambda _: ordered_by(ranking, self.measure))

    def grouping(self, attribute: str, filters: Filters = ()) -> Grouping:
        return self._ranked(filters).groupings[attribute]

    def outline(self, attribute: str, filters: Filters = (), most: int = MAX_GROUPS) -> Outline:
        """The attribute's groups as charts and sentences give them."""
        grouping, event = self.grouping(attribute, filters), self.event_index
        key = attribute, self.numeric, filters, event, most
        return self.remember("Outlining", key, lambda _: outline(grouping, event, most))

    def extremes(self, filters: Filters = ()) -> Extremes | None:
        data = self.segment(filters)
        return self.remember(
            "Finding extremes", filters, lambda _: None if data.in_engine else extreme_rows(data)
        )

    def pairs(self, filters: Filters = ()) -> Pairs:
        data, ranking = self.segment(filters), self._ranked(filters).frame
        names = [
            r.attribute for r in ranking.itertuples() if not {"identifier", "constant"} & set(r.warnings)
        ]
        return self.remember(
            "Pairing", (self.numeric, filters), lambda p: pair_gains(data.to_memory(), names, p)
        )
