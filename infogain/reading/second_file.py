"""Type a column by the notation that another file set, and say where it does not follow that."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.notation import Notation
from infogain.data.notation.dates import Dates
from infogain.data.notation.numbers import Numbers
from infogain.data.notation.record import narrowest, spread
from infogain.data.notation.texts import MISSING_WORD, distinct, holds, matches
from infogain.reading.grid import no_rows
from infogain.reading.guessing import Hints, order_text, report_dressing, report_missing
from infogain.reading.kinds import TextColumn, bare_numbers, text_column
from infogain.reading.notes import Notes
from infogain.wording import listed, quoted

Way = str | bool  # A decimal mark, or whether the day comes first.

_WAYS: dict[Way, str] = {
    ".": "with a decimal point",
    ",": "with a decimal comma",
    True: order_text(True),
    False: order_text(False),
}


class WholeColumn:
    """A column that is read by stretches, of which one may settle how another is to be read."""

    def __init__(self, stretches: Callable[[], Iterator[pa.ChunkedArray]]) -> None:
        self.stretches = stretches
        self._shown: Counter[Way] | None = None

    def shown(self, notation: Notation, first: Way | None) -> Counter[Way]:
        """Counted once, and no further than the first row that bears out the first file's way."""
        if self._shown is None:
            self._shown = Counter()
            for cells in self.stretches():
                column = text_column("", cells, no_rows())
                found = notation.find(column.texts, notation.absent(column.texts))
                if isinstance(found, Numbers | Dates):
                    self._shown += _shown(column, found)
                if first in self._shown:
                    break
        return self._shown


def typed_like(
    name: str,
    cells: pa.ChunkedArray,
    notation: Notation,
    row_numbers: np.ndarray,
    hints: Hints,
    notes: Notes,
    whole: WholeColumn | None,
) -> tuple[pd.Series, Notation]:
    """A column of text, or any part of one, as values; and the notation by which it was read in the end."""
    plain = (
        notation.kind == "number" and "," not in (notation.decimal, hints.decimal) and not notation.percent
    )
    if plain and (values := bare_numbers(cells)) is not None:
        return pd.Series(narrowest(values), copy=False), notation
    column = text_column(name, cells, row_numbers)
    if notation.kind == "category":
        return _labels(column, notation, notes), notation
    column.kind, column.absent = notation.kind, notation.absent(column.texts)
    column.found = found = notation.find(column.texts, column.absent)
    if isinstance(found, Numbers):
        mark = hints.decimal or _way(column, found, notation, hints, notes, whole)
        notation = replace(notation, decimal=mark)
        _report_scale(column, found, notation, notes)
    elif isinstance(found, Dates):
        order = hints.day_first
        if order is None:
            order = _way(column, found, notation, hints, notes, whole)
        notation = replace(notation, day_first=order)
    values = notation.values(found)
    report_dressing(column, values, notes)
    report_missing(column, pd.isna(values), notes)
    return spread(notation.kind, values, column.codes), notation


def _labels(column: TextColumn, notation: Notation, notes: Notes) -> pd.Series:
    usual, column.absent = column.absent, notation.absent(column.texts)
    report_missing(column, column.absent, notes)
    kept = column.texts.filter(usual & ~column.absent)
    for word in distinct(kept, matches(kept, MISSING_WORD)):
        reason = "since the first file did not use it for missing"
        notes.about(column.name, f"{quoted(word)} is kept as a label, {reason}.")
    return spread("category", notation.labels(column.texts), column.codes)


def _showing(found: Numbers | Dates) -> dict[Way, np.ndarray]:
    """The texts that only one way can read. Of two that tie, the first is taken."""
    if isinstance(found, Numbers):
        return {mark: found.showing(mark) for mark in ".,"}
    return {order: found.showing(order) for order in (True, False)}


def _shown(column: TextColumn, found: Numbers | Dates) -> Counter[Way]:
    rows = column.counts()
    return +Counter({way: int(rows[texts].sum()) for way, texts in _showing(found).items()})


def _way(
    column: TextColumn,
    found: Numbers | Dates,
    notation: Notation,
    hints: Hints,
    notes: Notes,
    whole: WholeColumn | None,
) -> Any:
    """The first file's decimal mark or day order, unless all the column's own evidence is against it."""
    is_number = isinstance(found, Numbers)
    first: Way | None = notation.decimal if is_number else notation.day_first
    advice = f"Set the {'decimal mark' if is_number else 'day/month order'} if that is wrong."
    showing, shown, ambiguous = _showing(found), _shown(column, found), found.ambiguous
    if whole and ambiguous.any() and first not in shown:
        shown = whole.shown(notation, first)
    if first is not None:
        other = next(way for way in showing if way != first)
        way = other if other in shown and first not in shown else first
        unlike = f"written {_WAYS[other]}, unlike the first file, and read so: {{cells}}."
        column.report(unlike, showing[other], notes)
        if other in shown:
            column.report(f"ambiguous, and read {_WAYS[way]}: {{cells}}. {advice}", ambiguous, notes)
        return way
    if shown:
        way = max(showing, key=shown.__getitem__)
        if way != ".":
            notes.about(column.name, f"{'read' if is_number else 'dates were read'} {_WAYS[way]}.")
        return way
    if not ambiguous.any():
        return None
    if isinstance(found, Numbers):
        way = "," if hints.continental else "."
        if way == "." and not holds(found.digits.filter(ambiguous), ","):
            return way
    else:
        way = hints.continental or "." in column.examples(ambiguous)[0][:3]
    guess = f"ambiguous, with nothing in the first file to settle it, and read {_WAYS[way]}"
    column.report(f"{guess}: {{cells}}. {advice}", ambiguous, notes)
    return way


def _report_scale(column: TextColumn, found: Numbers, first: Notation, notes: Notes) -> None:
    if others := first.other_currencies(found):
        signs = f"{listed(others)}, where the first file had {listed(first.currencies)}"
        notes.about(column.name, f"has amounts in {signs}. They were not converted.")
    if first.percent:
        remark = "without the first file’s percent sign, so read as they stand, where 25% is 0.25: {cells}."
        column.report(remark, found.readable & ~found.percent, notes)
    else:
        column.report("the first file had no percent signs: {cells}.", found.percent, notes)
