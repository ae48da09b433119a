"""Input widgets that hold no state: each shows the value it is given, and reports what the user enters.

A browser keeps sending a widget's last value, even from a closed popover. So when the table, the page, the
choices or the value change by other means, the widget gets a new key, and what the old one sends is ignored.
A change made in the widget itself keeps its key, and so its focus.

Nothing else in the dashboard calls Streamlit's input widgets. `name` must be unique on the page.
A callback must not hold a table: Streamlit keeps it until the next run, so the table could not be freed.
"""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from infogain.ui.state import session
from infogain.ui.state.memory import ShortOfMemoryError

Report = Callable[[Any], None]
Choices = Mapping[Any, str] | Iterable[str]
_IN_FLIGHT_SECONDS = 1.0


@dataclass
class _Widget:
    key: str
    place: object
    choices: object
    first_value: Any
    value: Any
    has_reported: bool = False
    last_sent: float = 0.0


def _unless_short_of_memory(act: Callable[[], object]) -> None:
    """Run a callback, and show a lack of memory as a toast. The page's own handler has not started yet."""
    try:
        act()
    except ShortOfMemoryError as problem:
        st.toast(str(problem), duration="long")


def _bind(
    name: str, value: Any, report: Report, choices: object = None, per_table: bool = True
) -> tuple[_Widget, dict[str, Any]]:
    """Find or replace the widget called `name`, and give it with its `key` and `on_change` arguments."""
    visit, alive = session.visit(), st.session_state.setdefault("widgets", {})

    def place() -> object:
        return visit.page, visit.table_version if per_table else None

    widget = alive.get(name)
    if (
        widget is None
        or (widget.place, widget.choices, widget.value) != (place(), choices, value)
        or widget.key not in st.session_state
        or st.session_state[widget.key] != value
    ):
        widget = alive[name] = _Widget(f"{name}--{next(visit.serials)}", place(), choices, value, value)

    def changed() -> None:
        entered = st.session_state[widget.key]
        if alive[name] is widget and widget.place == place() and entered != widget.value:
            widget.value, widget.has_reported = entered, True
            _unless_short_of_memory(partial(report, entered))

    return widget, {"key": widget.key, "on_change": changed}


def _titles(choices: Choices) -> dict[Any, str]:
    return dict(choices) if isinstance(choices, Mapping) else {choice: choice for choice in choices}


def select(
    name: str, label: str, choices: Choices, value: Any, report: Report, per_table: bool = True, **looks: Any
) -> None:
    """Draw a drop-down list. `choices` are the values, or map each to its title. Titles must differ."""
    titles = _titles(choices)
    by_title = {title: choice for choice, title in titles.items()}
    shown, options = titles.get(value), list(by_title)
    _, tie = _bind(name, shown, lambda title: report(by_title.get(title, title)), options, per_table)
    st.selectbox(label, options, None if shown is None else options.index(shown), **tie, **looks)


def segments(name: str, label: str, choices: Choices, value: Any, report: Report, **looks: Any) -> None:
    """Draw a row of buttons to choose from. Titles are read as Markdown, so never pass users' text."""
    titles = _titles(choices)
    _, tie = _bind(name, value, report, titles)
    st.segmented_control(
        label, list(titles), default=value, format_func=titles.__getitem__, required=True, **tie, **looks
    )


def multiselect(
    name: str, label: str, choices: Iterable[str], values: Sequence[str], report: Report, **looks: Any
) -> None:
    options = list(choices)
    _, tie = _bind(name, list(values), report, options)
    st.multiselect(label, options, list(values), **tie, **looks)


def number(
    name: str, label: str, low: Any, high: Any, value: Any, report: Report, *, unset: str = "", **looks: Any
) -> None:
    """Draw a field for a whole number. With `unset` it may be left empty, and then shows those words."""
    widget, tie = _bind(name, value, report, (low, high))
    if unset:
        # Only a field whose default is None can be emptied, so the value goes through the session state.
        # It is sent until the browser has reported one, and while an earlier one may still be on its way.
        if not widget.has_reported or time.monotonic() < widget.last_sent + _IN_FLIGHT_SECONDS:
            st.session_state[widget.key], widget.last_sent = value, time.monotonic()
        value, looks = None, {"placeholder": unset, **looks}
    st.number_input(label, low, high, value, **tie, **looks)


def slider(name: str, label: str, low: Any, high: Any, value: Any, report: Report, **looks: Any) -> None:
    _, tie = _bind(name, value, report, (low, high))
    st.slider(label, low, high, value, **tie, **looks)


def text(name: str, label: str, value: str, report: Report, **looks: Any) -> None:
    _, tie = _bind(name, value, report)
    st.text_input(label, value, **tie, **looks)


def toggle(name: str, label: str, value: bool, report: Report, **looks: Any) -> None:
    _, tie = _bind(name, value, report)
    st.toggle(label, value, **tie, **looks)


def tabs(name: str, titles: Sequence[str], opened: str, report: Report) -> Sequence[Any]:
    widget, tie = _bind(name, opened, report, list(titles))
    # Streamlit counts the default as part of the tabs' identity, so it has to stay as it began.
    return st.tabs(titles, default=widget.first_value, **tie)


def button(name: str, label: str, act: Callable[[], object], **looks: Any) -> None:
    """Draw a button. Name it by what it acts on, not by its place, or a double click hits its neighbour."""
    clicked = session.for_this_table(partial(_unless_short_of_memory, act))
    st.button(label, f"{name}--{session.visit().table_version}", on_click=clicked, **looks)
