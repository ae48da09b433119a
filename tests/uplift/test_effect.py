"""The action's overall effect, and which rows it is measured on."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import infogain as ig
from tests.uplift.experiments import dataset, experiment, grown


def counted(treated, control):
    """A table of counts, from each group's events and rows."""
    rows = [
        (arm, y, n)
        for arm, (k, all_) in (("B", treated), ("A", control))
        for y, n in (("Yes", k), ("No", all_ - k))
    ]
    return ig.Dataset.from_frame(pd.DataFrame(rows, columns=["arm", "y", "n"]), "y", count="n")


@pytest.mark.parametrize(
    ("treated", "control", "interval"),
    [
        ((56, 70), (48, 80), (0.0524, 0.3339)),
        ((9, 10), (3, 10), (0.1705, 0.8090)),
        ((5, 56), (0, 29), (-0.0381, 0.1926)),
    ],
)
def test_the_interval_of_two_rates_is_newcombes(treated, control, interval):
    effect = ig.uplift_tree(counted(treated, control), action="arm", control="A", event="Yes").effect
    assert (effect.low, effect.high) == pytest.approx(interval, abs=1e-4)
    assert (effect.treated_rows, effect.control_rows) == (treated[1], control[1])


def test_the_interval_of_two_means_is_close_to_welchs():
    frame = experiment(0, "same", 600, treated=0.7, amount=True)
    welch = stats.ttest_ind(*(frame["y"][frame["mailed"] == arm] for arm in ("Yes", "No")), equal_var=False)
    effect = grown(frame).effect
    assert effect.extra / effect.error == pytest.approx(welch.statistic)
    assert (effect.low, effect.high) == pytest.approx(tuple(welch.confidence_interval()), abs=0.02)


def test_weights_give_weighted_rates_and_a_wider_interval():
    frame = experiment(0, "same", 600)
    effect, treated = grown(frame, weight="w").effect, frame[frame["mailed"] == "Yes"]
    assert effect.treated == pytest.approx(np.average(treated["y"] == "Yes", weights=treated["w"]))
    assert effect.treated_rows == len(treated)
    assert effect.error > 1.1 * grown(frame).effect.error
    assert grown(frame.assign(w=1000 * frame["w"]), weight="w").effect == pytest.approx(effect)


def test_copies_of_a_customer_tell_no_more_than_one_row():
    frame = experiment(0, "same", 400)
    copied = frame.loc[frame.index.repeat(5)]
    assert grown(copied, unit="unit").effect.error == pytest.approx(grown(frame).effect.error, rel=0.05)


def test_a_third_value_must_be_named_and_blanks_are_left_out():
    frame = experiment(0, "same", 600)
    frame.loc[:99, "mailed"], frame.loc[100:149, "mailed"] = "Phoned", None
    data = dataset(frame)
    with pytest.raises(ig.InputError, match="has “Phoned” and “Yes”"):
        ig.uplift_tree(data, action="mailed", control="No")
    assert (
        ig.uplift_tree(data, action="mailed", control="No", treated="Yes").effect == grown(frame[150:]).effect
    )
    assert ig.uplift_tree(data, action="mailed", control="No", treated=["Yes", "Phoned"]).effect.rows == 550
    assert ig.uplift_tree(data, action="mailed", control=None, treated="Phoned").effect.control_rows == 50


@pytest.mark.parametrize("control", [0, False])
def test_the_action_may_be_a_flag_and_need_not_be_a_feature(control):
    frame = experiment(0, "same", 600)
    flags = frame.assign(mailed=(frame["mailed"] == "Yes").astype(type(control)))
    data = ig.Dataset.from_frame(flags, "y", ["tier"])
    assert ig.uplift_tree(data, action="mailed", control=control).effect == grown(frame).effect


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"action": "nothing"}, "no column named “nothing”"),
        ({"action": "y"}, "is the target"),
        ({"control": "no"}, "has no value “no”"),
        ({"treated": "No"}, "overlap"),
        ({"control": ["No", "Yes"]}, "no row was treated"),
        ({"event": "Maybe"}, "must be a class"),
        ({"goal": "up"}, "goal must be"),
        ({"max_leaves": 0}, "max_leaves must be"),
    ],
)
def test_bad_arguments_are_named(given, message):
    with pytest.raises(ig.InputError, match=message):
        ig.uplift_tree(dataset(experiment(0, rows=60)), **{"action": "mailed", "control": "No"} | given)


def test_a_group_of_one_row_or_one_unit_is_refused():
    frame = experiment(0, rows=60)
    with pytest.raises(ig.InputError, match="“No” in 1 row"):
        grown(frame.assign(mailed=["No"] + ["Yes"] * 59))
    with pytest.raises(ig.InputError, match="single unit"):
        grown(frame.assign(unit=frame["mailed"]), unit="unit")
