"""Take a file, and keep it beside the others. A file that fails leaves every table as it was."""

import hashlib
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from infogain.analysis.problem import load
from infogain.analysis.record import FOR_UPLOADS, Reading
from infogain.analysis.saved.choices import analysis_of
from infogain.analysis.sources import Source
from infogain.cli import FILE_VARIABLE, launcher
from infogain.errors import InputError
from infogain.reading import MEGABYTE
from infogain.ui.shell import next_file
from infogain.ui.state import memory, saved_models, session, storage, upload_buffer
from infogain.ui.state.session import Attempt, Workspace
from infogain.ui.widgets import fields, text
from infogain.wording import quoted, shortened

MAX_FILES = 12
# A visitor may keep this many times the largest upload.
_HELD_UPLOADS = 2


def _files() -> dict[str, Workspace]:
    return {key: own for key, own in session.own_tables().items() if isinstance(own.source.content, bytes)}


def file_sizes() -> dict[str, int]:
    """By key, the bytes of each file that is open or stored."""
    browser = session.visit().browser
    stored = {key: table.size for key, table in browser.closed.items() if key not in browser.fileless}
    return stored | {key: len(own.source.content) for key, own in _files().items()}


def offer(source: Source) -> None:
    """A file that is known comes back as it was left. A new version starts with the old one's choices."""
    visit, analysis = session.visit(), FOR_UPLOADS
    known = {key: (t.file, t.digest, analysis_of(t.choices)) for key, t in visit.browser.closed.items()}
    known |= {key: (own.source.file, own.source.digest, own.analysis) for key, own in _files().items()}
    titles = session.titles()
    for key in sorted(known, key=lambda key: (key == visit.table, titles.get(key, ""))):
        file, digest, chosen = known[key]
        if (file, digest) == (source.file, source.digest):
            if key in visit.workspaces:
                visit.attempt = Attempt(visit.workspaces[key].source, chosen, table=key, dropped=True)
            else:
                visit.attempt = Attempt(source, chosen, stored=key, dropped=True)
            return
        if file == source.file:
            analysis = chosen.changed("reading", Reading(types=chosen.reading.types))
    visit.attempt = Attempt(source, analysis, dropped=True)


def open_launch_file() -> None:
    """The file named on the command line is a visit's first table, with the same key in every visit."""
    visit, connected = session.visit(), launcher.CONNECTED[-1] if launcher.CONNECTED else None
    path = ascii(connected.opening(Reading())) if connected else os.environ.get(FILE_VARIABLE)
    if path and not visit.launched and visit.page is None and "sample" not in st.query_params:
        visit.launched = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
        try:
            source = connected or Source(Path(path).name, Path(path).read_bytes())
        except OSError as problem:
            text.error(f"{quoted(Path(path).name)} cannot be read: {problem.strerror}.")
            return
        visit.attempt = Attempt(source, FOR_UPLOADS, stored=visit.launched, dropped=True)
        try_attempt()
        visit.first_table = visit.table


def uploader_key(name: str) -> str:
    """Each file taken leaves a fresh uploader, since the list of tables is where files are kept."""
    return st.session_state.setdefault(f"{name} key", f"{name}--{next(session.visit().serials)}")


def _taken(name: str) -> Source | None:
    if not (file := st.session_state.get(uploader_key(name))):
        return None
    del st.session_state[f"{name} key"]
    return upload_buffer.source_of(file)


def _take_upload() -> None:
    if source := _taken("upload"):
        offer(source)


def _take_back(key: str) -> None:
    visit, source = session.visit(), _taken("return")
    if source and (table := visit.browser.closed.get(key)):
        visit.browser.asked_for = None
        visit.attempt = Attempt(Source(table.file, b""), analysis_of(table.choices), stored=key)
        if source.digest == table.digest or upload_buffer.was_turned_away(source):
            visit.attempt.source = source
        else:
            visit.attempt.error = "This browser’s copy is damaged. Forget it, and upload the file again."


def return_slot(key: str) -> None:
    """An unseen uploader, for the browser to hand the file of a stored table to."""
    st.file_uploader("A stored file", key=uploader_key("return"), on_change=_take_back, args=(key,))


def _has_no_place(attempt: Attempt) -> bool:
    held = file_sizes()
    if attempt.table or attempt.stored in held or not held:
        return False
    total = sum(held.values()) + len(attempt.source.content)
    return len(held) >= MAX_FILES or total > _HELD_UPLOADS * session.max_mb() * MEGABYTE


def _read(attempt: Attempt) -> None:
    if saved_models.is_saved(attempt.source):
        saved_models.opened(attempt.source)
        return
    saved_models.read_as_saved(attempt)
    cache = session.visit().cache_for(attempt.source)
    table = load(attempt.source, attempt.analysis.reading, cache, session.max_mb()).table
    attempt.sheets = table.sheets
    memory.admit(attempt.source, *table.frame.shape)
    if table.frame.shape[1] < 2:
        raise InputError("It has only one column, and needs a target and another. Is the separator right?")


def _adopt(attempt: Attempt) -> None:
    visit = session.visit()
    if attempt.stored and attempt.stored in visit.browser.closed:
        storage.reopen(attempt.stored, attempt.source)
        attempt.table = attempt.stored
    if attempt.table is None:
        kind = session.SAVED_TITLE if saved_models.is_saved(attempt.source) else "File: "
        title = kind + shortened(attempt.source.file, 40)
        space = Workspace(title, attempt.source, FOR_UPLOADS, attempt.analysis)
        session.use_table(session.add_table(space, attempt.stored))
        return
    if attempt.table != visit.table:
        session.use_table(attempt.table)
    space = session.workspace()
    space.analysis, visit.attempt = attempt.analysis, None


def _open(attempt: Attempt) -> None:
    try:
        _read(attempt)
    except InputError as problem:
        attempt.error = str(problem)
        return
    before, is_new = session.visit().table, attempt.dropped and not attempt.table
    _adopt(attempt)
    with suppress(memory.ShortOfMemoryError):  # The file is open, whether or not it can be paired.
        if is_new:
            next_file.recognise(before)
        saved_models.introduce(before, attempt.dropped)


def try_attempt() -> None:
    attempt = session.visit().attempt
    if attempt is None or attempt.error:
        return
    try:
        upload_buffer.hold(attempt.source)
        if not _has_no_place(attempt):
            with st.spinner("Reading the file…"), memory.working_on(attempt.source):
                _open(attempt)
    except memory.ShortOfMemoryError as problem:
        # The bytes are let go, since memory is what is short.
        session.visit().cache_for(attempt.source).forget()
        attempt.source, attempt.error = Source(attempt.source.file, b""), problem.of_a_file()


def _give_up() -> None:
    session.visit().attempt = None


def _ask_what_to_drop(attempt: Attempt) -> None:
    def drop(key: str) -> None:
        session.remove_table(key)
        session.visit().attempt = attempt

    text.warning(
        f"Up to {MAX_FILES} files and {_HELD_UPLOADS * session.max_mb():,} MB are kept. "
        f"To open {quoted(attempt.source.file)}, forget one, with the choices made for it."
    )
    for key in file_sizes():
        label = text.literal(f"Forget {session.titles()[key].removeprefix('File: ')}")
        fields.button(f"make room {key}", label, partial(drop, key), width="stretch")
    fields.button("keep all", "Keep them all", _give_up, width="stretch")


def uploader() -> None:
    st.file_uploader(
        "Or upload a CSV, Excel, Parquet or saved file",
        key=uploader_key("upload"),
        on_change=_take_upload,
        help="No one else sees it. The server has it in memory for your visit, and this browser keeps it.",
    )
    with st.container():
        attempt = session.visit().attempt
        if attempt and attempt.error:
            outcome = "was not opened" if attempt.table is None else "cannot be read that way"
            text.error(f"{quoted(attempt.source.file)} {outcome}. {attempt.error}")
            fields.button("dismiss", "Dismiss", _give_up, type="tertiary", icon=":material/close:")
        elif attempt:
            _ask_what_to_drop(attempt)
