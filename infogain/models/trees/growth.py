"""Grow a tree best first, a recorded step at a time."""

import heapq
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset, require_dataset
from infogain.information.measures import TIE, Criterion
from infogain.models.trees.nodes import Node, Step, Training
from infogain.models.trees.settings import Branches, TreeSettings
from infogain.models.trees.tree import Stop, Tree
from infogain.progress import Progress
from infogain.splits import ALL, Candidate, Rows, Scope, best_split, narrowed


class _Waiting(NamedTuple):
    priority: tuple[float, int, int]
    node: Node
    rows: Rows
    winner: Candidate
    calculations: int
    max_branches: float


class Grower:
    """A tree under construction. `offer` queues a leaf's best split, and `run` works through the queue."""

    def __init__(self, training: Training, weights: np.ndarray | None) -> None:
        data = training.data
        totals = data.class_counts if weights is None else np.bincount(data.y, weights, len(data.classes))
        self.training, self.settings, self.weights = training, training.settings, weights
        self.nodes = [Node(0, data.class_counts, totals.astype(float))]
        self.steps: list[Step] = []
        self.stops: dict[int, Stop] = {}
        self._queue: list[_Waiting] = []
        self._total_weight = float(totals.sum())

    @property
    def room(self) -> float:
        """How many branches the next split may have."""
        return (self.settings.max_leaves or np.inf) - (len(self.nodes) - len(self.steps)) + 1

    def scope(self, node: Node, rows: Rows, max_branches: float = np.inf) -> Scope:
        return self.training.scope(node, rows, self.weights, max_branches)

    def _stop_without_search(self, node: Node) -> Stop | None:
        if np.count_nonzero(node.counts) < 2:
            return Stop.PURE
        if self.settings.max_depth is not None and node.depth >= self.settings.max_depth:
            return Stop.DEPTH
        if node.n_rows < 2 * self.settings.min_leaf_rows:
            return Stop.SMALL
        return Stop.LEAVES if self.room < 2 else None

    def offer(self, node: Node, rows: Rows, max_branches: float = np.inf) -> None:
        if stop := self._stop_without_search(node):
            self.stops[node.id] = stop
            return
        winner, calculations = best_split(self.scope(node, rows, max_branches))
        if winner is None:
            unsplittable = Stop.SMALL if self.settings.min_leaf_rows > 1 else Stop.ALIKE
            self.stops[node.id] = Stop.LEAVES if max_branches < np.inf else unsplittable
        elif winner.gain < self.settings.min_gain - TIE:
            self.stops[node.id] = Stop.GAIN
        else:
            removed = winner.gain * node.weights.sum() / self._total_weight
            # Rounded, so that the order of the rows cannot decide between equally good nodes.
            priority = (-float(f"{removed:.9g}"), winner.split.index, node.id)
            heapq.heappush(self._queue, _Waiting(priority, node, rows, winner, calculations, max_branches))

    def split(
        self,
        node: Node,
        winner: Candidate,
        calculations: int,
        max_branches: float = np.inf,
        forced: bool = False,
    ) -> list[Node]:
        ids = range(len(self.nodes), len(self.nodes) + winner.split.n_branches)
        children = [
            Node(
                id_, winner.counts[branch], winner.weights[branch], node.depth + 1, node, winner.split, branch
            )
            for branch, id_ in enumerate(ids)
        ]
        self.nodes.extend(children)
        self.steps.append(Step(node, winner, ids, calculations, self.training, max_branches, forced))
        return children

    def offer_children(self, children: list[Node], rows: Rows) -> None:
        branches = None
        for child in children:
            if stop := self._stop_without_search(child):
                self.stops[child.id] = stop
            elif child.via:
                if branches is None:
                    branches = child.via.route(child.via.column.cells[rows])
                self.offer(child, narrowed(rows, branches == child.branch))

    def run(self, progress: Progress | None = None) -> Tree:
        while self._queue:
            _, node, rows, winner, calculations, max_branches = heapq.heappop(self._queue)
            if winner.split.n_branches > self.room:
                self.offer(node, rows, self.room)
                continue
            self.offer_children(self.split(node, winner, calculations, max_branches), rows)
            if progress:
                leaves = len(self.nodes) - len(self.steps)
                progress(leaves / (self.settings.max_leaves or leaves + 4 * len(self._queue)))
        return Tree(self.training, tuple(self.nodes), tuple(self.steps), self.stops)


def grow(training: Training, weights: np.ndarray | None, progress: Progress | None = None) -> Tree:
    grower = Grower(training, weights)
    grower.offer(grower.nodes[0], ALL)
    return grower.run(progress)


def grow_with(data: Dataset, settings: TreeSettings, progress: Progress | None = None) -> Tree:
    require_dataset(data)
    training = Training(data, settings, data.balanced_weights if settings.balanced else None)
    return grow(training, training.row_weights(), progress)


def grow_tree(
    data: Dataset,
    criterion: Criterion = "entropy",
    branches: Branches = "multiway",
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_leaf_rows: int = 1,
    min_gain: float = 0.0,
    balanced: bool = False,
) -> Tree:
    """Grow a tree, always splitting the leaf whose best split removes the most weighted impurity.

    Every branch keeps at least `min_leaf_rows` rows. `balanced` gives each class the same total weight.
    """
    settings = TreeSettings(criterion, branches, max_depth, max_leaves, min_leaf_rows, min_gain, balanced)
    return grow_with(data, settings)
