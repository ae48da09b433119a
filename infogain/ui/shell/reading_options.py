"""Let the reading of a file be corrected: its sheet, its encoding, its separator and so on."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from infogain.analysis.problem import load
from infogain.errors import InputError
from infogain.reading import ENCODINGS, Table, preview
from infogain.reading.notes import fact_of
from infogain.ui.state import saved_models, session
from infogain.ui.state.session import Attempt, Workspace
from infogain.ui.widgets import fields, text

_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "encoding": ("Encoding", {codec: language for language, codec in ENCODINGS.items()}),
    "separator": (
        "Separator",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space", ":": "Colon"},
    ),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "day_first": ("Day and month", {True: "Day first: 31/01", False: "Month first: 01/31"}),
}
OPTIONS = (*_CHOICES, "header_row")


def _table_of(space: Workspace) -> Table:
    cache = session.visit().cache_for(space.source)
    return load(space.source, space.analysis.reading, cache, session.max_mb()).table


def _subject() -> Attempt | None:
    """The reading that the controls show: one that failed, or that of the file behind the table in use."""
    visit = session.visit()
    if saved_models.is_saved((visit.attempt or session.workspace()).source):
        return None
    if visit.attempt:
        return visit.attempt if visit.attempt.error and visit.attempt.source.content else None
    key = session.workspace().original or visit.table
    space = session.own_tables().get(key)
    if space is None or not isinstance(space.source.content, bytes):
        return None
    if space.source.engine and not _table_of(space).notations:  # Its columns have types of their own.
        return None
    return Attempt(space.source, space.analysis, key)


def _choose(option: str, value: object) -> None:
    if subject := _subject():
        analysis = subject.analysis.changed(f"reading.{option}", value)
        if option == "sheet" and subject.table:
            space = session.workspace(subject.table)
            space.other_sheets[_table_of(space).sheet] = space.analysis
            analysis = space.other_sheets.get(str(value), space.defaults).changed("reading.sheet", value)
        session.visit().attempt = replace(subject, analysis=analysis, error="")


def control(name: str, option: str, value: Any, report: fields.Report) -> None:
    """The field for one of the `OPTIONS` of any file."""
    if option == "header_row":
        looks: dict[str, Any] = {"unset": "Automatic", "help": "0 means no header."}
        fields.number(name, "Header row", 0, 10_000, value, report, **looks)
        return
    label, titles = _CHOICES[option]
    fields.select(name, label, {None: "Automatic", **titles}, value, report)


def _control(option: str, subject: Attempt) -> None:
    value = getattr(subject.analysis.reading, option)
    control(f"read_{option}", option, value, partial(_choose, option))
    if option == "encoding" and isinstance(subject.source.content, bytes) and value:
        with suppress(InputError):  # The reading has failed too, and says why.
            st.code(preview(subject.source.content, value), None)


def sheet_and_doubts() -> set[str]:
    """What needs a look stands in the open, each doubt above its control. Gives the options drawn."""
    if (subject := _subject()) is None:
        return set()
    sheets, sheet = subject.sheets, subject.analysis.reading.sheet
    doubts: dict[str, list[str]] = {}
    if subject.table:
        table = _table_of(session.workspace(subject.table))
        sheets, sheet = table.sheets, sheet or table.sheet
    if subject.error:
        doubts = {option: [] for option in ("encoding", "separator") if option in subject.error.lower()}
    elif subject.table == session.visit().table:
        for option, sentence in table.doubts:
            doubts.setdefault(option, []).append(sentence)
    if subject.analysis.reading.encoding:  # Its preview is how the user tells that it is the right one.
        doubts.setdefault("encoding", [])
    elif not subject.error:  # Most files that are not Unicode are read rightly, so this is no alarm.
        for sentence in doubts.pop("encoding", []):
            text.caption(f"{fact_of(sentence)} Wrong letters? See “How to read it”.")

    for sentence in doubts.pop("sheet", []):
        text.warning(sentence)
    if len(sheets) > 1:
        fields.select("read_sheet", "Sheet", sheets, sheet, partial(_choose, "sheet"))
    for option, sentences in doubts.items():
        for sentence in sentences:
            text.warning(sentence)
        if option in OPTIONS:
            _control(option, subject)
    return set(doubts)


def other_options(drawn: set[str]) -> None:
    subject = _subject()
    if subject and (subject.error or subject.table == session.visit().table):
        with st.popover("How to read it", width="stretch", key="how to read it"):
            for option in OPTIONS:
                if option not in drawn:
                    _control(option, subject)
