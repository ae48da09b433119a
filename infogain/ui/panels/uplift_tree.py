"""An uplift tree's segments, and its answer for one row. Neither needs the table that it came from."""

import streamlit as st

from infogain.analysis.policy import Policy
from infogain.analysis.study import Study
from infogain.charts.uplift import uplift_chart
from infogain.errors import InputError
from infogain.explain import uplift
from infogain.export.uplift import rules_table, segments_table
from infogain.models.uplift.tree import UpliftTree
from infogain.ui.panels.example import example
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.chart import chart

DRAWING = "Treated against control in each segment. The Segments table gives it in words."


def segments_panel(tree: UpliftTree, has_goal: bool = True) -> None:
    with st.container(key="segment_rules"):
        text.table(segments_table(tree, has_goal))
    if tree.steps:
        text.caption(
            "A verdict needs an interval that leaves out 0, and the same direction in the rows that checked "
            "the splits. A segment that was picked for standing out may do a little less on new rows."
        )
    layout.download("Download rules", lambda: rules_table(tree, has_goal), "uplift-rules.csv")


def saved_tree(tree: UpliftTree) -> None:
    chart(uplift_chart(tree), "saved_model", DRAWING)
    segments_panel(tree)


def row_panel(policy: Policy, study: Study | None) -> None:
    """Draw a form for one row, and what the action does for it. `study` is None for a saved model."""
    tree, answer = policy.model, st.container()
    assert isinstance(tree, UpliftTree)
    try:
        node = tree.nodes[tree.apply(example(tree, study, policy.spreads))[0]]
    except InputError as problem:
        with answer:
            text.error(problem)
        return
    heading, said = uplift.one_row(tree, node, policy.cutoff, policy.budget is not None)
    with answer:
        text.heading(heading)
        text.say(said)
    chart(uplift_chart(tree, lit=node), "path_drawing", "The tree, with the row's path lit")
