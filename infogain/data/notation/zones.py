"""The clock that a column's dates were written by. Dates are held in UTC, and their parts follow that clock.

A zone is a fixed offset such as -08:00, or a name such as America/Los_Angeles. Empty text is UTC.
"""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from infogain.errors import InputError
from infogain.wording import quoted

MINUTE = 60_000_000  # In microseconds.

_FIXED = re.compile(r"([-+])([01]\d|2[0-3]):([0-5]\d)")
_YEARS = "1970", "2050"  # Outside them, a zone keeps its first or last offset.
# Many zones share their offsets, so the best known are tried first.
_BEST_KNOWN = (
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("Europe/London", "Europe/Paris", "Europe/Athens", "Australia/Sydney", "Pacific/Auckland"),
)


def tzinfo_of(zone: str) -> tzinfo:
    if fixed := _FIXED.fullmatch(zone):
        return timezone(int(f"{fixed[1]}1") * timedelta(hours=int(fixed[2]), minutes=int(fixed[3])))
    try:
        return ZoneInfo(zone) if zone else UTC
    except (LookupError, ValueError, OSError):
        raise InputError(f"{quoted(zone)} is not a known time zone.") from None


def zone_text(zone: str) -> str:
    return f"UTC{zone}" if not zone or _FIXED.fullmatch(zone) else zone


@cache
def offsets_of(zone: str) -> tuple[np.ndarray, np.ndarray]:
    """The moments at which the zone's offset changes, and the offsets in minutes before and after each."""
    days = pd.date_range(*_YEARS, unit="us").asi8
    daily = _minutes_at(days, tzinfo_of(zone))
    changing = np.flatnonzero(np.diff(daily))
    quarters = days[changing, None] + np.arange(97) * 15 * MINUTE
    within = _minutes_at(quarters.ravel(), tzinfo_of(zone)).reshape(quarters.shape)
    changes = days[changing] + (within != daily[changing, None]).argmax(axis=1) * 15 * MINUTE
    return changes, np.append(daily[0], daily[changing + 1])


def _minutes_at(moments: np.ndarray, zone: tzinfo) -> np.ndarray:
    shown = pd.DatetimeIndex(moments.astype("datetime64[us]"), tz="UTC").tz_convert(zone).tz_localize(None)
    return (shown.asi8 - moments) // MINUTE


def on_clock(moments: np.ndarray, zone: str) -> np.ndarray:
    """Microseconds in UTC, as the zone's clock shows them."""
    if not zone:
        return moments
    changes, minutes = offsets_of(zone)
    return moments + minutes[changes.searchsorted(moments, "right")] * MINUTE


def zone_fitting(moments: np.ndarray, clocks: np.ndarray) -> str | None:
    """A zone in which these moments show as these clocks, or None if there is none."""
    offsets, firsts = np.unique((clocks - moments) // MINUTE, return_index=True)
    if len(offsets) < 2:
        hours, minutes = divmod(abs(int(offsets.sum())), 60)
        return f"{'-' if offsets[0] < 0 else '+'}{hours:02}:{minutes:02}" if offsets.any() else ""
    some = [datetime.fromtimestamp(max(moment, 0) / 1e6, UTC) for moment in moments[firsts]]
    for zone in (*_BEST_KNOWN, *sorted(name for name in available_timezones() if "/" in name)):
        shown = [moment.astimezone(ZoneInfo(zone)).utcoffset() for moment in some]
        is_likely = shown == [timedelta(minutes=offset) for offset in offsets.tolist()]
        if is_likely and np.array_equal(on_clock(moments, zone), clocks):
            return zone
    return None


def zone_of(dates: pd.Series) -> str:
    """The zone of a column that pandas holds with one. It is empty for any other column."""
    if not (zone := getattr(getattr(dates.dtype, "pyarrow_dtype", dates.dtype), "tz", None)):
        return ""
    if name := getattr(zone, "key", zone if isinstance(zone, str) else ""):
        return name if offsets_of(name)[1].any() else ""
    known = pd.DatetimeIndex(dates.dropna()).as_unit("us")
    return zone_fitting(known.asi8, known.tz_localize(None).asi8) or ""
