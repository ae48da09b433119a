"""How well an uplift tree ranks rows that it never saw, by cross-validation."""

from dataclasses import dataclass, replace

import numpy as np

from infogain.data.folds import FOLDS, folds
from infogain.errors import InputError
from infogain.evaluation.crossed import LUCK_OF_THE_FIT
from infogain.evaluation.gains import descending
from infogain.evaluation.sums import Sums
from infogain.models.uplift.effects import Effect, Goal
from infogain.models.uplift.tree import UpliftTree
from infogain.progress import Progress, part_of_progress
from infogain.uplift.experiment import CONTROL, TREATED, Arms, Experiment
from infogain.uplift.growth import FINDING_SHARE, grow_uplift

_NARROWEST_BAND = 0.02  # A narrower one has too few rows to measure, and borrows its neighbours'.


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """For each fold, its rows summed by the score of a tree grown without them, from the highest down.

    Each fold is ranked by itself. Scores from different trees cannot be compared: a fold with a lucky
    effect leaves its own tree a lower one, so its rows would always come last.
    """

    by_score: tuple[Arms, ...]
    design_effects: np.ndarray

    @property
    def n_rows(self) -> int:
        return round(sum(float(arm.rows.sum()) for arms in self.by_score for arm in arms))

    def between(self, starts: np.ndarray, ends: np.ndarray) -> list[Effect]:
        """The effect in bands of the ranking, which start and end at these shares of the rows."""
        is_narrow = ends - starts < _NARROWEST_BAND
        widened = np.clip((starts + ends - _NARROWEST_BAND) / 2, 0, 1 - _NARROWEST_BAND)
        starts, ends = (
            np.where(is_narrow, widened, starts),
            np.where(is_narrow, widened + _NARROWEST_BAND, ends),
        )
        return self._top(ends).less(self._top(starts)).inflated(self.design_effects).effects()

    def _top(self, shares: np.ndarray) -> Arms:
        """The sums of the top `shares` of every fold. Rows that tie across the edge count pro rata."""
        tables = np.zeros((2, len(self.by_score[0].control.table), len(shares)))
        for arms in self.by_score:
            depths = np.append(0, (arms.control.rows + arms.treated.rows).cumsum())
            for table, arm in zip(tables, arms, strict=True):
                table += [np.interp(shares, depths / depths[-1], part) for part in arm.running().table]
        return Arms(*(replace(self.by_score[0].control, table=table) for table in tables))


def _by_score(rows: Experiment, scores: np.ndarray) -> Arms:
    """The sums of rows in memory by their distinct scores, from the highest down."""
    distinct, places = descending(scores)
    sums = Sums.of(
        2 * places + rows.arm_of, 2 * len(distinct), rows.outcomes, rows.data.weights, rows.schema.centre
    )
    return Arms(sums[CONTROL::2], sums[TREATED::2])


def depths_of(tree: UpliftTree, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares of the tree's own rows that lie above each of the `scores`, and that reach it."""
    own, rows = np.array([(leaf.estimate[0], leaf.n_rows) for leaf in tree.segments()]).T
    # An engine may round a score's last digit.
    ties = np.isclose(own, scores[:, None], rtol=1e-9, atol=0)
    above = (own > scores[:, None]) & ~ties
    return above @ rows / rows.sum(), (above | ties) @ rows / rows.sum()


def out_of_fold(experiment: Experiment, goal: Goal, progress: Progress | None = None) -> OutOfFold:
    """Grow a tree without each fold in turn, and rank that fold by it.

    Each search gets as many rows as the real tree's did. Its splits all stay, as the fold is their check.
    """
    share = FINDING_SHARE * FOLDS / (FOLDS - 1)
    rows, ranked = experiment.in_memory(), []
    for done, (train, test) in enumerate(folds(rows.to_split)):
        try:
            told = part_of_progress(progress, done, FOLDS)
            tree = grow_uplift(rows.on(train), goal, progress=told, finding_share=share).proposed
            scores = tree.estimates(tree.cells_in(test))[:, 0]
        except InputError:  # Too few rows are left to grow on, so nothing ranks this fold.
            scores = np.zeros(len(test))
        ranked.append(_by_score(rows.on(test), scores))
    return OutOfFold(tuple(ranked), LUCK_OF_THE_FIT * rows.design_effects(None))
