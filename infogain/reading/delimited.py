"""Cut delimited text into cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from infogain.data.notation.texts import trimmed
from infogain.errors import InputError
from infogain.reading.grid import MEGABYTE, Grid, require_width, text_columns, trimmed_column
from infogain.reading.header import HEAD_ROWS, Header, find_header
from infogain.reading.notes import Notes, rows_text
from infogain.wording import quoted

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
SEPARATORS = [",", ";", "\t", "|"]
_SEPARATOR_LINE = re.compile(rb'\A"?sep=([^\r\n"])"?[,;\t|]*(?=[\r\n])', re.IGNORECASE)
_SPREADSHEET_COLUMNS = 16_384
_END = "\x03"  # Stands as a last row, which a quote that is never closed swallows.


def as_utf8(raw: bytes, encoding: str | None, notes: Notes) -> bytes:
    chosen = encoding or chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=len(raw))["encoding"]
    if not chosen:
        raise InputError("This is not a table. The file must be CSV or other text, Excel or Parquet.")
    try:
        text = raw.decode(chosen).removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(f"{quoted(chosen)} is not a known encoding.") from None
    except UnicodeError:
        raise InputError(f"The file is not valid {chosen} text. Set its encoding.") from None
    if not encoding and not text.isascii() and not chosen.lower().startswith("utf"):
        notes.add(f"The text was read as {chosen}. Set the encoding if letters look wrong.")
    return text


def read_delimited(
    text: bytes, separator: str | None, header_row: int | None, notes: Notes
) -> tuple[Grid, str]:
    """The cells under the header, and the separator that parted them."""
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = separator or declared[1].decode(errors="replace"), text[declared.end() :]
    start = text[: 2 * MEGABYTE].decode(errors="ignore")
    separator = separator or _separator_of(start)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"The separator must be one plain character, such as , or ;, not {separator!r}.")
    if f'{separator} "' in start:  # pyarrow sees a quote only at the very start of a cell.
        text = _requoted(text, separator)
    head = list(islice(_records(io.StringIO(start, newline=""), separator), HEAD_ROWS + (header_row or 0)))
    header = find_header(head, header_row, notes)
    lengths = [len(row) for row in head[header.body - 1 :] if row]
    width = len(header.cells) or max(set(lengths), key=lambda length: (lengths.count(length), length))
    if width > _SPREADSHEET_COLUMNS:  # Up to there, the surplus may be empty columns.
        require_width(width)
    return _body(text, separator, header, width, notes), separator


def _separator_of(start: str) -> str:
    sample = "\n".join(line for line in start[:12_000].splitlines()[:80] if line.strip())
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise InputError(
            f"A cell passes the limit of {csv.field_size_limit():,} characters. Is a quote left open?"
        ) from None


def _requoted(text: bytes, separator: str) -> bytes:
    written = io.StringIO()
    records = list(_records(io.StringIO(f"{text.decode()}\n{_END}", newline=""), separator))
    if records.pop() != [_END]:
        raise _unclosed_quote(len(records) + 1)
    csv.writer(written, delimiter=separator).writerows(records)
    return written.getvalue().encode()


def _unclosed_quote(row: int) -> InputError:
    return InputError(f"Row {row} opens a quote that is never closed.")


def _split(text: bytes, separator: str, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows of `width` cells, and the text of the others by their number."""
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    last_row = "\n" * (not text.endswith(b"\n")) + _END + separator * (width - 1)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text + last_row.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * MEGABYTE),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        raise InputError("A row passes the limit of 4 MB. Is a quote left open?") from None
    last = len(table) + len(ragged)
    if last in ragged or table[0][-1].as_py() != _END:
        raise _unclosed_quote(last)
    return table[:-1], ragged


def _body(text: bytes, separator: str, header: Header, width: int, notes: Notes) -> Grid:
    table, ragged = _split(text, separator, width)
    numbers = np.delete(np.arange(1, len(table) + len(ragged) + 1), np.array(list(ragged), dtype=int) - 1)
    first = int(np.searchsorted(numbers, header.body))
    columns, numbers = table[first:].columns, numbers[first:]
    del table
    for place in range(width):
        columns[place] = trimmed_column(columns[place])

    named = max((place + 1 for place, cell in enumerate(header.cells) if cell), default=width)
    rows = {n: next(_records([line], separator)) for n, line in ragged.items() if n >= header.body}
    too_long = [n for n, row in rows.items() if len(row) > width and any(map(trimmed, row[named:]))]
    if too_long:
        problem = f"more cells than the table's {named} columns"
        if len(too_long) > (len(numbers) + len(rows)) / 2:
            raise InputError(
                f"Most rows have {problem}: {rows_text(too_long)}. Check the separator and the header row, "
                "and put quotes round cells that hold the separator."
            )
        notes.add(f"Left out {rows_text(too_long)}, with {problem}. Quote any cell that holds the separator.")
        for number in too_long:
            del rows[number]
    if short := [n for n, row in rows.items() if len(row) < named and sum(map(bool, row)) > 1]:
        notes.add(f"The cells that {rows_text(short)} lacked at the end were read as missing.")
    if rows:
        numbers = np.append(numbers, list(rows))
        order = np.argsort(numbers, kind="stable")
        added = text_columns(list(rows.values()), width)
        for place in range(width):
            columns[place] = pa.chunked_array([*columns[place].chunks, *added[place].chunks]).take(order)
        numbers = numbers[order]
    return Grid(header.cells or [""] * width, columns, numbers)
