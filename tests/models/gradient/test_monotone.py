import io

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.study.directions import direction_cost
from infogain.charts.effects import effect_chart
from infogain.estimators import GradientBoostingClassifier, GradientBoostingRegressor
from infogain.explain import effects, gradient
from infogain.models.saved.file import file_bytes
from tests.analysis.saved.months import study_on
from tests.models.gradient.test_additive import data_of
from tests.surveys import AGREEMENT, table_of

SWEEP = np.linspace(-3, 3, 61)
TARGETS = ["classes", "identity", "log"]


def wavy(seed, target, rows=900):
    """Effects that go both ways, alone and in pairs, with blanks and uneven weights."""
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=(3, rows))
    g = random.choice(list("pqr"), rows)
    score = a + np.sin(3 * a) - b + 2 * a * (g == "p") - a * b + b * c + random.normal(size=rows) / 2
    y = {"classes": score > 0, "identity": score, "log": np.floor(np.exp(score.clip(-9, 9) / 3)) + 0.0}[
        target
    ]
    a[random.random(rows) < 0.05] = np.nan
    return pd.DataFrame({"a": a, "b": b, "c": c, "g": g, "w": random.uniform(0.5, 2, rows), "y": y})


def swept(model, frame, column):
    """Each row's prediction as one column runs through its values, with the shape (rows, values)."""
    rows = frame.loc[frame.index.repeat(len(SWEEP))].assign(**{column: np.tile(SWEEP, len(frame))})
    said = model.predict(rows) if model.schema.is_numeric else model.predict_proba(rows)[True].to_numpy()
    return said.reshape(len(frame), -1)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
def test_a_direction_holds_for_every_row_with_pairs(seed, target):
    frame, signs = wavy(seed, target), {"a": 1, "b": (-1, 1)[seed % 2]}
    options = {"link": "log" if target == "log" else "identity", "learning_rate": (0.5, 0.2, 1)[seed % 3]}
    model = ig.gradient_boost(data_of(frame[:600], weight="w"), monotone=signs, **options)
    assert any("a" in pair for pair in model.pairs) or signs["b"] == 1  # Held against its true direction.
    new = frame[600:].assign(g=["p", "q", "r", "unseen", None] * 60)
    for column, sign in signs.items():
        assert (sign * np.diff(swept(model, new, column)) >= 0).all()
    assert np.diff(swept(model, new, "a")).max() > 0


def test_the_same_table_goes_both_ways_when_free():
    frame = wavy(0, "identity")
    assert np.diff(swept(ig.gradient_boost(data_of(frame), rounds=60), frame[:20], "a")).min() < 0


def test_one_attribute_reaches_isotonic_regression():
    x = np.repeat(np.arange(6), 200)
    frame = pd.DataFrame({"x": x, "y": np.array([1.0, 3, 2, 4, 8, 6])[x]})
    model = ig.gradient_boost(data_of(frame), monotone={"x": 1}, rounds=300, learning_rate=0.5)
    assert np.allclose(model.predict(frame[::200]), [1, 2.5, 2.5, 4, 7, 7], atol=0.01)


def test_the_wrong_direction_leaves_it_flat_and_blanks_free():
    frame = pd.DataFrame({"x": [1, 2, 3, np.nan] * 100, "y": [1.0, 2, 3, 9] * 100})
    model = ig.gradient_boost(data_of(frame), monotone={"x": -1}, rounds=60, learning_rate=0.5)
    assert np.allclose(model.predict(frame[:4]), [2, 2, 2, 9], atol=0.01)
    assert "held to" in gradient.round_working(model, model.history.replay(1), 0)[0].latex


@pytest.mark.parametrize(
    ("monotone", "message"),
    [
        ({"g": 1}, "“g” have no order"),
        ({"z": 1}, "“z” is not one of the attributes"),
        ({"y": 1}, "“y” is not one of the attributes"),
        ({"a": 2}, "gives columns 1, -1 or 0"),
        ({"a": "up"}, "gives columns 1, -1 or 0"),
        (["a"], "must be a dict"),
    ],
)
def test_a_direction_that_cannot_be_is_refused(monotone, message):
    with pytest.raises(ig.InputError, match=message):
        ig.gradient_boost(data_of(wavy(0, "identity", 60)), monotone=monotone)


def test_three_classes_are_refused():
    with pytest.raises(ig.InputError, match="an amount or two classes, and “g” has 3"):
        ig.gradient_boost(ig.Dataset.from_frame(wavy(0, "classes", 60), "g"), monotone={"a": 1})


def test_a_saved_model_knows_its_directions():
    model = ig.gradient_boost(data_of(wavy(0, "classes", 99)), monotone={"a": 1, "b": 0}, rounds=5)
    assert ig.load(io.BytesIO(file_bytes(model))).known_settings()["monotone"] == (("a", 1),)


def test_the_estimators_take_names_or_a_list():
    frame = wavy(0, "identity", 200)
    X, y = frame[["a", "b"]], frame["y"]
    named = GradientBoostingRegressor(monotone={"b": 1}, rounds=20).fit(X, y)
    listed = GradientBoostingRegressor(monotone=[0, 1], rounds=20).fit(X.to_numpy(), y)
    assert np.allclose(named.predict(X), listed.predict(X.to_numpy()))
    assert (np.diff(swept(named.model_, frame, "b")) >= 0).all()
    assert GradientBoostingClassifier(monotone={"a": 1}, rounds=3).fit(X, y > 0).model_.monotone == (
        ("a", 1),
    )


def answers(rows=700):
    """A scale whose effect dips in the middle, and is steeper in one group. Nobody gives its fourth step."""
    random = np.random.default_rng(0)
    adds = dict(zip([*AGREEMENT[:3], AGREEMENT[4], "Don't know", None], [0, 3, 1, 6, -4, 9], strict=True))
    said, g = random.choice(list(adds), rows), random.choice(["p", "q"], rows)
    y = [adds[one] for one in said] + 5.0 * (g == "p") * (said == AGREEMENT[4]) + random.normal(size=rows)
    frame = pd.DataFrame({"q": [*said, AGREEMENT[3]], "g": [*g, "p"], "y": [*y, 0]})
    data = ig.Dataset.from_table(table_of(frame, types={"q": "scale"}), "y", target_type="number")
    return data.take(np.arange(rows))


def test_a_scale_only_rises_and_answers_off_it_stay_free():
    model = ig.gradient_boost(answers(), monotone={"q": 1}, learning_rate=0.4)
    assert model.pairs == [("q", "g")]
    for g, top in ("p", 11), ("q", 6):
        rows = pd.DataFrame({"q": [*AGREEMENT, "Don't know", None], "g": g})
        said = model.predict(rows)
        assert (np.diff(said[:5]) >= 0).all()
        assert np.allclose(said, [0, 2, 2, top, top, -4, 9], atol=0.6)
        assert ig.load(io.BytesIO(file_bytes(model))).predict(rows).tolist() == said.tolist()
    assert all(effects.term_story(model, term, 0) for term in model.terms)
    assert effect_chart(model, model.terms[0], 0).layout.yaxis.ticktext[0].startswith("Strongly disagree")
    assert gradient.round_working(model, model.history.replay(len(model.history.rounds)), 0)


@pytest.mark.parametrize("cross_validate", [False, True])
def test_the_cost_of_a_direction_is_told_apart_from_luck(cross_validate):
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 300)
    frame = pd.DataFrame({"x": x, "y": x + random.normal(size=300)})
    study = study_on(frame, target__column="y", gradient__rounds=15).changed("cross_validate", cross_validate)
    right, wrong = (
        direction_cost(study.changed("gradient.monotone", (("x", s),)), "gradient") for s in (1, -1)
    )
    assert (right.is_clear, wrong.is_clear) == (False, True)
    assert effects.cost_of_holding(wrong, study.data.schema).startswith(
        "That cost more than luck explains: it is off"
    )
