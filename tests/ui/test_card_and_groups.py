"""The points card and By group on Decide."""

import io
import re
from zipfile import ZipFile

import pytest

from tests.analysis.test_by_group import people
from tests.ui.visitor import Visitor


def test_the_card_is_shown_with_its_files():
    visitor = Visitor("decide", sample="credit", model="card")
    assert visitor.app.tabs[0].label == "Card"
    assert len(visitor.app.tabs) == 5
    assert re.search(r"cut-off is a total of \d+ or more, which takes about 20% of the rows", visitor.text)
    page = visitor.download("Page to print")
    assert "Points card: class" in page
    assert re.search(r"Fitted on [\d,]+ rows of “.+”\. On rows that it was not fitted on, .* 0\.7\d\.", page)
    assert "xl/worksheets/sheet4.xml" in ZipFile(io.BytesIO(visitor.download("Excel sheet"))).namelist()


def test_a_sensitive_column_is_named_on_the_page_and_the_printout_and_can_be_left_out():
    visitor = Visitor().upload(people(600).drop(columns=["w", "spend"]).to_csv(index=False))
    visitor.go("decide", **visitor.link | {"model": "card"})
    assert "This list rests partly on “sex”." in visitor.text
    assert "This card gives points for “sex”" in visitor.download("Page to print")
    assert (
        "gives points for “sex”"
        in ZipFile(io.BytesIO(visitor.download("Excel sheet"))).read("xl/worksheets/sheet1.xml").decode()
    )
    visitor.click("See it by group")
    assert visitor.widget("by_group").value == "sex"
    assert "The model uses “sex”" in visitor.text
    visitor.click("Leave out sex")
    assert "rests partly on" not in visitor.text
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


def test_compare_says_that_the_model_it_offers_uses_a_sensitive_column():
    frame = people(1500).drop(columns=["w", "spend", "age"]).rename(columns={"sex": "Gender"})
    visitor = Visitor().upload(frame.to_csv(index=False))
    visitor.go("decide", **visitor.link | {"model": "stump", "decide_tab": "compare"})
    assert "uses “Gender”, which seems to record sex." in visitor.text


@pytest.mark.parametrize("event", ["bad", "good"])
def test_a_cards_cutoff_is_typed_in_points_and_travels_in_the_link(event):
    visitor = Visitor("decide", sample="credit", model="card", event=event, list_by="cutoff")
    for total in (0, 40, 41):
        assert f"those with {total} points or more." in visitor.set("cutoff total", total).text
    assert Visitor("decide", **visitor.link).widget("cutoff total").value == 41
    assert re.search(
        r"recommended cut-off is \d+ points or more,",
        visitor.go("decide", **visitor.link, decide_tab="profit").text,
    )
