"""score, report and sql, as a script would call them."""

import gzip
import io
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import infogain as ig
from infogain.analysis.record import Reading
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.cli import commands, score, terminal
from infogain.export.predictions import predictions_csv
from infogain.export.scoring import read_like, score_table
from tests.analysis.saved.months import as_file, customers, study_on
from tests.tables import ROOT

pytestmark = pytest.mark.usefixtures("one_shuffle")

APRIL = customers(1, 900, last_day=12).drop(columns="churn")


@cache
def model_file(kind="tree"):
    return saved_bytes(study_on(customers(), decision__model=kind, boosting__rounds=5, gradient__rounds=20))


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """In a folder with a model and a file, which is read in many parts."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(score, "CHUNK_MB", 0.01)
    Path("model.json").write_bytes(model_file())
    Path("april.csv").write_bytes(as_file(APRIL))

    def run(line, status=0):
        try:
            ended = commands.run(line.split())
        except SystemExit as stop:
            ended = stop.code
        printed = capfd.readouterr()
        assert ended == status, printed.err
        return printed

    return run


def expected(kind="tree", **options):
    saved = open_saved(model_file(kind))
    table = read_like(saved.model, as_file(APRIL), Reading())
    return score_table(saved.model, table, **{"event": "yes", "cutoff": saved.cutoff, **options})


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tree", "boosting", "gradient"])
def test_the_scored_file_is_the_dashboards_byte_for_byte(run, kind):
    Path("model.json").write_bytes(model_file(kind))
    printed, whole = run("score model.json april.csv -o out.csv --rank"), expected(kind, ranked=True)
    assert Path("out.csv").read_bytes() == predictions_csv(whole).encode("utf-8-sig")
    assert {"prediction", "P(yes)", "decision", "reasons"} <= set(whole.added)
    assert printed.out == ""
    assert printed.err.endswith(f"act on {whole.added['decision'].sum()}.\n")
    assert "Scored 900 rows" in printed.err
    assert f"averages {whole.scores.mean():.0%}." in printed.err
    assert "note: joined" in printed.err  # The days stop at the twelfth.


@pytest.mark.slow
def test_every_format_holds_the_same_numbers(run):
    for name in ("csv", "csv.gz", "parquet", "xlsx"):
        run(f"score model.json april.csv -o out.{name} --no-reasons --cutoff 0.5")
    assert gzip.decompress(Path("out.csv.gz").read_bytes()) == Path("out.csv").read_bytes()
    added = expected(reasons=False, cutoff=0.5).added
    assert pd.read_parquet("out.parquet").equals(pd.concat([APRIL, added], axis=1))
    workbook = pd.read_excel("out.xlsx", engine="openpyxl")
    assert workbook["P(yes)"].tolist() == pytest.approx(added["P(yes)"].tolist(), rel=1e-14)
    assert workbook["customer"].equals(APRIL["customer"])


def test_parquet_keeps_its_own_types(run):
    frame = read_like(ig.load("model.json"), as_file(APRIL), Reading()).frame
    own = pa.table(frame).append_column("tags", pa.array([[n] for n in range(900)])).replace_schema_metadata()
    pq.write_table(own, "april.parquet", row_group_size=250)
    run("score model.json april.parquet -o out.parquet")
    written = pq.read_table("out.parquet")
    assert written.select(own.column_names).equals(pq.read_table("april.parquet"))
    assert written["P(yes)"].to_pylist() == expected().scores.tolist()


def test_the_layout_set_by_hand_is_used_where_it_fits(run):
    def two_sheets(frame):
        with pd.ExcelWriter(file := io.BytesIO()) as book:
            frame[:200].to_excel(book, sheet_name="old", index=False)
            frame[200:300].to_excel(book, sheet_name="current", index=False)
        return file.getvalue()

    Path("model.json").write_bytes(saved_bytes(study_on(two_sheets(customers()), reading__sheet="current")))
    Path("april.xlsx").write_bytes(two_sheets(APRIL))
    assert "Scored 100 rows" in run("score model.json april.xlsx -o out.csv").err
    assert "Scored 200 rows" in run("score model.json april.xlsx -o out.csv --sheet old").err
    assert "Scored 900 rows" in run("score model.json april.csv -o out.csv").err


def test_a_model_from_python_has_no_decision_until_it_has_a_cut_off(run):
    ig.load("model.json").save("plain.json")
    assert "give --cutoff" in run("score plain.json april.csv -o out.csv").err
    assert "decision" not in pd.read_csv("out.csv", sep=";")


def test_sql_gives_the_same_scores_and_decisions(run):
    query = run("sql model.json --table april --scores").out
    with closing(sqlite3.connect(":memory:")) as database:
        expected().table.frame.to_sql("april", database, index=False)
        answer = pd.read_sql(query, database)
    assert answer["probability_yes"].tolist() == pytest.approx(expected().scores.tolist(), rel=1e-12)
    assert answer["decision"].tolist() == expected().added["decision"].tolist()
    assert (
        run("sql model.json --dialect mysql").out == ig.load("model.json").to_sql("my_table", "mysql") + "\n"
    )


@pytest.mark.slow
def test_report_by_a_target_or_by_a_saved_analysis(run):
    Path("may.csv").write_bytes(as_file(customers(2, 200).assign(outcome=lambda frame: frame.churn)))
    run("report may.csv --target plan --event monthly --leave-out outcome --title Spring -o a.html")
    assert "<title>Spring" in Path("a.html").read_text("utf-8")
    run("report may.csv --target churn --put-back outcome -o c.html")
    assert "the model relies on “outcome”" in Path("c.html").read_text("utf-8")
    assert "“churn”" in run("report may.csv --analysis model.json -o b.html").err
    assert Path("b.html").read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("score model.json april.csv", 2, "-o/--output"),
        ("score model.json nowhere.csv -o old.csv", 2, "no file nowhere.csv"),
        ("score model.json april.csv -o april.csv", 2, "would replace april.csv"),
        ("score april.csv model.json -o old.csv", 1, "april.csv: This is not a file that infogain saved"),
        ("score cut.json april.csv -o old.csv", 1, "cut short"),
        ("score model.json narrow.csv -o old.csv", 1, "lacks “spend”"),
        ("score model.json . -o old.csv", 1, "writes .parquet"),
        ("score model.json april.csv -o no/out.csv", 1, "cannot be written"),
        ("score model.json april.csv -o out.pdf", 1, "not .pdf"),
        ("score model.json april.csv -o old.csv --cutoff 30", 1, "from 0 to 1"),
        ("score model.json april.csv -o old.csv --event no", 1, "cut-off is for “yes”"),
        ("score model.json april.csv -o old.csv --event maybe", 1, "“no” or “yes”"),
        ("score model.json april.csv -o old.csv --encoding Klingon", 1, "Klingon"),
        ("report april.csv -o old.csv", 2, "--target"),
        ("report april.csv --target Plan -o old.csv", 1, "no column named “Plan”"),
        ("report april.csv --target plan --event weekly -o old.csv", 1, "“monthly”"),
        ("report april.csv --analysis model.json -o old.csv", 1, "lacks “churn”"),
        ("report model.json --target plan -o old.csv", 1, "after --analysis"),
        ("sql model.json --dialect oracle", 1, "'postgres'"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(run, line, status, words):
    Path("cut.json").write_bytes(model_file()[:500])
    Path("narrow.csv").write_bytes(as_file(APRIL.drop(columns="spend")))
    Path("old.csv").write_text("last month's")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    printed = run(line, status)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert printed.err.startswith("infogain: error: ")
    assert words in printed.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_progress_is_drawn_on_a_terminal_alone(run, monkeypatch):
    assert "Scoring:" not in run("score model.json april.csv -o out.csv").err
    screen = io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", screen)
    run("score model.json april.csv -o out.csv")
    terminal.say("a\nb\x1b[2J")
    assert "Scoring:" in screen.getvalue()
    assert screen.getvalue().endswith("a b [2J\n")


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="It needs signals.")
def test_a_stopped_command_leaves_nothing_behind(run):
    header, rows = as_file(APRIL).split(b"\n", 1)
    Path("april.csv").write_bytes(header + b"\n" + rows * 1500)
    line = [sys.executable, "-m", "infogain.cli", "score", "model.json", "april.csv", "-o", "out.csv"]
    with subprocess.Popen(line, env=os.environ | {"PYTHONPATH": str(ROOT)}) as command:
        while command.poll() is None and not list(Path().glob(".infogain-*")):
            time.sleep(0.01)
        command.terminate()
    assert command.returncode == 128 + signal.SIGTERM
    assert sorted(os.listdir()) == ["april.csv", "model.json"]


@pytest.mark.parametrize("where", ["april.csv -o out.csv", "apr*.csv -o out.parquet"])
def test_a_row_with_too_many_cells_fails_the_scoring(run, where):
    lines = as_file(APRIL).splitlines()
    lines[700] += b";surplus"
    Path("april.csv").write_bytes(b"\n".join(lines))
    assert "more cells than columns in row 701" in run(f"score model.json {where}", 1).err
    assert not list(Path().glob("out.*"))


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="It needs a limit on a file's size.")
def test_a_workbook_that_cannot_be_written_gets_one_line(run):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    line = [sys.executable, "-m", "infogain.cli", "score", "model.json", "april.csv", "-o", "out.xlsx"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    ended = subprocess.run(line, env=environment, preexec_fn=fill_the_disk, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (
        1,
        "infogain: error: out.xlsx cannot be written: File too large.\n",
    )
