"""The record of how one column was written."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.kinds import KINDS, Kind, is_float32
from infogain.data.notation.dates import LAST_YEAR, Dates, find_dates, find_numbered_dates
from infogain.data.notation.numbers import Numbers, find_numbers
from infogain.data.notation.texts import (
    LONGEST_ABSENT,
    PADDING,
    SPREADSHEET_ERROR,
    absent_texts,
    among,
    composed,
    matches,
)
from infogain.data.notation.times import Durations, Times, find_durations, find_times
from infogain.data.notation.zones import tzinfo_of, zone_of
from infogain.errors import InputError, require_choice
from infogain.wording import label_text, listed, quoted

Stored = Literal["", "float32", "money", "timestamp"]
ParsedTexts = Numbers | Dates | Times | Durations
FINDERS: dict[Kind, Callable[[pa.Array, np.ndarray], ParsedTexts]] = {
    "number": find_numbers,
    "date": find_dates,
    "time": find_times,
    "duration": find_durations,
}
NOUNS: dict[Kind, str] = {"number": "number", "date": "date", "time": "time of day", "duration": "duration"}


def find_as(kind: Kind, texts: pa.Array, absent: np.ndarray) -> ParsedTexts:
    """The texts parsed as a kind that is already known. In a date column, a bare number is then a date."""
    return find_numbered_dates(texts, absent) if kind == "date" else FINDERS[kind](texts, absent)


@dataclass(frozen=True)
class Notation:
    """How one column of a file wrote its values. None stands for what the file never showed.

    A blank and a spreadsheet's error are always missing. Outside labels, so are `NA`, `-` and the like.
    """

    kind: Kind
    decimal: str | None = None  # "." or ","; None reads as "."
    day_first: bool | None = None
    missing: tuple[str, ...] = ()  # The words that mean missing.
    thousands: str = ""  # Each character groups digits. A space stands for any kind of space.
    currencies: tuple[str, ...] = ()  # Dropped, before or after the digits.
    unit: str = ""  # Dropped, after the digits.
    percent: bool = False  # 25% is 0.25.
    negatives: tuple[str, ...] = ()  # Other spellings of -1: "(1)", "1-", "1 DR" (beside "1 CR") and "−1".
    bounds: bool = False  # <x and >x lie just beyond x.
    infinite: bool = False  # Inf and -Inf.
    flags: bool = False  # Letters after some numbers, as in "12.3 p", are dropped.
    layout: str = ""  # The dates' or times' strptime pattern, where one fits them all.
    minutes_first: bool | None = None  # A duration of 1:30 is 90 seconds, and not 90 minutes.
    booleans: tuple[str, ...] = ()  # The spellings of true and false, where those are the only labels.
    encoding: str = ""  # The file's codec, if the user had to name it.
    header: str = ""  # The column's name as written, if reading tidied it.
    zone: str = ""  # The clock that the dates' parts follow, as `zones` names it.
    stored: Stored = ""  # The type of a column that was not text, where that affects its SQL.
    last_year: int = LAST_YEAR  # The latest year that two digits stand for.
    filled_by: str = ""  # A blank is filled from above where this column is blank, or repeats the row above.
    codes: tuple[float, ...] = ()  # Numbers that are no real values, such as 999 for "not known".
    merged: bool = False  # Labels that differ only in case, spacing or width are one label.
    spellings: tuple[tuple[str, str], ...] = ()  # The other spellings that the file had, each with its label.
    order: tuple[str, ...] = field(default=(), compare=False)  # The value labels, in their codes' order.
    ordinal: bool = field(default=False, compare=False)  # The file itself says that they form a scale.

    def __post_init__(self) -> None:
        require_choice("A notation's kind", self.kind, KINDS)
        if self.decimal is not None:
            require_choice("A notation's decimal mark", self.decimal, (".", ","))
        tzinfo_of(self.zone)

    def read(self, cells: pd.Series) -> pd.Series:
        """The cells as values of this kind. Raises InputError for a text that is unreadable or ambiguous."""
        codes, texts = _distinct_texts(cells, self.kind)
        if self.kind == "category":
            values = self.labels(texts)
        else:
            absent = self.absent(texts)
            found = self.find(texts, absent)
            values = self.values(found)
            takes = f"{quoted(cells.name)} takes a {NOUNS[self.kind]}"
            if (unread := pd.isna(values) & ~absent).any():
                raise InputError(f"{takes}, and {quoted(texts[unread.argmax()].as_py())} is not one.")
            if objection := self._objection(found, texts):
                raise InputError(f"{takes}, and {objection}.")
        return as_column(self.kind, values, codes).set_axis(cells.index).rename(cells.name)

    def absent(self, texts: pa.Array) -> np.ndarray:
        """Whether each trimmed text stands for no value."""
        if self.kind == "category":
            longest = max([LONGEST_ABSENT, *(len(word.encode()) for word in self.missing)])
            absent = np.asarray(pc.binary_length(texts)) <= longest
            short = texts.filter(absent)
            absent[absent] = matches(short, f"|{SPREADSHEET_ERROR}") | among(short, self.missing)
            return absent
        return absent_texts(texts) | among(texts, self.missing)

    def labels(self, texts: pa.Array, absent: np.ndarray | None = None) -> pa.Array:
        """Trimmed texts as labels, with null for missing. A caller who knows which are `absent` may say."""
        absent, labels = self.absent(texts) if absent is None else absent, composed(texts)
        labels = pc.if_else(absent, None, labels) if absent.any() else labels
        if self.spellings:
            others, own = (pa.array(side, labels.type) for side in zip(*self.spellings, strict=True))
            labels = pc.coalesce(own.take(pc.index_in(labels, others)), labels)
        for spelling in self.booleans:
            labels = pc.if_else(pc.equal(pc.ascii_lower(labels), spelling.lower()), spelling, labels)
        return labels

    def find(self, texts: pa.Array, absent: np.ndarray) -> ParsedTexts:
        if self.kind == "number":
            return find_numbers(texts, absent, self.unit, self.flags)
        if self.kind == "date":
            return find_numbered_dates(texts, absent, self.last_year)
        return find_as(self.kind, texts, absent)

    def values(self, found: ParsedTexts) -> np.ndarray:
        """The floats, datetimes or timedeltas (for a time, since midnight). NaN or NaT where unreadable."""
        if isinstance(found, Numbers):
            return found.values(self.decimal)
        if isinstance(found, Dates):
            return found.values(self.day_first)
        if isinstance(found, Durations):
            return found.values(found.shows_minutes if self.minutes_first is None else self.minutes_first)
        return found.values()

    def against(self, found: ParsedTexts) -> tuple[np.ndarray, bool]:
        """Which texts contradict this decimal mark or day order, and whether any text supports it."""
        if isinstance(found, Numbers):
            own, other = (",", ".") if self.decimal == "," else (".", ",")
            return found.showing(other), bool(found.showing(own).any())
        if isinstance(found, Dates) and self.day_first is not None:
            return found.showing(not self.day_first), bool(found.showing(self.day_first).any())
        return np.zeros_like(found.readable), False

    def other_currencies(self, found: ParsedTexts) -> list[str]:
        if not isinstance(found, Numbers) or not self.currencies:
            return []
        return [sign for sign in found.currencies if sign not in self.currencies]

    def _objection(self, found: ParsedTexts, texts: pa.Array) -> str:
        """Why the texts cannot safely be read by this notation, or empty if they can."""
        if others := self.other_currencies(found):
            return f"its amounts are in {listed(self.currencies)}, not {listed(others)}"
        if not isinstance(found, Numbers | Dates) or not (ambiguous := found.ambiguous).any():
            return ""
        text = quoted(texts[ambiguous.argmax()].as_py())
        if isinstance(found, Dates) and self.day_first is None:
            return f"{text} could have its day or its month first. Write it as year-month-day"
        contrary, supported = self.against(found)
        if contrary.any() and not supported:
            other = quoted(texts[contrary.argmax()].as_py())
            return f"{text} is ambiguous, since {other} is not written as the training file's were"
        return ""


def typed_notation(values: pd.Series) -> Notation | None:
    """The notation of a column whose type says more than its values do: a float32, or dates with a zone."""
    if is_float32(values):
        return Notation("number", stored="float32")
    return Notation("date", zone=zone, stored="timestamp") if (zone := zone_of(values)) else None


def _distinct_texts(cells: pd.Series, kind: Kind) -> tuple[np.ndarray, pa.Array]:
    try:
        codes, found = pd.factorize(cells)
    except (TypeError, NotImplementedError):
        raise InputError(f"Column {quoted(cells.name)} holds lists or other nested values.") from None
    texts = [value if isinstance(value, str) else _as_text(value, kind) for value in found.tolist()]
    if (codes < 0).any():
        codes = np.where(codes < 0, len(texts), codes)
        texts.append("")
    return codes, pc.utf8_trim(pa.array(texts, pa.string()), PADDING)


def _as_text(value: object, kind: Kind) -> str:
    if kind == "number" and isinstance(value, float) and np.isfinite(value):
        return f"{value:.17e}"  # No decimal mark can misread this, as one might 1.234.
    return label_text(value)


def narrowest(values: np.ndarray) -> np.ndarray:
    """The floats as integers if all are whole, or else unchanged."""
    if (values[:100] != np.round(values[:100])).any():
        return values
    if not -(2**53) < values.min(initial=0) <= values.max(initial=0) < 2**53:
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values


def as_column(kind: Kind, values: np.ndarray | pa.Array, codes: np.ndarray) -> pd.Series:
    """A frame's column, from the distinct texts' `values` and each row's index into them, `codes`."""
    if isinstance(values, pa.Array):
        return pd.Series(values.cast(pa.large_string()).take(codes), dtype="str", copy=False)
    if kind == "time":
        clocks = pa.array(values.view(np.int64), mask=np.isnat(values)).cast(pa.time64("us"))
        return pd.Series(pd.arrays.ArrowExtensionArray(clocks.take(codes)))
    return pd.Series((narrowest(values) if kind == "number" else values)[codes], copy=False)
