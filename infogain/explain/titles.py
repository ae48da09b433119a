"""The titles of pictures that show a model part of the way through its fit."""

from infogain.analysis.plane import Stepped
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.trees.tree import Tree
from infogain.wording import quoted


def step_title(model: Stepped, number: int, shown: str = "") -> str:
    """Such as "AdaBoost for “Mould”, round 1 of 100: the alphas", where "the alphas" is what is `shown`."""
    if isinstance(model, Tree):
        name, noun, last = "Tree", "step", len(model.steps)
    elif isinstance(model, Ensemble):
        name, noun, last = "AdaBoost", "round", len(model.rounds)
    else:
        name, noun, last = "Gradient boosting", "round", len(model.require_history().rounds)
    title = f"{name} for {quoted(model.schema.target)}, {noun} {number:,} of {last:,}"
    return f"{title}: {shown}" if shown else title
