"""The warning that the two groups differ in other ways, and what names suggest."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import infogain as ig
from infogain.uplift.balance import gaps
from infogain.uplift.experiment import Experiment
from infogain.uplift.names import likely_goal, names_an_action
from tests.uplift.experiments import dataset, experiment


def gaps_in(data):
    return gaps(Experiment.of(data, "mailed", "No"))


def test_a_category_gets_pearsons_test():
    frame = experiment(0, rows=900)
    (gap,) = gaps_in(ig.Dataset.from_frame(frame, "y", ["tier", "mailed"]))
    assert gap.p_value == pytest.approx(
        stats.chi2_contingency(pd.crosstab(frame["tier"], frame["mailed"])).pvalue
    )


@pytest.mark.parametrize(
    ("favoured", "text"),
    [
        (lambda frame: frame["tier"] == "Gold", "tier is Gold"),
        (lambda frame: frame["months"] > 12, "months is 13 or more"),
        (lambda frame: frame["score"].isna(), "score is missing"),
    ],
)
def test_a_favoured_kind_of_row_is_named_with_its_shares(favoured, text):
    frame = experiment(1, rows=2000)
    is_treated = np.random.default_rng(5).random(2000) < np.where(favoured(frame), 0.75, 0.5)
    first = gaps_in(dataset(frame.assign(mailed=np.where(is_treated, "Yes", "No"))))[0]
    assert (first.condition.text(), first.is_clear) == (text, True)
    assert (first.treated, first.control) == pytest.approx(
        [favoured(frame)[rows].mean() for rows in (is_treated, ~is_treated)]
    )


def test_identifiers_and_empty_columns_are_not_tested():
    frame = experiment(0, rows=300).assign(name=[f"n{at}" for at in range(300)], empty=np.nan, same=1)
    assert gaps_in(ig.Dataset.from_frame(frame, "y", ["name", "empty", "same", "mailed"])) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("how", "options"), [({}, {}), ({"treated": 0.9}, {"weight": "w"}), ({"per_unit": 5}, {"unit": "unit"})]
)
def test_random_assignment_is_seldom_warned_of(how, options):
    warned = [
        gaps_in(dataset(experiment(seed, rows=1500, **how), **options))[0].is_clear for seed in range(100)
    ]
    assert 1 <= sum(warned) <= 11


@pytest.mark.parametrize(
    ("target", "event", "goal"),
    [
        ("bought", "Yes", "raise"),
        ("bought", "No", "lower"),
        ("Churn Flag", "1", "lower"),
        ("hasChurned", "False", "raise"),
        ("status", "Attrited Customer", "lower"),
        ("total_spend", None, "raise"),
        ("y", "yes", None),
        ("not_renewed", "Yes", None),
        ("days_to_purchase", None, None),
        ("order_cancelled", "Yes", None),
        ("churn", "Other", None),
    ],
)
def test_the_goal_is_guessed_only_from_a_plain_name(target, event, goal):
    assert likely_goal(target, event) == goal


def test_an_experiments_column_is_known_by_its_name_or_its_labels():
    assert names_an_action("got_coupon", ["0", "1"])
    assert names_an_action("group", ["Control", "B"])
    assert not names_an_action("pharmacy", ["Yes", "No"])
