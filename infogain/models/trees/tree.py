"""A grown decision tree."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pandas as pd

from infogain.data.conditions import Condition, conjunction, merged, otherwise
from infogain.data.dataset import ALL, Dataset, Rows, narrowed
from infogain.data.fields import UNSEEN
from infogain.data.phrases import Phrases
from infogain.data.schema import Schema
from infogain.errors import require_switch, require_whole
from infogain.information.measures import lift
from infogain.models.model import Cells, Model, required
from infogain.models.trees.history import Step, Training
from infogain.models.trees.nodes import Node, Path, Stop
from infogain.models.trees.settings import TreeSettings
from infogain.progress import checkpoint_for

if TYPE_CHECKING:
    from infogain.models.sql import SqlWriter

_LEVELS_IN_A_REASON = 8


class Rule(NamedTuple):
    """The conditions of the rows that stop at `node`: a leaf, or a split that never saw their value."""

    node: Node
    conditions: tuple[Condition, ...]

    def text(self, limit: int | None = None) -> str:
        return conjunction(self.conditions, limit) or "always"

    def plain(self, limit: int | None = None, data: Dataset | None = None) -> str:
        """The rule as a page words it. The rows of `data` tell common labels, and flags."""
        return Phrases(data, width=500).rule(self.conditions, limit)


class Tree(Model):
    """A decision tree, as `grow_tree` gives it. It never changes: pruning and steering give a new one.

    Attributes
    ----------
    steps : tuple of Step
        The splits in the order made, each with its `attribute`, `gain` and `candidates`.
    nodes : tuple of Node
        The nodes, numbered in the order in which the steps made them.
    n_leaves, depth : int
        Its size.
    settings : TreeSettings
        The options that it was grown with.
    """

    kind = "tree"
    has_rules = True

    def __init__(
        self,
        schema: Schema,
        settings: TreeSettings,
        nodes: tuple[Node, ...],
        steps: tuple[Step, ...],
        stops: Mapping[int, Stop],
        history: Training | None = None,
    ) -> None:
        self.schema, self.settings, self.history = schema, settings, history
        self.nodes, self.steps, self.stops = nodes, steps, stops
        self.totals = nodes[0].totals
        self.step_at = {step.node.id: step for step in steps}
        self.used = tuple(sorted({step.split.index for step in steps}))
        self.node_classes = np.array([node.majority for node in nodes], dtype=np.uint8)
        self.node_estimates = np.array([node.estimate for node in nodes])

    def __repr__(self) -> str:
        return f"Tree({self.n_leaves} leaves, depth {self.depth}, target={self.schema.target!r})"

    @property
    def training(self) -> Training:
        return required(self.history)

    @property
    def data(self) -> Dataset:
        return self.training.data

    def without_history(self, schema: Schema | None = None) -> Self:
        """A copy that holds no training rows. An ensemble gives a `schema` for its learners to share."""
        steps = tuple(replace(step, history=None) for step in self.steps)
        return self._with(schema or self.schema.only(self.used), self.nodes, steps, self.stops, None)

    def _with(
        self,
        schema: Schema,
        nodes: tuple[Node, ...],
        steps: tuple[Step, ...],
        stops: Mapping[int, Stop],
        history: Training | None,
    ) -> Self:
        """A tree of the same kind and settings, with these parts."""
        return type(self)(schema, self.settings, nodes, steps, stops, history)

    def known_settings(self) -> dict[str, Any]:
        return asdict(self.settings)

    @property
    def n_leaves(self) -> int:
        return len(self.nodes) - len(self.steps)

    @property
    def is_weighted(self) -> bool:
        """Whether the fit saw anything but plain rows."""
        return not np.array_equal(self.nodes[0].weights, self.nodes[0].counts)

    @property
    def depth(self) -> int:
        return max(node.depth for node in self.nodes)

    def children(self, node: Node) -> tuple[Node, ...]:
        step = self.step_at.get(node.id)
        return self.nodes[step.children.start : step.children.stop] if step else ()

    def walk(self, top: Node | None = None) -> Iterator[Node]:
        """The nodes from `top` down, depth first, each before its children."""
        stack = [top or self.nodes[0]]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(self.children(node)))

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if node.id not in self.step_at]

    def node_at(self, path: Path) -> Node | None:
        """The node that these branches lead to from the root, or None."""
        node = self.nodes[0]
        for branch in path:
            children = self.children(node)
            if not 0 <= branch < len(children):
                return None
            node = children[branch]
        return node

    def after(self, steps: int, reason: Stop = Stop.WAITING) -> Self:
        """The tree as it stood after its first steps.

        Parameters
        ----------
        steps : int
            How many splits to keep.
        reason : Stop, default=Stop.WAITING
            What the nodes that lose their splits give as their reason for being leaves.

        Returns
        -------
        Tree
            The smaller tree.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> tree.after(1).n_leaves
        2
        """
        require_whole("steps", steps, 0)
        if steps >= len(self.steps):
            return self
        nodes = self.nodes[: self.steps[steps].children.start]
        stops = {id_: stop for id_, stop in self.stops.items() if id_ < len(nodes)}
        if reason is Stop.PRUNED:  # The smaller tree has room again.
            stops |= {id_: reason for id_, stop in stops.items() if stop is Stop.LEAVES}
        stops |= {step.node.id: reason for step in self.steps[steps:] if step.node.id < len(nodes)}
        return self._with(self.schema, nodes, self.steps[:steps], stops, self.history)

    def pruned(self, steps: int) -> Self:
        """The tree cut back to its best steps.

        Parameters
        ----------
        steps : int
            How many splits to keep. Changes by hand always stay, with the splits above them.

        Returns
        -------
        Tree
            The smaller tree.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> tree.pruned(1).n_leaves
        2
        """
        require_whole("steps", steps, 0)
        by_hand = [step.node for step in self.steps if step.by_hand]
        by_hand += [n.parent for n in self.nodes if self.stops.get(n.id) is Stop.BY_HAND and n.parent]
        if not by_hand:
            return self.after(steps, Stop.PRUNED)
        kept = {above.id for node in by_hand for above in node.lineage()}
        size_of = self.schema.objective().sizes
        waiting: list[tuple[float, int]] = []

        def offer_below(id_: int) -> None:
            for child in self.step_at[id_].children:
                if child not in kept and (step := self.step_at.get(child)):
                    heapq.heappush(waiting, (-step.gain * float(size_of(step.node.weights)), child))

        for id_ in kept:
            offer_below(id_)
        while waiting and len(kept) < steps:
            kept.add(id_ := heapq.heappop(waiting)[1])
            offer_below(id_)
        return self.only(kept)

    def only(self, split_ids: set[int], reason: Stop = Stop.PRUNED) -> Self:
        """The tree with only the splits of these nodes, numbered afresh. The others stop for `reason`."""
        copies, steps = {0: self.nodes[0]}, []
        for step in (step for step in self.steps if step.node.id in split_ids):
            parent, ids = copies[step.node.id], range(len(copies), len(copies) + len(step.children))
            for old, new in zip(step.children, ids, strict=True):
                copies[old] = replace(self.nodes[old], id=new, parent=parent)
            steps.append(replace(step, node=parent, children=ids))
        stops = {copy.id: self.stops.get(old, reason) for old, copy in copies.items() if old not in split_ids}
        if len(steps) < len(self.steps):
            stops |= {id_: Stop.PRUNED for id_, stop in stops.items() if stop is Stop.LEAVES}
        return self._with(self.schema, tuple(copies.values()), tuple(steps), stops, self.history)

    def descend(self, cells: Cells) -> Iterator[np.ndarray]:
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
                    waiting[child] = narrowed(rows, branches == branch)
            yield at

    def apply(self, cells: Cells) -> np.ndarray:
        """The id of the node at which each row stops: a leaf, or a node that never saw the row's value."""
        *_, at = self.descend(cells)
        return at

    def estimates(self, cells: Cells) -> np.ndarray:
        checkpoint_for(self.node_estimates.shape[1], cells.n_rows)
        return self.node_estimates[self.apply(cells)]

    def rule_of(self, cells: Cells) -> np.ndarray:
        return self.rule_numbers()[self.apply(cells)]

    def stops_early(self, cells: Cells) -> np.ndarray:
        return np.isin(np.arange(len(self.nodes)), list(self.step_at))[self.apply(cells)]

    def class_indices(self, cells: Cells) -> np.ndarray:
        return self.node_classes.take(self.apply(cells))

    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        return (self.node_classes.take(at) for at in self.descend(cells))

    def credit(self) -> np.ndarray:
        size_of = self.schema.objective().sizes
        removed = [step.gain * size_of(step.node.weights) for step in self.steps]
        indices = np.array([step.split.index for step in self.steps], dtype=int)
        return np.bincount(indices, removed, len(self.schema.fields))

    def all_rules(self) -> list[Rule]:
        """Rules of which every row meets exactly one. The leaves' come first, and all are numbered from 1."""
        rules = [Rule(leaf, leaf.conditions()) for leaf in self.leaves()]
        for node in self.walk():
            if step := self.step_at.get(node.id):
                conditions = merged([*node.conditions(), otherwise(step.split.conditions)])
                if all(condition.blank or not condition.only_blank for condition in conditions):
                    rules.append(Rule(node, conditions))
        return rules

    def rule_numbers(self) -> np.ndarray:
        """By a node's id, the number of the rule that takes the rows which stop there; 0 if none can."""
        numbers = np.zeros(len(self.nodes), dtype=int)
        for number, rule in enumerate(self.all_rules(), 1):
            numbers[rule.node.id] = number
        return numbers

    def rules(self, event: Any = None, *, unseen: bool = False) -> pd.DataFrame:
        """List the tree as rules, one for each leaf.

        Parameters
        ----------
        event : label, default=None
            The class of interest. None takes an obvious yes, or else the rarest class.
        unseen : bool, default=False
            Whether to add the rules for blanks and labels that a split never met. No training row meets
            those, and they carry the rate of the node at which such rows stop.

        Returns
        -------
        DataFrame
            By number, each `rule` with its training `rows`, its `rate` of the event (for an amount, its
            `mean`) and its `lift`.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> rules = tree.rules(event="Gentoo")
        >>> list(rules.columns), int(rules["rows"].sum())
        (['rule', 'rows', 'rate', 'lift'], 344)
        """
        require_switch("unseen", unseen)
        column, objective = self.schema.event_index(event, self.totals), self.schema.objective()
        rules = self.all_rules()[: None if unseen else self.n_leaves]
        rates = objective.estimates(np.array([rule.node.totals for rule in rules]))[:, column]
        table = {
            "rule": [rule.text() for rule in rules],
            "rows": [0 if rule.node.id in self.step_at else rule.node.n_rows for rule in rules],
            "mean" if self.schema.is_numeric else "rate": rates,
            "lift": lift(rates, objective.estimates(self.totals)[column]),
        }
        return pd.DataFrame(table, pd.RangeIndex(1, len(rules) + 1, name="number"))

    def _summary(self) -> pd.DataFrame:
        return self.rules()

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

    def reasons(self, cells: Cells, event: int) -> np.ndarray:
        texts = np.array(["", *(rule.text(_LEVELS_IN_A_REASON) for rule in self.all_rules())], dtype=object)
        return texts[self.rule_of(cells)]

    def pushes(self, values: np.ndarray) -> dict[int, np.ndarray]:
        """For each attribute, how far its splits move each node's value from the training mean."""
        sizes = self.schema.objective().sizes(np.array([node.totals for node in self.nodes]))
        means = values.astype(float)
        for step in reversed(self.steps):
            means[step.node.id] = np.average(means[step.children], weights=sizes[step.children] + 1e-300)
        pushes = {index: np.zeros(len(self.nodes)) for index in self.used}
        for step in self.steps:
            at = step.node.id
            for push in pushes.values():
                push[step.children] = push[at]
            pushes[step.split.index][step.children] += means[step.children] - means[at]
            pushes[step.split.index][at] += values[at] - means[at]  # For rows that no branch takes.
        return pushes

    def _sql(self, writer: "SqlWriter") -> str:
        if not writer.needs_estimates:
            return writer.predicted(self.ordered_rules(self.prediction_at))
        nodes = {number: rule.node for number, rule in enumerate(self.all_rules(), 1)}
        numbers = self.rule_numbers().tolist()
        *rules, last = self.ordered_rules(lambda node: numbers[node.id] or None)
        answers = {number: (self.prediction_at(n), n.estimate.tolist()) for number, n in nodes.items()}
        return writer.numbered([*(rule for rule in rules if rule[1]), last], answers)

    def prediction_at(self, node: Node) -> Any:
        """The label or amount that a node predicts."""
        return float(node.estimate[0]) if self.schema.is_numeric else self.schema.classes[node.majority]
