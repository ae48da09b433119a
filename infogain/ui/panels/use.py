"""Put a model to use: on one row, on a file, or in a database.

In each panel `event` is the index of the estimate that ranks the rows, and a row whose estimate reaches
`cutoff` is acted on. The `study` is None for a model that was loaded without its table.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.record import Reading
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.charts.rounds import vote_steps
from infogain.charts.tree import draw_tree
from infogain.errors import InputError
from infogain.explain import growth, prediction, working
from infogain.explain.engines import sampled
from infogain.explain.rounding import percent
from infogain.export import predictions
from infogain.export.scoring import Scored, read_like, score_table
from infogain.export.spreadsheet import XLSX_MIME, xlsx_objection
from infogain.export.sql_check import SqlCheck, check_sql
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.model import Cells, Model
from infogain.models.sql import DIALECTS, size_warning
from infogain.models.trees.tree import Tree
from infogain.reading import Table
from infogain.ui.panels.example import example
from infogain.ui.panels.gradient import row_waterfall
from infogain.ui.shell import reading_options
from infogain.ui.state import memory, session, upload_buffer
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.downloads import download_file
from infogain.ui.widgets.view import Choice, Text
from infogain.wording import counted, listed, quoted, shortened

_MAX_SHOWN_SQL = 40_000
_NOTES_IN_THE_OPEN = 4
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


def _event_index(model: Model, study: Study | None, event: int | None) -> int:
    if event is not None:
        return event
    return study.event_index if study else model.schema.event_index(None, model.totals)


def _label(model: Model, event: int) -> Any:
    return None if model.schema.is_numeric else model.schema.classes[event]


def row_panel(
    model: Model, study: Study | None, cutoff: float | None = None, event: int | None = None
) -> None:
    index, among = _event_index(model, study, event), None
    answer = st.container()
    try:
        cells = example(model, study)
    except InputError as problem:
        with answer:
            text.error(problem)
        return
    if study:
        among = study.cached("Ranking the rows", (model, index), lambda _: _scores(model, study, index))
    with answer:
        of_interest = study.interest is not None if study else cutoff is not None
        heading, standing = prediction.answer(model, cells, index, cutoff, among, of_interest)
        text.heading(heading)
        text.say(standing)
        text.say(prediction.why(model, cells, index))
    if draw_working := _ROW_WORKING.get(model.kind):
        draw_working(model, cells, index, study.interest if study else index)


def _scores(model: Model, study: Study, event: int) -> np.ndarray:
    return model.estimates(Cells.of(study.data.to_memory()))[:, event].copy()


def _path(tree: Tree, cells: Cells, event: int, interest: int | None) -> None:
    node = tree.nodes[tree.apply(cells)[0]]
    rows = counted(node.n_rows, "training row")
    said = f"The row stops at a node of {rows}. {growth.verdict(node, tree, interest)}"
    if interest is not None and not tree.schema.is_numeric:
        share = node.weights[interest] / node.weights.sum()
        if percent(share) != percent(tree.estimates(cells)[0, interest]):
            said += " The row’s chance differs from that share because it is smoothed."
    text.caption(said)
    figure = draw_tree(tree, focus=node, lit=True, interest=interest)
    chart(figure, "path_drawing", "The tree, with the row's path lit")


def _votes(model: Ensemble, cells: Cells, event: int, interest: int | None) -> None:
    voted = np.array([round_.learner.class_indices(cells)[0] for round_ in model.rounds], dtype=int)
    alphas, names = np.array([round_.alpha for round_ in model.rounds]), model.schema.class_names
    ranked = np.argsort(-np.bincount(voted, alphas, len(names)), kind="stable")[:4].tolist()
    text.working(
        working.weight_sum(f"Votes for {shortened(names[k], 30)}", None, alphas[voted == k]) for k in ranked
    )
    if model.rounds:
        figure = vote_steps(model, voted, int(model.class_indices(cells)[0]))
        chart(figure, "vote", "Each learner's signed alpha, adding up to the prediction")


# By kind of model, what shows how one row got its prediction.
_ROW_WORKING: dict[str, Callable[[Any, Cells, int, int | None], None]] = {
    "tree": _path,
    "boosting": _votes,
    "gradient": lambda model, cells, event, _: row_waterfall(model, cells, event),
}


def _take_file(key: str) -> None:
    if file := st.session_state[key]:
        space = session.workspace()
        space.to_score, space.read_to_score = upload_buffer.source_of(file), Reading()
        st.session_state["to score"] = next(session.visit().serials)


def _choose_reading(option: str, value: Any) -> None:
    space = session.workspace()
    space.read_to_score = replace(space.read_to_score, **{option: value})


def table_to_score(model: Model, source: Source, chosen: Reading, first: Reading | None = None) -> Table:
    content, key = source.content, (source.digest, tuple(model.notations.items()), model.used, chosen, first)
    assert isinstance(content, bytes)
    upload_buffer.hold(source)
    cache = session.visit().cache_for(source)
    table = cache.get("to score", key, lambda: read_like(model, content, chosen, first, session.max_mb()))
    memory.admit(source, *table.frame.shape)
    return table


def scored_table(model: Model, source: Source, table: Table, cutoff: float | None, event: int) -> Scored:
    score = partial(score_table, model, table, event=_label(model, event), cutoff=cutoff, ranked=True)
    return session.visit().cache_for(source).get("scored", (model, table, event, cutoff), score)


def file_panel(
    model: Model, study: Study | None, cutoff: float | None = None, event: int | None = None
) -> None:
    key, space = f"to_score--{st.session_state.get('to score')}", session.workspace()
    label = "A file with the same columns, to add predictions to"
    st.file_uploader(label, key=key, on_change=_take_file, args=(key,))
    if (source := space.to_score) is None:
        text.caption(f"It needs {listed(_needed(model), 12) or 'no particular column'}.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        said = f"Holding {quoted(source.file)}. It stays through any change of settings, until you reload."
        st.caption(text.literal(said), width="content")
        fields.button(f"remove {source.digest}", "Remove it", partial(setattr, space, "to_score", None))
    first = study.analysis.reading if study else None
    scored_panel(model, source, space.read_to_score, cutoff, _event_index(model, study, event), first)


def scored_panel(
    model: Model,
    source: Source,
    chosen: Reading,
    cutoff: float | None,
    event: int,
    first: Reading | None = None,
) -> None:
    table = scored = None
    try:
        with st.spinner("Scoring the file…"):
            table = table_to_score(model, source, chosen, first)
            scored = scored_table(model, source, table, cutoff, event)
        text.heading(_file_summary(scored, source.file, cutoff))
    except InputError as problem:
        text.error(f"{quoted(source.file)} cannot be scored. {problem}")
    except memory.ShortOfMemoryError as problem:
        text.error(f"{quoted(source.file)} was not scored. {problem.of_a_file()}")
        session.workspace().to_score = None  # Its bytes are let go.
        return
    with layout.toolbar():
        if scored:
            _downloads(scored, PurePath(source.file.removesuffix(".gz")).stem)
        if table and len(table.sheets) > 1:
            choose = partial(_choose_reading, "sheet")
            fields.select("score_sheet", "Sheet", table.sheets, table.sheet, choose, width=200)
        with st.popover("How to read it", icon=":material/tune:", key="how to read the file to score"):
            for option in reading_options.OPTIONS:
                value, choose = getattr(chosen, option), partial(_choose_reading, option)
                reading_options.control(f"score_{option}", option, value, choose)
    if scored:
        _notes(scored, model)
        _preview(scored, model)
        text.caption(_in_the_call_list(model, event))


def _in_the_call_list(model: Model, event: int) -> str:
    score = "prediction" if model.schema.is_numeric else f"P({model.schema.class_names[event]})"
    rule = ", and “rule_number” is its “segment”" if model.has_rules else ""
    return f"{quoted(score)} is the call list’s “score”{rule}."


def _file_summary(scored: Scored, file: str, cutoff: float | None) -> str:
    said = f"Scored {counted(len(scored.scores), 'row')} of {quoted(file)}."
    if cutoff is None:
        return said
    return f"{said} At this cut-off, act on {int((scored.scores >= cutoff).sum()):,} of them."


def _downloads(scored: Scored, stem: str) -> None:
    download_file(
        "Download with predictions",
        lambda: predictions.predictions_csv(scored).encode("utf-8-sig"),
        f"{stem}_predictions.csv",
        "text/csv",
        type="primary",
        help="Your own cells, then ours. Only text that would run as a formula gets an apostrophe before it.",
    )
    columns = predictions.own_cells(scored.table).shape[1] + scored.added.shape[1]
    objection = xlsx_objection(len(scored.scores), columns)
    make, looks = partial(predictions.predictions_xlsx, scored), {"help": objection or None}
    download_file("As Excel", make, f"{stem}_predictions.xlsx", XLSX_MIME, disabled=bool(objection), **looks)


def _needed(model: Model) -> list[str]:
    return list(dict.fromkeys(quoted(model.schema.fields[index].source) for index in model.used))


def _notes(scored: Scored, model: Model) -> None:
    """List the notes on reading the file, starting with those on columns that the model uses."""
    needed = _needed(model)
    notes = sorted(scored.notes, key=lambda note: not any(name in note for name in needed))
    if scored.unseen_values.unusable:
        text.warning(notes.pop(0))
    if notes:
        text.bullets(notes[:_NOTES_IN_THE_OPEN])
    if rest := notes[_NOTES_IN_THE_OPEN:]:
        with st.expander(counted(len(rest), "more note")):
            text.bullets(rest)


def _preview(scored: Scored, model: Model) -> None:
    shares = scored.added.columns[1 : 1 + len(model.schema.classes)]
    formats = dict.fromkeys(shares, "percent")
    layout.table(pd.concat([scored.added, scored.table.frame], axis=1), formats)


def sql_panel(
    model: Model, study: Study | None, cutoff: float | None = None, event: int | None = None
) -> None:
    gives = {"prediction": "Prediction only", "scores": "Scores too"}
    wanted = Choice("sql_gives", "It adds", "prediction" if study and study.is_tiny else "scores", gives)
    with layout.toolbar():
        dialect, table = _DIALECT.select(width=150), _SQL_TABLE.field(width=170)
        raw = _STORED.select(width=170) == "raw"
        quoting = _QUOTING.select(width=200) if dialect in ("postgres", "snowflake") else "exact"
        options: dict[str, Any] = {}
        if wanted.select(width=170) == "scores":
            label = _label(model, _event_index(model, study, event))
            options = {"scores": True, "event": label, "cutoff": cutoff}
    try:
        sql = model.to_sql(table, dialect, quoting=quoting, raw=raw, warn=False, **options)
    except InputError as problem:
        text.error(problem)
        return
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
