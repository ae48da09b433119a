"""Write a condition's tests on a table's columns in SQL, for every kind of field."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from infogain.data.fields import Field
from infogain.data.kinds import LARGEST, Kind, cells_as, kind_of
from infogain.models.sql.dialects import filled
from infogain.models.sql.syntax import Syntax
from infogain.wording import date_text, label_text, quoted

_TRUTHS = {"true": ("true", "1"), "false": ("false", "0")}
_STRFTIME = {"hour": "%H", "day": "%d", "month": "%m"}
_LONGEST_MYSQL_TIME = 839 * 3_600e6


def stored_kind(field: Field) -> Kind:
    """The kind of value in the table's column. A category's labels may be stored as numbers or dates."""
    if field.part:
        return "date"
    return kind_of(pd.Series(field.levels, dtype=object)) if field.kind == "category" else field.kind


class Columns:
    """Writes tests on a typed table: NULL for missing, numbers as numbers, and dates as dates or ISO text."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax, self.spelling = syntax, syntax.spelling
        self._labels: dict[str, tuple[Kind, bool, bool]] = {}

    def column(self, field: Field) -> str:
        """The field's column, with a float's NaN turned into NULL."""
        is_float = field.kind == "number" and not (field.part or field.origin)
        return filled(self.spelling.known, self.stored(field)) if is_float else self.stored(field)

    def stored(self, field: Field) -> str:
        return self.syntax.column(field.source)

    def among(self, field: Field, codes: Sequence[int]) -> str:
        """The test that the field has one of the labels with these codes."""
        if field.part:
            return one_of(self._part(field), [str(code + 1) for code in codes])
        kind, are_truths, has_text = self._about_labels(field)
        column, levels = self.column(field), [field.levels[code] for code in codes]
        if are_truths:  # An import may have made a boolean, a bit or text of them.
            words = [f"'{word}'" for level in levels for word in _TRUTHS[str(level).lower()]]
            return one_of(f"LOWER({filled(self.spelling.text, column)})", words)
        if kind not in ("category", "number"):
            tests = [self._clock_test(field, kind, "=", cell) for cell in cells_as(pd.Series(levels), kind)]
            return f"({' OR '.join(tests)})"
        if has_text:
            return self._among_texts(field, [label_text(level) for level in levels])
        return one_of(column, [self.syntax.literal(level) for level in levels])

    def _about_labels(self, field: Field) -> tuple[Kind, bool, bool]:
        """The labels' stored kind, whether they are true and false, and whether any is text."""
        if field.name not in self._labels:
            words = {label_text(level).lower() for level in field.levels}
            are_truths = words <= set(_TRUTHS) and len(words) == len(field.levels)
            has_text = any(isinstance(level, str) for level in field.levels)
            self._labels[field.name] = stored_kind(field), are_truths, has_text
        return self._labels[field.name]

    def _among_texts(self, field: Field, texts: list[str]) -> str:
        column = self.column(field)
        is_padded = self.spelling.pads and any(str(level).endswith(" ") for level in field.levels)
        if is_padded or any(letter.isalpha() or not letter.isascii() for text in texts for letter in text):
            column = filled(self.spelling.exact_text, column)
        if is_padded:
            column, texts = self.syntax.joined(column, "'|'"), [f"{text}|" for text in texts]
        return one_of(column, [self.syntax.string(text) for text in texts])

    def compared(self, field: Field, sign: str, cell: float) -> str:
        """The test that compares the field with the value `cell`, by `sign`."""
        if field.part:
            return f"{self._part(field)} {sign} {self.syntax.literal(float(cell))}"
        if field.kind != "number":
            return self._clock_test(field, field.kind, sign, _whole(sign, cell))
        if cell == LARGEST and sign != ">=":  # The largest float stands for infinity too.
            return f"{self.column(field)} IS NOT NULL" if sign == "<=" else "1 = 0"
        bound: Any = field.origin + _whole(sign, cell) if field.origin else float(cell)
        column = self.stored(field) if sign == "<=" else self.column(field)  # NaN fails <= anyway.
        return f"{column} {sign} {self.syntax.literal(bound)}"

    def moment(self, field: Field) -> str:
        """The field's column as a timestamp without a zone."""
        return filled(self.spelling.moment, self.column(field))

    def _part(self, field: Field) -> str:
        if field.part == "weekday":
            return filled(self.spelling.weekday, self.moment(field))
        unit = _STRFTIME[str(field.part)] if self.syntax.name == "sqlite" else str(field.part).upper()
        return filled(self.spelling.part, self.moment(field), unit)

    def _clock_test(self, field: Field, kind: Kind, sign: str, microseconds: float) -> str:
        if kind == "duration":
            return self._duration_test(field, sign, int(microseconds))
        column, stamp = self.column(field), _stamp(microseconds)
        if kind == "time":
            bound = filled(self.spelling.time, f"'{stamp[11:]}'")
            return f"{filled(self.spelling.time, column)} {sign} {bound}"
        if self.syntax.name != "sqlite":
            return f"{self.moment(field)} {sign} CAST('{stamp}' AS {self.spelling.timestamp})"
        layout = field.notation.layout if field.notation else ""
        if layout and "%f" not in layout and "." not in stamp:
            return f"JULIANDAY({column}) {sign} JULIANDAY('{date_text(microseconds)}')"
        exact = f"(DATETIME({self.moment(field)}), CAST('0' || SUBSTR({column}, 20, 7) AS REAL))"
        return f"{exact} {sign} ('{stamp[:19]}', 0{stamp[19:]})"

    def _duration_test(self, field: Field, sign: str, microseconds: int) -> str:
        too_long = self.syntax.name == "mysql" and abs(microseconds) >= _LONGEST_MYSQL_TIME
        if too_long or not self.spelling.duration:
            self.syntax.refuse(
                f"compare the durations in {quoted(field.source)}, since it has no type that holds them",
                "Turn them into a number of seconds, or use the form for a table of raw text.",
            )
        seconds, fraction = divmod(abs(microseconds), 10**6)
        text = f"{'-' if microseconds < 0 else ''}{seconds}.{fraction:06}".removesuffix(".000000")
        bound = filled(self.spelling.seconds, text)
        return f"{filled(self.spelling.duration, self.column(field))} {sign} {bound}"


def one_of(operand: str, values: Sequence[str]) -> str:
    return f"{operand} IN ({', '.join(values)})" if len(values) > 1 else f"{operand} = {values[0]}"


def _whole(sign: str, cell: float) -> int:
    """The integer bound that lets the same whole numbers pass as `cell` does."""
    return math.ceil(cell) if sign == ">=" else math.floor(cell)


def _stamp(microseconds: float) -> str:
    text = date_text(microseconds)
    return text if " " in text else f"{text} 00:00:00"
