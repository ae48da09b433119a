"""What columns add to others, adjusted rates and reversals, as plain sentences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from infogain.analysis.adjusted import AddedResult, AdjustedResult, Findings
from infogain.analysis.results import RankingResult
from infogain.data.derived import Word
from infogain.data.schema import Schema
from infogain.explain import drivers
from infogain.explain.rounding import level, percent
from infogain.explain.survey import spoken
from infogain.ranking.breakdown import Breakdown
from infogain.ranking.reversals import Reversal, gap_between, reversal_in
from infogain.ranking.standardising import GroupLevels
from infogain.ranking.target import ENOUGH_ROWS
from infogain.wording import in_sentence, listed, quoted, shortened

NO_PROOF = "Adjusting is not proof of a cause: something that is not in the table may lie behind any of this."
WHY_BOOSTING_DIFFERS = (
    "Its strongest effects may differ from the ranking: boosting weighs each column with the others allowed "
    "for, so columns that say the same share the credit, and one that is weak alone can count."
)
_HARDLY = 0.1  # Of a gap. Adjusting that moves neither of its ends further is not worth new figures.


def named(attributes: Sequence[str], most: int = 3, schema: Schema | None = None) -> str:
    names = [spoken(name, schema) if schema else in_sentence(name, 40) for name in attributes]
    return listed(names, most + (len(attributes) == most + 1))


def _label(found: Breakdown, group: int) -> str:
    return found.labels[group] if found.partition.is_ordered else quoted(found.labels[group])


def _where(found: Breakdown, group: int, subject: str) -> str:
    if match := found.partition.field.match:
        return f"where {match.clause(found.labels[group] == 'yes', 40)}"
    return f"where {subject} is {_label(found, group)}"


def _figures(ranking: RankingResult, levels: GroupLevels, groups: Sequence[int]) -> list[str]:
    values = levels.value[list(groups)]
    texts = [level(value, ranking.data.schema, 10 * float(np.ptp(values))) for value in values]
    return texts if texts[0] != texts[1] or ranking.data.schema.is_numeric else [f"{v:.1%}" for v in values]


def _gap(
    ranking: RankingResult, found: Breakdown, levels: GroupLevels, groups: Sequence[int], subject: str
) -> str:
    """A clause on two groups' rates or means."""
    if is_yes_no := found.partition.field.is_yes_no:
        groups = sorted(groups, reverse=True)
    words, (first, second) = ranking.words, _figures(ranking, levels, groups)
    is_weighted = ranking.data.schema.weight is not None
    if ranking.data.schema.is_numeric:
        said = f"the {'weighted ' if is_weighted else ''}average {words.outcome} is {first}"
    else:
        said = f"{first} of {words.plural}{' (by weight)' if is_weighted else ''} {words.outcome}"
    other = "for the rest" if is_yes_no else _where(found, groups[1], "it")
    return f"{said} {_where(found, groups[0], subject)}, against {second} {other}"


def _adjusted_gap(result: AdjustedResult, subject: str = "it") -> str:
    """A clause on the two groups that differ most once adjusted. Empty if they do not clearly differ."""
    found = result.breakdown
    if not (groups := found.contrast(found.adjusted)):
        return ""
    gap, reach = gap_between(found.adjusted, *groups)
    return _gap(result.ranking, found, found.adjusted, groups, subject) if gap > reach else ""


def _raw_then_adjusted(result: AdjustedResult, *, named: bool) -> str:
    """A category's plain gap, as Each alone gives it, and what allowing for the others makes of that gap.

    Empty unless the gap stays clear, and points the same way.
    """
    ranking, found = result.ranking, result.breakdown
    outline, field = ranking.outline(found.attribute), found.partition.field
    pair = outline.contrast() if field.kind == "category" and not found.drawn_from else None
    if not pair or not {outline.labels[at] for at in pair} <= set(found.labels):
        return ""
    groups = [found.labels.index(outline.labels[at]) for at in pair]
    gap, reach = gap_between(found.adjusted, *groups)
    if not (gap > reach and (raw := drivers.contrast(ranking, found.attribute, named=named))):
        return ""
    given = listed([spoken(name, ranking.data.schema) for name in found.given], 3) if named else "the above"
    plain = found.raw.value[groups]
    if np.abs(found.adjusted.value[groups] - plain).max() <= _HARDLY * np.ptp(plain):
        return f"{raw}. Allowing for {given} hardly changes that"
    first, second = _figures(ranking, found.adjusted, (1, 0) if field.is_yes_no else groups)
    return f"{raw}. Allowing for {given}, it is {first} against {second}"


def _much_the_same(attribute: str, overlaps: Sequence[str], schema: Schema) -> str:
    """A sentence on the attributes that are folded under a driver."""
    own, *others = (schema.fields[schema.index_of(name)].derived for name in (attribute, *overlaps))
    words = [quoted(o.text) for o in others if isinstance(o, Word) and own and o.column == own.column]
    if len(words) == len(others):
        return f"The same comments often say {listed(words, 3, 'or')}."
    return f"It also covers most of what is told by {named(overlaps, schema=schema)}."


def headline(found: Findings) -> str:
    return drivers_headline(found.added) if found.added else drivers.leader(found.ranking)


def drivers_headline(result: AddedResult) -> str:
    """The ranking's headline, without the columns that only repeat a driver."""
    ranking, names = result.ranking, result.names
    if not names or ranking.leader is None or ranking.leader.attribute == names[0]:
        return drivers.leader(replace(ranking, level=tuple(name for name in ranking.level if name in names)))
    target, best = shortened(ranking.data.target, 60), shortened(ranking.leader.attribute, 40)
    return f"What there is to know about {target} is told by {named(names)}. {best} adds nothing to that."


def others_add(result: AddedResult) -> str:
    """Which drivers follow the first, and that the search then stopped."""
    (first, *rest), schema = result.names, result.ranking.data.schema
    if not rest:
        return f"No other column clearly adds to {spoken(first, schema)}."
    adds, names = "adds" if len(rest) == 1 else "each add", named(rest, schema=schema)
    names = drivers.heading(rest[0], schema)[:1] + names[1:]
    return f"{names} {adds} something to {spoken(first, schema)}. No other column clearly does."


def allowing_headline(result: AddedResult, best: AdjustedResult | None) -> str:
    """`best` is the first of the clear bars, if there is one."""
    schema = result.ranking.data.schema
    given, target = named(result.given, schema=schema), spoken(schema.target, schema, 60)
    if best is None:
        kind = "unflagged " if set(result.flags.values()) & {"leak", "duplicate"} else ""
        return f"Allowing for {given}, no other {kind}column shows a clear sign of predicting {target}."
    name = spoken(best.breakdown.attribute, schema)
    reverses = bool((turned := reversal_in(best.breakdown)) and turned.reverses)
    most = "adds most" if len(result.clear) > 1 else "adds something" if reverses else "still adds something"
    if result.ranking.data.n_rows < ENOUGH_ROWS:
        summary = result.ranking.groupings[best.breakdown.attribute].summary
        gain = float(result.ranking.table.set_index("attribute")["gain"][best.breakdown.attribute])
        return f"Allowing for {given}, {name} {most}: {drivers.gain_text(gain, summary, in_bits=True)}."
    said, gap = f"Allowing for {given}, {name} {most}", _adjusted_gap(best)
    said += ", and its gap reverses" if reverses else ""
    return f"{said}: like for like, {gap}." if gap else f"{said}."


def top_drivers(findings: Findings) -> list[str]:
    """A sentence for each of the leading drivers, with the columns that are folded under it."""
    if not (result := findings.added):
        return drivers.top_drivers(findings.ranking)
    table, schema = result.ranking.table, result.ranking.data.schema
    clauses = [
        drivers.finding(result.ranking, next(table[table["attribute"] == result.names[0]].itertuples()))
    ]
    for adjusted in findings.following:
        if like_for_like := _raw_then_adjusted(adjusted, named=False):
            clauses.append(like_for_like)
            continue
        found = _adjusted_gap(adjusted) or "it matters in some combinations, with no clear gap overall"
        clauses.append(f"allowing for {named(adjusted.breakdown.given, schema=schema)}, {found}")
    return [
        f"{drivers.heading(bar.attribute, schema)}: {clause}."
        + (f" {_much_the_same(bar.attribute, bar.overlaps, schema)}" if bar.overlaps else "")
        for bar, clause in zip(result.bars, clauses, strict=False)
    ]


def scored_alone(findings: Findings) -> str:
    """A warning for a list of top drivers in which none allows for the others. Empty for any other list."""
    if findings.added or len(findings.ranking.drivers) < 2:
        return ""
    return "Each driver is scored alone, so one may just repeat another."


def reversal(ranking: RankingResult, found: Reversal) -> str:
    return " ".join(reversal_sentences(ranking, found))


def reversal_sentences(ranking: RankingResult, found: Reversal) -> tuple[str, str, str]:
    """That a gap reverses or vanishes; its two groups' raw levels; and their adjusted ones."""
    levels, groups = found.breakdown, (found.high, found.low)
    schema = ranking.data.schema
    name, given = spoken(levels.attribute, schema), named(levels.given, schema=schema)
    first, second = _figures(ranking, levels.adjusted, groups)
    return (
        f"The gap by {name} {'reverses' if found.reverses else 'all but vanishes'} within {given}.",
        f"Overall, {_gap(ranking, levels, levels.raw, groups, name)}.",
        f"With the same mix of {given} in both, that becomes {first} for {_label(levels, found.high)} "
        f"against {second} for {_label(levels, found.low)}.",
    )


def uneven_mix(ranking: RankingResult, found: Reversal) -> str:
    """The stratum that does most to raise the higher group. Empty where the strata have no names."""
    levels, groups = found.breakdown, [found.high, found.low]
    if not levels.strata:
        return ""
    rows = levels.within_rows
    shares = rows[:, groups] / levels.rows[groups]
    own = (np.nan_to_num(levels.within) * rows).sum(axis=1) / np.maximum(rows.sum(axis=1), 1)
    more = shares[:, 0] - shares[:, 1]
    at = int((more.clip(min=0) * (own - own.min())).argmax())
    if more[at] <= 0:
        return ""
    given = named(levels.given, schema=ranking.data.schema)
    return (
        f"The mix differs: {given} is {quoted(levels.strata[at])} in {percent(shares[at, 0])} "
        f"of the {ranking.words.plural} for {_label(levels, found.high)}, "
        f"against {percent(shares[at, 1])} for {_label(levels, found.low)}."
    )


def other_reversals(others: Sequence[Reversal]) -> str:
    clauses = [
        f"{shortened(each.breakdown.attribute, 40)} {'reverses' if each.reverses else 'vanishes'} within "
        f"{named(each.breakdown.given)}"
        for each in others
    ]
    return f"Also, the gap by {'; the gap by '.join(clauses)}." if clauses else ""


def why(result: AddedResult, adjusted: AdjustedResult) -> str:
    """What an attribute's adjusted levels show, and what it adds."""
    ranking, found = result.ranking, adjusted.breakdown
    name, given = spoken(found.attribute, ranking.data.schema), named(found.given, schema=ranking.data.schema)
    if np.isnan(found.adjusted.value).all():
        return f"{name} cannot be told apart from {given}: no two of its groups have like rows to compare."
    if turned := reversal_in(found):
        said = [reversal(ranking, turned)]
    elif found.partition.field.is_yes_no and (both := _raw_then_adjusted(adjusted, named=True)):
        said = [f"{both[0].upper()}{both[1:]}."]
    elif gap := _adjusted_gap(adjusted, name):
        said = [f"Allowing for {given}, {gap}."]
    else:
        said = [f"Allowing for {given}, no two groups of {name} clearly differ overall."]
    summary = ranking.groupings[found.attribute].summary
    if bar := next((bar for bar in result.clear if bar.attribute == found.attribute), None):
        low, high = (percent(summary.share(end)) for end in (bar.low, bar.high))
        said.append(f"It explains a further {drivers.gain_text(bar.adds, summary, in_bits=False)}")
        said.append(f"(likely {low} to {high}).")
    elif result.given:
        said += ranking.table.set_index("attribute")["reasons"][found.attribute]
    else:
        said.append("It is not among the drivers.")
    if np.isnan(found.adjusted.value).any():
        said.append("A group with no like rows in the others has no adjusted figure.")
    return " ".join(said)


def picked_on_sample(result: AddedResult | None) -> str:
    return from_sample(result.drawn_from, "What columns add to others is") if result else ""


def from_sample(drawn_from: int, subject: str) -> str:
    return f"{subject} from a sample of the {drawn_from:,} rows." if drawn_from else ""
