"""Two files on the Change page, in a browser."""

import pytest
from playwright.sync_api import expect

from scripts.browsing import headline, press, settle, upload
from tests.change.planted import two_periods
from tests.ui.browser.test_storage import reload

pytestmark = pytest.mark.xdist_group("browser")


def test_two_stacked_files_outlast_a_reload(visit):
    rows = two_periods("mix", rows=1500).groupby("period")
    march, april = (own.drop(columns="period").to_csv(index=False).encode() for _, own in rows)
    page = visit("/change")
    upload(page, "march.csv", march)
    press(page, "Two files")
    file = {"name": "april.csv", "mimeType": "text/csv", "buffer": april}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(headline(page)).to_contain_text("from march to april")
    page.wait_for_function("infogainStorage.visit.written.size == 2 && !infogainStorage.visit.troubles.size")
    settle(page)
    said = headline(page).inner_text()
    reload(page)
    expect(headline(page)).to_have_text(said)
