"""The Download menu's slides and worksheet."""

import pytest

from tests.ui.test_keeping import PETS
from tests.ui.visitor import Visitor


def test_the_slides_are_those_of_the_page_with_its_settings_and_inputs():
    tree = Visitor("tree", sample="tennis", leaves=3).download("Download slides").decode()
    assert ("Step 1: Outlook splits" in tree, "Step 2" in tree) == (True, False)
    calculator = Visitor("entropy", counts="3, 1").download("Download slides").decode()
    assert "The entropy is 0.811 bits" in calculator


def test_the_menu_says_that_slides_hold_an_uploads_rows():
    visitor = Visitor()
    assert "rows of your table" not in visitor.text
    assert "rows of your table" in visitor.upload(PETS).text
    assert "rows of your table" not in visitor.set("slides", "The lesson").text


def test_a_seed_is_typed_and_taken_back():
    visitor = Visitor("entropy", sample="tennis").set("worksheet_seed", 12)
    assert "Worksheet: Play tennis, seed 12" in visitor.download("Download worksheet")
    assert "seed" not in visitor.set("worksheet_seed", None).download("Download worksheet")


@pytest.mark.slow
def test_a_large_table_gets_the_limit_and_no_worksheet():
    assert "up to 30 rows" in Visitor(sample="penguins").click("Download worksheet").errors


@pytest.mark.slow
def test_the_lesson_is_downloaded_from_any_page():
    visitor = Visitor("decide", sample="tennis").set("slides", "The lesson")
    assert '<option value="0">Bits and codes' in visitor.download("Download slides").decode()
