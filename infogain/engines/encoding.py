"""Make a Dataset of an SqlTable: check its target and weights, and learn its fields from their sums."""

from dataclasses import replace

import numpy as np
import pandas as pd

from infogain.data import encoding
from infogain.data.backend import Backend
from infogain.data.encoding import MAX_CLASSES, ColumnChoices, Roles, TargetType
from infogain.data.fields import Field
from infogain.data.kinds import LARGEST, cells_as
from infogain.data.schema import Schema
from infogain.engines.attributes import plan_attributes
from infogain.engines.backend import SqlBackend
from infogain.engines.counting import Selection, total_sums
from infogain.engines.engine import TableChanged
from infogain.engines.rows import EVERY_ROW
from infogain.engines.table import EngineColumn, SqlTable
from infogain.engines.terms import EngineDialect
from infogain.errors import InputError
from infogain.wording import quoted


class EngineTable(SqlTable):
    """What `connect` gives: a table in an engine, from which a Dataset can be made."""

    def to_backend(self, choices: ColumnChoices) -> Backend:
        return _encoded(self, choices._replace(forms=self.forms))


def _encoded(table: SqlTable, choices: ColumnChoices) -> SqlBackend:
    every = pd.DataFrame(columns=list(table.names))
    target, features, target_type, weight, count, _, unit = choices[:7]
    if unit is not None:
        raise InputError(
            f"Rows that stay in {table.engine.title} cannot be counted by {quoted(unit)}. "
            "Read the table into memory, or make it one row for each unit first."
        )
    if features is None and table.unusable:
        features = [name for name in table.columns if name not in map(str, (target, weight, count))]
    roles = choices._replace(features=features).roles_in(every)
    engine, column = table.engine, table.column(roles.target)
    has_target, weighing = _has_target(table, column, target_type), _weighing(table, roles, count is not None)
    kept = f"{has_target} AND {weighing} > 0" if weighing else has_target
    asked = [f"COUNT(CASE WHEN {test} THEN 1 END)" for test in (has_target, kept)]
    with_target, lines = engine.one_row(asked, table.rows)
    if not with_target:
        raise InputError(f"No row has a value for the target {quoted(column.name)}.")
    if not lines:
        raise InputError(f"{quoted(roles.weighted_by)} is zero or blank in every row that has a target.")

    is_all = lines == table.n_rows
    rows = table.rows if is_all else f"SELECT * FROM ({table.rows}) AS s WHERE {kept}"
    sample = table.sample if is_all else table.drawn(rows, engine.real(table.sample_size() / lines))
    outcome, y = (
        _amounts(table, column, rows) if target_type == "number" else _classes(table, column, rows, choices)
    )
    centre = float(np.median(cells_as(sample[column.name], "number"))) if target_type == "number" else 0.0
    kind = "weight" if count is None else "count"
    schema = Schema(outcome, (), tuple(every), centre, **{kind: roles.weighted_by})
    selection = Selection(table, f"SELECT *, {y} AS y FROM ({rows}) AS s", schema.objective())
    selection = replace(selection, weight=weighing) if count is None else replace(selection, count=weighing)

    found = plan_attributes(selection, roles.attributes, roles.in_parts, table.forms, sample)
    selection.known.update({"frame": sample, EVERY_ROW: {plan.field.name: sums for plan, sums in found}})
    whole = found[0][1].whole() if found else total_sums(selection)
    data = SqlBackend(
        schema=replace(schema, fields=tuple(plan.field for plan, _ in found)),
        rows=selection,
        sums=whole,
        counts=whole.counts[0],
        totals=whole.totals[0],
        plans={plan.field.name: plan for plan, _ in found},
        has_target=has_target,
        rows_left_out=(table.n_rows - with_target, with_target - lines),
    )
    if count is None and data.n_rows != lines:
        raise TableChanged
    for _, sums in found:
        data.require_rows(sums, data.counts)
    return data


def _has_target(table: SqlTable, column: EngineColumn, target_type: TargetType) -> str:
    if target_type == "category":
        return f"{column.sql} IS NOT NULL"
    _require_numbers(table, column, "A numeric target")
    return f"ABS({table.engine.as_real(column.sql)}) < {table.engine.real(LARGEST)}"


def _require_numbers(table: SqlTable, column: EngineColumn, role: str) -> None:
    if column.kind != "number" and column.stored != "boolean":
        raise InputError(
            f"{role} must be a number, and {quoted(column.name)} is a {column.kind} in {table.engine.title}."
        )


def _weighing(table: SqlTable, roles: Roles, are_counts: bool) -> str:
    """The weights as an expression, once the values that could be wrong have passed the usual checks."""
    if roles.weighted_by is None:
        return ""
    column = table.column(roles.weighted_by)
    _require_numbers(table, column, "A count" if are_counts else "A weight")
    value = table.engine.as_real(column.sql)
    suspects = [column.stats.least, column.stats.greatest]
    encoding.encode_weights(pd.Series(suspects, name=column.name, dtype=float), are_counts=False)
    if are_counts:
        asked = [f"MAX(CASE WHEN {value} <> FLOOR({value}) THEN {value} END)", f"SUM({value})"]
        suspects = table.engine.one_row(asked, table.rows)
        encoding.encode_weights(pd.Series(suspects, name=column.name, dtype=float), are_counts=True)
    return value


def _amounts(table: SqlTable, column: EngineColumn, rows: str) -> tuple[Field, str]:
    value = table.engine.as_real(column.sql)
    largest = pd.Series(table.engine.one_row([f"MAX(ABS({value}))"], rows), name=column.name)
    return encoding.encode_target(largest, "number", table.notations.get(column.name))[0], value


def _classes(table: SqlTable, column: EngineColumn, rows: str, choices: ColumnChoices) -> tuple[Field, str]:
    query = f"SELECT DISTINCT {column.sql} AS y FROM ({rows}) AS s LIMIT {MAX_CLASSES + 1}"
    values = column.series(table.engine.fetch(query)[0])
    if len(values) > MAX_CLASSES:
        as_number = ' take it as a number (target_type="number"),' if column.kind == "number" else ""
        raise InputError(
            f"The target {quoted(column.name)} has more different values than the limit of {MAX_CLASSES} "
            f"classes. Choose another target,{as_number} or cut this one into bands."
        )
    own = encoding.encode_target(values, "category", table.notations.get(column.name))[0]
    terms, (outcome, places) = EngineDialect(table), encoding.final_classes(own, choices)
    pairs = zip(own.levels, places.tolist(), strict=True)
    whens = (f"WHEN {terms.one_of(column, [label])} THEN {place}" for label, place in pairs)
    return outcome, f"CASE {' '.join(whens)} END"
