import numpy as np
import pytest

import infogain as ig
from tests.tables import dataset, messy_frame, tennis


def test_rules_speak_of_the_event():
    stump = ig.grow_tree(tennis(), max_depth=1)
    assert stump.rules(event="No").loc[3].tolist() == pytest.approx(
        ["Outlook is Sunny", 5, 0.6, 0.6 / (5 / 14)]
    )
    assert list(stump.rules()["rate"]) == [1, 0.6, 0.4]
    assert stump.rules(unseen=True).loc[4, "rule"] == "Outlook is (missing) or (a new value)"
    with pytest.raises(ig.InputError, match="“No” or “Yes”"):
        stump.rules(event="Maybe")


@pytest.mark.parametrize(
    ("labels", "event"),
    [
        (["yes"] * 3 + ["no"], "yes"),
        ([1, 1, 0], 1),
        (["good"] * 2 + ["bad"], "bad"),
        ([1, 1, 2], 2),
        ("abbcc", "a"),
    ],
)
def test_the_event_is_an_obvious_yes_or_else_the_rarest_class(labels, event):
    data = dataset(labels, x=range(len(labels)))
    assert data.classes[data.schema.event_index(None, data.totals)] == event


@pytest.mark.parametrize("seed", range(10))
def test_every_new_row_meets_exactly_the_rule_that_predicts_it(seed):
    data = ig.Dataset.from_frame(messy_frame(seed, 80), "y")
    tree = ig.grow_tree(data, branches=["binary", "multiway"][seed % 2])
    cells, rules = tree.cells_of(messy_frame(seed + 50, 400, levels=7)), tree.all_rules()
    meets = np.array(
        [
            np.all([c.holds(cells.columns[data.index_of(c.attribute)]) for c in r.conditions], axis=0)
            for r in rules
        ]
    )
    assert (meets.sum(axis=0) == 1).all()
    assert list(meets.argmax(axis=0) + 1) == list(tree.rule_numbers()[tree.apply(cells)])


def test_no_level_is_cut_from_a_rule():
    tree = ig.grow_tree(dataset("ab" * 1500, x=[f"v{n}" for n in range(3000)]), branches="binary")
    assert " ".join(tree.rules()["rule"]).count("v") == 3000
