"""The ranking neither invents a driver nor hides one."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.ranking.extremes import extreme_rows
from infogain.ranking.order import ranked, trusted
from infogain.ranking.outlines import MAX_GROUPS, outline
from infogain.ranking.pairs import pair_gains
from tests.tables import ROOT, dataset, messy_frame, sample_frame


def case(name, **options):
    table = ig.read_table(ROOT / "tests" / "cases" / name)
    return ig.Dataset.from_table(table, table.frame.columns[-1], **options)


def ranking(frame, numeric="intervals", **options):
    return ig.rank(ig.Dataset.from_frame(frame, "y", **options), numeric).set_index("attribute")


def noise(random, rows=500):
    kinds = [
        lambda: random.normal(size=rows),
        lambda: random.choice(list("abc"), rows),
        lambda: random.integers(0, 5, rows),
        lambda: random.integers(0, 60, rows).astype(str),
    ]
    return pd.DataFrame({f"x{i}": kinds[i % 4]() for i in range(20)})


@pytest.mark.slow
@pytest.mark.parametrize("target_type", ["category", "number"])
def test_noise_seldom_passes_for_a_driver(target_type):
    random = np.random.default_rng(0)
    frame, alarms = noise(random), 0
    for _ in range(60):
        y = random.integers(0, 2, 500) if target_type == "category" else random.lognormal(0, 1.5, 500)
        alarms += not trusted(ranking(frame.assign(y=y), target_type=target_type)).empty
    assert alarms <= 6  # Three are expected, and one column at a time would give nearly 40.


def test_a_modest_driver_is_found_among_noise():
    random = np.random.default_rng(0)
    frame = noise(random).assign(real=random.integers(0, 2, 500))
    frame["y"] = random.random(500) < 0.3 + 0.2 * frame["real"]
    assert list(trusted(ranking(frame)).index) == ["real"]


@pytest.mark.parametrize(
    ("name", "attribute", "gain"),
    [("gladiator_coded.csv", "Major", 0.5), ("tennis_coded.csv", "Humidity", 0.15184)],
)
def test_a_coded_category_gains_what_the_textbook_says(name, attribute, gain):
    assert ig.rank(case(name)).set_index("attribute")["gain"][attribute] == pytest.approx(gain, abs=5e-6)


@pytest.mark.parametrize("numeric", ["intervals", "threshold"])
def test_a_flag_scores_as_it_does_in_words(numeric):
    frame = case("flag_as_0_1.csv").frame().rename(columns={"churn": "y"})
    worded = frame.assign(autopay=frame["autopay"].map({0: "no", 1: "yes"}))
    figures = ranking(frame, numeric).drop(columns="type")
    pd.testing.assert_frame_equal(figures, ranking(worded, numeric).drop(columns="type"))
    assert figures["gain"]["autopay"] > 0


def test_pairs_name_the_xor_of_four_rows():
    pairs = pair_gains(case("xor.csv"), ["A", "B"])
    assert (pairs.extreme(1), pairs.together[0, 1], list(pairs.alone)) == ((0, 1), 1, [0, 0])


def test_decimals_taken_as_classes_warn_and_as_a_number_find_the_driver():
    with pytest.warns(UserWarning, match="target_type"):
        case("numeric_target.csv")
    found = ig.rank(case("numeric_target.csv", target_type="number"))
    assert list(found["attribute"]) == ["x", "noise"]
    assert ["chance" in flags for flags in found["warnings"]] == [False, True]


@pytest.mark.parametrize("rate", [0.5, 0.2])
def test_a_copy_of_the_target_in_93_rows_of_100_may_be_a_leak(rate):
    random = np.random.default_rng(0)
    y = random.random(1000) < rate
    flags = ranking(noise(random, 1000).assign(copy=y ^ (np.arange(1000) < 70), y=y))["warnings"]
    assert flags["copy"] == ("leak",)


@pytest.mark.parametrize("name", ["KundenNr", "Kunde"])
def test_distinct_consecutive_whole_numbers_are_an_identifier(name):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.permutation(200) + 10_001, "grams": random.permutation(9000)[:200]})
    flags = ranking(frame.assign(y=frame["grams"] > 3000))["warnings"]
    assert flags[name] == ("identifier",)
    assert "identifier" not in flags["grams"]


@pytest.mark.parametrize("numeric", ["intervals", "threshold"])
@pytest.mark.parametrize("target_type", ["category", "number"])
@pytest.mark.parametrize("seed", range(2))
def test_counts_equal_their_rows_written_out_and_weights_gain_the_same(seed, target_type, numeric):
    frame = messy_frame(seed, 120).assign(n=np.random.default_rng(seed).integers(0, 5, 120))
    if target_type == "number":
        frame["y"] = (frame["y"] == "c1") + np.random.default_rng(seed).normal(size=120) / 2
    written = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")
    expected = ranking(written, numeric, target_type=target_type)
    pd.testing.assert_frame_equal(ranking(frame, numeric, target_type=target_type, count="n"), expected)
    weighted = ranking(frame.assign(n=frame["n"] / 7), numeric, target_type=target_type, weight="n")
    assert weighted["gain"]["group"] == pytest.approx(expected["gain"]["group"])
    assert weighted["chance"]["group"] > expected["chance"]["group"]  # Weights add no evidence.


def test_the_scale_of_weights_changes_nothing():
    frame = messy_frame(1, 300).assign(w=np.random.default_rng(0).random(300) + 0.1)
    pd.testing.assert_frame_equal(
        ranking(frame, weight="w"), ranking(frame.assign(w=frame["w"] * 1e6), weight="w")
    )


def test_variance_explained_is_that_of_the_group_means_even_far_from_zero():
    frame = sample_frame("penguins.csv").dropna().rename(columns={"body_mass_g": "y"})
    between = frame.groupby("species")["y"].transform("mean").var(ddof=0)
    found = ranking(frame.assign(y=frame["y"] / 1024 + 1e9), target_type="number").loc["species"]
    assert found["share"] == pytest.approx(between / frame["y"].var(ddof=0))
    assert found["chance"] / found["gain"] * found["share"] == pytest.approx(2 / (len(frame) - 1))


def test_a_numeric_target_has_the_same_flags():
    random = np.random.default_rng(0)
    size, y = random.random(600), random.lognormal(size=600)
    frame = pd.DataFrame(
        {"size": size, "inches": size * 39, "id": range(600), "one": 1, "luck": random.random(600)}
    )
    flags = ranking(frame.assign(taxed=(y + size * 4) * 1.2, y=y + size * 4), target_type="number")[
        "warnings"
    ]
    expected = {
        "inches": "duplicate",
        "id": "identifier",
        "one": "constant",
        "luck": "chance",
        "taxed": "leak",
    }
    assert flags.to_dict() == {"size": ()} | {name: (flag,) for name, flag in expected.items()}


def test_extreme_rows_are_told_from_an_ordinary_spread():
    y = np.random.default_rng(0).normal(size=2000)
    frame = pd.DataFrame({"x": np.arange(2000) % 2, "y": y})
    assert extreme_rows(ig.Dataset.from_frame(frame, "y", target_type="number")) is None
    frame.loc[7, "y"] = 60
    found = extreme_rows(ig.Dataset.from_frame(frame, "y", target_type="number"))
    assert (found.rows, found.farthest, list(found.positions)) == (1, 60, [7])
    assert found.share == pytest.approx((60 - frame["y"].mean()) ** 2 / 2000 / frame["y"].var(ddof=0))


def test_a_timeline_stays_in_order_and_no_bar_swallows_it():
    days = np.arange(400).repeat(30)
    when = pd.Series(pd.Timestamp("2023-01-01") + pd.to_timedelta(days, unit="D")).mask(days == 0)
    grouping = ranked(
        dataset((days // 3 % 2 == 0) & (np.arange(12000) % 30 < days / 14), when=when)
    ).groupings["when"]
    drawn = outline(grouping, 1)
    assert len(grouping.table) > 60
    assert (len(drawn.labels), drawn.labels[-1], drawn.sums.rows.sum()) == (MAX_GROUPS, "(missing)", 12000)
    assert [c.low for c in drawn.conditions[1:-1]] == [c.high for c in drawn.conditions[:-2]]
    assert drawn.sums.rows.max() < 0.2 * 12000


def test_labels_go_by_rate_and_a_small_telling_one_is_kept():
    random = np.random.default_rng(0)
    shop = np.append(random.integers(0, 60, 6000), [99] * 40)
    y = random.random(6040) < np.where(shop == 99, 0.9, 0.1)
    drawn = outline(ranked(dataset(y, shop=shop.astype(str))).groupings["shop"], 1)
    assert (drawn.labels[0], drawn.labels[-1]) == ("99", "42 others")
    assert list(drawn.levels[:-1]) == sorted(drawn.levels[:-1], reverse=True)


def test_one_lucky_row_is_not_the_high_group():
    plan = ["a"] * 200 + ["b"] * 200 + ["rare"]
    drawn = outline(ranked(dataset([1] * 100 + [0] * 280 + [1] * 21, plan=plan)).groupings["plan"], 1)
    assert [drawn.labels[group] for group in drawn.contrast()] == ["a", "b"]


def test_few_decimals_are_named_by_their_value():
    assert ranked(dataset([0, 1] * 30, dose=[0.5, 1.5, 2.5] * 20)).groupings["dose"].labels() == [
        "0.5",
        "1.5",
        "2.5",
    ]


def test_the_measurements_behind_a_banded_price_are_no_leaks_but_one_alone_may_be():
    frame = sample_frame("diamonds.csv.gz").rename(columns={"y": "width"})
    frame["y"] = frame.pop("price") > 2400
    assert ranking(frame)["warnings"]["carat"] == ()
    assert ranking(frame.drop(columns=["x", "width", "z"]))["warnings"]["carat"] == ("leak",)
