from unittest.mock import patch

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager


@pytest.fixture(scope="session", autouse=True)
def _no_search_for_components():
    """Each AppTest would otherwise read the metadata of every installed package."""
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        yield
