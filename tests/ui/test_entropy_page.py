"""The Entropy page's calculators keep their inputs, and say how they counted."""

import pytest

import infogain as ig
from infogain.information import distributions
from tests.tables import ROOT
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


def test_two_columns_takes_a_number_with_few_values_as_it_would_words():
    visitor = Visitor("entropy", tool="columns").upload((ROOT / "tests/cases/homework.csv").read_bytes())
    assert visitor.set("given", "Year").headline == (
        "Knowing Year gains 0.571 bits: the entropy of Pass falls from 0.971 to 0.400."
    )
    assert visitor.widget("grouping").options == ["One by one", "At one threshold"]
    assert "H(Y | X = 8)" in visitor.set("given", "Hours").set("grouping", "values").text


def test_two_columns_groups_numbers_its_own_way():
    visitor = Visitor("ranking", sample="penguins").set("numeric", "threshold")
    visitor.go("entropy", **visitor.link, tool="columns")
    assert "flipper_length_mm gains 0.896" in visitor.headline
    assert Visitor("entropy", **visitor.link).headline == visitor.headline
    assert "gains 0.797" in visitor.set("grouping", "threshold").headline
    visitor.set("grouping", "values").go("ranking", **visitor.link)
    assert visitor.widget("numeric").value == "threshold"


def test_a_link_that_cut_at_one_threshold_still_does_and_has_a_way_back():
    visitor = Visitor("entropy", sample="penguins", tool="columns", numeric="threshold")
    assert "flipper_length_mm gains 0.797" in visitor.headline
    assert "flipper_length_mm gains 0.896" in visitor.set("grouping", "intervals").headline


@pytest.mark.parametrize("tool", ["distribution", "coding"])
def test_probabilities_that_fall_short_of_one_are_said_to_be_scaled(tool):
    visitor = Visitor("entropy", tool=tool, counts="1/2, 1/4, 1/8")
    assert "These sum to 0.875, so they were scaled to sum to 1." in visitor.text
    assert "scaled" not in visitor.set("counts", "½, ¼, ⅛, ⅛").text


def test_a_fraction_may_be_one_character():
    assert list(distributions.from_counts("½ ¼ 1⁄8 12½% 1½").counts) == [0.5, 0.25, 0.125, 0.125, 1.5]
    with pytest.raises(ig.InputError, match="one probability"):
        distributions.from_counts("⅓")


def test_capitals_matter_in_a_message_only_where_they_tell_symbols_apart():
    assert distributions.message_in("abcd", "ABCD") == list("ABCD")
    assert distributions.message_in("Men, WOMEN", ("men", "women")) == ["men", "women"]
    assert distributions.message_in("aAb", "AaB") == list("aAB")
