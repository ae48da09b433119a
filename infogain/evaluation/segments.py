"""A tree's rules as segments, each checked on rows that the tree never saw."""

from dataclasses import dataclass

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.units import UnitRows
from infogain.evaluation.outputs import Output
from infogain.evaluation.sums import Sums
from infogain.models.trees.tree import Rule, Tree

HOLDS, FAILS, UNCLEAR = "Holds", "Does not hold", "Unclear"
_FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Segments:
    """The rules that some row meets, with their `numbers`, from the highest training rate down.

    `rows` counts each one's rows in the whole table, with an outcome or without.
    """

    rules: tuple[Rule, ...]
    numbers: np.ndarray
    rows: np.ndarray
    training: Sums
    held: Sums | None

    def verdicts(self) -> list[str]:
        """Whether each segment holds, fails or is unclear on the held-out rows.

        It fails when its held-out rate is clearly not the training one, and under half as far from the
        average, on 10 rows or more. It holds when the whole interval lies on its own side of the average.
        """
        if self.held is None:
            return [UNCLEAR] * len(self.rules)
        (low, high), rate, average = self.held.interval(), self.training.mean, self.held.whole().mean
        claimed, found = rate - self.training.whole().mean, self.held.mean - average
        side = np.sign(claimed)
        expected = average + claimed  # A shift in the average itself is no fault of one segment.
        fails = ((expected < low) | (expected > high)) & (side * found < np.abs(claimed) / 2)
        holds = ((side > 0) & (low > average)) | ((side < 0) & (high < average))
        is_enough = self.held.rows >= _FEWEST_ROWS
        return np.select([fails & is_enough, holds], [FAILS, HOLDS], UNCLEAR).tolist()

    def leading(self) -> list[int]:
        """The places of the segments above the average, best first, that held-out rows do not belie."""
        is_above = self.training.mean > self.training.whole().mean
        if self.held is not None:
            is_above &= (self.held.rows >= _FEWEST_ROWS) & (np.array(self.verdicts()) != FAILS)
        return np.flatnonzero(is_above).tolist()


def sums_by_rule(data: Dataset, tree: Tree, event: int) -> Sums:
    """The rows and outcomes that meet each of the tree's rules, in the order of their numbers."""
    sums, numbers = data.backend.sums_by([Output(tree)]), tree.rule_numbers()
    sums = sums.joined(numbers[sums.cells[:, 0].astype(int)] - 1, int(numbers.max()))
    by_rule = Sums.of_groups(sums, np.arange(len(data.classes)) == event)
    if data.units is None:
        return by_rule
    rows = UnitRows.of(data.units, data.y if data.schema.is_numeric else data.y == event, data.weights)
    rules = numbers[Output(tree).of_rows(data.memory)] - 1
    return by_rule.inflated(rows.mean_effects(rules, int(numbers.max())))


def segments(tree: Tree, held: Dataset | None, event: int, other_rows: np.ndarray | int = 0) -> Segments:
    """A tree's rules with their sums. `other_rows` counts, by rule, the rows without an outcome."""
    rules, training = tree.all_rules(), sums_by_rule(tree.data, tree, event)
    tested = sums_by_rule(held, tree, event) if held else None
    rows = (training.rows + (tested.rows if tested else 0) + other_rows).round().astype(np.int64)
    order = np.lexsort((-training.rows, -np.nan_to_num(training.mean, nan=-np.inf)))
    order = order[rows[order] > 0]
    met = tuple(rules[at] for at in order)
    return Segments(met, order + 1, rows[order], training[order], tested and tested[order])
