import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import infogain as ig
from tests.tables import credit, messy_frame, sample_frame

FITS = {
    "tree": lambda train: ig.grow_tree(train, max_leaves=15),
    "cautious": lambda train: ig.grow_tree(train, branches="binary", cautious=True),
    "boosting": lambda train: ig.boost(train, rounds=8),
}


def amounts_frame(seed, rows=300, offset=0.0):
    frame = messy_frame(seed, rows).drop(columns="y")
    noise = np.random.default_rng(seed).exponential(size=rows)
    return frame.assign(y=offset + 5 + frame["smooth"].fillna(0) + noise)


def figures(scores):
    if scores.is_numeric:
        own = [scores.r2, scores.mae, scores.baseline_mae, scores.rmse]
    else:
        own = [scores.auc, scores.log_loss, scores.accuracy, scores.baseline, *scores.confusion.ravel()]
    return [*own, scores.captured(0.2), *scores.gains.iloc[:, :6].to_numpy().ravel()]


def test_the_hold_out_is_stratified_and_ignores_row_order():
    train, held = ig.hold_out(credit())
    assert (list(train.class_counts), list(held.class_counts)) == ([225, 525], [75, 175])
    reverse = ig.Dataset.from_frame(sample_frame("german_credit.csv")[::-1], "class")
    assert set(ig.hold_out(reverse)[1].frame().index) == set(held.frame().index)


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("classes", [2, 4])
def test_scores_equal_scikit_learns(classes, fit, weight):
    frame = messy_frame(1, 400, classes).assign(w=np.random.default_rng(0).exponential(size=400))
    train, held = ig.hold_out(ig.Dataset.from_frame(frame, "y", weight=weight))
    model, rows = FITS[fit](train), held.frame()
    truth, said, shares = rows["y"], model.predict(rows), model.predict_proba(rows).to_numpy()
    scores, weighed = ig.evaluate(model, held), {"sample_weight": weight and rows[weight]}
    assert scores.confusion == pytest.approx(metrics.confusion_matrix(truth, said, **weighed))
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(truth, said, **weighed))
    assert scores.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(truth, said, **weighed))
    assert scores.recall == pytest.approx(metrics.recall_score(truth, said, average=None, **weighed))
    precision = metrics.precision_score(truth, said, average=None, zero_division=np.nan, **weighed)
    assert scores.precision == pytest.approx(precision, nan_ok=True)
    assert scores.log_loss == pytest.approx(metrics.log_loss(truth, shares, **weighed))
    judged = shares[:, 1] if classes == 2 else shares
    assert scores.auc == pytest.approx(metrics.roc_auc_score(truth, judged, multi_class="ovr", **weighed))
    of_first = metrics.roc_auc_score(truth == "c0", shares[:, 0], **weighed)
    assert ig.evaluate(model, held, event="c0").auc == pytest.approx(of_first)


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_numbers_scores_equal_scikit_learns(offset, weight):
    frame = amounts_frame(2, offset=offset).assign(w=np.random.default_rng(0).exponential(size=300))
    train, held = ig.hold_out(ig.Dataset.from_frame(frame, "y", target_type="number", weight=weight))
    tree, rows = ig.grow_tree(train, max_leaves=8), held.frame()
    scores, weighed = ig.evaluate(tree, held), {"sample_weight": weight and rows[weight]}
    mean = np.full(len(rows), np.average(train.y, weights=train.weights))
    assert scores.r2 == pytest.approx(metrics.r2_score(rows["y"], tree.predict(rows), **weighed))
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(rows["y"], tree.predict(rows), **weighed))
    assert scores.baseline_mae == pytest.approx(metrics.mean_absolute_error(rows["y"], mean, **weighed))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("target_type", ["category", "number"])
def test_weights_and_counts_equal_repeated_rows(seed, target_type):
    frame = amounts_frame(seed, 120) if target_type == "number" else messy_frame(seed, 120, 2 + seed % 2)
    times = np.random.default_rng(seed).integers(0, 5, 120)
    tree = ig.grow_tree(ig.Dataset.from_frame(frame[:60], "y", target_type=target_type), max_leaves=6)
    repeated = ig.evaluate(tree, frame.loc[frame.index.repeat(times)])
    for role in "weight", "count":
        data = ig.Dataset.from_frame(frame.assign(n=times), "y", target_type=target_type, **{role: "n"})
        assert figures(ig.evaluate(tree, data)) == pytest.approx(figures(repeated))
    pd.testing.assert_frame_equal(ig.evaluate(tree, data).gains, repeated.gains)


@pytest.mark.parametrize("role", ["weight", "count"])
def test_a_frame_is_weighed_by_the_column_that_weighed_the_fit(role):
    frame = messy_frame(3, 200).assign(n=np.random.default_rng(0).integers(0, 5, 200))
    train, held = ig.hold_out(ig.Dataset.from_frame(frame, "y", **{role: "n"}))
    tree = ig.grow_tree(train, max_leaves=6).without_history()
    assert figures(ig.evaluate(tree, held.frame())) == pytest.approx(figures(ig.evaluate(tree, held)))
    assert ig.evaluate(tree, held.frame().drop(columns="n")).weight == len(held)


@pytest.mark.parametrize("fit", FITS)
def test_rows_encoded_apart_score_as_the_models_own_do(fit):
    train, held = ig.hold_out(ig.Dataset.from_frame(messy_frame(4, 300, 3, levels=30), "y"))
    model, some = FITS[fit](train), held.take(np.flatnonzero(held.y > 0))
    expected = figures(ig.evaluate(model, some, event="c2"))
    frame = some.frame().iloc[::-1, ::-1]
    for rows in frame, ig.Dataset.from_frame(frame, "y"), ig.Dataset.from_frame(frame, "y", ["steps"]):
        assert figures(ig.evaluate(model.without_history(), rows, event="c2")) == pytest.approx(expected)


def test_a_class_that_the_model_never_saw_is_a_miss_and_a_blank_is_left_out():
    tree = ig.grow_tree(ig.Dataset.from_frame(pd.DataFrame({"x": [1, 2], "y": ["no", "yes"]}), "y"))
    scores = ig.evaluate(tree, pd.DataFrame({"x": [1, 2, 2, 1], "y": ["no", "yes", "maybe", None]}))
    assert (scores.classes, scores.event, scores.rows_without_target) == (("no", "yes", "maybe"), "yes", 1)
    assert scores.confusion.tolist() == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    assert (scores.accuracy, scores.auc) == pytest.approx((2 / 3, 0.75))
    assert scores.log_loss == pytest.approx(-np.log(np.finfo(float).eps) / 3)


def test_ties_are_captured_pro_rata():
    frame = pd.DataFrame({"x": list("aaaabbbbbb"), "y": [1, 1, 1, 0, 1, 0, 0, 0, 0, 0]})
    scores = ig.evaluate(ig.grow_tree(ig.Dataset.from_frame(frame, "y")), frame)
    assert [scores.captured(share) for share in (0, 0.2, 0.4, 0.7, 1)] == pytest.approx(
        [0, 3 / 8, 3 / 4, 7 / 8, 1]
    )
    assert scores.gains["rate"].tolist() == pytest.approx([3 / 4] * 4 + [1 / 6] * 6)
    assert scores.gains.loc[1, ["rows", "lift"]].tolist() == pytest.approx([1, 0.75 / 0.4])


def test_captured_equals_sorting_the_rows():
    frame = amounts_frame(5, 200).assign(smooth=np.arange(200))
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y", ["smooth"], target_type="number"))
    assert ig.evaluate(tree, frame).captured(0.1) == pytest.approx(
        frame["y"].nlargest(20).sum() / frame["y"].sum()
    )


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda tree, rows: ig.evaluate(tree, rows.drop(columns="class")), "no column named “class”"),
        (lambda tree, rows: ig.evaluate(tree, rows[:0]), "No row has a value"),
        (lambda tree, rows: ig.evaluate(tree, rows.assign(**{"class": 1})), "but these rows hold “1”"),
        (lambda tree, rows: ig.evaluate(tree, ig.Dataset.from_frame(rows, "job")), "rows is “job”"),
        (lambda tree, rows: ig.evaluate(tree, rows, event="ugly"), "must be a class"),
        (lambda tree, rows: ig.evaluate(rows, tree), "Expected a model"),
        (lambda tree, rows: ig.evaluate(tree, rows).captured(20), "from 0 to 1"),
        (lambda tree, rows: ig.evaluate(tree, rows).r2, "has classes"),
        (
            lambda tree, rows: ig.evaluate(tree, rows[rows["class"] == "good"]).auc,
            "None of these rows is “bad”",
        ),
        (
            lambda tree, rows: ig.evaluate(tree, rows[rows["class"] == "good"]).captured(0.2),
            "nothing to capture",
        ),
    ],
)
def test_bad_input_is_named(ask, cause):
    with pytest.raises(ig.InputError, match=cause):
        ask(ig.grow_tree(credit(), max_leaves=3), sample_frame("german_credit.csv"))
