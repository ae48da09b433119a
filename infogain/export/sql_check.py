"""Run a model's SQL on its own table, and say exactly what that covered."""

import io
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from infogain.analysis.loading import Loaded
from infogain.data.kinds import kind_of
from infogain.errors import InputError
from infogain.export.predictions import own_cells, own_texts
from infogain.models.model import Model
from infogain.models.sql import DIALECTS
from infogain.models.sql.raw import imported_name
from infogain.reading import read_chunks
from infogain.reading.names import plain_name
from infogain.wording import counted, listed, quoted

_MOST_ROWS, _FEWEST_ROWS = 50_000, 500
_EFFORT = 4e8  # Rows times the query's characters: about a second's work.
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class SqlCheck:
    """The result of running a model's SQL in `engine`: `agreeing` of the first `rows` of `total` matched.

    They were `imported` as the file's own text, or else had the types that the reader gave them.
    """

    engine: str
    agreeing: int
    rows: int
    total: int
    imported: bool
    compared: str
    is_sample: bool = False

    @property
    def sentence(self) -> str:
        which = "the table" if self.rows == self.total else "the table’s first rows"
        if self.is_sample:
            which = "a sample of the table"
        held = "imported as the file’s own text" if self.imported else "as read here"
        return (
            f"Run in {DIALECTS[self.engine]} on {which} {held}, the query gives the model’s {self.compared} "
            f"on {self.agreeing:,} of {counted(self.rows, 'row')}."
        )

    def caveat(self, dialect: str) -> str:
        """What the check did not cover."""
        if self.imported:
            command = ".import" if self.engine == "sqlite" else "read_csv with all_varchar"
            said = f"Every column was text, under the header’s own names, as {command} leaves it."
        else:
            said = (
                "Numbers and dates had their types, labels were trimmed, and missing values were NULL. "
                "If your table holds the file’s text as it was imported, choose “Raw text”."
            )
        if dialect == self.engine:
            return said
        ran, shown = DIALECTS[self.engine], DIALECTS[dialect]
        return f"That was its {ran} spelling, since there is no {shown} here to run it in. {said}"


def imported_rows(loaded: Loaded) -> pd.DataFrame:
    """As many of a table's first rows as a check takes, with their header and cells as written."""
    if not isinstance(content := loaded.source.content, bytes):
        return own_texts(loaded)
    found: list[pd.DataFrame] = []
    for chunk in read_chunks(io.BytesIO(content), keep_original=True, **loaded.reading.arguments()):
        found.append(own_cells(chunk))
        if sum(map(len, found)) >= _MOST_ROWS:
            break
    return pd.concat(found, ignore_index=True)


def _imported(texts: pd.DataFrame, names: list[str], engine: str) -> pd.DataFrame:
    """The columns of `texts` that the reader took for `names`, as this engine's own import leaves them."""
    read_as = [plain_name(name) for name in texts.columns]
    if absent := [quoted(name) for name in names if read_as.count(name) != 1]:
        raise InputError(f"The file’s header does not name {listed(absent)} so. Rename them in the database.")
    given = texts.iloc[:, [read_as.index(name) for name in names] or [0]]
    given = given.rename(columns=lambda header: imported_name(header, engine) or "column0")
    return given if engine == "sqlite" else given.mask(given == "")


def check_sql(
    model: Model, frame: pd.DataFrame, dialect: str, texts: pd.DataFrame | None = None, **options: Any
) -> SqlCheck:
    """Run the model's SQL on the first rows of `frame`, and count those that match its own predictions.

    `options` are those of `to_sql`. Given `texts`, the rows as the file wrote them, it runs on an import of
    those, by default in the raw form.
    """
    engine, imported = "sqlite" if dialect == "sqlite" else "duckdb", texts is not None
    options.setdefault("raw", imported)
    sql = model.to_sql("loaded", engine, warn=False, **options)
    rows = min(len(frame), max(min(int(_EFFORT / len(sql)), _MOST_ROWS), _FEWEST_ROWS))
    names = list(dict.fromkeys(model.schema.fields[index].source for index in model.used))
    if texts is None:
        given = frame[names or frame.columns[:1]].iloc[:rows]
    else:
        given = _imported(texts.iloc[:rows], names, engine)
    found = run_query(sql, given, engine)
    schema, cells = model.schema, model.cells_of(frame.iloc[:rows])
    estimates, compared = model.estimates(cells), "prediction"
    # Our columns come last, after any working columns, and the first of them is the prediction.
    first = next(
        at for at in range(given.shape[1], found.shape[1]) if found.columns[at].startswith("prediction")
    )
    predicted = found.iloc[:, first]
    if schema.is_numeric:
        agrees = np.isclose(predicted.to_numpy(float), estimates[:, 0], _TOLERANCE, _TOLERANCE)
    else:
        agrees = schema.outcome.cells_of(predicted.astype(object)) == model.class_indices(cells)
        if options.get("scores"):
            shares = found.iloc[:, first + 1 : first + 1 + len(schema.classes)].to_numpy(float)
            agrees &= np.isclose(shares, estimates, 0, _TOLERANCE).all(axis=1)
            compared = "prediction and probabilities"
    return SqlCheck(engine, int(agrees.sum()), rows, len(frame), imported, compared)


def run_query(sql: str, frame: pd.DataFrame, engine: str) -> pd.DataFrame:
    """The result of a query on the table `loaded`, in the order of its rows."""
    if engine == "sqlite":
        clocks = {name: frame[name].astype("str") for name in frame if kind_of(frame[name]) == "time"}
        try:
            with closing(sqlite3.connect(":memory:")) as database:
                frame.assign(**clocks).to_sql("loaded", database, index=False)
                return pd.read_sql(sql, database)
        except (sqlite3.Error, pd.errors.DatabaseError, ValueError, OverflowError) as error:
            raise InputError(f"SQLite could not run this SQL: {error.__cause__ or error}.") from None
    import duckdb  # Slow to import, and most visits never need it.

    try:
        with duckdb.connect(config={"threads": 1, "enable_external_access": False}) as connection:
            connection.register("loaded", frame)
            return connection.execute(sql).df()
    except duckdb.Error as error:
        raise InputError(f"DuckDB could not run this SQL: {str(error).splitlines()[0]}") from None
