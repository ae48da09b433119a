"""Each group's figures under a list, side by side and with their intervals."""

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.grouped import ByGroupResult
from infogain.charts import style
from infogain.charts.style import Trace
from infogain.evaluation.groups import GroupMeasure
from infogain.explain.groups import groups_table, titles, writer

_GUTTER, _LINE = 0.05, 30


def by_group_chart(found: ByGroupResult) -> go.Figure:
    """A panel for each measure. Its dotted line is the figure of all the rows together."""
    headings, count = titles(found), len(found.labels)
    width, cells = (1 + _GUTTER) / len(headings), groups_table(found)
    traces, layout, lines = [], {}, []
    for place, (measure, title) in enumerate(headings.items()):
        number = str(place + 1) if place else ""
        tips = (f"{label}: {cell}" for label, cell in zip(found.labels, cells[title], strict=False))
        own = _dots(found, measure, [style.text(tip, 120) for tip in tips])
        traces += [trace | {"xaxis": f"x{number}"} for trace in own]
        values, ticks = found.results.figures[measure].values, {"tickformat": ".3~%", "rangemode": "tozero"}
        if found.schema.is_numeric and measure in ("hits", "outcome"):
            ticks = style.amount_ticks(np.nan_to_num(values), found.schema.outcome)
        span = [place * width, min((place + 1) * width - _GUTTER, 1)]
        layout[f"xaxis{number}"] = style.axis(title, domain=span, anchor="y", nticks=4, tickangle=0, **ticks)
        if np.isfinite(whole := found.results.whole[measure].values[0]):
            lines.append(style.rule("x", whole) | {"xref": f"x{number}"})
    return style.figure(
        traces, 110 + _LINE * count, yaxis=style.rows_axis(found.labels, 24), shapes=lines, **layout
    )


def _dots(found: ByGroupResult, measure: GroupMeasure, tips: list[str]) -> list[Trace]:
    figures, places = found.results.figures[measure], list(range(len(found.labels)))
    low, high = figures.interval()
    bars = {
        "array": high - figures.values,
        "arrayminus": figures.values - low,
        "color": style.ACCENT,
        "width": 0,
    }
    marker = {"color": style.ACCENT, "size": 10}
    traces = [style.dots(figures.values, places, marker, error_x=bars, showlegend=False, **style.hover(tips))]
    if measure == "outcome":
        said, write = found.results.said, writer(found, measure)
        marker = {"color": style.INTERVAL, "size": 12, "symbol": "diamond-open", "line": {"width": 2}}
        tips = [style.text(f"Predicted: {write(value)}") for value in said]
        traces.append(
            style.dots(said, places, marker, name="Predicted", showlegend=True, **style.hover(tips))
        )
    return traces
