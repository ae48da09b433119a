"""How well `compare` finds planted changes, beside wise-pizza; its false alarms; and what it costs."""

import logging
import tempfile
import time
import warnings
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

import infogain as ig
from benchmarks.measure import header, row
from tests.change.planted import CASES, UNCHANGED, compared, has_story, story, two_periods, unchanged

TABLES, UNCHANGED_TABLES, PEER_TABLES = 40, 100, 10
_PEER_SEGMENTS = 3


def change() -> None:
    planted()
    print()
    false_alarms()
    print()
    speed()


def _timed(job: Callable[..., Any], *given: Any) -> tuple[Any, float]:
    start = time.process_time()
    return job(*given), time.process_time() - start


def _ours(frame: pd.DataFrame) -> set[frozenset[str]]:
    told = story(compared(frame))
    return {frozenset([name]) for name in told.mix} | told.segments


def _wise_pizza(frame: pd.DataFrame) -> set[frozenset[str]]:
    """The columns of each segment that it names, as a whole or in its separate fits of size and average."""
    from wise_pizza import explain_changes_in_average

    columns = [name for name in frame if name not in ("period", "churn")]
    quarters = {name: pd.qcut(frame[name], 4).astype(str) for name in frame.select_dtypes("number")}
    frame = frame.assign(**quarters, size=1.0, total=(frame["churn"] == "Yes") * 1.0)
    sides = [
        rows.groupby(columns, as_index=False)[["size", "total"]].sum() for _, rows in frame.groupby("period")
    ]
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        whole = explain_changes_in_average(*sides, columns, "total", "size", max_segments=_PEER_SEGMENTS)
        apart = explain_changes_in_average(
            *sides, columns, "total", "size", min_segments=_PEER_SEGMENTS, how="split_fits"
        )
    found = (segment["segment"] for fit in (whole, apart.s1, apart.s2) for segment in fit.segments)
    return {frozenset(segment) for segment in found if set(segment) <= set(columns)}


def planted() -> None:
    tools = {"infogain": (_ours, TABLES)}
    if find_spec("wise_pizza"):
        tools["wise-pizza"] = _wise_pizza, PEER_TABLES
    else:
        print("wise-pizza is not installed: see the `benchmark` extra.\n")
    header(
        "Planted", *(f"{name}: {what}" for name in tools for what in ("all found", "other columns", "time"))
    )
    for name, case in CASES.items():
        wanted = {frozenset([column]) for column in case.mix} | case.segments
        cells = []
        for tool, tables in tools.values():
            told, seconds = zip(
                *(_timed(tool, two_periods(name, seed)) for seed in range(tables)), strict=True
            )
            found = sum(wanted <= own for own in told)
            others = sum(not set().union(*own) <= set().union(*wanted) for own in told)
            cells += [
                f"{found} of {tables}" if wanted else "",
                f"{others} of {tables}",
                f"{sum(seconds) / tables:.2f} s",
            ]
        row(name.capitalize(), *cells)


def false_alarms() -> None:
    header(f"Nothing changed, of {UNCHANGED_TABLES} tables", "Any claim", "A column named")
    for kind, title in UNCHANGED.items():
        found = [unchanged(kind, seed) for seed in range(UNCHANGED_TABLES)]
        row(title, sum(map(has_story, found)), sum(any(part.attributes for part in c.bars) for c in found))


def _in_engine(path: Path) -> object:
    return ig.compare(ig.Dataset.from_table(ig.connect(str(path)), "churn"), "period", "A", "B")


def speed() -> None:
    header("Two periods of 100,000 rows, 20 columns", "In memory", "In DuckDB")
    for name in "nothing", "mix and segment", "offsetting":
        frame = two_periods(name, rows=100_000, columns=20)
        with tempfile.TemporaryDirectory() as folder:
            frame.to_parquet(path := Path(folder, "rows.parquet"))
            row(
                name.capitalize(),
                f"{_timed(compared, frame)[1]:.1f} s",
                f"{_timed(_in_engine, path)[1]:.1f} s",
            )
