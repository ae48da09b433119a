"""Models' scores as tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from infogain.analysis.results import ComparisonResult
from infogain.evaluation.comparison import fold_table
from infogain.evaluation.scores import Scores
from infogain.explain.rounding import UNKNOWN
from infogain.explain.verdict import capital
from infogain.models.kinds import MODEL_KINDS
from infogain.wording import amount_text


def scores_table(models: Mapping[str, Scores]) -> pd.DataFrame:
    """A row for each model, and one for always saying the training rows' largest class, or their mean."""
    first = next(iter(models.values()))
    if first.is_numeric:
        sums = first.of_amounts
        errors = [(name, scores.mae, scores.r2) for name, scores in models.items()]
        r2 = 1 - sums.baseline_squared / sums.spread if sums.spread else np.nan
        errors.append(("Always the mean", first.baseline_mae, r2))
        return pd.DataFrame(errors, columns=["Model", "Mean error", "R²"])
    rows = [(name, s.accuracy, s.balanced_accuracy, s.mean_auc, s.log_loss) for name, s in models.items()]
    classes = np.count_nonzero(first.confusion.sum(axis=1))
    balanced, auc = 1 / classes if first.baseline else 0.0, 0.5 if classes > 1 else np.nan
    rows.append(("Majority baseline", first.baseline, balanced, auc, first.baseline_log_loss))
    return pd.DataFrame(rows, columns=["Model", "Accuracy", "Balanced accuracy", "AUC", "Log loss"])


def comparison_table(result: ComparisonResult) -> pd.DataFrame:
    """Each model's figures as the other pages give them, or else their mean and spread over the folds."""
    comparison = fold_table({kind: [one] for kind, one in result.estimates.items()} or result.folds)
    by_model = comparison.drop(columns="fold").groupby("model", sort=False)
    means, spreads = by_model.mean(), by_model.std()

    def cell(metric: str, mean: float, spread: float) -> str:
        parts = [part for part in (mean, spread) if not np.isnan(part)]
        texts = (amount_text(part, mean) if metric == "mean error" else f"{part:z.3f}" for part in parts)
        return " ± ".join(texts) or UNKNOWN

    cells = {
        capital(metric): [cell(metric, *pair) for pair in zip(means[metric], spreads[metric], strict=True)]
        for metric in means
    }
    return pd.DataFrame({"Model": [MODEL_KINDS[kind].title for kind in means.index], **cells})
