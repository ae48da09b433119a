"""A steady trend is evidence, intervals cover the truth, and only close scores are level."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import infogain as ig
from infogain.ranking.order import ranked, trusted
from infogain.ranking.outlines import outline
from infogain.ranking.precision import is_level, precision
from infogain.ranking.target import target_summary
from infogain.ranking.trend import trend_p_value
from tests.tables import dataset


def gentle_slope():
    """An event whose rate rises evenly with `x`, from 12% to 22%, with no noise in it."""
    x = np.arange(1200) // 10
    return pd.DataFrame({"x": x, "y": np.diff(np.floor(np.cumsum(0.12 + x / 1200)), prepend=0) > 0})


def trend_of(frame, **options):
    data = ig.Dataset.from_frame(frame, "y", ["x"], **options)
    tally = data.backend.sums_by_value(0)
    return trend_p_value(tally, tally.known_rows.cumsum(), target_summary(data))


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_trend_test_equals_its_peers(classes):
    random = np.random.default_rng(0)
    x = random.integers(0, 40, 600).astype(float)
    y = random.normal(size=600) + x / 100
    if classes:
        y = np.digitize(y, [0, 1][: classes - 1])
        statistic = stats.kruskal(*(x[y == k] for k in range(classes))).statistic * 600 / 599
    else:
        statistic = 600 * stats.pearsonr(stats.rankdata(x), y).statistic ** 2
    found = trend_of(pd.DataFrame({"x": x, "y": y}), target_type="category" if classes else "number")
    assert found == pytest.approx(stats.chi2.sf(statistic, max(classes - 1, 1)))


def test_blanks_and_weights_add_nothing_to_a_trend_and_counts_do():
    frame = gentle_slope()
    plain, blanks = trend_of(frame), pd.DataFrame({"x": np.nan, "y": [True] * 300})
    assert trend_of(pd.concat([frame, blanks])) == pytest.approx(plain)
    assert trend_of(frame.assign(w=3), weight="w") == pytest.approx(plain)
    assert trend_of(frame.assign(w=3), count="w") == pytest.approx(trend_of(pd.concat([frame] * 3)))


def test_a_steady_trend_with_no_step_is_a_driver_cut_at_its_quartiles():
    frame = gentle_slope()
    ranking, groupings, *_ = ranked(ig.Dataset.from_frame(frame, "y"))
    assert list(trusted(ranking)["attribute"]) == ["x"]
    assert groupings["x"].by_quartile
    drawn = outline(groupings["x"], 1)
    assert list(drawn.levels) == pytest.approx(list(frame.groupby(pd.qcut(frame["x"], 4))["y"].mean()))
    assert drawn.contrast() == (3, 0)


@pytest.mark.slow
def test_an_engine_finds_the_same_trend(tmp_path):
    gentle_slope().to_parquet(tmp_path / "t.parquet")
    found = ig.rank(ig.Dataset.from_table(ig.connect(tmp_path / "t.parquet"), "y"))
    pd.testing.assert_frame_equal(found, ig.rank(ig.Dataset.from_frame(gentle_slope(), "y")))


def test_a_trend_among_very_many_columns_is_shown_but_may_be_luck():
    random = np.random.default_rng(0)
    frame = gentle_slope().join(pd.DataFrame(random.integers(0, 2, (1200, 100))).add_prefix("n"))
    row = ig.rank(ig.Dataset.from_frame(frame, "y")).set_index("attribute").loc["x"]
    assert (row["groups"], row["warnings"]) == (4, ("chance",))
    assert "steady trend would count by itself, but with 101 columns tried" in row["reasons"][0]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"target_type": "number"}])
def test_intervals_cover_the_true_share(options):
    random, levels, covered = np.random.default_rng(0), np.array([0.1, 0.2, 0.3, 0.5]), 0
    if is_amount := "target_type" in options:
        truth = levels.var() / (levels.var() + 0.3**2)
    else:
        table = np.column_stack([levels, 1 - levels])
        truth = ig.information_gain(table) / ig.entropy(table.sum(axis=0))
    for _ in range(150):
        x = random.integers(0, 4, 400)
        y = levels[x] + 0.3 * random.normal(size=400) if is_amount else random.random(400) < levels[x]
        frame = pd.DataFrame({"x": x, "y": y, "w": random.uniform(0.2, 2, 400)})
        _, low, high = precision(ranked(ig.Dataset.from_frame(frame, "y", ["x"], **options)).groupings["x"])
        covered += low <= truth <= high
    assert 135 <= covered < 150


def test_the_same_gap_is_level_in_few_rows_and_clear_in_many():
    def compared(copies):
        y = np.tile(np.arange(200) % 2, copies)
        a, b = (y ^ np.tile(np.arange(200) < wrong, copies) for wrong in (50, 56))
        return is_level(*ranked(dataset(y, a=a, b=b)).groupings.values())

    assert (compared(1), compared(20)) == (True, False)
