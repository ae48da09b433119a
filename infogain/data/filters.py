"""A condition as a user types it, such as Outlook is Rain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.kinds import DAY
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
