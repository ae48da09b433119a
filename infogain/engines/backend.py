"""The `Backend` for rows that stay in an engine. Its methods are documented in data/backend.py."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN, Field
from infogain.data.notation import Notation
from infogain.data.sampling import FoldBy
from infogain.data.sums import AtNode, GroupKey, GroupSums, ModelOutput, TableVectors, TopRows, ValueSums
from infogain.data.survey.forms import only_scales
from infogain.engines import holdouts, scoring
from infogain.engines.attributes import plan_attributes
from infogain.engines.counting import Decoder, SqlKey, as_floats, crossed
from infogain.engines.rows import EVERY_ROW, SqlRows, sampled_column
from infogain.engines.trees import EngineTraining
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.scores import AmountSums, ClassSums
from infogain.models.model import Model
from infogain.models.trees.settings import TreeSettings


class SqlBackend(SqlRows):
    @property
    def engine(self) -> str:
        return self.rows.engine.title

    @property
    def coarse(self) -> tuple[Field, ...]:
        return tuple(field for field in self.schema.fields if self.plans[field.name].distinct)

    def varies(self) -> bool:
        if self.schema.is_numeric:
            return not self.has_one_amount(EVERY_ROW, self.counts)
        return bool(np.count_nonzero(self.counts) > 1)

    def fingerprint(self) -> str:
        about = self.rows.table.label, self.rows.sql, self.schema.attributes, self.n_rows
        return hashlib.sha256(ascii(about).encode()).hexdigest()

    def effective_rows(self) -> float:
        return self.sums.effective_rows

    def sums_by(self, keys: Sequence[GroupKey]) -> GroupSums:
        rows, (first, *others) = self.rows, keys
        is_by_node = isinstance(first, ModelOutput) and first.estimate is None and not others
        models = [key.model for key in keys if isinstance(key, ModelOutput)]
        memo = ("nodes", models[0].nodes) if is_by_node else None  # Several views ask for these.
        if memo in rows.known:
            return rows.known[memo]
        if models:
            rows = scoring.scored_rows(self, models[0])
        sums = crossed(rows, *zip(*map(self._sql_key, keys), strict=True))
        self.require_rows(sums, self.counts)
        if memo:
            self.rows.known[memo] = sums
        return sums

    def _sql_key(self, key: GroupKey) -> tuple[SqlKey, Decoder]:
        if isinstance(key, str):
            self.schema.index_of(key)
            return self.plans[key].key, self.plans[key].cells
        if isinstance(key, ModelOutput):
            return scoring.output_key(self.rows.table, key, self.n_rows)
        whens = "".join(f"WHEN {condition.sql(self.terms)} THEN {at} " for at, condition in enumerate(key))
        return SqlKey(f"CASE {whens}ELSE {UNSEEN} END"), as_floats

    def sums_by_value(self, index: int) -> ValueSums:
        field = self.schema.fields[index]
        sums, plan = self.by_attribute()[field.name], self.plans[field.name]
        is_known = sums.cells < (len(field.levels) if field.kind == "category" else np.inf)
        distinct = min(plan.distinct, int(sums.rows[is_known].sum()))
        if distinct < plan.distinct:  # A part of the rows has no more than its share of them.
            distinct = max(round(distinct * plan.distinct / plan.column.stats.known), 1)
        vectors = TableVectors(sums.totals)
        return ValueSums(field, sums.cells[is_known], vectors, sums.rows, sums.squares, distinct)

    def keep(self, attributes: Iterable[str]) -> Self:
        fields = tuple(self.schema.fields[self.schema.index_of(name)] for name in attributes)
        return replace(self, schema=replace(self.schema, fields=fields))

    def where(self, conditions: Sequence[Condition], unused: Sequence[Column] = ()) -> Self | None:
        return self.only(self.rows.where(self.terms.all_of(conditions)))

    def unused_columns(
        self, names: Sequence[str], in_parts: Collection[str], notations: Mapping[str, Notation]
    ) -> list[Column]:
        frame = self.sample().source
        plans = plan_attributes(self.rows, names, in_parts, only_scales(self.rows.table.forms), frame)
        return [sampled_column(plan.field, frame) for plan, _ in plans]

    def hold_out(self, share: float, seed: Any, fold_by: FoldBy | None) -> tuple[Self, Self]:
        return holdouts.train_test_split(self, share, seed, fold_by)

    def folds(self, count: int, fold_by: FoldBy | None, seed: int) -> Iterator[tuple[Self, Self]]:
        return holdouts.folds(self, count, fold_by, seed)

    def table_rows_by(self, output: ModelOutput, only_open: bool = False) -> tuple[np.ndarray, np.ndarray]:
        table, engine, (rows, count) = (
            self.rows.table,
            self.rows.engine,
            self._scored_table(output.model, only_open),
        )
        key, decode = scoring.output_key(table, output, table.n_rows)
        keyed = f"SELECT {engine.as_real(key.sql)} AS k, {count} AS n FROM ({rows}) AS s"
        found = engine.fetch(f"SELECT k, {engine.as_real('SUM(n)')} AS n FROM ({keyed}) AS s GROUP BY k")
        return decode(found["k"]), found["n"].to_numpy().astype(np.int64)

    def top_rows(
        self,
        score: ModelOutput,
        cutoff: float,
        node: AtNode | None,
        most: int | None,
        only_open: bool = False,
    ) -> TopRows:
        engine, name = self.rows.engine, scoring.score_column(score.model, score.estimate or 0)
        tests = [f"{name} >= {engine.real(cutoff)}" if np.isfinite(cutoff) else f"1 = {int(cutoff < 0)}"]
        tests += [f"rule_number = {node[0].model.rule_numbers()[node[1]]}"] if node else []
        columns, (rows, _) = self.rows.table.columns.values(), self._scored_table(score.model, only_open)
        asked = ", ".join(f"{column.sql} AS v{at}" for at, column in enumerate(columns))
        found = engine.fetch(
            f"SELECT {asked}, {engine.as_real(name)} AS score FROM ({rows}) AS s WHERE {' AND '.join(tests)} "
            f"ORDER BY score DESC, r{'' if most is None else f' LIMIT {most:d}'}"
        )
        return TopRows(self.rows.table.frame_of(found), as_floats(found["score"]))

    def _scored_table(self, model: Model, only_open: bool) -> tuple[str, str]:
        """The query for all the table's rows with their scores, and for how many rows each one counts."""
        table = self.rows.table
        count = table.engine.as_real(table.column(self.schema.count).sql) if self.schema.count else "1"
        is_open = f"CASE WHEN {self.has_target} THEN 0 ELSE 1 END = 1"
        rows = f"SELECT * FROM ({table.rows}) AS s WHERE {is_open}" if only_open else table.rows
        return f"SELECT * FROM ({scoring.scored(table, rows, model)}) AS s WHERE {count} > 0", count

    def training(self, data: Dataset, settings: TreeSettings) -> EngineTraining:
        return EngineTraining(data, self, settings)

    def score_sums(self, model: Model, index: int) -> tuple[RankedRows, ClassSums | AmountSums]:
        return scoring.score_sums(self, model, index)
