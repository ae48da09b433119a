"""The shortcuts of validation: quick trials on few rows, and giving up on a link that is far behind."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.models.gradient import validation
from infogain.models.gradient.planning import left_out_of, planned
from infogain.models.gradient.settings import GradientSettings
from infogain.models.gradient.validation import QUICK, USUAL, pace_for
from tests.models.gradient.test_additive import KINDS, data_of, frame_of
from tests.models.gradient.test_amounts import sales, uneven


@pytest.mark.parametrize(
    ("rows", "classes", "rate", "pace"),
    [
        (499, 2, 0.1, USUAL),
        (500, 2, 0.1, QUICK),
        (4000, 2, 0.25, QUICK),
        (4001, 2, 0.1, USUAL),
        (2501, 3, 0.1, USUAL),
        (1000, 2, 0.6, USUAL),
    ],
)
def test_only_a_table_of_middling_size_has_quick_trials(rows, classes, rate, pace):
    frame = pd.DataFrame({"x": np.arange(rows), "y": (np.arange(rows) % classes).astype(str)})
    assert pace_for(data_of(frame), rate) == pace


@pytest.mark.parametrize("kind", KINDS)
def test_quick_trials_give_a_loss_for_each_round(kind):
    history = ig.gradient_boost(data_of(frame_of(kind, 0, 600))).history
    assert len(history.validation) == len(history.rounds) + 1 > 1


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_quick_trials_give_as_good_a_model_on_average(kind, monkeypatch):
    def loss(seed):
        model = ig.gradient_boost(data_of(frame_of(kind, seed, 600 + 200 * seed)))
        scores = ig.evaluate(model, frame_of(kind, seed + 100, 3000))
        return 1 - scores.r2 if kind == "number" else scores.log_loss

    quick = np.mean([loss(seed) for seed in range(8)])
    monkeypatch.setattr(validation, "QUICK_SCORES", 0)
    assert quick < 1.01 * np.mean([loss(seed) for seed in range(8)])


def test_ranges_do_not_take_the_larger_errors_of_quick_trials():
    random = np.random.default_rng(0)  # With so many labels, each further row helps.
    shop = random.integers(0, 200, 900)
    frame = pd.DataFrame({"shop": shop.astype(str), "y": random.normal(size=200)[shop]})
    plan = planned(data := data_of(frame), GradientSettings())
    quick, own = (
        np.abs(data.y[o.rows] - o.predicted).mean() for o in (plan.left_out, left_out_of(data, plan))
    )
    assert own < 0.9 * quick


def test_noise_seldom_leaves_the_baseline_under_quick_trials():
    fitted = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        y = random.normal(size=600) if seed % 2 else random.choice(["a", "b"], 600)
        frame = pd.DataFrame(random.normal(size=(600, 6))).add_prefix("x").assign(y=y)
        fitted += bool(ig.gradient_boost(data_of(frame)).terms)
    assert fitted <= 2


def test_counts_equal_repeated_rows_under_quick_trials():
    frame = frame_of("two classes", 0, 400).assign(n=np.arange(400) % 4)
    repeated = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")
    counted, plain = ig.gradient_boost(data_of(frame, count="n")), ig.gradient_boost(data_of(repeated))
    assert counted.terms
    pd.testing.assert_frame_equal(counted.effects(), plain.effects())


@pytest.mark.parametrize(("table", "link"), [(sales, "log"), (uneven, "identity")])
def test_giving_up_on_a_link_leaves_the_model_of_the_better_one(table, link):
    frame = table(0, 2000)
    data = data_of(frame.assign(y=frame["y"] if link == "log" else frame["y"].clip(0) + 9 * frame["x"]))
    chosen, told = ig.gradient_boost(data, link="auto"), ig.gradient_boost(data, link=link)
    assert chosen.link == link
    pd.testing.assert_frame_equal(chosen.effects(), told.effects())
