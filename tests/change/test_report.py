"""A comparison in the report, from flags and from a saved file."""

import re
from pathlib import Path

import pytest

from infogain.analysis.saved.file import saved_bytes
from infogain.cli import commands
from infogain.export.report.appendix import appendix
from scripts.make_renewals import renewals
from tests.change.planted import two_periods
from tests.change.test_study import study_of

pytestmark = pytest.mark.usefixtures("one_shuffle")

ROWS = two_periods("mix", rows=1500, columns=8)[["period", "contract", "region", "churn"]]


@pytest.fixture
def report(tmp_path, monkeypatch):
    """Runs the command without the report's models, and gives its first page and the rest."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("infogain.export.report.first_page", lambda *_: ["<p>first_page</p>"])
    monkeypatch.setattr(
        "infogain.export.report.appendix",
        lambda study, own=None, *_: appendix(study, own or {"None": lambda _: []}),
    )
    ROWS.to_csv("rows.csv", index=False)

    def run(*flags):
        if commands.run(["report", *flags, "-o", "out.html"]):
            return None
        return re.search("<main.*?>(.*)</main>(.*)", Path("out.html").read_text("utf-8"), re.DOTALL).groups()

    return run


def test_a_comparison_leads_the_report_and_otherwise_ends_it(report):
    first, rest = report("rows.csv", "--target", "churn", "--by", "period", "--before", "B", "--after", "A")
    assert re.search(r"fell \S+ points from B to A.*contract is more often", first)
    assert "first_page" not in rest
    assert re.search(r"The rows behind the parts.*\d of \d.*Added up.*ig.compare", rest, re.DOTALL)
    first, rest = report("rows.csv", "--target", "churn")
    assert "first_page" in first
    assert re.search(r"What changed.*rose \S+ points from A to B", rest)


@pytest.mark.slow
def test_a_saved_file_holds_the_comparison(report):
    study = study_of(ROWS, compare_by="region", before="West", after="East", top="30")
    Path("saved.json").write_bytes(saved_bytes(study))
    first, rest = report("rows.csv", "--analysis", "saved.json")
    assert "churn, East against West" in first
    assert "first_page" in rest  # It has a list from Decide too.
    assert "churn, B against A" in report("rows.csv", "--analysis", "saved.json", "--by", "period")[0]


@pytest.mark.slow
def test_periods_totals_and_an_earlier_file_are_flags(report):
    renewals().iloc[::8].to_csv("dated.csv", index=False)
    first, _ = report("dated.csv", "--target", "bill", "--period", "quarter", "--total")
    assert re.search("The total bill.*Q1 2025.*Q2 2025", first)
    for name, rows in ROWS.groupby("period"):
        rows.drop(columns="period").to_csv(f"part{name}.csv", index=False)
    assert "from partA to partB" in report("partB.csv", "--target", "churn", "--earlier", "partA.csv")[0]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--by Period", "no column named “Period”"),
        ("--by churn", "cannot tell two groups apart"),
        ("--by period --after C", "has no value “C”"),
        ("--by period --period month", "needs a date"),
        ("--total", "Only an amount has a total"),
        ("--explain-by period", "not among the columns"),
        ("--earlier rows.csv --by period", "takes no --by"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(report, capfd, flags, said):
    assert report("rows.csv", "--target", "churn", *flags.split()) is None
    assert said in capfd.readouterr().err
