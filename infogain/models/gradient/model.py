"""A gradient-boosted model: a baseline, plus one table for each attribute or pair."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.schema import Schema, with_text_names
from infogain.information.measures import majority
from infogain.models.gradient.history import History
from infogain.models.gradient.losses import Link, Loss, loss_of
from infogain.models.gradient.monotone import Monotone
from infogain.models.gradient.ranges import Ranges
from infogain.models.gradient.terms import Term
from infogain.models.model import Cells, Model, required
from infogain.models.reasons import strongest
from infogain.progress import checkpoint_for
from infogain.wording import unused_name

if TYPE_CHECKING:
    from infogain.models.sql import SqlWriter


class AdditiveModel(Model):
    """A gradient-boosted model, as `gradient_boost` gives it: a baseline, plus an effect from each table.

    A row has one score for a number (the amount, or its log) or for two classes (the log-odds of the
    later), and otherwise one for each class.

    Attributes
    ----------
    baseline : ndarray
        The scores of the average row.
    terms : tuple of Term
        The tables of effects, strongest first.
    pairs : list of tuple
        The attributes of each table that crosses two.
    stop_reason : str
        How many rounds were run, and why no more.
    link : {'identity', 'log'}
        Whether an amount is the score itself, or its exponential.
    is_floored : bool
        Whether an amount below 0 is raised to 0.
    monotone : tuple
        The name and the direction of each attribute whose effect only rises or only falls.
    """

    kind = "gradient"

    def __init__(
        self,
        schema: Schema,
        baseline: np.ndarray,
        terms: tuple[Term, ...],
        totals: np.ndarray,
        stop_reason: str = "",
        history: History | None = None,
        *,
        link: Link = "identity",
        is_floored: bool = False,
        monotone: Monotone = (),
        ranges: Ranges | Callable[[], Ranges | None] | None = None,
    ) -> None:
        self.schema, self.baseline, self.terms, self.totals = schema, baseline, terms, totals
        self.stop_reason, self.history = stop_reason, history
        self.link, self.is_floored, self.monotone, self._ranges = link, is_floored, monotone, ranges
        self.used = tuple(sorted({index for term in terms for index in term.indices}))

    def __repr__(self) -> str:
        return f"AdditiveModel({len(self.terms)} terms, target={self.schema.target!r})"

    def require_history(self) -> History:
        return required(self.history)

    @property
    def data(self) -> Dataset:
        return self.require_history().data

    @property
    def pairs(self) -> list[tuple[str, ...]]:
        return [term.attributes for term in self.terms if len(term.indices) == 2]

    @property
    def loss(self) -> Loss:
        return loss_of(self.schema, self.link)

    @property
    def ranges(self) -> Ranges | None:
        """What `predict_range` draws on. It is fitted when first asked for, which a fold's model never is."""
        if callable(found := self._ranges):
            self._ranges = found = found()
        return found

    def without_history(self) -> Self:
        bare = copy(self)
        bare.schema, bare.history, bare._ranges = self.schema.only(self.used), None, self.ranges
        return bare

    def known_settings(self) -> dict[str, Any]:
        return {"link": self.link, "non_negative": self.is_floored, "monotone": self.monotone}

    def scores(self, cells: Cells) -> np.ndarray:
        """Each row's scores, with the shape (scores, rows)."""
        checkpoint_for(3, len(self.baseline) * cells.n_rows)
        scores = self.baseline[:, None].repeat(cells.n_rows, axis=1)
        for term in self.terms:
            scores += term.of(cells)
        return scores

    def estimates(self, cells: Cells) -> np.ndarray:
        estimates = self.loss.estimates(self.scores(cells))
        return np.maximum(estimates, 0) if self.is_floored else estimates

    def why_no_range(self, level: float) -> str:
        if not self.schema.is_numeric:
            return super().why_no_range(level)
        if self.ranges is None and self.history is None:
            return (
                "This model has no ranges: its rows were too few, or it was saved without them. Fit it again."
            )
        if self.ranges is None:
            return "The rows are too few to give a range."
        if level > self.ranges.widest + 1e-12:
            return f"This model’s ranges reach a level of {math.floor(100 * self.ranges.widest)}% at most."
        return ""

    def range_ends(self, cells: Cells, level: float) -> np.ndarray:
        assert self.ranges
        return self.ranges.around(self.estimates(cells)[:, 0], cells, level)

    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        loss = self.loss
        return (majority(loss.estimates(scores)) for scores in self.require_history().staged_scores(cells))

    def credit(self) -> np.ndarray:
        credit = np.zeros(len(self.schema.fields))
        for term in self.terms:
            credit[list(term.indices)] += term.strength / len(term.indices)
        return credit

    def towards(self, event_index: int, by_score: np.ndarray) -> np.ndarray:
        """From values for each score along axis 0, those that speak for one class, or for the amount."""
        if len(self.schema.classes) == 2:
            return by_score[0] if event_index else -by_score[0]
        return by_score[event_index]

    def _event_index(self, event: Any) -> int:
        if event is None and len(self.schema.classes) == 2:
            return 1
        return self.schema.event_index(event, self.totals)

    def effects(self, *, event: Any = None) -> pd.DataFrame:
        """List the model's tables, strongest first.

        Parameters
        ----------
        event : label, default=None
            The class that the scores speak for. None takes the later of two classes, or the rarest of more.

        Returns
        -------
        DataFrame
            A line for each `group` of each `attribute` or pair, with its `effect` on the score and its
            training `rows`. Under a log link an effect is a log, and its exponential is the factor.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
        >>> model = ig.gradient_boost(data, rounds=20)
        >>> model.effects(event="bad").loc[0, "attribute"]
        'checking_status'
        """
        index = self._event_index(event)
        lines = [
            (term.name, " × ".join(condition.label() for condition in cell), effect, rows)
            for term in self.terms
            for cell, effect, rows in zip(
                term.conditions(), self.towards(index, term.effects).flat, term.rows.flat, strict=True
            )
        ]
        frame = pd.DataFrame(lines, columns=["attribute", "group", "effect", "rows"])
        return frame.astype({"effect": float, "rows": int})

    def contributions(self, frame: pd.DataFrame, *, event: Any = None) -> pd.DataFrame:
        """Break each row's score down into the baseline and an effect from each table.

        Parameters
        ----------
        frame : DataFrame
            The rows. Columns are matched by name, and those that the model never uses may be absent.
        event : label, default=None
            The class that the scores speak for. None takes the later of two classes, or the rarest of more.

        Returns
        -------
        DataFrame
            The column `baseline`, and one for each table. A row sums to its score, which under a log link
            is the log of its prediction.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
        >>> model = ig.gradient_boost(data, rounds=20)
        >>> list(model.contributions(data.frame()).columns[:2])
        ['baseline', 'checking_status']
        """
        frame = with_text_names(frame)
        index, cells = self._event_index(event), self.cells_of(frame)
        columns = {"baseline": np.full(cells.n_rows, self.towards(index, self.baseline))}
        for term in self.terms:
            name = unused_name(term.name, columns) if term.name in columns else term.name
            columns[name] = self.towards(index, term.of(cells))
        return pd.DataFrame(columns, frame.index)

    def reasons(self, cells: Cells, event: int) -> np.ndarray:
        """For each row, the terms that move the event furthest ahead of the other classes, or behind.

        A negligible term is no reason, since it did not help on other rows.
        """

        def push(term: Term) -> np.ndarray:
            added = term.of(cells)
            return self.towards(event, added - added.mean(axis=0) if len(added) > 1 else added)

        terms = (term for term in self.terms if not term.is_negligible)
        return strongest(self.schema, cells, ((term.indices, push(term)) for term in terms))

    def _sql(self, writer: "SqlWriter") -> str:
        starts = enumerate(self.baseline.tolist())
        sums = [(start, [term.rules(score) for term in self.terms]) for score, start in starts]
        if self.schema.is_numeric:
            return writer.amount(sums[0], is_log=self.link == "log", is_floored=self.is_floored)
        return writer.added(sums)
