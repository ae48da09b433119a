"""Files of slides, worksheets and points cards, opened from the disk with no network."""

import re
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.export.card_page import card_page
from infogain.export.worksheet import worksheet
from infogain.slides import lesson
from infogain.slides.catalogue import lesson_decks, table_decks
from infogain.slides.file import slides_file
from tests.slides.studies import awkward_study, sample_study
from tests.ui.browser.slides import PHONE, PROJECTOR, faults

pytestmark = pytest.mark.xdist_group("browser")

STOPS = list(lesson.stops(Cache()))


@pytest.fixture
def opened(browser, tmp_path):
    """Opens HTML as a file, and afterwards checks that it asked for nothing else and raised no error."""

    @contextmanager
    def opened(html, size=PROJECTOR, at="", **context):
        (path := tmp_path / "handout.html").write_text(html, "utf-8")
        viewport, trouble = dict(zip(("width", "height"), size, strict=True)), []
        with browser.new_page(offline=True, viewport=viewport, **context) as page:
            page.on("request", lambda sent: sent.url.startswith(path.as_uri()) or trouble.append(sent.url))
            page.on("pageerror", trouble.append)
            page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
            page.goto(path.as_uri() + at)
            yield page
        assert trouble == []

    return opened


@pytest.fixture(scope="module")
def lesson_file():
    return slides_file("Lesson", lesson_decks(Cache()))


def expect_place(page, place):
    expect(page.locator("body:not([aria-busy]) #place")).to_have_text(re.compile(f"^{place} of "))


def sheets(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def faults_by_place(page, slides, may_scroll=False):
    found = {}
    for place in range(1, slides + 1):
        expect_place(page, place)
        found[place] = faults(page, may_scroll)
        page.keyboard.press("ArrowRight")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    return {place: each for place, each in found.items() if each}


@pytest.mark.parametrize("size", [PROJECTOR, PHONE])
def test_every_slide_of_the_lesson_fits_in_large_type(opened, lesson_file, size):
    with opened(lesson_file, size) as page:
        assert faults_by_place(page, len(STOPS)) == {}


@pytest.mark.parametrize("size", [PROJECTOR, PHONE])
def test_no_table_has_small_type(opened, size):
    decks = {}
    for name in "berkeley", "credit", "diamonds":
        for title, deck in table_decks(sample_study(name)).items():
            decks[name + title] = deck._replace(cues=[*deck.cues[:4], deck.cues[-1]])
    with opened(slides_file("Samples", decks), size) as page:
        assert faults_by_place(page, sum(len(deck.cues) for deck in decks.values()), may_scroll=True) == {}


def test_guesses_are_marked_by_keys(opened, lesson_file):
    with opened(lesson_file, at=f"#{STOPS.index('tree-1-guess') + 1}") as page:
        for key in "1", "4", "PageDown":
            page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text("Outlook has the most gain: 0.247. Wind has less.")
        expect(page.locator(".working")).to_have_text("What the guess would have cost0.247−0.048=0.199")
        for key in "PageUp", "PageDown":  # Back at its question, the guess is cleared.
            page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text("Outlook has the most gain: 0.247.")
        page.get_by_label("Chapter").select_option(label="Boosting")
        for key in "PageDown", "6", "1", "1", "2", "3", "3", "PageDown":
            page.keyboard.press(key)
        expect(page.locator("h1")).to_contain_text("You found 2 of 4, and picked 1 row that it gets right.")


def test_a_finger_guesses_and_turns_the_slides(opened, lesson_file):
    place = STOPS.index("tree-1-guess") + 1
    with opened(lesson_file, PHONE, f"#{place}", has_touch=True, is_mobile=True) as page:
        devtools = page.context.new_cdp_session(page)

        def swipe(start, end):
            for kind, x in ("touchStart", start), ("touchMove", end), ("touchEnd", None):
                points = [{"x": x, "y": 150}] if x else []
                devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        page.get_by_role("button", name="Outlook").tap()
        swipe(300, 100)
        expect(page.locator("h1")).to_contain_text("Well guessed")
        page.get_by_role("button", name="Next").tap()
        expect_place(page, place + 2)
        swipe(100, 300)
        expect_place(page, place + 1)


def test_users_text_stays_text(opened):
    study = awkward_study()
    with opened(slides_file("</title><b>", table_decks(study, ["ranking"]))) as page:
        expect(page).to_have_title("</title><b>")
        expect(page.get_by_role("button", name="</script><b>")).to_be_visible()
        expect(page.locator(".chart")).to_contain_text("<!--")
    with opened(worksheet(study, "</title><b>")) as page:
        expect(page.locator(".tree")).to_contain_text("</script><b>?")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_tennis_worksheet_prints_four_pages_of_questions_before_its_solutions(opened, paper):
    with opened(worksheet(sample_study("tennis"), "Play tennis")) as page:
        whole = sheets(page, paper)
        page.evaluate("solutions.remove()")
        assert (sheets(page, paper), whole) == (4, 8)


@pytest.mark.parametrize(("columns", "letters"), [(2, 5), (7, 5), (10, 5), (5, 40), (10, 40), (10, 90)])
def test_a_points_card_prints_on_one_sheet(opened, columns, letters):
    random = np.random.default_rng(0)
    codes = random.integers(0, 6, (20_000, columns))
    labels = np.array([f"{code} {'Long label ' * 9}"[:letters] for code in range(6)])
    frame = pd.DataFrame(labels[codes]).add_prefix("column ").rename(columns={"column 0": "Gender"})
    frame["y"] = np.where(0.5 * (codes - 2.5).sum(axis=1) > random.logistic(size=len(codes)), "yes", "no")
    card = ig.scorecard(ig.Dataset.from_frame(frame, "y"))
    assert [len(column.labels) for column in card.columns] == [6] * columns
    with opened(card_page(card, note="The cut-off. " * 9, origin="Fitted on a file. " * 8)) as page:
        assert [sheets(page, paper) for paper in ("A4", "Letter")] == [1, 1]
