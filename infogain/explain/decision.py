"""Whom to act on, in plain sentences. Each says which rows it is about."""

import math

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Tie
from infogain.analysis.record import Decision
from infogain.data.dataset import Dataset
from infogain.evaluation.scores import Scores
from infogain.evaluation.segments import FAILS, Segments
from infogain.evaluation.sums import Z_95
from infogain.explain.rounding import amount, exact, level, percent
from infogain.models.kinds import MODEL_KINDS
from infogain.wording import counted, listed, quoted

CHECKS = (
    "A segment holds when its whole interval lies on its own side of the average. It does not hold when the "
    "held-out rows clearly fall short of the training rows, by over half the way back to the average."
)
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


def cannot_judge(listing: Listing) -> str:
    """Why the rows cannot judge the list, such as that none has the event. Empty where they can."""
    scores, whole, outcome = listing.judged, listing.whole, listing.words.outcome
    rows, events = judged_rows(listing, whole.rows), round(float(whole.event_rows))
    if scores.is_numeric:
        alike = "" if scores.of_amounts.spread else f"{outcome} is the same in all of the {rows}"
    elif 0 < events < scores.n_rows:
        if scores.shuffles and events < _FEWEST_EVENTS:
            return f"Only {events} of the {rows} {outcome}. That is too few to tell how well any list does."
        return ""
    else:
        alike = f"{'All' if events else 'None'} of the {rows} {outcome}"
    return alike and f"{alike}, so they cannot check the list. Hold out more rows, or in another way."


def question(listing: Listing, data: Dataset, event_index: int) -> str:
    """The question that the list answers, with the table's overall rate or mean."""
    rows, outcome = listing.words.count(data.n_rows), listing.words.outcome
    overall = level(data.objective.estimates(data.totals)[event_index], data.schema, spread(listing.judged))
    if data.schema.is_numeric:
        return f"Over {rows}, {outcome} averages {overall}. Which have most?"
    return f"Of {rows}, {overall} {outcome}. Which are likeliest, and what sets them apart?"


def _differs_from_candidates(listing: Listing) -> bool:
    """Whether the list takes another share of the judged rows than of its candidates, beyond chance."""
    share, rows = listing.n_listed / listing.n_rows, float(listing.whole.rows)
    if not listing.is_fair or listing.model.schema.weight:
        return False
    return abs(share - listing.share) > max(_NOTICED_GAP, Z_95 * math.sqrt(share * (1 - share) / rows))


def answer(listing: Listing) -> str:
    """The headline: how the top of the list differs from the rest, and how much it catches."""
    scores, top, words = listing.judged, listing.top, listing.words
    if len(listing.known.scores) == 1:
        row = "held-out row" if listing.is_fair and not scores.shuffles else "row"
        return f"The model gives every {row} the same score, so it cannot say which to act on."
    if not top.rows:
        rows = judged_rows(listing, listing.whole.rows)
        if listing.tie:
            return f"None of the {rows} is on so short a list, so they cannot check it."
        highest = f"{listing.known.scores[0]:,.6g}"
        return f"None of the {rows} scores {exact(listing.cutoff)} or more: the highest score is {highest}."
    own, overall = (
        level(float(sums.mean), listing.model.schema, spread(scores)) for sums in (top, listing.whole)
    )
    kind = "held-out " if _differs_from_candidates(listing) and not scores.shuffles else ""
    ranked = f"{percent(listing.share)} of {kind}{words.plural} ranked highest"
    if not scores.is_numeric:
        caught = f"That catches {percent(listing.captured)} of all such {words.plural}."
        return f"Of the {ranked}, {own} {words.outcome}, against {overall} overall. {caught}"
    held = f" They hold {percent(listing.captured)} of the total." if has_shares(scores) else ""
    return f"For the {ranked}, {words.outcome} averages {own}, against {overall} overall.{held}"


def how_sure(listing: Listing) -> str:
    """What to expect of new rows. Empty where the judged rows cannot say."""
    if not (listing.is_fair and has_shares(listing.judged) and 0 < listing.share < 1):
        return ""
    low, high = (percent(float(end[0])) for end in listing.curve.captured_interval(np.array([listing.share])))
    verb = "hold" if listing.judged.is_numeric else "catch"
    said = f"On new {listing.words.plural} like these, expect such a list to {verb} {low} to {high}."
    return said if low != high else ""


def basis(listing: Listing) -> str:
    """Which rows the answer was measured on."""
    shuffles, rows = listing.judged.shuffles, judged_rows(listing, listing.whole.rows)
    if shuffles:
        averaged = f", and averaged over {shuffles} shuffles" if shuffles > 1 else ""
        said = f"Measured on all {rows}, each scored by a model like this one that never saw it{averaged}."
    elif listing.is_fair:
        said = f"Measured on {rows}, which the model never saw."
    else:
        said = f"Measured on the {rows}, as none are held out. That flatters the model."
    if weight := listing.model.schema.weight:
        said += f" Shares, rates and profit are weighted by {quoted(weight)}; counts are of rows."
    return said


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
    share = listing.n_listed / listing.n_rows if listing.is_open else listing.share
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
    which = "the highest by score" if listing.tie else f"those that score {exact(listing.cutoff)} or more"
    said = f"The call list holds {listing.n_listed:,} of {candidates(listing)}: {which}."
    if _differs_from_candidates(listing):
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
    guess = amount(scores.of_amounts.guess, field, scores.baseline_mae)
    return (
        f"On {judged_rows(listing, scores.n_rows)}, a prediction is off by {amount(scores.mae, field)} "
        f"on average, against {amount(scores.baseline_mae, field)} for always saying the mean, {guess}."
    )


def best_segment(found: Segments, listing: Listing) -> str:
    """The rate or mean of the leading segment that has enough rows to go by, beside the average."""
    if len(found.rules) == 1:
        return "The tree makes no split, so all the rows are one segment."
    if not (leading := found.leading()):
        return "No segment above the average has enough held-out rows to back it."
    schema, words, at = listing.model.schema, listing.words, leading[0]
    sums, kind = (found.held, "held-out") if found.held else (found.training, "training")
    own, overall = (
        level(float(part.mean), schema, spread(listing.judged)) for part in (sums[at], sums.whole())
    )
    has = f"{words.outcome} averages {own}" if schema.is_numeric else f"{own} {words.outcome}"
    rows = words.count(sums.rows[at], kind)
    return f"Segment {found.numbers[at]} leads: of its {rows}, {has}, against {overall} overall."


def failing_segments(found: Segments) -> str:
    if not (failing := found.numbers[np.array(found.verdicts()) == FAILS].tolist()):
        return ""
    noun, verb = ("Segment", "does") if len(failing) == 1 else ("Segments", "do")
    return f"{noun} {listed(failing)} {verb} not hold on the held-out rows."
