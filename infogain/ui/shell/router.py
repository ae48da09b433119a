"""What surrounds every page: navigation, looks, the link and the sidebar."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import streamlit as st

from infogain.analysis.samples import APP_FOLDER, SAMPLES
from infogain.errors import InputError
from infogain.progress import pulsing
from infogain.ui import browser
from infogain.ui.browser import internals
from infogain.ui.presenter import stage
from infogain.ui.presenter.decks import DECKS
from infogain.ui.shell import next_file, stored_tables, uploads
from infogain.ui.shell.connection import count_first
from infogain.ui.shell.sidebar import sidebar, table_picker
from infogain.ui.state import address, memory, saved_models, session, storage, upload_buffer
from infogain.ui.widgets import chart, downloads, text

PAGES = {
    "data": ("Data", ":material/table:"),
    "entropy": ("Entropy", ":material/functions:"),
    "ranking": ("Ranking", ":material/sort:"),
    "tree": ("Tree", ":material/account_tree:"),
    "boosting": ("Boosting", ":material/trending_up:"),
    "decide": ("Decide", ":material/checklist:"),
}
_HERE = Path(__file__).parent
_CLICK_GUARD = f"<script>{browser.script('clicks')}</script>"
_FRAMED = "inside the shell"

internals.receive_uploads_into(upload_buffer.Arrival)


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, icon=icon, default=name == "data")


def _point_to_decide(title: str, at_once: bool) -> None:
    """A saved model has no rows, so no other page can show it."""
    if at_once:
        st.switch_page(page("decide"))
    sidebar()
    text.info(f"A saved model holds no rows, and {title} needs a table. Choose or upload one.")
    st.page_link(page("decide"), label="See the saved model on Decide", icon=":material/arrow_forward:")


def _show(chosen: st.Page) -> None:
    if next_file.was_taken_up() and chosen.title != PAGES["decide"][0]:
        st.switch_page(page("decide"))
    is_new = saved_models.was_just_met()
    if saved_models.in_use() and chosen.title != PAGES["decide"][0]:
        _point_to_decide(chosen.title, is_new)
        return
    deck = DECKS.get(chosen.title)
    if stage.is_on(deck is not None):
        stage.show(deck)
        return
    if deck:
        stage.present_button()
    sidebar()
    next_file.offer()
    st.session_state[_FRAMED] = True
    chosen.run()


@contextmanager
def _turn() -> Iterator[None]:
    """A page waits before it has taken hold of any table, so that the one whose turn it is can drop them."""
    space = session.workspace()
    with ExitStack() as turn:
        is_sample = session.visit().table in SAMPLES and not space.to_score
        with nullcontext() if is_sample else st.spinner("Waiting for other visitors’ work to end…"):
            turn.enter_context(memory.working_on(space.source, space.to_score))
        yield


def run() -> None:
    address.keep_address()
    chosen = st.navigation([page(name) for name in PAGES], position="top")
    icon = str(_HERE / "icon.svg")
    st.set_page_config(f"{chosen.title} · infogain", icon, "wide", "auto")
    st.logo(str(_HERE / "logo.svg"), size="large", icon_image=icon)
    st.html(browser.FOLDER / "style.css")
    downloads.make_slot()
    with (unseen := st.container(key="unseen")):
        st.html(_CLICK_GUARD, unsafe_allow_javascript=True)
        chart.load_plotly()
    with (waiting := st.container(key="opening")):
        uploads.open_launch_file()
        uploads.try_attempt()
    if key := stored_tables.awaited():
        with st.sidebar:
            table_picker(key)
        with unseen:
            storage.keep_in_browser(key, uploads.uploader_key("return"))
            uploads.return_slot(key)
        stored_tables.wait_for(key)
        return
    address.follow_address(chosen.title)
    with unseen:
        storage.keep_in_browser()
    stored_tables.notice()
    if place := stage.place_after_lesson():
        st.switch_page(page(place[0]), query_params=place[1])
    try:
        address.write_address()
        # A look at the session lets Streamlit stop this run, and with it a query, once the user has moved on.
        with pulsing(lambda _: st.session_state.get(_FRAMED)), ExitStack() as turn:
            with waiting:
                turn.enter_context(_turn())
                count_first()
            _show(chosen)
    except (InputError, memory.ShortOfMemoryError) as problem:
        text.error(problem)
    session.visit().wanted_file = None  # The page has no such download any more.


def enter() -> None:
    """Each page's first call. On a cold deep link Streamlit runs the page file alone, without the shell."""
    if not st.session_state.pop(_FRAMED, False):
        run()
        st.stop()
