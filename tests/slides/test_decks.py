"""Slides carry the known answers, and none gives away a later one."""

import re

import numpy as np
import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import sample_source
from infogain.analysis.study import Study
from infogain.explain.working import difference
from infogain.slides import lesson
from infogain.slides.boosting import boosting_deck
from infogain.slides.deck import Slide, SlideRows, place_of, some_rows
from infogain.slides.ranking import ranking_deck
from infogain.slides.side import side_html
from infogain.slides.tree import tree_deck

CACHE = Cache()
STOPS = lesson.stops(CACHE)


def slide_at(name, *picked):
    return STOPS[name].deck.slide(STOPS[name].cue, picked)


def everything_on(slide):
    figure = slide.figure.to_plotly_json()
    figure["layout"].pop("template")
    return " ".join([slide.sentence, side_html(slide), *(line.latex for line in slide.lines), str(figure)])


def test_the_lesson_keeps_the_names_that_links_use():
    steps = [f"tree-{n}{beat}" for n in "123" for beat in ("-guess", "-reveal", "")]
    assert list(STOPS)[:28] == [
        *["bits", "bits-huffman", "bits-floor", "entropy", "entropy-entropy"],
        *["split", "split-groups", "split-gain", "gladiator", "gladiator-groups", "gladiator-gain"],
        *["tree", *steps, "tree-3-end"],
        *[
            "boosting",
            "boosting-1-guess",
            "boosting-1",
            "boosting-2-learner",
            "boosting-2-guess",
            "boosting-2",
        ],
    ]


@pytest.mark.parametrize(
    ("before", "at", "answer"),
    [
        ("bits", "bits-huffman", "1.75"),
        ("entropy", "entropy-entropy", "0.997"),
        ("split-groups", "split-gain", "0.381"),
        ("gladiator-groups", "gladiator-gain", "0.500"),
        ("tree-1-guess", "tree-1-reveal", "0.247"),
        ("tree-1-reveal", "tree-1", "Outlook?"),
        ("tree-2-reveal", "tree-2", "Humidity?"),
        ("tree-3-guess", "tree-3-reveal", "0.971"),
        ("boosting-1-guess", "boosting-1", "D6 ✗"),
        ("boosting-1", "boosting-2-learner", "0.207"),
        ("boosting-2-guess", "boosting-2", "0.424"),
    ],
)
def test_an_answer_comes_no_sooner_than_its_slide(before, at, answer):
    assert answer not in everything_on(slide_at(before))
    assert answer in everything_on(slide_at(at))


def test_a_question_shows_the_nodes_rows_and_the_candidates_in_the_tables_order():
    asked = slide_at("tree-3-guess")
    assert list(asked.choices) == ["Temperature", "Humidity", "Wind"]
    assert list(asked.rows.cells.iloc[:, 0]) == ["D4", "D5", "D6", "D10", "D14"]
    assert not slide_at("tree-1-guess").figure.layout.shapes


@pytest.mark.parametrize(
    ("sample", "classes", "note"),
    [
        ("penguins", [3, 3, 2], "8 of 344 rows"),
        ("bank", [7, 1], "8 of 4,521 rows"),
        ("berkeley", [5, 3], "8 of 24 lines"),
    ],
)
def test_an_excerpt_has_every_class_by_its_share(sample, classes, note):
    study = Study(sample_source(sample), SAMPLES[sample].analysis, CACHE)
    rows = some_rows(study.problem, study.data, np.arange(len(study.data)), [], study.data.n_rows)
    assert (rows.cells.iloc[:, -1].value_counts().tolist(), rows.note) == (classes, note)
    assert rows.cells.iloc[:, 0].is_unique


def test_a_guess_is_priced():
    assert slide_at("tree-1-reveal", "Wind").lines[0].latex == r"0.247 - 0.048 = \mathbf{0.199}"
    assert "Well guessed" in slide_at("tree-1-reveal", "Outlook").sentence
    assert (
        "You found 2 of 4, and picked 1 row that it gets right"
        in slide_at("boosting-1", "0", "5", "8").sentence
    )


@pytest.mark.parametrize("deck_of", [ranking_deck, tree_deck, boosting_deck])
@pytest.mark.parametrize("sample", ["parity", "penguins", "bank", "diamonds"])
def test_every_kind_of_table_has_its_slides(sample, deck_of):
    analysis = SAMPLES[sample].analysis.changed("gradient.rounds", 6).changed("boosting.depth", 3)
    deck = deck_of(Study(sample_source(sample), analysis, CACHE))
    for place, cue in [*enumerate(deck.cues)][:5] + [*enumerate(deck.cues)][-2:]:
        slide = deck.slide(cue, ["0", "carat", "age"])
        assert place_of(deck.cues, {key: value for key, value in cue.items() if value}) == place
        assert not re.search(r"\bnan\b|\binf\b", slide.sentence + "".join(line.latex for line in slide.lines))
        assert slide.figure.data


def test_users_text_stays_text_on_a_slide():
    cells = slide_at("tree-3-guess").rows.cells.map(lambda _: "<b>x")
    html = side_html(Slide("", rows=SlideRows(cells, keys=['"><i>']), choices=["<script>"]))
    assert not re.search("<b>|<i>|<script>", html)


def test_rounded_figures_that_do_not_add_up_say_so():
    assert difference(0.1084, 0.0126, 3) == r"0.108 - 0.013 \approx \mathbf{0.096}"
    assert difference(0.957, 0.95, 3) == r"0.957 - 0.95 = \mathbf{0.007}"
