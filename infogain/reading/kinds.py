"""Decide whether a column of text holds numbers, dates or labels."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.reading.dates import Dates, find_dates
from infogain.reading.grid import matches
from infogain.reading.numbers import Numbers, find_numbers

BLANK = r"|\?"
SPREADSHEET_ERROR = r"#(?:N/A|NV|NAME\?|(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|WERT)!)"
MISSING_WORD = r"(?i:na|n/a|n\.a\.|<na>|nan|nat|null|\\n)"
ABSENT = rf"{BLANK}|{SPREADSHEET_ERROR}|{MISSING_WORD}|(?i:none)|[-–—.]+"

_LONGEST_ABSENT = 9
_PEEK = 300
_MANY_VALUES = 20


@dataclass
class TextColumn:
    """Each row's `codes` index the distinct `texts`. `reading` is None for labels."""

    name: str
    codes: np.ndarray
    texts: pa.Array
    absent: np.ndarray
    reading: Numbers | Dates | None = None
    remark: str = ""

    def rows_with(self, chosen: np.ndarray) -> np.ndarray:
        return np.flatnonzero(chosen[self.codes])

    def examples(self, chosen: np.ndarray) -> list[str]:
        return self.texts.take(np.flatnonzero(chosen)[:3]).to_pylist()


def is_value(texts: pa.Array) -> np.ndarray:
    """Whether each text reads as a number or a date."""
    absent = absent_texts(texts)
    return find_numbers(texts, absent).readable | find_dates(texts, absent).readable


def absent_texts(texts: pa.Array) -> np.ndarray:
    """Whether each text stands for no value."""
    absent = np.asarray(pc.binary_length(texts)) <= _LONGEST_ABSENT
    absent[absent] = matches(texts.filter(absent), ABSENT)
    return absent


def bare_numbers(cells: pa.ChunkedArray) -> np.ndarray | None:
    """The quick way through a long column of bare numbers. None where any cell needs a closer look."""
    first = cells[:_PEEK].combine_chunks()
    found = find_numbers(first, matches(first, ""))
    if len(cells) <= _PEEK or not found.readable.any():
        return None
    blank = pc.equal(cells, "")
    try:
        cast = (pc.if_else(blank, None, cells) if pc.any(blank).as_py() else cells).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    values = cast.to_numpy()
    if np.count_nonzero(np.abs(values) < 1e15) + cast.null_count < len(values):
        return None
    if found.evident_mark() != "." and pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    padded = np.asarray(pc.starts_with(cells, "0")) & (values == np.round(values))
    return None if matches(cells.filter(padded).unique(), r"0\d+").any() else values


def examine(name: str, cells: pa.ChunkedArray, kind: str | None) -> TextColumn:
    """`kind` is the user's choice, where there is one."""
    encoded = pc.dictionary_encode(cells).combine_chunks()
    texts = encoded.dictionary
    column = TextColumn(name, encoded.indices.to_numpy(), texts, absent_texts(texts))
    if kind:
        if kind != "category":
            column.reading = (find_numbers if kind == "number" else find_dates)(texts, column.absent)
        return column
    for find in find_numbers, find_dates:
        # A glance at the first texts spares a long column of words the full search.
        if len(texts) > _PEEK and find(texts[:_PEEK], column.absent[:_PEEK]).readable.mean() < 0.5:
            continue
        reading = find(texts, column.absent)
        if _strays_are_few(column, reading.readable):
            column.remark = _why_codes(texts) if isinstance(reading, Numbers) else ""
            column.reading = None if column.remark else reading
            break
    return column


def _why_codes(texts: pa.Array) -> str:
    if not matches(texts, r"0\d+|\d{16,}").any():
        return ""
    if matches(texts, r"0\d+").any():
        return "kept as text, since leading zeros mark codes."
    if matches(texts, r".*[.,].*").any():
        return ""
    return "kept as text, since whole numbers of 16 digits or more would be rounded."


def _strays_are_few(column: TextColumn, readable: np.ndarray) -> bool:
    """Whether the other texts are slips among values, and not labels of a scale such as 1, 2, 3, 4+."""
    strays = ~readable & ~column.absent
    if not strays.any() or not readable.any():
        return bool(readable.any())
    rows = np.bincount(column.codes, minlength=len(readable))
    values, value_rows, stray_rows = readable.sum(), rows[readable].sum(), rows[strays].sum()
    share = stray_rows / (stray_rows + value_rows)
    only_words = not matches(column.texts.filter(strays), r"(?s).*\d.*").any()
    if values > _MANY_VALUES:
        return bool(share <= 0.1 or (only_words and strays.sum() <= 5))
    if values < 3:
        return bool(share <= 0.01 and values > strays.sum())
    if values > value_rows / 2:
        return bool(share <= (0.25 if only_words or stray_rows == 1 else 0.1))
    return bool(share <= 0.01 or (only_words and (share <= 0.05 or stray_rows == 1)))
