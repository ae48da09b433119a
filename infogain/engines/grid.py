"""Bins for a column of many numbers: about equal in rows, with round edges, and cheap to work out in SQL.

Between two quantiles the edges are evenly spaced, so a bin takes a short lookup and a rounding. A lookup
among all the edges took seven times as long in DuckDB.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from infogain.data.kinds import DAY, Kind
from infogain.engines.engine import Engine

_QUANTILES = (0.002, 0.02, *np.arange(1, 10) / 10, 0.98, 0.998, 1)
_MOST_BINS = 48  # Between two quantiles. A round step leaves from 2 in 5 of them to all.
_CLOCK_UNITS = (DAY, 3_600e6, 60e6, 1e6, 1.0)
_LARGEST, _FINEST = 1e140, 1e-140
_DIGITS = 1e-12  # Of its edges, the least that a step can be.
_MOST_APPROACHES = 8
_CROWDED, _MOST_HALVINGS = 0.015, 3


@dataclass(frozen=True)
class BinEdges:
    """A value is rounded up to a multiple of its stretch's step. `steps` count in units of 1 / `scale`.

    `edges` end the stretches. Whatever is below `bottom` counts as that, and beyond the last edge as `top`.
    """

    bottom: float
    edges: tuple[float, ...]
    steps: tuple[float, ...]
    scale: float
    top: float

    @classmethod
    def over(cls, cells: np.ndarray, kind: Kind, whole: bool) -> "BinEdges":
        known = np.clip(cells[~np.isnan(cells)], -_LARGEST, _LARGEST)
        known = known if len(known) else np.zeros(1)
        marks = _marks(np.sort(known))
        at, stretches = float(known.min()), []
        for mark, following in zip(marks, [*marks[1:], math.inf], strict=True):
            # A wide step would overshoot the next marks, so it stops short, and a finer one goes on.
            for left in range(_MOST_APPROACHES, 0, -1):
                if at >= mark:
                    break
                step = _step(at, mark, kind, whole)
                count = math.ceil(mark / step)
                if left > 1 and count * step > mark + (following - mark) / 4 and (count - 1) * step > at:
                    count -= 1
                at = count * step
                stretches.append((count, step))
        stretches = stretches or [(math.ceil(at / (step := _step(at, at + 1, kind, whole))), step)]
        scale = float(10 ** max(0, -math.floor(math.log10(min(step for _, step in stretches)) + 1e-9)))
        steps = tuple(float(round(step * scale)) for _, step in stretches)
        edges = tuple(count * step / scale for (count, _), step in zip(stretches, steps, strict=True))
        bottom = math.floor(known.min() / stretches[0][1]) * steps[0] / scale
        return cls(bottom, edges, steps, scale, (stretches[-1][0] + 1) * steps[-1] / scale)

    def clamped(self, engine: Engine, value: str) -> str:
        bottom, last, top = map(engine.real, (self.bottom, self.edges[-1], self.top))
        return f"CASE WHEN {value} < {bottom} THEN {bottom} WHEN {value} > {last} THEN {top} ELSE {value} END"

    def step(self, engine: Engine, value: str, first: int = 0, last: int | None = None) -> str:
        last = len(self.steps) - 1 if last is None else last
        if len(set(self.steps[first : last + 1])) == 1:
            return engine.real(self.steps[first])
        middle = (first + last) // 2
        low, high = self.step(engine, value, first, middle), self.step(engine, value, middle + 1, last)
        return f"CASE WHEN {value} <= {engine.real(self.edges[middle])} THEN {low} ELSE {high} END"

    def nearest(self, engine: Engine, value: str, step: str) -> str:
        return f"FLOOR(({value} * {engine.real(self.scale)} + {step} / 2) / {step})"

    def edge(self, engine: Engine, value: str, step: str, nearest: str) -> str:
        """SQL for the upper edge of a value's bin. It compares as a split does, to avoid rounding."""
        unit = f"{step} / {engine.real(self.scale)}"
        return f"({nearest} + CAST({value} > {nearest} * {unit} AS INTEGER)) * {unit}"


def _marks(rising: np.ndarray) -> list[float]:
    """The usual quantiles, and more of them wherever even steps would crowd many rows into one bin."""
    marks = np.unique(np.append(rising[0], np.quantile(rising, _QUANTILES, method="higher")))
    for _ in range(_MOST_HALVINGS):
        medians = []
        for low, high in pairwise(marks):
            inside = rising[rising.searchsorted(low, "right") : rising.searchsorted(high)]
            bins = ((inside - low) / (high - low) * _MOST_BINS / 2).astype(int)
            if np.bincount(bins, minlength=1).max() > _CROWDED * len(rising):
                medians.append(inside[len(inside) // 2])
        marks = np.union1d(marks, medians)
    return marks.tolist()


def _step(low: float, high: float, kind: Kind, whole: bool) -> float:
    """1, 2 or 5 times a power of ten; for a clock, so many days, hours, minutes or seconds."""
    least = max((high - low) / _MOST_BINS, max(abs(low), abs(high)) * _DIGITS, _FINEST)
    if whole or kind != "number":
        least = max(least, 1)
    unit = 1.0 if kind == "number" else next(unit for unit in _CLOCK_UNITS if unit <= least)
    power = 10.0 ** math.floor(math.log10(least / unit))
    return unit * next(digit * power for digit in (1, 2, 5, 10) if unit * digit * power >= least * (1 - 1e-9))
