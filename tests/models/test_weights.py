"""A weight or a count column gives what the rows written out give."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.folds import folds
from tests.tables import messy_frame


def both_ways(seed, role, rows=90, **options):
    frame = messy_frame(seed, rows, 2 + seed % 2).assign(n=np.random.default_rng(seed).integers(0, 6, rows))
    target = "smooth" if options else "y"
    written_out = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")
    weighted = ig.Dataset.from_frame(frame, target, **{role: "n"}, **options)
    return weighted, ig.Dataset.from_frame(written_out, target, **options)


def assert_same_tree(one, other):
    assert list(one.rules()["rule"]) == list(other.rules()["rule"])
    assert [step.gain for step in one.steps] == pytest.approx([step.gain for step in other.steps])
    assert one.node_estimates == pytest.approx(other.node_estimates)
    assert one.rules()["lift"].to_numpy() == pytest.approx(other.rules()["lift"].to_numpy(), nan_ok=True)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("options", [{}, {"target_type": "number"}])
@pytest.mark.parametrize("role", ["weight", "count"])
def test_trees(role, options, seed):
    settings = {"branches": ["binary", "multiway"][seed % 2], "max_leaves": 9, "balanced": seed == 3}
    if role == "count":  # Floors and tests go by rows, which weights do not add.
        settings |= {"min_leaf_rows": 1 + 2 * seed, "cautious": seed > 3}
    assert_same_tree(*(ig.grow_tree(data, **settings) for data in both_ways(seed, role, **options)))


@pytest.mark.parametrize("role", ["weight", "count"])
def test_a_table_long_enough_for_bins(role):
    assert_same_tree(*(ig.grow_tree(data, max_leaves=6) for data in both_ways(0, role, 3000)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("role", ["weight", "count"])
def test_adaboost(role, seed):
    settings = {"rounds": 12, "balanced": seed > 1, "early_stopping": role == "count" and seed == 0}
    one, other = (ig.boost(data, **settings) for data in both_ways(seed, role))
    assert [r.alpha for r in one.rounds] == pytest.approx([r.alpha for r in other.rounds])
    new = messy_frame(99)
    pd.testing.assert_frame_equal(one.predict_proba(new), other.predict_proba(new))


@pytest.mark.parametrize("seed", range(4))
def test_counts_are_held_out_as_their_rows_are(seed):
    counted, plain = (
        [*ig.hold_out(data), *(test for _, test in folds(data))] for data in both_ways(seed, "count")
    )
    for one, other in zip(counted, plain, strict=True):
        assert one.frame()["n"].to_dict() == other.frame().index.value_counts().to_dict()


def test_weights_count_for_fewer_rows_than_counts_do():
    frame = pd.DataFrame({"x": [1, 2], "y": ["a", "b"], "n": [10, 30]})
    assert ig.Dataset.from_frame(frame, "y", count="n").effective_rows() == 40
    assert ig.Dataset.from_frame(frame, "y", weight="n").effective_rows() == pytest.approx(1600 / 1000)


@pytest.mark.parametrize(
    ("role", "values", "message"),
    [
        ("weight", [1, -2], "holds -2, and a weight cannot be negative"),
        ("weight", ["1", "heavy"], "“heavy” is not one"),
        ("weight", [0, None], "zero or blank in every row"),
        ("weight", [1, np.inf], "passes the limit"),
        ("count", [1, 2.5], "2.5, which is not whole"),
    ],
)
def test_bad_weights_are_named(role, values, message):
    with pytest.raises(ig.InputError, match=message):
        ig.Dataset.from_frame(pd.DataFrame({"x": [1, 2], "y": ["a", "b"], "n": values}), "y", **{role: "n"})
