"""What surrounds every page: navigation, looks, the link and the sidebar."""

import importlib
import sys
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser

from infogain.analysis.samples import APP_FOLDER
from infogain.errors import InputError
from infogain.ui import session, text, uploads
from infogain.ui.sidebar import sidebar

PAGES = {
    "data": ("Data", ":material/table:"),
    "entropy": ("Entropy", ":material/functions:"),
    "ranking": ("Ranking", ":material/sort:"),
    "tree": ("Tree", ":material/account_tree:"),
    "boosting": ("Boosting", ":material/trending_up:"),
}
_HERE = Path(__file__).parent
_FRAMED = "inside the shell"

# The server would otherwise park an upload of over 1 MB in a temporary file.
MultiPartParser.spool_max_size = sys.maxsize


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, icon=icon, default=name == "data")


def run() -> None:
    chosen = st.navigation([page(name) for name in PAGES], position="top")
    icon = str(_HERE / "icon.svg")
    st.set_page_config(f"{chosen.title} · infogain", icon, "wide", "auto")
    st.logo(str(_HERE / "logo.svg"), size="large", icon_image=icon)
    st.html(_HERE / "style.css")
    uploads.offer_launch_file()
    session.follow_link(chosen.title)
    try:
        sidebar()
        session.write_link()
        st.session_state[_FRAMED] = True
        chosen.run()
    except InputError as problem:
        text.error(problem)
    # The first page is on screen by now, and this takes a second that the next table would have to wait.
    importlib.import_module("sklearn.model_selection")


def enter() -> None:
    """Each page's first call. On a cold deep link Streamlit runs the page file alone, without the shell."""
    if not st.session_state.pop(_FRAMED, False):
        run()
        st.stop()
