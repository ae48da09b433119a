"""A short name for an automatic tree, so that changes by hand apply only to the tree they were made on."""

import hashlib
from dataclasses import replace

from infogain.analysis.links import write_link
from infogain.analysis.problem import Problem
from infogain.analysis.record import Analysis

# Links hold signatures, so the text that is hashed for these choices never changes.
_TREE = ("criterion", "branches", "max_depth", "max_leaves", "min_leaf_rows", "min_gain", "balanced")
_SPELLED_OUT = {"target", "bands", "cut", "holdout"}
_SPELLED_OUT |= {"criterion", "branches", "depth", "leaves", "leaf_rows", "min_gain", "balanced"}


def signature(problem: Problem, analysis: Analysis) -> str:
    """Eight hex digits that stand for the table and every choice that shapes its tree.

    An option that is not spelled out counts only where it is off its default, so that adding one leaves old
    signatures as they were.
    """
    table = problem.loaded.source.digest, *sorted(analysis.reading.types)
    setting = table, problem.data.target, problem.cuts, tuple(problem.unused)
    tree = ", ".join(f"{name}={getattr(analysis.tree, name)!a}" for name in _TREE)
    text = f"({setting!a}, TreeSettings({tree}), {analysis.hold_out.percent})"

    shaping = Analysis(
        target=replace(analysis.target, event=None, ask=False, together=None),
        weights=analysis.weights,
        date_parts=analysis.date_parts,
        hold_out=analysis.hold_out,
        tree=analysis.tree,
        unit=analysis.unit,
    )
    further = write_link(shaping, Analysis()) | analysis.reading.arguments()
    for name in sorted(further.keys() - _SPELLED_OUT - {"types"}):
        text += f"{name}={further[name]!a}"
    if own := [(f.name, f.levels) for f in problem.data.schema.fields if f.is_scale or f.is_yes_no]:
        text += f"forms={own!a}"
    if (outcome := problem.data.schema.outcome).is_scale or outcome.members:
        text += f"classes={outcome.members or outcome.levels!a}"
    return hashlib.sha256(text.encode()).hexdigest()[:8]
