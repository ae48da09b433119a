"""Rankings, rules, rounds and weights as tables to show and download."""

import numpy as np
import pandas as pd

from infogain.data.conditions import conjunction
from infogain.data.dataset import Dataset
from infogain.evaluation.scores import Scores
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.model import Cells
from infogain.models.trees.tree import Tree
from infogain.splits import ALL
from infogain.wording import unused_name


def rules_table(tree: Tree, held: Dataset | None = None) -> pd.DataFrame:
    """A rule per leaf. Lift is a rule's accuracy over its class's share of all the training rows."""
    data, leaves = tree.data, tree.leaves()
    ids, classes = [leaf.id for leaf in leaves], [leaf.majority for leaf in leaves]
    rows = np.array([leaf.n_rows for leaf in leaves])
    accuracy = np.array([leaf.counts[leaf.majority] for leaf in leaves]) / rows
    table = pd.DataFrame(
        {
            "If": [conjunction(leaf.conditions(), 1000) or "always" for leaf in leaves],
            "Then": [data.class_names[label] for label in classes],
            "Rows": rows,
            "Coverage": rows / len(data),
            "Accuracy": accuracy,
            "Lift": accuracy * len(data) / data.class_counts[classes],
        }
    )
    if held:
        reached = held.tally(tree.apply(Cells.of(held)), len(tree.nodes), ALL)
        table["Held-out accuracy"] = pd.Series(reached[ids, classes]) / reached[ids].sum(axis=1)
    return table.assign(**{"Stopped because": [tree.stops[id_].value for id_ in ids]})


def rounds_table(model: Ensemble, curves: dict[str, np.ndarray]) -> pd.DataFrame:
    """`curves` hold the ensemble's accuracy after 0, 1, 2 … rounds."""
    rounds = model.rounds
    table = pd.DataFrame(
        {
            "Round": np.arange(len(rounds)) + 1,
            "Attribute": [round_.attribute for round_ in rounds],
            "Weighted gain": [sum(step.gain for step in round_.learner.steps[:1]) for round_ in rounds],
            "Error": [round_.error for round_ in rounds],
            "Alpha": [round_.alpha for round_ in rounds],
            "Z": [round_.z for round_ in rounds],
        }
    )
    return table.assign(
        **{f"Ensemble error, {part.lower()}": 1 - curve[1:] for part, curve in curves.items()}
    )


def with_columns(frame: pd.DataFrame, added: dict[str, object], first: bool = False) -> pd.DataFrame:
    """The user's rows with columns of ours, named so that none of theirs is overwritten."""
    columns: dict[str, object] = {}
    for name, values in added.items():
        columns[unused_name(name, [*frame.columns, *columns])] = values
    ours = pd.DataFrame(columns, frame.index)
    return pd.concat([ours, frame] if first else [frame, ours], axis=1)


def weights_table(model: Ensemble, number: int, rows: np.ndarray | slice = ALL) -> pd.DataFrame:
    """Training rows with their weights before and after round `number`."""
    added: dict[str, object] = {
        "Weight before": model.weights(number - 1)[rows],
        "Missed": model.rounds[number - 1].misses()[rows],
        "Weight after": model.weights(number)[rows],
    }
    return with_columns(model.data.frame(rows), added, first=True)


def scores_table(models: dict[str, Scores]) -> pd.DataFrame:
    """A row for each model, and one for the majority baseline."""
    rows = [
        (name, scores.accuracy, scores.balanced_accuracy, scores.mean_auc) for name, scores in models.items()
    ]
    first = next(iter(models.values()))
    classes = np.count_nonzero(first.confusion.sum(axis=1))
    rows.append(
        ("Majority baseline", first.baseline, bool(first.baseline) / classes, 0.5 if classes > 1 else np.nan)
    )
    return pd.DataFrame(rows, columns=["Model", "Accuracy", "Balanced accuracy", "AUC"])
