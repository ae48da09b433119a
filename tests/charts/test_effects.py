import datetime
import html
import io
import json
import math
import re

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.charts.effects import effect_chart, effects_overview
from infogain.charts.residuals import loss_curves, round_effect
from infogain.charts.waterfall import waterfall
from infogain.explain import effects, gradient, row_effects
from infogain.explain.effect_scale import EffectScale, odds_text
from infogain.models.saved.file import file_bytes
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
    for term in model.terms:
        story = effects.term_story(model, term, 0)
        assert story.startswith("From") or term.is_negligible or (name, term.name) == ("markup", "x × z"), (
            story
        )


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
def test_a_waterfall_goes_from_the_overall_figure_to_the_rows_prediction(kind):
    frame = frame_of(kind, 0)
    model, row = ig.gradient_boost(data_of(frame), rounds=40), frame[3:4]
    is_amount = kind == "number"
    overall = frame["y"].mean() if is_amount else (frame["y"] == "c0").mean()
    said = model.predict(row)[0] if is_amount else model.predict_proba(row)["c0"].item()
    _, bars, ends = waterfall(model, model.cells_of(row), 0).data
    assert ends.x[0] == pytest.approx(overall, abs=0.05 if is_amount else 1e-9)
    assert [ends.x[1], ends.x[0] + sum(bars.x)] == pytest.approx([said, said], abs=1e-8)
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


@pytest.mark.parametrize(
    ("factor", "words"),
    [
        (2, "double"),
        (0.5, "halve"),
        (1.2, "rise by 20%"),
        (0.7, "fall by 30%"),
        (4.56, "are 4.6 times as high"),
    ],
)
def test_odds_are_worded(factor, words):
    assert odds_text(math.log(factor)) == f"the odds {words}"


def test_an_effect_starts_from_the_overall_rate():
    frame = pd.DataFrame({"x": list("ab") * 50, "y": [True] * 12 + [False] * 88})
    scale = EffectScale(ig.gradient_boost(data_of(frame), rounds=1), 1)
    assert scale.text(math.log(2)) == "the odds double: 12% becomes 21%"


def test_among_three_classes_an_effect_is_a_chance_too():
    frame = pd.DataFrame({"x": ["p"] * 400 + ["q"] * 400, "y": list("aaaaabbc") * 50 + list("abbbcccc") * 50})
    model = ig.gradient_boost(data_of(frame), rounds=30)
    scale, (term,) = EffectScale(model, 0), model.terms
    odds = np.array([6, 5, 5])[:, None] * np.exp(term.effects)
    assert [scale.mark(place) for place in scale.places(term)] == [
        f"{p:.0%}" for p in odds[0] / odds.sum(axis=0)
    ]


def test_effects_that_multiply_read_as_percentages():
    frame = pd.DataFrame({"x": list("ab") * 100, "y": [100.0, 400] * 100})
    model = ig.gradient_boost(data_of(frame), link="log", rounds=60, learning_rate=0.5)
    said = "From −50% for the 100 rows where x is a, to +100% for the 100 rows where x is b."
    assert effects.term_story(model, model.terms[0], 0) == said
    assert all(
        mark.endswith("&#37;") for mark in effect_chart(model, model.terms[0], 0).layout.xaxis.ticktext
    )
    assert waterfall(model, model.cells_of(frame), 0).data[-1].x == pytest.approx([200, 100])
    assert "200 × 0.5 ≈ 100." in row_effects.how_to_read(model, model.cells_of(frame), 0)


def test_a_summary_never_rests_on_a_handful_of_rows():
    x = np.arange(400)
    model = ig.gradient_boost(data_of(pd.DataFrame({"x": x, "y": x + 9000.0 * (x > 396)})), rounds=80)
    counts = re.findall(r"the (\d+) rows", effects.term_story(model, model.terms[0], 0))
    assert [int(count) >= 30 for count in counts] == [True, True]


def test_noise_is_named_as_negligible_and_stays_so_when_saved():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(600, 8))).add_prefix("x")
    model = ig.gradient_boost(
        data_of(frame.assign(y=3 * frame["x0"] + frame["x1"] + random.normal(size=600))), pairs=0
    )
    kept = [term.name for term in model.terms if not term.is_negligible]
    assert kept[:2] == ["x0", "x1"]
    assert len(kept) <= 3 < len(model.terms)
    assert set(re.findall(r"x\d", " ".join(model.reasons(model.cells_of(frame), 0)))) == set(kept)
    assert effects.negligible(ig.load(io.BytesIO(file_bytes(model)))) == effects.negligible(model) != ""


@pytest.mark.parametrize("steepness", [0.05, 1, 5])
def test_percentages_are_marked_at_round_numbers_in_their_true_places(steepness):
    frame = pd.DataFrame({"x": STEPS, "y": 1000 * np.exp(steepness * STEPS / 40)})
    model = ig.gradient_boost(data_of(frame), rounds=200, link="log")
    axis = effect_chart(model, model.terms[0], 0).layout.yaxis
    marks = [float(re.sub("[%,]", "", html.unescape(mark)).replace("−", "-")) for mark in axis.ticktext]
    assert len(marks) >= 3
    assert marks == pytest.approx(100 * np.expm1(axis.tickvals))
    assert {f"{abs(mark):g}".strip("0.") for mark in marks} <= {"", "1", "2", "5", "75", "9", "99"}
