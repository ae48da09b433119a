"""The Change page: its controls, its links, and the report."""

import random

import pytest

from infogain.ui.widgets.text import literal
from tests.change.planted import two_periods
from tests.ui.test_robustness import act
from tests.ui.visitor import Visitor

ROWS = two_periods("mix", rows=1500, columns=8)


def test_the_sample_opens_on_its_story_and_a_bar_shows_its_counts():
    visitor = Visitor("change", sample="renewals")
    assert visitor.headline.startswith("The share of customers that left rose")
    for said in (
        "from Q1 2025 to Q2 2025",
        "contract is more often Monthly",
        "region is West and internet is Fibre",
    ):
        assert said in visitor.headline
    assert "Q3 2025 is not whole" in visitor.text
    assert "Q1 2025" in visitor.figures[1]["layout"]["xaxis"]["ticktext"]
    groups = visitor.click_on("waterfall", "1").app.table[0].value["Group"].tolist()
    assert groups == ["contract is Monthly", "contract is One year", "contract is Two years"]
    assert "within luck" in visitor.click_on("over time", "2024-Q4").headline
    assert (visitor.link["before"], visitor.link["after"]) == ("2024-Q3", "2024-Q4")
    assert Visitor("change", **visitor.link).headline == visitor.headline


@pytest.mark.slow
def test_typed_ranges_start_from_the_periods_and_a_wrong_one_leaves_an_answer():
    visitor = Visitor("change", sample="renewals").set("period", "Typed ranges")
    assert visitor.widget("before").value == "2025-Q1"
    assert "July 2025 is not whole" in visitor.set("after", "2025-07").text
    assert "“soon” is not one. Two others are compared instead." in visitor.set("after", "soon").text
    assert visitor.widget("after").value == "soon"
    assert visitor.figures


@pytest.mark.slow
def test_choosing_the_other_sides_value_swaps_them_and_a_reload_keeps_the_comparison():
    visitor = Visitor().upload(ROWS.to_csv(index=False)).go("change")
    assert "from A to B" in visitor.headline
    visitor.set("before", "B").set("explain_by", "plan")
    assert "from B to A" in visitor.headline
    assert "plan is more often" in visitor.headline
    stored = next(iter(visitor.to_store["tables"].values()))["record"]
    assert all(part in stored for part in ('"compare_by":"period"', '"before":"B"', '"explain_by":"plan"'))


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.slow
def test_two_files_open_as_one_table(is_open):
    first, second = (rows.drop(columns="period").to_csv(index=False) for _, rows in ROWS.groupby("period"))
    visitor = Visitor().upload(first, "spring.csv").go("change")
    if is_open:
        visitor.upload(second, "summer.csv").click(literal("Compare with “spring.csv”"))
    else:
        visitor.upload(second, "summer.csv", key="second_file")
    assert "from spring to summer" in visitor.headline
    assert "contract is more often Monthly" in visitor.headline


@pytest.mark.slow
@pytest.mark.parametrize("sample", ["renewals", "penguins"])
def test_a_random_walk_of_the_controls_leaves_a_link_to_the_same_page(sample):
    dice, visitor = random.Random(0), Visitor("change", sample=sample)
    for _ in range(15):
        act(visitor, "change", dice)
    assert Visitor("change", **visitor.link).markdown == visitor.markdown


@pytest.mark.slow
def test_an_experiment_whose_labels_do_not_name_the_control_asks_before_any_verdict():
    rows = two_periods("even in points", rows=1500, columns=8).rename(columns={"period": "variant"})
    visitor = (
        Visitor().upload(rows.to_csv(index=False)).go("change").set("before", "B").set("at_random", True)
    )
    assert visitor.headline == "Which value of “variant” is the control?"
    assert not visitor.figures
    assert "is the control" in visitor.go("decide", **visitor.link).text
    visitor.go("change", **visitor.link).set("before", "A")
    assert visitor.figures
    assert (visitor.widget("before").value, visitor.widget("after").value) == ("A", "B")


@pytest.mark.slow
def test_saving_says_that_the_file_holds_the_compared_values():
    link = {"compare_by": "job", "before": "skilled", "after": "unskilled resident"}
    visitor = Visitor("decide", sample="credit", decide_tab="use", use_on="save", **link)
    assert "The file holds “skilled” and “unskilled resident” of “job”" in visitor.text


@pytest.mark.slow
def test_a_range_of_percentages_is_shown_and_typed_in_percent():
    rows = "discount;y\n" + "".join(f"{n},5%;{'ab'[n % 2]}\n" for n in range(60))
    visitor = Visitor().upload(rows).go("change")
    assert (visitor.widget("before").value, visitor.widget("after").value) == ("..29.5%", "30.5%..")
    assert "10% to 20%: 50.0% of 10 rows" in visitor.set("before", "10..20").text
