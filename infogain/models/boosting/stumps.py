"""A learner of one split, which becomes a whole Tree only if it is looked at.

On a small table, recording a tree costs as much as finding its split, and cross-validation fits hundreds of
learners that are only ever asked for their votes.
"""

from functools import cached_property

import numpy as np

from infogain.data.dataset import ALL
from infogain.information.measures import heaviest
from infogain.models.model import Cells
from infogain.models.trees.growth import grow
from infogain.models.trees.history import Training
from infogain.models.trees.tree import Tree
from infogain.splits import Scope, Scratch, Split, leading_split
from infogain.splits.levels import SMALL_CELLS


class BareStump:
    """A `split`, and the class that each of its branches votes for. The last class is for unseen values."""

    def __init__(self, training: Training, split: Split, classes: list[int]) -> None:
        self.training, self.data, self.used = training, training.data, (split.index,)
        self.split, self.classes = split, np.array(classes, dtype=np.uint8)

    def class_indices(self, cells: Cells) -> np.ndarray:
        return self.classes.take(self.split.route(cells.columns[self.split.index]))

    @cached_property
    def tree(self) -> Tree:
        """The same learner with its nodes and its step, grown again from the round's weights."""
        return grow(self.training, self.training.row_weights())


def fitted_learner(training: Training, weights: np.ndarray, scratch: Scratch) -> Tree | BareStump:
    """One round's learner: a `BareStump` where growing it again would be quick, and else a Tree."""
    data, settings = training.data, training.settings
    is_small = len(data) * len(data.columns) <= SMALL_CELLS and np.count_nonzero(data.counts) > 1
    if is_small and settings.max_depth == 1 and settings.criterion != "gain_ratio":
        multiway = settings.branches == "multiway"
        scope = Scope(data, ALL, weights, settings.criterion, multiway=multiway, scratch=scratch)
        if split := leading_split(scope)[0]:
            branches = split.route(data.columns[split.index].cells)
            table = scope.objective.tally(scope.y, weights, branches, split.n_branches)
            return BareStump(training, split, [*map(heaviest, table), heaviest(scope.totals)])
    return grow(training, weights, scratch=scratch)
