"""Score models, choose a tree's size, and compare models on common folds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset
from infogain.data.folds import FOLDS, folds
from infogain.models.boosting.adaboost import BoostSettings, boost_with
from infogain.models.model import Cells, Model
from infogain.models.trees.growth import grow_with
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree
from infogain.progress import Progress
from infogain.splits import ALL

RARE_SHARE = 0.2
SMALL_TREE = TreeSettings(branches="binary", max_leaves=12)
METRICS = ("accuracy", "balanced accuracy", "AUC")


@dataclass(frozen=True, eq=False)
class Scores:
    """`confusion` has a row per true class. `baseline` is the accuracy of the training rows' majority class.

    Recall, precision and AUC are NaN where no row defines them.
    """

    confusion: np.ndarray
    baseline: float
    model: Model
    data: Dataset

    @property
    def auc(self) -> float:
        """With several classes, the mean of each one's against the rest."""
        from sklearn.metrics import roc_auc_score  # Slow to import.

        present = np.flatnonzero(self.data.class_counts)
        if len(present) < 2:
            return np.nan
        shares = self.model.estimates(Cells.of(self.data)).round(12)
        judged = present[1:] if len(present) == 2 else present
        return float(np.mean([roc_auc_score(self.data.y == k, shares[:, k]) for k in judged]))

    @property
    def n_rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def recall(self) -> np.ndarray:
        return self._hits_over(self.confusion.sum(axis=1))

    @property
    def precision(self) -> np.ndarray:
        return self._hits_over(self.confusion.sum(axis=0))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.nanmean(self.recall))

    @property
    def rare_class(self) -> int | None:
        """The smallest class, where it is so small that accuracy can ignore it."""
        rows = self.confusion.sum(axis=1)
        present = np.flatnonzero(rows)
        smallest = int(present[rows[present].argmin()])
        return smallest if rows[smallest] < 2 * RARE_SHARE * rows.sum() / len(present) else None

    def _hits_over(self, totals: np.ndarray) -> np.ndarray:
        return np.divide(
            self.confusion.diagonal(), totals, out=np.full(len(totals), np.nan), where=totals > 0
        )


def evaluate(model: Model, data: Dataset) -> Scores:
    """Score a model on its own Dataset, or on another part of the one that it was taken from."""
    confusion = data.tally(model.class_indices(Cells.of(data)), len(data.classes), ALL).T
    return Scores(confusion, data.class_counts[model.totals.argmax()] / len(data), model, data)


def staged_accuracy(model: Model, data: Dataset, balanced: bool = False) -> np.ndarray:
    """Accuracy after 0, 1, 2 … steps or rounds."""
    weights = data.start_weights(balanced) if balanced else None
    stages = (classes == data.y for classes in model.staged_classes(Cells.of(data)))
    return np.array(
        [np.count_nonzero(hits) / len(data) if weights is None else weights @ hits for hits in stages]
    )


def _part(progress: Progress | None, done: int) -> Progress | None:
    return progress and (lambda share: progress((done + share) / FOLDS))


def best_size(tree: Tree, progress: Progress | None = None) -> int:
    """The fewest steps that do best in cross-validation inside the tree's training rows."""
    settings = tree.settings
    total = np.zeros(len(tree.steps) + 1)
    for done, (train, test) in enumerate(folds(tree.data)):
        curve = staged_accuracy(grow_with(train, settings, _part(progress, done)), test, settings.balanced)
        total += len(test) * curve[np.minimum(np.arange(len(total)), len(curve) - 1)]
    return int(total.round(7).argmax())


def compare(data: Dataset, boosting: BoostSettings, progress: Progress | None = None) -> pd.DataFrame:
    """Each model's metrics on each fold, with the columns model, fold and METRICS."""
    balanced = boosting.balanced
    stump = TreeSettings(boosting.criterion, boosting.branches, max_depth=1, balanced=balanced)
    small = TreeSettings(branches=SMALL_TREE.branches, max_leaves=SMALL_TREE.max_leaves, balanced=balanced)
    fitters: dict[str, Callable[[Dataset, Progress | None], Model]] = {
        "Majority baseline": lambda train, _: grow_with(train, TreeSettings(max_depth=0)),
        "One stump": lambda train, _: grow_with(train, stump),
        "Small tree": lambda train, _: grow_with(train, small),
        "Boosting": lambda train, report: boost_with(train, boosting, report),
    }
    rows = []
    for fold, (train, test) in enumerate(folds(data)):
        for name, fit in fitters.items():
            scores = evaluate(fit(train, _part(progress, fold)), test)
            rows.append((name, fold + 1, scores.accuracy, scores.balanced_accuracy, scores.auc))
    return pd.DataFrame(rows, columns=["model", "fold", *METRICS])


def clear_difference(comparison: pd.DataFrame, metric: str, model: str, rival: str) -> int:
    """+1 where `model` clearly beats `rival` fold by fold, −1 where it clearly loses, and otherwise 0.

    Folds share training rows, so the variance of the mean takes Nadeau and Bengio's correction.
    """
    from scipy.special import stdtrit

    by_fold = comparison.pivot(index="fold", columns="model", values=metric)
    gaps = (by_fold[model] - by_fold[rival]).dropna().to_numpy()
    if len(gaps) < 2:
        return 0
    error = gaps.std(ddof=1) * np.sqrt(1 / len(gaps) + 1 / (len(gaps) - 1))
    margin = max(stdtrit(len(gaps) - 1, 0.95) * error, 0.005)
    return int(np.sign(gaps.mean())) if abs(gaps.mean()) > margin else 0
