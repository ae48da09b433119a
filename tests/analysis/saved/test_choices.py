"""The Analysis record as JSON."""

import dataclasses
import json

import pytest

import infogain as ig
from infogain.analysis.record import FOR_UPLOADS, Analysis, HandEdits
from infogain.analysis.saved.choices import PATHS, Choices, analysis_from_json, analysis_json, analysis_of

EDITS = (ig.Edit("split", (0, 1), "age", 0.1 + 0.2), ig.Edit("split", (), "day", "2024-01-31"), 3)
CHOSEN = {
    "reading.sheet": "März",
    "reading.header_row": 0,
    "reading.day_first": False,
    "reading.types": (("zip", "category"), ("a", "date")),
    "use": (("b", False), ("a", True)),
    "target.column": "=y",
    "target.cut": "1.200,5",
    "date_parts": ("day",),
    "ranking.segment": (("plan", ("<b>", "(missing)")), ("age", ("", "30"))),
    "tree.max_leaves": None,
    "tree.min_gain": 0.1 + 0.2,
    "by_hand": HandEdits("0a1b2c3d", EDITS, ("where a is b", "at the root", "0a1b2c3d")),
}


def paths_of(record, above=""):
    for field in dataclasses.fields(record):
        path, value = above + field.name, getattr(record, field.name)
        if dataclasses.is_dataclass(value) and path not in PATHS.values():
            yield from paths_of(value, f"{path}.")
        else:
            yield path


def test_the_file_holds_every_choice():
    """Two options with one saved name would fail here."""
    assert sorted(paths_of(Analysis())) == sorted(PATHS.values())
    assert [field.name for field in dataclasses.fields(HandEdits)] == ["made_on", "changes", "places"]
    assert [field.name for field in dataclasses.fields(ig.Edit)] == [
        "action",
        "path",
        "attribute",
        "threshold",
    ]


def test_what_is_not_written_is_the_records_default():
    assert analysis_of(Choices()) == Analysis()
    assert analysis_json(Analysis()) == "{}"


def test_choices_come_back_equal():
    analysis = FOR_UPLOADS
    for path, value in [*CHOSEN.items(), ("by_hand", HandEdits("0a1b2c3d", EDITS))]:
        analysis = analysis.changed(path, value)
        back = analysis_from_json(analysis_json(analysis))
        assert (back, hash(back)) == (analysis, hash(analysis))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"adaboost_rounds": 10**9}, "value for “adaboost_rounds” that cannot be used"),
        ({"tree_criterion": "luck"}, "value for “tree_criterion” that cannot be used"),
        ({"hold_out_percent": -1}, "value for “hold_out_percent” that cannot be used"),
        ({"bands": "2"}, "altered: Expected int, got str"),
        ({"types": {"a": "colour"}}, "uses “colour”, which this release does not know"),
        (
            {"by_hand": {"made_on": "", "edits": [{"action": "split", "threshold": 1}]}},
            "value for “by_hand” that cannot be used",
        ),
        ({"from_the_future": 1}, "uses “from_the_future”, which this release does not know"),
        ([], "altered: Expected object, got array"),
    ],
    ids=str,
)
def test_a_value_that_no_control_gives_is_refused(content, words):
    with pytest.raises(ig.InputError, match=words):
        analysis_from_json(json.dumps(content))
