"""The quick ways through a large file give what the plain way gives."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from infogain.reading import conversion, shortcuts
from infogain.reading.threads import in_two_threads
from tests.reading.files import read


@pytest.fixture
def two_cores():
    before = pa.cpu_count()
    pa.set_cpu_count(2)
    yield
    pa.set_cpu_count(before)


@pytest.mark.usefixtures("two_cores")
def test_jobs_keep_their_order_and_their_errors():
    assert list(in_two_threads((lambda n=n: n for n in range(200)), True)) == list(range(200))
    with pytest.raises(ZeroDivisionError):
        list(in_two_threads((lambda n=n: 1 / n for n in range(9)), True))


@pytest.mark.usefixtures("two_cores")
def test_two_threads_read_what_pandas_reads():
    random, rows = np.random.default_rng(0), 60_000
    frame = pd.DataFrame(
        {
            "key": [f"R{code:x}" for code in random.integers(0, 2**40, rows)],
            "amount": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows).round(3)),
            "town": random.choice(["Köln", "Süd; West", "two\nlines"], rows),
            "n": random.integers(0, 90, rows),
        }
    )
    frame.loc[50_000, "key"] = None
    pd.testing.assert_frame_equal(read(frame.to_csv(sep=";", decimal=",", index=False)).frame, frame)


@pytest.mark.parametrize("last", ["7", "", "1,234", "1.5", "1.234,5", "007", "-,5", "NA", "1" * 17])
def test_the_quick_way_with_decimal_commas_changes_nothing(last, monkeypatch):
    content = ["x;y", *(f"{cell};1.234" for cell in [*["0,5", "2", "-3,25"] * 120, last])]
    quick = read(content)
    monkeypatch.setattr(conversion, "bare_numbers", lambda *_: None)
    full = read(content)
    pd.testing.assert_frame_equal(quick.frame, full.frame)
    assert (quick.notes, quick.notations) == (full.notes, full.notations)


def test_labels_that_repeat_later_are_not_taken_for_unique():
    cells = pa.chunked_array([[f"shop {n % 1000}x" for n in range(60_000)]])
    assert shortcuts.unique_labels("shop", cells, np.arange(60_000)) is None
