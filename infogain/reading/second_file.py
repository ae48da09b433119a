"""Type a column by the notation that another file set, and say where it does not follow that."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.notation import Notation
from infogain.data.notation.dates import Dates
from infogain.data.notation.numbers import Numbers
from infogain.data.notation.record import narrowest, spread
from infogain.data.notation.texts import MISSING_WORD, distinct, holds, matches
from infogain.reading.guessing import Hints, order_text, report_dressing, report_missing
from infogain.reading.kinds import TextColumn, bare_numbers, text_column
from infogain.reading.notes import Notes
from infogain.wording import listed, quoted

_MARKS = {".": "with a decimal point", ",": "with a decimal comma"}


def typed_like(
    name: str, cells: pa.ChunkedArray, notation: Notation, row_numbers: np.ndarray, hints: Hints, notes: Notes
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
        notation = _with_mark(column, found, notation, hints, notes)
        _report_scale(column, found, notation, notes)
    elif isinstance(found, Dates):
        notation = _with_order(column, found, notation, hints, notes)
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


def _with_mark(column: TextColumn, found: Numbers, first: Notation, hints: Hints, notes: Notes) -> Notation:
    if hints.decimal:
        return replace(first, decimal=hints.decimal)
    if first.decimal is None:
        evident, ambiguous = found.evident_mark(), found.ambiguous
        if evident or not ambiguous.any():
            return replace(first, decimal=evident)
        mark = "," if hints.continental else "."
        if mark == "," or holds(found.digits.filter(ambiguous), ","):
            _report_guess(column, ambiguous, _MARKS[mark], "decimal mark", notes)
        return replace(first, decimal=mark)
    other = "." if first.decimal == "," else ","
    overruled = _overruled(
        column, found, first, (_MARKS[first.decimal], _MARKS[other]), "decimal mark", notes
    )
    return replace(first, decimal=other) if overruled else first


def _with_order(column: TextColumn, found: Dates, first: Notation, hints: Hints, notes: Notes) -> Notation:
    if hints.day_first is not None:
        return replace(first, day_first=hints.day_first)
    if first.day_first is None:
        day_first = found.evident_day_first()
        if day_first is None and found.ambiguous.any():
            day_first = hints.continental or "." in column.examples(found.ambiguous)[0][:3]
            _report_guess(column, found.ambiguous, order_text(day_first), "day/month order", notes)
        elif day_first is not None:
            notes.about(column.name, f"dates were read {order_text(day_first)}.")
        return replace(first, day_first=day_first)
    ways = order_text(first.day_first), order_text(not first.day_first)
    overruled = _overruled(column, found, first, ways, "day/month order", notes)
    return replace(first, day_first=not first.day_first) if overruled else first


def _report_guess(column: TextColumn, ambiguous: np.ndarray, way: str, option: str, notes: Notes) -> None:
    guess = f"ambiguous, with nothing in the first file to settle it, and read {way}"
    notes.about(column.name, f"{guess}: {column.where(ambiguous)}. Set the {option} if that is wrong.")


def _overruled(
    column: TextColumn,
    found: Numbers | Dates,
    first: Notation,
    ways: tuple[str, str],
    option: str,
    notes: Notes,
) -> bool:
    """Whether all the column's own evidence is against the first file's way, which is `ways[0]`."""
    contrary, supported = first.against(found)
    if not contrary.any():
        return False
    remark = f"written {ways[1]}, unlike the first file, and read so: {column.where(contrary)}."
    if (ambiguous := found.ambiguous).any():
        way = ways[0] if supported else ways[1]
        remark += f" Ambiguous, and read {way}: {column.where(ambiguous)}. Set the {option} if that is wrong."
    notes.about(column.name, remark)
    return not supported


def _report_scale(column: TextColumn, found: Numbers, first: Notation, notes: Notes) -> None:
    if others := first.other_currencies(found):
        signs = f"{listed(others)}, where the first file had {listed(first.currencies)}"
        notes.about(column.name, f"has amounts in {signs}. They were not converted.")
    if first.percent and (bare := found.readable & ~found.percent).any():
        remark = "without the first file’s percent sign, so read as they stand, where 25% is 0.25"
        notes.about(column.name, f"{remark}: {column.where(bare)}.")
    elif not first.percent and found.percent.any():
        notes.about(column.name, f"the first file had no percent signs: {column.where(found.percent)}.")
