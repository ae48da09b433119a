"""Put a Plotly figure on the page, in an element that outlasts a change of the figure."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from plotly.graph_objects import Figure as Figure
from plotly.io.json import to_json_plotly
from streamlit.components.v1 import declare_component

from infogain.ui import browser
from infogain.ui.state import session
from infogain.ui.widgets import preview

_LOADER = browser.script("load_plotly")
_SCRIPT = browser.script("load_plotly", "preview", "chart")
_PLOTLY = f"component/{__name__}.plotly/plotly.min.js?{plotly.__version__}"
_FRAME = '<div class="chart" role="figure" aria-busy="true"><div></div></div>'


def load_plotly() -> None:
    """Lets the browser fetch and parse it while the server is still working out the first answer."""
    # Streamlit serves the folder of any component that is declared, and plotly.js lies in this one.
    declare_component("plotly", Path(plotly.__file__).parent / "package_data")
    st.html(f'<script>({_LOADER})("{_PLOTLY}")</script>', unsafe_allow_javascript=True)


def as_json(figure: Figure) -> str:
    drawing = figure.to_plotly_json()
    drawing["layout"].pop("template", None)
    return to_json_plotly(drawing)


def chart(
    figure: Figure,
    key: str,
    alt: str,
    on_click: Callable[[Any], None] | None = None,
    *,
    enlarge: float | None = None,
    marked: str | None = None,
    foreseen: preview.Foreseen | None = None,
) -> None:
    """`on_click` is given the clicked point's `customdata`, or an icicle's `id`.

    With `enlarge`, the stylesheet sets the chart's height, and all in it grows by up to that factor on a
    screen 720 px tall. `marked` picks out the annotation of that name, or the row with that `customdata`.
    A move that is `foreseen` gives another "marked", or another "figure" `as_json`.
    """
    visit, drawn_for = session.visit(), session.visit().turn

    def report_click() -> None:
        clicked = st.session_state[key]["clicked"]
        if on_click and clicked is not None and visit.turn == drawn_for:
            on_click(clicked)

    given = {
        "name": key,
        "figure": as_json(figure),
        "marked": marked,
        "enlarge": enlarge,
        "alt": alt,
        "isClickable": on_click is not None,
        "script": _PLOTLY,
    }
    st.components.v2.component("chart", html=_FRAME, js=_SCRIPT, isolate_styles=False)(
        key=key,
        data=preview.with_foresight(given, foreseen),
        height="content" if enlarge else figure.layout.height,
        on_clicked_change=report_click,
    )
