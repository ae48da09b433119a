"""The Data page's rows: shown, edited, typed from nothing or pasted."""

import streamlit as st

from infogain.analysis import editing
from infogain.analysis.editing import Rows
from infogain.analysis.problem import Loaded
from infogain.analysis.record import Analysis
from infogain.analysis.sources import Source
from infogain.errors import InputError
from infogain.ui import current, fields, session, text, uploads, widgets
from infogain.ui.editor import editor, watch_pastes


def _analysis() -> Analysis:
    return editing.for_typed_cells(session.analysis(), current.target())


def _rows_now() -> Rows:
    return editing.editable_rows(current.loaded(), session.cache()) or []


def _names_field(content: Rows) -> None:
    """A line that is refused stays in the field, above the reason."""
    space = session.workspace()
    source, line, reason = st.session_state.get("refused names", (None, "", ""))
    if source is not space.source:
        line, reason = editing.names_line(content[0]), ""

    def rename(typed: str) -> None:
        st.session_state.pop("refused names", None)
        try:
            rows, analysis = editing.with_names(_rows_now(), _analysis(), typed)
        except InputError as problem:
            st.session_state["refused names"] = session.workspace().source, typed, str(problem)
        else:
            if rows != _rows_now():
                session.edit_table(rows, analysis)

    about = "Rename, reorder, add or remove columns here, with commas between."
    with widgets.toolbar():
        fields.text("names", "Column names", line, rename, help=about)
        widgets.download("Download table", lambda: current.loaded().table.frame, "table.csv")
    if reason:
        text.error(reason)


def rows_panel(loaded: Loaded) -> None:
    content = editing.editable_rows(loaded, session.cache())
    if content is None:
        widgets.table(loaded.table.frame)
        return
    text.caption("Edit any cell, add rows or paste from a spreadsheet, and every page follows.")
    editor("rows", content, lambda rows: session.edit_table(rows, _analysis()))
    _names_field(content)
    watch_pastes(content, lambda block: uploads.offer(Source("pasted.tsv", block.encode(errors="replace"))))
