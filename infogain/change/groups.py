"""The two groups of rows that are compared, and how a user names them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import UNSEEN, Field
from infogain.data.filters import Filter
from infogain.data.notation.zones import on_clock
from infogain.data.phrases import as_typed, bound_text
from infogain.errors import InputError
from infogain.wording import MISSING, label_text, listed, quoted

THROUGH = ".."  # Between the ends of a range, either of which may be left out.
_RANGE = re.compile(r"\.\.|\s+to\s+")
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d\d?)?")
_MONTH = re.compile(r"([1-9]\d{3})-(0[1-9]|1[0-2])")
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

    @property
    def either(self) -> Condition:
        """The condition that a row is in one of them or, for ranges, between them."""
        return union(sorted(self.conditions, key=lambda condition: condition.low))


def union(conditions: Sequence[Condition]) -> Condition:
    """One condition for several labels; or for ranges in their order, from the first to the last."""
    blank, known = any(c.blank for c in conditions), [c for c in conditions if not c.only_blank]
    if not known:
        return conditions[0]
    codes = tuple(sorted(code for condition in known for code in condition.codes))
    return replace(known[0], high=known[-1].high, blank=blank, codes=codes)


def months_condition(field: Field, first: int, count: int) -> Condition:
    """The condition that a date lies in so many months on its file's clock. `first` counts from 1970."""
    clocks = np.array([first, first + count], "datetime64[M]").astype("datetime64[us]").astype(np.int64)
    start, end = (2 * clocks - on_clock(clocks, field.zone)).astype(float).tolist()
    return Condition(field, low=start, high=min(end - 1, math.nextafter(end, -math.inf)), from_low=True)


def period_name(code: str) -> str:
    """A month such as 2024-03 as "March 2024", and 2024-Q1 as "Q1 2024". Other text stays as it is."""
    if _MONTH.fullmatch(code):
        return f"{np.datetime64(code, 'D').item():%B %Y}"
    found = _QUARTER.fullmatch(code)
    return f"Q{found['quarter']} {found['year']}" if found and found["year"] else code


def short_period_name(code: str) -> str:
    """The same with a month cut short, such as "Sep 2025", for a box or an axis."""
    name, _, year = period_name(code).partition(" ")
    return f"{name[:3]} {year}" if year else code


def range_as_typed(field: Field, typed: str) -> str:
    """What a user means by a value or a range. In a column of percentages, 10..20 is 10%..20%."""
    if not (field.notation and field.notation.percent):
        return typed
    return THROUGH.join(as_typed(field.notation, end) for end in _RANGE.split(typed))


def value_name(field: Field, cell: float) -> str:
    """An ordered value as text that names it again. A percentage keeps its sign."""
    is_percent = field.notation and field.notation.percent
    return bound_text(field, cell).replace(",", "") if is_percent else field.text(cell)


def group_named(field: Field, given: object) -> tuple[Condition, str]:
    """The condition that `given` names, and a name for its rows."""
    several = given if isinstance(given, list | tuple) else None
    texts = [label_text(value) for value in ([given] if several is None else several)]
    if field.kind == "category":
        return _of_labels(field, texts), listed(texts, 3, "or")
    if texts == [MISSING]:
        return Condition.missing(field), MISSING
    ends = [
        end.strip().replace(MISSING, "") for end in (_RANGE.split(texts[0]) if several is None else texts)
    ]
    if len(ends) > 2 or not any(ends):
        raise InputError(f"Give a value of {quoted(field.name)}, or a range such as “low{THROUGH}high”.")
    low = _span(field, ends[0]).low if ends[0] else -math.inf
    condition = Condition(
        field, low=low, high=_span(field, ends[-1]).high if ends[-1] else math.inf, from_low=True
    )
    if condition.only_blank:
        raise InputError(f"The range from {quoted(ends[0])} to {quoted(ends[-1])} ends before it starts.")
    if field.kind == "number":
        ends = [bound_text(field, at) if math.isfinite(at) else "" for at in (low, condition.high)]
    names = [period_name(end.removesuffix(" 00:00:00")) for end in ends]
    more, less = ("later", "earlier") if field.kind in ("date", "time") else ("more", "less")
    if not all(names):
        return condition, f"{names[0]} or {more}" if names[0] else f"{names[-1]} or {less}"
    return condition, " to ".join(dict.fromkeys(names))


def _span(field: Field, typed: str) -> Condition:
    """The values that one end of a range names: all of a year, a quarter, a month or a day."""
    if field.kind == "date":
        if found := _QUARTER.fullmatch(typed):
            year, quarter = int(found["year"] or found["last"]), int(found["quarter"] or found["first"])
            return months_condition(field, (year - 1970) * 12 + 3 * quarter - 3, 3)
        if found := _MONTH.fullmatch(typed):
            return months_condition(field, (int(found[1]) - 1970) * 12 + int(found[2]) - 1, 1)
        if re.fullmatch(r"\d{4}", typed):
            return months_condition(field, (int(typed) - 1970) * 12, 12)
    if field.kind == "number" and not field.origin and _PLAIN_NUMBER.fullmatch(typed.removesuffix("%")):
        # Read with a decimal point, whatever the file's own mark.
        value = float(Decimal(typed.removesuffix("%")).scaleb(-2 * typed.endswith("%")))
        return Condition(field, low=value, high=value)
    return Filter(field.name, low=typed, high=typed).condition(field)


def _of_labels(field: Field, labels: list[str]) -> Condition:
    if not labels:
        raise InputError(f"Give at least one value of {quoted(field.name)} for each group.")
    codes = dict(zip(labels, field.codes_of(labels), strict=True))
    if codes.get(MISSING) == UNSEEN:
        codes[MISSING] = len(field.levels)
    if absent := [label for label, code in codes.items() if code == UNSEEN]:
        known = listed([quoted(level) for level in field.levels])
        raise InputError(f"{quoted(field.name)} has no value {quoted(absent[0])}. It has {known}.")
    return Condition.among(field, sorted(set(codes.values())))
