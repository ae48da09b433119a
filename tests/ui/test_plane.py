"""The alphas and the plane on the Tree and Boosting pages, and the plane on stage."""

import pytest

from infogain.analysis.cache import Cache
from infogain.slides import lesson
from tests.tables import awkward_frame
from tests.ui.visitor import Visitor


def charts(visitor):
    return [chart["name"] for chart in visitor.sent_to("chart")]


def test_the_alphas_stand_beside_the_weights_and_a_click_goes_to_its_round():
    visitor = Visitor("boosting")
    assert charts(visitor)[:2] == ["weights", "alphas"]
    alphas = visitor.click_on("alphas", 3).figures[1]
    assert alphas["data"][0]["y"] == pytest.approx(
        [0.458145, 0.423649, 0.565308, 0.287482, 0.566075], abs=1e-6
    )
    assert [note["x"] for note in alphas["layout"]["annotations"]] == [3]
    assert "Round 3 asks about Humidity" in visitor.text


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("tree", {}),
        pytest.param("boosting", {"round": 3}, marks=pytest.mark.slow),
        pytest.param("boosting", {"booster": "gradient", "gradient_round": 20}, marks=pytest.mark.slow),
    ],
)
def test_keeping_two_columns_refits_the_model_on_the_page(page, link):
    visitor = Visitor(page, sample="tennis", picture="plane", across="Wind", up="Humidity", **link)
    assert "The regions hold only for a typical row, where Outlook is “Rain”" in visitor.app.info[0].value
    assert "typical row" in visitor.sent_to("chart")[0]["note"]
    visitor.click("Keep just these two")
    assert "Outlook" not in visitor.text
    assert charts(visitor)[0] == "plane"
    assert visitor.figures[0]["layout"]["xaxis"]["title"]["text"] == "Wind"
    assert Visitor(page, **visitor.link).figures == visitor.figures


def test_two_numbers_open_on_the_plane_and_one_column_has_none():
    visitor = Visitor("boosting", sample="points")
    assert charts(visitor)[:2] == ["plane", "alphas"]
    assert len(visitor.app.tabs) == 4
    assert "plane" not in charts(visitor.go("tree", sample="gladiator", picture="plane"))


@pytest.mark.slow
@pytest.mark.parametrize("link", [{}, {"booster": "adaboost"}, {"booster": "gradient"}])
def test_users_text_stays_text_on_the_plane(link):
    visitor = Visitor().upload(awkward_frame().to_csv(index=False))
    visitor.go(
        "boosting" if link else "tree", picture="plane", rounds=3, gradient_rounds=3, cross_validate=0, **link
    )
    assert "&gt;50K" in str(visitor.figures[0])
    assert ">50K" not in str(visitor.figures[0])


def test_the_lessons_planes_follow_its_earlier_stops_and_keep_their_guesses():
    stops = lesson.stops(Cache())
    slide_at = {name: stop.deck.slide(stop.cue, []) for name, stop in list(stops.items())[28:]}
    assert next(iter(slide_at)) == "points"
    assert all(slide.figure.data[0].type == "heatmap" for slide in slide_at.values())
    assert "Missed" not in str(slide_at["points-1-guess"].figure.data)
    assert "misses P5 and P8" in slide_at["points-1"].sentence
    assert [score.text for score in slide_at["points-3-end"].scores] == [
        "alpha 0.693",
        "alpha 0.733",
        "alpha 1.018",
    ]
    assert slide_at["curve-100"].sentence.endswith("After 100 rounds it gets 12 of the 375 points wrong.")
