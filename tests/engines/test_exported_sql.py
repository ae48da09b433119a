"""A model's SQL, run on real databases, against its own predictions."""

import datetime
import sqlite3
from contextlib import closing
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import infogain as ig
from tests.engines.conftest import each
from tests.engines.servers import Server
from tests.reading.files import read
from tests.tables import awkward_frame, dataset, messy_frame
from tests.written import LAYOUTS, written_table

FITS = {
    "tree": lambda data: ig.grow_tree(data, branches="binary", max_leaves=12),
    "multiway": lambda data: ig.grow_tree(data, max_depth=2),
    "adaboost": lambda data: ig.boost(data, 8, branches="binary"),
    "gradient": lambda data: ig.gradient_boost(data, rounds=8),
}
NOON = pd.Timestamp("2024-03-10 12:00")
# Each value is a class of its own, so the query must tell every one from its neighbours.
HARD = {
    "booleans": [True, False, None],
    "case and spaces": ["yes", "Yes", "yes ", "yés", "YES", None],
    "codes": ["1", "1 ", "01", "1.0"],
    "marks": [
        "${spark.master}",
        "${env:HOME}",
        "$$",
        "back\\slash\\",
        "it's",
        "100%",
        "a\nb",
        "?",
        ":x",
        "😀",
    ],
    "floats": [0.1, 0.10000000000000002, 0.10000000000000003, 1e-300, 1e300],
    "long integers": [2**62 + n for n in range(4)],
    "decimals": [Decimal("0.10"), Decimal("0.11"), Decimal("0.12")],
    "microseconds": [NOON + pd.Timedelta(microseconds=n) for n in (0, 1, 2, 999, 1000)],
    "a skipped hour": [NOON.replace(hour=hour, minute=30) for hour in (1, 2, 3)],
    "zones": [NOON.tz_localize("UTC") + pd.Timedelta(hours=n) for n in range(3)],
    "days": [datetime.date(2024, 2, day) for day in (27, 28, 29)],
    "times": [
        datetime.time(0),
        datetime.time(9, 30),
        datetime.time(9, 30, 0, 2),
        datetime.time(23, 59),
        None,
    ],
    "durations": [pd.Timedelta(seconds=n) for n in (-3600, 0, 1e-6, 59, 90_000)],
    "bytes": [b"a", b"\x00\xff", b"'"],
}


class SqliteServer(Server):
    def load(self, name, rows):
        as_text = {
            c: rows[c].astype("str") for c in rows if isinstance(rows[c].iloc[0], Decimal | pd.Timestamp)
        }
        as_text = {
            c: t.astype(float) if isinstance(rows[c].iloc[0], Decimal) else t for c, t in as_text.items()
        }
        rows.assign(**as_text).to_sql(name, self.connection, index=False, if_exists="replace")


@pytest.fixture
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield SqliteServer("sqlite", connection)


@pytest.fixture(
    params=[
        pytest.param(name, marks=pytest.mark.xdist_group(name))
        for name in ("sqlite", "duck", "postgres", "spark", "mysql")
    ]
)
def database(request):
    return request.getfixturevalue(request.param)


def scored(database, model, frame, **options):
    if database.dialect == "spark":  # It shows an instant in the session's zone, as the query says.
        frame = frame.assign(**{c: frame[c].dt.tz_localize(None) for c in frame.select_dtypes("datetimetz")})
    database.load("new rows", frame.assign(line=range(len(frame))))
    return database.query(model.to_sql("new rows", database.dialect, **options)).sort_values("line")


def predictions(database, model, table):
    """The predictions alone, for a table with values that the driver cannot fetch."""
    query = model.to_sql(table, database.dialect)
    return database.query(f"SELECT prediction FROM ({query}) AS s")["prediction"].tolist()


def assert_agrees(result, model, frame):
    assert result["prediction"].tolist() == model.predict(frame).tolist()
    found = result.filter(like="probability_").astype(float)
    np.testing.assert_allclose(found, model.predict_proba(frame), atol=1e-12)


@cache
def fitted(fit, classes):
    frame = messy_frame(1, rows=200, classes=classes, levels=6)
    return frame, FITS[fit](ig.Dataset.from_frame(frame[:100], "y"))


@pytest.mark.parametrize(("fit", "classes"), [*((fit, 3) for fit in FITS), ("adaboost", 2), ("gradient", 2)])
def test_the_sql_gives_the_models_classes_probabilities_and_decisions(database, fit, classes):
    frame, model = fitted(fit, classes)
    scores = model.predict_proba(frame)["c1"]
    cutoff = float(scores.sort_values().iloc[140])
    result = scored(database, model, frame, scores=True, event="c1", cutoff=cutoff)
    assert_agrees(result, model, frame)
    assert result["decision"].tolist() == (scores >= cutoff).tolist()


def test_many_classes_add_only_the_prediction(database):
    frame = messy_frame(2, rows=150, classes=5)
    model = FITS["adaboost"](ig.Dataset.from_frame(frame, "y"))
    result = scored(database, model, frame)
    assert list(result.columns) == [*frame.columns, "line", "prediction"]
    assert result["prediction"].tolist() == model.predict(frame).tolist()


@pytest.mark.parametrize("fit", ["tree", "gradient"])
def test_the_sql_gives_the_models_amounts(database, fit):
    frame = messy_frame(3, rows=200).assign(y=lambda rows: 1e9 + rows["smooth"].fillna(0) + rows.index % 3)
    model = FITS[fit](ig.Dataset.from_frame(frame, "y", target_type="number"))
    found = scored(database, model, frame)["prediction"].astype(float)
    np.testing.assert_allclose(found - 1e9, model.predict(frame) - 1e9, atol=1e-5)


def test_the_sql_takes_odd_names_and_labels_as_text(database):
    frame = awkward_frame()
    model = FITS["tree"](ig.Dataset.from_frame(frame, frame.columns[-1]))
    assert scored(database, model, frame)["prediction"].tolist() == model.predict(frame).tolist()


@pytest.mark.parametrize("case", HARD)
def test_the_sql_tells_apart_whatever_the_model_does(database, case):
    frame = pd.DataFrame({"x": HARD[case]})
    labels = list("abcdefghij"[: len(frame)])
    tree = ig.grow_tree(dataset(labels, x=frame["x"]))
    assert tree.predict(frame).tolist() == labels
    if (case, database.dialect) == ("durations", "sqlite"):
        with pytest.raises(ig.InputError, match="has no type that holds them"):
            tree.to_sql("t")
        return
    if (case, database.dialect) == ("durations", "spark"):  # Parquet would make integers of them.
        rows = ", ".join(f"(INTERVAL '{span.total_seconds():f}' SECOND)" for span in HARD[case])
        database.run(f"CREATE OR REPLACE TEMP VIEW spans AS SELECT * FROM VALUES {rows} AS t (x)")
        assert database.query(tree.to_sql("spans", "spark"))["prediction"].tolist() == labels
        return
    if (case, database.dialect) == ("times", "spark"):
        frame = frame.astype("str")  # It has no type for them.
    assert scored(database, tree, frame)["prediction"].tolist() == labels


def test_a_float_that_is_not_a_number_is_missing(duck, postgres):
    tree = ig.grow_tree(dataset("aabbcc", x=[1, 2, 3, 4, None, None]))
    for database in duck, postgres:
        database.load("t", pa.table({"x": [1.0, 4.0, np.nan, None]}))
        assert database.query(tree.to_sql("t", database.dialect))["prediction"].tolist() == list("abcc")


@pytest.mark.parametrize("zone", ["UTC", "+05:30", "America/Los_Angeles"])
def test_date_parts_follow_the_dates_own_clock(database, zone):
    when = pd.Series(pd.date_range("2021-01-01", periods=400, freq="61h", tz=zone))
    signs = [when.dt.hour > 11, when.dt.day_of_week == 6, when.dt.day > 15, when.dt.month < 4]
    frame = pd.DataFrame({"when": when.mask(when.index % 50 == 7), "y": sum(signs).astype(str)})
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y", date_parts=True), branches="binary", max_leaves=16)
    assert len(tree.used) == 4
    as_shown = frame.assign(when=frame["when"].dt.tz_localize(None))
    plain = ig.Dataset.from_frame(as_shown, "y", date_parts=True)
    assert tree.rules().equals(ig.grow_tree(plain, branches="binary", max_leaves=16).rules())
    in_utc = frame.assign(when=frame["when"].dt.tz_convert("UTC"))
    assert_agrees(scored(database, tree, in_utc, scores=True), tree, frame)


CASE_BLIND = {
    "sqlite": "TEXT COLLATE NOCASE",
    "duckdb": "VARCHAR COLLATE NOCASE",
    "postgres": "CITEXT",
    "mysql": "TEXT",
}


@pytest.mark.parametrize("known", [["Gold", "gold", "tin"], ["Gold", "tin", "Iron"]])
def test_labels_match_exactly_in_a_column_that_ignores_case(database, known):
    tree, labels = (
        ig.grow_tree(dataset("abcaa", x=[*known, known[0], known[0]])),
        ["Gold", "gold", "TIN", "tin"],
    )
    rows = ", ".join(f"({line}, '{label}')" for line, label in enumerate(labels))
    if database.dialect == "spark":
        select = f"SELECT line, COLLATE(x, 'UTF8_LCASE') AS x FROM VALUES {rows} AS t (line, x)"
        database.run(f"CREATE OR REPLACE TEMP VIEW blind AS {select}")
    else:
        if database.dialect == "postgres":
            database.run("CREATE EXTENSION IF NOT EXISTS citext")
        database.run("DROP TABLE IF EXISTS blind")
        database.run(f"CREATE TABLE blind (line INTEGER, x {CASE_BLIND[database.dialect]})")
        database.run(f"INSERT INTO blind VALUES {rows}")
    frame = pd.DataFrame({"x": labels})
    query = tree.to_sql("blind", database.dialect, scores=True)
    assert_agrees(database.query(query).sort_values("line"), tree, frame)
    if "gold" in known:
        plain = database.query(tree.to_sql("blind", database.dialect)).sort_values("line")
        assert plain["prediction"].tolist() == tree.predict(frame).tolist()


def test_a_float32_falls_on_the_same_side_of_a_threshold(database):
    known = pd.DataFrame({"x": np.float32([0.1, 0.3, 0.5, 0.9]), "y": list("abcd")})
    tree = ig.grow_tree(ig.Dataset.from_frame(known, "y"))
    # The thresholds are 0.2, 0.4 and 0.7. As a float32, the first two lie above that, and the last below.
    frame = pd.DataFrame({"x": np.float32([0.2, 0.4, 0.7, 0.20000002, 0.70000005])})
    assert tree.predict(frame).tolist() == list("abcbd")
    assert scored(database, tree, frame)["prediction"].tolist() == list("abcbd")


@pytest.mark.parametrize("database", each("duck", "postgres"), indirect=True)
@pytest.mark.parametrize("stored", ["DATE", "TIMESTAMP", "TIMESTAMPTZ"])
def test_an_infinite_date_is_missing(database, stored):
    rows = "('2020-01-01', 'a'), ('2024-01-01', 'b'), ('infinity', 'c'), ('-infinity', 'c'), (NULL, 'c')"
    database.run(f"DROP TABLE IF EXISTS ends; CREATE TABLE ends (x {stored}, y TEXT)")
    database.run(f"INSERT INTO ends VALUES {rows}")
    tree = ig.grow_tree(ig.Dataset.from_table(ig.connect(database.source, table="ends"), "y"))
    assert predictions(database, tree, "ends") == list("abccc")


@pytest.mark.xdist_group("postgres")
def test_postgres_money_reals_and_the_end_of_the_day(postgres):
    postgres.run("CREATE TABLE fees (fee MONEY, share REAL, ends TIME, y TEXT)")
    postgres.run("INSERT INTO fees VALUES (1200.5, 0.1, '09:00', 'a'), (1200.51, 0.2, '24:00', 'b')")
    table = ig.connect(postgres.source, table="fees")
    assert sorted(table.sample["share"]) == [0.1, 0.2]
    for column in "fee", "share", "ends":
        tree = ig.grow_tree(ig.Dataset.from_table(table, "y", [column]))
        assert predictions(postgres, tree, "fees") == ["a", "b"]


@pytest.mark.xdist_group("postgres")
def test_names_that_were_made_without_quotes(postgres):
    frame = pd.DataFrame({"Monthly Fee": [1, 2, 1, 2], "PlanType": list("aabb"), "User": list("pqqq")})
    tree = ig.grow_tree(ig.Dataset.from_frame(frame.assign(y=list("wxyz")), "y"))
    postgres.run('CREATE TABLE Plans ("Monthly Fee" INT, PlanType TEXT, "user" TEXT)')
    postgres.run("INSERT INTO Plans VALUES (1, 'a', 'p'), (2, 'b', 'q')")
    assert postgres.query(tree.to_sql("Plans", "postgres", quoting="folded"))["prediction"].tolist() == list(
        "wz"
    )
    with pytest.raises(Exception, match="does not exist"):
        postgres.query(tree.to_sql("Plans", "postgres"))


@cache
def written_case(seed):
    """A file's text, its typed frame and its tree, made once for all the databases."""
    table = written_table(seed)
    read_in = read(table.file())
    data = ig.Dataset.from_table(read_in, "y", date_parts=seed % 4 == 3)
    return table.texts, read_in.frame, ig.grow_tree(data, branches="binary")


@pytest.mark.slow
def test_a_table_of_raw_text_is_cleaned_as_the_reader_cleaned_it(database):
    # Spark is slow to plan a query, so it takes two notations.
    for seed in range(0, len(LAYOUTS), 10 if database.dialect == "spark" else 1):
        texts, frame, tree = written_case(seed)
        result = scored(database, tree, texts, scores=True, raw=True)
        assert_agrees(result, tree, frame)
        assert result["unread"].isna().all(), seed


def test_raw_text_that_is_no_value_is_missing_and_named(database):
    first = read("n;day;y\n1,5;13/01/2023;a\n2,5;13/01/2023;b\n1,5;14/06/2023;c\n2,5;14/06/2023;d\nNA;;e\n")
    tree = ig.grow_tree(ig.Dataset.from_table(first, "y"))
    texts = pd.DataFrame(
        [
            ("TBC", "13/01/2023"),
            ("1,5", "31/02/2023"),
            ("1,5", "29/02/2023"),
            ("-", "n/a"),
            ("1e999x", "soon"),
        ],
        columns=["n", "day"],
    )
    result = scored(database, tree, texts, raw=True)
    assert (
        result["prediction"].tolist() == tree.predict(read(texts.to_csv(sep=";"), like=tree).frame).tolist()
    )
    assert result["unread"].fillna("").tolist() == ["n", "day", "day", "", "n"]
