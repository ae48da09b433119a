"""The points card beside optbinning's Scorecard of the same size, on the same folds.

`python -m benchmarks.scorecard FOLDER` adds a folder's tables, each with its target last.
"""

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

import infogain as ig
from benchmarks.measure import header, row
from benchmarks.public_tables import r_table
from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS, Target
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.data.folds import folds

MOST_ROWS = 10_000
SAMPLES = [
    ("credit", "class"),
    ("bank", "y"),
    ("adult", "income"),
    ("penguins", "sex"),
    ("diamonds", "price"),
]
# From Vincent Arel-Bundock's Rdatasets: by R package, each table and its target.
RDATASETS = {
    "AER": {"HMDA": "deny", "HealthInsurance": "insurance", "SwissLabor": "participation"},
    "carData": {"Arrests": "released", "Mroz": "lfp", "TitanicSurvival": "survived"},
    "ISLR": {"Caravan": "Purchase", "Default": "default"},
    "MASS": {"Pima.te": "type"},
    "modeldata": {
        "attrition": "Attrition",
        "credit_data": "Status",
        "lending_club": "Class",
        "mlc_churn": "churn",
        "stackoverflow": "Remote",
        "wa_churn": "churn",
    },
}

# Fits on the first rows, and gives the second rows' chances of the later class.
Fit = Callable[[ig.Dataset, ig.Dataset], np.ndarray]


def _tables(folder: Path | None) -> dict[str, ig.Dataset]:
    """Each is set up as an upload would be. An amount is cut at its median."""
    given: list[tuple[Source, str | None]] = [(sample_source(name), target) for name, target in SAMPLES]
    cancer = load_breast_cancer(as_frame=True).frame.to_csv(index=False).encode()
    given.append((Source("breast_cancer.csv", cancer), "target"))
    for package, targets in RDATASETS.items():
        for name, outcome in targets.items():
            text = r_table(package, name).to_csv(index=False)
            given.append((Source(f"{name}.csv", text.encode()), outcome))
    given += [(Source(p.name, p.read_bytes()), None) for p in sorted(folder.glob("*.csv*") if folder else [])]
    tables = {}
    for source, target in given:
        data = Study(source, FOR_UPLOADS.changed("target", Target(target)), Cache()).data
        if len(data.classes) == 2 and len(data) >= 200:
            some = ig.hold_out(data, MOST_ROWS / len(data))[1] if len(data) > MOST_ROWS else data
            tables[f"{Path(source.file).name}: {data.target}"] = some
    return tables


def _ours(train: ig.Dataset, test: ig.Dataset) -> np.ndarray:
    return ig.scorecard(train).predict_proba(test.frame()).iloc[:, 1].to_numpy()


def _frame(data: ig.Dataset) -> pd.DataFrame:
    columns = {
        c.name: c.codes.astype(str).astype(object) if c.kind == "category" else c.cells for c in data.columns
    }
    return pd.DataFrame(columns)


def _optbinning(train: ig.Dataset, test: ig.Dataset) -> np.ndarray:
    """The ten columns of highest information value, in up to six bins and one more for blanks, unrounded."""
    from optbinning import BinningProcess, Scorecard  # Only the extra `benchmark` installs it.

    binning = BinningProcess(
        list(train.attributes),
        categorical_variables=[column.name for column in train.columns if column.kind == "category"],
        max_n_bins=6,
        selection_criteria={"iv": {"strategy": "highest", "top": 10}},
    )
    card = Scorecard(binning, LogisticRegression(max_iter=1000))
    with warnings.catch_warnings(action="ignore"):
        card.fit(_frame(train), train.y.astype(int), metric_missing="empirical")
        return card.predict_proba(_frame(test))[:, 1]


def _judged(fit: Fit, train: ig.Dataset, test: ig.Dataset) -> list[float]:
    start, said = time.process_time(), fit(train, test)
    return [roc_auc_score(test.y, said), log_loss(test.y, said), time.process_time() - start]


def scorecard(folder: Path | None = None) -> None:
    fits: dict[str, Fit] = {"Points card": _ours, "optbinning": _optbinning}
    header("AUC, log loss and CPU time of a fit", *fits)
    found = {}
    for title, data in _tables(folder).items():
        found[title] = np.mean(
            [[_judged(fit, *part) for fit in fits.values()] for part in folds(data)], axis=0
        )
        row(title, *(f"{auc:.3f}, {loss:.3f}, {seconds:.2f} s" for auc, loss, seconds in found[title]))
    means = np.mean(list(found.values()), axis=0)
    row("Mean", *(f"{auc:.3f}, {loss:.3f}, {seconds:.2f} s" for auc, loss, seconds in means))


if __name__ == "__main__":
    scorecard(*map(Path, sys.argv[1:]))
