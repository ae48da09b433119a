"""Change a grown tree by hand. Only the subtree at the edited node is regrown."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from infogain.data.columns import UNSEEN, value_text
from infogain.errors import InputError
from infogain.models.trees.growth import Grower
from infogain.models.trees.nodes import Path
from infogain.models.trees.tree import Stop, Tree
from infogain.splits import Candidate, Scope, Split, assess, best_split, column_split
from infogain.wording import quoted


@dataclass(frozen=True)
class Edit:
    """Make the node at `path` a leaf, or split it: on `attribute` and at `threshold` where they are given."""

    action: Literal["leaf", "split"]
    path: Path
    attribute: str | None = None
    threshold: float | None = None


def steer(tree: Tree, edit: Edit) -> Tree:
    """The edited split ignores the tree's limits; what grows below it keeps to them."""
    target = tree.node_at(edit.path)
    if target is None:
        raise InputError("That node is no longer in the tree.")
    below = {node.id for node in tree.walk(target)}
    grower = Grower(tree.training, tree.training.row_weights())
    copy_of = {0: grower.nodes[0]}
    for step in tree.steps:
        if step.node.id not in below:
            made = grower.split(
                copy_of[step.node.id], step.winner, step.calculations, step.max_branches, step.forced
            )
            copy_of.update(zip(step.children, made, strict=True))
    grower.stops.update({copy_of[id_].id: stop for id_, stop in tree.stops.items() if id_ not in below})
    node = copy_of[target.id]
    if edit.action == "leaf":
        grower.stops[node.id] = Stop.BY_HAND
    else:
        rows = node.rows(tree.data)
        scope = grower.scope(node, rows)
        scope.min_rows = 1
        winner, calculations = _chosen(scope, edit)
        grower.offer_children(
            grower.split(node, winner, calculations, forced=edit.attribute is not None), rows
        )
    return grower.run()


def _chosen(scope: Scope, edit: Edit) -> tuple[Candidate, int]:
    if edit.attribute is None:
        winner, calculations = best_split(scope)
        if winner is None:
            raise InputError("No attribute tells this node's rows apart, so it cannot grow.")
        return winner, calculations
    index = scope.data.index_of(edit.attribute)
    if edit.threshold is not None and scope.data.columns[index].kind != "category":
        return _at_threshold(scope, index, edit.threshold), 1
    winner = column_split(scope, index)
    if winner is None:
        raise InputError(
            f"All of this node's rows have the same {quoted(edit.attribute)}, so it cannot split them."
        )
    return winner, 1


def _at_threshold(scope: Scope, index: int, threshold: float) -> Candidate:
    column = scope.data.columns[index]
    cells = column.cells[scope.rows]
    known = cells[~np.isnan(cells)]
    if not len(known):
        raise InputError(f"{quoted(column.name)} is missing in all of this node's rows.")
    if not (math.isfinite(threshold) and known.min() <= threshold < known.max()):
        low, high = (value_text(bound, column.kind) for bound in (known.min(), known.max()))
        raise InputError(
            f"That threshold sends every row one way: {quoted(column.name)} runs from {low} to {high} here."
        )
    sides = (1, 0) if len(known) < len(cells) else (UNSEEN,)
    tried = [assess(scope, Split(index, column, threshold=threshold, blank_branch=side)) for side in sides]
    return max(tried, key=lambda candidate: round(candidate.gain, 11))
