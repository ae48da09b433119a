"""A gradient-boosted model's effects: a chart for each, the directions they are held to, and one row's."""

from functools import partial

import streamlit as st

from infogain.analysis.study import Study
from infogain.analysis.study.directions import direction_cost
from infogain.analysis.words import Words
from infogain.charts.effects import effect_chart
from infogain.charts.waterfall import waterfall
from infogain.explain import effects, row_effects
from infogain.explain.effect_scale import EffectScale
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.monotone import as_pairs, can_be_held
from infogain.models.gradient.terms import Term
from infogain.models.model import Cells
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice, Text
from infogain.wording import shortened

MONOTONE = Setting("monotone")
_DIRECTIONS = {0: "Any shape", 1: "Only rises", -1: "Only falls"}
_CHARTS_AT_ONCE = 8


def _hold(name: str, direction: int) -> None:
    MONOTONE.set(as_pairs(dict(MONOTONE.get()) | {name: direction}))


def direction_control(model: AdditiveModel, term: Term, event: int, place: str) -> None:
    """Draw the choice of a direction for one attribute's effect on the event, where it can have one."""
    schema, name = model.schema, term.name
    if len(term.indices) > 1 or len(schema.classes) > 2 or not can_be_held(schema.fields[term.indices[0]]):
        return
    sign = effects.towards_event(schema, event)

    def hold(direction: int) -> None:
        _hold(name, sign * direction)
        Text("term", "", "").set(name)  # Its chart stays in view, though another effect may now be stronger.

    now, label = (
        sign * dict(model.monotone).get(name, 0),
        f"The effect of {text.literal(shortened(name, 30))}",
    )
    with st.container(horizontal=True, horizontal_alignment="center"):
        looks = {"help": MONOTONE.help, "label_visibility": "collapsed"}
        fields.segments(f"direction {place} {name}", label, _DIRECTIONS, now, hold, **looks)


def held_note(study: Study, model: AdditiveModel, event: int) -> None:
    """Say which effects are held and what that cost. One held flat has no chart, so it is freed here."""
    if idle := [name for name, _ in MONOTONE.get() if name not in dict(model.monotone)]:
        text.caption(effects.not_held(idle))
    if not model.monotone:
        return
    cost = effects.cost_of_holding(direction_cost(study, model.kind), model.schema)
    text.say(f"{effects.held(model, event)} {cost}")
    charted = {term.name for term in model.terms}
    with layout.toolbar():
        for name in (name for name, _ in model.monotone if name not in charted):
            label = f"Let {text.literal(shortened(name, 30))} go either way"
            fields.button(f"free {name}", label, partial(_hold, name, 0))


def effects_panel(model: AdditiveModel, event: int, study: Study | None = None) -> None:
    """Draw a chart for each term that is not negligible. A saved model has no `study`, and no controls."""
    words, terms = study.words if study else Words(), EffectScale(model, event).ranked()
    text.say(effects.how_to_read(model, event, words))
    if not study and model.monotone:
        text.say(effects.held(model, event))
    if negligible := effects.negligible(model):
        text.say(negligible)
    charted = len(terms) - sum(term.is_negligible for term in terms)
    starts = [*range(0, charted, _CHARTS_AT_ONCE), *range(charted, len(terms), _CHARTS_AT_ONCE)]
    ends = dict(zip(starts, [*starts[1:], len(terms)], strict=False))
    pages = {str(at): f"{at + 1} to {end}{' (negligible)' * (at >= charted)}" for at, end in ends.items()}
    with layout.toolbar():
        first = Choice("terms_from", "Strongest first", "0", pages)
        start = int(first.select(width=200) if len(pages) > 1 else 0)
        label = None if model.schema.is_numeric else model.schema.classes[event]
        layout.download("Download effects", lambda: model.effects(event=label), "effects.csv")
    with st.grid(2, min_column_width=330):
        for place, term in enumerate(terms[start : ends.get(start)]):
            with st.container():
                text.heading(term.name)
                chart(effect_chart(model, term, event), f"effect_{place}", "The effects of one term")
                if study:
                    direction_control(model, term, event, "below")
                text.caption(effects.term_story(model, term, event, words))


def row_waterfall(model: AdditiveModel, cells: Cells, event: int) -> None:
    """Draw one row's effects, with the working in log-odds or logs one click away."""
    chart(waterfall(model, cells, event), "waterfall", "The row's effects, one after another")
    if lines := row_effects.working(model, cells, event):
        text.caption(row_effects.how_to_read(model, cells, event))
        with st.expander("The working, in logs" if model.schema.is_numeric else "The working, in log-odds"):
            text.working(lines)
