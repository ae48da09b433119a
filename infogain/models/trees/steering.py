"""Change a grown tree by hand. Only the subtree at the edited node is regrown."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np

from infogain.data.fields import UNSEEN
from infogain.errors import InputError, require_choice
from infogain.models.trees.growth import Grower
from infogain.models.trees.nodes import Path, Stop
from infogain.models.trees.tree import Tree
from infogain.splits import Candidate, Scope, Split, assess, best_split, column_split
from infogain.wording import quoted


@dataclass(frozen=True)
class Edit:
    """Make the node at `path` a leaf, or split it: on `attribute` and at `threshold` where they are given.

    A threshold is a value of the column, such as 30 or "2024-01-31".
    """

    action: Literal["leaf", "split"]
    path: Path
    attribute: str | None = None
    threshold: Any = None

    def __post_init__(self) -> None:
        require_choice("action", self.action, ("leaf", "split"))
        if not (
            isinstance(self.path, Iterable) and all(isinstance(branch, Integral) for branch in self.path)
        ):
            raise InputError(f"path must list the branches taken, such as (0, 1), not {self.path!r}.")
        if self.action == "split" and self.attribute is None and self.threshold is not None:
            raise InputError("A threshold needs an attribute to split on.")


def steer(tree: Tree, edit: Edit) -> Tree:
    """The edited split ignores the tree's limits; what grows below it keeps to them."""
    if not (isinstance(tree, Tree) and isinstance(edit, Edit)):
        raise InputError(
            f"Expected a tree and an Edit, not a {type(tree).__name__} and a {type(edit).__name__}."
        )
    target = tree.node_at(edit.path)
    if target is None:
        raise InputError("That node is no longer in the tree.")
    below = {node.id for node in tree.walk(target)}
    grower = Grower(tree.training, tree.training.row_weights())
    copy_of = {0: 0}
    for step in tree.steps:
        if step.node.id not in below:
            parent = grower.nodes[copy_of[step.node.id]]
            made = grower.split(
                parent, step.winner, step.calculations, step.max_branches, step.forced, step.by_hand
            )
            copy_of.update(zip(step.children, made.children, strict=True))
    node = grower.nodes[copy_of[target.id]]
    if edit.action == "leaf":
        grower.stops[node.id] = Stop.BY_HAND
    else:
        rows = node.rows(tree.data)
        scope = grower.scope(node, rows)
        winner, calculations = _chosen(scope, edit)
        grower.offer_children(
            grower.split(node, winner, calculations, np.inf, edit.attribute is not None, by_hand=True), rows
        )
    while grower.split_next():
        pass
    for id_, stop in tree.stops.items():
        if id_ not in below:
            is_outdated = stop is Stop.WAITING or (stop is Stop.LEAVES and grower.room >= 2)
            grower.stops[copy_of[id_]] = Stop.UNTOUCHED if is_outdated else stop
    return grower.finish()


def _chosen(scope: Scope, edit: Edit) -> tuple[Candidate, int]:
    scope.min_rows = 1
    if edit.attribute is None:
        winner, calculations = best_split(scope)
        if winner is None:
            raise InputError("No attribute tells this node's rows apart, so it cannot grow.")
        return winner, calculations
    index = scope.data.index_of(str(edit.attribute))
    field = scope.data.schema.fields[index]
    if edit.threshold is not None and field.kind != "category":
        return _at_threshold(scope, index, field.cell(edit.threshold)), 1
    winner = column_split(scope, index)
    if winner is None:
        raise InputError(
            f"All of this node's rows have the same {quoted(field.name)}, so it cannot split them."
        )
    return winner, 1


def _at_threshold(scope: Scope, index: int, threshold: float) -> Candidate:
    field, cells = scope.data.schema.fields[index], scope.data.columns[index].cells[scope.rows]
    known = cells[~np.isnan(cells)]
    if not len(known):
        raise InputError(f"{quoted(field.name)} is missing in all of this node's rows.")
    if not (math.isfinite(threshold) and known.min() <= threshold < known.max()):
        raise InputError(
            f"That threshold sends every row one way: {quoted(field.name)} runs from "
            f"{field.text(known.min())} to {field.text(known.max())} here."
        )
    sides = (1, 0) if len(known) < len(cells) else (UNSEEN,)
    tried = [assess(scope, Split.at(index, field, threshold, side)) for side in sides]
    return max(tried, key=lambda candidate: float(f"{candidate.gain:.11g}"))
