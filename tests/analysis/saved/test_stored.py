"""What browsers hold today has to open in every later release."""

import json

import pytest

from infogain import InputError
from infogain.analysis.saved.choices import analysis_of
from infogain.analysis.saved.stored import stored_from_json, stored_json

# Never change these.
A_FILE = """{"format":1,"title":"File: loans.xlsx","file":"loans.xlsx","defaults":{"target_as":"auto"},
"choices":{"sheet":"2024","target":"bad","tree_max_leaves":null},"digest":"9f","size":4096,
"other_sheets":{"2023":{"target":"late"}},"view":{"tree_tab":"rules"}}"""
AN_EDITED_COPY = """{"format":1,"title":"Play tennis (edited)","file":"table.csv","defaults":{},"choices":{},
"digest":"0a","cells":[["a","y"],["1","p"]],"original":"tennis"}"""
WITH_LATER_FIELDS = """{"format":1,"title":"t","file":"table.csv","defaults":{},"choices":{},
"other_targets":[{"target":"fee","cut":"7"}],"columns":["fee","y"],"csv_marks":[";",","]}"""


def test_format_1_opens():
    table = stored_from_json(A_FILE)
    chosen = analysis_of(table.choices)
    assert (chosen.reading.sheet, chosen.target.column, chosen.tree.max_leaves) == ("2024", "bad", None)
    assert (table.other_sheets["2023"].target, table.view) == ("late", {"tree_tab": "rules"})
    assert stored_from_json(AN_EDITED_COPY).cells == [["a", "y"], ["1", "p"]]


@pytest.mark.parametrize("text", [A_FILE, AN_EDITED_COPY, WITH_LATER_FIELDS])
def test_format_1_is_what_is_written(text):
    assert json.loads(stored_json(stored_from_json(text))) == json.loads(text)


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"unknown": 1},
        {"size": -1},
        {"cells": [["a", "y"], ["1"]]},
        {"cells": [["a", "y"]]},
        {"choices": {"adaboost_rounds": 10**9}},
        {"other_sheets": {"x": {"bands": 0}}},
        {"view": {"step": 3}},
        {"other_targets": [{"bands": 0}]},
        {"csv_marks": [";;", ","]},
    ],
)
def test_anything_else_is_refused(change):
    with pytest.raises(InputError):
        stored_from_json(json.dumps(json.loads(A_FILE) | change))
