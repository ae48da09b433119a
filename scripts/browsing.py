"""Serve the dashboard and open it in headless Chromium, for the tests, the benchmark and the screenshots."""

import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
LAUNCHER = (sys.executable, "-m", "infogain.cli")
AS_HOSTED = (sys.executable, "-m", "streamlit", "run", "streamlit_app.py", "--server.address", "127.0.0.1")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true], .st-key-unseen input')
    && !document.querySelector('.chart[aria-busy]')"""


class Server(NamedTuple):
    url: str
    pid: int
    port: int


@contextmanager
def serving(command: Sequence[str] = LAUNCHER, folder: Path = ROOT, port: int = 0) -> Iterator[Server]:
    """A cold server on this computer, by default on a free port."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    flags = ["--server.port", str(port), "--server.headless", "true", "--logger.level", "warning"]
    with subprocess.Popen([*command, *flags], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as caller:
                    if caller.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            else:
                raise RuntimeError(f"The server stopped with status {process.returncode}.")
            yield Server(f"http://127.0.0.1:{port}", process.pid, port)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE) as browser,
    ):
        yield browser


def settle(page: Page, seconds: float = 120) -> None:
    """Wait until the script has run and its charts are drawn."""
    for _ in range(2):
        page.wait_for_timeout(350)
        page.wait_for_function(_IDLE, timeout=1000 * seconds)


def visit(browser: Browser, url: str, width: int = 1366, height: int = 768, **context: Any) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height}, **context)
    page.goto(url)
    settle(page)
    return page


def go_to(page: Page, title: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    settle(page)


def headline(page: Page) -> Locator:
    return page.locator("[data-testid=stMain] h3").first


def press(page: Page, label: str) -> None:
    page.get_by_role("button", name=label).first.click()
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    """The option is typed, since a long list draws only the options in view."""
    box = page.get_by_role("combobox", name=label, exact=True)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def upload(page: Page, name: str, content: bytes) -> None:
    """Hand the sidebar a file, and wait until it is the table in use."""
    file: Any = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(file)
    table = page.get_by_role("combobox", name="Table", exact=True).first
    expect(table).to_have_value(re.compile(f"File: {re.escape(name)}"), timeout=120_000)
    settle(page)
