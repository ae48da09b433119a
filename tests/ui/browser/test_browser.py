"""What only a real browser shows: deep links, clicks, uploads, downloads and overlap."""

import re
import sys
from itertools import combinations

import psutil
import pytest
from playwright.sync_api import expect

from scripts.browsing import (
    AS_HOSTED,
    go_to,
    headline,
    in_download_menu,
    open_link,
    press,
    serving,
    settle,
    upload,
)
from tests.tables import AWKWARD, ROOT, awkward_frame

pytestmark = pytest.mark.xdist_group("browser")
TITLES = ["Data", "Entropy", "Ranking", "Tree", "Boosting", "Decide"]


def click_on(page, locator):
    """Plotly takes its clicks on a layer above the text, and only once the mouse has hovered."""
    box = locator.first.bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2, steps=4)
    settle(page)
    page.mouse.down()
    page.mouse.up()


def test_a_cold_deep_link_then_an_upload_and_every_page(visit, port):
    with serving(AS_HOSTED, port=port) as cold:
        page = visit(f"{cold.url}/boosting?sample=tennis&round=3")
        expect(page.get_by_text("Round 3 asks about Humidity")).to_be_visible()
        expect(page.get_by_text("50MB per file")).to_be_visible()
        upload(page, "first.csv", b"a,y\np,1\nq,0\n")
        upload(page, "credit.csv", (ROOT / "data" / "german_credit.csv").read_bytes())
        answers = [
            "checking_status tells",
            "0.881 bits",
            "checking_status",
            "a tree of",
            "gradient boosting",
            "ranked highest",
        ]
        for title, answer in zip(TITLES, answers, strict=True):
            go_to(page, title)
            expect(headline(page)).to_contain_text(answer)
            expect(page.locator(".js-plotly-plot").first).to_be_visible()
            assert page.title() == f"{title} · infogain"
        assert re.fullmatch(r".*/decide\?at=[0-9a-f]{8}-[0-9a-f]{6}", page.url)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts the bytes that a process writes.")
def test_an_upload_is_not_written_to_disk(visit, server):
    page, process = visit("/"), psutil.Process(server.pid)
    content = b"note,y\n" + (b"p" * 500 + b",1\n" + b"q" * 500 + b",0\n") * 4_000
    before = process.io_counters().write_chars
    upload(page, "large.csv", content)
    expect(headline(page)).to_contain_text("Only note shows a clear sign of predicting y")
    assert process.io_counters().write_chars - before < len(content) / 2


def test_click_a_node_force_a_split_and_undo(visit):
    page = visit("/tree", 1366, 1200)
    click_on(page, page.locator(".annotation-text", has_text="Wind?"))
    expect(page.get_by_role("tab", name="Node")).to_have_attribute("aria-selected", "true")
    settle(page)
    page.get_by_role("combobox", name="Split it on").click()
    page.get_by_role("option", name="Temperature").click()
    settle(page)
    page.get_by_role("button", name="Force split").click()
    expect(
        page.get_by_text("Temperature splits the 5 rows where Outlook is Rain, by hand").first
    ).to_be_visible()
    expect(headline(page)).not_to_contain_text("5 leaves")
    page.get_by_role("button", name="Undo").click()
    expect(headline(page)).to_contain_text("5 leaves")


def test_a_big_tree_zooms_from_a_folded_node_and_from_the_overview(visit):
    page = visit("/tree?sample=credit&leaves=&leaf_rows=1", 1366, 1200)
    click_on(page, page.locator(".annotation-text", has_text="⊕"))
    expect(page.get_by_text("Showing the part")).to_be_visible()
    settle(page)
    page.get_by_text("Overview", exact=True).click()
    expect(page.get_by_text("Showing the part")).to_be_hidden()
    settle(page)
    click_on(page, page.locator(".slicetext", has_text="checking_status"))
    expect(page.get_by_text("Showing the part where checking_status")).to_be_visible()


def test_clicks_on_bars_pick_an_attribute_and_a_round(visit):
    page = visit("/ranking", 1366, 1200)
    click_on(page, page.locator(".barlayer .point").nth(1))
    page.wait_for_url("**attribute=Humidity**")
    settle(page)
    open_link(page, "/boosting?sample=tennis&boosting_tab=all")
    click_on(page, page.locator(".st-key-rounds_chart .barlayer .point").last)
    expect(page.get_by_text("Round 5 asks about Wind")).to_be_visible()


def test_widgets_show_their_settings_after_a_new_range_and_in_popovers(visit):
    page = visit("/boosting?round=3")
    page.get_by_role("spinbutton", name="Rounds").fill("9")
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("After 9 rounds")
    settle(page)
    expect(page.locator("[class*=st-key-round--]").get_by_test_id("stSliderThumbValue")).to_have_text("3")
    press(page, "Settings")
    expect(page.get_by_role("textbox", name="Learning rate")).to_have_value("1")
    page.keyboard.press("Escape")
    press(page, "Hold-out and weights")
    expect(page.get_by_role("spinbutton", name="Rows held out")).to_have_value("25")


def test_play_runs_to_the_last_step(visit):
    page = visit("/tree?sample=tennis&step=1")
    expect(page.get_by_text("Step 1 of 3")).to_be_visible()
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("Step 3 of 3")).to_be_visible()
    expect(page.get_by_role("button", name="Play")).to_be_visible()


# The first trace has each node's whole bar. Nodes that are folded away lie exactly under their ancestor's.
OVERLAPPABLE = """() => [...document.querySelectorAll('.annotation rect.bg, .bars:first-child .point path')]
    .map(e => [e.parentNode.textContent, e.getBoundingClientRect()]).filter(([, box]) => box.width > 1)
    .filter(([, a], at, all) => at === all.findIndex(([, b]) => a.x === b.x && a.y === b.y))"""


def test_nothing_overlaps_in_a_tree_of_long_labels(visit):
    page = visit("/tree")
    for settings in "leaves=16", "leaves=16&branches=multiway", "leaves=16&criterion=gini", "leaves=":
        open_link(page, f"/tree?sample=credit&leaf_rows=1&{settings}")
        page.wait_for_function("!document.getAnimations().some((move) => move.transitionProperty)")
        boxes = page.evaluate(OVERLAPPABLE)
        assert len(boxes) > 50
        for (one, a), (other, b) in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) < 1.5, (settings, one, other)
        assert max(box["right"] for _, box in boxes) < 1366 - 30, settings


def test_a_tree_of_twelve_leaves_is_whole_on_the_first_screen(visit):
    page = visit("/tree?sample=adult")
    expect(headline(page)).to_contain_text("12 leaves")
    assert max(box["bottom"] for _, box in page.evaluate(OVERLAPPABLE)) <= 768


def test_no_page_spills_sideways_on_a_phone(visit):
    page = visit("/?sample=credit", 390, 800)
    for path in "", "entropy", "ranking", "tree", "boosting", "decide":
        open_link(page, f"/{path}?sample=credit")
        assert page.title() == f"{path.title() or 'Data'} · infogain"
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390, path


def test_awkward_labels_read_literally_on_each_page_and_in_the_offline_report(visit, tmp_path):
    page = visit("/")
    upload(page, "<b>.csv", awkward_frame().to_csv(index=False).encode())
    for title in TITLES[:5]:
        go_to(page, title)
        drawn = page.get_by_test_id("stMain").text_content()
        assert [label for label in AWKWARD if label not in drawn] == [], title
    with page.expect_download() as download:
        in_download_menu(page, "Download report").click()
    download.value.save_as(tmp_path / "report.html")

    offline = page.context.browser.new_page(offline=True)
    offline.goto((tmp_path / "report.html").as_uri())
    figures = offline.locator("figure")
    expect(offline.locator(".js-plotly-plot")).to_have_count(figures.count())
    confusion = offline.get_by_role("img", name="The confusion matrix")
    assert sorted(confusion.locator(".ytick").all_text_contents()) == sorted(AWKWARD)
    assert offline.locator("h1").first.inner_text() == "<b>.csv: what predicts =1+1"
    offline.close()


def test_the_built_wheel_serves_a_file_from_any_folder(visit, installed, tmp_path, port):
    (tmp_path / "walks.csv").write_text("sky;walk\nsun;yes\nrain;no\nsun;yes\nrain;no\n")
    with serving([str(installed / "infogain"), "walks.csv"], tmp_path, port) as server:
        page = visit(f"{server.url}/ranking")
        expect(headline(page)).to_contain_text("sky tells you most about walk")
        open_link(page, "/tree?sample=tennis")
        expect(headline(page)).to_contain_text("5 leaves")
