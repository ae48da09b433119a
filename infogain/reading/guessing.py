"""Infer each column's notation. What is ambiguous in one column is settled by the others."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation import Notation
from infogain.data.notation.dates import LAST_YEAR, Dates, find_numbered_dates, layout_of
from infogain.data.notation.labels import MOST_KNOWN, other_spellings
from infogain.data.notation.numbers import Numbers
from infogain.data.notation.texts import MISSING_WORD, any_contains, distinct, matches
from infogain.data.notation.times import Durations
from infogain.data.notation.zones import zone_fitting
from infogain.reading.kinds import PEEK, TextColumn
from infogain.reading.notes import Notes
from infogain.reading.periods import MONTH_AND_TWO_DIGITS, QUARTER, last_year_of, this_year
from infogain.reading.reports import IN_UTC, order_text, report_conversions, report_missing, report_zone
from infogain.wording import listed, number_text, quoted

_MIN_ROWS_OF_A_WORD = 3  # A rarer word among values is a typing slip, and not a word for missing.
_MAX_WORDS = 5
_FAR_AHEAD = 10  # Years.
_TIME_LAYOUTS = {r"\d\d?:\d\d": "%H:%M", r"\d\d?:\d\d:\d\d": "%H:%M:%S", r"\d\d?:\d\d [AP]M": "%I:%M %p"}

# Currencies whose amounts have a decimal point and two decimals at most, so that £21,700 is in no doubt.
_WITH_A_POINT = frozenset(["£", "$", "US$", "¥", "₹", "GBP", "USD", "JPY", "INR"])


@dataclass(frozen=True)
class Hints:
    """What settles an ambiguous value: the user's choices, or else `continental`.

    A file with semicolons is `continental`, which suggests decimal commas and the day first.
    """

    decimal: str | None = None
    day_first: bool | None = None
    continental: bool = False
    last_year: int | None = None
    merge_spellings: bool = False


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
        has_comma = any_contains(found.digits.filter(ambiguous), ",")
        takes_a_point = bool(found.currencies) and _WITH_A_POINT.issuperset(found.currencies)
        if not mark and ambiguous.any():
            mark = "," if self.hints.continental and not (takes_a_point and has_comma) else "."
        values = found.values(mark)
        mixed = found.showing(".").any() and found.showing(",").any()
        doubtful = mark == "," or (has_comma and not takes_a_point)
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
            self.notes.about(
                column.name, f"{reading} {value}. Set the decimal mark if that is wrong.", doubt="decimal"
            )
        elif mixed:
            self.notes.about(column.name, "decimal points and decimal commas were both read as decimals.")
        elif evident == ",":
            self.notes.about(column.name, "read with a decimal comma.")
        elif notation.thousands and mark != ",":
            self.notes.about(column.name, "thousands marks were dropped.")
        return notation, values

    def _dates(self, column: TextColumn, found: Dates) -> tuple[Notation, np.ndarray]:
        day_first, last_year = self.hints.day_first, self._last_year(column, found)
        if last_year != LAST_YEAR:
            found = (
                find_numbered_dates(column.texts, column.absent, last_year) if found.short_years else found
            )
        self._report_periods(column, found)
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
            is_guess = evident is None and self.file_day_first is None
            self.notes.about(column.name, remark, doubt="day_first" if is_guess else "")
        only = f"can only be {order_text(not day_first)}, unlike the rest, and so read: {{cells}}."
        column.report(only, found.showing(not day_first), self.notes)
        values = found.values(day_first)
        layout = layout_of(column.texts, values, day_first)
        order = self.file_day_first if day_first is None else day_first
        zone = zone_fitting(*found.moments_and_clocks(day_first)) if found.has_zones else ""
        if found.has_zones:
            self.notes.about(column.name, IN_UTC)
        if zone is None:
            self.notes.about(column.name, "no one time zone has these offsets, so hours and days are UTC’s.")
        report_zone(column.name, zone or "", self.notes)
        return Notation("date", day_first=order, layout=layout, zone=zone or "", last_year=last_year), values

    def _last_year(self, column: TextColumn, found: Dates) -> int:
        """The latest year that two digits stand for. Dates moved by it, or far ahead, are a doubt."""
        if self.hints.last_year or not found.short_years:
            return self.hints.last_year or LAST_YEAR
        last = last_year_of(column.name, found.short_years)
        years = [2000 + year - 100 * (2000 + year > last) for year in found.short_years]
        if min(years) < LAST_YEAR - 99 or max(years) > this_year() + _FAR_AHEAD:
            read = f"years of two digits were read as {min(years)} to {max(years)}."
            self.notes.about(column.name, f"{read} Set the latest year if that is wrong.", doubt="last_year")
        return last

    def _report_periods(self, column: TextColumn, found: Dates) -> None:
        if not matches(column.texts[:PEEK], f"{MONTH_AND_TWO_DIGITS}|{QUARTER}").any():
            return
        if (months := found.readable & matches(column.texts, MONTH_AND_TWO_DIGITS)).any():
            remark = f"{column.first(months)} was read as a month and its year."
            if all(1 <= year <= 31 for year in found.short_years):
                remark += " Set the type to category if it is a day."
            self.notes.about(column.name, remark, doubt="types" if " Set " in remark else "")
        if (found.readable & matches(column.texts, QUARTER)).any():
            self.notes.about(column.name, "each quarter was read as its first day, with Q1 from January.")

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
        if missing.any():
            missing[missing] = notation.absent(column.texts.filter(missing))
            kept = column.texts.filter(column.absent & ~missing)
            for word in distinct(kept, matches(kept, MISSING_WORD)):
                reason = "since no number or date column uses it for missing"
                self.notes.about(column.name, f"{quoted(word)} is kept as a label, {reason}.")
            report_missing(column, missing, self.notes)
        if column.remark:
            self.notes.about(
                column.name, column.remark, doubt="types" if "Set its type" in column.remark else ""
            )
        labels = notation.labels(column.texts, missing)
        if len(labels) > max(len(column.codes) / 2, 1000):  # Names or free text, not labels.
            return labels, notation
        if self.hints.merge_spellings and len(labels) <= MOST_KNOWN:
            notation = replace(notation, merged=True, spellings=self._spellings(column, labels))
            labels = notation.labels(column.texts, missing) if notation.spellings else labels
        else:
            self._report_case(column, missing)
        if len(found := labels.unique().drop_null()) <= 2:
            spellings = {label.lower(): label for label in found.to_pylist()}
            if len(spellings) == len(found) and set(spellings) <= {"true", "false"}:
                notation = replace(notation, booleans=tuple(sorted(spellings.values(), key=len)))
        return labels, notation

    def _spellings(self, column: TextColumn, labels: pa.Array) -> tuple[tuple[str, str], ...]:
        """Each label that is only another spelling of a commoner one, with that one."""
        pairs = other_spellings(labels.to_pylist(), column.counts().tolist())
        if pairs:
            shown = [f"{quoted(other)} as {quoted(label)}" for other, label in pairs]
            remark = (
                f"labels that differ only in case, spacing or width were read as one: {listed(shown, 2)}."
            )
            self.notes.about(column.name, remark, doubt="merge_spellings")
        return pairs

    def _report_case(self, column: TextColumn, missing: np.ndarray) -> None:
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
