"""How a tree is to be grown, checked once."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from infogain.errors import InputError, require_choice, require_switch, require_whole
from infogain.information.measures import Criterion

Branches = Literal["multiway", "binary"]

CAUTIOUS_LEAF_ROWS, CAUTIOUS_LEAF_SHARE = 5, 0.005


@dataclass(frozen=True)
class TreeSettings:
    criterion: Criterion = "entropy"
    branches: Branches = "multiway"
    max_depth: int | None = None
    max_leaves: int | None = None
    min_leaf_rows: int = 1
    min_gain: float = 0.0
    balanced: bool = False
    cautious: bool = False

    def __post_init__(self) -> None:
        require_choice("criterion", self.criterion, get_args(Criterion))
        require_choice("branches", self.branches, get_args(Branches))
        if self.max_depth is not None:
            require_whole("max_depth", self.max_depth, 0)
        if self.max_leaves is not None:
            require_whole("max_leaves", self.max_leaves, 1)
        require_switch("balanced", self.balanced)
        require_switch("cautious", self.cautious)
        require_whole("min_leaf_rows", self.min_leaf_rows, 1)
        if not (isinstance(self.min_gain, Real) and 0 <= self.min_gain < 1e300):
            raise InputError(f"min_gain must be a number from 0 up, not {self.min_gain!r}.")

    def fewest_rows(self, training_rows: int) -> int:
        """The floor on a leaf's rows."""
        if not self.cautious:
            return self.min_leaf_rows
        return max(self.min_leaf_rows, CAUTIOUS_LEAF_ROWS, int(training_rows * CAUTIOUS_LEAF_SHARE))
