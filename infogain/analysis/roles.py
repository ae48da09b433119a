"""Size up a table's columns: which is the target, which name the rows, and which are of no use."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.data.columns import encode
from infogain.data.date_parts import repeating_parts
from infogain.data.encoding import MAX_CLASSES
from infogain.data.kinds import Kind, cells_as
from infogain.ranking.flags import identifier_reason

_BARS = 12
_FEW_VALUES = 20
_TARGET_NAME = re.compile(r"class|target|label|y|outcome|response|result", re.IGNORECASE)
_OUTCOME_WORD = re.compile(
    r"churn|surviv|fraud|attrition|species|diagnos|approv|convert|exited|target|label|outcome|^default",
    re.IGNORECASE,
)
_AMOUNT_WORD = re.compile(r"price|wage|salary|income|revenue|sales|spend|cost|profit", re.IGNORECASE)
_UNNAMED = re.compile(r"Column 1|Unnamed: 0|__index_level_0__")


@dataclass(frozen=True)
class Profile:
    """A summary of a column. `bars` sketch its distribution, and `objection` says why it is set aside."""

    name: str
    kind: Kind
    distinct: int
    missing: float
    bars: list[int]
    continuous: bool
    objection: str
    names_rows: bool

    @property
    def can_be_target(self) -> bool:
        return self.continuous or 0 < self.distinct <= MAX_CLASSES


def profile(name: str, series: pd.Series) -> Profile:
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
            halves = values / 2 - values.min() / 2  # Halved, so that the widest range cannot overflow.
            bars = np.bincount(np.minimum(halves / halves.max() * _BARS, _BARS - 1).astype(int))

    identifier = identifier_reason(column)
    if _UNNAMED.fullmatch(name) and column.kind == "number" and (np.diff(column.cells) == 1).all():
        identifier = "It numbers the rows."
    objection = identifier
    if np.count_nonzero(rows) < 2:
        objection = "It is the same in every row." if known else "It is empty."
    elif column.size > max(known / 2, 7) and _is_prose(column.levels[:200]):
        objection, identifier = "It is free text.", ""
    share = 1 - known / len(series)
    return Profile(
        name, column.kind, column.size, share, bars.tolist(), continuous, objection, bool(identifier)
    )


def _is_prose(labels: tuple[object, ...]) -> bool:
    return bool(labels) and sum(len(str(label).split()) for label in labels) >= 5 * len(labels)


def guess_target(profiles: list[Profile]) -> str:
    """A column named like a target; or else the last, where tables tend to keep it, or the nearest fit."""
    possible = [column for column in reversed(profiles) if column.can_be_target]
    usable = [column for column in possible if not column.objection and column.kind != "date"]
    classes = [c for c in usable if 1 < c.distinct <= _FEW_VALUES and not c.continuous]
    last = [column for column in classes if column is profiles[-1]]
    is_place = {"x", "y", "z"} <= {c.name.lower() for c in profiles if c.continuous}
    preferences = (
        [c for c in possible if _TARGET_NAME.fullmatch(c.name) and not (is_place and c.name.lower() == "y")],
        [c for c in last if c.distinct == 2 and _OUTCOME_WORD.search(c.name)],
        [c for c in classes if _OUTCOME_WORD.search(c.name)],
        last,
        [c for c in usable if c is profiles[-1] and _AMOUNT_WORD.search(c.name)],
        [c for c in classes if c.distinct == 2],
        classes,
        usable,
        possible,
        profiles[-1:],
    )
    return next(found for found in preferences if found)[0].name


def dates_with_parts(frame: pd.DataFrame) -> list[str]:
    """The date columns that have a part, such as the weekday, whose cycle repeats."""
    dates = (name for name in frame if frame[name].dtype.kind == "M")
    return [name for name in dates if repeating_parts(cells_as(frame[name], "date"))]
