"""The whole table by a model's score, under the names that the study and the downloads use."""

from typing import cast

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.evaluation.outputs import Output, rows_by_rule, rows_by_score
from infogain.models.model import Model
from infogain.models.trees.tree import Tree

counted_by_score, counted_by_rule = rows_by_score, rows_by_rule


def first_rows(
    data: Dataset, model: Model, index: int, most: int, cutoff: float = -np.inf, rule: int = 0
) -> tuple[pd.DataFrame, np.ndarray]:
    """The table's rows that reach `cutoff`, or meet a tree's `rule`, best first; and their scores."""
    node = (Output(model), cast(Tree, model).all_rules()[rule - 1].node.id) if rule else None
    return data.backend.top_rows(Output(model, index), cutoff, node, most)[:2]
