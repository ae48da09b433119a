"""The Tree page speaks in the analyst's terms, and keeps what was done by hand."""

import io
import itertools
import json
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.explain.growth import step_story
from infogain.export.rules import rules_table
from infogain.models.model import Cells
from tests.tables import ROOT, credit, slow_after_first
from tests.ui.visitor import Visitor

SERIALS = itertools.count()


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


def rules_of(visitor):
    return visitor.app.table[0].value.map(lambda cell: cell.strip("` "))


def notes(visitor):
    drawing = next(chart for chart in visitor.sent_to("chart") if chart["name"] == "tree_drawing")
    words = (note["text"] for note in json.loads(drawing["figure"])["layout"]["annotations"])
    return " ".join(words).replace("&#37;", "%")


def test_a_rare_event_is_shown_by_its_rate_and_lift():
    visitor = uploaded(loans())
    train, held = (part.frame() for part in ig.hold_out(ig.Dataset.from_frame(loans(), "status"), 0.25))
    rate, average = (
        (train["status"][train["grade"] == "E"] == "bad").mean(),
        (train["status"] == "bad").mean(),
    )
    best = rules_of(visitor).set_index("If", drop=False).loc["grade is E"]
    checked = held["status"][held["grade"] == "E"] == "bad"
    assert best.to_dict() == {
        "Rule": best["Rule"],
        "If": "grade is E",
        "Rows": str((train["grade"] == "E").sum()),
        "Rate": f"{rate:.1%}",
        "Lift": f"{rate / average:.2f}×",
        "Held-out rows": str(len(checked)),
        "Held-out rate": f"{checked.mean():.1%}",
    }
    assert f"<b>{rate:.0%}</b>" in notes(visitor)
    assert f"{rate / average:.1f}×" in notes(visitor)
    assert "have status “bad”" in visitor.headline
    assert "gain" not in visitor.text.replace("against", "")


@pytest.mark.slow
def test_the_headline_and_the_scores_are_one_result_in_the_users_words():
    visitor = uploaded(loans(), row_words="loans", outcome_words="went bad", tree_tab="scores")
    data = ig.Dataset.from_frame(loans(), "status")
    fit = partial(ig.grow_tree, cautious=True, branches="binary", max_leaves=12)
    truth = ig.cross_evaluate(fit, data, shuffles=3)
    average = (loans()["status"] == "bad").mean()
    top = truth.captured(0.2) * 5 * average
    assert visitor.headline.startswith("Of the fifth of loans that a tree of")
    assert visitor.headline.endswith(f"{top:.0%} went bad, against {average:.1%} overall.")
    assert visitor.tables[0]["AUC"][0] == pytest.approx(truth.auc)
    assert "Judged on all 1,200 loans by cross-validation" in visitor.text
    on_tab(visitor, "node", force="noise").click("Force split")
    assert "held-out loans" in visitor.headline
    assert "Of the 300 held-out loans, 1" in visitor.text
    assert "too few on one side to say which is better" in visitor.text
    assert "not cross-validated" in on_tab(visitor, "scores").text


@pytest.mark.slow
def test_a_pair_that_the_tree_misses_is_pointed_out():
    visitor = uploaded(pd.read_csv(ROOT / "tests/cases/xor_flag.csv"))
    assert "“flag”" in visitor.headline
    assert "together, but neither does alone" in visitor.headline
    assert "Boosting looks for such pairs" in visitor.text


def test_a_cautious_step_shows_its_allowance():
    visitor = uploaded(loans(), step=1)
    table = visitor.tables[0].set_index("Attribute")
    assert table.loc["noise", "After allowing for luck"] == 0 < table.loc["noise", "Gain"]
    assert "Allowed for luck among 5 values" in visitor.text
    assert "After allowing for luck" not in visitor.set("cautious", False).tables[0]


def test_noise_gets_no_tree():
    assert "no clear sign in these rows" in uploaded(loans().drop(columns="grade")).headline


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


def on_tab(visitor, tab, **link):
    """Follow a link to a tab. It is made unique, since a recent one would be taken for a late click."""
    return visitor.go("tree", **visitor.link | {"tree_tab": tab, "unique": next(SERIALS)} | link)


def test_pruning_cuts_the_tree_on_screen_once():
    visitor = Visitor("tree", sample="credit", tree_tab="node", force="job").click("Force split")
    whole = int(re.search(r"Step \d+ of (\d+)", on_tab(visitor, "scores").text)[1])
    kept = int(re.search(r"Step \d+ of (\d+)", visitor.click("Prune to the best size").text)[1])
    assert 1 < kept < whole
    assert "(by hand)" in notes(visitor)
    for text in visitor.text, visitor.click("Prune to the best size").text:
        assert "2 changes by hand" in text
        assert f"Pruning keeps {kept} of the {whole} steps." in text


@pytest.mark.slow
def test_pruning_leaves_a_forced_split_what_it_found():
    visitor = uploaded(pd.read_csv(ROOT / "tests/cases/xor_flag.csv"), tree_tab="node", force="flag")
    on_tab(visitor.click("Force split"), "scores").click("Prune to the best size")
    assert "a tree of 4 leaves" in visitor.headline
    assert "1 change by hand" in visitor.text
    assert "finds nothing to prune, so the tree keeps its 3 steps" in visitor.text


def assert_the_page_shows_one_tree(visitor):
    leaves = rules_of(on_tab(visitor, "rules"))
    rates = leaves["Rate"].str.rstrip("%").astype(float)
    assert f"tree of {len(leaves)} lea" in visitor.headline
    assert all(
        f"<b>{rate / 100:.0%}</b>" in notes(visitor) for rate in rates if 10 < rate < 99 and rate % 1 != 0.5
    ) or "⊕" in notes(visitor)
    if len(leaves) > 1:
        attribute, rows = re.search(r"Step \d+ of \d+: (\w+) splits the (\d+) rows", visitor.text).groups()
        candidates, branches, *_ = on_tab(visitor, "step").tables
        assert (candidates["Attribute"][0], candidates["Outcome"][0][:6]) == (attribute, "chosen")
        assert branches.filter(like="Rows").to_numpy().sum() == int(rows)
        named = zip(candidates["Branches"][0].split(" | "), branches["Branch"], strict=True)
        assert all(brief[:4] in whole or "anything but" in brief + whole for brief, whole in named)


@pytest.mark.slow
@pytest.mark.parametrize("seed", slow_after_first(range(2)))
def test_any_sequence_of_presses_leaves_one_tree(seed):
    random, visitor = np.random.default_rng(seed), Visitor("tree", sample="credit", cautious=seed % 2)
    presses = ["Force split", "Make it a leaf", "Let it grow", "Prune to the best size", "Undo"]
    for press in [*random.permutation(presses), *random.choice(presses, 4 * bool(seed))]:
        node = ".".join(map(str, random.integers(0, 2, random.integers(1, 5))))
        on_tab(
            visitor, "scores" if "Prune" in press else "node", node=node, force=random.choice(["age", "job"])
        )
        buttons = {button.label: button for button in visitor.app.button}
        if (press != "Undo" or press in buttons) and not buttons[press].disabled:
            assert_the_page_shows_one_tree(visitor.click(press))


@pytest.mark.parametrize("rows", [23, 90])
def test_a_leaf_that_is_let_grow_shows_its_own_working(rows):
    visitor = Visitor("tree", sample="credit", tree_tab="node")
    visitor.set("node", next(title for title in visitor.widget("node").options if f"({rows} rows)" in title))
    steps = int(re.search(r"Step \d+ of (\d+)", on_tab(visitor, "step").text)[1])
    on_tab(on_tab(visitor, "node").click("Let it grow"), "step", step=steps + 1)
    attribute = re.search(rf"(\w+) splits the {rows} rows .*, by hand", visitor.text)[1]
    assert visitor.tables[0].iloc[0][["Attribute", "Outcome"]].str[:6].tolist() == [attribute[:6], "chosen"]


def test_where_nothing_beats_chance_a_leaf_grows_on_what_comes_closest():
    frame = pd.DataFrame(
        {"flat": [0, 1] * 100, "faint": [0] * 52 + [1] * 100 + [0] * 48, "y": [0] * 100 + [1] * 100}
    )
    visitor = uploaded(frame, target="y", holdout=0, tree_tab="node").click("Let it grow")
    assert "faint splits the 200 rows" in visitor.text
    assert "1 change by hand" in visitor.click("Let it grow").text


def test_at_an_earlier_step_each_part_speaks_of_it_or_says_that_it_does_not():
    visitor = Visitor("tree", sample="tennis", step=1, tree_tab="rules")
    assert visitor.headline.startswith("The finished tree of 5 leaves")
    assert rules_of(visitor)["Rows"].tolist() == ["4", "5", "5"]
    assert "the rules after step 1 of 3" in visitor.text
    assert "node in the finished tree" in on_tab(visitor, "node", node="1").text
    assert "The node is split at step" in visitor.text
    assert "The node appears at step" in on_tab(visitor, "node", node="1.0").text
    assert "those of the finished tree" in on_tab(visitor, "scores").text
    for tab in "rules", "node", "scores":
        assert "finished" not in on_tab(visitor, tab, step=3).text


@pytest.mark.slow
def test_tiny_prices_keep_their_digits_and_a_price_takes_a_large_least_gain():
    prices = pd.read_csv(ROOT / "tests/cases/tiny_prices.csv")
    visitor = uploaded(prices, tree_tab="rules")
    assert all(len(mean.lstrip("0.")) >= 3 for mean in rules_of(visitor)["Mean"])
    config = json.loads(on_tab(visitor, "scores").app.dataframe[0].proto.columns)["Mean error"]["type_config"]
    for value in visitor.tables[0]["Mean error"]:
        assert float(config["format"].replace(",", "") % value) == pytest.approx(value, rel=0.005)
    whole = Visitor("tree", sample="diamonds")
    assert whole.headline != whole.set("min_gain", "1000000").headline
    assert not whole.errors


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


@pytest.mark.slow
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
    assert f"against {(frame['status'][900:] == 'bad').mean():.0%}" in visitor.headline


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
    visitor = Visitor("tree", sample="tennis", present=1, step=1, beat="guess").on_stage(
        "picked", 1, ["Wind"]
    )
    for place in moves:
        visitor.on_stage("go", None, [], place)
    assert ("your guess" in visitor.sent_to("stage")[0]["html"]) == is_kept
