"""The models on common folds: which to use, and whether its scores can be taken at their word."""

import streamlit as st

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.charts.gains import calibration
from infogain.charts.scores import fold_scores
from infogain.evaluation.comparison import FEWEST_EVENTS, lead, recommend
from infogain.explain import verdict
from infogain.explain.groups import sensitive_names
from infogain.explain.score_working import gap_line
from infogain.export.scores import comparison_table
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.ui.panels.decide import MODEL, formulas
from infogain.ui.panels.scores import METRIC_HELP
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.view import Choice

_FORMATS = {title: st.column_config.TextColumn(help=words) for title, words in METRIC_HELP.items()}


def compare_panel(listing: Listing, study: Study) -> None:
    result = study.judging.comparison()
    comparison = result.table
    judged_by, _, best, chosen = recommend(comparison)
    is_offered = chosen not in (BASELINE, study.decision.kind) and result.events >= FEWEST_EVENTS
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading(verdict.verdict(result))
        if is_offered:
            fields.button(f"use {chosen}", f"Use {MODEL_KINDS[chosen].noun}", lambda: MODEL.set(chosen))
    if is_offered and (traits := study.groups.sensitive_in_kind(chosen)):
        text.info(f"{verdict.capital(MODEL_KINDS[chosen].noun)} uses {sensitive_names(traits)}.")
    layout.table(comparison_table(result), _FORMATS)
    text.caption(verdict.how_compared(result))
    left, right = st.columns(2, gap="large")
    with left:
        metrics = {metric: verdict.capital(metric) for metric in comparison.columns[2:]}
        metric = Choice("metric", "Metric", judged_by, metrics).segments(label_visibility="collapsed")
        figure = fold_scores(
            comparison.replace({"model": {key: kind.title for key, kind in MODEL_KINDS.items()}}), metric
        )
        chart(figure, "folds", "Each model's score on each fold")
    with right:
        text.heading(
            "Do the scores come true?",
            "Rows in bands by score. On the dotted line, a score means what it says.",
        )
        models = {MODEL_KINDS[kind].title: study.judging.out_of_fold(kind) for kind in study.models.kinds}
        chart(calibration(models, listing), "calibration", "What each model said, and what happened")
    if result.events < FEWEST_EVENTS:
        return
    text.caption(
        f"The working gives the lead of {MODEL_KINDS[best].noun} in {judged_by}, fold by fold. It is clear "
        "where its mean passes the margin on the right, which luck would pass 1 time in 20."
    )
    gaps = ((kind, lead(comparison, judged_by, best, kind)) for kind in result.folds if kind != best)
    formulas((gap_line(f"Over {MODEL_KINDS[k].noun}", gap) for k, gap in gaps if len(gap.by_fold) > 1), study)
