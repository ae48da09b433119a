"""Seeded, stratified hold-outs and folds that do not depend on the order of the rows."""

import warnings
from collections.abc import Iterator

import numpy as np

from infogain.data.dataset import Dataset
from infogain.errors import InputError

SEED = 0
FOLDS = 5


def _canonical_order(data: Dataset) -> np.ndarray:
    return np.argsort(data.row_hashes, kind="stable")


def hold_out(data: Dataset, share: float = 0.25, seed: int = SEED) -> tuple[Dataset, Dataset]:
    """Training rows and held-out rows. A class with a single row stays in training."""
    from sklearn.model_selection import train_test_split  # Slow to import, and tiny tables never need it.

    if not (isinstance(share, float) and 0 < share < 1):
        raise InputError(f"The share to hold out must lie between 0 and 1, not {share!r}.")
    order = _canonical_order(data)
    order = order[data.class_counts[data.y[order]] > 1]
    classes = np.count_nonzero(data.class_counts > 1)
    if not classes:
        raise InputError("No class has two rows, so none can be held out.")
    size = int(np.clip(round(share * len(order)), classes, len(order) - classes))
    _, held = train_test_split(order, test_size=size, stratify=data.y[order], random_state=seed)
    return _parted(data, held)


def folds(data: Dataset, count: int = FOLDS) -> Iterator[tuple[Dataset, Dataset]]:
    """The training and test rows of each fold."""
    from sklearn.model_selection import StratifiedKFold

    count = min(count, int(data.class_counts.max()))
    if count < 2:
        raise InputError("Cross-validation needs a class with at least two rows.")
    order = _canonical_order(data)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # A rare class misses some folds.
        parts = list(StratifiedKFold(count, shuffle=True, random_state=SEED).split(order, data.y[order]))
    return (_parted(data, order[test]) for _, test in parts)


def _parted(data: Dataset, held: np.ndarray) -> tuple[Dataset, Dataset]:
    is_held = np.zeros(len(data), dtype=bool)
    is_held[held] = True
    return data.take(np.flatnonzero(~is_held)), data.take(np.flatnonzero(is_held))
