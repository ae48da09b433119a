"""Parquet and CSV files through embedded DuckDB."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.engines import files
from tests.engines.agreement import assert_same_data, assert_same_tree, customers
from tests.tables import ROOT


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(files, "_CHUNK_MB", 0.02)


def test_a_glob_and_a_folder_join_files_by_name_and_keep_the_widest_type(tmp_path):
    folder = tmp_path / "it's [sales]"
    (folder / "year=2024").mkdir(parents=True)
    pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}).to_parquet(folder / "year=2024" / "a.parquet")
    pd.DataFrame({"y": ["b"], "x": [2.5]}).to_parquet(folder / "year=2024" / "b.parquet")
    for source in folder, tmp_path / "*" / "*" / "*.parquet":
        assert ig.connect(source).sample.to_dict("list") == {
            "x": [1, 2, 2.5],
            "y": [*"abb"],
            "year": [2024] * 3,
        }


def test_columns_named_like_duckdbs_own_do_not_decide_the_hold_out(tmp_path):
    frame = pd.DataFrame({"file_row_number": 0, "s": range(400), "r": 1, "c0": 2, "y": [0, 1] * 200})
    frame.to_parquet(tmp_path / "t.parquet")
    _, test = ig.hold_out(ig.Dataset.from_table(ig.connect(tmp_path / "t.parquet"), "y"))
    assert test.n_rows == pytest.approx(100, abs=30)


@pytest.mark.usefixtures("small_chunks")
def test_a_csv_file_as_people_save_it_gives_the_model_that_it_gives_in_memory(tmp_path):
    frame = customers(1500).drop(columns="customer").assign(spend=lambda f: f["spend"].round() + 0.5)
    text = frame.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y", na_rep="NA")
    (tmp_path / "t.csv").write_text(f"Kündigungen\n\n{text}", "cp1252")
    there, here = (
        ig.Dataset.from_table(read(tmp_path / "t.csv"), "churn") for read in (ig.connect, ig.read_table)
    )
    assert_same_data(there, here)
    assert_same_tree(ig.grow_tree(there, max_leaves=6), ig.grow_tree(here, max_leaves=6))


@pytest.mark.usefixtures("small_chunks")
def test_a_csv_column_that_changes_its_kind_is_refused_until_it_is_typed(tmp_path):
    codes = [*map(str, range(6000)), *(f"A{k}" for k in range(600))]
    pd.DataFrame({"code": codes, "y": ["a", "b"] * 3300}).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(ig.InputError, match=r"“code” begins as a number, but from row 6,002 .* such as “A0”"):
        ig.connect(tmp_path / "t.csv")
    assert ig.connect(tmp_path / "t.csv", types={"code": "category"}).sample["code"].tolist() == codes


def test_csv_files_with_other_columns_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,a\n2,b\n")
    (tmp_path / "b.csv").write_text("z,y\n1,a\n2,b\n")
    with pytest.raises(ig.InputError, match="only one has “x” and “z”"):
        ig.connect(tmp_path / "*.csv")


def test_the_known_gains_come_out_of_a_file():
    ranking = ig.rank(ig.Dataset.from_table(ig.connect(ROOT / "data" / "german_credit.csv"), "class"))
    gains = ranking.set_index("attribute")["gain"]
    assert gains[["checking_status", "duration"]].tolist() == pytest.approx([0.094739, 0.0329], abs=1e-6)


def test_numbers_can_be_taken_as_categories_and_nothing_else_changes_type(tmp_path):
    pd.DataFrame({"zip": [10.0, 2.5, np.nan], "y": [*"abb"]}).to_parquet(tmp_path / "t.parquet")
    table = ig.connect(tmp_path / "t.parquet", types={"zip": "category"})
    assert ig.Dataset.from_table(table, "y").schema.fields[0].levels == ("10", "2.5")
    with pytest.raises(ig.InputError, match="Convert it in a query"):
        ig.connect(tmp_path / "t.parquet", types={"y": "number"})


def test_a_damaged_file_gets_a_sentence(tmp_path):
    (tmp_path / "t.parquet").write_bytes(b"PAR1\x15" + bytes(100))
    with pytest.raises(ig.InputError, match="DuckDB could not read the table"):
        ig.connect(tmp_path / "t.parquet")


def test_nothing_of_the_engines_is_imported_until_it_is_used():
    check = "import sys, infogain.cli; print(sorted({'duckdb', 'sqlglot', 'psycopg'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).strip() == "[]"


@pytest.mark.parametrize("pattern", ["", "**/*.parquet"])
def test_a_folders_working_copies_are_not_counted(tmp_path, pattern):
    folder = tmp_path / "_exports"
    for part in "a.parquet", "_year=2024/b.parquet", "_temporary/0/a.parquet":
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"x": [1, 2]}).to_parquet(folder / part)
    assert ig.connect(folder / pattern).n_rows == 4


def test_a_csv_whose_header_begins_as_parquet_does(tmp_path):
    (file := tmp_path / "golf.csv").write_text("PAR1,PAR2\n3,4\n5,4\n")
    assert ig.connect(file).sample["PAR1"].tolist() == [3, 5]
