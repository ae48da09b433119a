"""Inspect one node of the tree, and change it by hand."""

from functools import partial

import pandas as pd
import streamlit as st

from infogain.analysis.record import HandEdits
from infogain.analysis.study import Study
from infogain.charts.tree import path_text
from infogain.data.columns import cells_as
from infogain.errors import InputError
from infogain.explain import findings, working
from infogain.models.trees.nodes import Node
from infogain.models.trees.steering import Edit, steer
from infogain.models.trees.tree import Tree
from infogain.ui import current, fields, text, widgets
from infogain.ui.options import Choice, Text
from infogain.ui.panels.scores import score_summary
from infogain.ui.panels.tree import NODE, ZOOM, node_of, rows_of, trees_compared
from infogain.wording import counted, shortened

_MAX_LISTED = 1200


def undo_bar(study: Study) -> None:
    if study.changes:
        with st.container(horizontal=True, vertical_alignment="center"):
            automatic = study.automatic_tree()
            size, accuracy = counted(automatic.n_leaves, "leaf", "leaves"), study.scores(automatic).accuracy
            undo = partial(current.change_by_hand, study.steered().undone())
            fields.button("undo", "Undo", undo, icon=":material/undo:")
            fields.button("reset", "Reset", partial(current.change_by_hand, HandEdits()))
            text.caption(
                f"{counted(len(study.changes), 'change')} by hand. "
                f"The automatic tree has {size} and gets {accuracy:.1%}."
            )


def _node_picker(tree: Tree, node: Node) -> None:
    listed = tree.nodes[:_MAX_LISTED] + tree.nodes[max(node.id, _MAX_LISTED) : node.id + 1]
    titles = {
        path_text(
            n
        ): f"{n.id + 1}. {shortened(n.via.condition(n.branch).text(3), 60) if n.via else 'The root'}"
        f" ({counted(n.n_rows, 'row')})"
        for n in listed
    }
    fields.select("node", "Node", titles, path_text(node), NODE.set)


def _wanted_edit(tree: Tree, node: Node) -> Edit | None:
    data, step = tree.data, tree.step_at.get(node.id)
    with widgets.toolbar():
        if data.attributes:
            default = step.attribute if step else data.attributes[0]
            name = Choice("force", "Split it on", default, data.attributes).select(width=230)
            kind, typed = data.columns[data.index_of(name)].kind, ""
            if kind != "category":
                typed = Text("threshold", "At", "").field(placeholder="the best threshold", width=160).strip()
            if st.button("Force split", type="primary"):
                threshold = float(cells_as(pd.Series([typed], name=name), kind)[0]) if typed else None
                return Edit("split", node.path, name, threshold)
        if st.button("Make it a leaf", disabled=not step):
            return Edit("leaf", node.path)
        if st.button("Let it grow", help="Give it its best split, whatever the limits, and regrow below it."):
            return Edit("split", node.path)
    return None


def node_panel(tree: Tree, study: Study) -> None:
    node = node_of(NODE, tree)
    with widgets.toolbar():
        _node_picker(tree, node)
        if node.parent and node.id in tree.step_at:
            fields.button("zoom_in", "Zoom in", partial(ZOOM.set, path_text(node)), icon=":material/zoom_in:")
    try:
        if edit := _wanted_edit(tree, node):
            steer(tree, edit)  # An edit that cannot be made is refused before it is stored.
            current.change_by_hand(study.steered().then(edit))
            st.rerun()
    except InputError as problem:
        text.error(problem)
    rows = rows_of(node, tree, study)
    step = tree.step_at.get(node.id)
    text.say(findings.step_story(step) if step else findings.leaf_story(node, tree))
    impurity = working.impurity_formula(node.weights, study.tree_settings.criterion)
    text.working([working.Line("Its impurity" + ", on weights" * study.tree_settings.balanced, impurity)])
    if study.changes:
        score_summary(trees_compared(study), study)
    widgets.table(tree.data.frame(rows))
    widgets.download("Download these rows", lambda: tree.data.frame(rows), "node.csv")
