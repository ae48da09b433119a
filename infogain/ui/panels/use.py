"""Put a model to use: on one example, on a file, or in a database."""

from functools import partial
from operator import setitem

import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.study import Study
from infogain.data.columns import Column, value_text
from infogain.errors import InputError
from infogain.export.scoring import score_file, sqlite_agreement
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.model import Cells, Model
from infogain.models.sql import DIALECTS
from infogain.models.trees.tree import Tree
from infogain.ui import fields, session, text, widgets
from infogain.ui.options import Choice, Number, Text
from infogain.wording import MISSING, counted, label_text, quoted

_MAX_OPTIONS = 500
_MAX_SHOWN_SQL = 40_000
_DIALECT = Choice("dialect", "Database", "sqlite", DIALECTS)
_SQL_TABLE = Text(
    "sql_table", "Table name", "my_table", help="A dot parts a schema from a table: sales.loans."
)


def _field(column: Column, row: int, entered: dict[str, str]) -> str | None:
    """`entered` has what the user put in place of the row's own values."""
    name, label, enter = (
        f"example {column.name}",
        text.literal(column.name),
        partial(setitem, entered, column.name),
    )
    if column.kind != "category":
        cell = column.cells[row]
        typed = entered.get(column.name, "" if np.isnan(cell) else value_text(cell, column.kind))
        fields.text(name, label, typed, enter, placeholder=MISSING)
        return typed.strip() or None
    chosen = entered.get(column.name, label_text(column.level(column.codes[row])))
    options = [*map(label_text, column.levels[:_MAX_OPTIONS]), chosen, MISSING]
    fields.select(name, label, options, chosen, enter, accept_new_options=True)
    return None if chosen == MISSING and MISSING not in column.levels else chosen


def example(model: Model, study: Study) -> Cells:
    """A form with the model's attributes, filled in from a row of the table."""
    data = study.data
    number = Number(
        "row", "Start from row", 1, 1, len(data), help="Then change any value, or type a new one."
    )
    with widgets.toolbar():
        row = number.field(width=160) - 1
        name = study.problem.row_names(data, np.array([row]))[0]
        text.caption(f"{name} is really {quoted(data.classes[data.y[row]])}.")
    space = session.workspace()
    if space.example_of != (study.problem.key, row):
        space.example_of, space.example = (study.problem.key, row), {}
    with st.grid(4, min_column_width=170):
        values = {data.attributes[i]: [_field(data.columns[i], row, space.example)] for i in model.used}
    return model.cells_of(pd.DataFrame(values, index=[0]))


def _keep_file() -> None:
    file = st.session_state["to_score"]
    session.workspace().to_score = file and (file.name, file.getvalue())


def score_file_panel(model: Tree | Ensemble, study: Study) -> None:
    st.file_uploader(
        "A file with the same columns, to add predictions to", key="to_score", on_change=_keep_file
    )
    if not (kept := session.workspace().to_score):
        return
    name, raw = kept
    # An upload's results stay out of the cache that visitors share.
    scored = session.visit().cache.get(
        "scored", (model, raw), lambda: score_file(model, raw, study.problem.loaded, session.max_mb())
    )
    text.say(f"Scored {counted(len(scored.frame), 'row')} of {quoted(name)}.")
    text.bullets(scored.notes)
    widgets.download("Download with predictions", lambda: scored.frame, "predictions.csv")
    ours = 1 + len(study.data.classes)
    widgets.table(scored.frame.iloc[:, np.roll(np.arange(scored.frame.shape[1]), ours)])


def sql_panel(model: Model, study: Study) -> None:
    with widgets.toolbar():
        dialect, table = _DIALECT.select(width=200), _SQL_TABLE.field(width=240)
        sql = model.to_sql(table, dialect)
        widgets.download_file("Download SQL", lambda: sql, "model.sql", "text/plain")
    try:
        agreeing, rows = study.remember("Running the SQL", model, lambda _: sqlite_agreement(model))
        which = "the loaded table" if rows == len(study.data.source) else "the loaded table’s first rows"
        text.say(
            f"Run in SQLite on {which}, it agrees with the model on {agreeing:,} of {counted(rows, 'row')}."
        )
    except InputError as problem:
        text.error(problem)
    st.code(sql[:_MAX_SHOWN_SQL], "sql", height=420 if sql.count("\n") > 18 else "content")
    if len(sql) > _MAX_SHOWN_SQL:
        text.caption("This is only the start. The download has all of it.")
