"""How often allowing for columns is fooled by copies and noise, and what `drivers` costs."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import infogain as ig
from benchmarks.measure import header, row
from tests.ranking.confounded import DRIVERS, TARGETS, copies, copy_adds, dataset, picks

TABLES, ROWS = 100, 200_000


def adjusting(tables: int = TABLES) -> None:
    header(
        f"Target, of {tables} tables",
        "A number’s copy adds",
        "A category’s copy adds",
        "Exactly the three drivers",
        "Noise gets a driver",
    )
    cases = [(target, target, {}) for target in TARGETS]
    for title, target, options in [*cases, ("two classes, weighted", "two classes", {"weight": "w"})]:
        counts = [0, 0, 0, 0]
        for seed in range(tables):
            data = dataset(copies(seed, target), target, **options)
            noise = dataset(copies(seed, target, strength=0), target, **options)
            found = (
                copy_adds(data, "ab"[seed % 2]),
                copy_adds(data, "c"),
                picks(data) == DRIVERS,
                picks(noise),
            )
            counts = [count + bool(each) for count, each in zip(counts, found, strict=True)]
        row(title.capitalize(), *map(str, counts))
    print()
    speed()


def _seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def _planted(target: str) -> ig.Dataset:
    return dataset(copies(0, target, rows=ROWS, columns=20), target)


def _equal_drivers(count: int) -> ig.Dataset:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {f"x{at}": random.integers(-2, 3, ROWS) if at % 2 else random.normal(size=ROWS) for at in range(20)}
    )
    return dataset(frame.assign(y=frame.iloc[:, :count].sum(axis=1) / 2 + random.logistic(size=ROWS) > 0))


def speed() -> None:
    header("200,000 rows by 20 columns", "`rank`", "`drivers`", "Ratio")
    tables = {
        f"{target.capitalize()}, 3 drivers": partial(_planted, target)
        for target in ("two classes", "three classes", "amount")
    }
    tables |= {f"Two classes, {n} equal drivers": partial(_equal_drivers, n) for n in (8, 20)}
    for title, made in tables.items():
        data = made()
        alone, picking = (
            min(_seconds(partial(job, data)) for _ in range(3)) for job in (ig.rank, ig.drivers)
        )
        row(title, f"{alone:.2f} s", f"{picking:.2f} s", f"{picking / alone:.1f}")
