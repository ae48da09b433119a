"""Clear a table's body of what is not data: empty rows and columns, headers, titles, totals, footnotes."""

import re
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import absent_texts, matches, trimmed
from infogain.errors import InputError
from infogain.reading.grid import Grid, Header, require_width, trimmed_column
from infogain.reading.kinds import is_value
from infogain.reading.names import unique_names
from infogain.reading.notes import Notes, rows_text
from infogain.reading.totals import Rows, subtotals
from infogain.wording import counted, quoted

_MAX_CLOSING_ROWS = 1000
_MAX_TOTALS = 8
_REMARK = (
    r"(?is)(?:[*#†©`]|[-_=]{3}|(?:sources?|notes?|quelle)\b.*:|\(?\d+ (?:rows?|records?)\b|(?:\S+ ){3}).*"
)


def tidied(grid: Grid, header: Header, notes: Notes) -> Grid:
    """The trimmed rows of data under unique names. The columns are replaced one by one, to spare memory."""
    filled = np.zeros(len(grid.row_numbers), dtype=np.int32)
    for place in range(len(grid.columns)):
        grid.columns[place] = trimmed_column(grid.columns[place])
        filled += _has_text(grid.columns[place])
    kept = filled > 0
    if not kept.any():
        raise InputError("The file has no rows of data under its header.")

    def skip(places: np.ndarray | list[int], reason: str) -> None:
        if 0 < len(places) < kept.sum():
            first = next(cell for cell in grid.row(places[0]) if cell)
            notes.add(f"Skipped {rows_text(grid.row_numbers[places])}, {reason.format(quoted(first))}.")
            kept[places] = False

    if len(grid.columns) > 1:
        repeated = _repeated_headers(grid, header) & kept
        skip(np.flatnonzero(repeated), "where the header is repeated")
        closing = _closing_rows(Rows(grid, np.flatnonzero(kept), filled))
        skip(closing, "a total or a footnote: {}" if len(closing) == 1 else "totals or footnotes, from {} on")
        skip(_section_titles(grid, kept, filled, repeated), "with only a title or a remark, such as {}")
        skip(subtotals(Rows(grid, np.flatnonzero(kept), filled)), "with sums of other rows, such as {}")
    _report_rows(grid, header, kept, filled, notes)
    return _kept(grid, kept, notes)


def _has_text(column: pa.ChunkedArray) -> np.ndarray:
    return pc.binary_length(column).to_numpy() > 0


def _report_rows(grid: Grid, header: Header, kept: np.ndarray, filled: np.ndarray, notes: Notes) -> None:
    empty = np.ones(grid.row_numbers[kept][-1], dtype=bool)
    empty[: header.body] = False
    for numbers in grid.row_numbers[filled > 0], grid.left_out:
        empty[numbers[: np.searchsorted(numbers, len(empty))]] = False
    if empty.any():
        notes.add(f"Skipped empty {rows_text(np.flatnonzero(empty))}.")
    if len(short := grid.short[kept[np.searchsorted(grid.row_numbers, grid.short)]]):
        lacked = f"The cells that {rows_text(short)} lacked at the end were read as missing."
        if len(short) > max(kept.sum() / 2, 2):
            notes.doubt(
                "header_row", f"{lacked} That is most rows, so check the header row and the separator."
            )
        else:
            notes.add(lacked)
    passed_over = header.body - 1 + np.count_nonzero(filled) + len(grid.left_out) - kept.sum()
    if passed_over > max(3 * kept.sum(), 20):
        few = (
            f"Only {counted(int(kept.sum()), 'row')} of data remained, and {passed_over:,} were passed over."
        )
        notes.doubt("header_row", f"{few} Check the header row and the separator.")


def _kept(grid: Grid, kept: np.ndarray, notes: Notes) -> Grid:
    count, mask = int(kept.sum()), pa.array(kept)
    names, columns = [], []
    for name in grid.names:
        column = grid.columns.pop(0)
        column = column[:count] if kept[:count].all() else column.filter(mask)
        if trimmed(name) or _has_text(column).any():
            names.append(name)
            columns.append(column)
    require_width(len(columns))
    if empty := len(grid.names) - len(names):
        notes.add(f"Skipped {counted(empty, 'empty column')}.")
    return Grid(unique_names(names, notes), columns, grid.row_numbers[kept])


def _repeated_headers(grid: Grid, header: Header) -> np.ndarray:
    repeated = np.zeros(len(grid.row_numbers), dtype=bool)
    for depth, cells in enumerate(header.rows):
        # A lower row of the header counts only under the row above it.
        same = np.append(False, repeated[:-1]) if depth else np.ones_like(repeated)
        for column, cell in zip_longest(grid.columns, cells[: len(grid.columns)], fillvalue=""):
            if same.any():
                same &= np.asarray(pc.equal(column, cell), dtype=bool)
        repeated |= same
    return repeated


def _section_titles(grid: Grid, kept: np.ndarray, filled: np.ndarray, repeated: np.ndarray) -> np.ndarray:
    """Lone words over a repeated header, among numbers or dates, after an empty row, or in comments."""
    lone, full = np.flatnonzero(kept & (filled == 1)), np.flatnonzero(kept & (filled > 1))
    if not len(lone) or len(lone) > len(full):
        return lone[:0]
    heading = np.zeros(len(kept), dtype=bool)
    for step in 1, 2, 3:  # A title may take a few lines.
        heading[:-step] |= repeated[step:] & (filled[step - 1 : -1] <= 1)
    over_header = lone[heading[lone] & ~is_value(_lone_cells(grid, lone))] if repeated.any() else lone[:0]

    column = next(column for column in grid.columns if _has_text(column).any())
    texts, usual = column.take(lone).combine_chunks(), column.take(full[:200]).combine_chunks()
    words = ~absent_texts(texts) & ~np.asarray(pc.is_in(texts, usual))
    if not words.any():
        return over_header
    words[words] = ~is_value(texts.filter(words))
    titles = matches(texts, r"(?s)(?:#|%|//) .*") & ~matches(usual, r"(?s)[#%/].*").any()
    if np.median(filled[full]) > 2:
        after_gap = np.diff(grid.row_numbers, prepend=0) > 1
        after_gap[1:] |= filled[:-1] == 0
        after_gap[0] = after_gap[lone[lone > 0]].any()
        titles |= is_value(usual).all() or (after_gap[lone].all() and after_gap[full].mean() < 0.2)
    return np.union1d(over_header, lone[words & titles])


def _lone_cells(grid: Grid, places: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise(*(column.take(places) for column in grid.columns), "").combine_chunks()


def _closing_rows(rows: Rows) -> list[int]:
    """The footnotes at the end, and the totals above or among them."""
    closing: list[int] = []
    for _ in range(_MAX_TOTALS):
        count = _count_footnotes(rows) or rows.count_totals()
        if not count:
            break
        closing[:0] = rows.places[-count:].tolist()
        rows = Rows(rows.grid, rows.places[:-count], rows.filled)
    return closing


def _count_footnotes(rows: Rows) -> int:
    """Of the last rows that hold next to nothing, those from the first that is plainly a remark."""
    grid, filled = rows.grid, rows.filled
    narrow = max(1, min(2, len(grid.columns) // 2))
    loose = []
    for place in rows.places[1:][-_MAX_CLOSING_ROWS:][::-1].tolist():
        at, label = rows.label(place)
        # Commas can break a sentence into several cells.
        broken = len(label.split()) > 3 and not re.search(r"\d", "".join(grid.row(place)[at + 1 :]))
        if filled[place] > narrow and not (broken and filled[place] < rows.usual_filled):
            break
        loose.append((place, at, label))
    if not loose:
        return 0
    labels = pa.array([label for _, _, label in loose], pa.string())
    values, remarks = is_value(labels), matches(labels, _REMARK)
    above = Rows(grid, rows.places[: -len(loose)], filled)
    gaps = np.diff(grid.row_numbers[rows.places[-len(loose) - 20 :]]) > 1
    few_gaps = gaps[: -len(loose)].sum() <= 2  # Otherwise the file is full of empty rows.
    count = 0
    for taken, (place, at, label) in enumerate(loose, 1):
        usual = above.sample[at]
        if values[taken - 1] or label in usual.to_pylist():
            break
        remark = remarks[taken - 1] and matches(usual, _REMARK).mean() < 0.2
        foreign = filled[place] == 1 and above.holds_values(at)
        if (few_gaps and gaps[-taken]) or (at <= above.first_column and (remark or foreign)):
            count = taken
    return count
