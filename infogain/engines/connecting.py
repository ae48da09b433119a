"""`connect` opens a table in an engine. The drivers are slow to import, so each is imported when needed."""

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from infogain.data.survey.forms import Types
from infogain.errors import InputError
from infogain.progress import Progress, require_progress

if TYPE_CHECKING:
    from infogain.engines.encoding import EngineTable
    from infogain.engines.engine import Engine

_POSTGRES_URL = re.compile(r"postgres(ql)?://")
_ANY_URL = re.compile(r"[\w+.-]{2,}:/|.*\bpassword\s*=", re.DOTALL)


def is_address(source: object) -> bool:
    """Whether `source` looks like a server's address, which may hold a password."""
    return isinstance(source, str) and bool(_ANY_URL.match(source.strip()))


def connect(
    source: Any,
    *,
    table: str | None = None,
    query: str | None = None,
    types: Types | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> "EngineTable":
    """Open a table that stays in DuckDB, PostgreSQL or Spark, for `Dataset.from_table`.

    Parameters
    ----------
    source : str, path, DuckDB connection or SparkSession
        A Parquet or CSV file, a glob or a folder of them, a PostgreSQL URL, or an open connection.
    table : str, optional
        The name of a table or view. Any source but files needs this or `query`.
    query : str, optional
        One SELECT statement that gives the rows.
    types : dict, optional
        Types by column name. `{"zip": "category"}` takes a column of numbers as labels. Scales and ticks
        are as in `read_table`. An engine searches no words.
    progress : callable, optional
        Called with the share done, from 0 to 1, while CSV files are read.
    **reading
        For CSV files, the options of `read_table`, such as `separator`.

    Returns
    -------
    EngineTable
        It has `n_rows`, `notes`, a `sample` frame, and `banded(column, cuts)`.

    Examples
    --------
    >>> import infogain as ig
    >>> table = ig.connect("data/bank.csv")
    >>> ig.Dataset.from_table(table, "y")
    Dataset(4,521 rows, 16 attributes, target='y')
    """
    from infogain.engines import files, relations
    from infogain.engines.encoding import EngineTable

    require_progress(progress)
    if not (types is None or isinstance(types, Mapping)):
        raise InputError(f"types must map column names to types, not be a {type(types).__name__}.")
    if isinstance(source, str | os.PathLike) and not is_address(source):
        if table is not None or query is not None:
            raise InputError("Files need no table or query. To query them, give a DuckDB connection.")
        opened = files.opened(os.fsdecode(source), types or {}, reading, progress)
    else:
        engine, label = _engine(source)
        if reading:
            raise InputError(f"A table in {engine.title} takes no option called {next(iter(reading))}.")
        relation = relations.relation(engine, table, query)
        opened = EngineTable.of(engine, relation, f"{table or 'a query'} in {label}").with_types(types or {})
    opened.find_forms(types or {})
    return opened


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
