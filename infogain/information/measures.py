"""Impurity and gain, on class counts or weights."""

import math
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from infogain.errors import InputError

Criterion = Literal["entropy", "gain_ratio", "gini", "error"]

# Scores and shares closer than this differ only by rounding.
TIE = 1e-11
_TINY = 1e-300


def xlog2x(values: np.ndarray) -> np.ndarray:
    """x log2 x, which is 0 at 0."""
    logs = np.log2(np.maximum(values, _TINY))
    logs *= values
    return logs


def impurity_mass(counts: np.ndarray, criterion: Criterion) -> np.ndarray:
    """Impurity times total weight, with the classes along axis 0. Children's masses simply add up."""
    total = counts.sum(axis=0)
    if criterion == "gini":
        return total - (counts * counts).sum(axis=0) / np.maximum(total, _TINY)
    if criterion == "error":
        return total - counts.max(axis=0)
    return xlog2x(total) - xlog2x(counts).sum(axis=0)


def masses_with(counts: np.ndarray, added: np.ndarray, criterion: Criterion) -> tuple[np.ndarray, np.ndarray]:
    """`impurity_mass`, and along axis 0 what it would be with `added` more of each class in turn."""
    total = counts.sum(axis=0)
    grown, grown_total = counts + added, total + added
    if criterion == "error":
        largest = counts.max(axis=0)
        return total - largest, grown_total - np.maximum(grown, largest)
    if criterion == "gini":
        squares = (counts * counts).sum(axis=0)
        purer = (squares + added * (counts + grown)) / np.maximum(grown_total, _TINY)
        return total - squares / np.maximum(total, _TINY), grown_total - purer
    terms = xlog2x(counts)
    summed = terms.sum(axis=0)
    terms -= xlog2x(grown)
    terms += xlog2x(grown_total) - summed
    return xlog2x(total) - summed, terms


def shares(counts: np.ndarray) -> np.ndarray:
    """Each set of counts along the last axis, scaled to sum to 1; zeros for an empty set."""
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), _TINY)


def lift(rates: ArrayLike, overall: ArrayLike) -> np.ndarray:
    """Groups' rates or means as multiples of that of all the rows; NaN where that is not above zero."""
    return np.divide(rates, np.where(np.greater(overall, 0), overall, np.nan))


def impurity(counts: np.ndarray, criterion: Criterion) -> np.ndarray:
    """The impurity of each set of counts along the last axis; 0 for an empty set."""
    return np.maximum(impurity_mass(shares(counts).T, criterion).T, 0.0) + 0.0


def mean_impurity(table: np.ndarray, criterion: Criterion) -> float:
    """The children's impurity, weighted by size. `table` has a row of class counts per branch."""
    sizes = table.sum(axis=1)
    return float(sizes @ impurity(table, criterion) / sizes.sum())


def gain(table: np.ndarray, criterion: Criterion) -> float:
    saved = float(impurity(table.sum(axis=0), criterion)) - mean_impurity(table, criterion)
    return saved if saved > 1e-14 else 0.0


def split_information(table: np.ndarray) -> float:
    """The entropy of the branch sizes."""
    return float(impurity(table.sum(axis=1), "entropy"))


def majority(parts: np.ndarray) -> np.ndarray:
    """The largest share along the last axis; the first of those that tie."""
    return (parts >= parts.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)


def checked_counts(counts: ArrayLike, dimensions: int) -> np.ndarray:
    """Counts as floats, or an InputError that says what is wrong with them."""
    shape = "a list of numbers" if dimensions == 1 else "rows of numbers, all of one length"
    try:
        values = np.asarray(counts, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"Counts must be {shape}.") from None
    if values.ndim != dimensions or not values.size:
        raise InputError(f"Counts must be {shape}.")
    if not np.isfinite(values).all():
        raise InputError("Every count must be a finite number.")
    if (values < 0).any():
        raise InputError("Counts cannot be negative.")
    if not values.any():
        raise InputError("At least one count must be above zero.")
    return values


def _scaled(counts: ArrayLike, dimensions: int) -> np.ndarray:
    values = checked_counts(counts, dimensions)
    return values / values.max()  # Their sum can then neither overflow nor vanish.


def entropy(counts: ArrayLike, base: float = 2) -> float:
    """The entropy of class counts or probabilities: bits in base 2, nats in base e."""
    if not (isinstance(base, Real) and 1 < base < math.inf):
        raise InputError("The base of the logarithm must be a number above 1.")
    return float(impurity(_scaled(counts, 1), "entropy")) / math.log2(base)


def gini(counts: ArrayLike) -> float:
    """The chance that two draws, with replacement, differ in class."""
    return float(impurity(_scaled(counts, 1), "gini"))


def conditional_entropy(table: ArrayLike) -> float:
    """H(Y|X) in bits, from a row of class counts for each value of X."""
    return mean_impurity(_scaled(table, 2), "entropy")


def information_gain(table: ArrayLike) -> float:
    """H(Y) − H(Y|X) in bits, from a row of class counts per branch."""
    return gain(_scaled(table, 2), "entropy")


def gain_ratio(table: ArrayLike) -> float:
    """Information gain over the entropy of the branch sizes; 0 where one branch holds everything."""
    counts = _scaled(table, 2)
    spread = split_information(counts)
    return min(gain(counts, "entropy") / spread, 1.0) if spread > 0 else 0.0
