"""Compare the table in use with a second file, by opening the two as one table."""

from functools import partial

import streamlit as st

from infogain.analysis.comparing import FILE_COLUMN
from infogain.analysis.record import Reading
from infogain.analysis.sources import Source
from infogain.analysis.stacking import stacked
from infogain.errors import InputError
from infogain.ui.state import memory, session, upload_buffer
from infogain.ui.state.session import OpenRequest
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.downloads import download_file
from infogain.wording import quoted

_WAITING, _SERIAL = "a second file to stack", "second file"


def _take_upload(key: str) -> None:
    if file := st.session_state[key]:
        st.session_state[_WAITING] = upload_buffer.source_of(file), Reading(), True
        st.session_state[_SERIAL] = next(session.visit().serials)


def _take_table(key: str) -> None:
    """Of two open files, the one that was opened first is taken as the earlier."""
    if other := session.own_tables().get(key):
        opened = list(session.visit().workspaces)
        is_later = opened.index(key) > opened.index(session.visit().table)
        st.session_state[_WAITING] = other.source, other.analysis.reading, is_later


def open_stacked() -> None:
    """If a second file has just been given, ask the shell to open it stacked with the table in use."""
    if _WAITING not in st.session_state:
        return
    space = session.workspace()
    second: Source
    second, reading, is_later = st.session_state.pop(_WAITING)
    try:
        upload_buffer.hold(second)
        with st.spinner("Putting the two files together…"), memory.working_on(space.source, second):
            source, analysis = stacked(
                space.source, space.analysis, second, reading, session.max_mb(), is_later
            )
    except InputError as problem:
        text.error(problem)
        return
    session.visit().request = OpenRequest(source, analysis, is_upload=True)
    st.rerun()


def popover() -> None:
    space = session.workspace()
    if space.source.engine:
        return
    with st.popover("Two files", key=f"two_files--{session.visit().table_version}"):
        key = f"second_file--{st.session_state.get(_SERIAL)}"
        label = "A later file with the same columns, to compare with this table"
        st.file_uploader(label, key=key, on_change=_take_upload, args=(key,))
        for name, other in session.own_tables().items():
            if other is not space and other.columns and set(other.columns) == set(space.columns):
                label = text.literal(f"Compare with {quoted(other.title.removeprefix('File: '))}")
                fields.button(f"compare with {name}", label, partial(_take_table, name), width="stretch")
        text.caption("The two open as one new table, with a column that names each row’s file.")
        if FILE_COLUMN in space.columns and isinstance(content := space.source.content, bytes):
            download_file(
                "Download this table", lambda: content, space.source.file, "application/octet-stream"
            )
