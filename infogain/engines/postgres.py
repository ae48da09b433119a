"""PostgreSQL. Each query has a connection of its own, so nothing is held, or lost, between two of them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import psycopg
import pyarrow as pa
from psycopg.conninfo import conninfo_to_dict

from infogain.engines.engine import Conversion, Engine, Statement
from infogain.errors import InputError

_CONNECT_SECONDS = 10
_LOST = ("08", "57P")  # How the codes begin that mean a broken line, or a server that is shutting down.
_MICROSECONDS = "CAST(EXTRACT(EPOCH FROM $) * 1000000 AS DOUBLE PRECISION)"
_CONVERSIONS: dict[str, Conversion] = {
    "(ci)?text|character( varying)?|name|uuid|inet|enum": ("text", '(CAST($ AS TEXT) COLLATE "C")'),
    "boolean": ("boolean", "CAST($ AS INTEGER)"),
    "smallint|integer|bigint": ("integer", "$"),
    "real": ("number", "NULLIF(CAST(CAST($ AS TEXT) AS DOUBLE PRECISION), 'NaN')"),
    "double precision|numeric": ("number", "NULLIF(CAST($ AS DOUBLE PRECISION), 'NaN')"),
    "money": ("number", "CAST(CAST($ AS NUMERIC) AS DOUBLE PRECISION)"),
    "date|timestamp with(out)? time zone": ("date", f"CASE WHEN ISFINITE($) THEN {_MICROSECONDS} END"),
    "time without time zone": ("time", f"({_MICROSECONDS} - CAST($ = TIME '24:00' AS INTEGER))"),
    "interval": ("duration", _MICROSECONDS),
}
# The planner cannot know that our groups are few. It would sort the rows once for each column.
_SETTINGS = (
    "SET LOCAL standard_conforming_strings = on; SET LOCAL extra_float_digits = 1; "
    "SET LOCAL enable_sort = off; SET LOCAL jit = off"
)


class Postgres(Engine):
    """A PostgreSQL database. Neither its `label` nor any message holds the password."""

    conversions, fence = _CONVERSIONS, " OFFSET 0"

    def __init__(self, url: str) -> None:
        super().__init__("postgres")
        self._options = _options(url)
        host, port, name = (self._options.get(part, "") for part in ("host", "port", "dbname"))
        self.label = f"postgresql://{host}{f':{port}' if port else ''}/{name}"
        if user := self._options.get("user"):
            self.label = self.label.replace("://", f"://{user}@", 1)

    def types(self, relation: str) -> list[tuple[str, str]]:
        with self._transaction() as connection:
            columns = connection.execute(f"SELECT * FROM {relation} AS s LIMIT 0").description or []
            named = "SELECT oid, CASE typtype WHEN 'e' THEN 'enum' ELSE FORMAT_TYPE(oid, NULL) END"
            codes = [column.type_code for column in columns]
            names = dict(connection.execute(f"{named} FROM pg_type WHERE oid = ANY(%s)", [codes]).fetchall())
        return [(column.name, names[column.type_code]) for column in columns]

    def row_hash(self, values: Sequence[str]) -> str:
        # A record's hash passes over NULL, so the blanks are spelled out.
        blanks = ", ".join(f"{value} IS NULL" for value in values)
        return f"HASH_RECORD_EXTENDED(ROW({', '.join(values)}, ARRAY[{blanks}]), 1)"

    def _mixed(self, integer: str, salt: int) -> str:
        return f"HASHINT8EXTENDED({integer}, {salt})"

    @contextmanager
    def _transaction(self) -> Iterator[psycopg.Connection]:
        try:
            connection = psycopg.connect(**self._options)
        except psycopg.Error as error:
            raise self.refusal(error, "could not be reached") from None
        try:
            with closing(connection):
                connection.read_only = True
                connection.execute(_SETTINGS)
                yield connection
        except psycopg.Error as error:
            if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(_LOST):
                raise self.refusal(error, "dropped the connection") from None
            raise self.refusal(error) from None

    @contextmanager
    def _statement(self) -> Iterator[Statement]:
        with self._transaction() as connection:

            def run(query: str) -> pa.Table:
                cursor = connection.execute(query, binary=True)
                names, rows = [column.name for column in cursor.description or []], cursor.fetchall()
                return pa.table(list(zip(*rows, strict=True)) or [()] * len(names), names=names)

            yield Statement(run, connection.cancel_safe)


def _options(url: str) -> dict[str, Any]:
    """The connection's options. A malformed URL is never quoted, since any piece may be the password."""
    try:
        options: dict[str, Any] = conninfo_to_dict(url)
    except psycopg.Error:
        options = {"host": "@"}
    if any("@" in str(options.get(part, "")) for part in ("host", "port", "dbname")):
        raise InputError(
            "That is no PostgreSQL URL. Write it as postgresql://user@host:5432/database, and give the "
            "password in PGPASSWORD or the password file, or in the URL with @ as %40 and / as %2F."
        )
    timeout = os.environ.get("PGCONNECT_TIMEOUT", _CONNECT_SECONDS)
    defaults = {"connect_timeout": timeout, "fallback_application_name": "infogain"}
    return defaults | options | {"client_encoding": "utf8"}
