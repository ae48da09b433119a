"""AdaBoost on the Boosting page: its frame, its curves over all rounds, and the hard rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.study import Study
from infogain.charts.plane import HEIGHT as PLANE_HEIGHT
from infogain.charts.rounds import alpha_and_error, margin_curves
from infogain.charts.scores import stage_curves
from infogain.charts.weights import HEIGHT, weight_map
from infogain.explain import performance
from infogain.explain.adjusting import WHY_BOOSTING_DIFFERS
from infogain.explain.titles import model_title
from infogain.export.snippets import boosting_snippet
from infogain.export.tables import rounds_table, with_columns
from infogain.models.boosting import diagnostics
from infogain.models.boosting.ensemble import Ensemble
from infogain.ui.panels import plane, scores
from infogain.ui.panels import round as one_round
from infogain.ui.state import session
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.view import Number
from infogain.wording import counted


def adaboost_page(study: Study, answer: DeltaGenerator, toolbar: DeltaGenerator) -> None:
    with toolbar:
        controls.boost_controls()
    model = study.models.adaboost()
    needs_depth, stage = (
        model.ending in ("chance", "stuck"),
        Number("round", "Round", 1, 1, len(model.rounds)),
    )
    with answer:
        result, plain = study.judging.result(model), controls.speaks_plainly(study)
        scores.answer(
            performance.boosting_performance(result, stage.get() < stage.high, plain), result, study
        )
        scores.leak_warning(model, study)
        if needs_depth:
            _offer_depth(model.stop_reason, study.analysis.boosting.depth + 1)
    if not model.rounds:
        return
    with toolbar:
        on_plane = plane.is_chosen(study, "Bars")
        number = layout.player(stage)
    view = plane.PlaneView(model, number, len(model.rounds), study)
    one_round.story(model, number)
    left, right = st.columns(plane.widths(model) if on_plane else (2, 1), gap="medium")
    with left:
        if on_plane:
            view.draw()
        else:
            one_round.weights_chart(model, number, study)
    with right:
        has_controls = on_plane and len(model.schema.fields) > 2
        one_round.alphas_chart(model, stage, 200 if has_controls else PLANE_HEIGHT if on_plane else HEIGHT)
        if has_controls:
            view.controls()
    fitted = performance.basis(result, model.data)
    text.caption(f"Click an alpha to go to its round. {'' if needs_depth else model.stop_reason} {fitted}")
    if not study.is_tiny:
        text.caption(WHY_BOOSTING_DIFFERS)
    panels: dict[str, Callable[[], Any]] = {
        "This round": lambda: one_round.round_panel(model, number, study),
        "All rounds": lambda: _all_rounds_panel(model, stage, study),
        "Hard rows": lambda: _hard_rows_panel(model, study),
        "Python": lambda: layout.python(boosting_snippet(study)),
    }
    # Released links name a tab that held the plane.
    if (
        session.workspace().view.get("boosting_tab") == "regions"
        and len(model.schema.fields) > 1
        and not on_plane
    ):
        panels["Regions"] = view.draw_with_controls
    layout.tabs("boosting_tab", panels)


def _offer_depth(reason: str, depth: int) -> None:
    text.info(reason)
    if depth <= controls.MAX_LEARNER_DEPTH:
        fields.button("deeper", f"Try learners of depth {depth}", lambda: controls.LEARNER_DEPTH.set(depth))


def _all_rounds_panel(model: Ensemble, stage: Number, study: Study) -> None:
    now, balanced = stage.get(), study.analysis.boosting.balanced
    text.caption("Click a bar to go to its round.")
    chart(
        alpha_and_error(model, now),
        "rounds_chart",
        "Alpha and error by round",
        lambda n: stage.set(int(n)),
        title=model_title(model, "every round"),
    )
    curves = study.models.accuracy_curves(model, balanced)
    errors = {part: 1 - curve for part, curve in curves.items()}
    if len(model.data.classes) == 2:
        logs = np.cumsum([0, *np.log([max(round_.z, 1e-300) for round_ in model.rounds])])
        errors["Bound: product of Z"] = np.exp(np.minimum(logs, 0))
    left, right = st.columns(2, gap="large")
    with left:
        text.heading(
            "The ensemble’s error", "With two classes, training error cannot pass the product of the Zs."
        )
        title = "Balanced error" if balanced else "Error"
        chart(
            stage_curves(errors, "Rounds done", title, now),
            "errors",
            "The ensemble's error by round",
            title=model_title(model, "its error by round"),
        )
        if study.judging.cross_validates:
            text.caption("The held-out curve is this one model’s. The headline rests on every row.")
    with right:
        text.heading("Margins", "A row’s share of the votes for its own class, less its best rival’s.")
        last = len(model.rounds)
        shown = sorted({max(last // 20, 1), max(last // 4, 1), last})
        margins = study.cached("Margins", model, lambda _: diagnostics.margins(model, shown))
        chart(
            margin_curves(margins),
            "margins",
            "The distribution of margins after more and more rounds",
            title=model_title(model, "the margins"),
        )
    text.caption(
        "Later rounds push the smallest margins up even once every training row is right, "
        "which is why held-out error can keep falling."
    )
    table = rounds_table(model, curves, study.analysis.boosting.criterion)
    layout.table(table, dict.fromkeys(table.columns[2:], "%.6f"))
    layout.download("Download rounds", lambda: table, "rounds.csv")


def _hard_rows_panel(model: Ensemble, study: Study) -> None:
    found = study.cached("Replaying the weights", model, lambda _: diagnostics.hardness(model))
    which = (
        f"The {len(found.rows)} hardest rows’" if len(found.rows) < len(model.data) else "Every fitted row’s"
    )
    text.heading(f"{which} weight, round by round")
    if (others := study.data.n_rows - model.data.n_rows) > 0:
        text.caption(
            f"Only the {counted(model.data.n_rows, 'row')} that the learners were fitted on have weights. "
            f"The other {others:,} were held out, so none of them can appear here."
        )
    names = study.problem.row_names(model.data, found.rows)
    chart(
        weight_map(found, names),
        "weight_map",
        "A heatmap of row weights by round",
        title=model_title(model, "the hard rows"),
    )
    text.heading("The hardest rows")
    text.caption("These weigh most on average. Check their labels: such rows are often mislabelled.")
    rows = diagnostics.heaviest(found.mean_weight, diagnostics.MAP_ROWS)
    added: dict[str, object] = {
        "Name": study.problem.row_names(model.data, rows),
        "Times the mean weight": found.mean_weight[rows] * len(model.data),
        "Rounds missed": found.times_missed[rows],
    }
    table = with_columns(model.data.frame(rows), added, first=True)
    layout.table(table, {table.columns[1]: "%.2f"})
