"""Decide whether a column of text holds numbers, dates, times, durations or labels."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.kinds import Kind
from infogain.data.notation.dates import Dates, find_dates
from infogain.data.notation.numbers import Numbers, find_numbers
from infogain.data.notation.record import FINDERS, NOUNS, ParsedTexts, find_as
from infogain.data.notation.texts import PADDING, absent_texts, any_contains, matches
from infogain.data.notation.times import Durations, find_durations, find_times
from infogain.reading.notes import EXAMPLES, Notes
from infogain.reading.periods import are_days_of_months
from infogain.reading.postal import ZIP_PLUS_4
from infogain.wording import quoted

PEEK = 300
_FIRST_FEW = 20
_MANY_VALUES = 20
_DIGIT = "[0-9０-９]"
_STOPWATCH = r"^-?\d+:[0-5]\d(?::[0-5]\d)?(?:[.,]\d+)?$"


@dataclass
class TextColumn:
    """A column of text, held as its distinct `texts` and each row's index into them, `codes`.

    `absent` marks the texts that mean missing. `found` has the parsed texts, or is None for labels.
    """

    name: str
    codes: np.ndarray
    texts: pa.Array
    absent: np.ndarray
    row_numbers: np.ndarray
    kind: Kind = "category"
    found: ParsedTexts | None = None
    remark: str = ""

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    def examples(self, chosen: np.ndarray) -> list[str]:
        return self.texts.take(np.flatnonzero(chosen)[: EXAMPLES + 1]).to_pylist()

    def report(self, template: str, chosen: np.ndarray, notes: Notes, doubt: str = "") -> None:
        """Add a note in which {cells} becomes some of the chosen texts and their rows."""
        if chosen.any():
            notes.count(
                template, self.row_numbers[chosen[self.codes]], self.examples(chosen), self.name, doubt
            )

    def first(self, chosen: np.ndarray) -> str:
        """The first chosen text, quoted, with its row number."""
        place = int(chosen.argmax())
        return f"{quoted(self.texts[place].as_py())} (row {self.row_numbers[(self.codes == place).argmax()]})"


def text_column(name: str, cells: pa.ChunkedArray, row_numbers: np.ndarray) -> TextColumn:
    encoded = pc.dictionary_encode(cells).combine_chunks()
    codes, texts = encoded.indices.to_numpy(), pc.utf8_trim(encoded.dictionary, PADDING)
    if not texts.equals(encoded.dictionary):
        merged = texts.dictionary_encode()
        codes, texts = merged.indices.to_numpy()[codes], merged.dictionary
    return TextColumn(name, codes, texts, absent_texts(texts), row_numbers)


def is_value(texts: pa.Array) -> np.ndarray:
    """Whether each text reads as a number, a date, a time or a duration."""
    values = find_numbers(texts, absent_texts(texts)).readable
    if (others := ~values & matches(texts, r"(?s).*\d.*")).any():
        texts, absent = texts.filter(others), np.zeros(others.sum(), dtype=bool)
        durations = find_durations(texts, absent)
        found = find_dates(texts, absent).readable | find_times(texts, absent).readable
        values[others] = found | durations.readable if durations.evident else found
    return values


def starts_as(kind: Kind, texts: pa.Array) -> bool:
    """Whether at least half of the first texts read as this kind."""
    return bool(FINDERS[kind](texts[:PEEK], absent_texts(texts[:PEEK])).readable.mean() >= 0.5)


def infer_kind(column: TextColumn, kind: Kind | None) -> None:
    """Set the column's kind and parse its texts. `kind` is the user's choice, if there is one."""
    texts, absent = column.texts, column.absent
    if kind:
        column.kind = kind
        column.found = None if kind == "category" else find_as(kind, texts, absent)
        return
    if not _has_digit(texts):
        return
    if _are_zip_codes(texts, absent):
        column.remark = "kept as text, since it holds ZIP codes."
        return
    for kind, find in FINDERS.items():
        # Try the first texts alone, so that a long column of words is not parsed in full.
        if len(texts) > PEEK and not starts_as(kind, texts):
            continue
        found = find(texts, absent)
        readable = _evidence_for_kind(found)
        if not _strays_are_few(column, readable):
            column.remark = column.remark or _why_labels(column, readable, kind)
            continue
        if kind == "time" and any_contains(texts.filter(~readable), _STOPWATCH):
            continue  # A value such as 25:10 shows that these are durations.
        if isinstance(found, Dates) and are_days_of_months(texts, found):
            column.remark = (
                "kept as text, since it looks like days with no year. Set its type if they are months."
            )
            return
        column.remark = _why_codes(texts) if kind == "number" else ""
        if not column.remark:
            column.kind, column.found = kind, found
        return
    column.remark = column.remark or why_unread(column)


def _has_digit(texts: pa.Array) -> bool:
    """Whether any text has a digit. The first few mostly settle it, without a call of Arrow's."""
    if re.search(_DIGIT, "".join(texts[:_FIRST_FEW].to_pylist())):
        return True
    return len(texts) > _FIRST_FEW and any(any_contains(some, _DIGIT) for some in (texts[:PEEK], texts))


def _evidence_for_kind(found: ParsedTexts) -> np.ndarray:
    """Which texts count as evidence that the column is of the parsed kind.

    Bands such as <30 and >60 count as numbers only where plain numbers outnumber them.
    """
    readable = found.possible if isinstance(found, Dates) else found.readable
    if isinstance(found, Durations) and not found.evident:
        return np.zeros_like(readable)
    if isinstance(found, Numbers):
        plain = readable & (found.bound == 0) & ~found.infinite
        if plain.sum() <= max(2, np.count_nonzero(found.bound)):
            readable = readable & (found.bound == 0)
        if not plain.any():
            return plain
    return readable


def _are_zip_codes(texts: pa.Array, absent: np.ndarray) -> bool:
    """Whether the texts have five digits, and some four more."""
    if (matches(texts[:PEEK], rf"\d{{5}}|{ZIP_PLUS_4}") | absent[:PEEK]).mean() < 0.7:
        return False
    return bool(matches(texts, ZIP_PLUS_4).any())


def _why_codes(texts: pa.Array) -> str:
    """A note on why these digits are codes and stay text, or empty if they are numbers."""
    if not matches(texts, r"0\d+|\d{16,}").any():
        return ""
    if matches(texts, r"0\d+").any():
        return "kept as text, since leading zeros mark codes."
    rounded = matches(texts, r"\d(?:[.,]\d+)?[eE]\+?(?:1[5-9]|[2-9]\d)")
    if (matches(texts, r".*[.,].*") & ~rounded).any():
        return ""
    remark = "kept as text, since whole numbers of 16 digits or more would be rounded."
    if rounded.any():
        remark += f" A spreadsheet has already rounded {quoted(texts[rounded.argmax()].as_py())}."
    return remark


def _why_labels(column: TextColumn, readable: np.ndarray, kind: Kind) -> str:
    """A note on why a column of mostly values stays text, or empty if it is not such a column."""
    rows, strays = column.counts(), ~readable & ~column.absent
    if readable.sum() <= _MANY_VALUES or rows[readable].sum() < 2 * rows[strays].sum():
        return ""
    found = f"{rows[strays].sum():,} cells are no {NOUNS[kind]}, such as {column.first(strays)}"
    return f"kept as text, since {found}. Set its type to read those as missing."


def why_unread(column: TextColumn) -> str:
    """A note that a column stays text although it looks like dates, or empty if it does not."""
    sample = column.texts.take(np.flatnonzero(~column.absent)[:PEEK])
    year, figures = r"(?:19|20)\d\d", r"\d\d?[^\d]{1,12}"
    dated = matches(
        sample, rf"\D{{0,12}}(?:{year}\D{{1,3}}{figures}\d\d?|(?:{figures}){{1,2}}{year})(?:\D.{{0,40}})?"
    )
    if len(sample) > _MANY_VALUES and dated.mean() > 0.9:
        return f"kept as text, since {quoted(sample[dated.argmax()].as_py())} is no known spelling of a date."
    return ""


def _strays_are_few(column: TextColumn, readable: np.ndarray) -> bool:
    """Whether the unreadable texts are rare slips, and not labels of a scale such as 1, 2, 3, 4+."""
    strays = ~readable & ~column.absent
    if not strays.any() or not readable.any():
        return bool(readable.any())
    rows = column.counts()
    values, value_rows, stray_rows = readable.sum(), rows[readable].sum(), rows[strays].sum()
    share = stray_rows / (stray_rows + value_rows)
    only_words = not any_contains(column.texts.filter(strays), r"\d")
    if values > _MANY_VALUES:
        return bool(share <= 0.1 or (only_words and strays.sum() <= 5))
    if values < 3:
        return bool(share <= 0.01 and values > strays.sum())
    if values > value_rows / 2:
        return bool(share <= (0.25 if only_words or stray_rows == 1 else 0.1))
    if stray_rows == 1:
        return bool(only_words or share <= 0.05)
    return bool(share <= (0.05 if only_words else 0.01))
