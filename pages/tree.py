"""Watch a decision tree grow, steer it and check it."""

import streamlit as st

from infogain.explain import findings, growth
from infogain.explain.engines import coarsened
from infogain.export.snippets import tree_snippet
from infogain.ui.panels import plane, rules, scores, steering
from infogain.ui.panels import tree as panels
from infogain.ui.shell import old_links, router
from infogain.ui.state import current
from infogain.ui.widgets import controls, layout, text

router.enter()
old_links.to_decide("tree")
study = current.study()
answer = st.container()
with (toolbar := layout.toolbar()):
    controls.tree_controls(study)

tree = study.trees.current()
with toolbar:
    on_plane = plane.is_chosen(study, "Tree")
    step = layout.player(panels.step_option(tree))
with answer:
    result = study.judging.result(tree)
    pair = panels.missed_pair(tree, study) if growth.finds_nothing(tree) else ()
    is_ahead, plain = step < len(tree.steps), controls.speaks_plainly(study)
    headline = findings.one_class(study.data) or growth.answer(result, is_ahead, pair, plain)
    scores.answer(headline, result, study)

with st.container():
    (panels.plane_picture if on_plane else panels.picture)(tree, step, study)
    if note := coarsened(study.data):
        text.caption(note)
with answer:  # The warning waits for the ranking, which the picture need not do.
    scores.leak_warning(tree, study)
    panels.pair_note(tree, study)
    steering.undo_bar(study)

panels.tabs(
    {
        "Step": lambda: panels.step_panel(tree, step, study),
        "Node": lambda: steering.node_panel(tree, step, study),
        "Scores": lambda: panels.tree_scores_panel(tree, step, study),
        "Rules": lambda: rules.rules_panel(tree, step, study),
        "Python": lambda: layout.python(tree_snippet(study)),
    },
    study,
)
