import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

import infogain as ig
from infogain.models.model import Cells
from infogain.models.trees.steering import Edit, steer
from infogain.models.trees.tree import Stop
from tests.tables import ROOT, credit, dataset, messy_frame, parity, sample_frame, tennis


def rules(tree):
    return {
        " and ".join(c.text() for c in leaf.conditions()): tree.data.classes[leaf.majority]
        for leaf in tree.leaves()
    }


def gains(step):
    return {candidate.attribute: round(candidate.gain, 5) for candidate in step.candidates}


def test_the_tennis_tree():
    tree = ig.grow_tree(tennis())
    assert gains(tree.steps[0]) == {
        "Outlook": 0.24675,
        "Humidity": 0.15184,
        "Wind": 0.04813,
        "Temperature": 0.02922,
    }
    assert rules(tree) == {
        "Outlook is Overcast": "Yes",
        "Outlook is Rain and Wind is Strong": "No",
        "Outlook is Rain and Wind is Weak": "Yes",
        "Outlook is Sunny and Humidity is High": "No",
        "Outlook is Sunny and Humidity is Normal": "Yes",
    }


def test_the_rain_branch():
    tree = ig.grow_tree(tennis())
    rain = tree.node_at((1,))
    days = sample_frame("play_tennis.csv")["Day"][rain.rows(tree.data)]
    assert list(days) == ["D4", "D5", "D6", "D10", "D14"]
    assert ig.entropy(rain.counts) == pytest.approx(0.97095, abs=5e-6)
    assert gains(tree.step_at[rain.id]) == {"Wind": 0.97095, "Temperature": 0.01997, "Humidity": 0.01997}
    cut = steer(tree, Edit("leaf", (1,)))
    leaf = cut.node_at((1,))
    assert (rules(cut)["Outlook is Rain"], list(leaf.counts), cut.stops[leaf.id]) == (
        "Yes",
        [2, 3],
        Stop.BY_HAND,
    )


@pytest.mark.parametrize(("bits", "calculations"), [(3, 11), (4, 26)])
def test_parity_is_learnt_though_nothing_gains_at_the_root(bits, calculations):
    data = parity(bits)
    tree = ig.grow_tree(data)
    assert set(gains(tree.steps[0]).values()) == {0}
    assert (tree.n_leaves, sum(step.calculations for step in tree.steps)) == (2**bits, calculations)
    assert list(tree.predict(data.source)) == list(data.source["y"])


def test_an_unseen_value_stops_at_its_node():
    tree = ig.grow_tree(tennis())
    foggy = pd.DataFrame({"Outlook": ["Foggy"], "Wind": ["Weak"], "Humidity": ["High"]})
    assert list(tree.predict(foggy)) == ["Yes"]
    assert tree.predict_proba(foggy)["Yes"][0] == pytest.approx(9 / 14)


def test_is_missing_is_a_split():
    tree = ig.grow_tree(dataset("aabb", x=[1, 2, None, None]))
    assert (tree.steps[0].gain, rules(tree)) == (1, {"x is not missing": "a", "x is missing": "b"})


def test_tiny_numbers_are_told_apart():
    tree = ig.grow_tree(dataset("aabb", x=[1e-6, 2e-6, 3e-6, 4e-6]))
    assert rules(tree) == {"x ≤ 2.5e-06": "a", "x > 2.5e-06": "b"}


@pytest.mark.parametrize(
    ("y", "x", "stop"), [("abab", [1] * 4, Stop.ALIKE), ("aaaa", [1, 2, 3, 4], Stop.PURE)]
)
def test_a_constant_gives_one_leaf(y, x, stop):
    tree = ig.grow_tree(dataset(y, x=x))
    assert (tree.n_leaves, tree.stops[0], list(tree.predict(pd.DataFrame({"x": [9]})))) == (1, stop, ["a"])


def test_balanced_classes_keep_rows_and_weights_apart():
    root = ig.grow_tree(dataset("a" * 9 + "b", x=range(10)), balanced=True).nodes[0]
    assert list(root.counts) == [9, 1]
    assert list(root.shares) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("seed", range(12))
def test_limits_hold_and_row_order_changes_nothing(seed):
    frame = messy_frame(seed, rows=150, classes=2 + seed % 3)
    settings = {
        "criterion": ["entropy", "gain_ratio", "gini", "error"][seed % 4],
        "branches": ["multiway", "binary"][seed // 6],
        "max_depth": 5,
        "max_leaves": 11,
        "min_leaf_rows": 3,
        "balanced": seed % 5 == 0,
    }
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y"), **settings)
    assert tree.n_leaves <= 11
    assert tree.depth <= 5
    assert set(tree.stops) == {leaf.id for leaf in tree.leaves()}
    reached = np.bincount(tree.apply(Cells.of(tree.data)))
    assert all(reached[leaf.id] == leaf.n_rows >= 3 for leaf in tree.leaves())
    shuffled = ig.Dataset.from_frame(frame.sample(frac=1, random_state=seed), "y")
    assert rules(ig.grow_tree(shuffled, **settings)) == rules(tree)


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
@pytest.mark.parametrize("classes", [2, 4])
def test_splits_equal_scikit_learns(criterion, classes):
    # Leaves of 20 rows make ties, which scikit-learn breaks at random, too rare to meet.
    x, y = make_classification(3000, 8, n_informative=5, n_classes=classes, flip_y=0.1, random_state=1)
    frame = pd.DataFrame(x.astype(np.float32).astype(float))
    data = ig.Dataset.from_frame(frame.assign(y=y), "y")
    ours = ig.grow_tree(data, criterion, max_leaves=25, min_leaf_rows=20)
    peer = DecisionTreeClassifier(criterion=criterion, max_leaf_nodes=25, min_samples_leaf=20).fit(x, y)
    assert len(set(zip(ours.apply(Cells.of(data)), peer.apply(x), strict=True))) == ours.n_leaves == 25
    assert ours.predict_proba(frame).to_numpy() == pytest.approx(peer.predict_proba(x))


@pytest.mark.slow
def test_depth_has_no_recursion_limit():
    tree = ig.grow_tree(dataset("ab" * 600, x=range(1200)))
    assert tree.depth > sys.getrecursionlimit()
    assert "".join(tree.predict(tree.data.source)) == "ab" * 600
    assert tree.to_sql("t").count("WHEN") >= 1199


def test_steering_forces_a_threshold_and_regrows_below():
    tree = ig.grow_tree(credit(), branches="binary", max_leaves=8)
    steered = steer(tree, Edit("split", (), "age", 30))
    assert (steered.steps[0].split.labels(), steered.steps[0].forced) == (["30 or less", "31 or more"], True)
    assert steered.node_at((0,)).n_rows == (tree.data.source["age"] <= 30).sum()
    assert steered.n_leaves == 8
    assert steer(tree, Edit("split", tree.leaves()[0].path)).n_leaves == 9
    with pytest.raises(ig.InputError, match="runs from 19 to 75"):
        steer(tree, Edit("split", (), "age", 99))


def test_predictions_carry_the_targets_own_labels_and_name_absent_columns():
    tree = ig.grow_tree(dataset([10, 10, 2, 2], x=[1, 2, 3, 4]))
    assert tree.predict(pd.DataFrame({"other": [0, 0], "x": [4, 1]})).tolist() == [2, 10]
    with pytest.raises(ig.InputError, match="no column named “x”"):
        tree.predict(pd.DataFrame({"other": [0]}))


@pytest.mark.parametrize(
    "bad", [{"criterion": "x"}, {"branches": 2}, {"max_depth": -1}, {"max_leaves": 0}, {"min_gain": np.nan}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ig.InputError, match=next(iter(bad))):
        ig.grow_tree(tennis(), **bad)


def test_rows_without_a_target_are_counted_and_classes_are_limited():
    data = dataset(["a", None, "b"], x=[1, 2, 3])
    assert (len(data), data.rows_without_target) == (2, 1)
    with pytest.raises(ig.InputError, match="limit is 100 classes"):
        dataset(range(101), x=range(101))


def test_importing_the_package_loads_no_dashboard_library():
    code = "import sys, infogain; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
