"""Chance never reverses a real order, and is what the working says that it is."""

import re

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.explain.ranking_working import ranking_working
from infogain.ranking.order import ranked
from tests.ranking.planted import CLASSES, SHAPES, SIZES, WEIGHINGS, options_for, planted, reversals
from tests.ranking.test_drivers import case
from tests.tables import dataset, slow_after_first


def test_the_area_of_a_flat_ranks_above_its_rooms():
    ranking = ig.rank(case("flats.csv", target_type="number"))
    assert list(ranking["attribute"]) == ["area_m2", "rooms", "district"]
    assert list(ranking["share"][:2]) == pytest.approx([0.95, 0.85], abs=0.01)
    assert ranking["chance"][0] < 0.03 * ranking["gain"][0]
    assert list(ranking["warnings"][:2]) == [(), ()]


@pytest.mark.parametrize("classes", CLASSES)
@pytest.mark.parametrize("size", slow_after_first([(size,) for size in SIZES]), ids=lambda size: str(size[0]))
def test_a_driver_ranks_above_its_weaker_proxy(size, classes):
    assert not any(reversals(size, classes, 15 if size[0] < 10_000 else 5))


@pytest.mark.parametrize(("classes", "weighing"), list(zip(CLASSES, WEIGHINGS, strict=True)))
@pytest.mark.parametrize("size", slow_after_first([(SIZES[0],), (SIZES[-1],)]), ids=lambda size: str(size[0]))
def test_so_it_does_in_an_engine(size, classes, weighing, tmp_path):
    planted(0, size, SHAPES[0], classes).to_parquet(tmp_path / "t.parquet")
    data = ig.Dataset.from_table(ig.connect(tmp_path / "t.parquet"), "y", **options_for(classes, weighing))
    assert data.engine
    assert list(ig.rank(data)["attribute"]) == ["driver", "proxy"]


def test_many_labels_that_explain_nearly_all_rank_above_a_few_that_explain_less():
    random = np.random.default_rng(0)
    street = random.integers(0, 30, 100)
    price = street + random.normal(size=100)
    frame = pd.DataFrame({"area": (street // 10).astype(str), "street": street.astype(str), "y": price})
    ranking = ig.rank(ig.Dataset.from_frame(frame, "y", target_type="number"))
    assert list(ranking["attribute"]) == ["street", "area"]


@pytest.mark.parametrize("target_type", ["category", "number"])
def test_noise_with_many_labels_is_charged_in_full(target_type):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 150, (100, 30)).astype(str)).add_prefix("x")
    data = ig.Dataset.from_frame(frame.assign(y=random.integers(0, 3, 100)), "y", target_type=target_type)
    assert all(found.chance.charged == found.chance.shuffled for found in ranked(data).groupings.values())


def test_the_working_gets_from_real_shuffles_to_the_chance_column():
    data, random = case("flats.csv", target_type="number"), np.random.default_rng(0)
    ranking, groupings, _ = ranked(data)
    grouping = groupings["area_m2"]
    groups = np.searchsorted(grouping.cuts, data.frame()["area_m2"])
    tables = (data.objective.tally(random.permutation(data.y), None, groups, 11) for _ in range(2000))
    lines = [line.latex.replace("{,}", "") for line in ranking_working(grouping)[-6:-2]]
    (shuffled,), search, limit, rest = ([float(n) for n in re.findall(r"[\d.]+", line)] for line in lines)
    assert shuffled == pytest.approx(np.mean([data.objective.gain(table) for table in tables]), rel=0.03)
    assert search == pytest.approx([shuffled, search[1], shuffled + search[1]])
    assert limit[0] * search[2] + limit[2] == pytest.approx(limit[3], rel=1e-3)
    assert limit[3] == pytest.approx(ranking["chance"][0])
    assert rest == pytest.approx(list(ranking.loc[0, ["gain", "chance", "adjusted_gain"]]))


def test_the_years_of_the_homework_gain_what_they_do_in_words():
    assert ig.rank(case("homework.csv")).set_index("attribute")["gain"]["Year"] == pytest.approx(
        0.57095, abs=5e-6
    )


@pytest.mark.parametrize(("values", "rows"), [(3, 5), (4, 8), (7, 14), (12, 30), (20, 200)])
def test_a_number_with_few_values_scores_as_it_does_in_words(values, rows):
    x, y = np.arange(rows) % values, np.random.default_rng(0).permutation(rows) % 2
    # Its p-value also allows for a trend, which words cannot have.
    as_number, in_words = (ig.rank(dataset(y, x=cells)).iloc[:, 2:9] for cells in (x, x.astype(str)))
    pd.testing.assert_frame_equal(as_number, in_words)
