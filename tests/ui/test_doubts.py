"""Each guess of the reader stands beside its control, and what is chosen there outlasts a reload."""

import json
from dataclasses import replace

import pytest

from infogain.analysis.record import FOR_UPLOADS, Reading
from infogain.analysis.saved.choices import analysis_from_json, analysis_json
from tests.reading.test_cases import CASES
from tests.ui.visitor import Visitor

PEOPLE = [
    {
        "age": 999 if n % 8 == 0 else 20 + n,
        "plan": ["Basic", "Basic", "basic", "Plus"][n % 4],
        "churn": n % 3 == 0,
    }
    for n in range(48)
]


def distinct(visitor):
    columns = next(table for table in visitor.go("data", data_tab="columns").tables if "Distinct" in table)
    return dict(zip(columns["Column"], columns["Distinct"], strict=True))


def stored_choices(visitor):
    (table,) = visitor.to_store["tables"].values()
    return json.loads(table["record"])["choices"]


def test_codes_and_spellings_in_an_upload():
    visitor = Visitor().upload(json.dumps(PEOPLE), "people.json")
    assert "999 in “age” looks like a code" in visitor.text
    assert "“basic” as “Basic”" in visitor.text
    assert distinct(visitor) == {"age": 43, "plan": 2, "churn": 2}
    visitor.click("Not a real value").set("read_merge_spellings", False)
    assert "looks like a code" not in visitor.text
    assert distinct(visitor) == {"age": 42, "plan": 3, "churn": 2}
    assert stored_choices(visitor).items() >= {"codes": {"age": [999]}, "merge_spellings": False}.items()
    assert distinct(visitor.set("codes of age", "21, 999"))["age"] == 41


@pytest.mark.slow
def test_another_of_the_stacked_tables():
    visitor = Visitor().upload((CASES / "stacked_tables.csv").read_bytes())
    assert "The file holds 3 tables" in visitor.text
    assert "The file holds" not in visitor.set("read_sheet", "Table 2").text
    assert stored_choices(visitor)["sheet"] == "Table 2"


@pytest.mark.slow
def test_continued_lines_are_filled_at_a_click():
    visitor = Visitor().upload((CASES / "continuation_rows.csv").read_bytes()).click("Fill them down")
    assert "are blank on every line" not in visitor.text
    assert stored_choices(visitor)["fill_down"] is True


def test_choices_stored_before_keep_their_spellings_apart():
    earlier = analysis_json(replace(FOR_UPLOADS, reading=Reading()))
    assert "spellings" not in earlier
    assert analysis_from_json(earlier).reading.arguments() == {}
