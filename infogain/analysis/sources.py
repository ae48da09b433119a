"""Where a table comes from: a sample, a file, or cells typed in by hand."""

import hashlib
import io
from functools import cache

import pandas as pd

from infogain.analysis.record import ByColumn, Reading
from infogain.analysis.samples import APP_FOLDER, SAMPLES
from infogain.data.kinds import kind_of
from infogain.reading import Table, read_table, typed_table
from infogain.wording import label_text


class Source:
    """`content` is a file's bytes, or rows of text under a row of names.

    `objections` say why some columns should be set aside, where their values cannot show it.
    """

    def __init__(self, file: str, content: bytes | list[list[str]], objections: ByColumn[str] = ()) -> None:
        self.file, self.content, self.objections = file, content, dict(objections)
        digest = hashlib.sha256(content if isinstance(content, bytes) else ascii(content).encode())
        digest.update(b"[]")  # The signatures in released links depend on this ending.
        self.digest = digest.hexdigest()

    def read(self, reading: Reading, max_mb: float = 500) -> Table:
        if isinstance(self.content, bytes):
            return read_table(io.BytesIO(self.content), max_mb=max_mb, **reading.arguments())
        return typed_table(self.content[0], self.content[1:], dict(reading.types))


@cache
def sample_source(key: str) -> Source:
    path = f"data/{SAMPLES[key].file}"
    return Source(path, (APP_FOLDER / path).read_bytes(), SAMPLES[key].objections)


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Cells as they would be typed, with blanks as empty text."""

    def texts(series: pd.Series) -> pd.Series:
        written = series.astype("str") if kind_of(series) == "date" else series.map(label_text)
        return written.astype("str").where(series.notna(), "")

    return pd.DataFrame({name: texts(frame[name]) for name in frame.columns})
