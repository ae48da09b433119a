"""Rows are downloaded in their file's own text, which is read again a little at a time."""

import io
from functools import partial

import pandas as pd
import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.loading import load
from infogain.analysis.record import Reading
from infogain.analysis.sources import Source
from infogain.export import predictions
from infogain.export.predictions import as_written, own_texts
from tests.reading.files import workbook
from tests.sweeps import sweep

# Later rows hold what the first chunk gives no sign of: words among numbers, and a first filled cell.
ROWS = [
    [f"{n:05}", f"{n},50" if n < 900 else "ask", "" if n < 700 else f"note {n}", "yes" if n % 3 else "no"]
    for n in range(1000)
]
WRITTEN = pd.DataFrame(ROWS, columns=["code", "price", "note", "y"], dtype="str")


def exported():
    lines = [";".join(row) + "\n" * (n % 97 == 0) for n, row in enumerate(ROWS)]
    return "\n".join(["Sales report", "", ";".join(WRITTEN), *lines, ""]).encode()


def parquet():
    WRITTEN.to_parquet(file := io.BytesIO(), row_group_size=100)
    return file.getvalue()


def arff():
    head = ["@relation sales", *(f"@attribute {name} string" for name in WRITTEN), "@data"]
    return "\n".join([*head, *(",".join(f"'{cell}'" for cell in row) for row in ROWS)]).encode()


def excel():
    return workbook({"Sales": [list(WRITTEN), *ROWS]}, top=3)


@pytest.fixture(params=sweep([exported, parquet, arff, excel], quick=[parquet]))
def loaded(request, monkeypatch):
    monkeypatch.setattr(predictions, "read_chunks", partial(predictions.read_chunks, chunk_mb=0.002))
    return load(Source("sales", request.param()), Reading(), Cache(1e8))


def test_every_cell_comes_back_as_it_was_written(loaded):
    assert own_texts(loaded).fillna("").to_dict("split") == WRITTEN.to_dict("split")


@pytest.mark.slow
@pytest.mark.parametrize("rows", [[999, 3, 701, 3, 0], []])
def test_rows_keep_their_order_and_their_repeats(loaded, rows):
    written = as_written(loaded.table.frame.loc[rows], loaded)
    assert written.fillna("").to_dict("split") == WRITTEN.loc[rows].to_dict("split")


def test_a_column_that_was_changed_or_added_stays_so(loaded):
    rows = loaded.table.frame.loc[[5, 950]].assign(price=["low", "high"], score=[0.25, 0.5])
    assert as_written(rows, loaded)[["code", "price", "score"]].to_numpy().tolist() == [
        ["00005", "low", 0.25],
        ["00950", "high", 0.5],
    ]
