"""What surrounds every page: navigation, looks, the link and the sidebar."""

import importlib
from pathlib import Path

import streamlit as st

from infogain.analysis.samples import APP_FOLDER
from infogain.errors import InputError
from infogain.ui import downloads, history, internals, session, text, uploads
from infogain.ui.sidebar import sidebar

PAGES = {
    "data": ("Data", ":material/table:"),
    "entropy": ("Entropy", ":material/functions:"),
    "ranking": ("Ranking", ":material/sort:"),
    "tree": ("Tree", ":material/account_tree:"),
    "boosting": ("Boosting", ":material/trending_up:"),
    "decide": ("Decide", ":material/checklist:"),
}
_HERE = Path(__file__).parent
_FRAMED = "inside the shell"

internals.keep_uploads_off_disk()


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, icon=icon, default=name == "data")


def run() -> None:
    history.keep_address()
    chosen = st.navigation([page(name) for name in PAGES], position="top")
    icon = str(_HERE / "icon.svg")
    st.set_page_config(f"{chosen.title} · infogain", icon, "wide", "auto")
    st.logo(str(_HERE / "logo.svg"), size="large", icon_image=icon)
    st.html(_HERE / "style.css")
    downloads.make_slot()
    with st.sidebar.container():
        uploads.open_launch_file()
    history.follow_address(chosen.title)
    try:
        sidebar()
        history.write_address()
        st.session_state[_FRAMED] = True
        chosen.run()
    except InputError as problem:
        text.error(problem)
    session.visit().wanted_file = None  # The page has no such download any more.
    # The first page is on screen by now, and this takes a second that the next table would have to wait.
    importlib.import_module("sklearn.model_selection")


def enter() -> None:
    """Each page's first call. On a cold deep link Streamlit runs the page file alone, without the shell."""
    if not st.session_state.pop(_FRAMED, False):
        run()
        st.stop()
