import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest
import sqlglot

import infogain as ig
from infogain.models.sql import DIALECTS
from tests.tables import AWKWARD, awkward_frame, dataset, messy_frame, tennis


def assert_databases_agree(model, frame):
    expected = list(model.predict(frame))
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("my rows", database, index=False)
        assert [row[-1] for row in database.execute(model.to_sql("my rows"))] == expected
    with duckdb.connect() as database:
        database.register("my rows", frame)
        assert [row[-1] for row in database.execute(model.to_sql("my rows", "duckdb")).fetchall()] == expected


@pytest.mark.parametrize("seed", range(16))
def test_sql_equals_predict_with_blanks_and_unseen_values(seed):
    data = ig.Dataset.from_frame(messy_frame(seed, rows=90, classes=2 + seed % 3), "y")
    others = messy_frame(seed + 100, rows=200, levels=7)
    branches = ["multiway", "binary"][seed % 2]
    for model in ig.grow_tree(data, branches=branches), ig.boost(data, 15, 1 + seed // 8, branches=branches):
        assert_databases_agree(model, pd.concat([data.source, others]))


@pytest.mark.parametrize(
    ("y", "x"),
    [
        ("aabb", [1, 2, None, None]),
        ("aabb", [1e-6, 2e-6, 3e-6, 4e-6]),
        ("abab", [0.1, 0.10000000000000002, 0.10000000000000003, 0.10000000000000005]),
        ("aabb", [True, True, False, False]),
        ("aabb", ["back\\slash", "it's", 'say "hi"', "--"]),
        ("aaaa", [1, 2, 3, 4]),
    ],
)
def test_small_hard_tables(y, x):
    tree = ig.grow_tree(dataset(y, x=x))
    assert "".join(tree.predict(tree.data.source)) == y
    assert_databases_agree(tree, tree.data.source)


def test_missing_is_null():
    assert '"x" IS NULL' in ig.grow_tree(dataset("aabb", x=[1, 2, None, None])).to_sql("t")


def test_foggy_agrees():
    frame = pd.DataFrame({"Outlook": ["Foggy", None], "Wind": "Strong", "Humidity": "High"})
    assert_databases_agree(ig.grow_tree(tennis()), frame)


def test_a_thousand_rounds_fit_the_databases_limits():
    frame = messy_frame(0, rows=50)
    assert_databases_agree(ig.boost(ig.Dataset.from_frame(frame, "y"), 1000), frame)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_awkward_labels_stay_literals_and_names_in_every_dialect(dialect):
    frame = awkward_frame()
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, AWKWARD[-1]))
    parsed = sqlglot.parse_one(tree.to_sql("sales.loans", dialect), dialect)
    assert {literal.this for literal in parsed.find_all(sqlglot.exp.Literal) if literal.is_string} == set(
        AWKWARD
    )
    columns = {".".join(part.name for part in c.parts) for c in parsed.find_all(sqlglot.exp.Column)}
    assert columns == set(tree.importance().index)
    assert_databases_agree(tree, frame)


def test_an_unknown_dialect_is_refused():
    with pytest.raises(ig.InputError, match="dialect must be"):
        ig.grow_tree(tennis()).to_sql("t", "cobol")
