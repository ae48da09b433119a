"""What a branch, a rule or a segment asks of a row. It tests rows, words itself and writes its SQL.

Links and saved files name a node by the text written here, so that text must not change. Pages use `Phrases`.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from infogain.data.fields import UNSEEN, Field
from infogain.data.kinds import DAY, Kind
from infogain.wording import MISSING, counted, label_text, listed

NEW_VALUE = "(a new value)"
_LONG_RUN = 3  # Of a scale's steps. Fewer are named one by one.


class ConditionDialect(Protocol):
    """The pieces of SQL from which `Condition.sql`, the one writer of conditions, builds its test."""

    def column(self, field: Field) -> str: ...

    def among(self, field: Field, codes: Sequence[int]) -> str: ...

    def compared(self, field: Field, sign: str, cell: float) -> str: ...


@dataclass(frozen=True)
class Condition:
    """A category whose code is among `codes`, or `low` < cell <= `high`; with `from_low`, `low` passes too.

    A blank passes where `blank` is true. The code UNSEEN stands for every label that the field lacks.
    """

    field: Field
    blank: bool = False
    codes: tuple[int, ...] = ()
    low: float = -math.inf
    high: float = math.inf
    from_low: bool = False

    @classmethod
    def among(cls, field: Field, codes: Sequence[int]) -> "Condition":
        """The condition that a category has one of these rising `codes`. The last may be the blank's."""
        blank = bool(codes) and codes[-1] == len(field.levels)
        return cls(field, blank, tuple(codes[:-1] if blank else codes))

    @classmethod
    def missing(cls, field: Field) -> "Condition":
        return cls(field, True, low=math.inf)

    @property
    def attribute(self) -> str:
        return self.field.name

    @property
    def kind(self) -> Kind:
        return self.field.kind

    @property
    def levels(self) -> tuple[Any, ...]:
        return tuple(self.field.levels[code] for code in self.codes if code != UNSEEN)

    @property
    def only_blank(self) -> bool:
        """Whether no value passes."""
        if self.kind == "category":
            return not self.codes
        return self.low > self.high if self.from_low else self.low >= self.high

    def holds(self, cells: np.ndarray) -> np.ndarray:
        if self.kind == "category":
            return route((self,), cells) == 0
        if self.low == -math.inf:
            passes = cells <= self.high
        else:
            passes = cells >= self.low if self.from_low else cells > self.low
            if self.high < math.inf:
                passes &= cells <= self.high
        if self.blank:
            passes |= np.isnan(cells)
        return passes

    def both(self, other: "Condition") -> "Condition":
        allowed, tighter = set(other.codes), max(self, other, key=lambda c: (c.low, not c.from_low))
        return replace(
            tighter,
            blank=self.blank and other.blank,
            codes=tuple(code for code in self.codes if code in allowed),
            high=min(self.high, other.high),
        )

    def label(self, limit: int | None = None) -> str:
        """The condition without its attribute, as it stands on an edge. `limit` caps the levels named."""
        if self.only_blank:
            return f"({self.field.no_value})"
        if self.kind != "category":
            said = self.range_text(self.field.text)
            return f"{said} or {self.field.no_value}" if self.blank else said
        names = self.steps_in_words() or [label_text(level) for level in self.levels]
        if self.blank:
            names.append(MISSING)
        if UNSEEN in self.codes:
            names.append(NEW_VALUE)
        if limit and len(names) > limit:
            names[limit:] = [counted(len(names) - limit, "other")]
        return listed(names, len(names), "or")

    def steps_in_words(self, write: Callable[[Any], str] = label_text) -> list[str]:
        """A run of three or more of a scale's steps, as "Agree or higher", and then any labels off the scale.

        Empty for any other condition.
        """
        field, steps = self.field, [code for code in self.codes if 0 <= code < self.field.on_scale]
        if len(steps) < _LONG_RUN or steps[-1] - steps[0] >= len(steps):
            return []
        low, high = write(field.levels[steps[0]]), write(field.levels[steps[-1]])
        if (steps[0] == 0) == (steps[-1] == field.on_scale - 1):
            run = f"from {low} to {high}"
        else:
            run = f"{high} or lower" if steps[0] == 0 else f"{low} or higher"
        return [run, *(write(field.levels[code]) for code in self.codes if code >= field.on_scale)]

    def range_text(self, write: Callable[[float], str]) -> str:
        """The range of values that pass, with each bound as `write` gives it."""
        if self.low == -math.inf and self.high == math.inf:
            return "not missing"
        if self.field.whole and (whole := self._whole_range(write)):
            return whole
        if self.low == self.high:
            return write(self.low)
        parts = []
        if self.low > -math.inf:
            parts.append(f"{'≥' if self.from_low else '>'} {write(self.low)}")
        if self.kind == "date" and (self.high + 1) % DAY == 0:
            parts.append(f"≤ the end of {write(self.high + 1 - DAY)}")
        elif self.high < math.inf:
            parts.append(f"≤ {write(self.high)}")
        return " and ".join(parts)

    def _whole_range(self, write: Callable[[float], str]) -> str:
        """Such as "4 or more" for a threshold of 3.5. Empty where a float cannot count in ones."""
        first, last = np.ceil(self.low) if self.from_low else np.floor(self.low) + 1, np.floor(self.high)
        if first > last or any(2**53 <= abs(bound) < math.inf for bound in (first, last)):
            return ""
        if last == math.inf:
            return f"{write(first)} or more"
        if first == -math.inf:
            return f"{write(last)} or less"
        return " to ".join(dict.fromkeys(map(write, (first, last))))

    def text(self, limit: int | None = None) -> str:
        return self.about(self.attribute, self.label(limit))

    def about(self, name: str, label: str, width: int | None = None) -> str:
        """The attribute's `name` and the condition's `label` as a clause, such as "age is 30 or more"."""
        if self.only_blank:
            return f"{name} is {self.field.no_value}"
        if self.field.match and len(self.codes) == 1:
            return self.field.match.clause(self.codes == (1,), width)
        is_comparison = self.kind != "category" and label[0] in ">≥≤"
        return f"{name} {label}" if is_comparison else f"{name} is {label}"

    def sql(self, dialect: ConditionDialect) -> str:
        column = dialect.column(self.field)
        if self.only_blank:
            return f"{column} IS NULL" if self.blank else "1 = 0"
        if UNSEEN in self.codes or (self.field.pooled and len(self.field.levels) - 1 in self.codes):
            others = sorted(set(range(len(self.field.levels))) - set(self.codes))
            tests = [f"NOT ({dialect.among(self.field, others)})"] if others else []
        elif self.kind == "category":
            tests = [dialect.among(self.field, self.codes)]
        else:
            bounds = (">=" if self.from_low else ">", self.low), ("<=", self.high)
            tests = [dialect.compared(self.field, sign, at) for sign, at in bounds if math.isfinite(at)]
        test = " AND ".join(tests) or f"{column} IS NOT NULL"
        return f"({test} OR {column} IS NULL)" if self.blank else test


def route(conditions: Sequence[Condition], cells: np.ndarray) -> np.ndarray:
    """Which of some exclusive conditions on one field each cell meets; UNSEEN where it meets none."""
    field = conditions[0].field
    if field.kind == "category":
        met = np.full(len(field.levels) + 2, UNSEEN, dtype=np.int32)  # The last serves the code UNSEEN.
        for place, condition in enumerate(conditions):
            met[list(condition.codes)] = place
            if condition.blank:
                met[-2] = place
        return met.take(cells)
    whole = np.int8 if len(conditions) < 127 else np.int32
    met = conditions[0].holds(cells).view(np.int8) + whole(UNSEEN)
    for place, condition in enumerate(conditions[1:], 1):
        met += condition.holds(cells).view(np.int8) * whole(place - UNSEEN)
    return met


def otherwise(conditions: Sequence[Condition]) -> Condition:
    """The condition for rows that take no branch of a split: blanks and labels that it never saw."""
    field = conditions[0].field
    blank = not (field.is_yes_no or any(condition.blank for condition in conditions))
    if field.kind != "category":
        return Condition(field, blank, low=math.inf)
    taken = {code for condition in conditions for code in condition.codes}
    left = tuple(code for code in range(len(field.levels)) if code not in taken)
    return Condition(field, blank, left if field.derived or field.pooled else (*left, UNSEEN))


def conjunction(conditions: Sequence[Condition], limit: int | None = None) -> str:
    """The conditions in their exact words, joined by "and"."""
    return joined(conditions, [condition.text(limit) for condition in conditions])


def joined(conditions: Sequence[Condition], texts: Sequence[str]) -> str:
    """The conditions' `texts` joined by "and", with brackets round any that offers alternatives."""

    def has_alternatives(condition: Condition) -> bool:
        return len(condition.codes) > 1 or (condition.blank and not condition.only_blank)

    return " and ".join(
        f"({text})" if has_alternatives(condition) and len(conditions) > 1 else text
        for condition, text in zip(conditions, texts, strict=True)
    )


def merged(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """One condition per attribute, in order of first mention."""
    by_attribute: dict[str, Condition] = {}
    for condition in conditions:
        earlier = by_attribute.get(condition.attribute)
        by_attribute[condition.attribute] = earlier.both(condition) if earlier else condition
    return tuple(by_attribute.values())
