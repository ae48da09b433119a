"""A tree's nodes and steps in plain sentences.

`interest` is the index of the estimate that they speak of: a class's rate, or the mean of an amount. With
None they speak of the class that a node says, as a textbook does.
"""

import numpy as np

from infogain.analysis.results import ModelResult
from infogain.data.conditions import conjunction
from infogain.data.schema import Schema
from infogain.explain import performance
from infogain.explain.drivers import lift_text
from infogain.explain.findings import SCORE_NAMES
from infogain.explain.rounding import amount, level, percent
from infogain.information import measures
from infogain.models.trees.history import Step
from infogain.models.trees.nodes import Node, Stop
from infogain.models.trees.tree import Tree
from infogain.wording import counted, listed, quoted, shortened


def place(node: Node, limit: int = 4) -> str:
    """Where a node is: "at the root", or "where" and its conditions."""
    return f"where {conjunction(node.conditions(), limit)}" if node.parent else "at the root"


def node_rows(node: Node) -> str:
    """A node's rows in words, such as "the 5 rows where…". A deep node is named by its last branch."""
    where = place(node, 2)
    if len(where) > 70 and node.via:
        where = f"on the branch {quoted(node.via.condition(node.branch).text(2))}"
    return f"the {counted(node.n_rows, 'row')} {where}"


class Levels:
    """Each node's rate of one class, or its mean, as its own rows have it: nothing is shrunk."""

    def __init__(self, tree: Tree, interest: int) -> None:
        self.schema, self.interest = tree.schema, interest
        totals = np.array([node.totals for node in tree.nodes])
        self.values = self.schema.objective().estimates(totals)[:, interest]
        self.average, self.scale = float(self.values[0]), float(np.ptp(self.values))

    @property
    def subject(self) -> str:
        schema = self.schema
        return f"mean {quoted(schema.target)}" if schema.is_numeric else quoted(schema.classes[self.interest])

    def text(self, node: Node) -> str:
        return self.worded(float(self.values[node.id]))

    def worded(self, value: float) -> str:
        return level(value, self.schema, self.scale)

    def lift(self, node: Node) -> str:
        """Empty where a ratio to the average would mean nothing, as among amounts below zero."""
        if self.values.min() < 0 or self.average <= 0 or self.scale < 0.05 * self.average:
            return ""
        return lift_text(float(measures.lift(self.values[node.id], self.average)))

    def sentence(self, node: Node) -> str:
        said = f"Its {self.subject} is {self.text(node)}"
        if not self.schema.is_numeric:
            said = f"{self.text(node)} of it is {self.subject}"
        lift = self.lift(node) if node.parent else ""
        return f"{said}, {lift} times the average." if lift else f"{said}."


def score_text(score: float, schema: Schema) -> str:
    return amount(score) if schema.is_numeric else f"{score:.3f}"


def step_story(step: Step, tree: Tree, interest: int | None = None) -> str:
    """One step in a sentence: the attribute, the rows that it splits, and its gain."""
    winner, into = step.winner, ""
    if interest is not None:
        levels = Levels(tree, interest)
        children = tree.children(step.node)
        low, *_, high = sorted(children, key=lambda child: levels.values[child.id])
        span = f"{levels.text(low)} to {levels.text(high)}"
        if len(children) == 2:  # In the picture's order, or each would be read as the other's.
            span = " and ".join(map(levels.text, children))
        into = f" into means of {span}" if tree.schema.is_numeric else f" into {span} {levels.subject}"
    score = f"{SCORE_NAMES[winner.criterion]} {score_text(winner.score + winner.allowance, tree.schema)}"
    by_hand = ", by hand" if step.by_hand else ""
    return f"{shortened(step.attribute, 60)} splits {node_rows(step.node)}{into}{by_hand}: {score}."


def step_caption(tree: Tree, number: int, interest: int | None = None) -> str:
    told = step_story(tree.steps[number - 1], tree, interest) if number else "every row is at the root."
    return f"Step {number} of {len(tree.steps)}: {told}"


def contents(node: Node, tree: Tree) -> str:
    """What a node's training rows hold: their classes, or their mean and spread."""
    schema = tree.schema
    if not schema.is_numeric:
        held = [f"{count:,} {quoted(schema.classes[k])}" for k, count in enumerate(node.counts) if count]
        return listed(held, 6)
    spread = float(np.sqrt(schema.objective().impurity(node.totals)))
    mean = level(schema.objective().estimates(node.totals)[0], schema, spread)
    return f"a mean of {mean}, with a standard deviation of {amount(spread, schema.outcome)}"


def class_choice(node: Node, tree: Tree) -> str:
    """The class that a node predicts, and the rows behind it."""
    label, share = quoted(tree.schema.classes[node.majority]), node.shares[node.majority]
    rows = f"{node.counts[node.majority]:,} of {counted(node.n_rows, 'row')}"
    if tree.is_weighted:
        rows += f", holding {share:.0%} of the weight"
    if share < node.shares.max() - measures.TIE or tree.settings.cautious:
        return f"It says {label} ({rows}), at a probability of {percent(node.estimate[node.majority])}."
    if np.count_nonzero(node.shares >= share - measures.TIE) > 1:
        return f"It says {label} ({rows}): a tie, which goes to the first class in order."
    return f"It says {label} ({rows})."


def verdict(node: Node, tree: Tree, interest: int | None = None) -> str:
    """What a node predicts for a row that stops there."""
    if interest is None:
        return class_choice(node, tree)
    levels = Levels(tree, interest)
    predicted = levels.worded(float(node.estimate[interest]))
    if predicted == levels.text(node):
        return levels.sentence(node)
    return f"{levels.sentence(node)} To be cautious it predicts {predicted}, nearer to its parent."


def leaf_story(node: Node, tree: Tree, interest: int | None = None) -> str:
    return f"It is a leaf because {tree.stops[node.id].value}. {verdict(node, tree, interest)}"


def answer(result: ModelResult[Tree], is_ahead: bool = False) -> str:
    """The headline for a tree. It `is_ahead` of a picture that shows an earlier step."""
    tree = result.model
    if set(tree.stops.values()) == {Stop.CHANCE} and not tree.steps:
        target = quoted(tree.schema.target)
        return f"No split beats chance, so the tree has 1 leaf: nothing here helps to predict {target}."
    leaves = counted(tree.n_leaves, "leaf", "leaves")
    return performance.worth(f"{'The finished' if is_ahead else 'A'} tree of {leaves}", result)


def footnote(result: ModelResult, is_ahead: bool = False) -> str:
    """Which rows the picture counts and, where the headline speaks in rates, the plain accuracy."""
    if result.interest is None or result.scores.is_numeric:
        return performance.held_out(result.rows)
    accuracy = performance.performance("The finished tree" if is_ahead else "It", result)
    return f"{performance.held_out(result.rows)} {accuracy}"


def ahead(subject: str, tree: Tree, step: int) -> str:
    """A note that `subject` is of the finished tree, where the picture shows an earlier step."""
    last = len(tree.steps)
    return f"{subject} the finished tree. The picture shows step {step:,} of {last:,}." if step < last else ""


def node_ahead(node: Node, tree: Tree, step: int) -> str:
    """The same note for a node, with what has yet to happen to it."""
    note, numbers = ahead("This is the node in", tree, step), {s.node: n for n, s in enumerate(tree.steps, 1)}
    if node.parent and numbers[node.parent] > step:
        return f"{note} The node appears at step {numbers[node.parent]:,}."
    return f"{note} The node is split at step {numbers[node]:,}." if numbers.get(node, 0) > step else note


def pruning(tree: Tree, unpruned: Tree) -> str:
    """What pruning took from the `unpruned` tree."""
    kept, steps = len(tree.steps), counted(len(unpruned.steps), "step")
    by_hand = " Changes by hand always stay." if tree.pruned(0).steps else ""
    if kept == len(unpruned.steps):
        return f"Cross-validation finds nothing to prune, so the tree keeps its {steps}.{by_hand}"
    return f"Pruning keeps {kept:,} of the {steps}.{by_hand}"
