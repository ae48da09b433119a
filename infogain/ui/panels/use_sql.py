"""Put a model to use in a database: its query, and a check of that query."""

from dataclasses import replace
from typing import Any

import streamlit as st

from infogain.analysis.policy import Policy
from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.explain import decision
from infogain.explain.engines import sampled
from infogain.export import predictions
from infogain.export.sql_check import SqlCheck, check_sql
from infogain.models.model import Model
from infogain.models.sql import DIALECTS, size_warning
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.downloads import download_file
from infogain.ui.widgets.view import Choice, Text

_MAX_SHOWN_SQL = 40_000
_DIALECT = Choice("dialect", "Database", "sqlite", DIALECTS)
_SQL_TABLE = Text(
    "sql_table", "Table name", "my_table", help="A dot parts a schema from a table: sales.loans."
)
_STORED = Choice(
    "sql_stored",
    "The table holds",
    "typed",
    {"typed": "Typed columns", "raw": "Raw text"},
    help="Raw text is the file as a plain import leaves it. The query then cleans it as we did.",
)
_QUOTING = Choice(
    "sql_names",
    "Its names are",
    "exact",
    {"exact": "Exactly as here", "folded": "Made without quotes"},
    help="PostgreSQL stores a name that was created without quotes in lower case, and Snowflake in upper.",
)


def sql_panel(policy: Policy, study: Study | None) -> None:
    """Draw the query with its settings. `study` is None for a saved model, which has no table to check on."""
    model = policy.model
    gives = {"prediction": "Prediction only", "scores": "Scores too"}
    wanted = Choice("sql_gives", "It adds", "prediction" if study and study.is_tiny else "scores", gives)
    with layout.toolbar():
        dialect, table = _DIALECT.select(width=150), _SQL_TABLE.field(width=170)
        raw = _STORED.select(width=170) == "raw"
        quoting = _QUOTING.select(width=200) if dialect in ("postgres", "snowflake") else "exact"
        options: dict[str, Any] = {}
        if wanted.select(width=170) == "scores":
            options = {
                "scores": True,
                "event": policy.event,
                "cutoff": None if policy.budget else policy.cutoff,
            }
    try:
        sql = model.to_sql(table, dialect, quoting=quoting, raw=raw, warn=False, **options)
    except InputError as problem:
        text.error(problem)
        return
    if policy.budget and options:
        text.info(decision.budget_in_sql(policy.budget))
    if warning := size_warning(sql, dialect):
        text.warning(warning)
    if study is None or (raw and study.data.engine):
        text.caption("There is no such table here to run it on, so it was not checked.")
    else:
        _report_check(model, study, dialect, raw, options)
    download_file("Download SQL", lambda: sql, "model.sql", "application/sql")
    st.code(sql[:_MAX_SHOWN_SQL], "sql", height=420 if sql.count("\n") > 18 else "content")
    if len(sql) > _MAX_SHOWN_SQL:
        text.caption("This is only the start. The download has all of it.")


def _report_check(model: Model, study: Study, dialect: str, raw: bool, options: dict[str, Any]) -> None:
    def run(_: object) -> SqlCheck:
        texts = predictions.own_texts(study.problem.loaded) if raw else None
        return check_sql(model, study.data.to_memory().source, dialect, texts, **options)

    try:
        check = study.cached("Running the SQL", (model, dialect == "sqlite", raw, *options.values()), run)
    except InputError as problem:
        text.warning(f"The query was not checked. {problem}")
        return
    check = replace(check, is_sample=bool(study.data.engine))
    (text.say if check.agreeing == check.rows else text.warning)(check.sentence)
    text.caption(f"{check.caveat(dialect)} {sampled(study.data.to_memory(), 'The check is')}".strip())
