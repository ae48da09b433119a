"""The leading drivers as a chart small enough to stand beside their sentences in the report."""

import html
from dataclasses import replace

import plotly.graph_objects as go

from infogain.analysis.adjusted import Findings
from infogain.charts import style
from infogain.charts.adjusting import added_chart
from infogain.charts.ranking import ranking_chart
from infogain.explain import drivers

_BARS, _BAR_HEIGHT, _FONT_SIZE, _NAME = 5, 19, 11, 20
WIDTH = 300


def leading_drivers(found: Findings) -> tuple[go.Figure, str] | None:
    """The Ranking page's first bars, and a caption in place of their axis. None if there is no driver."""
    if added := found.added:
        names = added.names[:_BARS]
        chart = added_chart(
            replace(added, bars=tuple(bar._replace(overlaps=()) for bar in added.bars)), _BARS
        )
    elif found.ranking.leader is not None:
        names = list(drivers.shown_ranking(found.ranking)["attribute"][:_BARS])
        chart = ranking_chart(found.ranking, _BARS)
    else:
        return None
    drawn, font = {trace.name for trace in chart.data}, {"size": _FONT_SIZE}
    remarks = {"95% interval": "Lines are 95% intervals.", "By chance": "Hatching is what chance would give."}
    caption = [
        f"{html.unescape(chart.layout.xaxis.title.text)}.",
        *(remarks[n] for n in remarks if n in drawn),
    ]
    chart.update_traces(textfont=font, selector={"mode": "text"})
    chart.update_layout(
        width=WIDTH,
        height=8 + _BAR_HEIGHT * len(names),
        font={"family": "Arial, sans-serif"},
        showlegend=False,
        margin={"l": 0, "r": 0.8 * chart.layout.margin.r, "t": 4, "b": 4},
        xaxis={"visible": False},
        yaxis={
            "tickfont": font,
            "ticklabelstandoff": 4,
            "ticktext": style.rows_axis(names, _NAME)["ticktext"],
        },
    )
    return chart, " ".join(caption)
