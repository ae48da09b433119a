"""A file's own text, for handing its rows back as they came."""

from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from infogain.reading.grid import Grid, as_text


@dataclass(frozen=True, eq=False)
class Original:
    """`cells` has the frame's rows and all the file's columns, numbered from 0, as untrimmed text.

    `header` is empty where the file has none. Only text has a `separator` and an `encoding` (a codec).
    """

    header: tuple[str, ...]
    cells: pd.DataFrame
    separator: str | None = None
    encoding: str | None = None


def cells_of(grid: Grid) -> pd.DataFrame:
    """Empties the grid."""
    texts = (as_text(grid.columns.pop(0)).cast(pa.large_string()) for _ in range(len(grid.columns)))
    return pd.DataFrame({at: pd.Series(cells, dtype="str") for at, cells in enumerate(texts)}, copy=False)
