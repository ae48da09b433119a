"""Typing, pasting, refusals and the end of a visit, as a browser has them."""

import time

import psutil
import pytest
from playwright.sync_api import expect

from scripts.browsing import LAUNCHER, choose, go_to, headline, serving, settle

pytestmark = pytest.mark.xdist_group("browser")


def cell(page, column, row):
    return page.get_by_role("textbox", name=f"{column}, row {row}", exact=True)


def paste(page, block):
    page.evaluate("text => navigator.clipboard.writeText(text)", block)
    page.keyboard.press("Control+v")


def test_flipping_a_label_in_the_grid_changes_the_tree(visit):
    page = visit("/")
    cell(page, "PlayTennis", 3).click()
    page.keyboard.type("No\n")
    expect(headline(page)).to_contain_text("Humidity tells you most")
    settle(page)
    expect(cell(page, "PlayTennis", 4)).to_be_focused()
    go_to(page, "Tree")
    # Humidity now comes first, so each of its two branches has half of the rows.
    expect(page.locator(".annotation-text", has_text="Humidity").filter(has_text="7")).to_have_count(2)


def test_a_pasted_block_keeps_its_header_and_every_column_even_after_a_reload(visit):
    page = visit("/")
    choose(page, "Table", "Type a table")
    block = "sky wind dog walk,sun low yes go,rain low yes stay,sun high no go,rain high no stay"
    block = block.replace(" ", "\t").replace(",", "\n")
    cell(page, "A", 1).click()
    paste(page, block)
    expect(headline(page)).to_have_text("What do you want to explain?")
    settle(page)
    page.locator("[class*=st-key-explain-walk] button").click()
    answer = "sky tells you most about walk: 1.000 of its 1.000 bits."
    expect(headline(page)).to_have_text(answer)
    expect(page.get_by_text("4 rows, 4 columns")).to_be_visible()
    page.evaluate("infogainStorage.wake()")
    page.reload()
    expect(headline(page)).to_have_text(answer)


def test_a_refusal_needs_no_hover_and_a_closed_tab_gives_its_memory_back(visit, tmp_path, port):
    flags = "--server.maxUploadSize", "41", "--server.disconnectedSessionTTL", "8"
    row = b"p" * 497 + b",1\n"
    (tmp_path / "huge.csv").write_bytes(row * 82_001)
    (tmp_path / "large.csv").write_bytes(b"note,y\nq,0\n" + row * 80_000)
    with serving([*LAUNCHER, *flags], port=port) as server:
        page, process = visit(f"{server.url}/boosting"), psutil.Process(server.pid)
        uploader = page.get_by_test_id("stSidebar").locator("input[type=file]")
        uploader.set_input_files(tmp_path / "huge.csv")
        assert page.get_by_text("must be 41.0MB or smaller").bounding_box()["width"] > 100
        page.get_by_role("spinbutton", name="Rounds").fill("5000")
        page.keyboard.press("Enter")
        assert page.get_by_role("alert").filter(has_text="1000").bounding_box()["width"] > 100

        go_to(page, "Entropy")
        uploader.set_input_files(tmp_path / "large.csv")
        expect(headline(page)).to_contain_text("y has an entropy")
        settle(page)
        held = process.memory_info().rss
        page.goto(f"{server.url}/_stcore/health")
        deadline = time.monotonic() + 60
        while process.memory_info().rss > held - 25e6:
            assert time.monotonic() < deadline
            time.sleep(0.2)
