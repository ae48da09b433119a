"""Find rows that sum other rows, whatever they are called."""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.numbers import find_numbers
from infogain.data.notation.texts import absent_texts, matches
from infogain.reading.grid import Grid
from infogain.reading.kinds import is_value

_SAMPLE = 200
_JUDGED_COLUMNS = 40
_MAX_SUBTOTALS = 5000
_WORDS = r"(grand |sub-?)?totals?|totaal|totale|sum|summe|gesamt(summe)?"
_SUMMARY = re.compile(rf"({_WORDS}|average|mean)( ?\(.*\))?:?", re.IGNORECASE)


class Rows:
    """The grid's rows at `places`. `filled` counts the cells that hold something in each row of the grid."""

    def __init__(self, grid: Grid, places: np.ndarray, filled: np.ndarray) -> None:
        self.grid, self.places, self.filled = grid, places, filled
        self.usual_filled = np.median(filled[places[:_SAMPLE]])
        self._holds_values: dict[int, bool] = {}

    @cached_property
    def sample(self) -> list[pa.Array]:
        """Each column's first cells, without the rows at either end, which may be totals."""
        places = (self.places[1:-1] if len(self.places) > 2 else self.places[:1])[:_SAMPLE]
        return [column[: places[-1] + 1].take(places).combine_chunks() for column in self.grid.columns]

    @cached_property
    def first_column(self) -> int:
        return next((at for at, cells in enumerate(self.sample) if matches(cells, "(?s).+").any()), 0)

    def holds_values(self, at: int) -> bool:
        if at not in self._holds_values:
            self._holds_values[at] = bool(is_value(self.sample[at]).mean() >= 0.5)
        return self._holds_values[at]

    def label(self, place: int) -> tuple[int, str]:
        """The row's first cell that holds something, and its column."""
        cells = (column[place].as_py() for column in self.grid.columns)
        return next((at, cell) for at, cell in enumerate(cells) if cell)

    def count_totals(self) -> int:
        """1 if the last row sums up the others, and otherwise 0."""
        if len(self.places) < 2:
            return 0
        place, others = int(self.places[-1]), self.places[:-1]
        at, label = self.label(place)
        if _SUMMARY.fullmatch(label) and self._is_once(at, label):
            rest = pa.array(self.grid.row(place)[at + 1 :], pa.string())
            if (is_value(rest) | absent_texts(rest)).all():
                return 1
        return int(self._is_balance(place) or self.is_sum(place, others))

    def _is_once(self, at: int, label: str) -> bool:
        return bool(pc.sum(pc.equal(self.grid.columns[at], label)).as_py() <= 1)

    def _gaps(self, place: int) -> int:
        """How many of the row's cells are blank in columns that are otherwise full."""
        blank = [at for at, cell in enumerate(self.grid.row(place)) if not cell][:_JUDGED_COLUMNS]
        return sum(bool(matches(self.sample[at], "(?s).+").all()) for at in blank)

    def _is_balance(self, place: int) -> bool:
        """A name in a column of dates or numbers, and gaps where every other row has something."""
        at, label = self.label(place)
        if len(self.places) < 6 or at != self.first_column or not self._gaps(place) or self.filled[place] > 3:
            return False
        texts = pa.array([label])
        is_word = not (is_value(texts) | absent_texts(texts))[0] and not re.search(r"\d\D*$", label[:4])
        return is_word and bool(is_value(self.sample[at]).all()) and self._is_once(at, label)

    def amounts(self, at: int, places: np.ndarray) -> list[np.ndarray]:
        """A column's numbers, with 0 for the rest, under each decimal mark that they may have."""
        encoded = self.grid.columns[at].take(places).dictionary_encode().combine_chunks()
        found = find_numbers(encoded.dictionary, absent_texts(encoded.dictionary))
        marks = [found.evident_mark()] if found.evident_mark() or not found.ambiguous.any() else [".", ","]
        readings = (found.values(mark)[encoded.indices.to_numpy()] for mark in marks)
        return [np.where(np.abs(values) < 1e100, values, 0) for values in readings]

    def numeric(self, place: int) -> list[int]:
        texts = pa.array(self.grid.row(place), pa.string())
        numbers = find_numbers(texts, absent_texts(texts)).readable | matches(texts, r"[-\d.,]*\d ?\pL+")
        return np.flatnonzero(numbers)[:_JUDGED_COLUMNS].tolist()

    def is_sum(self, place: int, others: np.ndarray) -> bool:
        """Small counts add up by chance, so the less the row stands out, the more its sums must show."""
        numeric, cells = self.numeric(place), self.grid.row(place)
        words = [at for at, cell in enumerate(cells) if cell and at not in numeric][:_JUDGED_COLUMNS]
        if len(others) < 3 or not numeric or any(cells[at] in self.sample[at].to_pylist() for at in words):
            return False
        names = pa.array([cells[at] for at in words], pa.string())
        named = [at for at, value in zip(words, is_value(names), strict=True) if not value]
        stands_out = bool(self._gaps(place)) or any(map(self.holds_values, named))
        if not (named or stands_out):
            return False
        summed = [self._addends(at, place, others, stands_out) for at in numeric]
        found = [addends for addends in summed if addends is not None]
        telling = any(len(a) > 3 and (np.abs(a).sum() >= 100 or (a % 1).any()) for a in found)
        most = len(found) >= len(numeric) / 2
        if stands_out:
            return telling or most
        return (telling and len(found) >= len(numeric) / 3) or (most and sum(len(a) > 2 for a in found) > 1)

    def _addends(self, at: int, place: int, others: np.ndarray, stands_out: bool) -> np.ndarray | None:
        """The column's numbers other than 0, if the row's is their sum."""
        if len(others) > _SAMPLE:  # Spare a long table the parsing, where its start rules a sum out.
            starts = self.amounts(at, np.append(others[:_SAMPLE], place))
            if not any(v[-1] >= v[:-1].sum() > 0 if (v >= 0).all() else stands_out for v in starts):
                return None
        for values in self.amounts(at, np.append(others, place)):
            addends = values[:-1][values[:-1] != 0]
            if len(addends) > 1 and _adds_up(addends, values[-1]):
                return addends
        return None


def _adds_up(addends: np.ndarray, total: float) -> bool:
    """Exactly; or, for a large sum, to within the rounding of its parts."""
    step = next((10.0**-n for n in range(5) if np.allclose(addends, addends.round(n), rtol=1e-12, atol=0)), 0)
    rounding = min(step * np.sqrt(len(addends)), 1e-4 * abs(total))
    return total != 0 and bool(abs(addends.sum() - total) <= max(rounding, 1e-9 * abs(total)))


def subtotals(rows: Rows) -> list[int]:
    """A first row that sums all the rest, or rows that each sum those since the last, to the table's end."""
    places = rows.places
    if len(places) < 4:
        return []
    if rows.is_sum(int(places[0]), places[1:]):
        return [int(places[0])]
    at, label = rows.label(int(places[-1]))
    marked = rows.filled[places] < rows.filled[places[:_SAMPLE]].max()
    if shared := re.search(rf"\b({_WORDS})\b", label, re.IGNORECASE):
        marked = np.asarray(pc.match_substring(rows.grid.columns[at], shared[0]))[places]
    if not marked[-1] or not 1 < marked.sum() <= min(_MAX_SUBTOTALS, len(places) / 2):
        return []
    for at in rows.numeric(int(places[-1]))[-3:]:
        for values in rows.amounts(at, places):
            if ends := _closing_runs(values, np.flatnonzero(marked)):
                return places[ends].tolist()
    return []


def _closing_runs(values: np.ndarray, marked: np.ndarray) -> list[int]:
    """The marked rows that sum the run above them, if such runs fill the table up to a grand total."""
    ends, start, running = [], 0, np.append(0, np.cumsum(values))
    for row in marked.tolist():
        run = running[row] - running[start] if row > start else values[ends].sum()
        if values[row] and abs(run - values[row]) <= 1e-6 * abs(values[row]):
            ends.append(row)
            start = row + 1
    return ends if start == len(values) and 1 < len(ends) < len(values) / 2 else []
