"""JSON, zip archives, OpenDocument, and the files of SPSS, Stata and SAS."""

import datetime
import gzip
import io
import json
import struct
import zipfile

import pandas as pd
import pyreadstat
import pytest

import infogain as ig
from infogain.models.saved.file import looks_saved
from infogain.reading import read_chunks
from tests.reading.files import HEADER, ROWS, lines, ods, ods_cell, read, said, workbook, zipped
from tests.tables import ROOT

CSV = "\n".join(lines())
CLEAN = read(CSV).frame
RECORDS = [
    dict(zip(HEADER, [name, city, float(amount) if amount else None, day, churn or None], strict=True))
    for name, city, amount, day, churn in ROWS
]
LINES = "\n".join(map(json.dumps, RECORDS))
FORMS = {
    "records": json.dumps(RECORDS, indent=2),
    "lines": LINES + "\n",
    "lines from Windows": ("\ufeff" + LINES.replace("\n", "\r\n")).encode("utf-16-le"),
    "in a block of code": f"// Exported\n```json\n{json.dumps(RECORDS)}\n```\n",
    "gzipped lines": gzip.compress(LINES.encode()),
    "Python's NaN": json.dumps(RECORDS).replace('"amount": null', '"amount": NaN'),
    "inside a reply": json.dumps({"page": 1, "result": {"links": [{"to": 1}], "items": RECORDS}}),
    "pandas' default": pd.DataFrame(RECORDS).to_json(),
    "lists of columns": json.dumps({name: [row[name] for row in RECORDS] for name in HEADER}),
    "zip": zipped(
        {"a/": "", "a/t.csv": CSV, "__MACOSX/a/._t.csv": "x", "README.txt": "x", "a/about.pdf": "x"}
    ),
    "zipped lines": zipped({"t.jsonl": LINES}),
    "zipped workbook": zipped({"t.xlsx": workbook({"s": [HEADER, *ROWS]})}),
    "OpenDocument": ods({"empty": [], "s": [["Report"], HEADER, *ROWS]}),
}
AGREEMENT = {1: "Never", 2: "Hardly", 3: "By and large", 4: "Always"}
ANSWERS = pd.DataFrame(
    {
        "answer": [4.0, 1, 3, 2, None, 5],
        "stars": [1.0, 2, 3, 4, 5, 5],
        "age": [30.0, 41, 999, 52, 28, 33],
        "town": ["Köln", "Jena", "", "Köln", "Jena", "Köln"],
        "day": [datetime.date(2024, 3, n) for n in range(1, 7)],
    }
)
LABELS = {"answer": AGREEMENT, "stars": {1: "Poor", 5: "Great"}}
BOMB_ROW = f'<table:table-row table:number-rows-repeated="1000000">{ods_cell(1)}{{}}</table:table-row>'


def written(write, folder, frame=ANSWERS, **options):
    write(frame, folder / "file", **options)
    return (folder / "file").read_bytes()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_table(form):
    pd.testing.assert_frame_equal(read(FORMS[form]).frame, CLEAN)


def test_nested_json():
    first = {"id": "007", "at": {"city": "Jena"}, "tags": ["a", "b"], "ok": True, "lines": [{"n": 1}]}
    table = read(json.dumps([first, {"id": "010", "at": None, "late": 1.234, "tags": []}]))
    assert table.frame.astype(object).fillna(0).to_dict("list") == {
        "id": ["007", "010"],
        "at.city": ["Jena", 0],
        "tags": ["a;b", 0],
        "ok": ["true", 0],
        "late": [0, 1.234],
    }
    assert "“lines”: left out" in said(table)


def test_a_key_that_first_appears_late():
    frame = read([*['{"a": 1}'] * 2500, '{"a": 2, "b": "x"}']).frame
    assert (frame["b"].count(), frame["b"].iloc[-1], frame["a"].sum()) == (1, "x", 2502)


def test_a_saved_file_is_no_table_and_records_are_no_saved_file():
    saved = (ROOT / "tests/analysis/saved/format_1/adaboost.json").read_bytes()
    assert looks_saved(saved)
    with pytest.raises(ig.InputError, match="saved infogain file"):
        read(saved)
    assert not looks_saved(b'{"repository": "infogain", "stars": 3}')
    assert not looks_saved(b'{"infogain": 0.2, "format": 1}\n{"infogain": 0.1, "format": 2}')


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"a": 1},\n{"a": ', "damaged or cut short at line 2"),
        ('[{"a": 1}', "damaged or cut short"),
        ('[{"a": 1}, 2]', "Item 2 of the JSON is no record"),
        ('{"a": [1], "b": 2}', "holds no records"),
        ('{"a": ' * 100_000, "nested too deeply"),
        (json.dumps([{f"k{n}": 1 for n in range(2001)}]), "limit is 2,000 columns"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "holds 2 tables: “a.csv” and “b.csv”"),
        (zipped({"a.png": "x", "b.pdf": "x"}), "holds no table"),
        (zipped({"a.csv": "1,2\n" * 600_000}), "limit of 2 MB"),
        (zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2), "other than Deflate"),
        (zipped({"a.csv": CSV}).replace(b"a.csv", b"b.csv", 1), "damaged"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "not an .xlsx"),
        (ods({"s": [BOMB_ROW.format("")]}), "limit of 2 MB"),
        (ods({"s": [[f'a<text:s text:c="{10**10}"/>']]}), "limit of 2 MB"),
        (b"$FL2@(#) SPSS DATA FILE" + bytes(200), "SPSS file cannot be read"),
        (b"<stata_dta><header>", "Stata file cannot be read"),
        (bytes(12) + bytes.fromhex("c2ea8160b314") + bytes(400), "SAS file cannot be read"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_refusals(content, message):
    with pytest.raises(ig.InputError, match=message):
        read(content, max_mb=1)


def test_an_opendocument_sheet_may_end_in_a_million_empty_rows():
    rest = '<table:table-cell table:number-columns-repeated="1024"/>'
    empty = f'<table:table-row table:number-rows-repeated="1048000">{rest}</table:table-row>'
    assert read(ods({"s": [["a", "b"], ["x", 1.234], ["y", 2], empty]}), max_mb=1).frame["b"].tolist() == [
        1.234,
        2,
    ]


@pytest.mark.parametrize(
    ("write", "options"),
    [(pyreadstat.write_sav, {}), (pyreadstat.write_sav, {"compress": True}), (pyreadstat.write_dta, {})],
)
def test_value_labels(write, options, tmp_path):
    content = written(write, tmp_path, variable_value_labels=LABELS, **options)
    table = read(content)
    assert table.frame["answer"].fillna("").tolist() == ["Always", "Never", "By and large", "Hardly", "", "5"]
    assert table.notations["answer"].order == (*AGREEMENT.values(), "5")
    assert table.frame["stars"].tolist() == [1, 2, 3, 4, 5, 5]
    assert table.frame["town"].fillna("?").tolist() == ["Köln", "Jena", "?", "Köln", "Jena", "Köln"]
    assert table.frame["day"][1] == pd.Timestamp("2024-03-02")
    turned = read(content, types={"answer": "number", "stars": "category"})
    assert (turned.frame["answer"][0], turned.frame["stars"][0]) == (4, "Poor")
    pd.testing.assert_frame_equal(read(content, like=turned).frame, turned.frame)


def test_spss_says_what_is_missing_and_what_is_a_scale(tmp_path):
    content = written(
        pyreadstat.write_sav,
        tmp_path,
        variable_value_labels=LABELS,
        missing_ranges={"age": [999], "answer": [5]},
        variable_measure={"answer": "ordinal"},
    )
    table = read(content)
    assert table.frame["age"].max() == 52
    assert "“age”: 999 was read as missing" in said(table)
    (field,) = ig.Dataset.from_table(table, "town", ["answer"]).schema.fields
    assert field.is_scale
    assert list(field.levels) == [label for label in AGREEMENT.values() if label in field.levels]


def test_statas_short_floats_and_postal_codes():
    frame = pd.DataFrame({"size": pd.array([5.1, None], "float32"), "zip": [94103, None]})
    frame.to_stata(saved := io.BytesIO(), version=114, write_index=False)
    read_back = read(saved.getvalue()).frame
    assert (read_back.iloc[0].tolist(), read_back.iloc[1].count()) == ([5.1, "94103"], 0)


def test_sas_transport(tmp_path):
    (tmp_path / "t.zip").write_bytes(zipped({"t.xpt": written(pyreadstat.write_xport, tmp_path)}))
    (table,) = read_chunks(tmp_path / "t.zip", keep_original=True)
    assert table.frame["age"].tolist() == ANSWERS["age"].tolist()
    assert table.original.cells[3][0] == "Köln"


@pytest.mark.parametrize("states_its_rows", [True, False])
def test_a_packed_spss_file_is_held_to_the_limit(states_its_rows, tmp_path):
    content = written(pyreadstat.write_sav, tmp_path, pd.DataFrame({"x": ["a" * 200] * 2000}), compress=True)
    if not states_its_rows:
        content = content[:80] + struct.pack("<i", -1) + content[84:]
    assert len(read(content).frame) == 2000
    with pytest.raises(ig.InputError, match="Unpacked, the file passes"):
        read(content, max_mb=0.1)
