"""A table in an engine: its columns in one form for every engine, its size, and a sample of its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.banding import bands
from infogain.data.frames import require_distinct
from infogain.data.kinds import Kind, cells_as
from infogain.data.notation import Notation
from infogain.data.survey.forms import Form, Types, forms_in, kinds_of, notes_on
from infogain.engines.engine import Engine, Stored
from infogain.errors import InputError
from infogain.models.sql.dialects import filled
from infogain.wording import quoted

SAMPLE_ROWS = 50_000
_SAMPLE_CELLS = 4_000_000
_SAMPLE_SALT = -1
_MOST_COLUMNS = 500  # A query names each thrice, and PostgreSQL takes 1,664 expressions.
_FEW_DUPLICATES = 0.001
_KINDS: dict[Stored, Kind] = {"text": "category", "boolean": "category", "integer": "number"}
_NOTATIONS = {
    **dict.fromkeys(("float", "real"), Notation("number", stored="float32")),
    "money": Notation("number", stored="money"),
}
_CLOCKS = {"date": pa.timestamp("us"), "time": pa.time64("us"), "duration": pa.duration("us")}


class ColumnStats(NamedTuple):
    """How many rows of a column have a value, and the least and the greatest as stored.

    Text has 0 for both, since comparing it would cost more than all the rest.
    """

    known: int
    least: Any
    greatest: Any


@dataclass(frozen=True)
class EngineColumn:
    """A column of a table in an engine. `sql` gives its values, and `order` the labels of any bands.

    `notation` keeps what its type says that a model's SQL must know.
    """

    name: str
    stored: Stored
    sql: str
    stats: ColumnStats
    order: tuple[str, ...] = ()
    notation: Notation | None = None

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.stored, self.stored)  # type: ignore[arg-type]

    def series(self, values: pa.ChunkedArray | pa.Array) -> pd.Series:
        """What the engine gave, as pandas would hold it."""
        if self.stored == "text":
            series = values.cast(pa.large_string()).to_pandas()
        elif self.stored == "number":
            series = values.cast(pa.float64()).to_pandas()
        elif self.stored == "boolean":
            series = values.cast(pa.bool_()).to_pandas()
        elif self.stored == "integer":
            nullable = {pa.int64(): pd.Int64Dtype()} if values.null_count else {}
            series = values.cast(pa.int64()).to_pandas(types_mapper=nullable.get)
        else:
            series = values.cast(pa.int64(), safe=False).cast(_CLOCKS[self.stored]).to_pandas()
        series = series.rename(self.name)
        return series.astype(pd.CategoricalDtype(self.order, True)) if self.order else series


@dataclass(eq=False, repr=False)
class SqlTable:
    """A table in an engine. `rows` is the query that all others start from, with a row's key in column `r`.

    It selects `values` from the `relation`, whose columns have these `names`. `notes` say what was left out
    or converted.
    """

    engine: Engine
    label: str
    relation: str
    names: tuple[str, ...]
    values: str
    rows: str
    n_rows: int
    columns: Mapping[str, EngineColumn]
    unusable: Mapping[str, str]
    notes: tuple[str, ...] = ()
    notations: Mapping[str, Notation] = field(default_factory=dict)
    ragged: str = ""  # As a Table's, and so are the forms.
    forms: Mapping[str, Form] = field(default_factory=dict)

    @classmethod
    def of(cls, engine: Engine, relation: str, label: str, position: str = "") -> Self:
        """Inspect a relation. `position` is SQL for a row's place in its file; else a hash is used."""
        types = engine.types(relation)
        require_distinct([name for name, _ in types])
        conversions = {name: found for name, type_ in types if (found := engine.conversion(type_))}
        unusable = {name: type_ for name, type_ in types if name not in conversions}
        if not 0 < len(conversions) <= _MOST_COLUMNS:
            raise InputError(
                f"The table has {len(conversions):,} columns of usable types, and an engine takes 1 to "
                f"{_MOST_COLUMNS}. Choose or convert some in a query."
            )
        names = [f"c{place}" for place in range(len(conversions))]
        values = [
            filled(how, f"s.{engine.syntax.identifier(name)}") for name, (_, how) in conversions.items()
        ]
        plain = ", ".join(f"{value} AS {name}" for value, name in zip(values, names, strict=True))
        rows = f"SELECT {plain}, {position or engine.row_hash(values)} AS r FROM {relation} AS s"
        asked = []
        for name, (stored, _) in zip(names, conversions.values(), strict=True):
            ends = ["0", "0"] if stored == "text" else [f"MIN({name})", f"MAX({name})"]
            asked += [f"COUNT({name})", *ends]
        n_rows, *answers = engine.one_row(["COUNT(*)", *asked], rows)
        if not n_rows:
            raise InputError("The table has no rows.")
        if not position and engine.one_row(["COUNT(DISTINCT r)"], rows)[0] < (1 - _FEW_DUPLICATES) * n_rows:
            # Rows that are alike would share every lot, and be held out all together or not at all.
            twin = engine.row_hash(["s.r", "ROW_NUMBER() OVER (PARTITION BY s.r ORDER BY s.r)"])
            rows = f"SELECT {', '.join(names)}, {twin} AS r FROM ({rows}) AS s"
        columns, notations = {}, {name: _NOTATIONS.get(type_.lower()) for name, type_ in types}
        for place, (name, (stored, _)) in enumerate(conversions.items()):
            stats = ColumnStats(*answers[3 * place : 3 * place + 3])
            columns[name] = EngineColumn(name, stored, names[place], stats, notation=notations[name])
        every, notes = tuple(name for name, _ in types), tuple(map(_left_out, unusable.items()))
        return cls(engine, label, relation, every, plain, rows, n_rows, columns, unusable, notes)

    def __repr__(self) -> str:
        return f"EngineTable({self.label!r}, {self.n_rows:,} rows, {len(self.columns)} columns)"

    def column(self, name: str) -> EngineColumn:
        if name in self.unusable:
            raise InputError(_left_out((name, self.unusable[name])))
        if name not in self.columns:
            raise InputError(f"The table has no column named {quoted(name)}.")
        return self.columns[name]

    @cached_property
    def sample(self) -> pd.DataFrame:
        """A seeded random sample of the rows; all of a small table."""
        return self.drawn(self.rows, self.engine.real(self.sample_size() / self.n_rows))

    def varies(self, name: str) -> bool:
        """Whether the column has more than one value, counting a blank as one."""
        column = self.column(name)
        known, least, greatest = column.stats
        if known == self.n_rows and column.stored == "text":
            least, greatest = self.engine.one_row([f"MIN({column.sql})", f"MAX({column.sql})"], self.rows)
        return 0 < known < self.n_rows or least != greatest

    def sample_size(self, times: int = 1) -> int:
        """How many rows a sample may have."""
        return times * min(SAMPLE_ROWS, _SAMPLE_CELLS // len(self.columns))

    def drawn(self, rows: str, chance: str, instead: Mapping[str, str] | None = None) -> pd.DataFrame:
        """A sample in which each of `rows` has this `chance`. `instead` replaces some columns' SQL."""
        columns = self.columns.values()
        asked = ", ".join(f"{(instead or {}).get(c.name, c.sql)} AS v{at}" for at, c in enumerate(columns))
        lot = self.engine.uniform("r", _SAMPLE_SALT)
        found = self.engine.fetch(f"SELECT {asked}, r FROM ({rows}) AS s WHERE {lot} < {chance}").sort_by("r")
        return self.frame_of(found)

    def frame_of(self, found: pa.Table) -> pd.DataFrame:
        """A query's result that begins with the table's columns, as a frame."""
        return pd.DataFrame({c.name: c.series(found[at]) for at, c in enumerate(self.columns.values())})

    def _with(self, column: EngineColumn) -> Self:
        notations = {name: notation for name, notation in self.notations.items() if name != column.name}
        columns = {**self.columns, column.name: replace(column, notation=None)}
        return replace(self, columns=columns, notations=notations)

    def find_forms(self, types: Types) -> None:
        """Set its scales and ticks, from `types` and a sample. Guessed free text is only noted."""
        if not any(column.stored == "text" for column in self.columns.values()):
            return
        found = forms_in(self.sample, types, self.notations)
        notes = [note for note in self.notes if note not in notes_on(self.forms)]
        texts = [name for name, form in found.items() if form.kind == "words" and form.guessed]
        self.forms = {name: form for name, form in found.items() if name not in texts}
        unsearched = f"free text, whose words are not searched in {self.engine.title}."
        notes += [*notes_on(self.forms), *(f"{quoted(name)}: {unsearched}" for name in texts)]
        self.notes = tuple(dict.fromkeys(notes))

    def with_types(self, types: Types) -> Self:
        table = self
        for name, kind in kinds_of(types).items():
            column = self.column(name)
            if kind == column.kind:
                continue
            if (column.kind, kind) != ("number", "category"):
                raise InputError(
                    f"{quoted(name)} is a {column.kind} in {self.engine.title}, and only a number can be "
                    "taken as a category there. Convert it in a query."
                )
            text = filled(self.engine.syntax.spelling.text, column.sql)
            if column.stored == "number":
                whole = f"SUBSTR({text}, 1, LENGTH({text}) - 2)"
                text = f"CASE WHEN {text} LIKE '%.0' THEN {whole} ELSE {text} END"
            table = table._with(replace(column, stored="text", sql=text))
        return table

    def banded(self, name: str, cuts: Sequence[float | str]) -> Self:
        """With the column cut into labelled bands, as `bands` cuts one in memory."""
        column, engine = self.column(name), self.engine
        labels = tuple(bands(self.sample[name], cuts).cat.categories)
        edges = np.unique(cells_as(pd.Series(list(cuts), name="cuts", dtype=object), column.kind))
        tests = [*(f"<= {engine.real(edge)}" for edge in edges), "IS NOT NULL"]
        whens = (
            f"WHEN {engine.as_real(column.sql)} {test} THEN {engine.syntax.string(label)}"
            for test, label in zip(tests, labels, strict=True)
        )
        return self._with(replace(column, stored="text", sql=f"CASE {' '.join(whens)} END", order=labels))


def _left_out(column: tuple[str, str]) -> str:
    name, type_name = map(quoted, column)
    return f"{name} is left out, since values of the type {type_name} cannot be compared."
