"""A file of slides holds what the stage would show, for every guess, and no more rows than it says."""

import json
import re

import pytest

from infogain.explain.mathml import mathml
from infogain.slides.catalogue import table_deck, table_decks
from infogain.slides.deck import MAX_ROWS, Deck, Slide
from infogain.slides.file import MAX_SLIDES, cuts, slides_file
from infogain.slides.side import side_html
from tests.slides.studies import awkward_study, sample_study, typed_study


def record_of(decks):
    return json.loads(re.search("<script id=deck .*?>(.*?)</script>", slides_file("A table", decks))[1])


def shown(screen, outcome):
    screen = screen | dict(screen.get("after", [])).get(outcome, {})
    return screen["sentence"], screen["html"]


@pytest.mark.parametrize("name", ["ranking", "tree"])
def test_each_choice_leads_to_the_slides_that_the_stage_shows(name):
    deck = table_deck(name, awkward_study())
    screens, choices = record_of({name: deck})["slides"], []
    for cue, screen in zip(deck.cues, screens, strict=True):
        choices = deck.slide(cue, []).choices or choices
        for choice in [None, *choices]:
            slide = deck.slide(cue, [choice] if choice else [])
            assert shown(screen, choice) == (slide.sentence, side_html(slide))
    assert any(screen.get("after") for screen in screens)


def test_a_guess_at_rows_is_marked_by_its_numbers_of_right_and_wrong_picks():
    deck = table_deck("boosting", sample_study("tennis"))
    *_, update = record_of({"Boosting": deck._replace(cues=deck.cues[:3])})["slides"]
    assert [key for key, is_right in update["answers"].items() if is_right] == ["5", "8", "10", "13"]
    for outcome, picked in ("0,0", []), ("2,1", ["0", "5", "8"]), ("4,10", list(map(str, range(14)))):
        assert shown(update, outcome)[0] == deck.slide(deck.cues[2], picked).sentence


def test_a_long_deck_is_cut_before_a_question_and_says_so():
    cues = [{"round": str(n), "beat": beat} for n in range(500) for beat in ("guess", "told", "worked", "")]
    decks = {"Boosting": Deck(cues, lambda cue, picked: Slide(f"{cue['round']} {cue['beat']}."))}
    *_, before, last = screens = record_of(decks)["slides"]
    assert len(screens) == 97 <= MAX_SLIDES
    assert (before["sentence"], last["sentence"]) == (
        "23 .",
        "499 . (This file skips 1,903 slides before this one.)",
    )
    assert cuts(decks) == ["Boosting has 2,000 slides. The file holds the first 96 and the last."]


def test_only_the_rows_on_guess_slides_are_named_and_unused_columns_stay_out():
    rows = [
        f"name{n}x {'ab'[n % 2]} secret{n % 3} {'yes' if n % 2 == (n % 9 > 0) else 'no'}" for n in range(120)
    ]
    study = typed_study(["who kind note y", *rows], use=(("note", False),), boosting__rounds=1)
    record = record_of(table_decks(study))
    guesses = sum(screen["question"] == at for at, screen in enumerate(record["slides"]))
    assert 0 < len(set(re.findall(r"name\d+x", str(record)))) <= MAX_ROWS * guesses < 60
    assert "secret" not in str(record)


def test_among_all_the_decks_one_that_cannot_be_made_is_left_out_with_a_note():
    notes = []
    assert "Boosting" not in table_decks(sample_study("parity"), note=notes.append)
    assert re.match("Boosting has no slides.*no better than chance", notes[0])


def test_a_formula_breaks_before_relations_and_sums_but_not_signs_or_thousands():
    pieces = mathml(r"H = -\frac{1{,}200}{3} - 2 \approx \mathbf{1{,}000.5}").split("<wbr>")
    assert [re.sub("<.*?>", "", piece) for piece in pieces] == ["H", "=−1,2003", "−2", "≈1,000.5"]
    assert "font-weight:700" in pieces[-1]
