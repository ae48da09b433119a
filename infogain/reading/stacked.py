"""Tell apart several tables that stand one under another, with empty rows between them."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from infogain.errors import InputError
from infogain.reading.head import COMMENT, FileHead
from infogain.reading.header import find_header, matching_names
from infogain.reading.notes import Notes
from infogain.wording import listed, quoted, shortened

_LEAST_ROWS, _LEAST_ROWS_OF_WORDS = 5, 9  # With the header. Fewer may be settings or a summary.
_JUDGED_ROWS, _MOST_RUNS = 30, 50
_PLAIN_NUMBER = re.compile(r"-?[\d.,]+")


class Section(NamedTuple):
    """The rows of one table, from `first` to `last`, with any titles. Its `names` are in the row `header`."""

    first: int = 1
    last: float = math.inf
    header: int = 0
    names: tuple[str, ...] = ()

    def holds(self, number: int) -> bool:
        return self.first <= number <= self.last


def sections(numbers: np.ndarray, row: Callable[[int], list[str]]) -> list[Section]:
    """The tables among the filled rows with these `numbers`; none unless there are several.

    `row` gives the cells of the row at a place in `numbers`. A header that is repeated starts no new table.
    """
    edges = np.concatenate([[0], np.flatnonzero(np.diff(numbers) > 1) + 1, [len(numbers)]]).tolist()
    runs = list(islice((run for run in pairwise(edges) if run[1] - run[0] >= _LEAST_ROWS), _MOST_RUNS))
    found: list[Section] = []
    for start, stop in runs if len(runs) > 1 else []:
        place = next((at for at in range(start, stop)[:_JUDGED_ROWS] if _is_wide(row(at))), stop)
        if stop - place < _LEAST_ROWS:
            continue
        names = tuple(filter(None, map(str.strip, row(place))))
        if (found and names == found[-1].names) or all(map(_PLAIN_NUMBER.fullmatch, names[1:])):
            continue
        if _starts_with_header({int(numbers[at]): row(at) for at in range(place, stop)[:_JUDGED_ROWS]}):
            first = int(numbers[start]) if found else 1
            found[-1:] = [own._replace(last=first - 1) for own in found[-1:]]
            found.append(Section(first, math.inf, int(numbers[place]), names))
    return found if len(found) > 1 else []


def _is_wide(cells: list[str]) -> bool:
    return sum(bool(cell.strip()) for cell in cells) > 1 and not COMMENT.match(cells[0])


def _starts_with_header(rows: Mapping[int, list[str]]) -> bool:
    head = FileHead(rows)
    found = head.evidence(min(head.rows))
    over_labels = found.unique_over_labels > 1 and len(rows) >= _LEAST_ROWS_OF_WORDS
    over_values = found.words_over_values >= (1 if found.filled < 4 else 2)
    return found.is_foreign and (over_values or over_labels)


def likeliest(
    found: list[Section], head: Mapping[int, list[str]], header_row: int | None, known: Collection[str]
) -> Section:
    """The table that holds `header_row`, or has the `known` names, or else that `head` leads to."""
    if header_row is not None:
        return next(own for own in found if own.holds(max(header_row, 1)))
    if (
        matching_names((best := max(found, key=lambda own: matching_names(own.names, known))).names, known)
        > 1
    ):
        return best
    with suppress(InputError):
        body = find_header(head, None, (), Notes()).body
        return next(own for own in found if own.holds(body))
    return found[0]


def report_choice(tables: Mapping[str, Section], name: str, holder: str, notes: Notes) -> None:
    """Add the doubt that the table called `name` was read, of the `tables` in a `holder` such as "file"."""
    starts = [
        f"{quoted(own)} ({shortened(', '.join(table.names), 30)}) at row {table.header}"
        for own, table in tables.items()
    ]
    found = f"The {holder} holds {len(tables)} tables: {listed(starts)}. Only {quoted(name)} was read."
    notes.doubt("sheet", f"{found} Set the sheet to read another.")
