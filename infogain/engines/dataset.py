"""A Dataset whose rows stay in an engine."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NoReturn

import numpy as np
import pandas as pd

from infogain.data.columns import Column, column_of
from infogain.data.conditions import Condition
from infogain.data.dataset import ALL, Dataset, Rows, sums_of_rows
from infogain.data.fields import Field
from infogain.data.segments import Filter, meeting, segment, unused_columns
from infogain.engines.attributes import Attribute, surveyed
from infogain.engines.counting import Selection, Summed, grouped, in_all
from infogain.engines.engine import Changed
from infogain.engines.terms import Terms
from infogain.errors import InputError
from infogain.wording import label_text, quoted

BOOSTED_SAMPLES = 4  # A sample to boost on is so many plain ones.
EVERY_ROW = "1 = 1"
_ROUNDING = 1e-9  # A variance below this share of the mean square may be nothing but rounding.


def _no_rows(data: "EngineDataset") -> NoReturn:
    raise InputError(
        f"That needs single rows, and these stay in {data.rows.engine.title}. to_memory() gives a sample."
    )


def _derived(read: Callable[["EngineDataset"], Any]) -> Any:
    return property(read)


def _kind_of_weights(data: "EngineDataset") -> np.ndarray | None:
    return np.empty(0, dtype=float if data.rows.weight else np.int64) if data.weighted_by else None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EngineDataset(Dataset):
    """Its schema and sums are those of all the `rows`, whose one group is `sums`.

    `columns` are those of the sample at hand, and `weights` only shows which kind of weights there are.
    """

    rows: Selection
    sums: Summed
    plans: Mapping[str, Attribute]
    y: np.ndarray = field(default=_derived(_no_rows), init=False)
    source: pd.DataFrame = field(default=_derived(_no_rows), init=False)
    positions: np.ndarray = field(default=_derived(_no_rows), init=False)
    columns: tuple[Column, ...] = field(default=_derived(lambda data: data.to_memory().columns), init=False)
    weights: np.ndarray | None = field(default=_derived(_kind_of_weights), init=False)
    counts: np.ndarray = field(default=_derived(lambda data: data.sums.counts[0]), init=False)
    totals: np.ndarray = field(default=_derived(lambda data: data.sums.totals[0]), init=False)
    in_engine: ClassVar[bool] = True

    def __len__(self) -> int:
        return self.n_rows

    @property
    def terms(self) -> Terms:
        return Terms(self.rows.table)

    @property
    def varies(self) -> bool:
        if self.schema.is_numeric:
            return not self.has_one_amount(EVERY_ROW, self.counts)
        return bool(np.count_nonzero(self.counts) > 1)

    @property
    def fingerprint(self) -> str:
        about = self.rows.table.label, self.rows.sql, self.attributes, self.n_rows
        return hashlib.sha256(ascii(about).encode()).hexdigest()

    @property
    def coarse(self) -> tuple[Field, ...]:
        return tuple(field for field in self.schema.fields if self.plans[field.name].distinct)

    def effective_rows(self, rows: Rows = ALL) -> float:
        return self.sums.effective_rows if rows is ALL else _no_rows(self)

    def keep(self, attributes: Iterable[str]) -> "EngineDataset":
        fields = tuple(self.schema.fields[self.index_of(name)] for name in attributes)
        return replace(self, schema=replace(self.schema, fields=fields))

    def with_columns(self, columns: Iterable[Column]) -> "EngineDataset":
        return replace(self, schema=replace(self.schema, fields=tuple(column.field for column in columns)))

    def where(self, column: str, *values: object) -> Dataset:
        """The rows with one of some labels, or from a lowest to a highest value ("" for no bound)."""
        is_used = column in self.attributes
        dates = [name for name, own in self.rows.table.columns.items() if own.kind == "date"]
        names = [column] if column in self.schema.columns else dates
        fields = (
            self.schema.fields
            if is_used
            else [c.field for c in unused_columns(self, names, set(names) - {column}, {})]
        )
        if (field := next((field for field in fields if field.name == column), None)) is None:
            raise InputError(f"The table has no column named {quoted(column)}.")
        condition = Filter.of(field, [label_text(value) for value in values]).condition(field)
        return segment(self, (condition,))

    def only(self, rows: Selection) -> "EngineDataset | None":
        """None where `rows`, which are some of these, hold no row."""
        part = replace(self, rows=rows, sums=in_all(rows))
        return part if part.n_rows else None

    def has_one_amount(self, test: str, counts: np.ndarray) -> bool:
        """Of the rows that meet `test`, whose vector is `counts`."""
        if self.objective.mass(counts) > _ROUNDING * counts[2]:
            return False
        least, greatest = self.rows.engine.one_row(["MIN(y)", "MAX(y)"], self.rows.where(test).sql)
        return least == greatest

    def require_rows(self, found: Summed, counts: np.ndarray) -> None:
        """Each pass must find the rows that earlier ones did."""
        whole = found.counts.sum(axis=0)
        if self.schema.is_numeric:
            spread = np.sqrt(counts[0] * max(counts[2], self.counts[2]))
            is_same = whole[0] == counts[0] and abs(whole[1] - counts[1]) <= _ROUNDING * spread
        else:
            is_same = np.array_equal(whole, counts)
        if not is_same:
            raise Changed

    def counted(self, tests: list[str]) -> list[dict[str, Summed]]:
        """For the rows that meet each of some exclusive tests, the sums by every attribute, in one pass."""
        plans = [self.plans[name] for name in self.attributes]
        found = grouped(self.rows, [plan.key for plan in plans], [] if tests == [EVERY_ROW] else tests)
        cells = [plan.cells(groups.values) for plan, groups in zip(plans, found, strict=True)]
        each = list(zip(self.attributes, found, cells, strict=True))
        return [{name: groups.summed(own, part) for name, groups, own in each} for part in range(len(tests))]

    def recalled(self, test: str) -> dict[str, Summed] | None:
        sums = self.rows.known.get(test)
        return sums if sums is not None and all(name in sums for name in self.attributes) else None

    def by_attribute(self) -> dict[str, Summed]:
        if (sums := self.recalled(EVERY_ROW)) is None:
            (sums,) = self.counted([EVERY_ROW])
            for summed in sums.values():
                self.require_rows(summed, self.counts)
            self.rows.known[EVERY_ROW] = sums
        return sums

    def to_memory(self, keep_rare: bool = False) -> Dataset:
        """A plain random sample. With `keep_rare` a larger one, in which each class has an equal share as
        far as its rows go, and whose weights give the classes their true totals again.
        """
        key = "sample", keep_rare, self.attributes
        if key not in self.rows.known:
            self.rows.known[key] = self._weighed_sample() if keep_rare else self._plain_sample()
        return replace(self.rows.known[key], fold_by=self.fold_by)

    def _drawn(self, chance: str) -> pd.DataFrame:
        instead = {self.schema.count: self.rows.count} if self.schema.count else {}
        return self.rows.table.drawn(self.rows.sql, chance, instead)

    def _lines(self) -> int:
        """Rows of the table itself, each of which may count for many."""
        return self.rows.engine.one_row(["COUNT(*)"], self.rows.sql)[0] if self.rows.count else self.n_rows

    def _plain_sample(self) -> Dataset:
        if "frame" not in self.rows.known:
            self.rows.known["frame"] = self._drawn(
                self.rows.engine.real(self.rows.table.affordable() / self._lines())
            )
        return self._in_memory(self.rows.known["frame"])

    def _weighed_sample(self) -> Dataset:
        engine, size = self.rows.engine, self.rows.table.affordable(BOOSTED_SAMPLES)
        if self._lines() <= size:
            return self._in_memory(self._drawn("1"))
        by_class = not self.schema.is_numeric
        rows = self.counts if by_class else self.counts[:1]
        chances = _quotas(rows, size) / np.maximum(rows, 1)
        whens = "".join(f"WHEN {index} THEN {engine.real(chance)} " for index, chance in enumerate(chances))
        chance = f"CASE y {whens}END" if by_class else engine.real(chances[0])
        # A line that counts for many rows is as likely to be drawn as any one of them.
        plain = self._in_memory(self._drawn(f"{chance} * {self.rows.count or 1}"))
        strata = plain.y if by_class else np.zeros(len(plain), dtype=int)
        weights = np.ones(len(plain)) if plain.weights is None else plain.weights.astype(float)
        weights /= np.minimum(chances[strata] * (1 if plain.repeats is None else plain.repeats), 1)
        wanted = self.totals if by_class else self.totals[:1]
        weights *= wanted[strata] / np.bincount(strata, weights)[strata]
        sums = sums_of_rows(self.objective, plain.y, weights)
        return replace(plain, weights=weights, drawn_from=self.n_rows, **sums)

    def _in_memory(self, frame: pd.DataFrame) -> Dataset:
        schema, weights = self.schema, None
        y = replace(schema.outcome, notation=None).cells_of(frame[schema.target])
        if frame.empty or (not schema.is_numeric and not ((y >= 0) & (y < len(schema.classes))).all()):
            raise Changed
        if self.weighted_by:
            weights = frame[self.weighted_by].to_numpy(float if self.rows.weight else np.int64)
        y = y if schema.is_numeric else y.astype(np.uint8)
        columns = tuple(_column(field, frame) for field in schema.fields)
        sums = sums_of_rows(self.objective, y, weights)
        is_all = self.objective.sizes(sums["counts"]) == self.n_rows
        return Dataset(
            schema,
            y,
            columns,
            frame,
            np.arange(len(frame)),
            **sums,
            weights=weights,
            weighted_by=self.weighted_by,
            rows_without_target=self.rows_without_target,
            rows_without_weight=self.rows_without_weight,
            drawn_from=0 if is_all else self.n_rows,
        )


def _column(field: Field, frame: pd.DataFrame) -> Column:
    """Its notation is that of a file, and these values have been read already."""
    return replace(column_of(replace(field, notation=None), frame[field.source]), field=field)


def _quotas(rows: np.ndarray, size: int) -> np.ndarray:
    """Equal parts of `size`. What a small class cannot fill goes to the larger ones."""
    quotas, left = np.zeros(len(rows)), float(size)
    for done, index in enumerate(np.argsort(rows)):
        quotas[index] = min(rows[index], left / (len(rows) - done))
        left -= quotas[index]
    return quotas


@unused_columns.register
def _unused_columns(
    data: EngineDataset, names: Sequence[str], in_parts: Collection[str], *_: Any
) -> list[Column]:
    frame = data.to_memory().source
    return [_column(plan.field, frame) for plan, _ in surveyed(data.rows, names, in_parts, frame)]


@meeting.register
def _meeting(data: EngineDataset, conditions: tuple[Condition, ...], attributes: list[str]) -> Dataset | None:
    return data.keep(attributes).only(data.rows.where(data.terms.all_of(conditions)))
