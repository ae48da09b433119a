"""A number as a person types it: with either decimal mark, thousands marks or a currency."""

import math

import numpy as np
import pyarrow as pa

from infogain.data.notation.numbers import find_numbers
from infogain.errors import InputError
from infogain.wording import number_text, quoted

_NO_LIMIT = 1e15  # A bound this large only guards against overflow, so it is not worth naming.


def typed_number(typed: str, mark: str, low: float = -math.inf, high: float = math.inf) -> tuple[float, bool]:
    """The typed number, and whether it was ambiguous (as 1,250 is) and so read by the decimal `mark`."""
    found = find_numbers(pa.array([typed.strip()], pa.string()), np.zeros(1, dtype=bool))
    readings = [float(found.values(each)[0]) for each in (mark, "." if mark == "," else ",")]
    if not math.isfinite(readings[0]) or found.bound.any() or found.unit:
        said = f"{quoted(typed)} is not a number." if typed.strip() else "The field is empty."
        raise InputError(f"{said} Write one such as 0.5 or 0,5.")
    if not (allowed := [value for value in readings if low <= value <= high]):
        if high >= _NO_LIMIT and readings[0] < low:
            raise InputError(f"{quoted(typed)} is less than {number_text(low)}.")
        raise InputError(f"{quoted(typed)} is not between {number_text(low)} and {number_text(high)}.")
    return allowed[0], len(set(allowed)) > 1
