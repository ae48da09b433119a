"""The whole table by a model's score, rows without an outcome too: their number, and the first of them."""

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.engines.dataset import EngineDataset
from infogain.engines.scoring import score_column, score_key, scored
from infogain.engines.table import SAMPLE_ROWS
from infogain.evaluation.gains import Ranked
from infogain.models.model import Model
from infogain.models.trees.tree import Tree


def _everyone(data: EngineDataset, model: Model) -> tuple[str, str]:
    """The scored rows, and how many each stands for."""
    table = data.rows.table
    count = table.engine.as_real(table.column(data.schema.count).sql) if data.schema.count else "1"
    return f"SELECT * FROM ({scored(table, table.rows, model)}) AS s WHERE {count} > 0", count


def _rows_by(data: EngineDataset, model: Model, key: str) -> tuple[np.ndarray, np.ndarray]:
    engine, (rows, count) = data.rows.engine, _everyone(data, model)
    keyed = f"SELECT {engine.as_real(key)} AS k, {count} AS n FROM ({rows}) AS s"
    found = engine.fetch(f"SELECT k, {engine.as_real('SUM(n)')} AS n FROM ({keyed}) AS s GROUP BY k")
    return found["k"].to_numpy(), found["n"].to_numpy().astype(np.int64)


def counted_by_score(data: EngineDataset, model: Model, index: int) -> Ranked:
    table = data.rows.table
    scores, rows = _rows_by(data, model, score_key(table, model, index, table.n_rows <= SAMPLE_ROWS).sql)
    return Ranked.of(scores, np.zeros(len(rows), dtype=float if data.schema.is_numeric else bool), rows)


def counted_by_rule(data: EngineDataset, tree: Tree) -> np.ndarray:
    numbers, rows = _rows_by(data, tree, "rule_number")
    return np.bincount(numbers.astype(int) - 1, rows, len(tree.all_rules()))


def first_rows(
    data: EngineDataset, model: Model, index: int, most: int, cutoff: float = -np.inf, rule: int = 0
) -> tuple[pd.DataFrame, np.ndarray]:
    """The table's rows that reach `cutoff`, or meet a tree's `rule`, best first; and their scores."""
    table, engine, score = data.rows.table, data.rows.engine, score_column(model, index)
    if rule:
        test = f"rule_number = {rule}"
    else:
        test = f"{score} >= {engine.real(cutoff)}" if np.isfinite(cutoff) else f"1 = {int(cutoff < 0)}"
    columns = table.columns.values()
    asked = ", ".join(f"{column.sql} AS v{at}" for at, column in enumerate(columns))
    found = engine.fetch(
        f"SELECT {asked}, {engine.as_real(score)} AS score FROM ({_everyone(data, model)[0]}) AS s "
        f"WHERE {test} ORDER BY score DESC, r LIMIT {most}"
    )
    frame = pd.DataFrame({column.name: column.series(found[at]) for at, column in enumerate(columns)})
    return frame, found["score"].cast(pa.float64()).to_numpy()
