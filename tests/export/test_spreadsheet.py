import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import infogain as ig
from infogain.export.spreadsheet import csv_bytes, csv_text, xlsx_bytes

RUNS = ["=1+1", "@x", "-a", "+A1", "-1+2", "+1-555-0100", "-2+cmd|' /C calc'!A0", " =1", "\tx", "-SUM(1)"]
STAYS = [
    "+",
    "-",
    "--",
    "-5",
    "+5",
    "-1.234,5",
    "-$5",
    "-5 €",
    "-12%",
    "-1e-3",
    "-Inf",
    "+44 20 7946",
    ">50K",
]


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"))))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_only_text_that_would_run_is_guarded(dtype):
    frame = pd.DataFrame({"=name": pd.Series([*RUNS, *STAYS, None], dtype=dtype), "n": -1})
    assert cells(frame) == [["'=name", "n"], *([t, "-1"] for t in [*(f"'{r}" for r in RUNS), *STAYS, ""])]


def test_a_workbook_types_text_as_text_and_needs_no_guard():
    texts = [*RUNS, *STAYS, "007", "http://example.com", "<r>a&b</r>", "{=1}"]
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(pd.DataFrame({"=a": texts, "n": -1.5})))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(text, "s") for text in ["=a", *texts]]
    assert {cell.value for cell in sheet["B"][1:]} == {-1.5}


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"a": range(1_048_576)}), "A sheet holds 1,048,575 rows"),
        (pd.DataFrame(0, range(400_000), range(8)), "3,000,000 cells"),
        (pd.DataFrame({"a": ["x" * 40_000]}), "40,000 characters"),
    ],
)
def test_what_excel_cannot_hold_is_refused_and_never_cut(frame, cause):
    with pytest.raises(ig.InputError, match=cause):
        xlsx_bytes(frame)


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ".")])
def test_the_text_is_what_pandas_writes(separator, decimal):
    random, rows = np.random.default_rng(0), 9000
    columns = {
        "a;b": random.choice(np.array(['a"b', "a;b", "a,b", "x\ny", "a\tb", "", None, "é"]), rows),
        "any size": random.normal(size=rows) * 10.0 ** random.integers(-12, 20, rows),
        "odd": random.choice([1.0, np.nan, np.inf, -0.0, 0.1], rows),
        "whole": pd.array([-1, None] * (rows // 2)),
        "flag": random.random(rows) < 0.5,
        "day": pd.to_datetime(["2024-01-01", None] * (rows // 2)),
    }
    for frame in (pd.DataFrame(columns), pd.DataFrame(columns)[["a;b"]], pd.DataFrame(columns)[:0]):
        expected = frame.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n")
        assert csv_text(frame, separator, decimal).splitlines(True) == expected.splitlines(True)
