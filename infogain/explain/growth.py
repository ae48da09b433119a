"""A tree's nodes and steps in plain sentences.

`interest` is the index of the estimate that they speak of: a class's rate, or the mean of an amount. With
None they speak of the class that a node says, as a textbook does.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from infogain.analysis.results import ModelResult
from infogain.analysis.words import Words
from infogain.data.schema import Schema
from infogain.evaluation.scores import Scores
from infogain.explain import performance
from infogain.explain.drivers import lift_text
from infogain.explain.findings import SCORE_NAMES
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import amount, level, percent
from infogain.explain.survey import spoken
from infogain.information import measures
from infogain.models.trees.history import Step
from infogain.models.trees.nodes import Node, Stop
from infogain.models.trees.tree import Tree
from infogain.wording import counted, listed, quoted, shortened

_LEANS = "To be cautious, a small leaf leans towards the larger group that it came from."


def place(node: Node, tree: Tree, limit: int = 4) -> str:
    """Where a node is: "at the root", or "where" and its conditions."""
    return f"where {phrases_of(tree).rule(node.conditions(), limit)}" if node.parent else "at the root"


def branch(node: Node, tree: Tree, limit: int = 3, width: int = 60) -> str:
    """The condition on the branch into a node. Empty for the root."""
    return phrases_of(tree, width).text(node.via.condition(node.branch), limit) if node.via else ""


def node_rows(node: Node, tree: Tree, words: Words | None = None) -> str:
    """A node's rows in words, such as "the 5 rows where…". A deep node is named by its last branch."""
    where = place(node, tree, 2)
    if len(where) > 70:
        where = f"on the branch “{branch(node, tree, 2, 24)}”"
    return f"the {(words or Words()).count(node.n_rows)} {where}"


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
    return amount(score) if schema.is_numeric else f"{score:z.3f}"


def step_story(step: Step, tree: Tree, interest: int | None = None, words: Words | None = None) -> str:
    """One step in a sentence: the attribute, the rows that it splits, and its gain.

    In the user's own `words`, it leaves the gain out.
    """
    winner, into = step.winner, ""
    if interest is not None:
        levels = Levels(tree, interest)
        children = tree.children(step.node)
        low, *_, high = sorted(children, key=lambda child: levels.values[child.id])
        span = f"{levels.text(low)} to {levels.text(high)}"
        if len(children) == 2:  # In the picture's order, or each would be read as the other's.
            span = " and ".join(map(levels.text, children))
        subject = f"that {words.outcome}" if words else levels.subject
        into = f" into means of {span}" if tree.schema.is_numeric else f" into {span} {subject}"
    score = f"{SCORE_NAMES[winner.criterion]} {score_text(winner.score + winner.allowance, tree.schema)}"
    by_hand = ", by hand" if step.by_hand else ""
    said = f"{shortened(step.attribute, 60)} splits {node_rows(step.node, tree, words)}{into}{by_hand}"
    return f"{said}." if words else f"{said}: {score}."


def step_caption(tree: Tree, number: int, interest: int | None = None, words: Words | None = None) -> str:
    told = (
        step_story(tree.steps[number - 1], tree, interest, words) if number else "every row is at the root."
    )
    return f"Step {number} of {len(tree.steps)}: {told}"


def first_question(tree: Tree, interest: int | None, words: Words) -> str:
    """What a finished tree asks first, and how far apart the answers are."""
    if not tree.steps:
        return f"It treats all {words.plural} alike."
    asks = f"It first asks about {spoken(tree.steps[0].attribute, tree.schema, 60)}"
    if interest is None:
        return f"{asks}."
    levels = Levels(tree, interest)
    low, *_, high = sorted(tree.children(tree.nodes[0]), key=lambda child: levels.values[child.id])
    found = f"{levels.text(high)} {words.outcome}"
    if tree.schema.is_numeric:
        found = f"{words.outcome} averages {levels.text(high)}"
    rest = "for the rest" if len(tree.steps[0].children) == 2 else place(low, tree, 2)
    return f"{asks}: {place(high, tree, 2)}, {found}, against {levels.text(low)} {rest}."


def contents(node: Node, tree: Tree) -> str:
    """What a node's training rows hold: their classes, or their mean and spread."""
    schema = tree.schema
    if not schema.is_numeric:
        held = [f"{count:,} {quoted(schema.classes[k])}" for k, count in enumerate(node.counts) if count]
        return listed(held, 6)
    spread = float(np.sqrt(schema.objective().impurity(node.totals)))
    mean = level(schema.objective().estimates(node.totals)[0], schema, spread)
    return f"a mean of {mean}, with a standard deviation of {amount(spread, schema.outcome)}"


def _is_outvoted(node: Node) -> bool:
    return bool(node.shares[node.majority] < node.shares.max() - measures.TIE)


def class_choice(node: Node, tree: Tree) -> str:
    """The class that a node predicts, and the rows behind it."""
    label, share = quoted(tree.schema.classes[node.majority]), node.shares[node.majority]
    rows = f"{node.counts[node.majority]:,} of {counted(node.n_rows, 'row')}"
    if tree.is_weighted:
        rows += f", holding {share:.0%} of the weight"
    if _is_outvoted(node):
        return f"It says {label}, though that is not its commonest class ({rows}). {_LEANS}"
    if tree.settings.cautious:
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


def about_rules(tree: Tree, interest: int | None, words: Words | None, is_checked: bool) -> str:
    """How to read the table of rules. It `is_checked` if it has figures from held-out rows."""
    said = ["Every row meets exactly one rule."]
    if words and interest is not None:
        said = ["Every row meets exactly one rule, and those that the tree ranks highest come first."]
        by_score = sorted(tree.leaves(), key=lambda leaf: leaf.estimate[interest])
        own = [tree.schema.objective().estimates(leaf.counts)[interest] for leaf in by_score]
        if any(later < earlier - 1e-9 for earlier, later in pairwise(own)):
            said.append("A rule with few rows is ranked nearer to the larger group that it was split from.")
    if interest is not None and not tree.schema.is_numeric:
        which = f"that {words.outcome}" if words else f"that are {Levels(tree, interest).subject}"
        said.append(f"A rule’s rate is the share of its training rows {which}.")
    said.append("Lift is how many times the average that is." if interest is not None else "")
    if is_checked:
        said.append("The tree never saw the held-out rows, so they show whether a rule holds.")
    if interest is None and any(map(_is_outvoted, tree.leaves())):
        said.append(f"A rule may name a class that is not its commonest. {_LEANS}")
    return " ".join(filter(None, said))


def finds_nothing(tree: Tree) -> bool:
    """Whether a cautious tree made no split at all, as none was clearly better than luck."""
    return not tree.steps and tree.stops[0] is Stop.CHANCE


def answer(
    result: ModelResult[Tree], is_ahead: bool = False, pair: Sequence[str] = (), plain: bool = False
) -> str:
    """The headline for a tree. It `is_ahead` of a picture that shows an earlier step.

    `pair` names two attributes that tell something only together.
    """
    tree = result.model
    if finds_nothing(tree):
        target = quoted(tree.schema.target)
        if pair:
            both = listed([quoted(name) for name in pair])
            return f"{both} predict {target} together, but neither does alone, so the tree has 1 leaf."
        return f"The tree has 1 leaf: there is no clear sign in these rows that a column predicts {target}."
    if is_ahead and plain:  # As short as the usual subject, or the player would move down a line.
        return performance.worth("The finished tree", result)
    leaves = counted(tree.n_leaves, "leaf", "leaves")
    return performance.worth(f"{'The finished' if is_ahead else 'A'} tree of {leaves}", result)


def missed_pair(pair: Sequence[str]) -> str:
    """What to do about two attributes that tell something only together."""
    first, second = map(quoted, pair)
    return (
        f"A tree asks one question at a time, so it can miss what {first} and {second} tell together. "
        f"Boosting looks for such pairs. You can also force a split on one of them in the Node tab."
    )


def footnote(result: ModelResult, is_ahead: bool = False, plain: bool = False) -> str:
    """Which rows the picture and the headline count. For a lesson told in rates, the accuracy too."""
    if plain or result.interest is None or result.scores.is_numeric:
        return performance.basis(result)
    accuracy = performance.performance("The finished tree" if is_ahead else "It", result)
    return f"{performance.basis(result)} {accuracy}"


def against_automatic(automatic: ModelResult[Tree], own: Scores) -> str:
    """How the automatic tree does beside one changed by hand, whose scores on the same rows are `own`."""
    tree, scores = automatic.model, automatic.scores
    has = f"The automatic tree has {counted(tree.n_leaves, 'leaf', 'leaves')}"
    if few := performance.too_few(automatic):
        return f"{has}. {few}"
    if scores.is_numeric:
        its, yours = (amount(each.mae, tree.schema.outcome) for each in (scores, own))
        does = f"is off by {its}"
    elif automatic.interest is None or math.isnan(scores.mean_auc):
        does, yours = f"gets {scores.accuracy:.1%}", f"{own.accuracy:.1%}"
    else:
        does, yours = f"an AUC of {scores.ranked.auc:.3f}", f"{own.ranked.auc:.3f}"
    said = f"{has} and {does}, against {yours} for yours, on the {performance.judged_rows(automatic)}."
    is_close = (
        does.startswith("an AUC") and 0 < abs(scores.ranked.auc - own.ranked.auc) < own.ranked.auc_error
    )
    return f"{said} That gap is smaller than the AUC’s margin of error." if is_close else said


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
