"""The target of an analysis that names none and does not ask: an old stored table's, or a link's.

These have to open on the column that they always did, so the rule never changes.
"""

import re

from infogain.analysis.roles import Profile

_TARGET_NAME = re.compile(r"class|target|label|y|outcome|response|result", re.IGNORECASE)
_OUTCOME_WORD = re.compile(
    r"churn|surviv|fraud|attrition|species|diagnos|approv|convert|exited|target|label|outcome|^default",
    re.IGNORECASE,
)
_AMOUNT_WORD = re.compile(r"price|wage|salary|income|revenue|sales|spend|cost|profit", re.IGNORECASE)


def legacy_target(profiles: list[Profile]) -> str:
    """A column named like a target; or else the last, where tables tend to keep it, or the nearest fit."""
    possible = [column for column in reversed(profiles) if column.can_be_target]
    usable = [column for column in possible if not column.objection and column.kind != "date"]
    classes = [c for c in usable if 1 < c.distinct <= 20 and not c.continuous]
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
