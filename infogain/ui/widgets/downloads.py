"""Downloads that cannot be stale.

A text box commits on blur, so Streamlit's own download button would hand out a file from before the value
that was just typed. Here a click only asks for the file. The run that answers the click has seen every
earlier input; it makes the file, and has the browser press a hidden download button.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import streamlit as st

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.ui.browser import scripts
from infogain.ui.state import memory, saved_models, session
from infogain.ui.widgets import fields, text

_SLOT = "download slot"
_after_page: ContextVar[list[Callable[[], None]]] = ContextVar("after the page")


def make_slot() -> None:
    """Reserve the place where files are handed over, so that nothing on the page moves when one is."""
    st.session_state[_SLOT] = st.container(key="handover").empty()


def download_file(label: str, make: Callable[[], bytes | str], file: str, mime: str, **looks: Any) -> None:
    """Draw a download button. `make` is called only after a click. The label must be unique on the page."""
    _button(f"download {label}", label, looks)
    if session.visit().wanted_file == label:
        _hand_over(label, make, file, mime)


def download_large_file(label: str, make: Callable[[], bytes], file: str, mime: str, **looks: Any) -> None:
    """As `download_file`, but the file is made after the page, whose tables can then be dropped for room.

    Meanwhile the button is disabled, since another press would start the file again.
    """
    place = st.empty()

    def draw(name: str, **more: Any) -> None:
        with place:
            _button(f"{name} {label}", label, looks | more)

    def finish() -> None:
        _hand_over(label, make, file, mime)
        draw("download")

    if session.visit().wanted_file != label:
        draw("download")
        return
    draw("making", disabled=True)
    if saved_models.in_use():  # Its page holds no training rows, and ends the run itself.
        finish()
    else:
        _after_page.get().append(finish)


@contextmanager
def large_files_last() -> Iterator[None]:
    """Draw a page within this block. A large file that it asks for is made at the end."""
    token = _after_page.set(steps := list[Callable[[], None]]())
    try:
        yield
    finally:
        _after_page.reset(token)
    memory.stop_sparing_results()
    for step in steps:
        step()


def _button(name: str, label: str, looks: dict[str, Any]) -> None:
    visit = session.visit()

    def ask() -> None:
        visit.wanted_file, visit.playing = label, None

    fields.button(name, label, ask, **{"icon": ":material/download:", **looks})


def _hand_over(label: str, make: Callable[[], bytes | str], file: str, mime: str) -> None:
    with st.session_state[_SLOT].container():
        try:
            with st.spinner("Preparing the file…"):
                content = make()
            # The server copies it as it sends it. Text is compressed first, to less than half.
            checkpoint(len(content) * (1 if mime.startswith("text/") else 2))
            key = f"file-{next(session.visit().serials)}"
            st.download_button(label, content, file, mime, key=key, on_click="ignore")
            scripts.press_button(key)
        except (InputError, memory.ShortOfMemoryError) as problem:
            text.error(problem)
    session.visit().wanted_file = None
