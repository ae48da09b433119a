"""Everything that docs/api.md offered at commit fec5b4c, and what it gave on the six samples.

Left free, since the release had them wrong: the probabilities of balanced models, the ranking of numbers
with few values, the `chance` warning, and the wording of reasons.
"""

import io
import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import cache

import numpy as np
import pandas as pd
import pytest

import infogain as ig

from .pins import ROOT, SAMPLES, check, dataset, digest, moments, parameters, recorded, table, tier, tiered

MEASURES = ["conditional_entropy", "information_gain", "gain_ratio"]
FUNCTIONS = ["entropy", "gini", "read_table", "hold_out", "bands", "rank", "grow_tree", "steer", "boost"]
METHODS = ["predict", "predict_proba", "importance", "to_sql"]
DIALECTS = ["sqlite", "postgres", "duckdb", "mysql", "tsql", "bigquery", "snowflake", "spark"]
FEW_VALUES = 20

TREES = [
    {},
    {"branches": "binary", "max_leaves": 12},
    {"criterion": "gain_ratio", "max_depth": 3},
    {"criterion": "gini", "branches": "binary", "max_depth": 4, "min_leaf_rows": 3},
    {"criterion": "error", "max_leaves": 9},
    {"branches": "binary", "min_gain": 0.04, "max_depth": 4},
    {"branches": "binary", "max_leaves": 8, "balanced": True},
]
BOOSTS = [
    {},
    {"rounds": 10, "depth": 2, "branches": "binary"},
    {"rounds": 10, "criterion": "gini", "learning_rate": 0.5},
    {"rounds": 8, "criterion": "error", "branches": "binary"},
    {"rounds": 5, "criterion": "gain_ratio", "balanced": True},
    {"rounds": 25, "branches": "binary", "early_stopping": True},
]


def cases(settings, skip=lambda name, given: False):
    return [
        pytest.param(name, given, id=title(name, given), marks=tier(name))
        for name in SAMPLES
        for given in settings
        if not skip(name, given)
    ]


def title(name, given):
    return " ".join([name, *(f"{key}={value}" for key, value in given.items())])


@cache
def parts(name):
    """The rows to fit on, and a frame to predict: held-out rows, where the table can spare some."""
    data = dataset(name)
    if name == "tennis":  # Day names each row, and would win every split.
        data = ig.Dataset.from_frame(data.frame(), "PlayTennis", data.attributes[1:])
    train, test = ig.hold_out(data) if len(data) > 100 else (data, data)
    return train, test.frame()


@cache
def credit_tree():
    return ig.grow_tree(parts("credit")[0], criterion="entropy", branches="binary", max_leaves=6)


@cache
def credit_model():
    return ig.boost(parts("credit")[0], rounds=10)


def behaviour(model, rows, probabilities=True):
    found = {"predict": digest(model.predict(rows)), "importance": model.importance().to_dict()}
    if probabilities:
        found["predict_proba"] = moments(model.predict_proba(rows))
    return found


def growth(tree):
    return {
        "n_leaves": tree.n_leaves,
        "first_steps": [[step.attribute, step.gain] for step in tree.steps[:4]],
        "attributes": digest(step.attribute for step in tree.steps),
        "gains": moments([step.gain for step in tree.steps]),
    }


def candidates(step):
    return {c.attribute: [c.gain, c.score, c.counts, c.weights, bool(c.tied)] for c in step.candidates}


def callables():
    found = {name: getattr(ig, name) for name in [*MEASURES, *FUNCTIONS, "Edit"]}
    found |= {"Dataset.from_frame": ig.Dataset.from_frame, "Dataset.frame": dataset("tennis").frame}
    found |= {f"tree.{name}": getattr(credit_tree(), name) for name in [*METHODS, "after"]}
    return found | {f"model.{name}": getattr(credit_model(), name) for name in [*METHODS, "weights"]}


def test_every_name_is_still_exported():
    names = recorded("api", "names", ig.__all__)
    assert set(names) <= set(ig.__all__)
    assert all(hasattr(ig, name) for name in [*names, "__version__"])
    assert issubclass(ig.InputError, ValueError)


def test_arguments_keep_their_order_kinds_and_defaults():
    undocumented = {"tree.after": "reason", "Dataset.frame": "rows"}  # They took internal types.
    for name, function in callables().items():
        now = parameters(function)
        now.pop(undocumented.get(name), None)
        released = recorded("signatures", name, now)
        assert {key: now.get(key) for key in released} == released, name
        in_order = [key for key, (kind, _) in released.items() if kind.startswith("positional")]
        assert list(now)[: len(in_order)] == in_order, name
        for added in now.keys() - released.keys():
            kind, default = now[added]
            assert kind == "var_keyword" or (kind == "keyword_only" and default != "required"), (name, added)


def test_importing_loads_neither_streamlit_nor_plotly():
    code = "import sys, infogain; print(sorted({'streamlit', 'plotly'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"


def test_measures():
    for counts in ([16, 14], [5, 0], [1, 2, 3, 4], [0.25, 0.75]):
        found = [ig.entropy(counts), ig.entropy(counts, base=10), ig.entropy(counts, 3), ig.gini(counts)]
        check("api", f"measures of {counts}", found)
    for split in ([[13, 4], [1, 12]], [[2, 3], [4, 0], [3, 2]], [[1, 2, 3], [0, 0, 0], [3, 2, 0]]):
        check("api", f"measures of {split}", [getattr(ig, name)(split) for name in MEASURES])


@pytest.mark.parametrize("name", tiered(SAMPLES))
def test_tables_and_datasets(name):
    read, data = table(name), dataset(name)
    assert isinstance(read, ig.Table)
    assert isinstance(data, ig.Dataset)
    pd.testing.assert_frame_equal(data.frame(), read.frame)
    found = {
        "repr": repr(data),
        "dtypes": digest(read.frame.dtypes.items()),
        "cells": digest(read.frame.head(2000).to_csv().splitlines()),
        "sheets": [list(read.sheets), read.sheet],
        "attributes": data.attributes,
        "classes": data.classes,
        "class_counts": data.class_counts,
        "rows_without_target": data.rows_without_target,
        "fingerprint": data.fingerprint,
    }
    check("tables", name, found)


def test_a_binary_file_is_read_with_notes():
    read = ig.read_table(io.BytesIO(b"size;price;sold\n1,5;$1200;yes\n2,5;$900;no\n3,5;NA;yes\n"))
    assert read.frame["size"].tolist() == [1.5, 2.5, 3.5]
    assert read.frame["price"].fillna(-1).tolist() == [1200, 900, -1]
    assert "price" in " ".join(map(str, read.notes))


def test_overrides():
    text = "a title\ncode|day|size|café\n1|03/04/2024|1.250|x\n2|05/06/2024|2.500|y\n"
    given = {"encoding": "latin-1", "separator": "|", "decimal": ",", "header_row": 2, "day_first": True}
    frame = ig.read_table(io.BytesIO(text.encode("latin-1")), **given, types={"code": "category"}).frame
    assert frame.iloc[0].to_dict() == {
        "code": "1",
        "day": pd.Timestamp("2024-04-03"),
        "size": 1250,
        "café": "x",
    }


def test_a_workbook_names_its_sheets():
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as book:
        for name in ("tennis", "gladiator"):
            table(name).frame.to_excel(book, sheet_name=name, index=False)
    read = ig.read_table(io.BytesIO(file.getvalue()), sheet="gladiator")
    assert (list(read.sheets), read.sheet, len(read.frame)) == (["tennis", "gladiator"], "gladiator", 8)


def test_features_and_rows_without_a_target():
    data = ig.Dataset.from_frame(table("penguins").frame, "sex", ["body_mass_g", "island"])
    found = [repr(data), data.attributes, data.classes, data.class_counts, data.rows_without_target]
    check("api", "penguins by sex", [*found, list(data.frame().columns), digest(data.frame().index)])


@pytest.mark.parametrize("name", tiered(SAMPLES))
def test_the_same_seed_holds_out_the_same_rows(name):
    found = {}
    for share, seed in [(0.25, 0), (0.25, 1), (0.1, 7), (0.5, 42), (0.33, 2024)]:
        train, test = ig.hold_out(dataset(name), share, seed)
        found[f"share {share}, seed {seed}"] = [len(test), *(digest(p.frame().index) for p in (train, test))]
    check("hold_out", name, found)


def test_bands():
    days = pd.Series(pd.to_datetime(["2024-01-05", "2024-03-01", None, "2024-07-09"]), name="day")
    for series, cuts in [
        (table("credit").frame["age"], [30, 50]),
        (table("penguins").frame["bill_length_mm"], [45.5]),
        (days, ["2024-03-01"]),
    ]:
        banded = ig.bands(series, cuts)
        found = [banded.name, list(banded.cat.categories), banded.cat.ordered, digest(banded.cat.codes)]
        check("api", f"bands of {series.name}", found)


@pytest.mark.parametrize("numeric", ["intervals", "threshold"])
@pytest.mark.parametrize("name", tiered(SAMPLES))
def test_ranking(name, numeric):
    ranking = ig.rank(dataset(name), numeric)
    columns = recorded("api", "ranking columns", list(ranking.columns))
    assert list(ranking.columns[: len(columns)]) == columns
    assert sorted(ranking["attribute"]) == sorted(dataset(name).attributes)
    assert all(len(row.warnings) == len(row.reasons) for row in ranking.itertuples())
    numbers = table(name).frame.select_dtypes("number")
    kept = ranking[~ranking["attribute"].isin(numbers.columns[numbers.nunique() <= FEW_VALUES])]
    figures = ["type", "groups", "gain", "share", "gain_ratio", "gini_gain", "chance", "adjusted_gain"]
    found = {row["attribute"]: [row[figure] for figure in figures] for row in kept.to_dict("records")}
    check("ranking", f"{name} {numeric}", found)


def test_ranking_warnings():
    frame = table("credit").frame
    frame = frame.assign(
        key=[f"c{row}" for row in range(len(frame))], told=frame["class"], twin=frame["purpose"], same="x"
    )
    warnings = ig.rank(ig.Dataset.from_frame(frame, "class")).set_index("attribute")["warnings"]
    expected = {"key": "identifier", "told": "leak", "twin": "duplicate", "same": "constant"}
    for attribute, warning in {**expected, "own_telephone": "chance"}.items():
        assert warning in warnings[attribute]
    assert warnings["checking_status"] == ()


@pytest.mark.parametrize(("name", "given"), cases(TREES, lambda name, given: name == "adult" and not given))
def test_trees(name, given):
    train, rows = parts(name)
    tree = ig.grow_tree(train, **given)
    check("trees", title(name, given), growth(tree) | behaviour(tree, rows, "balanced" not in given))


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("tennis", {}),
        ("parity", {}),
        ("gladiator", {"criterion": "gini"}),
        ("penguins", {"branches": "binary", "balanced": True}),
        ("credit", {"criterion": "gain_ratio", "branches": "binary"}),
    ],
)
def test_candidates(name, given):
    for number, step in enumerate(ig.grow_tree(parts(name)[0], max_depth=2, **given).steps[:2]):
        check("candidates", f"{title(name, given)}, step {number}", candidates(step))


@pytest.mark.parametrize("steps", [0, 1, 2, 5, 99])
def test_after(steps):
    tree = credit_tree().after(steps)
    check("trees", f"credit after {steps}", growth(tree) | behaviour(tree, parts("credit")[1]))


@pytest.mark.parametrize(
    "edits",
    [
        [("split", (), "age", 30)],
        [("split", (0,), "purpose")],
        [("leaf", (0,))],
        [("leaf", ()), ("split", ())],
        [("split", (1,), "duration"), ("leaf", (0, 1))],
    ],
    ids=str,
)
def test_steering(edits):
    tree = credit_tree()
    for edit in edits:
        tree = ig.steer(tree, ig.Edit(*edit))
    check("trees", f"credit steered by {edits}", growth(tree) | behaviour(tree, parts("credit")[1]))
    assert credit_tree().n_leaves == 6


@pytest.mark.parametrize(("name", "given"), cases(BOOSTS))
def test_boosting(name, given):
    train, rows = parts(name)
    model = ig.boost(train, **given)
    assert model.stop_reason.endswith(".")
    found = {
        "rounds": len(model.rounds),
        "first_rounds": [[r.learner.n_leaves, r.error, r.alpha] for r in model.rounds[:3]],
        "attributes": digest(step.attribute for r in model.rounds for step in r.learner.steps),
        "alphas": moments([r.alpha for r in model.rounds]),
        "fitted_rows": digest(model.data.frame().index),
        "weights": [moments(model.weights(t)) for t in (len(model.rounds), 0, len(model.rounds) // 2)],
    }
    check("boosting", title(name, given), found | behaviour(model, rows, "balanced" not in given))


def test_a_round_shows_its_weighted_candidates():
    model = ig.boost(parts("tennis")[0], rounds=3)
    assert model.stop_reason == "Stopped at the limit of 3 rounds."
    for t, round_ in enumerate(model.rounds):
        check("candidates", f"tennis, round {t}", candidates(round_.learner.steps[0]))
        check(
            "api",
            f"tennis weights and votes {t}",
            [model.weights(t), round_.learner.predict(parts("tennis")[1])],
        )


def test_reprs():
    edit = ig.Edit("split", path=(0,), attribute="age", threshold=30)
    assert (edit.action, edit.path, edit.attribute, edit.threshold) == ("split", (0,), "age", 30)
    check("api", "reprs", [repr(credit_tree()), repr(credit_model()), repr(edit)])


@pytest.mark.parametrize("make", [credit_tree, credit_model])
def test_predictions_follow_the_frame(make):
    model, rows = make(), parts("credit")[1]
    predicted, probabilities = model.predict(rows), model.predict_proba(rows)
    assert isinstance(predicted, np.ndarray)
    assert isinstance(model.importance(), pd.Series)
    assert list(probabilities.columns) == ["bad", "good"]
    assert probabilities.index.equals(rows.index)
    assert (model.predict(rows[model.importance().index[::-1]]) == predicted).all()
    odd = rows.assign(
        checking_status=["never seen", None] * 125, duration=rows["duration"].mask(rows["age"] > 40)
    )
    check("api", f"{make.__name__} on unseen and blank cells", behaviour(model, odd))


@pytest.mark.parametrize("make", [credit_tree, credit_model])
def test_a_pickled_model_is_whole(make):
    model, rows = make(), parts("credit")[1]
    copy = pickle.loads(pickle.dumps(model))
    assert behaviour(copy, rows) == behaviour(model, rows)
    assert copy.to_sql("t") == model.to_sql("t")
    if make is credit_tree:
        assert [c.gain for c in copy.steps[3].candidates] == [c.gain for c in model.steps[3].candidates]
    else:
        assert copy.weights(7) == pytest.approx(model.weights(7))


def test_the_documented_sql():
    assert credit_tree().after(1).to_sql("loans", dialect="sqlite").splitlines() == [
        "SELECT *,",
        "  CASE",
        """    WHEN "checking_status" IN ('0<=X<200', '<0') THEN 'good'""",
        """    WHEN "checking_status" IN ('>=200', 'no checking') THEN 'good'""",
        "    ELSE 'good'",
        "  END AS prediction",
        'FROM "loans"',
    ]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_quotes_a_schema_and_a_table(dialect):
    check("api", f"{dialect} table", credit_tree().to_sql("bank.loans", dialect).splitlines()[-1])


def run_in_sqlite(model, rows):
    with closing(sqlite3.connect(":memory:")) as connection:
        rows.to_sql("t", connection, index=False)
        return pd.read_sql(model.to_sql("t"), connection)


@pytest.mark.parametrize("name", tiered(SAMPLES))
def test_sql_in_sqlite(name):
    train, rows = parts(name)
    rows, found = rows.head(500), {}
    for kind, model in [("tree", ig.grow_tree(train, max_depth=3)), ("boosting", ig.boost(train, rounds=8))]:
        result = run_in_sqlite(model, rows)
        assert list(result.columns) == [*rows.columns, "prediction"]
        assert result["prediction"].tolist() == model.predict(rows).tolist()
        found[kind] = digest(result["prediction"])
    check("api", f"{name} in SQLite", found)


def test_sql_keeps_a_column_called_prediction():
    frame = table("tennis").frame.assign(prediction="old")
    result = run_in_sqlite(ig.grow_tree(ig.Dataset.from_frame(frame, "PlayTennis")), frame)
    assert result["prediction_2"].tolist() == frame["PlayTennis"].tolist()


@pytest.mark.parametrize(
    "call",
    [
        lambda: ig.entropy([-1, 2]),
        lambda: ig.read_table(io.BytesIO(b"")),
        lambda: ig.Dataset.from_frame(table("tennis").frame, "absent"),
        lambda: ig.hold_out(dataset("tennis"), 1.5),
        lambda: ig.bands(table("tennis").frame["Outlook"], [1]),
        lambda: ig.rank(dataset("tennis"), "neither"),
        lambda: ig.grow_tree(dataset("tennis"), criterion="luck"),
        lambda: ig.boost(dataset("tennis"), learning_rate=-1),
        lambda: ig.steer(credit_tree(), ig.Edit("leaf", (7,))),
        lambda: credit_tree().predict(table("tennis").frame),
        lambda: credit_tree().to_sql("t", "morse"),
        lambda: credit_model().weights(11),
    ],
)
def test_bad_input_raises_input_error(call):
    with pytest.raises(ig.InputError):
        call()
