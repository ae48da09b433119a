import numpy as np
import pytest
from sklearn import metrics

import infogain as ig
from infogain.evaluation.scores import (
    SMALL_TREE,
    best_size,
    clear_difference,
    compare,
    evaluate,
    staged_accuracy,
)
from infogain.models.boosting.adaboost import BoostSettings
from infogain.models.trees.growth import grow_with
from tests.tables import credit, dataset, messy_frame, sample_frame


def test_the_hold_out_is_stratified_and_ignores_row_order():
    train, held = ig.hold_out(credit())
    assert (list(train.class_counts), list(held.class_counts)) == ([225, 525], [75, 175])
    reverse = ig.Dataset.from_frame(sample_frame("german_credit.csv")[::-1], "class")
    assert set(ig.hold_out(reverse)[1].frame().index) == set(held.frame().index)


@pytest.mark.parametrize("classes", [2, 4])
def test_scores_equal_scikit_learns(classes):
    train, held = ig.hold_out(ig.Dataset.from_frame(messy_frame(1, 400, classes), "y"))
    tree = ig.grow_tree(train, max_leaves=15)
    truth, predicted = held.frame()["y"], tree.predict(held.frame())
    shares = tree.predict_proba(held.frame()).to_numpy()
    scores = evaluate(tree, held)
    assert (scores.confusion == metrics.confusion_matrix(truth, predicted)).all()
    assert scores.recall == pytest.approx(metrics.recall_score(truth, predicted, average=None))
    assert scores.precision == pytest.approx(metrics.precision_score(truth, predicted, average=None))
    auc = metrics.roc_auc_score(truth, shares[:, 1] if classes == 2 else shares, multi_class="ovr")
    assert scores.auc == pytest.approx(auc)
    by_step = [evaluate(tree.after(k), held).accuracy for k in range(len(tree.steps) + 1)]
    assert staged_accuracy(tree, held) == pytest.approx(by_step)


def test_pruning_finds_the_one_true_split_under_noise():
    random = np.random.default_rng(0)
    x, noise = random.random((2, 600))
    tree = ig.grow_tree(dataset((x > 0.5) ^ (random.random(600) < 0.2), x=x, noise=noise))
    assert tree.n_leaves > 50
    assert best_size(tree) == 1


def test_twelve_leaves_reach_84_percent_on_adult():
    train, held = ig.hold_out(ig.Dataset.from_frame(sample_frame("adult.csv.gz"), "income"))
    assert evaluate(grow_with(train, SMALL_TREE), held).accuracy > 0.84


def test_boosting_beats_the_small_tree_on_german_credit():
    comparison = compare(credit(), BoostSettings(rounds=100))
    auc = comparison.groupby("model")["AUC"].mean()
    assert auc["Majority baseline"] == 0.5
    assert auc["Boosting"] > 0.77 > auc["Small tree"] > 0.65
    assert clear_difference(comparison, "AUC", "Boosting", "One stump") == 1


def test_noise_shows_no_clear_difference():
    random = np.random.default_rng(1)
    comparison = compare(dataset(random.integers(0, 2, 200), x=random.random(200)), BoostSettings(rounds=20))
    assert clear_difference(comparison, "AUC", "Boosting", "Small tree") == 0
