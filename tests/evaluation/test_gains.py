from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import infogain as ig
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.profit import Stakes
from infogain.evaluation.segments import FAILS, HOLDS, segments
from infogain.evaluation.sums import Sums
from infogain.explain.performance import past_ceiling
from tests.sweeps import sweep
from tests.tables import dataset


def drawn(random, rows, kind="events"):
    scores = random.beta(1, 4, rows)
    if kind == "ties":
        scores = np.ceil(scores * 6) / 7
    y = (
        50 + 300 * scores * random.exponential(size=rows)
        if kind == "amounts"
        else random.random(rows) < scores
    )
    weights = random.exponential(size=rows) if kind == "weights" else None
    return RankedRows.of(scores, y, weights, 100.0 if kind == "amounts" else 0.0)


@pytest.mark.parametrize("kind", sweep(["events", "ties", "weights", "amounts"], 1))
def test_the_gains_band_covers_the_truth_19_times_in_20(kind):
    random, shares = np.random.default_rng(0), np.array([0.1, 0.3, 0.6])
    truth = drawn(random, 200_000, kind).captured(shares)
    bands = np.array([drawn(random, 600, kind).captured_interval(shares) for _ in range(300)])
    assert ((bands[:, 0] <= truth) & (truth <= bands[:, 1])).mean(axis=0) == pytest.approx(0.95, abs=0.035)


def test_a_list_that_holds_every_event_is_still_uncertain():
    ranked = RankedRows.of(np.arange(100.0), np.arange(100) >= 95, None)
    low, high = ranked.captured_interval(np.array([0, 0.5, 1]))
    assert low == pytest.approx([0, stats.binomtest(5, 5).proportion_ci(method="wilson").low, 1])
    assert high == pytest.approx([0, 1, 1])


def test_standard_errors_match_the_scatter_of_many_samples():
    random, stakes = np.random.default_rng(1), Stakes(100, 20)
    samples = [drawn(random, 500) for _ in range(400)]
    assert np.mean([s.auc_error for s in samples]) == pytest.approx(np.std([s.auc for s in samples]), rel=0.1)
    lists = [s.above(0.2) for s in samples]
    pairs = list(pairwise(lists))  # Each list is judged, and the next one is acted on.
    misses = [stakes.profit(new) - stakes.expected(judged, new.rows) for judged, new in pairs]
    margins = [stakes.margin(judged, new.rows) for judged, new in pairs]
    assert np.mean(margins) == pytest.approx(1.96 * np.std(misses), rel=0.1)


def test_intervals_equal_scipys():
    groups, amounts = np.zeros(30, dtype=int), 1e9 + np.random.default_rng(0).normal(size=30)
    wilson = stats.binomtest(7, 30).proportion_ci(method="wilson")
    assert np.ravel(Sums.of(groups, 1, np.arange(30) < 7, None).interval()) == pytest.approx(wilson)
    student = stats.ttest_1samp(amounts - 1e9, 0).confidence_interval()
    assert np.ravel(Sums.of(groups, 1, amounts, None, 1e9).interval()) - 1e9 == pytest.approx(
        student, abs=1e-6
    )


def test_weights_tell_no_more_for_being_large_but_counts_do():
    groups, events = np.zeros(20, dtype=int), np.arange(20) < 5
    plain, weighed, counted = (
        np.ravel(Sums.of(groups, 1, events, weights).interval())
        for weights in (None, np.full(20, 9.0), np.full(20, 9))
    )
    assert weighed == pytest.approx(plain)
    assert counted == pytest.approx(stats.binomtest(45, 180).proportion_ci(method="wilson"))


def test_the_tables_of_parts_add_up_to_that_of_the_whole():
    random = np.random.default_rng(2)
    scores, events = random.integers(0, 9, 200) / 10, random.random(200) < 0.3
    pooled = RankedRows.pooled(
        [RankedRows.of(scores[part], events[part], None) for part in (slice(70), slice(70, None))]
    )
    assert (pooled.sums.table == RankedRows.of(scores, events, None).sums.table).all()


def test_each_cutoff_takes_exactly_its_scores():
    ranked = RankedRows.of(np.array([1, np.nextafter(0.5, 1), 0.5, 0.1234, 0]), np.arange(5) < 2, None)
    assert [ranked.above(ranked.cutoff_after(count)).rows for count in range(6)] == list(range(6))
    assert ranked.cutoff_after(3) == 0.3


@pytest.mark.parametrize("seed", range(5))
def test_break_even_is_recommended_unless_the_scores_are_clearly_off(seed):
    random, stakes = np.random.default_rng(seed), Stakes(10, 3)
    scores = random.random(1500).round(2)
    assert stakes.recommended_cutoff(RankedRows.of(scores, random.random(1500) < scores, None)) == 0.3

    events = random.random(1500) < scores**3
    ranked, earned = RankedRows.of(scores, events, None), 10 * events - stakes.cost
    most = max(earned[scores >= cutoff].sum() for cutoff in [*scores, 2])
    assert earned[scores >= stakes.recommended_cutoff(ranked)].sum() == most
    assert stakes.profit(ranked.above(stakes.recommended_cutoff(ranked))) == most


@pytest.mark.parametrize(
    ("value", "cost", "cause"),
    [
        (0, 1, "value is 0"),
        (5, -1, "minus sign"),
        (5, 0, "every row"),
        (5, 5, "certain catch"),
        (np.inf, 1, "at most"),
    ],
)
def test_stakes_that_make_no_sense_are_named(value, cost, cause):
    with pytest.raises(ig.InputError, match=cause):
        Stakes(value, cost).check(is_rate=True)


def test_calibration_bands_keep_ties_whole():
    scores = np.repeat([0.9, 0.5, 0.1], [4, 4, 92])
    said, sums = RankedRows.of(scores, np.arange(100) < 6, None).bands()
    assert (said, sums.mean, sums.rows) == (
        pytest.approx([0.7, 0.1]),
        pytest.approx([0.75, 0]),
        pytest.approx([8, 92]),
    )


def test_segments_cover_every_row_and_show_the_one_that_does_not_hold():
    def rows(group, events):
        return [(group, place < events) for place in range(100)]

    x, y = zip(
        *rows("a", 80),
        *rows("b", 70),
        *rows("c", 5),
        *rows("a", 80),
        *rows("b", 10),
        *rows("c", 5),
        ("d", True),
        strict=True,
    )
    data = dataset(y, x=x)
    found = segments(ig.grow_tree(data.take(np.arange(300))), data.take(np.arange(300, 601)), 1)
    assert [rule.text() for rule in found.rules[:3]] == ["x is a", "x is b", "x is c"]
    assert found.held.rows.tolist() == [100, 100, 100, 1]
    assert found.verdicts()[:3] == [HOLDS, FAILS, HOLDS]
    assert found.verdicts()[3] != FAILS


def test_the_band_does_not_flare_where_a_list_holds_nearly_every_event():
    is_event = np.arange(250) < 75
    ranked, shares = RankedRows.of(is_event * 1.0, is_event, None), np.array([0.25, 0.28, 0.29, 0.299])
    low, _ = ranked.captured_interval(shares)
    assert (np.diff(low) > 0).all()
    assert low.min() > 0.65


@pytest.mark.parametrize("events", [5, 44, 100, 117])
def test_the_band_keeps_to_what_a_list_can_hold_at_the_lowest_likely_rate(events):
    is_event, shares = np.arange(120) < events, np.linspace(0.05, 0.95, 19)
    least = stats.binomtest(events, 120).proportion_ci(method="wilson").low
    best, worst = (RankedRows.of(sign * np.arange(120.0), is_event, None) for sign in (-1, 1))
    assert (best.captured_interval(shares)[1] <= shares / least + 1e-6).all()
    assert (worst.captured_interval(shares)[0] >= 1 - (1 - shares) / least - 1e-6).all()


def test_the_band_of_a_perfect_list_allows_for_the_rate_and_the_sentence_says_so():
    random, fifth = np.random.default_rng(0), np.array([0.2])
    samples = [RankedRows.of(-scores, scores < 0.37, None) for scores in random.random((300, 120))]
    low, high = np.array([sample.captured_interval(fifth) for sample in samples])[..., 0].T
    assert np.mean((low <= 0.2 / 0.37) & (high >= 0.2 / 0.37)) == pytest.approx(0.95, abs=0.035)
    ranked = RankedRows.of(-np.arange(100.0), np.arange(100) < 40, None)
    assert past_ceiling(ranked, 0.2, 0.6) == " (over 50% only at a lower overall rate)"
    assert past_ceiling(ranked, 0.2, 0.5) == ""
