"""Keep codes such as 999 apart: from a column's real values, and from its blanks.

A code counts as no value in its column, whose last group is then "999 or missing". Where that group would mix
two things, the derived attribute `Code` tells them apart.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.data.derived import Derived
from infogain.data.kinds import cells_as, kind_of, widened
from infogain.data.notation import Notation
from infogain.wording import number_text

REAL = "a real value"


@dataclass(frozen=True)
class Code(Derived):
    """Which of the `codes` a number is, or that it is a real value. A blank stays blank."""

    reads = "number"
    codes: tuple[float, ...]

    @property
    def name(self) -> str:
        return f"{self.column} code"

    @property
    def levels(self) -> tuple[str, ...]:
        return REAL, *map(number_text, self.codes)

    def cells(self, series: pd.Series, notation: Notation | None) -> np.ndarray:
        values = cells_as(widened(series), "number")
        cells = np.where(np.isnan(values), len(self.levels), 0).astype(np.int32)
        for place, code in enumerate(self.codes, 1):
            cells[values == code] = place
        return cells


def real_values(series: pd.Series, notation: Notation | None) -> pd.Series:
    """The column with a blank in place of each of its notation's codes."""
    if notation is None or not notation.codes:
        return series
    series = widened(series)
    is_code = np.isin(cells_as(series, "number"), notation.codes)
    return series.mask(is_code) if is_code.any() else series


def telling_apart(name: str, series: pd.Series, notation: Notation | None) -> list[Derived]:
    """The attribute that tells the column's codes and blanks apart; none unless it holds two such kinds."""
    if notation is None or not notation.codes or kind_of(series) != "number":
        return []
    code = Code(name, notation.codes)
    return [code] if np.count_nonzero(np.bincount(code.cells(series, notation))[1:]) > 1 else []
