"""Size up a table's columns: what each holds, which name the rows, and which are of no use."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.data.columns import Column, encode
from infogain.data.date_parts import repeating_parts
from infogain.data.encoding import MAX_CLASSES
from infogain.data.kinds import Kind, cells_as
from infogain.data.value_sums import values_of
from infogain.progress import checkpoint_for
from infogain.ranking.flags import identifier_reason
from infogain.ranking.identifiers import LOOKS_LIKE_CODES
from infogain.wording import label_text

_BARS = 12
_FEW_VALUES = 20
_UNNAMED = re.compile(r"Column 1|Unnamed: 0|__index_level_0__")


@dataclass(frozen=True)
class Profile:
    """A summary of a column. `bars` sketch its distribution, and `objection` says why it is set aside.

    A column that `names_rows` has no objection if it only looks like codes: it is set aside where the
    analysis screens. `commonest` has up to three values with their shares of the filled rows.
    """

    name: str
    kind: Kind
    distinct: int
    missing: float
    bars: list[int]
    continuous: bool
    objection: str
    names_rows: bool
    commonest: tuple[tuple[str, float], ...]

    @property
    def can_be_target(self) -> bool:
        return self.continuous or 0 < self.distinct <= MAX_CLASSES


def profile(name: str, series: pd.Series) -> Profile:
    return _of_measurements(name, series) or _of_any(name, series)


def _of_measurements(name: str, series: pd.Series) -> Profile | None:
    """The profile of many different decimals, which need no encoding for it. None for any other column."""
    if series.dtype != np.float64 or _UNNAMED.fullmatch(name):
        return None
    checkpoint_for(3, len(series))
    values = np.sort(series.to_numpy())
    values = values[: values.searchsorted(np.nan)]
    distinct = int(np.count_nonzero(values[1:] != values[:-1])) + 1
    if distinct <= _FEW_VALUES or np.isinf(values[[0, -1]]).any() or (values == np.floor(values)).all():
        return None
    missing = 1 - len(values) / len(series)
    return Profile(name, "number", distinct, missing, _histogram(values).tolist(), True, "", False, ())


def _histogram(values: np.ndarray) -> np.ndarray:
    halves = values / 2 - values.min() / 2  # Halved, so that the widest range cannot overflow.
    return np.bincount(np.minimum(halves / halves.max() * _BARS, _BARS - 1).astype(int))


def _of_any(name: str, series: pd.Series) -> Profile:
    column = encode(name, series)
    rows = np.bincount(column.codes, minlength=column.size + 1)
    known, bars, continuous = len(series) - int(rows[-1]), rows[:-1], False
    if column.kind == "category":
        bars = np.sort(bars)[::-1][:_BARS]
    elif column.size > 1:
        values = column.cells[column.codes < column.size]
        measured = column.kind == "date" or bool((values != np.round(values)).any())
        continuous = column.size > _FEW_VALUES or (column.size > 6 and (measured or column.size > known / 2))
        if column.size > _BARS:
            bars = _histogram(values)

    identifier = identifier_reason(column)
    if _UNNAMED.fullmatch(name) and column.kind == "number" and (np.diff(column.cells) == 1).all():
        identifier = "It numbers the rows."
    objection = "" if identifier == LOOKS_LIKE_CODES else identifier
    if np.count_nonzero(rows) < 2:
        objection = "It is the same in every row." if known else "It is empty."
    elif column.size > max(known / 2, 7) and _is_prose(column.levels[:200]):
        objection, identifier = "It is free text.", ""
    share, commonest = 1 - known / len(series), () if continuous else _commonest(column, rows[:-1])
    return Profile(
        name,
        column.kind,
        column.size,
        share,
        bars.tolist(),
        continuous,
        objection,
        bool(identifier),
        commonest,
    )


def _commonest(column: Column, rows: np.ndarray) -> tuple[tuple[str, float], ...]:
    if column.kind not in ("category", "number"):
        return ()
    values = (
        column.levels if column.kind == "category" else values_of(column, np.arange(column.size)).tolist()
    )
    codes = np.argsort(-rows, kind="stable")[:3].tolist()
    return tuple((label_text(values[code]), float(rows[code] / rows.sum())) for code in codes if rows[code])


def _is_prose(labels: tuple[object, ...]) -> bool:
    return bool(labels) and sum(len(str(label).split()) for label in labels) >= 5 * len(labels)


def dates_with_parts(frame: pd.DataFrame) -> list[str]:
    """The date columns that have a part, such as the weekday, whose cycle repeats."""
    dates = (name for name, dtype in frame.dtypes.items() if dtype.kind == "M")
    return [name for name in dates if repeating_parts(cells_as(frame[name], "date"))]
