"""Columns that only name their rows."""

import re

import numpy as np

from infogain.data.fields import Field

_NUMBERED_NAME = re.compile(
    r"(?i:((^|[\W_])(id|key|uuid|index|no|nr|number|row|rowid)|nummer)[\W_]*$|^id[\W_])"
    r"|[a-z](I[dD]|Nr|No|Key|Number)\.?$|^#$"
)
_CODED_NAME = re.compile(
    r"(?i:(num|nbr|code|(^|[\W_])(ref|acct|account|sku|ean|isbn|phone|serial))[\W_]*$"
    r"|^(client|customer|cust|member|user|patient|employee|emp|order|invoice|policy|account|loan|case|ticket)"
    r"(id|no|nr|number)?$)"
)
_AMOUNT_NAME = re.compile(r"amount|total|price|value|sales|revenue|volume|population|date|time", re.I)
_NEARLY_ALL = 0.9

LOOKS_LIKE_CODES = "Its whole numbers nearly all differ and look like codes, so it probably names rows."


def is_named_as_identifier(name: str) -> bool:
    return bool(_NUMBERED_NAME.search(name) or _CODED_NAME.search(name))


def why_identifier(field: Field, values: np.ndarray, rows: int, estimate: int = 0) -> str:
    """Why a column is an identifier, or empty if it is none. Distinct measurements are none.

    `values` are its distinct values, rising, in `rows` filled rows. Binned ones come with an `estimate` of
    their number.
    """
    distinct = estimate or len(values)
    if rows < 8 or distinct < _NEARLY_ALL * rows or field.derived or field.is_scale:
        return ""
    if field.kind == "category":
        many = f"about {distinct:,}" if estimate else f"{distinct:,}"
        return f"It has {many} different values in {rows:,} rows, so it names rows and predicts nothing."
    if not field.whole:
        return ""
    if _NUMBERED_NAME.search(field.name):
        return "Its name and its nearly all different whole numbers mark it as an identifier."
    # A few gaps are left by rows that were deleted, or that have no target.
    is_run = values[-1] / 2 - values[0] / 2 < rows / _NEARLY_ALL / 2
    if rows < 20:
        return ""
    if is_run and distinct == rows:
        return "It numbers the rows."
    is_named = _CODED_NAME.search(field.name) and values[0] >= 0
    return LOOKS_LIKE_CODES if is_named or (distinct == rows and _are_long_codes(field, values)) else ""


def _are_long_codes(field: Field, values: np.ndarray) -> bool:
    """Whether all have the same eight digits or more, and lie closer together than amounts would."""
    low, high = float(values[0]), float(values[-1])
    # Seconds and milliseconds since 1970 look the same, but tell the time.
    is_clock = any(9e8 * scale < low and high < 2.2e9 * scale for scale in (1, 1000))
    is_narrow = low >= 1e7 and high < 1.25 * low and len(f"{low:.0f}") == len(f"{high:.0f}")
    return is_narrow and not is_clock and not _AMOUNT_NAME.search(field.name)
