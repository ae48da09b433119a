"""On planted tables of repeated customers, noise is called noise, drivers are found and intervals cover."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.evaluation.drift import level_shift
from infogain.evaluation.segments import HOLDS, segments
from infogain.ranking.pairs import pair_gains
from tests.data.unit_tables import NOISE, by_customer, customers


def drivers(data):
    ranking = ig.rank(data)
    return set(ranking["attribute"][ranking["p_value"] <= 0.05])


@pytest.mark.parametrize("amounts", [False, True])
def test_drivers_are_found_between_and_within_units_and_noise_is_not(amounts):
    frame = customers(0, amounts, units=400, own=1, within=0.3)
    assert drivers(by_customer(frame)) == {"plan", "discount"}
    assert drivers(by_customer(frame, [*NOISE, "plan"], unit=None)) > {"plan", "postcode"}
    tree = ig.grow_tree(by_customer(frame), branches="binary", cautious=True, max_leaves=4)
    assert {step.attribute for step in tree.steps} == {"plan", "discount"}


def test_no_pair_of_useless_columns_is_clear():
    frame = customers(0, steady=True)
    assert not pair_gains(by_customer(frame), NOISE).clear.any()
    assert pair_gains(by_customer(frame, unit=None), NOISE).clear.any()


def test_a_few_large_units_make_no_step_in_the_rate():
    frame = customers(1, steady=True)
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(frame.index, "h")
    assert level_shift(by_customer(frame, unit=None), "day", 1)
    assert not level_shift(by_customer(frame), "day", 1)
    frame.loc[len(frame) * 2 // 3 :, "y"] = "yes"
    assert level_shift(by_customer(frame), "day", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", [{}, {"steady": True, "rate": 0.08}, {"amounts": True}, {"amounts": True, "units": 30}], ids=str
)
def test_noise_gets_a_driver_in_at_most_5_tables_of_100(kind):
    tables = (customers(seed, **kind) for seed in range(100))
    weighted = ({"weight": "w"} if seed % 4 == 0 else {} for seed in range(100))
    found = [
        drivers(by_customer(frame.assign(w=frame["age"] ** 2), **roles))
        for frame, roles in zip(tables, weighted, strict=True)
    ]
    assert sum(map(bool, found)) <= 5


@pytest.mark.slow
@pytest.mark.parametrize("amounts", [False, True])
def test_intervals_cover_the_truth_and_useless_rules_seldom_hold(amounts):
    tree = ig.grow_tree(by_customer(customers(500, amounts, own=1), ["plan"]))
    truth = ig.evaluate(tree, customers(501, amounts, units=30_000, own=1)).captured(0.3)
    useless = ig.grow_tree(by_customer(customers(502, amounts), ["region"]))
    covered, verdicts = [], []
    for seed in range(100):
        frame = customers(seed, amounts, own=1)
        top = ig.evaluate(tree, frame).gains.loc[3]
        covered.append(top["captured_low"] <= truth <= top["captured_high"])
        verdicts += segments(useless, by_customer(frame, ["region"]), int(not amounts)).verdicts()
    assert sum(covered) >= 90
    assert verdicts.count(HOLDS) <= 0.05 * len(verdicts)


@pytest.mark.slow
def test_boosting_learns_the_drivers_and_not_the_customers():
    frame, new = customers(0, own=1, within=0.5), customers(1, units=3000, own=1, within=0.5)
    ours, by_row = (
        ig.gradient_boost(by_customer(frame, [*NOISE, "plan", "discount"], unit=u))
        for u in ("customer", None)
    )
    assert set(ours.importance().index[:2]) == {"plan", "discount"}
    assert ig.evaluate(ours, new).log_loss < 0.9 * ig.evaluate(by_row, new).log_loss
    noise = [ig.gradient_boost(by_customer(customers(seed, steady=True))) for seed in range(10)]
    assert np.count_nonzero([len(model.used) for model in noise]) <= 1
