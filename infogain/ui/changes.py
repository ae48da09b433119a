"""The changes made to the tree by hand, kept as a setting so that a link can hold them."""

import hashlib
import json

from infogain.analysis.problem import Problem
from infogain.analysis.study import Change
from infogain.models.trees.steering import Edit
from infogain.ui import controls
from infogain.ui.options import Text

_STORED = Text("changes", "Changes", "", clears=("step",))


def _signature(problem: Problem) -> str:
    """Changes apply only to the tree that they were made on, and return with it."""
    grown_from = problem.key, controls.tree_settings(), controls.HOLD_OUT.get()
    return hashlib.sha256(ascii(grown_from).encode()).hexdigest()[:8]


def _parsed(entry: int | list) -> Change:
    if isinstance(entry, int):
        return max(entry, 0)
    action, path, attribute, threshold = entry
    return Edit(
        "leaf" if action == "leaf" else "split",
        tuple(int(branch) for branch in path),
        None if attribute is None else str(attribute),
        None if threshold is None else float(threshold),
    )


def read(problem: Problem) -> tuple[Change, ...]:
    try:
        signature, *entries = json.loads(_STORED.get())
        return tuple(map(_parsed, entries)) if signature == _signature(problem) else ()
    except (ValueError, TypeError, OverflowError, RecursionError):
        return ()


def write(problem: Problem, changes: tuple[Change, ...]) -> None:
    entries = [[c.action, c.path, c.attribute, c.threshold] if isinstance(c, Edit) else c for c in changes]
    _STORED.set(json.dumps([_signature(problem), *entries], separators=(",", ":")) if changes else "")
