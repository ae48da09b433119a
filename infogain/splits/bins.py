"""An exact shortcut for large nodes: sum the rows in bins, then scan only the bins that could still win."""

from functools import cache
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.measures import TIE, Criterion, masses_with
from infogain.splits.scan import Blanks, Cuts, joined, scan_runs, score, sort_keys
from infogain.splits.scope import Binned, Scope

_FEWEST_BITS, _MOST_BITS = 4, 11
_ROWS_PER_BIN = 48  # Narrower bins bound more tightly, but cost more to sum.
_CACHED_ROWS = 50_000
_FIRST_STRETCH_BITS, _REFINING_BITS = 5, 3


def bin_bits(rows: int, classes: int) -> int:
    """The base-2 logarithm of the number of bins for so many rows. The last bin holds the blanks."""
    room = 16 - (classes - 1).bit_length()  # A bin and a class share one 16-bit key.
    return min(max((rows // _ROWS_PER_BIN).bit_length(), _FEWEST_BITS), _MOST_BITS, room)


@cache
def _spacing(bins: int) -> np.ndarray:
    """The bins' edges from 0 to 1: close at the ends, where a few rows move a small side's impurity most."""
    return (1 - np.cos(np.linspace(0, np.pi, bins + 1))) / 2


def _binned(data: Dataset, index: int, bits: int) -> Binned:
    """Each row's bin and class as one key.

    A node with fewer rows merges bins by dropping bits, so the blanks' bin has empty ones before it.
    """
    column, filled = data.columns[index], (1 << bits) - (1 << bits - _FEWEST_BITS)
    first_codes = np.full((1 << bits) + 1, column.size)
    first_codes[: filled + 1], first_codes[-1] = (_spacing(filled) * column.size).round(), column.size + 1
    widths = first_codes[1:] - first_codes[:-1]
    keys = np.repeat(np.arange(1 << bits, dtype=np.uint16), widths).take(column.codes)
    keys |= np.left_shift(data.y, bits, dtype=np.uint16, casting="unsafe")
    return Binned(keys, first_codes[:-1].astype(np.int32))


def least_mass_inside(
    criterion: Criterion, left: np.ndarray, inside: np.ndarray, right: np.ndarray
) -> np.ndarray:
    """An impurity mass that no cut of the rows `inside` can get below. Classes lie along axis 0.

    The children's impurity is concave in their class weights. Any cut is a mixture of extreme cases, in
    which all the weight inside is of one class and goes to one side, so it is no purer than the same
    mixture of those cases, with each class on its better side.
    """
    size = inside.sum(axis=0)
    bare, grown = masses_with(np.stack([left, right], axis=1), size, criterion)
    grown -= bare
    added = (inside * np.minimum(grown[:, 0], grown[:, 1])).sum(axis=0)
    return bare[0] + bare[1] + added / np.maximum(size, 1e-300)


class _Edges(NamedTuple):
    """What lies left of each bin, for a block of columns laid end to end. The blanks fill each last bin."""

    weights: np.ndarray
    rows: np.ndarray
    codes: np.ndarray
    blanks: Blanks
    keys: list[np.ndarray]
    bits: int


def _tallied(keys: list[np.ndarray], weights: np.ndarray | None, size: int) -> np.ndarray:
    """The weight of each key, column by column. It works in chunks that stay in the processor's cache."""
    sums = np.zeros((len(keys), size))
    for first in range(0, len(keys[0]), _CACHED_ROWS):
        piece = slice(first, first + _CACHED_ROWS)
        for total, own in zip(sums, keys, strict=True):
            total += np.bincount(own[piece], None if weights is None else weights[piece], size)
    return sums


def _edges(scope: Scope, indices: list[int]) -> _Edges:
    data, classes, known = scope.data, scope.local.width, scope.scratch.bins
    finest, bits = bin_bits(len(data), classes), bin_bits(len(scope.y), classes)
    bins, dropped, is_whole = 1 << bits, finest - bits, isinstance(scope.rows, slice)
    rows, codes, keys = np.empty((len(indices), bins), dtype=int), [], []
    for slot, index in enumerate(indices):
        if index not in known:
            known[index] = _binned(data, index, finest)
        own = known[index].keys
        if not isinstance(scope.rows, slice):
            own = own.take(scope.rows)
        keys.append(own := own >> dropped if dropped else own)
        codes.append(known[index].first_codes[:: 1 << dropped])
        if scope.weights is not None:
            counted = scope.scratch.bin_rows if is_whole else {}
            if index not in counted:
                counted[index] = np.bincount(own & (bins - 1), None, bins).astype(np.int32)
            rows[slot] = counted[index]
    weights = _tallied(keys, scope.weights, classes * bins).reshape(-1, classes, bins).swapaxes(0, 1)
    if scope.weights is None:
        rows[:] = weights.sum(axis=0)
    blanks = Blanks(weights[:, :, -1], rows[:, -1])
    return _Edges(_before(weights), _before(rows), np.concatenate(codes), blanks, keys, bits)


def _before(by_bin: np.ndarray) -> np.ndarray:
    sums = np.zeros(by_bin.shape, by_bin.dtype)
    np.cumsum(by_bin[..., :-1], axis=-1, out=sums[..., 1:])
    return sums.reshape(*by_bin.shape[:-2], -1)


def _ceilings(scope: Scope, edges: _Edges, starts: np.ndarray, through: np.ndarray) -> np.ndarray:
    """A gain that no cut inside each stretch can pass. `through` holds the weights up to its end."""
    left, criterion = edges.weights.take(starts, axis=1), scope.criterion
    inside, right = through - left, np.maximum(scope.totals[:, None] - through, 0)
    least = least_mass_inside(criterion, left, inside, right)
    if edges.blanks.rows.any():
        blank = edges.blanks.weights.take(starts >> edges.bits, axis=1)
        with_blanks = least_mass_inside(criterion, left + blank, inside, np.maximum(right - blank, 0))
        least = np.minimum(least, with_blanks)
    return (scope.mass - least) / scope.total


def scan_promising(scope: Scope, indices: list[int], to_beat: float | None, near: float = 1.0) -> Cuts:
    """Cuts that include each column's best, or with `to_beat` only those that can reach that and the rest.

    Stretches of bins are scored at their ends. Those in which a cut could do better are divided, down to
    single bins, whose rows are then scanned. To reach the share `near` of the best counts as reaching it.
    """
    edges = _edges(scope, indices)
    last_bin, found, bests = (1 << edges.bits) - 1, [], np.full(len(indices), -np.inf)
    length = 1 << max(edges.bits - _FIRST_STRETCH_BITS, 0) // _REFINING_BITS * _REFINING_BITS
    starts = np.arange(0, len(edges.rows), length)
    while True:
        ends = np.minimum(starts + length, starts | last_bin)
        rows = edges.rows.take(ends) - edges.rows.take(starts)
        filled = np.flatnonzero(rows)
        starts, ends, rows = starts.take(filled), ends.take(filled), rows.take(filled)
        slots, through, codes = starts >> edges.bits, edges.weights.take(ends, axis=1), edges.codes.take(ends)
        found.append(score(scope, slots, codes - 1, through, edges.rows.take(ends), edges.blanks))
        np.maximum.at(bests, slots, found[-1].gain)
        # A column with no cut yet is still opened, to learn whether it has any.
        least = -np.inf if to_beat is None else near * max(to_beat, bests.max())
        bars = np.where(bests > -np.inf, np.maximum(bests, least), bests)
        promising = (rows > 1) & (codes - edges.codes.take(starts) > 1)
        promising &= _ceilings(scope, edges, starts, through) >= bars.take(slots) - 10 * TIE
        starts = starts[promising]
        if not len(starts):
            return joined(found)
        if length == 1:
            return joined([*found, *_scan_bins(scope, indices, edges, starts, rows[promising])])
        length >>= _REFINING_BITS
        starts = (starts[:, None] + length * np.arange(1 << _REFINING_BITS)).ravel()


def _scan_bins(
    scope: Scope, indices: list[int], edges: _Edges, starts: np.ndarray, rows: np.ndarray
) -> list[Cuts]:
    is_open = np.zeros((len(indices), 1 << edges.bits), dtype=bool)
    is_open.ravel()[starts] = True
    opened = []
    for slot in np.flatnonzero(is_open.any(axis=1)).tolist():
        places = _places_in(edges.keys[slot], is_open[slot])
        codes = scope.data.columns[indices[slot]].codes
        at = places if isinstance(scope.rows, slice) else scope.rows.take(places)
        opened.append(np.sort(sort_keys(slot, codes.take(at), places)))
    before = edges.weights.take(starts, axis=1), edges.rows.take(starts)
    return list(scan_runs(scope, np.concatenate(opened), rows, *before, edges.blanks))


def _places_in(keys: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """The rows of the open bins. Comparing with their range first spares most rows the slower lookup."""
    low, high = np.flatnonzero(is_open)[[0, -1]].tolist()
    bins = keys & np.uint16(len(is_open) - 1)
    near = np.flatnonzero(bins - np.uint16(low) <= high - low)
    return near[is_open.take(bins.take(near))]
