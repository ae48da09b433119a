"""`infogain score` on many files, or on a large Parquet one: DuckDB scores the rows as it reads them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from infogain.analysis.saved.file import Saved
from infogain.data.notation.labels import MOST_KNOWN
from infogain.engines.duck import Files
from infogain.engines.encoding import EngineTable
from infogain.engines.scoring import score_column, scored
from infogain.progress import Progress
from infogain.reading.notes import Notes
from infogain.reading.second_file import match_labels
from infogain.wording import label_text, unused_name


def read_like(saved: Saved, table: EngineTable) -> EngineTable:
    """The table with its labels trimmed, blanked and respelt as the reader would, with notes on it."""
    columns, notes, string = dict(table.columns), Notes(), table.engine.syntax.string
    for field in (saved.model.schema.fields[index] for index in saved.model.used):
        column, known = columns.get(field.name), field.known_labels
        if not (known and column and column.stored == "text"):
            continue
        query = f"SELECT DISTINCT {column.sql} FROM ({table.rows}) AS s ORDER BY 1 LIMIT {MOST_KNOWN}"
        written = column.series(table.engine.fetch(query)[0]).dropna()
        read = match_labels(known.notation.read(written), written, known, notes, field.name)
        whens = "".join(
            f"WHEN {string(old)} THEN {'NULL' if pd.isna(new) else string(new)} "
            for old, new in zip(written, read, strict=True)
            if old != new
        )
        if whens:
            columns[field.name] = replace(column, sql=f"CASE {column.sql} {whens}ELSE {column.sql} END")
    return replace(table, columns=columns, notes=(*table.notes, *notes.sentences()))


def _batches(saved: Saved, table: EngineTable) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Batches of the file's rows, each with the model's outputs for them."""
    assert isinstance(table.engine, Files)
    model, names = saved.model, list(table.names)
    own = [f"s.{table.engine.syntax.identifier(name)} AS o{place}" for place, name in enumerate(names)]
    rows = f"SELECT {', '.join(own)}, {table.values} FROM {table.relation} AS s"
    asked = [f"o{place}" for place in range(len(names))] + ["prediction"]
    asked += [score_column(model, index) for index in range(len(model.schema.classes))]
    asked += ["rule_number"] if model.has_rules else []
    asked += ["points"] if model.kind == "card" else []
    for batch in table.engine.batches(f"SELECT {', '.join(asked)} FROM ({scored(table, rows, model)}) AS s"):
        found = pa.table(batch)
        yield found.select(range(len(names))).rename_columns(names), found.select(asked[len(names) :])


def _added(saved: Saved, said: pa.Table) -> dict[str, pa.ChunkedArray]:
    """The columns of `score_table`, less the reasons."""
    schema = saved.model.schema
    scores = said[score_column(saved.model, saved.event_index)].cast(pa.float64())
    columns = {"prediction": scores}
    if not schema.is_numeric:
        labels = pd.Series(schema.classes)
        columns["prediction"] = pa.array(labels.map(label_text) if labels.dtype == object else labels).take(
            said[0]
        )
        columns |= {f"P({name})": said[1 + k].cast(pa.float64()) for k, name in enumerate(schema.class_names)}
    if saved.cutoff is not None:
        columns["decision"] = pc.greater_equal(scores, saved.cutoff).cast(pa.int8())
    if saved.model.has_rules:
        columns["rule_number"] = said["rule_number"].cast(pa.int64())
    if saved.model.kind == "card":
        columns["points"] = said["points"].cast(pa.int64())
    return columns


def write(saved: Saved, table: EngineTable, file: BinaryIO, progress: Progress) -> tuple[int, float]:
    """Write the scored rows as Parquet. Give the number that reach the cut-off, and the scores’ sum."""
    writer, done, acted_on, total = None, 0, 0, 0.0
    try:
        for rows, said in _batches(saved, table):
            for name, values in (added := _added(saved, said)).items():
                rows = rows.append_column(unused_name(name, rows.column_names), values)
            acted_on += pc.sum(added["decision"]).as_py() if "decision" in added else 0
            total += (
                pc.sum(said[score_column(saved.model, saved.event_index)].cast(pa.float64())).as_py() or 0
            )
            writer = writer or pq.ParquetWriter(file, rows.schema)
            writer.write_table(rows)
            progress((done := done + len(rows)) / table.n_rows)
    finally:
        if writer:
            writer.close()
    return acted_on, total
