"""A column of percentages or money is shown, and typed, as its file writes it."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.notation import Notation
from infogain.data.phrases import as_typed
from infogain.explain.prediction import out_of_range
from infogain.models.saved.file import contents_of, file_bytes
from tests.ui.visitor import Visitor


def loans(rows=400):
    random = np.random.default_rng(0)
    debt = random.integers(50, 700, rows) / 10
    frame = pd.DataFrame({"debt": [f"{share}%" for share in debt]})
    frame["income"] = [f"£{1000 * amount:,}" for amount in random.integers(20, 90, rows)]
    return frame.assign(
        defaulted=np.where(random.random(rows) < np.where(debt > 40, 0.7, 0.1), "Yes", "No")
    ).to_csv(index=False)


@pytest.mark.parametrize(
    ("typed", "meant"), [("25", "25%"), (" 0,5", "0,5%"), ("25%", "25%"), ("", ""), ("x", "x")]
)
def test_a_bare_number_in_a_column_of_percentages_is_one(typed, meant):
    assert as_typed(Notation("number", percent=True), typed) == meant
    assert as_typed(Notation("number"), typed) == typed


@pytest.mark.parametrize(("amount", "is_doubted"), [("£21,700", False), ("$1,250", False), ("€1,799", True)])
def test_thousands_of_pounds_or_dollars_are_in_no_doubt(amount, is_doubted):
    notes = ig.read_table(io.BytesIO(f'price,y\n"{amount}",a\n"{amount}",b\n'.encode())).notes
    assert any("ambiguous" in note for note in notes) == is_doubted


@pytest.mark.parametrize(("amount", "value"), [("£21,700", 21_700), ("$1.250", 1250), ("€1,799", 1.799)])
def test_semicolons_do_not_make_pence_of_thousands_of_pounds(amount, value):
    table = ig.read_table(io.BytesIO(f"price;y\n{amount};a\n{amount};b\n".encode()))
    assert table.frame["price"].tolist() == [value] * 2


def test_a_saved_model_warns_of_a_value_far_beyond_its_deciles():
    tree = ig.grow_tree(ig.Dataset.from_table(ig.read_table(io.BytesIO(loans().encode())), "defaulted"))
    model, spreads, _ = contents_of(file_bytes(tree))
    rows = (pd.DataFrame({"debt": [debt], "income": [50_000]}) for debt in (0.69, 25.0))
    said = [out_of_range(model, model.cells_of(row), None, spreads) for row in rows]
    assert said[0] == []
    assert said[1][0].startswith("“debt” is 2500%, and most training rows run from")


@pytest.mark.slow
def test_the_pages_show_and_take_percentages():
    visitor = Visitor().upload(loans())
    assert "where debt is > 40.6%" in visitor.headline
    visitor.go("decide", **visitor.link, decide_tab="use").set("example debt", "25")
    assert visitor.widget("example debt").value == "25%"
    assert re.search(r"It meets rule \d+: debt [≤>] [\d.]+%", visitor.text)
    assert "In the file, its" not in visitor.text
    assert "values run from" not in visitor.text
    assert "“debt” is 95%, and the table’s values run from 5" in visitor.set("example debt", "95").text
    visitor.go("ranking").set("segment", ["debt"]).set("segment on debt_low", "30")
    assert "debt ≥ 30%" in visitor.text
    visitor.go("tree", tree_tab="node").set("threshold", "20")
    assert "debt ≤ 20%" in visitor.click("Force split").widget("node").options[1]


@pytest.mark.slow
def test_decide_names_its_model_and_offers_a_better_one_after_boosting():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(600, 5)).round(2), columns=list("abcde"))
    visitor = Visitor("decide").upload(frame.assign(price=frame.sum(axis=1).round(2)).to_csv(index=False))
    assert "The ranking is by the tree." in visitor.text
    link = visitor.link
    assert (
        "Gradient boosting predicts clearly better"
        in visitor.go("boosting", **link).go("decide", **link).text
    )
    assert "The ranking is by gradient boosting." in visitor.click("Use it here").text
    assert "clearly better" not in visitor.text
