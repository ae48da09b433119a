"""One column in a later table, beside the training rows."""

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.saved.changes import ColumnShift
from infogain.charts import style
from infogain.charts.style import ACCENT, MUTED, axis, figure, text
from infogain.data.phrases import shown_label
from infogain.explain.rounding import percent
from infogain.information.measures import shares
from infogain.wording import counted

_MOST_GROUPS = 11


def then_and_now(comparison: ColumnShift) -> go.Figure:
    """Bars of a column's shares in training and now. Of many labels, those that moved least share a bar."""
    table = np.array([shares(comparison.before), shares(comparison.now)])
    held = np.flatnonzero(table.any(axis=0))
    shown = np.sort(held[np.argsort(-np.abs(table[1] - table[0])[held], kind="stable")][:_MOST_GROUPS])
    labels, bars = [shown_label(comparison.groups[place]) for place in shown], table[:, shown]
    if (others := np.setdiff1d(held, shown)).size:
        labels.append(counted(len(others), "other"))
        bars = np.column_stack([bars, table[:, others].sum(axis=1)])
    fills = {"In training": style.fill(MUTED, "/"), "In this table": style.fill(ACCENT)}
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": values,
            "y": np.arange(len(labels)),
            "name": name,
            "marker": fill,
            **style.hover(
                f"{text(label)}: {percent(v)} {name.lower()}" for label, v in zip(labels, values, strict=True)
            ),
        }
        for (name, fill), values in zip(fills.items(), bars, strict=True)
    ]
    across = axis(f"Share of rows, by {text(comparison.field.name, 30)}", tickformat=".0%")
    height = 110 + 22 * max(len(labels), 6)
    return figure(traces, height, barmode="group", xaxis=across, yaxis=style.rows_axis(labels))
