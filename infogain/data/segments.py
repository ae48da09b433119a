"""Pick out the rows of a segment, such as Outlook is Rain."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition, conjunction
from infogain.data.dataset import Dataset
from infogain.data.encoding import encode_attributes
from infogain.data.fields import Field
from infogain.data.kinds import DAY
from infogain.data.notation import Notation
from infogain.errors import InputError
from infogain.wording import MISSING, label_text, quoted


@dataclass(frozen=True)
class Filter:
    """A condition as it was typed: a category's `labels`, or `low` to `high`. What is empty passes all."""

    attribute: str
    labels: tuple[str, ...] = ()
    low: str = ""
    high: str = ""

    @classmethod
    def of(cls, field: Field, values: Sequence[str]) -> "Filter":
        """`values` are a category's labels, or any other column's lowest and highest."""
        if field.kind == "category":
            return cls(field.name, tuple(values))
        low, high, *_ = (*values, "", "")
        return cls(field.name, (), low.strip(), high.strip())

    def __bool__(self) -> bool:
        return bool(self.labels or self.low or self.high)

    def condition(self, field: Field) -> Condition:
        if field.kind == "category":
            if field.pooled and (rare := set(self.labels) - {MISSING, *field.levels}):
                raise InputError(
                    f"{quoted(min(rare))} is pooled with the other rare labels of {quoted(field.name)}."
                )
            codes = range(len(field.levels) + 1)
            return Condition.among(field, [c for c in codes if label_text(field.level(c)) in self.labels])
        low = field.cell(self.low) if self.low else -math.inf
        high = field.cell(self.high) if self.high else math.inf
        if field.kind == "date" and high % DAY == 0 and ":" not in self.high:  # A last day counts whole.
            high += DAY - 1
        return Condition(field, low=low, high=high, from_low=True)


def segment(data: Dataset, conditions: tuple[Condition, ...], unused: Sequence[Column] = ()) -> Dataset:
    """The rows that meet the conditions, without the attributes that these hold to one label.

    `unused` has the columns that a condition tests, and that are not among the attributes.
    """
    fixed = {c.attribute for c in conditions if c.kind == "category" and len(c.codes) + c.blank == 1}
    tested = data.with_columns([*data.columns, *unused]) if unused else data
    found = meeting(tested, conditions, [name for name in data.attributes if name not in fixed])
    if found is None:
        is_sayable = not any(c.only_blank and not c.blank for c in conditions)
        where = f"where {conjunction(conditions, 5)}" if is_sayable else "that meets those conditions"
        raise InputError(f"There is no row {where}. Change the conditions under Segment.")
    return found


@singledispatch
def unused_columns(
    data: Dataset, names: Sequence[str], in_parts: Collection[str], notations: Mapping[str, Notation]
) -> list[Column]:
    """Columns of the table that are not among the attributes, on the rows of `data`."""
    return list(encode_attributes(data.source.take(data.positions), names, notations, in_parts))


@singledispatch
def meeting(data: Dataset, conditions: tuple[Condition, ...], attributes: list[str]) -> Dataset | None:
    """The rows that meet all the conditions, with only these attributes; None where there is no such row."""
    passes = np.all([c.holds(data.columns[data.index_of(c.attribute)].cells) for c in conditions], axis=0)
    return data.keep(attributes).take(np.flatnonzero(passes)) if passes.any() else None
