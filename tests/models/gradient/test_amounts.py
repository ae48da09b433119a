"""The log link, the floor at 0, and ranges."""

import io
import json
import pickle
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.estimators import GradientBoostingRegressor
from infogain.explain.prediction import range_of
from infogain.export.scoring import score_table
from infogain.models.saved.file import file_bytes
from infogain.reading import Table
from tests.models.gradient.test_additive import data_of
from tests.tables import credit


def sales(seed, rows):
    """Amounts whose effects multiply, many of them 0."""
    random = np.random.default_rng(seed)
    x, shop = random.uniform(-2, 2, rows), random.choice(["big", "small"], rows)
    mean = np.exp(x) * np.where(shop == "big", 6, 1)
    return pd.DataFrame({"x": x, "shop": shop, "y": 10.0 * random.poisson(mean)})


def uneven(seed, rows):
    """Amounts that add up, with errors five times as large in one group."""
    random = np.random.default_rng(seed)
    x, wild = random.uniform(size=rows), random.random(rows) < 0.5
    return pd.DataFrame(
        {"x": x, "wild": wild, "y": 9 * x + 3 * wild + random.normal(size=rows) * (1 + 4 * wild)}
    )


def reloaded(model):
    return ig.load(io.BytesIO(file_bytes(model)))


def by_sql(model, frame, **options):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("t", database)
        return pd.read_sql(model.to_sql("t", **options), database)


@pytest.fixture(scope="module")
def multiplying():
    return ig.gradient_boost(data_of(sales(0, 800)), link="auto", pairs=0)


def test_effects_that_multiply_are_found_and_add_up_to_the_total(multiplying):
    frame = sales(0, 800)
    assert multiplying.link == "log"
    assert (frame["y"] == 0).mean() > 0.2
    assert multiplying.predict(frame).sum() == pytest.approx(frame["y"].sum(), rel=1e-12)
    big, small = multiplying.predict(pd.DataFrame({"x": 0.0, "shop": ["big", "small"]}))
    assert big / small == pytest.approx(6, rel=0.1)
    assert np.allclose(np.exp(multiplying.contributions(frame).sum(axis=1)), multiplying.predict(frame))


def test_effects_that_add_up_keep_the_plain_link():
    frame = uneven(0, 500)
    frame["y"] = 50 * frame["x"] + 50 * frame["wild"] + frame["y"].abs()
    assert ig.gradient_boost(data_of(frame), link="auto", pairs=0).link == "identity"


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
@pytest.mark.parametrize("role", ["weight", "count"])
def test_the_log_link_reaches_weighted_means_on_any_scale(scale, role):
    frame = pd.DataFrame(
        {"g": list("aabb") * 30, "y": np.array([0.0, 4, 10, 20] * 30) * scale, "w": [3, 1, 1, 4] * 30}
    )
    model = ig.gradient_boost(data_of(frame, **{role: "w"}), link="log", rounds=60, learning_rate=0.5)
    assert np.allclose(model.predict(frame[1:3]) / scale, [1, 18], rtol=1e-3)


def test_the_log_link_refuses_what_has_no_log():
    with pytest.raises(ig.InputError, match="needs amounts from 0 up, and “y” has -"):
        ig.gradient_boost(data_of(uneven(0, 60)), link="log")
    with pytest.raises(ig.InputError, match="is for amounts"):
        ig.gradient_boost(credit(), link="log")
    zeros = sales(0, 60).assign(y=0.0)
    assert np.allclose(ig.gradient_boost(data_of(zeros), link="log").predict(zeros), 0, atol=1e-8)


@pytest.mark.parametrize("options", [{"link": "log"}, {"non_negative": True}])
def test_no_route_predicts_below_zero(options):
    frame = sales(1, 200)
    assert ig.gradient_boost(data_of(frame), rounds=40).predict(frame).min() < 0
    model = ig.gradient_boost(data_of(frame), rounds=40, **options)
    said, scored = model.predict(frame), by_sql(model, frame, cutoff=50)
    assert said.min() >= 0
    assert np.allclose(scored["prediction"], said, rtol=1e-12)
    assert scored["decision"].tolist() == (said >= 50).tolist()
    assert reloaded(model).predict(frame).tolist() == said.tolist()


def test_there_is_no_floor_where_an_amount_is_negative():
    assert not ig.gradient_boost(data_of(uneven(0, 99)), rounds=3, non_negative=True).is_floored


def covered(model, frame, level):
    ends = model.predict_range(frame, level)
    return frame["y"].between(ends["low"], ends["high"])


@pytest.mark.parametrize("rounds", [None, 40])
def test_a_range_covers_new_rows_and_is_wider_where_errors_are(rounds):
    model, new = ig.gradient_boost(data_of(uneven(0, 1500)), pairs=0, rounds=rounds), uneven(1, 8000)
    assert covered(model, new, 0.9).groupby(new["wild"]).mean().between(0.86, 0.94).all()
    assert covered(model, new, 0.5).mean() == pytest.approx(0.5, abs=0.04)
    tame, wild = model.predict_range(new).eval("high - low").groupby(new["wild"]).mean()
    assert wild / tame == pytest.approx(5, rel=0.2)


def test_a_range_follows_weights_and_counts():
    frame, new = uneven(0, 700).assign(n=np.arange(700) % 3 + 1), uneven(1, 4000)
    for role in "weight", "count":
        model = ig.gradient_boost(data_of(frame, **{role: "n"}), rounds=25)
        assert covered(model, new, 0.9).mean() == pytest.approx(0.9, abs=0.04)


def test_a_range_goes_wherever_the_model_does(multiplying):
    new = sales(1, 3000).set_axis(np.arange(3000) * 2)
    ends = multiplying.predict_range(new)
    assert ends["low"].min() == 0
    assert covered(multiplying, new, 0.9).mean() == pytest.approx(0.9, abs=0.03)
    for copy in reloaded(multiplying), pickle.loads(pickle.dumps(multiplying.without_history())):
        assert copy.predict_range(new).equals(ends)
    added = score_table(reloaded(multiplying), Table(new)).added
    assert np.array_equal(added[["low (90%)", "high (90%)"]], ends)


def test_a_range_that_reaches_zero_says_how_many_amounts_are_zero(multiplying):
    saved, zeros = reloaded(multiplying), (sales(0, 800)["y"] == 0).mean()
    rows = pd.DataFrame({"x": [-1.5, 1.9], "shop": ["small", "big"]})
    low, high = (range_of(saved, saved.cells_of(rows[at : at + 1])) for at in (0, 1))
    assert f"because {zeros:.0%} of the training rows’ amounts are 0" in low
    assert "because" not in high


def test_the_estimator_gives_ranges():
    frame = sales(0, 200)
    fitted = GradientBoostingRegressor(link="log", rounds=10).fit(frame[["x", "shop"]], frame["y"])
    assert np.array_equal(fitted.predict_range(frame[["x", "shop"]]), fitted.model_.predict_range(frame))


def test_a_model_without_a_range_says_why(multiplying):
    frame = sales(0, 60)
    for model, level, message in [
        (ig.grow_tree(data_of(frame)), 0.9, "gives no range. Gradient boosting does"),
        (ig.gradient_boost(credit(), rounds=1), 0.9, "only an amount has a range"),
        (ig.gradient_boost(data_of(frame[:12]), rounds=3), 0.9, "too few"),
        (ig.gradient_boost(data_of(frame), rounds=3), 0.99, "96% at most"),
        (multiplying, 90, "between 0 and 1, not 90"),
    ]:
        with pytest.raises(ig.InputError, match=message):
            model.predict_range(frame, level)


@pytest.mark.parametrize("damage", [{"quantiles": [1.0]}, {"quantiles": list(range(199, 0, -1))}])
def test_altered_ranges_are_refused(multiplying, damage):
    saved = json.loads(file_bytes(multiplying))
    saved["model"]["ranges"] |= damage
    with pytest.raises(ig.InputError, match="its ranges do not fit"):
        ig.load(io.BytesIO(json.dumps(saved).encode()))


@pytest.mark.slow
def test_an_engine_fits_and_scores_a_held_log_model_with_ranges(tmp_path):
    frame = sales(0, 2000)
    frame.to_parquet(tmp_path / "sales.parquet")
    data = ig.Dataset.from_table(ig.connect(str(tmp_path / "sales.parquet")), "y", target_type="number")
    model = ig.gradient_boost(data, link="auto", monotone={"x": 1})
    assert (model.link, model.monotone) == ("log", (("x", 1),))
    assert ig.evaluate(model, data).r2 == pytest.approx(ig.evaluate(model, data_of(frame)).r2)
    assert covered(model, sales(1, 3000), 0.9).mean() == pytest.approx(0.9, abs=0.03)
