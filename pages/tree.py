"""Watch a decision tree grow, steer it, check it and hand it on."""

import streamlit as st

from infogain.explain import findings, performance
from infogain.export.snippets import tree_snippet
from infogain.ui import controls, current, moved, shell, text, widgets
from infogain.ui.options import Number
from infogain.ui.panels import scores, steering, use
from infogain.ui.panels import tree as panels

shell.enter()
moved.to_decide("tree")
study = current.study()
answer = st.container()
with (toolbar := widgets.toolbar()):
    controls.tree_controls()

tree = study.tree()
last = len(tree.steps)
with toolbar:
    step = widgets.player(Number("step", "Step", last, 0, last, clears=("candidate",)))
with answer:
    text.headline(findings.one_class(study.data) or performance.tree_performance(study))
    scores.leak_warning(tree, study)
    steering.undo_bar(study)

with st.container():
    text.say(panels.story(tree, step))
    panels.picture(tree, step, performance.held_out(study))

widgets.tabs(
    panels.TAB.key,
    {
        "Step": lambda: panels.step_panel(tree, step, study),
        "Node": lambda: steering.node_panel(tree, study),
        "Scores": lambda: panels.tree_scores_panel(tree, step, study),
        "Rules": lambda: panels.rules_panel(tree, study),
        "Classify": lambda: panels.classify_panel(tree, study),
        "Score a file": lambda: use.score_file_panel(tree, study),
        "SQL": lambda: use.sql_panel(tree, study),
        "Python": lambda: widgets.python(tree_snippet(study)),
    },
)
