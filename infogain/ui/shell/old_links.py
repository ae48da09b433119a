"""Links to the tabs that Tree and Boosting once had, and that Decide has now."""

import streamlit as st

from infogain.ui.shell import router
from infogain.ui.state import session

_PLACES = {
    "classify": {"decide_tab": "use", "use_on": "row"},
    "score": {"decide_tab": "use", "use_on": "file"},
    "sql": {"decide_tab": "use", "use_on": "sql"},
    "verdict": {"decide_tab": "compare"},
}


def to_decide(model: str) -> None:
    """`model` is "tree" or "boosting": the name of the page, and of the model that its link meant."""
    view, key = session.workspace().view, f"{model}_tab"
    if view.get(key) in _PLACES:
        view |= _PLACES[view.pop(key)]
        session.propose(session.analysis().changed("decision.model", model))
        st.switch_page(router.page("decide"))
