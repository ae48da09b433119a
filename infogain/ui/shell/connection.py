"""What the shell shows of a table that stays in an engine."""

from contextlib import suppress

import streamlit as st

from infogain.analysis import handover
from infogain.errors import InputError
from infogain.ui.state import current, session
from infogain.ui.state.session import OpenRequest
from infogain.ui.widgets import fields


def _open_again() -> None:
    """Read the engine's table as it is now. The choices stay, and every result is computed again."""
    visit, space = session.visit(), session.workspace()
    table = handover.engine_table()
    assert table is not None  # Only the launcher opens a table in an engine.
    try:
        source = table.again()
    except InputError as problem:
        visit.request = OpenRequest(space.source, space.analysis, error=str(problem))
        return
    visit.cache.forget()
    space.source = source
    handover.set_engine_table(source)


def count_first() -> None:
    """Count an engine's table under a spinner. Otherwise the sidebar would wait for that in silence."""
    if engine := session.workspace().source.engine:
        with st.spinner(f"Counting the table in {engine}…", show_time=True), suppress(InputError):
            current.unwatched_study()


def connection() -> None:
    if engine := session.workspace().source.engine:
        about = f"Its rows stay in {engine}, which counts them. Read it as it is now, and keep your choices."
        icon = ":material/refresh:"
        fields.button("open again", "Open it again", _open_again, icon=icon, type="tertiary", help=about)
