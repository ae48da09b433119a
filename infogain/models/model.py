"""What every model has: a schema, predictions, SQL, and perhaps the history of its fit."""

import html
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.notation import Notation
from infogain.data.schema import Schema, require_columns, with_text_names
from infogain.errors import InputError, require_switch
from infogain.files import FileName
from infogain.information.measures import majority
from infogain.wording import quoted

if TYPE_CHECKING:
    from infogain.models.sql import SqlWriter

History = TypeVar("History")

RANGE_LEVEL = 0.9  # That of the ranges on a page and in a scored file.
_NO_HISTORY = "This model has no training rows behind it. Fit it again to see its steps, rows and weights."
_ROWS_IN_NOTEBOOK = 20
# Drawing and saving are built on the models, so they are named here and imported when first called.
_DRAW, _SAVE = "infogain.charts.models:model_chart", "infogain.models.saved.file:save"


def required(history: History | None) -> History:
    """The history of a fit, or an InputError for a model that has none."""
    if history is None:
        raise InputError(_NO_HISTORY)
    return history


@dataclass(frozen=True)
class Cells:
    """Rows for a model to score: an array of encoded values for each attribute, by the attribute's index."""

    n_rows: int
    columns: Mapping[int, np.ndarray]

    @classmethod
    def of(cls, data: Dataset) -> "Cells":
        """The cells of a Dataset that is encoded as the model's training rows were."""
        return cls(len(data), {index: column.cells for index, column in enumerate(data.columns)})


def _cell_text(value: float) -> str:
    return f"{value:.3g}" if 0 < abs(value) < 0.1 else f"{value:,.3f}"


class Model(ABC):
    """A fitted model of any kind, which predicts, explains, draws and saves itself, and writes SQL.

    Attributes
    ----------
    schema : Schema
        The target and the attributes that it was fitted on.
    used : tuple of int
        The indices of the attributes that it asks about.
    totals : ndarray
        The training rows' weight in each class; for an amount, their weight, sum and sum of squares.
    """

    kind: ClassVar[str]  # Its key in `kinds.KINDS`.
    has_rules: ClassVar[bool] = False  # Whether every row meets one numbered rule.
    predicts_effect: ClassVar[bool] = False  # Whether it predicts how an action changes the target.
    schema: Schema
    used: tuple[int, ...]
    totals: np.ndarray

    @property
    @abstractmethod
    def data(self) -> Dataset:
        """The training rows, which only a model with its history has."""

    @abstractmethod
    def without_history(self) -> Self:
        """A copy that holds no training rows.

        Returns
        -------
        Model
            It predicts and writes SQL as this one does, and is small enough to pickle.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> tree.without_history().n_leaves
        3
        """

    @abstractmethod
    def estimates(self, cells: Cells) -> np.ndarray:
        """A row of class probabilities for each row; for a numeric target, one column of amounts."""

    @abstractmethod
    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        """The class indices predicted after 0, 1, 2 … steps or rounds."""

    @abstractmethod
    def credit(self) -> np.ndarray:
        """How much each attribute contributed, on any scale."""

    @abstractmethod
    def reasons(self, cells: Cells, event: int) -> np.ndarray:
        """A text for each row: why its estimate at the index `event` is what it is."""

    @abstractmethod
    def _sql(self, writer: "SqlWriter") -> str: ...

    @property
    def table_schema(self) -> Schema:
        """The schema of the training table. It differs from `schema` only if the model predicts an effect."""
        return self.schema

    def event_index(self, event: Any) -> int:
        """The index of the estimate that is about the class `event`, or about the usual one for None."""
        return self.schema.event_index(event, self.totals)

    @property
    def notations(self) -> dict[str, Notation]:
        """How each column was written in the training file, so that a new file can be read alike."""
        fields = [self.schema.fields[index] for index in self.used]
        return {
            f.source: f.implied_notation for f in fields if f.implied_notation
        } | self.table_schema.notations

    def known_settings(self) -> dict[str, Any]:
        """The settings of its fit that can be told from the model alone, by name."""
        return {}

    def rule_of(self, cells: Cells) -> np.ndarray:
        """The number of the rule that each row meets. Without rules, it is 0."""
        return np.zeros(cells.n_rows, dtype=int)

    def stops_early(self, cells: Cells) -> np.ndarray:
        """For each row, whether it ends at a question that has no branch for its value."""
        return np.zeros(cells.n_rows, dtype=bool)

    def class_indices(self, cells: Cells) -> np.ndarray:
        """The index of the class predicted for each row."""
        return majority(self.estimates(cells))

    def cells_in(self, data: Dataset) -> Cells:
        """The cells of any rows in memory from the Dataset that its training rows were a part of."""
        return Cells(len(data), {at: data.memory.cells_for(at, self.schema.fields[at]) for at in self.used})

    def cells_of(self, frame: pd.DataFrame) -> Cells:
        """The columns of `frame` that the model uses, encoded as its training rows were."""
        named, fields = with_text_names(frame), {index: self.schema.fields[index] for index in self.used}
        require_columns(named, [field.source for field in fields.values()])
        return Cells(len(named), {index: f.cells_of(named[f.source]) for index, f in fields.items()})

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Predict a class or an amount for each row.

        Parameters
        ----------
        frame : DataFrame
            The rows. Columns are matched by name, and those that the model never uses may be absent.

        Returns
        -------
        ndarray of shape (n_rows,)
            The target's own labels, or amounts.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> tree.predict(data.frame().head(2)).tolist()
        ['Adelie', 'Adelie']
        """
        cells = self.cells_of(frame)
        if self.schema.is_numeric:
            return self.estimates(cells)[:, 0]
        return pd.Series(self.schema.classes).to_numpy()[self.class_indices(cells)]

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Estimate each class's probability for each row. The target must be classes.

        Parameters
        ----------
        frame : DataFrame
            The rows. Columns are matched by name, and those that the model never uses may be absent.

        Returns
        -------
        DataFrame
            A column for each class, in the order of the Dataset's `classes`, on the index of `frame`.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> list(tree.predict_proba(data.frame()).columns)
        ['Adelie', 'Chinstrap', 'Gentoo']
        """
        if self.schema.is_numeric:
            raise InputError(f"{quoted(self.schema.target)} is a number, so it has no classes. Use predict.")
        rows = with_text_names(frame)
        return pd.DataFrame(self.estimates(self.cells_of(rows)), rows.index, list(self.schema.classes))

    def why_no_range(self, level: float) -> str:
        """Why it cannot give amounts a range at this level; empty if it can."""
        if not self.schema.is_numeric:
            return f"{quoted(self.schema.target)} has classes, and only an amount has a range."
        return "This kind of model gives no range. Gradient boosting does."

    def range_ends(self, cells: Cells, level: float) -> np.ndarray:
        """Each row's low and high end, for a model that has no `why_no_range`."""
        raise NotImplementedError

    def predict_range(self, frame: pd.DataFrame, level: float = 0.9) -> pd.DataFrame:
        """Give each row a range for its amount. Gradient boosting can, and a tree cannot.

        Parameters
        ----------
        frame : DataFrame
            The rows. Columns are matched by name, and those that the model never uses may be absent.
        level : float, default=0.9
            The share of new rows whose amount should lie in its range, up to 0.99.

        Returns
        -------
        DataFrame
            The columns `low` and `high`, on the index of `frame`.

        Examples
        --------
        >>> import infogain as ig
        >>> table = ig.read_table("data/penguins.csv")
        >>> data = ig.Dataset.from_table(table, "body_mass_g", target_type="number")
        >>> list(ig.gradient_boost(data, rounds=20).predict_range(table.frame, 0.9))
        ['low', 'high']
        """
        if not (isinstance(level, Real) and 0 < level < 1):
            raise InputError(f"The level must lie between 0 and 1, not {level!r}.")
        if reason := self.why_no_range(level):
            raise InputError(reason)
        rows = with_text_names(frame)
        return pd.DataFrame(self.range_ends(self.cells_of(rows), level), rows.index, ["low", "high"])

    def importance(self) -> pd.Series:
        """Tell how much of the model's work each attribute does.

        Returns
        -------
        Series
            A share for each attribute that the model uses, largest first.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> tree.importance().index[0]
        'flipper_length_mm'
        """
        credit = pd.Series(self.credit(), self.schema.attributes, name="importance").iloc[list(self.used)]
        return (credit / (credit.sum() or 1)).sort_values(ascending=False, kind="stable")

    def plot(self, *, event: Any = None) -> Any:
        """Draw the model as the dashboard does.

        Parameters
        ----------
        event : label, default=None
            The class of interest, whose rates or effects are shown.

        Returns
        -------
        plotly.graph_objects.Figure
            A tree's diagram, AdaBoost's rounds, or gradient boosting's effects.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> type(tree.plot()).__name__
        'Figure'
        """
        index = None if event is None else self.event_index(event)
        return resolve_name(_DRAW)(self, index)

    def _summary(self) -> pd.DataFrame:
        return self.importance().to_frame()

    def _repr_html_(self) -> str:
        """What a notebook shows. The classes keep a label such as $5-$9 from being read as a formula."""
        table = self._summary().to_html(max_rows=_ROWS_IN_NOTEBOOK, float_format=_cell_text)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><code>{html.escape(repr(self))}</code>{table}</div>'
        )

    def save(self, path: FileName) -> None:
        """Write the model as a JSON file that `load` opens. It holds labels and thresholds, and no rows.

        Parameters
        ----------
        path : str or path
            Where to write. A file that is there is replaced only once the new one is whole.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> tree.save("penguins.json")  # doctest: +SKIP
        """
        resolve_name(_SAVE)(self, path)

    def to_sql(
        self,
        table: str,
        dialect: str = "sqlite",
        *,
        scores: bool = False,
        event: Any = None,
        cutoff: float | None = None,
        quoting: str = "exact",
        raw: bool = False,
        warn: bool = True,
    ) -> str:
        """Write the model as an SQL query that adds the column `prediction` to a table.

        Parameters
        ----------
        table : str
            The name of the table that holds the rows.
        dialect : str, default='sqlite'
            The database that will run it, such as 'postgres' or 'duckdb'.
        scores : bool, default=False
            Whether to add each class's probability, and a tree's rule number.
        event : label, default=None
            The class of interest. None takes an obvious yes, or else the rarest class.
        cutoff : float, default=None
            Adds the column `decision`, which is 1 where the probability of `event`, or the amount, reaches
            it.
        quoting : {'exact', 'folded'}, default='exact'
            Use 'folded' for a table that was created without quotes around its names.
        raw : bool, default=False
            Whether the table holds a file's text as it was imported, which the query must then parse.
        warn : bool, default=True
            Whether to warn of a query that is too long for its database.

        Returns
        -------
        str
            One SELECT statement.

        Examples
        --------
        >>> import infogain as ig
        >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
        >>> tree = ig.grow_tree(data, max_leaves=3)
        >>> "CASE" in tree.to_sql("penguins", "postgres")
        True
        """
        from infogain.models import sql  # sqlglot is slow to import, and most runs never need it.

        # A query with none of these must keep the very text that earlier releases wrote.
        is_plain = scores is False and raw is False and cutoff is None
        index = self.event_index(event)
        syntax = sql.Syntax(dialect, quoting, not is_plain)
        options: dict[str, Any] = {"scores": scores, "raw": raw, "event": index, "cutoff": cutoff}
        query = self._sql(sql.SqlWriter(self.schema, self.used, table, syntax, **options))
        require_switch("warn", warn)
        if warn and (warning := sql.size_warning(query, dialect)):
            warnings.warn(warning, stacklevel=2)
        return query
