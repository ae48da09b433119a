"""Reading large files beside pandas, files that are mostly empty, and a long file by chunks."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa

from benchmarks.jobs import read
from benchmarks.measure import header, measure, row
from infogain import InputError, read_table
from infogain.analysis.samples import APP_FOLDER
from infogain.reading import MEGABYTE, read_chunks

_ROWS_PER_MB = 12_800


def write_mixed_csv(path: Path, megabytes: int) -> None:
    """An identifier, a unique code, five numbers, a date and three categories."""
    random, rows = np.random.default_rng(0), megabytes * _ROWS_PER_MB
    score = random.normal(size=rows)
    columns = {
        "id": np.arange(rows),
        "reference": [f"R{code:012x}" for code in random.integers(0, 2**47, rows)],
        "score": score.round(6),
        "amount": random.lognormal(5, 1, rows).round(2),
        "age": random.integers(0, 100, rows),
        "rate": np.where(random.random(rows) < 0.1, np.nan, random.random(rows).round(4)),
        "drift": random.normal(size=rows).round(3),
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 1500, rows), unit="D"),
        "city": random.choice([f"City {number}" for number in range(200)], rows),
        "plan": random.choice(["basic", "plus", "premium"], rows),
        "churn": np.where(score + random.normal(size=rows) > 1, "yes", "no"),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def _write_adult(path: Path, copies: int = 1) -> None:
    """700,000 rows of Adult with four columns of decimals, `copies` times."""
    random = np.random.default_rng(0)
    frame = pd.read_csv(APP_FOLDER / "data/adult.csv.gz").sample(70_000, replace=True, random_state=0)
    with path.open("w", newline="") as file:
        for turn in range(10):
            decimals = {f"x{n}": random.normal(size=len(frame)).round(6) for n in range(4)}
            rows = frame.assign(**decimals)
            if not turn:
                rows[:0].to_csv(file, index=False)
            file.write(rows.to_csv(index=False, header=False) * copies)


def _write_continental(path: Path) -> None:
    """Every number and date needs rewriting, and the text needs decoding."""
    random, rows = np.random.default_rng(0), 500_000
    days = pd.date_range("2020-01-01", periods=1500).strftime("%d.%m.%Y")
    columns = {f"Betrag {n}": random.lognormal(5, 1, rows).round(2) for n in range(4)}
    columns |= {"Tag": random.choice(days, rows), "Ort": random.choice(["Köln", "Süd; West", "Jena"], rows)}
    pd.DataFrame(columns).to_csv(path, sep=";", decimal=",", index=False, encoding="cp1252")


def _write_stray_note(path: Path, sheet: str) -> None:
    book = openpyxl.Workbook()
    for cells in [["id", "plan", "churn"], *([n, "basic", "no"] for n in range(100))]:
        book.active.append(cells)
    (book.active if sheet == "same" else book.create_sheet())[
        "C1048576" if sheet == "same" else "XFD1048576"
    ] = "check"
    book.save(path)


_SPARSE: dict[str, Callable[[Path], object]] = {
    "A million blank lines": lambda path: path.write_text(
        ",".join(f"c{n}" for n in range(50)) + ("\n" + "1," * 49 + "2") * 1000 + "\n" * 1_000_000
    ),
    "Short rows, 2 cells of 5": lambda path: path.write_text(
        "a,b,c,d,e\n" + "1,2,3,4,5\n" * 99 + "1,x\n" * 2_470_000
    ),
    "Short rows, 2 cells of 200": lambda path: path.write_text(
        ",".join(f"c{n}" for n in range(200)) + "\n" + "1,x\n" * 2_470_000
    ),
    "A note in C1048576": partial(_write_stray_note, sheet="same"),
    "A note in the far corner of another sheet": partial(_write_stray_note, sheet="other"),
}


def _two_cores(path: Path) -> Path:
    pd.options.mode.max_threads = 2
    pa.set_cpu_count(2)
    return path


def _pandas(options: dict[str, str], path: Path) -> None:
    pd.read_csv(path, **options)


def _outcome(path: Path) -> str:
    try:
        return f"{len(read_table(path).frame):,} rows"
    except InputError as refusal:
        return f"Refused: {refusal}"


def _by_chunks(path: Path) -> int:
    return sum(len(table.frame) for table in read_chunks(path, keep_original=True))


def _size(path: Path) -> str:
    return f"{path.stat().st_size / MEGABYTE:,.1f} MB"


def beside_pandas() -> None:
    continental = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        prepare = partial(_two_cores, path)
        print("Both readers use two cores.\n")
        header("File", "Size", "infogain", "Peak memory", "pandas.read_csv, told the notation")
        for name, write, options in (
            ("Adult, with four columns of decimals", _write_adult, {}),
            ("Unique codes, numbers and dates", partial(write_mixed_csv, megabytes=50), {}),
            ("Semicolons, decimal commas, cp1252", _write_continental, continental),
        ):
            write(path)
            we, they = measure(prepare, read), measure(prepare, partial(_pandas, options))
            ours = f"{we.seconds:.2f} s ({we.seconds / they.seconds:.1f}× pandas)"
            row(
                name,
                _size(path),
                ours,
                f"{we.peak_mb:.0f} MB",
                f"{they.seconds:.2f} s, {they.peak_mb:.0f} MB",
            )


def reading() -> None:
    beside_pandas()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        prepare = partial(_two_cores, path)
        print()
        header("Mostly empty", "Size", "Time", "Peak memory", "Result")
        for name, write_sparse in _SPARSE.items():
            write_sparse(path)
            we = measure(prepare, _outcome, 1)
            row(name, _size(path), f"{we.seconds:.2f} s", f"{we.peak_mb:.0f} MB", we.result)
        print()
        header("By chunks", "Size", "Time", "Peak memory")
        for copies in 1, 2:
            _write_adult(path, copies)
            we = measure(prepare, _by_chunks, 1)
            row(f"{we.result:,} rows", _size(path), f"{we.seconds:.1f} s", f"{we.peak_mb:.0f} MB")


if __name__ == "__main__":  # The first table alone, which takes under a minute.
    beside_pandas()
