"""Everything that api.md, engines.md, reading.md and saved-file.md added at commit ca0a56d."""

import io
import sqlite3
from contextlib import closing
from functools import cache
from importlib import import_module

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import infogain as ig
from infogain.reading import ENCODINGS, read_chunks

from ..pins import ROOT, check, digest, moments, parameters, recorded, table

API = "ca0a56d/api"
ESTIMATORS = {
    "TreeClassifier": {"branches": "binary", "max_leaves": 4},
    "TreeRegressor": {"branches": "binary", "max_leaves": 4},
    "AdaBoostClassifier": {"rounds": 4},
    "GradientBoostingClassifier": {"rounds": 6},
    "GradientBoostingRegressor": {"rounds": 6},
}
MODEL_METHODS = ["predict", "predict_proba", "importance", "to_sql", "save", "plot", "without_history"]
FEATURES = ["checking_status", "duration", "purpose", "age"]
SALES = b"Sales report\n\nshop;takings;day\nA;1.234,5;01/06/2024\nB;(20);02/06/2024\nTotal;1.214,5;\n"


@cache
def parts(target="class"):
    """The training and the held-out rows, for two classes, three ("housing") or an amount."""
    kind = {"target_type": "number"} if target == "credit_amount" else {}
    return ig.hold_out(ig.Dataset.from_table(table("credit"), target, FEATURES, **kind))


@cache
def model(kind, target="class"):
    train = parts(target)[0]
    if kind == "tree":
        return ig.grow_tree(train, branches="binary", max_leaves=6)
    return ig.boost(train, rounds=5) if kind == "adaboost" else ig.gradient_boost(train, rounds=12)


MODELS = [
    *((kind, target) for kind in ("tree", "gradient") for target in ("class", "housing", "credit_amount")),
    ("adaboost", "class"),
]


@cache
def connected():
    return ig.connect(str(ROOT / "data" / "bank.csv"))


def orders():
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(240) * 7, unit="h")
    columns = {"when": when, "customer": [f"c{row % 40}" for row in range(240)], "n": np.arange(240) % 3 + 1}
    return pd.DataFrame({**columns, "late": np.where(when.day_of_week > 4, "yes", "no")})


def predictions(fitted, rows):
    predicted = fitted.predict(rows)
    if predicted.dtype.kind == "f":
        return moments(predicted)
    return [digest(predicted), moments(fitted.predict_proba(rows))]


def steps(tree):
    return [[step.attribute, step.gain] for step in tree.steps]


def columns_of(key, frame):
    """The columns that the release gave, which a later one may add to."""
    return frame[recorded(API, f"columns of {key}", list(frame.columns))]


def callables():
    estimators = import_module("infogain.estimators")
    names = set(recorded(API, "names", ig.__all__)) - {"InputError", "Dataset", "Table"}
    data, in_engine = parts()[0], ig.Dataset.from_table(connected(), "y")
    owners = {
        "ig": (ig, sorted(names)),
        "Dataset": (data, ["from_frame", "from_table", "keep", "take"]),
        "tree": (model("tree"), [*MODEL_METHODS, "pruned", "rules"]),
        "adaboost": (model("adaboost"), [*MODEL_METHODS, "weights"]),
        "gradient": (model("gradient"), [*MODEL_METHODS, "effects", "contributions"]),
        "result": (ig.evaluate(model("tree"), data), ["captured", "plot"]),
        "connected": (connected(), ["banded"]),
        "in engine": (in_engine, ["where", "at_hand"]),
        "estimators": (estimators, ESTIMATORS),
        **{name: (getattr(estimators, name)(), ["fit", "predict"]) for name in ESTIMATORS},
    }
    found = {f"{at}.{name}": getattr(owner, name) for at, (owner, names) in owners.items() for name in names}
    return found | {"read_chunks": read_chunks}


def test_every_name_is_still_exported():
    assert set(recorded(API, "names", ig.__all__)) <= set(ig.__all__)
    assert set(recorded(API, "encodings", list(ENCODINGS))) <= set(ENCODINGS)


def test_arguments_keep_their_order_kinds_and_defaults():
    for name, function in callables().items():
        now = parameters(function)
        released = recorded("ca0a56d/signatures", name, now)
        assert {key: now.get(key) for key in released} == released, name
        in_order = [key for key, (kind, _) in released.items() if kind.startswith("positional")]
        assert list(now)[: len(in_order)] == in_order, name
        added = [now[key] for key in now.keys() - released.keys()]
        assert all(kind.startswith("var") or default != "required" for kind, default in added), name


def test_a_second_file_is_read_like_a_table_or_a_model():
    first = ig.read_table(io.BytesIO(SALES), keep_original=True, max_mb=1)
    assert first.frame["takings"].tolist() == [1234.5, -20]
    assert first.original is not None
    tree = ig.grow_tree(ig.Dataset.from_table(first, "shop", ["takings"]))
    second = b"shop,takings,day\nC,2.500,03/09/2024\n"
    assert ig.read_table(io.BytesIO(second), like=tree).frame["takings"].tolist() == [2500]
    assert ig.read_table(io.BytesIO(second), like=first).frame["day"][0] == pd.Timestamp("2024-09-03")


def test_a_doubt_has_the_keyword_that_mends_it():
    assert "encoding" in str(ig.read_table(io.BytesIO("Größe,y\nklein,a\ngroß,b\n".encode("cp1252"))).doubts)
    read = ig.read_table(io.BytesIO("天気,散歩\n晴れ,はい\n".encode("cp932")), encoding="Japanese")
    assert (list(read.frame), len(read.doubts)) == (["天気", "散歩"], 0)


def test_every_type_can_be_asked_for():
    types = {"a": "category", "b": "number", "c": "date", "d": "time", "e": "duration"}
    read = ig.read_table(io.BytesIO(b"a,b,c,d,e\n1,007,20240325,21:05,01:05:00\n"), types=types)
    check(API, "types", list(map(str, read.frame.iloc[0])))


def test_chunks_hold_the_same_rows():
    chunks = list(read_chunks(ROOT / "data" / "german_credit.csv", chunk_mb=0.05, like=table("credit")))
    assert len(chunks) > 1
    assert 0 < chunks[0].progress < chunks[-1].progress == 1
    assert list(chunks[-1].notes) == list(table("credit").notes)
    whole = pd.concat([chunk.frame for chunk in chunks], ignore_index=True)
    assert whole.to_csv() == table("credit").frame.to_csv()


@pytest.mark.parametrize(
    "given", [{"weight": "n"}, {"count": "n"}, {"date_parts": True}, {"date_parts": ["when"]}], ids=str
)
def test_weights_counts_and_date_parts(given):
    data = ig.Dataset.from_frame(orders().drop(columns="customer"), "late", **given)
    tree = ig.grow_tree(data, branches="binary", max_leaves=3)
    check(API, f"orders with {given}", [data.attributes, data.class_counts, steps(tree)])


@pytest.mark.parametrize("given", [{"latest": "when"}, {"group": "customer"}], ids=str)
def test_the_same_rows_are_held_out(given):
    held = ig.hold_out(ig.Dataset.from_frame(orders(), "late"), 0.3, **given)
    check(API, f"held out by {given}", [[len(part), digest(part.frame().index)] for part in held])


@pytest.mark.parametrize(
    ("file", "target", "given"),
    [("bank.csv", "y", {}), ("diamonds.csv.gz", "price", {"target_type": "number"})],
)
def test_the_new_samples_and_their_ranking(file, target, given):
    read, done = ig.read_table(ROOT / "data" / file), []
    data = ig.Dataset.from_table(read, target, **given)
    ranking = columns_of("ranking", ig.rank(data, progress=done.append)).set_index("attribute")
    assert done
    assert ranking["p_value"].between(0, 1).all()
    categories = ranking[ranking["type"] == "category"].sort_index()
    figures = ["groups", "gain", "share", "chance", "adjusted_gain"]
    found = {"repr": repr(data), "cells": digest(read.frame.to_csv().splitlines()), "first": ranking.index[0]}
    check(API, file, found | categories[figures].T.to_dict("list"))


@pytest.mark.parametrize("target", ["class", "credit_amount"])
def test_cautious_growth_pruning_and_rules(target):
    train, test = parts(target)
    tree = ig.grow_tree(train, branches="binary", max_leaves=8, cautious=True)
    event = {"event": "bad"} if target == "class" else {}
    rules = columns_of(f"rules for {target}", tree.rules(**event))
    found = {
        "steps": steps(tree),
        "predictions": predictions(tree, test.frame()),
        "pruned": steps(model("tree", target).pruned(3)),
        "rule numbers": list(rules.index),
        "rules": rules[["rows", "rate" if event else "mean", "lift"]].to_numpy(),
        "with unseen": len(tree.rules(unseen=True)),
    }
    check(API, f"cautious tree of {target}", found)


@pytest.mark.parametrize("target", ["class", "housing", "credit_amount"])
def test_effects_and_contributions(target):
    fitted, rows = model("gradient", target), parts(target)[1].frame()
    effects, added = columns_of("effects", fitted.effects()), fitted.contributions(rows)
    assert (fitted.pairs, added.columns[0], fitted.stop_reason[-1]) == ([], "baseline", ".")
    found = [digest(effects["attribute"]), moments(effects[["effect", "rows"]]), list(added), moments(added)]
    check(API, f"effects on {target}", found)


def test_gradient_boosting_chooses_its_rounds_and_pairs():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 2, (400, 2)), columns=["a", "b"])
    data = ig.Dataset.from_frame(frame.assign(y=frame["a"] ^ frame["b"]), "y")
    fitted = ig.gradient_boost(data, pairs=1, learning_rate=0.5)
    assert len(fitted.pairs) == 1
    assert "a × b" in fitted.contributions(frame, event=1)
    assert ig.evaluate(fitted, data).accuracy == 1


@pytest.mark.parametrize(("kind", "target"), MODELS)
def test_evaluation(kind, target):
    test = parts(target)[1]
    result = ig.evaluate(model(kind, target), test)
    names = ["r2", "mae", "rmse", "baseline_mae"]
    if target != "credit_amount":
        names = ["auc", "log_loss", "baseline_log_loss", "accuracy", "baseline", "balanced_accuracy"]
        names += ["classes", "confusion", "recall", "precision"]
    found = {name: np.nan_to_num(getattr(result, name)) for name in ["n_rows", "rows_without_target", *names]}
    gains = columns_of(f"gains for {target}", result.gains)
    found |= {
        "captured": result.captured(0.2),
        "gains": moments(gains[["share", "rows", "lift", "captured"]]),
    }
    check(API, f"evaluation of {kind} on {target}", found)
    assert ig.evaluate(model(kind, target), test.frame()).captured(0.2) == pytest.approx(found["captured"])


def test_an_evaluation_takes_an_event_and_draws_it():
    result = ig.evaluate(model("tree"), parts()[1], event="good")
    check(API, "captured good", result.captured(0.5))
    assert type(result.plot()).__name__ == "Figure"


@pytest.mark.parametrize(("kind", "target"), MODELS)
def test_a_model_is_the_same_once_saved_or_without_its_rows(kind, target, tmp_path):
    fitted, rows = model(kind, target), parts(target)[1].frame()
    fitted.save(path := tmp_path / "model.json")
    for copy in fitted, fitted.without_history(), ig.load(path), ig.load(io.BytesIO(path.read_bytes())):
        check(API, f"{kind} of {target}", [repr(copy), predictions(copy, rows), copy.importance().to_dict()])
    assert (fitted.predict(pa.table(rows)) == fitted.predict(rows)).all()


@pytest.mark.parametrize("kind", ["tree", "adaboost", "gradient"])
def test_a_model_draws_itself(kind):
    assert type(model(kind).plot(event="bad")).__name__ == "Figure"
    assert "checking_status" in model(kind)._repr_html_()


@pytest.mark.parametrize(("kind", "target"), MODELS)
@pytest.mark.parametrize("raw", [False, True])
def test_sql_with_scores_and_a_decision(kind, target, raw):
    rows = parts(target)[1].frame()[FEATURES]
    cut = {"class": {"event": "bad", "cutoff": 0.31}, "housing": {"event": "own", "cutoff": 0.7}}
    options = cut.get(target, {"cutoff": 3000}) | {"scores": True, "raw": raw, "warn": False}
    with closing(sqlite3.connect(":memory:")) as connection:
        (rows.astype(str) if raw else rows).to_sql("t", connection, index=False)
        result = pd.read_sql(model(kind, target).to_sql("t", **options), connection)
    result = result.filter(regex="^(prediction|probability_|decision|rule_number)")
    check(API, f"SQL of {kind} on {target}", [list(result), moments(result.select_dtypes("number"))])


def test_folded_names():
    query = model("tree").to_sql("Loans", "snowflake", quoting="folded")
    check(API, "folded table", query.splitlines()[-1])


@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.parametrize("weighted", [False, True])
def test_estimators(name, weighted):
    frame = table("credit").frame[:300]
    X, y = frame[FEATURES], frame["credit_amount" if "Regressor" in name else "class"]
    weights = np.linspace(0.5, 1.5, len(X)) if weighted else None
    estimator = getattr(import_module("infogain.estimators"), name)(**ESTIMATORS[name], date_parts=False)
    estimator.fit(X, y, sample_weight=weights)
    found = [predictions(estimator, X), estimator.feature_importances_, repr(estimator.model_)]
    check(API, f"{name}{' with weights' * weighted}", found)


def test_a_table_in_an_engine():
    bank = connected()
    assert (bank.n_rows, bank.sample.shape, list(bank.notes)) == (4521, (4521, 17), [])
    data = ig.Dataset.from_table(bank, "y", ["age", "marital", "poutcome"])
    tree = ig.grow_tree(data, branches="binary", max_leaves=4)
    found = {
        "between": data.where("age", 30, 39).class_counts,
        "among": data.where("marital", "single", "divorced").class_counts,
        "at hand": [repr(data.at_hand()), data.at_hand().frame().shape],
        "banded": ig.Dataset.from_table(bank.banded("age", [30, 50]), "age", ["y"]).class_counts,
        "gains": ig.rank(data).set_index("attribute")["gain"][["marital", "poutcome"]],
        "steps": steps(tree),
        "auc": ig.evaluate(tree, data).auc,
    }
    check(API, "bank in an engine", found)
    assert sum(map(len, ig.hold_out(data))) == 4521


@pytest.mark.parametrize("where", [{"table": "sales"}, {"query": "SELECT * FROM sales"}], ids=str)
def test_a_duckdb_connection(where):
    with duckdb.connect() as connection:
        connection.execute("CREATE TABLE sales AS SELECT range % 3 AS zip, range % 2 AS y FROM range(12)")
        data = ig.Dataset.from_table(ig.connect(connection, **where, types={"zip": "category"}), "y")
        assert ig.rank(data)[["attribute", "type", "groups"]].to_numpy().tolist() == [["zip", "category", 3]]
