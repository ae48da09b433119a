"""Change a grown tree by hand. Only the subtree at the edited node is regrown."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import UNSEEN, Field
from infogain.data.phrases import shown_value
from infogain.data.schema import Schema
from infogain.errors import InputError, require_choice
from infogain.models.trees.growth import Grower
from infogain.models.trees.history import Search
from infogain.models.trees.nodes import Path, Stop
from infogain.models.trees.tree import Tree
from infogain.splits import Candidate, Split
from infogain.wording import listed, quoted


@dataclass(frozen=True)
class Edit:
    """A change to make by hand at one node of a tree, with `steer`.

    Parameters
    ----------
    action : {'leaf', 'split'}
        Whether to make the node a leaf, or to split it.
    path : tuple of int
        The branches taken from the root to the node, counted from 0. The root is `()`.
    attribute : str, default=None
        The attribute to split on. None takes the best.
    threshold : value, default=None
        Where to cut that attribute, such as 30, "2024-01-31" or the last step on a scale's lower side.
        None takes the best.

    Examples
    --------
    >>> import infogain as ig
    >>> ig.Edit("split", path=(0,), attribute="age", threshold=30)
    Edit(action='split', path=(0,), attribute='age', threshold=30)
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
    """Change a tree by hand at one node, and regrow what lies below it.

    The edited split ignores the tree's limits. What grows below it keeps to them.

    Parameters
    ----------
    tree : Tree
        A tree that still has its training rows. It is left as it is.
    edit : Edit
        The change to make.

    Returns
    -------
    Tree
        The changed tree.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
    >>> tree = ig.grow_tree(data, max_leaves=3)
    >>> ig.steer(tree, ig.Edit("split", (), "island")).steps[0].attribute
    'island'
    """
    if not (isinstance(tree, Tree) and isinstance(edit, Edit)):
        raise InputError(
            f"Expected a tree and an Edit, not a {type(tree).__name__} and a {type(edit).__name__}."
        )
    if tree.predicts_effect:
        raise InputError(
            "An uplift tree cannot be changed by hand, since other rows must confirm each split."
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
        rows = tree.training.rows_at(node)
        search = tree.training.search(node, rows, grower.weights, scratch=grower.scratch, min_rows=1)
        winner, calculations = _chosen(search, tree.data.schema, edit)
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


def _chosen(search: Search, schema: Schema, edit: Edit) -> tuple[Candidate, int]:
    """The split that an edit asks for, and the number of candidates that were compared to find it."""
    if edit.attribute is None:
        winner, calculations = search.best()
        if winner is None:
            raise InputError("No attribute tells this node's rows apart, so it cannot grow.")
        return winner, calculations
    index = schema.index_of(str(edit.attribute))
    field = schema.fields[index]
    if edit.threshold is not None and field.kind != "category":
        return _at_threshold(search, index, field, field.cell(edit.threshold)), 1
    if edit.threshold is not None and field.is_scale:
        return _at_step(search, index, field, edit.threshold), 1
    winner = search.column(index)
    if winner is None:
        raise InputError(
            f"All of this node's rows have the same {quoted(field.name)}, so it cannot split them."
        )
    return winner, 1


def _at_step(search: Search, index: int, field: Field, step: Any) -> Candidate:
    """The split of a scale after a given step. Blanks and other labels join the side where they gain more."""
    (code,), every = field.codes_of([step]), range(len(field.levels) + 1)
    best = search.column(index)
    present = (
        {c for one in best.split.conditions for c in (*one.codes, *[every[-1]] * one.blank)}
        if best
        else set()
    )
    others = [own for own in every[field.on_scale :] if own in present]
    lower, upper = list(every[: code + 1]), list(every[code + 1 : field.on_scale])
    if not (0 <= code < field.on_scale - 1):
        steps = listed([quoted(level) for level in field.levels[: field.on_scale - 1]], 10, "or")
        raise InputError(f"{quoted(field.name)} can be cut after {steps}.")
    ways = ((lower, upper + others), (lower + others, upper))
    tried = [search.assess(Split(index, tuple(Condition.among(field, own) for own in way))) for way in ways]
    if not all(len(own.counts) == 2 and own.counts.any(axis=1).all() for own in tried):
        raise InputError(f"That cut sends every row with an answer on {quoted(field.name)} one way.")
    return max(tried, key=lambda candidate: float(f"{candidate.gain:.11g}"))


def _at_threshold(search: Search, index: int, field: Field, threshold: float) -> Candidate:
    """The split at a given threshold, with any blanks on the side where they gain more."""
    if (extent := search.extent(index)) is None:
        raise InputError(f"{quoted(field.name)} is missing in all of this node's rows.")
    least, greatest, has_blanks = extent
    if not (math.isfinite(threshold) and least <= threshold < greatest):
        raise InputError(
            f"That threshold sends every row one way: {quoted(field.name)} runs from "
            f"{shown_value(field, least)} to {shown_value(field, greatest)} here."
        )
    sides = (1, 0) if has_blanks else (UNSEEN,)
    tried = [search.assess(Split.at(index, field, threshold, side)) for side in sides]
    return max(tried, key=lambda candidate: float(f"{candidate.gain:.11g}"))
