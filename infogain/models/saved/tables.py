"""A model's Schema as a record, and back."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from infogain.data.codes import Code
from infogain.data.derived import DatePart, Derived, Tick, Word
from infogain.data.encoding import MAX_CLASSES
from infogain.data.fields import Field
from infogain.data.notation import Notation
from infogain.data.schema import Schema
from infogain.models.saved import records
from infogain.models.saved.labels import label_of, label_record
from infogain.models.saved.records import Damage, require
from infogain.wording import label_text, quoted

_LARGEST_ORIGIN = 10**308
_LAST_MOMENT = 2.0**63  # In microseconds.
_ALIKE = ("name", "kind", "whole", "origin", "pooled", "on_scale", "members")  # In a Field and in its record.


def copied(source: object, record: type[records.Record]) -> dict[str, Any]:
    """The fields of `record`, from a `source` that calls them the same."""
    return {name: getattr(source, name) for name in record.__struct_fields__}


def table_record(schema: Schema) -> records.TableRecord:
    # A tick or a word that the model does not use has no labels. Only its column is named, and not its text.
    sources = {field.source for field in schema.fields if field.levels and field.match}
    fields = [Field(f.source, "category") if f.match and not f.levels else f for f in schema.fields]
    attributes = tuple(_column_record(f) for f in dict.fromkeys(fields) if f.levels or f.name not in sources)
    roles = schema.weight, schema.count, schema.unit
    return records.TableRecord(
        schema.columns, _column_record(schema.outcome), attributes, schema.centre, *roles
    )


def notation_record(notation: Notation | None) -> records.NotationRecord | None:
    return records.NotationRecord(**copied(notation, records.NotationRecord)) if notation else None


def notation_of(record: records.NotationRecord | None) -> Notation | None:
    return Notation(**copied(record, records.NotationRecord)) if record else None


def _column_record(field: Field) -> records.ColumnRecord:
    labels, notation = tuple(map(label_record, field.levels)), notation_record(field.notation)
    alike = {name: getattr(field, name) for name in _ALIKE}
    return records.ColumnRecord(labels=labels, notation=notation, **alike, **_derived_record(field.derived))


def _derived_record(derived: Derived | None) -> dict[str, Any]:
    match derived:
        case DatePart(column, part):
            return {"part_of": column, "part": part}
        case Tick(column, text, separator):
            return {"part_of": column, "tick": text, "separator": separator}
        case Word(column, text):
            return {"part_of": column, "word": text}
        case Code(column):
            return {"part_of": column, "is_code": True}
    return {}


def _derived(column: records.ColumnRecord) -> Derived | None:
    name = quoted(column.name)
    require(sum(map(bool, (column.part, column.tick, column.word))) < 2, f"{name} is derived in two ways")
    if column.tick:
        require(column.separator, f"{name} is a tick with no separator")
        return Tick(column.part_of, column.tick, column.separator)
    if column.is_code:
        return Code(column.part_of, column.notation.codes if column.notation else ())
    if column.word:
        return Word(column.part_of, column.word)
    return DatePart(column.part_of, column.part) if column.part else None


def schema_of(table: records.TableRecord) -> Schema:
    outcome, fields = _field(table.target), tuple(map(_field, table.attributes))
    require(_are_distinct(field.name for field in (outcome, *fields)), "two columns have the same name")
    require(outcome.kind in ("category", "number") and not outcome.derived, "its target is of no usable kind")
    has_classes = 0 < len(outcome.levels) <= MAX_CLASSES
    require(has_classes or outcome.kind == "number", f"its target needs 1 to {MAX_CLASSES} classes")
    return Schema(outcome, fields, table.columns, table.centre, table.weight, table.count, table.unit)


def _field(column: records.ColumnRecord) -> Field:
    name, levels = quoted(column.name), tuple(map(label_of, column.labels))
    require(_are_distinct(map(label_text, levels)), f"{name} has a label twice")
    require(column.kind == "category" or not levels, f"{name} is no category, yet has labels")
    require(bool(levels) or not column.pooled, f"{name} has no label for its rare values")
    is_countable = column.kind == "number" and abs(column.origin) < _LARGEST_ORIGIN
    require(is_countable or not column.origin, f"{name} cannot be counted from its origin")
    require(column.on_scale <= len(levels), f"{name} has more steps than labels")
    require(len(column.members) in (0, len(levels)), f"{name} joins labels into classes that it lacks")
    if derived := _derived(column):
        own = derived.levels
        is_part = len(levels) == len(own) and column.kind == ("category" if own else "number")
        require(
            is_part, f"{name} is not the part of a {'date' if column.part else 'text'} that it claims to be"
        )
    alike = {name: getattr(column, name) for name in _ALIKE}
    return Field(levels=levels, derived=derived, notation=notation_of(column.notation), **alike)


def _are_distinct(texts: Iterable[str]) -> bool:
    every = list(texts)
    return len(set(every)) == len(every)


def vectors_of(rows: list[records.Vector], schema: Schema) -> np.ndarray:
    """A table with a row of sums for each group of rows."""
    objective = schema.objective()
    require(all(len(row) == objective.width for row in rows), "some sums do not fit its target")
    table = np.array(rows)
    weights = table[:, :1] if schema.is_numeric else table
    require((weights >= 0).all() and (objective.sizes(table) > 0).all(), "a group of rows has no weight")
    return table


class Places(dict[str, int]):
    """Each attribute's index, by name."""

    def __init__(self, schema: Schema) -> None:
        super().__init__((name, index) for index, name in enumerate(schema.attributes))

    def __missing__(self, attribute: str) -> int:
        raise Damage(f"it asks about {quoted(attribute)}, which its table lacks")


def require_edges(edges: Sequence[float], field: Field) -> None:
    about = f"the thresholds of {quoted(field.name)}"
    require(all(low < high for low, high in pairwise(edges)), f"{about} do not rise")
    are_moments = all(abs(edge) < _LAST_MOMENT for edge in edges if math.isfinite(edge))
    require(field.kind == "number" or are_moments, f"{about} are not {field.kind}s")
