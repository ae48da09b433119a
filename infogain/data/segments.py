"""Pick out the rows of a segment, such as Outlook is Rain."""

import math
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from infogain.data.conditions import Condition, conjunction
from infogain.data.dataset import Dataset
from infogain.data.fields import Field
from infogain.data.kinds import DAY
from infogain.errors import InputError
from infogain.wording import label_text, listed


@dataclass(frozen=True)
class Filter:
    """A condition as it was typed: a category's `labels`, or `low` to `high`. What is empty passes all."""

    attribute: str
    labels: tuple[str, ...] = ()
    low: str = ""
    high: str = ""

    def __bool__(self) -> bool:
        return bool(self.labels or self.low or self.high)

    def text(self) -> str:
        bounds = [f"{sign} {bound}" for sign, bound in (("≥", self.low), ("≤", self.high)) if bound]
        return f"{self.attribute} {' and '.join(bounds) or 'is ' + listed(self.labels, 5, 'or')}"

    def condition(self, field: Field) -> Condition:
        if field.kind == "category":
            codes = range(len(field.levels) + 1)
            return Condition.among(field, [c for c in codes if label_text(field.level(c)) in self.labels])
        low = field.cell(self.low) if self.low else -math.inf
        high = field.cell(self.high) if self.high else math.inf
        if field.kind == "date" and high % DAY == 0 and ":" not in self.high:  # A last day counts whole.
            high += DAY - 1
        return Condition(field, low=low, high=high, from_low=True)


def conditions_of(data: Dataset, filters: tuple[Filter, ...]) -> tuple[Condition, ...]:
    return tuple(f.condition(data.schema.fields[data.index_of(f.attribute)]) for f in filters)


def segment(data: Dataset, filters: tuple[Filter, ...]) -> Dataset:
    """The rows that pass every filter, without the attributes that a filter holds to one value."""
    if not filters:
        return data
    conditions = conditions_of(data, filters)
    fixed = {f.attribute for f in filters if len(f.labels) == 1}
    found = meeting(data, conditions, [name for name in data.attributes if name not in fixed])
    if found is None:
        is_sayable = not any(c.only_blank and not c.blank for c in conditions)
        where = f"where {conjunction(conditions, 5)}" if is_sayable else "that meets those conditions"
        raise InputError(f"There is no row {where}.")
    return found


@singledispatch
def meeting(data: Dataset, conditions: tuple[Condition, ...], attributes: list[str]) -> Dataset | None:
    """The rows that meet all the conditions, with only these attributes; None where there is no such row."""
    passes = np.all([c.holds(data.columns[data.index_of(c.attribute)].cells) for c in conditions], axis=0)
    return data.keep(attributes).take(np.flatnonzero(passes)) if passes.any() else None
