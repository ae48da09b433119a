import csv
import datetime
import io
import tempfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import infogain as ig
from infogain.export import spreadsheet
from infogain.export.predictions import predictions_csv, predictions_csv_bytes, predictions_xlsx
from infogain.export.scoring import score_table
from infogain.export.spreadsheet import csv_bytes, csv_text
from infogain.export.workbook import xlsx_bytes
from infogain.progress import pulsing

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
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes([pd.DataFrame({"=a": texts, "n": -1.5})]))).active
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
        xlsx_bytes([frame])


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


def test_a_workbook_keeps_each_kind_of_cell_over_several_parts():
    day, moment = datetime.datetime(2024, 2, 29), datetime.datetime(1999, 12, 31, 23, 59, 58)
    kept = [True, False, 0, -7, 0.1 + 0.2, 1e-300, day, moment, None, " a ", "a\r\nb", "]]>", "😀"]
    as_text = {
        10**15: "1000000000000000",
        np.inf: "inf",
        datetime.datetime(1850, 1, 1): "1850-01-01 00:00:00",
    }
    frame = pd.DataFrame({"cell": pd.Series([*kept, *as_text, pd.NaT, np.nan], dtype=object), "n": 1})
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes([frame[:4], frame[4:]], "A & B")))["A & B"]
    expected = ["cell", *kept, *as_text.values(), None, None]
    assert [(type(cell.value), cell.value) for cell in sheet["A"]] == [(type(e), e) for e in expected]
    assert (sheet.freeze_panes, sheet["A1"].font.bold, sheet["A8"].number_format) == (
        "A2",
        True,
        "yyyy-mm-dd",
    )


def test_text_that_xml_forbids_or_that_looks_escaped_is_read_back_whole():
    texts = ["a\x01b", "_x0041_", "_x005F_", "a&amp;b"]
    table = ig.read_table(io.BytesIO(xlsx_bytes([pd.DataFrame({"text": texts, "n": 1})])), keep_original=True)
    assert table.original.cells[0].tolist() == texts


@pytest.fixture
def scored(monkeypatch):
    """Rows that are written in four slices."""
    monkeypatch.setattr(spreadsheet, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(spreadsheet, "_FEWEST_ROWS", 10)
    content = "x;y\n" + "".join(f"{n},5;{'ab'[n > 20]}\n" for n in range(35))
    table = ig.read_table(io.BytesIO(content.encode()), keep_original=True)
    return score_table(ig.grow_tree(ig.Dataset.from_table(table, "y")), table)


def test_slices_join_up_to_the_whole_file(scored):
    assert predictions_csv_bytes(scored) == predictions_csv(scored).encode("utf-8-sig")
    rows = list(openpyxl.load_workbook(io.BytesIO(predictions_xlsx(scored))).active.values)[1:]
    assert [row[:3] for row in rows] == [(n + 0.5, "ab"[n > 20], "ab"[n > 20]) for n in range(35)]


def test_a_workbook_is_made_with_no_temporary_folder(scored, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert predictions_xlsx(scored).startswith(b"PK")


@pytest.mark.parametrize("write", [predictions_xlsx, predictions_csv_bytes])
def test_writing_can_be_stopped_at_each_slice(scored, write):
    pulses = []

    def stop_at_the_third(share):
        pulses.append(share)
        if len(pulses) == 3:
            raise KeyboardInterrupt

    with pulsing(stop_at_the_third), pytest.raises(KeyboardInterrupt):
        write(scored)
