"""The hosted server's memory: that it comes back, and that no crowd or table takes it past its budget."""

import re
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Locator, Page

from benchmarks.dashboard import ANSWERS
from benchmarks.measure import MB, header, row, watching_memory
from benchmarks.reading import write_mixed_csv
from infogain.export.workbook import xlsx_bytes
from scripts.browsing import AS_HOSTED, choose, chromium, press, serving, settle, visit

_PATIENCE = 900  # Seconds, since jobs on large tables take turns.


def _write_digits(path: Path, rows: int, columns: int, classes: int = 2) -> None:
    """Write a CSV file of single digits, which has the most cells for its size."""
    random = np.random.default_rng(0)
    cells = random.integers(0, 10, (rows, columns), dtype=np.int8)
    share = (cells[:, 0] + cells[:, 1] + 6 * random.random(rows)) / 24
    labels = np.array([f"c{number}" for number in range(classes)])[(share * classes).astype(int)]
    pd.DataFrame(cells).add_prefix("x").assign(target=labels).to_csv(path, index=False)


def _write_workbook(path: Path, csv_megabytes: int) -> None:
    write_mixed_csv(path, csv_megabytes)
    path.write_bytes(xlsx_bytes([pd.read_csv(path, parse_dates=["day"])]))


def _write_parquet(path: Path, csv_megabytes: int) -> None:
    write_mixed_csv(path, csv_megabytes)
    pd.read_csv(path, parse_dates=["day"]).to_parquet(path)


# A lone visitor opens every view of each, scores a file of the same size, and downloads it.
TO_SCORE: dict[str, Callable[[Path], None]] = {
    "20 MB of CSV": partial(write_mixed_csv, megabytes=20),
    "A workbook of 128,000 × 11": partial(_write_workbook, csv_megabytes=10),
    "Parquet, 256,000 × 11": partial(_write_parquet, csv_megabytes=20),
}
TABLES: dict[str, Callable[[Path], None]] = {
    "20 MB of mixed columns": partial(write_mixed_csv, megabytes=20),
    "45 MB of mixed columns": partial(write_mixed_csv, megabytes=45),
    "1,200,000 × 3 digits": partial(_write_digits, rows=1_200_000, columns=3),
    "7,000 × 1,000 digits": partial(_write_digits, rows=7_000, columns=1_000),
    "200,000 × 10 digits, 40 classes": partial(_write_digits, rows=200_000, columns=10, classes=40),
    "49 MB of digits": partial(_write_digits, rows=480_000, columns=49),
}


@contextmanager
def hosted() -> Iterator[tuple[str, list[float]]]:
    with serving(AS_HOSTED) as server, watching_memory(server.pid) as samples:
        yield server.url, samples


def decimal(sample: float) -> str:
    """A memory sample as text, in the budget's MB of 1,000,000 bytes."""
    return f"{sample * MB / 10**6:.0f} MB"


def is_refused(page: Page) -> bool:
    return page.get_by_text("run infogain on your own computer").count() > 0


def hand_over(page: Page, path: Path) -> Page:
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
    return page


def is_taken(page: Page) -> bool:
    answer = page.get_by_text(re.compile("about churn|about target|run infogain on your own computer"))
    answer.first.wait_for(timeout=1000 * _PATIENCE)
    settle(page, _PATIENCE)
    return not is_refused(page)


def _open(title: str, pages: list[Page]) -> None:
    """Open this page for all the visitors at once."""
    for page in pages:
        page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    for page in pages:
        settle(page, _PATIENCE)


def every_view(page: Page) -> Iterator[str]:
    """Open each page and tab, and press each download there. Yields after each."""

    def downloads(where: Locator) -> Iterator[str]:
        for button in where.locator("[class*=st-key-download-] button:enabled:visible").all():
            if button.count() and (label := button.inner_text().split("\n")[-1]) not in pressed:
                pressed.add(label)
                button.click()
                settle(page, _PATIENCE)
                yield label

    pressed: set[str] = set()
    for title in ANSWERS:
        _open(title, [page])
        yield title
        for tab in page.get_by_role("tab").all():
            if tab.count():
                tab.click()
                settle(page, _PATIENCE)
                yield f"{title}'s tab"
                yield from downloads(page.get_by_test_id("stMain"))
    yield from downloads(page.get_by_test_id("stSidebar"))


def _comes_back(browser: Browser, path: Path) -> None:
    with hosted() as (url, samples):
        visit(browser, f"{url}/?sample=credit").close()
        row("A server that has shown a sample", decimal(samples[-1]), "")
        taken = 0
        for _ in range(5):
            with hand_over(visit(browser, url), path) as page:
                taken += is_taken(page)
        row("Five 20 MB uploads, each tab closed in turn", decimal(max(samples)), f"{taken} taken")
        time.sleep(80)
        row("80 seconds after the last", decimal(samples[-1]), "")


def _crowd(browser: Browser, path: Path, about: str) -> None:
    with hosted() as (url, samples):
        pages = [visit(browser, url)]
        while is_taken(hand_over(pages[-1], path)):
            pages.append(visit(browser, url))
        refusals = 0
        for title in ANSWERS:
            _open(title, pages[:-1][:2])
            refusals += sum(map(is_refused, pages[:-1]))
        outcome = f"{len(pages) - 1} taken, {refusals} pages refused"
        row(f"Visitors stay with {about} each, and two open every page", decimal(max(samples)), outcome)
        for page in pages:
            page.close()


def _rush(browser: Browser, path: Path, about: str) -> None:
    with hosted() as (url, samples):
        pages = [visit(browser, url) for _ in range(6)]
        taken = sum(map(is_taken, [hand_over(page, path) for page in pages]))
        row(f"Six visitors upload {about} at once", decimal(max(samples)), f"{taken} taken")
        for page in pages:
            page.close()


def _alone(browser: Browser, path: Path, about: str) -> None:
    with hosted() as (url, samples), hand_over(visit(browser, url), path) as page:
        refused = [is_refused(page) for _ in every_view(page)] if is_taken(page) else []
        outcome = f"{sum(refused)} of {len(refused)} views refused" if refused else "The file is refused"
        row(f"Every tab and download, on {about}", decimal(max(samples)), outcome)


def _score(page: Page, path: Path) -> Iterator[str]:
    """Score a file on Decide, and press its downloads. Yields what came of each step."""
    _open("Decide", [page])
    page.get_by_role("tab", name="Use").click()
    settle(page, _PATIENCE)
    page.get_by_test_id("stMain").get_by_text("A file", exact=True).click()
    settle(page, _PATIENCE)
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(path)
    page.get_by_text(re.compile(r"Scored [\d,]+ rows|not (be )?scored")).wait_for(timeout=1000 * _PATIENCE)
    settle(page, _PATIENCE)
    yield "scoring refused" if is_refused(page) else "scored"
    for label in "Download with predictions", "As Excel":
        if (button := page.get_by_role("button", name=label)).count() and button.first.is_enabled():
            press(page, label)
            yield f"“{label}” {'refused' if is_refused(page) else 'given'}"
    choose(page, "Model", "Gradient boosting")  # Its reasons are the longest.
    if not is_refused(page):
        press(page, "Download with predictions")
    yield f"with gradient boosting {'refused' if is_refused(page) else 'too'}"


def _alone_and_scoring(browser: Browser, path: Path, about: str) -> None:
    with hosted() as (url, samples), hand_over(visit(browser, url), path) as page:
        assert is_taken(page), f"{about} was refused."
        refused = [is_refused(page) for _ in every_view(page)]
        peak, start = decimal(max(samples)), len(samples)
        outcome = ", ".join([f"{sum(refused)} of {len(refused)} views refused", *_score(page, path)])
        row(about, f"{path.stat().st_size / 10**6:.1f} MB", peak, decimal(max(samples[start:])), outcome)


def scoring(names: Iterable[str] = TO_SCORE) -> None:
    header("One visitor, as hosted", "File", "Peak over every view", "Peak while scoring", "Outcome")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for about in names:
            TO_SCORE[about](path := Path(folder) / "table")
            _alone_and_scoring(browser, path, about)


def memory() -> None:
    scoring()
    print()
    header("As hosted, with a budget of 690 MB", "Peak", "Outcome")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        paths = {about: Path(folder) / f"{number}.csv" for number, about in enumerate(TABLES)}
        for about, write in TABLES.items():
            write(paths[about])
        medium, large, *_ = paths
        _comes_back(browser, paths[medium])
        _crowd(browser, paths[medium], medium)
        _crowd(browser, paths[large], large)
        _rush(browser, paths[large], large)
        for about, path in paths.items():
            _alone(browser, path, about)
