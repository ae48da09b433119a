"""How a tree came to be: its steps, and the training rows from which their candidates can be worked out."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from infogain.data.dataset import Dataset, Rows
from infogain.errors import InputError
from infogain.models.model import NO_HISTORY
from infogain.models.trees.nodes import Node
from infogain.models.trees.settings import TreeSettings
from infogain.splits import Candidate, Scope, Scratch, Split, all_candidates


class Training:
    """What a tree was grown from. `weights` is a call, so that a boosted learner need not store its own."""

    def __init__(
        self, data: Dataset, settings: TreeSettings, weights: Callable[[], np.ndarray] | None = None
    ) -> None:
        self.data, self.settings, self.weights = data, settings, weights
        self.min_rows = settings.fewest_rows(data.n_rows)
        self._candidates: dict[tuple[Node, float], tuple[Candidate, ...]] = {}

    def row_weights(self) -> np.ndarray | None:
        return self.weights() if self.weights else None

    def scope(
        self,
        node: Node,
        rows: Rows,
        weights: np.ndarray | None,
        max_branches: float = np.inf,
        scratch: Scratch | None = None,
    ) -> Scope:
        return Scope(
            self.data,
            rows,
            weights,
            self.settings.criterion,
            multiway=self.settings.branches == "multiway",
            min_rows=self.min_rows,
            max_branches=max_branches,
            cautious=self.settings.cautious,
            totals=node.weights,
            scratch=scratch,
        )

    def candidates(self, node: Node, max_branches: float = np.inf) -> tuple[Candidate, ...]:
        """Worked out when first asked for, since most steps are never looked at."""
        if (node, max_branches) not in self._candidates:
            scope = self.scope(node, node.rows(self.data), self.row_weights(), max_branches)
            self._candidates[node, max_branches] = all_candidates(scope)
        return self._candidates[node, max_branches]


def required(training: Training | None) -> Training:
    if training is None:
        raise InputError(NO_HISTORY)
    return training


@dataclass(frozen=True, eq=False)
class Step:
    """One split. `calculations` counts the gains compared for it, and `children` are the new nodes' ids.

    A step made `by_hand` is `forced` where its attribute was named too.
    """

    node: Node
    winner: Candidate
    children: range
    calculations: int = 0
    history: Training | None = field(default=None, repr=False)
    max_branches: float = np.inf
    forced: bool = False
    by_hand: bool = False

    @property
    def training(self) -> Training:
        return required(self.history)

    @property
    def split(self) -> Split:
        return self.winner.split

    @property
    def attribute(self) -> str:
        return self.winner.attribute

    @property
    def gain(self) -> float:
        return self.winner.gain

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """Each attribute's best split of the node, the winner first."""
        return self.training.candidates(self.node, self.max_branches)
