"""Put a model to use on one row, and show how it got its answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from infogain.analysis.policy import Policy
from infogain.analysis.study import Study
from infogain.charts.rounds import vote_steps
from infogain.charts.tree import draw_tree
from infogain.errors import InputError
from infogain.explain import growth, prediction, working
from infogain.explain.rounding import percent
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.model import Cells, Model
from infogain.models.trees.tree import Tree
from infogain.ui.panels.effects import row_waterfall
from infogain.ui.panels.example import example
from infogain.ui.panels.scorecard import row_points
from infogain.ui.widgets import text
from infogain.ui.widgets.chart import chart
from infogain.wording import counted, shortened


def row_panel(policy: Policy, study: Study | None) -> None:
    """Draw a form for one row, and the answer. `study` is None for a saved model."""
    model, index, cutoff, among = policy.model, policy.event_index, policy.cutoff, None
    answer = st.container()
    try:
        cells = example(model, study, policy.spreads)
    except InputError as problem:
        with answer:
            text.error(problem)
        return
    if study:
        among = study.cached("Ranking the rows", (model, index), lambda _: _scores(model, study, index))
    with answer:
        of_interest = study.interest is not None if study else cutoff is not None
        heading, standing = prediction.answer(policy, cells, among, of_interest)
        text.heading(heading)
        if model.schema.is_numeric:
            text.say(prediction.range_of(model, cells))
        text.say(standing)
        text.say(prediction.why(model, cells, index))
    if draw_working := _ROW_WORKING.get(model.kind):
        draw_working(model, cells, index, study.interest if study else index)


def _scores(model: Model, study: Study, event: int) -> np.ndarray:
    return model.estimates(model.cells_in(study.data.to_memory()))[:, event].copy()


def _path(tree: Tree, cells: Cells, event: int, interest: int | None) -> None:
    node = tree.nodes[tree.apply(cells)[0]]
    rows = counted(node.n_rows, "training row")
    said = f"The row stops at a node of {rows}. {growth.verdict(node, tree, interest)}"
    if interest is not None and not tree.schema.is_numeric:
        share = node.weights[interest] / node.weights.sum()
        if percent(share) != percent(tree.estimates(cells)[0, interest]):
            said += " The row’s chance differs from that share because it is smoothed."
    text.caption(said)
    figure = draw_tree(tree, focus=node, lit=True, interest=interest)
    chart(figure, "path_drawing", "The tree, with the row's path lit")


def _votes(model: Ensemble, cells: Cells, event: int, interest: int | None) -> None:
    voted = np.array([round_.voter.class_indices(cells)[0] for round_ in model.rounds], dtype=int)
    alphas, names = np.array([round_.alpha for round_ in model.rounds]), model.schema.class_names
    ranked = np.argsort(-np.bincount(voted, alphas, len(names)), kind="stable")[:4].tolist()
    text.working(
        working.weight_sum(f"Votes for {shortened(names[k], 30)}", None, alphas[voted == k]) for k in ranked
    )
    if model.rounds:
        figure = vote_steps(model, voted, int(model.class_indices(cells)[0]))
        chart(figure, "vote", "Each learner's signed alpha, adding up to the prediction")


# By kind of model, what shows how one row got its prediction.
_ROW_WORKING: dict[str, Callable[[Any, Cells, int, int | None], None]] = {
    "tree": _path,
    "boosting": _votes,
    "card": lambda card, cells, *_: row_points(card, cells),
    "gradient": lambda model, cells, event, _: row_waterfall(model, cells, event),
}
