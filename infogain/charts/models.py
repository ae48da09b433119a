"""The one picture of a model, which needs no training rows."""

import plotly.graph_objects as go

from infogain.charts.effects import effects_overview
from infogain.charts.rounds import alpha_and_error
from infogain.charts.tree import draw_tree
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.model import AdditiveModel
from infogain.models.model import Model
from infogain.models.trees.tree import Tree
from infogain.ranking.tallies import ENOUGH_ROWS


def interest_in(tree: Tree, event: int | None) -> int | None:
    """With no `event`, a tree shows rates only for two classes, on more rows than a lesson has."""
    is_plain = tree.schema.is_numeric or (
        len(tree.schema.classes) == 2 and tree.nodes[0].n_rows >= ENOUGH_ROWS
    )
    return tree.schema.event_index(None, tree.totals) if event is None and is_plain else event


def model_chart(model: Model, event: int | None = None) -> go.Figure:
    if isinstance(model, Tree):
        return draw_tree(model, interest=interest_in(model, event))
    if isinstance(model, Ensemble):
        return alpha_and_error(model, None)
    assert isinstance(model, AdditiveModel)
    return effects_overview(model, model.schema.event_index(None, model.totals) if event is None else event)
