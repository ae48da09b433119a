"""Draw what surrounds every page, bring the visit up to date, and then run the page."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import NoReturn

import streamlit as st

from infogain.errors import InputError
from infogain.progress import pulsing
from infogain.ui.browser import scripts
from infogain.ui.panels import ask, notices
from infogain.ui.presenter import stage
from infogain.ui.presenter.decks import DECKS
from infogain.ui.shell import next_file, stored_tables, uploads
from infogain.ui.shell.connection import count_first
from infogain.ui.shell.sidebar import sidebar, table_controls, table_picker
from infogain.ui.state import address, current, memory, saved_models, session, storage
from infogain.ui.widgets import chart, downloads, text
from infogain.ui.widgets.pages import PAGES, page

_HERE = Path(__file__).parent
_IN_SHELL, _MUST_WAIT = "inside the shell", "must wait for its turn"


def _point_to_decide(title: str, at_once: bool) -> None:
    """Go to Decide, or link to it. No other page can show a saved model, which has no rows."""
    if at_once:
        st.switch_page(page("decide"))
    sidebar()
    text.info(f"A saved model holds no rows, and {title} needs a table. Choose or upload one.")
    st.page_link(page("decide"), label="See the saved model on Decide", icon=":material/arrow_forward:")


def _show(chosen: st.Page) -> None:
    if next_file.was_just_sent() and chosen.title != PAGES["decide"][0]:
        st.switch_page(page("decide"))
    is_new = saved_models.was_just_paired()
    if saved_models.in_use() and chosen.title != PAGES["decide"][0]:
        _point_to_decide(chosen.title, is_new)
        return
    must_ask = not saved_models.in_use() and current.must_ask()
    deck = DECKS.get(chosen.title)
    if stage.is_on(deck is not None):
        stage.show(deck, table_controls)
        return
    if deck:
        stage.present_button()
    sidebar()
    next_file.offer()
    with st.container():
        if must_ask:
            ask.target_question()
        elif not saved_models.in_use():
            notices.show()
    if must_ask and chosen.title != PAGES["data"][0]:
        return
    st.session_state[_IN_SHELL] = True
    chosen.run()


def _give_way() -> NoReturn:
    """Start the page again, and wait for its turn before it holds a table, so that others can free it."""
    st.session_state[_MUST_WAIT] = True
    st.rerun()


@contextmanager
def _room_for_work() -> Iterator[None]:
    """Keep this page within the memory budget. It waits for other visitors only if it has real work to do."""
    space, must_wait = session.workspace(), st.session_state.pop(_MUST_WAIT, False)
    work = memory.working_on(space.source, space.to_score, give_way=None if must_wait else _give_way)
    with ExitStack() as stack:
        with st.spinner("Waiting for other visitors’ work to end…") if must_wait else nullcontext():
            stack.enter_context(work)
        yield


def run() -> None:
    address.keep_address()
    chosen = st.navigation([page(name) for name in PAGES], position="top")
    icon = str(_HERE / "icon.svg")
    st.set_page_config(f"{chosen.title} · infogain", icon, "wide", "auto")
    st.logo(str(_HERE / "logo.svg"), size="large", icon_image=icon)
    scripts.add_stylesheet("style")
    downloads.make_slot()
    with (unseen := st.container(key="unseen")):
        scripts.guard_inputs()
        chart.preload_plotly()
    with (waiting := st.container(key="opening")):
        uploads.open_launch_file()
        uploads.open_requested()
    if key := stored_tables.awaited():
        with st.sidebar:
            table_picker(key)
        with unseen:
            storage.sync(key, uploads.uploader_key("return"))
            uploads.return_slot(key)
        stored_tables.wait_for(key)
        return
    address.follow_address(chosen.title)
    with unseen:
        storage.sync()
    stored_tables.notice()
    try:
        address.write_address()
        # Reading the session state lets Streamlit stop this run, and its query, if the user has moved on.
        with pulsing(lambda _: st.session_state.get(_IN_SHELL)), ExitStack() as stack:
            with waiting:
                stack.enter_context(_room_for_work())
                count_first()
            with downloads.large_files_last():
                _show(chosen)
    except (InputError, memory.ShortOfMemoryError) as problem:
        text.error(problem)
    session.visit().wanted_file = None  # The page has no such download any more.


def enter() -> None:
    """Run the shell if it is not running. Each page calls this first, since a cold deep link skips it."""
    if not st.session_state.pop(_IN_SHELL, False):
        run()
        st.stop()
