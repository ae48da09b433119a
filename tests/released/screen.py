"""Open a link, and read the page as a visitor does: no widget keys, no session state."""

import base64
import html
import json
import re
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import parse_qsl

import numpy as np
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Block, Widget

from .pins import ROOT

_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?")
_LONGEST_SERIES = 40  # A longer one would hold almost any figure by luck.


@dataclass
class Screen:
    """`lines` hold the sentences, formulas, cells, chart labels and the values that controls show."""

    lines: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    charts: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def shows(self, wanted):
        """A number, to the digits given or as a percentage; "chart:" and a kind of trace; or any text."""
        if isinstance(wanted, str) and wanted.startswith("chart:"):
            return wanted.removeprefix("chart:") in self.charts
        text = "\n".join([*self.lines, *self.code]).replace("{,}", ",")
        if isinstance(wanted, str):
            return wanted.lower() in text.lower()
        numbers = np.array([float(found.replace(",", "")) for found in _NUMBER.findall(text)])
        if isinstance(wanted, int):
            return wanted in numbers
        slack = 0.501 * 10.0 ** -len(repr(wanted).partition(".")[2])
        return bool((abs(np.append(numbers, numbers / 100) - wanted) <= slack).any())


def open_app(link):
    page, _, query = link.removeprefix("/").partition("?")
    app = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=120)
    if page:
        app.switch_page(f"pages/{page}.py")
    app.query_params = dict(parse_qsl(query, keep_blank_values=True))
    return app.run()


def read(app):
    assert not app.exception, app.exception[0].stack_trace
    screen = Screen(errors=[error.value for error in app.error])
    for element in app.main:
        if isinstance(element, Block):
            continue
        component = element.proto.component_name if element.type == "bidi_component" else None
        if component == "sentence":
            screen.lines.append(_data_of(element.proto)["words"])
        elif component == "stage":
            screen.lines.append(html.unescape(re.sub("<.*?>", " ", _data_of(element.proto)["html"])))
        elif component == "grid":
            grid = _data_of(element.proto)
            screen.lines += map(" | ".join, [grid["names"], *grid["rows"][:_LONGEST_SERIES]])
        elif component == "chart":
            figure = json.loads(_data_of(element.proto)["figure"])
            screen.charts += [trace.get("type", "scatter") for trace in figure["data"]]
            screen.lines += _chart_lines(figure)
        elif element.type == "code":
            screen.code.append(element.value)
        elif element.type in ("dataframe", "data_editor", "table"):
            frame = element.value.head(_LONGEST_SERIES)
            screen.lines += [" | ".join(map(str, row)) for row in [frame.columns, *frame.to_numpy()]]
        elif element.type in ("file_uploader", "download_button", "button", "page_link"):
            screen.lines.append(f"[{element.type}] {element.proto.label}")
        elif isinstance(element, Widget):
            screen.lines.append(f"[set to] {_shown_value(element)}")
        elif element.type != "html" and hasattr(element.proto, "body"):
            screen.lines.append(f"{getattr(element.proto, 'label', '')} {element.proto.body}".strip())
    return screen


@cache
def visit(link):
    return read(open_app(link))


def assert_shows(link, pin):
    """`pin` lists what the link shows, and what it would not all show without its last parameter.

    Or it is a dict, with that list as `shows` and the link that differs as `unlike`.
    """
    if isinstance(pin, list):
        pin = {"shows": pin, "unlike": link.rpartition("&")[0] or link.partition("?")[0]}
    screen, other = visit(link), visit(pin["unlike"])
    assert not screen.errors
    assert [wanted for wanted in pin["shows"] if not screen.shows(wanted)] == []
    assert not all(map(other.shows, pin["shows"])), f"{pin['unlike']} shows the same"


def _data_of(component):
    return json.loads(component.json or component.mixed.json)


def _shown_value(widget):
    if widget.type in ("selectbox", "radio") and widget.index is not None:
        return widget.options[widget.index]
    return widget.value


def _chart_lines(part, name=""):
    """A figure's words and plotted values, without its styling."""
    if isinstance(part, dict) and "bdata" in part:
        part = np.frombuffer(base64.b64decode(part["bdata"]), part["dtype"]).tolist()
    if isinstance(part, dict):
        return [line for key, item in part.items() for line in _chart_lines(item, key)]
    if isinstance(part, list):
        if name in ("x", "y", "z") and len(part) > _LONGEST_SERIES:
            return []
        return [line for item in part for line in _chart_lines(item, name)]
    return [str(part)] if name in ("x", "y", "z", "text", "hovertext", "name", "labels", "ticktext") else []
