"""The best way to split a category column: a branch per value, two subsets, or a scale's two ends."""

from functools import cache

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Rows
from infogain.data.fields import Field
from infogain.information.measures import TIE
from infogain.splits.scope import Scope
from infogain.splits.split import Split

EXHAUSTIVE_LEVELS = 10
_FREE_LABELS = 4  # So many labels off a scale each choose a side. Any more go with the last of them.


LabelSides = tuple[float, np.ndarray, np.ndarray]


def best_grouping(scope: Scope, column: Column) -> LabelSides | None:
    """The gain, the codes present, and each one's branch; None where the column cannot split the node."""
    present, rows, table = _level_table(scope, column)
    if len(present) < 2:
        return None
    if scope.multiway:
        if rows.min() < scope.min_rows or len(present) > scope.max_branches:
            return None
        gain = (scope.mass - scope.local.mass(table.T).sum()) / scope.total
        return float(gain), present, np.arange(len(present))
    if column.field.is_scale:
        sides = scale_sides(column.field, present)
        gains = scope.gains((sides @ table).T, sides @ rows)
        best = _first_best(gains)
        return (
            (float(gains[best]), present, (sides[best] == 0).astype(int)) if gains[best] > -np.inf else None
        )
    orderings = scope.local.orderings(table)
    # A single ordering is exact, unless a floor on rows rules its best cut out.
    if (len(orderings) == 1 and scope.min_rows == 1) or len(present) > EXHAUSTIVE_LEVELS:
        gain, chosen = _by_ordering(scope, rows, table, orderings)
    else:
        gain, chosen = _exhaustively(scope, rows, table)
    return (gain, present, (chosen != chosen[0]).astype(int)) if gain > -np.inf else None


def category_split(scope: Scope, index: int, present: np.ndarray, branches: np.ndarray) -> Split:
    """The split that sends each of the `present` codes down its one of `branches`."""
    if scope.multiway:
        groups = [[code] for code in present.tolist()]
    elif scope.data.schema.fields[index].is_scale:
        groups = scale_groups(scope.data.schema.fields[index], present, branches)
    else:
        groups = [present[branches == side].tolist() for side in (0, 1)]
    return Split(index, tuple(Condition.among(scope.data.schema.fields[index], codes) for codes in groups))


def scale_sides(field: Field, present: np.ndarray) -> np.ndarray:
    """Every way to cut a scale in order, as rows with 1 for each of the `present` codes on the lower side.

    Blanks and labels off the scale, such as "Don't know", may join either side, or be a side by themselves.
    """
    steps = int(np.searchsorted(present, field.on_scale))
    bits = np.minimum(np.arange(len(present) - steps), _FREE_LABELS - 1)
    others = (np.arange(2 ** min(len(bits), _FREE_LABELS))[:, None] >> bits) & 1
    lower = np.tri(steps) if steps else np.empty((1, 0))
    sides = np.hstack([lower.repeat(len(others), axis=0), np.tile(others, (len(lower), 1))])
    return sides[sides.any(axis=1) & ~sides.all(axis=1)]


def scale_groups(field: Field, present: np.ndarray, branches: np.ndarray) -> list[list[int]]:
    """The codes of a cut's two branches. A step that these rows lack goes with the nearest that they have."""
    sides, steps = (
        dict(zip(present.tolist(), branches.tolist(), strict=True)),
        present[present < field.on_scale],
    )
    for code in range(field.on_scale if len(steps) else 0):
        sides[code] = sides[int(steps[np.abs(steps - code).argmin()])]
    return [sorted(code for code, own in sides.items() if own == side) for side in (0, 1)]


def present_codes(column: Column, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The codes that some of `rows` have, and each row's place among those."""
    codes = column.codes[rows]
    if column.size > 4 * len(codes):
        return np.unique(codes, return_inverse=True)
    is_present = np.bincount(codes) > 0
    return np.flatnonzero(is_present), (is_present.cumsum() - 1).take(codes)


def _level_table(scope: Scope, column: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The codes present at the node, with their rows and their table."""
    if column.size > len(scope.y):
        present, places = present_codes(column, scope.rows)
        return present, *scope.tally(places, len(present))
    rows, table = scope.tally_levels(column)
    present = np.flatnonzero(rows)
    return present, rows[present], table[present]


def _first_best(gains: np.ndarray) -> int:
    return int((gains >= gains.max() - TIE).argmax())


@cache
def _subsets(levels: int) -> np.ndarray:
    """Every way to halve the levels, as 0/1 rows."""
    return ((np.arange(1, 2 ** (levels - 1))[:, None] >> np.arange(levels)) & 1).astype(float)


def _exhaustively(scope: Scope, rows: np.ndarray, table: np.ndarray) -> tuple[float, np.ndarray]:
    subsets = _subsets(len(rows))
    gains = scope.gains((subsets @ table).T, subsets @ rows)
    best = _first_best(gains)
    return float(gains[best]), subsets[best] > 0


def _by_ordering(
    scope: Scope, rows: np.ndarray, table: np.ndarray, orderings: list[np.ndarray]
) -> tuple[float, np.ndarray]:
    """Try every cut of each order of the levels."""
    best_gain, chosen = -np.inf, np.zeros(len(rows), dtype=bool)
    for keys in orderings:
        order = np.argsort(keys.round(11), kind="stable")  # Rounded, so that equal keys keep their order.
        gains = scope.gains(table[order].cumsum(axis=0).T, rows[order].cumsum())
        cut = _first_best(gains)
        if gains[cut] > best_gain + TIE:
            best_gain = float(gains[cut])
            chosen[:] = False
            chosen[order[: cut + 1]] = True
    return best_gain, chosen
