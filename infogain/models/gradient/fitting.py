"""Run gradient boosting on a Dataset: first single attributes, then the pairs that help."""

from dataclasses import dataclass, replace
from itertools import islice
from numbers import Real

import numpy as np

from infogain.data.dataset import Dataset, require_dataset
from infogain.errors import InputError, require_whole
from infogain.information.objectives import Amounts
from infogain.models.gradient.bins import axes_of
from infogain.models.gradient.history import History
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.pairs import promising_pairs
from infogain.models.gradient.rounds import Round, Run, boosting
from infogain.models.gradient.stumps import Grid
from infogain.models.gradient.validation import MAX_ROUNDS, Trials
from infogain.progress import Progress, part_of_progress
from infogain.wording import counted

BINS, PAIR_BINS, SCREEN_BINS = (256, 1024), (24, 16), (6, 8)
EXACT = 1
PRICE, PAIR_PRICE = 2.0, 2.0


@dataclass(frozen=True)
class GradientSettings:
    pairs: int = 10
    learning_rate: float = 0.2
    rounds: int | None = None

    def __post_init__(self) -> None:
        require_whole("pairs", self.pairs, 0)
        if self.rounds is not None:
            require_whole("rounds", self.rounds, 0)
            if self.rounds > 10 * MAX_ROUNDS:
                raise InputError(f"rounds must be at most {10 * MAX_ROUNDS:,}.")
        if not (isinstance(self.learning_rate, Real) and 0 < self.learning_rate <= 1):
            raise InputError(f"learning_rate must be above 0 and at most 1, not {self.learning_rate!r}.")


def gradient_boost_with(
    data: Dataset, settings: GradientSettings, progress: Progress | None = None
) -> AdditiveModel:
    require_dataset(data)
    data = data.at_hand(keep_rare=True)
    scale = Amounts().around(data.y, data.weights) if data.schema.is_numeric else Amounts()
    run, rate = Run(data, scale), float(settings.learning_rate)
    freedom = data.objective.freedom(data.totals)
    singles = [Grid.of((axis,), freedom) for axis in axes_of(data, *BINS)]
    singles += [
        Grid.of((replace(a, by_value=True),), freedom)
        for g in singles
        for a in g.axes
        if a.is_ordered and a.values > 3 and a.values >= data.columns[a.index].size * EXACT
    ]
    plan: list[tuple[list[Grid], int]] = []
    validation: list[float] = []
    if not (singles and data.varies):
        reason = "Nothing varies that could be learned from, so the model is its baseline."
    elif settings.rounds is not None:
        plan, reason = (
            [(singles, settings.rounds)],
            f"Stopped at the limit of {counted(settings.rounds, 'round')}.",
        )
    else:
        trials = Trials(data, scale)
        stage = trials.stage([singles] * len(trials.runs), rate, part_of_progress(progress, 0, 3))
        validation = stage.losses if sum(stage.saved.values()) > PRICE else stage.losses[:1]
        plan = [(singles, len(validation) - 1)]
        if settings.pairs and len(singles) > 1:
            coarse, axes = axes_of(data, *SCREEN_BINS), {a.index: a for a in axes_of(data, *PAIR_BINS)}
            found = [promising_pairs(trial, coarse)[: settings.pairs] for trial in trials.runs]
            grids = {p: Grid.of((axes[p[0]], axes[p[1]]), freedom) for pairs in found for p in pairs}
            if all(found):
                stage = trials.stage(
                    [[grids[p] for p in f] for f in found], rate, part_of_progress(progress, 1, 3)
                )
                kept = [
                    p
                    for p in sorted(stage.saved, key=lambda p: -stage.saved[p])
                    if stage.saved[p] > PAIR_PRICE
                ][: settings.pairs]
                if kept:
                    plan.append(([grids[p] for p in kept], round(sum(stage.rounds[p] for p in kept))))
        reason = "More rounds did no better on the rows kept for validation."
    rounds: list[Round] = []
    for stage_grids, count in plan:
        rounds += islice(boosting(run, stage_grids, rate), count)
    history = History(data, scale, rate, run.start, tuple(rounds), np.array(validation))
    return AdditiveModel(data.schema, *history.tables(len(rounds)), data.totals, reason, history)


def gradient_boost(
    data: Dataset, *, pairs: int = 10, learning_rate: float = 0.2, rounds: int | None = None
) -> AdditiveModel:
    """Boost stumps into a baseline, a table for each attribute, and tables for at most so many `pairs`.

    It finds the number of rounds by validation. Given `rounds`, it runs that many, on single attributes.
    """
    return gradient_boost_with(data, GradientSettings(pairs, learning_rate, rounds))
