"""Fit a points card: a smooth model first, then the groups and whole points that come closest to it."""

from bisect import bisect_left
from collections.abc import Mapping

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import Dataset, require_dataset
from infogain.data.schema import Schema
from infogain.errors import InputError
from infogain.models.gradient.losses import LogLoss
from infogain.models.gradient.monotone import directions_of
from infogain.models.model import Cells
from infogain.models.scorecard.bins import Bins, bins_of
from infogain.models.scorecard.grouping import grouped, one_way
from infogain.models.scorecard.model import POINT, CardColumn, Scorecard, Span
from infogain.models.scorecard.settings import CardSettings, CardSize
from infogain.models.scorecard.smooth import LogisticFit, smooth_fit
from infogain.options import takes_options
from infogain.progress import Progress
from infogain.wording import counted, quoted

_LEAST_SHARE, _FEWEST_ROWS, _ENOUGH_ROWS = 0.01, 3, 100  # Of a group: the share, within those two bounds.
_REGROUPINGS = 2
_FURTHEST = 300  # Points, which make odds of a billion to one.


def objection(schema: Schema) -> str:
    """Why no card can be made for this target; empty if one can."""
    about = f"A points card gives the chance of one of two classes, and {quoted(schema.target)}"
    if schema.is_numeric:
        return f"{about} is an amount. Cut it into two bands first."
    if len(schema.classes) != 2:
        join = " Join them into two first." if len(schema.classes) > 2 else ""
        return f"{about} has {counted(len(schema.classes), 'class', 'classes')}.{join}"
    return ""


def scorecard_with(data: Dataset, size: CardSize, progress: Progress | None = None) -> Scorecard:
    """`scorecard`, from a record of settings and with a progress callback."""
    require_dataset(data)
    if reason := objection(data.schema):
        raise InputError(reason)
    settings = size if isinstance(size, CardSettings) else CardSettings(size.max_columns, size.max_groups)
    event = data.schema.event_index(settings.event, data.totals)
    of_later_class = directions_of(data.schema, settings.monotone)
    directions = {index: way if event else -way for index, way in of_later_class.items()}
    data = data.to_memory(keep_rare=True)
    smooth = LogisticFit((data.y == event).astype(float), _independent_rows(data))
    smooth_fit(smooth, bins_of(data) if data.varies else [], settings.max_columns, directions, progress)
    columns = _columns(smooth, data, settings.max_groups, directions)
    totals = sum((column.points_of(Cells.of(data)) for column in columns), np.zeros(len(data), dtype=int))
    held = tuple((data.attributes[index], way) for index, way in of_later_class.items())
    return Scorecard(data.schema, columns, event, _even_total(totals, smooth), data.totals, held, data)


def _independent_rows(data: Dataset) -> np.ndarray:
    """Row weights that sum to the number of independent rows that the table is worth."""
    alike = data.unit_rows.design_effect() if data.unit_rows else 1.0
    return data.start_weights() * (data.effective_rows() / alike)


def _columns(
    smooth: LogisticFit, data: Dataset, most: int, directions: Mapping[int, int]
) -> tuple[CardColumn, ...]:
    """The smooth model's columns in groups, fitted to its chances, which are steadier than the outcomes."""
    fit, fewest = smooth.imitation(), _fewest_rows(data.n_rows)
    rows = {bins: bins.tally(data.repeats) for bins in smooth.effects}
    found: dict[Bins, tuple[np.ndarray, np.ndarray]] = {}
    for bins in list(smooth.effects) * _REGROUPINGS:
        aims, precisions = fit.aims(bins)
        aims = np.clip(aims, smooth.effects[bins] - 1, smooth.effects[bins] + 1)
        aims = one_way(aims, precisions, bins.ordered, directions.get(bins.index, 0))
        group_of, effects = found[bins] = grouped(aims, precisions, rows[bins] / fewest, bins.ordered, most)
        fit.set(bins, effects[group_of])
    columns = (_in_points(bins, *found[bins], rows[bins], _span(data.columns[bins.index])) for bins in found)
    return tuple(sorted(filter(None, columns), key=lambda column: -column.strength))


def _span(column: Column) -> Span:
    if not column.field.whole or column.field.origin or np.nanmin(column.cells) != 0:
        return ""
    return "flag" if np.nanmax(column.cells) == 1 else "count"


def _fewest_rows(n_rows: int) -> float:
    return float(np.clip(_LEAST_SHARE * n_rows, _FEWEST_ROWS, _ENOUGH_ROWS))


def _in_points(
    bins: Bins, group_of: np.ndarray, effects: np.ndarray, rows: np.ndarray, span: Span
) -> CardColumn | None:
    """A column in whole points from 0 up, with neighbours of equal points joined. None if all are equal."""
    points = np.round((effects - effects.min()) / POINT).astype(int)
    is_first = np.append(True, np.diff(points) != 0)
    group_of, points = (is_first.cumsum() - 1)[group_of], points[is_first]
    if len(points) < 2:
        return None
    rows = np.bincount(group_of, rows).astype(np.int64)
    usual = int(np.abs(points - np.average(points, weights=rows)).argmin())
    return CardColumn(bins.index, bins.groups(group_of, usual), points, rows, span)


def _even_total(totals: np.ndarray, fit: LogisticFit) -> float:
    """The total at which the chance is one half, if the chances are to add up to the events seen.

    It is a whole number of eighths, which floats add exactly, so that a database ties the same rows.
    """
    weights, events = np.bincount(totals, fit.weights), fit.weights @ fit.wanted

    def shortfall(eighths: int) -> float:
        return events - weights @ LogLoss().predicted(POINT * (np.arange(len(weights)) - eighths / 8))

    eighths = range(-8 * _FURTHEST, 8 * (len(weights) + _FURTHEST))
    above = eighths.start + bisect_left(eighths, 0.0, key=shortfall)
    return min(above - 1, above, key=lambda each: abs(shortfall(each))) / 8


@takes_options(CardSettings)
def scorecard(data: Dataset, settings: CardSettings) -> Scorecard:
    """Fit a points card: a few attributes in a few groups each, whose whole points add up to a chance.

    Parameters
    ----------
    data : Dataset
        The training rows. Their target must have two classes. Rows in an engine are sampled.
    {options}

    Returns
    -------
    Scorecard
        The model. `points` lists its groups, and `chances` turns a total into the chance of the event.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
    >>> card = ig.scorecard(data, event="bad")
    >>> card.points().loc[0, "attribute"]
    'checking_status'
    """
    return scorecard_with(data, settings)
