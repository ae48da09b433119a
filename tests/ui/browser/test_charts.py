"""A chart stays on the page while its figure changes, and takes every click."""

import pytest
from playwright.sync_api import expect

from scripts.browsing import settle

pytestmark = pytest.mark.xdist_group("browser")

BARS = ".st-key-tree_drawing .bars path"


def click_on(page, shape):
    box = shape.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    settle(page)


def test_new_nodes_glide_from_their_parent(visit):
    page = visit("/tree?sample=tennis&step=0")
    page.evaluate("addEventListener('transitionend', (e) => (window.moved ??= []).push(e.propertyName))")
    page.evaluate(f"document.querySelector('{BARS}').dataset.was = 'here'")
    page.get_by_role("button", name="Next").click()
    page.wait_for_function("window.moved?.includes('d')")
    expect(page.locator(f"{BARS}[data-was=here]")).to_have_count(1)


def test_every_click_on_a_bar_counts_even_on_the_same_one_or_on_its_name(visit):
    page = visit("/ranking?sample=tennis")
    label = page.locator(".st-key-ranking_bars .ytick").filter(has_text="Humidity")
    bar = page.locator(".st-key-ranking_bars .bars").first.locator("path").nth(1)
    assert abs(label.bounding_box()["y"] - bar.bounding_box()["y"]) < 20
    for _ in range(2):
        page.get_by_role("tab", name="Table").click()
        settle(page)
        click_on(page, bar)
        expect(page.get_by_role("combobox", name="Attribute", exact=True).first).to_have_value("Humidity")
    page.locator(".st-key-ranking_bars .ytick text", has_text="Wind").click()
    expect(page.get_by_role("combobox", name="Attribute", exact=True).first).to_have_value("Wind")
