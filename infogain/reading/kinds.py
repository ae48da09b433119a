"""Decide whether a column of text holds numbers, dates, times, durations or labels."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.kinds import Kind
from infogain.data.notation.dates import Dates, find_dates
from infogain.data.notation.numbers import Numbers, find_numbers
from infogain.data.notation.record import FINDERS, NOUNS, Found, find_as
from infogain.data.notation.texts import PADDING, absent_texts, holds, matches
from infogain.data.notation.times import Durations, find_durations, find_times
from infogain.reading.grid import letters_of
from infogain.reading.notes import EXAMPLES, Notes
from infogain.wording import quoted

_PEEK = 300
_MANY_VALUES = 20


@dataclass
class TextColumn:
    """Each row's `codes` index the distinct `texts`. `found` is None for labels."""

    name: str
    codes: np.ndarray
    texts: pa.Array
    absent: np.ndarray
    row_numbers: np.ndarray
    kind: Kind = "category"
    found: Found | None = None
    remark: str = ""

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    def examples(self, chosen: np.ndarray) -> list[str]:
        return self.texts.take(np.flatnonzero(chosen)[: EXAMPLES + 1]).to_pylist()

    def report(self, template: str, chosen: np.ndarray, notes: Notes) -> None:
        """Name some of the chosen texts, and the rows that hold them, in the place of {cells}."""
        if chosen.any():
            notes.count(template, self.row_numbers[chosen[self.codes]], self.examples(chosen), self.name)

    def first(self, chosen: np.ndarray) -> str:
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


def bare_numbers(cells: pa.ChunkedArray) -> np.ndarray | None:
    """The quick way through a long column of bare numbers. None where any cell needs a closer look."""
    first = cells[:_PEEK].combine_chunks()
    if len(cells) <= _PEEK or not matches(first, r"[-+.\deE]*").all():
        return None
    found = find_numbers(first, matches(first, ""))
    if not found.readable.any():
        return None
    values, done, has_points = np.empty(len(cells)), 0, found.evident_mark() == "."
    for chunk in cells.chunks:
        if (part := _bare(chunk, has_points)) is None:
            return None
        values[done : done + len(part)] = part
        done += len(part)
    return values


def _bare(cells: pa.Array, has_points: bool) -> np.ndarray | None:
    blank = pc.equal(pc.binary_length(cells), 0)
    try:
        cast = (pc.if_else(blank, None, cells) if pc.any(blank).as_py() else cells).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    values = cast.to_numpy(zero_copy_only=False)
    if np.count_nonzero(np.abs(values) < 1e15) + cast.null_count < len(values):
        return None
    if not has_points and (letters_of(cells) == ord(".")).any():
        return None
    padded = np.asarray(pc.starts_with(cells, "0")) & (values == np.round(values))
    return None if padded.any() and matches(cells.filter(padded).unique(), r"0\d+").any() else values


def examine(column: TextColumn, kind: Kind | None) -> None:
    """Set the column's kind, and find its values. `kind` is the user's choice, where there is one."""
    texts, absent = column.texts, column.absent
    if kind:
        column.kind = kind
        column.found = None if kind == "category" else find_as(kind, texts, absent)
        return
    if not holds(texts, "[0-9０-９]"):
        return
    for kind, find in FINDERS.items():
        # A glance at the first texts spares a long column of words the full search.
        if len(texts) > _PEEK and find(texts[:_PEEK], absent[:_PEEK]).readable.mean() < 0.5:
            continue
        found = find(texts, absent)
        readable = _telling(found)
        if not _strays_are_few(column, readable):
            column.remark = column.remark or _why_labels(column, readable, kind)
            continue
        if kind == "time" and holds(texts.filter(~readable), r"^-?\d+:[0-5]\d(?::[0-5]\d)?(?:[.,]\d+)?$"):
            continue  # One 25:10 makes durations of them all.
        column.remark = _why_codes(texts) if kind == "number" else ""
        if not column.remark:
            column.kind, column.found = kind, found
        return
    column.remark = column.remark or _why_unread(column)


def _telling(found: Found) -> np.ndarray:
    """The texts that speak for the kind. Bands such as <30 and >60 do so only among more plain numbers."""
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


def _why_codes(texts: pa.Array) -> str:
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
    """Many values that fall just short of making a column of their kind."""
    rows, strays = column.counts(), ~readable & ~column.absent
    if readable.sum() <= _MANY_VALUES or rows[readable].sum() < 2 * rows[strays].sum():
        return ""
    found = f"{rows[strays].sum():,} cells are no {NOUNS[kind]}, such as {column.first(strays)}"
    return f"kept as text, since {found}. Set its type to read those as missing."


def _why_unread(column: TextColumn) -> str:
    """A column that is nearly one of dates would otherwise pass for an identifier without a word."""
    sample = column.texts.filter(~column.absent)[:_PEEK]
    year, figures = r"(?:19|20)\d\d", r"\d\d?[^\d]{1,12}"
    dated = matches(
        sample, rf"\D{{0,12}}(?:{year}\D{{1,3}}{figures}\d\d?|(?:{figures}){{1,2}}{year})(?:\D.{{0,40}})?"
    )
    if len(sample) > _MANY_VALUES and dated.mean() > 0.9:
        return f"kept as text, since {quoted(sample[dated.argmax()].as_py())} is no known spelling of a date."
    return ""


def _strays_are_few(column: TextColumn, readable: np.ndarray) -> bool:
    """Whether the other texts are slips among values, and not labels of a scale such as 1, 2, 3, 4+."""
    strays = ~readable & ~column.absent
    if not strays.any() or not readable.any():
        return bool(readable.any())
    rows = column.counts()
    values, value_rows, stray_rows = readable.sum(), rows[readable].sum(), rows[strays].sum()
    share = stray_rows / (stray_rows + value_rows)
    only_words = not holds(column.texts.filter(strays), r"\d")
    if values > _MANY_VALUES:
        return bool(share <= 0.1 or (only_words and strays.sum() <= 5))
    if values < 3:
        return bool(share <= 0.01 and values > strays.sum())
    if values > value_rows / 2:
        return bool(share <= (0.25 if only_words or stray_rows == 1 else 0.1))
    if stray_rows == 1:
        return bool(only_words or share <= 0.05)
    return bool(share <= (0.05 if only_words else 0.01))
