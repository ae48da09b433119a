"""Run gradient boosting on a Dataset: first single attributes, then the pairs that help."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset, require_dataset
from infogain.information.objectives import Amounts
from infogain.models.gradient.bins import axes_of
from infogain.models.gradient.history import History
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.pairs import coarse_axes, promising_pairs
from infogain.models.gradient.rounds import LESSON_ROWS, GradientRound, Run, boosting, longest_streak
from infogain.models.gradient.settings import GradientSettings
from infogain.models.gradient.stumps import BinGrid
from infogain.models.gradient.validation import MAX_ROUNDS, Indices, Trials
from infogain.options import takes_options
from infogain.progress import Progress, part_of_progress
from infogain.wording import counted

# The most ranges of a number and labels of a category: alone, and in a pair.
BINS, PAIR_BINS = (256, 1024), (24, 16)


class _Plan(NamedTuple):
    """What the final fit will do: for each stage, the grids that compete and the number of rounds.

    `validation` is the trials' loss after 0, 1, 2 … rounds, and `reason` says why the rounds end.
    """

    stages: list[tuple[list[BinGrid], int]]
    validation: np.ndarray
    reason: str


def gradient_boost_with(
    data: Dataset, settings: GradientSettings, progress: Progress | None = None
) -> AdditiveModel:
    """`gradient_boost`, from a record of settings and with a progress callback."""
    require_dataset(data)
    data = data.to_memory(keep_rare=True)
    scale = Amounts().rescaled(data.y, data.weights) if data.schema.is_numeric else Amounts()
    plan = _planned(data, scale, settings, progress)
    run, rate, total = Run(data, scale), float(settings.learning_rate), sum(count for _, count in plan.stages)
    rounds: list[GradientRound] = []
    progress = part_of_progress(progress, 2, 3) if settings.rounds is None else progress
    longest = longest_streak(data.n_rows, rate) if settings.rounds is None else 1
    for grids, count in plan.stages:
        for streak in boosting(run, grids, rate, longest, count):
            rounds += streak.rounds
            if progress:
                progress(len(rounds) / total)
    history = History(data, scale, rate, run.start, tuple(rounds), tuple(plan.stages), plan.validation)
    return AdditiveModel(data.schema, *history.tables(), data.totals, plan.reason, history)


def _planned(data: Dataset, scale: Amounts, settings: GradientSettings, progress: Progress | None) -> _Plan:
    singles, rate = _singles(data) if data.varies else [], float(settings.learning_rate)
    if not singles:
        return _Plan([], np.empty(0), "The target or every attribute is constant, so no round can help.")
    if settings.rounds is not None:
        reason = f"Stopped at the limit of {counted(settings.rounds, 'round')}."
        return _Plan([(singles, int(settings.rounds))], np.empty(0), reason)
    trials = Trials(data, scale)
    if not trials.runs:
        return _Plan([], np.empty(0), "The rows are too few to show that any round helps.")

    stage = trials.stage([singles] * len(trials.runs), rate, part_of_progress(progress, 0, 3))
    saved = stage.saved({grid.indices for grid in singles})
    stages, losses = [(singles, len(saved))], trials.first_loss - np.append(0, saved)
    if settings.pairs and len(axes := coarse_axes(data, [i for (i,) in stage.helpful(len(singles))])) > 1:
        found = [promising_pairs(run, axes, min(settings.pairs, MAX_ROUNDS)) for run in trials.runs]
        grids = _pairs(data, {pair for pairs in found for pair in pairs})
        offered = [[grids[pair] for pair in pairs] for pairs in found]
        stage = trials.stage(offered, rate, part_of_progress(progress, 1, 3))
        kept = stage.helpful(settings.pairs)
        if len(saved := stage.saved(kept)):
            stages.append(([grids[pair] for pair in kept], len(saved)))
            losses = np.append(losses, losses[-1] - saved)
    return _Plan(stages, losses, _reason([count for _, count in stages]))


def _singles(data: Dataset) -> list[BinGrid]:
    """The grids of single attributes. A number with few values gets two: cut in two, and value by value."""
    axes, freedom = axes_of(data, *BINS), data.objective.degrees_of_freedom(data.totals)
    if data.n_rows >= LESSON_ROWS:
        axes += [replace(a, by_value=True) for a in axes if a.is_ordered and 3 < a.values < BINS[0]]
    return [BinGrid.of((axis,), freedom).for_units(data) for axis in axes]


def _pairs(data: Dataset, pairs: set[Indices]) -> dict[Indices, BinGrid]:
    axes = {axis.index: axis for axis in axes_of(data, *PAIR_BINS)}
    freedom = data.objective.degrees_of_freedom(data.totals)
    return {pair: BinGrid.of(tuple(axes[index] for index in pair), freedom).for_units(data) for pair in pairs}


def _reason(counts: list[int]) -> str:
    if not sum(counts):
        return "No round clearly helped on the rows left out for validation, so the model is its baseline."
    on_pairs = f", the last {counts[1]:,} on pairs" if len(counts) > 1 else ""
    rounds = counted(sum(counts), "round") + on_pairs
    if max(counts) >= MAX_ROUNDS * 0.99:
        return f"Stopped at the limit of {rounds}. A higher rate gets further."
    return f"Stopped by itself after {rounds}: more hardly helped on the rows left out for validation."


@takes_options(GradientSettings)
def gradient_boost(data: Dataset, settings: GradientSettings) -> AdditiveModel:
    """Fit gradient boosting on stumps, summed into a baseline and a table for each attribute or pair.

    Parameters
    ----------
    data : Dataset
        The training rows. Their target may be classes or a number.
    {options}

    Returns
    -------
    AdditiveModel
        The model. `effects` lists its tables, and `contributions` breaks each row's score down.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
    >>> model = ig.gradient_boost(data, rounds=20)
    >>> model.importance().index[0]
    'checking_status'
    """
    return gradient_boost_with(data, settings)
