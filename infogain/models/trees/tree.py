"""A grown decision tree."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from infogain.data.columns import UNSEEN
from infogain.data.conditions import Condition
from infogain.models.model import Cells, Model
from infogain.models.trees.nodes import Node, Path, Step, Training
from infogain.splits import ALL, Rows

if TYPE_CHECKING:
    from infogain.models.sql import SqlWriter


class Stop(Enum):
    """Why a leaf was not split."""

    PURE = "all its rows have one class"
    ALIKE = "no attribute tells its rows apart"
    SMALL = "no split leaves enough rows in every branch"
    DEPTH = "it is at the depth limit"
    LEAVES = "the leaf limit leaves no room for its split"
    GAIN = "its best split gains less than the minimum"
    BY_HAND = "it was made a leaf by hand"
    PRUNED = "the tree was pruned here"
    WAITING = "its turn comes at a later step"


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Model):
    """Nodes are numbered in the order in which the steps made them."""

    training: Training
    nodes: tuple[Node, ...]
    steps: tuple[Step, ...]
    stops: Mapping[int, Stop]

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", self.training.data)

    def __repr__(self) -> str:
        return f"Tree({self.n_leaves} leaves, depth {self.depth}, target={self.data.target!r})"

    @property
    def n_leaves(self) -> int:
        return len(self.nodes) - len(self.steps)

    @property
    def depth(self) -> int:
        return max(node.depth for node in self.nodes)

    @cached_property
    def step_at(self) -> dict[int, Step]:
        """The step that split each inner node, by the node's id."""
        return {step.node.id: step for step in self.steps}

    @cached_property
    def used(self) -> tuple[int, ...]:
        return tuple(sorted({step.split.index for step in self.steps}))

    @cached_property
    def node_classes(self) -> np.ndarray:
        return np.array([node.majority for node in self.nodes], dtype=np.uint8)

    def children(self, node: Node) -> tuple[Node, ...]:
        step = self.step_at.get(node.id)
        return self.nodes[step.children.start : step.children.stop] if step else ()

    def walk(self, top: Node | None = None) -> Iterator[Node]:
        """Depth first, each node before its children."""
        stack = [top or self.nodes[0]]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(self.children(node)))

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if node.id not in self.step_at]

    def node_at(self, path: Path) -> Node | None:
        node = self.nodes[0]
        for branch in path:
            children = self.children(node)
            if not 0 <= branch < len(children):
                return None
            node = children[branch]
        return node

    def after(self, steps: int, reason: Stop = Stop.WAITING) -> "Tree":
        """The tree as it stood after its first `steps` steps."""
        if steps >= len(self.steps):
            return self
        nodes = self.nodes[: self.steps[steps].children.start]
        stops = {id_: stop for id_, stop in self.stops.items() if id_ < len(nodes)}
        stops |= {step.node.id: reason for step in self.steps[steps:] if step.node.id < len(nodes)}
        return Tree(self.training, nodes, self.steps[:steps], stops)

    def _descend(self, cells: Cells) -> Iterator[np.ndarray]:
        """Each row's node before the first step and after each one, in one array that is reused."""
        at = np.zeros(cells.n_rows, dtype=np.intp)
        yield at
        waiting: dict[int, Rows] = {0: ALL}
        for step in self.steps:
            rows = waiting.pop(step.node.id)
            branches = step.split.route(cells.columns[step.split.index][rows])
            reached = np.add(branches, step.children.start, dtype=np.intp)
            reached[branches == UNSEEN] = step.node.id
            at[rows] = reached
            for branch, child in enumerate(step.children):
                if child in self.step_at:
                    places = np.flatnonzero(branches == branch)
                    waiting[child] = places if isinstance(rows, slice) else rows[places]
            yield at

    def apply(self, cells: Cells) -> np.ndarray:
        """The id of the node at which each row stops: a leaf, or a node that never saw the row's value."""
        *_, at = self._descend(cells)
        return at

    def shares(self, cells: Cells) -> np.ndarray:
        return np.array([node.shares for node in self.nodes])[self.apply(cells)]

    def class_indices(self, cells: Cells) -> np.ndarray:
        return self.node_classes.take(self.apply(cells))

    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        return (self.node_classes.take(at) for at in self._descend(cells))

    def _credit(self) -> np.ndarray:
        removed = [step.gain * step.node.weights.sum() for step in self.steps]
        indices = np.array([step.split.index for step in self.steps], dtype=int)
        return np.bincount(indices, removed, len(self.data.columns))

    def ordered_rules(self, value: Callable[[Node], Any]) -> list[tuple[tuple[Condition, ...], Any]]:
        """Rules of which the first that holds gives a row's value.

        An inner node's rule comes after those below it, and so catches the values that it never saw. It is
        left out where its parent's would say the same.
        """
        rules, stack = [], [self.nodes[0]]
        while stack:
            node = stack.pop()
            stack.extend(self.children(node))
            if node.parent is None or node.id not in self.step_at or value(node) != value(node.parent):
                rules.append((node.conditions(), value(node)))
        return rules[::-1]

    def _sql_expression(self, writer: "SqlWriter") -> str:
        return writer.case(self.ordered_rules(self._label_of), gap="\n    ")

    def _label_of(self, node: Node) -> Any:
        return self.data.classes[node.majority]
