"""Reading a large CSV of mixed types, beside pandas."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.jobs import one_thread, read
from benchmarks.measure import MB, header, measure, row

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


def _pandas(path: Path) -> None:
    pd.read_csv(path)


def reading() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "mixed.csv"
        write_mixed_csv(path, 100)
        we, they = (measure(partial(one_thread, path), job) for job in (read, _pandas))
        header(f"Reading {path.stat().st_size / MB:.0f} MB", "Time", "Peak memory of the process")
    row("infogain", f"{we.seconds:.2f} s ({we.seconds / they.seconds:.1f}× pandas)", f"{we.peak_mb:.0f} MB")
    row("pandas.read_csv", f"{they.seconds:.2f} s", f"{they.peak_mb:.0f} MB")
