"""Whom to give an action to, what that gains and what it earns, in plain sentences."""

from infogain.analysis.record import Decision
from infogain.analysis.uplift import UpliftList
from infogain.evaluation.profit import Stakes
from infogain.explain import decision
from infogain.explain.rounding import amount, exact, percent
from infogain.explain.uplift import EffectText, action_name, measure
from infogain.wording import quoted


def hint(column: str) -> str:
    return (
        f"{quoted(column)} looks like an experiment. If so, this list may hold the very rows that the action "
        "puts off: it ranks by the outcome, and not by what the action changes."
    )


def gained_name(listing: UpliftList) -> str:
    """What the curve counts, such as "Extra customers that ordered"."""
    words, lead = listing.finding.words, "Extra" if listing.tree.action.goal == "raise" else "Fewer"
    if listing.tree.event is None:
        return f"{'Extra' if lead == 'Extra' else 'Less'} {words.outcome}"
    return f"{lead} {words.plural} that {words.outcome}"


def quantity(listing: UpliftList, value: float) -> str:
    """A number of outcomes, or a total amount, to three digits at most."""
    value = float(f"{value:.3g}")
    if listing.tree.event is None:  # A sum of percentages is in points.
        said, notation = amount(value, listing.tree.schema.outcome), listing.tree.schema.outcome.notation
        return said.replace("%", " points") if notation and notation.percent else said
    return f"{value:z,.{0 if abs(value) >= 9.5 else 1}f}".removesuffix(".0").replace("-", "−")


def _brings(listing: UpliftList, rows: int) -> str:
    """Such as "about 470 more that ordered"."""
    gained, words = float(listing.gained(rows)[0]), listing.finding.words
    is_more, size = gained * listing.tree.action.sign >= 0, quantity(listing, abs(gained))
    if listing.tree.event is None:
        return f"about {size} {'more' if is_more else 'less'} {words.outcome} in all"
    return f"about {size} {'more' if is_more else 'fewer'} that {words.outcome}"


def answer(listing: UpliftList) -> str:
    """What acting on the list should change."""
    tree, words, rows = listing.tree, listing.finding.words, listing.n_listed
    if not listing.n_helped:
        aim = f"{tree.action.goal}s {measure(tree, words)}"
        return (
            f"Act on no one: there is no sign that {action_name(tree)} {aim} for any of these {words.plural}."
        )
    if not rows:
        return "The list is empty: the action helps no row by as much as the cut-off."
    whom = f"all {words.count(rows)}" if rows == listing.n_rows else words.count(rows)
    if tree.steps and rows < listing.n_rows:
        whom = f"the {whom} that it helps most"
    giving = f"Giving {action_name(tree)} to {whom}"
    if listing.gained(rows)[1] <= 0:
        return f"{giving} is not clearly better than leaving them alone."
    return f"{giving} should mean {_brings(listing, rows)}."


def how_sure(listing: UpliftList, beside_segments: bool = False) -> str:
    """The rates behind the answer, its interval, and what acting on everyone would do.

    Beside the table of segments the rates are left out, so that no segment has two sets of figures.
    """
    if not (rows := listing.n_listed):
        return ""
    effect, figures = listing.effect_on(rows), EffectText(listing.tree)
    gained, low, high = (quantity(listing, value) for value in listing.gained(rows).tolist())
    judged = (
        "Rows ranked as high by a tree that never saw them" if listing.tree.steps else "The experiment’s rows"
    )
    verb = "gained" if listing.tree.action.goal == "raise" else "prevented"
    said = (
        f"{judged} had {figures.level(effect.treated)} with the action and {figures.level(effect.control)} "
        f"without. That makes {gained} {verb} (95% interval {low} to {high})."
    )
    if beside_segments:
        said = f"The 95% interval is {low} to {high}."
        if listing.tree.steps:
            said += " The figure comes from rows that the tree never saw, and not from the table above."
    if rows == listing.n_rows:
        return said
    luck = ", which is within luck" if not (listing.is_open or listing.tree.effect.direction) else ""
    return f"{said} Acting on all {listing.n_rows:,} would mean {_brings(listing, listing.n_rows)}{luck}."


def call_list(listing: UpliftList, chosen: Decision) -> str:
    """Which rows the list is drawn from, and why it is not as long as was asked."""
    words = listing.finding.words
    among = f"the {words.count(listing.n_rows)} with no outcome yet"
    if not listing.is_open:
        among = f"all {words.count(listing.n_rows)} in the table"
    part = "" if listing.n_listed == listing.n_rows else f"{listing.n_listed:,} of "
    said = [f"The list has {part}{among}."]
    asked = {"rows": chosen.rows, "share": listing.n_rows * chosen.percent / 100}.get(chosen.by)
    if asked is None and chosen.cutoff is not None:
        asked = int(listing.rows[listing.scores >= chosen.cutoff].sum())
    if listing.tie:
        said.append(decision.tie(listing.tie))
    elif asked is not None and min(asked, listing.n_rows) > listing.n_listed == listing.n_helped > 0:
        said.append(
            f"It stops there, as nothing shows that it helps the other {listing.n_rows - listing.n_helped:,}."
        )
    elif (
        chosen.by != "cutoff"
        and listing.n_listed
        and listing.tree.steps
        and asked
        and abs(min(asked, listing.n_rows) - listing.n_listed) >= 0.005 * listing.n_rows
    ):
        said.append(f"A segment’s rows stay together, so the nearest list takes {percent(listing.share)}.")
    if listing.n_listed and not listing.tree.steps:
        said.append("No segment is confirmed to gain more than another, so all rows have one score.")
    return " ".join(said)


def own_rows(listing: UpliftList) -> str:
    """That the list is of the experiment's own rows, whose outcome is known. Empty if it is not."""
    if listing.is_open or not listing.n_listed:
        return ""
    words = listing.finding.words
    known = (
        "whose outcome is already known"
        if listing.tree.event is None
        else f"including those that {words.outcome}"
    )
    return (
        f"These are the experiment’s own {words.plural}, {known}. The rule is meant for the next ones: "
        "score their file on Decide, under Use."
    )


def money(listing: UpliftList, value: float) -> str:
    return decision.with_currency(amount(value), listing.tree.table_schema)


def stakes_said(listing: UpliftList, stakes: Stakes) -> str:
    each = f"unit of {listing.finding.words.outcome}" if listing.tree.event is None else "outcome"
    verb = "gains" if listing.tree.action.goal == "raise" else "prevents"
    cost, value = exact(stakes.cost), exact(stakes.value)
    return f"An action costs {cost}, and each {each} that it {verb} is worth {value}."


def earns(listing: UpliftList, stakes: Stakes) -> str:
    """What the list should earn from the outcomes that the action changes, less the cost of every row."""
    if not listing.n_listed:
        return "The list is empty, so it earns 0."
    profit, low, high = listing.profit(stakes, listing.n_listed).tolist()
    earned = f"{'lose' if profit < 0 else 'earn'} {money(listing, abs(profit))}"
    return (
        f"Acting on your list of {listing.n_listed:,} should {earned} "
        f"(95% interval of the profit: {money(listing, low)} to {money(listing, high)})."
    )


def recommendation(listing: UpliftList, stakes: Stakes) -> str:
    """The list that should earn most, and the effect from which an action pays."""
    best, even = listing.recommended(stakes), EffectText(listing.tree).size(stakes.break_even)
    said = f"Only what the action changes is counted, so it pays where it helps by {even} or more"
    said += "." if listing.tree.event is None else f", which is a score of {exact(stakes.break_even)}."
    if not best.n_listed:
        return f"{said} At this value and cost, no row is worth acting on."
    if best.n_listed == listing.n_listed:
        return f"{said} That is your list."
    profit = money(listing, float(best.profit(stakes, best.n_listed)[0]))
    return f"{said} That list takes {best.n_listed:,}, and should earn {profit}."
