"""Rates and amounts, rounded for a sentence and in the target's own unit."""

import math

import numpy as np
from numpy.typing import ArrayLike

from infogain.data.fields import Field
from infogain.data.phrases import with_unit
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
    times = _times(field)
    digits = amount_text(times * abs(value), times * scale)
    if notation and len(notation.currencies) == 1 and not notation.percent:
        decimals = len(digits.partition(".")[2])
        size = min(abs(value), scale or math.inf)
        if "e" not in digits and (decimals == 1 or (decimals > 2 and size >= _CENTS_SUFFICE)):
            digits = f"{abs(value):,.2f}"
    return ("−" if value < 0 and digits != "0" else "") + with_unit(digits, field)


def _times(field: Field | None) -> int:
    return 100 if field and field.notation and field.notation.percent else 1


def denoised(values: ArrayLike, scale: float) -> np.ndarray:
    """The values, with 0 for any that is only the rounding error of sums as large as `scale`."""
    return np.where(np.abs(values) <= 1e-12 * scale, 0.0, values)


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


def amount_column(values: ArrayLike, field: Field) -> tuple[np.ndarray, str]:
    """A grid's column of amounts, and the printf format that gives them one unit and even decimals."""
    shown, digits = _evenly(values, field)
    before, _, after = with_unit("\0", field).replace("%", "%%").partition("\0")
    return shown, before + digits + after


def amounts(values: ArrayLike, field: Field) -> list[str]:
    """Amounts as texts, with the field's unit and even decimals."""
    shown, digits = _evenly(values, field)
    return [
        UNKNOWN if math.isnan(value) else "−" * (value < 0) + with_unit(format(abs(value), digits[1:]), field)
        for value in shown.tolist()
    ]


def _evenly(values: ArrayLike, field: Field) -> tuple[np.ndarray, str]:
    """The values as the file writes them, with 0 for any that rounds to it, and their `column_format`."""
    shown = _times(field) * np.asarray(values, dtype=float)
    digits = column_format(shown)
    if digits == "%,.1f" and field.notation and field.notation.currencies:
        digits = "%,.2f"
    is_zero = [not format(abs(value), digits[1:]).strip("0.") for value in shown.tolist()]
    return np.where(is_zero, 0.0, shown), digits
