"""The nodes that a tree is made of. They hold sums, and no rows."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from infogain.data.conditions import Condition, merged
from infogain.data.dataset import ALL, Dataset, Rows, narrowed
from infogain.information import measures
from infogain.splits import Split

Path = tuple[int, ...]


class Stop(Enum):
    """Why a leaf was not split."""

    PURE = "all its rows have one class"
    LEVEL = "all its rows have one value"
    ALIKE = "no attribute tells its rows apart"
    SMALL = "no split leaves enough rows in every branch"
    DEPTH = "the depth limit allows it no split"
    LEAVES = "the leaf limit leaves no room for its split"
    GAIN = "its best split gains less than the minimum"
    CHANCE = "its rows show no clear sign of a useful split"
    BY_HAND = "it was made a leaf by hand"
    UNTOUCHED = "a change by hand elsewhere did not regrow it"
    PRUNED = "the tree was pruned here"
    UNCONFIRMED = "other rows did not confirm its best split"
    WAITING = "its turn comes at a later step"


@dataclass(frozen=True, eq=False)
class Node:
    """One node of a tree. It hangs on branch number `branch` of its parent's split `via`.

    Its rows are summed three ways: `counts` by rows alone, `totals` by the table's weights, and `weights` by
    those that the fit saw. `estimate` holds the class probabilities or the amount that it predicts, and
    `majority` the index of the class.
    """

    id: int
    n_rows: int
    counts: np.ndarray
    weights: np.ndarray
    totals: np.ndarray
    estimate: np.ndarray
    majority: int
    depth: int = 0
    parent: "Node | None" = field(default=None, repr=False)
    via: Split | None = None
    branch: int = 0

    @property
    def shares(self) -> np.ndarray:
        """Each class's share of the weights that the fit saw."""
        return measures.shares(self.weights)

    def lineage(self) -> list["Node"]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    @property
    def path(self) -> Path:
        """The branches taken from the root. Unlike `id`, it survives a change elsewhere in the tree."""
        return tuple(node.branch for node in self.lineage()[1:])

    def conditions(self) -> tuple[Condition, ...]:
        """What a row must meet to reach this node."""
        return merged(node.via.condition(node.branch) for node in self.lineage() if node.via)

    def rows(self, data: Dataset) -> Rows:
        """The rows of `data` that reach this node."""
        rows: Rows = ALL
        for node in self.lineage():
            if node.via:
                cells = data.columns[node.via.index].cells[rows]
                rows = narrowed(rows, node.via.condition(node.branch).holds(cells))
        return rows
