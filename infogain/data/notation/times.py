"""Times of day and durations."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import any_contains, matches, regex_groups, rewritten

# To a plain "am" or "pm" after the clock, in lower-case text.
HALF_DAY_REWRITES = (
    (r"(\d)[ \x{a0}\x{202f}]?([ap])\.? ?m\b\.?", r"\1 \2m"),
    (r"(?:오전|午前|上午) ?(\d[\d:]*)", r" \1 am"),
    (r"(?:오후|午後|下午) ?(\d[\d:]*)", r" \1 pm"),
)
_TIME_REWRITES = (
    *HALF_DAY_REWRITES,
    (r"^(\d\d?) ?h ?(\d\d)$", r"\1:\2"),
    (r"(:\d\d) ?(?:uhr|h|z)$", r"\1"),
    (r"(:\d\d:\d\d(?:\.\d+)?)[-+]\d\d(?::?\d\d)?$", r"\1"),  # With no date, the clock is what counts.
)
_FRACTION = r"(?:\.\d+)?"
_TIME = rf" ?(?P<h>\d\d?)(?::(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d{_FRACTION}))?)?(?: (?P<half>[ap])m)?"
_AMOUNT = rf"\d{{1,9}}{_FRACTION}"
_STOPWATCH = (
    rf"(?P<sign>-?)(?:(?P<d>\d{{1,6}})(?: ?days?,? | ?d |[. ]))?(?P<plus>\+?)"
    rf"(?P<h>\d{{1,6}}):(?P<m>[0-5]\d):(?P<s>[0-5]\d{_FRACTION})"
)
_TWO_PARTS = rf"(?P<sign>-?)(?P<m>\d{{1,6}}):(?P<s>[0-5]\d{_FRACTION})"
_IN_WORDS = (
    rf"(?P<sign>-?)(?:(?P<d>{_AMOUNT}) ?d(?:ays?)?,? ?)?(?:(?P<h>{_AMOUNT}) ?h(?:ours?|rs?)?,? ?)?"
    rf"(?:(?P<m>{_AMOUNT}) ?m(?:in(?:ute)?s?)?,? ?)?(?:(?P<s>{_AMOUNT}) ?s(?:ec(?:ond)?s?)?)?"
)
_ISO_DURATION = (
    rf"(?P<sign>-?)p(?:(?P<d>{_AMOUNT})d)?"
    rf"(?:t(?:(?P<h>{_AMOUNT})h)?(?:(?P<m>{_AMOUNT})m)?(?:(?P<s>{_AMOUNT})s)?)?"
)
_SECONDS_IN = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_LONGEST = 9e12  # Seconds that microseconds in 64 bits can count.


@dataclass(frozen=True)
class Times:
    """A column's distinct texts as seconds since midnight; NaN where a text is no time of day."""

    seconds: np.ndarray

    @property
    def readable(self) -> np.ndarray:
        return ~np.isnan(self.seconds)

    def values(self) -> np.ndarray:
        return _as_timedeltas(self.seconds)


@dataclass(frozen=True)
class Durations:
    """A column's distinct texts in seconds. Those in `two_parts`, such as 1:30, count as minutes:seconds."""

    seconds: np.ndarray
    two_parts: np.ndarray
    evident: bool  # Some text is more than a number with a unit, such as "5 m".
    shows_minutes: bool  # Two parts stand beside three, or have a fraction.

    @property
    def readable(self) -> np.ndarray:
        return ~np.isnan(self.seconds)

    def values(self, minutes_first: bool | None) -> np.ndarray:
        return _as_timedeltas(np.where(self.two_parts & (not minutes_first), self.seconds * 60, self.seconds))


def _as_timedeltas(seconds: np.ndarray) -> np.ndarray:
    known = np.abs(seconds) < _LONGEST
    values = np.round(np.where(known, seconds, 0) * 1e6).astype(np.int64).view("timedelta64[us]")
    values[~known] = np.timedelta64("NaT")
    return values


def _amounts(texts: pa.Array) -> np.ndarray:
    return pc.if_else(pc.equal(texts, ""), "0", texts).cast(pa.float64()).to_numpy()


def _normal(texts: pa.Array) -> pa.Array:
    return rewritten(pc.ascii_lower(texts), [(r"(:\d\d),(\d)", r"\1.\2")])


def find_times(texts: pa.Array, absent: np.ndarray) -> Times:
    texts = rewritten(_normal(texts), _TIME_REWRITES)
    found, part = regex_groups(rewritten(texts, [(r"^24:00(?::00(?:\.0+)?)?$", "23:59:59.999999")]), _TIME)
    hours, has_half = _amounts(part["h"]), matches(part["half"], "[ap]")
    found &= ~absent & np.where(has_half, hours <= 12, (hours < 24) & matches(part["m"], ".+"))
    hours = np.where(has_half, hours % 12 + 12 * matches(part["half"], "p"), hours)
    return Times(np.where(found, hours * 3600 + _amounts(part["m"]) * 60 + _amounts(part["s"]), np.nan))


def find_durations(texts: pa.Array, absent: np.ndarray) -> Durations:
    texts, seconds = _normal(texts), np.full(len(texts), np.nan)
    has_digits, spelled = ~absent & matches(texts, r".*\d.*"), {}
    for pattern in _STOPWATCH, _TWO_PARTS, _IN_WORDS, _ISO_DURATION:
        spelled[pattern] = found = has_digits & matches(texts, pattern)
        if not found.any():
            continue
        _, part = regex_groups(texts.filter(found), pattern)
        amounts = {unit: _amounts(part[unit]) * size for unit, size in _SECONDS_IN.items() if unit in part}
        total = np.sum(list(amounts.values()), axis=0)
        signed = np.where(matches(part["sign"], "-"), -total, total)
        if pattern == _STOPWATCH:  # Python and pandas write minus one hour as -1 day and 23 hours.
            days_only = matches(texts.filter(found), r"-\d+ ?day.*")
            signed = np.where(days_only, total - 2 * amounts["d"], signed)
        seconds[found] = signed
    in_words, two_parts = spelled[_IN_WORDS], spelled[_TWO_PARTS]
    compound = any_contains(texts.filter(in_words), r"\d.*[a-z].*\d")
    evident = compound or bool((~np.isnan(seconds) & ~in_words).any())
    shows_minutes = bool(spelled[_STOPWATCH].any()) or any_contains(texts.filter(two_parts), r"\.")
    return Durations(seconds, two_parts, evident, shows_minutes)
