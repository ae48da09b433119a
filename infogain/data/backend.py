"""The contract between a Dataset and the place where its rows are kept.

`MemoryBackend` (data/memory.py) and `SqlBackend` (engines/backend.py) implement `Backend`, and
tests/engines/test_backend.py holds both to it. To ask a new question of the rows, first try `sums_by`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np

from infogain.data.columns import Column
from infogain.data.conditions import Condition
from infogain.data.encoding import ColumnChoices
from infogain.data.fields import Field
from infogain.data.memory import MemoryBackend
from infogain.data.notation import Notation
from infogain.data.sampling import FoldBy
from infogain.data.schema import Schema
from infogain.data.sums import AtNode, GroupKey, GroupSums, ModelOutput, TopRows, ValueSums


class Backend(Protocol):
    """Some rows that all have a target. A backend never changes: its methods give new ones."""

    @property
    def engine(self) -> str:
        """The engine in which the rows stay, such as "DuckDB"; empty for rows in memory."""

    @property
    def schema(self) -> Schema:
        """The target and the attributes."""

    @property
    def counts(self) -> np.ndarray:
        """The rows of each class; or for amounts, the number of rows, their sum and their sum of squares."""

    @property
    def totals(self) -> np.ndarray:
        """The same as `counts`, with each row weighted."""

    @property
    def rows_left_out(self) -> tuple[int, int]:
        """How many of the table's rows had no target, and how many others had no weight."""

    @property
    def coarse(self) -> tuple[Field, ...]:
        """The attributes that have too many values to count one by one, and so are binned or pooled."""

    def varies(self) -> bool:
        """Whether the target has more than one value."""

    def effective_rows(self) -> float:
        """Kish's effective sample size: the number of rows, unless they have unequal weights."""

    def fingerprint(self) -> str:
        """A digest that identifies the rows, the target and the attributes."""

    def sums_by(self, keys: Sequence[GroupKey]) -> GroupSums:
        """The target's sums for each combination of one or more `keys` that occurs, as GROUP BY gives them.

        A key is an attribute's name, exclusive conditions on an attribute, or (once) a model's output. To
        count within strata, give the strata's keys too. `cells` has a column for each key.
        """

    def sums_by_value(self, index: int) -> ValueSums:
        """The sums by one attribute, in a form that makes it quick to search its values for cuts."""

    def keep(self, attributes: Iterable[str]) -> Self:
        """The same rows with only these attributes."""

    def where(self, conditions: Sequence[Condition], unused: Sequence[Column] = ()) -> Self | None:
        """The rows that meet every condition, or None. `unused` has tested columns that are not in use."""

    def unused_columns(
        self, names: Sequence[str], in_parts: Collection[str], notations: Mapping[str, Notation]
    ) -> list[Column]:
        """Other columns of the table, for the rows of `sample()`. Dates `in_parts` give their parts."""

    def hold_out(self, share: float, seed: Any, fold_by: FoldBy | None) -> tuple[Self, Self]:
        """The training rows, and about `share` of the rows to test on. The same seed gives the same parts.

        Here and in `folds`, both parts have the words of any free text that the training rows choose.
        """

    def folds(self, count: int, fold_by: FoldBy | None, seed: int) -> Iterator[tuple[Self, Self]]:
        """The training and test rows of up to `count` folds."""

    def sample(self, keep_rare: bool = False) -> MemoryBackend:
        """The rows in memory: itself if they are there already, and otherwise a seeded random sample.

        `keep_rare` asks for a larger one that favours rare classes, with weights that undo the favour.
        """

    def table_rows_by(self, output: ModelOutput, only_open: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """A model's outputs for the whole table, and how many rows have each.

        Rows without a target are open. They are included, and with `only_open` no others are.
        """

    def top_rows(
        self,
        score: ModelOutput,
        cutoff: float,
        node: AtNode | None,
        most: int | None,
        only_open: bool = False,
    ) -> TopRows:
        """Up to `most` of the whole table's rows that reach `cutoff` and stop at `node`, best first."""


@runtime_checkable
class Pushdown(Protocol):
    """The two jobs that a backend must run itself if models cannot read its rows one by one.

    Their types are defined in higher layers, which import this one, so the docstrings name them.
    """

    def training(self, data: Any, settings: Any) -> Any:
        """The `Training` from which a tree with these `TreeSettings` grows. `data` is this one's Dataset."""

    def score_sums(self, model: Any, index: int) -> tuple[Any, Any]:
        """A `Model`'s `RankedRows` rows for the estimate at `index`, and its `ClassSums` or `AmountSums`."""


class ReadTable(Protocol):
    """What `read_table` or `connect` gives."""

    @property
    def notations(self) -> Mapping[str, Notation]:
        """How the file wrote each column."""


@runtime_checkable
class RemoteTable(Protocol):
    """What `connect` gives: a table that makes its own backend."""

    @property
    def columns(self) -> Collection[str]:
        """The names of the usable columns."""

    def to_backend(self, choices: ColumnChoices) -> Backend:
        """The rows that have a target, with the chosen attributes."""
