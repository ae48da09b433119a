"""Read a Parquet file, keeping its numbers and dates as they are."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from infogain.errors import InputError
from infogain.reading.grid import Grid, require_unpacked_size, require_width, trimmed_column
from infogain.reading.header import unique_names
from infogain.reading.notes import Notes


def read_parquet(raw: bytes, limit: int, notes: Notes) -> Grid:
    try:
        table = _bounded_table(raw, limit)
        names, columns = [], []
        for name, column in zip(table.column_names, table.columns, strict=True):
            if (plain := _plain(column)) is None:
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
    except (pa.ArrowException, OSError, ValueError):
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
    table = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=packed).read(use_threads=False)
    table.validate(full=True)
    for chunk in (chunk for c in table.columns if pa.types.is_dictionary(c.type) for chunk in c.chunks):
        if not pa.types.is_primitive(chunk.dictionary.type):
            size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
    require_unpacked_size(size, limit)
    return table


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The column as int64, float64, timestamps or text; None where it can be none of them."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_integer(kind) and not (np.abs(column.to_numpy().astype(float)) >= 1e15).any():
        return column.cast(pa.int64())
    if pa.types.is_float64(kind):
        return pc.if_else(pc.is_finite(column), column, None)
    if pa.types.is_boolean(kind):
        column = pc.if_else(column, "True", "False")
    try:
        return trimmed_column(column.cast(pa.string()).fill_null(""))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
