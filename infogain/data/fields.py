"""What is known of a column without its rows, and how any value of it becomes a cell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.codes import real_values
from infogain.data.date_parts import Part
from infogain.data.derived import DatePart, Derived, TextMatch
from infogain.data.kinds import Kind, cells_as, is_text, value_text, widened
from infogain.data.notation import Notation
from infogain.data.notation.labels import MOST_KNOWN, KnownLabels
from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.wording import label_text, listed, number_text, quoted

_BYTES_PER_LABEL = 150  # As an object, while the labels are put in order.
UNSEEN = -1
_USUAL_MISSING = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>")
_TRUTHS = {"true": Decimal(1), "false": Decimal(0)}


@dataclass(frozen=True)
class Field:
    """A column's name, kind and labels, without its rows. It turns values into cells, which conditions test.

    A category's cells are places among its `levels`: one past the last for a blank, or UNSEEN. Other cells
    are floats, with NaN for a blank. Integers too long for a float are counted from `origin`.
    A `derived` attribute is worked out from another column. `notation` is how the file wrote the column.
    The last level of a `pooled` category stands for every label that is not among the others.
    The first `on_scale` levels are the steps of a scale, lowest first, and any others are off it.
    Where a target's classes join several labels, `members` has the labels of each.
    A category that `is_prose` holds whole comments, which no model asks about unless it is made to.
    """

    name: str
    kind: Kind
    levels: tuple[Any, ...] = field(default=(), repr=False)
    whole: bool = False
    origin: int = 0
    derived: Derived | None = None
    notation: Notation | None = field(default=None, repr=False)
    pooled: bool = False
    on_scale: int = 0
    is_prose: bool = field(default=False, compare=False)
    members: tuple[tuple[str, ...], ...] = field(default=(), repr=False)

    @property
    def source(self) -> str:
        """The column that a table must have."""
        return self.derived.column if self.derived else self.name

    @property
    def source_kind(self) -> Kind:
        return self.derived.reads if self.derived else self.kind

    @property
    def part(self) -> Part | None:
        """Which part of a date it is, if it is one."""
        return self.derived.part if isinstance(self.derived, DatePart) else None

    @property
    def match(self) -> TextMatch | None:
        """The tick or the word whose presence it tells, if it is such an attribute."""
        return self.derived if isinstance(self.derived, TextMatch) else None

    @property
    def is_yes_no(self) -> bool:
        """Whether it is a tick or a word, which is "no" or "yes" in every row and never blank."""
        return self.match is not None

    @property
    def tries(self) -> int:
        """From among how many it was chosen by looking at the target: 1, unless it is a word."""
        return self.derived.tries if self.derived else 1

    @property
    def is_scale(self) -> bool:
        return self.on_scale > 0

    @property
    def keeps_order(self) -> bool:
        """Whether charts and tables must show its values in their own order, and not by size."""
        return self.kind != "category" or self.is_scale or self.part is not None

    @property
    def no_value(self) -> str:
        """What a blank cell stands for: "missing", or "999 or missing" where the column has codes."""
        codes = self.notation.codes if self.notation and not self.derived else ()
        return listed([*map(number_text, codes), "missing"], len(codes) + 1, "or")

    @property
    def zone(self) -> str:
        """The clock that a date's parts follow. Empty text is UTC."""
        return self.notation.zone if self.notation else ""

    @property
    def known_labels(self) -> KnownLabels | None:
        """The labels that a file's are matched to; None unless the column holds a fair number of texts."""
        notation = None if self.derived else self.notation or self.implied_notation
        labels = sum(self.members, ()) or self.levels
        if not (notation and notation.kind == "category" and 0 < len(labels) <= MOST_KNOWN):
            return None
        are_texts = all(isinstance(label, str) for label in labels)
        return KnownLabels(labels, notation, not self.pooled) if are_texts else None

    @property
    def implied_notation(self) -> Notation | None:
        """How to read the column when no notation was recorded; None for labels that are not text."""
        if self.source_kind != "category":
            return Notation(self.source_kind)
        if not all(isinstance(level, str) for level in self.levels):
            return None
        return Notation("category", missing=tuple(word for word in _USUAL_MISSING if word not in self.levels))

    def level(self, code: int) -> Any:
        """The label behind a category's code; None for a blank."""
        return self.levels[code] if code < len(self.levels) else None

    def text(self, cell: float) -> str:
        return str(self.origin + math.floor(cell)) if self.origin else value_text(cell, self.kind)

    def cell(self, value: Any) -> float:
        """One threshold or bound, given as a value or typed as the file would write it."""
        if self.kind != "number" and isinstance(value, int | float) and abs(value) < 1e300:
            return float(value)
        typed = pd.Series([value], name=self.name, dtype=object)
        cell = float((cells_as(typed, self.kind) if self.derived else self.cells_of(typed))[0])
        if math.isnan(cell):
            raise InputError(f"{quoted(self.name)} takes {self.kind}s, and {quoted(value)} is not one.")
        return cell

    def cells_of(self, series: pd.Series) -> np.ndarray:
        """Any rows' values of the `source` column as cells."""
        if self.match:  # It applies the notation itself, which is far quicker on many long texts.
            return self.typed_cells(series)
        if self.notation and is_text(series):
            series = self.notation.read(series)
        elif self.notation and self.kind == "number":
            # A saved model with no notation may have been fitted on a float32's binary value.
            series = widened(series)
        return self.typed_cells(series)

    def typed_cells(self, series: pd.Series) -> np.ndarray:
        """As `cells_of`, for values that have been read already, so that no notation applies."""
        if self.derived:
            return self.derived.cells(series, self.notation)
        if self.kind == "category":
            codes, labels = factorized(series)
            own = np.array([*self.codes_of(labels), len(self.levels)], dtype=np.int32)
            if self.pooled:
                own[own == UNSEEN] = len(self.levels) - 1
            return own[codes]
        series = real_values(series, self.notation)
        return counted_from(self.origin, series) if self.origin else cells_as(series, self.kind)

    def codes_of(self, labels: Sequence[Any]) -> list[int]:
        """The code of each label, matched by its text or else by its value (1.0 for 1); UNSEEN if neither."""
        by_text = {label_text(level): code for code, level in enumerate(self.levels)}
        by_text |= {label: code for code, own in enumerate(self.members) for label in own}
        if self.notation and self.notation.spellings and (known := self.known_labels):
            respelt = known.respelt(label for label in labels if isinstance(label, str))
            by_text = {other: by_text[label] for other, label in respelt.items()} | by_text
        codes = [by_text.get(label_text(label), UNSEEN) for label in labels]
        if UNSEEN not in codes:
            return codes
        by_value: dict[Decimal | None, list[int]] = {}
        for code, level in enumerate(self.levels):
            by_value.setdefault(_value_of(level), []).append(code)
        by_value.pop(None, None)
        for place, label in enumerate(labels):
            if codes[place] == UNSEEN and len(alike := by_value.get(_value_of(label), [])) == 1:
                level = self.levels[alike[0]]
                # As texts, 007 and 7 are different codes, while TRUE and true are one answer.
                both_codes = all(isinstance(v, str) and v.lower() not in _TRUTHS for v in (label, level))
                codes[place] = UNSEEN if both_codes else alike[0]
        return codes


def searched(fields: Sequence[Field]) -> list[int]:
    """The places of the fields that models and drivers choose from.

    A column that was only guessed to hold ticks or free text stays an attribute, since programs may name it.
    Its answers or its words are searched in its place, unless that leaves nothing at all.
    """
    listed = {own.derived.column for own in fields if isinstance(own.derived, TextMatch)}
    found = [place for place, own in enumerate(fields) if not (own.is_prose or own.name in listed)]
    return found or list(range(len(fields)))


def _value_of(label: Any) -> Decimal | None:
    text = label_text(label)
    try:
        value = _TRUTHS[text.lower()] if text.lower() in _TRUTHS else Decimal(text)
    except InvalidOperation:
        return None
    return value if value.is_finite() else None


def factorized(series: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's place among the distinct values, or -1 for a blank; and those values, as first met."""
    if isinstance(series.array, pd.arrays.ArrowStringArray):  # pandas takes ten times as long over this.
        found = series.array.__arrow_array__().dictionary_encode()
        found = found.chunk(0) if found.num_chunks == 1 else found.combine_chunks()
        checkpoint(2 * found.dictionary.nbytes + _BYTES_PER_LABEL * len(found.dictionary))
        codes = found.indices.fill_null(-1) if found.null_count else found.indices
        return codes.to_numpy().astype(np.intp), found.dictionary.to_pylist()
    try:
        codes, labels = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise InputError(f"Column {quoted(series.name)} holds lists or other nested values.") from None
    checkpoint(2 * labels.nbytes + _BYTES_PER_LABEL * len(labels))
    return codes, labels.tolist()


def counted_from(origin: int, series: pd.Series) -> np.ndarray:
    """The values less `origin`, subtracted exactly before a float can round the last digits away."""
    cells = cells_as(series, "number").copy()
    known = ~np.isnan(cells)
    exact = (Decimal(value if isinstance(value, float) else str(value)) for value in series[known].tolist())
    cells[known] = [float(value - origin) for value in exact]
    return cells
