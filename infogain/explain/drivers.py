"""The ranking as plain sentences, for the pages and the report alike. All follow its chosen measure."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from infogain.analysis.problem import Problem
from infogain.analysis.results import RankingResult
from infogain.data.conditions import Condition
from infogain.data.derived import Tick
from infogain.data.kinds import DAY
from infogain.data.phrases import shown_rule, shown_value
from infogain.data.schema import Schema
from infogain.explain import findings
from infogain.explain.rounding import UNKNOWN, amount, percent
from infogain.explain.survey import spoken
from infogain.information import measures
from infogain.ranking.flags import FLAG_TITLES, Flag
from infogain.ranking.outlines import Outline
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
_MAY_LEAK = 0.7  # A leader that explains this share would be checked, given enough rows.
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


def in_shares(result: RankingResult) -> bool:
    """Whether scores are told as shares of the whole. Bits are for a tiny table, or for those who ask."""
    is_plain = result.measure == "adjusted_gain" and not result.is_tiny
    return is_plain or result.data.schema.is_numeric or result.measure == "share"


def shown_ranking(result: RankingResult) -> pd.DataFrame:
    """The ranking, with a numeric target's gains as shares of its variance: squared units mean little."""
    ranking, data = result.table, result.data
    if not data.schema.is_numeric:
        return ranking
    variance = float(data.objective.impurity(data.totals)) or 1
    return ranking.assign(**{name: ranking[name] / variance for name in ("gain", "chance", "adjusted_gain")})


def segment_words(result: RankingResult) -> str:
    return shown_rule([_to_the_second(condition) for condition in result.conditions], 12)


def _to_the_second(condition: Condition) -> Condition:
    """The condition as it is worded: one that takes all of a last minute ends at :59, not :59.999999."""
    end = condition.high + 1
    is_ragged = (
        condition.kind in ("date", "time") and end % 1e6 == 0 and (end % DAY or condition.kind == "time")
    )
    return replace(condition, high=end - 1e6) if is_ragged else condition


def _score(result: RankingResult, row: Any) -> str:
    """An attribute's score in words, by the measure that orders the ranking. A tiny table speaks in bits."""
    measure, summary = result.measure, result.groupings[row.attribute].summary
    if measure in ("gain_ratio", "gini_gain"):
        return f"a {_named(measure)} of {getattr(row, measure):.3f}"
    if measure == "share" or in_shares(result):
        gain = row.adjusted_gain if measure == "adjusted_gain" else row.gain
        return f"it explains {gain_text(gain, summary, in_bits=False)}"
    whole = f"{row.gain:.3f} of its {summary.impurity:.3f} bits"
    if measure == "gain":
        return whole
    if row.adjusted_gain <= 0:
        return f"{whole}, no more than chance would give"
    return f"{row.adjusted_gain:.3f} bits beyond chance, and {whole} in all"


def _named(measure: str) -> str:
    return "Gini gain" if measure == "gini_gain" else _CLASS_MEASURES[measure].lower()


def _where(outline: Outline, group: int, subject: str) -> str:
    condition, label = outline.conditions[group], outline.labels[group]
    if condition.only_blank:
        return f"where {subject} is {condition.field.no_value}"
    if condition.field.match:
        return f"where {condition.field.match.clause(condition.codes == (1,), 40)}"
    return f"where {subject} is {quoted(label) if len(condition.codes) == 1 else _span(condition) or label}"


def _span(condition: Condition) -> str:
    """A range as "between a and b", without the times where it spans days. Empty if it cannot be said so."""
    field, ends = condition.field, [condition.low, condition.high]
    if field.whole or condition.blank or not -math.inf < ends[0] < ends[1] < math.inf:
        return ""
    if field.kind == "date" and ends[1] - ends[0] > 2 * DAY and ends[0] % DAY:
        ends = [end // DAY * DAY for end in ends]
    elif field.kind == "date" or condition.from_low:  # A whole day at one end is either in or out.
        return ""
    return f"between {shown_value(field, ends[0])} and {shown_value(field, ends[1])}"


def lift_text(lift: float) -> str:
    if math.isnan(lift):
        return UNKNOWN
    return f"{lift:.2f}" if lift < 1.15 else f"{lift:.1f}"


def has_contrast(result: RankingResult, row: Any) -> bool:
    """Whether an attribute's groups are worth comparing. Those of noise or an identifier are not."""
    has_sign = "chance" not in row.warnings or result.groupings[row.attribute].by_quartile
    return has_sign and "identifier" not in row.warnings


def contrast(result: RankingResult, attribute: str, *, named: bool = False) -> str:
    """A clause on two of the attribute's groups, in rates or means. Empty where it has no two that differ."""
    outline, words = result.outline(attribute), result.words
    if result.interest is None or not (groups := outline.contrast()):
        return ""
    if match := outline.conditions[0].field.match:  # Those who did come first, whichever is higher.
        groups = groups if outline.conditions[groups[0]].codes == (1,) else groups[::-1]
    high, low = (float(outline.levels[group]) for group in groups)
    above = _where(outline, groups[0], attribute if named and len(attribute) <= _SAID_TWICE else "it")
    below, is_weighted = _where(outline, groups[1], "it"), outline.sums.squares is not None
    if outline.summary.is_numeric:
        first, second = (
            amount(mean, result.data.schema.outcome, 10 * abs(high - low)) for mean in (high, low)
        )
        mean, rest = "weighted average" if is_weighted else "average", "for the rest"
        said = f"the {mean} {words.outcome} is {first}"
    else:
        first, second, rest = percent(high), percent(low), "of the rest"
        if first == second:
            first, second = f"{high:.3%}", f"{low:.3%}"
        whose = f"{words.plural}{' (by weight)' if is_weighted else ''}"
        if match and words.plural != "rows":
            what = spoken(attribute, result.data.schema, 60).partition(" ")[2] if named else "it"
            did = f"{'ticked' if isinstance(match, Tick) else 'wrote'} {what}"
            return f"{first} of the {whose} who {did} {words.outcome}, against {second} {rest}"
        said = f"{first} of {whose} {words.outcome}"
    return f"{said} {above}, against {second} {rest if len(outline.labels) == 2 else below}"


def finding(result: RankingResult, row: Any, *, named: bool = False) -> str:
    """An attribute's result as a clause: in rates or means where there are any, and else in its measure."""
    return contrast(result, row.attribute, named=named) or _score(result, row)


def leader(result: RankingResult) -> str:
    """The ranking's headline."""
    data, ranking, measure = result.data, result.table, result.measure
    if not data.varies:
        return findings.one_class(data)
    if (top := result.leader) is None:
        return _no_leader(result)
    is_yes_no = result.groupings[top.attribute].field.is_yes_no
    target, found = spoken(data.target, data.schema, 60), finding(result, top, named=not is_yes_no)
    leads_in_bits = top.gain >= ranking["gain"].max() - measures.TIE and top.adjusted_gain > 0
    if result.is_tiny and result.interest is None and measure == "adjusted_gain" and leads_in_bits:
        found = _score(replace(result, measure="gain"), top)  # The textbook's figure says it all.
    ahead = ranking.iloc[: top.Index]
    ahead = ahead[ahead[measure] > getattr(top, measure) * (1 + measures.TIE)]
    opening = _aside(result, ahead)
    if measure != "adjusted_gain":
        opening += "by variance explained, " if data.schema.is_numeric else f"by {_named(measure)}, "
    if is_yes_no and not opening and (clause := contrast(result, top.attribute, named=True)):
        others = listed([spoken(each, data.schema) for each in result.level], 2)
        rest = f"About as telling: {others}." if others else "No other column tells you more."
        return f"{_capital(clause)}. {rest}"
    name = spoken(top.attribute, data.schema, 60)
    if not opening and is_yes_no:
        name = _capital(name)
    if not result.level:
        return f"{_capital(opening)}{name} tells you most about {target}: {found}."
    is_named = len(top.attribute) <= _SAID_TWICE or is_yes_no
    if not (clause := contrast(result, top.attribute, named=True)) or not is_named:
        clause = f"for the first, {found}"
    tied = [spoken(each, data.schema) for each in (top.attribute, *result.level)]
    tied[0] = name if is_yes_no else tied[0]
    names = listed(tied, 3 if len(tied) == 3 else 2)
    return f"{_capital(opening)}{names} tell you most about {target}, and are about level: {clause}."


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _aside(result: RankingResult, rows: pd.DataFrame) -> str:
    """The words that open a headline which passes over these rows of the ranking."""
    kinds = {"dates": rows["attribute"].isin(result.dates).any(), "flagged columns": any(rows["warnings"])}
    named = [kind for kind, is_there in kinds.items() if is_there]
    return f"{listed(named)} aside, " if named else ""


def _no_leader(result: RankingResult) -> str:
    target, table = spoken(result.data.target, result.data.schema, 60), result.table
    is_leak = table["warnings"].map(lambda flags: "leak" in flags).astype(bool)
    opening = _aside(result, table[table["attribute"].isin(result.dates) & ~is_leak])
    if leaks := [shortened(name, 40) for name in table.loc[is_leak, "attribute"]]:
        shows = "shows" if len(leaks) == 1 else "show"
        said = f"{opening}only {listed(leaks, 3)} {shows} a clear sign of predicting {target}"
        return f"{_capital(said)}, and so strongly that it may be a leak."
    said = _capital(f"{opening}no column on its own shows a clear sign")
    if result.pair:
        both = listed([shortened(name, 40) for name in result.pair])
        return f"{said}, but together {both} tell you about {target}."
    return f"{said} of predicting {target} in these {result.words.plural}."


def passed_over(result: RankingResult) -> str:
    """Why a column that scores above the leader is not the headline. Empty if none does."""
    ahead = result.table.iloc[: result.leader.Index] if result.leader else result.table
    said = []
    if leaks := [quoted(row.attribute) for row in ahead.itertuples() if "leak" in row.warnings]:
        said.append(f"{listed(leaks)} may give the outcome away: see Warnings.")
    if dates := [quoted(name) for name in ahead["attribute"] if name in result.dates]:
        are = "is a date" if len(dates) == 1 else "are dates"
        said.append(f"{listed(dates)} {are}: a stretch of the past says when, not why, and will not recur.")
    return " ".join(said)


def level(result: RankingResult) -> str:
    """Which leading drivers are too close to order. Empty if the first is clearly ahead."""
    if not result.level:
        return ""
    names = listed([shortened(name, 40) for name in (result.leader.attribute, *result.level)])
    return f"{names} are about level: other {result.words.plural} could put them in another order."


def top_drivers(result: RankingResult, n: int = 3) -> list[str]:
    """A sentence for each of the first `n` attributes that can be trusted, in the ranking's order."""
    rows = result.drivers.iloc[:n].itertuples()
    return [f"{heading(row.attribute, result.data.schema)}: {_brief(result, row)}." for row in rows]


def heading(attribute: str, schema: Schema) -> str:
    """An attribute's name at the start of a line."""
    name = spoken(attribute, schema)
    return _capital(name) if schema.fields[schema.index_of(attribute)].is_yes_no else name


def _brief(result: RankingResult, row: Any) -> str:
    if result.interest is not None or in_shares(result) or result.measure not in ("adjusted_gain", "gain"):
        return finding(result, row)
    if result.measure == "gain":
        return f"{row.gain:.3f} bits"
    return f"{row.adjusted_gain:z.3f} bits beyond chance, of {row.gain:.3f}"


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
    """A warning that luck, or a leak, could explain the leader of a tiny table. Empty for any other."""
    data, top = result.data, result.leader
    if data.n_rows >= ENOUGH_ROWS or top is None:
        return ""
    if top.p_value > FALSE_ALARMS:
        return f"With only {counted(data.n_rows, 'row')}, luck alone could give this ranking."
    if top.share < _MAY_LEAK:
        return ""
    return f"{unchecked(result)} Make sure that {quoted(top.attribute)} is known before the outcome."


def unchecked(result: RankingResult) -> str:
    """That the rows are too few to check for leaks. Empty if they are enough."""
    rows = result.data.n_rows
    return f"With only {counted(rows, 'row')}, a leak may go unnoticed." if rows < ENOUGH_ROWS else ""


def cautions(result: RankingResult, problem: Problem) -> list[str]:
    """What to know before trusting the ranking."""
    flagged = [f"{quoted(f.attribute)}: {f.title}. {f.reason}" for f in suspects(result.table)]
    return list(filter(None, [*flagged, extreme_rows(result, problem), few_rows(result), level(result)]))


def gain_text(gain: float, summary: TargetSummary, *, in_bits: bool) -> str:
    gain = max(gain, 0.0)
    if in_bits and not summary.is_numeric:
        return f"{gain:z.3f} bits"
    return f"{percent(summary.share(gain))} of the {'variation' if summary.is_numeric else 'uncertainty'}"
