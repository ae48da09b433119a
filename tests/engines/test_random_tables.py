"""Many more seeded tables and settings than the servers have time for, in DuckDB alone."""

import numpy as np
import pytest

import infogain as ig
from infogain.data.folds import folded_by, folds
from infogain.evaluation.stages import best_size
from tests.engines.agreement import (
    assert_same_data,
    assert_same_ranking,
    assert_same_scores,
    assert_same_tree,
    both,
    connected,
    table_of,
)
from tests.sweeps import sweep

pytestmark = pytest.mark.xdist_group("duck")


@pytest.mark.parametrize("seed", sweep(range(12), 2))
def test_any_settings_give_the_tree_that_grows_in_memory(duck, seed):
    random = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    frame = table_of(seed, any_of(30, 120, 500), any_of(2, 2, 4))
    options = {"target": ("y", "amount")[seed % 2], **({}, {"weight": "w"}, {"count": "n"})[seed % 3]}
    there, here = both(connected(duck, frame), frame, **options, date_parts=any_of(True, False))
    settings = {
        "criterion": any_of("entropy", "gini", "gain_ratio"),
        "branches": any_of("binary", "multiway"),
        "max_leaves": any_of(6, 15),
        "max_depth": any_of(None, 3),
        "min_leaf_rows": any_of(1, 4),
        "balanced": any_of(True, False),
        "cautious": any_of(True, False),
    }
    assert_same_data(there, here)
    assert_same_ranking(there, here, any_of("intervals", "threshold"))
    tree, twin = ig.grow_tree(there, **settings), ig.grow_tree(here, **settings)
    assert_same_tree(tree, twin)
    edit = ig.Edit("split", tree.nodes[-1].path[:-1], any_of(None, "smooth"))
    assert_same_tree(ig.steer(tree, edit), ig.steer(twin, edit))
    assert_same_scores(ig.evaluate(tree, there), ig.evaluate(twin, here))


@pytest.mark.parametrize("by", sweep([{"latest": "stamp"}, {"group": "calls"}, {"latest": "calls"}], 1))
def test_folds_by_time_and_group_are_those_in_memory(duck, by):
    frame = table_of(1)
    there, here = (folded_by(data, **by) for data in both(connected(duck, frame), frame, count="n"))
    for ours, theirs in zip(folds(there), folds(here), strict=True):
        assert [part.counts.tolist() for part in ours] == [part.counts.tolist() for part in theirs]


def test_the_best_size_is_found_on_folds_in_the_engine(duck):
    frame = table_of(2)[["calls", "select", "smooth"]].assign(y=lambda f: (f["calls"] > 1) & f["select"])
    data = ig.Dataset.from_table(connected(duck, frame), "y")
    assert best_size(ig.grow_tree(data, branches="binary", max_leaves=5)) == 2


def test_a_model_from_memory_is_judged_on_a_table_with_new_labels_and_classes(duck):
    frame = table_of(3, classes=3)
    known = frame[(frame["y"] != "c1") & (frame["group"] != "g1")]
    tree = ig.grow_tree(ig.Dataset.from_frame(known, "y", ["group", "calls"], weight="w"), max_depth=2)
    assert_same_scores(ig.evaluate(tree, connected(duck, frame)), ig.evaluate(tree, frame))
