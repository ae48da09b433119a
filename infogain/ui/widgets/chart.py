"""Put a Plotly figure on the page, and report clicks on it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from plotly.graph_objects import Figure as Figure
from plotly.io.json import to_json_plotly

from infogain.ui.browser import scripts
from infogain.ui.state import session
from infogain.ui.widgets import preview


def preload_plotly() -> None:
    """Serve the plotly package's own plotly.js, and have the browser start to fetch it."""
    scripts.preload_plotly(Path(plotly.__file__).parent / "package_data", plotly.__version__)


def as_json(figure: Figure) -> str:
    drawing = figure.to_plotly_json()
    drawing["layout"].pop("template", None)
    return to_json_plotly(drawing)


def _plain_chart(figure: Figure, key: str, alt: str, on_click: Callable[[Any], None] | None) -> None:
    """Draw Streamlit's own chart, for when ours has failed. It reports a click as a selection."""
    # A new key after each click clears the selection, so that the same point can be clicked again.
    key_name, serials = f"{key} key", session.visit().serials
    widget = st.session_state.setdefault(key_name, f"{key}--{next(serials)}")

    def report_selection() -> None:
        st.session_state.pop(key_name, None)
        for point in st.session_state[widget]["selection"]["points"][:1]:
            value = point.get("customdata", point.get("id"))
            if on_click:
                on_click(value[0] if isinstance(value, list) else value)

    st.plotly_chart(
        figure,
        key=widget,
        alt=alt,
        on_select=report_selection if on_click else "ignore",
        selection_mode="points",
        config={"displayModeBar": False},
    )


def chart(
    figure: Figure,
    key: str,
    alt: str,
    on_click: Callable[[Any], None] | None = None,
    *,
    enlarge: bool = False,
    marked: str | None = None,
    previews: preview.Previews | None = None,
    title: str = "",
    note: str = "",
) -> None:
    """Draw a figure. `on_click` is given the clicked point's `customdata`, or an icicle's `id`.

    With `enlarge`, the stylesheet sets the chart's height, and all in it grows to be read on a slide.
    `marked` highlights the annotation of that name, or the row with that `customdata`.
    `previews` gives, for each move, another "marked", or another "figure" made by `as_json`.

    The chart can be saved as a picture, under the heading and the sentence that precede it on the page.
    Give a `title` where that heading is about something else. The picture's small print is `note`, or else
    the first sentence of `alt`.
    """

    @session.for_this_table
    def report(clicked: Any) -> None:
        if on_click and clicked is not None:
            on_click(clicked)

    if scripts.CHART.has_failed:
        _plain_chart(figure, key, alt, report if on_click else None)
        return
    given = {
        "name": key,
        "figure": as_json(figure),
        "marked": marked,
        "enlarge": enlarge,
        "alt": alt,
        "title": title,
        "note": note.strip() or alt.partition(". ")[0],
        "isClickable": on_click is not None,
        "script": scripts.plotly_url(plotly.__version__),
    }
    scripts.CHART.show(
        key=key,
        data=preview.with_previews(given, previews),
        height="content" if enlarge else figure.layout.height,
        on_clicked_change=lambda: report(st.session_state[key]["clicked"]),
    )
