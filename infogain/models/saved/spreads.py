"""How the training rows fell along the columns that a model uses, to compare later rows with."""

import numpy as np

from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.errors import InputError
from infogain.models.model import Model
from infogain.models.saved.records import Spread, require
from infogain.models.saved.tables import require_edges
from infogain.splits.split import threshold_between
from infogain.wording import quoted

_BANDS = 10


def spreads_of(model: Model) -> tuple[Spread, ...]:
    """The spread of the target and of each column used; none without a history. An engine is sampled."""
    try:
        data = model.data.to_memory()
    except InputError:
        return ()
    columns = [(data.columns[index].field, data.columns[index].cells) for index in model.used]
    return tuple(_spread(*column, data.repeats) for column in (*columns, (data.schema.outcome, data.y)))


def _spread(field: Field, cells: np.ndarray, repeats: np.ndarray | None) -> Spread:
    edges = () if field.kind == "category" else _edges(cells[~np.isnan(cells)], field)
    return Spread(field.name, tuple(tally(field, edges, cells, repeats).tolist()), edges)


def _edges(known: np.ndarray, field: Field) -> tuple[float, ...]:
    """Round numbers between neighbouring values, near the deciles."""
    if not len(known):
        return ()
    values = np.unique(known)
    deciles = np.quantile(known, np.arange(1, _BANDS) / _BANDS, method="lower")
    places = np.unique(np.minimum(values.searchsorted(deciles), len(values) - 2))
    neighbours = (values[place : place + 2].tolist() for place in places if place >= 0)
    return tuple(float(threshold_between(low, high, field.kind)) for low, high in neighbours)


def tally(
    field: Field, edges: tuple[float, ...], cells: np.ndarray, repeats: np.ndarray | None
) -> np.ndarray:
    """The rows in each group of a Spread. Labels that the field lacks are in none."""
    if field.kind == "category":
        groups, size = cells.astype(np.intp), len(field.levels) + 1
    else:
        groups = np.where(np.isnan(cells), len(edges) + 1, np.searchsorted(edges, cells))
        size = len(edges) + 2
    return np.bincount(groups + 1, repeats, size + 1)[1:].astype(np.int64)


def require_spreads(spreads: tuple[Spread, ...], schema: Schema) -> None:
    fields = {field.name: field for field in (*schema.fields, schema.outcome)}
    for spread in spreads:
        about = f"the spread of {quoted(spread.column)}"
        require(spread.column in fields, f"{about} belongs to no column")
        field = fields[spread.column]
        groups = len(field.levels) if field.kind == "category" else len(spread.edges) + 1
        require(len(spread.rows) == groups + 1 and any(spread.rows), f"{about} does not fit that column")
        require_edges(spread.edges, field)
