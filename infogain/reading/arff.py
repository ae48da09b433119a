"""Read Weka's ARFF, whose header declares each column's type."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.kinds import Kind
from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.grid import CellGrid, require_few_implied, require_width, text_columns
from infogain.reading.names import unique_names
from infogain.reading.notes import Notes
from infogain.wording import counted, quoted

WEIGHT = "Instance weight"

_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_IN_QUOTES = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_IN_QUOTES}|%.*|[{{}},]|[^\s{{}},%][^\s{{}},%]*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_IN_QUOTES}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_NOT_PLAIN = re.compile(r"""['"{%\s]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_JAVA_CODES = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p"},
    **{"Z": "%z", "X": "%z", "XXX": "%z", "EEE": "%a", "EEEE": "%A"},
}
_BYTES_PER_LINE = 90
_BATCH = 20_000


@dataclass(frozen=True)
class _Attribute:
    """A column as the header declares it.

    `zero` is the value that a sparse row leaves out. `pattern` is a date's format, in Java's letters.
    """

    name: str
    kind: Kind
    zero: str = ""
    pattern: str = ""


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def _value(token: str) -> str:
    """A token without its quotes and escapes."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _attribute(line: str, number: int) -> _Attribute:
    found = _ATTRIBUTE.match(line)
    if not found or not (tokens := _tokens(found[2])):
        raise InputError(f"Line {number} of the ARFF file gives an attribute no name or no type.")
    name, declared = _value(found[1]), tokens[0].lower()
    if declared == "{":
        return _Attribute(name, "category", "".join(_cells(tokens[1:-1])[:1]))
    if declared == "string":
        return _Attribute(name, "category")
    if declared.split("[")[0] in ("numeric", "real", "integer"):
        return _Attribute(name, "number", "0")
    if declared == "date":
        pattern = " ".join(map(_value, tokens[1:]))
        is_time = pattern and not re.search("[yMd]", pattern)
        return _Attribute(name, "time" if is_time else "date", "", pattern)
    raise InputError(f"{quoted(name)} has the ARFF type {quoted(declared)}, which a table cannot hold.")


def _cells(tokens: list[str]) -> list[str]:
    """A row's values, split at its commas or, if it has none, at its spaces."""
    if "," not in tokens:
        return [_value(token) for token in tokens]
    cells: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            cells.append([])
        else:
            cells[-1].append(_value(token))
    return [" ".join(words) for words in cells]


def _row(line: str, zeros: list[str], number: int) -> tuple[list[str], str]:
    """A line's values, and its weight."""
    weight = ""
    if not _NOT_PLAIN.search(line):
        cells = line.split(",")
    else:
        tokens = _tokens(line)
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            weight, tokens = tokens[-2], tokens[: -4 if tokens[-4] == "," else -3]
        cells = _sparse_cells(tokens, zeros, number) if tokens[:1] == ["{"] else _cells(tokens)
    if len(cells) == len(zeros) + 1 and not cells[-1]:
        cells.pop()
    if len(cells) != len(zeros):
        found = f"{counted(len(cells), 'value')} for {counted(len(zeros), 'attribute')}"
        raise InputError(f"Line {number} of the ARFF file has {found}.")
    return cells, weight


def _sparse_cells(tokens: list[str], zeros: list[str], number: int) -> list[str]:
    """All the values of a sparse row, such as {1 X, 3 Y}."""
    pairs, cells = [token for token in tokens[1:-1] if token != ","], zeros.copy()
    places = pairs[::2]
    if len(pairs) % 2 or not all(re.fullmatch("[0-9]{1,9}", at) and int(at) < len(cells) for at in places):
        raise InputError(f"Line {number} of the ARFF file must pair attributes’ numbers with values.")
    for place, token in zip(places, pairs[1::2], strict=True):
        cells[int(place)] = _value(token)
    return cells


def read_arff(text: bytes, notes: Notes) -> tuple[CellGrid, dict[str, Kind], dict[str, str]]:
    """The untouched values, numbered by their lines; each column's kind; and the dates' patterns."""
    checkpoint(len(text) + _BYTES_PER_LINE * text.count(b"\n"))
    stripped = ((number, line.decode().strip()) for number, line in enumerate(text.splitlines(), 1))
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            attributes.append(_attribute(line, number))
    require_width(len(attributes))
    if sparse_rows := text.count(b"\n{"):
        written = text.count(b",") + sparse_rows
        require_few_implied(sparse_rows * len(attributes) - written, written, "Save fewer attributes.")

    zeros, numbers, batches = [attribute.zero for attribute in attributes], [], []
    rows: list[list[str]] = []
    weighted = False
    for number, line in lines:
        cells, weight = _row(line, zeros, number)
        rows.append([*cells, weight or "1"])
        numbers.append(number)
        weighted |= bool(weight)
        if len(rows) * len(zeros) >= 50 * _BATCH or len(rows) >= _BATCH:
            batches.append(text_columns(rows, len(zeros) + 1))
            rows = []
            checkpoint()
    if not numbers:
        raise InputError("The ARFF file has no rows under @data.")
    batches.append(text_columns(rows, len(zeros) + 1))
    if weighted:
        attributes.append(_Attribute(WEIGHT, "number"))
        notes.add(f"The rows’ weights became the column {quoted(WEIGHT)}.")
    names = unique_names([attribute.name for attribute in attributes], notes)
    columns = [pa.chunked_array([batch[at].chunk(0) for batch in batches]) for at in range(len(names))]
    declared = dict(zip(names, attributes, strict=True))
    patterns = {name: a.pattern for name, a in declared.items() if a.pattern and a.kind == "date"}
    kinds = {name: a.kind for name, a in declared.items()}
    return CellGrid(names, columns, np.array(numbers)), kinds, patterns


def as_iso_dates(cells: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    """The cells with each date that fits `pattern` rewritten as ISO text. Other cells are unchanged."""
    layout = re.sub(
        r"'([^']*)'|([A-Za-z])\2*", lambda found: found[1] or _JAVA_CODES.get(found[0], found[0]), pattern
    )
    texts = cells.to_pandas()
    try:
        dates = pd.to_datetime(texts, format=layout, errors="coerce", utc=True).dt.tz_localize(None)
    except (ValueError, re.error):
        return cells
    return pa.chunked_array([dates.astype("str").where(dates.notna(), texts).tolist()], pa.string())
