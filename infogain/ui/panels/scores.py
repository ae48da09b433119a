"""How well a model does: the same panel for every kind of model."""

import pandas as pd
import streamlit as st

from infogain.analysis.study import Study
from infogain.charts.scores import confusion_map, importance_bars
from infogain.evaluation.scores import Scores
from infogain.explain import performance
from infogain.explain.rounding import column_format
from infogain.explain.score_working import score_working
from infogain.export.scores import scores_table
from infogain.models.model import Model
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.chart import chart

METRIC_HELP = {
    "Accuracy": "The share of rows predicted right.",
    "Balanced accuracy": "The mean of the classes’ recalls, so that a rare class counts in full.",
    "AUC": "How often a row of a class is rated likelier to be it than a row of another. 0.5 is guessing.",
    "Log loss": "How surprising the true classes are under the model’s probabilities. Lower is better.",
    "R²": "The share of the target’s variance that the model explains. 0 is always saying the mean.",
    "Mean error": "How far off a prediction is on average, in the target’s own units.",
    "Recall": "Of this class’s rows, the share that was found.",
    "Precision": "Of the rows predicted to be this class, the share that is.",
}


def _score_table(table: pd.DataFrame) -> None:
    formats = dict.fromkeys(METRIC_HELP, "%.3f") | {"Mean error": column_format(table.get("Mean error", []))}
    number = st.column_config.NumberColumn
    layout.table(
        table, {name: number(format=formats[name], help=words) for name, words in METRIC_HELP.items()}
    )


def leak_warning(model: Model, study: Study) -> None:
    if leaks := study.ranking.leaks_in(model):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.warning(performance.leak(leaks))
            fields.button(f"leave out {leaks}", "Leave out", lambda: controls.leave_out(leaks), width=110)


def _by_class(scores: Scores, study: Study) -> None:
    names, unit = study.data.class_names, "Weight" if scores.ranked.whole.is_weighted else "Rows"
    text.heading(
        "Confusion matrix", f"{unit} by true class, and by the class that the model finds likeliest."
    )
    chart(confusion_map(scores.confusion, names), "confusion", "True classes against predicted ones")
    by_class = {unit: scores.confusion.sum(axis=1), "Recall": scores.recall, "Precision": scores.precision}
    _score_table(pd.DataFrame({"Class": names, **by_class}))


def scores_panel(models: dict[str, Model], study: Study) -> None:
    """Draw a table of the models' scores, and the first one's in detail."""
    model = next(iter(models.values()))
    scores = study.judging.scores(model)
    text.caption(performance.held_out(study.train_test()))
    _score_table(scores_table({name: study.judging.scores(each) for name, each in models.items()}))
    text.working(score_working(scores))
    left, right = st.columns(2, gap="large")
    if not scores.is_numeric:
        with left:
            _by_class(scores, study)
    if model.used:
        with left if scores.is_numeric else right:
            text.heading("Importance", "Each attribute’s share of what the model’s splits achieve.")
            chart(importance_bars(model.importance()), "importance", "Bars of attribute importance")
