"""The one picture of a model, which needs no training rows."""

import plotly.graph_objects as go

from infogain.charts.effects import effects_overview
from infogain.charts.rounds import alpha_and_error
from infogain.charts.tree import draw_tree
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.model import AdditiveModel
from infogain.models.model import Model
from infogain.models.trees.tree import Tree
from infogain.ranking.flags import ENOUGH_ROWS


def model_chart(model: Model, event: int | None = None) -> go.Figure:
    """With no `event`, a tree shows rates only for two classes, on more rows than a lesson has."""
    index = model.schema.event_index(None, model.totals) if event is None else event
    if isinstance(model, Tree):
        in_rates = event is not None or (
            len(model.schema.classes) == 2 and model.nodes[0].n_rows >= ENOUGH_ROWS
        )
        return draw_tree(model, interest=index if in_rates or model.schema.is_numeric else None)
    if isinstance(model, Ensemble):
        return alpha_and_error(model, None)
    assert isinstance(model, AdditiveModel)
    return effects_overview(model, index)
