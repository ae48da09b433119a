"""Clicks on the ranking, and its chart on a phone."""

import pytest
from playwright.sync_api import expect

from scripts.browsing import choose, settle, upload
from tests.tables import sample_frame

pytestmark = pytest.mark.xdist_group("browser")


def click_row(page, name):
    """With no hover first, as a finger does."""
    box = page.locator(".st-key-ranking_bars .ytick", has_text=name).bounding_box()
    page.mouse.click(box["x"] + box["width"] + 300, box["y"] + box["height"] / 2)


def test_one_click_on_a_bar_always_explains_it(visit):
    page = visit("/ranking")
    shown = page.get_by_role("combobox", name="Attribute", exact=True).first
    for name in ("Humidity", "Temperature"):
        click_row(page, name)
        expect(shown).to_have_value(name)
    choose(page, "Attribute", "Wind")
    click_row(page, "Temperature")
    expect(shown).to_have_value("Temperature")
    page.get_by_role("tab", name="Table").click()
    settle(page)
    click_row(page, "Temperature")
    expect(shown).to_be_visible()


def test_a_double_click_leaves_out_one_column(visit):
    frame = sample_frame("penguins.csv")[["island", "sex", "species"]]
    page = visit("/ranking", 1366, 1200)
    upload(
        page,
        "twins.csv",
        frame.assign(a=frame["sex"], b=frame["sex"], c=frame["sex"]).to_csv(index=False).encode(),
    )
    choose(page, "Target", "species")
    page.get_by_role("tab", name="Warnings").click()
    duplicates = page.locator("[class*=st-key-Leave-out-][class*=-duplicate]")
    buttons = duplicates.get_by_role("button", name="Leave out", exact=True)
    expect(buttons).to_have_count(3)
    settle(page)
    buttons.first.click()
    expect(buttons).to_have_count(2)
    settle(page)
    buttons.first.hover()  # The next row has moved up, and takes the second half.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)
    expect(buttons).to_have_count(2)
    buttons.first.press("Enter")
    expect(buttons).to_have_count(1)


def test_nothing_in_the_charts_is_cut_off_on_a_phone(visit):
    page = visit('/ranking?sample=adult&use={"education-num":true,"fnlwgt":true}', 390, 1600)
    expect(page.locator(".st-key-ranking_bars")).to_contain_text("duplicate")
    outside = """charts => charts.flatMap(chart => {
        const box = chart.getBoundingClientRect(), right = Math.min(box.right, innerWidth);
        return [...chart.querySelectorAll("text")].filter(text => {
            const own = text.getBoundingClientRect();
            return own.width && (own.left < box.left - 1 || own.right > right + 1);
        }).map(text => text.textContent);
    })"""
    assert page.locator(".js-plotly-plot").evaluate_all(outside) == []
