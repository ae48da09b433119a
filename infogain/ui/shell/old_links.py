"""Links to the tabs that Tree and Boosting once had, and that Decide has now."""

import streamlit as st

from infogain.ui.state import session
from infogain.ui.widgets.pages import page

_PLACES = {
    "classify": {"decide_tab": "use", "use_on": "row"},
    "score": {"decide_tab": "use", "use_on": "file"},
    "sql": {"decide_tab": "use", "use_on": "sql"},
    "verdict": {"decide_tab": "compare"},
}


def to_decide(model: str) -> None:
    """If the link names a tab that has moved, go to it on Decide. `model` is "tree" or "boosting"."""
    view, key = session.workspace().view, f"{model}_tab"
    if view.get(key) in _PLACES:
        view |= _PLACES[view.pop(key)]
        session.propose(session.analysis().changed("decision.model", model))
        st.switch_page(page("decide"))
