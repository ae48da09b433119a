"""How well a model does: the same panel for every kind of model."""

import pandas as pd
import streamlit as st

from infogain.analysis.results import ModelResult
from infogain.analysis.study import Study
from infogain.charts.scores import confusion_map, importance_bars
from infogain.data.fields import Field
from infogain.evaluation.scores import Scores
from infogain.explain import performance
from infogain.explain.rounding import amount_column
from infogain.explain.score_working import score_working
from infogain.export.scores import scores_table
from infogain.models.model import Model
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.chart import chart

_BY_HAND = "Changes by hand cannot be made again on other rows, so this tree is not cross-validated."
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


def _score_table(table: pd.DataFrame, outcome: Field) -> None:
    formats = dict.fromkeys(METRIC_HELP, "%.3f")
    if "Mean error" in table:
        table["Mean error"], formats["Mean error"] = amount_column(table["Mean error"], outcome)
        table["R²"] = table["R²"].mask(table["R²"].round(3) == 0, 0.0)  # Not "-0.000".
    number = st.column_config.NumberColumn
    layout.table(
        table, {name: number(format=formats[name], help=words) for name, words in METRIC_HELP.items()}
    )


def answer(headline: str, result: ModelResult, study: Study) -> None:
    """Draw a model's headline and, for an analyst's table, how sure it is."""
    text.headline(headline)
    if controls.speaks_plainly(study) and result.model.used and (sure := performance.how_sure(result)):
        text.say(sure)


def leak_warning(model: Model, study: Study) -> None:
    if leaks := study.ranking.leaks_in(model):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.warning(performance.leak(leaks))
            fields.button(f"leave out {leaks}", "Leave out", lambda: controls.leave_out(leaks), width=110)


def _by_class(scores: Scores, study: Study) -> None:
    names, unit = study.data.class_names, "Weight" if scores.ranked.whole.is_weighted else "Rows"
    about, confusion = (
        f"{unit} by true class, and by the class that the model finds likeliest.",
        scores.confusion,
    )
    if scores.shuffles > 1 and unit == "Rows":
        about, confusion = f"{about} They are averaged over the shuffles, and rounded.", confusion.round()
    text.heading("Confusion matrix", about)
    chart(confusion_map(confusion, names), "confusion", "True classes against predicted ones")
    rows = scores.confusion.sum(axis=1).round(9)
    by_class = {"Class": names, unit: rows, "Recall": scores.recall, "Precision": scores.precision}
    _score_table(pd.DataFrame(by_class), study.data.schema.outcome)


def scores_panel(models: dict[str, Model], study: Study, kind: str = "") -> None:
    """Draw a table of the models' scores, as their headlines have them, and the first one's in detail.

    `kind` is needed only for a model that is not of its own `kind`, as a stump is a tree.
    """
    results = {name: study.judging.result(each, kind) for name, each in models.items()}
    result = next(iter(results.values()))
    model, scores = result.model, result.scores
    by_hand = not scores.shuffles and study.judging.cross_validates and study.trees.changes()
    text.caption(f"{performance.basis(result)} {_BY_HAND if by_hand else ''}")
    _score_table(scores_table({name: each.scores for name, each in results.items()}), model.schema.outcome)
    few = performance.too_few(result) if len(models) > 1 else ""
    if result.rows.held and (note := few or performance.auc_range(scores)):
        text.say(note)
    with st.expander("The working") if controls.speaks_plainly(study) else st.container():
        text.working(score_working(scores))
    left, right = st.columns(2, gap="large")
    if not scores.is_numeric:
        with left:
            _by_class(scores, study)
    if model.used:
        with left if scores.is_numeric else right:
            text.heading("Importance", "Each attribute’s share of what the model’s splits achieve.")
            chart(importance_bars(model.importance()), "importance", "Bars of attribute importance")
