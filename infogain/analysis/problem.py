"""A table set up for analysis: its target, the attributes in use, and names for its rows."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from infogain.analysis.cache import Cache
from infogain.analysis.record import Analysis, Reading, Target
from infogain.analysis.roles import Profile, guess_target, profile
from infogain.analysis.sources import Source
from infogain.data.banding import bands, quantile_cuts
from infogain.data.dataset import Dataset
from infogain.reading import Table
from infogain.wording import label_text, shortened

LEFT_OUT = "Left out by choice."


@dataclass(frozen=True, eq=False)
class Loaded:
    """A source as it was read."""

    source: Source
    reading: Reading
    table: Table
    profiles: Mapping[str, Profile]

    @property
    def key(self) -> Hashable:
        return self.source.file, self.source.digest, self.reading

    def target_column(self, target: Target) -> str:
        """The column chosen, or a guess where the table has no such column."""
        if target.column is not None and target.column in self.profiles:
            return target.column
        return guess_target(list(self.profiles.values()))


def load(source: Source, reading: Reading, cache: Cache, max_mb: float = 500) -> Loaded:
    def read() -> Loaded:
        table = source.read(reading, max_mb)
        profiles = {name: profile(name, table.frame[name]) for name in table.frame}
        return Loaded(source, reading, table, profiles)

    return cache.get("table", (source.file, source.digest, reading), read)


@dataclass(frozen=True, eq=False)
class Problem:
    """`cuts` band a continuous target. `unused` says, for each column that is not an attribute, why.

    `key` holds all that `data` depends on. `row_label` is the identifier that names rows in charts.
    """

    key: Hashable
    loaded: Loaded
    cuts: tuple[str, ...]
    unused: Mapping[str, str]
    data: Dataset
    row_label: str | None

    def row_names(self, data: Dataset, rows: np.ndarray) -> list[str]:
        positions = data.positions[rows].tolist()
        labels = data.source[self.row_label].take(positions) if self.row_label else [None] * len(positions)
        return [
            f"Row {position + 1}" if pd.isna(label) else shortened(label_text(label), 24)
            for position, label in zip(positions, labels, strict=True)
        ]


def _cuts(loaded: Loaded, name: str, target: Target) -> tuple[str, ...]:
    if not loaded.profiles[name].continuous:
        return ()
    if target.cut.strip():
        return (target.cut.strip(),)
    return tuple(quantile_cuts(loaded.table.frame[name], target.bands))


def _unused(others: list[Profile], use: Mapping[str, bool]) -> dict[str, str]:
    # With nothing else to go on, even a poor column is worth showing.
    all_poor = all(column.objection for column in others)
    return {
        column.name: column.objection or LEFT_OUT
        for column in others
        if not use.get(column.name, all_poor or not column.objection)
    }


def set_up(loaded: Loaded, analysis: Analysis, cache: Cache) -> Problem:
    target = loaded.target_column(analysis.target)
    others = [column for name, column in loaded.profiles.items() if name != target]
    unused = _unused(others, dict(analysis.use))
    key = loaded.key, replace(analysis.target, column=target), tuple(unused)

    def encoded() -> Problem:
        frame, cuts = loaded.table.frame.copy(deep=False), _cuts(loaded, target, analysis.target)
        if cuts:
            frame[target] = bands(frame[target], cuts)
        data = Dataset.from_frame(frame, target, [c.name for c in others if c.name not in unused])
        return Problem(key, loaded, cuts, unused, data, next((c.name for c in others if c.names_rows), None))

    return cache.get("problem", key, encoded)
