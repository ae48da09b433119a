"""A tree or an AdaBoost model as a record, and back."""

import math
from itertools import pairwise

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.boosting.rounds import Round
from infogain.models.saved import records
from infogain.models.saved.records import require
from infogain.models.saved.tables import Places, copied, require_edges, vectors_of
from infogain.models.trees.history import Step
from infogain.models.trees.nodes import Node, Stop
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree
from infogain.options import options_of
from infogain.splits import Candidate, Split
from infogain.wording import quoted

MAX_DEPTH = 1_000
STOPS = {
    "pure": Stop.PURE,
    "one value": Stop.LEVEL,
    "alike": Stop.ALIKE,
    "small": Stop.SMALL,
    "depth": Stop.DEPTH,
    "leaves": Stop.LEAVES,
    "gain": Stop.GAIN,
    "chance": Stop.CHANCE,
    "by hand": Stop.BY_HAND,
    "untouched": Stop.UNTOUCHED,
    "pruned": Stop.PRUNED,
    "waiting": Stop.WAITING,
    "unconfirmed": Stop.UNCONFIRMED,
}
_STOP_NAMES = {stop: name for name, stop in STOPS.items()}


def tree_record(tree: Tree) -> records.TreeRecord:
    growth = {o.name: o.plain(getattr(tree.settings, o.name)) for o in options_of(TreeSettings)}
    nodes = tuple(_node_record(node, tree.stops.get(node.id)) for node in tree.nodes)
    return records.TreeRecord(records.GrowthRecord(**growth), tuple(map(_split_record, tree.steps)), nodes)


def _node_record(node: Node, stop: Stop | None) -> records.NodeRecord:
    counts, totals, weights = (tuple(sums.tolist()) for sums in (node.counts, node.totals, node.weights))
    return records.NodeRecord(
        counts,
        tuple(node.estimate.tolist()),
        node.majority,
        totals if totals != counts else None,
        weights if weights != totals else None,
        _STOP_NAMES[stop] if stop else None,
    )


def _bound_record(bound: float) -> records.Bound:
    if math.isfinite(bound):
        return float(bound)
    return "inf" if bound > 0 else "-inf"


def _split_record(step: Step) -> records.SplitRecord:
    branches = tuple(
        records.BranchRecord(
            id_, tuple(map(int, c.codes)), _bound_record(c.low), _bound_record(c.high), bool(c.blank)
        )
        for id_, c in zip(step.children, step.split.conditions, strict=True)
    )
    is_whole = _conditions(branches, step.split.field) == step.split.conditions
    require(is_whole, f"the format cannot hold a split on {quoted(step.attribute)}")
    return records.SplitRecord(
        step.node.id, step.attribute, float(step.gain), branches, step.by_hand, step.forced
    )


def adaboost_record(model: Ensemble) -> records.AdaBoostRecord:
    rounds = tuple(
        records.RoundRecord(float(r.alpha), float(r.error), float(r.z), tree_record(r.learner))
        for r in model.rounds
    )
    totals, start = tuple(model.totals.tolist()), tuple(model.start.tolist())
    return records.AdaBoostRecord(totals, start, model.ending, model.stop_reason, rounds)


def adaboost_of(record: records.AdaBoostRecord, schema: Schema, places: Places) -> Ensemble:
    require(not schema.is_numeric, "AdaBoost needs classes, and its target is a number")
    records.require_size(sum(len(round_.learner.nodes) for round_ in record.rounds), "nodes")
    totals, start = (vectors_of([sums], schema)[0] for sums in (record.totals, record.start))
    rounds = tuple(Round(tree_of(r.learner, schema, places), r.error, r.alpha, r.z) for r in record.rounds)
    return Ensemble(schema, rounds, totals, start, record.ending, record.stop_reason)


def tree_of(record: records.TreeRecord, schema: Schema, places: Places) -> Tree:
    records.require_size(len(record.nodes), "nodes")
    _require_shape(record)
    settings, saved = TreeSettings(**copied(record.growth, records.GrowthRecord)), record.nodes
    counts = vectors_of([node.counts for node in saved], schema)
    totals = vectors_of([node.totals or node.counts for node in saved], schema)
    weights = vectors_of([node.weights or node.totals or node.counts for node in saved], schema).astype(float)
    objective, estimates = schema.objective(settings.criterion), _estimates(saved, schema)
    sizes = objective.sizes(counts).tolist()
    require(max(sizes) < 2**63, "a node has more rows than can be counted")

    def node(id_: int, parent: Node | None = None, via: Split | None = None, branch: int = 0) -> Node:
        sums, depth = (counts[id_], weights[id_], totals[id_]), parent.depth + 1 if parent else 0
        require(depth <= MAX_DEPTH, f"its tree is more than {MAX_DEPTH:,} levels deep, which is the limit")
        return Node(id_, int(sizes[id_]), *sums, estimates[id_], saved[id_].says, depth, parent, via, branch)

    nodes, steps = [node(0)], []
    for made in record.splits:
        index, parent = places[made.attribute], nodes[made.node]
        split = Split(index, _conditions(made.branches, schema.fields[index]))
        ids = range(len(nodes), len(nodes) + split.n_branches)
        nodes.extend(node(id_, parent, split, branch) for branch, id_ in enumerate(ids))
        own = slice(ids.start, ids.stop)
        winner = Candidate(
            split, objective.measure, counts[own], weights[own], totals[own], made.gain, made.gain
        )
        steps.append(Step(parent, winner, ids, forced=made.forced, by_hand=made.by_hand))
    stops = {id_: STOPS[node.stop] for id_, node in enumerate(saved) if node.stop}
    return Tree(schema, settings, tuple(nodes), tuple(steps), stops)


def _require_shape(record: records.TreeRecord) -> None:
    """Require nodes numbered as the splits make them, which rules out cycles and shared or stray nodes."""
    made, inner = 1, set()
    for split in record.splits:
        require(split.node < made, f"node {split.node} is split before any branch leads to it")
        require(split.node not in inner, f"node {split.node} is split twice")
        require(len(split.branches) > 1, f"the split of node {split.node} has fewer than two branches")
        require(split.gain >= 0, f"the split of node {split.node} has a negative gain")
        inner.add(split.node)
        for branch in split.branches:
            require(branch.node >= made, f"node {split.node} leads back to node {branch.node}")
            require(branch.node == made, f"no branch leads to node {made}")
            made += 1
    require(made <= len(record.nodes), "a node is missing")
    require(made == len(record.nodes), f"no branch leads to node {made}")
    for id_, node in enumerate(record.nodes):
        if id_ in inner:
            require(node.stop is None, f"node {id_} is both split and a leaf")
        else:
            require(node.stop in STOPS, f"node {id_} has neither a split nor a known reason to stop")


def _estimates(nodes: tuple[records.NodeRecord, ...], schema: Schema) -> np.ndarray:
    width = len(schema.classes) or 1
    require(all(len(n.estimate) == width and n.says < width for n in nodes), "a node does not fit its target")
    estimates = np.array([node.estimate for node in nodes])
    are_shares = (estimates >= 0).all() and np.abs(estimates.sum(axis=1) - 1).max() < 1e-6
    require(schema.is_numeric or are_shares, "a node’s probabilities do not sum to 1")
    return estimates


def _conditions(branches: tuple[records.BranchRecord, ...], field: Field) -> tuple[Condition, ...]:
    conditions = tuple(Condition(field, b.blank, b.labels, float(b.above), float(b.up_to)) for b in branches)
    codes, about = [code for c in conditions for code in c.codes], f"a split on {quoted(field.name)}"
    require(all(code < len(field.levels) for code in codes), f"{about} names a label that it lacks")
    if field.kind == "category":
        are_apart = len(set(codes)) == len(codes)
        require(all((b.above, b.up_to) == ("-inf", "inf") for b in branches), f"{about} has a threshold")
    else:
        are_apart = len(conditions) == 2 and all(a.high == b.low for a, b in pairwise(conditions))
        are_apart &= (conditions[0].low, conditions[-1].high) == (-math.inf, math.inf)
        require_edges([conditions[0].high], field)
    require(are_apart and sum(c.blank for c in conditions) < 2, f"{about} does not part its rows")
    require(all(c.blank or not c.only_blank for c in conditions), f"{about} has an empty branch")
    return conditions
