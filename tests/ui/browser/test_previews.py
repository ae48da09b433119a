"""A move shows at once, with the server stopped, and the server then has the last word."""

import re
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from scripts.browsing import choose, press, settle

pytestmark = pytest.mark.xdist_group("browser")


@contextmanager
def stopped(server):
    psutil.Process(server.pid).suspend()
    try:
        yield
    finally:
        psutil.Process(server.pid).resume()


def test_a_step_and_then_a_node(visit, server):
    page = visit("/tree?sample=tennis&step=0")
    sentence, marked = page.locator(".sentence"), page.locator(".marked")
    with stopped(server):
        page.get_by_role("button", name="Next").click()
        expect(sentence).to_contain_text("Step 1 of 3")
        expect(marked).to_contain_text("Outlook?")
    expect(page).to_have_url(re.compile("step=1"))
    settle(page)
    with stopped(server):
        page.locator(".st-key-tree_drawing .scatterlayer .point").nth(8).click(force=True)
        expect(sentence).to_contain_text("Selected: the 5 rows where Outlook is Rain")
        expect(marked).to_contain_text("3/5")
    expect(page.get_by_role("combobox", name="Node", exact=True).first).to_have_value(re.compile("Rain"))


def test_a_move_that_is_taken_back_leaves_nothing_behind(visit, server):
    page = visit("/tree?sample=tennis&step=1")
    with stopped(server):
        page.get_by_role("button", name="Next").click()
        expect(page.locator(".sentence")).to_contain_text("Step 2 of 3")
        page.get_by_role("button", name="Back").click()
    settle(page)
    step = re.search(r"step=(\d)", page.url)[1]
    expect(page.locator(".sentence")).to_contain_text(f"Step {step} of 3" if int(step) else "root")


def test_a_bar_is_marked_and_explained_in_any_order_of_the_bars(visit, server):
    page = visit("/ranking?sample=penguins&target=sex", 1366, 1200)
    for measure in "Gain ratio", "Gini gain":
        press(page, "Measure")
        choose(page, "Order by", measure)
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
        for name in "body_mass_g", "bill_depth_mm":
            box = page.locator(".st-key-ranking_bars .ytick", has_text=name).bounding_box()
            with stopped(server):
                page.mouse.move(box["x"] + box["width"] + 20, box["y"] + box["height"] / 2, steps=3)
                expect(page.locator(".hovertext")).to_contain_text(name)
                page.mouse.down()
                page.mouse.up()
                expect(page.locator(".marked")).to_have_text(name)
                expect(page.locator(".sentence")).to_contain_text(name)
            expect(page.get_by_role("combobox", name="Attribute", exact=True).first).to_have_value(name)
            settle(page)
