"""Write a condition's tests on a table's columns in SQL, for every kind of field."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from infogain.data.fields import Field
from infogain.data.kinds import LARGEST, Kind, cells_as, float32_bound, kind_of
from infogain.data.notation.zones import offsets_of
from infogain.models.sql.as_read import or_respelt, with_codes
from infogain.models.sql.dialects import filled
from infogain.models.sql.matching import match_cell
from infogain.models.sql.query import Query
from infogain.wording import date_text, label_text, quoted

YES, NO = ("yes", "y", "t"), ("no", "n", "f")  # DuckDB and PostgreSQL take these for booleans.
_TRUTHS = {"true": ("true", "1"), "false": ("false", "0")}
_STRFTIME = {"hour": "%H", "day": "%d", "month": "%m"}
_LONGEST_MYSQL_TIME = 839 * 3_600e6


def stored_kind(field: Field) -> Kind:
    """The kind of value in the table's column. A category's labels may be stored as numbers or dates."""
    if field.derived:
        return field.derived.reads
    return kind_of(pd.Series(field.levels, dtype=object)) if field.kind == "category" else field.kind


class Columns:
    """Writes tests on a typed table: NULL for missing, numbers as numbers, and dates as dates or ISO text."""

    is_raw = False

    def __init__(self, query: Query, fields: Sequence[Field]) -> None:
        self.syntax, self.spelling = query.syntax, query.syntax.spelling
        self._labels: dict[str, tuple[Kind, bool, bool]] = {}
        self._collates: dict[str, bool] = {}
        self._clocks: dict[str, str] = {}
        self._add_steps(query, fields)
        for field in {field.source: field for field in fields if field.part and field.zone}.values():
            self._clocks[field.source] = self._on_clock(query, field)

    def _add_steps(self, query: Query, fields: Sequence[Field]) -> None:
        """Add the steps that prepare the columns. A typed table needs none."""

    def _on_clock(self, query: Query, field: Field) -> str:
        """The date as its own clock shows it. An offset that changes is looked up once, in steps."""
        moment, is_fixed = self.moment(field), not len(offsets_of(field.zone)[0])
        if self.syntax.name == "sqlite":
            moment = f"DATETIME({moment})"
        if not is_fixed:
            (moment,) = query.step({f"utc {field.source}": moment})
        minutes = offset_case(field.zone, lambda change: f"{moment} < {self._timestamp(change)}")
        clock = f"({filled(self.spelling.earlier, moment, f'(-{minutes})')})"
        return clock if is_fixed else query.step({f"clock {field.source}": clock})[0]

    def _timestamp(self, microseconds: float) -> str:
        stamp = f"'{_stamp(microseconds)}'"
        return stamp if self.syntax.name == "sqlite" else f"CAST({stamp} AS {self.spelling.timestamp})"

    def column(self, field: Field) -> str:
        """The field's column, with a float's NaN and an infinite date turned into NULL."""
        if field.match:
            return match_cell(field.match, self.stored(field), self.syntax)
        if field.source_kind == "date":
            return filled(self.spelling.finite, self.stored(field), self.stored(field))
        is_float = field.source_kind == "number" and not field.origin
        known = filled(self.spelling.known, self.stored(field)) if is_float else self.stored(field)
        return with_codes(known, field, self.syntax.literal)

    def stored(self, field: Field) -> str:
        column, notation = self.syntax.column(field.source), field.notation
        may_be_money = notation and (notation.stored == "money" or notation.currencies)
        return f"CAST({column} AS NUMERIC)" if may_be_money and self.syntax.name == "postgres" else column

    def among(self, field: Field, codes: Sequence[int]) -> str:
        """The test that the field has one of the labels with these codes."""
        if field.part:
            return one_of(self._part(field), [str(code + 1) for code in codes])
        if field.derived:
            return one_of(self.column(field), [str(code) for code in codes])
        kind, are_truths, has_text = self._about_labels(field)
        column, levels = self.column(field), [field.levels[code] for code in codes]
        if are_truths:  # An import may have made a boolean, a bit or text of them.
            words = [f"'{word}'" for level in levels for word in _TRUTHS[str(level).lower()]]
            return one_of(f"LOWER({filled(self.spelling.text, column)})", words)
        if kind not in ("category", "number"):
            tests = [self._clock_test(field, kind, "=", cell) for cell in cells_as(pd.Series(levels), kind)]
            return f"({' OR '.join(tests)})"
        if has_text:
            test = self._among_texts(field, texts := [label_text(level) for level in levels])
            is_loose = self.is_raw or (field.notation and field.notation.spellings)
            return or_respelt(test, column, field, texts, self.syntax) if is_loose else test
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
        has_letters = any(letter.isalpha() or not letter.isascii() for text in texts for letter in text)
        if is_padded or (has_letters and self._needs_collation(field)):
            column = filled(self.spelling.exact_text, column)
        if is_padded:
            column, texts = self.syntax.joined(column, "'|'"), [f"{text}|" for text in texts]
        return one_of(column, [self.syntax.string(text) for text in texts])

    def _needs_collation(self, field: Field) -> bool:
        """Whether to compare as exact text. Yes and No are not, since an import may make booleans of them."""
        if field.name not in self._collates:
            words = {label_text(level).lower().rstrip() for level in field.levels}
            may_be_boolean = self.syntax.name in ("duckdb", "postgres") and words <= {*YES, *NO}
            clash = len(words) < len(field.levels)
            self._collates[field.name] = clash or (self.syntax.always_collates and not may_be_boolean)
        return self._collates[field.name]

    def compared(self, field: Field, sign: str, cell: float) -> str:
        """The test that compares the field with the value `cell`, by `sign`."""
        if field.part:
            return f"{self._part(field)} {sign} {self.syntax.literal(float(cell))}"
        if field.kind != "number":
            return self._clock_test(field, field.kind, sign, _whole(sign, cell))
        if cell == LARGEST and sign != ">=":  # The largest float stands for infinity too.
            return f"{self.column(field)} IS NOT NULL" if sign == "<=" else "1 = 0"
        stored = with_codes(self.stored(field), field, self.syntax.literal)
        column = stored if sign == "<=" else self.column(field)  # NaN fails <= anyway.
        bound: Any = field.origin + _whole(sign, cell) if field.origin else float(cell)
        if field.notation and field.notation.stored == "float32":
            return f"{column} {sign} {self.syntax.amount(float32_bound(bound, sign))}"
        return f"{column} {sign} {self.syntax.literal(bound)}"

    def moment(self, field: Field) -> str:
        """The field's column as a timestamp without a zone."""
        column = self.stored(field)
        return filled(self.spelling.finite, column, filled(self.spelling.moment, column))

    def _part(self, field: Field) -> str:
        clock = self._clocks.get(field.source) or self.moment(field)
        if field.part == "weekday":
            return filled(self.spelling.weekday, clock)
        unit = _STRFTIME[str(field.part)] if self.syntax.name == "sqlite" else str(field.part).upper()
        return filled(self.spelling.part, clock, unit)

    def _clock_test(self, field: Field, kind: Kind, sign: str, microseconds: float) -> str:
        if kind == "duration":
            return self._duration_test(field, sign, int(microseconds))
        column, stamp = self.column(field), _stamp(microseconds)
        if kind == "time":
            bound = filled(self.spelling.time, f"'{stamp[11:]}'")
            return f"{filled(self.spelling.time, column)} {sign} {bound}"
        if self.syntax.name != "sqlite":
            return f"{self.moment(field)} {sign} {self._timestamp(microseconds)}"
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


def offset_case(zone: str, is_before: Callable[[float], str]) -> str:
    """SQL for a zone's offset in minutes. `is_before` writes the test that the date precedes a moment."""
    changes, minutes = (values.tolist() for values in offsets_of(zone))
    whens = "".join(f"WHEN {is_before(at)} THEN {m} " for at, m in zip(changes, minutes, strict=False))
    return f"(CASE {whens}ELSE {minutes[-1]} END)" if changes else f"({minutes[0]})"


def _whole(sign: str, cell: float) -> int:
    """The integer bound that lets the same whole numbers pass as `cell` does."""
    return math.ceil(cell) if sign == ">=" else math.floor(cell)


def _stamp(microseconds: float) -> str:
    text = date_text(microseconds)
    return text if " " in text else f"{text} 00:00:00"
