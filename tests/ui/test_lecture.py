"""On a lecturer's own tables, the pages, the slides and the worksheet tell one story."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.charts.rounds import alpha_bars
from infogain.charts.tree import draw_tree
from infogain.export.worksheet import worksheet
from infogain.slides.catalogue import table_deck, table_decks
from infogain.slides.side import side_html
from tests.slides.studies import sample_study, typed_study
from tests.ui.visitor import Visitor

MUSHROOMS = pd.DataFrame(
    {
        "Cap": list("rrbbwwbrwrwbb"),
        "Smell": [{"n": "none", "f": "foul", "s": "sweet"}[letter] for letter in "nnnffssfnsnfn"],
        "Spots": list("ynnnyynnyynyn"),
        "Edible?": [{"y": "yes", "n": "no"}[letter] for letter in "nyynnyynnyyny"],
    }
)
DOUBLED = re.compile(r".{0,60}\?[?.].{0,20}")
PLANE = {"picture": "plane", "across": "Damp", "up": "Heat"}


def bread():
    """Mould grows where it is damp and warm, and in a small corner where it is very damp."""
    random = np.random.default_rng(0)
    heat, damp = random.uniform(10, 35, 120).round(1), random.integers(20, 100, 120)
    grows = (damp > 60) & (heat > 20) | (damp > 90)
    shelf, mould = random.choice(list("ABC"), 120), np.where(grows, "mould", "clean")
    return pd.DataFrame({"Heat": heat, "Damp": damp, "Shelf": shelf, "Mould": mould})


def study_of(frame, rounds=3):
    analysis = FOR_UPLOADS.changed("target.column", frame.columns[-1]).changed("booster", "adaboost")
    analysis = analysis.changed("boosting.rounds", rounds).changed("cross_validate", False)
    return Study(Source("own.csv", frame.to_csv(index=False).encode()), analysis, Cache())


def axes_of(figure):
    return [figure["layout"][side]["title"]["text"] for side in ("xaxis", "yaxis")]


def classes_shaded(slide):
    return set(np.floor(slide.figure.data[0].z).ravel().tolist())


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("tree", {}),
        pytest.param("boosting", {}, marks=pytest.mark.slow),
        pytest.param("boosting", {"booster": "gradient", "gradient_rounds": 3}, marks=pytest.mark.slow),
    ],
)
def test_present_and_the_file_show_the_plane_of_the_page(page, link):
    at = {"step": 3, "round": 3, "gradient_round": 3}
    visitor = Visitor(page, sample="tennis", picture="plane", across="Wind", up="Humidity", **at, **link)
    on_page, title = visitor.figures[0], visitor.sent_to("chart")[0]["title"]
    assert re.fullmatch(r".+ for “PlayTennis”, (step|round) 3 of \d: the plane", title)
    record = re.search("id=deck [^>]+>(.+?)</script>", visitor.download("Download slides").decode())[1]
    kept = [json.loads(figure) for figure in json.loads(record)["figures"] if "heatmap" in figure]
    assert {tuple(axes_of(figure)) for figure in kept} == {("Wind", "Humidity")}
    on_slide = visitor.click("Present").figures[0]
    assert axes_of(on_slide) == axes_of(on_page) == ["Wind", "Humidity"]
    assert on_slide["data"][0]["z"] == on_page["data"][0]["z"]
    if not link:  # The first rounds of gradient boosting ask about no other column.
        assert "where Outlook is “Rain”" in on_slide["layout"]["legend"]["title"]["text"].replace("<br>", " ")


def test_two_numbers_follow_the_pages_axes_and_its_choice_of_picture():
    study, cue = study_of(bread().drop(columns="Shelf")), {"step": "1", "beat": ""}
    assert axes_of(table_deck("tree", study, PLANE).slide(cue, []).figure) == ["Damp", "Heat"]
    assert axes_of(table_deck("tree", study, {"across": "gone"}).slide(cue, []).figure) == ["Heat", "Damp"]
    assert table_deck("tree", study, {"picture": "model"}).slide(cue, []).figure.data[0].type == "bar"


def test_the_plane_says_whose_its_regions_are_and_none_is_faint():
    deck = table_deck("boosting", study_of(bread()), PLANE)
    guess, update = (deck.slide({"round": "1", "beat": beat}, []) for beat in ("guess", ""))
    assert classes_shaded(guess) == {0, 1}
    assert guess.figure.layout.legend.title.text == "Shading: this round’s learner alone"
    assert update.figure.layout.legend.title.text == "Shading: the vote after round 1"
    reveal = table_deck("tree", study_of(bread()), PLANE).slide({"step": "1", "beat": "reveal"}, [])
    assert reveal.figure.layout.legend.title.text == "Shading: the tree before this cut"
    opacities = [float(colour[:-1].rpartition(",")[2]) for _, colour in update.figure.data[0].colorscale]
    assert min(opacities) >= 0.25


def test_a_slide_says_that_its_gain_is_of_a_two_way_split():
    study = study_of(MUSHROOMS)
    reveal = table_deck("tree", study).slide({"step": "1", "beat": "reveal"}, [])
    assert reveal.sentence == "Smell has the most gain in a two-way split: 0.467."
    learner = table_deck("boosting", study).slide({"round": "1", "beat": "learner"}, [])
    assert "in a two-way split: 0.467" in learner.sentence


@pytest.mark.slow
def test_the_menu_offers_the_worksheets_tree_and_the_questions_alone():
    visitor = Visitor("tree", sample="tennis")
    assert "worksheet’s tree" not in visitor.text
    visitor.upload(MUSHROOMS.to_csv(index=False)).go("tree")
    assert "it gives each label a branch, while the page splits in two" in visitor.text
    assert "worksheet’s tree" not in visitor.click("Use the worksheet’s tree").text
    assert "Smell has the most gain: 0.572." in visitor.download("Download slides").decode()
    assert "0.572" in visitor.download("Download worksheet")
    questions = visitor.set("questions_only", True).download("Download worksheet")
    assert ("What is the entropy" in questions, "0.572" in questions) == (True, False)


def test_a_small_tables_guess_is_scored_on_the_gains_that_were_worked_out():
    slide = table_deck("ranking", study_of(MUSHROOMS)).slide({"beat": "order"}, ["Spots"])
    assert [score.text for score in slide.scores] == ["0.572", "0.107", "0.007"]
    assert [line.latex for line in slide.lines] == [r"0.572 - 0.107 = \mathbf{0.465}"]
    assert not re.search("chance|luck", slide.sentence + side_html(slide) + str(slide.figure.data))


def test_a_slide_says_so_where_chance_puts_another_attribute_first():
    rows = map(" ".join, zip("aabbccddeeff", "pppppqqqqqpp", "yyyyynnnnnnn", strict=True))
    slide = table_deck("ranking", typed_study(["Fine Coarse T", *rows])).slide({"beat": "order"}, [])
    assert [score.name for score in slide.scores] == ["Fine", "Coarse"]
    assert slide.sentence.startswith("Fine gains most, but")
    assert slide.sentence.endswith("Allowing for that, Coarse leads.")


def test_a_larger_tables_slides_work_out_the_gain_beyond_chance():
    study = study_of(bread())
    order = table_deck("ranking", study).slide({"beat": "order"}, ["Heat"])
    gain = study.ranking.result().groupings["Damp"].gain
    assert order.lines[0].label == "Damp, less what chance would give"
    assert order.lines[0].latex.startswith(f"{round(gain, 3)} - ")
    reveal = table_deck("tree", study).slide({"step": "1", "beat": "reveal"}, [])
    assert "beyond chance" in reveal.sentence
    assert float(re.search(r"mathbf\{(.+)\}", reveal.lines[0].latex)[1]) == float(reveal.scores[0].text)


def with_questions(frame):
    return frame.rename(columns=lambda name: f"{name.rstrip('?')}?")


@pytest.mark.parametrize("frame", [MUSHROOMS, pytest.param(bread(), marks=pytest.mark.slow)])
def test_a_name_that_ends_in_punctuation_does_not_double_a_slides_or_a_worksheets(frame):
    study = study_of(with_questions(frame))
    said = [html.unescape(worksheet(study, "Own"))] if study.is_tiny else []
    for deck in table_decks(study).values():
        for slide in (deck.slide(cue, []) for cue in deck.cues):
            said += [slide.sentence, *(note.text for note in slide.figure.layout.annotations)]
    assert not DOUBLED.findall("\n".join(said))


@pytest.mark.slow
@pytest.mark.parametrize("frame", [MUSHROOMS, bread()])
def test_a_name_that_ends_in_punctuation_does_not_double_a_pages(frame):
    visitor, said = Visitor().upload(with_questions(frame).to_csv(index=False)), []
    for page in "data", "ranking", "tree", "boosting", "change", "decide":
        said.append(visitor.go(page, rounds=3, gradient_rounds=3, cross_validate=0).text)
    assert not DOUBLED.findall("\n".join(said))


def test_many_rounds_make_a_short_deck_and_alphas_wide_enough_to_click():
    study = study_of(bread(), rounds=60)
    cues = table_deck("boosting", study).cues
    assert (len(cues), cues[-2:]) == (31, [{"round": "10", "beat": ""}, {"round": "60", "beat": "end"}])
    shown = [alpha_bars(study.models.adaboost(), number, 300).data[0].x for number in (25, 26, 60)]
    assert [(rounds[0], rounds[-1]) for rounds in shown] == [(1, 25), (26, 50), (36, 60)]


@pytest.mark.slow
def test_a_link_to_a_later_round_still_shows_its_slide():
    visitor = Visitor("boosting", sample="tennis", rounds=30, round=25, present=1)
    assert visitor.headline.startswith("Round 25 misses")
    assert "75 of 91" in visitor.text
    assert "1 of 31" in visitor.set("every_round", False).text


@pytest.mark.slow
def test_adults_tree_explains_its_multiples_and_cuts_no_label_short():
    study = sample_study("adult")
    figure = draw_tree(study.trees.current(), interest=study.interest)
    assert "2× is twice that average" in [trace.name for trace in figure.data]
    assert not [note.text for note in figure.layout.annotations if "…" in note.text]
