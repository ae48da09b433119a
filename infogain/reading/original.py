"""A file's own text, for handing its rows back as they came."""

from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from infogain.reading.grid import CellGrid, as_text


@dataclass(frozen=True, eq=False)
class Original:
    """A file's header and cells as they were written.

    `cells` has the frame's rows and all the file's columns, numbered from 0, as untrimmed text. `header` is
    empty if the file has none. Only a text file has a `separator` and an `encoding` (a codec).
    """

    header: tuple[str, ...]
    cells: pd.DataFrame
    separator: str | None = None
    encoding: str | None = None


def cells_of(grid: CellGrid) -> pd.DataFrame:
    """The grid's cells as a frame of text. The grid is emptied, to save memory."""
    texts = (as_text(grid.columns.pop(0)).cast(pa.large_string()) for _ in range(len(grid.columns)))
    return pd.DataFrame({at: pd.Series(cells, dtype="str") for at, cells in enumerate(texts)}, copy=False)
