"""Score every boundary between distinct values, for a block of number columns at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from infogain.information.measures import TIE
from infogain.splits.scope import Scope

_CHUNK_CELLS = 1 << 15  # Temporaries of this size stay in the processor's cache.
_BITS = 26  # Of a sort key, for the row and again for the code.
_MASK = (1 << _BITS) - 1


class Cuts(NamedTuple):
    """Ways to cut, in parallel arrays. Codes up to `code` go left. `slot` is a column's place in a block."""

    slot: np.ndarray
    code: np.ndarray
    gain: np.ndarray
    blanks_left: np.ndarray


class Blanks(NamedTuple):
    """Each column's blank rows: class weights (classes, columns) and row counts."""

    weights: np.ndarray
    rows: np.ndarray


def joined(parts: list[Cuts]) -> Cuts:
    return parts[0] if len(parts) == 1 else Cuts(*map(np.concatenate, zip(*parts, strict=True)))


def score(
    scope: Scope, slot: np.ndarray, code: np.ndarray, left: np.ndarray, left_rows: np.ndarray, blanks: Blanks
) -> Cuts:
    """Give each cut's blanks the side that gains more; the right one on a tie."""
    gain = scope.gains(left, left_rows)
    if not blanks.rows.any():
        return Cuts(slot, code, gain, np.zeros(len(gain), dtype=bool))
    other = scope.gains(left + blanks.weights[:, slot], left_rows + blanks.rows[slot])
    blanks_left = (other > gain + TIE) & (left_rows > 0)
    return Cuts(slot, code, np.where(blanks_left, other, gain), blanks_left)


def sort_keys(slot: np.ndarray | int, codes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Integers that sort by column, then value, and still know their row: faster than argsort."""
    keys = np.left_shift(codes, _BITS, dtype=np.int64)
    keys |= places
    keys |= slot << 2 * _BITS
    return keys


def scan_runs(
    scope: Scope,
    keys: np.ndarray,
    run_rows: np.ndarray,
    start: np.ndarray,
    start_rows: np.ndarray,
    blanks: Blanks,
) -> Iterator[Cuts]:
    """Score the cut after each distinct value in sorted `keys`.

    The keys are runs of `run_rows` rows. `start` (classes, runs) and `start_rows` lie left of each run.
    """
    classes, runs = scope.n_classes, len(run_rows)
    places, values = keys & _MASK, keys >> _BITS
    y = scope.y.take(places).astype(np.intp)
    weights = None if scope.weights is None else scope.weights.take(places)
    run = np.repeat(np.arange(runs), run_rows)
    # One running sum crosses all the runs, and these shifts restart it at each.
    in_run = np.bincount(y * runs + run, weights, classes * runs).reshape(classes, runs)
    shift = start - (in_run.cumsum(axis=1) - in_run)
    shift_rows = start_rows - (run_rows.cumsum() - run_rows) + 1
    last_of_value = np.append(values[1:] != values[:-1], True)
    carried = np.zeros(classes)
    step = max(_CHUNK_CELLS // classes, 512)
    for first in range(0, len(keys), step):
        chunk = slice(first, first + step)
        running = (y[chunk] == np.arange(classes)[:, None]).astype(float)
        if weights is not None:
            running *= weights[chunk]
        running[:, 0] += carried
        carried = np.cumsum(running, axis=1, out=running)[:, -1]
        ends = np.flatnonzero(last_of_value[chunk])
        ended, value = run[chunk].take(ends), values[chunk].take(ends)
        left = running.take(ends, axis=1)
        left += shift.take(ended, axis=1)
        yield score(scope, value >> _BITS, value & _MASK, left, ends + first + shift_rows.take(ended), blanks)


def scan_all(scope: Scope, indices: list[int]) -> Cuts:
    """Every cut of the given columns. The cut after the last value is "is missing"."""
    columns = [scope.data.columns[index] for index in indices]
    codes = np.array([column.codes[scope.rows] for column in columns])
    width = len(columns)
    blanks = Blanks(np.zeros((scope.n_classes, width)), np.zeros(width, dtype=int))
    for slot, column in enumerate(columns):
        if column.has_blanks:
            counts, weights = scope.tally(codes[slot] == column.size, 2)
            blanks.weights[:, slot], blanks.rows[slot] = weights[1], counts[1].sum()
    keys = sort_keys(np.arange(width)[:, None], codes, np.arange(scope.n_rows))
    keys.sort(axis=1)
    run_rows, nothing = np.full(width, scope.n_rows), np.zeros(width, dtype=int)
    return joined(list(scan_runs(scope, keys.ravel(), run_rows, nothing, nothing, blanks)))
