"""Open an uploaded file as one more table. A file that fails leaves every table as it was."""

import hashlib
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from infogain.analysis.handover import FILE_VARIABLE, engine_table
from infogain.analysis.record import FOR_UPLOADS, Reading
from infogain.analysis.saved.choices import analysis_of
from infogain.analysis.sources import Source
from infogain.errors import InputError
from infogain.reading import MEGABYTE
from infogain.ui.shell import next_file
from infogain.ui.state import memory, saved_models, session, storage, upload_buffer
from infogain.ui.state.files import file_sizes, inherit, namesakes, offer
from infogain.ui.state.session import OpenRequest, Workspace
from infogain.ui.widgets import fields, text
from infogain.wording import quoted, shortened

MAX_FILES = 12
# A visitor may keep this many times the largest upload.
_HELD_UPLOADS = 2


def open_launch_file() -> None:
    """Open the file named on the command line as the first table. Its key is the same in every visit."""
    visit, connected = session.visit(), engine_table()
    path = ascii(connected.opening(Reading())) if connected else os.environ.get(FILE_VARIABLE)
    if path and not visit.launched and visit.page is None and "sample" not in st.query_params:
        visit.launched = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
        try:
            source = connected or Source(Path(path).name, Path(path).read_bytes())
        except OSError as problem:
            text.error(f"{quoted(Path(path).name)} cannot be read: {problem.strerror}.")
            return
        visit.request = OpenRequest(source, FOR_UPLOADS, stored=visit.launched, is_upload=True)
        open_requested()
        visit.first_table = visit.table


def uploader_key(name: str) -> str:
    """The key of an uploader. It changes after each file, which empties the uploader."""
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
        visit.request = OpenRequest(Source(table.file, b""), analysis_of(table.choices), stored=key)
        if source.digest == table.digest or upload_buffer.was_turned_away(source):
            visit.request.source = source
        else:
            visit.request.error = "This browser’s copy is damaged. Forget it, and upload the file again."


def return_slot(key: str) -> None:
    """Draw the hidden uploader through which the browser sends back a stored file."""
    st.file_uploader("A stored file", key=uploader_key("return"), on_change=_take_back, args=(key,))


def _passes_file_limits(request: OpenRequest) -> bool:
    held = file_sizes()
    if request.table or request.stored in held or not held:
        return False
    total = sum(held.values()) + len(request.source.content)
    return len(held) >= MAX_FILES or total > _HELD_UPLOADS * session.max_mb() * MEGABYTE


def _read(request: OpenRequest) -> tuple[str, ...]:
    """Read the file, and give the names of its columns. A saved model has none."""
    if saved_models.is_saved(request.source):
        saved_models.opened(request.source)
        return ()
    saved_models.read_as_saved(request)
    table = session.read(request).table
    request.sheets = table.sheets
    memory.admit(request.source, *table.frame.shape)
    if table.frame.shape[1] < 2:
        raise InputError("It has only one column, and needs a target and another. Is the separator right?")
    return tuple(table.frame.columns)


def _switch_to(request: OpenRequest) -> None:
    visit = session.visit()
    if request.stored and request.stored in visit.browser.closed:
        storage.reopen(request.stored, request.source)
        request.table = request.stored
    if request.table is None:
        kind = session.SAVED_TITLE if saved_models.is_saved(request.source) else "File: "
        title = kind + shortened(request.source.file, 40)
        space = Workspace(title, request.source, FOR_UPLOADS, request.analysis)
        session.use_table(session.add_table(space, request.stored))
        return
    if request.table != visit.table:
        session.use_table(request.table)
    space = session.workspace()
    space.analysis, visit.request = request.analysis, None


def _open(request: OpenRequest) -> None:
    try:
        columns = _read(request)
    except InputError as problem:
        request.error = str(problem)
        return
    before, is_new = session.visit().table, request.is_upload and not request.table
    earlier = namesakes(request.source) if is_new and columns and not request.stored else []
    _switch_to(request)
    session.workspace().columns = columns
    session.visit().browser.uploads[session.visit().table] += request.is_upload
    inherit(earlier)
    with suppress(memory.ShortOfMemoryError):  # The file is open, whether or not it can be paired.
        if is_new:
            next_file.recognise(before)
        if saved_models.pair_up(before, request.is_upload):
            saved_file = quoted(session.workspace(before).source.file)
            st.toast(text.literal(f"Carrying on with the choices in {saved_file}."))


def open_requested() -> None:
    """Open the file that the visit asks for, or note in the request why that failed."""
    request = session.visit().request
    if request is None or request.error:
        return
    try:
        upload_buffer.hold(request.source)
        if not _passes_file_limits(request):
            with st.spinner("Reading the file…"), memory.working_on(request.source):
                _open(request)
    except memory.ShortOfMemoryError as problem:
        # Drop the file's bytes too, to free their memory.
        session.visit().cache_for(request.source).forget()
        request.source, request.error = Source(request.source.file, b""), problem.of_a_file()


def _give_up() -> None:
    session.visit().request = None


def _ask_what_to_drop(request: OpenRequest) -> None:
    def drop(key: str) -> None:
        session.remove_table(key)
        session.visit().request = request

    text.warning(
        f"Up to {MAX_FILES} files and {_HELD_UPLOADS * session.max_mb():,} MB are kept. "
        f"To open {quoted(request.source.file)}, forget one, with the choices made for it."
    )
    for key in file_sizes():
        label = text.literal(f"Forget {session.titles()[key].removeprefix('File: ')}")
        fields.button(f"make room {key}", label, partial(drop, key), width="stretch")
    fields.button("keep all", "Keep them all", _give_up, width="stretch")


def uploader() -> None:
    st.file_uploader(
        "Or upload a table or a saved file",
        key=uploader_key("upload"),
        on_change=_take_upload,
        help="CSV, Excel, OpenDocument, Parquet, JSON, ARFF, SPSS, Stata or SAS, zipped or not. "
        "No one else sees it. The server has it in memory for your visit, and this browser keeps it.",
    )
    with st.container():
        if not upload_buffer.STAYS_OFF_DISK:
            text.caption("On this server, an upload may pass through a temporary file on its disk.")
        request = session.visit().request
        if request and request.error:
            outcome = "was not opened" if request.table is None else "cannot be read that way"
            text.error(f"{quoted(request.source.file)} {outcome}. {request.error}")
            fields.button("dismiss", "Dismiss", _give_up, type="tertiary", icon=":material/close:")
        elif request:
            _ask_what_to_drop(request)
