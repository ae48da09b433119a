"""One side of the plane: where a column's values stand, and the strips into which a model cuts it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from infogain.data.columns import Column
from infogain.data.fields import Field
from infogain.data.kinds import LARGEST

MOST_STRIPS, MOST_LABELS = 62, 16
_MARGIN, _BLANK_STRIP = 0.05, 0.14  # As shares of the span of the values.
_FEW_VALUES = 16


@dataclass(frozen=True, eq=False)
class PlaneAxis:
    """A column laid along a line, in strips that meet at `edges`. `cells` has a value from each strip.

    A category has a strip for each of its commonest labels. Any other column runs from `low` at 0 to `high`
    at 1, and then has a strip for any blanks. It `is_exact` if the model makes no cut inside a strip.
    Rows with equal values may be moved by up to `leeway`, so that they do not hide one another.
    """

    field: Field
    edges: np.ndarray
    cells: np.ndarray
    low: float = 0.0
    high: float = 1.0
    leeway: float = 0.34
    is_exact: bool = True

    @property
    def middles(self) -> np.ndarray:
        return self.edges[:-1] / 2 + self.edges[1:] / 2

    @property
    def has_blank_strip(self) -> bool:
        """Whether an ordered column ends in a strip for blanks. A category's blank is a label like any."""
        return bool(np.isnan(self.cells[-1]))

    def place(self, cells: np.ndarray) -> np.ndarray:
        """Where each cell stands. NaN for a rare label or an infinite value, which has no place."""
        if self.field.kind == "category":
            at = np.searchsorted(self.cells, cells).clip(max=len(self.cells) - 1)
            return np.where(self.cells[at] == cells, at, np.nan)
        # Halved, so that the widest span cannot overflow.
        halves = np.where(np.abs(cells) < LARGEST, cells, np.nan) / 2 - self.low / 2
        places = halves / (self.high / 2 - self.low / 2 or 1)
        return np.where(np.isnan(cells), self.middles[-1], places) if self.has_blank_strip else places

    def spread(self, cells: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        """The cells' places, each moved by its share in `shifts` of the leeway, within its strip."""
        places = self.place(cells)
        leeway = np.where(np.isnan(cells), 0.34 * (self.edges[-1] - self.edges[-2]), self.leeway)
        strips = np.searchsorted(self.edges, places) - 1
        low, high = self.edges[strips], self.edges[strips + 1]
        return places + shifts * np.minimum(leeway, 0.9 * np.where(shifts < 0, places - low, high - places))


def plane_axis(column: Column, cuts: Collection[float], newest: Collection[float] = ()) -> PlaneAxis:
    """The axis of a column that a model cuts at `cuts` and at `newest`.

    Past `MOST_STRIPS` the strips are of one width, and only the `newest` cuts are sure to be edges.
    """
    if column.kind == "category":
        rows = np.bincount(column.cells, minlength=len(column.levels) + 1)
        codes = np.sort(np.argsort(-rows, kind="stable")[: min(np.count_nonzero(rows), MOST_LABELS)])
        return PlaneAxis(column.field, np.arange(len(codes) + 1) - 0.5, codes)
    known = column.cells[np.abs(column.cells) < LARGEST]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    line = PlaneAxis(column.field, np.array([0.0, 1.0]), np.array([high]), low, high)

    def within(values: Collection[float]) -> np.ndarray:
        return np.unique([value for value in values if low <= value < high])

    inside = within([*cuts, *newest])
    if not (is_exact := len(inside) < MOST_STRIPS):
        shares = np.linspace(0, 1, max(MOST_STRIPS - len(newest), 2) + 1)[1:-1]
        inside = within([*(low * (1 - shares) + high * shares), *list(newest)[: MOST_STRIPS - 2]])
    gap = np.diff(line.place(np.unique(known))).min(initial=1) if column.size <= _FEW_VALUES else 0.0
    margin = max(_MARGIN, gap / 2)
    edges = np.array([-margin, *line.place(inside), (low < high) + margin])
    cells = np.append(inside, high)  # A strip holds its upper end, as a threshold's lower branch does.
    if not is_exact:
        cells = np.append(low, inside) / 2 + cells / 2
    if column.has_blanks:
        edges, cells = np.append(edges, edges[-1] + max(_BLANK_STRIP, gap)), np.append(cells, np.nan)
    return replace(line, edges=edges, cells=cells, leeway=0.34 * float(gap), is_exact=is_exact)
