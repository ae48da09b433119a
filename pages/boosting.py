"""AdaBoost round by round, and whether it is worth using."""

import streamlit as st

from infogain.explain import findings, performance
from infogain.export.snippets import boosting_snippet
from infogain.ui import controls, current, fields, moved, shell, text, widgets
from infogain.ui.options import Number
from infogain.ui.panels import boosting as panels
from infogain.ui.panels import round as one_round
from infogain.ui.panels import scores, use

shell.enter()
moved.to_decide("boosting")
study = current.study()
if nothing_to_predict := findings.one_class(study.data):
    text.info(nothing_to_predict)
    st.stop()

answer = st.container()
with (toolbar := widgets.toolbar()):
    controls.boost_controls()

model = study.ensemble()
with answer:
    text.headline(performance.boosting_performance(study))
    scores.leak_warning(model, study)
    if model.ending == "chance":
        text.info(model.stop_reason)
        if (depth := study.boost_settings.depth + 1) <= controls.MAX_LEARNER_DEPTH:
            fields.button(
                "deeper", f"Try learners of depth {depth}", lambda: controls.LEARNER_DEPTH.set(depth)
            )
if not model.rounds:
    st.stop()

stage = Number("round", "Round", 1, 1, len(model.rounds))
with toolbar:
    number = widgets.player(stage)
text.say(one_round.round_story(model, number))
one_round.weights_chart(model, number, study)
text.caption(f"{model.stop_reason} {performance.held_out(study)}")

widgets.tabs(
    "boosting_tab",
    {
        "This round": lambda: one_round.round_panel(model, number, study),
        "All rounds": lambda: panels.all_rounds_panel(model, stage, study),
        "Hard rows": lambda: panels.hard_rows_panel(model, study),
        "Regions": lambda: panels.regions_panel(model, number, study),
        "Classify": lambda: panels.vote_panel(model, study),
        "Score a file": lambda: use.score_file_panel(model, study),
        "SQL": lambda: use.sql_panel(model, study),
        "Python": lambda: widgets.python(boosting_snippet(study)),
    },
)
