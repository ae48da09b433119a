"""Replay the changes made by hand on a tree, which need not be the tree that they were made on."""

from typing import NamedTuple

from infogain.analysis.record import Change, HandEdits
from infogain.data.conditions import conjunction
from infogain.errors import InputError
from infogain.models.trees.nodes import Node, Stop
from infogain.models.trees.steering import Edit, steer
from infogain.models.trees.tree import Tree
from infogain.wording import counted, quoted

_NAMED_LEVELS = 12
_ROOT = "at the root"


class Steered(NamedTuple):
    """A tree with the changes by hand replayed on it.

    `applied` holds the changes that fit, with their paths in this tree, and `passed_over` says why each of
    the others does not. `record` holds them all, with every place filled in. `unpruned` is the tree as the
    last edit at a node left it, before any pruning since.
    """

    tree: Tree
    applied: tuple[Change, ...]
    passed_over: tuple[str, ...]
    record: HandEdits
    unpruned: Tree

    def then(self, change: Change) -> HandEdits:
        """The record with one more change, unless it changes nothing. An edit that fails is an InputError."""
        if _shape(changed(self.tree, change)) == _shape(self.tree):
            return self.record
        node = self.tree.node_at(change.path) if isinstance(change, Edit) else None
        place = place_of(node) if node else self.record.made_on
        return HandEdits(self.record.made_on, (*self.record.changes, change), (*self.record.places, place))

    def undone(self) -> HandEdits:
        """The record without its last change."""
        earlier = self.record.changes[:-1]
        return HandEdits(self.record.made_on, earlier, self.record.places[:-1]) if earlier else HandEdits()


def changed(tree: Tree, change: Change) -> Tree:
    """The tree after one change by hand."""
    return steer(tree, change) if isinstance(change, Edit) else tree.pruned(change)


def _shape(tree: Tree) -> tuple[set, set]:
    """A tree's splits and its leaves made by hand, in whatever order they were made."""
    splits = {(step.node.path, step.split, step.by_hand, step.forced) for step in tree.steps}
    return splits, {tree.nodes[id_].path for id_, stop in tree.stops.items() if stop is Stop.BY_HAND}


def place_of(node: Node) -> str:
    """A node's conditions in words, sorted so that they are the same in whatever order a tree asks them.

    Links and saved files store this text to find the node again, so it must never change.
    """
    conditions = sorted(node.conditions(), key=lambda condition: condition.attribute)
    return f"where {conjunction(conditions, _NAMED_LEVELS)}" if conditions else _ROOT


def replay(automatic: Tree, signature: str, edits: HandEdits) -> Steered:
    """Make the changes on the `automatic` tree, passing over those that do not fit.

    An edit applies wherever its node still is. Pruning applies only to the tree for which its size was found.
    """
    tree = unpruned = automatic
    applied, passed_over, places = [], [], []
    for change, place in zip(edits.changes, edits.places or [""] * len(edits.changes), strict=True):
        if not place and edits.made_on == signature:
            node = tree.node_at(change.path) if isinstance(change, Edit) else None
            place = place_of(node) if node else signature
        places.append(place or "on another tree")
        try:
            fitted = _fitted(change, place, tree, signature)
            tree = changed(tree, fitted)
            unpruned = tree if isinstance(fitted, Edit) else unpruned
            applied.append(fitted)
        except InputError as problem:
            passed_over.append(f"{_worded(change, places[-1])}. {problem}")
    record = HandEdits(signature, edits.changes, tuple(places))
    return Steered(tree, tuple(applied), tuple(passed_over), record, unpruned)


def _fitted(change: Change, place: str, tree: Tree, signature: str) -> Change:
    """The change as it applies to this tree, or an InputError that says why it does not."""
    if not isinstance(change, Edit):
        if place != signature:
            raise InputError("That size was found under other settings.")
        return change
    likely = tree.node_at(change.path)
    node = next((n for n in [likely, *tree.nodes] if n and place_of(n) == place), None)
    if node is None:
        raise InputError("This tree has no such node.")
    return Edit(change.action, node.path, change.attribute, change.threshold)


def _worded(change: Change, place: str) -> str:
    if not isinstance(change, Edit):
        return f"Pruning to {counted(change, 'step')}"
    if change.action == "leaf":
        return f"The leaf made {place}"
    return f"The split on {quoted(change.attribute)} {place}" if change.attribute else f"The growth {place}"
