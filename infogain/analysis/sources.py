"""Where a table comes from: a sample, a file, or cells typed in by hand."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import pandas as pd

from infogain.analysis.samples import APP_FOLDER, SAMPLES
from infogain.data.kinds import kind_of
from infogain.reading import Table, read_table, typed_table
from infogain.wording import label_text


@dataclass(frozen=True, eq=False)
class Source:
    """`content` is a file's bytes, or rows of text under a row of names. `options` go to `read_table`."""

    file: str
    content: bytes | list[list[str]]
    options: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(
            self.content if isinstance(self.content, bytes) else ascii(self.content).encode()
        )
        digest.update(ascii(sorted(self.options.items())).encode())
        return digest.hexdigest()

    def read(self, types: Mapping[str, str], max_mb: float = 500) -> Table:
        if isinstance(self.content, bytes):
            return read_table(io.BytesIO(self.content), types=types, max_mb=max_mb, **self.options)
        return typed_table(self.content[0], self.content[1:], types)


@cache
def sample_source(key: str) -> Source:
    path = f"data/{SAMPLES[key].file}"
    return Source(path, (APP_FOLDER / path).read_bytes())


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Cells as they would be typed, with blanks as empty text."""

    def texts(series: pd.Series) -> pd.Series:
        written = series.astype("str") if kind_of(series) == "date" else series.map(label_text)
        return written.astype("str").where(series.notna(), "")

    return pd.DataFrame({name: texts(frame[name]) for name in frame.columns})
