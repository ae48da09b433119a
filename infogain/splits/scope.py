"""The rows, weights and rules under which one node is searched."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import ALL, Dataset, Rows
from infogain.data.units import UnitRows
from infogain.errors import InputError
from infogain.information.measures import Criterion, counted_mass, xlog2x

KEY_BITS = 26  # Of a sort key, for the row and again for the code.
MAX_ROWS = 2**KEY_BITS - 1
FEW_LEVELS = 64


class Binned(NamedTuple):
    keys: np.ndarray  # per row: its class, and in the lower bits its bin
    first_codes: np.ndarray  # of each bin


class Scratch:
    """A cache shared by the searches of one fit, and dropped when the fit is done."""

    def __init__(self) -> None:
        self.bins: dict[int, Binned] = {}
        self.bin_rows: dict[int, np.ndarray] = {}
        self.level_rows: dict[Column, np.ndarray] = {}
        self.most_alike: dict[int, int] = {}  # The rows that have a number column's commonest value.
        self.layouts: dict[bool, Any] = {}  # Those of `levels.py`, for small nodes and for large ones.
        self.searched: tuple[int, ...] = ()
        self.n_log_n: np.ndarray | None = None


class Scope:
    """The rows, weights and rules for searching one node.

    `weights` has an entry for every row of `data`; None takes the rows' own. Results are reported in
    `objective`. Cuts are compared in `local`, the same objective on the node's own scale, so that one
    tolerance tells ties at every node.
    """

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
        cautious: bool = False,
        totals: np.ndarray | None = None,
        scratch: Scratch | None = None,
    ) -> None:
        is_first = not (scratch and scratch.searched)
        if is_first and max([len(data), *(column.size for column in data.columns)]) > MAX_ROWS:
            raise InputError(f"The table passes the limit of {MAX_ROWS:,} rows in memory. Take a sample.")
        self.data, self.rows, self.scratch = data, rows, scratch or Scratch()
        self.multiway, self.min_rows, self.max_branches = multiway, min_rows, max_branches
        self.cautious, self.y = cautious, data.y[rows]
        self.repeats = None if data.repeats is None else data.repeats[rows]
        self.n_rows = len(self.y) if self.repeats is None else int(self.repeats.sum())
        self.is_reweighted = weights is not None
        weights = data.weights if weights is None else weights
        self.weights = None if weights is None else weights[rows].astype(float, copy=False)

        # How many columns share one allowance for luck. Below the root each has its own, unless units recur
        # in several branches, so that a column which is lucky in one is lucky in the others too.
        self.rivals = len(data.columns) if isinstance(rows, slice) or data.units is not None else 1

        self.searched = self.scratch.searched = self.scratch.searched or data.schema.searched
        self.by_all_levels: dict[int, tuple[float, int]] = {}
        self._by_level: dict[Column, tuple[np.ndarray, np.ndarray]] = {}
        self.criterion = criterion
        self.objective = data.schema.objective(criterion)
        self.local = self.objective.rescaled(self.y, self.weights)
        if totals is None or self.local is not self.objective:
            totals = self.local.total(self.y, self.weights)
        self.totals = totals.astype(float)
        self.total, self.mass = float(self.local.sizes(self.totals)), float(self.local.mass(self.totals))

    @cached_property
    def unit_rows(self) -> UnitRows | None:
        """The node's rows with their units and their own weights; None where no unit is repeated."""
        units, weights = self.data.units, self.data.weights
        if units is None:
            return None
        return UnitRows.of(units[self.rows], self.y, None if weights is None else weights[self.rows])

    def mass_of(self, vectors: np.ndarray) -> np.ndarray:
        """Each vector's impurity times its weight. Whole counts use a lookup, for speed."""
        too_little_use = len(self.data.columns) == 1  # The table itself takes a logarithm per row.
        if self.weights is not None or self.local.measure not in ("entropy", "gain_ratio") or too_little_use:
            return self.local.mass(vectors)
        if self.scratch.n_log_n is None:
            self.scratch.n_log_n = xlog2x(np.arange(len(self.data) + 1.0))
        return counted_mass(vectors, self.scratch.n_log_n)

    def gains(self, left: np.ndarray, left_rows: np.ndarray) -> np.ndarray:
        """Two-way splits' gains from their left sides' vectors (axis 0); -inf where a side is too small."""
        right = (self.totals - left.T).T
        if self.weights is not None:
            left, right = self.local.clipped(left), self.local.clipped(right)
        gains = self.mass - self.mass_of(left) - self.mass_of(right)
        gains /= self.total
        gains[(left_rows < self.min_rows) | (left_rows > self.n_rows - self.min_rows)] = -np.inf
        return gains

    def tally(self, groups: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Each group's number of rows, and the table on the search's scale."""
        table = self.local.tally(self.y, self.weights, groups, size)
        rows = self.local.sizes(table) if self.weights is None else np.bincount(groups, self.repeats, size)
        return rows.astype(np.int64, copy=False), table.astype(float, copy=False)

    def gain_by_all_levels(self, index: int) -> tuple[float, int]:
        """The gain of giving each of a category's levels a branch, and how many the node's rows have."""
        if index in self.by_all_levels:  # The search has often found it on the way.
            return self.by_all_levels[index]
        rows, table = self.tally_levels(self.data.columns[index])
        return float(self.mass - self.local.mass(table.T).sum()) / self.total, int(np.count_nonzero(rows))

    def tally_levels(self, column: Column) -> tuple[np.ndarray, np.ndarray]:
        """`tally` by a column's codes. The root's counts of rows are cached between rounds of boosting."""
        if column.size >= FEW_LEVELS:
            return self._tally_levels(column)
        if column not in self._by_level:  # The search and the allowance for luck both ask.
            self._by_level[column] = self._tally_levels(column)
        return self._by_level[column]

    def _tally_levels(self, column: Column) -> tuple[np.ndarray, np.ndarray]:
        known = self.scratch.level_rows if isinstance(self.rows, slice) else {}
        if column in known:
            table = self.local.tally(self.y, self.weights, column.codes, column.size + 1)
            return known[column], table.astype(float)
        known[column], table = self.tally(column.codes[self.rows], column.size + 1)
        return known[column], table
