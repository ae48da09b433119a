"""One answer by every route: however a model was fitted, and however it is then put to use."""

import csv
import io
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import infogain as ig
from infogain.analysis.record import Decision, HoldOut, Reading
from infogain.analysis.sources import Source
from infogain.cli import commands
from infogain.export.predictions import predictions_csv
from infogain.export.scoring import read_like, score_table
from infogain.export.snippets import decision_snippet
from infogain.models.trees.settings import TreeSettings
from tests.sweeps import sweep
from tests.tables import ROOT, study_of

CASES = ROOT / "tests" / "cases"
ROWS = 240
FITS = [
    lambda data: ig.grow_tree(data, branches="binary", max_leaves=24),
    lambda data: ig.gradient_boost(data, rounds=12),
    lambda data: ig.boost(data, 8, branches="binary"),
]
MOMENTS = pd.date_range("2023-01-02", periods=40, freq="437h", tz="America/Los_Angeles", unit="us")
# Each column's values. A table has a few of the columns, and an outcome that depends on all of those.
TYPED = {
    "float32": pa.array([0.1, 0.2, 0.3, 0.5, 1.3, 16.7, None], pa.float32()),
    "padded": pa.array(["a", " a", "a ", "", "b", None]),
    "case": pa.array(["Yes", "yes", "YES", "no", "NA", "#N/A", None]),
    "code": pa.array(["007", "7", "07", "010", None]),
    "zoned": pa.array(MOMENTS),
    "endless": pa.array([19_000, 19_400, 19_800, 2**31 - 1, 1 - 2**31, None], pa.int32()).cast(pa.date32()),
    "clock": pa.array([0, 9 * 3600 * 10**6, 86_400 * 10**6, None]).cast(pa.time64("us")),
}
WRITTEN = {
    "fee ": ["1,5", "2,25", "10", "1.200,75", "9", "", " ", "NA"],
    " plan  type": ["Basic", " Basic ", "Pro", "Équipe", "", "?"],
    "case": ["Gold", "gold", "GOLD", "tin"],
    "answer": ["Yes", "No", ""],
    "code": ["007", "7", "010", "120", ""],
    "summer": [*MOMENTS.strftime("%Y-%m-%d %H:%M:%S %z"), ""],
    "india": [moment.isoformat() for moment in MOMENTS.tz_convert("Asia/Kolkata")],
    "day": ["13/01/2023", "02/03/2023", "03/02/2023", "25/12/2023", ""],
    "clock": ["00:00", "09:30", "18:05", "24:00", ""],
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drawn(columns, seed):
    """Three of the columns in turn, the places of their rows' values, and the outcome."""
    random, names = np.random.default_rng(seed), list(columns)
    names = [names[(4 * seed + step) % len(names)] for step in range(3)]
    places = {name: random.integers(0, len(columns[name]), ROWS) for name in names}
    signal = sum(random.normal(size=len(columns[name]))[at] for name, at in places.items())
    return places, np.where(signal > np.median(signal), "win", "lose")


def score_command(model, file, output):
    model.save("model.json")
    assert commands.run(["score", "model.json", file, "-o", output]) == 0
    return pd.read_parquet(output, columns=["P(win)"])["P(win)"]


def page_download(model, file):
    scored = score_table(model, read_like(model, Path(file).read_bytes(), Reading()))
    return ig.read_table(io.BytesIO(predictions_csv(scored).encode())).frame["P(win)"]


def in_duckdb(model, file, **options):
    with duckdb.connect() as database:
        database.execute(f"SET TimeZone = 'Asia/Tokyo'; CREATE TABLE t AS FROM {file}")
        query = model.to_sql("t", "duckdb", scores=True, **options)
        return database.sql(query).select("probability_win").df()["probability_win"]


def imported(content, separator=","):
    """A database with the file as the table my_table, as the .import of SQLite's shell leaves it."""
    header, *rows = csv.reader(io.StringIO(content), delimiter=separator)
    database = sqlite3.connect(":memory:")
    pd.DataFrame(rows, columns=header).to_sql("my_table", database, index=False)
    return closing(database)


def assert_one_answer(expected, routes):
    assert np.ptp(expected) > 0
    wrong = {name: int((~np.isclose(found, expected, 0, 1e-9)).sum()) for name, found in routes.items()}
    assert {name: rows for name, rows in wrong.items() if rows} == {}


@pytest.mark.parametrize("fitted_on", ["frame", "file", "duckdb"])
@pytest.mark.parametrize("seed", sweep(range(7), quick=[1]))
def test_a_typed_table_gets_one_answer(seed, fitted_on):
    places, y = drawn(TYPED, seed)
    rows = pa.table({name: TYPED[name].take(at) for name, at in places.items()} | {"y": y})
    Path("parts").mkdir()
    pq.write_table(rows, file := "parts/rows.parquet")
    table = {"frame": lambda _: None, "file": ig.read_table, "duckdb": ig.connect}[fitted_on](file)
    make, parts = ig.Dataset.from_table if table else ig.Dataset.from_frame, set(places) & {"zoned"}
    data = make(table or rows, "y", date_parts=parts)
    model = FITS[seed % 3](data)
    frame = table.frame if fitted_on == "file" else rows
    routes = {
        "on the file": model.predict_proba(ig.read_table(file, like=model).frame)["win"],
        "score": score_command(model, file, "out.parquet"),
        "score in DuckDB": score_command(model, "parts", "many.parquet"),
        "saved": ig.load("model.json").predict_proba(frame)["win"],
        "download": page_download(model, file),
        # The reader tidied the labels, which only the raw form does too.
        "SQL": in_duckdb(model, f"'{file}'", raw=fitted_on == "file"),
    }
    expected = model.predict_proba(frame)["win"].to_numpy()
    assert_one_answer(expected, routes)
    assert ig.evaluate(model, data).accuracy == pytest.approx((model.predict(frame) == y).mean())


@pytest.mark.parametrize("fitted_on", ["file", "duckdb", "page"])
@pytest.mark.parametrize("seed", sweep(range(5), quick=[0]))
def test_a_text_file_gets_one_answer(seed, fitted_on):
    places, y = drawn(WRITTEN, seed)
    texts = pd.DataFrame({name: np.take(WRITTEN[name], at) for name, at in places.items()} | {"y": y})
    content, parts = texts.to_csv(sep=";", index=False), tuple(set(places) & {"summer", "india"})
    Path("rows.csv").write_text(content, "utf-8")
    frame, routes = ig.read_table("rows.csv").frame, {}
    if fitted_on == "page":
        choices = {"decision": Decision(["tree", "gradient", "boosting"][seed % 3]), "hold_out": HoldOut(25)}
        choices |= {"date_parts": parts, "tree": TreeSettings(max_leaves=24)}
        study = study_of(Source("rows.csv", content.encode()), "y", **choices)
        exec(decision_snippet(study), names := {})
        model = study.decision.listing().model
        routes["snippet"] = names["model"].predict_proba(names["frame"])["win"]
    else:
        table = (ig.read_table if fitted_on == "file" else ig.connect)("rows.csv")
        model = FITS[seed % 3](ig.Dataset.from_table(table, "y", date_parts=parts))
    routes |= {
        "on the file": model.predict_proba(ig.read_table("rows.csv", like=model).frame)["win"],
        "score": score_command(model, "rows.csv", "out.parquet"),
        "score in DuckDB": score_command(model, "row*.csv", "many.parquet"),
        "download": page_download(model, "rows.csv"),
        "DuckDB": in_duckdb(model, "'rows.csv'", raw=True),
        "DuckDB as text": in_duckdb(model, "read_csv('rows.csv', all_varchar = true)", raw=True),
    }
    with imported(content, ";") as database:
        query = ig.load("model.json").to_sql("my_table", scores=True, raw=True)
        routes["SQLite"] = pd.read_sql(query, database)["probability_win"]
    assert_one_answer(model.predict_proba(frame)["win"].to_numpy(), routes)


@pytest.mark.slow
@pytest.mark.parametrize("open_", [ig.read_table, ig.connect])
def test_an_uplift_tree_gives_one_answer(open_):
    random = np.random.default_rng(0)
    texts = pd.DataFrame(
        {name: random.choice(WRITTEN[name], 3000) for name in ("fee ", " plan  type", "day")}
    )
    is_helped = texts["fee "].isin(["", " ", "NA"]) | (texts[" plan  type"] == "Équipe")
    is_mailed = random.random(3000) < 0.5
    y = np.where(random.random(3000) < 0.2 + 0.6 * (is_helped & is_mailed), "win", "lose")
    content = texts.assign(mailed=is_mailed.astype(int), y=y).to_csv(sep=";", index=False)
    Path("rows.csv").write_text(content, "utf-8")
    tree = ig.uplift_tree(
        ig.Dataset.from_table(open_("rows.csv"), "y"), action="mailed", control=0, event="win"
    )
    tree.save("model.json")
    routes = {"download": score_table(tree, read_like(tree, content.encode(), Reading())).scores}
    for file in "rows.csv", "row*.csv":
        assert commands.run(["score", "model.json", file, "-o", "out.parquet"]) == 0
        routes[file] = pd.read_parquet("out.parquet")["prediction"]
    with imported(content, ";") as database:
        query = ig.load("model.json").to_sql("my_table", scores=True, raw=True)
        routes["SQLite"] = pd.read_sql(query, database)["prediction"]
    assert_one_answer(tree.predict(ig.read_table("rows.csv").frame), routes)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_points_card_gets_one_answer(seed, monkeypatch):
    monkeypatch.setattr(f"{__name__}.FITS", [ig.scorecard] * len(FITS))
    test_a_text_file_gets_one_answer(seed, ["file", "duckdb"][seed % 2])
    test_a_typed_table_gets_one_answer(seed, ["frame", "file", "duckdb"][seed])


@pytest.mark.parametrize("open_", [pd.read_parquet, ig.read_table, ig.connect])
def test_a_float32_is_the_decimal_that_it_prints_as(open_):
    file = CASES / "float32_sql.parquet"
    make = ig.Dataset.from_frame if open_ is pd.read_parquet else ig.Dataset.from_table
    tree = ig.grow_tree(make(open_(file), "units", target_type="number"), max_leaves=12)
    found = duckdb.sql(tree.to_sql("t", "duckdb").replace('"t"', f"'{file}'")).df()["prediction"]
    routes = {"SQL": found, "file": tree.predict(ig.read_table(file, like=tree).frame)}
    assert_one_answer(tree.predict(pd.read_parquet(file)), routes)
    decimals = ig.read_table(file).frame.astype(float)
    plain = ig.grow_tree(ig.Dataset.from_frame(decimals, "units", target_type="number"), max_leaves=12)
    assert tree.rules()["rule"].tolist() == plain.rules()["rule"].tolist()


@pytest.mark.parametrize("open_", [ig.read_table, ig.connect])
def test_the_hour_is_the_one_that_the_file_shows(open_):
    table = open_(CASES / "utc_parts.csv")
    tree = ig.grow_tree(ig.Dataset.from_table(table, "late", date_parts=True), max_leaves=3)
    rules = tree.rules()
    assert rules.loc[rules["rate"] == 1, "rule"].tolist() == ["Created at hour is 18 to 21"]
    assert any("the file’s clock, UTC-08:00" in note for note in table.notes)


def test_a_model_that_was_saved_with_no_zone_keeps_to_utc():
    table = ig.read_table(CASES / "utc_parts.csv")
    in_utc = ig.grow_tree(ig.Dataset.from_frame(table.frame, "late", date_parts=True), max_leaves=3)
    in_utc.save("old.json")
    old = ig.load("old.json")
    again = ig.read_table(CASES / "utc_parts.csv", like=old)
    assert "Created at hour is 2 to 5" in old.rules()["rule"].tolist()
    assert old.predict(again.frame).tolist() == in_utc.predict(table.frame).tolist()
    assert any("hours and days follow the first file’s clock, UTC." in note for note in again.notes)


def test_a_label_in_another_case_is_the_known_one_by_every_route():
    first = ig.read_table(CASES / "respelt.csv")
    tree, later = ig.grow_tree(ig.Dataset.from_table(first, "churn")), CASES / "respelt_next.csv"
    for like in first, tree:
        table = ig.read_table(later, like=like)
        assert table.frame["plan"].equals(first.frame["plan"])
        assert "“BASIC” for “Basic”" in table.notes[0]
    with imported(later.read_text()) as database:
        found = pd.read_sql(tree.to_sql("my_table", raw=True), database)["prediction"]
    assert found.tolist() == tree.predict(first.frame).tolist()


def test_a_code_that_lost_its_zeros_is_the_known_one_unless_two_fit():
    first = ig.read_table(io.BytesIO("code,y\n007,a\n01,b\n001,c\nÉa,d\nxY,e\nXy,f\n".encode()))
    tree, later = ig.grow_tree(ig.Dataset.from_table(first, "y")), "code,n\n7,1\n1,1\nÉA,1\nXY,1\nXy,1\n"
    table = ig.read_table(io.BytesIO(later.encode()), like=tree)
    assert table.frame["code"].tolist() == ["007", "1", "Éa", "XY", "Xy"]
    with imported(later) as database:
        found = pd.read_sql(tree.to_sql("my_table", raw=True, scores=True), database)["probability_a"]
    assert found.tolist() == pytest.approx(tree.predict_proba(table.frame)["a"].tolist())
