import math

import numpy as np
import pytest
from scipy.stats import entropy as scipy_entropy

import infogain as ig


@pytest.mark.parametrize(
    ("counts", "bits"),
    [
        ([0.25] * 4, 2),
        ([1 / 2, 1 / 4, 1 / 8, 1 / 8], 1.75),
        ([1 / 3] * 3, 1.58496),
        ([16, 14], 0.99679),
        ([4, 13], 0.78713),
        ([12, 1], 0.39124),
    ],
)
def test_known_entropies(counts, bits):
    assert ig.entropy(counts) == pytest.approx(bits, abs=5e-6)


def test_a_pure_group_has_entropy_zero_without_a_sign():
    assert math.copysign(1, ig.entropy([16, 0])) == 1
    assert ig.entropy([16]) == ig.gini([16]) == 0


def test_gini_and_nats():
    assert ig.gini([16, 14]) == pytest.approx(0.49778, abs=5e-6)
    assert ig.entropy([1, 1], base=math.e) == pytest.approx(math.log(2))


def test_known_split():
    assert ig.conditional_entropy([[4, 13], [12, 1]]) == pytest.approx(0.61558, abs=5e-6)
    assert ig.information_gain([[4, 13], [12, 1]]) == pytest.approx(0.38121, abs=5e-6)
    assert ig.gain_ratio([[3, 2], [0, 4], [2, 3]]) == pytest.approx(0.15643, abs=5e-6)


def test_a_single_branch_gains_nothing():
    assert ig.information_gain([[5, 9]]) == ig.gain_ratio([[5, 9]]) == 0


@pytest.mark.parametrize("counts", [[], [0, 0], [-1, 2], ["a", 1], [math.nan, 1], [math.inf, 1], [[1], [2]]])
def test_bad_counts_are_refused(counts):
    with pytest.raises(ig.InputError):
        ig.entropy(counts)


@pytest.mark.parametrize("seed", range(20))
def test_gain_agrees_with_scipy_and_stays_in_range(seed):
    random = np.random.default_rng(seed)
    table = random.random((random.integers(1, 6), random.integers(2, 6))) * 10.0 ** random.integers(-9, 9)
    parent = scipy_entropy(table.sum(axis=0), base=2)
    children = np.average(scipy_entropy(table, base=2, axis=1), weights=table.sum(axis=1))
    assert ig.information_gain(table) == pytest.approx(parent - children, abs=1e-12)
    assert 0 <= ig.information_gain(table) <= parent
