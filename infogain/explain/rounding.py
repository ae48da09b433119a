"""Rates and amounts, rounded for a sentence and in the target's own unit."""

import math

import numpy as np
from numpy.typing import ArrayLike

from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.wording import amount_text, rate_text

UNKNOWN = "–"
_SAME = 1e-9  # A smaller share of a value may be rounding error.
_CENTS_SUFFICE = 0.1  # A smaller amount of money, or a smaller difference, needs more digits.


def percent(share: float) -> str:
    """A share as a percentage. Rounding error in a sum of weights does not turn 0% into "<0.1%"."""
    return UNKNOWN if math.isnan(share) else rate_text(round(share, 12) + 0.0)


def amount(value: float, field: Field | None = None, scale: float = 0.0) -> str:
    """An amount with the field's currency or unit, in enough digits to show a difference of `scale`."""
    if math.isnan(value):
        return UNKNOWN
    notation = field.notation if field else None
    if notation and notation.percent:
        return f"{amount(100 * value, scale=100 * scale)}%"
    digits = amount_text(abs(value), scale)
    if notation and len(notation.currencies) == 1:
        (currency,) = notation.currencies
        decimals = len(digits.partition(".")[2])
        size = min(abs(value), scale or math.inf)
        if "e" not in digits and (decimals == 1 or (decimals > 2 and size >= _CENTS_SUFFICE)):
            digits = f"{abs(value):,.2f}"
        digits = f"{digits} {currency}" if currency.isalpha() else currency + digits
    elif notation and notation.unit:
        digits += f" {notation.unit}"
    return f"−{digits}" if value < 0 else digits


def exact(value: float) -> str:
    """A number with all of its digits, as a cut-off or a stake needs."""
    return f"{value + 0.0:,}".removesuffix(".0").replace("-", "−")


def level(value: float, schema: Schema, scale: float = 0.0) -> str:
    """A rate of the event, or an amount of the target."""
    return amount(float(value), schema.outcome, scale) if schema.is_numeric else percent(float(value))


def column_format(values: ArrayLike, decimals: int = 0) -> str:
    """A printf format for a column, with at least `decimals` and enough to tell its values apart."""
    known = np.asarray(values, dtype=float)
    known = known[np.isfinite(known) & (known != 0)]
    if not len(known):
        return f"%,.{decimals}f"
    largest, spread = float(np.abs(known).max()), float(np.ptp(known))
    size = max(float(np.abs(known).min()), largest / 100)
    size = min(size, spread) if spread > _SAME * largest else size
    if not 1e-6 < largest < 1e15:
        return f"%.{2 + math.ceil(math.log10(largest / size))}e"
    return f"%,.{max(2 - math.floor(math.log10(size)), decimals)}f"
