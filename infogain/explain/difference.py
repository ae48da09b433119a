"""Why a figure moved, in sentences."""

import math
from typing import NamedTuple

from infogain.analysis.comparing import ChangeResult, day_text
from infogain.change.groups import period_name
from infogain.change.parts import Part
from infogain.data.conditions import Condition
from infogain.data.kinds import DAY
from infogain.explain.difference_figures import ChangeFigures
from infogain.wording import counted, listed, quoted, shortened

NO_PROOF = "The parts say where the difference lies. They do not prove what caused it."
_MOST_REASONS = 3
_NEARLY_ALL = 0.8  # A segment with this share of the rates' part stands for it.


class _Reason(NamedTuple):
    amount: float
    words: str


def subject(result: ChangeResult) -> str:
    """What is compared, such as "The share of customers that left"."""
    words, found = result.words, result.difference
    if not found.schema.is_numeric:
        return f"The share of {words.plural} that {words.outcome}"
    return f"The {'total' if found.figure == 'total' else 'average'} {words.outcome}"


def side_names(result: ChangeResult) -> list[str]:
    """The two groups' names, with their column's where they would not say what they are."""
    groups = result.difference.groups
    names = [shortened(name, 40) for name in groups.names]
    is_bare = groups.field.kind != "date" and any(len(name) < 4 and name.isdigit() for name in names)
    return (
        [f"{shortened(groups.column, 30)} {name}" for name in names]
        if is_bare and result.pairing.is_in_time
        else names
    )


def _places(result: ChangeResult, first: int) -> list[str]:
    """Such as "in Q1" and "in Q2", or "where sex is F" and "where it is M", from the side `first`."""
    names = side_names(result)[:: -1 if first else 1]
    if result.pairing.is_in_time:
        return [f"in {name}" for name in names]
    return [
        f"where {shortened(result.difference.groups.column, 40)} is {names[0]}",
        f"where it is {names[1]}",
    ]


def _moved(result: ChangeResult, move: float, plural: bool = True) -> str:
    """Such as "rates rose", or "the average is lower"."""
    noun = ("average" if result.difference.schema.is_numeric else "rate") + "s" * plural
    if result.pairing.is_in_time:
        verb = "rose" if move > 0 else "fell"
    else:
        verb = f"{'are' if plural else 'is'} {'higher' if move > 0 else 'lower'}"
    return f"{'' if plural else 'the '}{noun} {verb}"


def _because(result: ChangeResult, part: Part) -> str:
    plural, has_segments = result.words.plural, any(p.role == "segment" for p in result.difference.bars)
    if part.role == "rows":
        more = result.difference.weights[1] > result.difference.weights[0]
        return f"because there are {'more' if more else 'fewer'} {plural}"
    if part.role in ("new", "gone"):
        if result.pairing.is_in_time:
            return f"because {plural} where {part.subject} are {part.role}"
        return f"because {part.subject} only {_places(result, int(part.role == 'new'))[0]}"
    if part.role == "segment":
        return f"because {_moved(result, part.amount, plural=False)} where {part.subject}"
    if part.role == "elsewhere":
        return f"because {_moved(result, part.amount)} {'elsewhere' if has_segments else 'in general'}"
    return f"because {part.subject}"


def _reasons(result: ChangeResult, figures: ChangeFigures) -> tuple[list[_Reason], bool]:
    """The largest reasons, in the waterfall's order and rounding, and whether any are left out."""
    bars = result.difference.bars
    named = [part for part in bars if part.role != "luck" and figures.shown(part)]
    reasons = [_Reason(figures.shown(part), _because(result, part)) for part in named]
    if [part.role for part in named if part.kind == "rate"] == ["segment"]:
        own, of_rates = reasons[-1].amount, sum(figures.shown(part) for part in bars if part.kind == "rate")
        if of_rates and _NEARLY_ALL <= own / of_rates < 1:
            where = f"nearly all ({figures.size(own)}) where {named[-1].subject}"
            reasons[-1] = _Reason(of_rates, f"because {_moved(result, own)}, {where}")
    smaller = sorted(reasons, key=lambda reason: -abs(reason.amount))[_MOST_REASONS:]
    return [reason for reason in reasons if reason not in smaller], bool(smaller)


def _directed(result: ChangeResult, size: str, move: float) -> str:
    if result.pairing.is_in_time:
        return f"{'up' if move > 0 else 'down'} {size}"
    return f"{'+' if move > 0 else '−'}{size}"


def reason(result: ChangeResult, part: Part) -> str:
    """One named part as a sentence."""
    figures = ChangeFigures(result)
    size = figures.size(figures.shown(part), with_unit=True)
    return f"It is {'up' if part.amount > 0 else 'down'} {size} {_because(result, part)}."


def two_figures(result: ChangeResult) -> str:
    """Such as "The average bill was 52 in May and 55 in June", without a full stop."""
    found, figures, (first, second) = result.difference, ChangeFigures(result), _places(result, 0)
    start = f"{subject(result)} {'was' if result.pairing.is_in_time else 'is'}"
    return f"{start} {figures.level(found.before)} {first} and {figures.level(found.after)} {second}"


def headline(result: ChangeResult) -> str:
    """The answer in one sentence. Each number has its direction unless all go the same way."""
    found, figures = result.difference, ChangeFigures(result)
    move, (reasons, has_smaller) = found.after - found.before, _reasons(result, figures)
    if found.within_luck and not reasons:
        verdict = (
            "no difference" if math.isclose(found.before, found.after) else "a difference that is within luck"
        )
        return f"{two_figures(result)}: {verdict}."
    lead = _lead(result, figures)
    if not reasons:
        return f"{lead}, though no one part of that is beyond luck."
    rest = move - sum(reason.amount for reason in reasons)
    if len(reasons) == 1 and not found.within_luck and figures.is_nothing(rest):
        if [part.role for part in found.bars if part.role != "luck"] == ["elsewhere"]:
            of = f" of {shortened(result.explain_by, 40)}" if result.explain_by else ""
            unexplained = (
                f", and no {'group' if of else 'segment'}{of} or shift in the mix clearly accounts for it"
            )
            return f"{lead}{unexplained if found.searched else ''}."
        return f"{lead}, {reasons[0].words}."
    is_one_way = not found.within_luck and all(reason.amount * move > 0 for reason in reasons)
    said = []
    for at, reason in enumerate(reasons):
        size = figures.size(reason.amount, found.within_luck and not at)
        said.append(f"{size if is_one_way else _directed(result, size, reason.amount)} {reason.words}")
    joint = "but" if len(reasons) == 2 and reasons[0].amount * reasons[1].amount < 0 else "and"
    left = figures.size(rest) if is_one_way and rest * move > 0 else figures.signed(rest)
    ending = (
        ""
        if figures.is_nothing(rest)
        else f"; the remaining {left} {'is in smaller parts' if has_smaller else 'may be luck'}"
    )
    return f"{lead}: {', '.join(said[:-1])}{f', {joint} ' * (len(said) > 1)}{said[-1]}{ending}."


def _lead(result: ChangeResult, figures: ChangeFigures) -> str:
    found, what = result.difference, subject(result)
    move, (before, after) = found.after - found.before, side_names(result)
    size, where = figures.size(move, with_unit=True), _places(result, 1)
    if result.pairing.is_in_time:
        span = f"between {before} and {after}" if " to " in before + after else f"from {before} to {after}"
        if found.within_luck:
            return f"{what} did not clearly move {span}, but parts of it did"
        return f"{what} {'rose' if move > 0 else 'fell'} {size} {span}"
    if found.within_luck:
        return f"{what} is not clearly different {where[0]} than {where[1]}, but parts of it are"
    return f"{what} is {size} {'higher' if move > 0 else 'lower'} {where[0]} than {where[1]}"


def levels(result: ChangeResult) -> str:
    """The two figures with their rows, and how far luck reaches."""
    found, figures = result.difference, ChangeFigures(result)
    sides = zip(side_names(result), (found.before, found.after), found.whole.rows, strict=True)
    of = "over" if found.schema.is_numeric else "of"
    said = [f"{name}: {figures.level(level)} {of} {result.words.count(rows)}." for name, level, rows in sides]
    if not found.schema.is_numeric and found.by_luck >= 1:
        said.append("These are too few to tell any difference from luck.")
    elif not figures.is_nothing(found.by_luck):
        said.append(f"Luck alone could give up to {figures.size(found.by_luck, with_unit=True)}.")
    return " ".join(said)


def one_sided(result: ChangeResult) -> str:
    """The groups that appeared or vanished. Empty if there are none."""
    found, said = result.difference, []
    for side, groups in (1, found.appeared), (0, found.vanished):
        if groups:
            named = [f"{group.clause} ({result.words.count(group.rows)})" for group in groups]
            said.append(f"Found only {_places(result, side)[0]}: {listed(named, 3)}.")
    return " ".join(said)


def _days(condition: Condition, ends: tuple[int, int]) -> tuple[int, int]:
    """A period's first and last day, where an open end stands for the table's own. Clocks move neither."""
    low, high = condition.low / DAY, condition.high / DAY
    return round(low) if math.isfinite(low) else ends[0], round(high) - 1 if math.isfinite(high) else ends[1]


def cautions(result: ChangeResult) -> list[str]:
    """What makes the two periods unlike: one is not whole, or for a total, one is longer."""
    pairing, found, said = result.pairing, result.difference, []
    if (
        pairing.timeline is None
        or not pairing.timeline.periods
        or any(c.blank for c in found.groups.conditions)
    ):
        return []
    spans = [_days(condition, pairing.ends) for condition in found.groups.conditions]
    harm = "Its total is too low to compare." if found.figure == "total" else "Its figure may not be typical."
    for name, (first, last) in zip(side_names(result), spans, strict=True):
        if last > pairing.covered[1]:
            said.append(f"{name} is not whole: the rows end on {day_text(pairing.ends[1])}. {harm}")
        elif first < pairing.covered[0]:
            said.append(f"{name} is not whole: the rows start on {day_text(pairing.ends[0])}. {harm}")
    days = [last - first + 1 for first, last in spans]
    if (
        found.figure == "total"
        and not said
        and abs(days[1] - days[0]) > 0.025 * max(days)
        and any(p.role == "rows" for p in found.bars)
    ):
        before, after = side_names(result)
        lengths = f"{before} has {counted(days[0], 'day')} and {after} has {days[1]:,}"
        said.append(f"{lengths}, which may by itself change the number of rows.")
    return said


def passed_over(result: ChangeResult) -> str:
    """Says that the latest period was left out for not being whole. Empty if it was not."""
    if not (period := result.pairing.passed_over):
        return ""
    return f"{period_name(period.code)} is not whole, and is left out."


def restating(result: ChangeResult) -> str:
    if not (names := [quoted(name) for name in result.difference.restating]):
        return ""
    return f"Not searched: {listed(names)}, of which the two sides have few values in common."
