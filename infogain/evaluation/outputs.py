"""A model's output as something to group rows by."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.memory import MemoryBackend
from infogain.data.sums import GroupSums
from infogain.evaluation.gains import RankedRows
from infogain.models.model import Cells, Model
from infogain.models.trees.tree import Tree


@dataclass(frozen=True)
class Output:
    """A `ModelOutput`: the model's estimate at an index, or without one the id of the row's node."""

    model: Model
    estimate: int | None = None

    def of_rows(self, rows: MemoryBackend) -> np.ndarray:
        return self._of(self.model.cells_in(Dataset(rows)))

    def of_frame(self, frame: pd.DataFrame) -> np.ndarray:
        return self._of(self.model.cells_of(frame))

    def _of(self, cells: Cells) -> np.ndarray:
        if self.estimate is not None:
            return self.model.estimates(cells)[:, self.estimate]
        assert isinstance(self.model, Tree)
        return self.model.apply(cells)


def sums_by_node(data: Dataset, tree: Tree) -> GroupSums:
    """The target's sums for the rows that stop at each of the tree's nodes."""
    sums = data.backend.sums_by([Output(tree)])
    return sums.joined(sums.cells[:, 0].astype(int), len(tree.nodes))


def rows_by_score(data: Dataset, model: Model, index: int, only_open: bool = False) -> RankedRows:
    """All the table's rows counted by score, or only those without a target. It holds no outcomes."""
    scores, rows = data.backend.table_rows_by(Output(model, index), only_open)
    return RankedRows.of(scores, np.zeros(len(rows), dtype=float if data.schema.is_numeric else bool), rows)


def rows_by_rule(data: Dataset, tree: Tree) -> np.ndarray:
    """How many of all the table's rows meet each of the tree's rules, those without a target too."""
    nodes, rows = data.backend.table_rows_by(Output(tree))
    numbers = tree.rule_numbers()
    return np.bincount(numbers[nodes.astype(int)] - 1, rows, int(numbers.max()))
