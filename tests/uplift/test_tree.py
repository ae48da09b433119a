"""The uplift tree: what it finds, what it does not claim, and that it is a tree like the others."""

import io
import json
import pickle
import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.models.saved.file import file_bytes
from infogain.models.trees.nodes import Stop
from infogain.models.uplift.effects import Effect, agreement
from infogain.uplift.experiment import Experiment
from infogain.uplift.growth import ONE_SIDED, grow_uplift
from scripts.make_coupons import FILE, coupons
from tests.tables import ROOT
from tests.uplift.experiments import dataset, experiment, grown, top_gain

MAILING = ROOT / "tests" / "cases" / "mailing.csv.gz"


@cache
def mailing():
    data = ig.Dataset.from_table(ig.read_table(MAILING), "bought")
    return ig.uplift_tree(data, action="mailed", control="No", event="Yes")


def test_mail_helps_the_lapsed_with_no_tier_and_harms_gold():
    rules = mailing().rules().set_index("verdict").round(3)
    helps, harms = (
        rules.loc[verdict, ["rule", "treated", "control"]].tolist() for verdict in ("helps", "harms")
    )
    assert helps == ["loyalty is None and months_since is 13 or more", 0.155, 0.044]
    assert harms == ["loyalty is Gold", 0.264, 0.321]


@pytest.mark.parametrize("options", [{}, {"weight": "w"}])
@pytest.mark.parametrize("amount", [False, True])
def test_a_prediction_is_the_leafs_treated_less_its_control(amount, options):
    frame = experiment(1, rows=3000, rarity=2.5)
    y = (frame["y"] == "Yes") * (40.0 if amount else 1)
    tree = grown(frame.assign(y=y + 1e6) if amount else frame, **options)
    assert tree.n_leaves > 1
    weights = frame["w"] if options else pd.Series(1.0, frame.index)
    sums = (
        pd.DataFrame({"y": y * weights, "w": weights}).groupby([tree.predict(frame), frame["mailed"]]).sum()
    )
    means = (sums["y"] / sums["w"]).unstack()
    assert (means["Yes"] - means["No"]).to_numpy() == pytest.approx(means.index.to_numpy(), abs=1e-7)


def test_counted_lines_give_the_tree_of_their_rows():
    frame = coupons(6000)[["plan", "coupon", "ordered"]]
    lines = ig.Dataset.from_frame(frame.value_counts().reset_index(), "ordered", count="count")
    trees = [
        ig.uplift_tree(d, action="coupon", control="No")
        for d in (lines, ig.Dataset.from_frame(frame, "ordered"))
    ]
    assert trees[0].n_leaves > 1
    pd.testing.assert_frame_equal(trees[0].rules(), trees[1].rules())


def test_blanks_can_be_the_segment_and_the_order_of_rows_changes_nothing():
    frame = experiment(0, "none", 3000)
    frame.loc[frame["score"].isna() & (frame["mailed"] == "Yes"), "y"] = "Yes"
    rules = grown(frame).rules()
    assert rules.loc[rules["effect"].idxmax(), "rule"].startswith("score is missing")
    pd.testing.assert_frame_equal(grown(frame[::-1]).rules(), rules)


def test_with_the_goal_of_lowering_a_fall_is_help():
    data = mailing().data
    tree = ig.uplift_tree(data, action="mailed", control="No", goal="lower")
    assert tree.predict(data.frame()).tolist() == (-mailing().predict(data.frame())).tolist()
    assert tree.rules().set_index("verdict").loc["helps", "rule"] == "loyalty is Gold"


def test_a_split_that_only_its_own_rows_show_is_dropped():
    tree, proposed = grow_uplift(Experiment.of(dataset(experiment(0, "same", 3000)), "mailed", "No"), "raise")
    assert proposed.steps
    assert (tree.n_leaves, tree.stops[0]) == (1, Stop.UNCONFIRMED)
    assert proposed.nodes[0].found.rows + proposed.nodes[0].checked.rows == 3000


def test_agreement_is_the_checked_gap_over_its_error():
    def effect(extra, error=1.0, rows=50):
        return Effect(rows, 50, extra, 0.0, error, extra - 2 * error, extra + 2 * error)

    checked = [effect(12.0, 3.0), effect(2.0, 4.0)]
    assert agreement([effect(5.0, rows=900), effect(1.0)], checked) == pytest.approx(2.0)
    assert agreement([effect(1.0), effect(5.0)], checked) == pytest.approx(-2.0)
    assert agreement(checked, [effect(12.0, rows=1), effect(2.0)]) == -np.inf


def test_a_column_that_only_treated_rows_have_is_never_split_on():
    frame = coupons(6000)
    frame["used"] = (frame["coupon"] == "Yes") & (frame["ordered"] == "Yes")
    data = ig.Dataset.from_frame(frame, "ordered")
    step = grow_uplift(Experiment.of(data, "coupon", "No"), "raise").proposed.steps[0]
    assert {c.attribute: c.barred for c in step.candidates}["used"] == ONE_SIDED
    assert step.candidates[0].split == step.split
    assert "coupon" not in [candidate.attribute for candidate in step.candidates]


def test_few_rows_or_one_amount_give_one_leaf_that_saves():
    for frame in experiment(0, rows=40), experiment(0, rows=400).assign(y=3.3):
        tree = ig.load(io.BytesIO(file_bytes(grown(frame))))
        assert tree.predict(frame) == pytest.approx(np.full(len(frame), tree.effect.extra))
        assert tree.plot().data


def test_sql_a_saved_file_and_a_pickle_predict_alike():
    tree, frame = mailing(), mailing().data.frame().head(300).copy()
    frame.loc[:5, "loyalty"], frame.loc[3:20, "months_since"] = "Platinum", None
    expected = tree.predict(frame).tolist()
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("t", database)
        found = pd.read_sql(tree.to_sql("t", scores=True, event="Yes", cutoff=0.05), database)
    assert found["prediction"].tolist() == pytest.approx(expected)
    assert found["decision"].tolist() == [int(score >= 0.05) for score in expected]
    for copy in ig.load(io.BytesIO(file_bytes(tree))), pickle.loads(pickle.dumps(tree.without_history())):
        assert copy.predict(frame).tolist() == expected
        pd.testing.assert_frame_equal(copy.rules(unseen=True), tree.rules(unseen=True))
        assert copy.plot().to_json() == tree.without_history().plot().to_json()


def test_its_steps_can_be_replayed():
    tree = mailing()
    assert tree.after(0).rules()["effect"].tolist() == [tree.effect.extra]
    assert tree.pruned(1).rules()["rows"].sum() == 20_000
    assert set(tree.importance().index) == {"loyalty", "months_since"}


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda tree: ig.steer(tree, ig.Edit("split", (), "age")), "cannot be changed by hand"),
        (lambda tree: ig.evaluate(tree, tree.data), "No single row shows"),
        (lambda tree: tree.predict_proba(tree.data.frame()), "predicts a change"),
        (lambda tree: tree.rules(event="No"), "This tree is for “Yes”"),
    ],
)
def test_what_has_no_meaning_for_an_effect_is_refused(use, message):
    with pytest.raises(ig.InputError, match=message):
        use(mailing())


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: model["effects"].pop(),
        lambda model: model["action"].update(event=2),
        lambda model: model["effects"][1][0].update(control_rows=0),
    ],
)
def test_a_damaged_file_is_refused(damage):
    file = json.loads(file_bytes(mailing()))
    damage(file["model"])
    with pytest.raises(ig.InputError, match="cannot be opened"):
        ig.load(io.BytesIO(json.dumps(file).encode()))


@pytest.mark.slow
def test_an_engine_gives_the_same_tree():
    data = ig.Dataset.from_table(ig.connect(MAILING), "bought")
    pd.testing.assert_frame_equal(
        ig.uplift_tree(data, action="mailed", control="No").rules(), mailing().rules()
    )


def test_the_sample_is_what_its_script_makes():
    assert pd.read_csv(FILE).to_csv() == coupons().to_csv()


@pytest.mark.slow
def test_one_effect_for_all_is_seldom_split():
    assert sum(grown(experiment(seed, "same", 2000)).n_leaves > 1 for seed in range(50)) <= 6


@pytest.mark.slow
def test_the_top_quarter_has_most_of_the_possible_gain():
    new = experiment(99)
    gains = [top_gain(grown(experiment(seed)).predict(new), new["effect"].to_numpy()) for seed in range(20)]
    assert np.mean(gains) > 0.075
