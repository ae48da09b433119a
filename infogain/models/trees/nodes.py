"""The frozen records of a tree's growth."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from infogain.data.conditions import Condition, merged
from infogain.data.dataset import Dataset
from infogain.information.measures import majority
from infogain.models.trees.settings import TreeSettings
from infogain.splits import ALL, Candidate, Rows, Scope, Split, all_candidates, narrowed

Path = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Node:
    """Rows (`counts`) and `weights` by class. It hangs on `branch` of its parent's split `via`."""

    id: int
    counts: np.ndarray
    weights: np.ndarray
    depth: int = 0
    parent: "Node | None" = field(default=None, repr=False)
    via: Split | None = None
    branch: int = 0

    @property
    def n_rows(self) -> int:
        return int(self.counts.sum())

    @property
    def shares(self) -> np.ndarray:
        return self.weights / self.weights.sum()

    @cached_property
    def majority(self) -> int:
        return int(majority(self.shares))

    def lineage(self) -> list["Node"]:
        """From the root down to this node."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    @property
    def path(self) -> Path:
        """The branches taken from the root. Unlike `id`, it survives a change elsewhere in the tree."""
        return tuple(node.branch for node in self.lineage()[1:])

    def conditions(self) -> tuple[Condition, ...]:
        return merged(node.via.condition(node.branch) for node in self.lineage() if node.via)

    def rows(self, data: Dataset) -> Rows:
        """The rows of `data` that reach this node."""
        rows: Rows = ALL
        for node in self.lineage():
            if node.via:
                rows = narrowed(rows, node.via.route(data.columns[node.via.index].cells[rows]) == node.branch)
        return rows


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """What a tree was grown from. `weights` is a call, so that a boosted learner need not store its own."""

    data: Dataset
    settings: TreeSettings
    weights: Callable[[], np.ndarray] | None = None

    def row_weights(self) -> np.ndarray | None:
        return self.weights() if self.weights else None

    def scope(
        self, node: Node, rows: Rows, weights: np.ndarray | None, max_branches: float = np.inf
    ) -> Scope:
        return Scope(
            self.data,
            rows,
            weights,
            self.settings.criterion,
            multiway=self.settings.branches == "multiway",
            min_rows=self.settings.min_leaf_rows,
            max_branches=max_branches,
            totals=node.weights,
        )

    def candidates(self, node: Node, max_branches: float = np.inf) -> tuple[Candidate, ...]:
        return all_candidates(self.scope(node, node.rows(self.data), self.row_weights(), max_branches))


@dataclass(frozen=True, eq=False)
class Step:
    """One split. `calculations` counts the gains compared for it, and `children` are the new nodes' ids."""

    node: Node
    winner: Candidate
    children: range
    calculations: int
    training: Training = field(repr=False)
    max_branches: float = np.inf
    forced: bool = False

    @property
    def split(self) -> Split:
        return self.winner.split

    @property
    def attribute(self) -> str:
        return self.winner.attribute

    @property
    def gain(self) -> float:
        return self.winner.gain

    @cached_property
    def candidates(self) -> tuple[Candidate, ...]:
        """Each attribute's best split of the node, the winner first. Worked out when first asked for."""
        return self.training.candidates(self.node, self.max_branches)
