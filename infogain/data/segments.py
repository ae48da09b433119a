"""Pick out the rows of a segment, such as Outlook is Rain."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.data.columns import Column, cells_as
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.wording import label_text, listed


@dataclass(frozen=True)
class Filter:
    """A category among `labels`, or a number or date from `low` to `high`. What is left empty passes all."""

    attribute: str
    labels: tuple[str, ...] = ()
    low: str = ""
    high: str = ""

    def __bool__(self) -> bool:
        return bool(self.labels or self.low or self.high)

    def text(self) -> str:
        bounds = [f"{sign} {bound}" for sign, bound in (("≥", self.low), ("≤", self.high)) if bound]
        return f"{self.attribute} {' and '.join(bounds) or 'is ' + listed(self.labels, 5, 'or')}"

    def holds(self, column: Column) -> np.ndarray:
        if column.kind == "category":
            wanted = [label_text(column.level(code)) in self.labels for code in range(column.size + 1)]
            return np.array(wanted)[column.codes]
        low, high = (
            cells_as(pd.Series([bound], name=column.name), column.kind)[0] if bound else unbounded
            for bound, unbounded in ((self.low, -np.inf), (self.high, np.inf))
        )
        return (column.cells >= low) & (column.cells <= high)


def segment(data: Dataset, filters: tuple[Filter, ...]) -> Dataset:
    """The rows that pass every filter, without the attributes that a filter holds to one value."""
    if not filters:
        return data
    passes = np.all([f.holds(data.columns[data.index_of(f.attribute)]) for f in filters], axis=0)
    if not passes.any():
        raise InputError(f"There is no row where {' and '.join(f.text() for f in filters)}.")
    fixed = {f.attribute for f in filters if len(f.labels) == 1}
    return data.keep(name for name in data.attributes if name not in fixed).take(np.flatnonzero(passes))
