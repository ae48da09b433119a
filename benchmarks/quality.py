"""Gradient boosting beside InterpretML's EBM and LightGBM on the same folds, and on awkward shapes.

`python -m benchmarks.quality FOLDER --bags 14` adds a folder's tables, and gives EBM its default bags.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor
from sklearn.metrics import log_loss, r2_score, roc_auc_score

import infogain as ig
from benchmarks.engines import adult, continuous, many_levels
from benchmarks.measure import header, measure, row
from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS, Target
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.data.folds import folds
from infogain.models.model import Cells

FOLDS, FEWEST_ROWS, MOST_ROWS = 3, 200, 10_000
SAMPLES = [
    *[("credit", "class"), ("bank", "y"), ("adult", "income"), ("penguins", "sex")],
    *[("diamonds", "price"), ("credit", "credit_amount"), ("penguins", "body_mass_g")],
]

# Fits on the rows, and returns what gives other rows' amounts or their chances of the later class.
Fit = Callable[[ig.Dataset], Callable[[ig.Dataset], np.ndarray]]


def _tables(folder: Path | None) -> dict[str, ig.Dataset]:
    """Each is set up as an upload would be. Those with a number or two classes are kept."""
    given: list[tuple[Source, str | None]] = [(sample_source(name), target) for name, target in SAMPLES]
    given += [(Source(p.name, p.read_bytes()), None) for p in sorted(folder.glob("*.csv*") if folder else [])]
    tables = {}
    for source, target in given:
        data = Study(source, FOR_UPLOADS.changed("target", Target(target, taken_as="auto")), Cache()).data
        if len(data.classes) <= 2 and len(data) >= FEWEST_ROWS:
            some = ig.hold_out(data, MOST_ROWS / len(data))[1] if len(data) > MOST_ROWS else data
            tables[f"{Path(source.file).name}: {data.target}"] = some
    return tables


def _frame(data: ig.Dataset) -> pd.DataFrame:
    columns = [
        pd.Categorical(c.codes, range(c.size + 1)) if c.kind == "category" else c.cells for c in data.columns
    ]
    return pd.DataFrame(dict(enumerate(columns))).add_prefix("x")


def _ours(train: ig.Dataset, **settings: int) -> Callable[[ig.Dataset], np.ndarray]:
    model = ig.gradient_boost(train, **settings)
    return lambda test: model.estimates(Cells.of(test))[:, -1]


def _peer_says(model: lightgbm.LGBMModel, test: ig.Dataset) -> np.ndarray:
    return model.predict(_frame(test)) if test.schema.is_numeric else model.predict_proba(_frame(test))[:, 1]


def _ebm(train: ig.Dataset, bags: int) -> Callable[[ig.Dataset], np.ndarray]:
    kind = ExplainableBoostingRegressor if train.schema.is_numeric else ExplainableBoostingClassifier
    return partial(_peer_says, kind(outer_bags=bags, n_jobs=1).fit(_frame(train), train.y))


def _lightgbm(train: ig.Dataset) -> Callable[[ig.Dataset], np.ndarray]:
    kind = lightgbm.LGBMRegressor if train.schema.is_numeric else lightgbm.LGBMClassifier
    (fitted, held), stop = ig.hold_out(train, 0.2), lightgbm.early_stopping(50, verbose=False)
    model = kind(n_estimators=2000, learning_rate=0.05, n_jobs=1, verbose=-1)
    model.fit(_frame(fitted), fitted.y, eval_X=_frame(held), eval_y=held.y, callbacks=[stop])
    return partial(_peer_says, model)


def _judged(fit: Fit, train: ig.Dataset, test: ig.Dataset) -> list[float]:
    """AUC or R², the share of log loss saved, and the CPU seconds of the fit."""
    start = time.process_time()
    says = fit(train)
    seconds, said = time.process_time() - start, says(test)
    if train.schema.is_numeric:
        return [r2_score(test.y, said), np.nan, seconds]
    saved = 1 - log_loss(test.y, said) / log_loss(test.y, np.full(len(test), train.y.mean()))
    return [roc_auc_score(test.y, said), saved, seconds]


def _cells(scores: np.ndarray) -> list[str]:
    return [f"{s:.3f}{'' if np.isnan(saved) else f', {saved:.0%}'}, {t:.2f} s" for s, saved, t in scores]


def quality(folder: Path | None = None, bags: int = 1) -> None:
    fits: dict[str, Fit] = {
        "Gradient boosting": _ours,
        "It, without pairs": partial(_ours, pairs=0),
        f"EBM with pairs, outer_bags={bags}": partial(_ebm, bags=bags),
        "LightGBM, early-stopped": _lightgbm,
    }
    header("AUC and log loss saved, or R²; and CPU time", *fits)
    found: dict[str, list[np.ndarray]] = {"Mean for events": [], "Mean for amounts": []}
    for title, data in _tables(folder).items():
        parts = list(islice(folds(data), FOLDS))
        scores = np.mean([[_judged(fit, *part) for fit in fits.values()] for part in parts], axis=0)
        found["Mean for amounts" if data.schema.is_numeric else "Mean for events"].append(scores)
        row(title, *_cells(scores))
    for title, all_scores in found.items():
        row(title, *_cells(np.mean(all_scores, axis=0)))


def _prepared(table: Callable[[], pd.DataFrame]) -> ig.Dataset:
    """A first small fit pays for the imports."""
    data = ig.Dataset.from_frame(table(), "y")
    ig.gradient_boost(ig.hold_out(data, 100 / len(data))[1], rounds=1)
    return data


def _rounds(data: ig.Dataset) -> int:
    return len(ig.gradient_boost(data).require_history().rounds)


def gradient() -> None:
    shapes = {
        "Adult: 32,561 × 14, mixed types": adult,
        "50,000 × 20": partial(continuous, 50_000),
        "500,000 × 20": partial(continuous, 500_000),
        "7 classes: 20,000 × 20": partial(continuous, 20_000, classes=7),
        "1,000 columns × 10,000 rows": partial(continuous, 10_000, 1000),
        "200,000 × 20, and a column of 10,000 levels": many_levels,
    }
    header("Gradient boosting", "Time", "Memory added", "Rounds")
    for title, table in shapes.items():
        found = measure(partial(_prepared, table), _rounds, 1)
        row(title, f"{found.seconds:.1f} s", f"{found.added_mb:.0f} MB", f"{found.result:,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--bags", type=int, default=1)
    quality(**vars(parser.parse_args()))
