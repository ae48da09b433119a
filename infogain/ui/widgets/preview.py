"""Send the browser what each likely next move would show, so that it need not wait for the server."""

from collections.abc import Mapping
from typing import Any

from infogain.ui.browser.scripts import SENTENCE
from infogain.ui.state import session
from infogain.ui.widgets import text

NEXT = "next"

# By move, the parts of a component's data that it changes.
Previews = Mapping[str, Mapping[str, str]]


def click_on(chart: str, value: str) -> str:
    """The name of the move that is a click on this `value` in this `chart`."""
    return f"{chart}:{value}"


def with_previews(data: Mapping[str, Any], previews: Previews | None) -> dict[str, Any]:
    """A component's data with its previews. A new serial makes it redraw even if the data is unchanged."""
    serial = next(session.visit().serials) if previews else None
    return {**data, "previews": dict(previews or {}), "serial": serial}


def say(sentence: str, after: Mapping[str, str]) -> None:
    """Show the page's one sentence that has previews. `after` gives its words after each move."""
    data = with_previews({"words": sentence}, {move: {"words": words} for move, words in after.items()})
    SENTENCE.show("sentence", data)
    if SENTENCE.has_failed:
        text.say(sentence)
