"""Reasons to distrust a column's place in the ranking."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from infogain.data.columns import Column
from infogain.data.sums import ValueSums
from infogain.data.value_sums import rows_by_code, values_of
from infogain.ranking import leaks
from infogain.ranking.grouping import Grouping, Numeric, grouped
from infogain.ranking.identifiers import why_identifier
from infogain.ranking.significance import FALSE_ALARMS, among_all
from infogain.ranking.target import TargetSummary
from infogain.wording import counted, quoted

Flag = Literal["identifier", "leak", "duplicate", "constant", "chance"]
Reasons = dict[Flag, str]

FLAG_TITLES: dict[Flag, str] = {
    "identifier": "identifier",
    "leak": "possible leak",
    "duplicate": "duplicate",
    "constant": "constant",
    "chance": "no clear sign in these rows",
}
_CHECK = "Check that it is known before the outcome."


class Examined(NamedTuple):
    """A column's groups, the flag that makes it `useless` if any, and any `leak` that it shows by itself."""

    grouping: Grouping
    useless: Reasons
    leak: str = ""


def identifier_reason(column: Column) -> str:
    """Why a column only names its rows; empty where it does more."""
    if column.kind != "category" and not column.field.whole:
        return ""
    rows = rows_by_code(column)
    return why_identifier(column.field, values_of(column, np.flatnonzero(rows)), int(rows[:-1].sum()))


def examined(tally: ValueSums, summary: TargetSummary, numeric: Numeric = "intervals") -> Examined:
    """Group a column's values, and find the flags that do not depend on the other columns."""
    grouping = grouped(tally, summary, numeric)
    if reason := why_identifier(tally.field, tally.values, int(tally.known_rows.sum()), tally.distinct):
        return Examined(grouping, {"identifier": reason})
    if len(tally.rows) < 2 and not tally.distinct:
        return Examined(grouping, {"constant": "It is the same in every row, so it tells nothing."})
    if summary.is_small:
        return Examined(grouping, {}, leaks.sign_in_few_rows(tally, summary))
    may_leak = grouping.p_value <= FALSE_ALARMS
    return Examined(grouping, {}, leaks.own_sign(tally, grouping) if may_leak else "")


def flag_columns(
    columns: Sequence[Examined], duplicates: Mapping[int, int]
) -> tuple[list[Reasons], np.ndarray]:
    """Each column's flags, and its p-value among all. `duplicates` maps a column to the one it repeats."""
    groupings, flags = [c.grouping for c in columns], [dict(c.useless) for c in columns]
    varied = [index for index, column in enumerate(columns) if not column.useless]
    tried = [index for index in varied if index not in duplicates]
    p_values = np.ones(len(columns))
    p_values[tried] = among_all(np.array([groupings[index].p_value for index in tried]))
    for later, earlier in duplicates.items():
        twin = quoted(groupings[earlier].field.name)
        flags[later]["duplicate"] = f"It says the same as {twin}, in other words or units."
        p_values[later] = p_values[earlier]
    if varied and groupings[0].summary.impurity and not groupings[0].summary.is_small:
        signs = leaks.standing_out([groupings[i] for i in varied], list(p_values[varied] <= FALSE_ALARMS))
        for index, sign in zip(varied, signs, strict=True):
            if p_values[index] > FALSE_ALARMS:
                flags[index]["chance"] = _chance_reason(groupings[index], len(tried))
            elif reason := columns[index].leak or sign:
                flags[index]["leak"] = f"{reason} {_CHECK}"
    else:
        for index in (index for index in varied if columns[index].leak):
            flags[index]["leak"] = f"{columns[index].leak} {_CHECK}"
    return flags, p_values


def _chance_reason(grouping: Grouping, tried: int) -> str:
    if grouping.p_value > FALSE_ALARMS:
        return "On its own, it shows no clear sign in these rows."
    found = "Its steady trend" if grouping.by_quartile else "The gap between its groups"
    return f"{found} would count by itself, but with {counted(tried, 'column')} tried it may be luck."
