"""Type a column by an earlier file's notation, and note where it is written differently."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.notation import Notation
from infogain.data.notation.dates import Dates
from infogain.data.notation.labels import KnownLabels
from infogain.data.notation.numbers import Numbers
from infogain.data.notation.record import as_column, narrowest
from infogain.data.notation.texts import MISSING_WORD, any_contains, distinct, matches
from infogain.data.notation.zones import on_clock, zone_text
from infogain.reading.grid import no_rows
from infogain.reading.guessing import Hints
from infogain.reading.kinds import TextColumn, text_column
from infogain.reading.notes import EXAMPLES, Notes
from infogain.reading.reports import order_text, report_conversions, report_missing
from infogain.reading.shortcuts import bare_numbers
from infogain.wording import listed, quoted

Convention = str | bool  # A decimal mark, or whether the day comes first.

_CONVENTIONS: dict[Convention, str] = {
    ".": "with a decimal point",
    ",": "with a decimal comma",
    True: order_text(True),
    False: order_text(False),
}


class WholeColumn:
    """All the chunks of one column, for when a later chunk settles how an earlier one is read."""

    def __init__(self, stretches: Callable[[], Iterator[pa.ChunkedArray]]) -> None:
        self.stretches = stretches
        self._shown: Counter[Convention] | None = None

    def shown(self, notation: Notation, first: Convention | None) -> Counter[Convention]:
        """How many rows can be read only by each convention. Counting stops once one supports `first`."""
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
    """A text column's values, read by an earlier file's notation, and the notation that was finally used."""
    plain = "," not in (notation.decimal, hints.decimal) and not notation.percent
    if notation.kind == "number" and plain and (values := bare_numbers(cells)) is not None:
        return pd.Series(narrowest(values), copy=False), notation
    column = text_column(name, cells, row_numbers)
    if notation.kind == "category":
        return _labels(column, notation, notes), notation
    if notation.kind == "date" and hints.last_year:
        notation = replace(notation, last_year=hints.last_year)
    column.kind, column.absent = notation.kind, notation.absent(column.texts)
    column.found = found = notation.find(column.texts, column.absent)
    if isinstance(found, Numbers):
        mark = hints.decimal or _convention(column, found, notation, hints, notes, whole)
        notation = replace(notation, decimal=mark)
        _report_scale(column, found, notation, notes)
    elif isinstance(found, Dates):
        order = hints.day_first
        if order is None:
            order = _convention(column, found, notation, hints, notes, whole)
        notation = replace(notation, day_first=order)
        _report_clock(name, found, notation, notes)
    values = notation.values(found)
    report_conversions(column, values, notes)
    report_missing(column, pd.isna(values), notes)
    return as_column(notation.kind, values, column.codes), notation


def _labels(column: TextColumn, notation: Notation, notes: Notes) -> pd.Series:
    usual, column.absent = column.absent, notation.absent(column.texts)
    report_missing(column, column.absent, notes)
    kept = column.texts.filter(usual & ~column.absent)
    for word in distinct(kept, matches(kept, MISSING_WORD)):
        reason = "since the first file did not use it for missing"
        notes.about(column.name, f"{quoted(word)} is kept as a label, {reason}.")
    return as_column("category", notation.labels(column.texts), column.codes)


def match_labels(
    read: pd.Series, written: pd.Series | None, known: KnownLabels, notes: Notes, name: str
) -> pd.Series:
    """The labels in their known spellings, with a note on the first few that this changed."""
    matched, respelt = known.matched(read, written)
    if respelt:
        pairs = [f"{quoted(label)} for {quoted(own)}" for label, own in islice(respelt.items(), EXAMPLES)]
        taken = listed([*pairs, "others"] if len(respelt) > EXAMPLES else pairs)
        notes.about(name, f"labels were taken for the first file’s spellings: {taken}.", topic="spellings")
    return matched


def _report_clock(name: str, found: Dates, first: Notation, notes: Notes) -> None:
    if found.has_zones:
        moments, clocks = found.moments_and_clocks(first.day_first)
        if not np.array_equal(on_clock(moments, first.zone), clocks):
            clock = f"the first file’s clock, {zone_text(first.zone)}"
            notes.about(name, f"has other offsets, but its hours and days follow {clock}.")


def _showing(found: Numbers | Dates) -> dict[Convention, np.ndarray]:
    """For each decimal mark or day order, the texts that only it can read. The first listed wins a tie."""
    if isinstance(found, Numbers):
        return {mark: found.showing(mark) for mark in ".,"}
    return {order: found.showing(order) for order in (True, False)}


def _shown(column: TextColumn, found: Numbers | Dates) -> Counter[Convention]:
    """For each decimal mark or day order, the number of rows that only it can read."""
    rows = column.counts()
    return +Counter({convention: int(rows[texts].sum()) for convention, texts in _showing(found).items()})


def _convention(
    column: TextColumn,
    found: Numbers | Dates,
    notation: Notation,
    hints: Hints,
    notes: Notes,
    whole: WholeColumn | None,
) -> Any:
    """The decimal mark or day order to use: the earlier file's, unless all the evidence is against it."""
    is_number = isinstance(found, Numbers)
    first: Convention | None = notation.decimal if is_number else notation.day_first
    advice = f"Set the {'decimal mark' if is_number else 'day/month order'} if that is wrong."
    option = "decimal" if is_number else "day_first"
    showing, shown, ambiguous = _showing(found), _shown(column, found), found.ambiguous
    if whole and ambiguous.any() and first not in shown:
        shown = whole.shown(notation, first)
    if first is not None:
        other = next(convention for convention in showing if convention != first)
        convention = other if other in shown and first not in shown else first
        unlike = f"written {_CONVENTIONS[other]}, unlike the first file, and read so: {{cells}}."
        column.report(unlike, showing[other], notes)
        if other in shown:
            guess = f"ambiguous, and read {_CONVENTIONS[convention]}"
            column.report(f"{guess}: {{cells}}. {advice}", ambiguous, notes, option)
        return convention
    if shown:
        convention = max(showing, key=shown.__getitem__)
        if convention != ".":
            read = "read" if is_number else "dates were read"
            notes.about(column.name, f"{read} {_CONVENTIONS[convention]}.")
        return convention
    if not ambiguous.any():
        return None
    if isinstance(found, Numbers):
        convention = "," if hints.continental else "."
        if convention == "." and not any_contains(found.digits.filter(ambiguous), ","):
            return convention
    else:
        convention = hints.continental or "." in column.examples(ambiguous)[0][:3]
    guess = f"ambiguous, with nothing in the first file to settle it, and read {_CONVENTIONS[convention]}"
    column.report(f"{guess}: {{cells}}. {advice}", ambiguous, notes, option)
    return convention


def _report_scale(column: TextColumn, found: Numbers, first: Notation, notes: Notes) -> None:
    if others := first.other_currencies(found):
        signs = f"{listed(others)}, where the first file had {listed(first.currencies)}"
        notes.about(column.name, f"has amounts in {signs}. They were not converted.")
    if first.percent:
        remark = "without the first file’s percent sign, so read as they stand, where 25% is 0.25: {cells}."
        column.report(remark, found.readable & ~found.percent, notes)
    else:
        column.report("the first file had no percent signs: {cells}.", found.percent, notes)
