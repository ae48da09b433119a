"""Infer each column's notation. What is ambiguous in one column is settled by the others."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation import Notation
from infogain.data.notation.dates import Dates, layout_of
from infogain.data.notation.numbers import Numbers
from infogain.data.notation.record import NOUNS
from infogain.data.notation.texts import MISSING_WORD, any_contains, distinct, matches
from infogain.data.notation.times import Durations
from infogain.data.notation.zones import zone_fitting, zone_text
from infogain.reading.kinds import TextColumn
from infogain.reading.notes import Notes
from infogain.wording import listed, number_text, quoted

_MIN_ROWS_OF_A_WORD = 3  # A rarer word among values is a typing slip, and not a word for missing.
_MAX_WORDS = 5
_IN_UTC = "times with a time zone were converted to UTC."
_TIME_LAYOUTS = {r"\d\d?:\d\d": "%H:%M", r"\d\d?:\d\d:\d\d": "%H:%M:%S", r"\d\d?:\d\d [AP]M": "%I:%M %p"}


@dataclass(frozen=True)
class Hints:
    """What settles an ambiguous value: the user's `decimal` and `day_first`, or else `continental`.

    A file with semicolons is `continental`, which suggests decimal commas and the day first.
    """

    decimal: str | None = None
    day_first: bool | None = None
    continental: bool = False


def order_text(day_first: bool | None) -> str:
    return "day first" if day_first else "month first"


def report_zone(name: str, zone: str, notes: Notes) -> None:
    if zone:
        notes.about(name, f"its hour, weekday, day and month follow the file’s clock, {zone_text(zone)}.")


def report_missing(column: TextColumn, missing: np.ndarray, notes: Notes) -> None:
    """Note the column's texts that were read as missing."""
    if column.kind != "category":
        remark = f"not a {NOUNS[column.kind]}, so read as missing: {{cells}}."
        column.report(remark, missing & ~column.absent, notes)
    for word in filter(None, column.texts.filter(missing & column.absent).unique().to_pylist()):
        notes.about(column.name, f"{quoted(word)} was read as missing.")


def report_conversions(column: TextColumn, values: np.ndarray, notes: Notes) -> None:
    """Note what was dropped from the column's texts, such as a unit, and what was converted."""
    found, remarks = column.found, []
    if isinstance(found, Dates):
        if found.has_zones:
            remarks.append(_IN_UTC)
        if found.had_serials:
            remarks.append("numbers were read as a spreadsheet counts days, so 45376 is 25 March 2024.")
        if found.had_zone_names:
            remarks.append("names of time zones were dropped, so times are as the clock showed them.")
    if isinstance(found, Numbers):
        if found.unit:
            remarks.append(f"the unit {quoted(found.unit)} was dropped.")
        if found.currencies:
            mixed = ", so amounts in different currencies are mixed" if len(found.currencies) > 1 else ""
            remarks.append(f"{listed([quoted(sign) for sign in found.currencies])} was dropped{mixed}.")
        if found.percent.any():
            remarks.append("percentages were read as fractions, so 25% is 0.25.")
        if "(1)" in found.negatives:
            remarks.append("numbers in brackets were read as negative.")
        if "1 DR" in found.negatives:
            remarks.append("amounts marked DR were read as negative.")
        if found.flags:
            remarks.append("the letters that flag some numbers were dropped.")
    for remark in remarks:
        notes.about(column.name, remark)
    if isinstance(found, Numbers) and (bounded := found.bound != 0).any():
        example = f"{column.first(bounded)} is {number_text(values[bounded.argmax()])}"
        notes.about(column.name, f"a limit is read as just beyond it, so {example}.", topic="limits")
    if isinstance(found, Numbers) and found.infinite.any():
        remark = f"{column.first(found.infinite)} is infinite, and lies beyond all other numbers."
        notes.about(column.name, remark, topic="infinity")


class NotationGuesser:
    """Types text columns, using the decimal mark, day order and missing words that the whole file shows."""

    def __init__(self, columns: list[TextColumn], hints: Hints, points: int, notes: Notes) -> None:
        """`points` counts the file's other columns, already typed, that have a decimal point."""
        self.hints, self.notes = hints, notes
        found = [column.found for column in columns]
        marks = Counter(filter(None, (f.evident_mark() for f in found if isinstance(f, Numbers))))
        marks["."] += points
        self.file_mark = marks.most_common(1)[0][0] if marks.total() else None
        orders = {f.evident_day_first() for f in found if isinstance(f, Dates)} - {None}
        self.file_day_first = orders.pop() if len(orders) == 1 else None
        absent = (column.texts.filter(column.absent) for column in columns if column.found)
        self.missing_words = {w for texts in absent for w in distinct(texts, matches(texts, MISSING_WORD))}

    def typed(self, column: TextColumn) -> tuple[np.ndarray | pa.Array, Notation]:
        """The value of each of the column's texts, and the notation that they were written in."""
        found = column.found
        if found is None:
            return self._labels(column)
        if isinstance(found, Numbers):
            notation, values = self._numbers(column, found)
        elif isinstance(found, Dates):
            notation, values = self._dates(column, found)
        elif isinstance(found, Durations):
            notation, values = self._durations(column, found)
        else:
            texts = column.texts.filter(found.readable)
            layout = next((code for shape, code in _TIME_LAYOUTS.items() if matches(texts, shape).all()), "")
            notation, values = Notation("time", layout=layout), found.values()
        unread = pd.isna(values)
        report_conversions(column, values, self.notes)
        report_missing(column, unread, self.notes)
        notation = replace(notation, missing=_words_for_missing(column, unread))
        return values, notation

    def _numbers(self, column: TextColumn, found: Numbers) -> tuple[Notation, np.ndarray]:
        decimal = self.hints.decimal
        if decimal == ".":
            found = replace(found, comma=found.comma & found.point)
        evident, ambiguous = found.evident_mark(), found.ambiguous
        mark = decimal or evident or self.file_mark
        if not mark and ambiguous.any():
            mark = "," if self.hints.continental else "."
        values = found.values(mark)
        mixed = found.showing(".").any() and found.showing(",").any()
        doubtful = mark == "," or any_contains(found.digits.filter(ambiguous), ",")
        notation = Notation(
            "number",
            mark,
            thousands=found.thousands(mark),
            currencies=found.currencies,
            unit=found.unit,
            percent=bool(found.percent.any()),
            negatives=found.negatives,
            bounds=bool(found.bound.any()),
            infinite=bool(found.infinite.any()),
            flags=found.flags,
        )
        if ambiguous.any() and not decimal and (mixed or (doubtful and not evident)):
            reading = f"{column.first(ambiguous)} is ambiguous, and was read as"
            value = number_text(values[ambiguous.argmax()])
            self.notes.about(column.name, f"{reading} {value}. Set the decimal mark if that is wrong.")
        elif mixed:
            self.notes.about(column.name, "decimal points and decimal commas were both read as decimals.")
        elif evident == ",":
            self.notes.about(column.name, "read with a decimal comma.")
        elif notation.thousands and mark != ",":
            self.notes.about(column.name, "thousands marks were dropped.")
        return notation, values

    def _dates(self, column: TextColumn, found: Dates) -> tuple[Notation, np.ndarray]:
        day_first = self.hints.day_first
        if day_first is None and found.numeric.any():
            evident = found.evident_day_first()
            dotted = "." in column.examples(found.numeric)[0][:3]
            hints = (evident, self.file_day_first, dotted or self.hints.continental)
            day_first = next(hint for hint in hints if hint is not None)
            remark = f"dates were read {order_text(day_first)}."
            if evident is None:
                unsettled = found.ambiguous if found.ambiguous.any() else found.numeric
                remark = (
                    f"{column.first(unsettled)} is ambiguous, and was read {order_text(day_first)}. "
                    "Set the day/month order if that is wrong."
                )
            self.notes.about(column.name, remark)
        only = f"can only be {order_text(not day_first)}, unlike the rest, and so read: {{cells}}."
        column.report(only, found.showing(not day_first), self.notes)
        values = found.values(day_first)
        layout = layout_of(column.texts, values, day_first)
        order = self.file_day_first if day_first is None else day_first
        zone = zone_fitting(*found.moments_and_clocks(day_first)) if found.has_zones else ""
        if found.has_zones:
            self.notes.about(column.name, _IN_UTC)
        if zone is None:
            self.notes.about(column.name, "no one time zone has these offsets, so hours and days are UTC’s.")
        report_zone(column.name, zone or "", self.notes)
        return Notation("date", day_first=order, layout=layout, zone=zone or ""), values

    def _durations(self, column: TextColumn, found: Durations) -> tuple[Notation, np.ndarray]:
        if not found.two_parts.any():
            return Notation("duration"), found.values(None)
        # Minutes seldom run past 59 without turning into hours.
        minutes_first = found.shows_minutes or bool(np.abs(found.seconds[found.two_parts]).max() < 3600)
        parts = "minutes and seconds" if minutes_first else "hours and minutes"
        self.notes.about(column.name, f"{column.first(found.two_parts)} was read as {parts}.")
        return Notation("duration", minutes_first=minutes_first), found.values(minutes_first)

    def _labels(self, column: TextColumn) -> tuple[pa.Array, Notation]:
        notation = Notation("category", missing=("?", *sorted(self.missing_words)))
        missing = column.absent.copy()
        missing[missing] = notation.absent(column.texts.filter(missing))
        kept = column.texts.filter(column.absent & ~missing)
        for word in distinct(kept, matches(kept, MISSING_WORD)):
            reason = "since no number or date column uses it for missing"
            self.notes.about(column.name, f"{quoted(word)} is kept as a label, {reason}.")
        report_missing(column, missing, self.notes)
        if column.remark:
            self.notes.about(column.name, column.remark)
        self._report_case(column, missing)
        if (~missing).sum() <= 2:
            spellings = {label.lower(): label for label in distinct(column.texts, ~missing)}
            if len(spellings) == (~missing).sum() and set(spellings) <= {"true", "false"}:
                notation = replace(notation, booleans=tuple(sorted(spellings.values(), key=len)))
        return notation.labels(column.texts), notation

    def _report_case(self, column: TextColumn, missing: np.ndarray) -> None:
        if len(missing) > max(len(column.codes) / 2, 1000):  # Names or free text, not labels.
            return
        folded = pc.utf8_lower(column.texts).dictionary_encode().indices.to_numpy()
        clashes = (np.bincount(folded, ~missing)[folded] > 1) & ~missing
        if clashes.any():
            alike = np.flatnonzero(folded == folded[clashes.argmax()])[:3]
            spellings = [column.first(np.arange(len(folded)) == place) for place in alike]
            remark = f"{listed(spellings)} differ only in case, and are kept apart."
            if clashes.sum() > len(alike):
                remark += " So do other labels."
            self.notes.about(column.name, remark)


def _words_for_missing(column: TextColumn, unread: np.ndarray) -> tuple[str, ...]:
    """The words that mean missing in this column: usual ones, and its own, such as "withheld"."""
    own = unread & ~column.absent
    if own.any():
        own &= (column.counts() >= _MIN_ROWS_OF_A_WORD) & matches(column.texts, r"\D{1,30}")
    return distinct(column.texts, column.absent | own if own.sum() <= _MAX_WORDS else column.absent)
