"""What acting on a list is worth, in plain sentences and formulas."""

import math

import numpy as np

from infogain.analysis.listing import Listing
from infogain.evaluation.profit import Stakes
from infogain.explain.decision import candidates
from infogain.explain.rounding import amount, exact, percent
from infogain.explain.working import Line, bold, fixed

EVERY_ACTION_WORKS = (
    "This assumes that acting changes every outcome on the list, which it seldom does. "
    "Give the share that it changes."
)


def earns(listing: Listing, stakes: Stakes) -> str:
    """What the list is expected to earn."""
    if not listing.n_listed:
        return "The list is empty, so it earns 0."
    if not listing.top.weight:
        return "No row with a known outcome scores as high as this list, so its profit cannot be estimated."
    margin = stakes.margin(listing.top, listing.n_listed)
    earned = amount(listing.profit(stakes))
    if listing.is_open:
        acting = f"Acting on your list, {listing.n_listed:,} of {candidates(listing)},"
    else:
        acting = (
            f"Acting on a list like yours, {listing.n_listed:,} of {listing.words.count(listing.n_rows)},"
        )
    return f"{acting} should earn {earned}, give or take {amount(margin)}."


def stakes_said(listing: Listing, stakes: Stakes) -> str:
    each = "unit" if listing.judged.is_numeric else "outcome"
    return (
        f"An action costs {exact(stakes.cost)}, and is taken to change {percent(stakes.effect)} of the "
        f"{each}s that it meets, each worth {exact(stakes.value)}."
    )


def recommendation(best: Listing, own: Listing, stakes: Stakes) -> str:
    """The recommended cut-off and its profit, and any other list that does better on the judged rows."""
    if not best.n_listed:
        said = "At this value and cost, no row is worth acting on."
    elif best.n_listed == own.n_listed:
        said = "That is the recommended list."
    else:
        takes = f"which takes {best.n_listed:,} and should earn {amount(best.profit(stakes))}"
        said = f"The recommended cut-off is {exact(best.cutoff)}, {takes}."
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
    return (
        f"{said} {name} comes out {amount(more)} higher{', which is within luck' if more <= margin else ''}."
    )


def how_chosen(best: Listing, stakes: Stakes) -> str:
    """Why the cut-off is recommended, and why the curve may peak elsewhere."""
    said = (
        f"An action pays for itself from a score of {exact(stakes.break_even)}: its cost over what it brings."
    )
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
        if part.n_listed and part.top.weight:
            each = rf"\left({gain} \times {fixed(float(part.top.mean))} - {cost}\right)"
            formula = rf"{fixed(part.n_listed)} \times {each} \approx {bold(part.profit(stakes), 2)}"
            lines.append(Line(f"{label}: its rows, at the {noun} measured for such rows", formula))
    top, rows = listing.top, listing.n_listed
    if rows and top.weight and math.isfinite(margin := stakes.margin(top, rows)):
        root = rf"\sqrt{{1/{fixed(float(top.effective_rows), 1)} + 1/{fixed(rows)}}}"
        product = rf"1.96 \times {fixed(rows)} \times {fixed(stakes.deviation(top), 3)} \times {root}"
        lines.append(
            Line(
                "Give or take: from the scatter of one row’s profit", rf"{product} \approx {fixed(margin, 2)}"
            )
        )
    return lines
