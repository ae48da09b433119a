"""Find rows that sum other rows, whatever they are called."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.numbers import find_numbers
from infogain.data.notation.texts import LETTERS, absent_texts, matches
from infogain.reading.grid import CellGrid
from infogain.reading.kinds import is_value

_SAMPLE = 200
_JUDGED_COLUMNS = 40
_MAX_SUMMARIES, _MAX_NAMED_TOTALS = 6, 100
_MAX_SUBTOTALS = 5000
_WORDS = r"(grand |sub-?)?totals?|totaal|totale|sum|summe|gesamt(summe)?"
_NAMED_TOTAL = rf"(?is)(?:{_WORDS})(?:\W.*)?|.*\W(?:{_WORDS}):?"
_SUMMARY = re.compile(rf"({_WORDS}|average|mean)( ?\(.*\))?:?", re.IGNORECASE)


class BodyRows:
    """The rows of a grid at `places`, with the tests that tell a total from a row of data.

    `filled` counts the filled cells in each row of the grid. The grid may hold only the table's first and
    last rows, and `whole` then goes through all of them.
    """

    def __init__(
        self,
        grid: CellGrid,
        places: np.ndarray,
        filled: np.ndarray,
        whole: Callable[[], Iterator["BodyRows"]],
    ) -> None:
        self.grid, self.places, self.filled, self.whole = grid, places, filled, whole
        self._holds_values: dict[int, bool] = {}
        self._samples: dict[int, pa.Array] = {}

    def without_last(self, count: int) -> "BodyRows":
        return BodyRows(self.grid, self.places[: len(self.places) - count], self.filled, self.whole)

    @cached_property
    def usual_filled(self) -> float:
        return float(np.median(self.filled[self.places[:_SAMPLE]]))

    def sample(self, at: int) -> pa.Array:
        """A column's first cells, without the rows at either end, which may be totals."""
        if at not in self._samples:
            places = (self.places[1:-1] if len(self.places) > 2 else self.places[:1])[:_SAMPLE]
            self._samples[at] = self.grid.columns[at][: places[-1] + 1].take(places).combine_chunks()
        return self._samples[at]

    @cached_property
    def first_column(self) -> int:
        return next(
            (at for at in range(len(self.grid.columns)) if matches(self.sample(at), "(?s).+").any()), 0
        )

    def holds_values(self, at: int) -> bool:
        if at not in self._holds_values:
            self._holds_values[at] = bool(is_value(self.sample(at)).mean() >= 0.5)
        return self._holds_values[at]

    def label(self, place: int) -> tuple[int, str]:
        """The column and the text of the row's first filled cell."""
        cells = (column[place].as_py() for column in self.grid.columns)
        return next((at, cell) for at, cell in enumerate(cells) if cell)

    def count_totals(self) -> int:
        """How many rows at the end are a total, or summaries under one, such as a mean."""
        rows = self
        for count in range(1, min(_MAX_SUMMARIES + 1, len(self.places))):
            if rows._ends_in_total(alone=count == 1):
                return count
            at, label = rows.label(int(rows.places[-1]))
            if at != self.first_column or is_value(pa.array([label]))[0]:
                break
            rows = rows.without_last(1)
            if not (rows._gaps(int(rows.places[-1])) or rows.holds_values(at)):
                break
        return self._count_named_totals()

    def _count_named_totals(self) -> int:
        """How many rows at the end have labels such as "Total: Search", in a word that no other row has."""
        places, at = self.places.tolist(), self.first_column
        labels = self.grid.columns[at].take(places[-_MAX_NAMED_TOTALS:]).combine_chunks()
        count = len(labels) - 1 - int(np.flatnonzero(~matches(labels, _NAMED_TOTAL)).max(initial=-1))
        if not count or len(places) - count < 3:
            return 0
        above, own = self.without_last(count), places[-count:]
        for rows in self.whole():
            earlier = rows.places[rows.grid.row_numbers[rows.places] < self.grid.row_numbers[own[0]]]
            if matches(rows.grid.columns[at].take(earlier), _NAMED_TOTAL).any():
                return 0
        has_gaps = all(map(above._gaps, own)) and (count > 1 or ":" in labels[-1].as_py())
        return count if has_gaps or any(above.is_sum(place, above.places) for place in own) else 0

    def _ends_in_total(self, alone: bool) -> bool:
        place, others = int(self.places[-1]), self.places[:-1]
        at, label = self.label(place)
        if _SUMMARY.fullmatch(label) and self._is_once(at, label):
            rest = pa.array(self.grid.row(place)[at + 1 :], pa.string())
            if (is_value(rest) | absent_texts(rest)).all():
                return True
        return (alone and self._is_balance(place)) or self.is_sum(place, others)

    def _is_once(self, at: int, label: str) -> bool:
        counts = (pc.sum(pc.equal(rows.grid.columns[at], label)).as_py() or 0 for rows in self.whole())
        return all(count <= 1 for count in accumulate(counts))

    def _gaps(self, place: int) -> int:
        """How many of the row's cells are blank in columns that are otherwise full."""
        blank = [at for at, cell in enumerate(self.grid.row(place)) if not cell][:_JUDGED_COLUMNS]
        return sum(bool(matches(self.sample(at), "(?s).+").all()) for at in blank)

    def _is_balance(self, place: int) -> bool:
        """Whether the row is like a closing balance: nearly empty, with a word among dates or numbers."""
        at, label = self.label(place)
        if len(self.places) < 6 or at != self.first_column or not self._gaps(place) or self.filled[place] > 3:
            return False
        texts = pa.array([label])
        is_word = not (is_value(texts) | absent_texts(texts))[0] and not re.search(r"\d\D*$", label[:4])
        return is_word and bool(is_value(self.sample(at)).all()) and self._is_once(at, label)

    def amounts(self, at: int, places: np.ndarray) -> np.ndarray:
        """A column's numbers in two rows: read with a decimal point, and with a comma. Other cells are 0."""
        encoded = self.grid.columns[at].take(places).combine_chunks().dictionary_encode()
        found = find_numbers(encoded.dictionary, absent_texts(encoded.dictionary))
        values = np.array([found.values(mark) for mark in ".,"])
        return np.where(np.abs(values) < 1e100, values, 0)[:, encoded.indices.to_numpy()]

    def numeric(self, place: int) -> list[int]:
        """The columns in which the row has a number."""
        texts = pa.array(self.grid.row(place), pa.string())
        with_unit = matches(texts, rf"[-\d.,]*\d ?[{LETTERS}]+")
        numbers = find_numbers(texts, absent_texts(texts)).readable | with_unit
        return np.flatnonzero(numbers)[:_JUDGED_COLUMNS].tolist()

    def is_sum(self, place: int, others: np.ndarray) -> bool:
        """Whether the row sums the `others`.

        Small counts can add up by chance, so a row that looks like data needs more sums that match.
        """
        numeric, cells = self.numeric(place), self.grid.row(place)
        words = [at for at, cell in enumerate(cells) if cell and at not in numeric][:_JUDGED_COLUMNS]
        if len(others) < 3 or not numeric or any(cells[at] in self.sample(at).to_pylist() for at in words):
            return False
        names = pa.array([cells[at] for at in words], pa.string())
        named = [at for at, value in zip(words, is_value(names), strict=True) if not value]
        stands_out = bool(self._gaps(place)) or any(map(self.holds_values, named))
        if not (named or stands_out):
            return False
        possible = [at for at in numeric if self._may_sum(at, place, others, stands_out)]
        found = self._sums(possible, place, others)
        telling = any(addends.count > 3 and (addends.size >= 100 or addends.decimals) for addends in found)
        most = len(found) >= len(numeric) / 2
        if stands_out:
            return telling or most
        return (telling and len(found) >= len(numeric) / 3) or (most and sum(a.count > 2 for a in found) > 1)

    def _may_sum(self, at: int, place: int, others: np.ndarray, stands_out: bool) -> bool:
        """Whether a sum is still possible, judging by the table's ends. It saves parsing a long table."""
        if len(others) <= _SAMPLE:
            return True
        ends = self.amounts(at, np.append(others, place))
        return any(v[-1] >= 0.999 * v[:-1].sum() > 0 if (v >= 0).all() else stands_out for v in ends)

    def _sums(self, columns: list[int], place: int, others: np.ndarray) -> list["_Addends"]:
        """The addends of each column in which the row sums every row in the span of `others`."""
        first, last = self.grid.row_numbers[others[[0, -1]]]
        sums = {at: (_Addends(), _Addends()) for at in columns}
        for rows in self.whole() if columns else ():
            numbers = rows.grid.row_numbers[rows.places]
            places = rows.places[(numbers >= first) & (numbers <= last)]
            for at in columns:
                for addends, values in zip(sums[at], rows.amounts(at, places), strict=True):
                    addends.add(values)
        found = []
        for at in columns:
            totals = self.amounts(at, np.array([place]))[:, 0]
            found += [a for a, total in zip(sums[at], totals, strict=True) if a.add_up_to(total)][:1]
        return found


@dataclass
class _Addends:
    """A running summary of non-zero numbers: their count, sum, sum of absolute values and most decimals."""

    count: int = 0
    total: float = 0
    size: float = 0
    decimals: int = 0

    def add(self, values: np.ndarray) -> None:
        self.count += int(np.count_nonzero(values))
        self.total += values.sum()
        self.size += np.abs(values).sum()
        while self.decimals < 9 and not np.allclose(values, values.round(self.decimals), rtol=1e-12, atol=0):
            self.decimals += 1

    def add_up_to(self, total: float) -> bool:
        """Whether they sum to `total`: exactly or, for a large sum, to within their rounding."""
        rounding = min(10.0**-self.decimals * np.sqrt(self.count), 1e-4 * abs(total))
        return bool(total and self.count > 1 and abs(self.total - total) <= max(rounding, 1e-9 * abs(total)))


def subtotals(rows: BodyRows) -> list[int]:
    """The row numbers of the subtotals, or of a first row that sums all the rest."""
    places = rows.places
    if len(places) < 4:
        return []
    if rows.is_sum(int(places[0]), places[1:]):
        return [int(rows.grid.row_numbers[places[0]])]
    at, label = rows.label(int(places[-1]))
    shared, usual = re.search(rf"\b({_WORDS})\b", label, re.IGNORECASE), rows.filled[places[:_SAMPLE]].max()
    columns = rows.numeric(int(places[-1]))[-3:]
    if not columns or not (shared or rows.filled[places[-1]] < usual):
        return []
    numbers, ranks, own, above = [], [], [], []
    count, carried = 0, np.zeros((2 * len(columns), 1))
    for part in rows.whole():
        if shared:
            has_word = pc.match_substring(part.grid.columns[at], shared[0], ignore_case=True)
            marked = np.asarray(has_word)[part.places]
        else:
            marked = part.filled[part.places] < usual
        numbers += part.grid.row_numbers[part.places[marked][: _MAX_SUBTOTALS + 1]].tolist()
        if len(numbers) > _MAX_SUBTOTALS:
            return []
        values = np.concatenate([part.amounts(column, part.places) for column in columns])
        running = np.cumsum(np.hstack([carried, values]), axis=1)
        ranks += (count + np.flatnonzero(marked)).tolist()
        own.append(values[:, marked])
        above.append(running[:, :-1][:, marked])
        count, carried = count + len(marked), running[:, -1:]
    for values, sums in zip(np.hstack(own), np.hstack(above), strict=True):
        ends = _closing_runs(ranks, values, sums)
        if 1 < len(ends) < count / 2 and ranks[ends[-1]] == count - 1:
            return [numbers[end] for end in ends]
    return []


def _closing_runs(ranks: list[int], values: np.ndarray, above: np.ndarray) -> list[int]:
    """Which candidate rows are subtotals, or a total of subtotals. `above` sums all rows before each."""
    ends: list[int] = []
    start, settled = 0, 0.0
    for row, rank in enumerate(ranks):
        run = above[row] - settled if rank > start else values[ends].sum()
        if values[row] and abs(run - values[row]) <= 1e-6 * abs(values[row]):
            ends.append(row)
            start, settled = rank + 1, above[row] + values[row]
    return ends
