"""Settle what a short date leaves open: its century, and whether Jul-23 is a month or a day."""

import datetime
import re
from collections.abc import Sequence

import pyarrow as pa

from infogain.data.notation.dates import LAST_YEAR, Dates
from infogain.data.notation.texts import LETTERS, matches

MONTH_AND_TWO_DIGITS = rf"[{LETTERS}]{{3,10}}\.?[-/]\d\d"
QUARTER = r"(?i)(?:q[1-4]|[1-4]q)\D{0,2}\d+|\d{4}\D?q[1-4]"

_BIRTH = re.compile(
    r"birth|\bborn|\bd\W?o\W?b\b|gebo?ur|geboorte|naissance|naci?mi?ento|nasci|f[öø]d", re.IGNORECASE
)
_MOST_YEARS = 12


def this_year() -> int:
    return datetime.date.today().year


def last_year_of(name: str, years: Sequence[int]) -> int:
    """The latest year that a column's two-digit `years` should stand for.

    The century turns in their widest gap, so that 68 lies beside 71. No birth lies in the future.
    """
    now, is_birth = this_year(), bool(_BIRTH.search(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name)))
    rising = [2000 + year for year in years]
    gaps = list(zip([rising[-1] - 100, *rising[:-1]], rising, strict=True))
    low, high = max(gaps, key=lambda gap: (gap[1] - gap[0], -abs(gap[0] - now)))
    is_usual = low <= LAST_YEAR < high or low <= LAST_YEAR - 100
    last = LAST_YEAR if is_usual else min(max(now, low), high - 1)
    if last > LAST_YEAR:  # A few years far apart say nothing for the far future.
        last = LAST_YEAR
    last = min(last, now) if is_birth else last
    return last if is_birth or any(last < year <= LAST_YEAR for year in rising) else LAST_YEAR


def are_days_of_months(texts: pa.Array, found: Dates) -> bool:
    """Whether texts such as Jul-23 are days with no year: they run through a month, and no further."""
    days = found.short_years
    if not days or days[0] < 1 or days[-1] > 31:
        return False
    is_spread = days[-1] > this_year() % 100 + 1 and days[-1] - days[0] > _MOST_YEARS
    return is_spread and bool(matches(texts.filter(found.readable), MONTH_AND_TWO_DIGITS).all())
