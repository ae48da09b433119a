from unittest.mock import patch

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager

from infogain.cli.launcher import BUDGET_VARIABLE


@pytest.fixture(scope="session", autouse=True)
def _no_search_for_components():
    """Each AppTest would otherwise read the metadata of every installed package."""
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        yield


@pytest.fixture(scope="session", autouse=True)
def _ample_memory():
    """The budget would count all that the tests themselves hold."""
    with patch.dict("os.environ", {BUDGET_VARIABLE: "20000"}):
        yield
