"""One node's split search, from its sums by value. Each group stands as a row in the ordinary search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN, Field
from infogain.data.kinds import LARGEST
from infogain.data.memory import MemoryBackend
from infogain.data.rows import sums_of_rows
from infogain.data.sums import GroupSums
from infogain.engines.counting import SqlKey, grouped
from infogain.engines.rows import SqlRows
from infogain.information.objectives import Amounts
from infogain.models.trees.settings import TreeSettings
from infogain.splits import Candidate, Scope, Split, column_split
from infogain.splits.candidates import candidate_of, in_order
from infogain.splits.luck import luck_in

_LEAST_WEIGHT = 1e-300
_NO_ROWS = pd.DataFrame()


@dataclass(frozen=True, eq=False)
class SummedSearch:
    """The `Search` of the rows that meet `test`. `balance` scales the classes; `won` gets the winner."""

    data: SqlRows
    test: str
    sums: Mapping[str, GroupSums]
    settings: TreeSettings
    balance: np.ndarray | float
    min_rows: int
    max_branches: float
    is_root: bool
    won: Callable[[Candidate], None]

    def best(self) -> tuple[Candidate | None, int]:
        found = self.candidates()
        if found:
            self.won(found[0])
        return found[0] if found else None, len(found)

    def candidates(self) -> tuple[Candidate, ...]:
        found = [c for index in self.data.schema.searched if (c := self.column(index))]
        return in_order(self._scope(0), found) if found else ()

    def column(self, index: int) -> Candidate | None:
        field, sums = self._at(index)
        if len(sums.cells) < 2 or (found := column_split(self._scope(index), 0)) is None:
            return None
        split = replace(found.split, index=index)
        if self.data.plans[field.name].key.grid and split.threshold < np.inf:
            # The next bin's rows begin right after this one's edge.
            edge = float(sums.cells[sums.cells <= split.threshold][-1])
            blank_side = next((side for side, c in enumerate(split.conditions) if c.blank), UNSEEN)
            split = Split.at(index, field, edge, blank_side)
        return self._candidate(split, sums.joined(split.route(sums.cells), split.n_branches))

    def extent(self, index: int) -> tuple[float, float, bool] | None:
        cell = self.data.terms.cell(self._at(index)[0])
        asked = [f"MIN({cell})", f"MAX({cell})", f"COUNT(*) - COUNT({cell})"]
        least, greatest, blanks = self.data.rows.engine.one_row(asked, self.data.rows.where(self.test).sql)
        if least is None:
            return None
        return min(max(least, -LARGEST), LARGEST), max(min(greatest, LARGEST), -LARGEST), bool(blanks)

    def assess(self, split: Split) -> Candidate:
        """Score a split by a new query, since a threshold that was typed may lie inside a bin."""
        side = f"CASE WHEN {split.conditions[0].sql(self.data.terms)} THEN 0 ELSE 1 END"
        (groups,) = grouped(self.data.rows.where(self.test), [SqlKey(side)])
        sides = groups.summed(groups.values.to_numpy())
        self.data.require_rows(sides, self._at(split.index)[1].counts.sum(axis=0))
        return self._candidate(split, sides)

    def _at(self, index: int) -> tuple[Field, GroupSums]:
        field = self.data.schema.fields[index]
        return field, self.sums[field.name]

    def _candidate(self, split: Split, branches: GroupSums) -> Candidate:
        objective, luck = self.data.schema.objective(self.settings.criterion), None
        if self.settings.cautious:
            _, sums = self._at(split.index)
            table = branches.totals if split.is_cut else sums.totals
            rivals = len(self.data.schema.attributes) if self.is_root else 1
            luck = luck_in(objective, split, table, max(len(sums.cells), 2), sums.effective_rows, rivals)
        weights = branches.totals * self.balance
        return candidate_of(objective, split, branches.counts, weights, branches.totals, luck)

    def _scope(self, index: int) -> Scope:
        field, sums = self._at(index)
        groups, y, repeats, weights = _as_rows(sums, sums.totals * self.balance)
        cells = sums.cells[groups]
        if field.kind == "category":
            column = Column(field, len(field.levels), cells, cells, len(field.levels) in cells)
        else:
            known = int(np.count_nonzero(~np.isnan(sums.cells)))
            column = Column(field, known, groups.astype(np.int32), cells, known < len(sums.cells))
        schema = replace(self.data.schema, fields=(field,))
        given = sums_of_rows(sums.objective, y, repeats)
        rows = MemoryBackend(
            schema=schema, y=y, columns=(column,), source=_NO_ROWS, positions=groups, weights=repeats, **given
        )
        return Scope(
            Dataset(rows),
            weights=weights,
            criterion=self.settings.criterion,
            multiway=self.settings.branches == "multiway",
            min_rows=self.min_rows,
            max_branches=self.max_branches,
        )


def _as_rows(sums: GroupSums, fitted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Rows with the same vectors: each one's group, target, repeats and weight.

    A group has one for each of its classes. For amounts it has two, a standard deviation from its mean.
    """
    if not isinstance(sums.objective, Amounts):
        groups, y = np.nonzero(sums.counts)
        weights = np.maximum(fitted[groups, y], _LEAST_WEIGHT)
        return groups, y.astype(np.uint8), sums.counts[groups, y], weights
    means, apart = sums.objective.estimates(fitted), np.sqrt(sums.objective.impurity(fitted))
    y, repeats = means + np.outer(apart, [-1, 1]), np.outer(sums.rows, [1, 0])
    weights = np.maximum(fitted[:, 0], _LEAST_WEIGHT).repeat(2) / 2
    return np.arange(len(fitted)).repeat(2), y.ravel(), repeats.ravel(), weights
