"""Limits, and input that is no table."""

import contextlib
import gzip
import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import infogain as ig
from tests.reading.files import HEADER, ROWS, lines, read, workbook

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 4
DTYPES = {"str", "int64", "float64", "datetime64[us]", "timedelta64[us]", "time64[us][pyarrow]"}
SEEDED = settings(max_examples=150, derandomize=True, database=None, deadline=None)
WHOLE_FILES = [
    "\n".join(lines()).encode(),
    gzip.compress("\n".join(lines()).encode(), mtime=0),
    workbook({"Data": [HEADER, *ROWS]}),
    pd.DataFrame(ROWS, columns=HEADER).assign(n=range(6)).to_parquet(),
]


def parquet(**columns):
    saved = io.BytesIO()
    pq.write_table(pa.table(columns), saved, store_schema=False)
    return saved.getvalue()


REFUSED = {
    "empty": (b"", "empty"),
    "only separators": (b",,\n,,\n", "empty"),
    "picture": (PICTURE, "not a table"),
    "only a header": (b"a,b\n", "no rows"),
    "too big": (b"a,b\n" * 300_000, "limit of 1 MB"),
    "gzip too big": (gzip.compress(b"a,b\n" * 600_000), "limit of 2 MB"),
    "gzip too big in its first part": (
        gzip.compress(b"a,b\n" * 600_000) + gzip.compress(b"a"),
        "limit of 2 MB",
    ),
    "gzip cut short": (WHOLE_FILES[1][:-9], "gzip file is damaged"),
    "workbook cut short": (WHOLE_FILES[2][:900], "workbook cannot be opened"),
    "Parquet cut short": (WHOLE_FILES[3][:900], "Parquet file is damaged"),
    "many repeats": (parquet(x=[0] * 300_000), "limit of 2 MB"),
    "a long text repeated": (
        parquet(x=pa.DictionaryArray.from_arrays([0] * 9000, ["x" * 900])),
        "limit of 2 MB",
    ),
    "too wide": (f"{','.join(f'c{n}' for n in range(2001))}\n{'1,' * 2000}1\n".encode(), "2,000 columns"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_their_cause(case):
    content, message = REFUSED[case]
    with pytest.raises(ig.InputError, match=message):
        read(content, max_mb=1)


def test_a_missing_path_and_a_text_file_object(tmp_path):
    with pytest.raises(ig.InputError, match="cannot be read"):
        ig.read_table(tmp_path / "absent.csv")
    with pytest.raises(ig.InputError, match="binary mode"):
        ig.read_table(io.StringIO("a,b"))


def assert_table_or_input_error(content):
    with contextlib.suppress(ig.InputError):
        frame = read(content, max_mb=5).frame
        assert len(frame) > 0
        assert frame.columns.is_unique
        assert set(frame.dtypes.astype(str)) <= DTYPES


@SEEDED
@given(
    st.sampled_from([b"", b"PK\3\4", b"PAR1\x15", b"\x1f\x8b", b"\xff\xfe", b"\xd0\xcf\x11\xe0"]), st.binary()
)
def test_arbitrary_bytes(start, rest):
    assert_table_or_input_error(start + rest)


PIECES = [
    *',,,;;\t|\n\n\n\r" .-%$(e)\0\3é',
    "1",
    "234",
    "a",
    "NA",
    "Total",
    "sep=",
    "1/2/2024",
    "9999-99-9",
    " 25:61",
]


@pytest.mark.slow
@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_arbitrary_table_like_text(pieces):
    assert_table_or_input_error("".join(pieces))


@pytest.mark.slow
@SEEDED
@given(st.sampled_from(range(4)), st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), max_size=4))
def test_damaged_files(which, damage):
    content = bytearray(WHOLE_FILES[which])
    for place, byte in damage:
        content[place % len(content)] = byte
    assert_table_or_input_error(bytes(content))
