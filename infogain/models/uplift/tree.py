"""A tree whose leaves say what an action changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.errors import InputError, require_switch
from infogain.models.model import required
from infogain.models.trees.history import Step, Training
from infogain.models.trees.nodes import Node, Stop
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree
from infogain.models.uplift.effects import Action, Effect, agreement
from infogain.wording import quoted

HELPS, HARMS, UNCLEAR = "helps", "harms", "no clear effect"


@dataclass(frozen=True, eq=False, kw_only=True)
class UpliftNode(Node):
    """A node with the action's `effect` on all its rows.

    Those are the rows on which the splits were `found`, and the others, on which they were `checked`.
    """

    effect: Effect
    found: Effect
    checked: Effect

    @classmethod
    def like(cls, node: Node, parent: Node | None, sign: int, *effects: Effect) -> Self:
        """`node` with these three effects. Its sums become those of rows that each have the first."""
        effect, found, checked = effects
        benefit = sign * effect.extra + 0.0
        sums = effect.rows * np.array([1, benefit, benefit**2])
        place = node.depth, parent, node.via, node.branch
        measured: dict[str, Any] = {"effect": effect, "found": found, "checked": checked}
        return cls(node.id, effect.rows, sums, sums, sums, np.array([benefit]), 0, *place, **measured)

    @property
    def direction(self) -> int:
        """1 for a clear rise, -1 for a clear fall, else 0. Below the root, the checking rows must agree."""
        clear = self.effect.direction
        return clear if self.parent is None or clear * self.checked.extra > 0 else 0


def effect_schema(schema: Schema) -> Schema:
    """The schema of a model that predicts changes in the target of `schema`, which are always amounts."""
    outcome = schema.outcome if schema.is_numeric else Field(schema.target, "number")
    return replace(schema, outcome=outcome, centre=0.0)


class UpliftTree(Tree):
    """A tree that predicts how much an action helps each row, as `uplift_tree` gives it.

    It has what every `Tree` has, but cannot be changed by hand.

    Attributes
    ----------
    effect : Effect
        The action's effect on all the rows: `treated` less `control` is `extra`, from `low` to `high`.
    action : Action
        The action's column, the names of its two groups, and its goal.
    nodes : tuple of UpliftNode
        Each has its own `effect`.
    """

    kind = "uplift"
    predicts_effect = True
    nodes: tuple[UpliftNode, ...]

    def __init__(
        self,
        table_schema: Schema,
        action: Action,
        settings: TreeSettings,
        nodes: tuple[Node, ...],
        steps: tuple[Step, ...],
        stops: Mapping[int, Stop],
        history: Training | None = None,
        rows: Dataset | None = None,
    ) -> None:
        super().__init__(effect_schema(table_schema), settings, nodes, steps, stops, history)
        self._table_schema, self.action, self._rows = table_schema, action, rows

    def __repr__(self) -> str:
        about = f"action={self.action.column!r}, target={self.schema.target!r}"
        return f"UpliftTree({self.n_leaves} leaves, depth {self.depth}, {about})"

    def _with(
        self,
        schema: Schema,
        nodes: tuple[Node, ...],
        steps: tuple[Step, ...],
        stops: Mapping[int, Stop],
        history: Training | None,
    ) -> Self:
        table_schema = replace(self.table_schema, fields=schema.fields)
        rows = self._rows if history else None
        return type(self)(table_schema, self.action, self.settings, nodes, steps, stops, history, rows)

    @property
    def table_schema(self) -> Schema:
        return self._table_schema

    @property
    def data(self) -> Dataset:
        return required(self._rows)

    @property
    def effect(self) -> Effect:
        return self.nodes[0].effect

    @property
    def event(self) -> Any:
        """The class whose rate the action changes; None for an amount."""
        return None if self.table_schema.is_numeric else self.table_schema.classes[self.action.event]

    def event_index(self, event: Any) -> int:
        if event is not None and self.table_schema.event_index(event, self.totals) != self.action.event:
            raise InputError(f"This tree is for {quoted(self.event)}. Grow another for {quoted(event)}.")
        return 0

    def segments(self) -> list[UpliftNode]:
        """The leaves, from the one that the action helps most to the one that it helps least."""
        return sorted((self.nodes[leaf.id] for leaf in self.leaves()), key=lambda leaf: -leaf.estimate[0])

    def verdict(self, node: Node) -> str:
        """Whether the action helps a node's rows, harms them, or has no clear effect."""
        return (UNCLEAR, HELPS, HARMS)[self.nodes[node.id].direction * self.action.sign]

    def agreement(self, step: Step | None = None) -> float:
        """By how many standard errors the checking rows bear out a step, or else all the leaves together."""
        groups = cast(list[UpliftNode], self.children(step.node) if step else self.leaves())
        return agreement([node.found for node in groups], [node.checked for node in groups])

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Refuse, since an uplift tree predicts no class."""
        raise InputError("An uplift tree predicts a change, and no class. Use predict.")

    def rules(self, event: Any = None, *, unseen: bool = False) -> pd.DataFrame:
        """List the tree as rules, one for each leaf.

        Parameters
        ----------
        event : label, default=None
            If given, it must be the class that the tree was grown for.
        unseen : bool, default=False
            Whether to add the rules for blanks and labels that a split never met. They carry the figures of
            the node at which such rows stop.

        Returns
        -------
        DataFrame
            By number, each `rule` with its `rows`, and the rate or mean of those `treated` and of the
            `control`. Their difference is the `effect`, whose 95% interval runs from `low` to `high`.
            The `verdict` is "helps", "harms" or "no clear effect".

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/coupons.csv.gz"), "ordered")
        >>> rules = ig.uplift_tree(data, action="coupon", control="No").rules()
        >>> sorted(set(rules["verdict"]))
        ['harms', 'helps', 'no clear effect']
        """
        require_switch("unseen", unseen)
        self.event_index(event)
        rules = self.all_rules()[: None if unseen else self.n_leaves]
        effects = [self.nodes[rule.node.id].effect for rule in rules]
        table = {
            "rule": [rule.text() for rule in rules],
            "rows": [0 if rule.node.id in self.step_at else rule.node.n_rows for rule in rules],
            "treated": [effect.treated for effect in effects],
            "control": [effect.control for effect in effects],
            "effect": [effect.extra for effect in effects],
            "low": [effect.low for effect in effects],
            "high": [effect.high for effect in effects],
            "verdict": [self.verdict(rule.node) for rule in rules],
        }
        return pd.DataFrame(table, pd.RangeIndex(1, len(rules) + 1, name="number"))


def with_effects(
    tree: Tree, table_schema: Schema, action: Action, effects: list[list[Effect]], rows: Dataset | None = None
) -> UpliftTree:
    """The uplift tree with the splits of `tree`. `effects` has the three of each `UpliftNode`."""
    nodes: list[Node] = []
    for node, measured in zip(tree.nodes, effects, strict=True):
        nodes.append(UpliftNode.like(node, node.parent and nodes[node.parent.id], action.sign, *measured))
    steps = tuple(replace(step, node=nodes[step.node.id]) for step in tree.steps)
    return UpliftTree(
        table_schema, action, tree.settings, tuple(nodes), steps, tree.stops, tree.history, rows
    )
