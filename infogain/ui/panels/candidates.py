"""The candidates for one split and their working: the same for a tree's step and a boosting round."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.problem import Problem
from infogain.explain import working
from infogain.explain.findings import SCORE_NAMES
from infogain.models.trees.history import Step
from infogain.splits import Candidate, narrowed
from infogain.ui import text, widgets
from infogain.ui.options import Choice
from infogain.wording import listed, shortened

_MAX_SUMS = 6


def _remark(candidate: Candidate, step: Step) -> str:
    if candidate is step.winner and step.forced:
        return "chosen by hand"
    chosen = candidate.split == step.split and not step.forced
    remarks = (
        ["chosen"] * chosen
        + ["tied"] * candidate.tied
        + [f"barred: {candidate.barred}"] * bool(candidate.barred)
    )
    return ", ".join(remarks)


def _branch_counts(candidate: Candidate, classes: Sequence[str], weighted: bool) -> None:
    columns: dict[str, object] = {"Branch": candidate.split.labels(12)}
    present = np.flatnonzero(candidate.counts.any(axis=0)).tolist()
    columns |= {f"Rows: {classes[k]}": candidate.counts[:, k] for k in present}
    weights = {f"Weight: {classes[k]}": candidate.weights[:, k] for k in present if weighted}
    widgets.table(pd.DataFrame(columns | weights), dict.fromkeys(weights, "%.6f"), width="content")


def _weight_sums(
    candidate: Candidate, step: Step, problem: Problem, weights: np.ndarray
) -> list[working.Line]:
    """Each branch's probability as a sum of named rows' weights, and its largest class's share of that."""
    data, split, lines = step.training.data, candidate.split, []
    reached = step.node.rows(data)
    branches = split.route(data.columns[split.index].cells[reached])
    for branch, totals in enumerate(candidate.weights[:_MAX_SUMS]):
        rows, event = narrowed(reached, branches == branch), shortened(split.condition(branch).text(3), 50)
        lines.append(working.weight_sum(f"P({event})", problem.row_names(data, rows[:10]), weights[rows]))
        label = f"P({shortened(data.class_names[int(totals.argmax())], 30)} given {event})"
        lines.append(working.share_of_weight(label, totals.max(), totals.sum()))
    return lines


def candidates_panel(step: Step, problem: Problem, digits: int = working.DIGITS) -> None:
    listed_ = [step.winner] * step.forced + list(step.candidates)
    criterion, weights = step.winner.criterion, step.training.row_weights()
    title = (
        ("weighted " * (weights is not None) + SCORE_NAMES[criterion]).capitalize().replace("gini", "Gini")
    )
    table = pd.DataFrame(
        {
            "Attribute": [candidate.attribute for candidate in listed_],
            title: [candidate.score for candidate in listed_],
            "Outcome": [_remark(candidate, step) for candidate in listed_],
            "Branches": [shortened(" | ".join(candidate.split.labels(3)[:30]), 90) for candidate in listed_],
        }
    )
    top = float(table[title].max()) or 1.0
    widgets.table(
        table,
        {
            title: st.column_config.ProgressColumn(
                format=f"%.{digits}f", min_value=0, max_value=top, color="primary"
            )
        },
    )
    if tied := [candidate.attribute for candidate in step.candidates if candidate.tied]:
        text.caption(f"{listed(tied)} tie. The earlier column wins a tie.")

    by_name = {candidate.attribute: candidate for candidate in reversed(listed_)}
    names = list(dict.fromkeys(table["Attribute"]))
    shown = by_name[Choice("candidate", "Show the working for", step.attribute, names).select(width=320)]
    _branch_counts(shown, problem.data.class_names, weights is not None)
    sums = [] if weights is None else _weight_sums(shown, step, problem, weights)
    text.working([*sums, *working.split_working(shown.weights, shown.split.labels(), criterion, digits)])
