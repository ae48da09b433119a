"""The tree's boxes and the alphas take clicks, charts save as pictures, and the report keeps to its page."""

import re
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.export.report import report
from scripts.browsing import go_to, open_link, settle, upload
from tests.tables import awkward_frame, sample_frame
from tests.ui.browser.test_charts import click_on

pytestmark = pytest.mark.xdist_group("browser")
SVG = "{http://www.w3.org/2000/svg}"


def saved(page, chart, kind, name=".+"):
    with page.expect_download() as download:
        page.locator(f".st-key-{chart}").get_by_role("button", name=kind).click()
    assert re.fullmatch(rf"{name}\.{kind.lower()}", download.value.suggested_filename)
    return download.value.path().read_bytes()


def words_in(svg):
    texts = ElementTree.fromstring(svg).iter(f"{SVG}text")
    return " ".join(" ".join("".join(text.itertext()) for text in texts).split())


def test_a_box_lights_its_rule_and_a_click_selects_its_node(visit):
    page = visit("/tree?sample=credit")
    boxes = page.locator(".st-key-tree_drawing .bars").last.locator(".point")
    click_on(page, boxes.nth(5))
    depth = len(re.search(r"node=([\d.]+)", page.url)[1].split("."))
    expect(page.locator(".point.on-way")).to_have_count(depth + 1)
    expect(boxes.nth(5)).to_have_class(re.compile("marked"))
    expect(page.locator(".sentence")).to_contain_text("Selected")


def test_a_click_on_an_alpha_goes_to_its_round_and_the_saved_picture_says_which(visit):
    page = visit("/boosting?sample=tennis")
    click_on(page, page.locator(".st-key-alphas .bars .point").nth(3))
    expect(page.locator(".sentence")).to_contain_text("Round 4 asks about Outlook")
    for chart in "weights", "alphas":
        words = words_in(saved(page, chart, "SVG", f"adaboost-for-playtennis-round-4-of-5-the-{chart}"))
        title = f"AdaBoost for “PlayTennis”, round 4 of 5: the {chart}"
        assert words.startswith(f"{title} {page.locator('.sentence').inner_text()}")
    assert words_in(saved(page, "learner_drawing", "SVG")).startswith("AdaBoost for “PlayTennis”, round 4")


def test_a_saved_picture_takes_no_words_that_are_about_something_else(visit):
    page = visit("/?sample=tennis")
    assert "Outlook" not in words_in(saved(page, "balance", "SVG", "the-classes-of-playtennis"))
    open_link(page, "/decide?sample=tennis")
    assert "rows. 100%" not in words_in(saved(page, "gains", "SVG"))


def test_a_saved_picture_is_dark_on_white_and_keeps_users_text_as_text(visit):
    dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    page = visit("/", devtools={"Emulation.setEmulatedMedia": dark})
    upload(page, "odd.csv", awkward_frame().to_csv(index=False).encode())
    go_to(page, "Tree")
    page.get_by_text("Plane", exact=True).click()
    settle(page)
    svg = saved(page, "plane", "SVG")
    picture = ElementTree.fromstring(svg)
    assert picture[0].get("fill") == "white"
    assert not [part for part in picture.iter() if part.tag in (f"{SVG}b", f"{SVG}script")]
    assert all(label in words_in(svg) for label in ("<b>", ">50K", "$5-$9", "typical row"))
    inks = {
        ink
        for text in picture.iter(f"{SVG}text")
        for ink in re.findall(r"fill: ([^;]+)", text.get("style", ""))
    }
    assert inks == {"rgb(29, 36, 51)"}
    size = struct.unpack(">II", saved(page, "plane", "PNG")[16:24])
    assert size == (2 * int(picture.get("width")), 2 * int(picture.get("height")))
    open_link(page, "/tree?sample=tennis&present=1")
    expect(page.get_by_role("button", name="PNG")).to_have_count(0)


def long_names():
    frame = sample_frame("german_credit.csv")
    frame = frame.rename(columns=lambda name: f"What the applicant wrote on the form under {name}")
    analysis = FOR_UPLOADS.changed("target.column", frame.columns[-1])
    analysis = analysis.changed("decision.value", 80.0).changed("decision.cost", 10.0)
    return Source("loans.csv", frame.to_csv(index=False).encode()), analysis


@pytest.mark.parametrize("table", ["bank", "long names"])
def test_the_reports_first_page_draws_the_drivers_and_fits_a_sheet_of_letter_paper(browser, table):
    given = (sample_source(table), SAMPLES[table].analysis) if table in SAMPLES else long_names()
    study = Study(given[0], given[1].changed("gradient.rounds", 5).changed("boosting.rounds", 3), Cache())
    with browser.new_page() as page:
        page.emulate_media(media="print")
        page.set_content(report(study, "A table"))
        drivers = page.locator("main").get_by_role("img", name="The leading drivers")
        expect(drivers.locator(".ytick")).to_have_count(min(len(study.adjusting.findings().added.bars), 5))
        assert page.locator("main").bounding_box()["height"] < 11 * 96 - 22 / 25.4 * 96
