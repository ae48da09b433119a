"""The plane: a model's training rows on two attributes, over what that model says there after some steps.

Nothing is fitted here. Every region is the model's own prediction, with any other attribute that it asks
about held at a typical value.
"""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from infogain.analysis.plane_axis import PlaneAxis, plane_axis
from infogain.analysis.problem import Problem
from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.schema import Schema
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.model import AdditiveModel
from infogain.models.model import Cells, Model
from infogain.models.trees.tree import Tree

MOST_POINTS = 1000
Stepped = Tree | Ensemble | AdditiveModel
_OUTSIDE = -1
_SCATTER = np.array([[0.7548777], [0.5698403]])  # Multiples of these fill a square evenly (the R2 sequence).


class PlanePoints(NamedTuple):
    """The rows that are drawn: their `rows` in the training data, their places, and their `targets`.

    `says` is the model's prediction from all of a row's values. `sizes` are 1 for an average row.
    `weights` and `missed` are AdaBoost's alone.
    """

    rows: np.ndarray
    names: list[str]
    x: np.ndarray
    y: np.ndarray
    targets: np.ndarray
    says: np.ndarray
    sizes: np.ndarray
    weights: np.ndarray | None
    missed: np.ndarray


@dataclass(frozen=True, eq=False)
class Plane:
    """A model of some `kind` on two attributes. Each grid has a row for each strip of `up`.

    `says` is the grid of class indices or amounts, and `chances` that of the probability of the class said.
    A line runs wherever `regions` differ. `branches` numbers those of the newest cut, with -1 outside it.
    `held` gives the cell at which each other attribute in the model is held, by its index. `lines` counts
    the training data's lines, `unplaced` those of them that have no place, and `drawn_from` an engine's rows.
    `voters` counts the AdaBoost rounds whose vote the regions show. It is 0 for anything else.
    """

    kind: str
    schema: Schema
    across: PlaneAxis
    up: PlaneAxis
    says: np.ndarray
    chances: np.ndarray
    regions: np.ndarray
    branches: np.ndarray
    held: dict[int, float]
    points: PlanePoints
    lines: int
    unplaced: int
    drawn_from: int
    voters: int

    @property
    def shows_cut(self) -> bool:
        return len(np.unique(self.branches[self.branches != _OUTSIDE])) > 1


class _NewCut(NamedTuple):
    """What one step asks, and a function that gives the branch that each row takes."""

    conditions: list[Condition]
    branches: Callable[[Cells], np.ndarray]


def is_flat(schema: Schema) -> bool:
    """Whether the attributes are two numbers or dates, so that the plane tells the whole story."""
    return len(schema.fields) == 2 and all(field.kind != "category" for field in schema.fields)


def usual_pair(model: Stepped) -> list[str]:
    """Two of the first three attributes that the model asks about, numbers for choice; or the only two."""
    names = model.schema.attributes
    if isinstance(model, AdditiveModel):
        asked = [names[index] for indices in model.require_history().places for index in indices]
    else:
        asked = [condition.attribute for condition in _conditions(model)]
    first = list(dict.fromkeys(asked))[:3]
    numbers = [name for name in first if model.schema.fields[names.index(name)].kind != "category"]
    return list(
        names if len(names) == 2 else numbers if len(numbers) > 1 else dict.fromkeys([*first, *names])
    )[:2]


def is_on_plane(schema: Schema, view: Mapping[str, str]) -> bool:
    """Whether a page with this `view` shows the plane. Until a picture is chosen, a flat table does."""
    picture = view.get("picture")
    return len(schema.fields) > 1 and (picture == "plane" or (picture != "model" and is_flat(schema)))


def chosen_pair(model: Stepped, view: Mapping[str, str]) -> list[str]:
    """The attributes that go across and up: those that `view` names, or else the usual ones."""
    names, usual = model.schema.attributes, usual_pair(model)
    across = next(name for name in (view.get("across"), usual[0]) if name and name in names)
    ups = view.get("up"), *reversed(usual)
    return [across, next(name for name in ups if name and name in names and name != across)]


def model_after(model: Stepped, steps: int) -> Stepped:
    """The model as it stood after so many steps or rounds."""
    if isinstance(model, Tree):
        return model.after(steps)
    earlier = copy.copy(model)
    if isinstance(earlier, Ensemble):
        earlier.rounds = earlier.rounds[:steps]
    elif steps < len((history := earlier.require_history()).rounds):
        earlier.baseline, terms = history.tables(steps)
        earlier.terms = tuple(term for term in terms if history.places[term.indices][0] < steps)
    earlier.used = tuple(sorted({model.schema.index_of(name) for name in _attributes(earlier)}))
    return earlier


def _attributes(model: Stepped) -> set[str]:
    if isinstance(model, AdditiveModel):
        return {name for term in model.terms for name in term.attributes}
    return {condition.attribute for condition in _conditions(model)}


def _conditions(model: Stepped) -> list[Condition]:
    """Every condition at which the model's prediction can change."""
    if isinstance(model, Tree):
        return [condition for step in model.steps for condition in step.split.conditions]
    if isinstance(model, Ensemble):
        return [condition for round_ in model.rounds for condition in _conditions(round_.learner)]
    found = []
    for term in model.terms:  # Before the last round, some neighbouring groups are still alike.
        for axis, groups in enumerate(term.groups, 1):
            rises = np.moveaxis(np.diff(term.effects, axis=axis), axis, 0)
            found += [group for group, rise in zip(groups, rises, strict=False) if rise.any()]
    return found


def _new_cut(model: Stepped, number: int) -> _NewCut:
    if not number:
        return _NewCut([], lambda cells: np.full(cells.n_rows, _OUTSIDE))
    if isinstance(model, Ensemble):
        learner = model.rounds[number - 1].learner
        return _NewCut(_conditions(learner), learner.apply)
    if isinstance(model, AdditiveModel):
        stump = model.require_history().stump(number)
        groups = [group for own in stump.groups for group in own]
        return _NewCut(
            groups, lambda cells: np.ravel_multi_index(stump.places(cells), stump.rows.shape, "wrap")
        )
    step, grown = model.steps[number - 1], model.after(number)
    return _NewCut(
        list(step.split.conditions),
        lambda cells: np.maximum(grown.apply(cells) - step.children.start, _OUTSIDE),
    )


def _typical(column: Column, rows: np.ndarray, weights: np.ndarray) -> float:
    """The commonest label among some rows, or their median value. It is blank where most are."""
    cells = column.cells[rows]
    if column.kind == "category":
        return int(np.bincount(cells, weights).argmax())
    known = ~np.isnan(cells)
    if weights[known].sum() <= weights.sum() / 2:
        return np.nan
    return float(np.quantile(cells[known], 0.5, weights=weights[known], method="inverted_cdf"))


def _said(model: Model, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """The class indices or amounts that the model predicts, and all its estimates."""
    estimates = model.estimates(cells)
    return estimates[:, 0] if model.schema.is_numeric else model.class_indices(cells), estimates


def _misfit(estimates: np.ndarray, data: Dataset, rows: np.ndarray) -> np.ndarray:
    """How far each row's estimate is from its target: the size of its residual."""
    y = data.y[rows]
    return np.abs(y - estimates[:, 0]) if data.schema.is_numeric else 1 - estimates[np.arange(len(y)), y]


def _places(axes: list[PlaneAxis], cells: list[np.ndarray]) -> list[np.ndarray]:
    """The rows' places. Where some would hide others, those that share a strip are spread out in it."""
    places = [axis.place(own) for axis, own in zip(axes, cells, strict=True)]
    if not pd.DataFrame(np.transpose(places)).duplicated().any():
        return places
    shared = [
        np.where(np.isnan(c) | bool(a.leeway), p, np.inf) for a, c, p in zip(axes, cells, places, strict=True)
    ]
    turns = pd.DataFrame(np.transpose(shared)).groupby([0, 1]).cumcount().to_numpy()
    shifts = 2 * ((0.5 + _SCATTER * turns) % 1) - 1
    return [axis.spread(own, shift) for axis, own, shift in zip(axes, cells, shifts, strict=True)]


def plane_of(
    model: Stepped,
    steps: int,
    problem: Problem,
    pair: list[str] | None = None,
    cut: int | None = None,
    learner: Tree | None = None,
) -> Plane:
    """The plane of a `pair` of attributes after so many steps or rounds.

    It marks the cut of step number `cut`, by default the last of those steps. 0 marks none.
    With one of AdaBoost's learners, the regions are what that `learner` says alone, and not the vote.
    """
    data, cut = model.data.to_memory(), steps if cut is None else cut
    shown = model_after(model, steps) if learner is None else learner
    indices, newest = [data.index_of(name) for name in pair or usual_pair(model)], _new_cut(model, cut)
    columns, asked = [data.columns[index] for index in indices], _conditions(shown)

    def cuts_of(column: Column, conditions: list[Condition]) -> set[float]:
        return {condition.high for condition in conditions if condition.attribute == column.name}

    across, up = axes = [plane_axis(c, cuts_of(c, asked), cuts_of(c, newest.conditions)) for c in columns]
    placed = np.flatnonzero(~np.isnan(across.place(columns[0].cells) + up.place(columns[1].cells)))
    rows = np.sort(np.random.default_rng(0).choice(placed, min(len(placed), MOST_POINTS), replace=False))
    start = data.start_weights(isinstance(model, Tree) and model.settings.balanced)
    spaced = np.arange(0, len(data), len(data) // (5 * MOST_POINTS) + 1)
    typical = {i: _typical(data.columns[i], spaced, start[spaced]) for i in model.used if i not in indices}

    shape, size = (len(up.cells), len(across.cells)), len(up.cells) * len(across.cells)
    on_grid = dict(zip(indices, (own.ravel() for own in np.meshgrid(across.cells, up.cells)), strict=True))
    grid = Cells(size, {index: np.full(size, cell) for index, cell in typical.items()} | on_grid)
    says, estimates = _said(shown, grid)
    is_numeric = data.schema.is_numeric
    chances = np.ones(size) if is_numeric else estimates[np.arange(size), says]
    regions = shown.apply(grid) if isinstance(shown, Tree) else np.zeros(size) if is_numeric else says

    own = Cells(len(rows), {index: data.columns[index].cells[rows] for index in model.used})
    said, estimates = _said(shown, own)
    weights, missed, sizes = None, np.zeros(len(rows), dtype=bool), start[rows] * len(data)
    if isinstance(model, Ensemble):
        sizes = (weights := model.weights(steps)[rows]) * len(data)
        if steps and cut == steps:
            missed = model.rounds[steps - 1].voter.class_indices(own) != data.y[rows]
    elif isinstance(model, AdditiveModel) and len(rows):
        at_first = _misfit(np.tile(data.objective.estimates(data.totals), (len(rows), 1)), data, rows)
        sizes *= _misfit(estimates, data, rows) / (at_first.mean() or 1)
    x, y = _places(axes, [column.cells[rows] for column in columns])
    return Plane(
        model.kind,
        model.schema,
        across,
        up,
        says=says.reshape(shape),
        chances=chances.reshape(shape),
        regions=regions.reshape(shape),
        branches=newest.branches(grid).reshape(shape),
        held={index: cell for index, cell in typical.items() if index in shown.used},
        points=PlanePoints(
            rows, problem.row_names(data, rows), x, y, data.y[rows], said, sizes, weights, missed
        ),
        lines=len(data),
        unplaced=len(data) - len(placed),
        drawn_from=data.drawn_from,
        voters=steps if isinstance(shown, Ensemble) else 0,
    )
