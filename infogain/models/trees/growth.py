"""Grow a tree best first, a recorded step at a time."""

import heapq
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import ALL, Dataset, Rows, require_dataset
from infogain.information.measures import TIE, heaviest
from infogain.models.trees.history import Step, Training, training_of
from infogain.models.trees.nodes import Node, Stop
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree
from infogain.options import takes_options
from infogain.progress import Progress
from infogain.splits import Candidate, Scratch

# A cautious node's estimate is shrunk towards its parent's, as if it held this many more average rows.
CLASS_SHRINKAGE_ROWS, AMOUNT_SHRINKAGE_ROWS = 20, 8


class _Waiting(NamedTuple):
    priority: tuple[float, int, int]
    node: Node
    rows: Rows
    winner: Candidate
    calculations: int
    max_branches: float


class Grower:
    """A tree under construction. `offer` queues a leaf's best split, and `split_next` makes the best one."""

    def __init__(
        self, training: Training, weights: np.ndarray | None, scratch: Scratch | None = None
    ) -> None:
        data = training.data
        self.training, self.settings, self.weights = training, training.settings, weights
        self.objective, self.scratch = data.objective, scratch or Scratch()
        fitted = training.fitted(weights)
        estimate, majority = self.objective.estimates(data.totals), self._class(fitted)
        self.nodes = [Node(0, data.n_rows, data.counts, fitted, data.totals, estimate, majority)]
        self.steps: list[Step] = []
        self.stops: dict[int, Stop] = {}
        self._queue: list[_Waiting] = []
        self._total_weight = float(self.objective.sizes(fitted))

    @property
    def n_leaves(self) -> int:
        return len(self.nodes) - len(self.steps)

    @property
    def room(self) -> float:
        """How many branches the next split may have."""
        return (self.settings.max_leaves or np.inf) - self.n_leaves + 1

    def offer(self, node: Node, rows: Rows, max_branches: float = np.inf) -> None:
        """Queue the best split of a leaf, or note why it stays a leaf."""
        stop = self._stop_without_search(node)
        if stop or (self.training.data.schema.is_numeric and self.training.has_one_amount(node, rows)):
            self.stops[node.id] = stop or Stop.LEVEL
            return
        search = self.training.search(node, rows, self.weights, max_branches, self.scratch)
        winner, calculations = search.best()
        least = self.settings.min_gain  # A variance is in the target's units, so its ties are relative.
        if winner is None:
            unsplittable = Stop.SMALL if self.training.min_rows > 1 else Stop.ALIKE
            self.stops[node.id] = Stop.LEAVES if max_branches < np.inf else unsplittable
        elif winner.barred:
            self.stops[node.id] = Stop.LEAVES if max_branches < np.inf else Stop.CHANCE
        elif winner.gain < least - TIE * (least if winner.criterion == "variance" else 1):
            self.stops[node.id] = Stop.GAIN
        else:
            gain = winner.gain * (1 - winner.luck.share) if winner.luck else winner.gain
            removed = gain * self.objective.sizes(node.weights) / self._total_weight
            # Rounded, so that the order of the rows cannot decide between equally good nodes.
            priority = (-float(f"{removed:.9g}"), winner.split.index, node.id)
            heapq.heappush(self._queue, _Waiting(priority, node, rows, winner, calculations, max_branches))

    def split_next(self) -> Step | None:
        """Make the waiting split that removes the most impurity; None when no leaf has one."""
        while self._queue:
            _, node, rows, winner, calculations, max_branches = heapq.heappop(self._queue)
            if winner.split.n_branches <= self.room:
                step = self.split(node, winner, calculations, max_branches)
                self.offer_children(step, rows)
                return step
            self.offer(node, rows, self.room)
        return None

    def split(
        self,
        node: Node,
        winner: Candidate,
        calculations: int,
        max_branches: float = np.inf,
        forced: bool = False,
        by_hand: bool = False,
    ) -> Step:
        """Split `node` as `winner` says, and record the step."""
        ids = range(len(self.nodes), len(self.nodes) + winner.split.n_branches)
        sizes = self.objective.sizes(winner.counts)
        estimates, leanings = self._predictions(node, winner, sizes)
        for branch, id_ in enumerate(ids):
            sums = winner.counts[branch], winner.weights[branch], winner.totals[branch]
            said = estimates[branch], self._class(leanings[branch])
            self.nodes.append(
                Node(id_, int(sizes[branch]), *sums, *said, node.depth + 1, node, winner.split, branch)
            )
        self.steps.append(Step(node, winner, ids, calculations, self.training, max_branches, forced, by_hand))
        return self.steps[-1]

    def offer_children(self, step: Step, rows: Rows) -> None:
        rows_of = None
        for child in self.nodes[step.children.start : step.children.stop]:
            if stop := self._stop_without_search(child):
                self.stops[child.id] = stop
                continue
            rows_of = rows_of or self.training.rows_by_branch(step.split, rows)
            self.offer(child, rows_of(child.branch))

    def finish(self, progress: Progress | None = None) -> Tree:
        """Make every split that is still waiting, and give the tree."""
        while self.split_next():
            if progress:
                progress(self.n_leaves / (self.settings.max_leaves or self.n_leaves + 4 * len(self._queue)))
        nodes, steps = tuple(self.nodes), tuple(self.steps)
        return Tree(self.training.data.schema, self.settings, nodes, steps, self.stops, self.training)

    def _predictions(
        self, parent: Node, winner: Candidate, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each branch's estimate, which describes the real rows, and the weights that choose its class."""
        estimates, leaning = self.objective.estimates(winner.totals), winner.weights
        if self.settings.cautious:
            borrowed = AMOUNT_SHRINKAGE_ROWS if winner.criterion == "variance" else CLASS_SHRINKAGE_ROWS
            estimates += (parent.estimate - estimates) * (borrowed / (rows[:, None] + borrowed))
            root = self.nodes[0]
            leaning = estimates * root.weights / np.where(root.totals > 0, root.totals, 1)
        return estimates, leaning

    def _class(self, weights: np.ndarray) -> int:
        return 0 if self.training.data.schema.is_numeric else heaviest(weights)

    def _stop_without_search(self, node: Node) -> Stop | None:
        if not self.objective.degrees_of_freedom(node.counts):
            return Stop.PURE
        if self.settings.max_depth is not None and node.depth >= self.settings.max_depth:
            return Stop.DEPTH
        if node.n_rows < 2 * self.training.min_rows:
            return Stop.SMALL
        return Stop.LEAVES if self.room < 2 else None


def grow(
    training: Training,
    weights: np.ndarray | None,
    progress: Progress | None = None,
    scratch: Scratch | None = None,
) -> Tree:
    """Grow a tree on the training rows under the given row weights."""
    grower = Grower(training, weights, scratch)
    grower.offer(grower.nodes[0], ALL)
    return grower.finish(progress)


def grow_with(data: Dataset, settings: TreeSettings, progress: Progress | None = None) -> Tree:
    """`grow_tree`, from a record of settings and with a progress callback."""
    require_dataset(data)
    training = training_of(data, settings)
    return grow(training, training.row_weights(), progress)


@takes_options(TreeSettings, positional=7)
def grow_tree(data: Dataset, settings: TreeSettings) -> Tree:
    """Grow a decision tree, always splitting the leaf whose best split removes the most impurity.

    Parameters
    ----------
    data : Dataset
        The training rows. Their target may be classes or a number.
    {options}

    Returns
    -------
    Tree
        The model. Its `steps` are the splits in the order made, each with the candidates that it beat.

    Examples
    --------
    >>> import infogain as ig
    >>> table = ig.read_table("data/play_tennis.csv")
    >>> data = ig.Dataset.from_table(table, "PlayTennis", ["Outlook", "Temperature", "Humidity", "Wind"])
    >>> tree = ig.grow_tree(data, max_depth=2)
    >>> tree.steps[0].attribute, tree.n_leaves
    ('Outlook', 5)
    """
    return grow_with(data, settings)
