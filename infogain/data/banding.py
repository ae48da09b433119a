"""Cut a continuous target into a few classes."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from infogain.data.columns import cells_as, value_text
from infogain.data.conditions import Condition
from infogain.data.kinds import kind_of
from infogain.errors import InputError
from infogain.wording import quoted


def quantile_cuts(series: pd.Series, count: int) -> list[str]:
    """Values of the column that part it into `count` bands of about equal size; fewer where values repeat."""
    kind = kind_of(series)
    cells = cells_as(series.dropna(), kind)
    cuts = np.quantile(cells, np.arange(1, count) / count, method="lower")
    return [value_text(cut, kind) for cut in np.unique(np.minimum(cuts, cells[cells < cells.max()].max()))]


def bands(series: pd.Series, cuts: Sequence[float | str]) -> pd.Series:
    """A number or date column as ordered labels such as "≤ 5" and "> 5". Dates are cut at ISO text."""
    kind = kind_of(series)
    if kind == "category" or not len(cuts):
        raise InputError(f"To be cut into bands, {quoted(series.name)} needs numbers or dates, and a cut.")
    edges = np.unique(cells_as(pd.Series(list(cuts), name="cuts"), kind)).tolist()
    ranges = pairwise([-math.inf, *edges, math.inf])
    labels = [Condition("", kind, False, low=low, high=high).label() for low, high in ranges]
    cells = cells_as(series, kind)
    codes = np.where(np.isnan(cells), -1, np.searchsorted(edges, cells))
    return pd.Series(pd.Categorical.from_codes(codes, labels, ordered=True), series.index, name=series.name)
