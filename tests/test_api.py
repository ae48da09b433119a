"""Whatever it is given, every exported call works or raises an InputError."""

import ast
import datetime
import inspect
import io
import math
import re
from contextlib import nullcontext
from functools import partial

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.models.saved.file import file_bytes
from tests.tables import ROOT, messy_frame

FRAME = messy_frame(0).assign(n=np.arange(60) % 3 + 1)
DATA = ig.Dataset.from_frame(FRAME, "y")
TREE, MODEL = ig.grow_tree(DATA, max_leaves=5), ig.boost(DATA, 3)
ADDITIVE = ig.gradient_boost(DATA, rounds=5)
TABLE = ig.read_table(io.BytesIO(FRAME.to_csv(index=False).encode()))

JUNK = [
    *[None, True, -1, -5, 0, 2, 1.5, math.nan, math.inf, 10**400, 1j, "", "smooth", "2024-01-20", b"x"],
    *[[], [1, 2, 3], [None], ["when"], [[1], [2, 3]], {}, {"a": 1}, np.zeros((2, 2)), object(), len],
    *[datetime.date(2024, 1, 20), FRAME, FRAME[:0], FRAME["smooth"], FRAME["group"], DATA, TREE, TABLE],
]


def steered(tree=TREE, action="split", path=(), attribute="when", threshold=None):
    return ig.steer(tree, ig.Edit(action, path, attribute, threshold))


CALLS = {
    "entropy": (ig.entropy, {"counts": [1, 2]}),
    "gini": (ig.gini, {"counts": [1, 2]}),
    "conditional_entropy": (ig.conditional_entropy, {"table": [[1, 2], [2, 1]]}),
    "information_gain": (ig.information_gain, {"table": [[1, 2], [2, 1]]}),
    "gain_ratio": (ig.gain_ratio, {"table": [[1, 2], [2, 1]]}),
    "read_table": (ig.read_table, {"source": lambda: io.BytesIO(b"a,b\n1,x\n2,y\n")}),
    "connect": (ig.connect, {"source": ROOT / "data" / "play_tennis.csv"}),
    "Dataset": (ig.Dataset.from_frame, {"frame": FRAME, "target": "y"}),
    "Table": (ig.Dataset.from_table, {"table": TABLE, "target": "y"}),
    "bands": (ig.bands, {"series": FRAME["smooth"], "cuts": [0]}),
    "hold_out": (ig.hold_out, {"data": DATA}),
    "rank": (ig.rank, {"data": DATA}),
    "drivers": (ig.drivers, {"data": DATA}),
    "breakdown": (ig.breakdown, {"data": DATA, "attribute": "smooth", "given": ["group"]}),
    "compare": (ig.compare, {"data": DATA, "by": "smooth", "before": "..0", "after": "0.001.."}),
    "grow_tree": (ig.grow_tree, {"data": DATA, "max_leaves": 3}),
    "uplift_tree": (ig.uplift_tree, {"data": DATA, "action": "n", "control": 1, "treated": 2}),
    "boost": (ig.boost, {"data": DATA, "rounds": 2}),
    "evaluate": (ig.evaluate, {"model": TREE, "data": DATA}),
    "cross_evaluate": (
        ig.cross_evaluate,
        {"fit": partial(ig.grow_tree, max_depth=0), "data": DATA},
    ),
    "suggest_targets": (ig.suggest_targets, {"table": TABLE}),
    "captured": (ig.evaluate(TREE, FRAME).captured, {"share": 0.2}),
    "gradient_boost": (ig.gradient_boost, {"data": DATA, "rounds": 2}),
    "scorecard": (ig.scorecard, {"data": DATA}),
    "effects": (ADDITIVE.effects, {}),
    "contributions": (ADDITIVE.contributions, {"frame": FRAME}),
    "steer": (ig.steer, {"tree": TREE, "edit": ig.Edit("leaf", ())}),
    "Edit": (steered, {}),
    "Edit of a number": (steered, {"attribute": "smooth"}),
    "after": (TREE.after, {"steps": 1}),
    "pruned": (TREE.pruned, {"steps": 1}),
    "rules": (TREE.rules, {}),
    "weights": (MODEL.weights, {"t": 1}),
    "load": (ig.load, {"source": lambda: io.BytesIO(file_bytes(TREE))}),
    "plot": (TREE.plot, {}),
    "predict": (TREE.predict, {"frame": FRAME}),
    "predict_proba": (MODEL.predict_proba, {"frame": FRAME}),
    "to_sql": (MODEL.to_sql, {"table": "t"}),
}
ENDLESS = {("boost", "rounds"), ("cross_evaluate", "shuffles")}  # A huge number of these is a fair request.


def test_every_export_is_tried():
    assert set(ig.__all__) - set(CALLS) == {"InputError"}


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_any_argument_works_or_is_refused_in_a_sentence(name):
    call, good = CALLS[name]
    faults = []
    for argument in inspect.signature(call).parameters:
        for junk in JUNK:
            if isinstance(junk, int) and junk > 10 and (name, argument) in ENDLESS:
                continue
            if argument in ("progress", "fit") and callable(
                junk
            ):  # What a caller's own function raises is theirs.
                continue
            given = {key: value() if inspect.isfunction(value) else value for key, value in good.items()}
            try:
                call(**given | {argument: junk})
            except ig.InputError as refusal:
                assert str(refusal).endswith((".", "?"))  # noqa: PT017
            except Exception as error:
                faults.append(f"{argument}={ascii(junk)[:30]}: {error!r:.90}")
    assert faults == []


ODD_COLUMNS = {
    "huge integer": pd.Series([10**400, 1, 2, 3], dtype=object),
    "lists": pd.Series([[1], [2], [3], [4]]),
    "dicts": pd.Series([{}, {"a": 1}, {}, None]),
    "complex": pd.Series([1j, 2j, 3, 4]),
    "mixed": pd.Series([1, "a", None, datetime.date(2024, 1, 1)]),
    "bytes": pd.Series([b"a", b"\xff", b"a", None]),
    "periods": pd.Series(pd.period_range("2024-01", periods=4, freq="M")),
    "intervals": pd.Series(pd.interval_range(0, 4)),
    "zones": pd.Series(pd.date_range("2024-01-01", periods=4, tz="Asia/Tokyo")),
    "far dates": pd.Series([datetime.date(1, 1, 1), datetime.date(9999, 12, 31), None, None]),
    "infinite": pd.Series([-math.inf, 0, 1, math.inf]),
    "nullable": pd.Series([1, None, 3, 4], dtype="UInt64"),
    "sparse": pd.Series([0, 0, 1, 2], dtype="Sparse[int]"),
    "empty": pd.Series([None] * 4),
}


NESTED = dict.fromkeys(["lists", "dicts"], "holds lists or other nested values")
UNUSABLE = NESTED | {"huge integer": "too large to work with"}
NO_NUMBERS = UNUSABLE | dict.fromkeys(
    ["lists", "dicts", "complex", "mixed", "bytes", "intervals", "zones", "far dates"], "takes numbers"
)
ALL_DISTINCT = [
    "huge integer",
    "complex",
    "mixed",
    "periods",
    "intervals",
    "zones",
    "far dates",
    "infinite",
    "nullable",
]
# For each role, the columns that it refuses, and why. It takes all the others.
REFUSALS = {
    "attribute": UNUSABLE,
    "target": NESTED | dict.fromkeys(ALL_DISTINCT, "No class has two rows") | {"empty": "No row has a value"},
    "amount": NO_NUMBERS | {"empty": "No row has a value"},
    "weight": NO_NUMBERS | {"infinite": "cannot be negative", "empty": "zero or blank in every row"},
    "latest": UNUSABLE
    | dict.fromkeys(["complex", "mixed", "bytes", "periods", "intervals"], "takes dates")
    | {"empty": "no later ones can be held out"},
    "group": UNUSABLE | {"empty": "no whole groups can be held out"},
    "new rows": NO_NUMBERS,
}


@pytest.mark.parametrize("name", ODD_COLUMNS)
@pytest.mark.parametrize("role", REFUSALS)
def test_an_odd_column_works_or_gets_its_own_refusal_in_every_role(name, role):
    plain = pd.DataFrame({"x": [1.0, 2, 3, 4], "z": [1, 1, 2, 2], "y": list("aabb")})
    frame = plain.assign(x=ODD_COLUMNS[name])
    roles = {"target": {"target": "x"}, "amount": {"target": "x", "target_type": "number"}}
    roles["weight"] = {"target": "y", "weight": "x"}
    cause = REFUSALS[role].get(name)
    with pytest.raises(ig.InputError, match=rf"{cause}.*\.$") if cause else nullcontext():
        data = ig.Dataset.from_frame(
            plain if role == "new rows" else frame, **roles.get(role, {"target": "y"})
        )
        tree = ig.grow_tree(data)
        assert len(tree.predict(frame)) == 4
        assert tree.to_sql("t").startswith("SELECT")
        assert len(ig.rank(data)) == len(data.attributes)
        train, test = ig.hold_out(data, **({role: "x"} if role in ("latest", "group") else {}))
        assert len(train) + len(test) == len(data)


def test_the_source_leaves_warning_filters_and_frozen_records_alone():
    for path in (ROOT / "infogain").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"catch_warnings|simplefilter|filterwarnings|object\.__setattr__", source), path
        if "cached_property" not in source:
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ClassDef) and "frozen=True" in " ".join(
                map(ast.unparse, node.decorator_list)
            ):
                assert "cached_property" not in ast.unparse(node), (path, node.name)
