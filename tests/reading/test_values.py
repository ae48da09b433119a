"""How cells become numbers, dates, labels and blanks."""

import datetime
import math

import pandas as pd
import pytest

from infogain.reading import conversion, typed_table
from tests.reading.files import read, said
from tests.sweeps import sweep


def column(cells, separator=",", **options):
    table = read([f"x{separator}y", *(f'"{cell}"{separator}a' for cell in cells)], **options)
    return [None if pd.isna(value) else value for value in table.frame["x"]], said(table)


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6], "thousands"),
        (["1.234,5", "0,25", "1.000"], [1234.5, 0.25, 1000], "decimal comma"),
        (["1 234,5", "2\u202f000,25"], [1234.5, 2000.25], "decimal comma"),
        (["1'234.5", "12,34,567"], [1234.5, 1234567], "thousands"),
        (["$1,200.50", "-$3", "$ -4", "($5)", "$(6)"], [1200.5, -3, -4, -5, -6], "“$” was dropped"),
        (["12,50 €", "EUR 3"], [12.5, 3], "different currencies"),
        (["0.7%", "25 %", "-3%"], [0.007, 0.25, -0.03], "fractions"),
        (["(1.5)", "2-", "−3", "+4", "１２", "1e3"], [-1.5, -2, -3, 4, 12, 1000], "brackets"),
        (["1,234", "5,678"], [1234, 5678], "“1,234” (row 2) is ambiguous"),
        (
            ["1", "NA", "n/a", "null", "#DIV/0!", "?", "", "-"],
            [1, *[None] * 7],
            "“#DIV/0!” was read as missing",
        ),
        (["1.5", "2", "oops", "3", "4"], [1.5, 2, None, 3, 4], "“oops” (row 4)"),
        (["1", "2", "3", "< 0.5", "≥100"], [1, 2, 3, 0.4995, 100.1], "just beyond it"),
        (["1", "Infinity", "-inf", "∞"], [1, math.inf, -math.inf, math.inf], "infinite"),
        ([*"123"] * 9 + ["about 2"], [1, 2, 3] * 9 + [None], "“about 2” (row 29)"),
        ([f"{n} kg" for n in range(12)], list(range(12)), "“kg” was dropped"),
    ],
)
def test_numbers(cells, values, note):
    found, notes = column(cells)
    assert found == values
    assert note in notes


def test_an_ambiguous_number_follows_the_file_and_then_the_user():
    assert read(["a;b", "1.234;0,5", "2.000;1,5"]).frame["a"].tolist() == [1234, 2000]
    assert column(["1,234", "5,678"], ";")[0] == [1.234, 5.678]
    assert column(["1,234", "5,678"], decimal=",") == ([1.234, 5.678], "")
    assert column(["1.234", "5.678"]) == ([1.234, 5.678], "")


def test_a_common_word_does_not_turn_a_measurement_into_categories():
    found, notes = column([*range(500), *["withheld"] * 200])
    assert found == [*range(500), *[None] * 200]
    assert "rows 502, 503, 504, 505, 506 and 195 more" in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["00501", "10001", "90210"],
        ["12345678901234567", "12345678901234568"],
        ["0", "1", "2", "3+"] * 8,
        ["2", "4", "more"] * 8,
        ["1.2.3", "1.10.2", "2.0.1"],
        ["None", "Some", "NA", "-"],
        ["36 months", "60 months"],
        ["may", "jun", "oct"],
        ["<30", "30", ">30"],
        ["23.45.10", "14.15.16", "01.02.03"],
        ["1-5", "6-10", "11-15"],
    ],
)
def test_labels_stay_labels(cells):
    assert column(cells)[0] == cells


def test_na_is_a_label_unless_the_file_uses_it_for_missing():
    assert read(["region,n", "NA,1", "EU,2", "?,3"]).frame["region"].isna().tolist() == [False, False, True]
    assert read(["region,n", "NA,1", "None,NA"]).frame["region"].isna().tolist() == [True, False]


def test_labels_that_differ_in_case_are_reported():
    found, notes = column(["Yes", "no", "yes"])
    assert found == ["Yes", "no", "yes"]
    assert "“Yes” (row 2) and “yes” (row 4) differ only in case" in notes


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-03-25", "2024/3/25", "25/03/2024", "3/25/2024", "25.03.2024", "25-03-24", "3/25/24"],
        *["25 Mar 2024", "25-Mar-24", "March 25, 2024", "Mon, 25th March 2024", "25MAR2024"],
        *["2024-03-25T00:00:00Z", "2024-03-25 02:00+02:00", "3/25/2024 12:00 AM"],
        *[
            "25. März 2024",
            "25 de marzo de 2024",
            "2024年3月25日 0时00分",
            "2024. 03. 25.",
            "00:00 25/03/2024",
        ],
        *["25-MAR-24 12.00.00.000000 AM", "2024-03-25-00.00.00.000000", "[25/Mar/2024:00:00:00 +0000]"],
        *["2024:03:25 00:00:00", "25.3.2024 klo 0.00", "2024-03-25 00:00:00 Europe/Oslo"],
        "Mon Mar 25 2024 01:00:00 GMT+0100 (Central European Standard Time)",
    ],
)
def test_date_spellings(cell):
    assert column([cell, "n/a"])[0] == [pd.Timestamp("2024-03-25"), None]


def test_times_of_day():
    found, _ = column(["3/25/2024 1:05 PM", "3/25/2024 12:30:15 PM", "3/25/2024 9:00"])
    assert [f"{moment:%H:%M:%S}" for moment in found] == ["13:05:00", "12:30:15", "09:00:00"]


@pytest.mark.parametrize("cell", ["21:05", "21:05:00", "9:05 PM", "9:05 p.m.", "21h05", "21:05:00+01:00"])
def test_clock_spellings(cell):
    assert column([cell, ""])[0] == [datetime.time(21, 5), None]


@pytest.mark.parametrize(
    "cell", ["26:05", "26:05:00", "1 days 02:05:00", "1d 2h 5m", "P1DT2H5M", "1.02:05:00"]
)
def test_duration_spellings(cell):
    assert column([cell, "", "70:00:00" if cell != "26:05" else "70:00"])[0][0] == pd.Timedelta("26h 5min")


def test_values_that_stay_text_get_a_note():
    assert "“1 marca 2024” is no known spelling" in column([f"{n} marca 2024" for n in range(1, 30)])[1]
    assert "6 cells are no number, such as “0-4”" in column([*range(30), *(f"{n}-4" for n in range(6))])[1]


def test_day_and_month_order():
    found, notes = column(["01/06/2024", "02/06/2024"])
    assert found[0] == pd.Timestamp("2024-01-06")
    assert "“01/06/2024” (row 2) is ambiguous" in notes
    assert column(["01/06/2024", "13/06/2024"])[0][0] == pd.Timestamp("2024-06-01")
    assert column(["01/06/2024"], day_first=True) == ([pd.Timestamp("2024-06-01")], "")
    assert "“31/02/2024” (row 3)" in column(["13/06/2024", "31/02/2024"])[1]


def test_types_can_be_chosen():
    assert column(["1", "2.50"], types={"x": "category"})[0] == ["1", "2.50"]
    assert column(["007", "x", "y"], types={"x": "number"})[0] == [7, None, None]


def test_typed_rows_are_never_taken_for_totals():
    frame = typed_table(["a", "b"], [["x", "1"], ["", ""], ["Total", "1"]], {}).frame
    assert (len(frame), frame["a"][2], frame["b"].sum()) == (3, "Total", 2)


@pytest.mark.parametrize(
    "last", ["7", "", "1.5", "1.234", "007", "00", "inf", "nan", "1e999", "0x10", "1" * 17]
)
@pytest.mark.parametrize("others", sweep(["1 20 0", "0.5 2 -3.25", "1.234 5.678 9.000"], quick=["1 20 0"]))
def test_the_quick_way_through_long_columns_changes_nothing(others, last, monkeypatch):
    content = ["x;y;z", *(f"{cell};1,234;a" for cell in [*others.split() * 150, last])]
    quick = read(content)
    monkeypatch.setattr(conversion, "bare_numbers", lambda *_: None)
    full = read(content)
    pd.testing.assert_frame_equal(quick.frame, full.frame)
    assert quick.notes == full.notes
