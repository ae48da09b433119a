import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

import infogain as ig
from infogain.evaluation.stages import staged_accuracy
from infogain.models.model import Cells
from infogain.splits import Scope, best_split
from tests.tables import ROOT, credit, dataset, messy_frame, parity, tennis

TENNIS_ROUNDS = [
    ("Outlook", 0.246750, [6, 9, 11, 14], 0.285714, 0.458145, 4),
    ("Outlook", 0.207403, [1, 2, 4, 5, 8, 10], 0.300000, 0.423649, 4),
    ("Humidity", 0.201971, [3, 4, 6, 12], 0.244048, 0.565308, 2),
    ("Outlook", 0.176471, [6, 9, 11, 14], 0.360092, 0.287482, 2),
    ("Wind", 0.206723, [1, 7, 8, 11, 12], 0.243765, 0.566075, 2),
]


def test_the_tennis_rounds():
    model = ig.boost(tennis(), rounds=5)
    wrong = np.round(14 * (1 - staged_accuracy(model, model.data)[1:]))
    found = [
        (
            round_.attribute,
            round(round_.learner.steps[0].gain, 6),
            list(np.flatnonzero(round_.misses()) + 1),
            round(round_.error, 6),
            round(round_.alpha, 6),
            misses,
        )
        for round_, misses in zip(model.rounds, wrong, strict=True)
    ]
    assert found == TENNIS_ROUNDS


def test_the_weights_after_round_one():
    model = ig.boost(tennis(), rounds=2)
    weights = model.weights(1)
    assert model.rounds[0].z == pytest.approx(0.903508, abs=5e-7)
    assert weights == pytest.approx(np.where(model.rounds[0].misses(), 1 / 8, 1 / 20))
    candidates = {c.attribute: c for c in model.rounds[1].learner.steps[0].candidates}
    assert [round(candidates[name].gain, 6) for name in ("Humidity", "Wind", "Temperature")] == [
        0.138526,
        0.101024,
        0.008015,
    ]
    mild = candidates["Temperature"].weights[2]
    assert (mild.sum(), mild[1] / mild.sum()) == pytest.approx((0.45, 0.61111), abs=5e-6)
    by_error = best_split(Scope(model.data, weights=weights, criterion="error"))[0]
    assert (by_error.attribute, by_error.weights.min(axis=1).sum()) == ("Humidity", pytest.approx(0.275))


@pytest.mark.parametrize("x", [[1, 2, 3, 4], [1, 2, None, None]])
def test_a_perfect_learner_decides(x):
    model = ig.boost(dataset("aabb", x=x))
    assert len(model.rounds) == 1
    assert "every training row right" in model.stop_reason
    assert "".join(model.predict(model.data.source)) == "aabb"
    assert np.isfinite([*model.weights(1), *model.predict_proba(model.data.source).to_numpy().ravel()]).all()


def test_five_classes_accept_an_error_above_a_half():
    first = ig.boost(dataset("aabbccddee", x=range(1, 11))).rounds[0]
    assert (first.error, first.alpha) == pytest.approx((0.6, 0.490415), abs=5e-7)


def test_stumps_on_parity_stop_and_point_to_depth():
    data = parity(3)
    stumps = ig.boost(data)
    assert not stumps.rounds
    assert "no better than chance" in stumps.stop_reason
    assert stumps.predict_proba(data.source).to_numpy() == pytest.approx(np.full((8, 2), 0.5))
    assert list(ig.boost(data, depth=3).predict(data.source)) == list(data.source["y"])


@pytest.mark.parametrize(("classes", "rate"), [(2, 1), (2, 0.5), (4, 1)])
def test_errors_equal_scikit_learns_and_alphas_are_half(classes, rate):
    x, y = make_classification(2500, 8, n_informative=5, n_classes=classes, flip_y=0.05, random_state=0)
    frame = pd.DataFrame(x.astype(np.float32).astype(float))
    ours = ig.boost(ig.Dataset.from_frame(frame.assign(y=y), "y"), rounds=25, learning_rate=rate)
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    peer = AdaBoostClassifier(stump, n_estimators=25, learning_rate=rate).fit(x, y)
    assert [round_.error for round_ in ours.rounds] == pytest.approx(peer.estimator_errors_)
    assert [2 * round_.alpha for round_ in ours.rounds] == pytest.approx(peer.estimator_weights_)
    assert list(ours.predict(frame)) == list(peer.predict(x))


@pytest.mark.parametrize(("seed", "rate"), [(0, 1), (1, 1), (2, 10)])
@pytest.mark.slow
def test_weights_follow_the_formula_over_thousands_of_rounds(seed, rate):
    data = ig.Dataset.from_frame(messy_frame(seed, rows=40, classes=2 + seed), "y", ["smooth", "group"])
    model = ig.boost(data, rounds=2500, learning_rate=rate)
    assert len(model.rounds) == 2500
    weights = np.full(40, 1 / 40)
    for done, round_ in enumerate(model.rounds, 1):
        assert round_.error == pytest.approx(weights @ round_.misses(), rel=1e-6)
        logs = np.log(weights) + np.where(round_.misses(), round_.alpha, -round_.alpha)
        weights = np.maximum(softmax(logs), 1e-150)
        if done % 199 == 1:
            assert model.weights(done) == pytest.approx(weights, rel=1e-6, abs=0)
    assert np.isfinite([[r.alpha, r.error, r.z] for r in model.rounds]).all()
    assert np.isfinite(model.predict_proba(data.source).to_numpy()).all()


@pytest.mark.parametrize("seed", range(8))
def test_each_learner_is_left_at_chance_and_longer_runs_extend_shorter_ones(seed):
    classes = 2 + seed % 4
    data = ig.Dataset.from_frame(messy_frame(seed, rows=120, classes=classes), "y")
    longer, shorter = (ig.boost(data, rounds, depth=1 + seed // 4) for rounds in (60, 9))
    for done, round_ in enumerate(longer.rounds, 1):
        assert longer.weights(done) @ round_.misses() == pytest.approx(1 - 1 / classes)
    assert [(r.attribute, r.alpha) for r in longer.rounds[:9]] == [
        (r.attribute, r.alpha) for r in shorter.rounds
    ]


def test_the_product_of_z_is_the_exponential_loss_and_bounds_the_training_error():
    model = ig.boost(credit(), rounds=40)
    leads = np.cumsum([np.where(r.misses(), -r.alpha, r.alpha) for r in model.rounds], axis=0)
    bounds = np.cumprod([round_.z for round_ in model.rounds])
    assert bounds == pytest.approx(np.exp(-leads).mean(axis=1))
    assert ((leads < 0).mean(axis=1) <= bounds).all()


def test_early_stopping_keeps_the_round_that_does_best_on_rows_of_its_own():
    model = ig.boost(credit(), rounds=1000, early_stopping=True)
    fitted, validation = ig.hold_out(credit(), 0.2)
    kept = len(model.rounds)
    hits = [
        (said == validation.y).sum()
        for said in ig.boost(fitted, kept + 30).staged_classes(Cells.of(validation))
    ][1:]
    assert kept == np.argmax(hits) + 1
    assert list(model.data.positions) == list(fitted.positions)
    assert model.stop_reason.startswith(f"Stopped early at round {kept}: the next 30 rounds did no better")


@pytest.mark.parametrize("rounds", [5, 50])
def test_stumps_that_repeat_one_split_say_that_they_are_stuck(rounds):
    data = ig.Dataset.from_frame(pd.read_csv(ROOT / "tests" / "cases" / "multiclass_stall.csv"), "y")
    assert "stuck" in ig.boost(data, rounds).stop_reason
    assert "depth 2" in ig.boost(data, rounds).stop_reason
    assert ig.boost(data, 50, depth=2).stop_reason == "Stopped at the limit of 50 rounds."


@pytest.mark.parametrize("seed", range(6))
def test_rows_whose_votes_differ_only_among_other_classes_tie_exactly(seed):
    frame = messy_frame(seed, rows=300, classes=5)
    chances = ig.boost(ig.Dataset.from_frame(frame, "y"), rounds=4).predict_proba(frame)
    assert chances.nunique().tolist() == chances.round(12).nunique().tolist()
