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


def counted_mass(counts: np.ndarray, n_log_n: np.ndarray) -> np.ndarray:
    """The `impurity_mass` by entropy of whole counts, from a table of `xlog2x` at 0, 1, 2 …"""
    whole = counts.astype(np.intp)
    # Only a cut that is ruled out anyway can count a row twice, and so pass the table's end.
    return n_log_n.take(whole.sum(axis=0), mode="clip") - n_log_n.take(whole, mode="clip").sum(axis=0)


def masses_with(counts: np.ndarray, added: np.ndarray, criterion: Criterion) -> tuple[np.ndarray, np.ndarray]:
    """The `impurity_mass`, and what it would be if each class in turn (axis 0) had `added` more weight."""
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


def sizes(counts: np.ndarray) -> np.ndarray:
    """The sum of each set of counts along the last axis. NumPy's own is several times slower on pairs."""
    return counts[..., 0] + counts[..., 1] if counts.shape[-1] == 2 else counts.sum(axis=-1)


def shares(counts: np.ndarray) -> np.ndarray:
    """Each set of counts along the last axis, scaled to sum to 1; zeros for an empty set."""
    return counts / np.maximum(sizes(counts), _TINY)[..., None]


def lift(rates: ArrayLike, overall: ArrayLike) -> np.ndarray:
    """Each group's rate or mean divided by the overall one. NaN where that is not above zero."""
    return np.divide(rates, np.where(np.greater(overall, 0), overall, np.nan))


def impurity(counts: np.ndarray, criterion: Criterion) -> np.ndarray:
    """The impurity of each set of counts along the last axis; 0 for an empty set."""
    return np.maximum(impurity_mass(shares(counts).T, criterion).T, 0.0) + 0.0


def mean_impurity(table: np.ndarray, criterion: Criterion) -> float:
    """The children's impurity, weighted by size. `table` has a row of class counts per branch."""
    rows = sizes(table)
    return float(rows @ impurity(table, criterion) / rows.sum())


def gain(table: np.ndarray, criterion: Criterion) -> float:
    """The impurity that a split removes. `table` has a row of class counts per branch."""
    rows, each = sizes(table), impurity(np.concatenate([table.sum(axis=0)[None], table]), criterion)
    saved = each.item(0) - float(rows @ each[1:] / rows.sum())
    return saved if saved > 1e-14 else 0.0


def split_information(table: np.ndarray) -> float:
    """The entropy of the branch sizes."""
    return float(impurity(sizes(table), "entropy"))


def majority(parts: np.ndarray) -> np.ndarray:
    """The index of the largest share along the last axis. The first wins a tie."""
    return (parts >= parts.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)


def heaviest(weights: np.ndarray) -> int:
    """The `majority` of one set of class weights. On so few numbers, plain Python is quicker than NumPy."""
    each = weights.tolist()
    least = max(each) - TIE * sum(each)
    return next(place for place, weight in enumerate(each) if weight >= least)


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
    """The entropy of a distribution: how uncertain the class of a random row is.

    Parameters
    ----------
    counts : array-like of shape (n_classes,)
        Each class's count, weight or probability. None may be negative, and one must be above zero.
    base : float, default=2
        The base of the logarithm, above 1. Base 2 gives bits, and base e gives nats.

    Returns
    -------
    float
        From 0, for a single class, to the logarithm of the number of classes, for equal counts.

    Examples
    --------
    >>> import infogain as ig
    >>> round(ig.entropy([9, 5]), 3)
    0.94
    >>> ig.entropy([0.25, 0.25, 0.25, 0.25])
    2.0
    """
    if not (isinstance(base, Real) and 1 < base < math.inf):
        raise InputError("The base of the logarithm must be a number above 1.")
    return float(impurity(_scaled(counts, 1), "entropy")) / math.log2(base)


def gini(counts: ArrayLike) -> float:
    """The Gini impurity: the chance that two rows, drawn with replacement, differ in class.

    Parameters
    ----------
    counts : array-like of shape (n_classes,)
        Each class's count, weight or probability. None may be negative, and one must be above zero.

    Returns
    -------
    float
        From 0, for a single class, to 1 − 1 / n_classes, for equal counts.

    Examples
    --------
    >>> import infogain as ig
    >>> round(ig.gini([9, 5]), 3)
    0.459
    """
    return float(impurity(_scaled(counts, 1), "gini"))


def conditional_entropy(table: ArrayLike) -> float:
    """The conditional entropy H(Y|X): the uncertainty about the class that is left once X is known.

    Parameters
    ----------
    table : array-like of shape (n_branches, n_classes)
        A row of class counts or weights for each branch, or each value of X.

    Returns
    -------
    float
        The mean of the branches' entropies, weighted by their sizes, in bits.

    Examples
    --------
    >>> import infogain as ig
    >>> round(ig.conditional_entropy([[2, 3], [4, 0], [3, 2]]), 3)
    0.694
    """
    return mean_impurity(_scaled(table, 2), "entropy")


def information_gain(table: ArrayLike) -> float:
    """The information gain H(Y) − H(Y|X): the uncertainty about the class that a split removes.

    Parameters
    ----------
    table : array-like of shape (n_branches, n_classes)
        A row of class counts or weights for each branch, or each value of X.

    Returns
    -------
    float
        In bits, from 0 up to the entropy of the classes.

    Examples
    --------
    >>> import infogain as ig
    >>> round(ig.information_gain([[2, 3], [4, 0], [3, 2]]), 3)
    0.247
    """
    return gain(_scaled(table, 2), "entropy")


def gain_ratio(table: ArrayLike) -> float:
    """The information gain divided by the entropy of the branch sizes, which penalises many branches.

    Parameters
    ----------
    table : array-like of shape (n_branches, n_classes)
        A row of class counts or weights for each branch, or each value of X.

    Returns
    -------
    float
        From 0 to 1. It is 0 where one branch holds every row.

    Examples
    --------
    >>> import infogain as ig
    >>> round(ig.gain_ratio([[2, 3], [4, 0], [3, 2]]), 3)
    0.156
    """
    counts = _scaled(table, 2)
    spread = split_information(counts)
    return min(gain(counts, "entropy") / spread, 1.0) if spread > 0 else 0.0
