"""The Data page's rows: shown, edited, typed from nothing or pasted."""

import pandas as pd
import streamlit as st

from infogain.analysis import editing
from infogain.analysis.editing import Rows
from infogain.analysis.loading import Loaded
from infogain.analysis.record import Analysis, Reading
from infogain.analysis.sources import Source
from infogain.errors import InputError
from infogain.ui.state import current, files, session
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.editor import editor, watch_pastes
from infogain.wording import unused_name


def _now() -> tuple[Rows, Analysis]:
    """The table's cells and their analysis, with the target fixed so that an edit cannot change the guess."""
    rows, reading = editing.editable(current.loaded(), session.cache()) or ([], Reading())
    target = None if current.must_ask() else current.target()
    return rows, session.analysis().changed("reading", reading).changed("target.column", target)


def _names_field(content: Rows) -> None:
    """Draw the field of column names. A line that is refused stays in it, above the reason."""
    space = session.workspace()
    source, line, reason = st.session_state.get("refused names", (None, "", ""))
    if source is not space.source:
        line, reason = editing.names_line(content[0]), ""

    def rename(typed: str) -> None:
        st.session_state.pop("refused names", None)
        try:
            rows, analysis = editing.with_names(*_now(), typed)
        except InputError as problem:
            st.session_state["refused names"] = session.workspace().source, typed, str(problem)
        else:
            if rows != _now()[0]:
                session.edit_table(rows, analysis, current.csv_marks())

    about = "Rename, reorder, add or remove columns here, with commas between."
    with layout.toolbar():
        fields.text("names", "Column names", line, rename, help=about)
        layout.download("Download table", lambda: current.loaded().table.frame, "table.csv")
    if reason:
        text.error(reason)


def rows_panel(loaded: Loaded) -> None:
    if (cells := editing.editable(loaded, session.cache())) is None:
        frame, title = loaded.table.frame, unused_name("Row", loaded.table.frame.columns)
        shown = pd.concat([pd.Series(loaded.table.row_numbers, frame.index, name=title), frame], axis=1)
        about = "Its place among the rows shown." if loaded.source.engine else "Its row in the file."
        layout.table(shown, {title: st.column_config.NumberColumn(width=70, help=about, pinned=True)})
        if len(shown) < loaded.n_rows:
            text.caption(
                f"A random sample of {len(shown):,} of the {loaded.n_rows:,} rows. The Columns tab’s "
                "sketches and numbers of distinct values come from it too."
            )
        return
    content = cells.rows
    text.caption("Edit any cell, add rows or paste from a spreadsheet, and every page follows.")
    editor("rows", content, lambda rows: session.edit_table(rows, _now()[1], current.csv_marks()))
    _names_field(content)
    watch_pastes(content, lambda block: files.offer(Source("pasted.tsv", block.encode(errors="replace"))))
