"""What trees and boosted models have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset, require_columns, with_text_names
from infogain.information.measures import majority

if TYPE_CHECKING:
    from infogain.models.sql import SqlWriter


@dataclass(frozen=True)
class Cells:
    """Rows to be routed: an array of cells for each attribute, by its index in the training Dataset."""

    n_rows: int
    columns: Mapping[int, np.ndarray]

    @classmethod
    def of(cls, data: Dataset) -> "Cells":
        return cls(len(data), {index: column.cells for index, column in enumerate(data.columns)})


def unused_name(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if the table has such a column already. SQL compares names without case."""
    lowered = {other.lower() for other in taken}
    numbered = (f"{name}_{number}" if number > 1 else name for number in range(1, len(lowered) + 3))
    return next(choice for choice in numbered if choice.lower() not in lowered)


class Model(ABC):
    data: Dataset

    @property
    @abstractmethod
    def used(self) -> tuple[int, ...]:
        """The indices of the attributes that the model asks about."""

    @abstractmethod
    def shares(self, cells: Cells) -> np.ndarray:
        """Class probabilities, shape (rows, classes)."""

    @abstractmethod
    def staged_classes(self, cells: Cells) -> Iterator[np.ndarray]:
        """The class indices predicted after 0, 1, 2 … steps or rounds."""

    @abstractmethod
    def _credit(self) -> np.ndarray:
        """How much each attribute contributed, on any scale."""

    @abstractmethod
    def _sql_expression(self, writer: "SqlWriter") -> str: ...

    def class_indices(self, cells: Cells) -> np.ndarray:
        return majority(self.shares(cells))

    def cells_of(self, frame: pd.DataFrame) -> Cells:
        named = with_text_names(frame)
        columns = {index: self.data.columns[index] for index in self.used}
        require_columns(named, [column.name for column in columns.values()])
        return Cells(len(named), {index: c.cells_of(named[c.name]) for index, c in columns.items()})

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """A label of the target for each row. Columns are matched by name, and unused ones may be absent."""
        return pd.Series(self.data.classes).to_numpy()[self.class_indices(self.cells_of(frame))]

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A column of probabilities for each class, in sorted order, on the index of `frame`."""
        return pd.DataFrame(self.shares(self.cells_of(frame)), frame.index, list(self.data.classes))

    def importance(self) -> pd.Series:
        """Each used attribute's share of the model's work, largest first."""
        credit = pd.Series(self._credit(), self.data.attributes, name="importance").iloc[list(self.used)]
        return (credit / (credit.sum() or 1)).sort_values(ascending=False, kind="stable")

    def to_sql(self, table: str, dialect: str = "sqlite") -> str:
        """A SELECT that adds the column `prediction` to `table`."""
        from infogain.models.sql import SqlWriter  # sqlglot is slow to import, and most runs never need it.

        writer = SqlWriter(dialect)
        name = unused_name("prediction", self.data.source.columns)
        return writer.select(self._sql_expression(writer), table, name)
