"""Read an SPSS, Stata or SAS file, with its value labels."""

import io
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat

from infogain.data.kinds import Kind
from infogain.data.notation.record import narrowest
from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.files import refusing
from infogain.reading.grid import CellGrid, as_text, require_unpacked_size, require_width
from infogain.reading.names import plain_name, unique_names
from infogain.reading.notes import Notes
from infogain.reading.parquet import plain_column
from infogain.reading.postal import is_postal
from infogain.wording import label_text, listed, quoted

_READERS: dict[str, Callable[..., tuple[Any, Any]]] = {
    "SPSS": pyreadstat.read_sav,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
_DAMAGE = (
    *(pyreadstat.ReadstatError, pyreadstat.PyreadstatError),
    *(ValueError, OverflowError, TypeError, KeyError, AttributeError),
)
_BYTES_PER_NUMBER, _PEAK_PER_CELL = 8, 60


@dataclass
class LabelledGrid:
    """A file's cells, with value labels in place of codes.

    `orders` has each labelled column's labels by rising code, unless they have no order. `ordinal` names the
    columns that the file marks as scales.
    """

    grid: CellGrid
    labelled: set[str] = field(default_factory=set)
    orders: dict[str, tuple[str, ...]] = field(default_factory=dict)
    ordinal: set[str] = field(default_factory=set)


def read_statistical(
    raw: bytes,
    program: str,
    catalog: bytes | None,
    encoding: str | None,
    kinds: Mapping[str, Kind],
    limit: float,
    notes: Notes,
) -> LabelledGrid:
    """The file that `program` wrote. A column that `kinds` makes a number keeps its codes."""
    damaged = f"The {program} file cannot be read. It may be damaged, cut short or protected by a password."
    with refusing(_DAMAGE, f"{damaged} If it is an old one, set its encoding."):
        frame, about = _read(raw, program, encoding, limit)
        labels = about.variable_value_labels
        if catalog:
            formats = pyreadstat.read_sas7bcat(io.BytesIO(catalog), encoding=encoding)[1].value_labels
            labels = {name: formats[own] for name, own in about.variable_to_label.items() if own in formats}
        elif program == "SAS":
            notes.add("SAS keeps value labels in a catalog. To use them, zip the .sas7bcat with this file.")
        stored = list(frame)
        read = LabelledGrid(CellGrid(unique_names(stored, notes), [], np.arange(len(frame)) + 1))
        for own, name in zip(stored, read.grid.names, strict=True):
            values, measure = frame.pop(own), about.variable_measure.get(own)
            if declared := about.missing_ranges.get(own):
                ends = ([label_text(span["lo"]), label_text(span["hi"])] for span in declared)
                spans = listed([" to ".join(dict.fromkeys(pair)) for pair in ends], last="or")
                notes.about(name, f"{spans} was read as missing, as the file declares.")
            given = {code: plain_name(str(text)) for code, text in labels.get(own, {}).items()}
            if given and _takes_labels(name, values, given, kinds.get(name), notes):
                values, order = _labelled(values, given)
                read.labelled.add(name)
                if measure == "ordinal" or (measure != "nominal" and len(order) > 2):
                    read.orders[name] = order
                if measure == "ordinal":
                    read.ordinal.add(name)
            cells = _cells(values, about.readstat_variable_types.get(own) == "float")
            is_code = name not in kinds and is_postal(name, cells)
            read.grid.columns.append(as_text(cells) if is_code else cells)
    return read


def _read(raw: bytes, program: str, encoding: str | None, limit: float) -> tuple[pd.DataFrame, Any]:
    """The rows and what the file says of them. It is refused if they unpack to more than `limit` bytes."""
    read, declaring = _READERS[program], {"user_missing": True} if program == "SPSS" else {}
    _, about = read(io.BytesIO(raw), metadataonly=True, encoding=encoding, **declaring)
    require_width(about.number_columns)
    row_bytes = sum(max(width, _BYTES_PER_NUMBER) for width in about.variable_storage_width.values())
    # A file need not state its length, so the reading stops one row past the limit too.
    rows = about.number_rows or len(raw) // max(row_bytes, 1)
    require_unpacked_size(rows * row_bytes, limit)
    checkpoint(rows * (row_bytes + _PEAK_PER_CELL * about.number_columns))
    most = int(min(limit / max(row_bytes, 1), 2**31 - 2)) + 1
    frame, _ = read(io.BytesIO(raw), encoding=encoding, row_limit=most)
    require_unpacked_size(len(frame) * row_bytes, limit)
    if frame.empty:
        raise InputError("The file has no rows of data.")
    return frame, about


def _takes_labels(
    name: str, values: pd.Series, labels: Collection[Any], kind: Kind | None, notes: Notes
) -> bool:
    """Whether the codes give way to labels. They do not where only a few have one, as a scale's two ends."""
    found = values.dropna().drop_duplicates()
    named = int(found.isin(labels).sum())
    if kind or not named:
        return kind == "category"
    if named > len(found) / 2:
        notes.about(name, "read with the file’s value labels. Set the type to number for the codes.")
        return True
    remark = "only some values have a label, so all stay numbers. Set the type to category for the labels."
    notes.about(name, remark, doubt="types")
    return False


def _labelled(values: pd.Series, labels: Mapping[Any, str]) -> tuple[pd.Series, tuple[str, ...]]:
    """The values as their labels, and those labels by rising code. A value without one stands for itself."""
    texts = {code: labels.get(code) or label_text(code) for code in sorted(values.dropna().unique().tolist())}
    return values.map(texts), tuple(dict.fromkeys(texts.values()))


def _cells(values: pd.Series, is_float32: bool) -> pa.ChunkedArray:
    if values.dtype == float:
        numbers = values.to_numpy(np.float32) if is_float32 else narrowest(values.to_numpy())
        return pa.chunked_array([pa.array(numbers, from_pandas=True)])
    cells = plain_column(pa.chunked_array([pa.array(values, from_pandas=True)]))
    if cells is None:
        raise InputError(f"The values of {quoted(values.name)} cannot be read.")
    return cells
