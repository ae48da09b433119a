"""What a model says of one row, in sentences."""

import numpy as np

from infogain.models.model import Cells, Model
from infogain.models.reasons import NO_REASON
from infogain.models.trees.tree import Tree
from infogain.wording import amount_text, quoted, rate_text


def _score_text(model: Model, score: float) -> str:
    return amount_text(score) if model.schema.is_numeric else rate_text(score)


def prediction(model: Model, cells: Cells) -> str:
    schema, estimates = model.schema, model.estimates(cells)[0]
    if schema.is_numeric:
        return f"Prediction: {schema.target} is about {amount_text(estimates[0])}"
    winner = int(model.class_indices(cells)[0])
    return f"Prediction: {schema.class_names[winner]}, with probability {rate_text(estimates[winner])}"


def standing(model: Model, cells: Cells, event: int, cutoff: float | None, among: np.ndarray | None) -> str:
    """The row's score beside the average, its rank `among` a table's scores, and the decision."""
    schema, score = model.schema, float(model.estimates(cells)[0, event])
    average = _score_text(model, float(schema.objective().estimates(model.totals)[event]))
    if schema.is_numeric:
        said = [f"The average is {average}."]
    else:
        label = quoted(schema.classes[event])
        said = [f"Its chance of {label} is {rate_text(score)}, against {average} on average."]
    if among is not None:
        higher, tied = int((among > score).sum()), int((among == score).sum())
        shared = f", a rank that {tied:,} of them share" if tied > 1 else ""
        said.append(f"Among {len(among):,} rows of the table it would rank {higher + 1:,}{shared}.")
    if cutoff is not None and np.isinf(cutoff):
        said.append(
            "Decision: act, as on every row." if cutoff < 0 else "Decision: leave it, like every row."
        )
    elif cutoff is not None:
        verdict = "act, since it reaches" if score >= cutoff else "leave it, since it is below"
        said.append(f"Decision: {verdict} the cut-off of {_score_text(model, cutoff)}.")
    return " ".join(said)


def why(model: Model, cells: Cells, event: int) -> str:
    reasons = model.reasons(cells, event)[0]
    if not isinstance(model, Tree):
        score = (
            "its amount"
            if model.schema.is_numeric
            else f"its chance of {quoted(model.schema.classes[event])}"
        )
        return f"{reasons.capitalize()}." if reasons == NO_REASON else f"What moves {score} most: {reasons}."
    at = int(model.apply(cells)[0])
    said = f"It meets rule {model.rule_numbers()[at]}: {reasons}."
    if step := model.step_at.get(at):
        said += f" Its {quoted(step.attribute)} is unseen: no training row here had that value, so it stops."
    return said
