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
        return _converted(found.to_frame().to_arrow()).iloc[:, 0].rename(found.name or None)
    return _converted(found.to_arrow()) if isinstance(found, nw.DataFrame) else data


def _converted(table: pa.Table) -> pd.DataFrame:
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
