"""Use a model on other rows: a file to score, or a table in a database."""

import io
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.analysis.problem import Loaded
from infogain.data.columns import UNSEEN
from infogain.errors import InputError
from infogain.export.tables import with_columns
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.model import Model
from infogain.models.trees.tree import Tree
from infogain.reading import read_table
from infogain.wording import counted, listed, quoted

SQL_CHECK_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Scored:
    frame: pd.DataFrame
    notes: tuple[str, ...]


def score_file(model: Tree | Ensemble, raw: bytes, loaded: Loaded, max_mb: float) -> Scored:
    """Read `raw` with the training table's types, and add predictions and probabilities."""
    types = {name: column.kind for name, column in loaded.profiles.items()}
    shared = {k: v for k, v in loaded.reading.arguments().items() if k in ("decimal", "day_first")}
    table = read_table(io.BytesIO(raw), types=types, max_mb=max_mb, **shared)
    frame, notes = table.frame, list(table.notes)
    columns = [model.data.columns[index] for index in model.used]
    if absent := [quoted(column.name) for column in columns if column.name not in frame]:
        raise InputError(f"The file lacks {listed(absent, 20)}, which the model needs.")
    cells = model.cells_of(frame)
    for index, column in zip(model.used, columns, strict=True):
        if column.kind == "category" and (unseen := cells.columns[index] == UNSEEN).any():
            values = listed([quoted(value) for value in frame[column.name][unseen].unique()])
            rows = counted(int(unseen.sum()), "row")
            notes.append(f"{quoted(column.name)}: {rows} with unseen values: {values}.")
    learners = [model] if isinstance(model, Tree) else [round_.learner for round_ in model.rounds]
    stopped = np.zeros(len(frame), dtype=bool)
    for learner in learners:
        stopped |= np.isin(learner.apply(cells), list(learner.step_at))
    if stopped.any():
        rows = counted(int(stopped.sum()), "row")
        notes.append(f"{rows} stopped at a node that never saw the value.")
    shares = model.shares(cells)
    added: dict[str, object] = {f"P({name})": shares[:, k] for k, name in enumerate(model.data.class_names)}
    return Scored(with_columns(frame, {"prediction": model.predict(frame), **added}), tuple(notes))


def sqlite_agreement(model: Model) -> tuple[int, int]:
    """Run the model's SQL on the table's first rows: how many agree with `predict`, out of how many."""
    frame = model.data.source[[model.data.attributes[index] for index in model.used] or [model.data.target]]
    frame = frame.iloc[:SQL_CHECK_ROWS]
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            frame.to_sql("loaded", database, index=False)
            answers = [row[-1] for row in database.execute(model.to_sql("loaded"))]
    except (sqlite3.Error, pd.errors.DatabaseError, ValueError) as error:
        raise InputError(f"SQLite could not run this SQL: {error}.") from None
    return int((np.array(answers, dtype=object) == model.predict(frame)).sum()), len(frame)
