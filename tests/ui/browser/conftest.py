import os
import socket
import subprocess
import sys
import sysconfig
import venv

import pytest
from playwright.sync_api import expect

from scripts import browsing

expect.set_options(timeout=60_000)
FRUGAL = [
    "--process-per-site",  # A second tab finds the scripts compiled.
    # Keep compiled scripts, collect garbage seldom, and do not optimise code that runs for only seconds.
    "--js-flags=--no-flush-bytecode --min-semi-space-size=64 --no-turbofan --no-maglev",
]


@pytest.fixture(scope="session")
def browser():
    if not (program := browsing.HEADLESS_SHELL or browsing.CHROMIUM):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with browsing.chromium(program, *FRUGAL) as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with browsing.serving() as running:
        yield running


@pytest.fixture(scope="session")
def port():
    """One port for all the servers that tests start for themselves, since scripts are cached by address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The folder of programs in an environment that has the built wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-w", "-o", folder, browsing.ROOT], check=True
    )
    venv.create(folder / "env")
    programs, (wheel,) = folder / "env" / "bin", folder.glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-deps", wheel],
        check=True,
    )
    # The dependencies are borrowed by path, which does not bring the checkout with them.
    (packages,) = (folder / "env" / "lib").glob("*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return programs


@pytest.fixture(scope="session")
def spare_pages():
    """Tabs that earlier tests have used. They load the app in a third of the time, having compiled it."""
    return []


def wipe(page, devtools, *origins):
    """Leave a tab with no storage and no history, on a page of the same site so that it keeps its process."""
    for tab in page.context.pages[1:]:
        tab.close()
    page.mouse.move(0, 0)
    page.goto(f"{origins[0]}/_stcore/health")
    page.evaluate("sessionStorage.clear()")
    for origin in origins:
        devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    devtools.send("Page.resetNavigationHistory")
    devtools.detach()


@pytest.fixture
def visit(browser, server, port, spare_pages):
    """Opens a link as a new visitor. `devtools` are commands that hold for the tab until the test ends."""
    pages, sessions = [], []

    def opened(link, width=1366, height=768, devtools=None):
        clipboard = ["clipboard-read", "clipboard-write"]
        page = (
            spare_pages.pop()
            if spare_pages
            else browsing.new_page(browser.new_context(permissions=clipboard))
        )
        pages.append(page)
        sessions.append(page.context.new_cdp_session(page))
        for command in (devtools or {}).items():
            sessions[-1].send(*command)
        page.set_viewport_size({"width": width, "height": height})
        page.goto(link if "://" in link else server.url + link)
        browsing.settle(page)
        return page

    yield opened
    exceptions = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page, session in zip(pages[::-1], sessions[::-1], strict=True):
        wipe(page, session, server.url, f"http://127.0.0.1:{port}")
        spare_pages.append(page)
    assert not exceptions
