"""The candidates for one split and their working: the same for a tree's step and a boosting round."""

import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.problem import Problem
from infogain.data.phrases import Phrases
from infogain.data.schema import Schema
from infogain.explain import working
from infogain.explain.growth_working import candidate_working, score_title
from infogain.explain.rounding import amount_column, column_format, denoised
from infogain.models.trees.history import Step
from infogain.splits import Candidate, narrowed
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.view import Choice
from infogain.wording import listed, shortened

_MAX_SUMS = 6
_AFTER_LUCK = "After allowing for luck"


def _remark(candidate: Candidate, step: Step) -> str:
    if candidate is step.winner and step.forced:
        return "chosen by hand"
    remarks = {
        "chosen": candidate.split == step.split and not step.forced,
        "tied": candidate.tied,
        candidate.barred: candidate.barred,
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies)


def _branch_table(candidate: Candidate, schema: Schema, weighted: bool, phrases: Phrases) -> None:
    objective = schema.objective()
    if schema.is_numeric:
        rows = {"Rows": objective.sizes(candidate.counts).astype(int)}
        figures = {"Weight": objective.sizes(candidate.weights)} if weighted else {}
        variances = objective.impurity(candidate.weights)
        figures["Mean"], means = amount_column(objective.estimates(candidate.weights)[:, 0], schema.outcome)
        figures["Variance"] = denoised(variances, float(objective.impurity(candidate.weights.sum(axis=0))))
        formats = {name: column_format(values) for name, values in figures.items()} | {"Mean": means}
    else:
        present, names = np.flatnonzero(candidate.counts.any(axis=0)).tolist(), schema.class_names
        rows = {f"Rows: {names[k]}": candidate.counts[:, k] for k in present}
        figures = {f"Weight: {names[k]}": candidate.weights[:, k] for k in present if weighted}
        formats = dict.fromkeys(figures, column_format(candidate.weights, 6))
    branches = [phrases.label(condition, 12) for condition in candidate.split.conditions]
    layout.table(pd.DataFrame({"Branch": branches, **rows, **figures}), formats, width="content")


def _branches(candidate: Candidate, phrases: Phrases) -> str:
    labels = [phrases.label(condition, 3) for condition in candidate.split.conditions[:_MAX_SUMS]]
    more = candidate.split.n_branches - len(labels)
    return " | ".join([*labels, f"{more:,} more"] if more else labels)


def _weight_sums(
    candidate: Candidate, step: Step, problem: Problem, weights: np.ndarray
) -> list[working.Line]:
    """Each branch's probability as a sum of named rows' weights, and its largest class's share of that."""
    data, split, lines = step.training.data, candidate.split, []
    reached = step.node.rows(data)
    phrases = Phrases(data, 24)
    branches = split.route(data.columns[split.index].cells[reached])
    for branch, totals in enumerate(candidate.weights[:_MAX_SUMS]):
        rows, event = narrowed(reached, branches == branch), phrases.text(split.condition(branch), 3)
        lines.append(working.weight_sum(f"P({event})", problem.row_names(data, rows[:10]), weights[rows]))
        label = f"P({shortened(data.class_names[int(totals.argmax())], 30)} given {event})"
        lines.append(working.share_of_weight(label, totals.max(), totals.sum()))
    return lines


def candidates_panel(step: Step, problem: Problem, digits: int = working.DIGITS) -> None:
    listed_ = list(step.candidates)
    if step.forced:
        listed_ = [step.winner, *(candidate for candidate in listed_ if candidate.split != step.split)]
    weights, schema = step.training.row_weights(), problem.data.schema
    is_weighted = not np.array_equal(step.node.weights, step.node.counts)
    title, phrases = score_title(step.winner, is_weighted), Phrases(problem.data)
    impurity = float(schema.objective().impurity(step.node.weights))
    scores = {title: denoised([candidate.score + candidate.allowance for candidate in listed_], impurity)}
    if step.winner.luck:
        scores[_AFTER_LUCK] = np.array([candidate.score for candidate in listed_])
    table = pd.DataFrame(
        {
            "Attribute": [candidate.attribute for candidate in listed_],
            **scores,
            "Outcome": [_remark(candidate, step) for candidate in listed_],
            "Branches": [_branches(candidate, phrases) for candidate in listed_],
        }
    )
    deciding = list(scores)[-1]
    top = float(table[deciding].max()) or 1.0
    number = "%,.0f" if top > 10**4 else "scientific" if top < 10.0 ** (2 - digits) else f"%.{digits}f"
    bar = st.column_config.ProgressColumn(format=number, min_value=0, max_value=top, color="primary")
    layout.table(table, {title: number, deciding: bar})
    if tied := [candidate.attribute for candidate in listed_ if candidate.tied and not step.forced]:
        text.caption(f"{listed(tied)} tie. The earlier column wins a tie.")

    by_name = {candidate.attribute: candidate for candidate in reversed(listed_)}
    names = list(dict.fromkeys(table["Attribute"]))
    shown = by_name[Choice("candidate", "Show the working for", step.attribute, names).select(width=320)]
    _branch_table(shown, schema, is_weighted, phrases)
    sums = [] if weights is None or step.training.data.engine else _weight_sums(shown, step, problem, weights)
    text.working([*sums, *candidate_working(shown, phrases, digits)])
