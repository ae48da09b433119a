"""How a list treats each group, in sentences and as a table."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from infogain.analysis.grouped import ByGroupResult
from infogain.evaluation.groups import GroupFigures, GroupGap, GroupMeasure
from infogain.explain.rounding import UNKNOWN, level, percent
from infogain.wording import MISSING, listed, quoted, shortened

NO_VERDICT = "These figures do not say why groups may differ, or whether the list is fair or lawful."
ONLY_SHARES = (
    "An action’s effect is never seen in one row, so there is no hit rate, missed event or calibration to "
    "give. This shows who is on the list."
)
EVERYONE = "All together"


def titles(found: ByGroupResult) -> dict[GroupMeasure, str]:
    """The heading of each measure that the result has."""
    is_amount = found.schema.is_numeric
    every: dict[GroupMeasure, str] = {
        "listed": "On the list",
        "hits": "Mean on the list" if is_amount else "Hit rate",
        "missed": "Amount missed" if is_amount else "Events missed",
        "outcome": "Actual mean" if is_amount else "Actual rate",
    }
    return {measure: every[measure] for measure in found.results.figures}


def writer(found: ByGroupResult, measure: GroupMeasure) -> Callable[[float], str]:
    """The function that writes a measure's figures."""
    return percent if measure in ("listed", "missed") else partial(level, schema=found.schema)


def _group(found: ByGroupResult, at: int) -> str:
    name, label = shortened(found.column, 40), shortened(found.labels[at], 40)
    if label == MISSING:
        return f"{found.words.plural} where {name} is missing"
    return f"{found.words.plural} where {name} {'' if label[:1] in ('≤', '≥', '>') else 'is '}{label}"


def _pair(found: ByGroupResult, gap: GroupGap) -> tuple[str, str]:
    """A gap's two figures, in enough digits to differ."""
    write = writer(found, gap.measure)
    if found.schema.is_numeric and write is not percent:
        write = partial(level, schema=found.schema, scale=10 * abs(gap.value - gap.other))
    elif write(gap.value) == write(gap.other):
        write = "{:.2%}".format
    return write(gap.value), write(gap.other)


def gap_sentence(found: ByGroupResult, gap: GroupGap) -> str:
    group, outcome, (own, other) = _group(found, gap.group), found.words.outcome, _pair(found, gap)
    if gap.measure == "listed":
        return f"The list takes {own} of {group}, against {other} of the rest."
    if gap.measure == "outcome":
        way = "low" if gap.value > gap.other else "high"
        came = f"their mean {outcome} is {own}" if found.schema.is_numeric else f"{own} {outcome}"
        return f"Scores run too {way} for {group}: the model says {other} on average, and {came}."
    if found.schema.is_numeric and gap.measure == "hits":
        return f"On the list, {group} have a mean {outcome} of {own}, against {other} for the rest."
    if found.schema.is_numeric:
        return f"Among {group}, the list misses {own} of the total {outcome}, against {other} among the rest."
    if gap.measure == "hits":
        return f"Of listed {group}, {own} {outcome}, against {other} of the rest of the list."
    return f"Among {group}, the list misses {own} of those that {outcome}, against {other} among the rest."


def use_of_column(found: ByGroupResult) -> str:
    if not found.is_used:
        return f"The model does not use {quoted(found.column)}."
    return f"The model uses {quoted(found.column)}, so rows that differ only in it can get different scores."


def answer(found: ByGroupResult) -> str:
    """The first gap that is beyond luck, or that there is none."""
    if found.gaps:
        return gap_sentence(found, found.gaps[0])
    if found.is_used:
        no_gap = "In these results, no gap between its groups is larger than luck could make it."
        return f"{use_of_column(found)} {no_gap}"
    return f"No gap between the groups of {quoted(found.column)} is larger than luck could make it."


def details(found: ByGroupResult) -> list[str]:
    """The other gaps that are beyond luck, and what helps to read the first."""
    if not found.gaps:
        return ["That does not show that there is none: a small group’s wide interval can hide a large gap."]
    first, *others = found.gaps
    said, results = [gap_sentence(found, gap) for gap in others], found.results
    if first.measure == "listed" and "outcome" in results.figures:
        own, rest = (side["outcome"].values[first.group] for side in (results.figures, results.rest))
        own, rest = level(own, found.schema), level(rest, found.schema)
        outcome = found.words.outcome
        came = f"the mean {outcome} is {own}" if found.schema.is_numeric else f"{own} {outcome}"
        said.insert(0, f"In that group {came}, on the list or not; in the rest, {rest}.")
    if all(gap.measure != "listed" for gap in found.gaps):
        said.append("The list takes no clearly larger share of one group than of the rest.")
    if "outcome" in results.figures and all(gap.measure != "outcome" for gap in found.gaps):
        actual = "mean" if found.schema.is_numeric else "rate"
        said.append(f"In no group do the scores run clearly above or below its actual {actual}.")
    return [*said, use_of_column(found)]


def basis(found: ByGroupResult) -> str:
    """Which rows the figures come from, and how to read them."""
    rows = int(found.results.rows.sum())
    if found.is_crossed:
        said = f"Each of the {found.words.count(rows)} was scored by a model fitted without it."
    else:
        sample = f", a sample of {found.drawn_from:,}" if found.drawn_from else ""
        kind = "" if list(titles(found)) == ["listed"] else "held-out"
        said = f"From {found.words.count(rows, kind)}{sample}."
    if found.has_tie:
        said += " Rows that tie at the end of the list count pro rata."
    if found.schema.weight:
        said += f" Figures are weighted by {quoted(found.schema.weight)}."
    wider = ", widened for the luck of the fit" if found.is_crossed else ""
    said += f" Intervals are 95%{wider}."
    return f"{said} A gap is named only if it is beyond luck among all those looked at."


def meanings(found: ByGroupResult) -> str:
    """What the measures are."""
    if found.schema.is_numeric:
        missed = "The amount missed is the share of a group’s total that is not on the list. "
        return f"{missed * ('missed' in found.results.figures)}A calibrated model predicts the actual mean."
    return (
        f"The hit rate is the share of those listed that {found.words.outcome}. Events missed are those that "
        "do and are not listed. A calibrated model predicts the actual rate."
    )


def _cells(figures: GroupFigures, write: Callable[[float], str]) -> list[str]:
    ends = zip(figures.values.tolist(), *(end.tolist() for end in figures.interval()), strict=True)
    return [
        UNKNOWN
        if np.isnan(value)
        else write(value) + ("" if np.isnan(low) else f" ({write(low)} to {write(high)})")
        for value, low, high in ends
    ]


def groups_table(found: ByGroupResult) -> pd.DataFrame:
    """A line for each group and one for all together: each figure with its interval."""
    results = found.results
    table: dict[str, list] = {
        "Group": [*(shortened(label, 60) for label in found.labels), EVERYONE],
        "Rows": [*results.rows.tolist(), int(results.rows.sum())],
    }
    for measure, title in titles(found).items():
        write = writer(found, measure)
        table[title] = [*_cells(results.figures[measure], write), *_cells(results.whole[measure], write)]
    if "outcome" in results.figures:
        table["Predicted"] = [level(said, found.schema) for said in (*results.said, results.said_of_whole)]
    return pd.DataFrame(table)


def sensitive_names(traits: Mapping[str, str]) -> str:
    """Such as "“Gender”, which seems to record sex". A name that is the trait's own needs no gloss."""
    names, kinds = listed([quoted(name) for name in traits]), listed(list(dict.fromkeys(traits.values())))
    if all(name.lower() == trait for name, trait in traits.items()):
        return names
    return f"{names}, which {'seems' if len(traits) == 1 else 'seem'} to record {kinds}"


def sensitive_columns(traits: Mapping[str, str], is_brief: bool = False) -> str:
    """That the list rests on columns that look like sex, age or ethnicity. Empty if it does not."""
    if not traits:
        return ""
    said = f"This list rests partly on {sensitive_names(traits)}."
    return (
        said
        if is_brief
        else f"{said} Leaving a column out may not close a gap, since others can stand in for it."
    )
