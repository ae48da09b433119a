"""How each attribute is grouped in the engine: by value up to a limit, and past it in bins or pooled."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.columns import as_scale, encode
from infogain.data.encoding import encode_attributes
from infogain.data.fields import UNSEEN, Field
from infogain.data.kinds import LARGEST, cells_as
from infogain.data.sums import GroupSums
from infogain.data.survey.forms import Form
from infogain.engines.counting import KeyResult, Selection, SqlKey, as_floats, grouped
from infogain.engines.engine import TableChanged
from infogain.engines.grid import BinEdges
from infogain.engines.table import EngineColumn, SqlTable
from infogain.engines.terms import EngineDialect
from infogain.errors import InputError
from infogain.wording import quoted, unused_name

EXACT_VALUES = 1000
POOLED = "(other values)"


@dataclass(frozen=True, eq=False)
class AttributePlan:
    """How to group an attribute in SQL. If binned or pooled, `distinct` estimates its values; else 0."""

    field: Field
    column: EngineColumn
    key: SqlKey
    distinct: int = 0

    def cells(self, values: pa.ChunkedArray) -> np.ndarray:
        """The cells for the key's values, as the engine returned them."""
        if self.field.derived or self.key.grid:
            cells = as_floats(values)
            if grid := self.key.grid:  # The last bin has no edge but the greatest value.
                greatest = min(float(self.column.stats.greatest), LARGEST)
                return np.where(cells == grid.top, max(greatest, grid.top), cells)
            levels = len(self.field.levels)
            return np.nan_to_num(cells, nan=levels).astype(np.int32) if levels else cells
        cells = self.field.typed_cells(self.column.series(values))
        if self.field.kind == "category" and (cells == UNSEEN).any():
            raise TableChanged
        return cells


def estimated_distinct(sample: pd.Series, rows: int) -> int:
    """Estimate how many distinct values `rows` filled rows have, from those a sample has once and twice."""
    times = sample.value_counts().to_numpy()
    share, once, twice = times.sum() / max(rows, 1), int((times == 1).sum()), int((times == 2).sum())
    missed = once**2 / (2 * twice + once * share / (1 - share)) if once and share < 1 else 0
    return min(round(np.count_nonzero(times) + missed), rows)


def plan_attributes(
    rows: Selection,
    names: Sequence[str],
    in_parts: Collection[str],
    forms: Mapping[str, Form],
    sample: pd.DataFrame,
) -> list[tuple[AttributePlan, GroupSums]]:
    """A plan for each attribute that the named columns give, with the sums of all the rows by its groups."""
    terms, fields = EngineDialect(rows.table), list(_fields(rows.table, names, in_parts, forms, sample))
    plans = [_by_value(terms, field) for field in fields]
    for place, plan in enumerate(plans):
        if not plan.field.derived and sample[plan.field.name].nunique() > EXACT_VALUES:
            plans[place] = _coarse(terms, plan, sample[plan.field.name])
    found = grouped(rows, [plan.key for plan in plans], most=EXACT_VALUES + 2)
    # A sample can miss a long tail of rare values.
    again = [at for at, g in enumerate(found) if pc.count_distinct(_typed(g)).as_py() > EXACT_VALUES]
    for place in again:
        plans[place] = _coarse(terms, _by_value(terms, fields[place]), sample[fields[place].name])
    for place, groups in zip(again, grouped(rows, [plans[place].key for place in again]), strict=True):
        found[place] = groups
    return [
        _finished(plan, groups, sample, forms.get(plan.field.name))
        for plan, groups in zip(plans, found, strict=True)
    ]


def _fields(
    table: SqlTable,
    names: Sequence[str],
    in_parts: Collection[str],
    forms: Mapping[str, Form],
    sample: pd.DataFrame,
) -> Iterator[Field]:
    for name in names:
        kind, notation = table.column(name).kind, table.notations.get(name) or table.column(name).notation
        form = forms[name].kind if name in forms else None
        if notation and notation.codes:
            raise InputError(
                f"The codes of {quoted(name)} cannot be kept apart in {table.engine.title}. Replace them "
                "in the table, or read it into memory."
            )
        if form == "words":
            raise InputError(
                f"The words of {quoted(name)} cannot be searched in {table.engine.title}. Leave that column "
                "out, or read the table into memory."
            )
        if form == "ticks" or (kind == "date" and name in in_parts):  # The sample shows what they give.
            columns = encode_attributes(sample, [name], {name: notation} if notation else {}, in_parts, forms)
            yield from (c.field if c.field.derived else Field(name, kind, notation=notation) for c in columns)
        else:
            yield Field(name, kind, notation=notation)


def _typed(groups: KeyResult) -> pa.ChunkedArray:
    return groups.values.cast(pa.int8()) if pa.types.is_null(groups.values.type) else groups.values


def _by_value(terms: EngineDialect, field: Field) -> AttributePlan:
    column = terms.table.column(field.source)
    return AttributePlan(field, column, SqlKey(terms.cell(field) if field.derived else column.sql))


def _coarse(terms: EngineDialect, plan: AttributePlan, sample: pd.Series) -> AttributePlan:
    field, column = plan.field, plan.column
    if field.kind != "category":
        cells = cells_as(sample, field.kind)
        is_whole = field.kind == "number" and not (cells % 1 > 0).any()
        key = SqlKey(terms.cell(field), BinEdges.over(cells, field.kind, is_whole))
        return replace(plan, field=replace(field, whole=is_whole), key=key, distinct=EXACT_VALUES + 1)
    times = sample.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    common = sorted(times.index[times > 1][: EXACT_VALUES - 1])
    rest = unused_name(POOLED, common)
    kept = f"WHEN {terms.one_of(column, common)} THEN {column.sql} " if common else ""
    key = SqlKey(f"CASE {kept}WHEN {column.sql} IS NOT NULL THEN {terms.engine.syntax.string(rest)} END")
    return AttributePlan(replace(field, levels=(*common, rest), pooled=True), column, key, EXACT_VALUES + 1)


def _finished(
    plan: AttributePlan, groups: KeyResult, sample: pd.DataFrame, form: Form | None
) -> tuple[AttributePlan, GroupSums]:
    field = plan.field
    if not (field.derived or plan.distinct):
        learned = encode(field.name, plan.column.series(groups.values), plan.column.kind)
        learned = as_scale(learned, form.order) if form and form.order else learned
        plan = replace(plan, field=replace(learned.field, notation=field.notation))
    summed = groups.summed(plan.cells(groups.values))
    if plan.distinct:
        blank = len(field.levels) if field.pooled else np.inf
        known = int(summed.rows[summed.cells < blank].sum())
        plan = replace(plan, distinct=max(estimated_distinct(sample[field.name], known), plan.distinct))
    return plan, summed
