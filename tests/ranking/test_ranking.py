from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.sums import TableVectors, ValueSums
from infogain.ranking import order
from infogain.ranking.flags import examined
from infogain.ranking.order import ranking_of
from infogain.ranking.pairs import MAX_SHOWN, pair_gains
from infogain.ranking.target import target_summary
from tests.tables import credit, dataset, messy_frame, sample_frame, tennis

WEKA = {
    "checking_status": 0.094739,
    "credit_history": 0.043618,
    "duration": 0.032900,
    "savings_status": 0.028115,
    "purpose": 0.024894,
    "credit_amount": 0.018709,
    "property_magnitude": 0.016985,
    "employment": 0.013102,
    "housing": 0.012753,
    "age": 0.011278,
}


def ranked(data, **settings):
    return ig.rank(data, **settings).set_index("attribute")


def test_german_credit_equals_weka():
    ranking = ranked(credit())
    assert ranking["gain"][list(WEKA)].to_dict() == pytest.approx(WEKA, abs=5e-7)
    assert ranking["chance"]["checking_status"] == pytest.approx(0.0022, abs=5e-5)


def test_gladiator():
    frame = sample_frame("gladiator.csv")
    assert ig.entropy(frame["Major"].value_counts()) == 1.5
    assert ranked(ig.Dataset.from_frame(frame, "LikesGladiator"))["gain"]["Major"] == 0.5


def test_planted_columns_are_flagged_and_do_not_lead():
    frame, random = sample_frame("german_credit.csv"), np.random.default_rng(0)
    bad = frame["class"] == "bad"
    frame = frame.assign(
        customer=[f"C{n}" for n in range(1000)],
        postcode=[f"Z{n}" for n in random.integers(0, 200, 1000)],
        collections=np.where(bad ^ (random.random(1000) < 0.02), "sent", "not sent"),
        written_off=np.where(bad, random.random(1000), np.nan),
        days=frame["duration"] * 30,
        country="DE",
    )
    ranking = ranked(ig.Dataset.from_frame(frame, "class"))
    planted = {
        "customer": "identifier",
        "postcode": "chance",
        "collections": "leak",
        "written_off": "leak",
        "days": "duplicate",
        "country": "constant",
    }
    assert {name: ranking["warnings"][name] for name in planted} == {n: (f,) for n, f in planted.items()}
    assert list(ranking.index[:3]) == ["written_off", "collections", "checking_status"]
    assert list(ranking.loc["customer", ["gain", "chance"]]) == pytest.approx([0.8813] * 2, abs=5e-5)
    assert list(ranking.loc["country", ["gain", "gain_ratio"]]) == [0, 0]


def test_flags_do_not_cry_wolf():
    assert not any(ig.rank(tennis())["warnings"])
    penguins = ranked(ig.Dataset.from_frame(sample_frame("penguins.csv"), "species"))
    assert penguins["warnings"]["flipper_length_mm"] == ()


def test_chance_is_the_mean_over_every_shuffle():
    groups, y = [0, 0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 1, 1, 2]
    tables = [pd.crosstab(groups, list(shuffle)).to_numpy() for shuffle in set(permutations(y))]
    chance = ig.rank(dataset(y, x=list("aaabbcc")))["chance"][0]
    assert chance == pytest.approx(np.mean([ig.information_gain(t) for t in tables]))


def test_a_searched_cut_of_noise_gains_about_its_chance_level():
    random = np.random.default_rng(0)
    data = dataset(random.integers(0, 2, 400), **{f"x{i}": random.random(400) for i in range(150)})
    ranking = ig.rank(data, "threshold")
    assert ranking["chance"].mean() == pytest.approx(ranking["gain"].mean(), rel=0.15)


def test_intervals_find_a_u_shape_and_the_threshold_equals_the_root():
    x = np.linspace(-1, 1, 200)
    data = dataset(abs(x) > 0.5, x=x)
    assert ig.rank(data)["gain"][0] == pytest.approx(1)
    assert ig.rank(data, "threshold")["gain"][0] == ig.grow_tree(data).steps[0].gain < 0.4


def naive_intervals(x, y, classes):
    """Fayyad and Irani's rule as Weka applies it. Returns each interval's class counts."""
    counts = np.bincount(y, minlength=classes)
    cuts = [[np.bincount(y[side], minlength=classes) for side in (x <= v, x > v)] for v in np.unique(x)[:-1]]
    if cuts:
        gains = np.round([ig.information_gain(cut) for cut in cuts], 11)
        whole, left, right = (np.count_nonzero(c) * ig.entropy(c) for c in (counts, *cuts[gains.argmax()]))
        cost = np.log2(len(cuts) * (3 ** np.count_nonzero(counts) - 2)) - whole + left + right
        if gains.max() * len(x) > max(cost, 0):
            low = x <= np.unique(x)[gains.argmax()]
            return naive_intervals(x[low], y[low], classes) + naive_intervals(x[~low], y[~low], classes)
    return [counts.tolist()]


@pytest.mark.parametrize(
    ("seed", "classes"),
    [(0, 2), (2, 3), *(pytest.param(*case, marks=pytest.mark.slow) for case in [(1, 2), (3, 4)])],
)
def test_intervals_equal_a_naive_recursion_on_a_segment_with_blanks(seed, classes):
    random = np.random.default_rng(seed)
    x = random.normal(size=9000).round(2)
    y = np.floor(2 * x + random.normal(size=9000) / 3).astype(int) % classes
    x[random.random(9000) < 0.1 * seed] = np.nan
    rows = np.flatnonzero(np.round(x * 100) % 7 != 3)
    found = order.ranked(dataset(y, x=x).take(rows)).groupings["x"]
    known = rows[~np.isnan(x[rows])]
    expected = naive_intervals(x[known], y[known], classes)
    assert len(expected) > 6
    assert found.table[: len(found.cuts) + 1].tolist() == expected
    assert found.table.sum() == len(rows)


def test_pairs_find_xor_and_redundancy_in_a_wide_table():
    random = np.random.default_rng(0)
    a, b, c = random.normal(size=(3, 1500))
    noise = {f"n{i}": random.normal(size=1500) for i in range(20)}
    y = ((a > 0) ^ (b > 0)) + 2 * (c > 0)
    data = dataset(y, **noise, a=a, b=b, c=c, near_c=c + random.normal(size=1500) / 10)
    pairs = pair_gains(data, list(ig.rank(data)["attribute"]))
    assert len(pairs.attributes) == MAX_SHOWN
    assert {pairs.attributes[i] for i in pairs.extreme(+1)} == {"a", "b"}
    assert {pairs.attributes[i] for i in pairs.extreme(-1)} == {"c", "near_c"}


@pytest.mark.parametrize("target_type", ["category", "number"])
def test_sums_by_value_are_all_that_the_ranking_needs(target_type):
    frame = messy_frame(3, rows=9000).assign(y=lambda f: (f["y"] == "c1") + (f["steps"] > 2) * 2)
    data = ig.Dataset.from_frame(frame, "y", target_type=target_type)
    sample, columns = target_summary(data), []
    for column in data.columns:
        cells = np.where(column.codes < column.size, column.cells, np.inf)
        values, groups, rows = np.unique(cells, return_inverse=True, return_counts=True)
        known = values[values < np.inf].astype(column.cells.dtype)
        tally = ValueSums(column.field, known, TableVectors(data.tally(groups, len(values))), rows)
        columns.append(examined(tally, sample))
    pd.testing.assert_frame_equal(ranking_of(columns, {}), ig.rank(data))
