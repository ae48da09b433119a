"""Find the header among a file's first rows."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from infogain.data.notation.texts import absent_texts, trimmed
from infogain.errors import InputError
from infogain.reading.grid import require_width
from infogain.reading.kinds import is_value
from infogain.reading.notes import Notes, rows_text
from infogain.wording import quoted

HEAD_ROWS = 200
_MAX_TITLE_ROWS = 30
_JUDGED_COLUMNS = 60


@dataclass(frozen=True)
class Header:
    """`cells` are as the file has them, and empty where it has no header. The data start at row `body`."""

    cells: list[str]
    body: int


class _Evidence(NamedTuple):
    """How many of a row's cells are of each sort, judged against the cells below them."""

    filled: int
    values: int  # numbers or dates among their like
    words_over_values: int
    recurring: int
    unique_over_labels: int

    @property
    def is_data(self) -> bool:
        if self.values and not self.words_over_values:
            return self.values + self.recurring >= self.unique_over_labels
        return self.recurring > self.filled / 2

    @property
    def is_header(self) -> bool:
        return not self.is_data and self.words_over_values + self.unique_over_labels > self.filled / 2


class _Head:
    """The rows that hold anything, by their number in the file."""

    def __init__(self, rows: list[list[str]]) -> None:
        cleaned = ([trimmed(cell) for cell in row] for row in rows)
        self.rows = {number: row for number, row in enumerate(cleaned, 1) if any(row)}
        if not self.rows:
            raise InputError("The file is empty.")
        require_width(max(sum(map(bool, row)) for row in self.rows.values()))
        used = sorted({place for row in self.rows.values() for place, cell in enumerate(row) if cell})
        self.judged = used[:_JUDGED_COLUMNS]
        cells = {row[place] for row in self.rows.values() for place in self.judged if place < len(row)}
        texts = pa.array(sorted(cells), pa.string())
        self.values = set(texts.filter(is_value(texts)).to_pylist())
        self.absent = set(texts.filter(absent_texts(texts)).to_pylist())

    def width(self, number: int) -> int:
        return sum(map(bool, self.rows[number]))

    def evidence(self, number: int) -> _Evidence:
        row = self.rows[number]
        later = [other for n, other in self.rows.items() if n > number and other != row]
        filled = [place for place in self.judged if place < len(row) and row[place] not in self.absent]
        values = words = recurring = unique = 0
        for place in filled:
            below = [
                other[place] for other in later if place < len(other) and other[place] not in self.absent
            ]
            if sum(cell in self.values for cell in below) >= 0.6 * len(below) and below:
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
        return _Evidence(len(filled), values, words, recurring, unique)

    def table_start(self) -> int:
        """Titles are narrower than the table, or parted from it by an empty row."""
        start, *others = list(self.rows)[: _MAX_TITLE_ROWS + 1]
        widest = self.width(start)
        for seen, number in enumerate(others, 1):
            width, parted = self.width(number), number - 1 not in self.rows
            if width > widest:
                above = self.evidence(start)
                far_wider = widest == 1 or width > 2 * widest
                all_text = not (above.values or above.recurring)
                spans_table = len(self.rows[start]) >= len(self.rows[number]) and above.is_header
                if self.evidence(number).is_header or (
                    far_wider and all_text and not (spans_table and widest > 1)
                ):
                    start = number
            elif width == widest and parted and seen <= min(8, len(self.rows) / 2):
                found = self.evidence(number)
                if found.is_header and not (found.values or found.recurring):
                    start = number
            widest = max(widest, width)
        return start

    def holds_units(self, number: int) -> bool:
        if number not in self.rows:
            return False
        found = self.evidence(number)
        bracketed = all(re.fullmatch(r"[\[(].*[\])]|[-$€£%]?", cell) for cell in self.rows[number])
        only_over_values = found.words_over_values == found.filled > 1
        return not found.values and bool(found.words_over_values) and (bracketed or only_over_values)


def _are_everywhere(row: list[str], filled: list[int], later: list[list[str]]) -> bool:
    """Whether the columns share one vocabulary, in which a name that recurs below proves nothing."""
    elsewhere = (any(row[at] in other[:at] + other[at + 1 :] for other in later) for at in filled)
    return sum(elsewhere) > len(filled) / 2


def _are_numbered_names(cells: list[str]) -> bool:
    """Years in a row, or the 0, 1, 2 … that pandas writes for unnamed columns."""
    if len(cells) < 2 or not re.fullmatch(r"(19|20)\d\d|0", cells[0]):
        return False
    first = int(cells[0])
    return cells == [str(first + step) for step in range(len(cells))] and (first > 0 or len(cells) > 2)


def find_header(rows: list[list[str]], chosen: int | None, notes: Notes) -> Header:
    """`chosen` is the user's header row, counted from 1, or 0 for none."""
    head = _Head(rows)
    if chosen == 0:
        return Header([], 1)
    if chosen and chosen not in head.rows:
        raise InputError(f"Row {chosen} is empty or past the end of the file, so it cannot be the header.")
    start = chosen or head.table_start()
    if titles := [number for number in head.rows if number < start]:
        first = next(cell for cell in head.rows[titles[0]] if cell)
        notes.add(f"Skipped {rows_text(titles)} above the table, starting {quoted(first)}.")
    if not chosen and head.evidence(start).is_data:
        notes.add(
            f"Row {start} looks like data, so the columns are numbered. Set the header row if it is one."
        )
        return Header([], start)
    if head.holds_units(start + 1):
        notes.add(f"Skipped row {start + 1}, which holds units or a second header.")
        return Header(head.rows[start], start + 2)
    return Header(head.rows[start], start + 1)


def unique_names(cells: list[str], notes: Notes) -> list[str]:
    given = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in cells]
    # SQL compares names without case.
    reserved, taken = {name.lower() for name in given}, set()
    repeats: Counter[str] = Counter()
    names = []
    for place, original in enumerate(given, 1):
        name = stem = original or f"Column {place}"
        while name.lower() in taken or (name != original and name.lower() in reserved):
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        if name != original and any(given):
            notes.about(name, f"named so because the header {'repeats a name' if original else 'is empty'}.")
        taken.add(name.lower())
        names.append(name)
    return names
