"""Cut a continuous target into a few classes."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from infogain.data.conditions import Condition, route
from infogain.data.fields import Field
from infogain.data.frames import as_pandas
from infogain.data.kinds import cells_as, kind_of, value_text
from infogain.errors import InputError
from infogain.wording import quoted


def quantile_cuts(series: pd.Series, count: int) -> list[str]:
    """Values of the column that part it into `count` bands of about equal size; fewer where values repeat."""
    kind = kind_of(series)
    cells = cells_as(series.dropna(), kind)
    cuts = np.quantile(cells, np.arange(1, count) / count, method="lower")
    return [value_text(cut, kind) for cut in np.unique(np.minimum(cuts, cells[cells < cells.max()].max()))]


def bands(series: pd.Series, cuts: Sequence[float | str]) -> pd.Series:
    """Cut a column of numbers or dates into labelled bands, such as "≤ 5" and "> 5".

    Parameters
    ----------
    series : Series or list
        The values to cut. Blanks stay blank.
    cuts : list of float or str
        The upper edge of each band but the last. Give dates as ISO text.

    Returns
    -------
    Series
        An ordered categorical with the band of each value.

    Examples
    --------
    >>> import infogain as ig
    >>> ig.bands([2, 5, 9], [5]).tolist()
    ['≤ 5', '≤ 5', '> 5']
    """
    series = as_pandas(series)
    if isinstance(series, list | tuple | range | pd.Index) or np.ndim(series) == 1:
        series = pd.Series(series)
    if not isinstance(series, pd.Series):
        raise InputError(f"Expected one column of values to cut into bands, not a {type(series).__name__}.")
    if isinstance(cuts, str | bytes) or not isinstance(cuts, Iterable):
        raise InputError(f"The cuts must be a list, such as [30, 50], not {cuts!r}.")
    kind, given = kind_of(series), pd.Series(list(cuts), name="cuts", dtype=object)
    if kind == "category" or given.empty or given.isna().any():
        name = "the column" if series.name is None else quoted(series.name)
        raise InputError(f"To be cut into bands, {name} needs numbers or dates, and a cut.")
    edges = [-math.inf, *np.unique(cells_as(given, kind)).tolist(), math.inf]
    ranges = [Condition(Field("", kind), low=low, high=high) for low, high in pairwise(edges)]
    codes, labels = route(ranges, cells_as(series, kind)), [band.label() for band in ranges]
    return pd.Series(pd.Categorical.from_codes(codes, labels, ordered=True), series.index, name=series.name)
