"""Spark, through a session of the user's: on one machine, on a cluster, or over Spark Connect."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from infogain.engines.engine import Conversion, Engine, Statement
from infogain.errors import InputError

_SECONDS = "CAST(CAST($ AS INTERVAL DAY TO SECOND) AS DECIMAL(25, 6))"
_CONVERSIONS: dict[str, Conversion] = {
    r"string( collate .*)?|(var)?char\(.*\).*": ("text", "(CAST($ AS STRING) COLLATE UTF8_BINARY)"),
    "boolean": ("boolean", "CAST($ AS INT)"),
    "(tiny|small|big)?int": ("integer", "$"),
    "float": ("number", "NANVL(CAST(CAST($ AS STRING) AS DOUBLE), NULL)"),
    r"double|decimal\(.*\)": ("number", "NANVL(CAST($ AS DOUBLE), NULL)"),
    "date": ("date", "UNIX_DATE($) * 86400e6"),
    "timestamp": ("date", "CAST(UNIX_MICROS($) AS DOUBLE)"),
    "timestamp_ntz": ("date", "CAST(TIMESTAMPDIFF(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', $) AS DOUBLE)"),
    "interval (day|hour|minute|second).*": ("duration", f"CAST({_SECONDS} * 1000000 AS DOUBLE)"),
}


class Spark(Engine):
    conversions = _CONVERSIONS

    def __init__(self, session: Any) -> None:
        super().__init__("spark")
        self.session = session

    def types(self, relation: str) -> list[tuple[str, str]]:
        with self._as_input_errors():
            return self.session.sql(f"SELECT * FROM {relation} AS s").dtypes

    def row_hash(self, values: Sequence[str]) -> str:
        # The hash passes over NULL, so the blanks are spelled out.
        return f"XXHASH64({', '.join(f'{value}, {value} IS NULL' for value in values)})"

    def _mixed(self, integer: str, salt: int) -> str:
        return f"XXHASH64({integer}, {salt})"

    @contextmanager
    def _as_input_errors(self) -> Iterator[None]:
        """Raise any error as an InputError. Spark's have no common base: Py4J's, gRPC's or a socket's."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise self.refusal(getattr(error, "java_exception", None) or error) from None

    @contextmanager
    def _statement(self) -> Iterator[Statement]:
        tag = f"infogain-{uuid.uuid4().hex}"
        # Outside Spark Connect, the session's own tags stop nothing.
        if ".connect." in type(self.session).__module__:
            add, stop = self.session.addTag, self.session.interruptTag
        else:
            add, stop = self.session.sparkContext.addJobTag, self.session.sparkContext.cancelJobsWithTag

        def run(query: str) -> pa.Table:
            with self._as_input_errors():
                add(tag)  # A tag belongs to a thread, and this one ends with the query.
                return self.session.sql(query).toArrow()

        yield Statement(run, lambda: stop(tag))
