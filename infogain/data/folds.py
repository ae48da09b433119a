"""Hold-outs and cross-validation folds of a Dataset."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral, Real

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset, require_dataset
from infogain.data.sampling import SEED, FoldBy
from infogain.data.schema import require_columns
from infogain.errors import InputError

FOLDS = 5


def folded_by(data: Dataset, latest: str | None = None, group: str | None = None) -> Dataset:
    """The same rows, marked so that their hold-outs and folds go by time or keep groups whole."""
    if latest is not None and group is not None:
        raise InputError("Hold out the latest rows or whole groups, not both.")
    if latest is None and group is None:
        return data
    fold_by = FoldBy("group", str(group)) if latest is None else FoldBy("latest", str(latest))
    require_columns(pd.DataFrame(columns=data.schema.columns), [fold_by.column])
    return replace(data, fold_by=fold_by)


def hold_out(
    data: Dataset,
    share: float = 0.25,
    seed: int = SEED,
    *,
    latest: str | None = None,
    group: str | None = None,
) -> tuple[Dataset, Dataset]:
    """Split a Dataset into rows to train on and rows to test on.

    By default the split is random and stratified by the target (in an engine, it is not stratified).
    Where the Dataset has a `unit`, each unit's rows stay on one side, and a random split draws units.

    Parameters
    ----------
    data : Dataset
        The rows to split.
    share : float, default 0.25
        About how much to hold out, between 0 and 1.
    seed : int, default 0
        The same seed gives the same parts.
    latest : str, optional
        A date column. The latest rows are held out; or with units, those that begin latest, whole.
    group : str, optional
        A column whose groups are kept whole, each on one side. It cannot be given with `latest`.

    Returns
    -------
    train, test : Dataset
        Both remember `latest` or `group`, so that validation inside the training rows respects it too.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
    >>> train, test = ig.hold_out(data)
    >>> train.n_rows, test.n_rows
    (750, 250)
    """
    require_dataset(data)
    if not (isinstance(share, Real) and 0 < share < 1):
        raise InputError(f"The share to hold out must lie between 0 and 1, not {share!r}.")
    if not (seed is None or isinstance(seed, np.random.RandomState)):
        require_seed(seed)
    data = folded_by(data, latest, group)
    train, test = data.backend.hold_out(float(share), seed, data.fold_by)
    return replace(data, backend=train), replace(data, backend=test)


def folds(data: Dataset, count: int = FOLDS, seed: int = SEED) -> Iterator[tuple[Dataset, Dataset]]:
    """The training and test rows of each fold. By time, each tests on rows later than it trains on."""
    parts = data.backend.folds(count, data.fold_by, seed)
    return ((replace(data, backend=train), replace(data, backend=test)) for train, test in parts)


def require_seed(seed: object) -> None:
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
