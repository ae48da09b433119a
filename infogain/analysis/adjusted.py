"""The plain results of allowing for other columns, which a study hands to `explain` and `charts`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from infogain.analysis.results import RankingResult
from infogain.ranking.breakdown import Breakdown
from infogain.ranking.flags import Flag
from infogain.ranking.reversals import Reversal
from infogain.ranking.selection import Driver


@dataclass(frozen=True, eq=False)
class AddedResult:
    """A bar for each attribute, of what it adds to those `given`; or if none are, to the bars above it.

    With `given`, the `ranking`'s table holds the adjusted figures. `flags` has an attribute's gravest flag.
    `drawn_from` is the size of the table, if the figures come from a sample of it.
    """

    ranking: RankingResult
    given: tuple[str, ...]
    bars: tuple[Driver, ...]
    flags: Mapping[str, Flag]
    drawn_from: int

    @property
    def names(self) -> list[str]:
        return [bar.attribute for bar in self.bars]

    @property
    def clear(self) -> list[Driver]:
        """The bars that can be trusted: no flag, and no whole date."""
        sound = (bar for bar in self.bars if bar.attribute not in self.flags and bar.adds > 0)
        return [bar for bar in sound if self.ranking.groupings[bar.attribute].field.kind != "date"]

    def allowed_for(self, attribute: str) -> tuple[str, ...]:
        """The columns that an attribute's bar allows for. One that is folded allows for its leader too."""
        if self.given:
            return self.given
        for at, bar in enumerate(self.bars):
            if attribute == bar.attribute or attribute in bar.overlaps:
                return tuple(self.names[: at + (attribute != bar.attribute)])
        return tuple(self.names)


class StrataSums(NamedTuple):
    """The target's sums in each stratum or cell, and the names of the largest few by their places."""

    table: np.ndarray
    labels: Mapping[int, str]


class AddedWorking(NamedTuple):
    """The sums behind what an attribute adds. `is_fitted` says that the strata are bands of a fit."""

    strata: StrataSums
    cells: StrataSums
    is_fitted: bool
    gain: float
    adds: float


class AdjustedResult(NamedTuple):
    """One attribute of the `ranking`, with its levels raw and adjusted."""

    ranking: RankingResult
    breakdown: Breakdown


class Findings(NamedTuple):
    """What a first page tells. `added` is None where it speaks of each attribute alone.

    `following` are the next few drivers after the first, each allowing for those before it.
    """

    ranking: RankingResult
    added: AddedResult | None
    following: list[AdjustedResult]
    reversals: list[Reversal]
