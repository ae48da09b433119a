"""Scales: which labels are one, and how they are cut and worded."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.phrases import Phrases
from infogain.data.survey.scales import is_opinion, scale_order
from tests.surveys import AGREEMENT, table_of

SCALES = [
    "Strongly disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Strongly agree",
    "Disagree strongly|Disagree|Tend to disagree|Tend to agree|Agree|AGREE STRONGLY",
    "Very dissatisfied|Dissatisfied|Neither|Satisfied|Very satisfied",
    "Not at all likely|Not very likely|Somewhat likely|Very likely|Extremely likely",
    "Very unlikely|Unlikely|Neutral|Likely",
    "Terrible|Poor|Fair|Good|Very good|Excellent",
    "Never|Rarely|Sometimes|Often|Always",
    "Never|Once a year|Monthly|A few times a week|Every day",
    "XS|S|M|L|XL|XXL",
    "Small|Medium|Large|Extra large",
    "Low|Medium|High|Very_High",
    "Under 18|18-24|25–34|35 to 49|65+",
    "<=30|31-40|>40",
    "Less than $9,999|$10,000 - $24,999|$25,000 - $99,999|$100,000 or more",
    "Under £5k|5-20k|£20k to £100k|Over £100k",
    "Less than 6 months|6-12 months|1-2 years|More than 2 years",
    "None|1|2|3-9|10+",
    "1 - Very poor|2|3|4|5 - Excellent",
    "5. Strongly disagree|4. Disagree|3. Neutral|2. Agree",
]
OTHERS = [
    "North|South|East",
    "Agree|Disagree",
    "Low|Medium|High|Blue",
    "1 - North|2 - South|3 - East",
    "2019-20|2020-21|2021-22",
    "10-20|10-30|15-40",
    "1-2 kg|3-4 rooms|5-6 kg",
    "Hot|Mild|Cool",
    "Satisfied|Agree|Likely",
]


@pytest.mark.parametrize("written", SCALES)
def test_a_scale_is_put_in_order_and_non_answers_stay_off_it(written):
    steps = written.split("|")
    assert scale_order(sorted([*steps, "Don’t know", "Prefer not to say", "N/A"])) == tuple(steps)


@pytest.mark.parametrize("written", OTHERS)
def test_other_labels_are_no_scale(written):
    assert scale_order(written.split("|")) == ()


def test_only_opinions_in_their_own_order_are_opinions():
    assert [at for at, own in enumerate(SCALES) if is_opinion(own.split("|"))] == [0, 1, 2, 3, 4, 5, 17, 18]
    assert not is_opinion(AGREEMENT[::-1])


def answers(seed, rows=300):
    random = np.random.default_rng(seed)
    labels = np.array([*AGREEMENT, "Don't know", None], dtype=object)
    codes = random.integers(7, size=rows)
    is_yes = random.random(rows) < random.random(7)[codes]
    return pd.DataFrame({"q": labels[codes], "y": np.where(is_yes, "yes", "no")})


@pytest.mark.parametrize("seed", range(6))
def test_the_cut_is_the_best_of_those_in_order(seed):
    frame = answers(seed)
    data = ig.Dataset.from_table(table_of(frame), "y")
    gains = []
    for steps, unsure, blank in product(range(1, 6), (0, 1), (0, 1)):
        lower = frame["q"].isin(AGREEMENT[:steps] + ["Don't know"] * unsure) | (
            frame["q"].isna() & bool(blank)
        )
        gains.append(ig.information_gain(pd.crosstab(lower, frame["y"]).to_numpy()))
    assert ig.grow_tree(data, branches="binary", max_depth=1).steps[0].gain == pytest.approx(max(gains))
    assert ig.rank(data, "threshold")["gain"][0] == pytest.approx(max(gains))
    assert ig.breakdown(data, "q")["group"].tolist() == [*AGREEMENT, "Don't know", "(missing)"]


def test_a_step_that_a_node_lacks_goes_by_its_place():
    frame = pd.DataFrame({"q": AGREEMENT * 4, "y": list("aaabb") * 4})
    data = ig.Dataset.from_table(table_of(frame), "y")
    tree = ig.grow_tree(data.take(np.flatnonzero(frame["q"].isin(["Neutral", "Agree"]))), branches="binary")
    assert tree.predict(frame[:5]).tolist() == list("aaabb")


def test_a_run_of_steps_is_worded_in_its_own_labels():
    field = Field("q", "category", (*AGREEMENT, "Don't know"), on_scale=5)
    for codes, said in {
        (0, 1): "Strongly disagree or Disagree",
        (0, 1, 2): "Neutral or lower",
        (2, 3, 4, 5, 6): "Neutral or higher, Don't know or (missing)",
        (1, 2, 3): "from Disagree to Agree",
    }.items():
        condition = Condition.among(field, codes)
        assert condition.text() == Phrases().text(condition, 2) == f"q is {said}"


def test_types_set_an_order_make_a_scale_of_numbers_and_turn_a_guess_off():
    frame = answers(0).assign(n=[10, 9, 2] * 100, cut=["Fair", "Ideal", "Good"] * 100)
    plain = table_of(frame)
    assert "“q”: taken as a scale, from “Strongly disagree” up to “Strongly agree”." in plain.notes[-1]
    assert plain.doubts[-1] == ("types", plain.notes[-1])
    assert plain.frame["q"].dtype == "str"
    table = table_of(frame, types={"q": "category", "n": "scale", "cut": ["Fair", "Good", "Ideal"]})
    q, n, cut = ig.Dataset.from_table(table, "y").schema.fields
    assert (q.on_scale, n.levels, cut.levels) == (0, ("2", "9", "10"), ("Fair", "Good", "Ideal"))
    assert not table.doubts
    with pytest.raises(ig.InputError, match="none of its labels"):
        table_of(frame, types={"cut": ["a", "b"]})


def test_only_a_scale_that_was_asked_for_reorders_the_classes():
    frame = answers(0).dropna()
    assert ig.Dataset.from_table(table_of(frame), "q").classes == tuple(sorted([*AGREEMENT, "Don't know"]))
    data = ig.Dataset.from_table(table_of(frame, types={"q": "scale"}), "q")
    assert [data.classes[k] for k in data.y] == frame["q"].tolist()
    assert data.classes == (*AGREEMENT, "Don't know")


def test_a_released_program_finds_its_classes_where_they_were():
    """These are the first release's results, which knew no scales."""
    frame = pd.DataFrame(
        {"x": [1, 1, 1, 2, 2, 2, 2], "risk": ["Low", "Low", "Medium", *["High"] * 3, "Medium"]}
    )
    table = table_of(frame)
    tree = ig.grow_tree(ig.Dataset.from_table(table, "risk"))
    assert table.forms["risk"].kind == "scale"
    assert list(tree.predict_proba(frame)) == ["High", "Low", "Medium"]
    assert tree.predict_proba(frame).iloc[0].round(3).tolist() == [0.0, 0.667, 0.333]
    assert ig.evaluate(tree, frame, event="Low").auc == 0.9


def test_a_scale_is_cut_by_hand_after_a_step():
    tree = ig.grow_tree(ig.Dataset.from_table(table_of(answers(1)), "y"), branches="binary", max_depth=1)
    lower, upper = ig.steer(tree, ig.Edit("split", (), "q", "Disagree")).steps[0].winner.split.conditions
    assert (lower.codes[:2], upper.codes[:3]) == ((0, 1), (2, 3, 4))
    with pytest.raises(ig.InputError, match="can be cut after"):
        ig.steer(tree, ig.Edit("split", (), "q", "Strongly agree"))
