"""Put a model to use on a file, and download that with its predictions."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from infogain.analysis.policy import Policy
from infogain.analysis.record import Reading
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.explain import decision
from infogain.explain.prediction import average_score
from infogain.export import predictions
from infogain.export.scoring import Scored, read_like, score_whole
from infogain.export.spreadsheet import XLSX_MIME
from infogain.models.model import Model
from infogain.reading import Table
from infogain.ui.state import memory, session, upload_buffer
from infogain.ui.widgets import fields, layout, reading, text
from infogain.ui.widgets.downloads import download_large_file
from infogain.wording import counted, listed, quoted

_NOTES_IN_THE_OPEN = 4


def _take_file(key: str) -> None:
    if file := st.session_state[key]:
        space = session.workspace()
        space.to_score, space.read_to_score = upload_buffer.source_of(file), Reading()
        st.session_state["to score"] = next(session.visit().serials)


def _choose_reading(option: str, value: Any) -> None:
    space = session.workspace()
    space.read_to_score = replace(space.read_to_score, **{option: value})


def table_to_score(model: Model, source: Source, chosen: Reading, first: Reading | None = None) -> Table:
    fields_used = tuple(model.schema.fields[index] for index in model.used)
    content, key = source.content, (source.digest, tuple(model.notations.items()), fields_used, chosen, first)
    assert isinstance(content, bytes)
    upload_buffer.hold(source)
    cache = session.visit().cache_for(source)
    table = cache.get("to score", key, lambda: read_like(model, content, chosen, first, session.max_mb()))
    memory.admit(source, *table.frame.shape)
    return table


def scored_table(policy: Policy, source: Source, table: Table) -> Scored:
    score = partial(score_whole, policy, table)
    return session.visit().cache_for(source).get("scored", (policy, table), score)


def file_panel(policy: Policy, study: Study) -> None:
    key, space = f"to_score--{st.session_state.get('to score')}", session.workspace()
    label = "A file with the same columns, to add predictions to"
    st.file_uploader(label, key=key, on_change=_take_file, args=(key,))
    if (source := space.to_score) is None:
        text.caption(f"It needs {listed(_needed(policy.model), 12) or 'no particular column'}.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        said = f"Holding {quoted(source.file)}. It stays through any change of settings, until you reload."
        st.caption(text.literal(said), width="content")
        fields.button(f"remove {source.digest}", "Remove it", partial(setattr, space, "to_score", None))
    scored_panel(policy, source, space.read_to_score, study.analysis.reading)


def scored_panel(policy: Policy, source: Source, chosen: Reading, first: Reading | None = None) -> None:
    """Score a file, read as `chosen` or else as the `first` one was, and draw the result."""
    model = policy.model
    table = scored = None
    try:
        with st.spinner("Scoring the file…"):
            table = table_to_score(model, source, chosen, first)
            scored = scored_table(policy, source, table)
        text.heading(_file_summary(scored, source.file, policy))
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
            for option in reading.OPTIONS:
                value, choose = getattr(chosen, option), partial(_choose_reading, option)
                reading.control(f"score_{option}", option, value, choose)
    if scored:
        _notes(scored, model)
        _preview(scored, model)
        text.say("The download holds all of the file’s own columns too, any names and free text included.")
        text.caption(_in_the_call_list(model, policy.event_index))


def _in_the_call_list(model: Model, event: int) -> str:
    score = "prediction" if model.schema.is_numeric else f"P({model.schema.class_names[event]})"
    rule = ", and “rule_number” is its “segment”" if model.has_rules else ""
    return f"{quoted(score)} is the call list’s “score”{rule}."


def _file_summary(scored: Scored, file: str, policy: Policy) -> str:
    said = f"Scored {counted(len(scored.scores), 'row')} of {quoted(file)}."
    said = f"{said} {average_score(policy, float(scored.scores.sum()), len(scored.scores))}".strip()
    if policy.budget is not None:
        tie = f" {decision.tie(scored.tie)}" if scored.tie else ""
        return f"{said} Within the budget, act on {scored.acted_on:,} of them.{tie}"
    return said if policy.cutoff is None else f"{said} At this cut-off, act on {scored.acted_on:,} of them."


def _downloads(scored: Scored, stem: str) -> None:
    download_large_file(
        "Download with predictions",
        partial(predictions.predictions_csv_bytes, scored),
        f"{stem}_predictions.csv",
        "text/csv",
        type="primary",
        help="Your own cells, then ours. Only text that would run as a formula gets an apostrophe before it.",
    )
    make, file = partial(predictions.predictions_xlsx, scored), f"{stem}_predictions.xlsx"
    objection = predictions.excel_objection(scored)
    download_large_file("As Excel", make, file, XLSX_MIME, disabled=bool(objection), help=objection or None)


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
