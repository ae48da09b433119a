"""Whom to act on and what that is worth, in plain sentences. Each says which rows it is about."""

import math

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Tie
from infogain.analysis.record import Decision
from infogain.data.dataset import Dataset
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import Scores
from infogain.evaluation.segments import FAILS, Segments
from infogain.evaluation.sums import Z_95
from infogain.explain.drivers import lift_text
from infogain.explain.rounding import amount, exact, level, percent
from infogain.models.kinds import MODEL_KINDS
from infogain.wording import counted, listed, quoted, shortened

CHECKS = (
    "A segment holds when its whole interval lies on its own side of the average. It does not hold when the "
    "held-out rows clearly fall short of the training rows, by over half the way back to the average."
)
_NOTICED_GAP = 0.03


def judged_rows(listing: Listing, count: float | np.ndarray) -> str:
    """A count with the kind of rows that judge the list, such as "250 held-out rows"."""
    return counted(round(float(count)), "held-out row" if listing.held else "training row")


def outcome(scores: Scores) -> str:
    """The event as a clause, such as: churn is “Yes”."""
    return f"{shortened(scores.target, 40)} is {quoted(scores.event)}"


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
    scores, whole = listing.judged, listing.whole
    rows = judged_rows(listing, whole.rows)
    if scores.is_numeric:
        if scores.of_amounts.spread:
            return ""
        alike = f"{shortened(scores.target, 40)} is the same in all"
    elif 0 < whole.event_rows < whole.rows:
        return ""
    else:
        alike = f"{outcome(scores)} in {'all' if whole.event_rows else 'none'}"
    return f"{alike} of the {rows}, so they cannot check the list. Hold out more rows, or in another way."


def question(listing: Listing, data: Dataset, event_index: int) -> str:
    """The question that the list answers, with the table's overall rate or mean."""
    scores, rows = listing.judged, counted(data.n_rows, "row")
    overall = level(data.objective.estimates(data.totals)[event_index], data.schema, spread(scores))
    if scores.is_numeric:
        return f"Over {rows}, the mean {shortened(scores.target, 40)} is {overall}. Which rows have most?"
    return f"In {overall} of {rows}, {outcome(scores)}. Which rows are likeliest, and what sets them apart?"


def _differs_from_table(listing: Listing) -> bool:
    """Whether the list takes another share of the held-out rows than of the table, beyond chance."""
    share, rows = listing.n_listed / listing.n_rows, float(listing.whole.rows)
    if not listing.held or listing.model.schema.weight:
        return False
    return abs(share - listing.share) > max(_NOTICED_GAP, Z_95 * math.sqrt(share * (1 - share) / rows))


def answer(listing: Listing) -> str:
    """The headline: what the top of the list holds."""
    scores, top, whole, schema = listing.judged, listing.top, listing.whole, listing.model.schema
    if len(scores.ranked.scores) == 1:
        rows = "held-out row" if listing.held else "row"
        return f"The model gives every {rows} the same score, so it cannot say which to act on."
    if not top.rows and listing.tie:
        return (
            f"None of the {judged_rows(listing, whole.rows)} is on so short a list, so they cannot check it."
        )
    if not top.rows:
        highest = f"{scores.ranked.scores[0]:,.6g}"
        rows = "held-out row" if listing.held else "row"
        return f"No {rows} scores {exact(listing.cutoff)} or more: the highest score is {highest}."
    which = " of the held-out rows" if _differs_from_table(listing) else ""
    start, target = f"The top {percent(listing.share)}{which} by score", shortened(scores.target, 40)
    if not has_shares(scores):
        mean, overall = (level(float(sums.mean), schema, spread(scores)) for sums in (top, whole))
        return f"{start} have a mean {target} of {mean}, against {overall} overall."
    held = f"the total {target}" if scores.is_numeric else f"the rows where {outcome(scores)}"
    lift = lift_text(float(top.mean / whole.mean))
    return f"{start} hold {percent(listing.captured)} of {held}, {lift} times the average."


def basis(listing: Listing) -> str:
    """Which rows the answer was measured on, and how sure it is."""
    scores, rows = listing.judged, judged_rows(listing, listing.whole.rows)
    if not listing.held:
        said = f"Measured on the {rows}, as none are held out. That flatters the model."
    else:
        said = f"Measured on {rows}, which the model never saw."
    if listing.held and has_shares(scores) and 0 < listing.share < 1:
        low, high = (percent(float(e[0])) for e in scores.ranked.captured_interval(np.array([listing.share])))
        said += f" On others like them, expect {low} to {high}." if low != high else ""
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
    if decision.by == "share" and abs(100 * listing.share - decision.percent) >= 0.5:
        nearest = f"the list nearest to {decision.percent:g}% is {percent(listing.share)}"
        return f"Rows with the same score stay together, so {nearest}."
    if decision.by == "rows" and listing.n_listed != min(decision.rows, listing.n_rows):
        nearest = f"the list nearest to {counted(decision.rows, 'row')} is {listing.n_listed:,}"
        return f"Counted rows with the same score stay together, so {nearest}."
    return ""


def call_list(listing: Listing) -> str:
    """How many rows of the whole table are on the list, and from what score."""
    which = "the highest by score" if listing.tie else f"those that score {exact(listing.cutoff)} or more"
    said = f"The call list holds {listing.n_listed:,} of all {counted(listing.n_rows, 'row')} in the table: "
    said += f"{which}."
    if listing.model.known_settings().get("cautious"):
        said += " A score is its leaf’s own figure, drawn towards the parent’s when the leaf is small."
    if _differs_from_table(listing):
        share = listing.n_listed / listing.n_rows
        said += (
            f" That is {percent(share)} of the table but {percent(listing.share)} of the held-out rows, "
            f"because those score {'higher' if listing.share > share else 'lower'} than the rest."
        )
    if count := listing.model.schema.count:
        said += f" A line of it stands for as many rows as {quoted(count)} says."
    return said


def tenths(listing: Listing) -> str:
    rows = judged_rows(listing, listing.judged.n_rows)
    return f"The {rows} by tenths, from the highest scores down. Rows that tie are shared between tenths."


def confusion(listing: Listing) -> list[str]:
    """The rows acted on and left, rightly and wrongly, in two sentences. Empty for an amount."""
    if listing.judged.is_numeric:
        return []
    top, rest, event = listing.top, listing.whole - listing.top, quoted(listing.judged.event)
    caught, missed = round(float(top.event_rows)), round(float(rest.event_rows))
    return [
        f"You would act on {top.rows:,.0f} of the {judged_rows(listing, listing.whole.rows)}: "
        f"{caught:,} rightly, being {event}, and {top.rows - caught:,.0f} in vain.",
        f"You would leave the other {rest.rows:,.0f}: {rest.rows - missed:,.0f} rightly, "
        f"and {missed:,} that you miss, being {event}.",
    ]


def error(listing: Listing) -> str:
    """How far off a predicted amount is on average."""
    scores, field = listing.judged, listing.model.schema.outcome
    guess = amount(scores.of_amounts.guess, field, scores.baseline_mae)
    return (
        f"On {judged_rows(listing, scores.n_rows)}, a prediction is off by {amount(scores.mae, field)} "
        f"on average, against {amount(scores.baseline_mae, field)} for always saying the mean, {guess}."
    )


def _beaten(best: Listing, stakes: Stakes, own: Listing) -> str:
    """A sentence where another list earns more on the judged rows than the recommended one. Else empty."""
    rivals = {
        "your list": own.top,
        "the break-even score": best.at(stakes.break_even).top,
        "acting on everyone": best.whole,
        "acting on no one": best.at(np.inf).top,
    }
    name = max(rivals, key=lambda rival: float(stakes.profit(rivals[rival])))
    if (more := float(stakes.profit(rivals[name]) - stakes.profit(best.top))) <= 1e-9 * stakes.cost:
        return ""
    shorter, longer = sorted((rivals[name], best.top), key=lambda sums: float(sums.rows))
    luck = ", which is within luck" if more <= stakes.margin(longer - shorter, best.whole) else ""
    return f" On these rows {name} earns {amount(more)} more than the recommended cut-off{luck}."


def profit(listing: Listing, stakes: Stakes, own: Listing) -> str:
    """What the recommended `listing` earns on the judged rows, and whether the user's `own` earns more."""
    top, whole = listing.top, listing.whole
    everyone = f"Acting on all of them earns {amount(float(stakes.profit(whole)))}."
    everyone += _beaten(listing, stakes, own)
    if not top.rows:
        return f"It acts on none of the {judged_rows(listing, whole.rows)}, and earns 0. {everyone}"
    earned, margin = amount(float(stakes.profit(top))), amount(stakes.margin(top, whole))
    return (
        f"It acts on {top.rows:,.0f} of the {judged_rows(listing, whole.rows)} and earns {earned}, "
        f"give or take {margin}. {everyone}"
    )


def worth(listing: Listing, best: Listing, stakes: Stakes) -> str:
    """What the list earns at the user's stakes, beside what the recommended one earns."""
    each = "unit" if listing.judged.is_numeric else "catch"
    earned, most = (amount(float(stakes.profit(part.top))) for part in (listing, best))
    said = (
        f"At {exact(stakes.value)} for each {each} and {exact(stakes.cost)} for each action, this list earns "
        f"{earned} on the {judged_rows(listing, listing.whole.rows)}."
    )
    if best.top.rows == listing.top.rows:
        return f"{said} It stops at the recommended cut-off.{_beaten(best, stakes, listing)}"
    return f"{said} {recommendation(best)} That earns {most}.{_beaten(best, stakes, listing)}"


def recommendation(best: Listing) -> str:
    if not best.n_listed:
        return "At this value and cost, no row is worth acting on."
    return f"The recommended cut-off is {exact(best.cutoff)}, which takes the top {percent(best.share)}."


def how_chosen(best: Listing, stakes: Stakes) -> str:
    """Why the cut-off is recommended, and why the curve may peak elsewhere."""
    even = f"{exact(stakes.cost)} ÷ {exact(stakes.value)}"
    said = f"An action pays for itself from a score of {even}, the cost over the value."
    if best.cutoff != stakes.break_even:
        runs = "high" if best.cutoff > stakes.break_even else "low"
        said += (
            f" But this model’s scores run too {runs}: in cross-validation on the training rows, the "
            "recommended cut-off earned clearly more."
        )
    if best.held:
        return f"{said} The curve is of the held-out rows, which chose nothing, so it may peak elsewhere."
    return f"{said} No rows are held out, so the curve flatters the model."


def best_segment(found: Segments, listing: Listing) -> str:
    """The leading segment's rate or mean, beside the average."""
    schema, scores = listing.model.schema, listing.judged
    if len(found.rules) == 1:
        return "The tree makes no split, so all the rows are one segment."
    sums, rows = found.training, "training row"
    if found.held and found.held.rows[0]:
        sums, rows = found.held, "held-out row"
    own, overall = (level(float(part.mean), schema, spread(scores)) for part in (sums[0], sums.whole()))
    rows = counted(round(float(sums.rows[0])), rows)
    has = f"{outcome(scores)} in {own} of its {rows}"
    if schema.is_numeric:
        has = f"its {rows} have a mean {shortened(schema.target, 40)} of {own}"
    return f"Segment {found.numbers[0]} leads: {has}, against {overall} overall."


def failing_segments(found: Segments) -> str:
    if not (failing := found.numbers[np.array(found.verdicts()) == FAILS].tolist()):
        return ""
    noun, verb = ("Segment", "does") if len(failing) == 1 else ("Segments", "do")
    return f"{noun} {listed(failing)} {verb} not hold on the held-out rows."
