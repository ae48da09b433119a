"""The Change page for an experiment: what the action changes, for whom, and how that was checked."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.study import Study
from infogain.analysis.uplift import UpliftFinding
from infogain.charts.tree import path_text
from infogain.charts.uplift import uplift_chart
from infogain.errors import InputError
from infogain.explain import uplift, uplift_working
from infogain.explain.phrasing import phrases_of
from infogain.export import uplift as tables
from infogain.export.snippets import uplift_snippet
from infogain.models.trees.history import Step
from infogain.ui.panels.decide import offer
from infogain.ui.panels.uplift_tree import DRAWING, segments_panel
from infogain.ui.state import address
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.pages import page
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice, Text

_GOAL = Setting("goal")
_TAB = Text("uplift_tab", "Tab", "segments")
_STEP = Text("uplift_step", "Show the working for", "1")
_GOALS = {"raise": "Raise it", "lower": "Lower it"}
_MOST_COLUMNS = 40


def goal_control(study: Study) -> None:
    fields.segments(_GOAL.key, _GOAL.label, _GOALS, study.uplift.goal, _GOAL.set, help=_GOAL.help)


def page_link(name: str, label: str) -> None:
    st.page_link(page(name), label=label, icon=":material/arrow_forward:", query_params=address.link_to_now())


def imbalance_warning(found: UpliftFinding) -> None:
    if found.clear_gaps:
        column = found.clear_gaps[0].condition.field.source
        offer(
            text.warning,
            uplift.imbalance(found),
            "The action caused it",
            column,
            partial(controls.leave_out, [column]),
        )


def _open_step(steps: dict[str, int], node: str) -> None:
    """Open the working of the step that splits a clicked node, or else of the one that made it."""
    _STEP.set(str(steps.get(node) or steps.get(node.rpartition(".")[0]) or 1))
    _TAB.set("steps")


def _candidates(step: Step, found: UpliftFinding) -> pd.DataFrame:
    phrases = phrases_of(found.proposed)
    rows = [
        (
            phrases.text(candidate.split.condition(0), 3),
            f"{candidate.luck.statistic:,.1f}",
            f"{candidate.luck.allowed:,.1f}",
            "chosen" if candidate.split == step.split else candidate.barred or "weaker",
        )
        for candidate in step.candidates[:_MOST_COLUMNS]
        if candidate.luck
    ]
    return pd.DataFrame(
        rows, columns=["Each column’s best split", "Evidence (χ²)", "Allowed for luck", "Outcome"]
    )


def _steps_panel(found: UpliftFinding) -> None:
    proposed = found.proposed
    if proposed.steps:
        with st.container(key="segment_rules"):
            text.table(tables.steps_table(found))
        titles = {str(at): f"Step {at}: {step.attribute}" for at, step in enumerate(proposed.steps, 1)}
        step = proposed.steps[int(Choice(_STEP.key, _STEP.label, "1", titles).select(width=320)) - 1]
        text.say(uplift_working.step_story(step, proposed, found.tree))
        text.working(uplift_working.check_working(step, proposed))
        text.table(_candidates(step, found))
    else:
        text.say(f"No split was tried, since {proposed.stops[0].value}.")
    text.working([uplift_working.effect_line("All rows: treated less control", found.tree.effect)])


def _balance_panel(found: UpliftFinding) -> None:
    text.say(uplift.balance(found))
    if found.gaps:
        table = tables.balance_table(found)
        (layout.table if len(table) > _MOST_COLUMNS else text.table)(table)
    text.caption(
        "Random assignment gets a warning in about 1 table of 20. Columns that are left out, or were never "
        "recorded, are not checked."
    )


def show(study: Study, answer: DeltaGenerator, toolbar: DeltaGenerator) -> None:
    """Draw the finding. Its sentences go in `answer`, and its controls in `toolbar`."""
    with toolbar:
        goal_control(study)
    try:
        found = study.uplift.finding()
    except InputError as problem:
        with answer:
            text.error(problem)
        return
    with answer:
        text.headline(uplift.headline(found))
        text.say(f"{uplift.overall(found)} {uplift.segments(found)}")
        imbalance_warning(found)
    steps = {path_text(step.node): at for at, step in enumerate(found.proposed.steps, 1)}
    figure = uplift_chart(found.tree, has_goal=found.has_goal)
    chart(figure, "uplift_drawing", DRAWING, partial(_open_step, steps) if found.tree.steps else None)
    if said := uplift.basis(found):
        (text.say if found.left_out else text.caption)(said)
    page_link("decide", "Open Decide for the call list, its profit, SQL and the saved model")
    panels = {
        "Segments": lambda: segments_panel(found.tree, found.has_goal),
        "Steps": lambda: _steps_panel(found),
        "Balance": lambda: _balance_panel(found),
        "Python": lambda: layout.python(uplift_snippet(study)),
    }
    layout.tabs(_TAB.key, panels)
