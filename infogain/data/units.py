"""How much less rows tell when they repeat a unit, such as a customer. docs/methods.md has the reasoning.

A design effect is a figure's sampling variance where whole units are drawn, over its variance where single
rows are. So many rows tell as much as that many times fewer would, if they were independent.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from infogain.data.columns import encode

_MOST_CLASSES = 10  # The commonest classes stand for the others.
_TAIL = 3.0  # Tests are decided about so many standard deviations out.
_LIGHTEST = 1e-20


def unit_codes(values: pd.Series) -> np.ndarray:
    """A number for each row's unit, in the order of their labels. A blank row is a unit of its own, last."""
    column = encode(str(values.name), values, "category")
    blank = column.codes == column.size
    return column.codes + np.where(blank, blank.cumsum() - 1, 0).astype(np.int32)


@dataclass(eq=False)
class UnitRows:
    """Each row's unit, weight and `residuals`: its amount or its classes (axis 0), less their mean.

    Integer `weights` say how many rows each stands for. No design effect is taken to be below 1.
    """

    units: np.ndarray
    weights: np.ndarray
    residuals: np.ndarray

    @classmethod
    def of(cls, units: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> Self:
        """`y` holds amounts as floats, or else class indices or marks of an event."""
        if weights is None:
            weights = np.ones(len(y))
        elif weights.dtype.kind == "f":
            weights = weights / weights.max()
        if y.min() == y.max():  # Nothing shows that a unit's rows ever differ, so they count as one.
            residuals = np.ones((1, len(y)))
        elif y.dtype.kind == "f":
            residuals = (y[None] - np.average(y, weights=weights)) / np.ptp(y)
        else:
            shares = np.bincount(y, weights) / weights.sum()
            present = np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), _MOST_CLASSES)]
            classes = present[: 1 if len(present) == 2 else None, None]
            residuals = ((y == classes) - shares[classes]) / np.sqrt(shares[classes])
        return cls(pd.factorize(units)[0], weights, residuals)

    @property
    def _squared_weights(self) -> np.ndarray:
        return self.weights if self.weights.dtype.kind == "i" else self.weights**2

    @cached_property
    def likeness(self) -> float:
        """The intraclass correlation: the share of the target's variance that lies between units."""
        sizes = np.maximum(np.bincount(self.units, self.weights), _LIGHTEST)
        spare = (sizes - np.bincount(self.units, self._squared_weights) / sizes).sum()
        whole = (self.residuals**2).sum(axis=0) @ self.weights
        between = sum((np.bincount(self.units, self.weights * r) ** 2 / sizes).sum() for r in self.residuals)
        if spare <= 1e-9 * sizes.sum() or not whole:
            return 0.0
        return float(np.clip(1 - (whole - between) / spare / (whole / sizes.sum()), 0, 1))

    def _larger(self, effect_on: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The design effect that the residuals show or, if larger, the one that `likeness` implies.

        The residuals alone understate it where no large unit happens to have a rare outcome.
        """
        if_identical = effect_on(np.ones((1, len(self.units))))
        return np.maximum(effect_on(self.residuals), 1 + self.likeness * (if_identical - 1))

    def design_effect(self, contrast: np.ndarray | None = None) -> float:
        """The design effect of the target's mean; or of its slope on `contrast`, a number for each row."""
        centred = 1.0 if contrast is None else contrast - np.average(contrast, weights=self.weights)

        def effect_on(residuals: np.ndarray) -> np.ndarray:
            scores = residuals * centred
            by_unit = sum((np.bincount(self.units, self.weights * score) ** 2).sum() for score in scores)
            return _ratio(by_unit, (scores**2).sum(axis=0) @ self._squared_weights)

        return float(self._larger(effect_on))

    def trend_effect(self, codes: np.ndarray, blank: int = -1) -> float:
        """The design effect of the target's slope on the ranks of ordered `codes`, other than `blank`."""
        known = codes != blank
        sizes = np.bincount(codes, self.weights * known)
        ranks = (sizes.cumsum() - sizes / 2 - sizes.sum() / 2) / self.weights.sum()
        return self.design_effect(ranks[codes] * known)

    def mean_effects(self, groups: np.ndarray, size: int) -> np.ndarray:
        """The design effect of each group's own rate or mean."""
        return self._effects(groups, np.zeros(size))

    def gap_effects(self, groups: np.ndarray, size: int, least: float = 1.0) -> tuple[float, np.ndarray]:
        """The design effect of a test that groups differ, and that of each one's gap from the overall mean.

        The first is the mean of the others (Rao and Scott), raised where they are uneven, since the test then
        has a longer tail. It is `least` at least, and the others are raised along with it.
        """
        shares = np.bincount(groups, self.weights, size) / self.weights.sum()
        effects, freedoms = self._effects(groups, shares), np.where(shares > 0, 1 - shares, 0)
        if np.count_nonzero(shares) < 2:
            return least, np.full(size, least)
        mean = float(np.average(effects, weights=freedoms))
        unevenness = math.sqrt(np.average(effects**2, weights=freedoms)) / mean
        middle = math.sqrt(freedoms.sum() / 2)
        overall = max(mean * (middle + _TAIL * unevenness) / (middle + _TAIL), least)
        return overall, effects * (overall / mean)

    def _effects(self, groups: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """For each group, the design effect of the sum of residual × (is in the group − its share)."""
        size = len(shares)
        cells, keys = pd.factorize(self.units * size + groups)
        unit_of, group_of = np.divmod(keys, size)

        def effect_on(residuals: np.ndarray) -> np.ndarray:
            by_unit = np.zeros(size)
            for own in residuals * self.weights:
                inside, whole = np.bincount(cells, own), np.bincount(self.units, own)
                terms = inside * (inside - 2 * shares[group_of] * whole[unit_of])
                by_unit += np.bincount(group_of, terms, size) + shares**2 * (whole @ whole)
            squares = np.bincount(groups, (residuals**2).sum(axis=0) * self._squared_weights, size)
            return _ratio(by_unit, squares * (1 - 2 * shares) + shares**2 * squares.sum())

        return self._larger(effect_on)


def _ratio(by_unit: np.ndarray | float, by_row: np.ndarray | float) -> np.ndarray:
    return np.maximum(by_unit / np.maximum(by_row, _LIGHTEST), 1.0)


@dataclass(eq=False)
class UnitGroups:
    """Rows of units, in `size` groups: a row's is `group_of` its code. Effects are worked out when asked for.

    The group `size` holds any rows that have been left out. `least` is the design effect of the column as a
    whole, which groups that were chosen by looking at the target may understate.
    """

    rows: UnitRows
    codes: np.ndarray
    group_of: np.ndarray
    size: int
    least: float = 1.0

    def joined(self, groups: np.ndarray) -> Self:
        """Larger groups, with each present group added to the one that `groups` names."""
        size = int(groups.max()) + 1
        return replace(self, group_of=np.append(groups, size)[self.group_of], size=size)

    def only(self, kept: np.ndarray | slice) -> Self:
        places = np.arange(self.size)[kept]
        groups = np.full(self.size + 1, len(places))
        groups[places] = np.arange(len(places))
        return replace(self, group_of=groups[self.group_of], size=len(places))

    @cached_property
    def _gaps(self) -> tuple[float, np.ndarray]:
        return self.rows.gap_effects(self.group_of[self.codes], self.size + 1, self.least)

    @property
    def design_effect(self) -> float:
        return self._gaps[0]

    @property
    def gap_effects(self) -> np.ndarray:
        return self._gaps[1][:-1]

    @cached_property
    def mean_effects(self) -> np.ndarray:
        return self.rows.mean_effects(self.group_of[self.codes], self.size + 1)[:-1]
