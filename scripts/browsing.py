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

from playwright.sync_api import Browser, BrowserContext, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# Chromium without its windows, which takes less of the processor.
HEADLESS_SHELL = shutil.which("chromium-headless-shell")
LAUNCHER = (sys.executable, "-m", "infogain.cli")
AS_HOSTED = (sys.executable, "-m", "streamlit", "run", "streamlit_app.py", "--server.address", "127.0.0.1")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_IDLE = Path(__file__).with_name("idle.js")
# Twice in a row, since one piece of work may start the next a moment after it ends.
_STAYS_IDLE = "() => (window.idleChecks = isIdle() ? window.idleChecks + 1 : 0) > 1"


class Server(NamedTuple):
    url: str
    pid: int
    port: int


@contextmanager
def serving(command: Sequence[str] = LAUNCHER, folder: Path = ROOT, port: int = 0) -> Iterator[Server]:
    """Run a fresh server on this computer, by default on a free port."""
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
def chromium(program: str | None = CHROMIUM, *flags: str) -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=[*_OFFLINE, *flags]) as browser,
    ):
        yield browser


def new_page(owner: Browser | BrowserContext, **context: Any) -> Page:
    """A page on which `settle` can be used."""
    page = owner.new_page(**context)
    page.add_init_script(path=_IDLE)
    return page


def settle(page: Page, seconds: float = 120) -> None:
    """Wait until the server has answered all that was done on the page, and the charts are drawn."""
    page.evaluate("window.idleChecks = 0")
    page.wait_for_function(_STAYS_IDLE, polling=50, timeout=1000 * seconds)


def visit(browser: Browser, url: str, width: int = 1366, height: int = 768, **context: Any) -> Page:
    """Open `url` in a window of its own, and wait until it has settled."""
    page = new_page(browser, viewport={"width": width, "height": height}, **context)
    page.goto(url)
    settle(page)
    return page


def open_link(page: Page, link: str) -> None:
    """Follow a link as the browser's Forward does, which is far cheaper than loading the app again."""
    page.evaluate(
        "link => { history.pushState({}, '', link); dispatchEvent(new PopStateEvent('popstate')); }", link
    )
    settle(page)


def go_to(page: Page, title: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    settle(page)


def headline(page: Page) -> Locator:
    return page.locator("[data-testid=stMain] h3").first


def press(page: Page, label: str) -> None:
    page.get_by_role("button", name=label).first.click()
    settle(page)


def in_download_menu(page: Page, label: str) -> Locator:
    """A button of the Download menu, which is opened if it is closed."""
    if not (button := page.get_by_role("button", name=label)).is_visible():
        page.get_by_test_id("stSidebar").get_by_test_id("stPopoverButton").filter(has_text="Download").click()
    return button


def choose(page: Page, label: str, option: str) -> None:
    """Pick an option of a drop-down list. It is typed, since a long list draws only the options in view."""
    box = page.get_by_role("combobox", name=label, exact=True)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def upload(page: Page, name: str, content: bytes, answers: bool = True) -> None:
    """Make a file the table in use. If the page asks what to explain, it `answers` with the likeliest."""
    file: Any = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(file)
    table = page.get_by_role("combobox", name="Table", exact=True).first
    expect(table).to_have_value(re.compile(f"File: {re.escape(name)}"), timeout=120_000)
    settle(page)
    if answers and (offered := page.locator("[class*=st-key-explain-] button")).count():
        offered.first.click()
        settle(page)
