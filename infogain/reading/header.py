"""Find the header among a file's first rows. It may follow titles and comments, and take several rows."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import takewhile, zip_longest

from infogain.errors import InputError
from infogain.reading.grid import Header
from infogain.reading.head import COMMENT, FileHead
from infogain.reading.names import joined_names, plain_name
from infogain.reading.notes import Notes, rows_text
from infogain.wording import quoted

ROW_NAMES = "Row name"

_MAX_TITLE_ROWS = 60  # Of two cells or more.
_MAX_DEPTH = 3  # Rows of the header under its first.
_NUMBERED = re.compile(r"Column \d+")
_PLACEHOLDER = re.compile(r"(col\w*|field|spalte|unnamed:)[ _]?\d+", re.IGNORECASE)
_RULE = re.compile(r"(:?[-=_+ ]{2,}:?)?")
_BRACKETED = re.compile(r"[\[({<].*[\])}>]|[-$€£%]?")


def find_header(
    rows: Mapping[int, list[str]],
    chosen: int | None,
    known: Collection[str],
    notes: Notes,
    row_names: bool = False,
) -> Header:
    """The header among `rows`. It has no names if the table starts with data.

    `chosen` is the user's header row, or 0 for none. `known` has an earlier file's column names. With
    `row_names`, the header may lack a name for the first column, as R's does.
    """
    head = FileHead(rows)
    if chosen == 0:
        return Header([], 1)
    if chosen and chosen not in head.rows:
        raise InputError(f"Row {chosen} is empty or past the end of the file, so it cannot be the header.")
    first = chosen or _past_comments(head)
    if row_names and (named := _with_row_names(head, first)):
        head, chosen = named, first
        notes.add(f"The first column has no header, so it was named {quoted(ROW_NAMES)}.")
    start = chosen or _row_of_names(head, known)
    is_data = False
    if not start:
        start = _table_start(head, first)
        found = head.evidence(start)
        numbered = bool(known) and all(map(_NUMBERED.fullmatch, known))
        is_data = found.is_data or (numbered and not (found.is_header and found.words_over_values))
    depth = 0 if is_data else _depth(head, start, known)
    above = start - 1
    if not chosen and is_data and _is_commented_header(head, above):
        start, is_data = above, False
    elif not chosen and not is_data and above >= first and _spans(head, above):
        start, depth = above, depth + 1

    if titles := [number for number in head.rows if number < start]:
        text = next(cell for cell in head.rows[titles[0]] if cell)
        notes.add(f"Skipped {rows_text(titles)} above the table, starting {quoted(text)}.")
    passed_over = 0 if chosen else sum(number >= first and head.width(number) > 1 for number in titles)
    if is_data:
        numbering = f"Row {start} looks like data, so the columns are numbered."
        notes.doubt("header_row", f"{numbering} Set the header row if it is one.")
        return Header([], start, passed_over=passed_over)
    return replace(_header(head, start, depth, notes), passed_over=passed_over)


def _header(head: FileHead, start: int, depth: int, notes: Notes) -> Header:
    names, others = head.untouched[start], list(range(start + 1, start + depth + 1))
    if depth and _needs_both(head.rows[start], head.rows[start + 1]):
        names = joined_names(head.rows[start], head.rows[others.pop(0)])
        notes.add(f"The names were joined from rows {start} and {start + 1}.")
    elif re.match(r"(#|%|//) ", names[0]) and _is_commented_header(head, start) and start > 1:
        names = [names[0].split(" ", 1)[1], *names[1:]]
    if others:
        text = next(cell for cell in head.rows[others[0]] if cell)
        notes.add(f"Skipped {rows_text(others)}, with units or more of the header, starting {quoted(text)}.")
    body = start + depth + 1
    if body in head.rows and head.count_below(body) >= 10:
        found = head.evidence(body)
        if found.is_foreign and found.words_over_values + found.unique_over_labels == found.filled > 1:
            unlike = f"Row {body} is unlike the rows below it, and was kept as data."
            notes.doubt("header_row", f"{unlike} Set the header row if it is the header.")
    return Header(names, body, [head.rows[number] for number in range(start, body)])


def _past_comments(head: FileHead) -> int:
    """The number of the first row that is no comment.

    Rows that start with # and are as wide as the table count as data: they may hold colours.
    """
    numbers = list(head.rows)
    comments = list(takewhile(lambda number: COMMENT.match(head.rows[number][0]), numbers))
    if len(comments) == len(numbers):
        return numbers[0]
    first = numbers[len(comments)]
    as_wide = list(takewhile(lambda n: len(head.rows[n]) == len(head.rows[first]), reversed(comments)))
    is_setting = (
        bool(comments) and re.fullmatch(r"\S+ .*:.*", head.rows[comments[0]][0]) and head.width(first) == 1
    )
    if len(as_wide) == len(comments) > 0 and not is_setting and head.width(comments[0]) >= head.width(first):
        return numbers[0]
    return first


def _is_commented_header(head: FileHead, number: int) -> bool:
    if number not in head.rows or number + 1 not in head.rows or not COMMENT.match(head.rows[number][0]):
        return False
    return head.width(number) == len(head.rows[number + 1]) and head.evidence(number).is_header


def _with_row_names(head: FileHead, first: int) -> FileHead | None:
    """The head with a name added for a first column of unique row names, or None if there is none."""
    names, below = head.rows[first], [row for number, row in head.rows.items() if number > first]
    if not below or any(len(row) != len(names) + 1 for row in below) or not all(names):
        return None
    if len({row[0] for row in below}) < len(below) or not any(row[-1] for row in below):
        return None
    if any(name in head.values for name in names) or head.evidence(min(set(head.rows) - {first})).is_header:
        return None
    if len(names) == 1 and below[0][0] != "1":
        return None
    return FileHead({**head.untouched, first: [ROW_NAMES, *head.untouched[first]]})


def matching_names(names: Collection[str], known: Collection[str]) -> int:
    """How many of the names are among `known`, whatever their case."""
    return len({plain_name(name).lower() for name in names} & {name.lower() for name in known})


def _row_of_names(head: FileHead, known: Collection[str]) -> int | None:
    """The number of the row that best matches an earlier file's names, or None if none matches half."""
    if not known:
        return None
    numbers = list(head.rows)
    counts = [matching_names(head.rows[number], known) for number in numbers]
    best = numbers[counts.index(max(counts))]
    return best if max(counts) >= min(len(known), head.width(best)) / 2 and max(counts) > 1 else None


def _table_start(head: FileHead, first: int) -> int:
    """The number of the table's first row, below any titles.

    Titles are narrower than the table, or separated from it by an empty row or by more titles.
    """
    if _overhangs(head, first):
        return first + 1
    if under_title := _under_title_of_one_column(head, first):
        return under_title
    start, widest, wide_rows = first, head.width(first), 0
    since_start: list[int] = []
    for seen, number in enumerate((n for n in head.rows if n > first), 1):
        width, parted = head.width(number), number - 1 not in head.rows
        if width > widest:
            above = head.evidence(start)
            far_wider = widest == 1 or width > 2 * widest
            spans_table = len(head.rows[start]) >= len(head.rows[number]) and above.is_header
            if head.evidence(number).is_header or (
                far_wider and above.is_foreign and not (spans_table and widest > 1)
            ):
                start = number
        elif width == widest > 1:
            only_titles = bool(since_start) and max(since_start) <= width / 2
            placeholders = not since_start and all(map(_PLACEHOLDER.fullmatch, head.rows[start][1:]))
            early = parted and seen <= min(8, len(head.rows) / 2)
            if (only_titles or placeholders or early) and head.rows[number] != head.rows[start]:
                found = head.evidence(number)
                if found.is_header and found.is_foreign and (early or found.words_over_values):
                    start = number
        since_start = [] if start == number else [*since_start[-_MAX_TITLE_ROWS:], width]
        widest, wide_rows = max(widest, width), wide_rows + (width > 1)
        if wide_rows >= _MAX_TITLE_ROWS:
            break
    return start


def _under_title_of_one_column(head: FileHead, first: int) -> int | None:
    """The number of a lone column's header, if it follows a short title and the file's only empty rows."""
    numbers = [number for number in head.rows if number >= first]
    parted = [number for number in numbers[1:] if number - 1 not in head.rows]
    if len(parted) != 1 or numbers.index(parted[0]) > 3 or any(head.width(n) > 1 for n in numbers):
        return None
    return parted[0] if head.count_below(parted[0]) >= 10 and head.evidence(parted[0]).is_header else None


def _overhangs(head: FileHead, number: int) -> bool:
    """Whether a row has a value and is wider than the header under it, as a logger's settings are."""
    row, below = head.rows[number], [other for n, other in head.rows.items() if n > number]
    if number + 1 not in head.rows or head.values.isdisjoint(row):
        return False
    width = head.width(number + 1)
    if not any(row[width:]) or any(any(other[width:]) for other in below):
        return False
    return not _repeats(below[0]) and head.evidence(number + 1).words_over_values > width / 2


def _repeats(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return len(set(cells)) < len(cells)


def _needs_both(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row alone would leave columns without a name of their own."""
    unnamed = any(own and not heading for heading, own in zip_longest(upper, lower, fillvalue=""))
    wordless = all(map(_BRACKETED.fullmatch, lower)) or all(map(_RULE.fullmatch, lower))
    return (unnamed or _repeats(upper)) and not wordless


def _spans(head: FileHead, number: int) -> bool:
    """Whether a row holds group headings over the next row, which cannot name the columns alone."""
    if number not in head.rows or head.width(number) < 2:
        return False
    upper, lower = head.rows[number], head.rows[number + 1]
    if len(upper) != len(lower) or not any(upper[2:]) or not _needs_both(upper, lower):
        return False
    supplies = any(heading and not own for heading, own in zip(upper, lower, strict=True))
    return _repeats(lower) or (supplies and head.values.isdisjoint(upper))


def _depth(head: FileHead, start: int, known: Collection[str]) -> int:
    """How many rows under the first belong to the header too."""
    under = list(takewhile(head.rows.__contains__, range(start + 1, start + _MAX_DEPTH + 1)))
    for last in reversed(under):
        rows = range(start + 1, last + 1)
        if head.count_below(last) and _continues(head, last, start):
            found = [head.evidence(number, last) for number in rows[:-1]]
            if all(e.is_foreign and (e.is_header or e.words_over_values or e.gaps) for e in found):
                return len(rows)
            if all(e.is_foreign for e in found) and all(map(_BRACKETED.fullmatch, head.rows[last])):
                return len(rows)
    if under and known:
        upper, lower = head.rows[start], head.rows[start + 1]
        return int(matching_names(joined_names(upper, lower), known) > matching_names(upper, known))
    return 0


def _continues(head: FileHead, number: int, start: int) -> bool:
    """Whether a row is more of the header, such as units, judging by how its cells differ from the data."""
    found, row = head.evidence(number), head.rows[number]
    if all(map(_RULE.fullmatch, row)) and max(map(len, row)) > 2:
        return True
    if found.values or not found.filled:
        return False
    if all(map(_BRACKETED.fullmatch, row)):
        below = next(other for n, other in head.rows.items() if n > number)
        stands_out = found.filled > 1 and not any(map(_BRACKETED.fullmatch, below))
        return bool(found.words_over_values) or stands_out
    is_lone = found.gaps >= head.width(number) == 1
    if found.words_over_values == found.filled and (found.filled > 1 or is_lone):
        return True
    if found.recurring:
        return False
    words = {cell for cell in row if cell not in head.absent}
    if found.words_over_values > (3 if len(words) < 3 else 2):
        return True
    if found.words_over_values == 2 and found.unique_over_labels and len(words) == found.filled:
        return True
    if number > start + 1 and found.gaps + found.words_over_values > 1:
        return _continues(head, number - 1, start)
    # A survey's second row has nothing for the respondent's number, and one word under many questions.
    endings = Counter(cell.split()[-1] for cell in row if cell not in head.absent and cell.split())
    telling = found.words_over_values + found.unique_over_labels
    if found.gaps and found.filled > 1 and telling and max(endings.values(), default=0) > 1:
        return True
    return telling > 1 and head.rows[start].count("") > 1 and _needs_both(head.rows[start], row)
