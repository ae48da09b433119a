"""Allowing for columns: against Berkeley's published figures, naive oracles and planted tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

import infogain as ig
from infogain.ranking.order import ranked
from infogain.ranking.reversals import find_reversals
from tests.ranking.confounded import DRIVERS, TARGETS, copies, copy_adds, dataset, picks
from tests.tables import ROOT, messy_frame


def berkeley():
    return ig.Dataset.from_table(ig.read_table(ROOT / "data" / "berkeley.csv"), "Admit", count="Freq")


def labelled(seed, rows=600):
    random = np.random.default_rng(seed)
    z, v = random.integers(0, 3, rows), random.integers(0, 2, rows)
    x = (z + random.integers(0, 2, rows) + (random.random(rows) < 0.3)) % 3
    return pd.DataFrame(
        {
            "z": np.array(["p", "q", None])[z],
            "v": v,
            "x": np.array(["a", "b", "c"])[x],
            "classes": np.digitize(z + x / 2 + random.normal(size=rows), [0.5, 2]),
            "amount": 1e6 + z + x / 2 + random.normal(size=rows),
            "w": random.uniform(0.2, 3, rows),
            "n": random.integers(1, 4, rows),
        }
    )


def of(frame, target, weighing):
    kind = "number" if target == "amount" else "category"
    return ig.Dataset.from_frame(frame, target, ["z", "v", "x"], target_type=kind, **weighing)


def weights_of(frame, weighing):
    return frame[next(iter(weighing.values()))] if weighing else pd.Series(1, frame.index)


def impurity_within(frame, target, keys, weights):
    total = 0
    for _, part in frame.groupby(keys, dropna=False):
        y, w = part[target], weights[part.index]
        own = (
            np.cov(y, aweights=w, ddof=0) if target == "amount" else stats.entropy(w.groupby(y).sum(), base=2)
        )
        total += own * w.sum() / weights.sum()
    return total


WEIGHINGS = pytest.mark.parametrize("weighing", [{}, {"weight": "w"}, {"count": "n"}], ids=str)
BOTH_TARGETS = pytest.mark.parametrize("target", ["classes", "amount"])


def test_berkeleys_gap_reverses_within_departments():
    data = berkeley()
    ranking = ig.rank(data, given=["Dept"])
    assert list(ranking) == list(ig.rank(data))
    assert ranking["attribute"].tolist() == ["Gender"]
    assert ranking["gain"][0] == pytest.approx(0.00346, abs=5e-6)
    rates = ig.breakdown(data, "Gender", given=["Dept"], event="Admitted").set_index("group")
    assert rates["rows"].to_dict() == {"Female": 1835, "Male": 2691}
    assert rates["rate"].tolist() == pytest.approx([0.304, 0.445], abs=5e-4)
    assert rates["adjusted"].tolist() == pytest.approx([0.430, 0.387], abs=5e-4)
    assert ig.drivers(data)["attribute"][0] == "Dept"
    (found,) = find_reversals(data, ranked(data), 0)
    assert (found.breakdown.attribute, found.breakdown.given, found.reverses) == ("Gender", ("Dept",), True)


@WEIGHINGS
@BOTH_TARGETS
def test_gain_is_the_fall_in_conditional_impurity(target, weighing):
    frame = labelled(0)
    before, after = (
        impurity_within(frame, target, keys, weights_of(frame, weighing))
        for keys in (["z", "v"], ["z", "v", "x"])
    )
    (row,) = ig.rank(of(frame, target, weighing), given=["z", "v"]).itertuples()
    assert row.gain == pytest.approx(before - after)
    assert row.adjusted_gain == pytest.approx(row.gain - row.chance)
    assert 0 < row.adjusted_gain < row.gain


@WEIGHINGS
@BOTH_TARGETS
def test_adjusted_levels_are_directly_standardised(target, weighing):
    frame = labelled(1).fillna({"z": "blank"})
    w, y = weights_of(frame, weighing), frame["amount"] if target == "amount" else frame["classes"] == 2
    cells = (
        (w * y).groupby([frame["x"], frame["z"]]).sum() / w.groupby([frame["x"], frame["z"]]).sum()
    ).unstack()
    event = None if target == "amount" else 2
    found = ig.breakdown(of(labelled(1), target, weighing), "x", given=["z"], event=event)
    assert list(found) == ["group", "rows", "rate" if event else "mean", "adjusted", "low", "high"]
    assert found["adjusted"].tolist() == pytest.approx(
        (cells @ w.groupby(frame["z"]).sum() / w.sum()).tolist(), abs=1e-6
    )
    assert ((found["low"] < found["adjusted"]) & (found["adjusted"] < found["high"])).all()


def test_with_nothing_given_the_interval_is_wilsons():
    row = ig.breakdown(berkeley(), "Gender", event="Admitted").iloc[0]
    assert row["adjusted"] == row["rate"]
    assert (row["low"], row["high"]) == pytest.approx(
        tuple(stats.binomtest(557, 1835).proportion_ci(method="wilson")), abs=1e-5
    )
    pd.testing.assert_frame_equal(ig.rank(berkeley(), given=[]), ig.rank(berkeley()))


def test_a_count_is_the_same_as_repeating_the_row():
    frame = copies(0, rows=500).assign(n=np.arange(500) % 3 + 1)
    counted = ig.Dataset.from_frame(frame, "y", ["a", "b", "c"], count="n")
    repeated = ig.Dataset.from_frame(frame.loc[frame.index.repeat(frame["n"])], "y", ["a", "b", "c"])
    for call in (lambda d: ig.rank(d, given=["a", "b"]), lambda d: ig.breakdown(d, "b", given=["a"])):
        pd.testing.assert_frame_equal(call(counted), call(repeated))


def test_a_column_that_tells_only_with_another_adds_to_it():
    a, b = np.random.default_rng(0).integers(0, 2, (2, 400))
    (row,) = ig.rank(
        ig.Dataset.from_frame(pd.DataFrame({"a": a, "b": b, "y": a ^ b}), "y"), given=["a"]
    ).itertuples()
    assert row.adjusted_gain > 0.95
    assert not row.warnings


def test_groups_that_never_share_a_stratum_get_no_adjusted_rate():
    frame = labelled(2).assign(x=lambda f: f["z"] == "p")
    data = of(frame, "classes", {})
    assert ig.breakdown(data, "x", given=["z"])[["adjusted", "low", "high"]].isna().all(axis=None)
    assert ig.rank(data, given=["z"]).set_index("attribute")["gain"]["x"] == 0


@pytest.mark.parametrize("target", ["two classes", "three classes", "amount"])
def test_the_true_drivers_are_picked_and_their_copies_folded_under_them(target):
    shares = []
    found = ig.drivers(dataset(copies(1, target, columns=8), target), progress=shares.append)
    assert dict(zip(found["attribute"], found["overlaps"], strict=True)) == {
        d: (f"{d} copy",) for d in DRIVERS
    }
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_leaving_stragglers_unscored_picks_the_same(monkeypatch):
    data = dataset(copies(2, columns=8))
    expected = ig.drivers(data)
    monkeypatch.setattr("infogain.ranking.selection._MANY_ROWS", 0)
    pd.testing.assert_frame_equal(ig.drivers(data), expected)


def test_a_sum_of_two_drivers_gives_way_to_them():
    random = np.random.default_rng(0)
    a, b, *noise = random.normal(size=(4, 3000))
    frame = pd.DataFrame({"sum": a + b + 0.8 * noise[0], "a": a, "b": b, "y": a + b + noise[1]})
    data = ig.Dataset.from_frame(frame, "y", target_type="number")
    assert ig.rank(data)["attribute"][0] == "sum"
    assert picks(data) == {"a", "b"}


def test_the_banks_earlier_campaign_is_one_driver():
    bank = ig.read_table(ROOT / "data" / "bank.csv").frame
    found = ig.drivers(ig.Dataset.from_frame(bank.drop(columns="duration"), "y")).iloc[0]
    assert found["attribute"] == "poutcome"
    assert {"pdays", "previous"} <= set(found["overlaps"])


def test_a_gap_that_another_column_makes_vanishes_and_a_true_one_does_not():
    data = dataset(copies(0, columns=6)).keep(["a", "a copy", "b"])
    (found,) = find_reversals(data, ranked(data), 1)
    assert (found.breakdown.attribute, found.breakdown.given, found.reverses) == ("a copy", ("a",), False)


def test_repeating_a_units_rows_adds_no_evidence():
    frame = copies(3, rows=300, columns=7).assign(who=np.arange(300))
    many = frame.loc[frame.index.repeat(8)]
    once, rows, units = (
        ig.Dataset.from_frame(table, "y", ["c", "c copy", "noise 0"], unit=unit)
        for table, unit in ((frame, None), (many, None), (many, "who"))
    )
    assert picks(units) == picks(once) == {"c"} != picks(rows)
    widths = [np.ptp(ig.breakdown(d, "c copy", given=["c"])[["low", "high"]], axis=1) for d in (once, units)]
    assert np.mean(widths[1]) == pytest.approx(np.mean(widths[0]), rel=0.2)


@pytest.mark.parametrize("given", [["Sex"], "Admit", [1], 5])
def test_only_attributes_can_be_given(given):
    with pytest.raises(ig.InputError):
        ig.rank(berkeley(), given=given)


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(s, marks=pytest.mark.slow) for s in range(2, 24))]
)
def test_odd_tables_give_sound_figures(seed):
    random = np.random.default_rng(seed)
    frame = messy_frame(seed).iloc[: random.choice([3, 12, 60])]
    size = len(frame)
    frame = frame.assign(same=1, blank=np.nan, huge=random.choice([np.inf, -1e300, 0, 1], size))
    frame = frame.loc[frame.index.repeat(random.choice([1, 8]))].reset_index(drop=True)
    frame["w"] = random.lognormal(0, 4, len(frame))
    options = {"weight": "w"} if seed % 3 == 0 else {"unit": "who"} if seed % 3 == 1 else {}
    if seed % 2:
        frame["y"], options["target_type"] = (
            random.choice([0, 1, 1e9 * (seed % 4 == 1)], len(frame)),
            "number",
        )
    data = ig.Dataset.from_frame(frame.assign(who=frame.index // 2), "y", **options)
    attribute, *others = random.permutation(data.attributes).tolist()
    given, whole = others[: random.integers(1, 4)], data.objective.impurity(data.totals)
    ranking = ig.rank(data, "threshold" if seed % 5 == 0 else "intervals", given=given)
    assert ranking["gain"].between(0, whole * 1.000001).all()
    assert (ranking["chance"] >= 0).all()
    assert ranking["p_value"].between(0, 1).all()
    found = ig.breakdown(data, attribute, given=given)
    assert found["rows"].sum() == data.n_rows
    assert found.dropna().eval("low <= adjusted <= high").all()
    assert (ig.drivers(data)["adds"] > 0).all()
    assert all(r.high != r.low for r in find_reversals(data, ranked(data), 0))


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_copies_and_noise_seldom_pass(target):
    tables = [dataset(copies(seed, target), target) for seed in range(6)]
    assert sum(copy_adds(data, driver) for data in tables for driver in "abc") <= 3
    assert sum(picks(data) == DRIVERS for data in tables) >= 5


@pytest.mark.slow
@pytest.mark.parametrize("is_rate", [True, False])
def test_intervals_cover_the_truth_when_a_number_is_allowed_for(is_rate):
    covered, every = [], np.random.default_rng(0).normal(size=100_000)
    level = expit if is_rate else np.exp
    for seed in range(60):
        random = np.random.default_rng(seed)
        z = random.normal(size=2000)
        x = random.random(2000) < expit(z)
        mean = level(z / 2 - x / 2)
        frame = pd.DataFrame(
            {"z": z, "x": x, "y": random.random(2000) < mean if is_rate else random.normal(mean)}
        )
        found = ig.breakdown(
            ig.Dataset.from_frame(frame, "y", target_type="category" if is_rate else "number"),
            "x",
            given=["z"],
        )
        truth = [level(every / 2 - x / 2).mean() for x in (0, 1)]
        covered += ((found["low"] <= truth) & (truth <= found["high"])).tolist()
    assert np.mean(covered) >= 0.88


@pytest.mark.parametrize("given", [["a", "c"], ["a", "b"], ["a", "b", "c"]])
def test_the_order_of_the_given_columns_changes_nothing(given):
    data = dataset(copies(3, "two classes"))
    first, second = (ig.breakdown(data, "a copy", given=names) for names in (given, given[::-1]))
    pd.testing.assert_frame_equal(first, second)
