import os
import subprocess
import sys
import sysconfig
import venv

import pytest
from playwright.sync_api import expect

from scripts import browsing

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    if not browsing.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with browsing.serving() as running:
        yield running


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


@pytest.fixture
def visit(browser, server):
    pages = []

    def opened(link, *size, **context):
        pages.append(browsing.visit(browser, link if "://" in link else server.url + link, *size, **context))
        return pages[-1]

    yield opened
    exceptions = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.close()
    assert not exceptions
