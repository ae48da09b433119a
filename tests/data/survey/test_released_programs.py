"""A program that names a survey's column gets what it got before scales, ticks and words were known."""

import pytest

import infogain as ig
from tests.surveys import COMMENTS, OVERALL, PROBLEMS, SURVEY

VALUE = "The product is good value"


@pytest.mark.parametrize(
    ("column", "label", "gain", "rows", "groups", "gain_of_value"),
    [
        (PROBLEMS, "Rude staff;Wrong size", 0.333924, 6, 50, 0.351355),
        (COMMENTS, "Delivery driver was friendly.", 0.910154, 17, 50, 0.259672),
        ("Age", "65+", 0.009429, 231, 5, 0.122886),
    ],
)
def test_the_column_can_still_be_named(column, label, gain, rows, groups, gain_of_value):
    table = ig.read_table(SURVEY)
    data = ig.Dataset.from_table(table, OVERALL, [VALUE, column])
    assert ig.rank(data).set_index("attribute").loc[column, "gain"] == pytest.approx(gain, abs=1e-6)
    assert data.where(column, label).n_rows == rows
    assert len(ig.breakdown(data, column)) == groups
    allowed = ig.rank(data, given=[column]).set_index("attribute")
    assert allowed.loc[VALUE, "gain"] == pytest.approx(gain_of_value, abs=1e-6)
    forced = ig.steer(ig.grow_tree(data, max_depth=1), ig.Edit("split", (), column))
    alone = ig.grow_tree(data.keep([column]), max_depth=1)
    assert [forced.steps[0].gain, alone.steps[0].gain] == pytest.approx([gain, gain], abs=1e-6)
    assert (forced.predict(table.frame) == alone.predict(table.frame)).all()
