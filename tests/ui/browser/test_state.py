"""No widget carries a setting to another table, Back and Forward undo and redo, no download is stale."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts.browsing import choose, go_to, headline, in_download_menu, open_link, press, settle, upload
from tests.tables import ROOT

pytestmark = pytest.mark.xdist_group("browser")
CREDIT = (ROOT / "data" / "german_credit.csv").read_bytes()


def peek(page, popover):
    press(page, popover)
    page.keyboard.press("Escape")


def entries(page):
    return page.evaluate("history.length")


def test_a_closed_popover_writes_nothing_onto_the_next_table_or_over_a_preset(visit):
    page = visit("/tree?sample=credit")
    peek(page, "Settings")
    choose(page, "Table", "Play tennis")
    press(page, "Back")
    expect(page.get_by_text("Step 2 of 3")).to_be_visible()
    expect(headline(page)).to_contain_text("5 leaves")

    peek(page, "Settings")
    page.get_by_text("CART", exact=True).click()
    settle(page)
    press(page, "Back")
    assert "criterion=gini&branches=binary" in page.url

    open_link(page, "/boosting?sample=credit")
    peek(page, "Settings")
    choose(page, "Table", "Play tennis")
    press(page, "Next")
    expect(page.get_by_text("Round 2 asks about Outlook")).to_contain_text("0.424")


def test_nor_onto_an_upload_or_its_reading(visit):
    page = visit("/tree?sample=parity")
    peek(page, "Settings")
    upload(page, "first.csv", b"a;y\n" + b"1,5;p\n2,5;q\n" * 4)
    press(page, "How to read it")
    choose(page, "Separator", "Semicolon")
    page.keyboard.press("Escape")
    upload(page, "credit.csv", CREDIT)
    answer = headline(page).inner_text().partition("ranks highest")[2]
    leaves = int(re.search(r"a tree of (\d+) leaves", headline(page).inner_text())[1])
    press(page, "Back")
    assert answer
    assert headline(page).inner_text().partition("ranks highest")[2] == answer
    expect(page.locator(".sentence").first).to_contain_text(f"Step {leaves - 2} of {leaves - 1}:")
    expect(page.get_by_test_id("stSidebar").get_by_role("alert")).to_have_count(0)


def test_quick_clicks_all_count_and_the_field_keeps_its_focus_and_its_popover(visit):
    page = visit("/tree?sample=credit")
    press(page, "Settings")
    for label, expected in ("Fewest rows per leaf", "24"), ("Most leaves", "12"):
        field = page.get_by_role("spinbutton", name=label)
        page.wait_for_timeout(1100)  # The pace is what is tested: a pause, and then quick presses.
        for _ in range(4):
            field.press("ArrowUp")
            page.wait_for_timeout(120)
        settle(page)
        expect(field).to_have_value(expected)
        expect(field).to_be_focused()
    assert "leaves=12&leaf_rows=24" in page.url
    field.fill("")
    field.press("Enter")
    page.wait_for_url("**leaves=&**")


@pytest.mark.parametrize("own", [False, True])
def test_back_and_forward_walk_through_tabs_attributes_settings_and_pages(visit, own):
    page = visit("/ranking?sample=credit")
    if own:
        upload(page, "secret.csv", CREDIT)

    def screen():
        settle(page)
        boxes = page.get_by_role("combobox").evaluate_all("boxes => boxes.map(box => box.value)")
        return headline(page).inner_text(), page.get_by_role("tab", selected=True).inner_text(), boxes

    moves = [
        lambda: choose(page, "Attribute", "duration"),
        lambda: page.get_by_role("tab", name="Table").click(),
        lambda: go_to(page, "Tree"),
        lambda: choose(page, "Target", "credit_history"),
    ]
    screens, start = [screen()], entries(page)
    for move in moves:
        move()
        screens.append(screen())
        assert not own or not any(word in page.url for word in ("secret", "duration", "credit"))
    assert entries(page) == start + len(moves)
    for expected in screens[-2::-1]:
        page.go_back()
        assert screen() == expected
    for expected in screens[1:]:
        page.go_forward()
        assert screen() == expected


def test_opening_playing_and_dragging_each_add_one_entry(visit):
    page = visit("/boosting")
    assert entries(page) == 2  # The blank tab, and the page.
    page.get_by_role("button", name="Play").click()
    page.wait_for_url("**round=5**")
    assert entries(page) == 3
    settle(page)
    slider = page.locator("[class*=st-key-round--]")
    track, thumb = slider.bounding_box(), slider.get_by_test_id("stSliderThumbValue").bounding_box()
    y = thumb["y"] + thumb["height"] + 8
    page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
    page.mouse.down()
    for share in 0.75, 0.5, 0.25:
        page.mouse.move(track["x"] + share * track["width"], y, steps=3)
        page.wait_for_timeout(500)  # A slow drag, with time for the slider to report.
    page.mouse.up()
    page.wait_for_url("**round=2**")
    assert entries(page) == 4
    page.go_back()
    expect(page.get_by_text("Round 5 asks")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Round 1 asks")).to_be_visible()


def test_a_download_holds_the_value_that_was_typed_without_enter(visit):
    page = visit("/boosting?sample=tennis")
    for rounds in "3", "4":
        page.get_by_role("spinbutton", name="Rounds").fill(rounds)
        with page.expect_download() as download:
            in_download_menu(page, "Download report").click()
        assert f"rounds={rounds}" in Path(download.value.path()).read_text("utf-8")
        settle(page)
