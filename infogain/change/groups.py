"""The two groups of rows that are compared, and how a user names them."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.filters import Filter
from infogain.data.phrases import bound_text
from infogain.errors import InputError
from infogain.wording import MISSING, label_text, listed, quoted

THROUGH = ".."  # Between the ends of a range, either of which may be left out.
_RANGE = re.compile(r"\.\.| to ")
_QUARTER = re.compile(r"(?P<year>\d{4})\W?Q(?P<quarter>[1-4])|Q(?P<first>[1-4])\W?(?P<last>\d{4})", re.I)


@dataclass(frozen=True)
class TwoGroups:
    """Two conditions on one column that no row meets both of. In an experiment, `before` is the control."""

    before: Condition
    after: Condition
    before_name: str
    after_name: str

    @classmethod
    def of(cls, field: Field, before: object, after: object) -> "TwoGroups":
        """The groups that two labels, values, periods or ranges name."""
        (first, first_name), (second, second_name) = group_named(field, before), group_named(field, after)
        shared = first.both(second)
        if shared.blank or not shared.only_blank:
            raise InputError(
                f"{quoted(first_name)} and {quoted(second_name)} overlap. Choose two that do not."
            )
        return cls(first, second, first_name, second_name)

    @property
    def field(self) -> Field:
        return self.before.field

    @property
    def column(self) -> str:
        return self.field.name

    @property
    def conditions(self) -> tuple[Condition, Condition]:
        return self.before, self.after

    @property
    def names(self) -> tuple[str, str]:
        return self.before_name, self.after_name


def group_named(field: Field, given: object) -> tuple[Condition, str]:
    """The condition that `given` names, and a name for its rows."""
    is_several = isinstance(given, list | tuple)
    texts = [label_text(value) for value in given] if isinstance(given, list | tuple) else [label_text(given)]
    if field.kind == "category":
        return _of_labels(field, texts), listed(texts, 3, "or")
    if texts == [MISSING]:
        return Condition.missing(field), MISSING
    ends = [end.strip().replace(MISSING, "") for end in (texts if is_several else _RANGE.split(texts[0]))]
    if len(ends) > 2 or not any(ends):
        raise InputError(f"Give a value of {quoted(field.name)}, or a range such as “low{THROUGH}high”.")
    low, high = _bound(field, ends[0], 0), _bound(field, ends[-1], 2)
    condition = Filter(field.name, low=low, high=high).condition(field)
    if condition.only_blank:
        raise InputError(f"The range from {quoted(ends[0])} to {quoted(ends[-1])} ends before it starts.")
    if field.kind == "number":
        return condition, replace(condition, field=replace(field, whole=False)).range_text(
            lambda cell: bound_text(field, cell)
        ) if math.isinf(condition.low + condition.high) else " to ".join(dict.fromkeys(ends))
    if not all(ends):
        return condition, f"{ends[0]} or later" if ends[0] else f"{ends[-1]} or earlier"
    return condition, " to ".join(dict.fromkeys(map(period_name, ends)))


def _of_labels(field: Field, labels: list[str]) -> Condition:
    blank = len(field.levels)
    codes = [
        blank if text == MISSING else code for text, code in zip(labels, field.codes_of(labels), strict=True)
    ]
    for label, code in zip(labels, codes, strict=True):
        if code < 0:
            known = listed([quoted(level) for level in field.levels])
            raise InputError(f"{quoted(field.name)} has no value {quoted(label)}. It has {known}.")
    if not codes:
        raise InputError(f"Give at least one value of {quoted(field.name)} for each group.")
    return Condition.among(field, sorted(set(codes)))


def _bound(field: Field, typed: str, month: int) -> str:
    """A bound as a filter takes it. A quarter becomes its first month, or the one so many months on."""
    if field.kind != "date" or not (found := _QUARTER.fullmatch(typed)):
        return typed
    year, quarter = found["year"] or found["last"], int(found["quarter"] or found["first"])
    return f"{year}-{3 * quarter - 2 + month:02}"


def period_name(period: str) -> str:
    """A month such as 2024-03 as "March 2024", and 2024-Q1 as "Q1 2024". Other text stays as it is."""
    if re.fullmatch(r"[1-9]\d{3}-(0[1-9]|1[0-2])", period):
        return f"{np.datetime64(period, 'D').item():%B %Y}"
    found = _QUARTER.fullmatch(period)
    return f"Q{found['quarter']} {found['year']}" if found and found["year"] else period
