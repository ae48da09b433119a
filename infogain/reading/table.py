"""The reader's front door: tell a file's format from its bytes, and read it within limits."""

import gzip
import io
import os
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, Protocol

import numpy as np
import pandas as pd

from infogain.data.kinds import KINDS, Kind
from infogain.data.notation import Notation
from infogain.errors import InputError
from infogain.reading.body import tidied
from infogain.reading.conversion import typed_frame
from infogain.reading.grid import MEGABYTE, Grid, require_unpacked_size, text_columns
from infogain.reading.guessing import Hints
from infogain.reading.header import unique_names
from infogain.reading.notes import Notes
from infogain.wording import listed, quoted

Source = str | os.PathLike[str] | BinaryIO

_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1\x15", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say what was skipped, converted or ambiguous. `sheet` is the one of `sheets` that was read."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notations: Mapping[str, Notation] = field(default_factory=dict)
    row_numbers: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    doubts: tuple[tuple[str, str], ...] = ()


class Written(Protocol):
    """A table or a model: whatever knows how its file wrote some columns."""

    @property
    def notations(self) -> Mapping[str, Notation]: ...


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    day_first: bool | None = None,
    types: Mapping[str, str] | None = None,
    max_mb: float = 500,
    like: Written | None = None,
) -> Table:
    """Read delimited text (gzipped or not), Excel or Parquet from a path or a binary file.

    What is left as None is worked out from the file. `header_row` counts from 1, and 0 means no header.
    `types` maps column names to "category", "number" or "date". A file may unpack to twice `max_mb`.
    """
    kinds = _kinds(types or {})
    _check_options(decimal, header_row)
    limit, notes = int(2 * max_mb * MEGABYTE), Notes()
    raw = _unpacked(_bytes_of(source, max_mb), limit)
    sheets: tuple[str, ...] = ()
    # Each format's library is slow to import, and a run seldom needs more than one.
    if raw.startswith(_WORKBOOKS):
        from infogain.reading.workbook import read_workbook

        grid, sheets, sheet = read_workbook(raw, sheet, header_row, limit, notes)
        grid = tidied(grid, notes)
    elif raw.startswith(_PARQUET):
        from infogain.reading.parquet import read_parquet

        grid = read_parquet(raw, limit, notes)
    else:
        from infogain.reading.delimited import as_utf8, read_delimited

        raw = as_utf8(raw, encoding, notes)
        grid, separator = read_delimited(raw, separator, header_row, notes)
        grid = tidied(grid, notes)
    del raw
    hints = Hints(decimal, day_first, continental=separator == ";")
    frame, notations = typed_frame(grid, notes, kinds, hints, like.notations if like else {})
    return Table(frame, notes.sentences(), sheets, sheet if sheets else None, notations, grid.row_numbers)


def typed_table(names: Sequence[str], rows: Sequence[Sequence[str]], types: Mapping[str, str]) -> Table:
    """Cells typed in by hand, read as a file's would be. No row is taken for a title or a footnote."""
    notes = Notes()
    grid = Grid(unique_names(list(names), notes), text_columns(rows, len(names)), np.arange(len(rows)) + 1)
    frame, notations = typed_frame(grid, notes, _kinds(types), Hints(), {})
    return Table(frame, notes.sentences(), notations=notations, row_numbers=grid.row_numbers)


def _check_options(decimal: str | None, header_row: int | None) -> None:
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be a point or a comma, not {decimal!r}.")
    if header_row is not None and not (isinstance(header_row, int) and 0 <= header_row < 2**31):
        raise InputError(f"The header row must be a whole number from 0 up, not {header_row!r}.")


def _kinds(types: Mapping[str, str]) -> dict[str, Kind]:
    for name, kind in types.items():
        if kind not in KINDS:
            raise InputError(f"The type of {quoted(name)} must be {listed(KINDS, last='or')}, not {kind!r}.")
    return {name: KINDS[KINDS.index(kind)] for name, kind in types.items()}


def _bytes_of(source: Source, max_mb: float) -> bytes:
    too_big = InputError(f"The file passes the size limit of {max_mb:,g} MB.")
    try:
        if isinstance(source, str | os.PathLike):
            if os.path.getsize(source) > max_mb * MEGABYTE:
                raise too_big
            with open(source, "rb") as file:
                return _bytes_of(file, max_mb)
        if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
            raise InputError("Give a path, or a file opened in binary mode.")
        raw = source.read(int(max_mb * MEGABYTE) + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror or error}.") from None
    if len(raw) > max_mb * MEGABYTE:
        raise too_big
    return raw


def _unpacked(raw: bytes, limit: int) -> bytes:
    if raw.startswith(_GZIP):
        # The trailer states the size, which spares an honest file that is too big the unpacking.
        stated = int.from_bytes(raw[-4:], "little")
        require_unpacked_size(stated if stated < 1100 * len(raw) else 0, limit)
        try:
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError("The gzip file is damaged or cut short.") from None
        require_unpacked_size(len(raw), limit)
    if not raw or raw.isspace():
        raise InputError("The file is empty.")
    return raw
