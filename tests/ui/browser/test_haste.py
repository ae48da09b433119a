"""Clicks that come faster than the server answers all count, and each hits what lies under the pointer."""

import re

import pytest
from playwright.sync_api import expect

from scripts.browsing import open_link, settle
from tests.ui.browser.test_previews import stopped

pytestmark = pytest.mark.xdist_group("browser")


def test_every_press_of_back_and_next_counts(visit, server):
    page = visit("/tree")
    for link, reached in [
        ("/tree?sample=credit&leaves=12&cautious=0&step=8", "Step 4 of"),
        ("/boosting?sample=tennis&rounds=10&round=8", "Round 4 "),
        ("/tree?sample=tennis&present=1&step=3", "6 of 11"),
    ]:
        open_link(page, link)
        with stopped(server):
            for name in ["Back"] * 5 + ["Next"]:
                page.get_by_role("button", name=name, exact=True).click()
        settle(page)
        expect(page.get_by_test_id("stMain")).to_contain_text(reached)


def test_a_click_that_comes_with_the_move_takes_the_bar_moved_to(visit):
    page = visit("/boosting?sample=credit&booster=gradient", 1366, 900)
    labels = page.locator(".st-key-strengths .ytick").all()[1:3]
    names, boxes = [label.text_content() for label in labels], [label.bounding_box() for label in labels]
    page.evaluate("window.moves = []; addEventListener('infogain-move', ({ detail }) => moves.push(detail))")
    order = [0, 1, 0, 1, 0]
    for place in order:
        box = boxes[place]
        page.mouse.click(box["x"] + box["width"] + 30, box["y"] + box["height"] / 2)
    settle(page)
    assert page.evaluate("moves") == [f"strengths:{names[place]}" for place in order]
    expect(page).to_have_url(re.compile(f"term={names[0]}"))
