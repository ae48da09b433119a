"""A points card as bars."""

import plotly.graph_objects as go

from infogain.charts import style
from infogain.models.scorecard.model import Scorecard
from infogain.wording import shortened


def card_chart(card: Scorecard, event: int | None = None) -> go.Figure:
    """A bar for each group's points. They speak for the card's own event, whichever `event` is asked for."""
    lines = card.points()
    labels = [
        f"{shortened(name, 22)}: {group}" for name, group in zip(lines.attribute, lines.group, strict=True)
    ]
    shades = [(style.ACCENT, style.MUTED)[place % 2] for place in lines.attribute.factorize()[0]]
    points, top = lines["points"].tolist(), max(lines["points"], default=1)
    bars = style.row_bars(
        points, style.fill(shades), **style.hover(style.text(label, 160) for label in labels)
    )
    ends, margin = style.end_labels(points, [str(each) for each in points], top)
    title = style.text(f"Points towards {card.schema.target} = {card.event}")
    return style.figure(
        [bars | {"showlegend": False}, ends],
        90 + 22 * len(lines),
        xaxis=style.axis(title, range=[0, top]),
        yaxis=style.rows_axis(labels, 50),
        margin={"l": 8, "r": margin, "t": 8, "b": 8},
    )
