"""A table and its target, encoded once."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, get_args

import numpy as np
import pandas as pd

from infogain.data import encoding
from infogain.data.columns import Column
from infogain.data.encoding import TargetType
from infogain.data.fields import Field
from infogain.data.notation import Notation
from infogain.data.schema import Schema, require_columns, with_text_names
from infogain.errors import InputError, require_choice, require_switch
from infogain.information.objectives import Objective
from infogain.progress import checkpoint, checkpoint_for
from infogain.wording import quoted

Rows = np.ndarray | slice
ALL = slice(None)  # Indexing with it copies nothing.
_HASHED_ROWS, _HASHED_CELLS = 50_000, 2_000_000


def narrowed(rows: Rows, chosen: np.ndarray) -> np.ndarray:
    """Those of `rows` at which the mask `chosen` is true."""
    places = np.flatnonzero(chosen)
    return places if isinstance(rows, slice) else rows.take(places)


class ReadTable(Protocol):
    """What `read_table` or `connect` gives."""

    @property
    def notations(self) -> Mapping[str, Notation]: ...


class FoldBy(NamedTuple):
    """Rows may be parted only by time, or only into whole groups."""

    by: Literal["latest", "group"]
    column: str


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The rows that have a target. It never changes; build one with `from_frame` or `from_table`.

    `y` holds amounts, or indexes `classes`. `positions` are the rows' places in `source`. `weights` come
    from the column `weighted_by`, and are integers where each row stands for so many. `counts` is the vector
    of all the rows, and `totals` that of their weights. A sample knows how many rows it was `drawn_from`.

    Rows that stay in an engine are a subclass, which holds none. It has its own form of each function that
    is marked `singledispatch`; any other reader of single rows takes those `to_memory`.
    """

    schema: Schema
    y: np.ndarray
    columns: tuple[Column, ...]
    source: pd.DataFrame
    positions: np.ndarray
    counts: np.ndarray
    totals: np.ndarray
    weights: np.ndarray | None = None
    weighted_by: str | None = None
    rows_without_target: int = 0
    rows_without_weight: int = 0
    fold_by: FoldBy | None = None
    drawn_from: int = 0
    in_engine: ClassVar[bool] = False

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
    ) -> "Dataset":
        """Encode `features` (by default every other column) to predict `target`.

        The column `weight` says how much each row matters, or `count` how many rows it stands for.
        `date_parts` puts a date's hour, weekday and so on in its place: for every date, or for those named.
        """
        return _encoded(frame, {}, target, features, target_type, weight, count, date_parts)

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
    ) -> "Dataset":
        """As `from_frame`, and remembers how the file was written, so that models read others alike."""
        return encoded_table(table, target, features, target_type, weight, count, date_parts)

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        rows = f"{self.n_rows:,} of {self.drawn_from:,}" if self.drawn_from else f"{self.n_rows:,}"
        return f"Dataset({rows} rows, {len(self.attributes)} attributes, target={self.target!r})"

    def to_memory(self, keep_rare: bool = False) -> "Dataset":
        """These rows; or a sample, where they stay in an engine. `keep_rare` asks for one fit to boost on."""
        return self

    def at_hand(self, keep_rare: bool = False) -> "Dataset":
        """The same as `to_memory`, under the name that was first released."""
        return self.to_memory(keep_rare)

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
    def repeats(self) -> np.ndarray | None:
        """How many rows each stands for, where a count column says so."""
        return self.weights if self.weights is not None and self.weights.dtype.kind == "i" else None

    @property
    def n_rows(self) -> int:
        """Unlike `len`, this counts every row that a count column stands for."""
        return int(self.objective.sizes(self.counts))

    @property
    def coarse(self) -> tuple[Field, ...]:
        """The attributes whose many values an engine has binned or pooled."""
        return ()

    @property
    def varies(self) -> bool:
        """Whether there is anything to predict."""
        return bool(self.y.min() < self.y.max())

    @property
    def fingerprint(self) -> str:
        """A digest of every row, the target and the attributes in use."""
        digest = hashlib.sha256(self.row_hashes().tobytes())
        digest.update(repr((self.target, [(column.name, column.kind) for column in self.columns])).encode())
        if self.weights is not None:
            digest.update(self.weights.tobytes())
        if self.schema.is_numeric:
            digest.update(b"number")
        return digest.hexdigest()

    def row_hashes(self) -> np.ndarray:
        """A number per row that depends on its cells alone, so that row order can be made irrelevant."""
        cells = self.source.drop(columns=self.weighted_by or [])
        try:
            return _hashes(cells, self.positions)
        except (TypeError, ValueError, OverflowError, NotImplementedError):  # Lists, in a column not in use.
            return _hashes(cells.astype(object).map(ascii), self.positions)

    def effective_rows(self, rows: Rows = ALL) -> float:
        """The size of a plain sample that tells as much as these rows do under their weights (Kish's)."""
        if self.weights is None:
            return len(self.y[rows])
        if self.repeats is not None:
            return float(self.repeats[rows].sum())
        relative = self.weights[rows] / self.weights[rows].max()
        return float(relative.sum() ** 2 / (relative @ relative))

    def index_of(self, attribute: str) -> int:
        return self.schema.index_of(attribute)

    def take(self, rows: np.ndarray, repeats: np.ndarray | None = None) -> "Dataset":
        """Some of the rows, with new `repeats` if given. Codes stay, so models carry over between parts."""
        y, columns = self.y[rows], tuple(column.take(rows) for column in self.columns)
        weights = self.weights[rows] if repeats is None and self.weights is not None else repeats
        sums = sums_of_rows(self.objective, y, weights)
        return replace(self, y=y, columns=columns, positions=self.positions[rows], weights=weights, **sums)

    def keep(self, attributes: Iterable[str]) -> "Dataset":
        return self.with_columns(self.columns[self.index_of(name)] for name in attributes)

    def with_columns(self, columns: Iterable[Column]) -> "Dataset":
        kept = tuple(columns)
        return replace(self, columns=kept, schema=replace(self.schema, fields=tuple(c.field for c in kept)))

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
        return (
            np.full(len(self), 1 / len(self)) if self.weights is None else self.weights / self.weights.sum()
        )

    def tally(self, groups: np.ndarray, size: int, rows: Rows = ALL) -> np.ndarray:
        """The table of `size` groups under the rows' own weights. Each of `rows` has one of `groups`."""
        weights = None if self.weights is None else self.weights[rows]
        return self.objective.tally(self.y[rows], weights, groups, size)

    def tally_rows(self, groups: np.ndarray, size: int, rows: Rows = ALL) -> np.ndarray:
        """The same table in rows, where weights would give something else."""
        repeats = None if self.repeats is None else self.repeats[rows]
        return self.objective.tally(self.y[rows], repeats, groups, size)


def _hashes(cells: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """By stretches, since hashing makes an object of each text. Mixed objects hash by their whole column."""
    if any(
        isinstance(kind, pd.CategoricalDtype) or pd.api.types.is_object_dtype(kind) for kind in cells.dtypes
    ):
        return pd.util.hash_pandas_object(cells, index=False).to_numpy()[rows]
    hashes, size = np.empty(len(rows), np.uint64), min(_HASHED_ROWS, _HASHED_CELLS // cells.shape[1] + 1)
    for start in range(0, len(rows), size):
        checkpoint()
        stretch = slice(start, start + size)
        hashes[stretch] = pd.util.hash_pandas_object(cells.take(rows[stretch]), index=False)
    return hashes


def sums_of_rows(objective: Objective, y: np.ndarray, weights: np.ndarray | None) -> dict[str, Any]:
    totals = objective.total(y, weights)
    are_rows = weights is None or weights.dtype.kind == "i"
    return {"counts": totals if are_rows else objective.total(y, None), "totals": totals}


class Roles(NamedTuple):
    """The columns that a Dataset is made of. The dates `in_parts` are among its `attributes`."""

    target: str
    attributes: list[str]
    in_parts: set[str]
    weighted_by: str | None


def roles_in(
    source: pd.DataFrame,
    target: str,
    features: Iterable[str] | None,
    target_type: TargetType,
    weight: str | None,
    count: str | None,
    date_parts: bool | Iterable[str],
) -> Roles:
    target = str(target)
    require_choice("target_type", target_type, get_args(TargetType))
    if weight is not None and count is not None:
        raise InputError("Give a weight column or a count column, not both.")
    weighted_by = next((str(name) for name in (weight, count) if name is not None), None)
    roles = [target] if weighted_by is None else [target, weighted_by]
    names = (
        [n for n in source if n not in roles] if features is None else encoding.names_of(features, "features")
    )
    if not isinstance(date_parts, Iterable):
        require_switch("date_parts", date_parts)
        date_parts = names if date_parts else []
    in_parts = encoding.names_of(date_parts, "date_parts")
    require_columns(source, [*roles, *names, *in_parts])
    if target in (*names, weighted_by):
        raise InputError(f"The target {quoted(target)} cannot also be an attribute or a weight.")
    return Roles(target, names, set(in_parts), weighted_by)


@singledispatch
def encoded_table(table: Any, *choices: Any) -> Dataset:
    if isinstance(table, pd.DataFrame) or not (hasattr(table, "frame") and hasattr(table, "notations")):
        given = type(table).__name__
        raise InputError(f"Expected a Table from read_table, not a {given}. For frames, use from_frame.")
    return _encoded(table.frame, table.notations, *choices)


def _encoded(
    frame: pd.DataFrame,
    notations: Mapping[str, Notation],
    target: str,
    features: Iterable[str] | None,
    target_type: TargetType,
    weight: str | None,
    count: str | None,
    date_parts: bool | Iterable[str],
) -> Dataset:
    source = with_text_names(frame)
    target, names, in_parts, weighted_by = roles_in(
        source, target, features, target_type, weight, count, date_parts
    )
    has_target = kept = encoding.has_target(source[target], target_type)
    if not kept.any():
        raise InputError(f"No row has a value for the target {quoted(target)}.")
    weights = None
    if weighted_by is not None:
        weights = encoding.encode_weights(source[weighted_by], are_counts=count is not None)
        kept = has_target & (weights > 0)
        weights = weights[kept]
        if not kept.any():
            raise InputError(f"{quoted(weighted_by)} is zero or blank in every row that has a target.")
    positions = np.flatnonzero(kept)
    rows = source if kept.all() else source.take(positions)

    outcome, y = encoding.encode_target(rows[target], target_type, notations.get(target))
    columns = tuple(encoding.encode_attributes(rows, names, notations, in_parts))
    centre = float(np.median(y)) if target_type == "number" else 0.0
    fields, weighing = tuple(column.field for column in columns), "weight" if count is None else "count"
    schema = Schema(outcome, fields, tuple(source.columns), centre, **{weighing: weighted_by})
    return Dataset(
        schema,
        y,
        columns,
        source,
        positions,
        **sums_of_rows(schema.objective(), y, weights),
        weights=weights,
        weighted_by=weighted_by,
        rows_without_target=int((~has_target).sum()),
        rows_without_weight=int((has_target & ~kept).sum()),
    )


def require_dataset(data: object) -> None:
    if not isinstance(data, Dataset):
        raise InputError(f"Expected a Dataset, not a {type(data).__name__}: use Dataset.from_frame.")
