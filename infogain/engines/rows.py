"""Rows that stay in an engine: their sums by attribute, and samples of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from infogain.data.columns import Column, column_of
from infogain.data.fields import Field
from infogain.data.memory import MemoryBackend
from infogain.data.rows import RowSummary, sums_of_rows
from infogain.data.sums import GroupSums
from infogain.engines.attributes import AttributePlan
from infogain.engines.counting import Selection, grouped, total_sums
from infogain.engines.engine import TableChanged
from infogain.engines.terms import EngineDialect

BOOSTED_SAMPLES = 4  # A sample to boost on is this many times as large as a plain one.
EVERY_ROW = "1 = 1"
_ROUNDING = 1e-9  # A variance below this share of the mean square may be nothing but rounding.


@dataclass(eq=False, repr=False, kw_only=True)
class SqlRows(RowSummary):
    """`rows` is the query that selects them, `sums` their total, and `plans` how to group each attribute."""

    rows: Selection
    has_target: str  # The SQL test that a row of the table has one.
    sums: GroupSums
    plans: Mapping[str, AttributePlan]

    @property
    def terms(self) -> EngineDialect:
        return EngineDialect(self.rows.table)

    def only(self, rows: Selection) -> Self | None:
        """The subset that `rows` selects, or None if it is empty."""
        sums = total_sums(rows)
        part = replace(self, rows=rows, sums=sums, counts=sums.counts[0], totals=sums.totals[0])
        return part if part.n_rows else None

    def has_one_amount(self, test: str, counts: np.ndarray) -> bool:
        """Whether the rows that meet `test`, whose sums are `counts`, all have the same amount."""
        if self.objective.mass(counts) > _ROUNDING * counts[2]:
            return False
        least, greatest = self.rows.engine.one_row(["MIN(y)", "MAX(y)"], self.rows.where(test).sql)
        return least == greatest

    def require_rows(self, found: GroupSums, counts: np.ndarray) -> None:
        """Raise TableChanged unless `found` adds up to the `counts` that an earlier pass gave."""
        whole = found.counts.sum(axis=0)
        if self.schema.is_numeric:
            spread = np.sqrt(counts[0] * max(counts[2], self.counts[2]))
            is_same = whole[0] == counts[0] and abs(whole[1] - counts[1]) <= _ROUNDING * spread
        else:
            is_same = np.array_equal(whole, counts)
        if not is_same:
            raise TableChanged

    def counted(self, tests: list[str]) -> list[dict[str, GroupSums]]:
        """For the rows that meet each of some exclusive tests, the sums by every attribute, in one pass."""
        plans = [self.plans[name] for name in self.schema.attributes]
        found = grouped(self.rows, [plan.key for plan in plans], [] if tests == [EVERY_ROW] else tests)
        cells = [plan.cells(groups.values) for plan, groups in zip(plans, found, strict=True)]
        each = list(zip(self.schema.attributes, found, cells, strict=True))
        return [{name: groups.summed(own, part) for name, groups, own in each} for part in range(len(tests))]

    def cached_sums(self, test: str) -> dict[str, GroupSums] | None:
        sums = self.rows.known.get(test)
        return sums if sums is not None and all(name in sums for name in self.schema.attributes) else None

    def by_attribute(self) -> dict[str, GroupSums]:
        if (sums := self.cached_sums(EVERY_ROW)) is None:
            (sums,) = self.counted([EVERY_ROW])
            for summed in sums.values():
                self.require_rows(summed, self.counts)
            self.rows.known[EVERY_ROW] = sums
        return sums

    def sample(self, keep_rare: bool = False) -> MemoryBackend:
        """A random sample. With `keep_rare` it is larger, and as evenly divided among classes as can be.

        The weights of the latter give the classes their true totals again.
        """
        key = "sample", keep_rare, self.schema.attributes
        if key not in self.rows.known:
            self.rows.known[key] = self._weighed_sample() if keep_rare else self._plain_sample()
        return self.rows.known[key]

    def _drawn(self, chance: str) -> pd.DataFrame:
        instead = {self.schema.count: self.rows.count} if self.schema.count else {}
        return self.rows.table.drawn(self.rows.sql, chance, instead)

    def _lines(self) -> int:
        """The number of lines in the table itself, each of which may count for many rows."""
        return self.rows.engine.one_row(["COUNT(*)"], self.rows.sql)[0] if self.rows.count else self.n_rows

    def _plain_sample(self) -> MemoryBackend:
        if "frame" not in self.rows.known:
            chance = self.rows.engine.real(self.rows.table.sample_size() / self._lines())
            self.rows.known["frame"] = self._drawn(chance)
        return self._in_memory(self.rows.known["frame"])

    def _weighed_sample(self) -> MemoryBackend:
        engine, size = self.rows.engine, self.rows.table.sample_size(BOOSTED_SAMPLES)
        if self._lines() <= size:
            return self._in_memory(self._drawn("1"))
        by_class = not self.schema.is_numeric
        rows = self.counts if by_class else self.counts[:1]
        chances = _quotas(rows, size) / np.maximum(rows, 1)
        whens = "".join(f"WHEN {index} THEN {engine.real(chance)} " for index, chance in enumerate(chances))
        chance = f"CASE y {whens}END" if by_class else engine.real(chances[0])
        # A line that counts for many rows is as likely to be drawn as any one of them.
        plain = self._in_memory(self._drawn(f"{chance} * {self.rows.count or 1}"))
        strata = plain.y if by_class else np.zeros(len(plain), dtype=int)
        weights = np.ones(len(plain)) if plain.weights is None else plain.weights.astype(float)
        weights /= np.minimum(chances[strata] * (1 if plain.repeats is None else plain.repeats), 1)
        wanted = self.totals if by_class else self.totals[:1]
        weights *= wanted[strata] / np.bincount(strata, weights)[strata]
        sums = sums_of_rows(self.objective, plain.y, weights)
        return replace(plain, weights=weights, drawn_from=self.n_rows, **sums)

    def _in_memory(self, frame: pd.DataFrame) -> MemoryBackend:
        schema, weights = self.schema, None
        y = schema.outcome.typed_cells(frame[schema.target])
        if frame.empty or (not schema.is_numeric and not ((y >= 0) & (y < len(schema.classes))).all()):
            raise TableChanged
        if self.schema.weighted_by:
            weights = frame[self.schema.weighted_by].to_numpy(float if self.rows.weight else np.int64)
        y = y if schema.is_numeric else y.astype(np.uint8)
        columns = tuple(sampled_column(field, frame) for field in schema.fields)
        sums = sums_of_rows(self.objective, y, weights)
        is_all = self.objective.sizes(sums["counts"]) == self.n_rows
        return MemoryBackend(
            schema=schema,
            y=y,
            columns=columns,
            source=frame,
            positions=np.arange(len(frame)),
            weights=weights,
            rows_left_out=self.rows_left_out,
            drawn_from=0 if is_all else self.n_rows,
            **sums,
        )


def sampled_column(field: Field, frame: pd.DataFrame) -> Column:
    """Encode a column of a sample. Its values are typed already, so the file's notation is not applied."""
    return column_of(field, frame[field.source])


def _quotas(rows: np.ndarray, size: int) -> np.ndarray:
    """Divide `size` equally among the classes. What a small class cannot fill goes to the larger ones."""
    quotas, left = np.zeros(len(rows)), float(size)
    for done, index in enumerate(np.argsort(rows)):
        quotas[index] = min(rows[index], left / (len(rows) - done))
        left -= quotas[index]
    return quotas
