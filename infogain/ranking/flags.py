"""Reasons to distrust a column's place in the ranking."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.information import measures
from infogain.ranking.chance import luck_margin
from infogain.ranking.grouping import Grouping
from infogain.wording import quoted

Flag = Literal["identifier", "leak", "duplicate", "constant", "chance"]

FLAG_TITLES: dict[Flag, str] = {
    "identifier": "identifier",
    "leak": "possible leak",
    "duplicate": "duplicate",
    "constant": "constant",
    "chance": "no better than chance",
}
# In a smaller table, coincidences are too common for leaks and luck to be told from the truth.
ENOUGH_ROWS = 50
_NUMBERED_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|uuid|index|no|nr|number|row|rowid)[\W_]*$|^id[\W_])|[a-z]I[dD]$|^#$"
)


def identifier_reason(column: Column) -> str:
    """Why a column only names its rows; empty where it does more. Distinct measurements are no identifier."""
    if column.kind == "date" or (column.cells[:100] % 1 > 0).any():
        return ""
    known = column.codes < column.size
    rows, distinct = int(known.sum()), np.count_nonzero(np.bincount(column.codes[known]))
    if rows < 8 or distinct < 0.9 * rows:
        return ""
    if column.kind == "category":
        return (
            f"It has {distinct:,} different values in {rows:,} rows, so it names rows and predicts nothing."
        )
    values = column.cells[known]
    if (values != np.round(values)).any():
        return ""
    if _NUMBERED_NAME.search(column.name):
        return "Its name and its nearly all different whole numbers mark it as an identifier."
    counts_rows = distinct == rows == len(known) and values.min() in (0, 1) and np.ptp(values) == rows - 1
    return "It numbers the rows." if counts_rows and rows >= 20 else ""


def find_flags(data: Dataset, groupings: Sequence[Grouping]) -> list[dict[Flag, str]]:
    """For each column, its flags and the sentence that explains each."""
    found: list[dict[Flag, str]] = [{} for _ in groupings]
    for flags, column in zip(found, data.columns, strict=True):
        if column.codes.min() == column.codes.max():
            flags["constant"] = "It is the same in every row, so it tells nothing."
        elif reason := identifier_reason(column):
            flags["identifier"] = reason
    varied = [index for index, flags in enumerate(found) if not flags]
    for later, earlier in _duplicates(data, varied).items():
        found[later]["duplicate"] = (
            f"It says the same as {quoted(data.attributes[earlier])}, in other words or units."
        )
    if len(data) < ENOUGH_ROWS or np.count_nonzero(data.class_counts) < 2:
        return found
    entropy = measures.entropy(data.class_counts)
    beyond = {i: measures.gain(groupings[i].table, "entropy") - groupings[i].chance for i in varied}
    shares = {i: beyond[i] / max(entropy - groupings[i].chance, 1e-9) for i in varied}
    honest_best = max((share for share in shares.values() if share < 0.7), default=1.0)
    for index in varied:
        grouping = groupings[index]
        if beyond[index] <= luck_margin(grouping.table, len(grouping.cuts)):
            found[index]["chance"] = "A column of random values, grouped like this one, could gain as much."
        elif reason := _leak_reason(data, grouping, shares[index], honest_best):
            found[index]["leak"] = f"{reason} Check that it is known before the outcome."
    return found


def _leak_reason(data: Dataset, grouping: Grouping, share: float, honest_best: float) -> str:
    column = grouping.column
    if column.has_blanks:
        table = data.tally(column.codes == column.size, 2, slice(None))
        blank_share = measures.gain(table, "entropy") / measures.entropy(data.class_counts)
        # Filled in only for one outcome, as a cancellation date is.
        filled = table[0]
        one_outcome = filled.max() >= max(0.99 * filled.sum(), 20) and blank_share >= 0.25
        if blank_share >= 0.7 or one_outcome:
            return f"Whether it is blank alone gives away {blank_share:.0%} of the target's entropy."
    if share >= 0.98:
        return "It gives the target away almost entirely."
    if share >= 0.7 and share >= 3 * honest_best:
        return f"It explains {share:.0%} of the target's entropy, far more than the ordinary columns."
    return ""


def _duplicates(data: Dataset, indices: list[int]) -> dict[int, int]:
    """Columns that repeat an earlier one: the same groups of rows, and for two numbers the same order."""
    if len(data) < 20:
        return {}
    earlier: dict[bytes, list[int]] = {}
    repeats = {}
    for index in indices:
        # Columns are compared in full only where their first rows already agree.
        head = np.unique(data.columns[index].codes[:256], return_inverse=True)[1]
        rises = np.sign(np.diff(head))
        all_distinct = head.max() == len(head) - 1
        key = (rises * rises[0]).tobytes() if all_distinct else _first_rows(head).tobytes()
        alike = earlier.setdefault(key, [])
        twin = next((other for other in alike[:20] if _same(data.columns[other], data.columns[index])), None)
        if twin is None:
            alike.append(index)
        else:
            repeats[index] = twin
    return repeats


def _first_rows(codes: np.ndarray) -> np.ndarray:
    """For each row, the first row with the same value: a partition, whatever its labels."""
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return first[inverse]


def _same(a: Column, b: Column) -> bool:
    if not np.array_equal(_first_rows(a.codes), _first_rows(b.codes)):
        return False
    if "category" in (a.kind, b.kind):
        return True
    known = (a.codes < a.size) & (b.codes < b.size)
    steps = np.diff(b.codes[known][np.argsort(a.codes[known])])
    return bool((steps >= 0).all() or (steps <= 0).all())
