"""Read a Parquet file, keeping its numbers and dates as they are."""

import json
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from infogain.data.notation.record import narrowest
from infogain.errors import InputError
from infogain.reading.grid import Grid, require_unpacked_size, require_width, trimmed_column
from infogain.reading.names import unique_names
from infogain.reading.notes import Notes


def read_parquet(raw: bytes, limit: int, notes: Notes) -> Grid:
    try:
        table = _bounded_table(raw, limit)
        names, columns = [], []
        for field, column in zip(table.schema, table.columns, strict=True):
            name = field.name
            if re.fullmatch(r"__index_level_\d+__", name):
                notes.about(name, "left out, since it is the unnamed index of a pandas frame.")
            elif frequency := _period_frequency(field):
                names.append(name)
                columns.append(_period_starts(column, frequency))
                notes.about(name, "periods were read as the moment at which each begins.")
            elif (plain := _plain(column)) is None:
                notes.about(
                    name, "left out, since its cells are lists or other values that cannot be compared."
                )
            else:
                names.append(name)
                columns.append(plain)
            if getattr(column.type, "tz", None):
                notes.about(name, "times with a time zone were converted to UTC.")
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, OverflowError):
        raise InputError("The Parquet file is damaged or cut short.") from None
    if not columns or not len(table):
        raise InputError("The file has no rows of data.")
    return Grid(unique_names(names, notes), columns, np.arange(1, len(table) + 1))


def _bounded_table(raw: bytes, limit: int) -> pa.Table:
    """A few bytes can repeat one long text a billion times, so text stays packed until it is measured."""
    metadata = pq.read_metadata(pa.BufferReader(raw))
    require_width(metadata.num_columns)
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    size = 8 * sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
    require_unpacked_size(max(size, sum(group.total_byte_size for group in groups)), limit)
    packed = [field.name for field in metadata.schema.to_arrow_schema() if not pa.types.is_nested(field.type)]
    # In nanoseconds, Spark's INT96 dates past the year 2262 would wrap round.
    file = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=packed, coerce_int96_timestamp_unit="us")
    table = file.read(use_threads=False)
    table.validate(full=True)
    for chunk in (chunk for c in table.columns if pa.types.is_dictionary(c.type) for chunk in c.chunks):
        if not pa.types.is_primitive(chunk.dictionary.type):
            size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
    require_unpacked_size(size, limit)
    return table


def _period_frequency(field: pa.Field) -> str | None:
    """Until pandas has registered its type with Arrow, the field only has that type's name."""
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return field.type.freq
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    return None


def _period_starts(column: pa.ChunkedArray, frequency: str) -> pa.ChunkedArray:
    counts = pa.chunked_array([getattr(chunk, "storage", chunk) for chunk in column.chunks], pa.int64())
    periods = pd.PeriodIndex.from_ordinals(counts.fill_null(pd.NaT.value).to_numpy(), freq=frequency)
    return pa.chunked_array([pa.array(periods.to_timestamp()).cast(pa.timestamp("us"), safe=False)])


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The column as numbers, timestamps, times, durations or text; None where it can be none of them."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_time(kind):
        return column.cast(pa.time64("us"), safe=False)
    if pa.types.is_duration(kind):
        return column.cast(pa.duration("us"), safe=False)
    if getattr(kind, "extension_name", None) == "arrow.uuid":
        return pa.chunked_array([[str(value or "") for value in column.to_pylist()]], pa.string())
    if pa.types.is_integer(kind) and not (np.abs(column.to_numpy().astype(float)) >= 1e15).any():
        return column.cast(pa.int64())
    if pa.types.is_float64(kind):
        return column
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        # Through text, a float32's 0.1 stays 0.1. Whole decimals of 16 digits stay text, as integers do.
        values = column.cast(pa.string()).cast(pa.float64()).to_numpy()
        if pa.types.is_floating(kind) or kind.scale > 0 or not (np.abs(values) >= 1e15).any():
            return pa.chunked_array([narrowest(values)])
    if pa.types.is_boolean(kind):
        column = pc.if_else(column, "True", "False")
    try:
        return trimmed_column(column.cast(pa.string()).fill_null(""))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
