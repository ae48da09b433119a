"""One round of boosting, told in order."""

import numpy as np
import streamlit as st

from infogain.analysis.study import Study
from infogain.charts.rounds import alpha_bars, alpha_curve
from infogain.charts.tree import draw_tree
from infogain.charts.weights import MAX_ROW_BARS, round_weights
from infogain.explain import adaboost
from infogain.explain.titles import step_title
from infogain.explain.working import BOOST_DIGITS
from infogain.export.tables import weights_table
from infogain.models.boosting.diagnostics import heaviest
from infogain.models.boosting.ensemble import Ensemble
from infogain.ui.panels.candidates import candidates_panel
from infogain.ui.widgets import layout, preview, text
from infogain.ui.widgets.chart import as_json, chart
from infogain.ui.widgets.view import Number
from infogain.wording import listed

_HEAVIEST = 15
_NAMED = 10


def _coming(model: Ensemble, number: int) -> dict[str, int]:
    """The round that Next leads to, if there is one."""
    return {preview.NEXT: number + 1} if number < len(model.rounds) else {}


def story(model: Ensemble, number: int) -> None:
    stories = {move: adaboost.round_story(model, then) for move, then in _coming(model, number).items()}
    preview.say(adaboost.round_story(model, number), stories)


def weights_chart(model: Ensemble, number: int, study: Study) -> None:
    chart(
        round_weights(model, number, study.problem),
        "weights",
        f"The row weights before and after round {number}, with the misses marked",
        title=step_title(model, number, "the weights"),
        previews={
            move: {"figure": as_json(round_weights(model, then, study.problem))}
            for move, then in _coming(model, number).items()
        },
    )


def alphas_chart(model: Ensemble, stage: Number, height: int) -> None:
    """Draw each round's alpha. A click on one moves `stage` to its round."""
    number = stage.get()
    chart(
        alpha_bars(model, number, height),
        "alphas",
        f"Each round’s alpha, with round {number} marked. Click one to go to its round.",
        lambda clicked: stage.set(int(clicked)),
        title=step_title(model, number, "the alphas"),
        previews={
            move: {"figure": as_json(alpha_bars(model, then, height))}
            for move, then in _coming(model, number).items()
        },
    )


def _weights_going_in(model: Ensemble, number: int, study: Study) -> None:
    weights = model.weights(number - 1)
    if np.ptp(weights) < 1e-12 * weights.max():
        text.say(f"Each of the {len(weights):,} training rows weighs 1/{len(weights):,}.")
        return
    rows = heaviest(weights, min(5, int((weights > weights.min() * (1 + 1e-9)).sum()) or 1))
    named = [
        f"{name} ({weights[row]:.6f})"
        for name, row in zip(study.problem.row_names(model.data, rows), rows, strict=True)
    ]
    text.say(f"The weights sum to 1. Heaviest: {listed(named)}. The lightest row weighs {weights.min():.3g}.")


def _arithmetic(model: Ensemble, number: int, study: Study) -> None:
    round_, rate = model.rounds[number - 1], study.analysis.boosting.learning_rate
    if not (lines := adaboost.round_working(model, number, rate, study.problem)):
        text.say(
            "With no error, alpha would be infinite. It is set to outvote all the earlier learners together."
        )
        return
    text.working(lines)
    figure = alpha_curve(round_, int(np.count_nonzero(model.data.class_counts)), rate)
    chart(
        figure,
        "alpha_curve",
        "Alpha against error, with this round marked",
        title=step_title(model, number, "its alpha"),
    )


def round_panel(model: Ensemble, number: int, study: Study) -> None:
    round_, data = model.rounds[number - 1], model.data
    st.markdown("##### 1 · The weights going in")
    _weights_going_in(model, number, study)

    st.markdown("##### 2 · Each attribute, scored on those weights")
    if round_.learner.steps:
        candidates_panel(round_.learner.steps[0], study.problem, BOOST_DIGITS)
    else:
        text.say("No attribute tells the rows apart.")

    st.markdown("##### 3 · The learner, and the rows that it misses")
    chart(
        draw_tree(round_.learner),
        "learner_drawing",
        "This round's learner",
        title=step_title(model, number, "its learner"),
    )
    missed = np.flatnonzero(round_.misses())
    names = study.problem.row_names(data, missed[:_NAMED]) + [""] * (len(missed) - _NAMED)
    text.say(f"It misses {listed(names, _NAMED) or 'no row'}.")

    st.markdown("##### 4 · Error, alpha and the update")
    _arithmetic(model, number, study)

    st.markdown("##### 5 · The weights coming out")
    small = len(data) <= MAX_ROW_BARS
    rows = np.arange(len(data)) if small else heaviest(model.weights(number), _HEAVIEST)
    text.say(
        f"The chart at the top of the page draws them.{'' if small else ' These rows are the heaviest.'}"
    )
    table = weights_table(model, number, rows)
    layout.table(table, dict.fromkeys(table.columns[[0, 2]], "%.6f"))
    layout.download(
        "Download this round’s weights", lambda: weights_table(model, number), f"weights-{number}.csv"
    )
