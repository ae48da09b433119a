import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

import infogain as ig
from infogain.models.gradient import validation
from infogain.models.gradient.fitting import GradientSettings, gradient_boost_with
from infogain.models.model import Cells
from tests.models.gradient.test_additive import KINDS, data_of, frame_of
from tests.tables import credit, dataset, sample_frame, tennis


def test_the_first_round_on_tennis_is_a_newton_step():
    model = ig.gradient_boost(tennis(), rounds=1, learning_rate=0.5)
    days = model.data.frame()
    step = np.where(days["Humidity"] == "High", 3 - 7 * 9 / 14, 6 - 7 * 9 / 14) / (7 * 9 / 14 * 5 / 14 + 4)
    assert np.allclose(model.predict_proba(days)["Yes"], expit(logit(9 / 14) + step / 2))


@pytest.mark.parametrize("seed", range(3))
def test_a_lesson_equals_a_naive_loop(seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=40), random.normal(size=40)
    said = np.full(40, y.mean())
    for _ in range(15):
        sides = [(x <= cut, x > cut) for cut in np.sort(x)[:-1]]
        best = max(sides, key=lambda two: sum((y - said)[s].sum() ** 2 / (s.sum() + 20) for s in two))
        said = said + sum(s * 0.3 * (y - said)[s].sum() / (s.sum() + 20) for s in best)
    frame = pd.DataFrame({"x": x, "y": y})
    assert np.allclose(ig.gradient_boost(data_of(frame), rounds=15, learning_rate=0.3).predict(frame), said)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_counts_equal_repeated_rows_in_any_order(kind):
    frame = frame_of(kind, 0, 120).assign(n=np.arange(120) % 4)
    repeated = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n").sample(frac=1, random_state=0)
    counted, plain = ig.gradient_boost(data_of(frame, count="n")), ig.gradient_boost(data_of(repeated))
    assert counted.terms
    pd.testing.assert_frame_equal(counted.effects(), plain.effects())


def test_weights_lead_to_the_weighted_rates_on_any_scale():
    frame = pd.DataFrame({"x": list("aabb") * 50, "y": list("nyny") * 50, "w": [3.0, 1, 1, 4] * 50})
    for scale in (1, 1e-6, 1e6):
        model = ig.gradient_boost(data_of(frame.assign(w=frame["w"] * scale), weight="w"), rounds=60)
        assert np.allclose(model.predict_proba(frame[1:3])["y"], [1 / 4, 4 / 5], atol=1e-4)


def test_a_huge_offset_changes_only_the_baseline():
    frame = frame_of("number", 1)
    near, far = (
        ig.gradient_boost(data_of(frame.assign(y=frame["y"] + by)), rounds=30) for by in (-1e6, 1e12)
    )
    assert np.allclose(near.effects()["effect"], far.effects()["effect"], atol=1e-4)


@pytest.mark.parametrize("is_number", [False, True])
@pytest.mark.slow
def test_pure_noise_stays_at_the_baseline(is_number):
    sizes = []
    for seed in range(8):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(600, 6))).assign(c=random.integers(0, 30, 600).astype(str))
        y = random.normal(size=600)
        sizes.append(len(ig.gradient_boost(data_of(frame.assign(y=y if is_number else y > 0.5))).terms))
    assert sizes.count(0) >= 7


@pytest.mark.slow
def test_identifiers_and_many_levels_of_noise_do_not_hurt():
    frame, random = sample_frame("adult.csv.gz")[:6000], np.random.default_rng(0)
    noisy = frame.assign(id=frame.index.astype(str), zip=random.integers(0, 1000, 6000).astype(str))

    def auc(rows):
        model = ig.gradient_boost(ig.Dataset.from_frame(rows[:4000], "income"), pairs=0)
        return roc_auc_score(rows["income"][4000:], model.predict_proba(rows[4000:]).iloc[:, 1])

    assert auc(noisy) > auc(frame) - 0.002 > 0.9


@pytest.mark.parametrize("as_labels", [False, True])
def test_xor_is_found_among_noise(as_labels):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 30))).add_prefix("x")
    frame = (frame > 0 if as_labels else frame).assign(y=(frame["x7"] > 0) ^ (frame["x21"] > 0))
    train, test = ig.hold_out(data_of(frame))
    model = ig.gradient_boost(train)
    assert model.pairs == [("x7", "x21")]
    assert ig.evaluate(model, test).accuracy > 0.94
    assert ig.gradient_boost(train, pairs=0).pairs == []


def test_single_values_of_a_number_can_stand_out():
    random = np.random.default_rng(0)
    x = random.integers(0, 60, 3000)
    frame = pd.DataFrame({"x": x, "y": 3.0 * (x % 7 == 0) + random.normal(size=3000)})
    said = ig.gradient_boost(data_of(frame)).predict(pd.DataFrame({"x": [20, 21, 22]}))
    assert np.allclose(said, [0, 3, 0], atol=0.5)


def test_a_rare_event_keeps_its_rate():
    x = np.arange(20_000) % 200
    data = dataset((x == 0) & (np.arange(20_000) < 6000), x=x.astype(str))
    chances = ig.gradient_boost(data).predict_proba(pd.DataFrame({"x": ["0", "1"]}))[True]
    assert chances[0] == pytest.approx(0.3, abs=0.03)
    assert chances[1] < 0.001


def test_blanks_have_an_effect_and_unseen_values_have_none():
    frame = pd.DataFrame({"x": [1.0, np.nan] * 40, "c": list("aaab") * 20, "y": [0.0, 5, 0, 9] * 20})
    model = ig.gradient_boost(data_of(frame), rounds=200)
    effects = model.effects().set_index(["attribute", "group"])["effect"]
    assert effects["x", "(missing)"] - effects["x", "not missing"] == pytest.approx(5, abs=0.01)
    assert model.contributions(pd.DataFrame({"x": [1, 1], "c": ["new", None]}))["c"].tolist() == [0, 0]


def test_a_column_named_baseline_keeps_its_own_contribution():
    model = ig.gradient_boost(dataset("ny" * 9, baseline=list("ab") * 9), rounds=3)
    assert list(model.contributions(model.data.frame())) == ["baseline", "baseline_2"]


@pytest.mark.parametrize(
    ("y", "x"), [("aaaa", [1, 2, 3, 4]), ("abab", [1] * 4), ("ab", [1, 2]), ("abab", [None] * 4)]
)
def test_nothing_to_learn_gives_the_baseline(y, x):
    model = ig.gradient_boost(dataset(y, x=x))
    assert model.effects().empty
    assert model.predict_proba(model.data.frame())["a"][0] == pytest.approx(y.count("a") / len(y))


def test_validation_keeps_groups_whole():
    """Each customer's rows share a class, which tells nothing about a new customer."""
    customer = np.arange(600) // 10
    data = dataset(np.random.default_rng(0).integers(0, 2, 60)[customer], customer=customer.astype(str))
    assert ig.gradient_boost(ig.hold_out(data)[0]).terms
    assert not ig.gradient_boost(ig.hold_out(data, group="customer")[0]).terms


def test_a_long_table_validates_on_a_sample_and_fits_on_every_row(monkeypatch):
    monkeypatch.setattr(validation, "MOST_ROWS", 500)
    assert ig.gradient_boost(credit(), pairs=0).terms[0].rows.sum() == 1000


def test_progress_rises_and_the_curves_have_a_loss_for_each_round():
    shares = []
    model = gradient_boost_with(data_of(frame_of("two classes", 0)), GradientSettings(), shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    for curve in model.history.losses().values():
        assert len(curve) == len(model.history.rounds) + 1
        assert curve[-1] < curve[0]


@pytest.mark.parametrize("kind", KINDS)
def test_a_replayed_round_has_the_sums_of_its_own_residuals(kind):
    history = ig.gradient_boost(data_of(frame_of(kind, 2))).history
    for number in (1, len(history.rounds) // 2, len(history.rounds)):
        replay = history.replay(number)
        places = replay.stump.places(Cells.of(history.data))
        totals = np.zeros(replay.stump.effects.shape)
        np.add.at(totals, (slice(None), *places), replay.wanted - replay.before)
        assert np.allclose(totals, replay.sums[0], atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "link", "slack"),
    [("number", "identity", 1e-9), ("number", "log", 1e-9), ("two classes", "identity", 0.1)],
)
def test_a_round_in_a_streak_has_the_sums_of_the_rows(kind, link, slack):
    frame = frame_of(kind, 0, 600)
    frame = frame.assign(y=frame["y"] - 1e6) if kind == "number" else frame
    history = ig.gradient_boost(data_of(frame), link=link, pairs=0, learning_rate=0.4).history
    number = 1 + next(at for at, round_ in enumerate(history.rounds) if round_.follows)
    replay = history.replay(number)
    totals = np.zeros(replay.stump.effects.shape)
    np.add.at(
        totals, (slice(None), *replay.stump.places(Cells.of(history.data))), replay.wanted - replay.before
    )
    totals /= history.scale.unit if link == "log" else 1
    assert np.allclose(totals, replay.sums[0], atol=slack * np.abs(totals).max())
