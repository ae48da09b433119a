"""Which sheet of a workbook is read, and that reading it in pieces changes nothing."""

import io

import pytest

import infogain as ig
from infogain.reading import workbook as reader
from infogain.reading import xlsx
from tests.reading.files import workbook

DATA = [["age", "income", "took offer"], *([20 + n, n + 0.125, "ny"[n % 2]] for n in range(30))]
FIELDS = [["Field", "Meaning"], ["Age", "In years"], ["Income", "A year"], ["Took offer", "Accepted"]]
PRICES = [["Item", "Price"], ["tea", 2], ["milk", 1], ["income", 3]]


def read(sheets, **options):
    return ig.read_table(io.BytesIO(workbook(sheets)), **options)


@pytest.mark.parametrize("fields", [FIELDS, [[n or "No", *row] for n, row in enumerate(FIELDS)]])
def test_a_sheet_that_describes_anothers_columns_is_passed_over(fields):
    table = read({"About": fields, "Prices": PRICES, "Data": [["Offers"], *DATA]})
    assert (table.sheet, len(table.frame)) == ("Data", 30)
    assert read({"About": fields, "Data": DATA}, sheet="About").sheet == "About"


def test_a_small_table_of_its_own_is_not_passed_over():
    assert read({"Prices": PRICES, "Data": DATA}).sheet == "Prices"


@pytest.mark.parametrize("top", [1, 400_000])
def test_pieces_of_any_size_give_the_same_table(monkeypatch, top):
    monkeypatch.setattr(reader, "_CELLS_AT_ONCE", 10)
    monkeypatch.setattr(xlsx, "_PIECE", 7)
    content = workbook({"Data": DATA}, top=top)
    table = ig.read_table(io.BytesIO(content), keep_original=True)
    assert table.frame.to_numpy().tolist() == DATA[1:]
    assert table.original.cells[1].tolist() == [str(row[1]) for row in DATA[1:]]
    assert table.row_numbers.tolist() == list(range(top + 1, top + 31))
