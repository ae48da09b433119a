"""A tree's rules as a table to show and download, and the rows at one of its nodes."""

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.evaluation.outputs import Output
from infogain.evaluation.stages import tables_by_stage
from infogain.explain.engines import MOST_LISTED
from infogain.explain.rounding import UNKNOWN, amounts
from infogain.information.measures import lift
from infogain.models.trees.nodes import Node
from infogain.models.trees.steering import Edit, steer
from infogain.models.trees.tree import Tree

FOR_NEW_ROWS = "no training row had such a value here"
_LABELS_NAMED = 12


def rules_table(tree: Tree, held: Dataset | None = None, interest: int | None = None) -> pd.DataFrame:
    """A row for each rule: every leaf's, and those for blanks and values that a split never met.

    With `interest`, a rule has that class's rate, or the mean. Without, it has the class that it says, and
    its accuracy. Lift is that figure over the same one among all the training rows.
    """
    schema, rules, objective = tree.schema, tree.all_rules(), tree.schema.objective()
    nodes, each = [rule.node for rule in rules], np.arange(len(rules))
    spoken_of = np.array([node.majority if interest is None else interest for node in nodes])
    rows = np.array([0 if node.id in tree.step_at else node.n_rows for node in nodes])
    levels = objective.estimates(np.array([node.totals for node in nodes]))[each, spoken_of]
    name = "Accuracy" if interest is None else "Mean" if schema.is_numeric else "Rate"
    table: dict[str, object] = {"Rule": each + 1, "If": [rule.text() for rule in rules]}
    if interest is None:
        table["Then"] = [schema.class_names[node.majority] for node in nodes]
    table |= {"Rows": rows, "Coverage": rows / rows.sum(), name: levels}
    if levels.min() >= 0:
        table["Lift"] = lift(levels, objective.estimates(tree.totals)[spoken_of])
    if held:
        ((_, by_node),) = tables_by_stage(held, tree, [len(tree.steps)])
        reached = by_node[[node.id for node in nodes]]
        if not held.schema.weight:  # Otherwise the sums are of weights.
            table["Held-out rows"] = np.rint(objective.sizes(reached)).astype(int)
        found = objective.estimates(reached)[each, spoken_of]
        table[f"Held-out {name.lower()}"] = np.where(objective.sizes(reached) > 0, found, np.nan)
    reasons = [FOR_NEW_ROWS if node.id in tree.step_at else tree.stops[node.id].value for node in nodes]
    return pd.DataFrame(table | {"Stopped because": reasons})


def rules_to_read(tree: Tree, rules: pd.DataFrame, is_brief: bool = False) -> pd.DataFrame:
    """Some rows of a `rules_table` as texts for a page. A brief one leaves out the details of growth."""
    each, data = tree.all_rules(), tree.data if tree.history else None
    shown = rules.drop(columns=["Coverage", "Stopped because"] if is_brief else []).astype(object)
    shown["If"] = [each[number - 1].plain(_LABELS_NAMED, data) for number in rules["Rule"]]
    for name in shown.columns.intersection(
        ["Coverage", "Accuracy", "Rate", "Held-out accuracy", "Held-out rate"]
    ):
        shown[name] = [UNKNOWN if np.isnan(share) else f"{share:z.1%}" for share in rules[name]]
    means = shown.columns.intersection(["Mean", "Held-out mean"])
    texts = amounts(rules[means].to_numpy(float).ravel(), tree.schema.outcome)
    for place, name in enumerate(means):
        shown[name] = texts[place :: len(means)]
    if "Lift" in shown:
        shown["Lift"] = [UNKNOWN if np.isnan(times) else f"{times:.2f}×" for times in rules["Lift"]]
    return shown


def node_rows(tree: Tree, node: Node, data: Dataset) -> pd.DataFrame:
    """The rows of the whole table that reach a node, up to `MOST_LISTED`. An engine selects them."""
    cut = steer(tree, Edit("leaf", node.path))
    leaf = next(leaf for leaf in cut.leaves() if leaf.path == node.path)
    return data.backend.top_rows(Output(cut, 0), -np.inf, (Output(cut), leaf.id), MOST_LISTED).frame
