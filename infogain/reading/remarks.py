"""Find the rows that are words about the table: titles of sections, and footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import absent_texts, matches
from infogain.reading.grid import has_text
from infogain.reading.kinds import is_value
from infogain.reading.parts import BodyPart
from infogain.reading.totals import BodyRows

_MAX_CLOSING_ROWS = 1000
_MAX_TOTALS = 8
_MAX_GAPS = 10
_JUDGED_COLUMNS = 40
_REMARK = (
    r"(?is)(?:[*#†©`\x1a]|[-_=+]{3}|(?:sources?|notes?|quelle)\b.*:"
    r"|\(?\d+ (?:rows?|records?)\b|(?:\S+ ){3}).*"
)


class Titles:
    """Finds the section titles among a table's rows.

    A title is a lone cell of words: over a repeated header, in a column of numbers or dates, after an empty
    row, or in a comment.
    """

    def __init__(self, first_rows: BodyPart) -> None:
        filled, columns = first_rows.filled, first_rows.grid.columns
        lone, full = np.flatnonzero(filled == 1), np.flatnonzero(filled > 1)
        self.possible = len(lone) <= len(full)
        if not self.possible:
            return
        self.at = next(at for at, column in enumerate(columns) if has_text(column).any())
        self.usual = columns[self.at].take(full[:200]).combine_chunks()
        self.comments = not matches(self.usual, r"(?s)[#%/].*").any()
        wide, gaps = np.median(filled[full]) > 2, first_rows.after_gap
        self.among_values = wide and is_value(self.usual).all()
        self.after_gaps = wide and gaps[lone[lone > 0]].all() and gaps[full].mean() < 0.2
        # The first section's title needs no empty row above it.
        self.opening = first_rows.grid.row_numbers[0] if gaps[lone[lone > 0]].any() else 0

    def places(self, part: BodyPart, kept: np.ndarray) -> np.ndarray:
        """The positions of the titles among the part's `kept` rows."""
        lone = np.flatnonzero(kept & (part.filled == 1))
        if not self.possible or not len(lone):
            return lone[:0]
        texts = part.grid.columns[self.at].take(lone).combine_chunks()
        titles = matches(texts, r"(?s)(?:#|%|//) .*") & self.comments | self.among_values
        if self.after_gaps:
            titles |= part.after_gap[lone] | (part.grid.row_numbers[lone] == self.opening)
        titles &= ~absent_texts(texts) & ~np.asarray(pc.is_in(texts, self.usual))
        titles |= _over_header(part)[lone]
        if not titles.any():
            return lone[:0]
        cells = (column.take(lone[titles]) for column in part.grid.columns)
        return lone[titles][~is_value(pc.binary_join_element_wise(*cells, "").combine_chunks())]


def _over_header(part: BodyPart) -> np.ndarray:
    heading = np.zeros(len(part.filled), dtype=bool)
    for step in 1, 2, 3:  # A title may take a few lines.
        heading[:-step] |= part.repeated[step:] & (part.filled[step - 1 : -1] <= 1)
    return heading


def next_table(rows: BodyRows, after_gap: np.ndarray) -> int | None:
    """The position where a second table starts, after an empty row, or None if there is none."""
    places, filled = rows.places, rows.filled
    gaps = np.flatnonzero(after_gap[places[:-1]])
    for gap in gaps[gaps >= 3][:_MAX_GAPS].tolist():
        start = gap + int(filled[places[gap]] == 1)
        if start + 1 >= len(places) or not 1 < filled[places[start]] >= filled[places[start + 1]]:
            continue
        above, cells = rows.without_last(len(places) - gap), rows.grid.row(places[start])
        named = [at for at, cell in enumerate(cells) if cell][:_JUDGED_COLUMNS]
        texts = pa.array([cells[at] for at in named], pa.string())
        if (is_value(texts) | absent_texts(texts)).any():
            continue
        if any(cells[at] in above.sample(at).to_pylist() for at in named):
            continue
        as_wide = filled[places[start]] == above.usual_filled
        if sum(map(above.holds_values, named)) > as_wide:
            return int(places[gap])
    return None


def closing_rows(rows: BodyRows) -> list[int]:
    """The positions of the footnotes and totals at the table's end."""
    closing: list[int] = []
    for _ in range(_MAX_TOTALS):
        count = _count_footnotes(rows) or rows.count_totals()
        if not count:
            break
        closing[:0] = rows.places[-count:].tolist()
        rows = rows.without_last(count)
    return closing


def _count_footnotes(rows: BodyRows) -> int:
    """How many of the last rows are footnotes: nearly empty rows, from the first clear remark on."""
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
    above = rows.without_last(len(loose))
    gaps = np.diff(grid.row_numbers[rows.places[-len(loose) - 20 :]]) > 1
    few_gaps = gaps[: -len(loose)].sum() <= 2  # Otherwise the file is full of empty rows.
    count = 0
    for taken, (place, at, label) in enumerate(loose, 1):
        usual = above.sample(at)
        if values[taken - 1] or label in usual.to_pylist():
            break
        remark = remarks[taken - 1] and matches(usual, _REMARK).mean() < 0.2
        foreign = filled[place] == 1 and above.holds_values(at)
        if (few_gaps and gaps[-taken]) or (at <= above.first_column and (remark or foreign)):
            count = taken
    return count
