"""The ranking, and one attribute's groups, as tables to show and download."""

import math
from typing import Any

import numpy as np
import pandas as pd

from infogain.analysis.adjusted import AddedResult
from infogain.analysis.results import RankingResult
from infogain.explain import drivers
from infogain.information import measures
from infogain.ranking.flags import FLAG_TITLES
from infogain.ranking.outlines import levels_of

_MAX_CLASSES = 12


def ranking_table(result: RankingResult, given: tuple[str, ...] = ()) -> pd.DataFrame:
    """A row for each attribute, with the chosen measure first. A segment's table names the segment.

    If the figures allow for the columns `given`, it names those too, and leaves out the raw rates.
    """
    ranking, titles = drivers.shown_ranking(result), drivers.measure_titles(result.data.schema)
    first = {"attribute": "Attribute", result.measure: titles[result.measure]}
    rest = {name: title for name, title in titles.items() if name != result.measure}
    rest |= {"chance": "Chance", "p_value": "p-value", "groups": "Groups"}
    columns: dict[str, Any] = {title: ranking[name] for name, title in first.items()}
    columns["Warnings"] = [", ".join(FLAG_TITLES[flag] for flag in flags) for flags in ranking["warnings"]]
    if result.interest is not None and not given:
        columns |= _contrasts(result, ranking)
    columns |= {title: ranking[name] for name, title in rest.items()}
    if result.conditions:
        columns["Segment"] = drivers.segment_words(result)
    if given:
        columns["Allowing for"] = ", ".join(given)
    return pd.DataFrame(columns)


def drivers_table(result: AddedResult) -> pd.DataFrame:
    """A row for each driver, with shares of the target's entropy or variance."""
    groupings, rows = result.ranking.groupings, []
    for bar in result.bars:
        alone = groupings[bar.attribute]
        shares = map(alone.summary.share, (bar.adds, bar.low, bar.high, max(alone.adjusted_gain, 0)))
        rows.append((bar.attribute, *shares, ", ".join(bar.overlaps)))
    return pd.DataFrame(rows, columns=["Driver", "Adds", "Low", "High", "Alone", "Also covers"])


def _contrasts(result: RankingResult, ranking: pd.DataFrame) -> dict[str, Any]:
    """Columns for each attribute's highest and lowest group, as the sentences name them."""
    rows = []
    for ranked in ranking.itertuples():
        row = "", math.nan, math.nan, "", math.nan
        if drivers.has_contrast(result, ranked):
            outline = result.outline(ranked.attribute)
            if groups := outline.contrast():
                (high, low), labels, levels = groups, outline.labels, outline.levels
                lift = float(measures.lift(levels[high], outline.overall))
                row = labels[high], levels[high], lift, labels[low], levels[low]
        rows.append(row)
    level = "mean" if result.data.schema.is_numeric else "rate"
    titles = "High group", f"High {level}", "Lift", "Low group", f"Low {level}"
    return {title: [row[place] for row in rows] for place, title in enumerate(titles)}


def groups_table(result: RankingResult, attribute: str) -> pd.DataFrame:
    """A row for each of an attribute's groups, in the order of the chart."""
    grouping = result.groupings[attribute]
    summary, table, names = grouping.summary, grouping.table, result.data.class_names
    columns: dict[str, Any] = {"Group": grouping.labels(), "Rows": grouping.sums.rows}
    if grouping.sums.squares is not None:
        columns["Weight"] = summary.objective.sizes(table)
    if summary.is_numeric:
        titles = {0: ("Mean", "Lift")}
    else:
        commonest = np.argsort(-summary.total, kind="stable")[: min(len(summary.outcomes), _MAX_CLASSES)]
        shown = sorted(commonest.tolist()) if result.interest is None else [result.interest]
        titles = {k: (f"Rate: {names[k]}", f"Lift: {names[k]}") for k in shown}
    for estimate, (level, lift) in titles.items():
        columns[level] = levels_of(table, summary, estimate)
        columns[lift] = measures.lift(columns[level], levels_of(summary.total, summary, estimate))
    frame = pd.DataFrame(columns)
    if grouping.field.keeps_order:
        return frame
    order = np.argsort(-levels_of(table, summary, result.event_index), kind="stable")
    return frame.take(order).reset_index(drop=True)
