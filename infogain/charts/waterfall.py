"""One row's way from the overall figure to its own prediction."""

import math
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, line, text
from infogain.explain.rounding import level
from infogain.explain.row_effects import waterfall_of
from infogain.models.gradient.model import AdditiveModel
from infogain.models.model import Cells
from infogain.wording import distinct_labels, quoted, shortened


def waterfall(model: AdditiveModel, cells: Cells, event: int) -> go.Figure:
    """The first row's effects in turn, on an axis of chances or of the target's units."""
    (labels, reached, changes), schema = waterfall_of(model, cells, event), model.schema
    sizes, last = np.diff(reached), len(reached)
    fill = {"color": np.where(sizes > 0, ALERT, ACCENT), "line": {"width": 0}}
    bars = style.row_bars(sizes, fill, base=reached[:-1], y=np.arange(1, last), cliponaxis=False)
    bars |= {"text": [text(change) for change in changes], "textposition": "outside"}
    marks = [text(level(value, schema, float(np.abs(sizes).max(initial=0)))) for value in reached]
    bars |= hover(f"{text(labels[at], 120)}<br>{marks[at - 1]} → {marks[at]}" for at in range(1, last))
    ends = {
        "type": "scatter",
        "mode": "markers+text",
        "x": reached[[0, -1]],
        "y": [0, last],
        "text": [marks[0], marks[-1]],
        "textposition": ["top center", "bottom center"],
        "marker": {"color": MUTED, "size": 14, "symbol": "diamond"},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    downs = [y for place in range(last) for y in (place, place + 1, None)]
    joins = line(reached.repeat(3), downs, "", MUTED, hoverinfo="skip")
    wrapped = ["<br>".join(map(text, wrap(label, 24))) for label in distinct_labels(labels, 42)]
    room = 0.3 * (float(np.ptp(reached)) or 1.0)
    span = [reached.min() - room, reached.max() + room]
    if schema.is_numeric:
        across = axis(text(schema.target, 40), range=span, **style.amount_ticks(reached, schema.outcome))
    else:
        step = min(round_step(span[1] - span[0]), 0.2)
        ticks = step * np.arange(max(np.ceil(span[0] / step), 0), np.floor(min(span[1], 1) / step + 1e-9) + 1)
        title = text(f"Chance of {quoted(shortened(schema.class_names[event], 24))}")
        across = axis(title, range=span, tickvals=ticks.tolist(), tickformat=".6~%")
    return figure(
        [{**joins, "line": {"color": MUTED, "width": 1}}, bars, ends],
        130 + 36 * len(labels),
        showlegend=False,
        xaxis=across,
        yaxis=axis(showgrid=False, tickvals=list(range(last + 1)), ticktext=wrapped, range=[last + 1, -1]),
    )


def round_step(span: float) -> float:
    """The step of 1, 2 or 5 times a power of ten that parts `span` into at most six."""
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(power * size for size in (1, 2, 5, 10) if span / (power * size) <= 6)
