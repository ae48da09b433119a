"""What acting on a list is worth, in plain sentences and formulas."""

import math

import numpy as np

from infogain.analysis.listing import Listing
from infogain.evaluation.profit import Stakes
from infogain.explain.decision import candidates, cutoff_text, score_text, with_currency
from infogain.explain.rounding import amount, exact, percent
from infogain.explain.working import Line, bold, fixed

UNTOLD = "These rows cannot tell what a list would earn."
EVERY_ACTION_WORKS = (
    "This assumes that acting changes every outcome on the list, which it seldom does. "
    "Give the share that it changes."
)


def money(value: float, listing: Listing) -> str:
    """A profit, rounded, and in the target's currency if that is an amount of money."""
    return with_currency(amount(value), listing.model.schema)


def earns(listing: Listing, stakes: Stakes) -> str:
    """What the list is expected to earn."""
    if not listing.n_listed:
        return "The list is empty, so it earns 0."
    if not listing.alike.weight:
        return "No row with a known outcome scores as high as this list, so its profit cannot be estimated."
    margin = money(stakes.margin(listing.alike, listing.n_listed), listing)
    profit = listing.profit(stakes)
    earned = f"{'lose' if profit < 0 else 'earn'} {money(abs(profit), listing)}"
    if listing.is_open:
        acting = f"your list, {listing.n_listed:,} of {candidates(listing)}"
    else:
        acting = f"a list like yours, {listing.n_listed:,} of {listing.words.count(listing.n_rows)}"
    return f"Acting on {acting}, should {earned}, give or take {margin}."


def stakes_said(listing: Listing, stakes: Stakes) -> str:
    """The cost, the value and the share changed that a profit rests on."""
    cost, share = with_currency(exact(stakes.cost), listing.model.schema), percent(stakes.effect)
    if listing.judged.is_numeric:
        brings = (
            f"bring in {share} of a row’s {listing.words.outcome}, at {exact(stakes.value)} for each unit"
        )
    else:
        brings = f"change {share} of the outcomes that it meets, each worth {exact(stakes.value)}"
    return f"An action costs {cost}, and is taken to {brings}."


def recommendation(best: Listing, own: Listing, stakes: Stakes) -> str:
    """The recommended cut-off and its profit, and any other list that does better on the judged rows."""
    if not best.n_listed:
        said = "At this value and cost, no row is worth acting on."
    elif best.n_listed == own.n_listed:
        said = "That is the recommended list."
    else:
        takes = f"which takes {best.n_listed:,} and should earn {money(best.profit(stakes), best)}"
        said = f"The recommended cut-off is {cutoff_text(best)}, {takes}."
    rivals = {
        "Your list": own,
        "The break-even score": best.at(stakes.break_even),
        "Acting on everyone": best.at(-np.inf),
        "Acting on no one": best.at(np.inf),
    }
    name = max(rivals, key=lambda rival: rivals[rival].profit(stakes))
    if (more := rivals[name].profit(stakes) - best.profit(stakes)) <= 1e-9 * stakes.cost:
        return said
    shorter, longer = sorted((best, rivals[name]), key=lambda listing: listing.share)
    margin = stakes.margin(longer.top - shorter.top, abs(longer.n_listed - shorter.n_listed))
    luck = ", which is within luck" if more <= margin else ""
    return f"{said} {name} comes out {money(more, best)} higher{luck}."


def how_chosen(best: Listing, stakes: Stakes) -> str:
    """Why the cut-off is recommended, and why the curve may peak elsewhere."""
    even = score_text(stakes.break_even, best.model.schema)
    said = f"An action pays for itself from a score of {even}: its cost over what it brings."
    if best.cutoff != stakes.break_even:
        runs = "high" if best.cutoff > stakes.break_even else "low"
        said += (
            f" But this model’s scores run too {runs}, and in cross-validation another cut-off earned more."
        )
    if best.is_fair:
        return f"{said} The curve has the luck of these rows in it, so it may peak elsewhere."
    return f"{said} No rows are held out, so the curve flatters the model."


def working(listing: Listing, best: Listing, stakes: Stakes) -> list[Line]:
    """The break-even score, and the profit of the user's list and of the recommended one."""
    gain, cost = fixed(stakes.gain), fixed(stakes.cost)
    lines = [
        Line("What an action brings", rf"{fixed(stakes.value)} \times {fixed(stakes.effect)} = {gain}"),
        Line("Break-even score", rf"\frac{{{cost}}}{{{gain}}} \approx {fixed(stakes.break_even)}"),
    ]
    noun = "mean" if listing.judged.is_numeric else "rate"
    for label, part in ("Your list", listing), ("The recommended list", best):
        if part.n_listed and part.alike.weight:
            each = rf"\left({gain} \times {fixed(float(part.alike.mean))} - {cost}\right)"
            formula = rf"{fixed(part.n_listed)} \times {each} \approx {bold(part.profit(stakes), 2)}"
            lines.append(Line(f"{label}: its rows, at the {noun} measured for such rows", formula))
    top, rows = listing.alike, listing.n_listed
    if rows and top.weight and math.isfinite(margin := stakes.margin(top, rows)):
        root = (
            rf"\sqrt{{(1 + {fixed(float(top.rows), 1)}/{fixed(rows)})/{fixed(float(top.effective_rows), 1)}}}"
        )
        product = rf"1.96 \times {fixed(rows)} \times {fixed(stakes.deviation(top), 3)} \times {root}"
        lines.append(
            Line(
                "Give or take: from the scatter of one row’s profit", rf"{product} \approx {fixed(margin, 2)}"
            )
        )
    return lines
