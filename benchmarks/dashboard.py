"""The dashboard as a browser sees it: waits on Adult, and the server's memory."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.measure import header, row, watching_memory
from benchmarks.reading import write_mixed_csv
from scripts.browsing import chromium, go_to, serving, settle, visit

ANSWERS = {
    "Data": "relationship tells you most",
    "Entropy": "income has an entropy",
    "Ranking": "relationship tells you most",
    "Tree": "A tree of 12 leaves",
    "Boosting": "After 100 rounds",
}
_FINISHED = """text => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMain]')?.textContent.includes(text)
    && document.querySelector('.js-plotly-plot .main-svg')"""


def _wait(page: Page, action: Callable[[], object], text: str) -> float:
    """Seconds from an action until the script has finished, `text` shows and a chart is there."""
    start = time.perf_counter()
    action()
    page.wait_for_function(_FINISHED, arg=text, polling=10, timeout=120_000)
    seconds = time.perf_counter() - start
    settle(page)
    return seconds


def _press(page: Page, key: str) -> None:
    page.evaluate(f"document.querySelector('[class*=st-key-{key}--] button').click()")


def _first_answer(page: Page, title: str) -> float:
    go_to(page, title)
    page.get_by_role("combobox", name="Table", exact=True).click()
    option = page.get_by_role("option", name="Adult income")
    option.hover()
    return _wait(page, option.click, ANSWERS[title])


def _tour_every_tab(page: Page) -> None:
    for title in ANSWERS:
        go_to(page, title)
        for tab in page.get_by_role("tab").all()[::-1]:
            tab.click()
            settle(page)


def dashboard() -> None:
    header("In the dashboard, on Adult", "Measured")
    with chromium() as browser:
        for title in ANSWERS:
            with serving() as server, visit(browser, server.url) as page:
                row(f"{title}: first answer, nothing cached", f"{_first_answer(page, title):.1f} s")
        with serving() as server, browser.new_page() as page:
            cold = _wait(page, lambda: page.goto(f"{server.url}/tree?sample=adult"), ANSWERS["Tree"])
            row("A link to the tree: cold server, empty browser cache", f"{cold:.1f} s")
            for link, told in ("tree?step=1", "Step {} of"), ("boosting?round=1", "Round {} asks"):
                page.goto(f"{server.url}/{link}&sample=adult")
                settle(page)
                waits = [_wait(page, lambda: _press(page, "next"), told.format(n)) for n in range(2, 11)]
                row(f"Next {told.split()[0].lower()}, median of 9", f"{statistics.median(waits):.2f} s")

        with serving() as server, watching_memory(server.pid) as memory:
            pages = [
                visit(browser, f"{server.url}/?sample=adult&leaves={12 + n}&rounds={100 + n}")
                for n in range(5)
            ]
            for page in pages:
                _tour_every_tab(page)
            row("Server peak: five visitors with their own settings, every tab", f"{max(memory):.0f} MB")
            for page in pages:
                page.close()
        with (
            tempfile.TemporaryDirectory() as folder,
            serving() as server,
            watching_memory(server.pid) as memory,
        ):
            write_mixed_csv(path := Path(folder) / "mixed.csv", 20)
            page = visit(browser, server.url)
            upload = _wait(
                page, lambda: page.locator("input[type=file]").set_input_files(path), "about churn"
            )
            _tour_every_tab(page)
            row("A 20 MB upload: until its findings show", f"{upload:.1f} s")
            row("Server peak: that upload, every tab", f"{max(memory):.0f} MB")
