"""A small table with the textbook's tree and two rounds of AdaBoost, and the ties met on the way to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.explain import findings, growth
from infogain.information.measures import TIE
from infogain.models.boosting.adaboost import boost_with
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.boosting.settings import BoostSettings
from infogain.models.trees.growth import grow_with
from infogain.models.trees.history import Step
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree
from infogain.wording import listed, quoted

MAX_ROWS, MAX_ATTRIBUTES, MAX_CLASSES = 30, 6, 4
LIMITS = f"{MAX_ROWS} rows, {MAX_ATTRIBUTES} attributes and {MAX_CLASSES} classes"
ROUNDS = 2


def require_few_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"A worksheet is done by hand, so it takes up to {LIMITS}. This has {rows:,} rows.")


def require_small(data: Dataset) -> None:
    """Raise an InputError unless a student could work the table by hand."""
    require_few_rows(len(data))
    limit = f"A worksheet is done by hand, so it takes up to {LIMITS}."
    if len(data.attributes) > MAX_ATTRIBUTES:
        raise InputError(f"{limit} This has {len(data.attributes):,} attributes. Leave some out.")
    if len(data.classes) > MAX_CLASSES:
        raise InputError(f"{limit} {quoted(data.target)} has {len(data.classes):,} classes.")
    if nothing_to_predict := findings.one_class(data):
        raise InputError(nothing_to_predict)


@dataclass(eq=False)
class Exercise:
    """All of a table's rows, and the models that the worksheet's rules lead to."""

    data: Dataset

    @cached_property
    def tree(self) -> Tree:
        return grow_with(self.data, TreeSettings())

    @cached_property
    def ensemble(self) -> Ensemble:
        return boost_with(self.data, BoostSettings(rounds=ROUNDS))


def _is_close(values: np.ndarray | list[float], margin: float) -> bool:
    """Whether the two largest values lie within `margin` of each other."""
    return len(values) > 1 and bool(np.diff(np.sort(values)[-2:])[0] <= margin)


def _cut_gains(step: Step, index: int) -> list[float]:
    """The gain of every threshold of an attribute at a step's node, with its blanks on either side."""
    data, rows, weights = step.training.data, step.training.rows_at(step.node), step.training.row_weights()
    weights = (data.start_weights() if weights is None else weights)[rows]
    cells, y = data.columns[index].cells[rows], data.y[rows]
    blank = np.isnan(cells)
    lower = [cells <= value for value in np.unique(cells[~blank])]
    sides = [*lower, *(left | blank for left in lower if blank.any())]
    tables = (data.objective.tally(y, weights, left.astype(np.intp), 2) for left in sides if not left.all())
    return [float(data.objective.gain(table)) for table in tables]


def ties_in(tree: Tree, margin: float = TIE) -> Iterator[str]:
    """A sentence for each choice of a class, an attribute or a threshold that is won by `margin` or less."""
    for leaf in tree.leaves():
        if _is_close(leaf.shares, margin):
            said = quoted(tree.schema.classes[leaf.majority])
            yield f"The classes tie {growth.place(leaf, tree)}. The first of them, {said}, wins."
    for step in tree.steps:
        where = growth.place(step.node, tree)
        if len(best := [c.attribute for c in step.candidates if c.gain >= step.gain - margin]) > 1:
            yield f"{listed(best, MAX_ATTRIBUTES)} tie {where}. The first column wins."
        for candidate in step.candidates:
            # A loser's threshold decides nothing more, so it only has to show in three decimals.
            enough = margin if candidate.attribute == step.attribute else min(margin, 0.001)
            is_cut = candidate.split.field.kind != "category"
            if is_cut and _is_close(_cut_gains(step, candidate.split.index), enough):
                has_blanks = tree.data.columns[candidate.split.index].has_blanks
                blanks = ", and then missing numbers join the higher side" if has_blanks else ""
                yield f"Two splits on {candidate.attribute} tie {where}. The lower threshold wins{blanks}."


def vote_ties(ensemble: Ensemble, margin: float = TIE) -> Iterator[str]:
    if _is_close([round_.alpha for round_ in ensemble.rounds], margin):
        first = listed([quoted(name) for name in ensemble.schema.classes], MAX_CLASSES)
        yield f"The alphas tie. Where the stumps differ, the earlier class in the order {first} wins."
