"""A source whose rows stay in an engine. Only the command line makes one, so no visitor can name a path."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from infogain.analysis.problem import profiles_of, table_for
from infogain.analysis.record import Reading
from infogain.analysis.roles import Profile, profile
from infogain.analysis.sources import Source
from infogain.data.fields import Field
from infogain.engines.attributes import estimated_distinct
from infogain.engines.connecting import connect, is_address
from infogain.engines.table import EngineTable
from infogain.errors import InputError
from infogain.progress import Progress
from infogain.ranking.identifiers import why_identifier
from infogain.reading import Table

_CONSTANT = ("It is the same in every row.", "It is empty.")
_KEPT = 2  # Ways of reading it. Each of a CSV file's takes a copy on disk.


@dataclass(frozen=True, eq=False, kw_only=True)
class Sampled(Table):
    """`frame` is a sample of the `whole`."""

    whole: EngineTable


class Connected(Source):
    """`where` may hold a password, so only `file` and `opening` are ever shown."""

    def __init__(self, where: str, progress: Progress | None = None, **choices: Any) -> None:
        self._where, self._choices = (
            where,
            {name: given for name, given in choices.items() if given is not None},
        )
        table = connect(where, progress=progress, **self._choices)
        self._tables = {Reading(): table}
        self.engine = table.engine.title
        self.read(Reading())  # So that no page waits for the sample.
        super().__init__(table.label if is_address(where) else os.path.basename(where.rstrip("/")), b"")
        census = table.n_rows, [(column.name, column.census) for column in table.columns.values()]
        some = pd.util.hash_pandas_object(table.sample).to_numpy().tobytes()
        self.digest = hashlib.sha256(ascii(census).encode() + some).hexdigest()

    def again(self) -> "Connected":
        """The table as it is now."""
        return Connected(self._where, **self._choices)

    def opening(self, reading: Reading) -> tuple[str, str, dict[str, Any]]:
        table = self._tables[Reading()]
        return "connect", getattr(table.engine, "label", table.label), self._choices | reading.arguments()

    def read(self, reading: Reading, max_mb: float = 500) -> Table:
        if (table := self._tables.get(reading)) is None:
            table = self._tables[reading] = self._read_as(reading)
            for older in list(self._tables)[1:-_KEPT]:
                del self._tables[older]
        numbers = np.arange(len(table.sample)) + 1
        return Sampled(table.sample, table.notes, notations=table.notations, row_numbers=numbers, whole=table)

    def _read_as(self, reading: Reading) -> EngineTable:
        """A type that the engine cannot give a column leaves it as it was, with a note."""
        table = self._tables[Reading()]
        if table.notations:
            choices = self._choices | reading.arguments()
            return table if choices == self._choices else connect(self._where, **choices)
        for name, kind in reading.types:
            try:
                table = table.with_types({name: kind})
            except InputError as problem:
                table = replace(table, notes=(*table.notes, str(problem)))
        return table


@table_for.register
def _table_for(table: Sampled, target: str, cuts: tuple[str, ...]) -> EngineTable:
    return table.whole.banded(target, cuts) if cuts else table.whole


@profiles_of.register
def _profiles_of(table: Sampled) -> Mapping[str, Profile]:
    return {name: _of_whole(profile(name, table.frame[name]), table) for name in table.frame}


def _of_whole(sketch: Profile, table: Sampled) -> Profile:
    """A sample can take a rare flag for a constant, and a column of many shops for the rows' names."""
    column, rows, values = table.whole.columns[sketch.name], table.whole.n_rows, table.frame[sketch.name]
    if len(values) == rows:
        return sketch
    known, least, greatest = column.census
    distinct = max(estimated_distinct(values, known), min(known, 1))
    objection, names_rows = sketch.objection, sketch.names_rows
    if objection in _CONSTANT and table.whole.varies(column.name):
        objection, distinct = "", 2 if known == rows else distinct
    elif names_rows or column.stored == "integer":
        ends = np.array([least, greatest] if column.kind == "number" else [0, 0], dtype=float)
        reason = why_identifier(Field(column.name, column.kind, whole=True), ends, known, distinct)
        objection, names_rows = reason if names_rows or reason else objection, bool(reason)
    return replace(
        sketch, distinct=distinct, missing=1 - known / rows, objection=objection, names_rows=names_rows
    )
