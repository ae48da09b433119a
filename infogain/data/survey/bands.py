"""Put bands such as "Under 18", "18-24" and "65+" in order."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_DAYS = {"minute": 1 / 1440, "min": 1 / 1440, "hour": 1 / 24, "hr": 1 / 24, "day": 1, "week": 7}
_DAYS |= {"month": 30, "year": 360, "yr": 360}  # So that 12 months are exactly a year.
_AMOUNT = r"[$€£¥₹]? ?(\d+(?:[.,]\d+)*) ?(k|m\b)? ?([$€£%]|(?!to\b|or\b|and\b|plus\b)[a-z]+)?"
_BETWEEN = re.compile(rf"(?:between |from )?{_AMOUNT} ?(?:-|–|—|to|and) ?(?:under |less than )?{_AMOUNT}")
_BELOW = re.compile(
    rf"(?:<=?|≤|under|below|up to|(?:less|fewer|younger) than) ?{_AMOUNT}"
    rf"|{_AMOUNT} (?:or|and) (?:less|fewer|under|below|younger)"
)
_ABOVE = re.compile(
    rf"(?:>=?|≥|over|above|at least|(?:more|greater|older) than) ?{_AMOUNT}"
    rf"|{_AMOUNT} ?(?:\+|plus|(?:or|and) (?:more|over|above|older|up))(?: ([a-z]+))?"
)


class _Band(NamedTuple):
    low: float
    high: float
    unit: str


def _value(digits: str, size: str | None, unit: str | None) -> float:
    """The amount, in days if its unit is one of time. A mark before three digits groups thousands."""
    plain = re.sub(r"(?<!^0)[.,](?=\d{3}(?!\d))", "", digits).replace(",", ".")
    number = float(plain) if plain.count(".") < 2 else math.nan
    return number * {"k": 1e3, "m": 1e6}.get(size or "", 1) * _DAYS.get((unit or "").removesuffix("s"), 1)


def _band(label: str) -> _Band | None:
    text = re.sub(r"^aged? | old$| a year$| per year$", "", " ".join(label.lower().split()))
    if text == "none":
        return _Band(0, 0, "")
    if found := _BETWEEN.fullmatch(text):
        low, low_size, low_unit, high, size, unit = found.groups()
        top = _value(high, size, unit)
        bottom = _value(low, low_size or size, low_unit or unit)  # As in "10-20k", but not in "500-1k".
        bottom = bottom if bottom < top else _value(low, low_size, low_unit or unit)
        return _Band(bottom, top, unit or "") if bottom < top else None
    for pattern in _BELOW, _ABOVE:
        if found := pattern.fullmatch(text):
            digits, size, unit, *later = found.groups()[0 if found[1] else 3 :]
            unit = unit or (later[-1] if later else None)
            end = _value(digits, size, unit)
            return (
                _Band(-math.inf, end, unit or "") if pattern is _BELOW else _Band(end, math.inf, unit or "")
            )
    if found := re.fullmatch(_AMOUNT, text):
        return _Band(value := _value(*found.groups()), value, found[3] or "")
    return None


def band_order(labels: Sequence[str]) -> tuple[str, ...]:
    """The labels from lowest to highest. Empty unless they are bands in one unit that do not overlap."""
    bands = {label: band for label in labels if (band := _band(label))}
    units = {band.unit.removesuffix("s") for band in bands.values()} - {""}
    has_range = any(band.low < band.high for band in bands.values())
    if len(bands) < len(labels) or not has_range or (len(units) > 1 and not units <= _DAYS.keys()):
        return ()
    # "None" comes before "Less than 5", whose low end is open.
    order = sorted(labels, key=lambda label: (bands[label].high, bands[label].low))
    for lower, upper in pairwise(bands[label] for label in order):
        if not (lower.high <= upper.low or (lower.high == 0 and upper.low == -math.inf)):
            return ()
    return tuple(order)
