"""The ranking of what each attribute adds to some given ones."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.information import measures
from infogain.progress import Progress
from infogain.ranking.conditional import Addition, addition
from infogain.ranking.grouping import Grouping, Numeric
from infogain.ranking.partitions import Partitions
from infogain.ranking.significance import FALSE_ALARMS, among_all
from infogain.ranking.strata import Strata, stratify
from infogain.ranking.target import TargetSummary, target_summary
from infogain.wording import listed, quoted


class Allowed(NamedTuple):
    """A ranking's `frame`, with the `additions` behind its figures and the `strata` that they are within."""

    frame: pd.DataFrame
    additions: dict[str, Addition]
    strata: Strata


def allowing_for(
    data: Dataset,
    alone: pd.DataFrame,
    groupings: Mapping[str, Grouping],
    given: Sequence[str],
    numeric: Numeric = "intervals",
    progress: Progress | None = None,
) -> Allowed:
    """The ranking `alone`, less the `given` attributes, with every figure and the flag of chance redone."""
    partitions = Partitions(data)
    strata = stratify(partitions, given)
    partitions = partitions if strata.data is data else Partitions(strata.data)
    rest = alone[~alone["attribute"].isin(given)].reset_index(drop=True)
    summary, additions = target_summary(strata.data), dict[str, Addition]()
    for name in rest["attribute"]:
        additions[name] = added_by(strata, partitions, groupings[name], summary, numeric)
        if progress:
            progress(len(additions) / len(rest))
    flags = [
        {flag: reason for flag, reason in zip(*both, strict=True) if flag != "chance"}
        for both in zip(rest["warnings"], rest["reasons"], strict=True)
    ]
    is_tried = np.array([not {"identifier", "constant"} & set(own) for own in flags], dtype=bool)
    p_values = np.ones(len(rest))
    p_values[is_tried] = among_all(np.array([found.p_value for found in additions.values()])[is_tried])
    names, rows = listed([quoted(name) for name in given]), []
    for at, (found, own) in enumerate(zip(additions.values(), flags, strict=True)):
        if is_tried[at] and p_values[at] > FALSE_ALARMS and summary.impurity and not summary.is_small:
            own["chance"] = f"Allowing for {names}, it shows no clear sign in these rows."
        about = rest["attribute"][at], rest["type"][at], len(np.unique(found.cells.group))
        rows.append((*about, *_measures(found, summary), tuple(own), tuple(own.values()), p_values[at]))
    frame = pd.DataFrame(rows, columns=alone.columns) if rows else rest
    return Allowed(frame, additions, strata)


def added_by(
    strata: Strata, partitions: Partitions, alone: Grouping, summary: TargetSummary, numeric: Numeric
) -> Addition:
    """What the attribute whose own grouping is `alone` adds to the strata."""
    name, gain = alone.field.name, max(alone.adjusted_gain, 0)
    found = addition(strata, partitions.compared(name), summary, gain)
    if numeric != "threshold" or not alone.cuts:
        return found
    # A cut that was chosen by looking at the target cannot be tested, so the bands' test stands.
    halved = addition(strata, partitions.cut_at(name, alone.cuts), summary, gain)
    return replace(halved, adds=min(halved.adds, found.adds), p_value=found.p_value)


def _measures(found: Addition, summary: TargetSummary) -> tuple[float, ...]:
    """The gain, its share, the gain ratio, the Gini gain, and the parts of the gain by and beyond chance."""
    ratio = gini = math.nan if summary.is_numeric else 0.0
    if found.gain and not summary.is_numeric:
        tables = found.by_stratum, found.cells.sums.table
        before, after = (measures.mean_impurity(table, "gini") for table in tables)
        of_strata, of_cells = map(measures.split_information, tables)
        ratio, gini = found.gain / (of_cells - of_strata), before - after
    return found.gain, summary.share(found.gain), ratio, gini, found.gain - found.adds, found.adds
