"""Results as plain sentences, for the pages and the report alike."""

import numpy as np

from infogain.data.conditions import conjunction
from infogain.data.dataset import Dataset
from infogain.information import measures
from infogain.models.trees.history import Step
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import counted, quoted, shortened

SCORE_NAMES = {
    "entropy": "gain",
    "gain_ratio": "gain ratio",
    "gini": "Gini gain",
    "error": "drop in error",
    "variance": "variance removed",
}


def one_class(data: Dataset) -> str:
    """Empty where there is something to predict."""
    if np.count_nonzero(data.class_counts) > 1:
        return ""
    only = quoted(data.classes[int(data.class_counts.argmax())])
    return f"The target {quoted(data.target)} has only one class, {only}, so there is nothing to predict."


def place(node: Node, limit: int = 4) -> str:
    return f"where {conjunction(node.conditions(), limit)}" if node.parent else "at the root"


def node_rows(node: Node) -> str:
    """A long way down is named by its last branch alone."""
    where = place(node, 2)
    if len(where) > 70 and node.via:
        where = f"on the branch {quoted(node.via.condition(node.branch).text(2))}"
    return f"the {counted(node.n_rows, 'row')} {where}"


def step_story(step: Step) -> str:
    score = f"{SCORE_NAMES[step.winner.criterion]} {step.winner.score:.3f}"
    return (
        f"{shortened(step.attribute, 60)} splits {node_rows(step.node)}{', by hand' * step.forced}: {score}."
    )


def class_choice(node: Node, tree: Tree) -> str:
    label, share = quoted(tree.data.classes[node.majority]), node.shares[node.majority]
    rows = f"{node.counts[node.majority]:,} of {counted(node.n_rows, 'row')}"
    weighted = f", holding {share:.0%} of the weight" * bool(tree.training.weights)
    tied = np.count_nonzero(node.shares >= share - measures.TIE) > 1
    return (
        f"It says {label} ({rows}{weighted}){': a tie, which goes to the first class in order' * int(tied)}."
    )


def leaf_story(node: Node, tree: Tree) -> str:
    return f"It is a leaf because {tree.stops[node.id].value}. {class_choice(node, tree)}"
