"""A file's first rows, and what each looks like beside the rows below it."""

import re
from collections.abc import Iterable, Mapping
from itertools import compress, count, islice
from typing import NamedTuple

import pyarrow as pa

from infogain.data.notation.texts import PADDING, absent_texts
from infogain.errors import InputError
from infogain.reading.grid import require_width
from infogain.reading.kinds import is_value

COMMENT = re.compile(r"#|%|//")

_HEAD_ROWS = 200
_MAX_REMARKS = 2000
_JUDGED_COLUMNS = 60


def first_rows(rows: Iterable[tuple[int, list[str]]], header_row: int | None) -> dict[int, list[str]]:
    """Enough of the first rows to find the header in, by row number.

    Comments and rows of one cell do not count towards the rows needed, up to a limit.
    """
    head: dict[int, list[str]] = {}
    full = 0
    for number, row in rows:
        if number < (header_row or 0) and len(head) >= _MAX_REMARKS / 2:
            continue
        head[number] = row
        if number >= (header_row or 0):
            full += len(row) - row.count("") > 1 and not COMMENT.match(row[0])
        if full >= _HEAD_ROWS or len(head) >= _MAX_REMARKS:
            break
    return head


class Evidence(NamedTuple):
    """How many of a row's cells are of each sort, judged against the cells below them."""

    filled: int
    values: int  # numbers or dates among their like
    words_over_values: int
    recurring: int
    unique_over_labels: int
    gaps: int  # blank, over a column of values that has no other blank

    @property
    def is_data(self) -> bool:
        if self.values and not self.words_over_values:
            return self.values + self.recurring >= self.unique_over_labels
        return self.recurring > self.filled / 2

    @property
    def is_header(self) -> bool:
        return not self.is_data and self.words_over_values + self.unique_over_labels > self.filled / 2

    @property
    def is_foreign(self) -> bool:
        """Whether nothing in the row is like the cells below it."""
        return not (self.values or self.recurring)


class FileHead:
    """A file's first rows that hold anything, trimmed, by their number in the file."""

    def __init__(self, rows: Mapping[int, list[str]]) -> None:
        self.untouched = dict(rows)
        self._evidence: dict[tuple[int, int], Evidence] = {}
        cleaned = {number: [cell.strip(PADDING) for cell in row] for number, row in rows.items()}
        self.rows = {number: row for number, row in cleaned.items() if any(row)}
        if not self.rows:
            raise InputError("The file is empty.")
        require_width(max(map(self.width, self.rows)))
        filled = (islice(compress(count(), row), _JUDGED_COLUMNS) for row in self.rows.values())
        self.judged = sorted(set().union(*filled))[:_JUDGED_COLUMNS]
        cells = {row[place] for row in self.rows.values() for place in self.judged if place < len(row)}
        texts = pa.array(sorted(cells), pa.string())
        self.values = set(texts.filter(is_value(texts)).to_pylist())
        self.absent = set(texts.filter(absent_texts(texts)).to_pylist())

    def width(self, number: int) -> int:
        """The number of filled cells in a row."""
        return len(self.rows[number]) - self.rows[number].count("")

    def count_below(self, number: int) -> int:
        return sum(other > number for other in self.rows)

    def evidence(self, number: int, past: int = 0) -> Evidence:
        """How a row's cells compare with the rows below it, or only with those below row `past`."""
        key = number, max(number, past)
        if key not in self._evidence:
            self._evidence[key] = self._compared(*key)
        return self._evidence[key]

    def _compared(self, number: int, past: int) -> Evidence:
        row = self.rows[number]
        later = [other for n, other in self.rows.items() if n > past and other != row]
        if wide := [other for other in later if len(other) - other.count("") > 1]:
            later = wide if self.width(number) > 1 else later  # Footnotes say nothing of the columns.
        later = later[:_HEAD_ROWS]
        filled = [place for place in self.judged if place < len(row) and row[place] not in self.absent]
        values = words = recurring = unique = gaps = 0
        for place in self.judged:
            below = [o[place] for o in later if place < len(o) and o[place] not in self.absent]
            over_values = bool(below) and sum(cell in self.values for cell in below) >= 0.6 * len(below)
            if place not in filled:
                gaps += over_values and len(below) == len(later) and not any(row[place : place + 1])
            elif over_values:
                values += row[place] in self.values
                words += row[place] not in self.values
            elif row[place] in below:
                recurring += 1
            else:
                unique += len(set(below)) <= 0.6 * len(below) and bool(below)
        all_differ = len({row[place] for place in filled}) == len(filled)
        if recurring and all_differ and _are_everywhere(row, filled, later):
            recurring = 0
        if _are_numbered_names([row[place] for place in filled if row[place] in self.values]):
            values, words = 0, words + values
        return Evidence(len(filled), values, words, recurring, unique, gaps)


def _are_everywhere(row: list[str], filled: list[int], later: list[list[str]]) -> bool:
    """Whether most of the row's cells recur in other columns too, so that recurring is no sign of data."""
    elsewhere = (any(row[at] in other[:at] + other[at + 1 :] for other in later) for at in filled)
    return sum(elsewhere) > len(filled) / 2


def _are_numbered_names(cells: list[str]) -> bool:
    """Whether the cells are consecutive years, or the 0, 1, 2 … that pandas gives unnamed columns."""
    if len(cells) < 2 or not re.fullmatch(r"(19|20)\d\d|0", cells[0]):
        return False
    first = int(cells[0])
    return cells == [str(first + step) for step in range(len(cells))] and (first > 0 or len(cells) > 2)
