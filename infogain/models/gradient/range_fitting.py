"""Learn a model's ranges from its errors on the rows that the trial runs left out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.rows import sums_of_rows
from infogain.models.gradient.planning import Plan, carried_out, left_out_of, planned
from infogain.models.gradient.ranges import FEWEST_ERRORS, SHARES, Ranges
from infogain.models.gradient.settings import GradientSettings
from infogain.models.gradient.validation import LeftOut

_POWERS = np.linspace(0, 1, 11)
_FOR_SPREAD = GradientSettings(pairs=0, link="log")


def ranges_of(data: Dataset, plan: Plan, used: Sequence[int], is_floored: bool) -> Ranges | None:
    """The ranges of the model that `plan` gave, which asks about the attributes `used`. None for few rows.

    A second, smaller model predicts the size of the errors. Each error is measured against what that model
    said without seeing it.
    """
    if (left_out := left_out_of(data, plan)) is None:
        return None
    rows = data.take(left_out.rows, left_out.repeats).keep(data.attributes[index] for index in used)
    if rows.effective_rows() < FEWEST_ERRORS:
        return None
    predicted = np.maximum(left_out.predicted, 0) if is_floored else left_out.predicted
    errors = rows.y - predicted
    power = _power(errors, predicted, rows.weights) if plan.link == "log" else 0.0
    errors = errors / predicted**power
    sizes = _with_sizes(rows, errors)
    spread_plan = planned(sizes, _FOR_SPREAD)
    baseline, terms = carried_out(sizes, spread_plan).tables()
    if terms and (checked := spread_plan.left_out):
        rows, errors = _against_spread(sizes, errors, checked, float(baseline[0]))
    terms = tuple(replace(term, indices=(used[term.indices[0]],)) for term in terms)
    quantiles, count = _quantiles(errors, rows), round(rows.effective_rows())
    zeros = float(np.average(data.y == 0, weights=data.weights))
    return Ranges(quantiles, power, terms, count, bool(data.y.min() >= 0), min(zeros, 1.0))


def _power(errors: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> float:
    """The power of the prediction that the errors' size most likely follows, if they are Laplace's."""
    logs = np.log(predicted) - np.average(np.log(predicted), weights=weights)
    sizes = [np.average(np.abs(errors) * np.exp(-power * logs), weights=weights) for power in _POWERS]
    return round(float(_POWERS[np.argmin(sizes)]), 1)


def _with_sizes(rows: Dataset, errors: np.ndarray) -> Dataset:
    """The same rows, with the size of each one's error as its target."""
    y, schema = np.abs(errors), replace(rows.schema, centre=0.0, weight=None, count=None)
    source, sums = pd.DataFrame({"error": errors}), sums_of_rows(schema.objective(), y, rows.weights)
    return Dataset(
        replace(rows.memory, schema=schema, y=y, source=source, positions=np.arange(len(y)), **sums)
    )


def _against_spread(
    sizes: Dataset, errors: np.ndarray, checked: LeftOut, baseline: float
) -> tuple[Dataset, np.ndarray]:
    """The rows on which the spread was checked, and their errors as they would be at its baseline."""
    scaled = errors[checked.rows] * (np.exp(baseline) / checked.predicted)
    return sizes.take(checked.rows, checked.repeats), scaled


def _quantiles(errors: np.ndarray, rows: Dataset) -> np.ndarray:
    """The errors at `SHARES`. The kth of n stands at k / (n + 1), the chance that a new one is below it."""
    order, count = np.argsort(errors, kind="stable"), rows.effective_rows()
    weights = rows.start_weights()[order]
    half = np.minimum(weights, 1 / count) / 2  # A heavy row holds a stretch of places.
    places = np.column_stack([weights.cumsum() - weights + half, weights.cumsum() - half]).ravel()
    places = np.maximum.accumulate((count * places + 0.5) / (count + 1))
    return np.maximum.accumulate(np.interp(SHARES, places, errors[order].repeat(2)))
