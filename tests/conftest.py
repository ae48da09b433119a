"""What all the tests share. Those marked `slow` run in `make test-all`, and not in `make test`."""

import gc
import os
from pathlib import Path
from unittest.mock import patch

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import local_script_runner

from infogain.cli.launcher import BUDGET_VARIABLE

BROWSER_TESTS = Path(__file__).parent / "ui" / "browser"
# `installed` builds the wheel.
SLOW_FIXTURES = {"browser", "installed", "mysql", "postgres", "spark"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow each test that needs a browser, a database server or the wheel."""
    for item in items:
        # A test that picks its server by a parameter names it only in its group.
        groups = [mark.args[0] for mark in item.iter_markers("xdist_group")]
        if BROWSER_TESTS in item.path.parents or SLOW_FIXTURES & {*item.fixturenames, *groups}:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Spares the garbage collector from going through every imported library again and again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has installed everything, so a test that skips there fails."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture
def one_shuffle(monkeypatch):
    """A small upload's tree is cross-validated once, for tests that do not look at its figure."""
    monkeypatch.setattr("infogain.analysis.study.judging.SHUFFLES", 1)


@pytest.fixture(scope="session", autouse=True)
def _no_search_for_components():
    """Each AppTest would otherwise read the metadata of every installed package."""
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_polling_for_a_page():
    """AppTest would otherwise interrupt a running page every millisecond, to ask whether it has ended."""
    poll = local_script_runner.require_widgets_deltas

    def wait(runner, timeout):
        runner._script_thread.join(timeout)
        poll(runner, 1)

    with patch.object(local_script_runner, "require_widgets_deltas", wait):
        yield


@pytest.fixture(scope="session", autouse=True)
def _ample_memory():
    """The budget would count all that the tests themselves hold."""
    with patch.dict("os.environ", {BUDGET_VARIABLE: "20000"}):
        yield
