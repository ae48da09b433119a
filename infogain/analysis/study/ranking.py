"""A study's ranking of the attributes, on all the rows or within a segment."""

import pandas as pd

from infogain.analysis.study.groundwork import Groundwork
from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.segments import Filter, segment
from infogain.ranking.grouping import Grouping, Numeric
from infogain.ranking.order import group, rank
from infogain.ranking.pairs import Pairs, pair_gains


def filter_of(column: Column, values: tuple[str, ...]) -> Filter:
    if column.kind == "category":
        return Filter(column.name, values)
    low, high, *_ = (*values, "", "")
    return Filter(column.name, (), low.strip(), high.strip())


class RankingJobs(Groundwork):
    @property
    def numeric(self) -> Numeric:
        return self.analysis.ranking.numeric

    @property
    def filters(self) -> tuple[Filter, ...]:
        """The chosen segment's conditions on the attributes in use."""
        data = self.data
        chosen = (
            filter_of(data.columns[data.index_of(name)], values)
            for name, values in self.analysis.ranking.segment
            if name in data.attributes
        )
        return tuple(filter(None, chosen))

    def segment(self, filters: tuple[Filter, ...]) -> Dataset:
        if not filters:
            return self.data
        return self.remember("Filtering", filters, lambda _: segment(self.data, filters))

    def ranking(self, filters: tuple[Filter, ...] = ()) -> pd.DataFrame:
        data = self.segment(filters)
        return self.remember(
            "Ranking", (self.numeric, filters), lambda p: rank(data, self.numeric, progress=p)
        )

    def grouping(self, attribute: str, filters: tuple[Filter, ...] = ()) -> Grouping:
        data, key = self.segment(filters), (attribute, self.numeric, filters)
        return self.remember("Grouping", key, lambda _: group(data, data.index_of(attribute), self.numeric))

    def pairs(self, filters: tuple[Filter, ...] = ()) -> Pairs:
        data, ranking = self.segment(filters), self.ranking(filters)
        names = [
            r.attribute for r in ranking.itertuples() if not {"identifier", "constant"} & set(r.warnings)
        ]
        return self.remember("Pairing", (self.numeric, filters), lambda p: pair_gains(data, names, p))
