"""Clear a table's body of what is not data: empty rows and columns, repeated headers, totals, footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import absent_texts
from infogain.errors import InputError
from infogain.reading.grid import Grid, require_width
from infogain.reading.header import unique_names
from infogain.reading.kinds import is_value
from infogain.reading.notes import Notes, rows_text
from infogain.wording import counted, quoted

_MAX_CLOSING_ROWS = 20
_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|totaal|totale|sum|summe|gesamt(summe)?|average|mean)( ?\(.*\))?:?",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"[*#†©`]|(sources?|notes?|quelle)\b.*:|\(?\d+ (rows?|records?)\b|(\S+ ){3}", re.IGNORECASE
)


def tidied(grid: Grid, notes: Notes) -> Grid:
    """`grid.names` come in as the header's cells, and go out unique."""
    filled, columns, names = np.zeros(len(grid.row_numbers), dtype=np.int32), [], []
    for name, column in zip(grid.names, grid.columns, strict=True):
        has_text = np.asarray(pc.not_equal(column, ""), dtype=bool)
        filled += has_text
        if name or has_text.any():
            columns.append(column)
            names.append(name)
    if not filled.any():
        raise InputError("The file has no rows of data under its header.")
    require_width(len(columns))
    if empty := len(grid.columns) - len(columns):
        notes.add(f"Skipped {counted(empty, 'empty column')}.")
    grid, kept = Grid(names, columns, grid.row_numbers), filled > 0
    last = int(np.flatnonzero(kept)[-1])
    if not kept[:last].all():
        notes.add(f"Skipped empty {rows_text(grid.row_numbers[:last][~kept[:last]])}.")
    if (repeated := _repeated_headers(grid) & kept).any() and (kept & ~repeated).any():
        notes.add(f"Skipped {rows_text(grid.row_numbers[repeated])}, where the header is repeated.")
        kept &= ~repeated
    for place in _closing_rows(grid, kept, filled):
        first = next(cell for cell in grid.row(place) if cell)
        notes.add(f"Skipped row {grid.row_numbers[place]}, a total or a footnote: {quoted(first)}.")
        kept[place] = False
    return Grid(unique_names(names, notes), columns, grid.row_numbers).keep_rows(kept)


def _repeated_headers(grid: Grid) -> np.ndarray:
    same = np.full(len(grid.row_numbers), len(grid.names) > 1)
    for name, column in zip(grid.names, grid.columns, strict=True):
        if same.any():
            same &= np.asarray(pc.equal(column, name), dtype=bool)
    return same


def _closing_rows(grid: Grid, kept: np.ndarray, filled: np.ndarray) -> list[int]:
    if len(grid.columns) < 2:
        return []
    tail = np.flatnonzero(kept)[1:][-_MAX_CLOSING_ROWS:]
    gaps = tail[~kept[tail - 1]]
    # One empty row near the end sets remarks apart, unless the file is full of empty rows.
    set_apart = gaps[0] if 0 < len(gaps) <= 3 else len(kept)
    closing = []
    for place in tail[::-1].tolist():
        cells = grid.row(place)
        at = next(index for index, cell in enumerate(cells) if cell)
        column, label = grid.columns[at], cells[at]
        if pc.sum(pc.equal(column, label)).as_py() > 1:
            break
        texts = pa.array(cells, pa.string())
        values = is_value(texts)
        is_total = _TOTAL.fullmatch(label) and (values | absent_texts(texts))[at + 1 :].all()
        among_values = is_value(column[:50].combine_chunks()).mean() >= 0.5
        apart = place >= set_apart and filled[place] <= max(1, min(2, len(cells) // 2))
        alone = filled[place] == 1 and at == 0 and (among_values or _REMARK.match(label))
        if not (is_total or ((apart or alone) and not values[at])):
            break
        closing.append(place)
    return closing[::-1]
