"""How well 12 leaves hold on new rows, beside scikit-learn's 12 leaves on the same rows."""

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, r2_score, roc_auc_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import infogain as ig
from benchmarks.measure import header, row
from scripts.browsing import ROOT

SEEDS = 5
LEAVES = 12


def _read(file: str) -> pd.DataFrame:
    return ig.read_table(ROOT / "data" / file).frame


def _tables() -> dict[str, ig.Dataset]:
    credit, penguins, from_frame = _read("german_credit.csv"), _read("penguins.csv"), ig.Dataset.from_frame
    postcodes = np.random.default_rng(0).integers(0, 200, len(credit)).astype(str)
    return {
        "German credit": from_frame(credit, "class"),
        "The same, with a 200-level noise column": from_frame(credit.assign(postcode=postcodes), "class"),
        "Bank": from_frame(_read("bank.csv").drop(columns="duration"), "y"),
        "Adult": from_frame(_read("adult.csv.gz"), "income"),
        "Penguins' sex": from_frame(penguins, "sex"),
        "Diamonds' price": from_frame(_read("diamonds.csv.gz"), "price", target_type="number"),
        "Credit amount": from_frame(credit, "credit_amount", target_type="number"),
        "Penguins' mass": from_frame(penguins, "body_mass_g", target_type="number"),
    }


def _ours(train: ig.Dataset, test: ig.Dataset, cautious: bool) -> np.ndarray:
    tree = ig.grow_tree(train, branches="binary", max_leaves=LEAVES, cautious=cautious)
    return tree.estimates(tree.cells_of(test.frame()))[:, -1]


def _peer(train: ig.Dataset, test: ig.Dataset, min_rows: int) -> np.ndarray:
    encoded = pd.get_dummies(train.source[list(train.attributes)]).to_numpy(float)
    limits = {"max_leaf_nodes": LEAVES, "min_samples_leaf": min_rows, "random_state": 0}
    x, new = encoded[train.positions], encoded[test.positions]
    if train.schema.is_numeric:
        return DecisionTreeRegressor(**limits).fit(x, train.y).predict(new)
    return DecisionTreeClassifier(criterion="entropy", **limits).fit(x, train.y).predict_proba(new)[:, 1]


def _scores(train: ig.Dataset, test: ig.Dataset, said: np.ndarray) -> list[float]:
    if train.schema.is_numeric:
        return [r2_score(test.y, said)]
    base = log_loss(test.y, np.full(len(test), train.y.mean()))
    return [roc_auc_score(test.y, said), 1 - log_loss(test.y, np.clip(said, 1e-4, 1 - 1e-4)) / base]


def _cells(scores: np.ndarray) -> list[str]:
    return [f"{model[0]:.3f}, {model[1]:.0%}" if len(model) > 1 else f"{model[0]:.3f}" for model in scores]


def trees() -> None:
    fits = [(_ours, True), (_ours, False), (_peer, 1), (_peer, 20)]
    header("AUC and log loss saved, or R²", "Cautious", "Plain", "scikit-learn", "It, with 20 rows a leaf")
    found: dict[str, list[np.ndarray]] = {"Mean for events": [], "Mean for amounts": []}
    for title, data in _tables().items():
        parts = [ig.hold_out(data, 0.25, seed) for seed in range(SEEDS)]
        scores = np.mean([[_scores(*p, fit(*p, option)) for fit, option in fits] for p in parts], axis=0)
        found["Mean for amounts" if data.schema.is_numeric else "Mean for events"].append(scores)
        row(title, *_cells(scores))
    for title, scores in found.items():
        row(title, *_cells(np.mean(scores, axis=0)))
