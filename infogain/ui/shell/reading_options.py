"""Let the reading of a file be corrected: its sheet, its encoding, its separator and so on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from infogain.data.kinds import KINDS
from infogain.data.survey.forms import notes_on
from infogain.errors import InputError
from infogain.reading import Table, preview
from infogain.reading.notes import without_advice
from infogain.ui.shell import codes
from infogain.ui.state import saved_models, session
from infogain.ui.state.session import OpenRequest
from infogain.ui.widgets import controls, fields, text
from infogain.ui.widgets.reading import OPTIONS, control
from infogain.wording import quoted, shortened

_SHOWN = 2  # Of the doubts that one control settles.


def _shown_reading() -> OpenRequest | None:
    """The reading that the controls show: one that failed, or that of the file behind the table in use."""
    visit = session.visit()
    if saved_models.is_saved((visit.request or session.workspace()).source):
        return None
    if visit.request:
        return visit.request if visit.request.error and visit.request.source.content else None
    key = session.workspace().original or visit.table
    space = session.own_tables().get(key)
    if space is None or not isinstance(space.source.content, bytes):
        return None
    if space.source.engine and not session.read(space).table.notations:  # Its columns have their own types.
        return None
    return OpenRequest(space.source, space.analysis, key)


def _choose(option: str, value: object) -> None:
    if shown := _shown_reading():
        analysis = shown.analysis.changed(f"reading.{option}", value)
        if option == "sheet" and shown.table:
            space = session.workspace(shown.table)
            space.other_sheets[session.read(space).table.sheet] = space.analysis
            analysis = space.other_sheets.get(str(value), space.defaults).changed("reading.sheet", value)
        session.visit().request = replace(shown, analysis=analysis, error="")


def _control(option: str, shown: OpenRequest) -> None:
    value = getattr(shown.analysis.reading, option)
    control(f"read_{option}", option, value, partial(_choose, option))
    if option == "encoding" and isinstance(shown.source.content, bytes) and value:
        with suppress(InputError):  # The reading has failed too, and says why.
            st.code(preview(shown.source.content, value), None)


def sheet_and_doubts() -> set[str]:
    """Draw the sheet picker, and each doubt about the reading above its control. Gives the options drawn."""
    if (shown := _shown_reading()) is None:
        return set()
    sheets, sheet = shown.sheets, shown.analysis.reading.sheet
    doubts: dict[str, list[str]] = {}
    if shown.table:
        table = session.read(session.workspace(shown.table)).table
        sheets, sheet = table.sheets, sheet or table.sheet
    if shown.error:
        doubts = {option: [] for option in ("encoding", "separator") if option in shown.error.lower()}
    elif shown.table == session.visit().table:
        for option, sentence in table.doubts:
            if sentence not in notes_on(table.forms):  # Those stand beside their controls, under Columns.
                doubts.setdefault(option, []).append(sentence)
    if shown.analysis.reading.encoding:  # Its preview is how the user tells that it is the right one.
        doubts.setdefault("encoding", [])
    elif not shown.error:  # Most files that are not Unicode are read rightly, so this is no alarm.
        for sentence in doubts.pop("encoding", []):
            text.caption(f"{without_advice(sentence)} Wrong letters? See “How to read it”.")

    _warn(doubts.pop("sheet", []))
    if len(sheets) > 1:
        fields.select("read_sheet", "Sheet", sheets, sheet, partial(_choose, "sheet"))
    if doubts.pop("codes", None) and not shown.source.engine:
        codes.offer(table, shown.analysis.reading.codes, partial(_choose, "codes"))
    for sentence in doubts.pop("types", [])[:_SHOWN]:
        _warn([sentence])
        _type_controls(table, sentence)
    for option, sentences in doubts.items():
        _warn(sentences, text.caption if option == "merge_spellings" else text.warning)
        if option == "fill_down":
            with st.container(horizontal=True):
                fields.button("fill down", "Fill them down", partial(_choose, option, True), type="primary")
                fields.button("leave blank", "Leave them", partial(_choose, option, False), type="tertiary")
        else:
            _control(option, shown)
    return set(doubts) - {"fill_down"}


def _warn(sentences: list[str], draw: Callable[[str], object] = text.warning) -> None:
    """Draw the first few doubts. Their control follows, so it stands for their advice."""
    if sentences:
        more = f" The notes on the Data page have {len(sentences) - _SHOWN} more." * (len(sentences) > _SHOWN)
        draw(" ".join(map(without_advice, sentences[:_SHOWN])) + more)


def _type_controls(table: Table, sentence: str) -> None:
    """Draw the type of each column that a doubt begins by naming."""
    named = sentence.partition(": “")[0]
    for name in [name for name in table.notations if quoted(name) in named][:_SHOWN]:
        label, choose = text.literal(f"Type of {shortened(name, 24)}"), partial(controls.TYPES.put, name)
        fields.select(f"read type {name} {sentence}", label, KINDS, table.notations[name].kind, choose)


def other_options(drawn: set[str]) -> None:
    """Draw the options that are not yet `drawn`, in a popover."""
    shown = _shown_reading()
    if shown and (shown.error or shown.table == session.visit().table):
        with st.popover("How to read it", width="stretch", key="how to read it"):
            for option in OPTIONS:
                if option not in drawn:
                    _control(option, shown)
            if not (shown.error or shown.source.engine):
                if "merge_spellings" not in drawn:
                    _control("merge_spellings", shown)
                table = session.read(session.workspace()).table
                codes.by_hand(table, shown.analysis.reading.codes, partial(_choose, "codes"))
