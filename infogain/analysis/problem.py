"""A table set up for analysis: its target, the attributes in use, and names for its rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from infogain.analysis.cache import Cache
from infogain.analysis.roles import Profile, profile
from infogain.analysis.sources import Source
from infogain.data.banding import bands
from infogain.data.dataset import Dataset
from infogain.reading import Table
from infogain.wording import label_text, shortened

LEFT_OUT = "Left out by choice."


@dataclass(frozen=True, eq=False)
class Loaded:
    """A source as it was read, with the user's `types`."""

    source: Source
    types: Mapping[str, str]
    table: Table
    profiles: Mapping[str, Profile]

    @property
    def key(self) -> tuple[object, ...]:
        return self.source.digest, *sorted(self.types.items())


def load(source: Source, types: Mapping[str, str], cache: Cache, max_mb: float = 500) -> Loaded:
    def read() -> Loaded:
        table = source.read(types, max_mb)
        return Loaded(source, types, table, {name: profile(name, table.frame[name]) for name in table.frame})

    return cache.get("table", (source.file, source.digest, *sorted(types.items())), read)


@dataclass(frozen=True, eq=False)
class Problem:
    """`cuts` band a continuous target. `unused` says, for each column that is not an attribute, why."""

    loaded: Loaded
    cuts: tuple[str, ...]
    unused: Mapping[str, str]
    data: Dataset

    @property
    def key(self) -> tuple[object, ...]:
        return self.loaded.key, self.data.target, self.cuts, tuple(self.unused)

    @cached_property
    def row_label(self) -> str | None:
        """The identifier that names rows in charts."""
        found = (name for name, column in self.loaded.profiles.items() if column.names_rows)
        return next((name for name in found if name != self.data.target), None)

    def row_names(self, data: Dataset, rows: np.ndarray) -> list[str]:
        positions = data.positions[rows].tolist()
        labels = data.source[self.row_label].take(positions) if self.row_label else [None] * len(positions)
        return [
            f"Row {position + 1}" if pd.isna(label) else shortened(label_text(label), 24)
            for position, label in zip(positions, labels, strict=True)
        ]


def set_up(
    loaded: Loaded, target: str, cuts: tuple[str, ...], use: Mapping[str, bool], cache: Cache
) -> Problem:
    """`use` overrules, column by column, what would be set aside."""
    others = [column for name, column in loaded.profiles.items() if name != target]
    # With nothing else to go on, even a poor column is worth showing.
    all_poor = all(column.objection for column in others)
    unused = {
        column.name: column.objection or LEFT_OUT
        for column in others
        if not use.get(column.name, all_poor or not column.objection)
    }

    def encoded() -> Dataset:
        frame = loaded.table.frame.copy(deep=False)
        if cuts:
            frame[target] = bands(frame[target], cuts)
        return Dataset.from_frame(frame, target, [c.name for c in others if c.name not in unused])

    return cache.get(
        "problem",
        (loaded.source.file, loaded.key, target, cuts, *unused),
        lambda: Problem(loaded, cuts, unused, encoded()),
    )
