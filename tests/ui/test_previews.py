"""What is sent ahead for a move is what the server shows after it."""

import pytest

from tests.ui.visitor import Visitor


def looks(visitor, move=None):
    """Of the sentence and the charts that follow moves: as they are, or as the browser would make them."""
    following = [*visitor.sent_to("sentence"), *visitor.sent_to("chart")[:2]]
    shown = [data | data["previews"].get(move, {}) for data in following]
    return [[data.get(part) for part in ("words", "figure", "marked")] for data in shown]


@pytest.mark.slow
@pytest.mark.parametrize("sample", ["tennis", pytest.param("penguins", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("page", "link", "charts"),
    [
        ("tree", {"step": 0, "tree_tab": "node", "node": "0"}, 1),
        ("boosting", {"booster": "adaboost", "round": 1}, 2),
        ("boosting", {"booster": "adaboost", "round": 1, "picture": "plane"}, 2),
        ("tree", {"step": 0, "picture": "plane"}, 2),
        ("boosting", {"booster": "gradient", "gradient_round": 1}, 2),
    ],
)
def test_next(sample, page, link, charts):
    visitor = Visitor(page, sample=sample, **link)
    for _ in range(3):
        before, expected = looks(visitor), looks(visitor, "next")[: 1 + charts]
        assert looks(visitor.click("Next"))[: 1 + charts] == expected
        assert expected[0] != before[0]


@pytest.mark.parametrize(("page", "chart"), [("tree", "tree_drawing"), ("ranking", "ranking_bars")])
def test_a_click_on_each_node_or_bar(page, chart):
    visitor = Visitor(page, sample="penguins")
    moves = [move for move in visitor.sent_to("chart")[0]["previews"] if move != "next"]
    assert len(moves) > 4
    for move in moves:
        expected = looks(visitor, move)
        assert looks(visitor.click_on(chart, move.partition(":")[2])) == expected


def test_the_bars_previews_follow_the_choices():
    visitor = Visitor("ranking", sample="penguins", attribute="island")
    for name, value in ("target", "sex"), ("numeric", "threshold"):
        expected = looks(visitor.set(name, value), "ranking_bars:body_mass_g")
        assert looks(visitor.click_on("ranking_bars", "body_mass_g")) == expected
