"""Take polars and Arrow data wherever pandas is taken."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.errors import InputError
from infogain.wording import quoted

_EXACT = 2**53


def as_pandas(data: Any) -> Any:
    """Another library's frame or series as pandas; anything else as it is."""
    if isinstance(data, pd.DataFrame | pd.Series):
        return data
    import narwhals as nw  # Slow to import, and pandas' users never need it.

    if isinstance(data, pa.RecordBatch | pa.Table):
        require_distinct(data.schema.names)
        data = pa.table(data)
    elif isinstance(data, pa.Array):
        data = pa.chunked_array([data])
    found = nw.from_native(data, allow_series=True, pass_through=True)
    if isinstance(found, nw.LazyFrame):
        raise InputError(f"A {type(data).__name__} holds no rows yet. Collect them into a frame first.")
    if isinstance(found, nw.Series):
        return as_pandas(found.to_frame()).iloc[:, 0].rename(found.name or None)
    if not isinstance(found, nw.DataFrame):
        return data
    # Arrow has no integers of 128 bits, so they cross as text.
    wide = [name for name, kind in found.schema.items() if kind in (nw.Int128, nw.UInt128)]
    frame = _converted(found.with_columns(*(nw.col(name).cast(nw.String) for name in wide)).to_arrow())
    for name in wide:
        frame[name] = _integers([int(text) if isinstance(text, str) else None for text in frame[name]])
    return frame


def _integers(values: list[int | None]) -> Any:
    fits = all(value is None or abs(value) < 2**63 for value in values)
    return pd.array(values, dtype="Int64" if fits else object)


def within_range(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column with infinite dates as blanks, and a time of 24:00 as the day's last microsecond."""
    kind = column.type
    if not (pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_time(kind)):
        return column
    counts = column.cast(pa.int32() if kind.bit_width == 32 else pa.int64())
    if pa.types.is_time(kind):
        last = (pd.Timedelta(days=1) - pd.Timedelta(microseconds=1)) // pd.Timedelta(1, kind.unit)
        return pc.min_element_wise(counts, pa.scalar(last, counts.type), skip_nulls=False).cast(kind)
    end = 2 ** (kind.bit_width - 1) - 1
    is_endless = pc.or_(pc.greater_equal(counts, end), pc.less_equal(counts, -end))
    return pc.if_else(is_endless, None, column) if pc.any(is_endless).as_py() else column


def _converted(table: pa.Table) -> pd.DataFrame:
    for at, column in enumerate(table.columns):
        table = table.set_column(at, table.field(at), within_range(column))
    frame = table.to_pandas(date_as_object=False)
    for name, column in zip(table.column_names, table.columns, strict=True):
        # Beside a null, integers become floats, which would merge long ones.
        if pa.types.is_integer(column.type) and 0 < column.null_count < len(column):
            ends = pc.min_max(column).as_py()
            if max(ends["max"], -ends["min"]) > _EXACT and name in frame:
                frame[name] = pd.array(column.to_pylist())
    return frame


def require_distinct(names: list[str]) -> None:
    if (index := pd.Index(names)).has_duplicates:
        raise InputError(f"Two columns are both named {quoted(index[index.duplicated()][0])}.")
