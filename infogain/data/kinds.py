"""The kinds of column. All but a category are ordered, and are split at a threshold."""

from typing import Literal, get_args

import pandas as pd

Kind = Literal["category", "number", "date", "time", "duration"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_INFERRED: dict[str, Kind] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["datetime64", "datetime", "date"], "date"),
}


def kind_of(series: pd.Series) -> Kind:
    return _INFERRED.get(pd.api.types.infer_dtype(series, skipna=True), "category")
