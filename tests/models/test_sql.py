import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest
import sqlglot

import infogain as ig
from infogain.export.sql_check import run_query
from infogain.models.sql import DIALECTS
from tests.reading.files import read
from tests.sweeps import sweep
from tests.tables import AWKWARD, awkward_frame, dataset, messy_frame, tennis
from tests.written import written_table


def assert_databases_agree(model, frame):
    expected = list(model.predict(frame))
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("my rows", database, index=False)
        assert [row[-1] for row in database.execute(model.to_sql("my rows"))] == expected
    with duckdb.connect() as database:
        database.register("my rows", frame)
        assert [row[-1] for row in database.execute(model.to_sql("my rows", "duckdb")).fetchall()] == expected


@pytest.mark.parametrize("seed", sweep(range(12), quick=[1]))
def test_sql_equals_predict_with_blanks_and_unseen_values(seed):
    data = ig.Dataset.from_frame(messy_frame(seed, rows=90, classes=2 + seed % 3), "y")
    others = messy_frame(seed + 100, rows=200, levels=7)
    branches = ["multiway", "binary"][seed % 2]
    for model in ig.grow_tree(data, branches=branches), ig.boost(data, 15, 1 + seed // 6, branches=branches):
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


@pytest.mark.slow
def test_a_thousand_rounds_fit_the_databases_limits():
    frame = messy_frame(0, rows=50)
    assert_databases_agree(ig.boost(ig.Dataset.from_frame(frame, "y"), 1000), frame)


@pytest.fixture(scope="module")
def awkward_tree():
    return ig.grow_tree(ig.Dataset.from_frame(awkward_frame(), AWKWARD[-1]))


def test_awkward_labels_give_the_models_predictions(awkward_tree):
    assert_databases_agree(awkward_tree, awkward_frame())


@pytest.mark.parametrize("dialect", sweep(DIALECTS, quick=["sqlite", "mysql"]))
def test_awkward_labels_stay_literals_and_names_in_every_dialect(awkward_tree, dialect):
    parsed = sqlglot.parse_one(awkward_tree.to_sql("sales.loans", dialect), dialect)
    exact_collation = {"bigquery": {""}, "snowflake": {"utf8"}}.get(dialect, set())
    literals = {literal.this for literal in parsed.find_all(sqlglot.exp.Literal) if literal.is_string}
    assert literals == {*AWKWARD, *exact_collation}
    columns = {".".join(part.name for part in c.parts) for c in parsed.find_all(sqlglot.exp.Column)}
    assert columns == set(awkward_tree.importance().index)


@pytest.fixture(scope="module")
def models_of_every_notation():
    data = ig.Dataset.from_table(read(written_table(9).file(columns=[0, 1, 3, 4, 7, 8, 9])), "y")
    return ig.grow_tree(data), ig.boost(data, 5)


@pytest.mark.slow
@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_form_parses_in_every_dialect(models_of_every_notation, dialect):
    for model in models_of_every_notation:
        for options in {}, {"scores": True, "cutoff": 0.3, "raw": True, "quoting": "folded"}:
            names = sqlglot.parse_one(model.to_sql("t", dialect, **options), dialect).named_selects
            assert {"prediction", *(["probability_mid", "decision"] if options else [])} <= set(names)


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "tsql"])
def test_each_class_has_its_score_written_once(dialect):
    model = ig.boost(ig.Dataset.from_frame(messy_frame(0, 400, classes=12), "y"), 20)
    votes = sum(len(set(round_.learner.node_classes)) for round_ in model.rounds)
    for scores in False, True:
        sql = model.to_sql("t", dialect, scores=scores)
        assert sql.count("CASE WHEN") <= votes
        assert dialect != "tsql" or "GREATEST" not in sql


def test_a_trees_rule_number_is_that_of_its_rules():
    tree = ig.grow_tree(tennis())
    frame = pd.DataFrame({"Outlook": ["Overcast", "Foggy", "Rain"], "Wind": "Calm", "Humidity": "High"})
    numbers = run_query(tree.to_sql("loaded", scores=True), frame, "sqlite")["rule_number"]
    assert [tree.rules(unseen=True)["rule"][number] for number in numbers] == [
        "Outlook is Overcast",
        "Outlook is (missing) or (a new value)",
        "Outlook is Rain and (Wind is (missing) or (a new value))",
    ]


def test_sqlite_does_not_take_a_column_that_it_lacks_for_text():
    with pytest.raises(ig.InputError, match="no such column: Outlook"):
        run_query(
            ig.grow_tree(tennis()).to_sql("loaded", scores=True), pd.DataFrame({"sky": ["Rain"]}), "sqlite"
        )


def test_folded_names_take_each_databases_case():
    tree = ig.grow_tree(dataset("ab", PlanType=["x", "y"]))
    assert '"PLANTYPE"' in tree.to_sql("Plans", "snowflake", quoting="folded")
    assert '"PlanType"' in tree.to_sql("Plans", "snowflake")


def test_a_query_past_a_dialects_cap_warns():
    tree = ig.grow_tree(dataset("ab", x=["a" * 600_000, "b" * 600_000]))
    with pytest.warns(UserWarning, match="BigQuery may refuse one of more than 1,048,576"):
        tree.to_sql("t", "bigquery", scores=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dialect": "cobol"}, "dialect must be"),
        ({"quoting": "none"}, "quoting must be"),
        ({"scores": "no"}, "scores must be True or False"),
        ({"cutoff": "high"}, "cutoff must be a number"),
        ({"event": "Maybe"}, "event must be a class"),
        ({"table": "sales."}, "Give the table a name"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ig.InputError, match=cause):
        ig.grow_tree(tennis()).to_sql(**{"table": "t", **options})


def test_bigquery_does_not_take_a_column_for_its_table():
    tree = ig.grow_tree(dataset("ab", plan=["x", "y"]))
    assert tree.to_sql("sales.Plan", "bigquery").endswith("FROM `sales`.`Plan` AS `Plan_2`")
    assert tree.to_sql("sales.plans", "bigquery").endswith("FROM `sales`.`plans`")


def test_snowflake_converts_an_offset_before_it_drops_it():
    tree = ig.grow_tree(dataset("ab", day=pd.to_datetime(["2024-01-01", "2024-03-01"])))
    assert 'CAST(CAST("day" AS TIMESTAMP_LTZ) AS TIMESTAMP_NTZ) <=' in tree.to_sql("t", "snowflake")
