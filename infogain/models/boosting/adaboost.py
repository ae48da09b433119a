"""Run AdaBoost on a Dataset: early stopping, progress and history."""

import math
from functools import partial
from itertools import islice

import numpy as np

from infogain.data.dataset import Dataset, require_dataset
from infogain.data.folds import hold_out
from infogain.errors import InputError
from infogain.models.boosting.ensemble import Ending, Ensemble, Vote
from infogain.models.boosting.rounds import Round, Voter, WeightHistory, adaboost, misses_of
from infogain.models.boosting.settings import BoostSettings
from infogain.models.boosting.stumps import fitted_learner
from infogain.models.model import Cells
from infogain.models.trees.growth import grow
from infogain.models.trees.history import Training
from infogain.options import takes_options
from infogain.progress import Progress
from infogain.splits import Scratch
from infogain.wording import counted, quoted

VALIDATION_SHARE = 0.2
PATIENCE = 30
_CLEAR_LEAD = 0.05


class _Validation:
    """Tracks which round did best on rows that no learner sees."""

    def __init__(self, data: Dataset, balanced: bool) -> None:
        self.y, self.weights = data.y, data.start_weights(balanced)
        self.vote = Vote(len(data.classes), Cells.of(data))
        self.rounds = self.best_rounds = 0
        self.best_error = math.inf

    def has_stalled(self, round_: Round) -> bool:
        self.rounds += 1
        self.vote.add(round_)
        error = self.weights @ (self.vote.winners() != self.y)
        if error < self.best_error - 1e-12:
            self.best_rounds, self.best_error = self.rounds, error
        return self.rounds - self.best_rounds >= PATIENCE


def boost_with(data: Dataset, settings: BoostSettings, progress: Progress | None = None) -> Ensemble:
    """`boost`, from a record of settings and with a progress callback."""
    require_dataset(data)
    if data.schema.is_numeric:
        raise InputError(f"AdaBoost needs classes, and {quoted(data.target)} is a number. Cut it into bands.")
    data = data.to_memory(keep_rare=True)
    validation = None
    if settings.early_stopping:
        data, held = hold_out(data, VALIDATION_SHARE)
        validation = _Validation(held, settings.balanced)
    start, learner, scratch = (
        data.start_weights(settings.balanced),
        settings.learner(settings.depth),
        Scratch(),
    )
    history = WeightHistory(data, start, stride=max(50, settings.rounds // 20))

    def fit(weights: np.ndarray) -> Voter:
        replayed = partial(history.after, len(history.rounds))
        return fitted_learner(Training(data, learner, replayed), weights, scratch)

    rounds = adaboost(fit, start, int(np.count_nonzero(data.class_counts)), settings.learning_rate)
    for round_, weights in islice(rounds, min(settings.rounds, 2**31)):
        history.record(round_, weights)
        if validation and validation.has_stalled(round_):
            break
        if progress:
            progress(len(history.rounds) / settings.rounds)

    kept = tried = len(history.rounds)
    ending: Ending = "rounds" if tried == settings.rounds else "chance"
    if tried and not history.rounds[-1].error:
        ending = "perfect"
    elif validation and validation.best_rounds < tried:
        kept, ending = validation.best_rounds, "validation"
    elif ending == "rounds" and _is_stuck(history, settings):
        ending = "stuck"
    reason, shares = _reason(ending, kept, tried, settings), data.objective.total(data.y, start)
    return Ensemble(data.schema, tuple(history.rounds[:kept]), data.totals, shares, ending, reason, history)


def _splits(rounds: list[Round]) -> set[tuple]:
    splits = (step.split for round_ in rounds for step in round_.learner.steps)
    return {(split.index, split.threshold, split.conditions[0].codes) for split in splits}


def _is_stuck(history: WeightHistory, settings: BoostSettings) -> bool:
    """Whether the later learners only repeat earlier splits, and one deeper tree beats them all together.

    With several classes, a learner can stay better than chance for ever by the same few splits.
    """
    data, half = history.data, len(history.rounds) // 2
    earlier, later = history.rounds[:half], history.rounds[half:]
    if len(data.classes) < 3 or half < 2 or not _splits(later) <= _splits(earlier):
        return False
    vote, start = Vote(len(data.classes), Cells.of(data)), history.after(0)
    for round_ in history.rounds:
        vote.add(round_)
    deeper = grow(Training(data, settings.learner(settings.depth + 1)), start)
    return bool(start @ misses_of(deeper) < start @ (vote.winners() != data.y) - _CLEAR_LEAD)


def _reason(ending: Ending, kept: int, tried: int, settings: BoostSettings) -> str:
    if ending == "perfect":
        return f"Stopped at round {kept}: its learner gets every training row right, so it decides alone."
    if ending == "chance":
        return (
            f"Stopped before round {kept + 1}: its learner does no better than chance. "
            f"Learners of depth {settings.depth + 1} or more can see what attributes tell only together."
        )
    if ending == "stuck":
        return (
            f"The learners are stuck: over {counted(kept, 'round')} they repeat the same splits, which "
            f"cannot tell all the classes apart. Learners of depth {settings.depth + 1} do better."
        )
    if ending == "validation":
        return (
            f"Stopped early at round {kept}: the next {counted(tried - kept, 'round')} did no better on the "
            f"{VALIDATION_SHARE:.0%} of the training rows kept for validation."
        )
    return f"Stopped at the limit of {counted(kept, 'round')}."


@takes_options(BoostSettings, positional=7)
def boost(data: Dataset, settings: BoostSettings) -> Ensemble:
    """Fit AdaBoost: a vote of small trees, each fitted with more weight on the rows that the last one missed.

    With more than two classes it is SAMME. It ends early at a learner that is perfect, or no better than
    chance.

    Parameters
    ----------
    data : Dataset
        The training rows. Their target must be classes.
    {options}

    Returns
    -------
    Ensemble
        The model. Each of its `rounds` has a `learner`, an `error` and an `alpha`, and `stop_reason` says
        why there are no more.

    Examples
    --------
    >>> import infogain as ig
    >>> table = ig.read_table("data/play_tennis.csv")
    >>> data = ig.Dataset.from_table(table, "PlayTennis", ["Outlook", "Temperature", "Humidity", "Wind"])
    >>> model = ig.boost(data, rounds=5)
    >>> first = model.rounds[0]
    >>> first.attribute, round(first.error, 3), round(first.alpha, 3)
    ('Outlook', 0.286, 0.458)
    """
    return boost_with(data, settings)
