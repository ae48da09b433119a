"""Whom to act on and what that is worth, in plain sentences. Each says which rows it is about."""

import math

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.record import Decision
from infogain.data.dataset import Dataset
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import Scores
from infogain.evaluation.segments import FAILS, Segments
from infogain.evaluation.sums import Z_95
from infogain.explain.drivers import lift_text
from infogain.explain.rounding import amount, exact, level, percent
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


def ties(listing: Listing, decision: Decision) -> str:
    """Why the list stops somewhere other than was asked. Empty if it does not."""
    if decision.by == "share" and abs(100 * listing.share - decision.percent) >= 0.5:
        asked, found = f"{decision.percent:g}%", percent(listing.share)
    elif decision.by == "rows" and listing.n_listed != min(decision.rows, listing.n_rows):
        asked, found = counted(decision.rows, "row"), f"{listing.n_listed:,}"
    else:
        return ""
    return f"Rows with the same score stay together, so the list nearest to {asked} is {found}."


def call_list(listing: Listing) -> str:
    """How many rows of the whole table are on the list, and from what score."""
    said = (
        f"The call list holds {listing.n_listed:,} of all {counted(listing.n_rows, 'row')} in the table: "
        f"those that score {exact(listing.cutoff)} or more."
    )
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


def _beaten(best: Listing, stakes: Stakes) -> str:
    """A sentence where acting on everyone or on no one beats the best cut-off, which other rows chose."""
    earned = float(stakes.profit(best.top))
    if (more := float(stakes.profit(best.whole)) - earned) > 0:
        rival = f"acting on everyone earns {amount(more)} more than"
    elif earned < 0:
        rival = "acting on no one does better than"
    else:
        return ""
    chosen_on = "the training rows" if best.held else "cross-validated scores"
    return f" So on these rows {rival} the best cut-off, which was chosen on {chosen_on}."


def profit(listing: Listing, stakes: Stakes) -> str:
    """What the listing's own cut-off earns on the judged rows."""
    top, whole = listing.top, listing.whole
    everyone = f"Acting on all of them earns {amount(float(stakes.profit(whole)))}."
    everyone += _beaten(listing, stakes)
    if not top.rows:
        return f"It acts on none of the {judged_rows(listing, whole.rows)}, and earns 0. {everyone}"
    earned, margin = amount(float(stakes.profit(top))), amount(stakes.margin(top, whole))
    return (
        f"It acts on {top.rows:,.0f} of the {judged_rows(listing, whole.rows)} and earns {earned}, "
        f"give or take {margin}. {everyone}"
    )


def worth(listing: Listing, best: Listing, stakes: Stakes) -> str:
    """What the list earns at the user's stakes, beside what the best cut-off earns."""
    each = "unit" if listing.judged.is_numeric else "catch"
    value, cost = exact(stakes.value), exact(stakes.cost)
    earned, most = (amount(float(stakes.profit(part.top))) for part in (listing, best))
    said = (
        f"At {value} for each {each} and {cost} for each action, this list earns {earned} on the "
        f"{judged_rows(listing, listing.whole.rows)}."
    )
    if best.cutoff == np.inf:
        return f"{said} {best_cutoff(best)}"
    if best.top.rows == listing.top.rows:
        return f"{said} It stops at the best cut-off.{_beaten(best, stakes)}"
    return (
        f"{said} The cut-off that did best in training takes the top {percent(best.share)}, and earns {most}."
        f"{_beaten(best, stakes)}"
    )


def best_cutoff(best: Listing) -> str:
    if best.cutoff == np.inf:
        return "At this value and cost, it pays best to act on no row."
    return f"The best cut-off is {exact(best.cutoff)}, which takes the top {percent(best.share)}."


def how_chosen(best: Listing) -> str:
    chosen = "The best cut-off was chosen on the training rows, each scored by a model fitted without it."
    if best.held:
        return f"{chosen} The curve is of the held-out rows, so it may peak elsewhere."
    return f"{chosen} No rows are held out, so the curve flatters the model."


def against_break_even(best: Listing, stakes: Stakes) -> str:
    """Why the best cut-off differs from the break-even score. Empty if they are equal."""
    if best.cutoff == np.inf or math.isclose(best.cutoff, stakes.break_even):
        return ""
    return (
        f"The break-even score of {amount(stakes.break_even)} would be best if every score were exactly "
        "right. The best cut-off differs because it goes by what the rows really earned, and is a round "
        "number between two scores."
    )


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
