"""Hold-outs and folds in an engine: by a hash of each row, by time, or by whole groups."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from infogain.data.encoding import ColumnChoices
from infogain.data.fields import Field
from infogain.data.kinds import cells_as
from infogain.data.memory import MemoryBackend, encode_frame
from infogain.data.sampling import FoldBy
from infogain.engines.attributes import EXACT_VALUES
from infogain.engines.counting import Selection, SqlKey, grouped
from infogain.engines.grid import BinEdges
from infogain.engines.rows import SqlRows
from infogain.engines.table import EngineColumn
from infogain.errors import InputError
from infogain.wording import quoted

R = TypeVar("R", bound=SqlRows)
Sides = tuple[Selection, Selection]
# Splits rows in memory in the way that the table is to be split.
Splitter = Callable[[MemoryBackend], list[tuple[MemoryBackend, MemoryBackend]]]

_VALUE = "value"


def train_test_split(data: R, share: float, seed: Any, fold_by: FoldBy | None) -> tuple[R, R]:
    if not isinstance(seed, Integral):
        seed = int((seed or np.random.RandomState()).randint(2**31))
    (sides,) = _sides(data, fold_by, [share], int(seed), lambda small: [small.hold_out(share, seed, fold_by)])
    train, test = _counted(data, sides)
    data.require_rows(replace(data.sums, moments=train.sums.moments + test.sums.moments), data.counts)
    return train, test


def folds(data: R, count: int, fold_by: FoldBy | None, seed: int) -> Iterator[tuple[R, R]]:
    every = _sides(
        data, fold_by, [1 / count] * count, seed, lambda small: list(small.folds(count, fold_by, seed))
    )
    return (_counted(data, sides) for sides in every)


def _counted(data: R, sides: Sides) -> tuple[R, R]:
    train, test = (data.only(replace(rows, depth=data.rows.depth + 1)) for rows in sides)
    if train is None or test is None:
        raise InputError("These rows are too few to be parted like that: one part would have none.")
    return train, test


def _sides(
    data: SqlRows, fold_by: FoldBy | None, shares: list[float], seed: int, part: Splitter
) -> list[Sides]:
    """The training and test rows for each of some exclusive `shares`."""
    rows, engine = data.rows, data.rows.engine
    salt = seed + (rows.depth << 40)  # Rows that one lot has chosen need another.
    if fold_by is None:
        if rows.count:
            return list(_by_draws(rows, shares, salt))
        return [_either(rows, test) for test in _random_tests(rows, "r", shares, salt)]
    column = rows.table.column(fold_by.column)
    if fold_by.by == "latest":
        return list(_by_time(data, column, part))
    if (values := _by_value(data, column, SqlKey(column.sql))) is None:
        tests = _random_tests(rows, engine.row_hash([column.sql]), shares, salt)
    else:
        parts = part(_small(column.name, values.dropna()))
        tests = [data.terms.one_of(column, _values(test).tolist()) for _, test in parts]
    # A row with no group is a group of its own.
    shares = shares if len(tests) == len(shares) else [1 / len(tests)] * len(tests)
    alone = _random_tests(rows, "r", shares, salt)
    return [
        _either(rows, f"CASE WHEN {column.sql} IS NULL THEN {own} ELSE {test} END")
        for own, test in zip(alone, tests, strict=True)
    ]


def _either(rows: Selection, test: str) -> Sides:
    return rows.where(f"NOT ({test})"), rows.where(test)


def _random_tests(rows: Selection, integer: str, shares: list[float], salt: int) -> list[str]:
    lot, real = rows.engine.uniform(integer, salt), rows.engine.real
    if len(shares) == 1:
        return [f"{lot} < {real(shares[0])}"]
    return [f"FLOOR({lot} * {len(shares)}) = {fold}" for fold in range(len(shares))]


def _by_draws(rows: Selection, shares: list[float], salt: int) -> Iterator[Sides]:
    """Split counted rows: each part takes a roughly binomial share of a line, exactly so for one row."""
    engine, count, left, remaining = rows.engine, rows.count, rows.count, 1.0
    for number, share in enumerate(shares):
        chance, name = min(share / remaining, 1), f"n{rows.depth}_{number}"
        even, *others = (engine.uniform("r", salt + ((4 * number + k) << 32)) for k in range(4))
        normal = f"(2 * ({' + '.join(others)}) - 3)"
        spread = f"SQRT(GREATEST({left} - 1, 0) * {engine.real(chance * (1 - chance))})"
        drawn = f"FLOOR({left} * {engine.real(chance)} + {even} + {normal} * {spread})"
        rows = rows.adding(name, left if chance > 1 - 1e-9 else f"GREATEST(LEAST({drawn}, {left}), 0)")
        train, test = (replace(rows.where(f"{n} > 0"), count=n) for n in (f"({count} - {name})", name))
        yield train, test
        left, remaining = f"({left} - {name})", remaining - share


def _by_time(data: SqlRows, column: EngineColumn, part: Splitter) -> Iterator[Sides]:
    """Split by date. A row with no date always trains."""
    rows, terms, field = data.rows, data.terms, Field(column.name, column.kind)
    values = _by_value(data, column, SqlKey(column.sql))
    if values is None and column.kind == "category":
        raise InputError(f"{quoted(column.name)} is text in {rows.engine.title}. Make it a date in a query.")
    if values is None:
        cells = cells_as(data.sample().source[column.name], column.kind)
        grid = BinEdges.over(cells, column.kind, column.stored == "integer")
        values = _by_value(data, replace(column, stored="number"), SqlKey(terms.cell(field), grid))
    assert values is not None
    for train, test in part(_small(column.name, values)):
        if column.kind == "category":
            earlier, later = (terms.one_of(column, _values(side).tolist()) for side in (train, test))
        else:
            kind = "number" if _values(test).dtype.kind == "f" else column.kind
            first, last = (cells_as(_values(side), kind).max() for side in (train, test))
            earlier, later = terms.compared(field, "<=", first), terms.compared(field, ">", first)
            if last < np.nanmax(cells_as(values[_VALUE], kind)):
                later += f" AND {terms.compared(field, '<=', last)}"
        yield rows.where(f"{earlier} OR {column.sql} IS NULL"), rows.where(later)


def _by_value(data: SqlRows, column: EngineColumn, key: SqlKey) -> pd.DataFrame | None:
    """Each value with its rows, on one line or several; None where the values are too many."""
    (groups,) = grouped(data.rows, [key], most=None if key.grid else EXACT_VALUES + 2)
    values = column.series(groups.values)
    if values.nunique() > EXACT_VALUES and not key.grid:
        return None
    return pd.DataFrame({_VALUE: values, "rows": groups.sums[:, 0, 0]})


def _small(name: str, values: pd.DataFrame) -> MemoryBackend:
    """A line in memory for each of a column's values, so that the usual rules can split the values."""
    if values[_VALUE].isna().all():
        raise InputError(f"{quoted(name)} has no value in these rows, so it cannot part them.")
    frame = pd.DataFrame({name: values[_VALUE], f"{name} rows": values["rows"], f"{name} class": 0})
    choices = ColumnChoices(f"{name} class", [], "category", None, f"{name} rows", False)
    return encode_frame(frame, {}, choices)


def _values(small: MemoryBackend) -> pd.Series:
    return small.source.iloc[small.positions, 0].dropna().drop_duplicates()
