"""How well a model does: the same panel for a tree and for boosting."""

import pandas as pd
import streamlit as st

from infogain.analysis.study import Study
from infogain.charts.scores import confusion_map, importance_bars
from infogain.explain import performance
from infogain.explain.score_working import score_working
from infogain.export.tables import scores_table
from infogain.models.model import Model
from infogain.ui import current, fields, text, widgets
from infogain.wording import listed, quoted

METRIC_HELP = {
    "Accuracy": "The share of rows predicted right.",
    "Balanced accuracy": "The mean of the classes’ recalls, so that a rare class counts in full.",
    "AUC": "How often a row of a class is rated likelier to be it than a row of another. 0.5 is guessing.",
    "Recall": "Of this class’s rows, the share that was found.",
    "Precision": "Of the rows predicted to be this class, the share that is.",
}
_FORMATS = {
    name: st.column_config.NumberColumn(format="%.3f", help=words) for name, words in METRIC_HELP.items()
}


def leak_warning(model: Model, study: Study) -> None:
    if leaks := performance.leaks_used(model, study):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            named = listed([quoted(name) for name in leaks])
            text.warning(
                f"This score may be too good: the model relies on {named}, which may leak the target."
            )
            fields.button(f"leave out {leaks}", "Leave out", lambda: current.leave_out(leaks), width=110)


def score_summary(models: dict[str, Model], study: Study) -> None:
    widgets.table(scores_table({name: study.scores(model) for name, model in models.items()}), _FORMATS)


def scores_panel(models: dict[str, Model], study: Study) -> None:
    """The first of `models` is shown in detail."""
    model = next(iter(models.values()))
    scores, names = study.scores(model), study.data.class_names
    text.caption(performance.held_out(study))
    score_summary(models, study)
    text.working(score_working(scores))
    left, right = st.columns(2, gap="large")
    with left:
        text.heading("Confusion matrix", "Rows counted by their true class and the class predicted.")
        widgets.chart(
            confusion_map(scores.confusion, names), "confusion", "True classes against predicted ones"
        )
        by_class = {
            "Rows": scores.confusion.sum(axis=1),
            "Recall": scores.recall,
            "Precision": scores.precision,
        }
        widgets.table(pd.DataFrame({"Class": names, **by_class}), _FORMATS)
    with right:
        if model.used:
            text.heading(
                "Importance", "Each attribute’s share of the impurity removed; in boosting, times alpha."
            )
            widgets.chart(importance_bars(model.importance()), "importance", "Bars of attribute importance")
