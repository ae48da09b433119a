"""Tell a file of one column, whose cells hold commas or spaces, from a file of several."""

import csv
import re
from itertools import takewhile

import pyarrow as pa

from infogain.reading.head import FileHead
from infogain.reading.kinds import is_value

_JUDGED_COLUMNS = 30


def holds_own_separators(lines: list[str], separator: str) -> bool:
    """Whether the lines are one header over cells such as "Paris, France", and no title over a table."""
    body = [re.sub(r'"[^"]*"', "", line) for line in lines[1:]]
    parted = [at for at, line in enumerate(body) if separator in line]
    if separator == "\t" or separator in lines[0] or not parted:
        return False
    rows = [next(csv.reader([lines[1 + at]], delimiter=separator)) for at in parted]
    cells = [cell.strip() for row in rows for cell in row]
    if not all(cells) or is_value(pa.array(cells)).mean() > 0.45:
        return False
    last = list(takewhile(lambda row: len(row) == len(rows[-1]), reversed(rows)))[::-1]
    if _has_header(rows) or _has_header(last):
        return False
    is_spaced = not any(re.search(rf"{re.escape(separator)}(?! |\d)", line) for line in body)
    widths = [len(row) for row in rows]
    lone = parted[-1] - parted[0] + 1 - len(parted)
    is_ragged = lone + len(widths) - max(map(widths.count, widths)) >= 0.3 * (lone + len(widths))
    has_spaces = any(f"{separator} " in line for line in body)
    return (is_spaced and has_spaces) or is_ragged or len(parted) <= len(body) / 10


def _has_header(rows: list[list[str]]) -> bool:
    found = FileHead(dict(enumerate(rows, 1))).evidence(1)
    return (
        len(rows) > 2 and found.is_foreign and (found.words_over_values > 0 or found.unique_over_labels > 1)
    )


def may_be_phrases(lines: list[str]) -> bool:
    """Whether lines that were parted at spaces might be one column: a few words, and at most one number."""
    words = lines[-1].split()
    return is_prose(lines) and len(words) < 5 and int(is_value(pa.array(words)).sum()) < 2


def is_prose(lines: list[str]) -> bool:
    """Whether the lines are neither aligned nor quoted."""
    return not any(mark in line for line in lines for mark in ("  ", '"', "\t"))


def are_phrases(header: list[str], body: list[list[str]]) -> bool:
    """Whether rows of words, parted by single spaces, are cells such as "Order 1000" or "12 Main Street"."""
    columns = list(zip(*body, strict=True))[:_JUDGED_COLUMNS]
    words = [cells for cells in columns if is_value(pa.array(cells)).mean() <= 0.8]
    if not words:
        return False
    if len(columns) - len(words) <= 1 and len(body) > 2 and all(len(set(cells)) == 1 for cells in words):
        return True
    if re.fullmatch(r"[A-Z][a-z]+( [a-z]+){1,2}", " ".join(header)):  # One name, such as "Product name".
        return len(columns) - len(words) <= 1
    if len(header) == len(columns) or len(columns) - len(words) > 1:
        return False
    # R leaves out the name of a first column of row names. Otherwise, a title stands over a header.
    has_row_names = len(header) == len(columns) - 1 and columns[0][:2] == ("1", "2")
    return not (has_row_names or FileHead(dict(enumerate(body, 1))).evidence(1).words_over_values)
