"""AdaBoost's rounds and weights as tables to show and download."""

import numpy as np
import pandas as pd

from infogain.explain.findings import SCORE_NAMES
from infogain.information.measures import Criterion
from infogain.models.boosting.ensemble import Ensemble
from infogain.splits import ALL
from infogain.wording import unused_name


def rounds_table(model: Ensemble, curves: dict[str, np.ndarray], criterion: Criterion) -> pd.DataFrame:
    """A row for each round of AdaBoost. `curves` hold the ensemble's accuracy after 0, 1, 2 … rounds."""
    rounds = model.rounds
    gains = [sum(step.gain for step in round_.learner.steps[:1]) for round_ in rounds]
    table = {
        "Round": np.arange(len(rounds)) + 1,
        "Attribute": [round_.attribute for round_ in rounds],
        f"Weighted {SCORE_NAMES[criterion]}": gains,
        "Error": [round_.error for round_ in rounds],
        "Alpha": [round_.alpha for round_ in rounds],
        "Z": [round_.z for round_ in rounds],
    }
    errors = {f"Ensemble error, {part.lower()}": 1 - curve[1:] for part, curve in curves.items()}
    return pd.DataFrame(table | errors)


def with_columns(frame: pd.DataFrame, added: dict[str, object], first: bool = False) -> pd.DataFrame:
    """The frame with the `added` columns, renamed where need be so that none of its own is overwritten."""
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
