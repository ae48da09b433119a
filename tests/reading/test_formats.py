"""What is particular to ARFF, Parquet and workbooks; encodings; doubts; and the untouched cells."""

import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import infogain as ig
from infogain.reading import ENCODINGS
from tests.reading.files import HEADER, ROWS, lines, read, said, workbook

ARFF = [
    "% A comment, with commas",
    "@RELATION 'shop visits'",
    "@attribute 'shop code' {1, 2, 'far, away'}",
    "@ATTRIBUTE visits\tINTEGER % Counted at the door",
    '@attribute day date "dd/MM/yyyy"',
    "@attribute remark string",
    "@data",
]


def test_arff_keeps_its_declared_types():
    rows = ["1, 1.234, 03/09/2024, 'it\\'s 5%'", "% between", "2,?,?,007", "{0 'far, away', 3 x}, {2}"]
    frame = read(ARFF + rows).frame.astype(object).where(pd.notna, None)
    assert frame.to_dict("list") == {
        "shop code": ["1", "2", "far, away"],
        "visits": [1.234, None, 0],
        "day": [pd.Timestamp("2024-09-03"), None, None],
        "remark": ["it's 5%", "007", "x"],
        "Instance weight": [1, 1, 2],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([*ARFF, "1,2"], "Line 8 of the ARFF file has 2 values for 4 attributes"),
        (ARFF, "no rows under @data"),
        (["@relation r", "@attribute bag relational", "@data"], "ARFF type “relational”"),
        (["<html><body><table>", "<tr><td>1,5</td></tr>"], "is HTML"),
        ([",".join(f"c{n}" for n in range(1000)), *["1,x"] * 11_000], "limit of 10,000,000 such cells"),
    ],
)
def test_refusals(content, message):
    with pytest.raises(ig.InputError, match=message):
        read(content)


def test_a_file_within_the_limit_by_either_count_of_a_megabyte_is_read():
    content = b"a,b\n" + b"1,x\n" * 2620
    assert 10**6 < 100 * len(content) <= 2**20
    assert len(read(content, max_mb=0.01).frame) == 2620
    with pytest.raises(ig.InputError, match=r"0.01 MB"):
        read(content + b"1,x\n", max_mb=0.01)


def test_sparks_last_day():
    saved, days = io.BytesIO(), [datetime.datetime(9999, 12, 31), datetime.datetime(2024, 1, 2)]
    pq.write_table(pa.table({"until": days}), saved, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read(saved.getvalue()).frame["until"].tolist() == days


def test_periods_and_an_unnamed_index():
    frame = pd.DataFrame({"month": pd.PeriodIndex(["2024-03", None, "1969-12"], freq="M")}, index=[7, 3, 5])
    found = read(frame.to_parquet()).frame
    assert found.to_dict("list") == {
        "month": [pd.Timestamp("2024-03-01"), pd.NaT, pd.Timestamp("1969-12-01")]
    }


@pytest.mark.parametrize(
    "saved", [pd.DataFrame.to_parquet, lambda f: workbook({"A": [list(f), *f.to_numpy()]})]
)
def test_typed_times_and_durations(saved):
    clocks, waits = [datetime.time(9, 30), datetime.time(23)], [datetime.timedelta(hours=h) for h in (2, 30)]
    table = read(saved(pd.DataFrame({"clock": clocks, "wait": waits})))
    assert table.frame.to_dict("list") == {"clock": clocks, "wait": waits}


def test_a_panic_over_a_date_out_of_range_is_a_refusal():
    content, changed = workbook({"A": [["day", "n"], [datetime.date(2024, 3, 25), 1]]}), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"45376", b"-1e20"))
    with pytest.raises(ig.InputError, match="date far out of range"):
        read(changed.getvalue())


@pytest.mark.parametrize(
    ("sheet", "cell"), [("Data", "C1048576"), ("Data", "XFD1048576"), ("Other", "XFD1048576")]
)
def test_a_stray_note_costs_one_cell(sheet, cell):
    book, saved = (
        openpyxl.load_workbook(io.BytesIO(workbook({"Data": [HEADER, *ROWS], "Other": []}))),
        io.BytesIO(),
    )
    book[sheet][cell] = "check this"
    book.save(saved)
    pd.testing.assert_frame_equal(read(saved.getvalue(), max_mb=1).frame, read(lines()).frame)


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32"])
def test_wide_unicode(codec):
    pd.testing.assert_frame_equal(read("\n".join(lines()).encode(codec)).frame, read(lines()).frame)


def test_an_accent_far_into_the_file():
    content = ("shop,n\n" + "Leeds,1\n" * 140_000 + "Köln,2\n").encode("cp1252")
    assert read(content).frame["shop"].iloc[-1] == "Köln"


@pytest.mark.parametrize("language", ENCODINGS)
def test_each_language_reads_its_codec(language):
    assert read("a,b\n1,x\n".encode(ENCODINGS[language]), encoding=language).frame.shape == (1, 2)


NUMBERED = [f"{n},x,{2 * n}" for n in range(12)]
DOUBTED = {
    "another alphabet": ("имя,n\nДа,1\n".encode("cp1251"), "encoding", "Cyrillic", (1, 2)),
    "colons": (["a:b:c", "1:x:3", "2:y:4"], "separator", ":", (2, 3)),
    "spaces": (["first last", "Ann Lee", "Bob Ray"], "separator", " ", (2, 2)),
    "numbers for names": (["10,20", "1,2", "3,4"], "header_row", 1, (2, 2)),
    "two tables": (["a,b,c", *NUMBERED, "", "name,n", "x,1", "y,5", "z,3"], "header_row", 15, (3, 2)),
}


@pytest.mark.parametrize("case", DOUBTED)
def test_a_doubt_names_the_option_that_mends_it(case):
    content, option, value, shape = DOUBTED[case]
    table = read(content)
    assert [doubt.option for doubt in table.doubts] == [option]
    assert table.doubts[0].sentence in table.notes
    mended = read(content, **{option: value})
    assert (mended.frame.shape, mended.doubts) == (shape, ())


def test_a_quote_that_swallows_rows_is_named():
    table = read(["id,size,y", "1,small,a", '2,"5 inch,b', "3,big,a", '4,7 inch",a', "5,big,b"])
    assert "row 3 swallowed lines 3 to 5" in said(table)


def test_the_original_is_the_users_own_text_row_for_row():
    content = ["Report", "", "n; n;;day", "007; 1,50 ;;3.9.24", "", '+;"-";;4.9.24', "Total;1,5;;"]
    table = read(content, keep_original=True)
    assert (table.original.header, table.original.separator) == (("n", " n", "", "day"), ";")
    assert table.original.cells.to_numpy().tolist() == [
        ["007", " 1,50 ", "", "3.9.24"],
        ["+", "-", "", "4.9.24"],
    ]
    assert table.row_numbers.tolist() == [4, 6]
    assert read(content).original is None
