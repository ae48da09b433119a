"""An export with semicolons, decimal commas, euros and title rows, from its upload to a scored file."""

import csv
import io
import re

import numpy as np
import pytest

from tests.ui.visitor import Visitor

pytestmark = pytest.mark.usefixtures("one_shuffle")

ROWS = 400


def export(with_target=True):
    """Later customers pay more, and those who pay more leave. The fourth has no outcome."""
    random = np.random.default_rng(0)
    lines = [["Nr", "Gebühr", "Beginn", "plan", "churn"]]
    for row in range(ROWS):
        fee = 10 + row / 8 + 20 * random.random()
        churn = "" if row == 3 else "Yes" if random.random() < (fee - 10) / 90 else "No"
        day = f"{13 + row % 15}.{1 + row // 40:02}.2024"
        lines.append([f"{row:05}", f"{fee:.2f} €".replace(".", ","), day, "ab"[row % 2], churn])
    body = "".join(";".join(line if with_target else line[:-1]) + "\n" for line in lines)
    return f"Kundenexport Müller\n\n{body}".encode("cp1252")


def opened(page="decide", **link):
    return Visitor().upload(export(), "kunden.csv").go(page, cross_validate=0, leaves=4, **link)


def lines_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";"))


def decision_of(visitor):
    state = visitor.app.session_state["visit"]
    return state.workspaces[state.table].analysis.decision


@pytest.mark.slow
def test_a_decimal_field_takes_the_files_notation_and_refuses_the_rest():
    visitor = opened(decide_tab="profit").set("value", "1.250")
    assert "Read as 1250." in visitor.text
    assert decision_of(visitor.set("cost", "12,50 €")).cost == 12.5
    assert "“12,5,0” is not a number" in visitor.set("cost", "12,5,0").errors
    assert (decision_of(visitor).cost, visitor.widget("cost").value) == (12.5, "12,5,0")
    assert decision_of(visitor.set("list_by", "cutoff").set("cutoff", "0,35")).cutoff == 0.35


def test_a_decimal_setting_takes_a_comma_within_its_range():
    visitor = Visitor("tree").set("min_gain", "0,05")
    assert visitor.link["min_gain"] == "0.05"
    assert "“-0,5”" in visitor.set("min_gain", "-0,5").errors


@pytest.mark.slow
def test_a_target_comes_back_with_what_was_chosen_for_it():
    visitor = opened(decide_tab="profit").set("event", "No").set("value", "80").set("cost", "7")
    chosen = decision_of(visitor.set("list_by", "cutoff").set("cutoff", "0,6"))
    assert decision_of(visitor.set("target", "Gebühr")).value is None
    visitor.set("value", "3")
    assert decision_of(visitor.set("target_as", "classes")).value is None
    assert decision_of(visitor.set("target_as", "number")).value == 3
    assert decision_of(visitor.set("target", "churn")) == chosen
    assert visitor.widget("event").value == "No"


def test_another_class_of_interest_says_what_it_cleared():
    visitor = Visitor("decide", sample="credit", cutoff=0.3, cost=2).set("event", "good")
    assert (decision_of(visitor).cutoff, decision_of(visitor).cost) == (None, None)
    assert "the cut-off and the cost of an action" in visitor.app.toast[0].value
    assert not visitor.set("event", "bad").app.toast


def test_downloads_are_written_as_the_file_was():
    visitor = opened(decide_tab="segments").set("list_of", "Whole table")
    own = [line.split(";") for line in export().decode("cp1252").splitlines()]
    called = lines_of(visitor.download("Download call list"))
    for lines in called, lines_of(visitor.download("Download its rows")):
        assert len(lines) > 1
        assert [line for line in lines if line[:5] not in own] == []
    assert re.fullmatch(r"0,\d+", called[1][called[0].index("score")])
    assert len(lines_of(visitor.go("tree", tree_tab="rules").download("Download rules"))[0]) > 3


@pytest.mark.slow
def test_the_report_states_how_the_file_was_read_and_gives_no_orders():
    visitor = opened()
    assert not visitor.app.sidebar.warning
    report = visitor.download("Download report")
    assert "(cp1252).</li>" in report
    assert "Set the encoding" not in report


@pytest.mark.slow
def test_next_months_file_is_scored_by_its_table_and_stays_through_changes():
    visitor = opened("data").upload(export(with_target=False), "next.csv")
    assert "it has the columns of “kunden.csv”, but not “churn”" in visitor.text
    label = next(button.label for button in visitor.app.button if "Score it with" in button.label)
    assert f"Scored {ROWS} rows of “next.csv”" in visitor.click(label).text
    assert "“P(Yes)” is the call list’s “score”" in visitor.text
    visitor.go("decide", **visitor.link).set("model", "One split").set("target", "plan").set(
        "target", "churn"
    )
    assert "Holding “next.csv”" in visitor.text
    assert "rows of “next.csv”" not in visitor.click("Remove it").text


def test_a_table_with_other_columns_is_not_taken_for_a_file_to_score():
    assert "file to score" not in opened("data").upload("plan,y\na,1\nb,2\n").text


@pytest.mark.slow
def test_a_list_that_takes_more_of_the_latest_rows_than_of_the_table_says_so():
    visitor = opened(decide_tab="profit", hold_by="latest", hold_column="Beginn", top=60, list_of="all")
    assert "of held-out rows ranked highest" in visitor.headline
    assert re.search(r"That is \d+% of them, but the same cut-off takes \d+% of the rows", visitor.text)
    assert "pays for itself from a score of 12.5%" in visitor.set("value", "80").set("cost", "10").text


@pytest.mark.slow
@pytest.mark.parametrize(("typed", "shown", "linked"), [(5, 5, "2"), (7, 8, "4")])
def test_the_form_starts_from_the_files_own_row_number(typed, shown, linked):
    visitor = opened(decide_tab="use").set("row", typed)
    assert visitor.widget("row").value == shown
    line = export().decode("cp1252").splitlines()[shown - 1]
    assert f" {line[:5]}. In the file, its " in visitor.text
    state = visitor.app.session_state["visit"]
    assert state.workspaces[state.table].view["row"] == linked
    assert re.search(r"\*\*.*Its chance of “Yes” is [\d.]+%\. Decision: ", visitor.text)
    assert "Prediction:" not in visitor.text
