"""From an uploaded file to a call list, and the report on paper."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from infogain.analysis.record import Decision
from infogain.analysis.sources import Source
from infogain.export.report import report
from scripts.browsing import choose, headline, press, settle, upload
from tests.tables import ROOT, study_of

pytestmark = pytest.mark.xdist_group("browser")
# What the stylesheet's margins leave of A4's width and of US Letter's height, in CSS pixels.
PAPER = {"width": 718, "height": 972}


def call_list(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download call list").click()
    settle(page)
    called = pd.read_csv(download.value.path())
    assert called["score"].is_monotonic_decreasing
    return called


def test_an_uploaded_file_becomes_a_call_list_whose_counts_agree_with_the_page(visit):
    bank = pd.read_csv(ROOT / "data" / "bank.csv", sep=None, engine="python").drop(columns="duration")
    page = visit("/decide")
    upload(
        page, "calls.csv", bank.assign(y=bank["y"].mask(bank.index % 10 == 0)).to_csv(index=False).encode()
    )
    page.get_by_role("radio", name="Rows").click()
    rows = page.get_by_role("spinbutton", name="Rows to act on")
    expect(rows).to_be_visible()
    settle(page)
    before = headline(page).inner_text()
    rows.fill("250")  # Without Enter.
    called, main = call_list(page), page.get_by_test_id("stMain")
    expect(headline(page)).not_to_have_text(before)
    expect(main).to_contain_text("The call list holds 250 of the 453 rows with no outcome yet")
    assert (len(called), called["y"].count()) == (250, 0)

    # Judged on the held-out rows alone, every count on the page can be made again from the file.
    choose(page, "List rows with", "Whole table")
    press(page, "Hold-out and weights")
    page.get_by_text("Judge on every row").click()
    settle(page)
    page.keyboard.press("Escape")
    called = call_list(page)
    held = called[called["part"] == "held out"]
    caught = int((held["y"] == "yes").sum())
    expect(main).to_contain_text("The call list holds 250 of all 4,521 rows")
    expect(main).to_contain_text(
        re.compile(f" {caught} rightly, as they .*“yes”.*, and {len(held) - caught} in vain")
    )
    missed = int(re.search(r"(\d+) that you miss", main.inner_text())[1])
    expect(headline(page)).to_contain_text(f"That catches {caught / (caught + missed):.0%} of all such rows")
    assert len(called) == 250
    assert called["y"].isna().any()


def test_an_old_link_to_a_models_sql_lands_on_decide(visit):
    page = visit("/boosting?sample=tennis&boosting_tab=sql&sql_table=days")
    expect(page).to_have_url(re.compile(r"/decide\?.*model=boosting"))
    expect(page.get_by_test_id("stMain")).to_contain_text('FROM "days"')


def test_the_reports_first_page_fits_on_paper_with_long_labels_and_many_cautions(browser, tmp_path):
    random = np.random.default_rng(0)
    codes = random.integers(0, 8, (5, 600))
    words = np.array(
        [f"Answer {k}, which the survey spelled out at great length for everyone" for k in range(8)]
    )
    frame = pd.DataFrame(
        {f"Question {k}: how would you rate the service?": words[c] for k, c in enumerate(codes)}
    )
    target = "Would the customer recommend us to a friend or a colleague?"
    frame[target] = np.where(codes[:3].sum(axis=0) + random.normal(0, 3, 600) > 14, words[0], words[1])
    frame = frame.assign(**{f"Copy {k} of the first question": frame.iloc[:, 0] for k in range(9)})
    source = Source("survey.csv", frame.to_csv(index=False).encode())
    study = study_of(source, target, decision=Decision(value=50.0, cost=10.0))
    (tmp_path / "report.html").write_text(report(study, "The survey of the spring quarter.csv"), "utf-8")

    with browser.new_page(viewport=PAPER, offline=True) as page:
        page.emulate_media(media="print")
        page.goto((tmp_path / "report.html").as_uri(), timeout=120_000)
        expect(page.locator("main .js-plotly-plot").first).to_be_visible()
        expect(page.locator("main")).to_contain_text("more cautions")
        assert page.locator("main").bounding_box()["height"] <= PAPER["height"]
        assert page.evaluate("document.documentElement.scrollWidth") <= PAPER["width"]


def test_a_typed_comma_never_makes_a_number_ten_times_as_large(visit):
    page = visit("/decide?sample=credit&decide_tab=profit&list_by=rows")
    rows = page.get_by_role("spinbutton", name="Rows to act on")
    for typed, shown in ("2,5", "2"), ("1,000", "1000"), ("1.000", "1000"), ("25", "25"):
        rows.press("ControlOrMeta+a")
        rows.press_sequentially(typed)
        expect(rows).to_have_value(shown, timeout=5000)
    rows.press("Enter")
    settle(page)
    cost = page.get_by_role("textbox", name="Cost of an action")
    cost.fill("12,5")
    cost.press("Enter")
    page.wait_for_url("**cost=12.5**")
