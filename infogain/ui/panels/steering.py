"""Inspect one node of the tree, and change it by hand."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from infogain.analysis.record import HandEdits
from infogain.analysis.study import Study
from infogain.charts.tree import path_text
from infogain.data.fields import Field
from infogain.data.phrases import as_typed
from infogain.errors import InputError
from infogain.explain import growth, working
from infogain.explain.engines import MOST_LISTED
from infogain.explain.phrasing import phrases_of
from infogain.export.rules import node_rows
from infogain.models.trees.nodes import Node
from infogain.models.trees.steering import Edit
from infogain.models.trees.tree import Tree
from infogain.ui.panels.tree import NODE, ZOOM, node_of, rows_of, rows_table
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.view import Choice, Text
from infogain.wording import counted, label_text

_MAX_LISTED = 1200


def undo_bar(study: Study) -> None:
    steered = study.trees.steered()
    if not steered.record.changes:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        undo = partial(controls.BY_HAND.set, steered.undone())
        fields.button("undo", "Undo", undo, icon=":material/undo:")
        fields.button("reset", "Reset", partial(controls.BY_HAND.set, HandEdits()))
        if applied := len(steered.applied):
            automatic, own = study.trees.automatic(), study.judging.scores(steered.tree)
            result = study.judging.result(steered.tree)._replace(
                model=automatic, scores=study.judging.scores(automatic)
            )
            text.caption(f"{counted(applied, 'change')} by hand. {growth.against_automatic(result, own)}")
    if steered.passed_over:
        text.info(f"Kept, but not applied under these settings: {' '.join(steered.passed_over)}")


def _node_picker(tree: Tree, node: Node) -> None:
    listed = tree.nodes[:_MAX_LISTED] + tree.nodes[max(node.id, _MAX_LISTED) : node.id + 1]
    titles, phrases = {}, phrases_of(tree, 30)
    for n in listed:
        branch = phrases.text(n.via.condition(n.branch), 3) if n.via else "The root"
        titles[path_text(n)] = f"{n.id + 1}. {branch} ({counted(n.n_rows, 'row')})"
    fields.select("node", "Node", titles, path_text(node), NODE.set)


def _threshold(field: Field, typed: str) -> float | str | None:
    """A typed threshold in a form that does not depend on how the file writes its values."""
    if not typed:
        return None
    if field.is_scale:
        return typed
    cell = field.cell(typed)
    return field.text(cell) if field.origin else cell


def _threshold_field(field: Field) -> str:
    at, notation = Text("threshold", "At", ""), field.notation
    looks: dict[str, Any] = {"placeholder": "the best threshold", "width": 160}
    fields.text(at.key, at.label, at.get(), lambda typed: at.set(as_typed(notation, typed)), **looks)
    return at.get().strip()


def _wanted_edit(tree: Tree, node: Node) -> Edit | None:
    schema, step = tree.schema, tree.step_at.get(node.id)
    with layout.toolbar():
        if schema.attributes:
            default = step.attribute if step else schema.attributes[0]
            name = Choice("force", "Split it on", default, schema.attributes, clears=("threshold",)).select(
                width=230
            )
            field, typed = schema.fields[schema.index_of(name)], ""
            if field.kind != "category":
                typed = _threshold_field(field)
            elif field.is_scale:
                steps = {"": "the best step"} | {
                    s: s for s in map(label_text, field.levels[: field.on_scale - 1])
                }
                typed = Choice("threshold", "Cut after", "", steps).select(width=190)
            if st.button("Force split", type="primary"):
                return Edit("split", node.path, name, _threshold(field, typed))
        if st.button("Make it a leaf", disabled=not step):
            return Edit("leaf", node.path)
        if st.button("Let it grow", help="Give it its best split, whatever the limits, and regrow below it."):
            return Edit("split", node.path, _nearest_to_chance(tree, node))
    return None


def _nearest_to_chance(tree: Tree, node: Node) -> str | None:
    """Where no split beats chance, all score 0: the attribute that comes closest. Otherwise None."""
    candidates = tree.training.candidates(node, min_rows=1) if tree.settings.cautious else ()
    evidence = {c.attribute: c.luck.statistic / c.luck.allowed for c in candidates if c.luck}
    return max(evidence, key=evidence.__getitem__) if candidates and candidates[0].barred else None


def _download(node: Node, tree: Tree, rows: np.ndarray, study: Study) -> None:
    """Draw the download of a node's training rows. Of an engine's, only a sample is in memory."""
    some = tree.data.to_memory()
    fetch = partial(node_rows, tree, node, study.data) if some.drawn_from else partial(some.frame, rows)
    layout.download_rows("Download these rows", fetch, "node.csv", study)
    if some.drawn_from:
        text.caption(
            "The download has every row of the table that reaches this node, held-out ones too, "
            f"up to {MOST_LISTED:,}. For more, run the SQL on the Decide page."
        )


def node_panel(tree: Tree, number: int, study: Study) -> None:
    """Draw the selected node of the finished tree, while the picture shows step `number`."""
    node, steered = node_of(NODE, tree), study.trees.steered()
    if note := growth.node_ahead(node, tree, number):
        text.info(note)
    with layout.toolbar():
        _node_picker(tree, node)
        if node.parent and node.id in tree.step_at:
            fields.button("zoom_in", "Zoom in", partial(ZOOM.set, path_text(node)), icon=":material/zoom_in:")
    try:
        if edit := _wanted_edit(tree, node):
            if (record := steered.then(edit)) != steered.record:
                controls.BY_HAND.set(record)
                st.rerun()
            text.caption("The node has that split already.")
    except InputError as problem:
        text.error(problem)
    rows = rows_of(node, tree, study)
    step = tree.step_at.get(node.id)
    interest, words = study.interest, study.words if controls.speaks_plainly(study) else None
    text.say(
        growth.step_story(step, tree, interest, words) if step else growth.leaf_story(node, tree, interest)
    )
    measure = tree.schema.objective(tree.settings.criterion).measure
    label = "Its impurity, on weights" if tree.is_weighted else "Its impurity"
    with st.expander("The working") if words else st.container():
        text.working([working.Line(label, working.impurity_formula(node.weights, measure))])
    rows_table(tree, rows)
    _download(node, tree, rows, study)
