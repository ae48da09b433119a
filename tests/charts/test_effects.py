import datetime
import json
import math

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.charts.effects import effect_chart, effects_overview, waterfall
from infogain.charts.residuals import loss_curves, round_effect
from infogain.explain import effects, gradient
from tests.models.gradient.test_additive import KINDS, data_of, frame_of

STEPS = np.arange(240) % 40
COLUMNS = {
    "infinite": np.where(STEPS == 0, -math.inf, np.where(STEPS == 39, math.inf, STEPS)),
    "huge": (STEPS - 20) * 8e306,
    "tiny": STEPS * 1e-300,
    "close": 1e9 + STEPS * 1e-5,
    "long integers": 2**60 + STEPS,
    "dates": pd.Timestamp("2024-01-01") + pd.to_timedelta(STEPS * 9, unit="D"),
    "times": [datetime.time(step // 2, 30 * (step % 2)) for step in STEPS.tolist()],
    "durations": pd.to_timedelta(STEPS, unit="ms"),
    "a value or a blank": np.where(STEPS < 20, 1.0, np.nan),
    "markup": [f"<b>%{{x}}{step}" for step in STEPS],
}


def drawn(figure):
    return json.loads(figure.to_json())


@pytest.mark.slow
@pytest.mark.parametrize("name", COLUMNS)
def test_any_column_is_drawn_alone_and_in_a_pair(name):
    other = np.arange(240) // 40 % 2
    frame = pd.DataFrame({"x": COLUMNS[name], "z": other, "y": STEPS / 4 + 9.0 * other * (STEPS < 20)})
    model = ig.gradient_boost(data_of(frame), learning_rate=0.8)
    assert model.pairs == [("x", "z")]
    assert "<b>" not in json.dumps(drawn(effects_overview(model.without_history(), 0)), ensure_ascii=False)
    for number in (1, len(model.history.rounds)):
        assert round_effect(model, number, 0).data
        assert gradient.round_working(model, model.history.replay(number), 0)[-1].label == "Gain"
    assert all(effects.term_story(model, term, 0).startswith("From") for term in model.terms)


def test_a_curve_shows_every_group_and_puts_blanks_aside():
    x = np.where(np.arange(240) % 7, STEPS, np.nan)
    model = ig.gradient_boost(data_of(pd.DataFrame({"x": x, "y": np.nan_to_num(x, nan=90)})), rounds=80)
    (term,) = model.terms
    figure = effect_chart(model, term, 0)
    curve, blank, _ = figure.data
    assert np.allclose([*curve.y[::2], *blank.y], model.effects()["effect"])
    assert blank.x[0] > curve.x[-1]
    assert figure.layout.xaxis.ticktext[-1] == "(missing)"
    assert blank.hovertext[0].endswith("35 rows")


@pytest.mark.parametrize("kind", KINDS)
def test_a_waterfall_ends_at_the_rows_score(kind):
    frame = frame_of(kind, 0)
    model, row = ig.gradient_boost(data_of(frame), rounds=40), frame[3:4]
    score = model.contributions(row, event=None if kind == "number" else "c0").sum(axis=1).item()
    figure = waterfall(model, 0, effects.pushes(model, model.cells_of(row), 0))
    assert figure.data[-1].x[-1] == pytest.approx(score, abs=1e-8)
    assert [trace.name for trace in loss_curves(model, model.history.losses(), 1).data] == ["Training"]


def test_a_model_with_no_term_is_drawn_as_its_baseline():
    model = ig.gradient_boost(data_of(frame_of("number", 0)), rounds=0)
    assert list(effects_overview(model, 0).data[-1].x) == [model.baseline[0]] * 2


def test_the_rows_under_a_curve_of_whole_numbers_are_each_numbers_own():
    counts = [300, 500, 400, 250, 150, 120, 100, 80]
    x = np.repeat(np.arange(8), counts)
    model = ig.gradient_boost(data_of(pd.DataFrame({"x": x, "y": 3.5 * x})), rounds=200)
    strip = effect_chart(model, model.terms[0], 0).data[-1]
    assert list(strip.x) == list(range(8))
    assert np.allclose(strip.y / strip.y.sum(), np.divide(counts, sum(counts)))
