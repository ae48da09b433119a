"""A points card: whole points for each group of a few attributes, and the chance that each total gives."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from infogain.data.conditions import Condition, route
from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN, Field
from infogain.data.phrases import Phrases
from infogain.data.schema import Schema, with_text_names
from infogain.models.gradient.losses import LogLoss
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.monotone import Monotone
from infogain.models.gradient.terms import Groups, Term
from infogain.models.model import Cells, required
from infogain.wording import MISSING, label_text, listed

if TYPE_CHECKING:
    from infogain.models.sql import Rules, SqlWriter

POINTS_TO_DOUBLE = 10  # So many more points double the odds.
POINT = math.log(2) / POINTS_TO_DOUBLE  # In log-odds.
OTHER_LABELS = "anything else"
_NAMED_BESIDE_OTHERS = 4

Span = Literal["", "count", "flag"]


@dataclass(frozen=True, eq=False)
class CardColumn:
    """The attribute `index` on a card: its `groups`, with the `points` and the training `rows` of each.

    Every value is in exactly one group, blanks and labels that were never seen included. Its `span` says
    if the training values were whole numbers from 0 up, or only 0 and 1, so that "0 or less" reads "0".
    """

    index: int
    groups: Groups
    points: np.ndarray
    rows: np.ndarray
    span: Span = ""

    @property
    def field(self) -> Field:
        return self.groups[0].field

    @property
    def average(self) -> float:
        """The points that it gives a training row, on average."""
        return float(np.average(self.points, weights=self.rows))

    @property
    def strength(self) -> float:
        """How far a training row's points lie from the average, on average."""
        return float(np.average(np.abs(self.points - self.average), weights=self.rows))

    @property
    def labels(self) -> list[str]:
        """Each group in words, as it is printed."""
        labels = [_label(group) for group in self.groups]
        if self.span and self.groups[0].high < 1:
            labels[0] = labels[0].replace(" or less", "", 1)
        return [label.replace(" or more", "", 1) for label in labels] if self.span == "flag" else labels

    def places(self, cells: Cells) -> np.ndarray:
        """Each row's group."""
        return route(self.groups, cells.columns[self.index])

    def points_of(self, cells: Cells) -> np.ndarray:
        """Each row's points."""
        return self.points.take(self.places(cells))

    def rules(self) -> "Rules":
        """Its points as rules for SQL. One group needs no test: that of the new labels, or else the last."""
        rules = [((group,), points) for group, points in zip(self.groups, self.points.tolist(), strict=True)]
        rules.sort(key=lambda rule: UNSEEN in rule[0][0].codes)
        return [*rules[:-1], ((), rules[-1][1])]


def _label(group: Condition) -> str:
    field = group.field
    if field.kind != "category":
        return Phrases().label(group)
    names = [label_text(level) for level in group.levels] + [MISSING] * group.blank
    if field.is_yes_no:  # It is never anything else.
        return names[0]
    if UNSEEN in group.codes and not field.part:
        is_short = field.is_scale or len(group.levels) <= _NAMED_BESIDE_OTHERS
        names = [*(names if is_short else [MISSING] * group.blank), OTHER_LABELS]
    return listed(names, len(names), "or")


class _CardTerm(Term):
    """A card's column as a table of effects. Unlike boosting's, one of its ranges may take the blanks."""

    def places(self, cells: Cells) -> tuple[np.ndarray, ...]:
        return (route(self.groups[0], cells.columns[self.indices[0]]),)


class Scorecard(AdditiveModel):
    """A points card, as `scorecard` gives it. A row's total alone decides its chance.

    It is an additive model whose effects are whole points, so it has `effects` and `contributions` too.

    Attributes
    ----------
    columns : tuple of CardColumn
        The attributes on the card, strongest first.
    event : label
        The class that more points make likelier.
    even_total : float
        The total at which its chance is one half. Every 10 points more double its odds.
    """

    kind = "card"

    def __init__(
        self,
        schema: Schema,
        columns: tuple[CardColumn, ...],
        event_index: int,
        even_total: float,
        totals: np.ndarray,
        monotone: Monotone = (),
        data: Dataset | None = None,
    ) -> None:
        self.columns, self.event_place, self.even_total, self._data = columns, event_index, even_total, data
        self._point = POINT if event_index else -POINT  # Scores speak of the later class.
        terms = (
            _CardTerm(
                (each.index,), (each.groups,), self._point * (each.points - each.average)[None], each.rows
            )
            for each in columns
        )
        baseline = self._point * (sum(each.average for each in columns) - even_total)
        super().__init__(schema, np.array([baseline]), tuple(terms), totals, monotone=monotone)

    def __repr__(self) -> str:
        return f"Scorecard({len(self.columns)} columns, target={self.schema.target!r}, event={self.event!r})"

    @property
    def event(self) -> Any:
        return self.schema.classes[self.event_place]

    @property
    def highest_total(self) -> int:
        return sum(int(column.points.max()) for column in self.columns)

    @property
    def data(self) -> Dataset:
        return required(self._data)

    def without_history(self) -> "Scorecard":
        schema = self.schema.only(self.used)
        return Scorecard(schema, self.columns, self.event_place, self.even_total, self.totals, self.monotone)

    def known_settings(self) -> dict[str, Any]:
        return {}

    def points_of(self, cells: Cells) -> np.ndarray:
        """Each row's total."""
        return sum((column.points_of(cells) for column in self.columns), np.zeros(cells.n_rows, dtype=int))

    def scores(self, cells: Cells) -> np.ndarray:
        return self._point * (self.points_of(cells) - self.even_total)[None]

    def estimates_at(self, totals: np.ndarray) -> np.ndarray:
        """Both classes' chances at each total, exactly as `estimates` gives them for rows."""
        return LogLoss().estimates(self._point * (totals - self.even_total)[None])

    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        yield self.class_indices(cells)

    def chance_at(self, totals: np.ndarray) -> np.ndarray:
        """The chance of the event at each total."""
        return self.estimates_at(totals.ravel())[:, self.event_place].reshape(totals.shape)

    def points(self) -> pd.DataFrame:
        """List the card: the points of each group, with the strongest attribute first.

        Returns
        -------
        DataFrame
            A line for each `group` of each `attribute`, with its whole `points`. A row falls in exactly one
            group of each attribute, and the lowest group of each has 0 points.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
        >>> list(ig.scorecard(data, event="bad").points().columns)
        ['attribute', 'group', 'points']
        """
        lines = [
            (column.field.name, label, points)
            for column in self.columns
            for label, points in zip(column.labels, column.points.tolist(), strict=True)
        ]
        return pd.DataFrame(lines, columns=["attribute", "group", "points"]).astype({"points": int})

    def chances(self) -> pd.DataFrame:
        """Give the table from a row's total to its chance of the event.

        Returns
        -------
        DataFrame
            A line for each total of `points` from 0 to the highest, with its `chance`.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
        >>> ig.scorecard(data, event="bad").chances()["chance"].is_monotonic_increasing
        True
        """
        totals = np.arange(self.highest_total + 1)
        return pd.DataFrame({"points": totals, "chance": self.chance_at(totals)})

    def predict_points(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Give each row's points for each attribute on the card. A row sums to its total.

        Parameters
        ----------
        frame : DataFrame
            The rows. Columns are matched by name, and those that are not on the card may be absent.

        Returns
        -------
        DataFrame
            A column of whole numbers for each attribute, on the index of `frame`.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
        >>> ig.scorecard(data, max_columns=3).predict_points(data.frame()).shape
        (1000, 3)
        """
        rows = with_text_names(frame)
        cells = self.cells_of(rows)
        return pd.DataFrame({each.field.name: each.points_of(cells) for each in self.columns}, rows.index)

    def _summary(self) -> pd.DataFrame:
        return self.points()

    def _sql(self, writer: "SqlWriter") -> str:
        return writer.totalled([column.rules() for column in self.columns], self.even_total, self._point)
