"""A tree's rules as segments, each checked on rows that the tree never saw."""

from dataclasses import dataclass

import numpy as np

from infogain.data.dataset import Dataset
from infogain.evaluation.sums import Sums
from infogain.models.model import Cells
from infogain.models.trees.tree import Rule, Tree

HOLDS, FAILS, UNCLEAR = "Holds", "Does not hold", "Unclear"


@dataclass(frozen=True, eq=False)
class Segments:
    """The rules that some row meets, with their `numbers`, from the highest training rate down."""

    rules: tuple[Rule, ...]
    numbers: np.ndarray
    training: Sums
    held: Sums | None

    def verdicts(self) -> list[str]:
        """A segment fails when its held-out rate is clearly not the training one, and under half as far from
        the average. It holds when the whole interval lies on its own side of the average.
        """
        if self.held is None:
            return [UNCLEAR] * len(self.rules)
        (low, high), rate, average = self.held.interval(), self.training.mean, self.held.whole().mean
        claimed, found = rate - self.training.whole().mean, self.held.mean - average
        side = np.sign(claimed)
        expected = average + claimed  # A shift in the average itself is no fault of one segment.
        fails = ((expected < low) | (expected > high)) & (side * found < np.abs(claimed) / 2)
        holds = ((side > 0) & (low > average)) | ((side < 0) & (high < average))
        return np.select([fails, holds], [FAILS, HOLDS], UNCLEAR).tolist()


def segments(
    tree: Tree, held: Dataset | None, event: int, other_numbers: np.ndarray | None = None
) -> Segments:
    """`other_numbers` are the rules met by rows without an outcome, which need a segment too."""
    rules, number_at = tree.all_rules(), tree.rule_numbers()

    def sums(data: Dataset) -> Sums:
        y = data.y if data.schema.is_numeric else data.y == event
        return Sums.of(
            number_at[tree.apply(Cells.of(data))] - 1, len(rules), y, data.weights, data.schema.centre
        )

    training, tested = sums(tree.data), sums(held) if held else None
    is_met = training.rows > 0
    if tested:
        is_met |= tested.rows > 0
    if other_numbers is not None:
        is_met[other_numbers - 1] = True
    order = np.lexsort((-training.rows, -np.nan_to_num(training.mean, nan=-np.inf)))
    order = order[is_met[order]]
    return Segments(tuple(rules[at] for at in order), order + 1, training[order], tested and tested[order])
