"""Columns that only name their rows."""

import re

import numpy as np

from infogain.data.fields import Field

_NUMBERED_NAME = re.compile(
    r"(?i:((^|[\W_])(id|key|uuid|index|no|nr|number|row|rowid)|nummer)[\W_]*$|^id[\W_])"
    r"|[a-z](I[dD]|Nr|No|Key|Number)\.?$|^#$"
)
_NEARLY_ALL = 0.9


def why_identifier(field: Field, values: np.ndarray, rows: int, estimate: int = 0) -> str:
    """Why a column is an identifier, or empty if it is none. Distinct measurements are none.

    `values` are its distinct values, rising, in `rows` filled rows. Binned ones come with an `estimate` of
    their number.
    """
    distinct = estimate or len(values)
    if rows < 8 or distinct < _NEARLY_ALL * rows or field.part:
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
    return "It numbers the rows." if is_run and distinct == rows and rows >= 20 else ""
