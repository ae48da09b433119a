"""Rows in memory, as arrays; and the summary that rows have wherever they are kept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from infogain.data.columns import Column, column_of, encode_derived
from infogain.data.derived import Word
from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.data.survey.forms import Form
from infogain.data.survey.words import Mentions, TrainingRows, telling_words
from infogain.data.units import UnitRows
from infogain.information.objectives import Objective
from infogain.progress import checkpoint

Rows = np.ndarray | slice
ALL = slice(None)  # Indexing with it copies nothing.
_HASHED_ROWS, _HASHED_CELLS = 50_000, 2_000_000


def narrowed(rows: Rows, chosen: np.ndarray) -> np.ndarray:
    """Those of `rows` at which the mask `chosen` is true."""
    places = np.flatnonzero(chosen)
    return places if isinstance(rows, slice) else rows.take(places)


@dataclass(eq=False, repr=False, kw_only=True)
class RowSummary:
    """The fields that every `Backend` has, which documents them."""

    schema: Schema
    counts: np.ndarray
    totals: np.ndarray
    rows_left_out: tuple[int, int] = (0, 0)

    @property
    def objective(self) -> Objective:
        return self.schema.objective()

    @property
    def n_rows(self) -> int:
        return int(self.objective.sizes(self.counts))


@dataclass(eq=False, repr=False, kw_only=True)
class MemoryRows(RowSummary):
    """`y` holds amounts or class indices, and `positions` the rows' places in the table `source`.

    Integer `weights` say how many rows each stands for. A sample knows how many rows it was `drawn_from`.
    `units` numbers each row's unit. It is None unless some unit of the table has several rows.
    `forms` are the table's. `mentions` are of the free texts whose words each training part chooses anew.
    All the parts of a short table share `hashed`, so that folds within folds hash its rows only once.
    """

    y: np.ndarray
    columns: tuple[Column, ...]
    source: pd.DataFrame
    positions: np.ndarray
    weights: np.ndarray | None = None
    drawn_from: int = 0
    units: np.ndarray | None = None
    forms: Mapping[str, Form] = field(default_factory=dict)
    mentions: tuple[Mentions, ...] = ()
    hashed: list[tuple[pd.DataFrame, np.ndarray]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def repeats(self) -> np.ndarray | None:
        """How many rows each stands for, where a count column says so."""
        return self.weights if self.weights is not None and self.weights.dtype.kind == "i" else None

    @cached_property
    def unit_rows(self) -> UnitRows | None:
        """What design effects are worked out from; None where every row is a unit of its own."""
        return None if self.units is None else UnitRows.of(self.units, self.y, self.weights)

    def row_hashes(self) -> np.ndarray:
        """A number per row that depends on its cells alone, so that row order can be made irrelevant."""
        if len(self.source) > _HASHED_ROWS:
            return self._hashes_at(self.positions)
        known = next((hashes for source, hashes in self.hashed if source is self.source), None)
        if known is None:
            self.hashed[:] = [(self.source, known := self._hashes_at(np.arange(len(self.source))))]
        return known[self.positions]

    def _hashes_at(self, positions: np.ndarray) -> np.ndarray:
        cells = self.source.drop(columns=self.schema.weighted_by or [])
        try:
            return _hashes(cells, positions)
        except (TypeError, ValueError, OverflowError, NotImplementedError):  # Lists, in a column not in use.
            return _hashes(cells.astype(object).map(ascii), positions)

    def effective_rows(self, rows: Rows = ALL) -> float:
        """Kish's effective sample size: that of an unweighted sample which would be as precise."""
        if self.weights is None:
            return len(self.y[rows])
        if self.repeats is not None:
            return float(self.repeats[rows].sum())
        relative = self.weights[rows] / self.weights[rows].max()
        return float(relative.sum() ** 2 / (relative @ relative))

    def take(self, rows: np.ndarray, repeats: np.ndarray | None = None) -> Self:
        """Some of the rows, with new `repeats` if given. Codes stay, so models carry over between parts."""
        y, columns = self.y[rows], tuple(column.take(rows) for column in self.columns)
        weights = self.weights[rows] if repeats is None and self.weights is not None else repeats
        sums = sums_of_rows(self.objective, y, weights)
        positions, units = self.positions[rows], None if self.units is None else self.units[rows]
        return replace(self, y=y, columns=columns, positions=positions, weights=weights, units=units, **sums)

    def keep(self, attributes: Iterable[str]) -> Self:
        """The same rows with only these attributes. A text that loses a word is searched no more."""
        kept = self.with_columns(self.columns[self.schema.index_of(name)] for name in attributes)
        if not self.mentions or set(kept.schema.attributes) == set(self.schema.attributes):
            return kept
        left, lost = set(kept.schema.fields), set(self.schema.fields) - set(kept.schema.fields)
        whole = {own.source for own in left} - {own.source for own in lost}
        return replace(kept, mentions=tuple(text for text in self.mentions if text.column in whole))

    def words_chosen(self) -> list[tuple[Mentions, Word]]:
        """The words of each free text that tell about the target in these rows."""
        rows = TrainingRows(self.positions, self.y, self.schema.is_numeric, self.weights, self.units)
        return [(text, word) for text in self.mentions for word in telling_words(text, rows)]

    def with_words(self, words: Iterable[tuple[Mentions, Word]]) -> Self:
        """The same rows with these words in place of their own. They come after all other attributes."""
        searched = {text.column for text in self.mentions}
        others = [
            column for column in self.columns if not (column.field.match and column.field.source in searched)
        ]
        taken = [*self.schema.columns, *(column.name for column in others)]
        made = (
            encode_derived(w, text.cells(w.text, self.positions), text.notation, taken) for text, w in words
        )
        return self.with_columns([*others, *made])

    def with_words_of(self, part: "MemoryRows") -> Self:
        """The same rows with the words that a `part` of them chose."""
        texts = {text.column: text for text in self.mentions}
        words = (own.derived for own in part.schema.fields if own.source in texts)
        return self.with_words((texts[word.column], word) for word in words if isinstance(word, Word))

    def cells_for(self, index: int, wanted: Field) -> np.ndarray:
        """The cells of a model's attribute. It may have been fitted on a part that chose other words."""
        if index < len(self.columns) and self.columns[index].field.derived == wanted.derived:
            return self.columns[index].cells
        return column_of(wanted, self.source[wanted.source].take(self.positions)).cells

    def with_columns(self, columns: Iterable[Column]) -> Self:
        kept = tuple(columns)
        return replace(self, columns=kept, schema=replace(self.schema, fields=tuple(c.field for c in kept)))

    def tally(self, groups: np.ndarray, size: int, rows: Rows = ALL) -> np.ndarray:
        """The table of `size` groups under the rows' own weights. Each of `rows` has one of `groups`."""
        weights = None if self.weights is None else self.weights[rows]
        return self.objective.tally(self.y[rows], weights, groups, size)


def _hashes(cells: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """A hash of each of `rows`. It works in chunks to save memory, unless a hash needs its whole column."""
    if len(cells) <= _HASHED_ROWS or any(
        isinstance(kind, pd.CategoricalDtype) or pd.api.types.is_object_dtype(kind) for kind in cells.dtypes
    ):
        return pd.util.hash_pandas_object(cells, index=False).to_numpy()[rows]
    hashes, size = np.empty(len(rows), np.uint64), min(_HASHED_ROWS, _HASHED_CELLS // cells.shape[1] + 1)
    for start in range(0, len(rows), size):
        checkpoint()
        stretch = slice(start, start + size)
        hashes[stretch] = pd.util.hash_pandas_object(cells.take(rows[stretch]), index=False)
    return hashes


def sums_of_rows(objective: Objective, y: np.ndarray, weights: np.ndarray | None) -> dict[str, Any]:
    """The `counts` and `totals` of some rows, as keywords."""
    totals = objective.total(y, weights)
    are_rows = weights is None or weights.dtype.kind == "i"
    return {"counts": totals if are_rows else objective.total(y, None), "totals": totals}
