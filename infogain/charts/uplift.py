"""Charts of what an action changes."""

import plotly.graph_objects as go

from infogain.charts.tree import draw_tree
from infogain.models.uplift.tree import UpliftTree


def uplift_chart(tree: UpliftTree, event: int | None = None) -> go.Figure:
    return draw_tree(tree)
