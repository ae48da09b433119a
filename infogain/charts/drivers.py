"""The leading drivers as a chart for the report: across the page, or beside their sentences."""

import html
from dataclasses import replace

import plotly.graph_objects as go

from infogain.analysis.adjusted import Findings
from infogain.charts import style
from infogain.charts.adjusting import added_chart
from infogain.charts.ranking import ranking_chart
from infogain.explain import drivers
from infogain.explain.survey import spoken

_BARS = 5
# The chart's width, a bar's height, the size of its type and the most letters in a name.
_NARROW, _WIDE = (300, 19, 11, 20), (700, 24, 13, 48)


def leading_drivers(found: Findings, is_wide: bool = False) -> tuple[go.Figure, str] | None:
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
    width, bar_height, size, letters = _WIDE if is_wide else _NARROW
    names = [spoken(name, found.ranking.data.schema, letters) for name in names]
    drawn, font = {trace.name for trace in chart.data}, {"size": size}
    remarks = {"95% interval": "Lines are 95% intervals.", "By chance": "Hatching is what chance would give."}
    caption = [
        f"{html.unescape(chart.layout.xaxis.title.text)}.",
        *(remarks[n] for n in remarks if n in drawn),
    ]
    chart.update_traces(textfont=font, selector={"mode": "text"})
    chart.update_layout(
        width=width,
        height=8 + bar_height * len(names),
        font={"family": "Arial, sans-serif"},
        showlegend=False,
        margin={"l": 0, "r": (1 if is_wide else 0.8) * chart.layout.margin.r, "t": 4, "b": 4},
        xaxis={"visible": False},
        yaxis={
            "tickfont": font,
            "ticklabelstandoff": 4,
            "ticktext": style.rows_axis(names, letters)["ticktext"],
        },
    )
    return chart, " ".join(caption)
