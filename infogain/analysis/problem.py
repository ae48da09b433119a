"""A table set up for analysis: its target, the attributes in use, and names for its rows."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from infogain.analysis.cache import Cache
from infogain.analysis.legacy_target import legacy_target
from infogain.analysis.outcome_classes import outcome_classes
from infogain.analysis.record import Analysis, Reading, Target
from infogain.analysis.roles import Profile
from infogain.analysis.screening import Screened, leaks_in, repeated_identifier
from infogain.analysis.sources import Source
from infogain.analysis.targets import likely_targets, plain_target
from infogain.data.banding import bands, quantile_cuts
from infogain.data.codes import real_values
from infogain.data.dataset import Dataset
from infogain.data.fields import Field
from infogain.data.kinds import value_text
from infogain.data.survey.forms import Form, rows_by_text
from infogain.errors import InputError
from infogain.reading import Table
from infogain.wording import label_text, shortened

LEFT_OUT = "Left out by choice."
WEIGHTS, COUNTS = "It weights the rows.", "It counts the rows."
UNITS = "It says whose row each is."


@dataclass(eq=False)
class Loaded:
    """A source as it was read. Where `as_chosen` changed its table's forms, `as_read` has it unchanged."""

    source: Source
    reading: Reading
    table: Table
    profiles: Mapping[str, Profile]
    as_read: "Loaded | None" = None

    def as_chosen(self, analysis: Analysis) -> "Loaded":
        """The same, with the orders that were set by hand, and with guessed forms only if they are wanted."""
        read = self.as_read or self
        forms = {
            name: form for name, form in read.table.forms.items() if analysis.recognise or not form.guessed
        }
        for name, order in analysis.orders:
            if name in read.profiles and read.profiles[name].kind == "category":
                forms[name] = Form("scale", tuple(dict.fromkeys(order)))
                if not order:
                    del forms[name]
        return (
            read
            if forms == read.table.forms
            else replace(read, table=read.table.with_forms(forms), as_read=read)
        )

    @property
    def types(self) -> dict[str, str | list[str]]:
        """The `types` by which `read_table` gives this table, with its forms."""
        forms, read = self.table.forms, (self.as_read or self).table.forms
        differ = [name for name in self.profiles if forms.get(name) != read.get(name)]
        return {
            **dict(self.reading.types),
            **{n: list(forms[n].order) if n in forms else "category" for n in differ},
        }

    def bars(self, name: str) -> list[int]:
        """A sketch of a column's distribution. A scale's follows its order."""
        if not ((form := self.table.forms.get(name)) and form.order):
            return self.profiles[name].bars
        rows = rows_by_text(self.table.frame[name])
        return [*(rows.pop(label, 0) for label in form.order), *rows.values()]

    @property
    def n_rows(self) -> int:
        """The number of rows in the whole table, even where `table` holds a sample."""
        return self.source.n_rows(self.table)

    @property
    def key(self) -> Hashable:
        key = self.source.file, self.source.digest, self.reading
        return (*key, tuple(self.table.forms.items())) if self.as_read else key

    @cached_property
    def likely_targets(self) -> list[str]:
        return likely_targets(list(self.profiles.values()))

    @cached_property
    def plain_target(self) -> str | None:
        return plain_target(list(self.profiles.values()))

    def unused(self, analysis: Analysis) -> dict[str, str]:
        """Why each column is left out, as far as can be told without a target."""
        return _unused(self.candidates(), analysis, self.source.objections)

    def candidates(self, target: str | None = None) -> list[Profile]:
        """The columns besides the target. Ticks and words may all differ, and still be of use."""
        forms = self.table.forms
        return [
            replace(column, objection="", names_rows=False)
            if name in forms and column.distinct > 1
            else column
            for name, column in self.profiles.items()
            if name != target
        ]

    def must_ask(self, target: Target) -> bool:
        """Whether the user has yet to say which column is the outcome."""
        return target.ask and target.column not in self.profiles and self.plain_target is None

    def target_column(self, target: Target) -> str:
        """The column chosen, or the likeliest where the table has no such column."""
        if target.column is not None and target.column in self.profiles:
            return target.column
        if target.ask and self.likely_targets:
            return self.plain_target or self.likely_targets[0]
        return legacy_target(list(self.profiles.values()))


def load(source: Source, reading: Reading, cache: Cache, max_mb: float = 500) -> Loaded:
    def read() -> Loaded:
        table = source.read(reading, max_mb)
        return Loaded(source, reading, table, source.profiles(table))

    return cache.get("table", (source.file, source.digest, reading), read)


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


def _unused(others: list[Profile], analysis: Analysis, known: Mapping[str, str]) -> dict[str, str]:
    """Why each unused column is left out. `known` has reasons that the profiles do not."""
    # With nothing else to go on, even a poor column is worth showing.
    objections = {c.name: c.objection for c in others} if not all(c.objection for c in others) else {}
    objections |= known
    if analysis.hold_out.by == "group" and analysis.hold_out.column:
        objections[analysis.hold_out.column] = "It names the groups that are held out."
    use, unused = dict(analysis.use), {}
    for column in others:
        if column.name == analysis.weights.column:
            unused[column.name] = COUNTS if analysis.weights.counts_rows else WEIGHTS
        elif column.name == analysis.unit:
            unused[column.name] = UNITS
        elif not use.get(column.name, not objections.get(column.name)):
            unused[column.name] = objections.get(column.name) or column.objection or LEFT_OUT
    return unused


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
        usable = {column.name for column in others} - _unused(others, plain, loaded.source.objections).keys()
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
    unused = _unused(others, analysis, screened.reasons | loaded.source.objections)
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
