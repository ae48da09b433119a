"""DuckDB: a connection of the user's, or one of our own over Parquet files."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from infogain.engines.engine import Conversion, Engine, Statement, TableChanged
from infogain.progress import pulse

_MICROSECONDS = "CASE WHEN ISFINITE($) THEN CAST(EPOCH_US($) AS DOUBLE) END"
_CONVERSIONS: dict[str, Conversion] = {
    r"VARCHAR|UUID|ENUM\(.*\)": ("text", 'CAST($ AS VARCHAR) COLLATE "binary"'),
    "BOOLEAN": ("boolean", "CAST($ AS INTEGER)"),
    "U?(TINYINT|SMALLINT|INTEGER)|BIGINT": ("integer", "$"),
    r"UBIGINT|U?HUGEINT|DECIMAL\(.*\)": ("number", "CAST($ AS DOUBLE)"),
    "FLOAT": ("number", "NULLIF(CAST(CAST($ AS VARCHAR) AS DOUBLE), CAST('NaN' AS DOUBLE))"),
    "DOUBLE": ("number", "NULLIF($, CAST('NaN' AS DOUBLE))"),
    "DATE|TIMESTAMP(_S|_MS|_NS| WITH TIME ZONE)?": ("date", _MICROSECONDS),
    "TIME": ("time", "CAST(EPOCH_US($) - CAST($ = TIME '24:00' AS INTEGER) AS DOUBLE)"),
    "INTERVAL": ("duration", "CAST(EPOCH_US($) AS DOUBLE)"),
}
_BATCH_ROWS = 250_000
# A connection runs one query at a time, and several tables may share it.
_QUERY_LOCK = threading.Lock()


class Duck(Engine):
    conversions = _CONVERSIONS

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        super().__init__("duckdb")
        self.connection = connection

    def types(self, relation: str) -> list[tuple[str, str]]:
        described = self.fetch(f"DESCRIBE SELECT * FROM {relation} AS s")
        return list(zip(described[0].to_pylist(), described[1].to_pylist(), strict=True))

    def row_hash(self, values: Sequence[str]) -> str:
        return f"HASH({', '.join(values)})"

    def _mixed(self, integer: str, salt: int) -> str:
        return f"HASH(HASH({integer}, {salt}))"  # The inner one only joins the two hashes, bit by bit.

    def among_texts(self, operand: str, texts: Sequence[str]) -> str:
        """SQL for whether `operand` is one of `texts`. Inside a CASE, a cast to ENUM is faster than IN."""
        if len(texts) < 3:
            return super().among_texts(operand, texts)
        labels = ", ".join(map(self.syntax.string, dict.fromkeys(texts)))
        return f"CASE WHEN {operand} IS NOT NULL THEN TRY_CAST({operand} AS ENUM({labels})) IS NOT NULL END"

    @contextmanager
    def _statement(self) -> Iterator[Statement]:
        while not _QUERY_LOCK.acquire(timeout=0.1):
            pulse()
        try:
            with self._read_only():
                yield Statement(lambda q: self.connection.sql(q).to_arrow_table(), self.connection.interrupt)
        except (duckdb.Error, OSError) as error:  # Arrow passes an error that comes late on as an OSError.
            raise self.refusal(error) from None
        finally:
            _QUERY_LOCK.release()

    @contextmanager
    def _read_only(self) -> Iterator[None]:
        """Run in a read-only transaction, or in the one that the user has open, which another would abort."""
        first, second = (self.connection.sql("SELECT TXID_CURRENT()").fetchall() for _ in range(2))
        if first == second:
            yield
            return
        self.connection.execute("BEGIN TRANSACTION READ ONLY")
        try:
            yield
        finally:
            self.connection.execute("ROLLBACK")


class Files(Duck):
    """An embedded DuckDB over files. `folder` is a temporary one, for whatever is too big for memory."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="infogain-")
        self.folder, self._paths = Path(self._folder.name), paths
        self._stamps = self._current_stamps()
        settings = {
            "temp_directory": str(self.folder / "spilled"),
            "memory_limit": "2GB",
            "autoinstall_known_extensions": "false",
            "enable_external_file_cache": "false",
        }
        super().__init__(duckdb.connect(config=dict(settings)).execute("SET enable_progress_bar = false"))

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        """A query's result in batches, in the order of the files."""
        with self._statement():
            yield from self.connection.sql(query).to_arrow_reader(_BATCH_ROWS)

    def _current_stamps(self) -> list[tuple[int, int]]:
        return [(about.st_size, about.st_mtime_ns) for about in (p.stat() for p in self._paths if p.exists())]

    @contextmanager
    def _read_only(self) -> Iterator[None]:
        if self._current_stamps() != self._stamps:
            raise TableChanged
        yield
        if self._current_stamps() != self._stamps:
            raise TableChanged
