"""A points card in words and tables, as the page and the printed card give it."""

import numpy as np
import pandas as pd

from infogain.analysis.policy import Policy
from infogain.analysis.sensitive import sensitive_in
from infogain.explain.groups import sensitive_names
from infogain.explain.rounding import percent
from infogain.models.model import Cells
from infogain.models.scorecard.model import POINTS_TO_DOUBLE, Scorecard
from infogain.wording import quoted

EMPTY = "No column clearly helps on these rows, so the card is empty and every row has the same chance."
BEYOND_THE_ENDS = "A number beyond a block’s first or last line takes that line."
POINTER = "For a model that can be printed and added up by hand, use the points card."
HOW_TO_LOOK_UP = "Find a total’s tens at the left, and its last digit at the top."
_FAINTEST = 0.0005


def outcome(card: Scorecard) -> str:
    return f"{quoted(card.schema.target)} is {quoted(card.event)}"


def how_to_use(card: Scorecard) -> str:
    if not card.columns:
        return EMPTY
    return (
        "Take the one line that fits the row from each block, and add up the points. "
        f"Every {POINTS_TO_DOUBLE} points double the odds that {outcome(card)}."
    )


def where_list_ends(card: Scorecard, policy: Policy) -> str:
    """The totals that reach the cut-off. Empty without one, or under a budget, whose end moves."""
    cutoff, event_index = policy.cutoff, policy.event_index
    if cutoff is None or policy.budget or not card.columns:
        return ""
    totals = np.arange(card.highest_total + 1)
    acted_on = totals[card.estimates_at(totals)[:, event_index] >= cutoff]
    if not len(acted_on):
        return "No total reaches the chosen cut-off."
    total, way = (acted_on[0], "more") if event_index == card.event_place else (acted_on[-1], "fewer")
    chance = percent(float(card.chance_at(np.array([total]))[0]))
    return f"The chosen cut-off is to act on a total of {total} or {way}. At {total}, the chance is {chance}."


def warning(card: Scorecard) -> str:
    """That the card gives points for sex, age or ethnicity, as far as can be told. Empty if it does not."""
    traits = sensitive_in([card])
    return f"This card gives points for {sensitive_names(traits)}." if traits else ""


def chance_grid(card: Scorecard) -> pd.DataFrame:
    """The chance at every total, ten to a line. Lines beyond 0.05% and 99.95% are joined into one each."""
    highest = card.highest_total
    tens = np.arange(0, highest + 1, 10)
    first = max(int(np.count_nonzero(card.chance_at(tens + 9) < _FAINTEST)) - 1, 0)
    last = max(min(int(np.count_nonzero(card.chance_at(tens) <= 1 - _FAINTEST)), len(tens) - 1), first)
    names, totals = [str(ten) for ten in tens[first : last + 1]], tens[first : last + 1, None] + np.arange(10)
    if first:
        names[0] += " or less"
    if last < len(tens) - 1:
        names[-1] += " or more"
    chances = np.clip(card.chance_at(totals), 1e-9, 1 - 1e-9)  # No total makes the outcome certain.
    cells = np.where(totals <= highest, np.vectorize(percent)(chances), "")
    return pd.DataFrame({"Points": names, **{f"+{digit}": cells[:, digit] for digit in range(10)}})


def row_points(card: Scorecard, cells: Cells) -> pd.DataFrame:
    """One row's line and points in each column of the card, and their total."""
    lines = [
        (column.field.name, column.labels[place], int(column.points[place]))
        for column in card.columns
        for place in column.places(cells)[:1]
    ]
    total = "Total", "", sum(points for *_, points in lines)
    return pd.DataFrame([*lines, total], columns=["Column", "Group", "Points"])
