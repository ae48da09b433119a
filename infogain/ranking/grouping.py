"""Join a column's values into the groups that the ranking scores, and weigh their gain against luck."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import UNSEEN, Field
from infogain.data.phrases import shown_label
from infogain.data.sums import GroupTable, ValueSums
from infogain.information.measures import TIE
from infogain.ranking import cuts as cutting
from infogain.ranking import significance
from infogain.ranking.chance import Chance, best_of_premium, expected_gain, search_premium
from infogain.ranking.target import TargetSummary
from infogain.ranking.trend import QUARTILES, equal_parts, trend_p_value
from infogain.splits import Split, threshold_between
from infogain.splits.categories import scale_groups, scale_sides
from infogain.wording import label_text

Numeric = Literal["intervals", "threshold"]
# The Entropy page can also ask for a group for each value.
Cutting = Numeric | Literal["values"]

FEW_VALUES = 20
_FEW_IN_PAIRS, _MOST_VALUES = 12, 256
_SURELY_REAL = 1e-3
_NO_CHANCE = Chance()
_BEYOND_DOUBT = 1e-12
# The part of a column's false alarms that goes to its trend. A step shows as a trend too, so searched cuts
# need little of their own. Single values and blanks may differ in any order, and keep half.
_FOR_TREND_BESIDE_CUTS, _FOR_TREND = 0.8, 0.5


@dataclass(frozen=True, eq=False)
class Grouping:
    """An attribute's groups of rows, with their gain.

    A category's groups are `codes`, and a number's are `ranges`, which may be its values one by one. So are a
    scale's two ends. `cuts` were chosen by looking at the target.
    `chance` is the part of `gain` that luck accounts for, and `p_value`
    how often a shuffled target gains as much; both allow for the choice of cuts. A number with a steady
    trend and no clear step is cut `by_quartile` instead.
    """

    field: Field
    summary: TargetSummary
    sums: GroupTable
    codes: tuple[int, ...] = ()
    ranges: tuple[Condition, ...] = ()
    cuts: tuple[float, ...] = ()
    by_value: bool = True
    gain: float = 0.0
    chance: Chance = _NO_CHANCE
    p_value: float = 1.0
    by_quartile: bool = False

    @property
    def table(self) -> np.ndarray:
        return self.sums.table

    @property
    def adjusted_gain(self) -> float:
        adjusted = self.gain - self.chance.charged
        return adjusted if abs(adjusted) > TIE * self.summary.impurity else 0.0

    def condition(self, group: int) -> Condition:
        return self.ranges[group] if self.ranges else Condition.among(self.field, [self.codes[group]])

    def labels(self) -> list[str]:
        if self.codes:
            return [label_text(self.field.level(code)) for code in self.codes]
        if len(self.ranges) == 1 and not self.by_value:
            return ["any value"]
        return list(map(shown_label, self.ranges))


def has_few_values(tally: ValueSums) -> bool:
    """Whether a number has so few values, so often repeated, that each can be a group: flags and ratings."""
    rows = tally.known_rows.sum()
    most = max(min(math.sqrt(2 * rows), FEW_VALUES), min(rows / 2, _FEW_IN_PAIRS))
    return len(tally.values) <= most and not tally.distinct


def cuttings(tally: ValueSums) -> tuple[Cutting, ...]:
    """The ways in which a column can be grouped. The first stands in for any other that is asked for."""
    is_flag = len(tally.values) <= 2 and not (tally.has_blanks or tally.distinct)
    if (tally.field.kind == "category" and not tally.field.is_scale) or len(tally.rows) < 2 or is_flag:
        return ("values",)
    if tally.field.is_scale or has_few_values(tally):
        return "values", "threshold"
    if tally.distinct or len(tally.values) > _MOST_VALUES:
        return "intervals", "threshold"
    return "intervals", "threshold", "values"


def grouped(tally: ValueSums, summary: TargetSummary, numeric: Cutting = "intervals") -> Grouping:
    """A column's groups, with their gain and what luck accounts for."""
    found = _groups(tally, summary.with_design_effect(tally.design_effect), numeric)
    if found.p_value <= _SURELY_REAL:  # Otherwise what it seems to explain may itself be luck.
        found = replace(found, chance=found.chance.limited(found.gain, found.summary))
    is_ordered = tally.field.kind != "category" or tally.values.max(initial=0) < tally.field.on_scale
    may_trend = is_ordered and len(tally.values) > QUARTILES and not summary.is_small
    return _with_trend(found, tally, numeric) if may_trend and found.p_value else found


def _with_trend(found: Grouping, tally: ValueSums, numeric: Cutting) -> Grouping:
    """The grouping, with a steady trend counted as evidence. Uncut, a number with one gets its quartiles."""
    summary, rows_through = found.summary.with_design_effect(tally.design_effect), tally.known_rows.cumsum()
    part = _FOR_TREND if found.by_value or tally.has_blanks else _FOR_TREND_BESIDE_CUTS
    of_trend = trend_p_value(tally, rows_through, summary) / part
    p_value = min(found.p_value / (1 - part), of_trend, 1.0)
    is_uncut = numeric != "threshold" and not (found.by_value or found.cuts)
    if is_uncut and of_trend <= significance.FALSE_ALARMS:
        quartiles = _cut_at(tally, summary, equal_parts(rows_through, QUARTILES).tolist())
        found = replace(_weighed(quartiles), by_quartile=True)
    return replace(found, p_value=p_value)


def in_even_bands(tally: ValueSums, summary: TargetSummary) -> Grouping:
    """A number's quartiles, to show one that has no clear step. They play no part in its score."""
    return _cut_at(tally, summary, equal_parts(tally.known_rows.cumsum(), QUARTILES).tolist())


def _groups(tally: ValueSums, summary: TargetSummary, numeric: Cutting) -> Grouping:
    field = tally.field
    if numeric not in (ways := cuttings(tally)):
        numeric = ways[0]
    if field.kind == "category":
        codes = [*tally.values.tolist(), len(field.levels)][: len(tally.rows)]
        if numeric == "threshold":
            return _scale_in_two(tally, summary, np.array(codes, dtype=int))
        found = _weighed(Grouping(field, summary, tally.by_value(), codes=tuple(codes)))
        return _best_of(found, field.tries)
    if numeric == "values":
        ranges = [Condition(field, low=value, high=value, from_low=True) for value in tally.values.tolist()]
        return _weighed(Grouping(field, summary, tally.by_value(), ranges=_with_blanks(ranges, tally)))
    return _at_threshold(tally, summary) if numeric == "threshold" else _in_intervals(tally, summary)


def _best_of(grouping: Grouping, tries: int) -> Grouping:
    """The grouping, allowing for its being the best of so many `tries`, such as the words of a text."""
    if tries < 2 or len(grouping.sums.rows) < 2:
        return grouping
    premium = best_of_premium(tries, grouping.summary)
    chance = grouping.chance._replace(
        search=min(premium, grouping.summary.impurity - grouping.chance.shuffled)
    )
    return replace(grouping, chance=chance, p_value=min(grouping.p_value * tries, 1.0))


def _scale_in_two(tally: ValueSums, summary: TargetSummary, present: np.ndarray) -> Grouping:
    """A scale's two ends, parted at the best step, as in a tree."""
    sums, ways = tally.by_value(), (scale_sides(tally.field, present) == 0).astype(int)
    branches = max(ways, key=lambda sides: float(f"{summary.gain(sums.joined(sides).table):.11g}"))
    ends = tuple(
        Condition.among(tally.field, codes) for codes in scale_groups(tally.field, present, branches)
    )
    return _best_of(_weighed(Grouping(tally.field, summary, sums.joined(branches), ranges=ends)), len(ways))


def _with_blanks(ranges: list[Condition], tally: ValueSums) -> tuple[Condition, ...]:
    return (*ranges, Condition.missing(tally.field)) if tally.has_blanks else tuple(ranges)


def threshold_at(tally: ValueSums, cut: int) -> float:
    if tally.distinct:
        return float(tally.values[cut - 1])
    return threshold_between(float(tally.values[cut - 1]), float(tally.values[cut]), tally.field.kind)


def _at_threshold(tally: ValueSums, summary: TargetSummary) -> Grouping:
    """Two groups, at the best threshold. Blanks join one side, as in a tree."""
    (cut, blanks_left), size = cutting.best_threshold(tally, summary), len(tally.values)
    cuts = (threshold_at(tally, cut),) if cut < size else ()
    blank_side = int(not blanks_left) if tally.has_blanks else UNSEEN
    sums = tally.runs(np.unique([0, cut, size]) if tally.has_blanks else np.array([0, cut]))
    if len(sums.rows) > 2:
        sums = sums.joined(np.array([0, 1, blank_side]))
    ranges = Split.at(0, tally.field, cuts[0] if cuts else math.inf, blank_side).conditions
    grouping = Grouping(tally.field, summary, sums, ranges=ranges, cuts=cuts, by_value=False)
    found = _weighed(grouping, tally.known_rows.cumsum()[:-1])
    return replace(found, p_value=min(2 * found.p_value, 1)) if tally.has_blanks else found


def _cut_at(tally: ValueSums, summary: TargetSummary, places: list[int]) -> Grouping:
    cuts = tuple(threshold_at(tally, place) for place in places)
    ranges = [Condition(tally.field, low=a, high=b) for a, b in pairwise([-math.inf, *cuts, math.inf])]
    sums = tally.runs(np.array([0, *places, len(tally.values)] if tally.has_blanks else [0, *places]))
    return Grouping(tally.field, summary, sums, (), _with_blanks(ranges, tally), cuts, by_value=False)


def _in_intervals(tally: ValueSums, summary: TargetSummary) -> Grouping:
    """The intervals that the MDL rule finds. Blanks are a group of their own."""
    rows_through, fewest = tally.known_rows.cumsum(), cutting.fewest_rows(summary)
    first, end = rows_through.searchsorted([fewest, rows_through[-1] - fewest + 1])

    def cut_at(places: list[int]) -> Grouping:
        return _weighed(_cut_at(tally, summary, places), rows_through[first:end])

    places = cutting.intervals(tally, summary, rows_through)
    grouping = cut_at(sorted(places))
    if len(places) > 1 and grouping.p_value > _BEYOND_DOUBT:  # Paying for more cuts must not hide the first.
        return replace(grouping, p_value=min(grouping.p_value, cut_at(places[:1]).p_value))
    return grouping


def _weighed(grouping: Grouping, boundaries: np.ndarray | None = None) -> Grouping:
    """The grouping with its gain, chance and p-value. `boundaries` count the rows left of each cut tried."""
    summary, sums, cuts = grouping.summary, grouping.sums, len(grouping.cuts)
    if len(sums.rows) < 2:
        return grouping
    summary = summary.with_design_effect(sums.design_effect)
    gain, shuffled, search = summary.gain(sums.table), expected_gain(sums, summary), 0.0
    p_value = significance.p_value(sums, gain, shuffled, summary)
    if cuts and boundaries is not None:
        search = min(search_premium(boundaries, cuts, summary), summary.impurity - shuffled)
        if p_value:
            tries = significance.independent_tries(boundaries, gain / cuts, summary)
            p_value = math.exp(min(math.log(p_value) + cuts * math.log(tries), 0))
    return replace(grouping, summary=summary, gain=gain, chance=Chance(shuffled, search), p_value=p_value)
