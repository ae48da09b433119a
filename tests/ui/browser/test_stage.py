"""Presenter mode, driven as with a clicker on a projector of 1280 x 720."""

import itertools

import pytest
from playwright.sync_api import expect

from infogain.analysis.cache import Cache
from infogain.slides import lesson
from scripts.browsing import go_to, headline, open_link, press, settle, upload
from tests.ui.browser.slides import PHONE, PROJECTOR, faults
from tests.ui.test_asking import DEALS

pytestmark = pytest.mark.xdist_group("browser")


def expect_place(page, place):
    expect(page.locator(".st-key-footer")).to_contain_text(f"{place} of ")
    settle(page)


def test_the_whole_lesson_plays_by_keys(visit):
    page, stops = visit("/", *PROJECTOR), lesson.stops(Cache())
    page.get_by_role("link", name="Bits and codes").click()
    keys = itertools.cycle(["PageDown", "ArrowRight", "Space", "ArrowDown"])
    for place, (name, stop) in enumerate(stops.items(), 1):
        expect_place(page, f"· {place}")
        expect(headline(page)).to_have_text(stop.deck.slide(stop.cue, []).sentence)
        page.wait_for_function(f"new URL(location).searchParams.get('lesson') === '{name}'")
        assert faults(page) == [], name
        page.keyboard.press(next(keys))
    expect(page.get_by_role("tab")).to_have_count(0)
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    for key in "PageUp", "ArrowLeft", "ArrowUp":  # With no pause between them.
        page.keyboard.press(key)
    expect_place(page, f"· {len(stops) - 3}")


@pytest.mark.parametrize("page_of_lesson", ["entropy", "boosting"])
def test_back_after_leaving_the_lesson_returns_to_its_slide(visit, page_of_lesson):
    page = visit("/boosting?sample=tennis&round=1", *PROJECTOR)
    open_link(page, f"/{page_of_lesson}?sample=gladiator&lesson=boosting-1-guess")
    page.keyboard.press("PageUp")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Round 1 asks about Outlook")).to_be_visible()
    settle(page)
    assert page.url.endswith("/boosting?sample=tennis&round=1")
    page.go_back()
    expect_place(page, "· 23")
    assert page.url.endswith(f"/{page_of_lesson}?sample=gladiator&lesson=boosting")


def test_the_keys_still_work_after_a_link_has_led_from_a_slide_to_another_page(visit):
    page = visit("/tree?sample=tennis&lesson=tree-1", *PHONE)
    open_link(page, "/boosting?sample=points")
    open_link(page, "/tree?sample=tennis&lesson=tree")
    page.keyboard.press("PageDown")
    expect_place(page, "· 13")


def test_number_keys_pick_rows_however_fast_they_come(visit):
    page = visit("/boosting?sample=tennis&lesson=boosting-1-guess", *PROJECTOR)
    for key in "6", "9", "1", "4", "1", "PageDown":
        page.keyboard.press(key)
    expect(headline(page)).to_contain_text("You found 3 of 4, and picked 1 row that it gets right.")


def test_on_a_phone_the_type_is_large_next_stays_put_and_a_slide_starts_at_the_top(visit):
    page = visit("/tree?sample=tennis", *PHONE)
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").click(timeout=20_000)
    press(page, "Present")
    main, places = page.get_by_test_id("stMain"), set()
    for link in (
        "lesson=split-groups",
        "lesson=tree-1",
        "present=1&step=1&beat=guess",
        "lesson=boosting-1-guess",
    ):
        open_link(page, f"/tree?sample=tennis&{link}")
        assert faults(page) == [], link
        places.add(tuple(page.get_by_role("button", name="Next").bounding_box().values()))
    assert len(places) == 1
    assert main.evaluate("main => (main.scrollTop = 1e4, main.scrollTop)") > 0
    press(page, "Next")
    assert main.evaluate("main => main.scrollTop") == 0


def test_a_table_is_uploaded_on_stage_and_shows_no_answer(visit):
    page = visit("/", *PROJECTOR)
    press(page, "Present")
    page.get_by_role("button", name="Table").click()
    file = {"name": "deals.csv", "mimeType": "text/csv", "buffer": DEALS.encode()}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(headline(page)).to_have_text("What do you want to explain?")
    settle(page)
    page.keyboard.press("Escape")
    page.locator(".choices").get_by_role("button", name="Size").click()
    expect(headline(page)).to_have_text("Which attribute tells most about Size?")
    settle(page)
    assert faults(page) == []


def test_the_picture_keeps_its_width_when_a_formula_gives_way_to_a_table(visit):
    page = visit("/tree?sample=tennis&lesson=tree-1", *PROJECTOR)
    page.evaluate("""() => {
        const chart = document.querySelector('.chart');
        window.widths = new Set();
        new MutationObserver(() => widths.add(chart.clientWidth))
            .observe(document.body, { childList: true, subtree: true, attributes: true });
    }""")
    page.keyboard.press("PageDown")
    expect(page.locator(".st-key-side table")).to_be_visible()
    settle(page)
    assert page.evaluate("widths.size") == 1


def test_the_room_guesses_on_an_upload(visit):
    page = visit("/", *PROJECTOR)
    rows = [f"{'ab'[n % 2]},{n % 7},{'yes' if n % 2 == (n % 5 > 0) else 'no'}" for n in range(200)]
    upload(page, "long.csv", "\n".join(["<b>a rather long name for a column</b>,noise,y", *rows]).encode())
    go_to(page, "Tree")
    press(page, "Present")
    expect(headline(page)).to_contain_text("start at the root")
    page.keyboard.press("PageDown")
    expect_place(page, 2)
    assert faults(page) == []
    page.keyboard.press("2")
    expect(page.get_by_role("button", name="noise", pressed=True)).to_be_visible()
    page.keyboard.press("PageDown")
    expect(headline(page)).to_contain_text("<b>a rather long name")
    expect(page.get_by_text("What the guess would have cost")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("tab", name="Rules")).to_be_visible()


def test_keys_typed_into_an_input_do_not_step(visit):
    page = visit("/entropy?present=1&example=mixed", *PROJECTOR)
    page.get_by_role("button", name="Change the numbers").click()
    counts = page.get_by_role("textbox", name="Counts or probabilities")
    counts.fill("3,")
    for key in "Space", "1", "ArrowLeft", "ArrowRight", "Enter":
        counts.press(key)
    expect(headline(page)).to_contain_text("Draw one from 3 A and 1 B")
    settle(page)
    page.keyboard.press("Escape")
    expect(counts).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(headline(page)).to_contain_text("0.811 bits")
