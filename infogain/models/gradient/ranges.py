"""How far an amount may lie from its prediction."""

from dataclasses import dataclass

import numpy as np

from infogain.models.gradient.terms import Term
from infogain.models.model import Cells

SHARES = np.arange(1, 200) / 200  # Where the errors' quantiles are kept.
FEWEST_ERRORS = 20


@dataclass(frozen=True, eq=False)
class Ranges:
    """The errors that the fit made on `rows` rows that it had not seen.

    A row's errors are the `quantiles`, times its spread. That is its prediction to the `power`, times the
    exponential of what the `terms` add. With `non_negative`, no range goes below 0. `zeros` is the share
    of the training amounts that are 0.
    """

    quantiles: np.ndarray
    power: float
    terms: tuple[Term, ...]
    rows: int
    non_negative: bool
    zeros: float = 0.0

    @property
    def widest(self) -> float:
        """The highest level that so many errors can vouch for."""
        return min(1 - 2 / (self.rows + 1), 0.99)

    def around(self, predicted: np.ndarray, cells: Cells, level: float) -> np.ndarray:
        """The low and the high end for each row, with the shape (rows, 2)."""
        added = sum((term.of(cells)[0] for term in self.terms), np.zeros(cells.n_rows))
        spread = np.exp(added) * predicted**self.power
        errors = np.interp([(1 - level) / 2, (1 + level) / 2], SHARES, self.quantiles)
        ends = predicted[:, None] + spread[:, None] * errors
        return np.maximum(ends, 0) if self.non_negative else ends
