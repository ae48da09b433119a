"""Find numbers that stand for "not known" or "refused", such as 999 among ages."""

import re

import numpy as np
import pandas as pd

from infogain.wording import number_text

_CODE = re.compile(r"-?(9{2,}(\.9+)?|9+[5-8]|8{2,}|7{2,}|6{3,})|[789]|-[1-9]")
_MOST_CODES, _LEAST_ROWS, _LEAST_VALUES = 4, 3, 3


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(number_text(value)))


def likely_codes(values: np.ndarray) -> tuple[float, ...]:
    """The values that look like codes: made of nines or the like, repeated, and far from all the others."""
    if not len(values) or not any(_is_code(float(end.reduce(values))) for end in (np.fmin, np.fmax)):
        return ()
    counts = pd.Series(values, copy=False).value_counts(sort=False).sort_index()
    distinct, rows = counts.index.to_numpy(), counts.to_numpy()
    low = _run(distinct[distinct < 0], len(distinct))
    high = _run(distinct[distinct > 0][::-1], len(distinct) - low)
    found: list[float] = []
    for count in range(high, 0, -1):
        if _stand_apart(distinct[low:], rows[low:], count):
            found, distinct, rows = distinct[-count:].tolist(), distinct[:-count], rows[:-count]
            break
    for count in range(low, 0, -1):
        is_only_negative = distinct[count] >= 0 and len(distinct) - count > 2 * _LEAST_VALUES
        # A -1 among counts is near them, and shows itself by its many rows or by the missing 0.
        stands_out = distinct[count] > 0 or rows[:count].sum() > 2 * rows[count]
        is_lone = is_only_negative and stands_out and rows[:count].min() >= _LEAST_ROWS and count < 3
        if is_lone or (distinct[0] <= -7 and _stand_apart(-distinct[::-1], rows[::-1], count)):
            found += distinct[:count].tolist()
            break
    return tuple(sorted(map(float, found)))


def _run(outermost: np.ndarray, total: int) -> int:
    """How many of the first values are spelled as codes, leaving enough of the `total` to be real."""
    some = outermost[: max(min(_MOST_CODES, total - _LEAST_VALUES + 1), 0)].tolist()
    return next((at for at, value in enumerate(some) if not _is_code(value)), len(some))


def _stand_apart(rising: np.ndarray, rows: np.ndarray, count: int) -> bool:
    """Whether the last `count` values lie far above the others, and are too common to be outliers."""
    real, nearest = rising[:-count], float(rising[-count])
    if len(real) < 2 or nearest - real[-1] < max((real[-1] - real[0]) / 2, 2.5):
        return False
    if np.mean(np.abs(real) % 10 >= 9) > 0.5:  # Prices such as 199, 499 and 999.
        return False
    if abs(nearest) < 77:  # One digit is a code only beside a short scale.
        return bool(
            len(real) >= _LEAST_VALUES and rows[-count:].sum() >= _LEAST_ROWS and (real % 1 == 0).all()
        )
    return bool(rows[-count:].sum() >= (_LEAST_ROWS if nearest < 5 * abs(real[-1]) else 2))
