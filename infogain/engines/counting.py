"""Sum some rows by the values of many columns, and by node, in one pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.sums import GroupSums, combinations
from infogain.engines.engine import Engine, TableChanged
from infogain.engines.grid import BinEdges
from infogain.engines.table import SqlTable
from infogain.information.objectives import Amounts, Objective

Decoder = Callable[[pa.ChunkedArray], np.ndarray]

_MOST_SETS = 30  # In a query. Spark numbers the grouped columns in 64 bits, and the result is as wide.


@dataclass(frozen=True, eq=False)
class Selection:
    """Some of a table's rows, as a query whose column `y` is an amount or the index of a class.

    `count` and `weight` are expressions, where the rows have them. `depth` counts the hold-outs that led to
    these rows. `known` caches results for them.
    """

    table: SqlTable
    sql: str
    objective: Objective
    count: str = ""
    weight: str = ""
    depth: int = 0
    known: dict[Any, Any] = field(default_factory=dict, init=False)

    @property
    def engine(self) -> Engine:
        return self.table.engine

    def where(self, test: str) -> "Selection":
        return replace(self, sql=f"SELECT * FROM ({self.sql}) AS s WHERE {test}")

    def adding(self, name: str, value: str) -> "Selection":
        return replace(self, sql=f"SELECT *, {value} AS {name} FROM ({self.sql}) AS s{self.engine.fence}")

    @property
    def factors(self) -> list[str]:
        """What a row counts for; under a weight column, also its weight and the square of that."""
        return ["1", self.weight, f"{self.weight} * {self.weight}"] if self.weight else [self.count or "1"]


class SqlKey(NamedTuple):
    """What to group by. With a `grid`, that is the upper edge of the value's bin."""

    sql: str
    grid: BinEdges | None = None


class KeyResult(NamedTuple):
    """A query's result for one key: a line for each value, part and class that occur together."""

    objective: Objective
    values: pa.ChunkedArray
    parts: np.ndarray
    classes: np.ndarray
    sums: np.ndarray
    extras: np.ndarray

    def summed(self, cells: np.ndarray, part: int = 0) -> GroupSums:
        """The sums of one part, by `cells`, which has a cell for each of the `values`."""
        own = self.parts == part
        distinct, places = np.unique(cells[own], return_inverse=True)
        moments = np.zeros((len(distinct), self.sums.shape[1], self.objective.width))
        if isinstance(self.objective, Amounts):
            np.add.at(moments, places, self.sums[own])
        else:
            np.add.at(moments.transpose(0, 2, 1), (places, self.classes[own]), self.sums[own, :, 0])
        return GroupSums(self.objective, distinct, moments)


def grouped(
    rows: Selection,
    keys: Sequence[SqlKey],
    parts: Sequence[str] = (),
    extras: Sequence[str] = (),
    most: int | None = None,
) -> list[KeyResult]:
    """The sums by each key separately, in one pass for up to 30 keys.

    `parts` are exclusive tests whose rows are summed apart. `extras` are further values to sum. Of a key
    with more than `most` values, only so many come back.
    """
    if parts:
        whens = " ".join(f"WHEN {test} THEN {place}" for place, test in enumerate(parts))
        rows = rows.adding("part", f"CASE {whens} END").where("part IS NOT NULL")
    found = []
    for first in range(0, len(keys), _MOST_SETS):
        some = keys[first : first + _MOST_SETS]
        result = rows.engine.fetch(_query(rows, some, bool(parts), extras, most))
        found += [_groups(rows, result, place, len(extras)) for place in range(len(some))]
    return found


def crossed(rows: Selection, keys: Sequence[SqlKey], decoders: Sequence[Decoder]) -> GroupSums:
    """The sums by all the keys at once. Each of `decoders` turns one key's values into cells."""
    result = rows.engine.fetch(_query(rows, keys, False, (), None, together=True))
    cells, places = combinations([decode(result[f"k{at}"]) for at, decode in enumerate(decoders)])
    return replace(_groups(rows, result, 0, 0).summed(places), cells=cells)


def as_floats(values: pa.ChunkedArray) -> np.ndarray:
    return values.cast(pa.float64()).to_numpy()


def total_sums(rows: Selection) -> GroupSums:
    (groups,) = grouped(rows, [SqlKey("0")])
    return groups.summed(np.zeros(len(groups.parts))).whole()


def _query(
    rows: Selection,
    keys: Sequence[SqlKey],
    has_parts: bool,
    extras: Sequence[str],
    most: int | None,
    together: bool = False,
) -> str:
    engine, objective = rows.engine, rows.objective
    # One integer for the part and the class keeps the hash tables narrow.
    if isinstance(objective, Amounts):
        distance = f"(y - {engine.real(objective.origin)})"
        group, powers = "part" if has_parts else "0", ["", f" * {distance}", f" * {distance} * {distance}"]
    else:
        group, powers = f"part * {objective.width} + y" if has_parts else "y", [""]
    addends = [factor + power for factor in rows.factors for power in powers] + list(extras)
    carried = {"g": group} | {f"a{at}": addend for at, addend in enumerate(addends) if addend != "1"}
    sums = [f"SUM(a{at})" if addend != "1" else "COUNT(*)" for at, addend in enumerate(addends)]
    names = [f"k{place}" for place in range(len(keys))]
    which = " ".join(f"WHEN GROUPING({name}) = 0 THEN {place}" for place, name in enumerate(names))
    sets = [", ".join(names)] if together else names
    query = (
        f"SELECT CASE {which} END AS which, g, {', '.join(names)}, "
        f"{', '.join(f'{engine.as_real(total)} AS t{at}' for at, total in enumerate(sums))} "
        f"FROM ({_keyed(rows, dict(zip(names, keys, strict=True)), carried)}) AS s "
        f"GROUP BY GROUPING SETS ({', '.join(f'({listed}, g)' for listed in sets)})"
    )
    if most is None:
        return query
    place = f"DENSE_RANK() OVER (PARTITION BY which ORDER BY {', '.join(names)})"
    return f"SELECT * FROM (SELECT *, {place} AS place FROM ({query}) AS s) AS s WHERE place <= {most}"


def _keyed(rows: Selection, keys: dict[str, SqlKey], carried: dict[str, str]) -> str:
    """The query that gives each row its keys. It nests, so that what a bin needs often is computed once."""
    engine, grids = rows.engine, {name: key.grid for name, key in keys.items() if key.grid}
    layers = [carried | {name: key.sql for name, key in keys.items()}]
    if grids:
        same = {name: name for name in layers[0]}
        clamped = {k: grid.clamped(engine, k) for k, grid in grids.items()}
        steps = {f"{k}_step": grid.step(engine, k) for k, grid in grids.items()}
        nearest = {f"{k}_near": grid.nearest(engine, k, f"{k}_step") for k, grid in grids.items()}
        edges = {k: grid.edge(engine, k, f"{k}_step", f"{k}_near") for k, grid in grids.items()}
        layers += [same | clamped | steps, same | {name: name for name in steps} | nearest, same | edges]
    query = rows.sql
    for layer in layers:
        listed = ", ".join(name if name == value else f"{value} AS {name}" for name, value in layer.items())
        query = f"SELECT {listed} FROM ({query}) AS s{engine.fence}"
    return query


def _groups(rows: Selection, result: pa.Table, place: int, extras: int) -> KeyResult:
    lines = result.filter(pc.equal(result["which"].cast(pa.int64()), place))
    if lines["g"].null_count:  # A class that was not there before.
        raise TableChanged
    is_numeric, factors = isinstance(rows.objective, Amounts), len(rows.factors)
    width = 3 if is_numeric else 1
    parts, classes = np.divmod(as_floats(lines["g"]).astype(int), 1 if is_numeric else rows.objective.width)
    totals = [as_floats(lines[f"t{at}"]) for at in range(factors * width + extras)]
    sums, more = np.split(np.column_stack(totals), [factors * width], axis=1)
    sums = sums.reshape(-1, factors, width)
    return KeyResult(rows.objective, lines[f"k{place}"], parts, classes, sums, more)
