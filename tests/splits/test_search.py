"""The fast split search against one that tries everything."""

import math
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.splits import Scope, all_candidates, best_split, bins, levels, search, threshold_between
from infogain.splits import scope as scope_module
from infogain.splits.scan import MAX_SLOTS, sort_keys
from tests.sweeps import sweep
from tests.tables import dataset, messy_frame


def naive_impurity(pairs, criterion):
    totals = Counter()
    for label, weight in pairs:
        totals[label] += weight
    shares = [total / sum(totals.values()) for total in totals.values()]
    if criterion == "gini":
        return 1 - sum(share**2 for share in shares)
    return 1 - max(shares) if criterion == "error" else -sum(share * math.log2(share) for share in shares)


def partitions(series, multiway):
    """Every allowed way to send the rows down branches."""
    blank = series.isna().to_numpy()
    if series.dtype == "str":
        values = series.fillna("").to_numpy()
        labels = sorted(set(values))
        if multiway:
            yield values
        else:
            for size in range(1, len(labels)):
                yield from (np.isin(values, chosen) for chosen in combinations(labels, size))
        return
    yield blank
    for low, _ in pairwise(sorted(set(series.dropna()))):
        left = (series <= low).to_numpy()
        yield left
        yield left | blank


def naive_gain(series, y, weights, criterion, multiway, min_rows):
    gains = []
    for branches in partitions(series, multiway):
        parts = [np.flatnonzero(branches == branch) for branch in set(branches)]
        if len(parts) > 1 and min(map(len, parts)) >= min_rows:
            children = sum(
                weights[rows].sum() * naive_impurity(zip(y[rows], weights[rows], strict=True), criterion)
                for rows in parts
            )
            gains.append(naive_impurity(zip(y, weights, strict=True), criterion) - children / weights.sum())
    return max(gains, default=None)


@pytest.mark.parametrize("seed", sweep(range(72), 12))
def test_search_agrees_with_trying_everything(seed, monkeypatch):
    random = np.random.default_rng(seed)
    binned = seed % 2
    monkeypatch.setattr(search, "BINNED_CELLS", 0 if binned else 10**9)
    if binned or seed % 4:  # Or else the numbers would be searched together, from their sums by value.
        monkeypatch.setattr(levels, "MOST_SUMS", 0)
    frame = messy_frame(seed, rows=330 if binned else 45, classes=int(random.choice([2, 2, 3, 5])), levels=5)
    data = ig.Dataset.from_frame(frame, "y")
    criterion, multiway = ["entropy", "gini", "error"][seed % 3], bool(random.integers(2))
    min_rows = int(random.choice([1, 1, 6]))
    weights = random.lognormal(sigma=2, size=len(frame)) if random.integers(3) else None
    rows = np.flatnonzero(random.random(len(frame)) < 0.9)
    scope = Scope(data, rows, weights, criterion, multiway=multiway, min_rows=min_rows)

    part = frame.iloc[rows]
    plain = np.ones(len(rows)) if weights is None else weights[rows]
    naive = {
        name: naive_gain(part[name], part["y"].to_numpy(), plain, criterion, multiway, min_rows)
        for name in data.attributes
    }
    expected = {name: gain for name, gain in naive.items() if gain is not None}
    candidates = all_candidates(scope)
    assert {c.attribute: c.gain for c in candidates} == pytest.approx(expected, abs=1e-10)
    winner, calculations = best_split(scope)
    assert (winner.split, calculations) == (candidates[0].split, len(expected))


@pytest.mark.parametrize("seed", sweep(range(24), 6))
def test_bins_find_the_very_split_that_a_full_scan_finds(seed, monkeypatch):
    random = np.random.default_rng(seed)
    data = ig.Dataset.from_frame(messy_frame(seed, rows=20_000, classes=[2, 2, 3, 40][seed % 4]), "y")
    weights = random.lognormal(sigma=seed % 5, size=len(data)) if seed % 5 else None
    # A smaller node merges the bins.
    share = random.choice([1, 0.6, 0.1, 0.02])
    rows = slice(None) if share == 1 else np.flatnonzero(random.random(len(data)) < share)
    criterion, min_rows = ["entropy", "gini", "error"][seed % 3], int(random.choice([1, 1, 70]))
    scope = Scope(data, rows, weights, criterion, min_rows=min_rows)
    monkeypatch.setattr(levels, "MOST_SUMS", 0)
    monkeypatch.setattr(search, "BINNED_CELLS", 0)
    monkeypatch.setattr(bins, "_CACHED_ROWS", 7000)
    monkeypatch.setattr(bins, "_ROWS_PER_BIN", 8)  # Enough bins for stretches to be divided twice.
    binned = [c.split for c in all_candidates(scope)], best_split(scope)[0].split
    monkeypatch.setattr(search, "BINNED_CELLS", 10**9)
    assert binned == ([c.split for c in all_candidates(scope)], best_split(scope)[0].split)


def test_two_class_subsets_are_exact_past_ten_levels():
    frame = messy_frame(3, rows=150, levels=11)
    found = best_split(Scope(ig.Dataset.from_frame(frame, "y", ["group"]), multiway=False))[0]
    best = naive_gain(frame["group"], frame["y"].to_numpy(), np.ones(150), "entropy", False, 1)
    assert found.gain == pytest.approx(best)


def test_blanks_drop_no_row():
    data = dataset("yyyynnnn", A=["p", "p", None, None, "q", "q", None, None], B=list("ppqqqqpp"))
    assert {c.attribute: c.gain for c in all_candidates(Scope(data))} == pytest.approx({"A": 0.5, "B": 0})


def test_ties_go_to_the_earlier_column_and_the_lower_threshold():
    first, second = all_candidates(Scope(dataset("abba", x=[1, 2, 3, 4], z=[1, 2, 3, 4])))
    assert (first.attribute, first.split.threshold, first.tied, second.tied) == ("x", 1.5, True, True)


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (2, 3, 2.5),
        (17.3, 24.9, 20),
        (2e-6, 3e-6, 2.5e-6),
        (1, math.nextafter(1, 2), 1),
        (-1.7e308, 1.7e308, 0),
    ],
)
def test_thresholds_take_the_fewest_digits(low, high, threshold):
    assert threshold_between(low, high, "number") == threshold


def test_dates_split_and_read_as_dates():
    days = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-06", "2024-01-09"])
    split = best_split(Scope(dataset("aabb", when=days)))[0].split
    assert split.labels() == ["≤ 2024-01-04", "> 2024-01-04"]


def test_gain_ratio_does_not_reward_slicing_off_two_rows():
    y = "a" * 48 + "b" * 152
    sliver = ["x"] * 2 + ["y"] * 198
    honest = ["p"] * 32 + ["q"] * 16 + ["p"] * 60 + ["q"] * 92
    noise = {f"noise{i}": ["u", "v"] * 100 for i in range(6)}
    winner, *others = all_candidates(
        Scope(dataset(y, sliver=sliver, honest=honest, **noise), criterion="gain_ratio")
    )
    assert winner.attribute == "honest"
    assert (others[0].attribute, others[0].barred) == ("sliver", "slices off too few rows")
    assert others[0].score > winner.score


@pytest.mark.parametrize("seed", range(6))
def test_columns_rank_values_that_differ_only_in_their_last_bits(seed):
    random = np.random.default_rng(seed)
    bases = random.choice([0.0, -0.0, 5e-324, 1.0, -1.0, 1e15, 1.7e308, -3e-310], 700)
    values = (bases.view(np.int64) + random.integers(0, 40 * seed + 1, 700)).view(float)
    assert list(dataset("ab" * 350, x=values).columns[0].codes) == list(
        np.unique(values, return_inverse=True)[1]
    )


@pytest.mark.parametrize("width", sweep([2049, 2048, 5000], 1))
def test_the_last_of_very_many_number_columns_can_win(width):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, width))).add_prefix("x")
    last = frame.columns[-1]
    tree = ig.grow_tree(ig.Dataset.from_frame(frame.assign(y=frame[last] > 0), "y"), max_depth=3)
    assert (tree.n_leaves, tree.steps[0].attribute) == (2, last)


def test_more_rows_than_a_sort_key_can_number_are_refused(monkeypatch):
    monkeypatch.setattr(scope_module, "MAX_ROWS", 59)
    with pytest.raises(ig.InputError, match="limit of 59 rows"):
        ig.grow_tree(ig.Dataset.from_frame(messy_frame(0, 60), "y"))


def test_sort_keys_keep_their_order_at_the_limits():
    slots, codes, places = np.array(list(product([0, MAX_SLOTS - 1], *[[0, scope_module.MAX_ROWS]] * 2))).T
    assert (np.diff(sort_keys(slots, codes, places)) > 0).all()
    assert sort_keys(slots, codes, places).min() == 0
