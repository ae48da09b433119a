"""Whom to act on, what that is worth, and the model to take away."""

import streamlit as st

from infogain.charts.gains import gains_curve
from infogain.explain import cautions, decision, findings
from infogain.ui.panels import by_group, compare, profit, scorecard, scores, segments, uplift_decide
from infogain.ui.panels import decide as panels
from infogain.ui.panels.saved import saved_page
from infogain.ui.shell import router
from infogain.ui.state import current, saved_models
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.chart import chart

router.enter()
if opened := saved_models.in_use():
    saved_page(opened)
    st.stop()
study = current.study()
if nothing_to_predict := findings.one_class(study.data):
    text.info(nothing_to_predict)
    st.stop()
if study.uplift.is_on:
    uplift_decide.show(study)
    st.stop()

answer = st.container()
with (toolbar := layout.toolbar()):
    panels.model_control(study)

listing = study.decision.listing()
with toolbar:
    panels.depth_control(listing)
    panels.among_control(study)
    panels.call_list_button(study)
with answer:
    if alike := decision.all_alike(listing):
        text.error(alike)
    else:
        text.headline(decision.answer(listing))
        text.say(f"{panels.which_model(study)} {decision.how_sure(listing)}".strip())
    for doubt in cautions.of_scores(listing):
        text.warning(doubt)
    scores.leak_warning(listing.model, study)
    uplift_decide.hint(study)

with st.container():
    if not decision.cannot_judge(listing):
        chart(gains_curve(listing), "gains", "How much the top rows by score hold")
    panels.notes(listing, study)
later = st.container()

tabs = {
    "Counts": lambda: panels.counts_panel(listing, study),
    "Profit": lambda: profit.profit_panel(listing, study),
    "Segments": lambda: segments.segments_panel(listing, study),
    "Compare": lambda: compare.compare_panel(listing, study),
    "Use": lambda: panels.use_panel(study),
}
if study.decision.kind == "card":  # It takes the place of the tree's segments.
    del tabs["Segments"]
    tabs = {"Card": lambda: scorecard.card_panel(study.decision.policy(), study), **tabs}
layout.tabs("decide_tab", tabs)
with later:  # Last, since it fits two more models.
    by_group.sensitive_notice(study)
    if study.decision.kind != "card":
        scorecard.pointer(study)
    panels.time_check(study, answer)
with answer:
    panels.offer_better_model(study)
