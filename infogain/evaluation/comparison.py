"""Compare models on common folds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.folds import folds, hold_out
from infogain.evaluation.scores import Scores

CLASS_METRICS = ("accuracy", "balanced accuracy", "AUC", "log loss")
AMOUNT_METRICS = ("R²", "mean error")
MOST_TRIED = 200_000
_STEADY_ROWS, _STEADY_EVENTS = 100_000, 2_500  # In all, and in the rarest class.
_LEAST_DIFFERENCE = 0.005
# With fewer events than this, no model is said to beat another.
FEWEST_EVENTS = 20


def trial_sample(data: Dataset) -> Dataset:
    """The rows for trials that fit many models: all, or of a very long table a stratified sample."""
    in_memory = data.to_memory(keep_rare=True)
    if in_memory is not data or len(data) <= 1.25 * MOST_TRIED:
        return in_memory
    _, sample = hold_out(replace(data, fold_by=None), MOST_TRIED / len(data))
    return replace(sample, fold_by=data.fold_by)


def needs_one_fit(data: Dataset) -> bool:
    """Whether the rows are so many that one fit is as good as any other, and a fifth of them judge it well.

    Folds by time or by group each show something of their own, however many rows they have.
    """
    if data.fold_by or min(len(data), data.n_units, data.effective_rows()) < _STEADY_ROWS:
        return False
    return bool(data.class_counts.min(initial=_STEADY_EVENTS) >= _STEADY_EVENTS)


def one_fold(data: Dataset) -> tuple[Dataset, list[Dataset]]:
    """The first fold's training rows, and its test rows in five parts, which then stand for the folds."""
    train, test = next(folds(data))
    return train, [part for _, part in folds(test)]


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


def lead(table: pd.DataFrame, metric: str, model: str, rival: str, least: float = _LEAST_DIFFERENCE) -> Gap:
    """How far `model` is ahead of `rival` on each fold, and the margin that makes the lead clear.

    `table` is a `fold_table`, in which every model has the same folds in the same order. Folds share training
    rows, so the variance of the mean takes Nadeau and Bengio's correction. The margin is never under `least`.
    """
    from scipy.special import stdtrit  # Slow to import.

    models, values = table["model"].to_numpy(), table[metric].to_numpy(float)
    gaps = values[models == model] - values[models == rival]
    gaps = gaps[~np.isnan(gaps)]
    if len(gaps) < 2:
        return Gap(gaps, np.inf)
    error = gaps.std(ddof=1) * np.sqrt(1 / len(gaps) + 1 / (len(gaps) - 1))
    return Gap(gaps, max(float(stdtrit(len(gaps) - 1, 0.95) * error), least))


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
