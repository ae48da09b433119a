"""A table's body in parts, so that a file of any length can be examined in little memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

import numpy as np
import pyarrow.compute as pc

from infogain.errors import InputError
from infogain.reading.grid import CellGrid, Header, has_text, joined, trimmed_column
from infogain.reading.threads import in_two_threads, shares_columns

FIRST_ROWS = 1000
LAST_ROWS = 1200
_HEADING_ROWS = 8  # Of titles and a repeated header together.


@dataclass(frozen=True)
class BodyPart:
    """Consecutive trimmed rows, with facts about each. `previous` is the number of the row before them."""

    grid: CellGrid
    filled: np.ndarray  # How many cells hold something.
    repeated: np.ndarray  # Whether it is the header again.
    after_gap: np.ndarray  # Whether the row above it is empty.
    previous: int = 0
    untouched: CellGrid | None = None

    @property
    def is_data(self) -> np.ndarray:
        return (self.filled > 0) & ~self.repeated

    def take(self, places: np.ndarray) -> "BodyPart":
        return BodyPart(
            self.grid.take(places), self.filled[places], self.repeated[places], self.after_gap[places]
        )


BodyParts = Callable[[], Iterator[BodyPart]]


def part_of(grid: CellGrid, header: Header, previous: int, keep_original: bool) -> BodyPart:
    """The grid as a part. Its columns are trimmed in place, one by one, to save memory."""
    untouched = replace(grid, columns=list(grid.columns)) if keep_original else None
    filled = np.zeros(len(grid), dtype=np.int16)

    def trim(place: int) -> np.ndarray:
        grid.columns[place] = trimmed_column(grid.columns[place])
        return has_text(grid.columns[place])

    jobs = (partial(trim, place) for place in range(len(grid.columns)))
    for is_filled in in_two_threads(jobs, shares_columns(grid)):
        filled += is_filled
    numbers = grid.row_numbers
    after_gap = np.append(numbers[:1] > previous + 1, filled[:-1] == 0)
    if len(numbers) and numbers[-1] - numbers[0] >= len(numbers):
        after_gap[1:] |= np.diff(numbers) > 1
    if len(grid.left_out):
        after_gap &= ~np.isin(numbers - 1, grid.left_out)
    repeated = _repeated_headers(grid, header) & (filled > 0)
    return BodyPart(grid, filled, repeated, after_gap, previous, untouched)


def _repeated_headers(grid: CellGrid, header: Header) -> np.ndarray:
    repeated = np.zeros(len(grid), dtype=bool)
    for depth, cells in enumerate(header.rows if len(grid.columns) > 1 and len(grid) else []):
        # A lower row of the header counts only under the row above it.
        same = np.append(False, repeated[:-1]) if depth else np.ones_like(repeated)
        for column, cell in zip_longest(grid.columns, cells[: len(grid.columns)], fillvalue=""):
            if same.any():
                same &= np.asarray(pc.equal(column, cell), dtype=bool)
        repeated |= same
    return repeated


def parts_of(grids: Iterable[CellGrid], header: Header, keep_original: bool) -> Iterator[BodyPart]:
    """The grids as parts that each end on a row of data, so that a title stays with its header."""
    previous, held = header.body - 1, None
    for grid in grids:
        if held is None or not len(grid):
            held = joined([held, grid]) if held else grid
            continue
        start = max(len(held) - _HEADING_ROWS, 0)
        end = part_of(held.take(np.arange(start, len(held))), header, 0, keep_original=False)
        ordinary = np.flatnonzero((end.filled > 1) & ~end.repeated)
        done, rest = held.split(start + int(ordinary[-1]) + 1 if len(ordinary) else len(held))
        yield part_of(done, header, previous, keep_original)
        previous, held = int(done.row_numbers[-1]), joined([rest, grid])
    if held is not None:
        yield part_of(held, header, previous, keep_original)


def ends_of(parts: Iterable[BodyPart]) -> BodyPart:
    """One part with the table's first and last rows of data. Titles and totals are judged from it."""
    ends = None
    for part in parts:
        found = part.take(_outer(np.flatnonzero(part.is_data)))
        if ends is not None:
            found = BodyPart(
                joined([ends.grid, found.grid]),
                np.append(ends.filled, found.filled),
                np.append(ends.repeated, found.repeated),
                np.append(ends.after_gap, found.after_gap),
            )
            found = found.take(_outer(np.arange(len(found.grid))))
        ends = found
    if ends is None or not len(ends.grid):
        raise InputError("The file has no rows of data under its header.")
    return ends


def _outer(places: np.ndarray) -> np.ndarray:
    return np.append(places[:FIRST_ROWS], places[FIRST_ROWS:][-LAST_ROWS:])
