"""How a tree came to be: its steps, and the training rows from which their candidates can be worked out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

import numpy as np

from infogain.data.backend import Pushdown
from infogain.data.dataset import Dataset, Rows, narrowed
from infogain.models.model import required
from infogain.models.trees.nodes import Node
from infogain.models.trees.settings import TreeSettings
from infogain.splits import Candidate, Scope, Scratch, Split, all_candidates, assess, best_split, column_split


class Search(Protocol):
    """The split search at one node, over single rows or over an engine's sums."""

    def best(self) -> tuple[Candidate | None, int]:
        """The winner, and the number of candidates."""

    def candidates(self) -> tuple[Candidate, ...]: ...

    def column(self, index: int) -> Candidate | None: ...

    def extent(self, index: int) -> tuple[float, float, bool] | None:
        """An ordered column's least and greatest cells, and whether any is blank; None where all are."""

    def assess(self, split: Split) -> Candidate: ...


@dataclass(frozen=True)
class RowSearch:
    """The `Search` over single rows."""

    scope: Scope

    def best(self) -> tuple[Candidate | None, int]:
        return best_split(self.scope)

    def candidates(self) -> tuple[Candidate, ...]:
        return all_candidates(self.scope)

    def column(self, index: int) -> Candidate | None:
        return column_split(self.scope, index)

    def extent(self, index: int) -> tuple[float, float, bool] | None:
        cells = self.scope.data.columns[index].cells[self.scope.rows]
        known = cells[~np.isnan(cells)]
        return (known.min(), known.max(), len(known) < len(cells)) if len(known) else None

    def assess(self, split: Split) -> Candidate:
        return assess(self.scope, split)


class Training:
    """The rows and settings that a tree grows from.

    `weights` is a function, so that a boosted learner need not store its own. Growth reads rows only through
    these methods, so that a subclass can answer from an engine's sums.
    """

    def __init__(
        self, data: Dataset, settings: TreeSettings, weights: Callable[[], np.ndarray] | None = None
    ) -> None:
        self.data, self.settings, self.weights = data, settings, weights
        self.min_rows = settings.fewest_rows(data.n_rows)
        self._candidates: dict[tuple[Node, float, int | None], tuple[Candidate, ...]] = {}

    def row_weights(self) -> np.ndarray | None:
        return self.weights() if self.weights else None

    def fitted(self, weights: np.ndarray | None) -> np.ndarray:
        """The vector of all the rows, as the fit weighs them."""
        data = self.data
        return data.totals.astype(float) if weights is None else data.objective.total(data.y, weights)

    def rows_at(self, node: Node) -> Rows:
        return node.rows(self.data)

    def rows_by_branch(self, split: Split, rows: Rows) -> Callable[[int], Rows]:
        """A function that gives those of `rows` that take a branch of the split."""
        branches = split.route(self.data.columns[split.index].cells[rows])
        return lambda branch: narrowed(rows, branches == branch)

    def has_one_amount(self, node: Node, rows: Rows) -> bool:
        """Whether all the node's rows have the same amount, which rounded sums cannot tell."""
        return not np.ptp(self.data.y[rows])

    def search(
        self,
        node: Node,
        rows: Rows,
        weights: np.ndarray | None,
        max_branches: float = np.inf,
        scratch: Scratch | None = None,
        min_rows: int | None = None,
    ) -> Search:
        return RowSearch(self.scope(node, rows, weights, max_branches, scratch, min_rows))

    def scope(
        self,
        node: Node,
        rows: Rows,
        weights: np.ndarray | None,
        max_branches: float,
        scratch: Scratch | None,
        min_rows: int | None,
    ) -> Scope:
        return Scope(
            self.data,
            rows,
            weights,
            self.settings.criterion,
            multiway=self.settings.branches == "multiway",
            min_rows=min_rows or self.min_rows,
            max_branches=max_branches,
            cautious=self.settings.cautious,
            totals=node.weights,
            scratch=scratch,
        )

    def candidates(
        self, node: Node, max_branches: float = np.inf, min_rows: int | None = None
    ) -> tuple[Candidate, ...]:
        """Each attribute's best split of the node, found on demand since most steps are never shown."""
        if (key := (node, max_branches, min_rows)) not in self._candidates:
            search = self.search(node, self.rows_at(node), self.row_weights(), max_branches, None, min_rows)
            self._candidates[key] = search.candidates()
        return self._candidates[key]


def training_of(data: Dataset, settings: TreeSettings) -> Training:
    """What a tree with these settings grows from: single rows, or an engine's sums."""
    if isinstance(data.backend, Pushdown):
        return data.backend.training(data, settings)
    is_balanced = settings.balanced and not data.schema.is_numeric
    return Training(data, settings, partial(data.start_weights, True) if is_balanced else None)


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
        """Each attribute's best split of the node, under the limits that applied. The winner comes first.

        A `forced` split won no contest: these are the splits that the tree would have chosen from.
        """
        min_rows = 1 if self.by_hand and not self.forced else None
        return self.training.candidates(self.node, self.max_branches, min_rows)
