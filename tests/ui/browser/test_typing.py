"""Typing into a grid loses nothing, though the browser is slow and the typist does not wait for it."""

import json
import random
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from scripts.browsing import choose, settle, upload
from tests.ui.browser.test_entering import cell, paste
from tests.ui.browser.test_storage import stored

pytestmark = pytest.mark.xdist_group("browser")


def type_slowed(page, rows):
    """Type rows in bursts on a processor a quarter as fast. Each pause lets the page start to redraw."""
    page.locator(".grid input").first.click()
    devtools, dice = page.context.new_cdp_session(page), random.Random(0)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    for row in rows:
        for key in "\t".join(row) + "\n":
            page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))
            page.wait_for_timeout(dice.choice([0] * 5 + [350]))
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    devtools.detach()
    settle(page)


def counts(page):
    settle(page)
    return parse_qs(urlsplit(page.url).query)["split"][0]


def test_every_cell_of_a_typed_table_arrives(visit):
    rows = [[sky, str(10 + n), "no" if n % 2 else "yes"] for n, sky in enumerate("pqrstu")]
    page = visit("/")
    choose(page, "Table", "Type a table")
    type_slowed(page, rows)
    assert json.loads(stored(page)[0])["cells"][1:] == rows
    expect(page.get_by_role("combobox", name="Target", exact=True).first).to_have_value("Class")


def test_every_count_of_a_split_arrives_and_rows_are_removed_and_pasted(visit):
    page = visit("/entropy?tool=split")
    type_slowed(page, [["12", "3"], ["4", "56"], ["70", "8"], ["9", "10"]])
    assert counts(page) == "12|3;4|56;70|8;9|10"

    page.get_by_role("button", name="Remove row 1").dblclick()
    for key in "ArrowDown", "Control+Delete", "5", "Escape", "ArrowRight", "F2", "0", "Enter":
        page.keyboard.press(key)
    assert counts(page) == "4|56;9|100"

    paste(page, "1\t2\r\n3\t4\r\n")
    assert "past the last column" in cell(page, "Class B", 3).evaluate("field => field.validationMessage")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Control+v")
    assert counts(page) == "4|56;9|100;1|2;3|4"

    cell(page, "Class A", 1).click()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator(".grid :focus")).to_have_count(0)


def test_the_last_cell_of_the_largest_grid_is_edited_and_the_rest_stay_as_written(visit):
    names = ["<b>x</b>", *(f"c{n}" for n in range(1, 40))]
    rows = [["two\nlines", *["ab"[n % 2]] * 39] for n in range(400)]
    page = visit("/")
    upload(page, "wide.csv", "\n".join('"' + '","'.join(row) + '"' for row in [names, *rows]).encode())
    expect(page.get_by_role("columnheader", name="<b>x</b>")).to_be_visible()
    assert page.locator(".grid input").count() < 2000
    page.locator(".grid").evaluate("grid => grid.scrollTo(1e6, 1e6)")
    page.locator("[aria-label='c39, row 400']").click()
    page.keyboard.type("z")
    page.get_by_text("Edit any cell").click()
    settle(page)
    rows[-1][-1] = "z"
    assert [names, *rows] in [json.loads(record).get("cells") for record in stored(page)]
