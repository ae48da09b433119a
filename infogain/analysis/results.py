"""The plain results that a study hands to `explain` and `charts`. None of them can start a job."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import pandas as pd

from infogain.analysis.listing import Listing
from infogain.analysis.problem import Problem
from infogain.analysis.words import Words
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.evaluation.drift import Drift, LevelShift
from infogain.evaluation.scores import Scores
from infogain.evaluation.segments import Segments
from infogain.models.model import Model
from infogain.ranking.extremes import Extremes
from infogain.ranking.grouping import Grouping, in_even_bands
from infogain.ranking.outlines import MAX_GROUPS, Outline, outline
from infogain.ranking.target import ENOUGH_ROWS

AnyModel = TypeVar("AnyModel", bound=Model)


class TrainTest(NamedTuple):
    """The training rows, and the held-out rows where there are any."""

    train: Dataset
    held: Dataset | None

    @property
    def judged(self) -> Dataset:
        """The rows that models are scored on: the held-out ones, or else the training ones."""
        return self.held or self.train

    def holds_out_latest(self, date: str) -> bool:
        return self.held is not None and self.held.fold_by == ("latest", date)


@dataclass(frozen=True, eq=False)
class RankingResult:
    """The attributes of `data` in the order of `measure`, with the groups behind each.

    `conditions` describe the segment that `data` is, if it is one. `event_index`, `interest` and `words` are
    the study's. `drivers` are the rows of `table` that score above zero, carry no warning and are no whole
    date. `leader` is the first of them; failing that one that scores nothing; or else None. `level` names the
    other drivers that are too close to it to order. `dates` are the whole dates that would have been drivers.
    `pair` names two attributes that tell something together, where there is no leader.
    """

    data: Dataset
    conditions: tuple[Condition, ...]
    table: pd.DataFrame
    groupings: Mapping[str, Grouping]
    measure: str
    event_index: int
    interest: int | None
    is_tiny: bool
    words: Words
    extremes: Extremes | None
    drivers: pd.DataFrame
    leader: Any
    level: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    _outlines: dict[tuple[str, int], Outline] = field(default_factory=dict, init=False, repr=False)

    @property
    def has_intervals(self) -> bool:
        """Whether scores come with intervals and ties. Those need enough rows, and a measure of gain."""
        return self.data.n_rows >= ENOUGH_ROWS and self.measure in ("adjusted_gain", "gain", "share")

    def is_drawn_in_bands(self, attribute: str) -> bool:
        """Whether a number is left uncut, so that only even bands can show how little it matters."""
        grouping = self.groupings[attribute]
        return not (grouping.by_value or grouping.cuts or self.is_tiny)

    def drawn(self, attribute: str, most: int = MAX_GROUPS) -> Outline:
        """The groups that the attribute's chart shows."""
        if not self.is_drawn_in_bands(attribute):
            return self.outline(attribute, most)
        tally = self.data.backend.sums_by_value(self.data.index_of(attribute))
        if len(tally.values) < 2:
            return self.outline(attribute, most)
        return outline(in_even_bands(tally, self.groupings[attribute].summary), self.event_index, most)

    def outline(self, attribute: str, most: int = MAX_GROUPS) -> Outline:
        """The attribute's groups, merged into at most `most` for a chart or a sentence."""
        if (attribute, most) not in self._outlines:
            self._outlines[attribute, most] = outline(self.groupings[attribute], self.event_index, most)
        return self._outlines[attribute, most]


class ModelResult(NamedTuple, Generic[AnyModel]):
    """A model, and its scores on the rows that judge it. `interest` is the study's."""

    model: AnyModel
    scores: Scores
    rows: TrainTest
    interest: int | None
    words: Words


class ComparisonResult(NamedTuple):
    """Every kind of model, cross-validated on the same `n_rows` rows.

    `table` has a row for each kind and fold. Where models are judged on every row, `estimates` has the result
    that the other pages give for each. Otherwise `recommended` has the held-out scores of the kind that the
    table recommends, if rows are held out and the target has classes. With `is_one_fit`, the folds are parts
    of the rows that one model of each kind did not see.
    """

    table: pd.DataFrame
    folds: Mapping[str, tuple[Scores, ...]]
    estimates: Mapping[str, Scores]
    n_rows: int
    rows: TrainTest
    words: Words
    recommended: Scores | None
    is_one_fit: bool = False

    @property
    def events(self) -> float:
        """How many of the folds' rows are events, or others if those are fewer. Infinite for an amount."""
        wholes = [scores.ranked.whole for scores in next(iter(self.folds.values()))]
        events, rows = (
            sum(float(getattr(whole, name)) for whole in wholes) for name in ("event_rows", "rows")
        )
        return min(events, rows - events) if wholes[0].is_rate else math.inf


class DecisionChecks(NamedTuple):
    """All that bears on whether to trust a call list, whose model is of the given `kind`.

    `comparison` is None where the rows are too few to cross-validate. `raw_dates` are dates that the model
    asks about whole, though parts of them repeat.
    """

    problem: Problem
    rows: TrainTest
    kind: str
    listing: Listing
    leaks: list[str]
    drift: Drift | None
    shift: LevelShift | None
    raw_dates: list[str]
    segments: Segments
    comparison: ComparisonResult | None
    ranking: RankingResult


class DirectionCost(NamedTuple):
    """A model's scores with its directions and without. `is_clear` is None if no unseen rows can tell."""

    held: Scores
    free: Scores
    is_clear: bool | None
