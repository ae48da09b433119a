"""A file read by chunks gives what it gives whole."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.reading import read_chunks
from tests.reading.files import HEADER, ROWS, read, said, workbook

LONG = 2600  # More rows than the two ends by which a table is judged.


def chunks_of(content, chunk_mb=0.03, **options):
    raw = content if isinstance(content, bytes) else "\n".join(content).encode()
    return list(read_chunks(io.BytesIO(raw), chunk_mb=chunk_mb, keep_original=True, **options))


def assert_as_whole(content, like, **options):
    whole, chunks = read(content, like=like, keep_original=True), chunks_of(content, like=like, **options)
    assert len(chunks) > 2
    frame = pd.concat([chunk.frame for chunk in chunks], ignore_index=True)
    pd.testing.assert_frame_equal(frame, whole.frame)
    cells = pd.concat([chunk.original.cells for chunk in chunks], ignore_index=True)
    pd.testing.assert_frame_equal(cells, whole.original.cells)
    assert np.concatenate([chunk.row_numbers for chunk in chunks]).tolist() == whole.row_numbers.tolist()
    assert chunks[-1].doubts == whole.doubts
    progress = [chunk.progress for chunk in chunks]
    assert progress == sorted(set(progress))
    assert progress[-1] == 1
    return whole, chunks[-1]


def messy_file(random):
    """The file, a clean one in the same notation, and the amounts that both hold."""
    separator, mark = random.choice([",.", ";,", "\t.", "|,"])
    amounts = random.integers(1, 99_999, LONG) / 100
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, LONG), "D")
    shops = random.choice(["Köln", "Leeds", "NA", '"two\nlines"', '"a,;|b"', " padded "], LONG)
    counts = random.choice(["1", "2", "30", "", "TBC", *map(str, range(40, 99))], LONG)
    columns = days.strftime("%d/%m/%Y"), shops, counts, [f"{a:.2f}".replace(".", mark) for a in amounts]
    header, rows = (
        separator.join(["day", "shop", "count", "amount"]),
        list(map(separator.join, zip(*columns, strict=True))),
    )
    clean, lines = [header, *rows[:500]], list(rows)
    interruptions = [[""], [separator * 3], [header], ["", "South site", header], ["# paused"], [rows[0] * 2]]
    for place in sorted(random.integers(300, LONG, 30), reverse=True):
        lines[place:place] = interruptions[random.integers(len(interruptions))]
    total = f"Tout compris{separator * 3}{amounts.sum():.2f}".replace(".", mark)
    ending = [[], [total], [total, "", "Source: our own books"]][random.integers(3)]
    text = random.choice(["\n", "\r\n"]).join(["Sales report", "", header, *lines, *ending])
    raw = text.encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return gzip.compress(raw) if random.random() < 0.3 else raw, clean, amounts


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_messy_files(seed):
    random = np.random.default_rng(seed)
    content, clean, amounts = messy_file(random)
    whole, last = assert_as_whole(content, read(clean), chunk_mb=random.uniform(0.008, 0.025))
    assert whole.frame["amount"].tolist() == amounts.tolist()
    assert sorted(last.notes) == sorted(whole.notes)


def test_a_late_row_settles_how_early_chunks_are_read():
    first = read(["day;amount", "25/03/2024;1,5", "26/03/2024;2,5"])
    whole, last = assert_as_whole(["day;amount", *["03/09/2024;1.234"] * 6000, "03/25/2024;0.5"], first)
    assert whole.frame.iloc[0].tolist() == [pd.Timestamp("2024-03-09"), 1.234]
    assert "ambiguous, and read month first" in said(last)


def test_subtotals_and_a_column_that_fills_late():
    lines = ["shop,item,amount,,"]
    for shop in range(6):
        lines += [f"S{shop},I{n},{n + shop},,{'late' if shop == 3 else ''}" for n in range(700)]
        lines.append(f"S{shop} insgesamt,,{sum(range(700)) + 700 * shop},,")
    like = read(["shop,item,amount,Column 4", "a,b,1,c", "d,e,2,f"])
    whole, last = assert_as_whole(lines, like, chunk_mb=0.015)
    assert whole.frame.shape == (4200, 4)
    assert sorted(last.notes) == sorted(whole.notes)


def test_parquet():
    days = pd.date_range("2024-01-01", periods=LONG, freq="h", unit="us")
    frame = pd.DataFrame({"n": range(LONG), "day": days, "shop": ["a", "b"] * (LONG // 2)})
    content = frame.to_parquet(row_group_size=700)
    whole, _ = assert_as_whole(content, read(content), chunk_mb=0.01)
    pd.testing.assert_frame_equal(whole.frame, frame)


def test_a_workbook_is_one_chunk():
    (chunk,) = chunks_of(workbook({"Data": [HEADER, *ROWS]}), chunk_mb=0.0001)
    assert (len(chunk.frame), chunk.progress) == (6, 1)


def test_an_unknown_column_follows_its_first_chunk():
    chunks = chunks_of(["code,y", *["007,a"] * 4000, *["12,b"] * 9000])
    assert chunks[-1].frame["code"].iloc[-1] == "12"


def test_a_file_is_refused_before_its_first_chunk():
    chunks = read_chunks(io.BytesIO(b"a,b\n" + b"1,x\n" * 9000 + b'2,"y\n'), chunk_mb=0.005)
    with pytest.raises(ig.InputError, match="Row 9002 opens a quote"):
        next(chunks)
