"""The points card and By group on Decide."""

import io
from zipfile import ZipFile

import pytest

from tests.analysis.test_by_group import people
from tests.ui.visitor import Visitor


def test_the_card_is_shown_with_its_files():
    visitor = Visitor("decide", sample="credit", model="card")
    assert visitor.app.tabs[0].label == "Card"
    assert len(visitor.app.tabs) == 5
    assert "to act on a total of" in visitor.text
    assert "Points card: class" in visitor.download("Page to print")
    assert "xl/worksheets/sheet4.xml" in ZipFile(io.BytesIO(visitor.download("Excel sheet"))).namelist()


def test_a_sensitive_column_is_named_on_the_page_and_the_printout_and_can_be_left_out():
    visitor = Visitor().upload(people(600).drop(columns=["w", "spend"]).to_csv(index=False))
    visitor.go("decide", **visitor.link | {"model": "card"})
    assert "“sex”, which looks like sex" in visitor.text
    assert "This card gives points for “sex”" in visitor.download("Page to print")
    assert (
        "gives points for “sex”"
        in ZipFile(io.BytesIO(visitor.download("Excel sheet"))).read("xl/worksheets/sheet1.xml").decode()
    )
    visitor.click("See it by group")
    assert visitor.widget("by_group").value == "sex"
    assert "The model uses “sex”" in visitor.text
    visitor.click("Leave out sex")
    assert "looks like sex" not in visitor.text
    assert "The model uses" not in visitor.text
    assert "fair or lawful" in visitor.text


@pytest.mark.slow
def test_a_card_is_used_on_one_row_saved_and_opened_again():
    visitor = Visitor("decide", sample="credit", model="card", decide_tab="use")
    assert "Total" in visitor.app.table[0].value["Column"].tolist()
    saved = visitor.go("decide", decide_tab="use", use_on="save").download("Save model and choices")
    again = Visitor().upload(saved, "card.json").go("decide", saved_tab="model")
    assert "double the odds" in again.text


@pytest.mark.slow
def test_a_target_that_has_no_card_says_why():
    visitor = Visitor("decide", sample="penguins", model="card", counts_of="groups", by_group="sex")
    assert "has 3 classes" in visitor.widget("model").help
    assert "fair or lawful" in visitor.text
