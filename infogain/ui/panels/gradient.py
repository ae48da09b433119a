"""Gradient boosting on the Boosting page: its effects, one round, all rounds, and one row."""

from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.study import Study
from infogain.charts.effects import strength_bars
from infogain.charts.residuals import loss_curves, residual_bars, residual_histogram, round_effect
from infogain.errors import InputError
from infogain.explain import gradient, performance, prediction
from infogain.explain.adjusting import WHY_BOOSTING_DIFFERS
from infogain.explain.effect_scale import EffectScale, unit_of
from infogain.explain.rounding import column_format
from infogain.explain.titles import model_title, step_title
from infogain.export.gradient import residuals_table, rivals_table, rounds_table
from infogain.export.snippets import gradient_snippet
from infogain.models.gradient.model import AdditiveModel
from infogain.ui.panels import plane, scores
from infogain.ui.panels.effects import direction_control, effects_panel, held_note, row_waterfall
from infogain.ui.panels.example import example
from infogain.ui.widgets import controls, layout, preview, text
from infogain.ui.widgets.chart import Figure, as_json, chart
from infogain.ui.widgets.view import Choice, Number
from infogain.wording import counted, shortened

_LARGEST = 15


def gradient_page(study: Study, answer: DeltaGenerator, toolbar: DeltaGenerator) -> None:
    """Draw gradient boosting. A lesson opens at its first round, and any other table at the last."""
    with toolbar:
        controls.settings_popover("gradient", not study.data.schema.is_numeric)
    model = study.models.gradient()
    last = len(model.require_history().rounds)
    stage = Number("gradient_round", "Round", 1 if study.is_tiny else last, 1, last, clears=("term",))
    with answer:
        result, plain = study.judging.result(model), controls.speaks_plainly(study)
        scores.answer(gradient.answer(result, stage.get() < last, plain), result, study)
        scores.leak_warning(model, study)
        if study.analysis.gradient.link == "log" and study.models.has_negative_amounts:
            text.info("Some amounts are below 0, so effects cannot multiply. Here they add up.")
    link = gradient.link_story(model, study.models.settings("gradient").link)
    footnote = " ".join(filter(None, [model.stop_reason, link, performance.basis(result, model.data)]))
    if not last:
        held_note(study, model, study.event_index)
        text.caption(footnote)
        return
    with toolbar:
        event = _event(study)
        on_plane = plane.is_chosen(study, "Effects")
        number = layout.player(stage)
    view = plane.PlaneView(model, number, last, study, marks_last=study.is_tiny)
    _round_in_view(_Round(study, model, number, event), view if on_plane else None)
    held_note(study, model, event)
    text.caption(footnote)
    panels = {
        "Effects": lambda: _final_effects_panel(model, event, number < last, study),
        "This round": lambda: _round_panel(model, number, event, study),
        "All rounds": lambda: _all_rounds_panel(model, number, study),
        "One row": lambda: _row_panel(model, event, number < last, study),
        "Python": lambda: layout.python(gradient_snippet(study)),
    }
    layout.tabs("boosting_tab", {"This round": panels["This round"]} | panels if study.is_tiny else panels)


def _event(study: Study) -> int:
    """The class whose effects are shown. With over two classes, a picker chooses it."""
    names = study.data.class_names
    if len(names) < 3:
        return study.event_index
    return names.index(Choice("effects_on", "Effects on", names[study.event_index], names).select(width=170))


class _Round(NamedTuple):
    study: Study
    model: AdditiveModel
    number: int
    event: int

    @property
    def is_last(self) -> bool:
        return self.number == len(self.model.require_history().rounds)

    @property
    def is_finished(self) -> bool:
        return self.is_last and not self.study.is_tiny

    def story(self) -> str:
        if self.is_finished:
            return gradient.summary(self.model, self.event)
        return gradient.round_story(self.model, self.number, self.event)

    def usual_term(self) -> str:
        if self.is_finished:
            return EffectScale(self.model, self.event).ranked()[0].name
        return self.model.require_history().stump(self.number).name

    def figures(self, term: str) -> tuple[Figure, Figure]:
        """The rows' residuals or the terms' strengths, and the effects of `term`."""
        study, model, number, event = self
        if study.is_tiny:
            rows = study.problem.row_names(model.data, np.arange(len(model.data)))
            overview = residual_bars(
                rows, *gradient.residuals(model, study.models.gradient_round(number), event)
            )
        else:
            terms = model.terms if self.is_finished else model.require_history().tables(number)[1]
            overview = strength_bars(model, event, terms, term)
        return overview, round_effect(model, number, event, term)


def _round_in_view(now: _Round, view: plane.PlaneView | None) -> None:
    term = Choice("term", "Effect of", now.usual_term(), [term.name for term in now.model.terms])
    coming = {} if now.is_last else {preview.NEXT: now._replace(number=now.number + 1)}
    preview.say(now.story(), {move: then.story() for move, then in coming.items()})
    figures = {move: then.figures(then.usual_term()) for move, then in coming.items()}
    overviews, curves = (
        {move: {"figure": as_json(both[side])} for move, both in figures.items()} for side in (0, 1)
    )
    overview, effect = now.figures(term.get())
    title = partial(step_title, now.model, now.number)
    effect_title = title(f"the effect of {shortened(term.get(), 60)}")
    if view:
        with view.draw_with_controls():
            chart(effect, "effect", "The effects of one term", previews=curves, title=effect_title)
        return
    left, right = st.columns([1, 1] if now.study.is_tiny else [2, 3], gap="medium")
    with left:
        if now.study.is_tiny:
            about = f"Each row's residual before and after round {now.number}"
            chart(overview, "residuals", about, previews=overviews, title=title("the residuals"))
        else:
            about = "How far each term moves a score on average"
            chart(overview, "strengths", about, term.set, previews=overviews, title=title("the terms"))
    with right:
        chart(effect, "effect", "The effects of one term", previews=curves, title=effect_title)
        shown = next(own for own in now.model.terms if own.name == term.get())
        direction_control(now.model, shown, now.event, "above")


def _final_effects_panel(model: AdditiveModel, event: int, is_earlier_round: bool, study: Study) -> None:
    if is_earlier_round:
        text.caption("These are the finished model’s effects. The chart above follows the round.")
    text.say(WHY_BOOSTING_DIFFERS)
    effects_panel(model, event, study)


def _round_panel(model: AdditiveModel, number: int, event: int, study: Study) -> None:
    replay, data = study.models.gradient_round(number), model.data
    before, after = gradient.residuals(model, replay, event)
    st.markdown("##### 1 · The residuals going in")
    text.say(gradient.residuals_story(model, number, event))
    if not study.is_tiny:
        figure = residual_histogram(before, after, data.repeats, unit_of(model.schema))
        chart(figure, "residuals", f"The residuals before and after round {number}")

    st.markdown("##### 2 · Each attribute’s best stump on those residuals")
    rivals = rivals_table(replay)
    top = float(rivals["Times luck"].max()) or 1.0
    bar = st.column_config.ProgressColumn(format="%.3f", min_value=0, max_value=top, color="primary")
    layout.table(rivals, {"Times luck": bar, "Gain": "%.6f", "Luck gives": "%.3f"})
    text.caption(gradient.rivals_story(model, study.is_tiny))

    st.markdown("##### 3 · The stump’s steps")
    text.say(gradient.step_story(model, number))
    text.working(gradient.round_working(model, replay, event))

    st.markdown("##### 4 · The residuals coming out")
    everyone = np.arange(len(data))
    rows = everyone if study.is_tiny else np.argsort(-np.abs(after), kind="stable")[:_LARGEST]
    largest = "" if study.is_tiny else f" These {counted(len(rows), 'training row')} are the farthest off."
    text.say(f"Each row adds its branch’s step to its score.{largest}")
    table = residuals_table(model, replay, event, rows)
    layout.table(table, dict.fromkeys(table.columns[:2], column_format(after[rows], 6)))
    layout.download(
        "Download this round’s residuals",
        lambda: residuals_table(model, replay, event, everyone),
        f"residuals-{number}.csv",
    )


def _all_rounds_panel(model: AdditiveModel, number: int, study: Study) -> None:
    losses = study.cached("Replaying the rounds", model, lambda _: model.require_history().losses())
    chart(
        loss_curves(model, losses, number),
        "losses",
        "The loss after each round",
        title=model_title(model, "its loss by round"),
    )
    if "Validation" in losses:
        text.caption(
            "Validation comes from trial runs that each left a part of the training rows out. "
            "They chose the number of rounds and the pairs; the held-out rows chose nothing."
        )
    table = rounds_table(model, losses)
    layout.table(table, dict.fromkeys(table.columns[2:], column_format(losses["Training"], 6)))
    layout.download("Download rounds", lambda: table, "rounds.csv")


def _row_panel(model: AdditiveModel, event: int, is_earlier_round: bool, study: Study) -> None:
    if is_earlier_round:
        text.caption("This is the finished model’s prediction. The chart above follows the round.")
    try:
        cells = example(model, study)
    except InputError as problem:
        text.error(problem)
        return
    text.heading(prediction.prediction(model, cells))
    if model.schema.is_numeric:
        text.say(prediction.range_of(model, cells))
    row_waterfall(model, cells, event)
