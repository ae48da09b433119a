"""Ranking and trees on tables that stay in an engine, in units of one bare count of every column."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import lightgbm
import pandas as pd
import pyarrow.parquet as pq

import infogain as ig
from benchmarks.measure import header, measure, row

ROWS = 20_000_000
TARGET = "churn"
# Left as they are, these would give the bare count millions of groups, and make it an easy yardstick.
_ROUNDED = {"charge": "FLOOR(charge)", "income": "FLOOR(income / 1000)", "minutes": "FLOOR(minutes)"}


def _even(salt: int) -> str:
    return f"((HASH(i * 32 + {salt}) % 1000003 + 0.5) / 1000003)"


def _one_of(salt: int, *labels: str) -> str:
    return f"{list(labels)!r}[1 + FLOOR({_even(salt)} * {len(labels)})::INT]"


COLUMNS = {
    "contract": _one_of(1, "monthly", "yearly", "two years"),
    "payment": _one_of(2, "card", "bank", "cheque", "cash"),
    "internet": _one_of(3, "dsl", "fibre", "none"),
    "region": f"'region ' || FLOOR({_even(4)} * 50)::INT",
    "product": f"'product ' || FLOOR(POW({_even(5)}, 2) * 400)::INT",
    "paperless": f"{_even(6)} < 0.3",
    "tenure": f"FLOOR({_even(7)} * 72)::INT",
    "age": f"18 + FLOOR({_even(8)} * 70)::INT",
    "calls": f"FLOOR(-LN({_even(9)}) * 1.5)::INT",
    "charge": f"ROUND(20 + 100 * {_even(10)}, 2)",
    "income": f"CASE WHEN {_even(11)} > 0.1 THEN EXP(10 + LN(1 / {_even(12)} - 1) / 3) END",
    "minutes": f"-LN({_even(13)}) * 40",
    "joined": f"DATE '2022-01-01' + FLOOR({_even(14)} * 900)::INT",
    "rating": f"1 + FLOOR({_even(15)} * 5)::INT",
}


def _duck() -> duckdb.DuckDBPyConnection:
    return duckdb.connect().execute("SET enable_progress_bar = false")


def made(rows: int) -> Path:
    """Kept in the temporary folder for the next run."""
    path = Path(tempfile.gettempdir()) / f"infogain-customers-{rows}.parquet"
    if not path.exists():
        values = ", ".join(f"{value} AS {name}" for name, value in COLUMNS.items())
        odds = "EXP(2.2 - 1.4 * (contract = 'monthly')::INT + tenure / 30 - 0.3 * calls - charge / 90)"
        churn = f"CASE WHEN {_even(20)} < 1 / (1 + {odds}) THEN 'yes' ELSE 'no' END AS {TARGET}"
        query = f"SELECT * EXCLUDE (i), {churn} FROM (SELECT i, {values} FROM RANGE({rows}) AS t(i))"
        _duck().execute(f"COPY ({query}) TO '{path}'")
    return path


def bare_count(relation: str) -> str:
    keys = ", ".join(f"{_ROUNDED.get(name, name)} AS {name}" for name in COLUMNS)
    sets = ", ".join(f"({name}, {TARGET})" for name in COLUMNS)
    rows = f"SELECT {keys}, {TARGET} FROM {relation}"
    return (
        f"SELECT {', '.join(COLUMNS)}, {TARGET}, COUNT(*) FROM ({rows}) AS s GROUP BY GROUPING SETS ({sets})"
    )


def _data(source: Any, target: str = TARGET, table: str | None = None) -> ig.Dataset:
    kind = "category" if target == TARGET else "number"
    return ig.Dataset.from_table(ig.connect(source, table=table), target, target_type=kind)


def _tree(data: ig.Dataset) -> Any:
    return ig.grow_tree(data, branches="binary", max_leaves=12, cautious=True)


def _judged(fit: Callable[[ig.Dataset], Any], data: ig.Dataset) -> str:
    train, test = ig.hold_out(data)
    return f"AUC {ig.evaluate(fit(train), test).auc:.4f}"


def _lightgbm(path: Path) -> None:
    frame = pq.read_table(
        path, read_dictionary=["contract", "payment", "internet", "region", "product", TARGET]
    )
    rows: pd.DataFrame = frame.to_pandas(date_as_object=False, self_destruct=True)
    rows["joined"] = rows["joined"].astype("int64")
    labelled = lightgbm.Dataset(rows, rows.pop(TARGET) == "yes")
    lightgbm.train({"objective": "binary", "num_leaves": 12, "num_threads": 2, "verbose": -1}, labelled, 1)


# Each starts from the path, so that connecting and sampling count.
JOBS: dict[str, Callable[[Path], Any]] = {
    "Bare count": lambda path: _duck().sql(bare_count(f"'{path}'")).to_arrow_table(),
    "Ranking": lambda path: ig.rank(_data(path)),
    "Tree of 12 leaves": lambda path: _tree(_data(path)),
    "The same for a numeric target": lambda path: _tree(_data(path, "charge")),
    "Hold out, grow and evaluate": lambda path: _judged(_tree, _data(path)),
    "Hold out, boost and evaluate": lambda path: _judged(ig.gradient_boost, _data(path)),
    "LightGBM: load, and one tree of 12 leaves": _lightgbm,
}


def _run(name: str, path: Path) -> tuple[float, str]:
    start, result = time.process_time(), JOBS[name](path)
    return time.process_time() - start, result if isinstance(result, str) else ""


def _warmed(rows: int) -> Path:
    """With the imports done."""
    ig.rank(_data(made(10_000)))
    return made(rows)


def files() -> None:
    """Yardsticks are of processor time, which other work on the machine disturbs least."""
    header("Job, on Parquet of 15 columns", "Rows", "Seconds", "CPU seconds", "Yardsticks", "Peak MB", "")
    for rows, names in (ROWS // 10, list(JOBS)[:3]), (ROWS, list(JOBS)):
        made(rows)
        yardstick = 0.0
        for name in names:
            found = measure(partial(_warmed, rows), partial(_run, name), repeats=1)
            (cpu, remark), yardstick = found.result, yardstick or found.result[0]
            figures = f"{found.seconds:.1f}", f"{cpu:.1f}", f"{cpu / yardstick:.1f}", f"{found.peak_mb:,.0f}"
            row(name, f"{rows:,}", *figures, remark)


def _seconds(job: Callable[[], Any]) -> str:
    start = time.perf_counter()
    job()
    return f"{time.perf_counter() - start:.1f}"


def servers() -> None:
    """Needs what the tests on real servers need, and takes some minutes."""
    from tests.engines import servers

    header("2,000,000 rows in", "Bare count, s", "Ranking, s", "Tree of 12 leaves, s")
    for title, start in ("PostgreSQL", servers.postgres), ("Local Spark", partial(servers.spark, 2)):
        try:
            with start() as server:
                server.load("customers", pq.read_table(made(ROWS // 10)))
                if server.dialect == "postgres":
                    server.run("VACUUM ANALYZE customers")
                server.query(bare_count("customers"))
                data = partial(_data, server.source, table="customers")
                bare = _seconds(partial(server.query, bare_count("customers")))
                row(title, bare, _seconds(lambda: ig.rank(data())), _seconds(lambda: _tree(data())))  # noqa: B023
        except servers.NotInstalled as absent:
            row(title, f"{absent} is not installed", "", "")
