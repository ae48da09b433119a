"""Read JSON records, or JSON Lines, as cells of text."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.grid import CellGrid, require_few_implied, require_width
from infogain.reading.names import unique_names
from infogain.reading.notes import Notes
from infogain.wording import listed, quoted

_REMARKS = r"(?:\s*+(?:```|//|#)[^\n]*+\n)*+"  # Comments, or the fence of a block of code.
_START = re.compile(_REMARKS.encode() + rb'\s*(?:\[\s*)?\{\s*"(?:[^"\n\\]|\\.)*"\s*:')
# Numbers stay as they were written, so that they are typed as any file's cells are.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SPACE, _COMMA = re.compile(r"\s*"), re.compile(r"\s*,?\s*")
_AT_ONCE = 2000
_BYTES_PER_CHARACTER = 12  # Of a value that is decoded whole.
_WANTED = 'A table is a list of records such as [{"a": 1}, {"a": 2}], or one record on each line.'

Record = dict[str, Any]


def is_json(start: bytes) -> bool:
    return bool(_START.match(start))


def read_json(text: str, notes: Notes) -> CellGrid:
    """A row for each record. A nested object gives columns such as "address.city"."""
    if start := _past(re.compile(_REMARKS), text, 0):  # Its lines stay, so that an error's line is right.
        text = "\n" * text.count("\n", 0, start) + text[start:].rstrip().removesuffix("```")
    try:
        return _grid(_records(text, notes), notes)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}, column {error.colno:,}"
        raise InputError(f"The JSON is damaged or cut short at {where}.") from None
    except (RecursionError, UnicodeError):
        raise InputError("The JSON is nested too deeply, or holds characters that are not text.") from None


def _values(text: str) -> Iterator[Any]:
    """The items of a list, or values that follow one another, each decoded only when it is needed."""
    at, is_list = len(text) - len(text.lstrip()), False
    if text.startswith("[", at):
        at, is_list = _past(_SPACE, text, at + 1), True
    while at < len(text) or is_list:
        if is_list and text.startswith("]", at):
            if _past(_SPACE, text, at + 1) < len(text):
                raise json.JSONDecodeError("", text, at + 1)
            return
        value, at = _DECODER.raw_decode(text, at)
        at = _past(_COMMA, text, at)
        yield value


def _past(gap: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := gap.match(text, at)) else at


def _records(text: str, notes: Notes) -> Iterator[Any]:
    is_list = text[:1000].lstrip().startswith("[")
    if not (is_list or re.search(r"\}\s*\n\{", text[:1_000_000])):
        checkpoint(_BYTES_PER_CHARACTER * len(text))
    values = _values(text)
    first = list(islice(values, 2))
    yield from _within(first.pop(), notes) if len(first) == 1 and not is_list else first
    yield from values


def _within(whole: Record, notes: Notes) -> list[Any]:
    """The records of a file that is one object: the longest list of them inside it, or else its columns."""
    if "infogain" in whole and "format" in whole:
        raise InputError("This is a saved infogain file, and not a table. Open it as a saved model.")
    lists = {
        name: own for name, own in _flat(whole) if own and isinstance(own, list) and isinstance(own[0], dict)
    }
    if lists:
        name = max(lists, key=lambda name: len(lists[name]))
        others = listed([quoted(other) for other in lists if other != name])
        notes.add(
            f"Read the records under {quoted(name)}{f', and not those under {others}' if others else ''}."
        )
        return lists[name]
    columns = list(whole.values())
    if all(isinstance(own, list) for own in columns) and len(set(map(len, columns))) == 1:
        return [dict(zip(whole, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(own, dict) and own.keys() == columns[0].keys() for own in columns):
        if all(key.isdigit() for key in columns[0]):  # As pandas writes a frame by default.
            return [{name: own[key] for name, own in whole.items()} for key in columns[0]]
        return columns
    if any(isinstance(own, list) for own in columns):
        raise InputError(f"This JSON holds no records. {_WANTED}")
    return [whole]


def _flat(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _text(value: Any) -> str | None:
    """A value as a cell. A list of plain values is joined by semicolons, and any other gives None."""
    if isinstance(value, list):
        is_plain = not any(isinstance(item, list | dict) for item in value)
        return ";".join(filter(None, map(_text, value))) if is_plain else None
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else value


def _grid(records: Iterator[Any], notes: Notes) -> CellGrid:
    pieces: dict[str, list[pa.Array]] = {}
    rows = written = 0
    while some := list(islice(records, _AT_ONCE)):
        if (
            stray := next((at for at, own in enumerate(some) if not isinstance(own, dict)), None)
        ) is not None:
            raise InputError(f"Item {rows + stray + 1:,} of the JSON is no record. {_WANTED}")
        flat = [dict(_flat(record)) for record in some]
        names = dict.fromkeys([*pieces, *(name for record in flat for name in record)])
        require_width(len(names))
        written += sum(map(len, flat))
        require_few_implied(
            (rows + len(flat)) * len(names) - written, written, "Do the records share their keys?"
        )
        checkpoint()
        for name in names:
            cells = [own if type(own := record.get(name, "")) is str else _text(own) for record in flat]
            if name not in pieces:
                pieces[name] = [pa.repeat("", rows)]
            pieces[name].append(pa.array(cells, pa.string()))
        rows += len(flat)
    columns = {name: pa.chunked_array(own, pa.string()) for name, own in pieces.items()}
    parents = {name[: dot.start()] for name in columns for dot in re.finditer(r"\.", name)}
    for name, column in list(columns.items()):
        if column.null_count:
            notes.about(name, "left out, since its cells are lists of lists or of records.")
        if column.null_count or (name in parents and column.unique().to_pylist() == [""]):
            del columns[name]  # The second is an object that is null in some records.
    if not rows or not columns:
        raise InputError("The file has no rows of data.")
    return CellGrid(unique_names(list(columns), notes), list(columns.values()), np.arange(rows) + 1)
