"""After any changes by hand, all that is said of the tree describes that one tree."""

import re

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.links import read_link, write_link
from infogain.analysis.record import Analysis, Target, Weights
from infogain.analysis.sources import Source
from infogain.charts.tree import draw_tree, layout_for
from infogain.evaluation.stages import best_size, regrown
from infogain.explain.growth import step_caption
from infogain.export.rules import rules_table
from infogain.models.trees.settings import TreeSettings
from tests.tables import ROOT, credit, messy_frame, slow_after_first, study_of

SETTINGS = [
    TreeSettings(branches="binary", max_leaves=6, min_leaf_rows=15),
    TreeSettings(branches="binary", max_leaves=8, cautious=True),
    TreeSettings(criterion="gain_ratio", max_leaves=7, min_leaf_rows=8, balanced=True),
    TreeSettings(criterion="gini", max_depth=2),
]


def study_for(seed):
    frame = messy_frame(seed, 240, 2 + seed % 2).assign(w=np.arange(240) % 4 + 0.5)
    target = Target("smooth", taken_as="number") if seed % 3 == 2 else "y"
    source = Source("rows.csv", frame.to_csv(index=False).encode())
    return study_of(source, target, tree=SETTINGS[seed % 4], weights=Weights("w" if seed % 5 == 1 else None))


def rules_of(study):
    return list(study.trees.current().rules()["rule"])


def assert_one_tree(study):
    tree = study.trees.current()
    data, objective, table = tree.data, tree.data.objective, rules_table(tree, None, study.interest)
    for number, step in enumerate(tree.steps, 1):
        assert step.forced or step.candidates[0].split == step.split
        assert step.gain == pytest.approx(
            tree.schema.objective(tree.settings.criterion).gain(step.winner.weights)
        )
        assert [child.via for child in tree.children(step.node)] == [step.split] * step.split.n_branches
        assert f"{step.attribute} splits the {step.node.n_rows} rows" in step_caption(tree, number)
    for leaf, rows in zip(tree.leaves(), table["Rows"], strict=False):
        reached = data.take(np.arange(len(data))[leaf.rows(data)])
        assert rows == reached.n_rows == data.segment(leaf.conditions()).n_rows
        assert objective.estimates(leaf.totals) == pytest.approx(objective.estimates(reached.totals))
    layout = layout_for(tree, None, None)
    words = " ".join(re.sub("<.*?>", " ", note.text) for note in draw_tree(tree).layout.annotations)
    steps = [tree.step_at[placed.node.id] for placed in layout.nodes if placed.children]
    assert all(step.attribute in words for step in steps)
    assert ("hand)" in words) == any(step.by_hand for step in steps)
    scores, again = study.judging.scores(tree), ig.evaluate(tree, study.train_test().held, event=study.event)
    if scores.is_numeric:
        assert study.trees.skill_curves()["Held out"][-1] == pytest.approx(scores.r2) == again.r2
    else:
        assert study.trees.skill_curves()["Held out"][-1] == pytest.approx(scores.mean_auc) == again.mean_auc
    linked = read_link(write_link(study.analysis, Analysis()), Analysis())
    assert rules_of(study.changed("by_hand", linked.by_hand)) == rules_of(study)
    assert not study.trees.steered().passed_over


def random_edit(tree, action, random):
    node = tree.nodes[random.integers(len(tree.nodes))]
    attribute = str(random.choice(tree.schema.attributes)) if action == "force" else None
    return ig.Edit("leaf" if action == "leaf" else "split", node.path, attribute)


@pytest.mark.parametrize("seed", slow_after_first(range(24)))
def test_any_sequence_of_changes_leaves_one_tree(seed):
    random, earlier = np.random.default_rng(seed), [study_for(seed)]
    for action in random.choice(["force", "leaf", "grow", "grow", "prune", "undo"], 9):
        study, steered = earlier[-1], earlier[-1].trees.steered()
        if action == "undo":
            earlier = earlier[:-1] or earlier
            assert rules_of(study.changed("by_hand", steered.undone())) == rules_of(earlier[-1])
            continue
        try:
            change = (
                study.trees.best_size() if action == "prune" else random_edit(steered.tree, action, random)
            )
            record = steered.then(change)
        except ig.InputError:  # A node whose rows are alike cannot be split.
            assert action in ("force", "grow")
            continue
        if record != steered.record:
            earlier.append(study := study.changed("by_hand", record))
        assert_one_tree(study)
        if action == "prune":
            assert len(study.trees.current().steps) == change
            assert study.trees.steered().then(study.trees.best_size()) == study.trees.steered().record


@pytest.mark.parametrize("cautious", [False, True])
def test_pruning_keeps_what_a_forced_split_lets_the_tree_see(cautious):
    train, held = ig.hold_out(ig.Dataset.from_frame(pd.read_csv(ROOT / "tests/cases/xor_flag.csv"), "y"))
    automatic = ig.grow_tree(train, branches="binary", max_leaves=12, cautious=cautious)
    tree = ig.steer(automatic, ig.Edit("split", (), "flag"))
    assert best_size(tree) == 3
    assert ig.evaluate(tree.pruned(3), held).accuracy > 0.98


@pytest.mark.parametrize("settings", [{"balanced": True}, {"cautious": True}, {"branches": "multiway"}])
def test_regrown_on_all_of_its_rows_a_steered_tree_is_itself(settings):
    tree = ig.grow_tree(credit(), **{"branches": "binary", "max_depth": 3} | settings)
    tree = ig.steer(ig.steer(tree, ig.Edit("split", (1,), "purpose")), ig.Edit("leaf", (0,)))
    again = regrown(tree, tree.data)
    pd.testing.assert_frame_equal(again.rules(), tree.rules())
    assert [leaf.majority for leaf in again.leaves()] == [leaf.majority for leaf in tree.leaves()]


def test_a_leaf_grown_past_the_limits_has_its_own_split_among_its_candidates():
    tree = ig.grow_tree(credit(), branches="binary", max_leaves=12, min_leaf_rows=20)
    for leaf in tree.leaves():
        grown = ig.steer(tree, ig.Edit("split", leaf.path))
        step = grown.step_at[grown.node_at(leaf.path).id]
        assert (step.candidates[0].split, len(step.candidates)) == (step.split, step.calculations)
