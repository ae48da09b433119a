import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.evaluation.comparison import fold_table, recommend
from infogain.evaluation.crossed import fold_scores
from infogain.evaluation.drift import drift
from infogain.evaluation.stages import best_size, staged_accuracy, staged_skill
from tests.sweeps import sweep
from tests.tables import credit, dataset, messy_frame, sample_frame


def small_tree(train, _=None):
    return ig.grow_tree(train, branches="binary", max_leaves=12)


def compared(data):
    fits = {
        "baseline": lambda train, _: ig.grow_tree(train, max_depth=0),
        "stump": lambda train, _: ig.grow_tree(train, max_depth=1),
        "tree": small_tree,
        "boosting": lambda train, _: ig.boost(train, rounds=40),
    }
    return recommend(fold_table({name: fold_scores(data, fit, None) for name, fit in fits.items()}))


@pytest.mark.parametrize("classes", [2, 4, "number"])
def test_staged_scores_equal_those_of_each_smaller_tree(classes):
    frame = messy_frame(1, 400, 4 if classes == "number" else classes).assign(w=np.arange(400) % 3 + 0.5)
    target = {"target": "smooth", "target_type": "number"} if classes == "number" else {"target": "y"}
    train, held = ig.hold_out(ig.Dataset.from_frame(frame, weight="w", **target))
    tree = ig.grow_tree(train, max_leaves=15)
    each = [ig.evaluate(tree.after(steps), held) for steps in range(len(tree.steps) + 1)]
    skill = [scores.r2 if classes == "number" else scores.auc for scores in each]
    assert staged_skill(tree, held, np.arange(len(each))) == pytest.approx(skill)
    if classes != "number":
        assert staged_accuracy(tree, held) == pytest.approx([scores.accuracy for scores in each])


@pytest.mark.parametrize("target_type", sweep(["category", "number"], 1))
def test_pruning_finds_the_one_true_split_under_noise(target_type):
    random = np.random.default_rng(0)
    x, noise = random.random((2, 600))
    frame = pd.DataFrame({"x": x, "noise": noise, "y": ((x > 0.5) ^ (random.random(600) < 0.2)).astype(int)})
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y", target_type=target_type))
    assert tree.n_leaves > 50
    assert best_size(tree) == 1


def test_pruning_keeps_splits_that_rank_a_rare_event_though_no_leaf_says_it():
    random = np.random.default_rng(0)
    a, b, noise = random.random((3, 4000))
    rate = 0.01 + 0.2 * (a > 0.8) + 0.15 * (b > 0.8)
    tree = small_tree(dataset(random.random(4000) < rate, a=a, b=b, noise=noise))
    assert tree.after(best_size(tree)).used == (0, 1)


def test_twelve_leaves_reach_84_percent_on_adult():
    train, held = ig.hold_out(ig.Dataset.from_frame(sample_frame("adult.csv.gz"), "income"))
    assert ig.evaluate(small_tree(train), held).accuracy > 0.84


@pytest.mark.slow
def test_boosting_is_recommended_on_german_credit():
    verdict = compared(credit())
    assert (verdict.metric, verdict.chosen, verdict.means["baseline"]) == ("AUC", "boosting", 0.5)
    assert verdict.means["boosting"] > 0.76 > verdict.means["tree"] > 0.65


@pytest.mark.parametrize(("flipped", "chosen"), [(0.2, "stump"), (0.5, "baseline")])
def test_the_simplest_model_that_is_not_clearly_worse_is_recommended(flipped, chosen):
    random = np.random.default_rng(1)
    x, noise = random.random((2, 400))
    assert compared(dataset((x > 0.5) ^ (random.random(400) < flipped), x=x, noise=noise)).chosen == chosen


def test_folds_keep_the_groups_of_the_hold_out_whole():
    random = np.random.default_rng(0)
    customer = np.repeat(np.arange(60), 10)
    data = dataset(random.integers(0, 2, 60)[customer], customer=customer.astype(str))
    aucs = [
        np.mean([scores.auc for scores in fold_scores(ig.hold_out(data, group=group)[0], small_tree, None)])
        for group in (None, "customer")
    ]
    assert aucs == pytest.approx([1, 0.5])


@pytest.mark.parametrize("target_type", ["category", "number"])
@pytest.mark.parametrize("changes", [True, False])
def test_later_rows_are_found_to_score_worse_only_when_they_do(changes, target_type):
    random = np.random.default_rng(0)
    x, day = random.random(2000), np.arange(2000)
    y = (x > 0.5) ^ (random.random(2000) < 0.1) ^ (changes & (day >= 1500))
    frame = pd.DataFrame(
        {"x": x, "day": pd.Timestamp("2020") + pd.to_timedelta(day, "D"), "y": y.astype(int)}
    )
    data = ig.Dataset.from_frame(frame, "y", ["x"], target_type=target_type)
    assert drift(data, "day", 0.25, small_tree, None).is_clear == changes
