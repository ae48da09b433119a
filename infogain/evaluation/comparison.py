"""Compare models on common folds, and later rows with random ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.folds import FOLDS, folds, hold_out
from infogain.evaluation.scores import Scores, evaluate
from infogain.evaluation.sums import Z_95, ratio
from infogain.models.model import Model
from infogain.progress import Progress, part_of_progress

Fit = Callable[[Dataset, Progress | None], Model]

CLASS_METRICS = ("accuracy", "balanced accuracy", "AUC", "log loss")
AMOUNT_METRICS = ("R²", "mean error")
MOST_TRIED = 200_000
_LEAST_DIFFERENCE = 0.005
_LEAST_AUC_DROP, _LEAST_ERROR_RISE = 0.02, 0.05


def trial_sample(data: Dataset) -> Dataset:
    """The rows for trials that fit many models: all, or of a very long table a stratified sample."""
    in_memory = data.to_memory(keep_rare=True)
    if in_memory is not data or len(data) <= 1.25 * MOST_TRIED:
        return in_memory
    _, sample = hold_out(replace(data, fold_by=None), MOST_TRIED / len(data))
    return replace(sample, fold_by=data.fold_by)


def cross_validate(
    data: Dataset, fit: Fit, event: Any, progress: Progress | None = None
) -> tuple[Scores, ...]:
    """The scores on each fold. Folds follow the time or the groups by which `data` was held out."""
    return tuple(
        evaluate(fit(train, part_of_progress(progress, done, FOLDS)), test, event=event)
        for done, (train, test) in enumerate(folds(data))
    )


def metrics_of(scores: Scores) -> dict[str, float]:
    if scores.is_numeric:
        r2 = scores.r2 if scores.of_amounts.spread else np.nan
        return dict(zip(AMOUNT_METRICS, (r2, scores.mae), strict=True))
    values = scores.accuracy, scores.balanced_accuracy, scores.mean_auc, scores.log_loss
    return dict(zip(CLASS_METRICS, values, strict=True))


def fold_table(by_model: Mapping[str, Sequence[Scores]]) -> pd.DataFrame:
    """A row for each model and fold, with a column for each metric. Give the simplest model first."""
    return pd.DataFrame(
        {"model": model, "fold": fold, **metrics_of(scores)}
        for model, each_fold in by_model.items()
        for fold, scores in enumerate(each_fold, 1)
    )


class Gap(NamedTuple):
    """One model's lead over another on each fold, and the `margin` that its mean must pass to be clear."""

    by_fold: np.ndarray
    margin: float

    @property
    def mean(self) -> float:
        return float(self.by_fold.mean()) if self.by_fold.size else 0.0

    @property
    def is_clear(self) -> bool:
        return self.mean > self.margin


def lead(table: pd.DataFrame, metric: str, model: str, rival: str) -> Gap:
    """How far `model` is ahead of `rival` on each fold, and the margin that makes the lead clear.

    Folds share training rows, so the variance of the mean takes Nadeau and Bengio's correction.
    """
    from scipy.special import stdtrit  # Slow to import.

    by_fold = table.pivot(index="fold", columns="model", values=metric)
    gaps = (by_fold[model] - by_fold[rival]).dropna().to_numpy()
    if len(gaps) < 2:
        return Gap(gaps, np.inf)
    error = gaps.std(ddof=1) * np.sqrt(1 / len(gaps) + 1 / (len(gaps) - 1))
    return Gap(gaps, max(float(stdtrit(len(gaps) - 1, 0.95) * error), _LEAST_DIFFERENCE))


class Recommendation(NamedTuple):
    """A recommendation: `chosen` is the simplest model that `best` does not clearly beat on `metric`."""

    metric: str
    means: pd.Series
    best: str
    chosen: str


def recommend(table: pd.DataFrame) -> Recommendation:
    """Choose a model from a `fold_table`: by R² or AUC, or by accuracy where the folds have no AUC."""
    metric = "R²" if "R²" in table else "AUC"
    if metric == "AUC" and table.groupby("model")[metric].count().min() < 2:
        metric = "accuracy"
    means = table.groupby("model", sort=False)[metric].mean()
    best, simplest = str(means.fillna(-np.inf).round(9).idxmax()), means.index[0]

    def beats(model: str, rival: str) -> bool:
        return lead(table, metric, model, rival).is_clear

    # A steady model may clearly beat the baseline where the best one, being erratic, does not.
    has_signal = any(beats(model, simplest) for model in means.index)
    candidates = means.index[1:] if has_signal else means.index
    return Recommendation(metric, means, best, next((m for m in candidates if not beats(best, m)), best))


class Drift(NamedTuple):
    """One kind of model, scored on `random` rows, and on rows `later` by `date` than all it was fitted on."""

    date: str
    random: Scores
    later: Scores

    @property
    def is_clear(self) -> bool:
        """Whether the later rows score worse by more than luck, and by enough to matter."""
        random, later = self.random, self.later
        if random.is_numeric:
            worse, least = later.mae - random.mae, _LEAST_ERROR_RISE * random.mae
            error = np.hypot(_mae_error(random), _mae_error(later))
        else:
            worse, least = random.ranked.auc - later.ranked.auc, _LEAST_AUC_DROP
            error = np.hypot(random.ranked.auc_error, later.ranked.auc_error)
        return bool(worse > least and worse > Z_95 * error)


def _mae_error(scores: Scores) -> float:
    variance = max(scores.rmse**2 - scores.mae**2, 0)
    return float(np.sqrt(ratio(variance, scores.ranked.whole.effective_rows - 1)))


def drift(
    data: Dataset, date: str, share: float, fit: Fit, event: Any, progress: Progress | None = None
) -> Drift:
    """Score one kind of model on a random hold-out and on the latest rows."""
    plain = replace(data, fold_by=None)
    random, later = (
        evaluate(fit(train, part_of_progress(progress, done, 2)), test, event=event)
        for done, (train, test) in enumerate([hold_out(plain, share), hold_out(plain, share, latest=date)])
    )
    return Drift(date, random, later)
