"""One column of a table, encoded as integers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.kinds import Kind, kind_of
from infogain.errors import InputError
from infogain.wording import date_text, label_text, number_text, quoted

UNSEEN = -1

_LARGEST = np.finfo(float).max


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """`codes` rank each row's value among the `size` distinct ones, and `size` itself codes a blank.

    `cells` are what a split routes: the codes of a category, and otherwise floats with NaN for a blank.
    Dates are microseconds since 1970.
    """

    name: str
    kind: Kind
    size: int
    codes: np.ndarray
    cells: np.ndarray
    levels: tuple[Any, ...] = ()

    @cached_property
    def has_blanks(self) -> bool:
        return bool((self.codes == self.size).any())

    @cached_property
    def _code_of_text(self) -> dict[str, int]:
        return {label_text(level): code for code, level in enumerate(self.levels)}

    def level(self, code: int) -> Any:
        """The label behind a category's code; None for a blank."""
        return self.levels[code] if code < self.size else None

    def take(self, rows: np.ndarray) -> "Column":
        codes = self.codes[rows]
        return replace(self, codes=codes, cells=codes if self.kind == "category" else self.cells[rows])

    def cells_of(self, series: pd.Series) -> np.ndarray:
        """Other rows' values as cells of this column. A category that it never held becomes UNSEEN."""
        if self.kind != "category":
            return cells_as(series, self.kind)
        codes, labels = _factorized(series)
        known = [self._code_of_text.get(label_text(label), UNSEEN) for label in labels]
        return np.array([*known, self.size], dtype=np.int32)[codes]


def value_text(value: float, kind: Kind) -> str:
    return date_text(value) if kind == "date" else number_text(value)


def encode(name: str, series: pd.Series, kind: Kind | None = None) -> Column:
    kind = kind or kind_of(series)
    if kind == "category":
        return _encode_category(name, series)
    cells = cells_as(series, kind)
    known = np.isfinite(cells)
    if known.all():
        codes, size = _dense_ranks(cells)
    else:  # NumPy sorts several times faster without NaN.
        ranks, size = _dense_ranks(cells[known])
        codes = np.full(len(cells), size, dtype=np.int32)
        codes[known] = ranks
    return Column(name, kind, size, codes, cells)


def _sorted(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order and the sorted values. Sorting floats whose last bits hold their row beats argsort."""
    row_bits = (1 << len(values).bit_length()) - 1
    keys = values.view(np.int64) & ~row_bits
    keys |= np.arange(len(values))
    keys.view(float).sort()
    order = np.bitwise_and(keys, row_bits, out=keys)
    ascending = values.take(order)
    if (ascending[1:] < ascending[:-1]).any():  # Some values differ only in those bits.
        mended = np.argsort(ascending, kind="stable")
        return order.take(mended), ascending.take(mended)
    return order, ascending


def _dense_ranks(values: np.ndarray) -> tuple[np.ndarray, int]:
    order, ascending = _sorted(values)
    rises = np.zeros(len(values), dtype=np.int32)
    np.not_equal(ascending[1:], ascending[:-1], out=rises[1:])
    ranks = np.empty_like(rises)
    ranks[order] = np.cumsum(rises, out=rises)
    return ranks, int(rises[-1]) + 1 if len(values) else 0


def _factorized(series: pd.Series) -> tuple[np.ndarray, list[Any]]:
    try:
        codes, labels = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise InputError(f"Column {quoted(series.name)} holds lists or other nested values.") from None
    return codes, labels.tolist()


def _encode_category(name: str, series: pd.Series) -> Column:
    codes, labels = _factorized(series)
    by_text = {label_text(label): label for label in labels}
    if getattr(series.dtype, "ordered", False):
        levels = [label for label in series.cat.categories.tolist() if label_text(label) in by_text]
    else:
        try:
            levels = sorted(by_text.values())
        except TypeError:  # Labels of several types have no order but their text's.
            levels = sorted(by_text.values(), key=label_text)
    rank = {label_text(level): code for code, level in enumerate(levels)}
    ranked = np.array([*(rank[label_text(label)] for label in labels), len(levels)], dtype=np.int32)[codes]
    return Column(name, "category", len(levels), ranked, ranked, tuple(levels))


def cells_as(series: pd.Series, kind: Kind) -> np.ndarray:
    """Numbers or dates as floats, with NaN for a blank."""
    if kind == "date":
        parsed = pd.to_datetime(series, errors="coerce", utc=True, format="ISO8601").dt.tz_localize(None)
        stamps = parsed.to_numpy("datetime64[us]")
        cells = np.where(np.isnat(stamps), np.nan, stamps.astype(np.int64))
    else:
        parsed = pd.to_numeric(series, errors="coerce")
        cells = np.ascontiguousarray(parsed.to_numpy(float, na_value=np.nan))
    if parsed.dtype != series.dtype and (lost := series[parsed.isna().to_numpy() & series.notna()]).size:
        raise InputError(f"{quoted(series.name)} takes {kind}s, and {quoted(lost.iloc[0])} is not one.")
    return np.clip(cells, -_LARGEST, _LARGEST) if np.isinf(cells).any() else cells
