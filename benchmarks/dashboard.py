"""The dashboard as a browser sees it: waits on Adult."""

import statistics
import time
from collections.abc import Callable

from playwright.sync_api import Browser, Page

from benchmarks.measure import header, row
from scripts.browsing import chromium, go_to, new_page, serving, settle, visit

ANSWERS = {
    "Data": "relationship tells you most",
    "Entropy": "income has an entropy",
    "Ranking": "relationship tells you most",
    "Tree": "a tree of 12 leaves",
    "Boosting": "After 100 rounds",
    "Decide": "ranked highest",
}
_FINISHED = """text => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMain]')?.textContent.includes(text)
    && document.querySelector('.chart:not([aria-busy])') && location.search.includes('sample=adult')"""


def _wait(page: Page, action: Callable[[], object], text: str) -> float:
    """Seconds from an action until the script has finished on Adult, `text` shows and a chart is there."""
    start = time.perf_counter()
    action()
    page.wait_for_function(_FINISHED, arg=text, polling=10, timeout=120_000)
    seconds = time.perf_counter() - start
    settle(page)
    return seconds


def _first_answer(page: Page, title: str) -> float:
    go_to(page, title)
    page.get_by_role("combobox", name="Table", exact=True).click()
    option = page.get_by_role("option", name="Adult income")
    option.hover()
    return _wait(page, option.click, ANSWERS[title])


def _cold_link(browser: Browser) -> float:
    with serving() as server, new_page(browser) as page:
        page.wait_for_timeout(2000)  # Chromium spends over a second on a new window of its own.
        return _wait(page, lambda: page.goto(f"{server.url}/tree?sample=adult"), ANSWERS["Tree"])


def dashboard() -> None:
    header("In the dashboard, on Adult", "Measured")
    with chromium() as browser:
        for title in ANSWERS:
            with serving() as server, visit(browser, server.url) as page:
                row(f"{title}: first answer, nothing cached", f"{_first_answer(page, title):.1f} s")
        cold = statistics.median(_cold_link(browser) for _ in range(5))
        row("A link to the tree: cold server, empty browser cache, median of 5", f"{cold:.1f} s")
