"""Conditions, amounts and formulas as a page words them, and the exact text that links store."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.by_hand import place_of
from infogain.charts.effects import effect_chart
from infogain.charts.style import amount_ticks, label_axis
from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.notation import Notation
from infogain.data.phrases import Phrases
from infogain.explain import effects, gradient, working
from infogain.explain.rounding import amount, amount_column, amounts
from infogain.export.rules import rules_table, rules_to_read
from infogain.wording import distinct_labels

DOLLARS = Field("price", "number", notation=Notation("number", currencies=("$",)))
PERCENT = Field("share", "number", notation=Notation("number", percent=True))
TOWNS = np.repeat(list("abcdefgh"), [1, 2, 3, 4, 9, 8, 1, 1])


def leaves_of(x, y):
    data = ig.Dataset.from_frame(pd.DataFrame({"x": x, "y": y}), "y")
    tree = ig.grow_tree(data, max_leaves=2, branches="binary")
    return [(place_of(rule.node), rule.plain(2, data)) for rule in tree.all_rules()[:2]]


def test_a_flag_reads_as_0_and_1_while_its_stored_place_stays_as_released():
    assert leaves_of([0, 1] * 4, ["n", "y"] * 4) == [
        ("where x is 0 or less", "x is 0"),
        ("where x is 1 or more", "x is 1"),
    ]
    assert leaves_of([0, 1, 2] * 4, ["n", "y", "y"] * 4)[1] == ("where x is 1 or more", "x is 1 or more")
    assert leaves_of([0, 1, 2] * 4, ["n", "y", "y"] * 4)[0][1] == "x is 0"
    assert leaves_of([-1, 0, 1] * 4, ["n", "n", "y"] * 4)[0][1] == "x is 0 or less"
    assert leaves_of([0, 5] * 4, ["n", "y"] * 4)[0][1] == "x is 2 or less"


def test_a_branch_names_the_few_labels_that_it_lacks_or_its_commonest():
    assert dict(leaves_of(TOWNS, np.isin(TOWNS, ["g", "h"]))) == {
        "where x is a, b, c, d, e or f": "x is anything but g or h",
        "where x is g or h": "x is g or h",
    }
    found = dict(leaves_of(TOWNS, np.isin(TOWNS, ["a", "b", "e", "f"])))
    assert found["where x is a, b, e or f"] == "x is e, f or 2 others"


def test_anything_but_names_the_blanks_that_it_leaves_out():
    towns = pd.Series(TOWNS).where(TOWNS != "h")
    found = dict(leaves_of(towns, np.isin(TOWNS, ["g", "h"])))
    assert found["where x is a, b, c, d, e or f"] == "x is anything but g or (missing)"


@pytest.mark.parametrize(
    ("condition", "plain", "exact"),
    [
        (Condition(DOLLARS, high=1250.5), "price ≤ $1,250.50", "price ≤ 1250.5"),
        (Condition(DOLLARS, low=-0.125), "price > -$0.125", "price > -0.125"),
        (Condition(PERCENT, low=0.07, high=0.2), "share > 7% and ≤ 20%", "share > 0.07 and ≤ 0.2"),
        (
            Condition(Field("year", "number", whole=True), low=2019.5),
            "year is 2020 or more",
            "year is 2020 or more",
        ),
    ],
)
def test_a_bound_keeps_its_unit_and_every_digit(condition, plain, exact):
    assert (Phrases().text(condition), condition.text()) == (plain, exact)


def test_amounts_get_their_unit_and_even_decimals():
    assert amounts([365862.105, 1200.0, -1e-9, np.nan], DOLLARS) == ["$365,862", "$1,200", "$0", "–"]
    assert amounts([12.5, 40.0], DOLLARS) == ["$12.50", "$40.00"]
    assert amounts([0.2, -0.315], PERCENT) == ["20.0%", "−31.5%"]
    values, pattern = amount_column([0.2, 0.315], PERCENT)
    assert [pattern.replace(",", "") % value for value in values] == ["20.0%", "31.5%"]
    assert amount(-2.22e-16, DOLLARS, scale=5) == "$0"
    assert amount_ticks([5], DOLLARS)["tickprefix"] == "$"


@pytest.mark.parametrize("width", [14, 22, 32])
def test_names_that_differ_stay_different(width):
    names = [f"How satisfied are you with the {what} that you got this year?" for what in ("pay", "help")]
    ticks = label_axis(names, width)["ticktext"]
    assert "pay" in ticks[0]
    assert "help" in ticks[1]
    random = np.random.default_rng(width)
    labels = ["x" * 40 + "".join(random.choice(["a" * 30, "b" * 30, " "], 4)) + "z" * 40 for _ in range(60)]
    short = distinct_labels(labels, width)
    assert len(set(short)) == len(set(labels)) == len(set(zip(short, labels, strict=True)))
    assert max(map(len, short)) <= width


def test_rounded_terms_are_not_said_to_be_equal():
    assert working.weight_sum("", None, np.array([0.25, 0.5])).latex == "0.25 + 0.5 = 0.75"
    assert working.weight_sum("", None, np.array([1, 1]) / 3).latex == r"0.333333 + 0.333333 \approx 0.666667"
    assert r"\approx 0.69354" in working.split_working(np.array([[2, 3], [4, 0], [3, 2]]), "abc")[-2].latex


def test_a_rule_is_whole_and_names_no_class_beside_its_rate():
    name = "a very long question " * 5
    frame = pd.DataFrame({name: [0] * 289 + [1] * 11, "y": ["No"] * 291 + ["Yes"] * 9})
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y"), cautious=True)
    shown = rules_to_read(tree, rules_table(tree, None, 1)).iloc[1]
    assert tree.leaves()[1].majority == 0
    assert (shown["If"], shown["Rate"]) == (f"{name}is 1", "81.8%")
    assert "No" not in shown.tolist()


def test_effects_share_one_scale_and_are_told_as_chances():
    random = np.random.default_rng(0)
    strong, weak = random.integers(0, 2, (2, 600))
    y = random.random(600) < 0.1 + 0.6 * strong + 0.15 * weak
    data = ig.Dataset.from_frame(pd.DataFrame({"strong": strong, "weak": weak, "y": y}), "y")
    model = ig.gradient_boost(data, rounds=30, pairs=0)
    first, second = (effect_chart(model, term, 1).layout.xaxis for term in model.terms)
    assert (first.range, first.ticktext) == (second.range, second.ticktext)
    odds = y.mean() / (1 - y.mean()) * np.exp(model.terms[0].effects.max())
    story = effects.term_story(model, model.terms[0], 1)
    assert story.startswith(f"Where strong is 1 ({strong.sum()} rows), the odds are")
    assert f"{y.mean():.0%} becomes {odds / (1 + odds):.0%}." in story


def test_a_model_of_pairs_alone_counts_no_attributes():
    frame = pd.DataFrame({"a": [0, 0, 1, 1] * 50, "b": [0, 1] * 100, "y": list("nyyn") * 50})
    model = ig.gradient_boost(ig.Dataset.from_frame(frame, "y"))
    assert gradient.summary(model, 1).startswith("It adds up the effects of 1 pair of attributes.")
