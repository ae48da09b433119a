"""With a script broken, or Streamlit's page changed, the dashboard still works or says what is off."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts.browsing import (
    AS_HOSTED,
    ROOT,
    choose,
    go_to,
    headline,
    in_download_menu,
    press,
    serving,
    settle,
    upload,
)
from tests.ui.browser.test_browser import click_on
from tests.ui.browser.test_storage import WALKS, reload

pytestmark = pytest.mark.xdist_group("browser")
THROW = 'throw new Error("broken");'


def changed_app(folder, port, change):
    """A server for a copy of the app, with `change` applied to each script and stylesheet."""
    for name in "infogain", "pages", "data", ".streamlit":
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "streamlit_app.py", folder)
    for file in (folder / "infogain" / "ui" / "browser").glob("*.*s"):
        file.write_text(change(file.name, file.read_text("utf-8")), "utf-8")
    return serving(AS_HOSTED, folder, port)


def test_charts_draw_and_take_clicks_when_our_plotly_cannot_be_fetched(visit):
    blocked = {"Network.enable": {}, "Network.setBlockedURLs": {"urls": ["*plotly.min.js*"]}}
    page = visit("/ranking", 1366, 1200, devtools=blocked)
    charts = page.get_by_test_id("stPlotlyChart")
    expect(charts.locator(".js-plotly-plot")).to_have_count(2)
    attribute = page.get_by_role("combobox", name="Attribute", exact=True).first
    for _ in range(2):  # The same bar again is a click too.
        choose(page, "Attribute", "Wind")
        click_on(page, charts.locator(".barlayer .point").nth(1))
        expect(attribute).to_have_value("Humidity")
        settle(page)
    go_to(page, "Tree")
    click_on(page, charts.locator(".annotation-text", has_text="Wind?"))
    expect(page.get_by_role("combobox", name="Node", exact=True).first).to_have_value(re.compile("Rain"))


def test_every_script_throws(visit, tmp_path, port):
    def throwing(name, source):
        if name == "input_guards.js":
            return THROW
        return re.sub(r"function (render|press)\(.*\{\n", rf"\g<0>{THROW}", source)

    with changed_app(tmp_path, port, throwing) as server:
        page = visit(f"{server.url}/tree?sample=tennis&step=1")
        expect(page.get_by_test_id("stPlotlyChart").first).to_contain_text("Outlook?")
        press(page, "Next")
        expect(page.get_by_text("Step 2 of 3")).to_be_visible()

        in_download_menu(page, "Download report").click()
        with page.expect_download() as download:
            page.get_by_test_id("stDownloadButton").get_by_role("button").click()
        assert "PlayTennis" in Path(download.value.path()).read_text("utf-8")

        page.keyboard.press("Escape")  # Closes the menu.
        press(page, "Present")
        expect(page.get_by_text("The keys and guesses are off")).to_be_visible()
        sentence = headline(page).inner_text()
        press(page, "Next")
        expect(headline(page)).not_to_have_text(sentence)
        press(page, "Leave")

        go_to(page, "Data")
        upload(page, "walks.csv", WALKS)
        expect(page.get_by_test_id("stDataFrame")).to_be_visible()
        expect(page.get_by_text("a reload would lose this table")).to_be_visible()
        page.reload()
        expect(page.get_by_text("which this browser does not keep")).to_be_visible()


def test_no_private_selector_matches(visit, tmp_path, port):
    with changed_app(tmp_path, port, lambda _, source: re.sub(r"\bst(?=[A-Z])", "gone", source)) as server:
        page = visit(f"{server.url}/tree")
        upload(page, "walks.csv", WALKS)
        reload(page)
        expect(page.locator(".chart").first).to_contain_text("sky?")
        with page.expect_download():
            in_download_menu(page, "Download report").click()
        page.keyboard.press("Escape")  # Closes the menu.
        press(page, "Present")
        page.keyboard.press("Escape")
        expect(page.get_by_role("tab", name="Rules")).to_be_visible()
