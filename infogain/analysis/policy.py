"""A model put to use: which of its estimates orders the rows, and which rows are acted on."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from infogain.analysis.record import Decision
from infogain.data.schema import Schema
from infogain.errors import InputError
from infogain.models.model import Model
from infogain.models.saved.records import Spread


class Tie(NamedTuple):
    """The `rows` that share the score at which a budget runs out, of which some are `taken`.

    `ordered_by` is the kind of model that chose them. It is empty where they went in the table's order.
    """

    rows: int
    taken: int
    ordered_by: str = ""


@dataclass(frozen=True)
class Policy:
    """A row's score is the model's estimate at `event_index`. It is acted on if that reaches `cutoff`.

    With a `budget`, so many of a table's highest rows are acted on instead. The model `tie_break` then
    chooses among those that tie at the end of the list.
    """

    model: Model
    event_index: int
    cutoff: float | None = None
    budget: int | None = None
    tie_break: Model | None = None
    spreads: tuple[Spread, ...] = ()  # How its training rows were spread, if it came from a saved file.

    @property
    def event(self) -> Any:
        """The class of interest; None for a numeric target."""
        return None if self.model.schema.is_numeric else self.model.schema.classes[self.event_index]

    def tie_scores(self, frame: pd.DataFrame) -> np.ndarray | None:
        """The rows' scores by `tie_break`. None if there is no such model, or `frame` lacks its columns."""
        with suppress(InputError):
            if self.tie_break:
                return self.tie_break.estimates(self.tie_break.cells_of(frame))[:, self.event_index].copy()
        return None

    def fill_budget(self, scores: np.ndarray, tie_scores: np.ndarray | None) -> tuple[np.ndarray, Tie | None]:
        """Which rows of a whole table the budget takes, and the tie that it ends in, if any.

        A budget is left unspent rather than spent on rows that an action would not help.
        """
        if self.model.predicts_effect and np.count_nonzero(scores > 0) <= (self.budget or len(scores)):
            return scores > 0, None
        if self.budget is None or self.budget >= len(scores):
            return np.ones(len(scores), dtype=bool), None
        last = np.partition(scores, -self.budget)[-self.budget]
        chosen, tied = scores > last, np.flatnonzero(scores == last)
        room, ordered_by = self.budget - int(chosen.sum()), ""
        if self.tie_break and tie_scores is not None and np.ptp(tie_scores[tied]):
            tied, ordered_by = tied[np.argsort(-tie_scores[tied], kind="stable")], self.tie_break.kind
        chosen[tied[:room]] = True
        return chosen, Tie(len(tied), room, ordered_by) if room < len(tied) else None


def budget_of(chosen: Decision, schema: Schema) -> int | None:
    """The exact number of rows to list, if one is set. Counted rows have none: a line cannot be split."""
    return chosen.rows if chosen.by == "rows" and not schema.count else None
