"""How fast exported SQL runs as classes grow, and how fast a file is scored and written."""

import io
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import infogain as ig
from benchmarks.measure import header, measure, row
from infogain.analysis.record import Reading
from infogain.export.predictions import predictions_csv, predictions_xlsx
from infogain.export.scoring import read_like, score_table
from infogain.export.sql_check import run_query

_ROWS = 10_000


def many_classes(classes: int) -> tuple[pd.DataFrame, ig.Dataset]:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(_ROWS, 6)).round(3), columns=list("abcdef"))
    frame["y"] = pd.qcut(frame.sum(axis=1), classes, labels=False)
    return frame, ig.Dataset.from_frame(frame[:3000], "y")


def _prepare(classes: int, engine: str, scores: bool) -> tuple[str, pd.DataFrame, str, np.ndarray]:
    frame, data = many_classes(classes)
    model = ig.boost(data, 100, 2, branches="binary")
    run_query("SELECT 1", frame[:1], engine)
    return model.to_sql("loaded", engine, scores=scores), frame, engine, model.predict(frame)


def _query(given: tuple[str, pd.DataFrame, str, np.ndarray]) -> tuple[int, int]:
    sql, frame, engine, expected = given
    return len(sql), int((run_query(sql, frame, engine)["prediction"] == expected).sum())


def sql() -> None:
    print(f"AdaBoost, 100 rounds of depth 2, on {_ROWS:,} rows.\n")
    header("Classes", "Database", "Adds", "Query kB", "Seconds", "Added MB", "Rows that agree")
    for classes, scores in (3, False), (10, False), (100, False), (100, True):
        for engine in "sqlite", "duckdb":
            found = measure(partial(_prepare, classes, engine, scores), _query, repeats=1)
            size, agreeing = found.result
            adds = "Probabilities" if scores else "Prediction"
            row(classes, engine, adds, size // 1000, f"{found.seconds:.2f}", round(found.added_mb), agreeing)


def _timed(job: Callable[..., object], *given: object, **options: object) -> tuple[str, object]:
    start = time.perf_counter()
    result = job(*given, **options)
    return f"{time.perf_counter() - start:.2f}", result


def scoring() -> None:
    table = ig.read_table("data/adult.csv.gz")
    data = ig.Dataset.from_table(table, table.frame.columns[-1])
    models = {
        "Tree, 12 leaves": ig.grow_tree(data, branches="binary", max_leaves=12),
        "AdaBoost, 100 rounds": ig.boost(data, 100, branches="binary"),
        "Gradient boosting": ig.gradient_boost(data),
    }
    file = io.BytesIO()
    pd.concat([table.frame] * 4).to_csv(file, index=False)
    print(f"Seconds for {4 * len(table.frame):,} rows of Adult; the workbook has a quarter of them.\n")
    header("Model", "Read", "Score", "With reasons", "Write CSV", "Write .xlsx")
    for name, model in models.items():
        reading, new = _timed(read_like, model, file.getvalue(), Reading())
        plain, _ = _timed(score_table, model, new, reasons=False, ranked=True)
        worded, scored = _timed(score_table, model, new, ranked=True)
        quarter = score_table(model, ig.read_table("data/adult.csv.gz", like=model, keep_original=True))
        row(
            name,
            reading,
            plain,
            worded,
            _timed(predictions_csv, scored)[0],
            _timed(predictions_xlsx, quarter)[0],
        )
