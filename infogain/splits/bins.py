"""The exact shortcut for large nodes: tally rank bins, then scan only the bins that could still win."""

from collections.abc import Callable

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.measures import TIE
from infogain.splits.scan import Blanks, Cuts, joined, scan_runs, score, sort_keys
from infogain.splits.scope import Binned, Scope


def bin_count(data: Dataset) -> int:
    """More bins bound more tightly, but cost more to bound. One further bin holds the blanks."""
    most = min(2048, 2**16 // len(data.classes) - 1)  # A bin and a class share one 16-bit key.
    return min(50 + len(data) // 400, most - 1)


def _binned(scope: Scope, index: int) -> Binned:
    data, known = scope.data, scope.scratch.bins
    if index not in known:
        column, classes, bins = data.columns[index], len(data.classes), bin_count(data)
        if column.size <= bins:
            first_codes = np.minimum(np.arange(bins + 1), column.size)
        else:  # Narrow at the ends, where a few rows move a small side's impurity most.
            spacing = (1 - np.cos(np.linspace(0, np.pi, bins + 1))) / 2
            first_codes = np.round(spacing * column.size).astype(int)
        widths = np.append(np.diff(first_codes), 1)
        keys = np.repeat(np.arange(bins + 1, dtype=np.uint16) * classes, widths).take(column.codes)
        keys += data.y
        known[index] = Binned(keys, first_codes, np.bincount(keys, None, (bins + 1) * classes))
    return known[index]


def least_mass_inside(
    mass_of: Callable[[np.ndarray], np.ndarray], totals: np.ndarray, left: np.ndarray, inside: np.ndarray
) -> np.ndarray:
    """An impurity mass that no cut inside each bin can get below.

    The children's impurity is concave in their class weights. Any cut of a bin is a mixture of extreme
    cases, in which the bin's whole weight is of one class and goes to one side, so it is no purer than
    the same mixture of those cases, with each class on its better side.
    """
    right = np.maximum(totals[:, None, None] - left - inside, 0)
    size = inside.sum(axis=0)
    bare = [mass_of(side) for side in (left, right)]
    added = np.zeros_like(size)
    for label in np.flatnonzero(totals):
        rises = []
        for side, mass in zip((left, right), bare, strict=True):
            grown = side.copy()
            grown[label] += size
            rises.append(mass_of(grown) - mass)
        added += inside[label] * np.minimum(*rises)
    return bare[0] + bare[1] + added / np.maximum(size, 1e-300)


def _best_inside(scope: Scope, left: np.ndarray, inside: np.ndarray) -> np.ndarray:
    return (scope.mass - least_mass_inside(scope.mass_of, scope.totals, left, inside)) / scope.total


def scan_promising(scope: Scope, indices: list[int], to_beat: float | None) -> Cuts:
    """Cuts that include each column's best, or with `to_beat` only those that can reach that and the rest."""
    classes, width, bins = scope.local.width, len(indices), bin_count(scope.data)
    binned = [_binned(scope, index) for index in indices]
    keys = [column.keys[scope.rows] for column in binned]

    def by_bin(tallies: list[np.ndarray]) -> np.ndarray:
        return np.ascontiguousarray(np.reshape(tallies, (width, bins + 1, classes)).transpose(2, 0, 1), float)

    cells = (bins + 1) * classes
    whole = isinstance(scope.rows, slice)
    counts = by_bin([c.counts for c in binned] if whole else [np.bincount(k, None, cells) for k in keys])
    weights = (
        counts if scope.weights is None else by_bin([np.bincount(k, scope.weights, cells) for k in keys])
    )
    rows = counts.sum(axis=0).astype(int)
    blanks = Blanks(weights[:, :, bins], rows[:, bins])
    inside, rows = weights[:, :, :bins], rows[:, :bins]
    through, through_rows = inside.cumsum(axis=2), rows.cumsum(axis=1)
    first_codes = np.array([column.first_codes for column in binned])

    slots, last_codes = np.repeat(np.arange(width), bins), first_codes[:, 1:].ravel() - 1
    edges = score(scope, slots, last_codes, through.reshape(classes, -1), through_rows.ravel(), blanks)
    bar = edges.gain.reshape(width, bins).max(axis=1, keepdims=True)
    if to_beat is not None:  # A column with no cut yet is still opened, to learn whether it has any.
        bar = np.where(bar > -np.inf, max(to_beat, bar.max()), bar)
    promising = (rows > 1) & (np.diff(first_codes, axis=1) > 1)
    if not promising.any():
        return edges
    before = np.maximum(through - inside, 0)
    ceiling = _best_inside(scope, before, inside)
    if blanks.rows.any():
        ceiling = np.maximum(ceiling, _best_inside(scope, before + blanks.weights[:, :, None], inside))
    promising &= ceiling >= bar - 10 * TIE
    if not promising.any():
        return edges

    opened = []
    for slot in np.flatnonzero(promising.any(axis=1)).tolist():
        places = _places_in(keys[slot], np.repeat(promising[slot], classes))
        codes = scope.data.columns[indices[slot]].codes
        opened.append(np.sort(sort_keys(slot, codes[places if whole else scope.rows[places]], places)))  # type: ignore[index]
    starts = before[:, promising], (through_rows - rows)[promising]
    return joined([edges, *scan_runs(scope, np.concatenate(opened), rows[promising], *starts, blanks)])


def _places_in(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where `wanted[keys]` holds. Comparing with the range first spares most rows the slower lookup."""
    low, high = np.flatnonzero(wanted)[[0, -1]].tolist()
    near = np.flatnonzero(keys - np.uint16(low) <= high - low)
    return near[wanted.take(keys.take(near))]
