"""The dashboard's pages, for the menu and for links."""

import streamlit as st

from infogain.analysis.samples import APP_FOLDER

PAGES = {
    "data": ("Data", ":material/table:"),
    "entropy": ("Entropy", ":material/functions:"),
    "ranking": ("Ranking", ":material/sort:"),
    "tree": ("Tree", ":material/account_tree:"),
    "boosting": ("Boosting", ":material/trending_up:"),
    "change": ("Change", ":material/waterfall_chart:"),
    "decide": ("Decide", ":material/checklist:"),
}


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, icon=icon, default=name == "data")
