"""Exports as other programs write them: each kind in the file that showed it, and in other spellings."""

import io
import zipfile

import openpyxl
import pandas as pd
import pytest

import infogain as ig
from infogain.export.sql_check import run_query
from infogain.reading import periods, read_chunks
from tests.reading.files import ods, ods_cell, read, said, workbook, zipped
from tests.reading.test_cases import CASES, case

SALES = ["shop,kind,sold", *(f"S{n},{'ab'[n % 2]},{100 + n}" for n in range(8))]
ORDERS = (CASES / "continuation_rows.csv").read_bytes()


@pytest.fixture(autouse=True)
def _in_2026(monkeypatch):
    monkeypatch.setattr(periods, "this_year", lambda: 2026)


def options(table):
    return [doubt.option for doubt in table.doubts]


@pytest.mark.parametrize(
    ("name", "shape", "doubts"),
    [
        ("several_totals.csv", (14, 5), []),
        ("quoted_rows.csv", (200, 4), []),
        ("dictionary_sheet.xlsx", (300, 4), []),
        ("stacked_tables.csv", (20, 4), ["sheet"]),
        ("birth_year.csv", (120, 3), ["last_year"]),
        ("period_dates.csv", (200, 3), ["types"]),
        ("continuation_rows.csv", (138, 5), ["fill_down"]),
        ("spss.sav", (40, 2), []),
    ],
)
def test_the_cases(name, shape, doubts):
    table = case(name)
    assert (table.frame.shape, options(table)) == (shape, doubts)
    assert table.frame.iloc[:, -1].notna().all()


@pytest.mark.parametrize(
    "totals",
    [
        ["Total: a,a,412", "Total: b,b,416", "Total: all,,828"],
        ["a total,,412", "b total,,416", "Grand total,,828"],
        ["Summe A,,412", "Summe B,,416"],
    ],
)
def test_several_totals(totals):
    assert read([*SALES, *totals]).frame["sold"].sum() == 828


def test_a_name_that_begins_with_total_is_data():
    assert len(read([*SALES, "Total Recall,a,90", "Total Wipeout,b,75"]).frame) == 10


@pytest.mark.parametrize(
    "content",
    [
        ["id,job,n", '"1,""a, b"",5"', "2,c,6", "3,c,7"],
        ["id,job,n", '"1,""a, b"",5",,', "2,c,6", '"3,c,7"'],
        ['"id,job,n"', '"1,""a, b"",5"', '"2,c,6"', '"3,c,7"'],
        ["id;job;n\r", '"1;""a, b"";5"\r', "2;c;6\r", "3;c;7\r"],
    ],
)
def test_rows_quoted_whole(content):
    assert read(content).frame.to_dict("list") == {"id": [1, 2, 3], "job": ["a, b", "c", "c"], "n": [5, 6, 7]}


def test_a_quoted_cell_is_no_row():
    frame = read(["name,n", "Lee,1", '"Smith, Jo"', '"Roy,Al",', "Kim,2"]).frame
    assert frame["name"].tolist() == ["Lee", "Smith, Jo", "Roy,Al", "Kim"]


def stacked(rows=80):
    first = [["town", "visits"], *([f"T{n}", n] for n in range(rows))]
    return [*first, [], ["By day"], ["day", "new", "sales"], *([f"D{n}", n, 2 * n] for n in range(2 * rows))]


@pytest.mark.slow
def test_each_stacked_table_can_be_picked():
    assert [case("stacked_tables.csv", sheet=f"Table {n}").frame.shape for n in (1, 2)] == [(20, 2), (20, 3)]
    content = [",".join(map(str, row)) for row in stacked()]
    first, second = read(content), read(content, sheet="Table 2")
    assert (first.frame.shape, first.sheets, options(first)) == ((80, 2), ("Table 1", "Table 2"), ["sheet"])
    assert (list(second.frame), len(second.frame), second.doubts) == (["day", "new", "sales"], 160, ())
    assert read(content, like=second).sheet == read(content, header_row=84).sheet == "Table 2"
    with pytest.raises(ig.InputError, match="holds 2 tables"):
        read(content, sheet="Table 3")


def test_stacked_tables_in_a_sheet():
    content = workbook({"Data": stacked()})
    assert (read(content).sheets, read(content).frame.shape) == (("Data", "Data (table 2)"), (80, 2))
    assert read(content, sheet="Data (table 2)").frame.shape == (160, 3)


@pytest.mark.parametrize(
    ("name", "years", "read_as", "is_doubt"),
    [
        ("hired", [65, 68, 72, 88, 99, 4], [1965, 1968, 1972, 1988, 1999, 2004], True),
        ("DOB", [35, 41, 52], [1935, 1941, 1952], True),
        ("Geburtsdatum", [22, 38, 55, 70, 88, 3], [1922, 1938, 1955, 1970, 1988, 2003], True),
        ("dob", [85, 99, 12], [1985, 1999, 2012], False),
        ("sold", [98, 5, 24], [1998, 2005, 2024], False),
        ("matures", [27, 40, 55], [2027, 2040, 2055], True),
    ],
)
def test_years_of_two_digits(name, years, read_as, is_doubt):
    for day in "25/03/{:02}", "25-Mar-{:02}":
        table = read([f"{name},n", *(f"{day.format(year)},1" for year in years)])
        assert (table.frame[name].dt.year.tolist(), bool(table.doubts)) == (read_as, is_doubt)


def test_the_century_can_be_set_and_a_model_keeps_it():
    assert case("birth_year.csv", last_year=2069).frame["date_of_birth"].dt.year.max() > 2060
    table = case("birth_year.csv")
    assert table.frame["date_of_birth"].dt.year.max() == 1997
    assert read(["date_of_birth,team", "01/13/45,A"], like=table).frame["date_of_birth"][0].year == 1945


@pytest.mark.parametrize("name", ["birth_year.csv", "period_dates.csv"])
def test_raw_sql_reads_short_dates_alike(name):
    table = case(name)
    date, _, target = table.frame
    model = ig.grow_tree(ig.Dataset.from_table(table, target, [date]), branches="binary", max_leaves=6)
    written = pd.read_csv(CASES / name, dtype=str)
    found = run_query(model.to_sql("loaded", raw=True), written, "sqlite")
    assert found["prediction"].tolist() == list(model.predict(table.frame))


@pytest.mark.parametrize(
    "cells",
    [
        ("Jul-23", "Oct-99"),
        ("juil./23", "Okt '99"),
        ("2023-Jul", "1999 October"),
        ("Q3 2023", "Q4-1999"),
        ("2023Q3", "1999-Q4"),
        ("3Q23", "Q4 '99"),
    ],
)
def test_months_and_quarters(cells):
    frame = read(["when,n", *(f"{cell},1" for cell in cells)]).frame
    assert frame["when"].tolist() == [pd.Timestamp("2023-07-01"), pd.Timestamp("1999-10-01")]


@pytest.mark.parametrize(
    "cells", [[f"Jul-{day:02}" for day in range(1, 32)], ["Q1", "Q2"], ["Q1_10", "Q2_11"]]
)
def test_what_is_no_period(cells):
    assert read(["when,n", *(f"{cell},1" for cell in cells)]).frame["when"].tolist() == cells


def test_an_orders_fields_are_filled_on_request_and_in_a_later_file():
    table = read(ORDERS, fill_down=True)
    written = pd.read_csv(io.BytesIO(ORDERS))
    expected = written.groupby("Order")["Country"].transform("first").tolist()
    assert (table.frame["Country"].tolist(), table.doubts) == (expected, ())
    chunks = read_chunks(io.BytesIO(ORDERS), like=table, chunk_mb=0.0007)
    assert pd.concat(chunk.frame for chunk in chunks)["Country"].tolist() == expected
    assert not read(ORDERS, fill_down=False).doubts
    model = ig.grow_tree(ig.Dataset.from_table(table, "Item", ["Country"]))
    with pytest.raises(ig.InputError, match="fill “Country” down"):
        model.to_sql("t", raw=True)


def test_a_pivot_tables_headings_are_offered_too():
    content = ["region,town,sold", "N,a,1", ",b,2", ",c,3", "S,d,4", ",e,5", "W,f,6", ",g,7"]
    assert options(read(content)) == ["fill_down"]
    assert "".join(read(content, fill_down=True).frame["region"]) == "NNNSSWW"


def test_an_orders_own_blank_is_not_filled_from_the_order_before():
    content = ORDERS.replace(b"#1002,paid,US", b"#1002,paid,")
    frame = read(content, fill_down=True).frame
    assert frame.loc[frame["Order"] == "#1002", "Country"].isna().all()


def merged_xlsx(top, left):
    rows = [["region", "sold"], ["N", 1], [None, 2], [None, 3], [None, 4], ["S", 5]]
    book = openpyxl.load_workbook(io.BytesIO(workbook({"s": rows}, top, left)))
    book.active.merge_cells(start_row=top + 1, end_row=top + 3, start_column=left, end_column=left)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def merged_ods():
    spanning, row = ods_cell("N", 'table:number-rows-spanned="3"'), "<table:table-row>{}{}</table:table-row>"
    firsts = [spanning, *["<table:covered-table-cell/>"] * 2, "<table:table-cell/>"]
    return ods(
        {"s": [["region", "sold"], *(row.format(c, ods_cell(n + 1)) for n, c in enumerate(firsts)), ["S", 5]]}
    )


@pytest.mark.parametrize(
    "content", [merged_xlsx(1, 1), merged_xlsx(3, 3), merged_xlsx(90_000, 40), merged_ods()], ids=range(4)
)
def test_cells_merged_down_a_column(content):
    table = read(content)
    assert "".join(table.frame["region"].fillna("?")) == "NNN?S"
    assert "“region”: cells merged down the column were filled" in said(table)
    assert read(content, fill_down=False).frame["region"].count() == 2


@pytest.mark.parametrize(
    ("stored", "note"), [(b"<v />", "read as missing"), (b"<v>0</v>", "the 0 that stands"), (b"<v>7</v>", "")]
)
def test_formulas_with_no_stored_value(stored, note):
    content = workbook({"s": [["a", "b", "c"], [1, 2, "=A2+B2"], [3, 4, "=A3+B3"], [5, 6, 11]]})
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        parts = {name: old.read(name).replace(b"<v></v>", b"<v />") for name in old.namelist()}
    notes = said(read(zipped({name: part.replace(b"<v />", stored) for name, part in parts.items()})))
    assert note in notes
    assert ("Formulas in rows 2 and 3 have no stored value" in notes) == bool(note)


@pytest.mark.parametrize(
    "content",
    [
        ["Order ID", *(f"Order {1000 + n}" for n in range(9))],
        ["Order", *(f"Order {1000 + n}" for n in range(9))],
        ["City", "Paris, France", "Rome, Italy", "Lyon, France", "Jena, Germany"],
        ["Place of birth", "Paris, France", "London", "Austin, Texas, USA", "Oslo", "Bern"],
        ["Home address", "12 Main Street", "3 High Road", "40 Mill Lane", "7 Elm Street"],
        [
            "Address",
            "12 Main St, Salem, OR, 97301",
            "3 High Rd, Troy, NY, 12180",
            "9 Elm St, Ames, IA, 50010",
        ],
        ["Product name", "Widget 12", "Gadget 7", "Gizmo 30"],
        ["Problems", "late;rude", "late", "price;late;size", "size", "rude;size"],
    ],
    ids=lambda content: content[0],
)
def test_one_column_is_never_split(content):
    assert read(content).frame.to_dict("list") == {content[0]: content[1:]}


@pytest.mark.parametrize("above", [["Takings", ""], ["# Exported: today", "# By: the till"]])
def test_one_column_under_a_title(above):
    assert read([*above, "sold", *map(str, range(12))]).frame.to_dict("list") == {"sold": list(range(12))}


def test_a_title_over_a_table_is_no_single_column():
    assert read(["People", "name, age", "Al, 3", "Bo, 4", "Cy, 5"]).frame.shape == (3, 2)
    unsure = read(["name age", "Al 3", "Bo 4", "Cy 5"])
    assert (unsure.frame.shape, options(unsure)) == ((3, 2), ["separator"])


@pytest.mark.parametrize(
    ("name", "last", "kind"),
    [
        ("ZIP", "94103", "category"),
        ("BillingPostalCode", "94103", "category"),
        ("zip_code", "94103.0", "category"),
        ("Kunden-PLZ", "94103", "category"),
        ("area", "94103-1234", "category"),
        ("area", "94103", "number"),
        ("zip_population", "94103", "number"),
        ("income by zip", "94103", "number"),
    ],
)
def test_postal_codes_stay_labels(name, last, kind):
    table = read([f"{name},n", *(f"{10_000 + 7 * n},1" for n in range(400)), f"{last},1"])
    assert (table.notations[name].kind, str(table.frame[name].iloc[-1])) == (kind, last)


def test_a_guessed_mark_or_order_is_a_doubt_until_it_is_set():
    content = ["n;day", "1.234;01/02/2024", "5.678;03/04/2024"]
    assert options(read(content)) == ["decimal", "day_first"]
    assert not read(content, decimal=",", day_first=True).doubts
