"""How a model does after each of its steps or rounds, and the size at which a tree does best."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.folds import FOLDS, folds
from infogain.errors import InputError
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.outputs import sums_by_node
from infogain.evaluation.sums import Sums
from infogain.models.model import Model
from infogain.models.trees.growth import Grower, grow_with
from infogain.models.trees.history import training_of
from infogain.models.trees.nodes import Stop
from infogain.models.trees.tree import Tree
from infogain.progress import Progress, part_of_progress
from infogain.wording import quoted

_EVERY_SIZE_UP_TO, _LARGER_SIZES = 60, 40
_MOST_GIVEN_UP = 0.01  # Of AUC or R². Folds with few events have errors so wide that any size would pass.


def staged_accuracy(model: Model, data: Dataset, balanced: bool = False) -> np.ndarray:
    """Accuracy after 0, 1, 2 … steps or rounds. In an engine, rounds are followed on a sample."""
    if isinstance(model, Tree):
        return _accuracy_by_step(model, data, balanced)
    data = data.to_memory(keep_rare=True)
    weights = data.start_weights(balanced) if balanced or data.weights is not None else None
    stages = (classes == data.y for classes in model.staged_classes(model.cells_in(data)))
    return np.array(
        [np.count_nonzero(hits) / len(data) if weights is None else weights @ hits for hits in stages]
    )


def _accuracy_by_step(tree: Tree, data: Dataset, balanced: bool) -> np.ndarray:
    """From the last step back. Undoing one changes the class of only the rows below its node."""
    worth = 1 / np.where(data.totals > 0, data.totals, 1) if balanced else np.ones(len(data.totals))
    table, said = sums_by_node(data, tree).totals * worth, tree.node_classes
    hits = [table[np.arange(len(table)), said].sum()]
    for step in reversed(tree.steps):
        node, below = step.node.id, table[step.children].sum(axis=0)
        hits.append(hits[-1] + below[said[node]] - table[step.children, said[step.children]].sum())
        table[node] += below
    return np.clip(np.array(hits[::-1]) / (data.totals @ worth), 0, 1)


def sizes_to_try(steps: int) -> np.ndarray:
    """The tree sizes to compare: every small number of steps, and larger ones ever wider apart."""
    larger = np.geomspace(_EVERY_SIZE_UP_TO, max(steps, _EVERY_SIZE_UP_TO), _LARGER_SIZES).round()
    return np.unique(np.minimum(np.append(np.arange(_EVERY_SIZE_UP_TO), larger), steps)).astype(int)


def staged_skill(tree: Tree, data: Dataset, sizes: np.ndarray) -> np.ndarray:
    """After each of `sizes` steps, the mean AUC of the classes, or R² for a number. NaN where rows are alike.

    `data` is the tree's own Dataset, or another part of the one that it was taken from.
    """
    if not data.varies:
        return np.full(len(sizes), np.nan)
    wanted = np.minimum(sizes, len(tree.steps)).tolist()
    skill = {done: _skill(tree, table) for done, table in tables_by_stage(data, tree, set(wanted))}
    return np.array([skill[done] for done in wanted])


def tables_by_stage(data: Dataset, tree: Tree, wanted: Collection[int]) -> Iterator[tuple[int, np.ndarray]]:
    """Each `wanted` number of steps, from the most down, with the sums of the rows then at each node."""
    table = sums_by_node(data, tree).totals.copy()
    for done in range(len(tree.steps), -1, -1):
        if done in wanted:
            yield done, table.copy()
        if done:  # Undoing a step gives its children's rows back to their parent.
            step = tree.steps[done - 1]
            table[step.node.id] += table[step.children].sum(axis=0)
            table[step.children] = 0


def _skill(tree: Tree, table: np.ndarray) -> float:
    """The mean AUC or the R², from the sums of the rows that stop at each node."""
    objective = tree.schema.objective()
    reached = objective.sizes(table) > 0
    table, said = table[reached], tree.node_estimates[reached]
    weights = objective.sizes(table)
    if tree.schema.is_numeric:
        squared = objective.mass(table.T).sum() + weights @ (objective.estimates(table) - said)[:, 0] ** 2
        return float(1 - squared / objective.mass(table.sum(axis=0)))
    present = np.flatnonzero(table.any(axis=0))
    judged = present[1:] if table.shape[1] == 2 else present
    return float(np.mean([_auc(said[:, k], weights, table[:, k]) for k in judged]))


def _auc(scores: np.ndarray, weights: np.ndarray, events: np.ndarray) -> float:
    return RankedRows.of_groups(scores, Sums(np.array([weights, events, weights, events]))).auc


def best_size(tree: Tree, progress: Progress | None = None) -> int:
    """The fewest steps within a standard error of the best, in cross-validation inside the training rows.

    Changes by hand count among the steps. Every fold starts from them, since pruning keeps them.
    """
    kept = len(tree.pruned(0).steps)
    sizes, curves = kept + sizes_to_try(len(tree.steps) - kept), []
    for done, (train, test) in enumerate(folds(tree.data)):
        grown = regrown(tree, train, part_of_progress(progress, done, FOLDS))
        if test.varies:
            curves.append(staged_skill(grown, test, sizes))
    if not curves:
        raise InputError(f"Too few rows differ in {quoted(tree.schema.target)} to tell which size does best.")
    skill = np.array(curves)
    gaps = skill[:, [skill.mean(axis=0).argmax()]] - skill
    error = gaps.std(axis=0, ddof=1) / np.sqrt(len(gaps)) if len(gaps) > 1 else 0.0
    return int(sizes[np.argmax(gaps.mean(axis=0) <= np.minimum(error, _MOST_GIVEN_UP) + 1e-9)])


def regrown(tree: Tree, rows: Dataset, progress: Progress | None = None) -> Tree:
    """The tree grown again on some of its rows, from its changes by hand and the splits above them."""
    if not (fixed := tree.pruned(0)).steps:
        return grow_with(rows, tree.settings, progress)
    training, sums = training_of(rows, tree.settings), sums_by_node(rows, fixed)
    grower, counts, totals = Grower(training, training.row_weights()), sums.counts.copy(), sums.totals.copy()
    for step in reversed(fixed.steps):
        for table in counts, totals:
            table[step.node.id] += table[step.children].sum(axis=0)
    balance = 1 if grower.weights is None else grower.nodes[0].weights / np.where(totals[0] > 0, totals[0], 1)
    for step in fixed.steps:
        own = totals[step.children]
        winner = replace(step.winner, counts=counts[step.children], weights=own * balance, totals=own)
        grower.split(grower.nodes[step.node.id], winner, 0, forced=step.forced, by_hand=step.by_hand)
    for leaf in fixed.leaves():
        node, original = grower.nodes[leaf.id], tree.node_at(leaf.path)
        if original and (stop := tree.stops.get(original.id)) in (Stop.BY_HAND, Stop.PRUNED, Stop.UNTOUCHED):
            grower.stops[node.id] = stop
        else:
            grower.offer(node, training.rows_at(node))
    return grower.finish(progress)
