"""Fill blanks from the row above: under a merged cell, or on the lines that continue an order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from infogain.data.notation import Notation
from infogain.reading.grid import CellGrid, has_text
from infogain.reading.notes import Notes
from infogain.wording import listed, quoted

_JUDGED_ROWS, _JUDGED_KEYS, _LEAST_GROUPS = 5000, 3, 3


def with_merged_cells(grid: CellGrid, merged: Iterable[tuple[int, int, int]]) -> tuple[CellGrid, list[int]]:
    """The grid with each merged cell's text in all its rows, and the columns that this changed.

    Each of `merged` is a column's place, and the numbers of a first and a last row.
    """
    spans: dict[int, list[tuple[int, int]]] = {}
    for place, top, bottom in sorted(merged):
        spans.setdefault(place, []).append((top, bottom))
    columns, numbers, changed = list(grid.columns), grid.row_numbers, []
    for place in spans.keys() & range(len(columns)) if len(grid) else ():
        tops, bottoms = np.array(spans[place]).T
        span = np.maximum(np.searchsorted(tops, numbers, side="right") - 1, 0)
        source = np.minimum(np.searchsorted(numbers, tops[span]), len(grid) - 1)
        filled = has_text(columns[place])
        is_covered = (numbers[source] == tops[span]) & (numbers > tops[span]) & (numbers <= bottoms[span])
        if (is_covered := is_covered & filled[source] & ~filled).any():
            columns[place] = columns[place].take(np.where(is_covered, source, np.arange(len(grid))))
            changed.append(place)
    return replace(grid, columns=columns), sorted(changed)


def _from_above(cells: pa.ChunkedArray, stays: np.ndarray) -> pa.ChunkedArray:
    """The cells, with each that does not `stay` replaced by the nearest one above that does."""
    return cells.take(np.maximum.accumulate(np.where(stays, np.arange(len(cells)), 0)))


def _continuing(key: pa.ChunkedArray) -> np.ndarray:
    """Whether each row continues the one above: its key is blank, or the same again."""
    codes = _from_above(key, has_text(key)).combine_chunks().dictionary_encode().indices.to_numpy()
    return np.append(False, codes[1:] == codes[:-1])


def continued_columns(grid: CellGrid) -> dict[str, str]:
    """The columns that are written only on the first line of a group, each with the column that keys it."""
    columns = zip(grid.names, grid.columns, strict=True)
    texts = {name: cells[:_JUDGED_ROWS] for name, cells in columns if pa.types.is_string(cells.type)}
    filled = {name: has_text(cells) for name, cells in texts.items()}
    if not any(own.all() for own in filled.values()) or all(own.all() for own in filled.values()):
        return {}
    found: dict[str, str] = {}
    for place, key in enumerate(list(texts)[:_JUDGED_KEYS]):
        later, own = _continuing(texts[key]), filled[key]
        groups = int((~later).sum())
        if not own[0] or groups < _LEAST_GROUPS or later.sum() < max(_LEAST_GROUPS, len(later) / 20):
            continue
        are_distinct = len(texts[key].filter(~later).unique()) == groups
        first_only = [name for name, its in filled.items() if not its[later].any() and its.any()]
        always = [name for name in first_only if filled[name][~later].mean() >= 0.9]
        if own.all():  # An order's number stands on all its lines.
            is_key = are_distinct and bool(always)
        else:  # A pivot table leaves its outer headings blank, and an inner one starts anew with them.
            leads = set(list(texts)[:place]) <= found.keys() and key in always and later.mean() >= 0.3
            is_key = leads and (are_distinct or place > 0 or len(always) > 1)
        if is_key:
            found = dict.fromkeys(first_only, key) | found
    return {name: found[name] for name in texts if name in found}


class Filler:
    """Fills the continued columns of a file's chunks, if the user or an earlier file asks for it.

    `keys` has the key of each column that it fills.
    """

    def __init__(self, fill_down: bool | None, known: Mapping[str, Notation], notes: Notes) -> None:
        self.fill_down, self.known, self.notes = fill_down, known, notes
        self.keys: dict[str, str] = {}
        self._last: dict[str, pa.ChunkedArray] | None = None

    def _settle(self, grid: CellGrid) -> None:
        if self.fill_down is not None and not self.fill_down:
            return
        texts = {
            name for name, cells in zip(grid.names, grid.columns, strict=True) if cells.type == pa.string()
        }
        asked = {name: own.filled_by for name, own in self.known.items() if own.filled_by and name in texts}
        self.keys = {name: key for name, key in asked.items() if key in texts}
        for name in asked.keys() - self.keys.keys():
            lacking = f"not filled down as in the first file, since this one lacks {quoted(asked[name])}."
            self.notes.about(name, lacking, doubt="fill_down")
        found = {name: key for name, key in continued_columns(grid).items() if name not in asked}
        if self.fill_down:
            self.keys |= found
        elif unknown := [name for name in found if name not in self.known]:
            self._offer(unknown, found[unknown[0]])
        for name in self.keys:
            self.notes.about(name, "blanks on lines that continue the row above were filled from it.")

    def _offer(self, names: Sequence[str], key: str) -> None:
        blank = f"{listed([quoted(name) for name in names])} {'is' if len(names) == 1 else 'are'} blank"
        said = f"{blank} on every line that continues the {quoted(key)} above, and so missing there."
        self.notes.doubt("fill_down", f"{said} Set the blanks to be filled down if the value above holds.")

    def filled(self, grid: CellGrid) -> CellGrid:
        """The next chunk, filled in place."""
        if self._last is None:
            self._last = {}
            self._settle(grid)
        if not self.keys:
            return grid
        places = {name: grid.names.index(name) for name in {*self.keys, *self.keys.values()}}
        cells = self._under_last_row(grid, places)
        later = {key: _continuing(cells[key]) for key in set(self.keys.values())}
        for name in places:
            if name in self.keys:
                cells[name] = _from_above(cells[name], has_text(cells[name]) | ~later[self.keys[name]])
                grid.columns[places[name]] = cells[name][len(cells[name]) - len(grid) :]
            self._last[name] = cells[name].take([len(cells[name]) - 1])
        return grid

    def _under_last_row(self, grid: CellGrid, names: Collection[str]) -> dict[str, pa.ChunkedArray]:
        """The named columns, each under its last cell of the chunk before."""
        above = {name: cells.chunks for name, cells in (self._last or {}).items()}
        own = dict(zip(grid.names, grid.columns, strict=True))
        return {name: pa.chunked_array([*above.get(name, []), *own[name].chunks]) for name in names}
