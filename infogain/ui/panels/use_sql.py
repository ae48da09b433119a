"""Put a model to use in a database: its query, and a check of that query."""

from dataclasses import replace
from typing import Any

import streamlit as st

from infogain.analysis.policy import Policy
from infogain.analysis.samples import SAMPLES
from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.explain import decision
from infogain.explain.engines import sampled
from infogain.export.sql_check import SqlCheck, check_sql, imported_rows
from infogain.models.model import RANGE_LEVEL, Model
from infogain.models.sql import DIALECTS, size_warning
from infogain.ui.state import session
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.downloads import download_file
from infogain.ui.widgets.view import Choice, Text

_MAX_COLOURED_SQL, _MAX_SHOWN_SQL = 40_000, 2_000_000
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
        raw = replace(_STORED, default=_usual_form(model, study, dialect)).select(width=170) == "raw"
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
        advice = "" if raw else " For a text file as it was imported, choose “Raw text”."
        text.caption(f"There is no such table here to run it on, so it was not checked.{advice}")
    else:
        _report_check(model, study, dialect, raw, options)
    if not model.why_no_range(RANGE_LEVEL):
        text.caption("The query gives each amount without its range. A scored file has both.")
    download_file("Download SQL", lambda: sql, "model.sql", "application/sql")
    if len(sql) > _MAX_SHOWN_SQL:  # A part of it would be copied as if it were the whole.
        text.caption("The query is too long to show. The download has all of it.")
        return
    language = "sql" if len(sql) <= _MAX_COLOURED_SQL else None
    st.code(sql, language, height=420 if sql.count("\n") > 18 else "content")


def _is_text_file(study: Study | None) -> bool:
    return study is not None and study.problem.loaded.table.separator is not None


def _usual_form(model: Model, study: Study | None, dialect: str) -> str:
    """The form that is right for an uploaded file, imported. A tiny one gets the shorter if it can."""
    is_sample = session.visit().table in SAMPLES  # Released links to those show the typed form.
    if study is None or is_sample or not _is_text_file(study):
        return "typed"
    try:
        if study.is_tiny and _fits_an_import(model, study, dialect):
            return "typed"
        study.cached("Writing the SQL", (model,), lambda _: bool(model.to_sql("t", raw=True, warn=False)))
    except InputError:  # Its text cannot be read in SQL.
        return "typed"
    return "raw"


def _checked(model: Model, study: Study, dialect: str, imported: bool, **options: Any) -> SqlCheck:
    def run(_: object) -> SqlCheck:
        texts = imported_rows(study.problem.loaded) if imported else None
        return check_sql(model, study.data.to_memory().source, dialect, texts, **options)

    return study.cached("Running the SQL", (model, dialect == "sqlite", imported, *options.items()), run)


def _fits_an_import(model: Model, study: Study, dialect: str) -> bool:
    """Whether the form for typed columns is right for the untouched file too."""
    try:
        check = _checked(model, study, dialect, True, raw=False, scores=True)
    except InputError:
        return False
    return check.agreeing == check.total


def _report_check(model: Model, study: Study, dialect: str, raw: bool, options: dict[str, Any]) -> None:
    is_file = _is_text_file(study)
    imported = raw or (is_file and _fits_an_import(model, study, dialect))
    try:
        check = _checked(model, study, dialect, imported, raw=raw, **options)
    except InputError as problem:
        text.warning(f"The query was not checked. {problem}")
        return
    check = replace(check, is_sample=bool(study.data.engine))
    (text.say if check.agreeing == check.rows else text.warning)(check.sentence)
    if is_file and not imported:
        text.warning("Do not run it on a plain import of this file, whose columns are not typed like that.")
    elif is_file and (first := study.problem.loaded.table.row_numbers[0]) != 2:
        text.warning(f"The file’s rows begin on line {first}. Import them under one line of names.")
    text.caption(f"{check.caveat(dialect)} {sampled(study.data.to_memory(), 'The check is')}".strip())
