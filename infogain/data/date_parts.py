"""The parts of a date that come round again, and so say something about later rows too."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from infogain.data.kinds import DAY

Part = Literal["hour", "weekday", "day", "month"]

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_REPEATING_SHARE = 0.75


def _months(cells: np.ndarray) -> np.ndarray:
    return cells.astype(np.int64).astype("datetime64[us]").astype("datetime64[M]")


def _day_in_month(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    months = _months(cells)
    return months.astype(np.int64), cells // DAY - months.astype("datetime64[D]").astype(np.int64) + 1


class _Cycle(NamedTuple):
    title: str
    levels: tuple[str, ...]  # Where there are none, the part is a number.
    split: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # Which cycle, and where in it.


PARTS: dict[Part, _Cycle] = {
    "hour": _Cycle("hour", (), lambda cells: np.divmod(cells // (DAY / 24), 24)),
    "weekday": _Cycle("weekday", WEEKDAYS, lambda cells: np.divmod(cells // DAY + 3, 7)),
    "day": _Cycle("day of month", (), _day_in_month),
    "month": _Cycle("month", MONTHS, lambda cells: np.divmod(_months(cells).astype(np.int64), 12)),
}


def part_of(dates: np.ndarray, part: Part) -> np.ndarray:
    """The number, or the place among the part's levels, with NaN for a blank."""
    known, values = ~np.isnan(dates), np.full(len(dates), np.nan)
    values[known] = PARTS[part].split(dates[known])[1]
    return values


def repeating_parts(dates: np.ndarray) -> list[Part]:
    """The parts that vary, and whose values mostly occur in more than one cycle.

    Within a single year, the month only says when a row happened, and later rows have other months.
    """
    known, found = dates[~np.isnan(dates)], []
    for part, cycle in PARTS.items():
        turns, places = (half.astype(np.int64) for half in cycle.split(known))
        rows = np.bincount(places, minlength=1)
        cycles = np.bincount(np.unique(turns * 64 + places) % 64, minlength=1)
        if np.count_nonzero(rows) > 1 and rows[cycles > 1].sum() >= _REPEATING_SHARE * len(known):
            found.append(part)
    return found
