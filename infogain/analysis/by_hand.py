"""Replay the changes made by hand on a tree, which need not be the tree that they were made on."""

from typing import NamedTuple

from infogain.analysis.record import Change, HandEdits
from infogain.data.conditions import conjunction
from infogain.errors import InputError
from infogain.models.trees.nodes import Node
from infogain.models.trees.steering import Edit, steer
from infogain.models.trees.tree import Tree
from infogain.wording import counted, quoted

_NAMED_LEVELS = 12
_ROOT = "at the root"


class Steered(NamedTuple):
    """`applied` holds the changes that fit, as they lie in this tree, and `passed_over` words the others.

    `record` is the one replayed, with every place filled in.
    """

    tree: Tree
    applied: tuple[Change, ...]
    passed_over: tuple[str, ...]
    record: HandEdits

    def then(self, change: Change) -> HandEdits:
        node = self.tree.node_at(change.path) if isinstance(change, Edit) else None
        place = place_of(node) if node else self.record.made_on
        return HandEdits(self.record.made_on, (*self.record.changes, change), (*self.record.places, place))

    def undone(self) -> HandEdits:
        earlier = self.record.changes[:-1]
        return HandEdits(self.record.made_on, earlier, self.record.places[:-1]) if earlier else HandEdits()


def place_of(node: Node) -> str:
    """Two nodes with the same place hold the same kind of rows, in whatever order their trees ask."""
    conditions = sorted(node.conditions(), key=lambda condition: condition.attribute)
    return f"where {conjunction(conditions, _NAMED_LEVELS)}" if conditions else _ROOT


def replay(automatic: Tree, signature: str, edits: HandEdits) -> Steered:
    """An edit applies wherever its node still is. The best size to prune to holds for one tree alone."""
    tree, applied, passed_over, places = automatic, [], [], []
    for change, place in zip(edits.changes, edits.places or [""] * len(edits.changes), strict=True):
        if not place and edits.made_on == signature:
            node = tree.node_at(change.path) if isinstance(change, Edit) else None
            place = place_of(node) if node else signature
        places.append(place or "on another tree")
        try:
            fitted = _fitted(change, place, tree, signature)
            tree = steer(tree, fitted) if isinstance(fitted, Edit) else tree.pruned(fitted)
            applied.append(fitted)
        except InputError as problem:
            passed_over.append(f"{_worded(change, places[-1])}. {problem}")
    return Steered(
        tree, tuple(applied), tuple(passed_over), HandEdits(signature, edits.changes, tuple(places))
    )


def _fitted(change: Change, place: str, tree: Tree, signature: str) -> Change:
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
