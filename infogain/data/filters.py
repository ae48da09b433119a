"""A condition as a user types it, such as Outlook is Rain."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.kinds import DAY
from infogain.errors import InputError
from infogain.wording import MISSING, label_text, quoted

_HOUR = r"(?i:([01]?\d|2[0-3])(?: ?h|( ?[ap]m))?)"
# What comes before an hour without minutes, the hour, and any am or pm.
_HOURS = {
    "date": re.compile(rf"((?:\d+\W\w+\W\d+|[^:]*\d{{4}}),?[ T]){_HOUR}"),
    "time": re.compile(f"(){_HOUR}"),
}
_CLOCK = re.compile(r"\d:\d\d(:\d\d([.,]\d)?)?")
# A year with a month's number or name, and no day.
_MONTH = re.compile(r"\d{4}\D{1,2}\d\d?\D?|\d\d?\W\d{4}|\D+\d{2,4}|\d{4}\D+")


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
        low = _span(field, self.low)[0] if self.low else -math.inf
        high = _span(field, self.high)[1] if self.high else math.inf
        return Condition(field, low=low, high=high, from_low=True)


def _span(field: Field, typed: str) -> tuple[float, float]:
    """The first and the last cell that a bound names. 2023-06 names all of June, and 14:30 a whole minute."""
    if field.kind not in ("date", "time"):
        return (field.cell(typed),) * 2
    if field.kind == "date" and re.fullmatch(r"\d{4}", typed):
        return _period(field.cell(f"{typed}-01-01"), "Y")
    if hour := _HOURS[field.kind].fullmatch(typed):
        return _period(field.cell(hour.expand(r"\1\2:00\3")), "h")
    first = field.cell(typed)
    if clock := _CLOCK.search(typed):
        return _period(first, "us" if clock[2] else "s" if clock[1] else "m")
    if field.kind == "time" or first % DAY:
        return first, first
    month = _period(first, "M")
    return month if _MONTH.fullmatch(typed) and month[0] == first else _period(first, "D")


def _period(cell: float, unit: str) -> tuple[float, float]:
    """The first and the last microsecond of the year, month or other NumPy `unit` in which a cell lies."""
    period = np.array([int(cell)], "datetime64[us]").astype(f"datetime64[{unit}]")
    start, end = np.append(period, period + 1).astype("datetime64[us]").astype(np.int64).tolist()
    return float(start), min(
        end - 1.0, math.nextafter(end, -math.inf)
    )  # Far from 1970, a float cannot count in ones.
