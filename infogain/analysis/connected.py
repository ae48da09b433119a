"""A source whose rows stay in an engine. Only the command line makes one, so no visitor can name a path."""

import copy
import hashlib
import os
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from infogain.analysis.record import Reading
from infogain.analysis.roles import Profile
from infogain.analysis.sources import Source, settled_forms
from infogain.data.fields import Field
from infogain.engines.attributes import estimated_distinct
from infogain.engines.connecting import connect, is_address
from infogain.engines.encoding import EngineTable
from infogain.errors import InputError
from infogain.progress import Progress
from infogain.ranking.identifiers import LOOKS_LIKE_CODES, why_identifier
from infogain.reading import Table

_CONSTANT = ("It is the same in every row.", "It is empty.")
_KEPT = 2  # Ways of reading it. Each of a CSV file's takes a copy on disk.


@dataclass(frozen=True, eq=False, kw_only=True)
class Sampled(Table):
    """A Table whose `frame` is a sample of `whole`, a table in an engine."""

    whole: EngineTable


class Connected(Source):
    """A source in an engine. `where` may hold a password, so only `file` and `opening` are ever shown."""

    def __init__(self, where: str, progress: Progress | None = None, **choices: Any) -> None:
        self._where = where
        self._choices = {name: given for name, given in choices.items() if given is not None}
        table = connect(where, progress=progress, **self._choices)
        self._tables = {Reading(): table}
        self.engine = table.engine.title
        self.read(Reading())  # So that no page waits for the sample.
        super().__init__(table.label if is_address(where) else os.path.basename(where.rstrip("/")), b"")
        stats = table.n_rows, [(column.name, column.stats) for column in table.columns.values()]
        some = pd.util.hash_pandas_object(table.sample).to_numpy().tobytes()
        self.digest = hashlib.sha256(ascii(stats).encode() + some).hexdigest()

    def again(self) -> "Connected":
        """A new connection, which sees the table as it is now."""
        return Connected(self._where, **self._choices)

    def opening(self, reading: Reading) -> tuple[str, str, dict[str, Any]]:
        table = self._tables[Reading()]
        return (
            "connect",
            getattr(table.engine, "label", table.label),
            self._choices | _for_engine(reading).arguments(),
        )

    def read(self, reading: Reading, max_mb: float = 500) -> Table:
        reading = _for_engine(reading)
        if (table := self._tables.get(reading)) is None:
            table = self._tables[reading] = self._read_as(reading)
            for older in list(self._tables)[1:-_KEPT]:
                del self._tables[older]
        numbers = np.arange(len(table.sample)) + 1
        return Sampled(
            table.sample,
            table.notes,
            notations=table.notations,
            row_numbers=numbers,
            whole=table,
            forms=table.forms,
        ).with_forms(table.forms)

    def _read_as(self, reading: Reading) -> EngineTable:
        """The table with the chosen types. A type that the engine cannot give a column adds a note."""
        table = self._tables[Reading()]
        if table.notations:
            choices = self._choices | reading.arguments()
            return table if choices == self._choices else connect(self._where, **choices)
        table = copy.copy(table)
        for name, kind in reading.types:
            try:
                table = table.with_types({name: kind})
            except InputError as problem:
                table = replace(table, notes=(*table.notes, str(problem)))
        table.find_forms(dict(reading.types))
        return table

    def n_rows(self, table: Table) -> int:
        return cast(Sampled, table).whole.n_rows

    def profiles(self, table: Table) -> dict[str, Profile]:
        return {name: _of_whole(own, cast(Sampled, table)) for name, own in super().profiles(table).items()}

    def with_bands(self, table: Table, target: str, cuts: tuple[str, ...]) -> EngineTable:
        whole = copy.copy(cast(Sampled, table).whole)  # Unlike `replace`, this keeps its sample.
        whole.forms = settled_forms(table)
        return whole.banded(target, cuts) if cuts else whole


def _for_engine(reading: Reading) -> Reading:
    """The reading without an upload's merging of spellings: an engine's labels are compared exactly."""
    return replace(reading, merge_spellings=None)


def _of_whole(sketch: Profile, table: Sampled) -> Profile:
    """Correct a sample's profile by the whole table: a sample can mistake a rare flag for a constant."""
    column, rows, values = table.whole.columns[sketch.name], table.whole.n_rows, table.frame[sketch.name]
    if len(values) == rows:
        return sketch
    known, least, greatest = column.stats
    distinct = max(estimated_distinct(values, known), min(known, 1))
    objection, names_rows = sketch.objection, sketch.names_rows
    if objection in _CONSTANT and table.whole.varies(column.name):
        objection, distinct = "", 2 if known == rows else distinct
    elif names_rows or column.stored == "integer":
        ends = np.array([least, greatest] if column.kind == "number" else [0, 0], dtype=float)
        reason = why_identifier(Field(column.name, column.kind, whole=True), ends, known, distinct)
        if names_rows or reason:
            objection, names_rows = "" if reason == LOOKS_LIKE_CODES else reason, bool(reason)
    missing = 1 - known / rows
    return replace(sketch, distinct=distinct, missing=missing, objection=objection, names_rows=names_rows)
