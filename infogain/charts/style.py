"""One palette and one layout. Every fill here reads on a light and on a dark background."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from infogain.data.fields import Field
from infogain.data.phrases import with_unit
from infogain.wording import distinct_labels, shortened

# Okabe and Ito's colours, which stay apart under every common form of colour blindness.
_CLASS_COLOURS = ("#E69F00", "#2B8CCB", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#B8AA00", "#8C8C8C")
_ATTRIBUTE_COLOURS = ("#7565E8", "#44AA99", "#CC6677", "#999933", "#88CCEE", "#AA4499", "#DDCC77", "#117733")
_PATTERNS = ("/", "", ".", "x", "\\", "+", "-", "|", "")
_SYMBOLS = ("diamond", "circle", "square", "triangle-up", "x", "cross", "star", "triangle-down", "hexagon")

ACCENT, MUTED, ALERT = "#7565E8", "#98A1B2", "#E0475B"
FAINT, ACCENT_WASH = "rgba(152,161,178,0.25)", "rgba(117,101,232,0.2)"
SHADES = [[0, "rgba(117,101,232,0.04)"], [1, "rgba(117,101,232,0.9)"]]
# The dashboard's stylesheet swaps these two for colours that suit the theme in use.
INK, PILL = "#1D2433", "#ECEFF5"
INTERVAL = "#E69F00"  # It shows on the bars, and on a light or a dark page.
FONT_SIZE = 14
_FONT = {"size": FONT_SIZE, "color": INK}
MAX_LEGEND = 12
_NARROWEST_PLOT, _LETTER = 90, 7  # In pixels.

Trace = dict[str, Any]


def text(label: str, width: int = 60) -> str:
    """Users' text, safe from Plotly's HTML and its %{…} templates."""
    return html.escape(shortened(label, width), quote=False).replace("%", "&#37;")


def class_colour(index: int) -> str:
    return _CLASS_COLOURS[index % len(_CLASS_COLOURS)]


def class_tint(index: int, strength: float) -> str:
    """From white at 0 towards the class's colour at 1, and always light enough for black text."""
    channels = (255 + 0.8 * strength * (channel - 255) for channel in bytes.fromhex(class_colour(index)[1:]))
    return f"rgb({','.join(str(round(channel)) for channel in channels)})"


def class_wash(index: int, opacity: float) -> str:
    """The class's colour, faint enough for the page's own ink to be read on it."""
    return f"rgba({','.join(map(str, bytes.fromhex(class_colour(index)[1:])))},{opacity:.3f})"


def class_symbol(index: int) -> str:
    return _SYMBOLS[index % len(_SYMBOLS)]


def fill(colour: str | list[str], pattern: str | list[str] = "") -> Trace:
    shading = {"shape": pattern, "fillmode": "overlay", "fgcolor": "white", "fgopacity": 0.45, "size": 7}
    return {"color": colour, "line": {"width": 0}, "pattern": {**shading, "solidity": 0.2}}


def class_fill(index: int) -> Trace:
    """A class's colour and pattern, so that nothing is told by colour alone."""
    return fill(class_colour(index), _PATTERNS[index % len(_PATTERNS)])


def attribute_fill(index: int) -> Trace:
    return fill(_ATTRIBUTE_COLOURS[index], _PATTERNS[index + 1]) if index >= 0 else fill(MUTED)


def class_bar(index: int, names: Sequence[str], **trace: Any) -> Trace:
    name = text(distinct_labels(names, 28)[index], 28)
    legend = {"name": name, "showlegend": len(names) <= MAX_LEGEND, "legendrank": index}
    return {"type": "bar", "marker": class_fill(index), **legend, **trace}


def hover(lines: Iterable[str]) -> Trace:
    """The trace settings that show `lines` as tooltips. They must be escaped already."""
    return {"hovertext": list(lines), "hoverinfo": "text"}


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", **trace: Any) -> Trace:
    stroke = {"color": colour, "dash": dash, "width": 2.5}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": stroke, **trace}


def dots(x: Any, y: Any, marker: Trace, **trace: Any) -> Trace:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **trace}


def row_bars(lengths: Any, marker: Trace, **trace: Any) -> Trace:
    """Horizontal bars at 0, 1, 2 …, for a `rows_axis`."""
    return {
        "type": "bar",
        "orientation": "h",
        "x": lengths,
        "y": list(range(len(lengths))),
        "marker": marker,
        **trace,
    }


def heat(z: Any, low: float, high: float | None, colours: Any, **trace: Any) -> Trace:
    return {"type": "heatmap", "z": z, "zmin": low, "zmax": high, "colorscale": colours, **trace}


def rule(axis: str, at: float, colour: str = MUTED, dash: str = "dot") -> Trace:
    """A line across the whole plot, where `axis` equals `at`."""
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
    return {"type": "line", "line": {"color": colour, "dash": dash, "width": 2}, **ends}


def end_labels(ends: Any, labels: Sequence[str], high: float, low: float = 0) -> tuple[Trace, int]:
    """A trace of escaped labels after the bars' `ends`, and the right margin that they need."""
    spare = [_NARROWEST_PLOT * (high - end) / (high - low) for end in ends]
    margin = max(
        (14 + _LETTER * len(label) - free for label, free in zip(labels, spare, strict=True)), default=0
    )
    words = {"text": [f" {label}" for label in labels], "textposition": "middle right", "textfont": _FONT}
    bare = {"cliponaxis": False, "showlegend": False, "hoverinfo": "skip"}
    trace = {"type": "scatter", "mode": "text", "x": ends, "y": list(range(len(labels))), **words, **bare}
    return trace, max(round(margin), 16)


def axis(title: str = "", **settings: Any) -> Trace:
    return {
        "title": {"text": title, "font": _FONT, "standoff": 8},
        "tickfont": _FONT,
        "automargin": True,
        "fixedrange": True,
        "zeroline": False,
        **settings,
    }


def small_ticks(values: Any) -> Trace:
    """The settings for ticks of `values` in the target's units. Plotly would write 0.0004 as 400μ."""
    largest = np.abs(values).max(initial=0)
    return {"exponentformat": "none" if largest > 1e-6 else "e"} if largest < 1 else {}


def amount_ticks(values: Any, field: Field | None) -> Trace:
    """The settings for ticks of `values` with the field's currency, unit or percent sign."""
    if field and field.notation and field.notation.percent:
        return {"tickformat": ",.6~%"}
    before, _, after = html.escape(with_unit("\0", field), quote=False).partition("\0")
    return {"tickprefix": before, "ticksuffix": after, **small_ticks(values)}


def label_axis(labels: Sequence[str], width: int = 32, title: str = "", **settings: Any) -> Trace:
    """An axis with labels at 0, 1, 2 …, so that ones that look alike or like dates keep their places."""
    texts = [text(label, width) for label in distinct_labels(labels, width)]
    ticks = {"tickvals": list(range(len(labels))), "ticktext": texts}
    return axis(title, showgrid=False, **ticks, **settings)


def rows_axis(labels: Sequence[str], width: int = 32, title: str = "") -> Trace:
    return label_axis(labels, width, title, range=[len(labels) - 0.5, -0.5])


def whole_axis(title: str, last: int, **settings: Any) -> Trace:
    return axis(title, **({"dtick": 1} if last <= 12 else {}), **settings)


def figure(traces: Sequence[Trace], height: float, **layout: Any) -> go.Figure:
    legend = {
        "orientation": "h",
        "x": 0,
        "y": 1.01,
        "yanchor": "bottom",
        "traceorder": "normal",
        "font": _FONT,
        "itemclick": False,
        "itemdoubleclick": False,
    }
    defaults = {
        "height": round(height),
        "margin": {"l": 8, "r": 8, "t": 34, "b": 8},
        "font": _FONT,
        "legend": legend,
        "barmode": "stack",
        "dragmode": False,
        "hoverlabel": {"font": {"size": FONT_SIZE}, "align": "left"},
    }
    return go.Figure(list(traces), {**defaults, **layout})
