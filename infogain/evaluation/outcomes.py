"""Encode rows that hold the target in the way that a model's training rows were."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.encoding import encode_weights
from infogain.data.fields import UNSEEN, factorized
from infogain.data.kinds import LARGEST
from infogain.data.schema import Schema, require_columns, with_text_names
from infogain.data.units import unit_codes
from infogain.errors import InputError
from infogain.models.model import Cells, Model
from infogain.wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Rows to score a model on. `y` holds amounts or indexes `classes`: the model's, then any new ones.

    `units` numbers each row's unit, where rows may share one.
    """

    cells: Cells
    y: np.ndarray
    weights: np.ndarray | None
    classes: tuple[Any, ...]
    rows_without_target: int = 0
    units: np.ndarray | None = None


def outcomes(model: Model, rows: Dataset | pd.DataFrame) -> Outcomes:
    schema = model.schema
    if not isinstance(rows, Dataset):
        frame = with_text_names(rows)
        units = unit_codes(frame[schema.unit]) if schema.unit in frame.columns else None
        return _encoded(model, frame, _weights(schema, frame), units)
    require_target(schema, rows)
    theirs = rows.schema.fields
    is_alike = all(index < len(theirs) and theirs[index] == schema.fields[index] for index in model.used)
    if is_alike and rows.schema.outcome == schema.outcome:
        left_out = rows.rows_without_target
        return Outcomes(Cells.of(rows), rows.y, rows.weights, schema.classes, left_out, rows.units)
    return _encoded(model, rows.frame(), rows.weights, rows.units, rows.rows_without_target)


def require_target(schema: Schema, rows: Dataset) -> None:
    if rows.target != schema.target:
        ours, other = quoted(schema.target), quoted(rows.target)
        raise InputError(f"The model predicts {ours}, but the target of these rows is {other}.")


def unknown_classes(schema: Schema, labels: list[Any], are_all: bool) -> str:
    """One name for all the classes that the model never saw. It is an error if it knows none."""
    if are_all:
        known, found = (listed([quoted(label) for label in side], 4) for side in (schema.classes, labels))
        raise InputError(f"The model knows {quoted(schema.target)} as {known}, but these rows hold {found}.")
    return listed(labels, 3, "or")


def _weights(schema: Schema, frame: pd.DataFrame) -> np.ndarray | None:
    """The rows' weights, if the frame has the column that weighted the training rows."""
    name = schema.weight or schema.count
    return encode_weights(frame[name], are_counts=bool(schema.count)) if name in frame.columns else None


def _encoded(
    model: Model, frame: pd.DataFrame, weights: np.ndarray | None, units: np.ndarray | None, left_out: int = 0
) -> Outcomes:
    schema, classes = model.schema, model.schema.classes
    require_columns(frame, [schema.target])
    y = schema.outcome.cells_of(frame[schema.target])
    has_target = np.abs(y) < LARGEST if schema.is_numeric else y != len(classes)
    kept = has_target if weights is None else has_target & (weights > 0)
    if not kept.any():
        weighed = " and a weight above zero" if has_target.any() else ""
        raise InputError(f"No row has a value for the target {quoted(schema.target)}{weighed}.")
    frame, y = frame.loc[kept], y[kept]
    if not schema.is_numeric and (is_new := y == UNSEEN).any():
        _, labels = factorized(frame.loc[is_new, schema.target])
        y[is_new], classes = len(classes), (*classes, unknown_classes(schema, labels, is_new.all()))
    weights, units = (None if part is None else part[kept] for part in (weights, units))
    return Outcomes(model.cells_of(frame), y, weights, classes, left_out + int((~has_target).sum()), units)
