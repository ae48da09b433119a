"""The Tree page speaks in the analyst's terms, and keeps what was done by hand."""

import io

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.explain.growth import step_story
from infogain.export.rules import rules_table
from infogain.models.model import Cells
from tests.tables import credit
from tests.ui.visitor import Visitor


def loans(rows=1200):
    """One grade goes bad five times as often as the rest, yet most of it is good."""
    random = np.random.default_rng(0)
    grade = random.choice(list("ABCDE"), rows, p=[0.25, 0.25, 0.2, 0.2, 0.1])
    is_bad = random.random(rows) < np.where(grade == "E", 0.3, 0.03)
    return pd.DataFrame(
        {
            "grade": grade,
            "noise": random.normal(size=rows).round(3),
            "status": np.where(is_bad, "bad", "good"),
        }
    )


def uploaded(frame, **link):
    return Visitor("tree").upload(frame.to_csv(index=False)).go("tree", **link)


def notes(visitor):
    return " ".join(note["text"] for note in visitor.figures[0]["layout"]["annotations"]).replace(
        "&#37;", "%"
    )


def test_a_rare_event_is_shown_by_its_rate_and_lift():
    visitor = uploaded(loans(), tree_tab="rules")
    train, held = (part.frame() for part in ig.hold_out(ig.Dataset.from_frame(loans(), "status"), 0.25))
    rate, average = (
        (train["status"][train["grade"] == "E"] == "bad").mean(),
        (train["status"] == "bad").mean(),
    )
    best = visitor.tables[0].set_index("If").loc["grade is E"]
    assert (best["Rate"], best["Lift"]) == pytest.approx((100 * rate, rate / average))
    assert best["Held-out rate"] == pytest.approx(
        100 * (held["status"][held["grade"] == "E"] == "bad").mean()
    )
    assert f"<b>{rate:.0%}</b>" in notes(visitor)
    assert f"{rate / average:.1f}×" in notes(visitor)
    assert "“bad”" in visitor.headline
    assert "times the average" in visitor.headline


def test_a_cautious_step_shows_its_allowance():
    visitor = uploaded(loans(), step=1)
    table = visitor.tables[0].set_index("Attribute")
    assert table.loc["noise", "After allowing for luck"] == 0 < table.loc["noise", "Gain"]
    assert "Allowed for luck among 5 values" in visitor.text
    assert "After allowing for luck" not in visitor.set("cautious", False).tables[0]


def test_noise_gets_no_tree():
    assert "No split beats chance" in uploaded(loans().drop(columns="grade")).headline


def test_a_regression_step_shows_the_variance_removed():
    visitor = Visitor("tree", sample="diamonds", step=1)
    branches = visitor.tables[1]
    removed = np.cov(branches["Mean"], fweights=branches["Rows"], ddof=0)
    assert visitor.tables[0]["Variance removed"][0] == pytest.approx(removed)
    assert "into means of" in visitor.text
    assert "on average" in visitor.headline


def test_every_new_row_meets_exactly_one_rule():
    tree = ig.grow_tree(credit(), max_leaves=20)
    random, frame = np.random.default_rng(0), tree.data.frame().astype(object)
    new = frame.mask(random.random(frame.shape) < 0.2).assign(purpose="a yacht")
    cells = tree.cells_of(new)
    met = np.array(
        [
            np.all(
                [c.holds(cells.columns[tree.schema.index_of(c.attribute)]) for c in rule.conditions], axis=0
            )
            for rule in tree.all_rules()
        ]
    )
    assert (met.sum(axis=0) == 1).all()
    table = rules_table(tree)
    assert list(table["Then"].to_numpy()[met.argmax(axis=0)]) == list(tree.predict(new))
    assert table["Rows"].sum() == Cells.of(tree.data).n_rows


def test_the_download_names_every_level():
    towns = [f"town {number}" for number in range(2400)]
    frame = pd.DataFrame({"town": towns * 2, "y": ["a", "b"] * 2400})
    visitor = uploaded(frame, tree_tab="rules", cautious=0, holdout=0, use='{"town":true}')
    rules = pd.read_csv(io.BytesIO(visitor.download("Download rules")))
    assert rules["If"].str.count("town [0-9]").sum() == len(towns)


def test_a_hand_edit_outlasts_a_setting_or_is_named():
    visitor = Visitor("tree", tree_tab="node", node="1").click("Make it a leaf")
    assert "4 leaves" in visitor.set("criterion", "Gini").headline
    assert "The leaf made where Outlook is Rain. This tree has no such node." in visitor.set("depth", 0).text
    assert "4 leaves" in visitor.set("depth", 3).headline


def test_pruning_keeps_a_forced_split():
    visitor = Visitor("tree", sample="credit", tree_tab="node", force="job").click("Force split")
    visitor.go("tree", **visitor.link | {"tree_tab": "scores"}).click("Prune to the best size")
    assert "2 changes by hand" in visitor.text
    assert "(by hand)" in notes(visitor)


def test_another_node_starts_with_its_own_split():
    visitor = Visitor("tree", sample="credit", tree_tab="node", force="age", threshold="30")
    visitor.set("node", visitor.widget("node").options[1])
    assert visitor.widget("force").value != "age"
    assert not {"force", "threshold"} & set(visitor.link)


def test_a_step_takes_the_focus_from_a_selection_and_a_zoom():
    visitor = Visitor("tree", sample="credit", leaves=40, tree_tab="node", node="1.0", zoom="1.0", step=1)
    assert "Selected:" in visitor.text
    visitor.click("Next")
    assert "Step 2 of 25" in visitor.text
    assert "Showing the part" not in visitor.text


def test_a_threshold_is_typed_as_the_file_writes_it():
    days = pd.date_range("2024-08-20", periods=30).strftime("%d/%m/%Y")
    rows = [f"{day};{number},5;{'ab'[number > 20]}" for number, day in enumerate(days)]
    visitor = Visitor("tree").upload("\n".join(["day;size;y", *rows])).go("tree", tree_tab="node")
    visitor.go("tree", tree_tab="node", use='{"day":true,"size":true}', force="day")
    assert "≤ 2024-09-03" in notes(visitor.set("threshold", "03/09/2024").click("Force split"))
    assert "≤ 6.5" in notes(visitor.set("force", "size").set("threshold", "6,5").click("Force split"))


def test_a_selection_does_not_pass_to_another_tree():
    visitor = Visitor("tree", sample="credit", tree_tab="node", node="0.1")
    assert "rows at the root" in visitor.set("target", "housing").text


def test_the_headline_names_a_held_out_average_that_has_drifted():
    frame = loans().assign(month=np.arange(1200) // 100)
    frame.loc[frame.index[900::3], "status"] = "bad"
    visitor = uploaded(frame, target="status", hold_by="latest", hold_column="month", use='{"month":false}')
    assert f"their {(frame['status'][900:] == 'bad').mean():.0%}" in visitor.headline


def test_a_step_gives_two_rates_in_the_order_of_its_branches():
    x = np.arange(400) % 2
    for first, second in (0, 1), (1, 0):
        is_bad = np.arange(400) // 2 < np.where(x == first, 80, 10)
        frame = pd.DataFrame({"x": x, "y": np.where(is_bad, "bad", "good")})
        tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y"))
        rates = {first: "40%", second: "5.0%"}
        assert f"into {rates[0]} and {rates[1]} " in step_story(tree.steps[0], tree, 0)


@pytest.mark.parametrize(
    ("moves", "is_kept"), [([2], True), ([3, 2], True), ([10, 8], False), ([1, 2], False)]
)
def test_a_guess_belongs_to_its_own_question(moves, is_kept):
    visitor = Visitor("tree", sample="tennis", present=1, step=1, beat="guess").on_stage("pick", "Wind")
    for place in moves:
        visitor.on_stage("go", place)
    assert ("your guess" in visitor.sent_to("stage")[0]["html"]) == is_kept
