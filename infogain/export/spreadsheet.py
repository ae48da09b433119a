"""CSV that a spreadsheet opens with its text still text."""

import re

import pandas as pd

_FORMULA_START = r"^([=+\-@\t\r])"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Text that would run as a formula gets a leading apostrophe. The BOM tells Excel that this is UTF-8."""
    guarded = frame.set_axis([re.sub(_FORMULA_START, r"'\1", str(name)) for name in frame.columns], axis=1)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            guarded.isetitem(
                place, frame.iloc[:, place].astype("str").str.replace(_FORMULA_START, r"'\1", regex=True)
            )
    return guarded.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
