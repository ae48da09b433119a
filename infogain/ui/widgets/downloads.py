"""Downloads that cannot be stale.

A text box commits on blur, so Streamlit's own download button would hand out a file from before the value
that was just typed. Here a click only asks for the file. The run that answers the click has seen every
earlier input; it makes the file, and has the browser press a hidden download button.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.ui.browser import scripts
from infogain.ui.state import session
from infogain.ui.state.memory import ShortOfMemoryError
from infogain.ui.widgets import fields, text

_SLOT = "download slot"


def make_slot() -> None:
    """Reserve the place where files are handed over, so that nothing on the page moves when one is."""
    st.session_state[_SLOT] = st.container(key="handover").empty()


def download_file(label: str, make: Callable[[], bytes | str], file: str, mime: str, **looks: Any) -> None:
    """Draw a download button. `make` is called only after a click. The label must be unique on the page."""
    _button(f"download {label}", label, looks)
    if session.visit().wanted_file == label:
        _hand_over(label, make, file, mime)


def download_slow_file(label: str, make: Callable[[], bytes], file: str, mime: str, **looks: Any) -> None:
    """As `download_file`, but disabled while the file is made, since another press would start it again."""
    place = st.empty()
    if session.visit().wanted_file == label:
        with place:
            _button(f"making {label}", label, looks | {"disabled": True})
        _hand_over(label, make, file, mime)
    with place:
        _button(f"download {label}", label, looks)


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
            checkpoint(2 * len(content))  # The server copies it as it sends it.
            key = f"file-{next(session.visit().serials)}"
            st.download_button(label, content, file, mime, key=key, on_click="ignore")
            scripts.press_button(key)
        except (InputError, ShortOfMemoryError) as problem:
            text.error(problem)
    session.visit().wanted_file = None
