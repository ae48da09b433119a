"""Conditions in a reader's words: with the file's units, flags as 0 and 1, and the commonest labels first.

`Condition.text` is the exact form, which the library gives and links store. This one is free to change.
"""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import NEW_VALUE, Condition, joined
from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN, Field
from infogain.data.notation import Notation
from infogain.wording import counted, distinct_labels, label_text, listed, shortened

ALL_BUT = "anything but"
_FEW_LABELS = 3  # So few are named, however short the list of the others is.


def with_unit(digits: str, field: Field | None) -> str:
    """Unsigned digits with the field's currency, unit or percent sign."""
    notation = field.notation if field else None
    if notation and notation.percent:
        return f"{digits}%"
    if notation and len(notation.currencies) == 1:
        (currency,) = notation.currencies
        return f"{digits} {currency}" if currency.isalpha() else currency + digits
    return f"{digits} {notation.unit}" if notation and notation.unit else digits


def bound_text(field: Field, cell: float) -> str:
    """A value with all of its digits and the field's unit, such as "$1,250.50" or "20%"."""
    text, notation = field.text(cell), field.notation
    if field.kind != "number" or field.origin or not (cell == 0 or 1e-9 < abs(cell) < 1e15):
        return text
    size = abs(Decimal(text)).scaleb(2 if notation and notation.percent else 0)
    is_money = bool(notation and notation.currencies)
    digits = f"{size:,f}" if is_money or size >= 10_000 else f"{size:f}"  # A year has no comma.
    if is_money and len(digits.partition(".")[2]) == 1:
        digits += "0"
    return ("-" if cell < 0 else "") + with_unit(digits, field)


def has_unit(field: Field) -> bool:
    """Whether the file writes the column's numbers with a currency, a unit or a percent sign."""
    return field.kind == "number" and with_unit("", field) != ""


def shown_value(field: Field, cell: float) -> str:
    """A value with its unit, if the field has one; otherwise in its exact form."""
    return bound_text(field, cell) if has_unit(field) else field.text(cell)


def shown_label(condition: Condition) -> str:
    """A condition's label with its field's unit, if that has one; otherwise in its exact form."""
    return Phrases().label(condition) if has_unit(condition.field) else condition.label()


def shown_rule(conditions: Sequence[Condition], limit: int | None = None) -> str:
    """As `conjunction`, with the units of the fields that have one."""
    texts = [Phrases().text(c) if has_unit(c.field) else c.text(limit) for c in conditions]
    return joined(conditions, texts)


def as_typed(notation: Notation | None, typed: str) -> str:
    """What a user means by some typed text. In a column of percentages, a bare 25 is 25%, and not 2,500%."""
    is_bare = notation and notation.percent and re.fullmatch(r"[-+−]?[\d.,]*\d[.,]?", typed.strip())
    return f"{typed.strip()}%" if is_bare else typed


class Phrases:
    """Words conditions for a page. Names and labels are cut to `width`, but a condition is never cut.

    The rows of `data` tell which labels are common, and which numbers are flags. Without rows in memory,
    labels keep their own order and a flag reads like any whole number.
    """

    def __init__(self, data: Dataset | None = None, width: int = 60) -> None:
        self._data, self._width = None if data is None or data.engine else data, width
        self._counts: dict[str, np.ndarray] = {}
        self._ranges: dict[str, tuple[float, float]] = {}

    def label(self, condition: Condition, limit: int | None = None) -> str:
        """The condition without its attribute, as it stands on a branch. `limit` caps the labels named."""
        if condition.only_blank:
            return condition.label()
        if condition.kind == "category":
            return self._labels(condition, limit)
        write = partial(bound_text, condition.field)
        only = self._only_value(condition)
        said = condition.range_text(write) if only is None else write(only)
        return f"{said} or {condition.field.no_value}" if condition.blank else said

    def text(self, condition: Condition, limit: int | None = None) -> str:
        name = shortened(condition.attribute, self._width)
        return condition.about(name, self.label(condition, limit), self._width)

    def rule(self, conditions: Sequence[Condition], limit: int | None = None) -> str:
        """Several conditions that must all hold."""
        return joined(conditions, [self.text(condition, limit) for condition in conditions]) or "always"

    def _column(self, field: Field) -> Column | None:
        data = self._data
        if data is None or field.name not in data.schema.attributes:
            return None
        column = data.columns[data.index_of(field.name)]
        return column if (column.kind, column.levels) == (field.kind, field.levels) else None

    def _only_value(self, condition: Condition) -> float | None:
        """The one value that passes, if that is a flag's 0 or 1, or the 0 or 1 at which a count starts."""
        is_start = condition.low == -math.inf and 0 <= condition.high < 2
        is_rest = 0 < condition.low < 1 and condition.high == math.inf
        column = self._column(condition.field) if condition.field.whole and (is_start or is_rest) else None
        if not column or column.field.origin:
            return None
        if is_rest:
            return 1.0 if column.size == 2 and self._ends(column) == (0, 1) else None
        least = self._ends(column)[0]
        return least if least == math.floor(condition.high) else None

    def _ends(self, column: Column) -> tuple[float, float]:
        """A column's least and greatest values. The least is NaN if only held-out rows have it."""
        if column.name not in self._ranges:
            least = np.fmin.reduce(column.cells) if column.codes.min() == 0 else math.nan
            self._ranges[column.name] = float(least), float(np.fmax.reduce(column.cells))
        return self._ranges[column.name]

    def _rows(self, field: Field) -> np.ndarray:
        """The rows that have each label, and then the blanks. All are 0 where the rows are unknown."""
        if field.name not in self._counts:
            column, size = self._column(field), len(field.levels) + 1
            self._counts[field.name] = (
                np.bincount(column.codes, self._data.repeats, size)
                if column and self._data
                else np.zeros(size)
            )
        return self._counts[field.name]

    def _labels(self, condition: Condition, limit: int | None) -> str:
        field, blank = condition.field, len(condition.field.levels)
        inside = [code for code in condition.codes if code != UNSEEN]
        inside += [blank] * condition.blank + [UNSEEN] * (UNSEEN in condition.codes)
        most = limit or len(inside)
        if steps := condition.steps_in_words(lambda level: shortened(label_text(level), self._width)):
            others = self._names(field, [code for code in inside if code in (blank, UNSEEN)])
            return listed([*steps, *others], len(inside), "or")
        if field.is_scale:  # Its steps are named in their own order, however many they are.
            return listed(self._names(field, inside), len(inside), "or")
        if len(inside) <= min(most, _FEW_LABELS):
            return listed(self._names(field, inside), most, "or")
        rows = self._rows(field)
        outside = sorted(set(range(blank + bool(rows[blank]))) - set(inside))
        if 0 < len(outside) <= most and (len(inside) > most or 2 * len(outside) <= len(inside)):
            return f"{ALL_BUT} {listed(self._names(field, outside), most, 'or')}"
        if len(inside) <= most:
            return listed(self._names(field, inside), most, "or")
        commonest = sorted(inside, key=lambda code: 0 if code == UNSEEN else -rows[code])[:most]
        return listed([*self._names(field, commonest), counted(len(inside) - most, "other")], most + 1, "or")

    def _names(self, field: Field, codes: Sequence[int]) -> list[str]:
        names = [NEW_VALUE if code == UNSEEN else label_text(field.level(code)) for code in codes]
        return distinct_labels(names, self._width)
