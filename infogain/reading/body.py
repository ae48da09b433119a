"""Clear a table's body of what is not data: empty rows and columns, headers, titles, totals, footnotes."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from infogain.data.notation.texts import trimmed
from infogain.reading.grid import CellGrid, Header, has_text, require_width
from infogain.reading.names import unique_names
from infogain.reading.notes import Notes, RowMentions
from infogain.reading.parts import FIRST_ROWS, BodyPart, BodyParts, ends_of
from infogain.reading.remarks import Titles, closing_rows, next_table
from infogain.reading.totals import BodyRows, subtotals
from infogain.wording import counted, quoted


class Body:
    """The rows and columns under a header that hold data, judged from the table's first and last rows."""

    def __init__(self, parts: BodyParts, header: Header, notes: Notes) -> None:
        self.parts, self.header, self.notes = parts, header, notes
        ends = ends_of(parts())
        self.last = int(ends.grid.row_numbers[-1])  # The number of the last row before the footnotes.
        self.titles: Titles | None = None
        self.sums: list[int] = []
        if len(ends.grid.columns) > 1:
            self._find_end(ends)
            self.titles = Titles(ends.take(np.flatnonzero(self._kept(ends))[:FIRST_ROWS]))
            self.sums = subtotals(self._rows(ends))
        self.used = self._used_columns(ends)
        require_width(len(self.used))
        if empty := len(ends.grid.names) - len(self.used):
            notes.add(f"Skipped {counted(empty, 'empty column')}.")
        self.names = unique_names([ends.grid.names[at] for at in self.used], notes)

    def _find_end(self, ends: BodyPart) -> None:
        """Set `last` to the last row of data, above any totals, footnotes or second table."""
        numbers, rows = ends.grid.row_numbers, self._rows(ends)
        closing = closing_rows(rows)
        if start := next_table(rows.without_last(len(closing)), ends.after_gap):
            name, self.last = quoted(rows.label(start)[1]), int(numbers[start - 1])
            said = f"Left out rows {numbers[start]} to {numbers[-1]}, which look like another table"
            self.notes.doubt("header_row", f"{said}, starting {name}. Set the header row to read that one.")
            closing = closing_rows(self._rows(ends))
        if closing:
            self.last = int(numbers[closing[0] - 1])
            one, several = "a total or a footnote: {first}", "totals or footnotes, from {first} on"
            self._report_skipped(ends, np.array(closing), one if len(closing) == 1 else several)

    def _kept(self, part: BodyPart) -> np.ndarray:
        """Whether each row of the part is data."""
        kept = part.is_data & (part.grid.row_numbers <= self.last)
        if self.titles:
            kept[self.titles.places(part, kept)] = False
        return kept & ~np.isin(part.grid.row_numbers, self.sums) if self.sums else kept

    def _rows(self, part: BodyPart) -> BodyRows:
        def whole() -> Iterator[BodyRows]:
            return map(self._rows, self.parts())

        return BodyRows(part.grid, np.flatnonzero(self._kept(part)), part.filled, whole)

    def _used_columns(self, ends: BodyPart) -> list[int]:
        """The positions of the columns that have a name, or a value in any row of data."""

        def blank(part: BodyPart, among: list[int]) -> list[int]:
            kept = self._kept(part)
            return [at for at in among if not has_text(part.grid.columns[at])[kept].any()]

        empty = blank(ends, [at for at, name in enumerate(ends.grid.names) if not trimmed(name)])
        for part in self.parts() if empty else ():
            if not (empty := blank(part, empty)):
                break
        return sorted(set(range(len(ends.grid.names))) - set(empty))

    def column(self, at: int) -> Iterator[pa.ChunkedArray]:
        """One column's data, read again from the start, part by part. It adds no notes."""
        for part in self.parts():
            yield part.grid.columns[self.used[at]].filter(self._kept(part))

    def grids(self) -> Iterator[tuple[CellGrid, CellGrid | None]]:
        """Each part's rows of data: trimmed, and also as written if the original text was asked for."""
        rows, seen, short = 0, self.header.passed_over, RowMentions()
        for part in self.parts():
            kept, grid = self._kept(part), part.grid
            self._report(part, kept)
            if grid.short.any():
                short.add(grid.row_numbers[kept & grid.short])
            rows += int(kept.sum())
            seen += int(np.count_nonzero(part.filled)) + len(grid.left_out)
            if kept.any():
                untouched = part.untouched.keep(kept) if part.untouched else None
                used = CellGrid(self.names, [grid.columns[at] for at in self.used], grid.row_numbers)
                grid.columns.clear()
                yield used.keep(kept), untouched
        if short.count:
            lacked = f"The cells that {short.rows()} lacked at the end were read as missing."
            if short.count > max(rows / 2, 2):
                advice = "That is most rows, so check the header row and the separator."
                self.notes.doubt("header_row", f"{lacked} {advice}")
            else:
                self.notes.add(lacked)
        if seen - rows > max(3 * rows, 20):
            few = f"Only {counted(rows, 'row')} of data remained, and {seen - rows:,} were passed over."
            self.notes.doubt("header_row", f"{few} Check the header row and the separator.")

    def _report(self, part: BodyPart, kept: np.ndarray) -> None:
        numbers = part.grid.row_numbers
        if not len(numbers):
            return
        self._report_skipped(part, np.flatnonzero(part.repeated), "where the header is repeated")
        others = np.flatnonzero(part.is_data & ~kept & (numbers <= self.last))
        is_sum = np.isin(numbers[others], self.sums)
        self._report_skipped(part, others[~is_sum], "with only a title or a remark, such as {first}")
        self._report_skipped(part, others[is_sum], "with sums of other rows, such as {first}")
        first = part.previous + 1
        empty = np.ones(max(min(numbers[-1], self.last) - part.previous, 0), dtype=bool)
        for held in numbers[part.filled > 0], part.grid.left_out:
            empty[held[held < first + len(empty)] - first] = False
        self.notes.count("Skipped empty {rows}.", np.flatnonzero(empty) + first)

    def _report_skipped(self, part: BodyPart, places: np.ndarray, reason: str) -> None:
        if len(places):
            first = next(cell for cell in part.grid.row(places[0]) if cell)
            self.notes.count(f"Skipped {{rows}}, {reason}.", part.grid.row_numbers[places], [first])
