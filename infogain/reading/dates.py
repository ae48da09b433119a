"""Dates in their common spellings, rewritten as ISO text and parsed once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.reading.grid import matches

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(\d{4}|\d\d)"
_ZONE = r" ?(?:z|[-+]\d\d(?::?\d\d)?)"
_CLOCK = rf"(?:[t ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:{_ZONE})?)?"
_ISO = rf"\d{{4}}-\d\d?-\d\d?{_CLOCK}"
_NUMERIC = rf"^(\d\d?)/(\d\d?)/{_YEAR}({_CLOCK})$"

# Applied in order. Day and month in figures are left as d/m/y or m/d/y for `Dates.values` to settle.
_REWRITES = (
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +", ""),
    (r",? +(?:at )?(\d\d?:\d\d)", r" \1"),
    (r" ?(?:utc|gmt)$", "z"),
    (rf"^{_DAY}[-/ ]*{_MONTH}[-/, ]*{_YEAR}\b", r"\3-\2-\1"),
    (rf"^{_MONTH}[-/ ]*{_DAY}[-/, ]+{_YEAR}\b", r"\3-\1-\2"),
    (rf"^{_MONTH}[-/, ]+(\d{{4}})$", r"\2-\1-01"),
    (r"^([0-6]\d-[a-z]{3}-)", r"20\1"),
    (r"^([7-9]\d-[a-z]{3}-)", r"19\1"),
    *((rf"^(\d{{4}})-{name}-", rf"\1-{number}-") for number, name in enumerate(_MONTHS, 1)),
    (r"^(\d{4})[/.](\d\d?)[/.](\d\d?)", r"\1-\2-\3"),
    (r"^((?:19|20)\d\d-(?:0[1-9]|1[0-2]))$", r"\1-01"),
    (r"^(\d\d?)[-.] ?(\d\d?)[-.] ?(\d{4})", r"\1/\2/\3"),
    (r"^(\d\d)[-.](\d\d)[-.](\d\d)( |$)", r"\1/\2/\3\4"),
    (r"^(\d\d?/\d\d?/)([0-6]\d)( |$)", r"\120\2\3"),
    (r"^(\d\d?/\d\d?/)([7-9]\d)( |$)", r"\119\2\3"),
)


@dataclass
class Dates:
    """A column's distinct texts, before the order of day and month is settled."""

    texts: pa.Array
    iso: np.ndarray
    numeric: np.ndarray

    @property
    def readable(self) -> np.ndarray:
        return self.iso | self.numeric

    @property
    def has_zones(self) -> bool:
        return bool((self.readable & matches(self.texts, rf".*:\d\d(?:\.\d+)?(?: ?[ap]m)?{_ZONE}")).any())

    def evident_day_first(self) -> bool | None:
        """None where no day above 12 shows the order."""
        if not self.numeric.any():
            return None
        above_12 = r"(?:1[3-9]|[23]\d)"
        first, second = (matches(self.texts, p).sum() for p in (rf"{above_12}/.*", rf"\d\d?/{above_12}/.*"))
        return bool(first >= second) if first or second else None

    def values(self, day_first: bool) -> np.ndarray:
        """NaT where a text is no date. Times with a zone become UTC."""
        texts = self.texts
        if self.numeric.any():
            texts = pc.replace_substring_regex(texts, _NUMERIC, r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4")
        shift = np.zeros(len(texts), dtype="timedelta64[h]")
        if matches(texts, ".*[ap]m.*").any():
            shift += 12 * matches(texts, r".*[t ](?:0?\d|1[01]):.*pm.*")
            shift -= 12 * matches(texts, r".*[t ]12:.*am.*")
            texts = pc.replace_substring_regex(texts, " ?[ap]m", "")
        texts = pc.replace_substring_regex(texts, r"(\.\d{6})\d+", r"\1")
        iso = pc.ascii_upper(pc.if_else(self.readable, texts, None)).to_pandas()
        parsed = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)
        return parsed.to_numpy("datetime64[us]") + shift


def find_dates(texts: pa.Array, absent: np.ndarray) -> Dates:
    """`absent` marks the texts that stand for no value."""
    texts = pc.ascii_lower(texts)
    iso = matches(texts, _ISO)
    if (iso | absent).all():
        return Dates(texts, iso, np.zeros_like(iso))
    for pattern, replacement in _REWRITES:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return Dates(texts, matches(texts, _ISO), matches(texts, _NUMERIC))
