"""Rank attributes by what they tell about the target, beyond what luck would."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, get_args

import pandas as pd

from infogain.data.dataset import Dataset, require_dataset
from infogain.errors import require_choice
from infogain.information import measures
from infogain.progress import Progress, part_of_progress, require_progress
from infogain.ranking.allowing import allowing_for
from infogain.ranking.duplicates import find_duplicates
from infogain.ranking.flags import Examined, examined, flag_columns
from infogain.ranking.grouping import Grouping, Numeric
from infogain.ranking.strata import given_names
from infogain.ranking.target import target_summary

_MEASURES = ["gain", "share", "gain_ratio", "gini_gain", "chance", "adjusted_gain"]
_COLUMNS = ["attribute", "type", "groups", *_MEASURES, "warnings", "reasons", "p_value"]


class Ranked(NamedTuple):
    """The ranking, and the groups behind each attribute's place in it.

    `duplicates` gives, for each attribute that repeats an earlier one, that one.
    """

    frame: pd.DataFrame
    groupings: dict[str, Grouping]
    duplicates: dict[str, str]


def rank(
    data: Dataset,
    numeric: Numeric = "intervals",
    *,
    given: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Rank the attributes by how much each tells about the target, beyond what luck would.

    Parameters
    ----------
    data : Dataset
        The rows, their target and their attributes.
    numeric : {"intervals", "threshold"}, default "intervals"
        Whether numbers are cut into intervals by the MDL rule, or at their best single threshold.
    given : list of str, optional
        Attributes to allow for. Each of the others is then scored by what it adds to them: its `gain` is
        H(Y | given) − H(Y | it, given). For that, a number is cut into equal bands rather than intervals.
    progress : callable, optional
        Called with the share done, from 0 to 1.

    Returns
    -------
    DataFrame
        A row per attribute, ordered by `adjusted_gain`, which is `gain` less its `chance` part. Gains are
        bits, or for a numeric target the variance removed. `warnings` holds a tuple of flags, and `reasons`
        a sentence for each. `p_value` is how often any of so many useless columns would do as well.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
    >>> best = ig.rank(data).iloc[0]
    >>> print(best["attribute"], round(best["gain"], 3))
    checking_status 0.095
    >>> data = ig.Dataset.from_table(ig.read_table("data/berkeley.csv"), "Admit", count="Freq")
    >>> ig.rank(data, given=["Dept"])[["attribute", "gain"]].round(5)
      attribute     gain
    0    Gender  0.00346
    """
    require_dataset(data)
    require_choice("numeric", numeric, get_args(Numeric))
    require_progress(progress)
    if not (names := given_names(data, given)):
        return ranked(data, numeric, progress).frame
    alone = ranked(data, numeric, part_of_progress(progress, 0, 2))
    found = allowing_for(data, alone.frame, alone.groupings, names, numeric, part_of_progress(progress, 1, 2))
    return ordered_by(found.frame, "adjusted_gain")


def ranked(data: Dataset, numeric: Numeric = "intervals", progress: Progress | None = None) -> Ranked:
    summary, columns = target_summary(data), []
    for index in range(len(data.attributes)):
        columns.append(examined(data.backend.sums_by_value(index), summary, numeric))
        if progress:
            progress(len(columns) / len(data.attributes))
    varied = [index for index, column in enumerate(columns) if not column.useless]
    groupings = {column.grouping.field.name: column.grouping for column in columns}
    duplicates, names = find_duplicates(data, varied), data.attributes
    twins = {names[later]: names[earlier] for later, earlier in duplicates.items()}
    return Ranked(ranking_of(columns, duplicates), groupings, twins)


def ranking_of(columns: Sequence[Examined], duplicates: Mapping[int, int]) -> pd.DataFrame:
    """What `rank` returns. `duplicates` gives, for each column that repeats an earlier one, that one."""
    rows = []
    for (grouping, *_), flags, p_value in zip(columns, *flag_columns(columns, duplicates), strict=True):
        about = grouping.field.name, grouping.field.kind, len(grouping.table)
        rows.append((*about, *_measures(grouping), tuple(flags), tuple(flags.values()), p_value))
    ranking = pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys([*_MEASURES, "p_value"], float))
    return ordered_by(ranking, "adjusted_gain")


def _measures(grouping: Grouping) -> tuple[float, ...]:
    table, gain = grouping.table, grouping.gain
    ratio = gini = math.nan
    if not grouping.summary.is_numeric:
        ratio, gini = (measures.gain_ratio(table), measures.gain(table, "gini")) if gain else (0.0, 0.0)
    return gain, grouping.summary.share(gain), ratio, gini, grouping.chance.charged, grouping.adjusted_gain


def ordered_by(ranking: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Best first; those that tie keep their order."""
    scale = ranking[measure].abs().max() or 1  # A variance is in the target's own units.
    return ranking.sort_values(
        measure, ascending=False, kind="stable", key=lambda s: (s / scale).round(10), ignore_index=True
    )


def trusted(ranking: pd.DataFrame) -> pd.DataFrame:
    """The attributes that have no warning and a gain above zero."""
    return ranking[(ranking["warnings"].map(len) == 0) & (ranking["gain"] > 0)]
