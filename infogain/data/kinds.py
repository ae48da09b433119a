"""The kinds of column. All but a category are ordered, and their values become floats, called cells."""

from typing import Literal, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.errors import InputError
from infogain.wording import clock_text, date_text, number_text, quoted

Kind = Literal["category", "number", "date", "time", "duration"]
KINDS: tuple[Kind, ...] = get_args(Kind)
DAY = 86_400e6  # Dates, times and durations are counted in microseconds; dates from 1970.
LARGEST = np.finfo(float).max  # Stands for an infinite value, which then has a threshold below it.
_ENDLESS = 2**63 - 2  # DuckDB hands over an infinite date as one of the last two counts.

_INFERRED: dict[str, Kind] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["datetime64", "datetime", "date"], "date"),
    **dict.fromkeys(["timedelta64", "timedelta"], "duration"),
    "time": "time",
}


def kind_of(series: pd.Series) -> Kind:
    return _INFERRED.get(pd.api.types.infer_dtype(series, skipna=True), "category")


def is_text(series: pd.Series) -> bool:
    return pd.api.types.infer_dtype(series, skipna=True) == "string"


def is_float32(series: pd.Series) -> bool:
    return series.dtype.kind == "f" and getattr(series.dtype, "itemsize", 0) == 4


def widened(series: pd.Series) -> pd.Series:
    """A float32 column as the decimals that it prints as, so that 0.1 stays 0.1. Any other is unchanged."""
    if not is_float32(series):
        return series
    texts = pa.array(series.to_numpy(np.float32, na_value=np.nan)).cast(pa.large_string())
    return pd.Series(texts.cast(pa.float64()).to_numpy(), series.index, name=series.name)


def float32_bound(bound: float, sign: str) -> float:
    """A bound that parts float32 values in SQL as `bound` parts their decimals, however they are widened."""
    with np.errstate(over="ignore"):
        near = np.float32(bound)
        decimal = float(str(near))
        is_below = decimal < bound if sign == ">=" else decimal <= bound
        other = np.nextafter(near, np.float32(np.inf if is_below else -np.inf))
    return middle if np.isfinite(middle := (float(near) + float(other)) / 2) else bound


def value_text(cell: float, kind: Kind) -> str:
    if kind == "number":
        return number_text(cell if abs(cell) < LARGEST else np.sign(cell) * np.inf)
    return date_text(cell) if kind == "date" else clock_text(cell)


def cells_as(series: pd.Series, kind: Kind) -> np.ndarray:
    """Ordered values as floats, with NaN for a blank."""
    if kind == "number" and series.dtype == np.float64 and not np.isinf(cells := series.to_numpy()).any():
        return np.ascontiguousarray(cells)  # Most columns of a wide table, where the checks below add up.
    if kind == "number" and series.dtype == np.int64:
        return series.to_numpy(float)
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    if not series.notna().any():
        return np.full(len(series), np.nan)
    found = kind_of(series)
    if found not in (kind, "category"):  # pandas would take a number for nanoseconds, or a date for a number.
        raise _not_one(series, kind, series.dropna().iloc[0])
    try:
        parsed = _parsed(series, kind)
    except OverflowError:
        raise InputError(f"{quoted(series.name)} holds a {kind} that is too large to work with.") from None
    except (TypeError, ValueError):
        raise _not_one(series, kind, series.dropna().iloc[0]) from None
    if parsed.dtype != series.dtype and (lost := series[parsed.isna().to_numpy() & series.notna()]).size:
        raise _not_one(series, kind, lost.iloc[0])
    if kind != "number":
        stamps = parsed.to_numpy("datetime64[us]" if kind == "date" else "timedelta64[us]")
        counts = stamps.astype(np.int64)
        return np.where(np.isnat(stamps) | (np.abs(counts) >= _ENDLESS), np.nan, counts)
    cells = np.ascontiguousarray(parsed.to_numpy(float, na_value=np.nan))
    return np.clip(cells, -LARGEST, LARGEST) if np.isinf(cells).any() else cells


def _parsed(series: pd.Series, kind: Kind) -> pd.Series:
    if kind == "number":
        numbers = pd.to_numeric(series, errors="coerce")
        if numbers.dtype.kind == "c":
            raise TypeError
        return numbers.astype(float) if numbers.dtype == object else numbers
    if kind == "date":
        return pd.to_datetime(series, errors="coerce", utc=True, format="ISO8601").dt.tz_localize(None)
    if kind_of(series) != "duration":
        series = series.astype("str").str.replace(r"^(-?\d+:\d\d)$", r"\1:00", regex=True)
        series = series.mask(series.str.fullmatch(r"[-+\d.]+", na=False))  # A bare number has no unit.
        return pd.to_timedelta(series, errors="coerce")
    return pd.to_timedelta(series)


def _not_one(series: pd.Series, kind: Kind, value: object) -> InputError:
    return InputError(f"{quoted(series.name)} takes {kind}s, and {quoted(value)} is not one.")
