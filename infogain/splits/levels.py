"""Search many columns of few values in one pass, from their sums by value.

At a small node, a search costs little more than its calls of NumPy, and here the columns share those calls.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from infogain.information.measures import TIE
from infogain.splits.categories import category_split
from infogain.splits.scan import Blanks, number_split, score
from infogain.splits.scope import FEW_LEVELS, Scope
from infogain.splits.split import Offer, Split

SMALL_CELLS = 40_000  # Up to so many rows times columns, one tally of all the columns beats one for each.
_LIGHT = 1e-8
MOST_SUMS = 40_000  # Of all the number columns' values. With more, sorting the node's rows costs less.


class CellLayout:
    """Some columns laid end to end, with a cell for each value and then one for the blanks.

    The first `labelled` are categories. A cell's `slot` is the place of its column.
    """

    def __init__(self, scope: Scope, labelled: list[int], numbers: list[int], is_small: bool) -> None:
        self.indices, self.labelled, self.is_small = labelled + numbers, len(labelled), is_small
        self.columns = [scope.data.columns[index] for index in self.indices]
        sizes = np.array([column.size + 1 for column in self.columns])
        self.starts, self.slots = sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes)
        self.lasts = self.starts + sizes - 1
        self._roots: dict[bool, _Filled] = {}

    def filled(self, scope: Scope) -> "_Filled":
        """The cells that the node's rows fill. The root's are kept for the later rounds of boosting."""
        if not isinstance(scope.rows, slice):
            return _Filled(self, scope, False)
        # Finding the runs pays only over many rounds. Rows too light to matter would make cuts in a run tie.
        joins = scope.is_reweighted and scope.min_rows == 1 and bool(scope.data.classes)
        joins = joins and scope.weights is not None and scope.weights.min() > _LIGHT * scope.total
        if joins not in self._roots:
            self._roots[joins] = _Filled(self, scope, joins)
        return self._roots[joins]


class _Filled:
    """The `cells` of a layout that hold some of a node's rows, and all else that no weight changes.

    A column's cells lie between two of the `edges`. The first `labels` cells are those of categories.
    """

    def __init__(self, layout: CellLayout, scope: Scope, joins_runs: bool) -> None:
        self.layout, width = layout, len(layout.columns)
        if layout.is_small:
            codes = np.array([column.codes[scope.rows] for column in layout.columns])
            self._keys, self._y = (codes + layout.starts[:, None]).ravel(), _repeated(scope.y, width)
            if joins_runs:
                self._keys = _ends_of_runs(layout, self._keys, self._y).take(self._keys)
            repeats = None if scope.repeats is None else _repeated(scope.repeats, width)
            self.rows = np.bincount(self._keys, repeats, len(layout.slots)).astype(np.int64, copy=False)
        else:
            self.rows = np.concatenate([scope.tally_levels(column)[0] for column in layout.columns])
        self.cells = self.rows.nonzero()[0]
        self.slots, self.firsts = layout.slots.take(self.cells), self.cells.searchsorted(layout.starts)
        self.edges = [*self.firsts.tolist(), len(self.cells)]
        self.labels = self.edges[layout.labelled]
        self.blank_rows = self.rows.take(layout.lasts)
        self.blank_rows[: layout.labelled] = 0  # In a category, the blanks are one more label.

    def table(self, scope: Scope) -> np.ndarray:
        """The vector of every cell of the layout, under the node's weights."""
        columns = self.layout.columns
        if not self.layout.is_small:
            return np.concatenate([scope.tally_levels(column)[1] for column in columns])
        weights = None if scope.weights is None else _repeated(scope.weights, len(columns))
        return scope.local.tally(self._y, weights, self._keys, len(self.rows)).astype(float, copy=False)


def _ends_of_runs(layout: CellLayout, keys: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each cell, the last of the run of a number's values that all have the same single class.

    The best cut is never inside such a run (Fayyad and Irani, 1992). A column's first value stays apart,
    since it wins where all cuts tie.
    """
    ends, a_class = np.arange(len(layout.slots)), np.zeros(len(layout.slots), np.intp)
    a_class[keys] = y
    a_class[keys[y != a_class.take(keys)]] = a_class[layout.lasts] = -1  # Mixed, or blank.
    cells = np.bincount(keys).nonzero()[0]
    a_class, slots = a_class.take(cells), layout.slots.take(cells)
    a_class[(slots < layout.labelled) | (np.diff(slots, prepend=-1) > 0)] = -1
    lasts = cells[(a_class < 0) | (np.diff(a_class, append=-1) != 0)]
    ends[cells] = lasts.take(lasts.searchsorted(cells))
    return ends


def _repeated(values: np.ndarray, times: int) -> np.ndarray:
    return values[None].repeat(times, axis=0).ravel()


def search_together(scope: Scope, indices: Sequence[int]) -> dict[int, Offer | None]:
    """The best split, or None, of each of the columns that one pass can settle. The others are left out."""
    is_small = len(scope.y) * len(indices) <= SMALL_CELLS
    known = scope.scratch.layouts if indices is scope.searched else {}
    if is_small not in known:
        known[is_small] = _layout(scope, indices, is_small)
    return dict(_settled(scope, layout)) if (layout := known[is_small]) else {}


def _layout(scope: Scope, indices: Sequence[int], is_small: bool) -> CellLayout | None:
    """A category takes part if its best split is a cut in one order of its labels."""
    columns, local = scope.data.columns, scope.local
    has_one_order = local.measure == "variance" or (local.width == 2 and local.measure != "error")
    few = (at for at in indices if columns[at].kind == "category" and columns[at].size < FEW_LEVELS)
    labelled = [at for at in few if has_one_order and not (scope.multiway or columns[at].field.is_scale)]
    numbers = [at for at in indices if columns[at].kind != "category"]
    if not is_small or sum(columns[at].size for at in numbers) * local.width > MOST_SUMS:
        numbers = []
    return CellLayout(scope, labelled, numbers, is_small) if len(labelled) + len(numbers) > 1 else None


def _settled(scope: Scope, layout: CellLayout) -> Iterator[tuple[int, Offer | None]]:
    """A category is left unsettled by a tie, or if the floor on rows rules out its best cut."""
    filled = layout.filled(scope)
    table, cells, slots, labels = filled.table(scope), filled.cells.copy(), filled.slots, filled.labels
    if labels:  # The keys are rounded, so that equal ones keep their order.
        keys = scope.local.orderings(table.take(cells[:labels], axis=0))[0].round(11)
        cells[:labels] = cells.take(np.lexsort((keys, slots[:labels])))
        if scope.cautious:
            masses = np.bincount(slots[:labels], scope.local.mass(table.take(cells[:labels], axis=0).T))
            each = zip(
                ((scope.mass - masses) / scope.total).tolist(), np.diff(filled.edges).tolist(), strict=False
            )
            scope.by_all_levels.update(zip(layout.indices, each, strict=False))

    left = table.take(cells, axis=0).T.copy()
    left[:, filled.firsts[1:]] -= scope.totals[:, None]  # The running sum then starts again at each column.
    np.add.accumulate(left, axis=1, out=left)
    left_rows = filled.rows.take(cells).cumsum() - slots * scope.n_rows
    scored_rows = left_rows
    if scope.min_rows > 1:
        scored_rows = left_rows.copy()
        scored_rows[:labels] = (left_rows[:labels] < scope.n_rows) * scope.min_rows
    blanks = Blanks(table.take(layout.lasts, axis=0).T * (filled.blank_rows > 0), filled.blank_rows)
    _, _, gains, blanks_left = score(scope, slots, cells, left, scored_rows, blanks)

    tops = np.maximum.reduceat(gains, filled.firsts)
    near = (gains >= tops.take(slots) - 100 * TIE).nonzero()[0]
    spans = [*near.searchsorted(filled.firsts).tolist(), len(near)]
    for slot, (index, top) in enumerate(zip(layout.indices, tops.tolist(), strict=True)):
        cut, start, is_alone = (
            near.item(spans[slot]),
            layout.starts.item(slot),
            spans[slot + 1] == spans[slot] + 1,
        )
        if top == -np.inf:
            yield index, None
        elif slot >= layout.labelled:
            if not is_alone:
                cut += int((gains[cut:] >= top - TIE).argmax())
            code, side = cells.item(cut) - start, blanks_left.item(cut)
            yield index, Offer(index, top, partial(number_split, scope, index, code, side))
        elif is_alone and scope.min_rows <= left_rows.item(cut) <= scope.n_rows - scope.min_rows:
            first, last = filled.edges[slot : slot + 2]
            yield (
                index,
                Offer(index, top, partial(_label_split, scope, index, cells[first:last], start, cut - first)),
            )


def _label_split(scope: Scope, index: int, cells: np.ndarray, start: int, cut: int) -> Split:
    """The split after the place `cut` of a column's ordered `cells`. Its lowest code goes to branch 0."""
    order = cells.argsort()
    is_left = order <= cut
    return category_split(scope, index, cells.take(order) - start, is_left != is_left[0])
