"""The Entropy page's calculators keep their inputs, and say how they counted."""

import pytest

import infogain as ig
from infogain.information import distributions
from tests.ui.visitor import Visitor


def test_the_split_tool_has_gini(capsys):
    visitor = Visitor("entropy", tool="split").set("impurity", "gini")
    assert visitor.headline == "This split gains 0.232: the Gini falls from 0.498 to 0.265."
    assert all(figure in visitor.text for figure in ["0.49778", "0.14201", "0.35986", "0.26546", "0.23232"])
    exec(visitor.go("entropy", entropy_tab="python").app.code[0].value, {})
    assert list(map(float, capsys.readouterr().out.split())) == pytest.approx([0.26546, 0.23232], abs=5e-6)


@pytest.mark.parametrize(
    ("typed", "counts"),
    [("16/14", [16, 14]), ("16 : 14", [16, 14]), ("4/2/2", [4, 2, 2]), ("16/0", [16, 0]), ("16", [16])],
)
def test_counts_may_be_parted_by_slashes(typed, counts):
    assert list(distributions.from_counts(typed).counts) == counts


@pytest.mark.parametrize(
    ("typed", "advice"), [("4/13", "4, 13 for the counts"), ("0.3", "0.3, 0.7"), ("12/1, 4/13", "above 1")]
)
def test_what_could_be_misread_is_refused(typed, advice):
    with pytest.raises(ig.InputError, match=advice):
        distributions.from_counts(typed)


def test_a_message_is_read_in_any_plain_form_or_told_the_right_one():
    assert [distributions.message_in(typed, "AB") for typed in ("ABA", "A, B, A", "A B A")] == [
        list("ABA")
    ] * 3
    with pytest.raises(ig.InputError, match="such as “men, women”"):
        distributions.message_in("menwomen", ("men", "women"))


def test_an_edited_example_is_left_and_can_be_chosen_again():
    visitor = Visitor("entropy", example="mixed").set("counts", "3, 1")
    assert visitor.widget("example").value == "Your own"
    assert "women" not in str(visitor.figures)
    visitor.set("example", "16 men, 14 women: very impure")
    assert visitor.widget("counts").value == "16, 14"
    visitor = Visitor("entropy", tool="split", split="9|1;2|8").set("split_example", "16 and 14 people")
    assert "gains 0.381" in visitor.headline


def test_inputs_outlast_a_change_of_table_but_the_target_follows_it():
    visitor = Visitor("entropy", tool="split", split="9|1;2|8", impurity="gini")
    said = visitor.headline
    assert visitor.set("table", "Penguins").upload("a,y\n1,u\n2,v\n").headline == said
    assert visitor.set("tool", "distribution").headline.startswith("y has an entropy of 1.000")


def test_blanks_are_named_wherever_they_change_the_entropy():
    column = Visitor("entropy", sample="penguins", input="column", column="sex")
    assert "1.172 bits" in column.headline
    assert "Without them, as for a target, it has 1.000 bits" in column.text
    target = Visitor("entropy", sample="penguins", target="sex")
    assert "1.000 bits" in target.headline
    assert "11 rows where “sex” is blank" in target.text


def test_a_count_column_counts():
    visitor = Visitor("entropy").upload("a,n,y\np,16,u\nq,14,v\n")
    for kind in ("counts", "column"):
        assert "0.997 bits" in visitor.go("entropy", weight="n", counts_rows=1, input=kind).headline


@pytest.mark.parametrize("link", [{}, {"tool": "columns"}, {"input": "column"}])
def test_a_numeric_target_is_cut_into_bands(link):
    visitor = Visitor("entropy", sample="diamonds", **link)
    assert "bands" in visitor.text
    assert "price" in visitor.headline
