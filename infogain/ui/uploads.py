"""Take a file, and keep it beside the others. A file that fails leaves every table as it was."""

import os
from functools import partial
from pathlib import Path

import streamlit as st

from infogain.analysis.problem import load
from infogain.analysis.record import FOR_UPLOADS, Reading
from infogain.analysis.sources import Source
from infogain.cli import FILE_VARIABLE
from infogain.errors import InputError
from infogain.ui import fields, internals, memory, session, text
from infogain.ui.session import Attempt, Workspace
from infogain.wording import quoted, shortened

MAX_FILES = 8
# A visit may hold this many times the largest upload.
_HELD_UPLOADS = 2


def _files() -> dict[str, Workspace]:
    return {key: own for key, own in session.own_tables().items() if isinstance(own.source.content, bytes)}


def offer(source: Source) -> None:
    """A new version of a file starts with the choices that were made for the one before."""
    namesakes = {key: own for key, own in _files().items() if own.source.file == source.file}
    analysis = FOR_UPLOADS
    for key, own in namesakes.items():
        if own.source.digest == source.digest:
            session.use_table(key)
            return
        analysis = own.analysis.changed("reading", Reading(types=own.analysis.reading.types))
    session.visit().attempt = Attempt(source, analysis)


def open_launch_file() -> None:
    """The file named on the command line is a visit's first table."""
    visit, path = session.visit(), os.environ.get(FILE_VARIABLE)
    if path and visit.page is None and "sample" not in st.query_params:
        try:
            offer(Source(Path(path).name, Path(path).read_bytes()))
        except OSError as problem:
            text.error(f"{quoted(Path(path).name)} cannot be read: {problem.strerror}.")
        _try_attempt()
        visit.first_table = visit.table


def _take_upload(key: str) -> None:
    if file := st.session_state[key]:
        offer(Source(file.name, file.getvalue()))
        internals.release_upload(file.file_id)
        st.session_state["uploads taken"] += 1


def _has_no_place(attempt: Attempt) -> bool:
    sizes = [len(source.content) for source in (attempt.source, *(own.source for own in _files().values()))]
    return attempt.table is None and (
        len(sizes) > MAX_FILES or (len(sizes) > 1 and sum(sizes) > _HELD_UPLOADS * session.max_mb() * 10**6)
    )


def _read(attempt: Attempt) -> None:
    cache = session.visit().cache_for(attempt.source)
    table = load(attempt.source, attempt.analysis.reading, cache, session.max_mb()).table
    attempt.sheets = table.sheets
    if table.frame.shape[1] < 2:
        raise InputError("It has only one column, and needs a target and another. Is the separator right?")


def _adopt(attempt: Attempt) -> None:
    visit = session.visit()
    if attempt.table is None:
        title = f"File: {shortened(attempt.source.file, 40)}"
        session.use_table(session.add_table(Workspace(title, attempt.source, FOR_UPLOADS, attempt.analysis)))
        return
    if attempt.table != visit.table:
        session.use_table(attempt.table)
    space = session.workspace()
    space.analysis, visit.attempt = attempt.analysis, None


def _try_attempt() -> None:
    attempt = session.visit().attempt
    if attempt is None or attempt.error or _has_no_place(attempt):
        return
    with st.spinner("Reading the file…"):
        try:
            memory.admit(attempt.source)
        except InputError as problem:
            # The bytes are let go, since memory is what is short.
            attempt.source, attempt.error = Source(attempt.source.file, b""), str(problem)
            return
        try:
            _read(attempt)
        except InputError as problem:
            attempt.error = str(problem)
        else:
            _adopt(attempt)


def _give_up() -> None:
    session.visit().attempt = None


def _ask_what_to_drop(attempt: Attempt) -> None:
    def drop(key: str) -> None:
        session.remove_table(key)
        session.visit().attempt = attempt

    text.warning(
        f"A visit holds up to {MAX_FILES} files and {_HELD_UPLOADS * session.max_mb():,} MB. "
        f"To open {quoted(attempt.source.file)}, remove one, with the choices made for it."
    )
    for key, own in _files().items():
        label = text.literal(f"Remove {own.title.removeprefix('File: ')}")
        fields.button(
            f"make room {key}", label, partial(drop, key), icon=":material/delete:", width="stretch"
        )
    fields.button("keep all", "Keep them all", _give_up, width="stretch")


def uploader() -> None:
    # Each file taken leaves a fresh uploader, since the list of tables is where files are kept.
    key = f"upload--{st.session_state.setdefault('uploads taken', 0)}"
    st.file_uploader(
        "Or upload a CSV, Excel or Parquet file",
        key=key,
        on_change=_take_upload,
        args=(key,),
        help="It stays in this server’s memory for your visit, and no one else sees it.",
    )
    with st.container():
        _try_attempt()
        attempt = session.visit().attempt
        if attempt and attempt.error:
            outcome = "was not opened" if attempt.table is None else "cannot be read that way"
            text.error(f"{quoted(attempt.source.file)} {outcome}. {attempt.error}")
            fields.button("dismiss", "Dismiss", _give_up, type="tertiary", icon=":material/close:")
        elif attempt:
            _ask_what_to_drop(attempt)


def remover() -> None:
    key = session.visit().table
    if key in session.own_tables():
        with st.popover("Remove", icon=":material/delete:", key=f"remove {key}"):
            text.say(f"Remove {quoted(session.workspace().title)} and the choices made for it, for good?")
            fields.button("remove", "Remove this table", partial(session.remove_table, key), type="primary")
