"""A table and its target, encoded once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.backend import Backend, ReadTable, RemoteTable
from infogain.data.columns import Column
from infogain.data.conditions import Condition, conjunction
from infogain.data.encoding import ColumnChoices, TargetType
from infogain.data.fields import Field
from infogain.data.filters import Filter
from infogain.data.memory import MemoryBackend, encode_frame
from infogain.data.rows import ALL, Rows, narrowed
from infogain.data.sampling import FoldBy
from infogain.data.schema import Schema
from infogain.data.units import UnitRows
from infogain.errors import InputError
from infogain.information.objectives import Objective
from infogain.progress import checkpoint_for
from infogain.wording import label_text, quoted

__all__ = ["ALL", "Dataset", "Rows", "narrowed", "require_dataset"]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The rows of a table that have a target, encoded for ranking and for models.

    Build one with `from_frame` or `from_table`. It never changes. If its rows stay in an engine, whatever
    reads single rows (`y`, `frame`, `take` and so on) needs `to_memory()` first.

    Parameters
    ----------
    backend : Backend
        What keeps and counts the rows: memory or an engine.
    fold_by : FoldBy, optional
        The date or group column that hold-outs and folds respect. `hold_out` sets it.

    Attributes
    ----------
    target, attributes : str, tuple of str
        The names of the column to predict and of those to predict it from.
    classes, class_counts : tuple, ndarray
        The target's classes and the number of rows of each. Both are empty for an amount.
    n_rows, rows_without_target : int
        How many rows it holds, and how many were left out for a blank target.
    n_units : int
        How many units its rows belong to. Without `unit`, each row is one.
    fingerprint : str
        A digest of the rows, the target and the attributes.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/play_tennis.csv"), "PlayTennis")
    >>> data.classes, data.class_counts.tolist()
    (('No', 'Yes'), [5, 9])
    >>> data.where("Outlook", "Sunny").n_rows
    5
    """

    backend: Backend
    fold_by: FoldBy | None = None

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        target: str,
        features: Iterable[str] | None = None,
        *,
        target_type: TargetType = "category",
        weight: str | None = None,
        count: str | None = None,
        date_parts: bool | Iterable[str] = False,
        unit: str | None = None,
        outcome: Iterable[Any] | None = None,
    ) -> "Dataset":
        """Make a Dataset from a frame.

        Parameters
        ----------
        frame : DataFrame
            The rows, from pandas, polars or Arrow.
        target : str
            The column to predict. Rows in which it is blank are left out.
        features : iterable of str, optional
            The columns to predict it from. By default, all the others.
        target_type : {"category", "number"}, default "category"
            Whether the target's values are classes or amounts.
        weight : str, optional
            A column that says how much each row matters.
        count : str, optional
            A column that says how many rows each stands for. It cannot be given with `weight`.
        date_parts : bool or iterable of str, default False
            Replace all dates, or those named, by their repeating parts: hour, weekday, day and month.
        unit : str, optional
            A column that says whose row each is, such as a customer's number. It is no attribute. Hold-outs
            and folds keep each unit whole, and tests and intervals allow for its rows being alike.
        outcome : list of labels, optional
            Classes that together are the outcome. The target then has two classes: the others, and these.

        Returns
        -------
        Dataset
            The rows that have a target, encoded.

        Examples
        --------
        >>> import infogain as ig
        >>> frame = ig.read_table("data/play_tennis.csv").frame
        >>> ig.Dataset.from_frame(frame, "PlayTennis", ["Outlook", "Wind"])
        Dataset(14 rows, 2 attributes, target='PlayTennis')
        """
        choices = ColumnChoices(target, features, target_type, weight, count, date_parts, unit, outcome)
        return cls(encode_frame(frame, {}, choices))

    @classmethod
    def from_table(
        cls,
        table: ReadTable,
        target: str,
        features: Iterable[str] | None = None,
        *,
        target_type: TargetType = "category",
        weight: str | None = None,
        count: str | None = None,
        date_parts: bool | Iterable[str] = False,
        unit: str | None = None,
        outcome: Iterable[Any] | None = None,
    ) -> "Dataset":
        """Make a Dataset from a table. Its models read other files in the way that this one was written.

        The table's scales are cut in order, its ticks give an attribute for each answer, and its free
        texts one for each word that tells about the target.

        Parameters
        ----------
        table : Table or EngineTable
            What `read_table` or `connect` gives. The rows of the latter stay in their engine.
        target : str
            The column to predict. Rows in which it is blank are left out.
        features : iterable of str, optional
            The columns to predict it from. By default, all the others.
        target_type : {"category", "number"}, default "category"
            Whether the target's values are classes or amounts.
        weight : str, optional
            A column that says how much each row matters.
        count : str, optional
            A column that says how many rows each stands for. It cannot be given with `weight`.
        date_parts : bool or iterable of str, default False
            Replace all dates, or those named, by their repeating parts: hour, weekday, day and month.
        unit : str, optional
            A column that says whose row each is, such as a customer's number. It is no attribute. Hold-outs
            and folds keep each unit whole, and tests and intervals allow for its rows being alike.
        outcome : list of labels, optional
            Classes that together are the outcome. The target then has two classes: the others, and these.

        Returns
        -------
        Dataset
            The rows that have a target, encoded.

        Examples
        --------
        >>> import infogain as ig
        >>> ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "body_mass_g", target_type="number")
        Dataset(342 rows, 7 attributes, target='body_mass_g')
        """
        choices = ColumnChoices(target, features, target_type, weight, count, date_parts, unit, outcome)
        if isinstance(table, RemoteTable):
            return cls(table.to_backend(choices))
        if isinstance(table, pd.DataFrame) or not (hasattr(table, "frame") and hasattr(table, "notations")):
            given = type(table).__name__
            raise InputError(f"Expected a Table from read_table, not a {given}. For frames, use from_frame.")
        return cls(
            encode_frame(table.frame, table.notations, choices._replace(forms=getattr(table, "forms", {})))
        )

    def __len__(self) -> int:
        return self.n_rows if self.engine else len(self.y)

    def __repr__(self) -> str:
        rows = f"{self.n_rows:,} of {self.drawn_from:,}" if self.drawn_from else f"{self.n_rows:,}"
        return f"Dataset({rows} rows, {len(self.attributes)} attributes, target={self.target!r})"

    @property
    def engine(self) -> str:
        """The engine in which the rows stay, such as "DuckDB"; empty for rows in memory."""
        return self.backend.engine

    @property
    def schema(self) -> Schema:
        return self.backend.schema

    @property
    def counts(self) -> np.ndarray:
        return self.backend.counts

    @property
    def totals(self) -> np.ndarray:
        return self.backend.totals

    @property
    def target(self) -> str:
        return self.schema.target

    @property
    def attributes(self) -> tuple[str, ...]:
        return self.schema.attributes

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.schema.classes

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.schema.class_names

    @property
    def class_counts(self) -> np.ndarray:
        return self.counts[: len(self.classes)]

    @property
    def objective(self) -> Objective:
        return self.schema.objective()

    @property
    def n_rows(self) -> int:
        """Unlike `len`, this counts every row that a count column stands for."""
        return int(self.objective.sizes(self.counts))

    @property
    def units(self) -> np.ndarray | None:
        """A number for each row's unit; None where every row is a unit of its own."""
        return None if self.engine else self.memory.units

    @property
    def unit_rows(self) -> UnitRows | None:
        """What design effects are worked out from; None where every row is a unit of its own."""
        return None if self.engine else self.memory.unit_rows

    @property
    def n_units(self) -> int:
        return self.n_rows if self.units is None else int(np.count_nonzero(np.bincount(self.units)))

    @property
    def weighted_by(self) -> str | None:
        return self.schema.weighted_by

    @property
    def rows_without_target(self) -> int:
        return self.backend.rows_left_out[0]

    @property
    def rows_without_weight(self) -> int:
        return self.backend.rows_left_out[1]

    @property
    def coarse(self) -> tuple[Field, ...]:
        return self.backend.coarse

    @property
    def varies(self) -> bool:
        return self.backend.varies()

    @property
    def fingerprint(self) -> str:
        return self.backend.fingerprint()

    @property
    def drawn_from(self) -> int:
        """The number of rows from which this sample was drawn; 0 if it is no sample."""
        return 0 if self.engine else self.memory.drawn_from

    def effective_rows(self, rows: Rows = ALL) -> float:
        """Kish's effective sample size, of all the rows or of some. For units, see `unit_rows`."""
        return self.backend.effective_rows() if rows is ALL else self.memory.effective_rows(rows)

    def index_of(self, attribute: str) -> int:
        return self.schema.index_of(attribute)

    def keep(self, attributes: Iterable[str]) -> "Dataset":
        """The same rows with only these attributes."""
        return replace(self, backend=self.backend.keep(attributes))

    def with_fixed_words(self) -> "Dataset":
        """The same rows, whose hold-outs and folds keep these words and do not choose their own."""
        return (
            self
            if self.engine or not self.memory.mentions
            else replace(self, backend=replace(self.memory, mentions=()))
        )

    def with_words_of(self, part: "Dataset") -> "Dataset":
        """The same rows with the words that a training `part` of them chose, and so with its attributes."""
        if self.engine or not self.memory.mentions:
            return self
        return replace(self, backend=self.memory.with_words_of(part.memory))

    def where(self, column: str, *values: object) -> "Dataset":
        """The rows with one of some labels, or from a lowest to a highest value ("" for no bound)."""
        unused, every = [], self.schema.columns
        if column not in self.attributes:
            dates = [] if column in every else [name for name in every if str(column).startswith(f"{name} ")]
            unused = self.backend.unused_columns([column] if column in every else dates, dates, {})
        fields = (*self.schema.fields, *(other.field for other in unused))
        if (field := next((field for field in fields if field.name == column), None)) is None:
            raise InputError(f"The table has no column named {quoted(column)}.")
        condition = Filter.of(field, [label_text(value) for value in values]).condition(field)
        return self.segment((condition,), unused)

    def segment(self, conditions: Sequence[Condition], unused: Sequence[Column] = ()) -> "Dataset":
        """The rows that meet the conditions, without the attributes that these hold to one label.

        `unused` has the columns that a condition tests, and that are not among the attributes.
        """
        fixed = {c.attribute for c in conditions if c.kind == "category" and len(c.codes) + c.blank == 1}
        found = self.backend.where(conditions, unused)
        if found is None:
            is_sayable = not any(c.only_blank and not c.blank for c in conditions)
            where = f"where {conjunction(conditions, 5)}" if is_sayable else "that meets those conditions"
            raise InputError(f"There is no row {where}. Change the conditions under Segment.")
        return replace(self, backend=found.keep(name for name in self.attributes if name not in fixed))

    def to_memory(self, keep_rare: bool = False) -> "Dataset":
        """These rows; or a sample, where they stay in an engine. `keep_rare` asks for one fit to boost on."""
        sample = self.backend.sample(keep_rare)
        return self if sample is self.backend else replace(self, backend=sample)

    def at_hand(self, keep_rare: bool = False) -> "Dataset":
        """The same as `to_memory`, under the name that was first released."""
        return self.to_memory(keep_rare)

    @property
    def columns(self) -> tuple[Column, ...]:
        """The encoded attributes. As with `weights` and `repeats`, an engine gives those of a sample."""
        return self.backend.sample().columns

    @property
    def weights(self) -> np.ndarray | None:
        return self.backend.sample().weights

    @property
    def repeats(self) -> np.ndarray | None:
        return self.backend.sample().repeats

    @property
    def memory(self) -> MemoryBackend:
        """The single rows, which everything below this reads."""
        if not isinstance(self.backend, MemoryBackend):
            raise InputError(
                f"That needs single rows, and these stay in {self.engine}. to_memory() gives a sample."
            )
        return self.backend

    @property
    def y(self) -> np.ndarray:
        return self.memory.y

    @property
    def source(self) -> pd.DataFrame:
        return self.memory.source

    @property
    def positions(self) -> np.ndarray:
        return self.memory.positions

    def row_hashes(self) -> np.ndarray:
        return self.memory.row_hashes()

    def take(self, rows: np.ndarray, repeats: np.ndarray | None = None) -> "Dataset":
        """Some of the rows, with new `repeats` if given. Codes stay, so models carry over between parts."""
        return replace(self, backend=self.memory.take(rows, repeats))

    def frame(self, rows: Rows = ALL) -> pd.DataFrame:
        """The rows as they stand in the source table. A count column counts this Dataset's share of each."""
        positions = self.positions[rows]
        checkpoint_for(2 * self.source.shape[1], len(positions))
        frame = self.source.take(positions)
        if self.repeats is not None:
            frame[self.weighted_by] = self.repeats[rows]
        return frame

    def start_weights(self, balanced: bool = False) -> np.ndarray:
        """Row weights that sum to 1. `balanced` gives every class the same total."""
        if balanced and not self.schema.is_numeric:
            even = 1 / (self.totals[self.y] * np.count_nonzero(self.totals))
            return even if self.weights is None else even * self.weights
        weights = np.ones(len(self)) if self.weights is None else self.weights
        return weights / weights.sum()

    def tally(self, groups: np.ndarray, size: int, rows: Rows = ALL) -> np.ndarray:
        """The target's weighted sums in each of `size` groups. `groups` has one for each of `rows`."""
        return self.memory.tally(groups, size, rows)

    def tally_rows(self, groups: np.ndarray, size: int, rows: Rows = ALL) -> np.ndarray:
        """The same as `tally`, counting rows and ignoring their weights."""
        repeats = None if self.repeats is None else self.repeats[rows]
        return self.objective.tally(self.y[rows], repeats, groups, size)


def require_dataset(data: object) -> None:
    if not isinstance(data, Dataset):
        raise InputError(f"Expected a Dataset, not a {type(data).__name__}: use Dataset.from_frame.")
