"""How often the ranking takes noise for a driver, or puts a proxy above one."""

import statistics
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import infogain as ig
from benchmarks.measure import header, row
from infogain.ranking.order import trusted
from tests.ranking.planted import CLASSES, SIZES, reversals

TABLES, ROWS = 200, 500
_Draw = Callable[[np.random.Generator], np.ndarray]
_COLUMNS: list[_Draw] = [
    lambda random: random.normal(size=ROWS),
    lambda random: random.choice(list("abc"), ROWS),
    lambda random: random.integers(0, 5, ROWS),
    lambda random: random.integers(0, 60, ROWS).astype(str),
    lambda random: np.where(random.random(ROWS) < 0.2, np.nan, random.random(ROWS)),
]
_TARGETS: dict[str, tuple[_Draw, dict[str, Any]]] = {
    "Two even classes": (lambda random: random.integers(0, 2, ROWS), {}),
    "An event in 3% of the rows": (lambda random: random.random(ROWS) < 0.03, {}),
    "Two classes, uneven weights": (lambda random: random.integers(0, 2, ROWS), {"weight": "w"}),
    "An ordinary number": (lambda random: random.normal(size=ROWS), {"target_type": "number"}),
    "A long-tailed number": (lambda random: random.lognormal(0, 1.5, ROWS), {"target_type": "number"}),
}


def _passes(seed: int, target: _Draw, options: dict[str, Any]) -> bool:
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({f"x{i}": _COLUMNS[i % len(_COLUMNS)](random) for i in range(20)})
    whole = frame.assign(y=target(random), w=random.lognormal(size=ROWS))
    return not trusted(ig.rank(ig.Dataset.from_frame(whole, "y", list(frame), **options))).empty


def false_drivers() -> None:
    header(
        f"Target beside 20 columns of noise, {ROWS} rows", f"Of {TABLES} tables, with a column that passes"
    )
    for title, (target, options) in _TARGETS.items():
        row(title, f"{statistics.mean(_passes(seed, target, options) for seed in range(TABLES)):.1%}")
    print()
    _reversed_orders()


def _reversed_orders() -> None:
    header("Rows", *(f"Proxy above its driver: {f'{n} classes' if n else 'an amount'}" for n in CLASSES))
    for size in SIZES:
        tables = 150 if size[0] < 10_000 else 15
        row(f"{size[0]:,}", *(f"{sum(reversals(size, classes, tables))} of {tables}" for classes in CLASSES))
