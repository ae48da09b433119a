"""Gradient boosting's peers, and their scores, which are kept in a file since they take minutes."""

import json
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, r2_score, roc_auc_score

import infogain as ig
from benchmarks.public_tables import Parted

KEPT = Path(__file__).with_name("peer_scores.json")

# Gives rows' amounts, or their chances of the later class.
Predict = Callable[[ig.Dataset], np.ndarray]


def judged(fit: Callable[[ig.Dataset], Predict], train: ig.Dataset, test: ig.Dataset) -> list[float]:
    """AUC or R², the share of log loss saved (0 for an amount), and the processor seconds of the fit."""
    start = time.process_time()
    predict = fit(train)
    seconds, said = time.process_time() - start, predict(test)
    if train.schema.is_numeric:
        return [r2_score(test.y, said), 0.0, seconds]
    saved = 1 - log_loss(test.y, said) / log_loss(test.y, np.full(len(test), train.y.mean()))
    return [roc_auc_score(test.y, said), saved, seconds]


def _frame(data: ig.Dataset) -> pd.DataFrame:
    columns = [
        pd.Categorical(c.codes, range(c.size + 1)) if c.kind == "category" else c.cells for c in data.columns
    ]
    return pd.DataFrame(dict(enumerate(columns))).add_prefix("x")


def _predict(model: Any, test: ig.Dataset) -> np.ndarray:
    return model.predict(_frame(test)) if test.schema.is_numeric else model.predict_proba(_frame(test))[:, 1]


def _ebm(train: ig.Dataset) -> Predict:
    from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor

    kind = ExplainableBoostingRegressor if train.schema.is_numeric else ExplainableBoostingClassifier
    return partial(_predict, kind(n_jobs=1).fit(_frame(train), train.y))


def _catboost(train: ig.Dataset) -> Predict:
    from catboost import CatBoostClassifier, CatBoostRegressor

    kind, frame = CatBoostRegressor if train.schema.is_numeric else CatBoostClassifier, _frame(train)
    model = kind(thread_count=1, verbose=False, allow_writing_files=False)
    return partial(_predict, model.fit(frame, train.y, cat_features=list(frame.select_dtypes("category"))))


def _lightgbm(train: ig.Dataset) -> Predict:
    import lightgbm

    kind = lightgbm.LGBMRegressor if train.schema.is_numeric else lightgbm.LGBMClassifier
    (fitted, held), stop = ig.hold_out(train, 0.2), lightgbm.early_stopping(50, verbose=False)
    model = kind(n_estimators=2000, learning_rate=0.05, n_jobs=1, verbose=-1)
    model.fit(_frame(fitted), fitted.y, eval_X=_frame(held), eval_y=held.y, callbacks=[stop])
    return partial(_predict, model)


# By title: the package, and its fit. Each is imported only when it has to be run.
PEERS = {
    "EBM, defaults": ("interpret-core", _ebm),
    "CatBoost, defaults": ("catboost", _catboost),
    "LightGBM, early-stopped": ("lightgbm", _lightgbm),
}


def peer_scores(title: str, table: Parted) -> list[float]:
    """A peer's `judged` scores on a table. It is run only if the file has none for these very rows."""
    kept, (package, fit) = json.loads(KEPT.read_text()) if KEPT.exists() else {}, PEERS[title]
    key, rows = f"{title} on {table.title}", table.train.fingerprint[:8] + table.test.fingerprint[:8]
    if kept.get(key, {}).get("rows") != rows:
        scores = [round(score, 4) for score in judged(fit, table.train, table.test)]
        kept[key] = {"rows": rows, "version": version(package), "scores": scores}
        lines = (f" {json.dumps(name)}: {json.dumps(entry)}" for name, entry in kept.items())
        KEPT.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return kept[key]["scores"]
