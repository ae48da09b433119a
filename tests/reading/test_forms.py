"""One table, saved in many ways."""

import datetime
import gzip
import unicodedata

import pandas as pd
import pytest

import infogain as ig
from tests.reading.files import HEADER, ROWS, lines, read, said, workbook
from tests.tables import AWKWARD, ROOT, awkward_frame

CLEAN = pd.DataFrame(ROWS, columns=HEADER).replace("", None).astype({"amount": float, "joined": "M8[us]"})
TEXT = "\n".join(lines())
TYPED = [
    HEADER,
    *([None if pd.isna(cell) else cell for cell in row] for row in CLEAN.itertuples(index=False)),
]

FORMS = {
    "commas": (lines(), ""),
    "semicolons": (lines(";"), ""),
    "tabs": (lines("\t"), ""),
    "bars": (lines("|"), ""),
    "sep line": (["sep=;", *lines(";")], ""),
    "spaces after separators": (lines(", "), ""),
    "spaces before quotes": (['"' + line + '"' for line in lines('", "')], ""),
    "padded cells": (lines("  ,\u00a0"), ""),
    "CRLF": ("\r\n".join(lines()), ""),
    "CR": ("\r".join(lines()), ""),
    "BOM": (TEXT.encode("utf-8-sig"), ""),
    "UTF-16": ("\r\n".join(lines("\t")).encode("utf-16"), ""),
    "cp1252": (TEXT.encode("cp1252"), "read as"),
    "decomposed accents": (unicodedata.normalize("NFD", TEXT), ""),
    "gzip": (gzip.compress(TEXT.encode()), ""),
    "titles": (["Customer report", "Exported,2024-07-01", "", *lines()], "rows 1 and 2"),
    "padded titles": (["Customer report;;;;", ";;;;", *lines(";")], "row 1"),
    "units": ([lines()[0], ",,(EUR),,", *lines()[1:]], "row 2"),
    "offset": ([",,,,,,", *(",," + line for line in lines())], "2 empty columns"),
    "empty rows": ([*lines()[:3], "", ",,,,", *lines()[3:], "", ""], "rows 4 and 5"),
    "trailing separators": ([line + "," for line in lines()], "1 empty column"),
    "trailing separators in the body": ([lines()[0], *(line + "," for line in lines()[1:])], ""),
    "code fence": (["```csv", *lines(), "```"], "row 9"),
    "total": ([*lines(), "Total,,19577.34,,"], "row 8"),
    "footnotes": ([*lines(), "", "Confidential", "Source: our own books"], "rows 9 and 10"),
    "short row": ([line.removesuffix(",") for line in lines()], "row 6"),
    "repeated header": ([*lines()[:4], lines()[0], *lines()[4:]], "row 5"),
    "decimal commas": ([line.replace(".", ",") for line in lines(";")], "decimal comma"),
    "Excel": (workbook({"Data": TYPED}), ""),
    "Excel, offset": (workbook({"Data": [["Report"], [], *TYPED, ["Total", None, 1.5]]}, 3, 2), "row 12"),
    "Excel, cover sheet": (workbook({"Cover": [["Report"]], "Data": TYPED}), "2 sheets"),
    "Parquet": (CLEAN.to_parquet(), ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form):
    content, note = FORMS[form]
    table = read(content)
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert note in said(table) if note else not table.notes


@pytest.mark.slow
@pytest.mark.parametrize("name", ["play_tennis.csv", "german_credit.csv", "parity.csv", "penguins.csv"])
def test_samples_with_and_without_their_header(name):
    expected = pd.read_csv(ROOT / "data" / name)
    pd.testing.assert_frame_equal(ig.read_table(ROOT / "data" / name).frame, expected)
    assert "encoding" not in said(ig.read_table(ROOT / "data" / name))
    bare = read((ROOT / "data" / name).read_text().splitlines()[1:])
    pd.testing.assert_frame_equal(bare.frame.set_axis(expected.columns, axis=1), expected)
    assert bare.frame.columns[0] == "Column 1"
    assert "Row 1 looks like data" in said(bare)


def test_awkward_labels_are_untouched():
    frame = read(awkward_frame().to_csv(index=False)).frame
    assert list(frame.columns) == AWKWARD
    assert frame.to_numpy().tolist() == awkward_frame().to_numpy().tolist()


def test_duplicate_and_empty_headers_get_names():
    table = read([",a,A,a (2)", "1,2,3,4", "5,6,7,8"])
    assert list(table.frame.columns) == ["Column 1", "a", "A (3)", "a (2)"]
    assert len(table.notes) == 2


def test_years_can_be_headers():
    assert list(read(["country,2019,2020", "Peru,4,5", "Chad,6,7"]).frame) == ["country", "2019", "2020"]


def test_a_row_with_too_many_cells_is_named_and_never_shifted():
    table = read([*lines()[:3], "Lee, Ann,Köln,1,2024-01-01,no", *lines()[3:]])
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert "Left out row 4" in said(table)
    with pytest.raises(ig.InputError, match="Most rows have more cells"):
        read(["x,y", "1,5,a", "2,5,b", "3,5,a"], separator=",")


def test_rows_that_only_resemble_totals_and_footnotes_stay():
    assert len(read(["film,year", "Alien,1979", "Heat,1995", "Total Recall,1990", "New York,"]).frame) == 4
    assert len(read(["loss,cost", "Total,5", "Partial,2", "Total,9"]).frame) == 3


def test_quoted_cells_may_hold_line_breaks_but_must_close():
    assert read('a,b\n"one\ntwo",1\nthree,2\n').frame["a"][0] == "one\ntwo"
    for text in 'a,b\nx,1\n"y,2\nz,3\n', 'a,b\n1,x\n2,"y\n3,z\n', 'a, b\n1, "x"\n2, "y\n3, z\n':
        with pytest.raises(ig.InputError, match="Row 3 opens a quote"):
            read(text)


def test_a_one_column_file_is_not_split_on_a_letter():
    assert read(["colour", "red", "green", "red"]).frame.to_dict("list") == {
        "colour": ["red", "green", "red"]
    }


def test_overrides():
    assert read("имя,y\nДа,1\n".encode("cp1251"), encoding="cp1251").frame["имя"][0] == "Да"
    assert read("a:b\n1:2\n", separator=":").frame.shape == (1, 2)
    assert list(read(["x,y", "a,b", "1,2"], header_row=2).frame) == ["a", "b"]
    assert len(read(["x,y", "a,b"], header_row=0).frame) == 2
    with pytest.raises(ig.InputError, match="not valid utf-8"):
        read(TEXT.encode("cp1252"), encoding="utf-8")


def test_sheets_are_listed_and_picked():
    content = workbook({"One": TYPED, "Two": [["on", "x"], [True, 1.234], [False, "2,5"]]})
    table = read(content, sheet="Two")
    assert (table.sheets, table.sheet) == (("One", "Two"), "Two")
    assert table.frame.to_dict("list") == {"on": ["TRUE", "FALSE"], "x": [1.234, 2.5]}
    with pytest.raises(ig.InputError, match="only “One” and “Two”"):
        read(content, sheet="Three")


def test_parquet_types():
    frame = pd.DataFrame(
        {
            "day": [datetime.date(2024, 1, 2), None],
            "flag": [True, False],
            "level": pd.Categorical(["a", None]),
            "count": pd.array([1, None], "Int8"),
            "long": [2**62 + 1, 2**62 + 2],
            "tags": [[1], [2, 3]],
        }
    )
    table = read(frame.to_parquet())
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2024-01-02"), "True", "a", 1, str(2**62 + 1)]
    assert table.frame.iloc[1].isna().tolist() == [True, False, True, True, False]
    assert "“tags”: left out" in said(table)
