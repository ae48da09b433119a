"""The titles of a model's pictures, for when they are saved apart from their page."""

from infogain.analysis.plane import Stepped
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.trees.tree import Tree
from infogain.wording import quoted


def model_title(model: Stepped, shown: str = "", step: str = "") -> str:
    """Such as "AdaBoost for “Mould”: the margins", where "the margins" is what is `shown`."""
    name = (
        "Tree"
        if isinstance(model, Tree)
        else "AdaBoost"
        if isinstance(model, Ensemble)
        else "Gradient boosting"
    )
    return f"{name} for {quoted(model.schema.target)}{step and ', '}{step}{shown and ': '}{shown}"


def step_title(model: Stepped, number: int, shown: str = "") -> str:
    """The same for one step, such as "AdaBoost for “Mould”, round 1 of 100: the alphas"."""
    if isinstance(model, Tree):
        return model_title(model, shown, f"step {number:,} of {len(model.steps):,}")
    rounds = model.rounds if isinstance(model, Ensemble) else model.require_history().rounds
    return model_title(model, shown, f"round {number:,} of {len(rounds):,}")
