"""AdaBoost, a recorded round at a time."""

import math
from dataclasses import dataclass
from functools import partial
from numbers import Real

import numpy as np

from infogain.data.dataset import Dataset, require_dataset
from infogain.data.folds import hold_out
from infogain.errors import InputError, require_whole
from infogain.information.measures import Criterion
from infogain.models.boosting.ensemble import Ending, Ensemble, Round, WeightHistory, reweighted
from infogain.models.model import Cells
from infogain.models.trees.growth import grow
from infogain.models.trees.nodes import Training
from infogain.models.trees.settings import Branches, TreeSettings
from infogain.progress import Progress
from infogain.wording import counted

VALIDATION_SHARE = 0.2
PATIENCE = 30
MAX_LEARNING_RATE = 10


@dataclass(frozen=True)
class BoostSettings:
    rounds: int = 50
    depth: int = 1
    criterion: Criterion = "entropy"
    branches: Branches = "multiway"
    learning_rate: float = 1.0
    balanced: bool = False
    early_stopping: bool = False

    def __post_init__(self) -> None:
        require_whole("rounds", self.rounds, 1)
        require_whole("depth", self.depth, 1)
        if not (isinstance(self.learning_rate, Real) and 0 < self.learning_rate <= MAX_LEARNING_RATE):
            raise InputError(
                f"learning_rate must be above 0 and at most {MAX_LEARNING_RATE}, not {self.learning_rate!r}."
            )


def alpha_of(error: float, classes: int, learning_rate: float = 1.0) -> float:
    return learning_rate * (math.log((1 - error) / error) + math.log(classes - 1)) / 2


def _start_weights(data: Dataset, balanced: bool) -> np.ndarray:
    return data.balanced_weights() if balanced else np.full(len(data), 1 / len(data))


class _Validation:
    """Tracks which round did best on rows that no learner sees."""

    def __init__(self, data: Dataset, balanced: bool) -> None:
        self.data, self.weights = data, _start_weights(data, balanced)
        self.votes = np.zeros((len(data), len(data.classes)))
        self.rounds = self.best_rounds = 0
        self.best_error = math.inf

    def has_stalled(self, round_: Round) -> bool:
        self.rounds += 1
        voted = round_.learner.class_indices(Cells.of(self.data))
        self.votes[np.arange(len(self.data)), voted] += round_.alpha
        error = self.weights @ (self.votes.round(9).argmax(axis=1) != self.data.y)
        if error < self.best_error - 1e-12:
            self.best_rounds, self.best_error = self.rounds, error
        return self.rounds - self.best_rounds >= PATIENCE


def boost_with(data: Dataset, settings: BoostSettings, progress: Progress | None = None) -> Ensemble:
    require_dataset(data)
    learner_settings = TreeSettings(settings.criterion, settings.branches, settings.depth)
    validation = None
    if settings.early_stopping:
        data, held = hold_out(data, VALIDATION_SHARE)
        validation = _Validation(held, settings.balanced)
    classes, cells = np.count_nonzero(data.class_counts), Cells.of(data)
    weights = _start_weights(data, settings.balanced)
    history = WeightHistory(max(50, settings.rounds // 20), [weights])
    ending: Ending = "rounds"
    for done in range(settings.rounds):
        learner = grow(Training(data, learner_settings, partial(history.after, done)), weights)
        misses = learner.class_indices(cells) != data.y
        if not misses.any():
            # Its alpha would be infinite. Outvoting all earlier learners has the same effect.
            alpha = 1 + sum(round_.alpha for round_ in history.rounds)
            history.record(Round(learner, 0.0, alpha, math.exp(-alpha)), weights)
            ending = "perfect"
            break
        error = float(weights @ misses)
        if error >= 1 - 1 / classes - 1e-12:
            ending = "chance"
            break
        alpha = alpha_of(error, int(classes), settings.learning_rate)
        z = math.exp(min(math.log(error) + alpha, 700)) + (1 - error) * math.exp(-alpha)
        weights = reweighted(weights, misses, alpha)
        history.record(Round(learner, error, alpha, z), weights)
        if validation and validation.has_stalled(history.rounds[-1]):
            ending = "validation"
            break
        if progress:
            progress((done + 1) / settings.rounds)
    kept = len(history.rounds)
    if validation and ending != "perfect" and validation.best_rounds < kept:
        kept, ending = validation.best_rounds, "validation"
    reason = _reason(ending, kept, len(history.rounds), settings)
    return Ensemble(data, tuple(history.rounds[:kept]), ending, reason, history)


def _reason(ending: Ending, kept: int, tried: int, settings: BoostSettings) -> str:
    if ending == "perfect":
        return f"Stopped at round {kept}: its learner gets every training row right, so it decides alone."
    if ending == "chance":
        return (
            f"Stopped before round {kept + 1}: its learner does no better than chance. "
            f"Learners of depth {settings.depth + 1} or more can see what attributes tell only together."
        )
    if ending == "validation":
        return (
            f"Stopped early at round {kept}: the next {counted(tried - kept, 'round')} did no better on the "
            f"{VALIDATION_SHARE:.0%} of the training rows kept for validation."
        )
    return f"Stopped at the limit of {counted(kept, 'round')}."


def boost(
    data: Dataset,
    rounds: int = 50,
    depth: int = 1,
    criterion: Criterion = "entropy",
    branches: Branches = "multiway",
    learning_rate: float = 1.0,
    balanced: bool = False,
    early_stopping: bool = False,
) -> Ensemble:
    """Run AdaBoost (SAMME above two classes) on trees of the given depth.

    `balanced` starts each class on the same total weight. `early_stopping` sets a fifth of the rows aside
    and keeps the rounds up to the one that did best on them.
    """
    settings = BoostSettings(rounds, depth, criterion, branches, learning_rate, balanced, early_stopping)
    return boost_with(data, settings)
