"""The dashboard as a browser sees it: waits on Adult, and the server's memory."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.measure import header, row, watching_memory
from benchmarks.reading import write_mixed_csv
from scripts.browsing import LAUNCHER, chromium, go_to, serving, settle, visit

ANSWERS = {
    "Data": "relationship tells you most",
    "Entropy": "income has an entropy",
    "Ranking": "relationship tells you most",
    "Tree": "A tree of 12 leaves",
    "Boosting": "After 100 rounds",
    "Decide": "by score hold",
}
_AS_HOSTED = (*LAUNCHER, "--server.maxUploadSize", "50")
_FINISHED = """text => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMain]')?.textContent.includes(text)
    && document.querySelector('.chart:not([aria-busy])')"""


def _wait(page: Page, action: Callable[[], object], text: str) -> float:
    """Seconds from an action until the script has finished, `text` shows and a chart is there."""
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


def _visit_with(browser: Browser, url: str, path: Path) -> tuple[Page, bool]:
    """A new visitor uploads a file. Gives their page, and whether the file was taken."""
    page = visit(browser, url)
    page.locator("input[type=file]").set_input_files(path)
    refusal = page.get_by_text("short of memory")
    page.get_by_text("about churn").or_(refusal).first.wait_for(timeout=300_000)
    settle(page)
    return page, not refusal.count()


def _memory_comes_back(browser: Browser, path: Path) -> None:
    with serving(_AS_HOSTED) as server, watching_memory(server.pid) as samples:
        visit(browser, f"{server.url}/?sample=credit").close()
        row("A server that has shown a sample", f"{samples[-1]:.0f} MB")
        for _ in range(5):
            _visit_with(browser, server.url, path)[0].close()
        row("Five 20 MB uploads, each tab closed in turn: peak", f"{max(samples):.0f} MB")
        row("As the last tab closes", f"{samples[-1]:.0f} MB")
        time.sleep(80)
        row("80 seconds later", f"{samples[-1]:.0f} MB")


def _budget_holds(browser: Browser, path: Path, megabytes: int) -> None:
    with serving(_AS_HOSTED) as server, watching_memory(server.pid) as samples:
        pages, is_taken = [], True
        while is_taken and len(pages) < 20:
            page, is_taken = _visit_with(browser, server.url, path)
            pages.append(page)
        for title in ANSWERS:
            for page in pages[:2]:  # Both at once.
                page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
            for page in pages[:2]:
                settle(page, seconds=600)  # Their jobs take turns.
        about = f"Visitors who stay, with {megabytes} MB each"
        row(f"{about}: taken before one is refused", len(pages) - (not is_taken))
        row("Peak, with two of them opening every page at once", f"{max(samples):.0f} MB")
        for page in pages:
            page.close()


def memory() -> None:
    header("The server's memory, as hosted", "Measured")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "mixed.csv"
        write_mixed_csv(path, 20)
        _memory_comes_back(browser, path)
        for megabytes in 20, 45:
            write_mixed_csv(path, megabytes)
            _budget_holds(browser, path, megabytes)
