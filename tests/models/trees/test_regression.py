import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor

import infogain as ig
from infogain.models.trees.nodes import Stop
from tests.splits.test_search import partitions
from tests.tables import messy_frame


def amounts(frame, target="y", **options):
    return ig.Dataset.from_frame(frame, target, target_type="number", **options)


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e9, 1e-3), (0, 1e-12), (-5e15, 1e12)])
@pytest.mark.parametrize("weighted", [False, True])
def test_splits_and_predictions_equal_scikit_learns(offset, scale, weighted):
    x, y = make_friedman1(2000, noise=1, random_state=0)
    frame = pd.DataFrame(x.astype(np.float32).astype(float)).add_prefix("x")
    weights = np.random.default_rng(0).lognormal(size=2000) if weighted else np.ones(2000)
    target = offset + scale * y
    data = amounts(frame.assign(y=target, w=weights), weight="w" if weighted else None, features=list(frame))
    ours = ig.grow_tree(data, max_leaves=30, min_leaf_rows=10)
    # scikit-learn is given the small part alone, since its own sums of squares would lose it.
    peer = DecisionTreeRegressor(max_leaf_nodes=30, min_samples_leaf=10)
    peer.fit(frame, (target - offset) / scale, weights)
    assert (ours.predict(frame) - offset) / scale == pytest.approx(peer.predict(frame), abs=2e-4)
    assert ours.importance().sort_index().to_numpy() == pytest.approx(peer.feature_importances_[:5])


@pytest.mark.parametrize("seed", range(8))
def test_every_candidate_removes_the_most_variance_that_its_column_can(seed):
    frame = messy_frame(seed, levels=5).dropna(subset="smooth").drop(columns="y")
    y, multiway = frame["smooth"], bool(seed % 2)
    tree = ig.grow_tree(amounts(frame, "smooth"), branches="multiway" if multiway else "binary", max_depth=1)
    naive = {
        name: max(
            y.groupby(sides).transform("mean").var(ddof=0) for sides in partitions(frame[name], multiway)
        )
        for name in tree.data.attributes
    }
    assert {c.attribute: c.gain for c in tree.steps[0].candidates} == pytest.approx(naive)


def test_small_steps_are_found_beside_a_huge_one():
    y = np.repeat([0, 1e-3, 1e9, 1e9 + 1e-3], 5)
    tree = ig.grow_tree(amounts(pd.DataFrame({"x": range(20), "y": y})))
    assert list(tree.rules()["rule"]) == ["x is 4 or less", "x is 5 to 9", "x is 10 to 14", "x is 15 or more"]
    assert tree.predict(tree.data.source) == pytest.approx(y, abs=1e-6, rel=0)
    assert set(tree.stops.values()) == {Stop.LEVEL}


def test_rules_give_means_and_a_constant_gives_one_leaf():
    tree = ig.grow_tree(amounts(pd.DataFrame({"x": list("ppqq"), "y": [1, 3, 4, 8]})))
    assert tree.rules().to_numpy().tolist() == [["x is p", 2, 2, 0.5], ["x is q", 2, 6, 1.5]]
    assert (tree.steps[0].gain, list(tree.predict(pd.DataFrame({"x": ["new"]})))) == (4, [4])
    assert ig.grow_tree(amounts(pd.DataFrame({"x": range(9), "y": 0.1}))).n_leaves == 1
    with pytest.raises(ig.InputError, match="has no classes"):
        tree.predict_proba(tree.data.source)
    with pytest.raises(ig.InputError, match="AdaBoost needs classes"):
        ig.boost(tree.data)


@pytest.mark.parametrize("seed", range(5))
def test_a_cautious_tree_takes_huge_amounts_without_a_warning(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": (x := random.random(120)), "y": 1e9 + x + random.normal(0, 0.1, 120)})
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y", target_type="number"), cautious=True)
    assert ig.evaluate(tree, frame).r2 > 0.7
