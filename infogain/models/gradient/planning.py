"""Decide by trial runs what gradient boosting will do, and then do it on all the rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.models.gradient.bins import Axis, axes_of
from infogain.models.gradient.history import History
from infogain.models.gradient.losses import Link
from infogain.models.gradient.monotone import directions_of
from infogain.models.gradient.pairs import coarse_axes, promising_pairs
from infogain.models.gradient.rounds import (
    LESSON_ROWS,
    WAIT,
    GradientRound,
    Run,
    Streak,
    boosting,
    longest_streak,
    scale_of,
)
from infogain.models.gradient.settings import GradientSettings
from infogain.models.gradient.stumps import BinGrid
from infogain.models.gradient.validation import (
    MAX_ROUNDS,
    USUAL,
    Indices,
    LeftOut,
    Stage,
    Trials,
    pace_for,
    trial_parts,
)
from infogain.progress import Progress, part_of_progress
from infogain.wording import counted, number_text, quoted

# The most ranges of a number and labels of a category: alone, and in a pair.
BINS, PAIR_BINS = (256, 1024), (24, 16)
LINK_PRICE = 2.0  # The log-likelihood that the log link must save, since adding is the plainer model.


@dataclass(frozen=True, eq=False)
class Plan:
    """What the final fit will do: for each stage, the grids that compete and the number of rounds.

    `reason` says why the rounds end. Where trials chose them, `validation` is their loss after 0, 1, 2 …
    rounds, `helpful` the terms that lowered it, and for an amount `left_out` their predictions.
    """

    link: Link
    rate: float
    stages: list[tuple[list[BinGrid], int]]
    reason: str
    validation: np.ndarray = field(default_factory=lambda: np.empty(0))
    helpful: frozenset[Indices] | None = None
    left_out: LeftOut | None = None

    def rounds_on(self, run: Run, data: Dataset) -> Iterator[Streak]:
        """Boost a `run` on all or most of `data`. Rounds that were given in advance make no streaks."""
        longest, wait = 1, WAIT
        if len(self.validation):
            longest, wait = longest_streak(data.n_rows, self.rate), pace_for(data, self.rate).wait
        for grids, count in self.stages:
            yield from boosting(run, grids, self.rate, longest, count, wait)


def planned(data: Dataset, settings: GradientSettings, progress: Progress | None = None) -> Plan:
    """The plan for these rows. Only a fixed number of rounds under a given link needs no trial."""
    links, rate = _links(data, settings), float(settings.learning_rate)
    directions = directions_of(data.schema, settings.monotone)
    if not (singles := _singles(data, directions) if data.varies else []):
        return Plan(links[0], rate, [], "The target or every attribute is constant, so no round can help.")
    pace = pace_for(data, rate)
    parts = trial_parts(data, pace) if settings.rounds is None or len(links) > 1 else []
    tried = _tried([Trials(data, parts, link, pace) for link in links if parts], singles, settings, progress)
    link = tried[0].link if tried else links[0]
    if settings.rounds is not None:
        reason = f"Stopped at the limit of {counted(settings.rounds, 'round')}."
        return Plan(link, rate, [(singles, int(settings.rounds))], reason)
    if not tried:
        return Plan(link, rate, [], "The rows are too few to show that any round helps.")

    trials, stage = tried
    saved, helpful = stage.saved({grid.indices for grid in singles}), stage.helpful()
    stages, losses = [(singles, len(saved))], trials.first_loss - np.append(0, saved)
    if settings.pairs and len(axes := coarse_axes(data, [index for (index,) in helpful])) > 1:
        found = [promising_pairs(run, axes, min(settings.pairs, MAX_ROUNDS)) for run in trials.runs]
        grids = _pairs(data, {pair for pairs in found for pair in pairs}, directions)
        offered = [_with_held([grids[pair] for pair in pairs], singles) for pairs in found]
        stage = trials.stage(offered, rate, part_of_progress(progress, 1, 3))
        kept = _with_held(_best_pairs(stage, grids, settings.pairs), singles)
        if len(saved := stage.saved({grid.indices for grid in kept})):
            stages.append((kept, len(saved)))
            losses, helpful = np.append(losses, losses[-1] - saved), helpful + stage.helpful()
    left_out = trials.left_out() if data.schema.is_numeric else None
    reason = _reason([count for _, count in stages])
    return Plan(link, rate, stages, reason, losses, frozenset(helpful), left_out)


def carried_out(data: Dataset, plan: Plan, progress: Progress | None = None) -> History:
    """The rounds of the `plan`, run on all the rows."""
    run, total = Run(data, scale_of(data, plan.link), plan.link), sum(count for _, count in plan.stages)
    rounds: list[GradientRound] = []
    for streak in plan.rounds_on(run, data):
        rounds += streak.rounds
        if progress:
            progress(len(rounds) / total)
    done = tuple(rounds), tuple(plan.stages), plan.validation
    return History(data, run.scale, plan.rate, run.start, *done, plan.link, run.shortfall())


def left_out_of(data: Dataset, plan: Plan) -> LeftOut | None:
    """The amounts that the `plan` predicts for rows left out.

    Trials are run now if it had none, or only quick ones, whose errors are larger than the final fit's.
    """
    if (plan.left_out and pace_for(data, plan.rate) == USUAL) or not (parts := trial_parts(data)):
        return plan.left_out
    trials = Trials(data, parts, plan.link)
    for run, held in zip(trials.runs, trials.held, strict=True):
        for streak in plan.rounds_on(run, data):
            held.add(streak.grid, streak.effects)
    return trials.left_out()


def _links(data: Dataset, settings: GradientSettings) -> list[Link]:
    """The links to try, the plainer first."""
    target = quoted(data.target)
    if settings.link != "log":
        can_multiply = settings.link == "auto" and data.schema.is_numeric and data.y.min() >= 0
        return ["identity", "log"] if can_multiply else ["identity"]
    if not data.schema.is_numeric:
        raise InputError(f'link="log" is for amounts, and the target {target} is taken as classes.')
    if data.y.min() < 0:
        raise InputError(f'link="log" needs amounts from 0 up, and {target} has {number_text(data.y.min())}.')
    return ["log"]


def _tried(
    by_link: list[Trials], singles: list[BinGrid], settings: GradientSettings, progress: Progress | None
) -> tuple[Trials, Stage] | None:
    """The trials of the better link on single attributes, and their stage. None if there are no trials."""

    def stage_of(trials: Trials, place: int, rival: float = np.inf) -> tuple[Trials, Stage]:
        share = part_of_progress(progress, place, 3 * len(by_link))
        return trials, trials.stage([singles] * len(trials.runs), float(settings.learning_rate), share, rival)

    if len(by_link) < 2:
        return stage_of(by_link[0], 0) if by_link else None
    adding, multiplying = by_link
    multiplied = stage_of(multiplying, 0)
    added = stage_of(adding, 1, multiplying.squared_error(False) / adding.scale.unit**2)
    if _prefers_log(adding, multiplying, settings.non_negative):
        return multiplied
    return added


def _prefers_log(adding: Trials, multiplying: Trials, non_negative: bool) -> bool:
    """Whether effects that multiply clearly have the smaller squared error on the rows left out."""
    added, multiplied = adding.squared_error(non_negative), multiplying.squared_error(False)
    return multiplied < added * np.exp(-2 * LINK_PRICE / adding.rows)


def _held(axes: list[Axis], directions: dict[int, int]) -> list[Axis]:
    return [replace(a, direction=directions.get(a.index, 0)) if a.values > 1 else a for a in axes]


def _singles(data: Dataset, directions: dict[int, int]) -> list[BinGrid]:
    """The grids of single attributes. A number with few values gets two: cut in two, and value by value."""
    axes, freedom = _held(axes_of(data, *BINS), directions), data.objective.degrees_of_freedom(data.totals)
    if data.n_rows >= LESSON_ROWS:
        rough = (a for a in axes if a.is_ordered and not a.direction and 3 < a.values < BINS[0])
        axes += [replace(axis, by_value=True) for axis in rough]
    return [BinGrid.of((axis,), freedom).for_units(data) for axis in axes]


def _pairs(data: Dataset, pairs: set[Indices], directions: dict[int, int]) -> dict[Indices, BinGrid]:
    axes = {axis.index: axis for axis in _held(axes_of(data, *PAIR_BINS), directions)}
    freedom = data.objective.degrees_of_freedom(data.totals)
    return {pair: BinGrid.of(tuple(axes[index] for index in pair), freedom).for_units(data) for pair in pairs}


def _best_pairs(stage: Stage, grids: dict[Indices, BinGrid], most: int) -> list[BinGrid]:
    return [grids[term] for term in stage.helpful() if term in grids][:most]


def _with_held(pairs: list[BinGrid], singles: list[BinGrid]) -> list[BinGrid]:
    """The `pairs`, and their held attributes alone. A pair can only steepen those, which then must ease."""
    paired = {index for grid in pairs for index in grid.indices}
    return pairs + [grid for grid in singles if grid.is_held and grid.indices[0] in paired]


def _reason(counts: list[int]) -> str:
    if not sum(counts):
        return "No round clearly helped on the rows left out for validation, so the model is its baseline."
    on_pairs = f", the last {counts[1]:,} on pairs" if len(counts) > 1 else ""
    rounds = counted(sum(counts), "round") + on_pairs
    if max(counts) >= MAX_ROUNDS * 0.99:
        return f"Stopped at the limit of {rounds}. A higher rate gets further."
    return f"Stopped by itself after {rounds}: more hardly helped on the rows left out for validation."
