"""The flags of the launcher and of `score`, `report` and `sql` at commit ca0a56d."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import infogain as ig

from ..pins import ROOT, check, digest, moments, recorded, table
from ..screen import open_app, read
from .test_api import FEATURES, model, orders

COMMANDS = "ca0a56d/commands"
# Opens the first page in place of serving it.
LAUNCH = """
import runpy
from unittest import mock
from tests.released.screen import open_app, read

def serve(*_, **__):
    print(read(open_app("/?data_tab=python")).code)

with mock.patch("streamlit.web.bootstrap.run", serve):
    runpy.run_module("infogain.cli", run_name="__main__")
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model("tree").save("model.json")
    table("credit").frame[FEATURES][:60].to_csv("new.csv", index=False)


def tennis():
    """With a label that no sentence of a report could hold by chance."""
    return table("tennis").frame.replace("Strong", "Blustery")


def added_columns(frame):
    return {
        name: moments(cells) if cells.dtype.kind in "if" else name == "reasons" or digest(cells)
        for name, cells in frame.filter(
            regex=r"^(prediction|P\(|probability_|rank|decision|rule_|reasons)"
        ).items()
    }


@pytest.mark.parametrize("name", ["", "score", "report", "sql"])
def test_help_lists_every_flag(command, name):
    flags = sorted(set(re.findall(r"(?<![\w-])--?[a-z][\w.-]*\w|-[oh]\b", command(*name.split(), "--help"))))
    assert set(recorded(COMMANDS, f"flags of {name or 'the launcher'}", flags)) <= set(flags)


@pytest.mark.parametrize(
    "flags",
    [
        "-o out.csv",
        "--output out.tsv --rank --no-reasons",
        "-o out.txt --cutoff 0.4",
        "-o out.csv.gz --cutoff 0.8 --event good",
        "-o out.parquet",
        "-o out.xlsx",
    ],
)
def test_score(command, flags):
    assert command("score", "model.json", "new.csv", *flags.split()) == ""
    check(COMMANDS, f"score {flags}", added_columns(ig.read_table(flags.split()[1]).frame))


def test_score_takes_a_glob(command):
    pd.read_csv("new.csv").to_parquet("new.parquet")
    command("score", "model.json", "ne*.parquet", "-o", "out.parquet")
    check(COMMANDS, "score a glob", added_columns(pd.read_parquet("out.parquet")))


@pytest.mark.parametrize(
    ("flags", "written", "expected"),
    [
        ("--separator tab --decimal , --day-first", "größe\tday\n1,500\t01/06/2024\n", "small late"),
        ("--separator ; --decimal . --month-first", "größe;day\n1,500;01/06/2024\n", "large early"),
        ("--header-row 2", "a,b\ngröße,day\n1,2024-01-02\n", "small early"),
    ],
)
def test_the_flags_that_say_how_to_read(command, flags, written, expected):
    days = pd.to_datetime(["2024-01-01", "2024-07-01"] * 2)
    classes = ["small early", "small late", "large early", "large late"]
    frame = pd.DataFrame({"größe": [1, 1, 2000, 2000], "day": days, "y": classes})
    ig.grow_tree(ig.Dataset.from_frame(frame, "y")).save("model.json")
    Path("new.csv").write_bytes(written.encode("cp850"))
    command("score", "model.json", "new.csv", "-o", "out.parquet", "--encoding", "cp850", *flags.split())
    assert pd.read_parquet("out.parquet")["prediction"].tolist() == [expected]


def test_a_sheet_can_be_named(command):
    with pd.ExcelWriter("new.xlsx") as book:
        for sheet, rows in ("old", 9), ("current", 5):
            pd.read_csv("new.csv")[:rows].to_excel(book, sheet_name=sheet, index=False)
    command("score", "model.json", "new.xlsx", "-o", "out.csv", "--sheet", "current")
    assert len(pd.read_csv("out.csv")) == 5


@pytest.mark.parametrize(
    "flags", ["", "--table loans --scores", "--cutoff 0.8 --event good", "--raw --scores --dialect sqlite"]
)
def test_sql(command, flags):
    rows = pd.read_csv("new.csv", dtype=str if "--raw" in flags else None)
    with closing(sqlite3.connect(":memory:")) as connection:
        rows.to_sql("loans" if "loans" in flags else "my_table", connection, index=False)
        result = pd.read_sql(command("sql", "model.json", *flags.split()), connection)
    check(COMMANDS, f"sql {flags}", added_columns(result))


@pytest.mark.parametrize("flags", ["--dialect mysql", "--dialect postgres --folded"])
def test_sql_names_its_table(command, flags):
    query = command("sql", "model.json", "--table", "Bank.Loans", *flags.split())
    check(COMMANDS, f"sql {flags}", query.splitlines()[-1])


def test_report_on_a_target(command):
    tennis().to_csv("new.csv", sep="|", index=False)
    flags = "--target PlayTennis --event No --leave-out Outlook --leave-out Wind --title Spring --separator |"
    command("report", "new.csv", "-o", "out.html", *flags.split())
    page = Path("out.html").read_text("utf-8")
    assert all(words in page for words in ("<title>Spring", "“No”", "Humidity"))
    assert not any(label in page for label in ("Overcast", "Blustery"))


def test_report_on_a_saved_analysis(command):
    tennis().to_csv("new.csv", index=False)
    ig.grow_tree(ig.Dataset.from_frame(tennis(), "PlayTennis", ["Outlook"])).save("model.json")
    command("report", "new.csv", "--analysis", "model.json", "--output", "out.html")
    page = Path("out.html").read_text("utf-8")
    assert ("Overcast" in page, "Blustery" in page) == (True, False)


@pytest.mark.parametrize(
    ("line", "status"),
    [("sql new.csv", 1), ("sql absent.json", 2), ("score model.json new.csv", 2), ("report new.csv -o x", 2)],
)
def test_the_status_of_a_failure(command, line, status):
    with pytest.raises(SystemExit) as ended:
        command(*line.split())
    assert ended.value.code == status


@pytest.mark.parametrize("flag", ["--table", "--query"])
def test_a_table_or_a_query_needs_a_url(launch, capsys, flag):
    with pytest.raises(SystemExit):
        launch("new.csv", flag, "sales")
    assert "URL" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["new.parquet", "--engine"], ["ne*.parquet"]], ids=" ".join)
def test_the_launcher_leaves_a_table_in_an_engine(arguments, tmp_path):
    table("tennis").frame.to_parquet("new.parquet")
    line = [sys.executable, "-c", LAUNCH, tmp_path / arguments[0], *arguments[1:]]
    assert "ig.connect(" in subprocess.check_output(line, cwd=ROOT, text=True)


def test_a_link_applies_to_the_launchers_file(launch):
    orders().drop(columns="customer").to_csv("orders.csv", index=False)
    launch("orders.csv")
    link = "/ranking?target=late&ranking_tab=table"
    assert read(open_app(f'{link}&date_parts=["when"]')).shows("when weekday")
    assert not read(open_app(link)).shows("when weekday")


@pytest.mark.parametrize(("tab", "shown"), [("one", "Prediction"), ("sql", 'FROM "my_table"')])
def test_the_launcher_opens_a_saved_file(launch, tab, shown):
    launch("model.json")
    assert read(open_app(f"/decide?saved_tab={tab}")).shows(shown)


def test_a_link_puts_a_table_beside_a_saved_file(launch):
    launch("model.json")
    link = "/decide?beside=credit"
    assert read(open_app(f"{link}&saved_tab=changes&changed=purpose")).shows("[set to] purpose")
    assert read(open_app(f"{link}&saved_tab=predictions")).shows("P(bad)")
    assert not read(open_app("/decide?saved_tab=predictions")).shows("P(bad)")
