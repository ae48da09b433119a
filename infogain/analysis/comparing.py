"""Which column and which two of its values to compare, where the user has not said."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from infogain.analysis.control import control_among, negations
from infogain.analysis.record import Compared
from infogain.analysis.roles import Profile
from infogain.analysis.words import Words
from infogain.change.decomposition import Difference
from infogain.change.groups import THROUGH, TwoGroups, value_name
from infogain.change.periods import MONTHS, Calendar, Period, Timeline, length_of
from infogain.data.dataset import Dataset
from infogain.data.fields import Field
from infogain.data.kinds import DAY
from infogain.errors import InputError
from infogain.splits import threshold_between
from infogain.uplift.names import names_an_action
from infogain.wording import MISSING, date_text, label_text, quoted

FILE_COLUMN = "file"  # It says which of two stacked files a row came from.
MOST_LISTED = 500
_SHORT_NUMBER = 10
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PERIOD_NAME = re.compile(
    rf"(.*(?<!per)[\W_])?(quarter|qtr|month|year|period|week|wave)|{FILE_COLUMN}(_\d+)?", re.I
)
_PERIOD_LABEL = re.compile(r"(\d{4}\W?)?[QH][1-4](\W?\d{4})?|(FY ?)?(19|20)\d\d|before|after|pre|post", re.I)
_EARLIER = re.compile(r"before|pre|old", re.I)
_BIRTH = re.compile(r"birth|born|dob", re.I)


@dataclass(frozen=True)
class Pairing:
    """The two groups as a link would name them, and what else could be chosen.

    `values` are the labels, values or periods to choose from; without any, the groups are typed. A date has
    a `timeline`, and `ends` are its first and last day. `is_in_time` says that after is later than before.
    `control` is the value that reads as an experiment's control, if one plainly does.
    """

    field: Field
    before: str
    after: str
    values: tuple[str, ...] = ()
    is_in_time: bool = False
    timeline: Timeline | None = None
    ends: tuple[int, int] = (0, 0)
    covered: tuple[int, int] = (0, 0)
    control: str | None = None

    def groups(self) -> TwoGroups:
        return TwoGroups.of(self.field, self.before, self.after)

    @property
    def passed_over(self) -> Period | None:
        """The latest period, if it was left out for not being whole."""
        periods = self.timeline.periods if self.timeline else ()
        if len(periods) > 2 and not periods[-1].is_whole and self.after == periods[-2].code:
            return periods[-1]
        return None


class ChangeResult(NamedTuple):
    """A comparison, with what is needed to word it. `explain_by` is any column that the user chose."""

    difference: Difference
    pairing: Pairing
    words: Words
    explain_by: str | None


def names_periods(column: Profile) -> bool:
    """Whether the column's values are periods, though it is no date."""
    labels = [label for label, _ in column.commonest]
    if column.kind not in ("category", "number") or column.distinct > MOST_LISTED:
        return False
    return bool(_PERIOD_NAME.fullmatch(column.name) or (labels and all(map(_PERIOD_LABEL.fullmatch, labels))))


def likely_columns(columns: Iterable[Profile], unused: Collection[str], at_random: bool) -> list[str]:
    """The columns, likeliest first: periods, dates, an experiment's arms, and then those of few values."""

    def unlikeliness(column: Profile) -> tuple[object, ...]:
        is_late = bool(_BIRTH.search(column.name)) or column.missing > 0.5
        is_action = column.distinct <= 5 and names_an_action(column.name, dict(column.commonest))
        return (
            not (at_random and is_action),
            at_random and column.kind == "date",
            not column.name.startswith(FILE_COLUMN) or column.distinct != 2,
            is_late or column.kind != "date" or column.distinct < 2,
            is_late or at_random or not names_periods(column),
            not is_action,
            column.distinct != 2 or not negations([label for label, _ in column.commonest]),
            column.name in unused,
            column.continuous,
            column.distinct,
        )

    return [column.name for column in sorted(columns, key=unlikeliness)]


def _in_order(label: str) -> tuple[object, ...]:
    """A key that puts "Jan" before "Feb", "Q4 2023" before "Q1 2024", and "before" first."""
    year, start = re.search(r"(?<!\d)\d{4}(?!\d)", label), label.lower()[:3]
    month = _MONTH_NAMES.index(start) if start in _MONTH_NAMES else -1
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), label)
    return label == MISSING, not _EARLIER.fullmatch(label), year[0] if year else "", month, padded


def _completed(values: list[str], usual: list[str], chosen: Compared, is_in_time: bool) -> tuple[str, str]:
    """The two values: those chosen, and for one that is not, its neighbour in time or a `usual` one."""
    if chosen.before and chosen.after:
        return chosen.before, chosen.after
    if not (given := chosen.before or chosen.after):
        return usual[0], usual[1]
    other = usual[0] if given == usual[1] or (chosen.after and given != usual[0]) else usual[1]
    if (
        is_in_time
        and given in values
        and 0 <= (at := values.index(given) + (1 if chosen.before else -1)) < len(values)
    ):
        other = values[at]
    return chosen.before or other, chosen.after or other


def pairing(data: Dataset, column: Profile, chosen: Compared) -> Pairing:
    """The pairing for any column but a date. Only rows that have a target count."""
    field, is_in_time = data.schema.fields[data.index_of(column.name)], names_periods(column)
    if field.kind != "category" and column.continuous and not is_in_time:
        return _in_halves(data, field, chosen)
    sums = data.backend.sums_by([field.name])
    cells = sums.cells[:, 0].tolist()
    if field.kind == "category":
        labels = [label_text(field.level(int(cell))) for cell in cells]
    else:
        labels = [MISSING if np.isnan(cell) else value_name(field, cell) for cell in cells]
    rows = dict(zip(labels, sums.rows.tolist(), strict=True))
    commonest = sorted(rows, key=lambda label: (label == MISSING, -rows[label]))[:MOST_LISTED]
    if len(commonest) < 2:
        raise _the_same(data, field)
    values = sorted(commonest, key=labels.index if field.keeps_order else _in_order)
    known = [label for label in values if label != MISSING]
    control = control_among(values) if MISSING not in values or chosen.at_random or len(known) > 1 else None
    if control is not None and (chosen.at_random or not is_in_time):  # It is often the smallest group.
        usual = [control, next(label for label in commonest if label != control)]
    elif is_in_time and len(known) > 1:
        usual = known[-2:]
    else:
        usual = sorted(commonest[:2], key=values.index)
    before, after = _completed(values, usual, chosen, is_in_time)
    return Pairing(field, before, after, tuple(values), is_in_time, control=control)


def _the_same(data: Dataset, field: Field) -> InputError:
    return InputError(f"{quoted(field.name)} is the same in every row that has a {quoted(data.target)}.")


def _in_halves(data: Dataset, field: Field, chosen: Compared) -> Pairing:
    """Typed ranges, which start as the lower and the upper half of the rows."""
    cells = data.columns[data.index_of(field.name)].cells
    cells = cells[~np.isnan(cells)]
    if field.kind == "date" and len(cells) and np.ptp(cells // DAY):
        cells = cells // DAY * DAY
    if not len(cells) or not np.ptp(cells / 2):
        raise _the_same(data, field)
    middle = min(np.quantile(cells, 0.5, method="lower"), cells[cells < cells.max()].max())
    low, high = float(middle), float(cells[cells > middle].min())
    if field.kind == "number" and len(field.text(low)) > _SHORT_NUMBER:  # Rounder ends part the same rows.
        gap = threshold_between(low, high, "number")
        low, high = threshold_between(low, gap, "number"), threshold_between(gap, high, "number")
        high = high if high > low else float(cells[cells > middle].min())
    halves = THROUGH + value_name(field, low), value_name(field, high) + THROUGH
    return Pairing(field, chosen.before or halves[0], chosen.after or halves[1])


def date_pairing(data: Dataset, column: str, calendar: Calendar, chosen: Compared) -> Pairing:
    """Two periods of the chosen length, or of the shortest that suits. Failing that, two typed ranges."""
    field, timelines = data.schema.fields[data.index_of(column)], {n: calendar.timeline(n) for n in MONTHS}
    named = {length_of(code) for code in (chosen.before, chosen.after) if code}
    fittest = max(timelines.values(), key=lambda timeline: timeline.fitness)
    timeline = next(
        (timelines[n] for n in timelines if n in named or (n == chosen.period and not named)), fittest
    )
    codes = [period.code for period in timeline.periods]
    if len(codes) < 2 or (chosen.period == "auto" and not named and not fittest.fitness[0]):
        halves = _in_halves(data, field, chosen)
        before, after, codes = halves.before, halves.after, []
    else:
        before, after = _completed(codes, [period.code for period in timeline.latest_two], chosen, True)
    is_listed = chosen.period != "typed" and {before, after} <= set(codes)
    ends = (calendar.ends, calendar.covered) if timeline.periods else ()
    return Pairing(field, before, after, tuple(codes) if is_listed else (), True, timeline, *ends)


def day_text(day: int) -> str:
    return date_text(day * DAY)
