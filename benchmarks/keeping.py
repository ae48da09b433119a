"""Saved files, and `infogain score` on files far larger than the memory that it takes."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

import infogain as ig
from benchmarks.measure import MB, header, row
from infogain.analysis.samples import APP_FOLDER

_BLOCK, _ROWS = 250_000, (1_000_000, 10_000_000)


def _customers() -> pd.DataFrame:
    random = np.random.default_rng(0)
    spend, age = random.lognormal(5, 1, _BLOCK).round(2), random.integers(18, 90, _BLOCK)
    plan = random.choice(["basic", "plus", "premium"], _BLOCK)
    risk = np.log(spend) - 5 - age / 40 + (plan == "basic") + random.normal(size=_BLOCK)
    columns = {
        "id": np.arange(_BLOCK),
        "spend": spend,
        "age": age,
        "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 1500, _BLOCK), unit="D"),
        "plan": plan,
    }
    return pd.DataFrame({**columns, "churn": np.where(risk > 0, "yes", "no")})


def _write(block: pd.DataFrame, path: Path, rows: int) -> None:
    if path.suffix == ".csv":
        names, lines = block.to_csv(index=False).encode().split(b"\n", 1)
        with path.open("wb") as file:
            file.writelines([names + b"\n", *[lines] * (rows // _BLOCK)])
        return
    table = pa.Table.from_pandas(block)
    with pq.ParquetWriter(path, table.schema) as writer:
        for _ in range(rows // (4 * _BLOCK)):
            writer.write_table(pa.concat_tables([table] * 4))


def _command(*arguments: object) -> tuple[float, float]:
    """Its seconds, imports included, and its peak megabytes."""
    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "infogain.cli", *map(str, arguments)]
    with psutil.Popen(line, stderr=subprocess.PIPE, text=True) as command:
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, command.memory_info().rss)
            time.sleep(0.005)
        if command.returncode:
            raise RuntimeError(command.stderr.read())
    return time.perf_counter() - start, peak / MB


def score() -> None:
    customers = _customers()
    data = ig.Dataset.from_frame(customers[:20_000].drop(columns="id"), "churn")
    models = {
        "tree": ig.grow_tree(data, branches="binary", max_leaves=12),
        "gradient": ig.gradient_boost(data),
    }
    header("`infogain score`, with reasons", "Rows", "File", "Time", "Peak memory of the process")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, suffix in (("tree", ".csv"), ("gradient", ".parquet")):
            models[kind].save(model := folder / "model.json")
            for rows in _ROWS:
                _write(customers.drop(columns="churn"), file := folder / f"rows{suffix}", rows)
                seconds, peak = _command("score", model, file, "-o", folder / f"out{suffix}", "--cutoff", 0.5)
                size = f"{file.stat().st_size / MB:.0f} MB"
                row(f"{kind}, {suffix} to {suffix}", f"{rows:,}", size, f"{seconds:.1f} s", f"{peak:.0f} MB")


def saved() -> None:
    frame = ig.read_table(APP_FOLDER / "data" / "adult.csv.gz").frame
    data = ig.Dataset.from_frame(frame, frame.columns[-1])
    models = {
        "Tree of 12 leaves": ig.grow_tree(data, branches="binary", max_leaves=12),
        "AdaBoost, 100 rounds": ig.boost(data, 100, branches="binary"),
        "Gradient boosting": ig.gradient_boost(data),
        "Tree with no limit": ig.grow_tree(data, branches="binary"),
    }
    header("Saved model of Adult", "Size", "Saving", "Loading")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.json"
        for name, model in models.items():
            start = time.perf_counter()
            model.save(path)
            between = time.perf_counter()
            ig.load(path)
            times = between - start, time.perf_counter() - between
            row(name, f"{path.stat().st_size / 1000:,.0f} kB", *(f"{seconds:.2f} s" for seconds in times))
