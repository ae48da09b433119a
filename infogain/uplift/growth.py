"""Grow an uplift tree on some of an experiment's rows, and keep the splits that the others confirm."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, get_args

import numpy as np

from infogain.data.dataset import Dataset, Rows
from infogain.data.folds import hold_out
from infogain.data.rows import sums_of_rows
from infogain.errors import require_choice, require_whole
from infogain.models.model import Cells
from infogain.models.trees.growth import grow, grow_with
from infogain.models.trees.history import RowSearch, Search, Training
from infogain.models.trees.nodes import Node, Stop
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree
from infogain.models.uplift.effects import BEYOND_DOUBT, CONFIRMING, Action, Effect, Goal
from infogain.models.uplift.tree import UpliftTree, effect_schema, with_effects
from infogain.progress import Progress, part_of_progress
from infogain.splits import Candidate, Scratch
from infogain.splits.candidates import NO_CLEAR_SIGN
from infogain.uplift.experiment import CONTROL, TREATED, Experiment

MAX_LEAVES = 8
FINDING_SHARE, MOST_FINDING_ROWS = 0.6, 60_000
# Among the rows that find a leaf, the smaller group should have so many rows, and so many events.
_FEWEST_ROWS, _FEWEST_EVENTS = 25, 3
_BASELINE = TreeSettings(branches="binary", max_leaves=16, cautious=True)
ONE_SIDED = "a branch has too few treated or control rows"


class Grown(NamedTuple):
    """The `tree` of confirmed splits, and the one that was `proposed` before any was checked."""

    tree: UpliftTree
    proposed: UpliftTree


@dataclass(frozen=True)
class _EffectSearch(RowSearch):
    """The usual search, less the splits that leave a branch with nothing to compare."""

    training: "_EffectTraining"

    def best(self) -> tuple[Candidate | None, int]:
        found = self.candidates()
        return found[0] if found else None, len(found)

    def candidates(self) -> tuple[Candidate, ...]:
        found = [self._judged(c) for c in super().candidates() if c.attribute in self.training.others]
        doubtful = [candidate for candidate in found if candidate.barred == NO_CLEAR_SIGN]
        # The checking rows guard against luck, so the root's best split is always put to them.
        if isinstance(self.scope.rows, slice) and doubtful and all(c.barred for c in found):
            best = max(doubtful, key=lambda c: c.luck.statistic / c.luck.allowed if c.luck else 0)
            found[found.index(best)] = replace(best, barred="")
        return tuple(sorted(found, key=lambda candidate: bool(candidate.barred)))

    def _judged(self, candidate: Candidate) -> Candidate:
        scope, split = self.scope, candidate.split
        branches = split.route(scope.data.columns[split.index].cells[scope.rows])
        rows = np.bincount(
            2 * branches + self.training.arm_of[scope.rows], scope.repeats, 2 * split.n_branches
        )
        return candidate if rows.min() >= _FEWEST_ROWS / 2 else replace(candidate, barred=ONE_SIDED)


class _EffectTraining(Training):
    """Rows whose target is a noisy measure of the action's effect on each."""

    def __init__(self, rows: Experiment, effects: np.ndarray, settings: TreeSettings) -> None:
        schema = effect_schema(rows.schema)
        sums = sums_of_rows(schema.objective(), effects, rows.data.weights)
        super().__init__(Dataset(replace(rows.data.memory, schema=schema, y=effects, **sums)), settings)
        self.arm_of, self.others = rows.arm_of, rows.others

    def search(
        self,
        node: Node,
        rows: Rows,
        weights: np.ndarray | None,
        max_branches: float = np.inf,
        scratch: Scratch | None = None,
        min_rows: int | None = None,
    ) -> Search:
        scope = self.scope(node, rows, weights, max_branches, scratch, min_rows)
        scope.rivals = max(len(self.others), 1)
        return _EffectSearch(scope, self)


def _row_effects(rows: Experiment, progress: Progress | None) -> np.ndarray:
    """A number for each row whose mean, in any segment, is the action's effect there.

    It is the overall effect plus (y - fitted y)(t - p) / (p(1 - p)), where t is 1 for a treated row and p is
    the share treated. Taking off the fitted y changes no mean, and removes much of the noise.
    """
    data, treated, weights = rows.data.keep(rows.others), rows.arm_of == TREATED, rows.data.weights
    fitted = grow_with(data, _BASELINE, progress).estimates(Cells.of(data))[:, rows.event]
    share, left = np.average(treated, weights=weights), rows.outcomes - fitted
    means = np.bincount(rows.arm_of, left * (1 if weights is None else weights)) / np.bincount(
        rows.arm_of, weights
    )
    noise = (left - means[rows.arm_of]) * (treated - share) / (share * (1 - share))
    return means[TREATED] - means[CONTROL] + noise


def _fewest_rows(overall: Effect, is_rate: bool) -> int:
    """The fewest rows that a leaf needs, for its smaller group to have enough rows and events."""
    rate = (overall.treated * overall.treated_rows + overall.control * overall.control_rows) / overall.rows
    rarity = max(min(rate, 1 - rate), 1 / overall.rows) if is_rate else 1
    smaller = min(overall.treated_rows, overall.control_rows) / overall.rows
    return math.ceil(max(_FEWEST_ROWS, _FEWEST_EVENTS / rarity) / smaller)


def _confirmed(proposed: UpliftTree) -> UpliftTree:
    """The tree with the splits that the checking rows confirm, and those that lead to them.

    So that many tries give luck no more chances, none stays unless those rows also confirm the leaves as a
    whole, or one split beyond doubt.
    """
    measurable = {step.node.id for step in proposed.steps if proposed.agreement(step) > -math.inf}
    reachable = {id_ for id_ in measurable if all(n.id in measurable for n in proposed.nodes[id_].lineage())}
    tested = proposed.only(reachable, Stop.UNCONFIRMED)
    passed = [step for step in tested.steps if tested.agreement(step) >= CONFIRMING]
    if passed and tested.agreement() < CONFIRMING and max(map(tested.agreement, passed)) < BEYOND_DOUBT:
        passed = []
    return tested.only({node.id for step in passed for node in step.node.lineage()}, Stop.UNCONFIRMED)


def grow_uplift(
    experiment: Experiment,
    goal: Goal,
    max_leaves: int = MAX_LEAVES,
    progress: Progress | None = None,
    finding_share: float = FINDING_SHARE,
) -> Grown:
    """`uplift_tree` for an experiment. In an engine, a sample finds the splits and all rows are counted."""
    overall, schema, rows = experiment.overall(), experiment.schema, experiment.in_memory()
    action = Action(experiment.groups.column, *experiment.groups.names, experiment.event, goal)
    fewest = _fewest_rows(overall, not schema.is_numeric)
    settings = TreeSettings(branches="binary", max_leaves=max_leaves, min_leaf_rows=fewest, cautious=True)

    given = experiment.data

    def unsplit(stop: Stop) -> Grown:
        unset = np.zeros(3)  # `with_effects` fills in the sums and the estimate.
        root = Node(0, overall.rows, unset, unset, unset, unset, 0)
        leaf = Tree(schema, settings, (root,), (), {0: stop})
        tree = with_effects(leaf, schema, action, [[overall] * 3], given)
        return Grown(tree, tree)

    if not experiment.others:
        return unsplit(Stop.ALIKE)
    if rows.data.n_rows * finding_share < 2 * fewest:
        return unsplit(Stop.SMALL)
    checking = 1 - min(finding_share, MOST_FINDING_ROWS / len(rows.data))
    finding = rows.on(hold_out(rows.to_split, checking)[0])
    if not finding.others:
        return unsplit(Stop.ALIKE)
    if not np.ptp(finding.arm_of):
        return unsplit(Stop.SMALL)
    effects = _row_effects(finding, part_of_progress(progress, 0, 2))
    grown = grow(_EffectTraining(finding, effects, settings), None, part_of_progress(progress, 1, 2))
    if not grown.steps:
        return unsplit(grown.stops[0])
    experiment = experiment.on(experiment.data.with_words_of(finding.data))
    whole, found, factors = (
        experiment.by_node(grown),
        finding.by_node(grown),
        experiment.design_effects(grown),
    )
    parts = (arms.inflated(factors).effects() for arms in (whole, found, whole.less(found)))
    proposed = with_effects(
        grown, experiment.schema, action, [*map(list, zip(*parts, strict=True))], experiment.data
    )
    if not all(effect.is_measured for effect in (proposed.nodes[0].found, proposed.nodes[0].checked)):
        return unsplit(Stop.SMALL)
    return Grown(_confirmed(proposed), proposed)


def uplift_tree(
    data: Dataset,
    *,
    action: str,
    control: Any,
    event: Any = None,
    treated: Any = None,
    goal: Goal = "raise",
    max_leaves: int = MAX_LEAVES,
) -> UpliftTree:
    """Grow a tree that shows whom an action helps and whom it harms, from rows that got it at random.

    Some of the rows find the splits, and a split is kept only if the others confirm it. So where the action
    does the same for all, the tree has one leaf 19 times in 20. Each leaf's figures come from all its rows.

    Parameters
    ----------
    data : Dataset
        The experiment's rows. The target may be classes or an amount. Leave out any attribute that was
        recorded after the action.
    action : str
        The column that says which rows got the action.
    control : label or list of labels
        Its value in the rows that did not.
    event : label, default=None
        The class whose chance the action changes. None takes an obvious yes, or else the rarest class.
    treated : label or list of labels, default=None
        Its value in the rows that got the action, which must be given if it has several others. Rows with
        any further value, or a blank, are left out.
    goal : {'raise', 'lower'}, default='raise'
        What the action is meant to do to the outcome. With 'lower', as for churn, the tree predicts how far
        the outcome falls. So a higher prediction always means that the action helps more.
    max_leaves : int, default=8
        The most leaves that the tree may have.

    Returns
    -------
    UpliftTree
        The model. `predict` gives the extra chance, or amount, that the action brings to each row. `effect`
        is that on all the rows, and `rules()` has each leaf's treated and control rates.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/coupons.csv.gz"), "ordered")
    >>> tree = ig.uplift_tree(data, action="coupon", control="No", event="Yes")
    >>> round(tree.effect.extra, 3), tree.steps[0].attribute
    (0.014, 'plan')
    """
    require_choice("goal", goal, get_args(Goal))
    require_whole("max_leaves", max_leaves, 1)
    return grow_uplift(Experiment.of(data, action, control, treated, event), goal, int(max_leaves)).tree
