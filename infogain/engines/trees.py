"""Grow a tree from an engine's sums, in as few passes as can be.

A pass counts the children of every leaf that is waiting to be split. The largest child of each is not
counted at all: it is what the others leave of their parent.
"""

import math
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from infogain.data.conditions import merged
from infogain.data.dataset import ALL, Dataset, Rows
from infogain.data.sums import GroupSums
from infogain.engines.engine import TableChanged
from infogain.engines.rows import SqlRows
from infogain.engines.search import SummedSearch
from infogain.errors import InputError
from infogain.information.objectives import Amounts
from infogain.models.trees.history import Search, Training
from infogain.models.trees.nodes import Node
from infogain.models.trees.settings import TreeSettings
from infogain.splits import Candidate, Scratch, Split

MOST_LEAVES = 1000
_NODES_PER_PASS = 64
_NODES_KEPT = 1000
# A difference of floats is trusted where it is at least this much of what it was taken from.
_LEAST_REMAINDER = 1e-4


class _Family(NamedTuple):
    """The tests of a node and its children. The child `left_over`, if any, is found by subtraction."""

    parent: str
    children: list[str]
    left_over: str = ""


class EngineTraining(Training):
    def __init__(self, data: Dataset, backend: SqlRows, settings: TreeSettings) -> None:
        self.backend = backend
        is_balanced = settings.balanced and not data.schema.is_numeric
        # Growth only hands the weights back, so here they are one for each class.
        balance = 1 / (np.where(data.totals > 0, data.totals, 1) * np.count_nonzero(data.totals))
        super().__init__(data, settings, (lambda: balance) if is_balanced else None)
        # For each growth under way, its leaves whose children have not been counted.
        self._waiting: WeakKeyDictionary[Scratch, dict[Node, Candidate]] = WeakKeyDictionary()
        if self._most_leaves() > MOST_LEAVES:
            raise InputError(
                f"A tree grown in an engine may have {MOST_LEAVES:,} leaves, and nothing holds this one to "
                "that. Give max_leaves, such as 12."
            )

    def _most_leaves(self) -> float:
        settings, data = self.settings, self.backend
        most = min(settings.max_leaves or math.inf, data.n_rows // self.min_rows)
        if most <= MOST_LEAVES:
            return most
        sums = data.by_attribute()
        groups = {field: len(sums[field.name].cells) for field in data.schema.fields}
        is_multiway = settings.branches == "multiway"
        widest = max([2, *(n for field, n in groups.items() if is_multiway and field.kind == "category")])
        depth = min(math.inf if settings.max_depth is None else settings.max_depth, 64)
        return min(most, math.prod(groups.values()), widest**depth)

    def fitted(self, weights: np.ndarray | None) -> np.ndarray:
        return self.backend.totals * (1.0 if weights is None else weights)

    def rows_at(self, node: Node) -> Rows:
        """Always ALL: in an engine, a node's own conditions select its rows."""
        return ALL

    def rows_by_branch(self, split: Split, rows: Rows) -> Callable[[int], Rows]:
        return lambda branch: ALL

    def has_one_amount(self, node: Node, rows: Rows) -> bool:
        return node.n_rows == 1 or self.backend.has_one_amount(self._test(node), node.counts)

    def search(
        self,
        node: Node,
        rows: Rows,
        weights: np.ndarray | None,
        max_branches: float = np.inf,
        scratch: Scratch | None = None,
        min_rows: int | None = None,
    ) -> Search:
        waiting = {} if scratch is None else self._waiting.setdefault(scratch, {})
        sums = self._sums(node, waiting)
        for summed in sums.values():
            self.backend.require_rows(summed, node.counts)
        return SummedSearch(
            self.backend,
            self._test(node),
            sums,
            self.settings,
            1.0 if weights is None else weights,
            min_rows or self.min_rows,
            max_branches,
            node.parent is None,
            lambda winner: waiting.__setitem__(node, winner),
        )

    def _test(self, node: Node) -> str:
        return self.backend.terms.all_of(node.conditions())

    def _sums(self, node: Node, waiting: dict[Node, Candidate]) -> dict[str, GroupSums]:
        if node.parent is None or node.via is None:
            return self.backend.by_attribute()
        winner = waiting.pop(node.parent, None)
        if (sums := self.backend.cached_sums(self._test(node))) is not None:
            return sums
        winner = winner if winner and winner.split is node.via else None
        families = [self._family(node.parent, node.via, winner)]
        for leaf in self._likely(waiting):
            family = self._family(leaf, waiting[leaf].split, waiting[leaf])
            if sum(len(f.children) for f in (*families, family)) <= _NODES_PER_PASS:
                families.append(family)
                del waiting[leaf]
        return self._count(families)[self._test(node)]

    def _likely(self, waiting: dict[Node, Candidate]) -> list[Node]:
        """The leaves whose children may yet be searched, from the likeliest."""
        deepest, sizes = self.settings.max_depth, self.backend.objective.sizes
        open_ = [n for n, c in waiting.items() if not c.barred and (deepest is None or n.depth + 1 < deepest)]
        room = (self.settings.max_leaves or MOST_LEAVES) - max((n.id for n in waiting), default=0) // 2 - 2
        return sorted(open_, key=lambda n: -waiting[n].gain * sizes(n.weights))[: max(room, 0)]

    def _family(self, parent: Node, split: Split, winner: Candidate | None) -> _Family:
        test, above = self._test(parent), parent.conditions()
        children = [self.backend.terms.all_of(merged([*above, condition])) for condition in split.conditions]
        if winner is None:
            return _Family(test, children)
        objective = self.backend.objective
        largest = int(objective.sizes(winner.counts).argmax())
        if self.backend.schema.is_numeric:
            share = min(objective.mass(t[largest]) / t[:, 2].sum() for t in (winner.counts, winner.totals))
        elif self.backend.rows.weight:
            present = winner.counts[largest] > 0
            share = (winner.totals[largest][present] / parent.totals[present]).min()
        else:
            share = 1
        return _Family(test, children, children[largest] if share >= _LEAST_REMAINDER else "")

    def _count(self, families: list[_Family]) -> dict[str, dict[str, GroupSums]]:
        data = self.backend
        parents = {f.parent: sums for f in families if f.left_over and (sums := data.cached_sums(f.parent))}
        found = {test: sums for f in families for test in f.children if (sums := data.cached_sums(test))}
        spared = {*found, *(f.left_over for f in families if f.parent in parents)}
        tests = [test for family in families for test in family.children if test not in spared]
        for first in range(0, len(tests), _NODES_PER_PASS):
            some = tests[first : first + _NODES_PER_PASS]
            found.update(zip(some, data.counted(some), strict=True))
        for parent, children, left_over in families:
            if left_over not in found and parent in parents:
                others = [found[test] for test in children if test != left_over]
                found[left_over] = {
                    n: _subtracted(parents[parent][n], [o[n] for o in others]) for n in data.schema.attributes
                }
        nodes = [key for key, kept in list(data.rows.known.items()) if isinstance(kept, dict)]
        for oldest in nodes[1 : max(len(nodes) - _NODES_KEPT, 1)]:
            data.rows.known.pop(oldest, None)
        data.rows.known.update(found)
        return found


def _subtracted(whole: GroupSums, parts: list[GroupSums]) -> GroupSums:
    """The sums of `whole` without the rows of `parts`."""
    moments = whole.moments.copy()
    for part in parts:
        places = np.minimum(whole.cells.searchsorted(part.cells), len(whole.cells) - 1)
        if not np.array_equal(whole.cells[places], part.cells, equal_nan=True):
            raise TableChanged
        moments[places] -= part.moments
    rows = moments[:, 0, :1] if isinstance(whole.objective, Amounts) else moments[:, 0]
    if (rows < 0).any():
        raise TableChanged
    moments *= (rows > 0)[:, None]  # Rounding would leave a trace of the weights of rows that are gone.
    return GroupSums(whole.objective, whole.cells[rows.any(axis=1)], moments[rows.any(axis=1)])
