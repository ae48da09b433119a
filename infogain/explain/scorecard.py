"""A points card in words and tables, as the page and the printed card give it."""

import numpy as np
import pandas as pd

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Policy
from infogain.analysis.results import ModelResult
from infogain.analysis.sensitive import sensitive_in
from infogain.explain.groups import sensitive_names
from infogain.explain.rounding import percent
from infogain.models.model import Cells
from infogain.models.scorecard.model import POINTS_TO_DOUBLE, Scorecard
from infogain.wording import counted, quoted

EMPTY = "No column clearly helps on these rows, so the card is empty and every row has the same chance."
BEYOND_THE_ENDS = "A number beyond a block’s first or last line takes that line."
UNMET_BLANKS = "In a column that had no blanks, “missing” is put with the line nearest the average."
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


def totals_acted_on(card: Scorecard, cutoff: float, event_index: int) -> tuple[int, str] | None:
    """The last total that reaches the cut-off, and whether "more" or "fewer" do too. None if none does."""
    totals = np.arange(card.highest_total + 1)
    acted_on = totals[card.estimates_at(totals)[:, event_index] >= cutoff].tolist()
    if not acted_on:
        return None
    return (acted_on[0], "more") if event_index == card.event_place else (acted_on[-1], "fewer")


def where_list_ends(card: Scorecard, policy: Policy, listing: Listing | None = None) -> str:
    """The totals that reach the cut-off, and the share that they take in a `listing`.

    It is empty without a cut-off, or under a budget, whose end moves.
    """
    if policy.cutoff is None or policy.budget or not card.columns:
        return ""
    if not (found := totals_acted_on(card, policy.cutoff, policy.event_index)):
        return "No total reaches the list’s cut-off."
    total, way = found
    chance = percent(float(card.chance_at(np.array([total]))[0]))
    takes = f", which takes about {percent(listing.share)} of the rows" if listing else ""
    return f"The list’s cut-off is a total of {total} or {way}{takes}. At {total}, the chance is {chance}."


def origin(result: ModelResult[Scorecard], file: str) -> str:
    """What the card was fitted on, and how well it ranks rows that it never saw, for its printed page."""
    said = f"Fitted on {counted(result.rows.train.n_rows, 'row')} of {quoted(file)}."
    if result.rows.held is None or np.isnan(result.scores.auc):
        return f"{said} It has not been tested on other rows."
    return f"{said} On rows that it was not fitted on, such a card has an AUC of {result.scores.auc:.2f}."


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
