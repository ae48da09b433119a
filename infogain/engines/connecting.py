"""`connect`. The engines and the query builder are slow to import, so each is imported when first needed."""

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from infogain.errors import InputError
from infogain.progress import Progress, require_progress

if TYPE_CHECKING:
    from infogain.engines.engine import Engine
    from infogain.engines.table import EngineTable

_POSTGRES_URL = re.compile(r"postgres(ql)?://")
_ANY_URL = re.compile(r"[\w+.-]{2,}:/|.*\bpassword\s*=", re.DOTALL)


def is_address(source: object) -> bool:
    """Whether it is meant for a server, and so may hold a password."""
    return isinstance(source, str) and bool(_ANY_URL.match(source.strip()))


def connect(
    source: Any,
    *,
    table: str | None = None,
    query: str | None = None,
    types: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> "EngineTable":
    """A table that stays where it is, for `Dataset.from_table`.

    `source` is a Parquet or CSV file, a glob or a folder of them. Or it is a PostgreSQL URL, a DuckDB
    connection or a SparkSession, with the name of a `table` or view, or a `query`. `types` can take numbers
    as a "category". CSV files take the other options of `read_table` too.
    """
    from infogain.engines import files, forms, relations  # noqa: F401
    from infogain.engines.table import EngineTable

    require_progress(progress)
    if not (types is None or isinstance(types, Mapping)):
        raise InputError(f"types must map column names to types, not be a {type(types).__name__}.")
    if isinstance(source, str | os.PathLike) and not is_address(source):
        if table is not None or query is not None:
            raise InputError("Files need no table or query. To query them, give a DuckDB connection.")
        return files.opened(os.fsdecode(source), types or {}, reading, progress)
    engine, label = _engine(source)
    if reading:
        raise InputError(f"A table in {engine.title} takes no option called {next(iter(reading))}.")
    relation = relations.relation(engine, table, query)
    return EngineTable.of(engine, relation, f"{table or 'a query'} in {label}").with_types(types or {})


def _engine(source: Any) -> "tuple[Engine, str]":
    library, kind = type(source).__module__.lstrip("_").partition(".")[0], type(source).__name__
    if isinstance(source, str) and _POSTGRES_URL.match(source.strip()):
        try:
            from infogain.engines.postgres import Postgres
        except ImportError:
            raise InputError("PostgreSQL needs its driver: pip install 'psycopg[binary]'.") from None
        postgres = Postgres(source.strip())
        return postgres, postgres.label
    if (library, kind) == ("duckdb", "DuckDBPyConnection"):
        from infogain.engines.duck import Duck

        return Duck(source), "DuckDB"
    if (library, kind) == ("pyspark", "SparkSession"):
        from infogain.engines.spark import Spark

        return Spark(source), "Spark"
    given = "that kind of address" if is_address(source) else f"a {kind}"
    raise InputError(
        "Connect to a path or a glob, a URL that begins with postgresql://, a DuckDB connection or a "
        f"SparkSession, not to {given}."
    )
