"""The pages run on every sample, and show the known answers."""

import re

import pytest

from infogain.analysis.samples import SAMPLES
from infogain.slides.lesson import CHAPTERS
from tests.tables import slow_after_first
from tests.ui.visitor import PAGES, Visitor, few_rounds

# For each sample: its leading driver, its entropy, what its tree and its boosting say, and two shares:
# the rows that its list takes, and how much of the outcome those hold.
ANSWERS = {
    "tennis": ("Outlook tells you most", "0.940", "5 leaves gets 100.0%", "gets 85.7%", (64, 100)),
    "gladiator": ("Major tells you most", "1.000", "3 leaves gets 75.0%", "gets 75.0%", (25, 50)),
    "parity": ("No column on its own shows", "1.000", "8 leaves gets 100.0%", "cannot start", (50, 100)),
    "points": ("No column on its own shows", "1.000", "4 leaves gets 100.0%", "gets 100.0%", (50, 100)),
    "circle": ("x2 and x1 tell you most", "0.958", "88% have Side “outside”", "gets 78.4%", (25, 57)),
    "penguins": ("flipper_length_mm tells you most", "1.514", "5 leaves gets 94.2%", "gets 97.7%", (20, 94)),
    "credit": ("checking_status tells you most", "0.881", "59% have class “bad”", "gets 70.8%", (22, 43)),
    "adult": ("relationship tells you most", "0.796", "70% have income “>50K”", "gets 84.3%", (16, 51)),
    "bank": ("poutcome and month tell", "0.516", "28% bought a deposit", "30% bought a deposit", (20, 48)),
    "diamonds": ("carat tells you most", "1.000", "off by 662", "off by 324", (18, 50)),
    "renewals": ("contract tells you most", "0.666", "29% left", "29% left", (21, 36)),
    "coupons": ("plan tells you most", "0.736", "33% ordered", "33% ordered", (3273, 461)),
    "survey": ("70% of the respondents who ticked", "0.802", "74% answered", "80% answered", (19, 59)),
    "berkeley": ("Dept tells you most", "0.963", "64% were admitted", "64% were admitted", (34, 55)),
}
# What the Change page finds unasked. On any other sample, the difference is within luck.
CHANGES = {
    "parity": "no difference",
    "adult": "19.6 points higher where sex is Male",
    "bank": "rose 35.0 points from nov to dec",
    "diamonds": "1,160 higher where cut is Premium",
    "renewals": "rose 5.5 points from Q1 2025 to Q2 2025",
    "berkeley": "because Dept is more often A or B",
    "survey": "12.9 points lower where Support",
    "coupons": "helps some and harms others",
}


def answer_of(sample, page, tool):
    """The words that the page's headline must hold."""
    if page == "change":
        return [CHANGES.get(sample, "within luck")]
    leader, entropy, tree, boosting, (listed, held) = ANSWERS[sample]
    if page == "decide" and sample == "coupons":  # An experiment's list is by what the action changes.
        return [f"Giving “coupon” to the {listed:,} customers", f"about {held} more"]
    if page == "decide":
        return [f"the {listed}% of ", " ranked highest", f" {held}% of "]
    by_tool = {
        "distribution": f"an entropy of {entropy} bits",
        "coding": f"the entropy, {entropy}",
        "split": "gains 0.381 bits",
        "columns": f"falls from {entropy} to",
    }
    by_page = {"data": leader, "ranking": leader, "tree": tree, "boosting": boosting}
    return [by_tool[tool] if page == "entropy" else by_page[page]]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("sample", slow_after_first(SAMPLES))
def test_every_view_of_every_sample(sample, page):
    for view in Visitor(page, sample=sample, rounds=8, **few_rounds(page)).views(page):
        for words in answer_of(sample, page, view.link.get("tool")):
            assert words in view.headline
        assert not view.errors
        assert "nan" not in view.text.replace("-", " ").split()


def assert_shows(visitor, *expected):
    assert [text for text in expected if text not in visitor.text] == []


def test_it_opens_on_tennis_with_the_answer_first():
    assert Visitor().headline == "Outlook tells you most about PlayTennis: 0.247 of its 0.940 bits."


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ({}, ["= 0.94029"]),
        ({"example": "quarters"}, ["2.000 bits"]),
        ({"example": "thirds"}, [r"\approx 1.58496"]),
        ({"example": "mixed"}, ["= 0.99679", "= 0.49778"]),
        ({"example": "pure"}, ["of 0.000 bits, so it is pure"]),
        ({"example": "majors"}, ["1.500 bits"]),
        ({"counts": "1, 1", "unit": "nats"}, ["0.693 nats"]),
        ({"input": "symbols", "symbols": "AAAABBCD"}, ["1.750 bits"]),
        ({"input": "column", "column": "Outlook"}, ["= 1.57741"]),
        ({"tool": "coding", "example": "halving"}, ["takes 1.750 bits", r"0.125 \times 3 = 1.75"]),
        (
            {"tool": "coding", "example": "halving", "entropy_tab": "message"},
            ["14 bits for 8", "16 bits for 8"],
        ),
        ({"tool": "split"}, ["= 0.78713", "= 0.39124", r"\approx 0.61558", "0.38121"]),
        ({"tool": "columns", "sample": "gladiator"}, ["gains 0.500 bits", "= 1.5$"]),
    ],
)
def test_entropy_shows_the_known_answers(link, expected):
    assert_shows(Visitor("entropy", **link), *expected)


def test_block_codes_of_thirds():
    blocks = Visitor("entropy", tool="coding", example="thirds", entropy_tab="blocks").tables[-1]
    assert list(blocks.iloc[4]) == pytest.approx([5, 1.6, 1.58930], abs=5e-6)


@pytest.mark.parametrize(
    ("typed", "message"), [("3, -1", "negative"), ("0, 0", "above zero"), ("3, x", "not a number")]
)
def test_bad_counts_get_a_message_and_stay_in_their_field(typed, message):
    visitor = Visitor("entropy").set("counts", typed)
    assert message in visitor.errors
    assert visitor.widget("counts").value == typed


def test_the_split_follows_its_grid():
    visitor = Visitor("entropy", tool="split").edit("children", edited_rows={0: {"0": "0"}, 1: {"1": "0"}})
    assert "falls from 0.999 to 0.000" in visitor.headline


def test_ranking_shows_its_working_and_ranks_within_a_segment():
    visitor = Visitor("ranking")
    assert_shows(visitor, "0.24675", "0.15643")
    visitor.set("segment", ["Outlook"]).set("segment on Outlook", ["Rain"])
    assert visitor.headline == "Wind tells you most about PlayTennis: 0.971 of its 0.971 bits."


def test_the_tree_steps_through_tennis():
    visitor = Visitor("tree", step=0).click("Next")
    assert list(visitor.tables[0]["Gain"].round(5)) == [0.24675, 0.15184, 0.04813, 0.02922]
    visitor.set("step", 3)
    assert list(visitor.tables[0]["Gain"].round(5)) == [0.97095, 0.01997, 0.01997]
    assert_shows(visitor, "D4, D5, D6, D10 and D14", "all its rows have one class")
    assert_shows(Visitor("tree", sample="parity"), "makes 11 so far", "8 leaves")


def test_steering_undo_and_reset():
    visitor = Visitor("tree", tree_tab="node", node="1").click("Make it a leaf")
    assert_shows(visitor, "4 leaves", "“Yes” (3 of 5 rows)", "automatic tree has 5 leaves")
    visitor.set("node", "1. The root (14 rows)").set("force", "Wind").click("Force split")
    assert_shows(visitor, "Wind splits the 14 rows at the root, by hand")
    assert Visitor("tree", **visitor.link).headline == visitor.headline
    assert "4 leaves" in visitor.click("Undo").headline
    assert "5 leaves" in visitor.click("Reset").headline


def test_a_threshold_that_splits_nothing_is_refused():
    visitor = Visitor("tree", sample="credit", tree_tab="node", force="age")
    assert "runs from" in visitor.set("threshold", "200").click("Force split").errors
    assert "is not one" in visitor.set("threshold", "old").click("Force split").errors
    assert "by hand" not in visitor.text


@pytest.mark.slow
def test_pruning_shrinks_an_overgrown_tree():
    visitor = Visitor("tree", sample="credit", leaves="", leaf_rows=1, tree_tab="scores")
    headlines = visitor.headline, visitor.click("Prune to the best size").headline
    before, after = (int(re.search(r"(\d+) lea", headline)[1]) for headline in headlines)
    assert after < before / 3


def test_boosting_shows_the_known_rounds():
    visitor = Visitor("boosting")
    assert_shows(visitor, "D6, D9, D11 and D14", r"\approx 0.285714", "0.458145", r"\approx 0.903508")
    assert sorted(set(visitor.tables[-1]["Weight after"].round(9))) == [1 / 20, 1 / 8]
    visitor.click("Next").set("candidate", "Temperature")
    assert list(visitor.tables[0]["Weighted gain"].round(6)) == [0.207403, 0.138526, 0.101024, 0.008015]
    assert_shows(visitor, "P(Temperature is Mild): D4, D8, D10, D11, D12, D14", "= 0.45$", "= 0.61111")
    rounds = visitor.go("boosting", boosting_tab="all").tables[-1]
    assert list(rounds["Alpha"].round(6)) == [0.458145, 0.423649, 0.565308, 0.287482, 0.566075]


def test_boosting_offers_a_way_out_of_parity():
    visitor = (
        Visitor("boosting", sample="parity").click("Try learners of depth 2").click("Try learners of depth 3")
    )
    assert "100.0%" in visitor.headline


@pytest.mark.slow
def test_the_verdict_on_german_credit():
    visitor = Visitor("boosting", sample="credit", boosting_tab="verdict", rounds=10, gradient_rounds=40)
    assert_shows(visitor, "The points card may be enough", "leads by 0.02 in AUC", "Over the tree")


@pytest.mark.slow
def test_leaving_the_lesson_shows_its_stop_on_the_page():
    arrivals = ["Huffman", "0.997", "0.381", "Knowing Major", "Step 0 of 3", "Round 1 asks"]
    arrivals += ["Round 1 asks about x", "Step 1 of", "Round 1 asks about x"]
    visitor = Visitor("tree", sample="tennis", leaves=2)
    for (name, chapter), expected in zip(CHAPTERS.items(), arrivals, strict=True):
        assert_shows(visitor.go(chapter.page, sample="tennis", lesson=name).click("Leave"), expected)


def test_a_talk_resumes_where_it_was_left_unless_the_target_has_changed():
    visitor = Visitor("tree", sample="penguins", present=1, step=2, beat="guess")
    asked = visitor.headline
    assert visitor.click("Leave").click("Present").headline == asked
    assert "start at the root" in visitor.click("Leave").set("target", "sex").click("Present").headline
