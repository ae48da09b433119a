"""Cross-validated scores, against the same folds scored by hand; and steps in the outcome over time."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import infogain as ig
from infogain.evaluation.drift import level_shift
from tests.tables import messy_frame

FRAME = messy_frame(3, 200).dropna(subset="smooth").assign(w=lambda f: f.index % 4 + 0.5)


def scored_by_hand(data, predict, **arguments):
    """The result, and each row's prediction by the model that was not given it."""
    said = pd.Series(np.nan, FRAME.index)

    def fit(train):
        tree, unseen = ig.grow_tree(train, max_depth=2), FRAME.drop(FRAME.index[train.positions])
        assert said[unseen.index].isna().all()
        said[unseen.index] = predict(tree, unseen)
        return tree

    return ig.cross_evaluate(fit, data, **arguments), said


@pytest.mark.parametrize("weight", [None, "w"])
def test_each_row_is_scored_once_by_a_model_that_never_saw_it(weight):
    data = ig.Dataset.from_frame(FRAME, "y", ["smooth", "group"], weight=weight)
    result, said = scored_by_hand(data, lambda tree, rows: tree.predict_proba(rows)["c0"], event="c0", seed=4)
    truth, weights = FRAME["y"] == "c0", weight and FRAME[weight]
    assert (result.n_rows, result.event) == (len(FRAME), "c0")
    assert result.auc == pytest.approx(metrics.roc_auc_score(truth, said, sample_weight=weights))
    assert result.log_loss == pytest.approx(metrics.log_loss(truth, said, sample_weight=weights))


def test_an_amount_gets_the_errors_of_all_its_rows():
    data = ig.Dataset.from_frame(FRAME, "smooth", ["y", "group"], target_type="number")
    result, said = scored_by_hand(data, lambda tree, rows: tree.predict(rows))
    assert result.r2 == pytest.approx(metrics.r2_score(FRAME["smooth"], said))
    assert result.mae == pytest.approx(metrics.mean_absolute_error(FRAME["smooth"], said))


def test_shuffles_are_averaged_and_do_not_narrow_the_interval():
    data = ig.Dataset.from_frame(FRAME, "y", ["smooth", "group"])

    def result(**arguments):
        return ig.cross_evaluate(lambda train: ig.grow_tree(train, max_depth=2), data, **arguments)

    first, second, both = result(seed=0), result(seed=1), result(shuffles=2)
    assert first.log_loss != second.log_loss
    assert (both.n_rows, both.log_loss) == (len(FRAME), pytest.approx((first.log_loss + second.log_loss) / 2))
    assert both.ranked.auc_error == pytest.approx(first.ranked.auc_error, rel=0.2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"seed": -1}, "seed"), ({"shuffles": 0}, "shuffles"), ({"event": "c9"}, "event")],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ig.InputError, match=cause):
        ig.cross_evaluate(ig.grow_tree, ig.Dataset.from_frame(FRAME, "y"), **arguments)


def over_time(seed, drop, target_type="category"):
    random = np.random.default_rng(seed)
    when = pd.Timestamp("2023") + pd.to_timedelta(random.integers(0, 730, 2000), "D")
    level = 0.3 - drop * (when >= "2024-07-01")
    y = random.random(2000) < level if target_type == "category" else random.normal(level, 0.4)
    return ig.Dataset.from_frame(pd.DataFrame({"when": when, "y": y}), "y", target_type=target_type)


@pytest.mark.parametrize("target_type", ["category", "number"])
def test_a_step_in_the_rate_or_the_mean_is_found_and_dated(target_type):
    found = level_shift(over_time(0, 0.2, target_type), "when", 1)
    assert abs(pd.Timestamp(found.moment, unit="us") - pd.Timestamp("2024-07-01")).days < 20
    assert (found.before, found.since) == pytest.approx((0.3, 0.1), abs=0.04)


def test_a_steady_rate_seldom_shows_a_step():
    assert sum(level_shift(over_time(seed, 0), "when", 1) is not None for seed in range(40)) <= 1
