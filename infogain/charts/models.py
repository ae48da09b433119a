"""The one picture of a model, which needs no training rows."""

from pkgutil import resolve_name

import plotly.graph_objects as go

from infogain.charts.effects import effects_overview
from infogain.charts.rounds import alpha_and_error
from infogain.charts.tree import draw_tree
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.model import AdditiveModel
from infogain.models.kinds import KINDS
from infogain.models.model import Model
from infogain.models.trees.tree import Tree
from infogain.ranking.target import ENOUGH_ROWS


def interest_in(tree: Tree, event: int | None) -> int | None:
    """The index of the class whose rate the tree's nodes show, or None to show class counts.

    Unless `event` names a class, rates are shown only for an amount, or for two classes on enough rows.
    """
    is_plain = tree.schema.is_numeric or (
        len(tree.schema.classes) == 2 and tree.nodes[0].n_rows >= ENOUGH_ROWS
    )
    return tree.schema.event_index(None, tree.totals) if event is None and is_plain else event


def tree_chart(tree: Tree, event: int | None) -> go.Figure:
    return draw_tree(tree, interest=interest_in(tree, event))


def adaboost_chart(model: Ensemble, event: int | None) -> go.Figure:
    return alpha_and_error(model, None)


def additive_chart(model: AdditiveModel, event: int | None) -> go.Figure:
    return effects_overview(model, model.schema.event_index(None, model.totals) if event is None else event)


def model_chart(model: Model, event: int | None = None) -> go.Figure:
    """The chart that the model's kind names. `event` is the index of the class of interest."""
    return resolve_name(KINDS[model.kind].chart)(model, event)
