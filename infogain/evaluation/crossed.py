"""Judge a way of fitting a model on every row, by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from infogain.data.dataset import Dataset, require_dataset
from infogain.data.folds import FOLDS, SEED, folds, require_seed
from infogain.errors import InputError, require_whole
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.scores import AmountSums, ClassSums, Scores, evaluate
from infogain.evaluation.sums import ratio
from infogain.models.model import Model
from infogain.progress import Progress, part_of_progress

Fit = Callable[[Dataset, Progress | None], Model]

# The folds share training rows, and the model that is used is none of theirs. So its results on new rows
# vary more than the pooled rows suggest. `python -m benchmarks coverage` checks this factor on the variance.
LUCK_OF_THE_FIT = 2.0


def cross_evaluate(
    fit: Callable[[Dataset], Model], data: Dataset, *, event: Any = None, seed: int = SEED, shuffles: int = 1
) -> Scores:
    """Score every row by a model that was fitted on the other rows, in five folds.

    On a small table this is far steadier than `evaluate` on one hold-out. Its intervals allow for the luck
    of the fit as well as that of the rows.

    Parameters
    ----------
    fit : callable
        Takes the training rows as a Dataset, and gives a model.
    data : Dataset
        The rows. Folds keep its units or groups whole. By time, only the later half is scored.
    event : optional
        The class of interest, as in `evaluate`.
    seed : int, default 0
        The same seed gives the same folds.
    shuffles : int, default 1
        How many times to draw the folds. The results are averaged.

    Returns
    -------
    Scores
        What `evaluate` gives. With over two classes, each one's AUC is its mean over the folds.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
    >>> result = ig.cross_evaluate(lambda train: ig.grow_tree(train, max_depth=1), data, event="bad")
    >>> result.n_rows, round(result.auc, 1)
    (1000, 0.7)
    """
    require_dataset(data)
    require_seed(seed)
    require_whole("shuffles", shuffles, 1)
    if not callable(fit):
        raise InputError(f"fit must be a function from training rows to a model, not {type(fit).__name__}.")
    if event is None and len(data.classes) == 2:  # Or each fold might take another class for the rarer.
        event = data.classes[data.schema.event_index(None, data.totals)]
    seeds = ((seed + shuffle) % 2**32 for shuffle in range(shuffles))
    return pooled([fold_scores(data, lambda train, _: fit(train), event, seed=own) for own in seeds], data)


def fold_scores(
    data: Dataset, fit: Fit, event: Any, progress: Progress | None = None, seed: int = SEED
) -> tuple[Scores, ...]:
    """The scores on each fold. Folds follow the time or the groups by which `data` was held out."""
    index = data.schema.event_index(event, data.totals)
    named = data.classes[index] if data.classes else None
    each = (
        evaluate(fit(train, part_of_progress(progress, done, FOLDS)), test, event=named)
        for done, (train, test) in enumerate(folds(data, seed=seed))
    )
    return tuple(replace(scores, is_event_named=event is not None) for scores in each)


def pooled(shuffles: Sequence[Sequence[Scores]], data: Dataset) -> Scores:
    """One result from the scores on every fold of some `shuffles` of `data`."""
    parts, share = [scores for each_fold in shuffles for scores in each_fold], 1 / len(shuffles)
    ranked = RankedRows.pooled([scores.ranked for scores in parts])
    ranked = replace(ranked, sums=ranked.sums.scaled(share))
    sums = (_amount_sums if data.schema.is_numeric else _class_sums)(parts, share, ranked, data)
    ranked = replace(ranked, sums=ranked.sums.inflated(LUCK_OF_THE_FIT))
    left_out = data.rows_without_target
    return replace(parts[0], ranked=ranked, sums=sums, rows_without_target=left_out, shuffles=len(shuffles))


def _class_sums(parts: list[Scores], share: float, ranked: RankedRows, data: Dataset) -> ClassSums:
    each = [scores.of_classes for scores in parts]
    aucs = np.array([sums.aucs for sums in each])
    means = ratio(np.nansum(aucs, axis=0), np.isfinite(aucs).sum(axis=0))
    confusion = np.sum([sums.confusion for sums in each], axis=0)
    return ClassSums(
        each[0].classes,
        confusion if share == 1 else confusion * share,
        np.full(2, ranked.auc) if len(means) == 2 else means,
        share * sum(sums.loss for sums in each),
        share * sum(sums.baseline_loss for sums in each),
        int(data.totals.argmax()),
    )


def _amount_sums(parts: list[Scores], share: float, ranked: RankedRows, data: Dataset) -> AmountSums:
    errors = share * np.sum([scores.of_amounts[:4] for scores in parts], axis=0)
    mean = float(ranked.whole.mean)
    spread = sum(s.of_amounts.spread + s.weight * (float(s.ranked.whole.mean) - mean) ** 2 for s in parts)
    negative = round(share * sum(scores.of_amounts.negative for scores in parts))
    return AmountSums._make([*errors.tolist(), share * spread, mean, negative])
