"""The `Backend` for rows in memory. Its methods are documented in data/backend.py."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from infogain.data import encoding, sampling
from infogain.data.codes import real_values
from infogain.data.columns import Column
from infogain.data.conditions import Condition, route
from infogain.data.fields import Field
from infogain.data.notation import Notation
from infogain.data.rows import MemoryRows, sums_of_rows
from infogain.data.sampling import FoldBy
from infogain.data.schema import Schema, with_text_names
from infogain.data.sums import AtNode, GroupKey, GroupSums, ModelOutput, TopRows, ValueSums, combinations
from infogain.data.survey.forms import only_scales
from infogain.data.survey.words import Mentions
from infogain.data.units import unit_codes
from infogain.data.value_sums import sums_by_value
from infogain.errors import InputError
from infogain.wording import quoted

Part = TypeVar("Part", bound=MemoryRows)


class MemoryBackend(MemoryRows):
    engine = ""
    coarse: tuple[Field, ...] = ()

    def varies(self) -> bool:
        return bool(self.y.min() < self.y.max())

    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.row_hashes().tobytes())
        digest.update(
            repr((self.schema.target, [(column.name, column.kind) for column in self.columns])).encode()
        )
        if self.weights is not None:
            digest.update(self.weights.tobytes())
        if self.units is not None:
            digest.update(self.units.tobytes())
        if self.schema.is_numeric:
            digest.update(b"number")
        for field in (self.schema.outcome, *self.schema.fields):
            if field.is_scale or field.members:
                digest.update(repr((field.levels, field.on_scale, field.members)).encode())
        return digest.hexdigest()

    def sums_by(self, keys: Sequence[GroupKey]) -> GroupSums:
        cells, groups = combinations([self._values_of(key) for key in keys])
        factors = [self.repeats]
        if self.weights is not None and self.repeats is None:
            factors += [self.weights, self.weights**2]
        moments = [self.objective.tally(self.y, factor, groups, len(cells)) for factor in factors]
        return GroupSums(self.objective, cells, np.stack(moments, axis=1, dtype=float))

    def _values_of(self, key: GroupKey) -> np.ndarray:
        if isinstance(key, str):
            return self.columns[self.schema.index_of(key)].cells
        if isinstance(key, ModelOutput):
            return key.of_rows(self)
        field = key[0].field
        is_other_word = field.is_yes_no and field.name not in self.schema.attributes
        return route(
            key, self.cells_for(len(self.columns), field) if is_other_word else self._values_of(field.name)
        )

    def sums_by_value(self, index: int) -> ValueSums:
        return sums_by_value(self, index)

    def where(self, conditions: Sequence[Condition], unused: Sequence[Column] = ()) -> Self | None:
        cells = {column.name: column.cells for column in (*self.columns, *unused)}
        passes = np.ones(len(self), dtype=bool)
        for condition in conditions:
            passes &= condition.holds(cells[condition.attribute])
        return self.take(np.flatnonzero(passes)) if passes.any() else None

    def unused_columns(
        self, names: Sequence[str], in_parts: Collection[str], notations: Mapping[str, Notation]
    ) -> list[Column]:
        rows, scales = self.source.take(self.positions), only_scales(self.forms)
        return list(encoding.encode_attributes(rows, names, notations, in_parts, scales))

    def hold_out(self, share: float, seed: Any, fold_by: FoldBy | None) -> tuple[Self, Self]:
        return _with_own_words(*sampling.train_test_split(self, share, seed, fold_by))

    def folds(self, count: int, fold_by: FoldBy | None, seed: int) -> Iterator[tuple[Self, Self]]:
        return (_with_own_words(*parts) for parts in sampling.folds(self, count, fold_by, seed))

    def sample(self, keep_rare: bool = False) -> Self:
        return self

    def table_rows_by(self, output: ModelOutput, only_open: bool = False) -> tuple[np.ndarray, np.ndarray]:
        rows = self.rows_per_line(only_open)
        return self.output_per_line(output)[rows > 0], rows[rows > 0]

    def top_rows(
        self,
        score: ModelOutput,
        cutoff: float,
        node: AtNode | None,
        most: int | None,
        only_open: bool = False,
    ) -> TopRows:
        scores = self.output_per_line(score)
        passes = (scores >= cutoff) & (self.rows_per_line(only_open) > 0)
        if node:
            passes &= self.output_per_line(node[0]) == node[1]
        chosen = np.flatnonzero(passes)
        chosen = chosen[np.argsort(-scores[chosen], kind="stable")][:most]
        return TopRows(self.source.take(chosen), scores[chosen], chosen)

    def rows_per_line(self, only_open: bool = False) -> np.ndarray:
        """How many rows each line of the whole table stands for. With `only_open`, 0 if it has a target."""
        schema, rows = self.schema, np.ones(len(self.source), dtype=np.int64)
        if schema.count:
            rows = encoding.encode_weights(self.source[schema.count], are_counts=True)
        kind: encoding.TargetType = "number" if schema.is_numeric else "category"
        return rows * ~encoding.has_target(self.source[schema.target], kind) if only_open else rows

    def output_per_line(self, output: ModelOutput) -> np.ndarray:
        """A model's output for each line of the whole table that stands for any row."""
        known = self._values_of(output)
        values, is_other = np.zeros(len(self.source), dtype=known.dtype), self.rows_per_line() > 0
        values[self.positions], is_other[self.positions] = known, False
        if is_other.any():
            values[is_other] = output.of_frame(self.source.take(np.flatnonzero(is_other)))
        return values


def _with_own_words(train: Part, test: Part) -> tuple[Part, Part]:
    """Both parts with the words that the training rows choose, so that the test rows have no say in them."""
    if not train.mentions:
        return train, test
    words = train.words_chosen()
    return train.with_words(words), test.with_words(words)


def encode_frame(
    frame: pd.DataFrame, notations: Mapping[str, Notation], choices: encoding.ColumnChoices
) -> MemoryBackend:
    """Encode the rows of a frame that have a target and a weight."""
    source = with_text_names(frame)
    target, names, in_parts, weighted_by, unit = choices.roles_in(source)
    target_type, count = choices.target_type, choices.count_column
    for name in filter(None, (target if target_type == "number" else None, weighted_by)):
        source[name] = real_values(source[name], notations.get(name))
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
    if target_type == "category":
        outcome, places = encoding.final_classes(outcome, choices)
        y = places[y]
    forms = choices.forms
    texts = [name for name in names if name in forms and forms[name].kind == "words"]
    columns = tuple(encoding.encode_attributes(rows, names, notations, in_parts, forms))
    centre = float(np.median(y)) if target_type == "number" else 0.0
    fields, weighing = tuple(column.field for column in columns), "weight" if count is None else "count"
    schema = Schema(outcome, fields, tuple(source.columns), centre, unit=unit, **{weighing: weighted_by})
    encoded = MemoryBackend(
        schema=schema,
        y=y,
        columns=columns,
        source=source,
        positions=positions,
        weights=weights,
        rows_left_out=(int((~has_target).sum()), int((has_target & ~kept).sum())),
        forms=forms,
        mentions=tuple(Mentions.of(n, source[n], encoding.text_notation(notations.get(n))) for n in texts),
        **sums_of_rows(schema.objective(), y, weights),
    )
    encoded = encoded if unit is None else _in_units(encoded, rows[unit])
    return encoded.with_words(encoded.words_chosen()) if texts else encoded


def _in_units(data: MemoryBackend, labels: pd.Series) -> MemoryBackend:
    """The same rows with their units, unless each has only one row."""
    units, blank = unit_codes(labels), labels.isna().to_numpy()
    if units.max() + 1 == data.n_rows:
        return data
    if not units.any():
        raise InputError(f"{quoted(labels.name)} is the same in every row, so it cannot name the units.")
    if blank.any():  # Numbered by their cells, so that the order of the rows changes no hold-out.
        places = np.flatnonzero(blank)
        units[places[np.argsort(data.row_hashes()[places], kind="stable")]] = np.sort(units[places])
    return replace(data, units=units)
