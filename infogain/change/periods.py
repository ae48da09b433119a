"""The months, quarters and years that a date column spans, and which of them are whole."""

import math
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from infogain.change.counting import Tally
from infogain.change.groups import months_condition
from infogain.data.dataset import Dataset
from infogain.data.kinds import DAY
from infogain.data.notation.zones import on_clock

Length = Literal["month", "quarter", "year"]
MONTHS: dict[Length, int] = {"month": 1, "quarter": 3, "year": 12}
_CODES: dict[Length, str] = {"month": r"\d{4}-\d\d", "quarter": r"\d{4}-Q\d", "year": r"\d{4}"}
_MOST_PERIODS = 120
# A first or last month with less of a usual one's rows may hold only mistyped dates. One that stands alone
# needs more.
_STRAY, _LONE_STRAY = 0.02, 0.25
_RECENT = 40  # So many of the latest dates show how often rows come.
_ENOUGH_ROWS = 200  # With fewer in a period, a longer one is the default.


class Period(NamedTuple):
    """`code` is such as "2024-Q1". `place` counts periods from 1970. `level` is its rate or mean."""

    code: str
    place: int
    rows: int
    weight: float
    level: float
    is_whole: bool


def length_of(code: str) -> Length | None:
    """The length of the period that a code names, or None if it is no such code."""
    return next((length for length, form in _CODES.items() if re.fullmatch(form, code)), None)


@dataclass(frozen=True)
class Timeline:
    """The periods of one length that have rows, in order."""

    length: Length
    periods: tuple[Period, ...]

    @property
    def whole(self) -> list[Period]:
        return [period for period in self.periods if period.is_whole]

    @property
    def latest_two(self) -> list[Period]:
        """The two latest whole periods, or failing those the two latest of any kind."""
        return (self.whole if len(self.whole) > 1 else list(self.periods))[-2:]

    @property
    def fitness(self) -> tuple[bool, ...]:
        """How well it suits as the default: two whole periods that are neighbours and have enough rows."""
        two, has_two = self.latest_two, len(self.whole) > 1
        are_neighbours = has_two and two[1].place == two[0].place + 1
        return has_two, are_neighbours, are_neighbours and min(period.rows for period in two) >= _ENOUGH_ROWS


@dataclass(frozen=True, eq=False)
class Calendar:
    """A date's sums by month. `months` count from 1970, and `days` are the distinct dates, rising.

    The days of an engine's table are those of its sample.
    """

    months: np.ndarray
    tally: Tally
    origin: float
    days: np.ndarray

    @classmethod
    def of(cls, data: Dataset, column: str, event: int) -> "Calendar":
        dates = data.columns[data.index_of(column)]
        clocks = on_clock(dates.cells[~np.isnan(dates.cells)], dates.field.zone)
        days = np.unique(clocks // DAY).astype(np.int64)
        days = days[(days >= _first_day(-969 * 12)) & (days < _first_day(8030 * 12))]  # Four-digit years.
        if not len(days):
            return cls(days, Tally(np.zeros((0, 6))), 0.0, days)
        years = np.unique(_month_of(days) // 12)[-_MOST_PERIODS:]
        # Far back, only years are offered, so each is counted as one.
        recent = [year * 12 + month for year in years[-_MOST_PERIODS // 12 :] for month in range(12)]
        spans = [(year * 12, 12) for year in years[: -_MOST_PERIODS // 12]] + [(month, 1) for month in recent]
        spans = [span for span in spans if _month_of(days[0]) - 12 < span[0] <= _month_of(days[-1]) + 1]
        found = data.backend.sums_by([[months_condition(dates.field, *span) for span in spans]])
        places = found.cells[:, 0].astype(int)
        tally = Tally.of(found, None if data.schema.is_numeric else event)[places >= 0]
        return cls(np.array([spans[at][0] for at in places[places >= 0]]), tally, data.schema.centre, days)

    @property
    def ends(self) -> tuple[int, int]:
        """The first and the last day, apart from a few strays."""
        rows, months = self.tally.rows, self.months
        has_neighbour = np.isin(months - 1, months) | np.isin(months + 1, months)
        usual = months[rows >= np.where(has_neighbour, _STRAY, _LONE_STRAY) * (rows @ rows / rows.sum())]
        inside = self.days[(self.days >= _first_day(usual[0])) & (self.days < _first_day(usual[-1] + 1))]
        return (int(inside[0]), int(inside[-1])) if len(inside) else (int(self.days[0]), int(self.days[-1]))

    @property
    def covered(self) -> tuple[int, int]:
        """The `ends`, moved out to just short of where the next rows would have come."""
        first, last = self.ends
        days = self.days[(self.days >= first) & (self.days <= last)]
        if len(days) < 2:
            return first, last
        months = _month_of(days)
        if np.diff(months).all():  # One date stands for each month, quarter or year.
            step = int(np.diff(months[-_RECENT:]).min())
            return _first_day(months[0] - step + 1), _first_day(months[-1] + step) - 1
        early, late = (
            int(np.quantile(np.diff(some), 0.9, method="higher"))
            for some in (days[:_RECENT], days[-_RECENT:])
        )
        return first - early + 1, last + late - 1

    def timeline(self, length: Length) -> Timeline:
        size, periods = MONTHS[length], []
        if not len(self.months):
            return Timeline(length, ())
        first, last = self.covered
        since = (
            -math.inf
            if length == "year"
            else np.unique(_month_of(self.days) // 12)[-_MOST_PERIODS // 12 :][0] * 12
        )
        for place in np.unique(self.months[self.months >= since] // size).tolist():
            sums = self.tally[self.months // size == place].total(0)[0]
            year, month = divmod(place * size, 12)
            code = f"{1970 + year}" + {1: f"-{month + 1:02}", 3: f"-Q{month // 3 + 1}", 12: ""}[size]
            is_whole = first <= _first_day(place * size) and _first_day((place + 1) * size) - 1 <= last
            periods.append(
                Period(
                    code, place, int(sums.rows), float(sums.weight), float(sums.mean) + self.origin, is_whole
                )
            )
        return Timeline(length, tuple(periods))


def _month_of(days: np.ndarray) -> np.ndarray:
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def _first_day(month: int) -> int:
    return int(np.datetime64(int(month), "M").astype("datetime64[D]").astype(np.int64))
