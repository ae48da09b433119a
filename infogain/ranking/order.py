"""Rank attributes by what they tell about the target, beyond what luck would."""

from typing import get_args

import pandas as pd

from infogain.data.dataset import Dataset, require_dataset
from infogain.errors import require_choice
from infogain.information import measures
from infogain.progress import Progress
from infogain.ranking.flags import find_flags
from infogain.ranking.grouping import Numeric, group

_MEASURES = ["gain", "share", "gain_ratio", "gini_gain", "chance", "adjusted_gain"]


def rank(data: Dataset, numeric: Numeric = "intervals", *, progress: Progress | None = None) -> pd.DataFrame:
    """A row per attribute, ordered by `adjusted_gain`: its `gain` less the `chance` part.

    Numbers are cut into "intervals" by the MDL rule, or at their best single "threshold". `warnings` holds
    a tuple of flags, and `reasons` a sentence for each.
    """
    require_dataset(data)
    require_choice("numeric", numeric, get_args(Numeric))
    groupings = []
    for index in range(len(data.columns)):
        groupings.append(group(data, index, numeric))
        if progress:
            progress(len(groupings) / len(data.columns))
    entropy = measures.entropy(data.class_counts)
    rows = []
    for grouping, flags in zip(groupings, find_flags(data, groupings), strict=True):
        table, gain = grouping.table, measures.gain(grouping.table, "entropy")
        adjusted = gain - grouping.chance
        rows.append(
            (
                grouping.column.name,
                grouping.column.kind,
                len(table),
                gain,
                gain / entropy if entropy else 0.0,
                measures.gain_ratio(table),
                measures.gain(table, "gini"),
                grouping.chance,
                adjusted if abs(adjusted) > measures.TIE else 0.0,
                tuple(flags),
                tuple(flags.values()),
            )
        )
    ranking = pd.DataFrame(rows, columns=["attribute", "type", "groups", *_MEASURES, "warnings", "reasons"])
    return ordered_by(ranking.astype(dict.fromkeys(_MEASURES, float)), "adjusted_gain")


def ordered_by(ranking: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Best first; those that tie keep their order."""
    return ranking.sort_values(
        measure, ascending=False, kind="stable", key=lambda s: s.round(11), ignore_index=True
    )


def trusted(ranking: pd.DataFrame) -> pd.DataFrame:
    """The attributes that carry no warning and gain something."""
    return ranking[(ranking["warnings"].map(len) == 0) & (ranking["gain"] > 0)]
