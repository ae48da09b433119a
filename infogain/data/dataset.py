"""A table and its target, encoded once."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.columns import Column, encode
from infogain.errors import InputError
from infogain.wording import label_text, listed, quoted

MAX_CLASSES = 100


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The rows that have a target. It never changes; build one with `from_frame`.

    `y` indexes `classes`, which are sorted. `positions` are the rows' places in `source`.
    """

    target: str
    classes: tuple[Any, ...]
    y: np.ndarray
    columns: tuple[Column, ...]
    source: pd.DataFrame
    positions: np.ndarray
    rows_without_target: int
    # What the split search derives from the columns on first use, and keeps.
    derived: dict[str, Any] = field(default_factory=dict, init=False)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, target: str, features: Iterable[str] | None = None) -> "Dataset":
        """Encode `features` (by default every other column) to predict `target`."""
        source = with_text_names(frame)
        target = str(target)
        wanted = [features] if isinstance(features, str) else features
        names = [n for n in source.columns if n != target] if wanted is None else [str(n) for n in wanted]
        require_columns(source, [target, *names])
        if target in names:
            raise InputError(f"The target {quoted(target)} cannot also be an attribute.")
        outcome = encode(target, source[target], "category")
        if not outcome.size:
            raise InputError(f"No row has a value for the target {quoted(target)}.")
        if outcome.size > MAX_CLASSES:
            raise InputError(
                f"The target {quoted(target)} has {outcome.size:,} different values, and the limit is "
                f"{MAX_CLASSES} classes. Choose another target, or cut this one into bands."
            )
        positions = np.flatnonzero(outcome.codes < outcome.size)
        kept = source if len(positions) == len(source) else source.take(positions)
        columns = tuple(encode(name, kept[name]) for name in dict.fromkeys(names))
        y = outcome.codes[positions].astype(np.uint8)
        return cls(target, outcome.levels, y, columns, source, positions, len(source) - len(positions))

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"Dataset({len(self):,} rows, {len(self.columns)} attributes, target={self.target!r})"

    @cached_property
    def attributes(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return tuple(label_text(label) for label in self.classes)

    @cached_property
    def class_counts(self) -> np.ndarray:
        return np.bincount(self.y, minlength=len(self.classes))

    @cached_property
    def row_hashes(self) -> np.ndarray:
        """A number per row that depends on its cells alone, so that row order can be made irrelevant."""
        return pd.util.hash_pandas_object(self.source, index=False).to_numpy()[self.positions]

    @cached_property
    def fingerprint(self) -> str:
        """A digest of every row, the target and the attributes in use."""
        digest = hashlib.sha256(self.row_hashes.tobytes())
        digest.update(repr((self.target, [(column.name, column.kind) for column in self.columns])).encode())
        return digest.hexdigest()

    def index_of(self, attribute: str) -> int:
        if attribute not in self.attributes:
            raise InputError(f"{quoted(attribute)} is not one of the attributes in use.")
        return self.attributes.index(attribute)

    def take(self, rows: np.ndarray) -> "Dataset":
        """Some of the rows. Classes and codes stay as they are, so models carry over between the parts."""
        columns = tuple(column.take(rows) for column in self.columns)
        return replace(self, y=self.y[rows], columns=columns, positions=self.positions[rows])

    def keep(self, attributes: Iterable[str]) -> "Dataset":
        return replace(self, columns=tuple(self.columns[self.index_of(name)] for name in attributes))

    def frame(self, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        """The rows as they stand in the source table."""
        return self.source.take(self.positions[rows])

    def balanced_weights(self) -> np.ndarray:
        """Row weights that sum to 1 and give every class the same total."""
        return 1 / (self.class_counts[self.y] * np.count_nonzero(self.class_counts))

    def tally(
        self, groups: np.ndarray, size: int, rows: np.ndarray | slice, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Class counts or weights, shape (size, classes). `groups` and `weights` have an entry per row."""
        classes = len(self.classes)
        keys = np.multiply(groups, classes, dtype=np.intp)
        keys += self.y[rows]
        return np.bincount(keys, weights, size * classes).reshape(size, classes)


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy-on-write view whose column names are unique text."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, not a {type(frame).__name__}.")
    names = pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        raise InputError(f"Two columns are both named {quoted(names[names.duplicated()][0])}.")
    return frame.set_axis(names, axis=1)


def require_columns(frame: pd.DataFrame, names: Iterable[str]) -> None:
    if absent := [quoted(name) for name in names if name not in frame.columns]:
        raise InputError(f"The table has no column named {listed(absent, 20, 'or')}.")


def require_dataset(data: object) -> None:
    if not isinstance(data, Dataset):
        raise InputError(f"Expected a Dataset, not a {type(data).__name__}: use Dataset.from_frame.")
