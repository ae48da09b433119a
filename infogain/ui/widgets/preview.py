"""What the next moves would show, sent ahead so that the browser shows it without waiting for the server."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from infogain.ui import browser
from infogain.ui.state import session

NEXT = "next"
_SENTENCE = browser.script("preview", "sentence")

# By move, the parts of a component's data that it changes.
Foreseen = Mapping[str, Mapping[str, str]]


def click_on(chart: str, value: str) -> str:
    """The name of that move."""
    return f"{chart}:{value}"


def with_foresight(data: Mapping[str, Any], foreseen: Foreseen | None) -> dict[str, Any]:
    """The serial has each run's data taken up, even the same again, as after a move that came to nothing."""
    serial = next(session.visit().serials) if foreseen else None
    return {**data, "foreseen": dict(foreseen or {}), "serial": serial}


def say(sentence: str, after: Mapping[str, str]) -> None:
    """A page's one sentence that follows its moves, and what it reads `after` each."""
    data = with_foresight({"words": sentence}, {move: {"words": words} for move, words in after.items()})
    st.components.v2.component(
        "sentence",
        html='<p class="sentence" aria-live="polite"></p>',
        js=_SENTENCE,
        isolate_styles=False,
    )(key="sentence", data=data)
