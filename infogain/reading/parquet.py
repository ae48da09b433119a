"""Read a Parquet file, keeping its numbers and dates as they are."""

import json
import math
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from infogain.data.frames import within_range
from infogain.data.kinds import DAY
from infogain.data.notation.record import narrowest
from infogain.errors import InputError
from infogain.progress import checkpoint
from infogain.reading.files import refusing
from infogain.reading.grid import (
    MEGABYTE,
    CellGrid,
    require_unpacked_size,
    require_width,
)
from infogain.reading.names import unique_names
from infogain.reading.notes import Notes
from infogain.wording import quoted

_BYTES_PER_VALUE = 8
_MOST_ROWS = 100_000  # Of a batch, since repeated text unpacks to more than its stated size.
_JUDGED_ROWS = 10_000  # A binary column counts as text if this many first rows are text.
_DAMAGE = (pa.ArrowException, OSError, ValueError, KeyError, OverflowError)
_DAMAGED = "The Parquet file is damaged or cut short."


class Parquet:
    """A Parquet file's names and cells. It is refused if it unpacks to more than `limit` bytes."""

    def __init__(self, file: BinaryIO, limit: float, notes: Notes) -> None:
        self.source, self.limit = file, limit
        with refusing(_DAMAGE, _DAMAGED):
            metadata = pq.read_metadata(file)
            require_width(metadata.num_columns)
            groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
            values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
            self.size = max(_BYTES_PER_VALUE * values, sum(group.total_byte_size for group in groups))
            require_unpacked_size(self.size, limit)
            self.rows = metadata.num_rows
            self.metadata, file_of_rows = metadata, self._opened(metadata)
            self.fields = list(file_of_rows.schema_arrow)
            first = next(file_of_rows.iter_batches(_JUDGED_ROWS, use_threads=False), None)
            if not first:
                raise InputError("The file has no rows of data.")
            self.used = [
                at for at, cells in enumerate(self._bounded(first)) if self._is_used(at, cells, notes)
            ]
        if not self.used:
            raise InputError("The file has no rows of data.")
        self.names = unique_names([self.fields[at].name for at in self.used], notes)

    def _opened(self, metadata: pq.FileMetaData) -> pq.ParquetFile:
        """A new reader of the file. Each pass needs its own, since a reader keeps its batch size."""
        flat = [
            field.name for field in metadata.schema.to_arrow_schema() if not pa.types.is_nested(field.type)
        ]
        return pq.ParquetFile(
            self.source,
            metadata=metadata,
            # A dictionary lets text be measured before unpacking, but it grows from batch to batch.
            read_dictionary=flat if math.isfinite(self.limit) else None,
            coerce_int96_timestamp_unit="us",  # In nanoseconds, Spark's dates past 2262 would wrap round.
            pre_buffer=False,
            buffer_size=MEGABYTE,
        )

    def _is_used(self, at: int, cells: pa.ChunkedArray, notes: Notes) -> bool:
        field = self.fields[at]
        if re.fullmatch(r"__index_level_\d+__", field.name):
            notes.about(field.name, "left out, since it is the unnamed index of a pandas frame.")
            return False
        if self._is_interval(field):
            notes.about(field.name, "intervals were read as durations, with 30 days to a month.")
        elif _period_frequency(field):
            notes.about(field.name, "periods were read as the moment at which each begins.")
        elif plain_column(cells) is None:
            reason = "its cells are lists or other values that cannot be compared"
            notes.about(field.name, f"left out, since {reason}.")
            return False
        if getattr(field.type, "tz", None):
            notes.about(field.name, "times with a time zone were converted to UTC.")
        return True

    def _is_interval(self, field: pa.Field) -> bool:
        """Whether the column is of Parquet's INTERVAL type, which Arrow leaves as 12 bytes."""
        return field.type == pa.binary(12) and any(
            column.path == field.name and column.converted_type == "INTERVAL"
            for column in self.metadata.schema
        )

    def _bounded(self, rows: pa.RecordBatch | pa.Table) -> list[pa.ChunkedArray]:
        """The rows' columns, once their unpacked size is known to be within the limit.

        A few bytes can repeat a long text a billion times, so text is measured while it is still packed.
        """
        table = pa.table([within_range(column) for column in pa.table(rows).columns], rows.schema.names)
        table.validate(full=True)
        size = _BYTES_PER_VALUE * table.num_rows * table.num_columns
        for chunk in (chunk for c in table.columns if pa.types.is_dictionary(c.type) for chunk in c.chunks):
            if not pa.types.is_primitive(chunk.dictionary.type):
                size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
        require_unpacked_size(size, self.limit)
        checkpoint(size)
        return table.columns

    def _batches(self, size: float) -> Iterator[pa.RecordBatch | pa.Table]:
        file = self._opened(self.metadata)
        if size >= self.size:
            checkpoint(2 * self.size)
            yield file.read(use_threads=False)
        else:
            rows = min(max(int(self.rows * size / self.size), 1), _MOST_ROWS)
            yield from file.iter_batches(rows, use_threads=False)

    def grids(self, size: float) -> Iterator[CellGrid]:
        """The cells as they were stored, in chunks of about `size` unpacked bytes."""
        done = 0
        with refusing(_DAMAGE, _DAMAGED):
            for columns in map(self._bounded, self._batches(size)):
                numbers = np.arange(done, done + len(columns[0])) + 1
                plain = [self._cells(at, columns[at]) for at in self.used]
                columns.clear()
                done += len(numbers)
                yield CellGrid(self.names, plain, numbers)

    def _cells(self, at: int, stored: pa.ChunkedArray) -> pa.ChunkedArray:
        if self._is_interval(self.fields[at]):
            return _durations(stored)
        frequency = _period_frequency(self.fields[at])
        if (cells := _period_starts(stored, frequency) if frequency else plain_column(stored)) is None:
            raise InputError(f"{quoted(self.fields[at].name)} begins as text, and then holds other bytes.")
        return cells


def _period_frequency(field: pa.Field) -> str | None:
    """The frequency of a column of pandas periods, or None for any other column."""
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return field.type.freq
    metadata = field.metadata or {}  # Until pandas registers the type with Arrow, only this names it.
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    return None


def _period_starts(column: pa.ChunkedArray, frequency: str) -> pa.ChunkedArray:
    counts = pa.chunked_array([getattr(chunk, "storage", chunk) for chunk in column.chunks], pa.int64())
    periods = pd.PeriodIndex.from_ordinals(counts.fill_null(pd.NaT.value).to_numpy(), freq=frequency)
    return pa.chunked_array([pa.array(periods.to_timestamp()).cast(pa.timestamp("us"), safe=False)])


def _durations(intervals: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each interval's months, days and milliseconds as one duration."""
    packed = b"".join(interval or bytes(12) for interval in intervals.to_pylist())
    microseconds = np.frombuffer(packed, "<u4").reshape(-1, 3) @ np.array([30 * DAY, DAY, 1000])
    is_blank = intervals.is_null().to_numpy()
    return pa.chunked_array([pa.array(microseconds, mask=is_blank).cast(pa.int64())]).cast(pa.duration("us"))


def plain_column(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The column as numbers, timestamps, times, durations or text; None where it can be none of them."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
    if pa.types.is_time(kind):
        return column.cast(pa.time64("us"), safe=False)
    if pa.types.is_duration(kind):
        return column.cast(pa.duration("us"), safe=False)
    if getattr(kind, "extension_name", None) == "arrow.uuid":
        return pa.chunked_array([[str(value or "") for value in column.to_pylist()]], pa.string())
    if pa.types.is_integer(kind) and not (np.abs(column.to_numpy().astype(float)) >= 1e15).any():
        return column.cast(pa.int64())
    if pa.types.is_float64(kind) or pa.types.is_float32(kind):
        return column
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        # Through text, a decimal's 0.1 stays 0.1. Whole decimals of 16 digits stay text, as integers do.
        values = column.cast(pa.string()).cast(pa.float64()).to_numpy()
        if pa.types.is_floating(kind) or kind.scale > 0 or not (np.abs(values) >= 1e15).any():
            return pa.chunked_array([narrowest(values)])
    if pa.types.is_boolean(kind):
        column = pc.if_else(column, "True", "False")
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
