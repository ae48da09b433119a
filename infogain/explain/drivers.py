"""The ranking as plain sentences, for the pages and the report alike. All follow its chosen measure."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from infogain.analysis.problem import Problem
from infogain.analysis.results import RankingResult
from infogain.data.conditions import Condition, conjunction
from infogain.data.kinds import DAY
from infogain.data.schema import Schema
from infogain.explain import findings
from infogain.explain.rounding import UNKNOWN, amount, percent
from infogain.information import measures
from infogain.ranking.flags import FLAG_TITLES, Flag
from infogain.ranking.outlines import Outline
from infogain.ranking.pairs import Pairs
from infogain.ranking.significance import FALSE_ALARMS
from infogain.ranking.target import ENOUGH_ROWS, TargetSummary
from infogain.wording import counted, listed, quoted, shortened

_CLASS_MEASURES = {
    "adjusted_gain": "Gain beyond chance",
    "gain": "Gain",
    "share": "Share of entropy",
    "gain_ratio": "Gain ratio",
    "gini_gain": "Gini gain",
}
_AMOUNT_MEASURES = {"adjusted_gain": "Variance explained beyond chance", "share": "Variance explained"}
_SAID_TWICE = 24  # The longest name that a sentence repeats.
_GRAVEST_FIRST: tuple[Flag, ...] = ("leak", "identifier", "duplicate", "constant", "chance")


class Flagged(NamedTuple):
    attribute: str
    flag: Flag
    reason: str

    @property
    def title(self) -> str:
        return FLAG_TITLES[self.flag]


def measure_titles(schema: Schema) -> dict[str, str]:
    """The titles of the measures that suit the target."""
    return _AMOUNT_MEASURES if schema.is_numeric else _CLASS_MEASURES


def shown_ranking(result: RankingResult) -> pd.DataFrame:
    """The ranking, with a numeric target's gains as shares of its variance: squared units mean little."""
    ranking, data = result.table, result.data
    if not data.schema.is_numeric:
        return ranking
    variance = float(data.objective.impurity(data.totals)) or 1
    return ranking.assign(**{name: ranking[name] / variance for name in ("gain", "chance", "adjusted_gain")})


def segment_words(result: RankingResult) -> str:
    return conjunction([_to_the_second(condition) for condition in result.conditions], 12)


def _to_the_second(condition: Condition) -> Condition:
    """The condition as it is worded: one that takes all of a last minute ends at :59, not :59.999999."""
    end = condition.high + 1
    is_ragged = (
        condition.kind in ("date", "time") and end % 1e6 == 0 and (end % DAY or condition.kind == "time")
    )
    return replace(condition, high=end - 1e6) if is_ragged else condition


def _bits(row: Any, measure: str, entropy: float) -> str:
    """An attribute's score in words, starting with the measure that orders the ranking."""
    whole = f"{row.gain:.3f} of its {entropy:.3f} bits"
    if measure == "adjusted_gain":
        if row.adjusted_gain <= 0:
            return f"{whole}, no more than chance would give"
        return f"{row.adjusted_gain:.3f} bits beyond chance, and {whole} in all"
    if measure == "share":
        return f"{percent(row.share)} of its entropy"
    return whole if measure == "gain" else f"a {_named(measure)} of {getattr(row, measure):.3f}"


def _named(measure: str) -> str:
    return "Gini gain" if measure == "gini_gain" else _CLASS_MEASURES[measure].lower()


def _where(outline: Outline, group: int, subject: str) -> str:
    condition, label = outline.conditions[group], outline.labels[group]
    if condition.only_blank:
        return f"where {subject} is missing"
    return f"where {subject} is {quoted(label) if condition.codes else _span(condition) or label}"


def _span(condition: Condition) -> str:
    """A range as "between a and b", without the times where it spans days. Empty if it cannot be said so."""
    field, ends = condition.field, [condition.low, condition.high]
    if field.whole or condition.blank or not -math.inf < ends[0] < ends[1] < math.inf:
        return ""
    if field.kind == "date" and ends[1] - ends[0] > 2 * DAY and ends[0] % DAY:
        ends = [end // DAY * DAY for end in ends]
    elif field.kind == "date" or condition.from_low:  # A whole day at one end is either in or out.
        return ""
    return f"between {field.text(ends[0])} and {field.text(ends[1])}"


def lift_text(lift: float) -> str:
    if math.isnan(lift):
        return UNKNOWN
    return f"{lift:.2f}" if lift < 1.15 else f"{lift:.1f}"


def has_contrast(flags: Collection[Flag]) -> bool:
    """Whether an attribute's groups are worth comparing. Those of noise or an identifier are not."""
    return "chance" not in flags and "identifier" not in flags


def contrast(result: RankingResult, attribute: str, *, named: bool = False) -> str:
    """A clause on two of the attribute's groups, in rates or means. Empty where it has no two that differ."""
    outline = result.outline(attribute)
    if result.interest is None or not (groups := outline.contrast()):
        return ""
    high, low = (float(outline.levels[group]) for group in groups)
    above = _where(outline, groups[0], attribute if named and len(attribute) <= _SAID_TWICE else "it")
    below = _where(outline, groups[1], "it")
    if outline.summary.is_numeric:
        first, second = (amount(mean, result.data.schema.outcome, 10 * (high - low)) for mean in (high, low))
        return f"the mean is {first} {above}, against {second} {below}"
    first, second = percent(high), percent(low)
    if first == second:
        first, second = f"{high:.3%}", f"{low:.3%}"
    lift = lift_text(float(measures.lift(high, outline.overall)))
    event = quoted(result.data.classes[result.interest])
    return f"{first} are {event} {above} ({lift} times the average), against {second} {below}"


def finding(result: RankingResult, row: Any, *, named: bool = False) -> str:
    """An attribute's result as a clause: in rates or means where there are any, and else in its measure."""
    data = result.data
    if clause := contrast(result, row.attribute, named=named):
        return clause
    if data.schema.is_numeric:
        return f"{percent(row.share)} of its variance"
    return _bits(row, result.measure, measures.entropy(data.totals))


def leader(result: RankingResult) -> str:
    """The ranking's headline."""
    data, ranking, measure = result.data, result.table, result.measure
    if not data.varies:
        return findings.one_class(data)
    if (top := result.leader) is None:
        return _no_leader(result)
    target, found = shortened(data.target, 60), finding(result, top, named=True)
    leads_in_bits = top.gain >= ranking["gain"].max() - measures.TIE and top.adjusted_gain > 0
    is_lesson = data.n_rows < ENOUGH_ROWS and result.interest is None
    if is_lesson and measure == "adjusted_gain" and leads_in_bits:  # The textbook's figure says it all.
        found = _bits(top, "gain", measures.entropy(data.totals))
    openings = []
    if (ranking[measure] > getattr(top, measure) * (1 + measures.TIE)).iloc[: top.Index].any():
        openings.append("flagged columns aside, ")
    if measure != "adjusted_gain":
        openings.append("by variance explained, " if data.schema.is_numeric else f"by {_named(measure)}, ")
    opening, doubt = "".join(openings), ", but it may be a leak" if "leak" in top.warnings else ""
    name = shortened(top.attribute, 60)
    return f"{opening[:1].upper()}{opening[1:]}{name} tells you most about {target}{doubt}: {found}."


def _no_leader(result: RankingResult) -> str:
    target = shortened(result.data.target, 60)
    if result.pair:
        both = listed([shortened(name, 40) for name in result.pair])
        return f"Nothing here beats chance on its own, but together {both} tell you about {target}."
    return (
        f"Nothing here beats chance: on its own, no attribute tells you more about {target} than luck would."
    )


def top_drivers(result: RankingResult, n: int = 3) -> list[str]:
    """A sentence for each of the first `n` attributes that can be trusted, in the ranking's order."""
    rows = result.drivers.iloc[:n].itertuples()
    return [f"{shortened(row.attribute, 40)}: {_brief(result, row)}." for row in rows]


def _brief(result: RankingResult, row: Any) -> str:
    if result.interest is not None or result.measure not in ("adjusted_gain", "gain"):
        return finding(result, row)
    if result.measure == "gain":
        return f"{row.gain:.3f} bits"
    return f"{row.adjusted_gain:.3f} bits beyond chance, of {row.gain:.3f}"


def warnings(ranking: pd.DataFrame) -> list[Flagged]:
    """Every flag, the gravest first."""
    rows = list(zip(ranking["attribute"], ranking["warnings"], ranking["reasons"], strict=True))
    return [
        Flagged(name, flag, reasons[flags.index(flag)])
        for flag in _GRAVEST_FIRST
        for name, flags, reasons in rows
        if flag in flags
    ]


def suspects(ranking: pd.DataFrame) -> list[Flagged]:
    """The flags that call for a decision. A column that is weak on its own does not."""
    return [flagged for flagged in warnings(ranking) if flagged.flag != "chance"]


def extreme_rows(result: RankingResult, problem: Problem) -> str:
    """A warning that a few rows hold much of a numeric target's variance. Empty if none do."""
    if not (found := result.extremes):
        return ""
    data, is_one = result.data, found.rows == 1
    farthest = amount(found.farthest, data.schema.outcome)
    number = problem.loaded.table.row_numbers[found.positions[0]]
    return (
        f"{counted(found.rows, 'extreme row')} of {data.n_rows:,} hold{'s' if is_one else ''} "
        f"{percent(found.share)} of the variance of {quoted(data.target)}, and so can sway the answer. "
        f"{'It' if is_one else 'The farthest'} is {farthest}, in row {number}. "
        f"Check {'it' if is_one else 'them'}, or take the target as bands."
    )


def few_rows(result: RankingResult) -> str:
    """A warning that luck could explain the leader of a tiny table. Empty for any other."""
    data, top = result.data, result.leader
    if data.n_rows >= ENOUGH_ROWS or top is None or top.p_value <= FALSE_ALARMS:
        return ""
    return f"With only {counted(data.n_rows, 'row')}, luck alone could give this ranking."


def cautions(result: RankingResult, problem: Problem) -> list[str]:
    """What to know before trusting the ranking."""
    flagged = [f"{quoted(f.attribute)}: {f.title}. {f.reason}" for f in suspects(result.table)]
    return list(filter(None, [*flagged, extreme_rows(result, problem), few_rows(result)]))


def gain_text(gain: float, summary: TargetSummary) -> str:
    gain = max(gain, 0.0)
    return f"{percent(summary.share(gain))} of the variance" if summary.is_numeric else f"{gain:.3f} bits"


def pairing(pairs: Pairs) -> str:
    """The pair that tells most together, and the pair that overlaps most."""
    said, summary = [], pairs.summary
    if pair := pairs.extreme(1):
        together = gain_text(pairs.together[pair], summary)
        apart = gain_text(pairs.alone[list(pair)].sum(), summary)
        few = f", on only {counted(summary.rows, 'row')}" if summary.is_small else ""
        names = listed([quoted(pairs.attributes[place]) for place in pair])
        said.append(f"{names} tell more together, {together}, than apart, {apart}{few}.")
    if pair := pairs.extreme(-1):
        names = listed([quoted(pairs.attributes[place]) for place in pair])
        said.append(f"{names} overlap: they repeat {gain_text(-pairs.extra[pair], summary)}.")
    return " ".join(said) or "No pair clearly tells more, or less, together than apart."
