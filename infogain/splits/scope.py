"""The rows, weights and rules under which one node is searched."""

import numpy as np

from infogain.data.dataset import Dataset
from infogain.information.measures import Criterion, impurity_mass, xlog2x

Rows = np.ndarray | slice
ALL = slice(None)  # Indexing with it copies nothing.


def narrowed(rows: Rows, chosen: np.ndarray) -> np.ndarray:
    """Those of `rows` at which the mask `chosen` is true."""
    places = np.flatnonzero(chosen)
    return places if isinstance(rows, slice) else rows.take(places)


class Scope:
    """One node's problem. `weights` has an entry for every row of `data`; None counts each row as 1."""

    def __init__(
        self,
        data: Dataset,
        rows: Rows = ALL,
        weights: np.ndarray | None = None,
        criterion: Criterion = "entropy",
        *,
        multiway: bool = True,
        min_rows: int = 1,
        max_branches: float = np.inf,
        totals: np.ndarray | None = None,
    ) -> None:
        self.data, self.rows, self.criterion = data, rows, criterion
        self.multiway, self.min_rows, self.max_branches = multiway, min_rows, max_branches
        self.y = data.y[rows]
        self.n_rows, self.n_classes = len(self.y), len(data.classes)
        self.weights = None if weights is None else weights[rows]
        if totals is None:
            totals = np.bincount(self.y, self.weights, self.n_classes)
        self.totals = totals.astype(float)
        self.total = float(self.totals.sum())
        self.mass = float(impurity_mass(self.totals, criterion))

    def mass_of(self, counts: np.ndarray) -> np.ndarray:
        """`impurity_mass`. Without weights the counts are whole, and a table is faster than a logarithm."""
        too_little_use = len(self.data.columns) == 1  # The table itself takes a logarithm per row.
        if self.weights is not None or self.criterion in ("gini", "error") or too_little_use:
            return impurity_mass(counts, self.criterion)
        if "n log n" not in self.data.derived:
            self.data.derived["n log n"] = xlog2x(np.arange(len(self.data) + 1.0))
        table, whole = self.data.derived["n log n"], counts.astype(np.intp)
        # Only a cut that is ruled out anyway can count a row twice, and so pass the table's end.
        return table.take(whole.sum(axis=0), mode="clip") - table.take(whole, mode="clip").sum(axis=0)

    def gains(self, left: np.ndarray, left_rows: np.ndarray) -> np.ndarray:
        """Two-way splits' gains from their left class weights (axis 0); -inf where a side is too small."""
        right = (self.totals - left.T).T
        if self.weights is not None:  # Sums of weights can miss zero by a rounding error.
            left, right = np.maximum(left, 0), np.maximum(right, 0)
        gains = self.mass - self.mass_of(left) - self.mass_of(right)
        gains /= self.total
        gains[(left_rows < self.min_rows) | (left_rows > self.n_rows - self.min_rows)] = -np.inf
        return gains

    def tally(self, groups: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows and weights by group and class, each of shape (size, classes)."""
        keys = np.multiply(groups, self.n_classes, dtype=np.intp)
        keys += self.y
        shape, cells = (size, self.n_classes), size * self.n_classes
        counts = np.bincount(keys, None, cells).reshape(shape)
        if self.weights is None:
            return counts, counts.astype(float)
        return counts, np.bincount(keys, self.weights, cells).reshape(shape)
