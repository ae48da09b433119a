"""Presenter mode, driven as with a clicker on a projector of 1280 x 720."""

import itertools

import pytest
from playwright.sync_api import expect

from infogain.analysis.cache import Cache
from infogain.slides import lesson
from scripts.browsing import go_to, headline, press, settle, upload

pytestmark = pytest.mark.xdist_group("browser")

# Whatever scrolls, lies outside its box or the screen, or is too small to read from afar.
FAULTS = """async () => {
    await document.fonts.ready;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const faults = [], main = document.querySelector('[data-testid=stMain]');
    const boxes = [...document.querySelectorAll('.st-key-sentence, .st-key-side, .st-key-footer')];
    for (const box of [document.documentElement, main, ...boxes])
        if (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
            faults.push(`${box.className} scrolls`);
    const inside = (a, b) =>
        a.left > b.left - 2 && a.right < b.right + 2 && a.top > b.top - 2 && a.bottom < b.bottom + 2;
    const chart = document.querySelector('.chart'), screen = new DOMRect(0, 0, innerWidth, innerHeight);
    for (const box of [...boxes, chart])
        if (!inside(box.getBoundingClientRect(), screen)) faults.push(`${box.className} leaves the screen`);
    for (const words of chart.querySelectorAll('text'))
        if (words.textContent.trim() && !inside(words.getBoundingClientRect(), chart.getBoundingClientRect()))
            faults.push(`${words.textContent} is clipped`);
    for (const words of document.querySelectorAll('.st-key-sentence h3, .st-key-side :is(p, td)'))
        if (parseFloat(getComputedStyle(words).fontSize) < 19) faults.push(`${words.textContent} is small`);
    return faults;
}"""


def expect_place(page, place):
    expect(page.locator(".st-key-footer")).to_contain_text(f"{place} of ")
    settle(page)


def test_the_whole_lesson_plays_by_keys(visit):
    page, stops = visit("/", 1280, 720), lesson.stops(Cache())
    page.get_by_role("link", name="Bits and codes").click()
    keys = itertools.cycle(["PageDown", "ArrowRight", "Space", "ArrowDown"])
    for place, (name, stop) in enumerate(stops.items(), 1):
        expect_place(page, f"· {place}")
        expect(headline(page)).to_have_text(stop.deck.slide(stop.cue, []).sentence)
        page.wait_for_function(f"new URL(location).searchParams.get('lesson') === '{name}'")
        page.wait_for_function("!document.getAnimations().some((move) => move.transitionProperty)")
        assert page.evaluate(FAULTS) == [], name
        page.keyboard.press(next(keys))
    expect(page.get_by_role("tab")).to_have_count(0)
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    for key in "PageUp", "ArrowLeft", "ArrowUp":  # With no pause between them.
        page.keyboard.press(key)
    expect_place(page, f"· {len(stops) - 3}")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Round 1 asks about Outlook")).to_be_visible()
    assert "/boosting" in page.url
    assert "lesson" not in page.url


def test_the_picture_keeps_its_width_when_a_formula_gives_way_to_a_table(visit):
    page = visit("/tree?sample=tennis&lesson=tree-1", 1280, 720)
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
    page = visit("/", 1280, 720)
    rows = [f"{'ab'[n % 2]},{n % 7},{'yes' if n % 2 == (n % 5 > 0) else 'no'}" for n in range(200)]
    upload(page, "long.csv", "\n".join(["<b>a rather long name for a column</b>,noise,y", *rows]).encode())
    go_to(page, "Tree")
    press(page, "Present")
    expect(headline(page)).to_contain_text("start at the root")
    page.keyboard.press("PageDown")
    expect_place(page, 2)
    assert page.evaluate(FAULTS) == []
    page.keyboard.press("2")
    expect(page.get_by_role("button", name="noise", pressed=True)).to_be_visible()
    page.keyboard.press("PageDown")
    expect(headline(page)).to_contain_text("<b>a rather long name")
    expect(page.get_by_text("What the guess would have cost")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("tab", name="Rules")).to_be_visible()


def test_keys_typed_into_an_input_do_not_step(visit):
    page = visit("/entropy?present=1&example=mixed", 1280, 720)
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
