"""Files that users may have stored. Every release opens them, and nothing in format_1/ is ever rewritten.

What a later release adds to the format gets new files beside them.
"""

import datetime as dt
import json
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import msgspec
import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.saved.choices import Choices, analysis_from_json, analysis_json
from infogain.analysis.saved.file import open_saved
from infogain.analysis.saved.refit import carried_over
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.export.scoring import score_table
from infogain.models.saved.file import file_bytes

KEPT = Path(__file__).parent / "format_1"
MODELS = [
    "tree",
    "cautious-stump",
    "regression-tree",
    "adaboost",
    "gradient",
    "gradient-classes",
    "gradient-number",
    "gradient-rare-labels",
]


def kept(name):
    return open_saved((KEPT / f"{name}.json").read_bytes())


@pytest.mark.parametrize("name", MODELS)
def test_it_scores_a_later_file_as_it_did(name):
    saved = kept(name)
    table = ig.read_table(KEPT / "later.csv", like=saved.model)
    added = score_table(saved.model, table, event=saved.event, cutoff=saved.cutoff).added
    expected = pd.read_csv(KEPT / f"{name}.expected.csv")
    # The last digit of an exponential differs between processors.
    pd.testing.assert_frame_equal(added[expected.columns], expected, check_dtype=False, rtol=1e-13, atol=0)
    assert saved.model.to_sql("t", "duckdb", scores=True)
    assert saved.model.plot().data


@pytest.mark.parametrize("name", [*MODELS, "labels"])
def test_all_of_its_model_is_read(name):
    stored, again = json.loads((KEPT / f"{name}.json").read_bytes()), json.loads(file_bytes(kept(name).model))
    assert (again["table"], again["model"]) == (stored["table"], stored["model"])


def test_its_hand_edits_find_their_nodes_in_its_table():
    source, cache = Source("first.csv", (KEPT / "first.csv").read_bytes()), Cache()
    study = Study(source, carried_over(kept("tree"), source, cache), cache)
    assert (len(study.trees.changes()), study.trees.steered().passed_over) == (4, ())
    assert study.trees.current().rules().equals(kept("tree").model.rules())
    assert (study.decision.listing().cutoff, study.event, len(study.ranking.in_segment().filters)) == (
        0.4,
        "yes",
        1,
    )


def test_choices_keep_their_names_and_their_defaults():
    stored = json.loads((KEPT / "choices.json").read_bytes())
    defaults = json.loads(msgspec.json.encode(msgspec.structs.asdict(Choices())))
    assert {name: defaults[name] for name in stored} == {
        name: both["default"] for name, both in stored.items()
    }
    others = {name: both["other"] for name, both in stored.items()}
    assert json.loads(analysis_json(analysis_from_json(json.dumps(others)))) == others


def test_labels_keep_their_types():
    fields = {field.name: field for field in kept("labels").model.schema.fields}
    expected = {
        "awkward": "=1+1",
        "booleans": False,
        "integers": -1,
        "floats": -np.inf,
        "mixed": dt.timedelta(1, 0, 1),
        "decimals": Decimal("1.10"),
        "bytes": b"a",
        "dates": dt.date(1, 1, 1),
        "times": dt.time(9),
        "timestamps": pd.Timestamp("2024-01-01 00:00:00.000000001"),
        "zones": pd.Timestamp("2024-03-30", tz="Europe/Paris"),
        "durations": pd.Timedelta(minutes=1),
        "periods": pd.Period("2024Q1"),
        "intervals": pd.Interval(0.0, 0.5),
        "uuids": UUID(int=1),
    }
    assert {name: repr(fields[name].levels[0]) for name in expected} == {
        k: repr(v) for k, v in expected.items()
    }
    assert (fields["awkward"].pooled, fields["serial"].origin) == (True, 2**62)
