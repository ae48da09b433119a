"""Whom to act on, in plain sentences. Each says which rows it is about."""

import math

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Tie
from infogain.analysis.record import Decision
from infogain.data.dataset import Dataset
from infogain.data.phrases import with_unit
from infogain.data.schema import Schema
from infogain.data.sums import Z_95
from infogain.evaluation.scores import Scores
from infogain.explain.performance import past_ceiling
from infogain.explain.rounding import amount, exact, level, percent
from infogain.explain.scorecard import totals_acted_on
from infogain.models.kinds import MODEL_KINDS
from infogain.models.scorecard.model import Scorecard
from infogain.wording import counted, quoted

_NOTICED_GAP = 0.03
_FEWEST_EVENTS = 10


def judged_rows(listing: Listing, count: float | np.ndarray) -> str:
    """A count with the kind of rows that judge the list, such as "250 held-out customers"."""
    kind = "" if listing.judged.shuffles else "held-out" if listing.is_fair else "training"
    return listing.words.count(float(count), kind)


def has_shares(scores: Scores) -> bool:
    """Whether shares of the total make sense. They do not if it is zero, or if amounts can be negative."""
    return bool(scores.ranked.whole.total > 0) and not (scores.is_numeric and scores.of_amounts.negative)


def spread(scores: Scores) -> float:
    """A typical difference between amounts, which decides how finely they are rounded."""
    return scores.baseline_mae if scores.is_numeric else 0.0


def round_step(span: float, least: float = 0) -> float:
    """A power of ten that crosses `span` in ten to a hundred steps."""
    return max(10 ** math.floor(math.log10(span) - 1) if span > 0 else 1, least)


def score_text(score: float, schema: Schema) -> str:
    """A cut-off: a chance as a percentage, or an amount in the target's currency."""
    notation = schema.outcome.notation
    if not schema.is_numeric or (notation and notation.percent):
        rounded = float(f"{100 * score:.4g}")
        return f"{'' if math.isclose(rounded, 100 * score) else 'about '}{exact(rounded)}%"
    return with_currency(exact(score), schema)


def last_total(listing: Listing) -> tuple[int, str] | None:
    """The total at which a card's list ends, as `totals_acted_on` gives it. None for other models."""
    if isinstance(card := listing.model, Scorecard) and card.columns:
        return totals_acted_on(card, listing.cutoff, listing.judged.event_index)
    return None


def cutoff_text(listing: Listing) -> str:
    """Where a list ends, in words that cannot be taken for a share of the rows."""
    if ends := last_total(listing):
        return f"{ends[0]} points or {ends[1]}"
    score = score_text(listing.cutoff, listing.model.schema)
    return score if listing.model.schema.is_numeric else f"a chance of {score}"


def with_currency(digits: str, schema: Schema) -> str:
    """A number's `digits` with the currency of a numeric target, where it has one."""
    notation = schema.outcome.notation
    if not (schema.is_numeric and notation and len(notation.currencies) == 1):
        return digits
    digits += "0" if len(digits.partition(".")[2]) == 1 else ""
    return "−" * digits.startswith("−") + with_unit(digits.removeprefix("−"), schema.outcome)


def too_few(listing: Listing) -> str:
    """That the judged rows hold too few events, or too few others, to judge a list. Empty otherwise."""
    events, n_rows = round(float(listing.whole.event_rows)), listing.judged.n_rows
    if (
        listing.judged.is_numeric
        or not listing.is_fair
        or not 0 < min(events, n_rows - events) < _FEWEST_EVENTS
    ):
        return ""
    some = f"Only {events}" if events < _FEWEST_EVENTS else f"All but {n_rows - events}"
    rows = judged_rows(listing, n_rows)
    return f"{some} of the {rows} {listing.words.outcome}. That is too few to tell how well any list does."


def all_alike(listing: Listing) -> str:
    """That the judged rows all have one outcome, and so cannot check the list. Empty otherwise."""
    scores, whole, outcome = listing.judged, listing.whole, listing.words.outcome
    rows, events = judged_rows(listing, whole.rows), round(float(whole.event_rows))
    if scores.is_numeric:
        alike = "" if scores.of_amounts.spread else f"{outcome} is the same in all of the {rows}"
    else:
        alike = "" if 0 < events < scores.n_rows else f"{'All' if events else 'None'} of the {rows} {outcome}"
    return alike and f"{alike}, so they cannot check the list. Hold out more rows, or in another way."


def cannot_judge(listing: Listing) -> str:
    """Why the rows cannot judge the list. Empty where they can."""
    return all_alike(listing) or too_few(listing)


def question(listing: Listing, data: Dataset, event_index: int) -> str:
    """The question that the list answers, with the table's overall rate or mean."""
    rows, outcome = listing.words.count(data.n_rows), listing.words.outcome
    overall = level(data.objective.estimates(data.totals)[event_index], data.schema, spread(listing.judged))
    if data.schema.is_numeric:
        return f"Over {rows}, {outcome} averages {overall}. Which have the most?"
    return f"Of {rows}, {overall} {outcome}. Which are likeliest, and what sets them apart?"


def _differs_from_candidates(listing: Listing) -> bool:
    """Whether the list takes another share of the judged rows than of its candidates, beyond chance."""
    share, rows = listing.n_listed / listing.n_rows, float(listing.whole.rows)
    if not listing.is_fair or listing.model.schema.weight:
        return False
    return abs(share - listing.share) > max(_NOTICED_GAP, Z_95 * math.sqrt(share * (1 - share) / rows))


def answer(listing: Listing) -> str:
    """The headline: how the top of the list differs from the rest, and how much it catches."""
    scores, top, words, schema = listing.judged, listing.top, listing.words, listing.model.schema
    if unjudged := cannot_judge(listing):
        return unjudged
    if len(listing.known.scores) == 1:
        row = "held-out row" if listing.is_fair and not scores.shuffles else "row"
        return f"The model gives every {row} the same score, so it cannot say which to act on."
    if not top.rows:
        rows = judged_rows(listing, listing.whole.rows)
        if listing.tie:
            return f"None of the {rows} is on so short a list, so they cannot check it."
        highest = score_text(float(f"{listing.known.scores[0]:.4g}"), schema)
        least = score_text(listing.cutoff, schema)
        return f"None of the {rows} scores {least} or more: the highest score is {highest}."
    own, overall = (level(float(sums.mean), schema, spread(scores)) for sums in (top, listing.whole))
    kind = "held-out " if _differs_from_candidates(listing) and not scores.shuffles else ""
    ranked = f"{percent(listing.share)} of {kind}{words.plural} ranked highest"
    if not scores.is_numeric:
        caught = f"That catches {percent(listing.captured)} of all such {words.plural}."
        return f"Of the {ranked}, {own} {words.outcome}, against {overall} overall. {caught}"
    held = f" They hold {percent(listing.captured)} of the total." if has_shares(scores) else ""
    return f"For the {ranked}, {words.outcome} averages {own}, against {overall} overall.{held}"


def how_sure(listing: Listing) -> str:
    """What to expect of new rows. Empty where the judged rows cannot say."""
    if cannot_judge(listing) or not (
        listing.is_fair and has_shares(listing.judged) and 0 < listing.share < 1
    ):
        return ""
    ends = [float(end[0]) for end in listing.curve.captured_interval(np.array([listing.share]))]
    (low, high), remark = map(percent, ends), past_ceiling(listing.curve, listing.share, ends[1])
    verb = "hold" if listing.judged.is_numeric else "catch"
    said = f"On new {listing.words.plural} like these, expect such a list to {verb} {low} to {high}{remark}."
    return said if low != high else ""


def basis(listing: Listing, by_hand: bool = False) -> str:
    """Which rows the answer was measured on. `by_hand` marks a tree that the user has changed."""
    shuffles, rows = listing.judged.shuffles, judged_rows(listing, listing.whole.rows)
    if shuffles:
        said = f"Measured on all {rows}, each scored by a model like this one that never saw that row."
        said += f" It is the average of {shuffles} such trials." if shuffles > 1 else ""
    elif listing.is_fair and by_hand:
        said = f"As you changed this tree by hand, it is measured on the {rows} alone, which it never saw."
    elif listing.is_fair:
        said = f"Measured on {rows}, which the model never saw."
    else:
        said = f"Measured on the {rows}, as none are held out. That flatters the model."
    if weight := listing.model.schema.weight:
        said += f" Shares and rates are weighted by {quoted(weight)}; counts are of rows."
    return said


def units(data: Dataset) -> str:
    """That the rows belong to fewer units, which is what the checks count. Empty if each row is its own."""
    if not data.schema.unit:
        return ""
    return (
        f"The rows belong to {data.n_units:,} different {quoted(data.schema.unit)}. The checks and ranges "
        "count those, and keep each one’s rows together. Shares and the list are still of rows."
    )


def tie(found: Tie) -> str:
    """How a budget chose among the rows that tie at its end."""
    said = f"{found.rows:,} rows tie for the last {counted(found.taken, 'place')}."
    if found.ordered_by:
        return f"{said} Those that {MODEL_KINDS[found.ordered_by].noun} scores highest were taken."
    return f"{said} They were taken in the table’s order, so others would do as well."


def budget_in_sql(budget: int) -> str:
    return (
        f"A query scores each row alone, so it has no decision for a budget. Sort by its score and take the "
        f"top {budget:,}, or score a file, where ties are settled too."
    )


def ties(listing: Listing, decision: Decision) -> str:
    """How a tie at the end of the list was settled. Empty if the list stops cleanly where it was asked to."""
    if listing.tie:
        return tie(listing.tie)
    share = listing.n_listed / listing.n_rows if listing.has_own_shares else listing.share
    if decision.by == "share" and abs(100 * share - decision.percent) >= 0.5:
        nearest = f"the list nearest to {decision.percent:g}% is {percent(share)}"
        return f"Rows with the same score stay together, so {nearest}."
    if decision.by == "rows" and listing.n_listed != min(decision.rows, listing.n_rows):
        nearest = f"the list nearest to {counted(decision.rows, 'row')} is {listing.n_listed:,}"
        return f"Counted rows with the same score stay together, so {nearest}."
    return ""


def candidates(listing: Listing) -> str:
    """The rows that the list is drawn from, such as "the 1,000 customers with no outcome yet"."""
    rows = listing.words.count(listing.n_rows)
    return f"the {rows} with no outcome yet" if listing.is_open else f"all {rows} in the table"


def call_list(listing: Listing) -> str:
    """How many rows are on the list, and which they were drawn from."""
    schema, words = listing.model.schema, listing.words
    said = f"The call list holds {listing.n_listed:,} of {candidates(listing)}"
    if listing.tie or not math.isfinite(listing.cutoff):
        said += ": the highest by score." if listing.n_listed else "."
    elif last_total(listing):
        said += f": those with {cutoff_text(listing)}."
    else:
        score = "predicted at" if schema.is_numeric else "with a predicted chance of"
        said += f": those {score} {score_text(listing.cutoff, schema)} or more."
    if listing.is_open:
        alike, top = listing.alike, listing.top
        if alike.weight and not (cannot_judge(listing) or math.isclose(alike.mean, top.mean, rel_tol=0.05)):
            own = level(float(alike.mean), schema, spread(listing.judged))
            has = f"{words.outcome} averages {own}" if schema.is_numeric else f"{own} {words.outcome}"
            said += f" They differ from the known ones: of those that score as they do, {has}."
    elif _differs_from_candidates(listing):
        share = listing.n_listed / listing.n_rows
        said += (
            f" That is {percent(share)} of them, but the same cut-off takes {percent(listing.share)} of the "
            f"rows that it was measured on, as those score {'higher' if listing.share > share else 'lower'}."
        )
    if count := listing.model.schema.count:
        said += f" A line of it stands for as many rows as {quoted(count)} says."
    return said


def tenths(listing: Listing) -> str:
    rows = judged_rows(listing, listing.judged.n_rows)
    return f"The {rows} by tenths, from the highest scores down. Rows that tie are shared between tenths."


def confusion(listing: Listing) -> list[str]:
    """The judged rows acted on and left, rightly and wrongly, in two sentences. Empty for an amount."""
    if listing.judged.is_numeric:
        return []
    top, whole, outcome = listing.top, listing.whole, listing.words.outcome
    taken, caught, rows, events = (
        round(float(n)) for n in (top.rows, top.event_rows, whole.rows, whole.event_rows)
    )
    about, missed = "about " if listing.judged.shuffles or listing.tie else "", events - caught
    return [
        f"Of the {judged_rows(listing, rows)} whose outcome is known, you would act on {taken:,}: "
        f"{about}{caught:,} rightly, as they {outcome}, and {taken - caught:,} in vain.",
        f"You would leave the other {rows - taken:,}: {about}{rows - taken - missed:,} rightly, "
        f"and {missed:,} that you miss.",
    ]


def error(listing: Listing) -> str:
    """How far off a predicted amount is on average."""
    scores, field = listing.judged, listing.model.schema.outcome
    return (
        f"On {judged_rows(listing, scores.n_rows)}, a prediction is off by {amount(scores.mae, field)} "
        f"on average, against {amount(scores.baseline_mae, field)} for always saying the mean."
    )
