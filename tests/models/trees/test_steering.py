import datetime

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.models.trees.nodes import Stop
from tests.tables import credit, dataset, messy_frame


@pytest.mark.parametrize(
    "day", ["2024-01-03", datetime.date(2024, 1, 3), pd.Timestamp("2024-01-03"), np.datetime64("2024-01-03")]
)
def test_a_date_threshold_can_be_given_in_any_form(day):
    tree = ig.grow_tree(dataset("aabbab", when=pd.date_range("2024-01-01", periods=6)))
    forced = ig.steer(tree, ig.Edit("split", (), "when", day)).steps[0]
    assert (forced.split.labels()[0], forced.winner.counts.sum(axis=1).tolist()) == ("≤ 2024-01-03", [3, 3])


def test_an_unknown_action_is_refused():
    with pytest.raises(ig.InputError, match="action must be 'leaf' or 'split'"):
        ig.Edit("prune", ())


@pytest.mark.parametrize("steps", [-1, -5, 1.5])
def test_there_is_no_tree_before_the_first_step(steps):
    with pytest.raises(ig.InputError, match="steps must be a whole number from 0 up"):
        ig.grow_tree(credit(), max_leaves=9).after(steps)


def assert_reasons_are_true(tree):
    assert set(tree.stops) == {leaf.id for leaf in tree.leaves()}
    for id_, stop in tree.stops.items():
        assert stop is not Stop.WAITING
        assert stop is not Stop.LEAVES or tree.n_leaves >= tree.settings.max_leaves
        assert stop is not Stop.DEPTH or tree.nodes[id_].depth >= tree.settings.max_depth
        assert stop is not Stop.PURE or np.count_nonzero(tree.nodes[id_].counts) == 1


@pytest.mark.parametrize("seed", range(10))
def test_leaves_give_true_reasons_after_any_changes(seed):
    random = np.random.default_rng(seed)
    data = ig.Dataset.from_frame(messy_frame(seed, 400), "y")
    tree = ig.grow_tree(data, branches="binary", max_leaves=10, max_depth=4)
    assert_reasons_are_true(tree.after(4, Stop.PRUNED))
    tree = tree.after(6) if seed % 2 else tree
    for _ in range(5):
        mixed = [node for node in tree.nodes if node.counts.all() and node.n_rows > 9]
        node = mixed[random.integers(len(mixed))]
        tree = ig.steer(tree, ig.Edit(str(random.choice(["leaf", "split"])), node.path))
        assert_reasons_are_true(tree)


def test_pruning_keeps_what_was_done_by_hand_and_then_the_best_steps():
    tree = ig.grow_tree(credit(), branches="binary", max_leaves=30)
    assert list(tree.pruned(4).rules()["rule"]) == list(tree.after(4).rules()["rule"])
    steered = ig.steer(tree, ig.Edit("split", (0, 1), "age", 30))
    assert [step.attribute for step in steered.pruned(0).steps][2:] == ["age"]
    pruned = steered.pruned(6)
    assert (len(pruned.steps), sum(step.forced for step in pruned.steps)) == (6, 1)
    reached = np.bincount(pruned.apply(pruned.cells_of(pruned.data.source)))
    assert [reached[leaf.id] for leaf in pruned.leaves()] == [leaf.n_rows for leaf in pruned.leaves()]
    assert_reasons_are_true(pruned)
