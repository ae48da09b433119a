"""Score every boundary between distinct values, for a block of number columns at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN
from infogain.information.measures import TIE
from infogain.splits.scope import KEY_BITS, Scope
from infogain.splits.split import Split, threshold_between

_CHUNK_CELLS = 1 << 15  # Temporaries of this size stay in the processor's cache.
_MASK = (1 << KEY_BITS) - 1
MAX_SLOTS = 1 << (63 - 2 * KEY_BITS)  # The columns that the rest of a sort key can tell apart.


class Cuts(NamedTuple):
    """Ways to cut, in parallel arrays. Codes up to `code` go left. `slot` is a column's place in a block."""

    slot: np.ndarray
    code: np.ndarray
    gain: np.ndarray
    blanks_left: np.ndarray


class Blanks(NamedTuple):
    """Each column's blank rows: their vectors (axis 0), and how many they are."""

    weights: np.ndarray
    rows: np.ndarray


def joined(parts: list[Cuts]) -> Cuts:
    return parts[0] if len(parts) == 1 else Cuts(*map(np.concatenate, zip(*parts, strict=True)))


def score(
    scope: Scope, slot: np.ndarray, code: np.ndarray, left: np.ndarray, left_rows: np.ndarray, blanks: Blanks
) -> Cuts:
    """The gain of each cut, with blanks on the side that gains more; on the right in a tie."""
    gain = scope.gains(left, left_rows)
    if not blanks.rows.any():
        return Cuts(slot, code, gain, np.zeros(len(gain), dtype=bool))
    other = scope.gains(left + blanks.weights[:, slot], left_rows + blanks.rows[slot])
    blanks_left = (other > gain + TIE) & (left_rows > 0)
    return Cuts(slot, code, np.where(blanks_left, other, gain), blanks_left)


def sort_keys(slot: np.ndarray | int, codes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Integers that sort by column, then value, and still know their row: faster than argsort."""
    keys = np.left_shift(codes, KEY_BITS, dtype=np.int64)
    keys |= places
    keys |= slot << 2 * KEY_BITS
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

    The keys are runs of `run_rows` each. The vectors `start` (axis 0) and `start_rows` lie left of each run.
    """
    objective, runs = scope.local, len(run_rows)
    places, values = keys & _MASK, keys >> KEY_BITS
    y = scope.y.take(places)
    weights = None if scope.weights is None else scope.weights.take(places)
    rows_through = None if scope.repeats is None else scope.repeats.take(places).cumsum()
    run = np.repeat(np.arange(runs), run_rows)
    # One running sum crosses all the runs, and these shifts restart it at each.
    in_run = objective.tally(y, weights, run, runs).T
    shift = start - np.ascontiguousarray(in_run.cumsum(axis=1) - in_run, dtype=float)
    firsts = run_rows.cumsum() - run_rows
    shift_rows = start_rows - (firsts if rows_through is None else np.append(0, rows_through)[firsts])
    last_of_value = np.append(values[1:] != values[:-1], True)
    carried = np.zeros(objective.width)
    step = max(_CHUNK_CELLS // objective.width, 512)
    for first in range(0, len(keys), step):
        chunk = slice(first, first + step)
        running = objective.by_row(y[chunk], None if weights is None else weights[chunk])
        running[:, 0] += carried
        carried = np.cumsum(running, axis=1, out=running)[:, -1]
        ends = np.flatnonzero(last_of_value[chunk])
        ended, value = run[chunk].take(ends), values[chunk].take(ends)
        left = running.take(ends, axis=1)
        left += shift.take(ended, axis=1)
        left_rows = ends + (first + 1) if rows_through is None else rows_through[chunk].take(ends)
        yield score(scope, value >> KEY_BITS, value & _MASK, left, left_rows + shift_rows.take(ended), blanks)


def scan_all(scope: Scope, indices: list[int]) -> Cuts:
    """Every cut of the given columns. The cut after the last value is "is missing"."""
    columns = [scope.data.columns[index] for index in indices]
    codes = np.array([column.codes[scope.rows] for column in columns])
    width = len(columns)
    blanks = Blanks(np.zeros((scope.local.width, width)), np.zeros(width, dtype=int))
    for slot, column in enumerate(columns):
        if column.has_blanks:
            rows, table = scope.tally(codes[slot] == column.size, 2)
            blanks.weights[:, slot], blanks.rows[slot] = table[1], rows[1]
    keys = sort_keys(np.arange(width)[:, None], codes, np.arange(len(scope.y)))
    keys.sort(axis=1)
    run_rows, nothing = np.full(width, len(scope.y)), np.zeros(width, dtype=int)
    return joined(list(scan_runs(scope, keys.ravel(), run_rows, nothing, nothing, blanks)))


def number_split(scope: Scope, index: int, code: int, blanks_left: int) -> Split:
    """The split after `code`, at a threshold between the node's values on either side of it."""
    column = scope.data.columns[index]
    codes = column.codes[scope.rows]
    # Read as unsigned, the codes just above the cut come first and those just below it last.
    distance = (codes - np.int32(code + 1)).view(np.uint32)
    above, below = int(distance.argmin()), int(distance.argmax())
    if codes[above] == column.size:
        return Split.at(index, column.field, np.inf, blank_branch=1)
    low, high = column.cells[[below, above] if isinstance(scope.rows, slice) else scope.rows[[below, above]]]
    has_blanks = column.has_blanks and codes.max() == column.size
    threshold = threshold_between(float(low), float(high), column.kind)
    return Split.at(index, column.field, threshold, 1 - blanks_left if has_blanks else UNSEEN)


def threshold_gains(data: Dataset, index: int) -> tuple[np.ndarray, np.ndarray]:
    """The midpoint of every boundary of a number column, and the bits or share of variance gained there."""
    column = data.columns[index]
    cuts = scan_all(Scope(data), [index])
    values = np.unique(column.cells[column.codes < column.size])
    return values[:-1] / 2 + values[1:] / 2, np.maximum(cuts.gain[: max(len(values) - 1, 0)], 0)
