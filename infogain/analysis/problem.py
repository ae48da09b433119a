"""A table set up for analysis: its target, the attributes in use, and names for its rows."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from infogain.analysis.cache import Cache
from infogain.analysis.loading import Loaded, unused_among
from infogain.analysis.outcome_classes import outcome_classes
from infogain.analysis.record import Analysis, Target
from infogain.analysis.roles import Profile
from infogain.analysis.screening import Screened, leaks_in, repeated_identifier
from infogain.data.banding import bands, quantile_cuts
from infogain.data.codes import real_values
from infogain.data.dataset import Dataset
from infogain.data.fields import Field
from infogain.data.kinds import value_text
from infogain.errors import InputError
from infogain.wording import label_text, shortened


@dataclass(frozen=True, eq=False)
class Problem:
    """A table encoded for one target.

    `cuts` band a continuous target. `unused` says why each other column is not an attribute. `key` holds all
    that `data` depends on, `options` the keywords that it was made with, and `row_label` the identifier that
    names rows in charts. `screened` is what screening found, some of which may have been put back.
    """

    key: Hashable
    loaded: Loaded
    cuts: tuple[str, ...]
    unused: Mapping[str, str]
    options: Mapping[str, Any]
    data: Dataset
    row_label: str | None
    screened: Screened

    def row_numbers(self, data: Dataset, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The rows' numbers in the file, or in the sample of a table that stays in an engine."""
        positions = data.positions[rows]
        return positions + 1 if self.loaded.source.engine else self.loaded.table.row_numbers[positions]

    def row_names(self, data: Dataset, rows: np.ndarray) -> list[str]:
        """A name for each row: its identifier, or else its number."""
        positions, numbers = data.positions[rows].tolist(), self.row_numbers(data, rows).tolist()
        row = "Sampled row" if self.loaded.source.engine else "Row"
        labels = data.source[self.row_label].take(positions) if self.row_label else [None] * len(positions)
        return [
            f"{row} {number}" if pd.isna(label) else shortened(label_text(label), 24)
            for number, label in zip(numbers, labels, strict=True)
        ]


def takes_as_number(column: Profile, target: Target) -> bool:
    return column.kind == "number" and (
        target.taken_as == "number" or (target.taken_as == "auto" and column.continuous)
    )


def _plainly(typed: str, loaded: Loaded, name: str) -> str:
    """A value typed as the file would write it, in the plain form that `bands` takes."""
    kind = loaded.profiles[name].kind
    cell = Field(name, kind, notation=loaded.table.notations.get(name)).cell(typed)
    with suppress(InputError):
        if Field(name, kind).cell(typed) == cell:
            return typed
    return value_text(cell, kind)


def _cuts(loaded: Loaded, name: str, target: Target) -> tuple[str, ...]:
    if not loaded.profiles[name].continuous or takes_as_number(loaded.profiles[name], target):
        return ()
    if target.cut.strip():
        return (_plainly(target.cut.strip(), loaded, name),)
    values = real_values(loaded.table.frame[name], loaded.table.notations.get(name))
    return tuple(quantile_cuts(values, target.bands))


def _options(loaded: Loaded, name: str, analysis: Analysis) -> dict[str, Any]:
    """The keywords of `Dataset.from_table`."""
    options: dict[str, Any] = {}
    if takes_as_number(loaded.profiles[name], analysis.target):
        options["target_type"] = "number"
    if analysis.weights.column:
        options["count" if analysis.weights.counts_rows else "weight"] = analysis.weights.column
    if dates := [name for name in analysis.date_parts if name in loaded.profiles]:
        options["date_parts"] = dates
    if analysis.unit in loaded.profiles and analysis.unit != name:
        options["unit"] = analysis.unit
    return options


def _unnamed(target: Target, column: str, loaded: Loaded) -> Target:
    """The target without its class of interest, which changes no data unless it displaces a scale's pair."""
    displaces = target.together is None and target.event is not None and column in loaded.table.forms
    return replace(target, column=column, event=None, together=() if displaces else target.together)


def _screened(loaded: Loaded, analysis: Analysis, cache: Cache) -> Screened:
    """What screening finds for the analysis's target. The columns in use have no bearing on it."""
    target = loaded.target_column(analysis.target)
    plain = Analysis(target=_unnamed(analysis.target, target, loaded), weights=analysis.weights)

    def found() -> Screened:
        others = loaded.candidates(target)
        repeated = repeated_identifier(loaded.table.frame, loaded.profiles, target, loaded.n_rows)
        codes = tuple(column.name for column in others if column.names_rows and not column.objection)
        identifiers = Screened(codes=codes, repeated=repeated)
        usable = {column.name for column in others} - unused_among(
            others, plain, loaded.source.objections
        ).keys()
        if not (usable := usable - identifiers.reasons.keys()):
            return Screened()
        with suppress(InputError):  # The page says what is wrong with the table.
            problem = _problem(loaded, plain, identifiers, cache)
            leaks = leaks_in(problem.data, cache, problem.key)
            if usable - leaks.keys():  # With nothing else to go on, they stay, and keep their flags.
                return replace(identifiers, leaks=tuple(leaks.items()))
        return identifiers

    return cache.get("screening", (loaded.key, plain.target, plain.weights), found)


def _problem(loaded: Loaded, analysis: Analysis, screened: Screened, cache: Cache) -> Problem:
    target = loaded.target_column(analysis.target)
    others = loaded.candidates(target)
    unused = unused_among(others, analysis, screened.reasons | loaded.source.objections)
    options, chosen = _options(loaded, target, analysis), _unnamed(analysis.target, target, loaded)
    key = loaded.key, chosen, analysis.weights, analysis.date_parts, tuple(unused.items()), screened

    def encoded() -> Problem:
        cuts = _cuts(loaded, target, analysis.target)
        features = [column.name for column in others if column.name not in unused]
        if chosen.together or target in loaded.table.forms:
            values, form = loaded.table.frame[target], loaded.table.forms.get(target)
            is_sample = len(values) < loaded.n_rows
            joined = outcome_classes(chosen, form, bands(values, cuts) if cuts else values, is_sample)
            options.update({"outcome": list(joined)} if joined and "target_type" not in options else {})
        data = Dataset.from_table(
            loaded.source.with_bands(loaded.table, target, cuts), target, features, **options
        )
        row_label = next((column.name for column in others if column.names_rows), None)
        return Problem(key, loaded, cuts, unused, options, data, row_label, screened)

    return cache.get("problem", key, encoded)


def set_up(loaded: Loaded, analysis: Analysis, cache: Cache) -> Problem:
    loaded = loaded.as_chosen(analysis)
    screened = _screened(loaded, analysis, cache) if analysis.screen else Screened()
    return _problem(loaded, analysis, screened, cache)
