"""One column of a table, encoded as integers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.codes import real_values
from infogain.data.derived import Derived
from infogain.data.fields import Field, counted_from, factorized
from infogain.data.kinds import Kind, cells_as, kind_of, widened
from infogain.data.notation import Notation
from infogain.data.notation.record import typed_notation
from infogain.progress import checkpoint
from infogain.wording import label_text, unused_name

_EXACT = 2.0**53  # From here on, a float cannot hold every whole number.


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """One encoded column.

    `codes` rank each row's value among the `size` distinct ones, and `size` itself codes a blank.
    `cells` are the values in the form that conditions test, which `Field` describes.
    """

    field: Field
    size: int
    codes: np.ndarray
    cells: np.ndarray
    has_blanks: bool

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def kind(self) -> Kind:
        return self.field.kind

    @property
    def levels(self) -> tuple[Any, ...]:
        return self.field.levels

    def level(self, code: int) -> Any:
        return self.field.level(code)

    def take(self, rows: np.ndarray) -> "Column":
        checkpoint()
        codes = self.codes[rows]
        cells = codes if self.kind == "category" else self.cells[rows]
        return Column(self.field, self.size, codes, cells, self.has_blanks and self.size in codes)


def encode(
    name: str, series: pd.Series, kind: Kind | None = None, notation: Notation | None = None
) -> Column:
    """Encode a column. `notation` is ignored if the column's kind has changed since it was read."""
    checkpoint()
    own = kind_of(series)
    field = Field(name, kind or own, notation=notation if notation and notation.kind == own else None)
    if field.kind == "category":
        return _encode_category(field, series)
    if not field.notation:
        field = replace(field, notation=typed_notation(series))
    series = real_values(series, field.notation)
    column = _encode_ordered(field, cells_as(widened(series), field.kind))
    if series.dtype.kind == "f" or not column.field.whole or np.nanmax(np.abs(column.cells)) < _EXACT:
        return column
    return _with_every_digit(column, series)


def encode_derived(
    derived: Derived, cells: np.ndarray, notation: Notation | None, taken: Iterable[str]
) -> Column:
    """A derived attribute with these `cells`, under a name that is not `taken`."""
    name, levels = unused_name(derived.name, taken), derived.levels
    field = Field(name, "category" if levels else "number", levels, derived=derived, notation=notation)
    return (
        Column(field, len(levels), cells, cells, len(levels) in cells)
        if levels
        else _encode_ordered(field, cells)
    )


def as_scale(column: Column, order: Sequence[str]) -> Column:
    """A category with its labels in this `order`. Those that the order lacks come last, off the scale."""
    places = {label: place for place, label in enumerate(order)}
    keys = [places.get(label_text(level), len(order)) for level in column.levels]
    old = np.argsort(keys, kind="stable")
    codes = np.append(np.argsort(old), column.size).astype(np.int32)[column.codes]
    levels, steps = tuple(column.levels[code] for code in old), sum(key < len(order) for key in keys)
    return replace(
        column, field=replace(column.field, levels=levels, on_scale=steps), codes=codes, cells=codes
    )


def column_of(field: Field, series: pd.Series) -> Column:
    """Encode typed values with an existing field, so that they share its codes."""
    cells = field.typed_cells(series)
    if field.kind == "category":
        return Column(field, len(field.levels), cells, cells, len(field.levels) in cells)
    return replace(_encode_ordered(field, cells), field=field)


def _encode_ordered(field: Field, cells: np.ndarray) -> Column:
    known = np.isfinite(cells)
    values = cells if known.all() else cells[known]  # NumPy sorts several times faster without NaN.
    codes, size = _dense_ranks(values)
    if values is not cells:
        ranks, codes = codes, np.full(len(cells), size, dtype=np.int32)
        codes[known] = ranks
    if field.kind == "number" and size and all((v == np.floor(v)).all() for v in (values[:99], values)):
        field = replace(field, whole=True)
    return Column(field, size, codes, cells, values is not cells)


def _with_every_digit(rounded: Column, series: pd.Series) -> Column:
    """Keep long integers distinct: count them from the smallest or, failing that, take them as labels."""
    distinct = series.nunique()
    if rounded.size == distinct:
        return rounded
    origin = int(series.min())
    shifted = _encode_ordered(replace(rounded.field, origin=origin), counted_from(origin, series))
    if shifted.size == distinct:
        return shifted
    return _encode_category(Field(rounded.name, "category"), series)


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


def _encode_category(field: Field, series: pd.Series) -> Column:
    codes, labels = factorized(series)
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
    return Column(replace(field, levels=tuple(levels)), len(levels), ranked, ranked, -1 in codes)
