"""Write a scored file a part at a time, in the format that its name asks for."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from infogain.errors import InputError
from infogain.export import predictions
from infogain.export.scoring import Scored
from infogain.export.spreadsheet import xlsx_objection
from infogain.reading.files import is_parquet
from infogain.wording import label_text, unused_name

_TEXT = ("", ".csv", ".tsv", ".txt")


def require_format(output: Path) -> None:
    suffix = output.suffix.lower()
    if suffix not in (*_TEXT, ".gz", ".parquet", ".xlsx"):
        raise InputError(f"The output can be .csv, .csv.gz, .parquet or .xlsx, and not {suffix}.")


def write(parts: Iterable[Scored], file: BinaryIO, output: Path, source: Path) -> None:
    match output.suffix.lower():
        case ".parquet":
            _parquet(parts, file, source)
        case ".xlsx":
            _workbook(parts, file)
        case ".gz":
            with gzip.GzipFile(output.stem, "wb", 3, file) as packed:
                _text(parts, packed)
        case _:
            _text(parts, file)


def _text(parts: Iterable[Scored], file: BinaryIO | gzip.GzipFile) -> None:
    """Write the parts as CSV, as the dashboard does. The byte-order mark tells Excel that it is UTF-8."""
    first = None
    for part in parts:
        text = predictions.predictions_csv(part, header=first is None, like=first)
        file.write(text.encode("utf-8" if first else "utf-8-sig"))
        first = first or part.table


def _workbook(parts: Iterable[Scored], file: BinaryIO) -> None:
    held: list[Scored] = []
    for part in parts:
        held.append(part)
        columns = predictions.own_cells(part.table).shape[1] + part.added.shape[1]
        if xlsx_objection(sum(len(part.added) for part in held), columns):
            raise InputError("The file is too large for a workbook. Write it as .csv or .parquet.")
    file.write(predictions.predictions_xlsx(*held))


class _OwnRows:
    """A Parquet file's rows with their own types, handed out in order."""

    def __init__(self, source: Path) -> None:
        file = pq.ParquetFile(source, pre_buffer=False, buffer_size=2**20, coerce_int96_timestamp_unit="us")
        self.batches: Iterator[pa.RecordBatch] = file.iter_batches(use_threads=False)
        self.waiting = file.schema_arrow.empty_table()

    def take(self, count: int) -> pa.Table:
        while len(self.waiting) < count:
            self.waiting = pa.concat_tables([self.waiting, pa.table(next(self.batches))])
        taken, self.waiting = self.waiting.slice(0, count), self.waiting.slice(count)
        return taken


def _parquet(parts: Iterable[Scored], file: BinaryIO, source: Path) -> None:
    """Write the parts as Parquet. A Parquet source keeps its types, and any other's cells stay text."""
    own_rows, writer = _OwnRows(source) if is_parquet(source) else None, None
    try:
        for part in parts:
            table = own_rows.take(len(part.added)) if own_rows else _as_texts(part)
            for name, values in part.added.items():
                if values.dtype == object:  # Classes of several types.
                    values = values.map(label_text)
                table = table.append_column(unused_name(name, table.column_names), pa.array(values))
            writer = writer or pq.ParquetWriter(file, table.schema)
            writer.write_table(table)
    finally:
        if writer:
            writer.close()


def _as_texts(part: Scored) -> pa.Table:
    own, names = predictions.own_cells(part.table), list[str]()
    for place, name in enumerate(own.columns, 1):
        names.append(unused_name(name or f"Column {place}", names))
    return pa.table([pa.array(cells.mask(cells == ""), pa.large_string()) for _, cells in own.items()], names)
