"""What a model says of one row, in sentences."""

from collections.abc import Sequence

import numpy as np

from infogain.analysis.policy import Policy
from infogain.data.dataset import Dataset
from infogain.data.phrases import shown_rule, shown_value
from infogain.explain.rounding import amount, level, percent
from infogain.models.gradient.model import AdditiveModel
from infogain.models.kinds import MODEL_KINDS
from infogain.models.model import RANGE_LEVEL, Cells, Model
from infogain.models.reasons import NO_REASON
from infogain.models.saved.records import Spread
from infogain.models.trees.tree import Tree
from infogain.wording import quoted

_FAR = 3  # Times the distance between the outermost deciles.
_NEARLY_ZERO, _MANY_ZEROS = 0.05, 0.03  # Of a range's high end; and of the training rows.


def prediction(model: Model, cells: Cells) -> str:
    schema, estimates = model.schema, model.estimates(cells)[0]
    if schema.is_numeric:
        return f"Prediction: {schema.target} is about {level(estimates[0], schema)}"
    winner = int(model.class_indices(cells)[0])
    return f"Prediction: {schema.class_names[winner]}, with probability {level(estimates[winner], schema)}"


def range_of(model: Model, cells: Cells) -> str:
    """The range of one row's amount, or why the model gives none. Empty for classes."""
    if not model.schema.is_numeric:
        return ""
    if reason := model.why_no_range(RANGE_LEVEL):
        return reason
    low, high = model.range_ends(cells, RANGE_LEVEL)[0]
    ends = " to ".join(level(end, model.schema, high - low) for end in (low, high))
    said = f"Its {RANGE_LEVEL:.0%} range is {ends}. Such a range holds the real amount about 9 times in 10."
    ranges = model.ranges if isinstance(model, AdditiveModel) else None
    if not (ranges and ranges.non_negative and low <= _NEARLY_ZERO * high):
        return said
    if ranges.zeros >= _MANY_ZEROS:
        return (
            f"{said} It reaches so low because {percent(ranges.zeros)} of the training rows’ amounts are 0."
        )
    return f"{said} It is cut off at 0, since no amount is below that." if low == 0 else said


def _decision(policy: Policy, score: float) -> str:
    if (cutoff := policy.cutoff) is None:
        return ""
    if np.isinf(cutoff):
        return "Decision: act, as on every row." if cutoff < 0 else "Decision: leave it, like every row."
    if policy.budget and score == cutoff:
        return "Decision: it ties at the end of the budget, so it depends on the other rows."
    verdict = "act, since it reaches" if score >= cutoff else "leave it, since it is below"
    edge = "the score at which the budget ran out," if policy.budget else "the cut-off of"
    return f"Decision: {verdict} {edge} {level(cutoff, policy.model.schema)}."


def _rank(score: float, among: np.ndarray | None) -> str:
    if among is None:
        return ""
    higher, tied = int((among > score).sum()), int((among == score).sum())
    shared = f", a rank that {tied:,} of them share" if tied > 1 else ""
    return f"Among {len(among):,} rows of the table it would rank {higher + 1:,}{shared}."


def answer(policy: Policy, cells: Cells, among: np.ndarray | None, of_interest: bool) -> tuple[str, str]:
    """A heading for one row's prediction, and a sentence on where it ranks `among` a table's scores.

    With a class `of_interest` the heading gives that class's chance, which is what the decision follows.
    """
    model, event = policy.model, policy.event_index
    schema, score = model.schema, float(model.estimates(cells)[0, event])
    average = level(schema.objective().estimates(model.totals)[event], schema)
    heading, beside = prediction(model, cells), f"The training rows average {average}."
    decided = _decision(policy, score)
    if not schema.is_numeric:
        chance = f"Its chance of {quoted(schema.classes[event])} is {level(score, schema)}"
        if of_interest:
            heading, decided = f"{chance}. {decided}".strip(), ""
        else:
            beside = f"{chance}, against {average} on average."
    return heading, " ".join(filter(None, [beside, _rank(score, among), decided]))


def why(model: Model, cells: Cells, event: int) -> str:
    """The reasons for one row's score: its rule in a tree, or else its largest effects."""
    reasons = model.reasons(cells, event)[0]
    if not isinstance(model, Tree):
        score = (
            "its amount"
            if model.schema.is_numeric
            else f"its chance of {quoted(model.schema.classes[event])}"
        )
        return f"{reasons.capitalize()}." if reasons == NO_REASON else f"What moves {score} most: {reasons}."
    number = model.rule_numbers()[at := int(model.apply(cells)[0])]
    said = f"It meets rule {number}: {shown_rule(model.all_rules()[number - 1].conditions, 8) or 'always'}."
    if step := model.step_at.get(at):
        said += f" Its {quoted(step.attribute)} is unseen: no training row here had that value, so it stops."
    return said


def out_of_range(model: Model, cells: Cells, data: Dataset | None, spreads: Sequence[Spread]) -> list[str]:
    """A warning for each of one row's values that lies beyond those of `data`.

    Without rows, a saved file's deciles can only show a value that is far beyond them.
    """
    said, deciles = [], {spread.column: spread.edges for spread in spreads if len(spread.edges) > 2}
    for field, value in ((model.schema.fields[at], float(cells.columns[at][0])) for at in model.used):
        if field.kind == "category" or field.derived:
            continue
        if data is not None and field.name in data.attributes:
            known = data.columns[data.index_of(field.name)].cells
            low, high, reach, whose = (
                np.fmin.reduce(known),
                np.fmax.reduce(known),
                0.0,
                "the table’s values run",
            )
        elif edges := deciles.get(field.name):
            low, high, reach, whose = (
                edges[0],
                edges[-1],
                _FAR * (edges[-1] - edges[0]),
                "most training rows run",
            )
        else:
            continue
        if value < low - reach or value > high + reach:
            own, first, last = (shown_value(field, float(cell)) for cell in (value, low, high))
            said.append(
                f"{quoted(field.name)} is {own}, and {whose} from {first} to {last}. The model treats it "
                "like the nearest value that it saw, so the answer may not hold."
            )
    return said


def average_score(policy: Policy, total: float, rows: int) -> str:
    """What the model expects of a whole file, so that the share to act on is not taken for that.

    `total` is the sum of the rows' scores. Empty for an action's effects, which are no rate.
    """
    schema = policy.model.schema
    if not rows or policy.model.kind not in MODEL_KINDS:
        return ""
    if schema.is_numeric:
        return f"Their average prediction is {amount(total / rows, schema.outcome)}."
    return f"Over them all, the predicted chance of {quoted(policy.event)} averages {percent(total / rows)}."
