"""Put this folder's scripts and stylesheets on the page, and learn when a script has failed there."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.components.v1 import declare_component

from infogain.slides import BROWSER_FOLDER as SLIDES_FOLDER
from infogain.ui.browser.internals import fails_soft

_FOLDER = Path(__file__).parent
_FAILED = "failed scripts"


def _path(name: str, suffix: str) -> Path:
    """The script and the stylesheet called "slide" live with the files of slides, which share them."""
    return (SLIDES_FOLDER if name == "slide" else _FOLDER) / f"{name}.{suffix}"


@cache
def _source(*names: str) -> str:
    return "".join(_path(name, "js").read_text("utf-8") for name in names)


class Component(NamedTuple):
    """A script that is given data at each run. Its file defines `render`, and may call the `helpers`."""

    name: str
    helpers: tuple[str, ...] = ()
    html: str | None = None

    @property
    def has_failed(self) -> bool:
        """Whether it has thrown an error in this visit. The caller should then do without it."""
        return self.name in st.session_state.get(_FAILED, ())

    def show(self, key: str, data: dict[str, Any], **arguments: Any) -> None:
        """Put it on the page, unless it has failed. `arguments` are its callbacks and its size."""
        if self.has_failed:
            return
        source = _source(*self.helpers, self.name, "component")
        failed = st.session_state.setdefault(_FAILED, set())
        st.components.v2.component(self.name, html=self.html, js=source, isolate_styles=False)(
            key=key, data=data, on_failed_change=lambda: failed.add(self.name), **arguments
        )


CHART = Component(
    "chart",
    ("load_plotly", "preview", "save_chart", "slide"),
    '<div class="chart" role="figure" aria-busy="true"><div></div></div>'
    '<div class="save-chart" role="group" aria-label="Save this chart">'
    "<button value=png>PNG</button><button value=svg>SVG</button></div>",
)
SENTENCE = Component("sentence", ("preview",), '<p class="sentence" aria-live="polite"></p>')
PLAYER = Component("player", ("counting",))
STAGE = Component("stage", ("counting", "slide"))
GRID = Component("grid", html='<div class="grid"></div>')
PASTE = Component("paste")
STORAGE = Component("storage")


def add_stylesheet(name: str) -> None:
    st.html(_path(name, "css"))


def _run(source: str) -> None:
    st.html(f"<script>{source}</script>", unsafe_allow_javascript=True)


def guard_inputs() -> None:
    """Keep a double click off a second button, and a typed comma from multiplying a whole number."""
    _run(_source("input_guards"))


def press_button(key: str) -> None:
    """Have the browser press the button with this key, once it is on the page."""
    _run(f"({_source('press')})({json.dumps(key)})")


def plotly_url(version: str) -> str:
    """Where `preload_plotly` serves plotly.js, relative to the page."""
    return f"component/{__name__}.plotly/plotly.min.js?{version}"


@fails_soft(None)
def preload_plotly(folder: Path, version: str) -> None:
    """Serve plotly.js from `folder`, and have the browser fetch it while the server works on the page."""
    declare_component("plotly", folder)  # Never shown: Streamlit serves any declared component's folder.
    _run(f"({_source('load_plotly')})({json.dumps(plotly_url(version))}).catch(console.error)")
