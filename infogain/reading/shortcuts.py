"""Quicker ways to read two common kinds of long column: plain numbers, and labels that seldom repeat."""

import re

import numpy as np
import pyarrow as pa

from infogain.data.notation.record import FINDERS
from infogain.data.notation.texts import absent_texts, matches
from infogain.reading.grid import letters_of, offsets_of
from infogain.reading.kinds import PEEK, TextColumn, starts_as, why_unread

_LONG, _SAMPLE = 50_000, 5000
_GLANCE = 10  # So many cells mostly settle the decimal mark.
_POINT, _COMMA, _ZERO, _NINE = b".,09"


def bare_numbers(cells: pa.ChunkedArray, mark: str = ".") -> np.ndarray | None:
    """A long column of plain numbers as floats. None if any cell needs the full parser.

    With a comma as the decimal `mark`, the first `PEEK` cells must show that it is one.
    """
    if len(cells) <= PEEK:
        return None
    chunks = list(filter(len, cells.chunks)) if len(cells) > _LONG else [cells.combine_chunks()]
    first = chunks[0][:PEEK] if len(chunks[0]) >= PEEK else cells[:PEEK].combine_chunks()
    letters = letters_of(first).tobytes()
    if letters.translate(None, f"-+{mark}0123456789eE ".encode()) or not letters.strip():
        return None
    unsettled = rf"[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}(?!\S)"  # Such as 1.234.
    decimals = r"\." if mark == "." else r",\d"
    # Python keeps its patterns compiled, which Arrow would do again for each of a wide table's columns.
    settled = re.compile(rf"(?<!\S)(?!{unsettled})[-+]?\d*{decimals}")
    has_marks = mark.encode() in letters and any(
        settled.search(" ".join(some.to_pylist())) for some in (first[:_GLANCE], first)
    )
    if mark == "," and not has_marks:
        return None
    values, done = np.empty(len(cells)), 0
    for chunk in chunks:
        if (part := _bare(chunk, mark, has_marks)) is None:
            return None
        values[done : done + len(part)] = part
        done += len(part)
    return values


def _bare(cells: pa.Array, mark: str, has_marks: bool) -> np.ndarray | None:
    letters, offsets = letters_of(cells), offsets_of(cells)
    offsets = offsets - offsets[0]
    if (mark == "," or not has_marks) and (letters == _POINT).any():
        return None
    if mark == ",":
        letters = letters + (letters == _COMMA) * np.uint8(_POINT - _COMMA)
    lengths = np.diff(offsets)
    filled = np.packbits(lengths > 0, bitorder="little")
    texts = pa.Array.from_buffers(pa.string(), len(cells), [*map(pa.py_buffer, (filled, offsets, letters))])
    try:
        values = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if np.count_nonzero(np.abs(values) < 1e15) < np.count_nonzero(lengths):
        return None
    starts = offsets[:-1][lengths > 1]
    seconds = letters.take(starts + 1)
    may_be_codes = ((letters.take(starts) == _ZERO) & (seconds >= _ZERO) & (seconds <= _NINE)).any()
    return None if may_be_codes and matches(cells, r"0\d+").any() else values


def unique_labels(name: str, cells: pa.ChunkedArray, row_numbers: np.ndarray) -> TextColumn | None:
    """A long column of trimmed labels that seldom repeat, with each row as a text of its own; or else None.

    Finding the distinct texts of such a column would take more time and memory than all else that it needs.
    """
    first = cells[:PEEK].combine_chunks()
    if len(cells) < _LONG or len(first.unique()) < PEEK or any(starts_as(kind, first) for kind in FINDERS):
        return None
    texts = cells.combine_chunks()
    sample = np.random.default_rng(0).choice(len(texts), _SAMPLE, replace=False)
    if len(texts.take(sample).unique()) < 0.99 * _SAMPLE:
        return None
    column = TextColumn(name, np.arange(len(texts), dtype=np.int32), texts, absent_texts(texts), row_numbers)
    column.remark = why_unread(column)
    return column
