"""Detect a delimited text's separator and quoting."""

import csv
import re
from collections import Counter

import pyarrow as pa

from infogain.errors import InputError
from infogain.reading.head import COMMENT
from infogain.reading.kinds import is_value
from infogain.reading.notes import Notes
from infogain.reading.one_column import are_phrases, holds_own_separators, is_prose, may_be_phrases
from infogain.reading.records import ONE_COLUMN, CsvDialect

SEPARATORS = [",", ";", "\t", "|"]

_START, _LINES = 500_000, 5000
_SAMPLE_LINES, _SAMPLE_SIZE = 80, 6000
_SEPARATOR_LINE = re.compile(rb'\A"?sep=([^\r\n"])"?[,;\t|]*(?=[\r\n])', re.IGNORECASE)
_WITH_COMMA = re.compile(r"\D{0,4}\d[\d.' ]*(,\d{3})*(,\d+|\.\d+)?[^\d,]{0,4}")


def dialect_of(text: bytes, separator: str | None, notes: Notes) -> CsvDialect:
    """The dialect of a file that starts with `text`. The separator is detected unless it is given."""
    skipped = 0
    if declared := _SEPARATOR_LINE.match(text):
        separator, skipped = separator or declared[1].decode(errors="replace"), declared.end()
    text = text[skipped:_START]
    lines = _sample(text)
    separator = separator or _separator_of(lines, notes)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"The separator must be one plain character, such as , or ;, not {separator!r}.")
    mark = re.escape(separator.encode())
    # R and MySQL write \" for a quote inside quotes, which in the usual spelling would end the cell.
    escaped = b'\\"' in text and re.search(rb'(?m)(?:^|%b)"[^"\n]*\\"[^"%b\r\n]' % (mark, mark), text)
    aligned = separator == " " and _is_aligned(lines)
    return CsvDialect(separator, aligned=aligned, backslashes=bool(escaped), skipped=skipped)


def _sample(text: bytes) -> list[str]:
    """The first lines that are likely to be the table's, without comments."""
    start = text.decode(errors="ignore").replace("\0", "")
    lines = [line for line in re.split("[\r\n]+", start, maxsplit=_LINES)[:_LINES] if line.strip()]
    lines = [line for line in lines if not (COMMENT.match(line) or line.startswith("; "))] or lines
    parted = next((at for at, line in enumerate(lines) if re.search("[,;\t|]", line)), 0)
    first = parted if _SAMPLE_LINES / 2 < parted < len(lines) / 2 else 0
    return [line[:100_000] for line in lines[first : first + _SAMPLE_LINES]]


def _separator_of(lines: list[str], notes: Notes) -> str:
    sample = "\n".join(lines)
    present = [separator for separator in SEPARATORS if separator in sample]
    found = present[0] if len(present) == 1 else None
    if len(present) > 1:
        import clevercsv  # Slow to import, and most files hold only one of the separators.

        # Whole lines, with enough of a wide table to compare.
        end = sample.rfind("\n", 0, max(_SAMPLE_SIZE, min(3 * len(lines[0]), 4 * _SAMPLE_SIZE)))
        start = sample if len(sample) <= _SAMPLE_SIZE else sample[: end if end > 0 else _SAMPLE_SIZE]
        dialect = clevercsv.Detector().detect(start, delimiters=present)
        found = (dialect and dialect.delimiter) or max(
            present, key=lambda s: sum(s in line for line in lines)
        )
    if found and all(found in line for line in lines[:2]):
        return found
    if found == "," and len(lines) > 1 and all(map(_WITH_COMMA.fullmatch, lines[1:])) and "," not in lines[0]:
        reading = "Read as one column, whose commas are part of its numbers."
        notes.doubt("separator", f"{reading} Set the separator if they part two columns.")
        return ONE_COLUMN
    if _parted_by_spaces(lines, found):
        notes.add("The cells are parted by spaces.")
        if not found and may_be_phrases(lines):
            notes.doubt(
                "separator", "Spaces were taken to part columns. Set the separator if it is one column."
            )
        return " "
    if found and not any(own in lines[0] for own in SEPARATORS) and holds_own_separators(lines, found):
        reading = f"Read as one column, since its header has no {found!r} and its cells look like text."
        notes.doubt("separator", f"{reading} Set the separator if it has more columns.")
        return ONE_COLUMN
    return found or ","


def _split_at_spaces(lines: list[str], aligned: bool) -> list[list[str]]:
    if aligned:
        lines = [line.replace("\t", " ").strip() for line in lines]
    return [next(csv.reader([line], delimiter=" ", skipinitialspace=aligned), []) for line in lines]


def _is_aligned(lines: list[str]) -> bool:
    """Whether a run of spaces is one separator. If not, two spaces enclose an empty cell."""
    single, runs = ({len(row) for row in _split_at_spaces(lines, aligned)} for aligned in (False, True))
    return len(runs) <= len(single)


def _parted_by_spaces(lines: list[str], rival: str | None) -> bool:
    """Whether spaces separate columns, and are not just part of names, sentences or timestamps."""
    rows = _split_at_spaces(lines, _is_aligned(lines))
    if len(rows) < 2:
        return False
    width = Counter(map(len, rows[1:])).most_common(1)[0][0]
    body = [row for row in rows[1:] if len(row) == width]
    if width < 2 or len(body) < 0.8 * (len(rows) - 1) or is_value(pa.array(lines[1:])).mean() > 0.5:
        return False
    if rival and (len(rows[0]) not in (width, width - 1) or len(body) < len(rows) - 1):
        return False
    if is_prose(lines) and are_phrases(rows[0], body):
        return False
    has_values = any(is_value(pa.array(cells)).mean() > 0.8 for cells in list(zip(*body, strict=True))[:30])
    if rival:  # The rival separator may then appear only as a decimal comma, or inside quotes.
        bare = [re.sub(r'"[^"]*"|\d,\d', "", line) for line in lines]
        return has_values and not any(rival in line for line in bare)
    headed = len(rows[0]) == width
    if any('" "' in line for line in lines[:2]):
        return True
    if has_values:
        return headed or len(rows[0]) > 1
    return headed and width > 2 and len(body) == len(rows) - 1
