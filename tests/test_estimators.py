"""The estimators keep scikit-learn's contract, and are the library's own models."""

import inspect
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import is_regressor
from sklearn.compose import make_column_transformer
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import infogain as ig
from infogain import estimators
from infogain.models.gradient import validation
from tests.tables import ROOT, messy_frame, sample_frame

FRAME = messy_frame(3, 150)
X, LABELS = FRAME.drop(columns="y"), FRAME["y"]
AMOUNTS = (LABELS == "c1") * 10 + X["smooth"].fillna(0).rename("y")
CALLS = {
    estimators.TreeClassifier: ig.grow_tree,
    estimators.TreeRegressor: ig.grow_tree,
    estimators.AdaBoostClassifier: ig.boost,
    estimators.GradientBoostingClassifier: ig.gradient_boost,
    estimators.GradientBoostingRegressor: ig.gradient_boost,
}
every_kind = pytest.mark.parametrize("kind", CALLS)


@pytest.fixture
def short_trials(monkeypatch):
    """On tiny tables that can be fitted exactly, validation would go on for thousands of rounds."""
    monkeypatch.setattr(validation, "MAX_ROUNDS", 50)


def target_for(estimator):
    return AMOUNTS if is_regressor(estimator) else LABELS


@every_kind
@pytest.mark.slow
@pytest.mark.usefixtures("short_trials")
def test_scikit_learns_own_checks_pass(kind):
    results = check_estimator(
        kind(), on_fail=None, on_skip=None, expected_failed_checks=estimators.expected_failed_checks(kind())
    )
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert sum(r["status"] == "passed" for r in results) > 50


@pytest.mark.slow
@every_kind
@pytest.mark.parametrize("role", [None, "fractions", "whole"])
@pytest.mark.usefixtures("short_trials")
def test_it_is_the_librarys_model_on_text_dates_and_blanks(kind, role):
    assert X.isna().any().any()
    y, counts = target_for(kind()), np.arange(len(X)) % 3
    weights = {None: None, "fractions": counts * 0.7, "whole": counts % 2}[role]
    options = {"target_type": "number" if is_regressor(kind()) else "category"}
    frame = X.assign(y=y)
    if role:
        frame, options["weight"] = frame.assign(w=weights), "w"
    model = CALLS[kind](ig.Dataset.from_frame(frame, "y", **options))
    fitted = kind().fit(X, y, sample_weight=weights)
    assert fitted.predict(X).tolist() == model.predict(X).tolist()
    assert fitted.model_.to_sql("t", scores=True) == model.to_sql("t", scores=True)
    assert fitted.feature_importances_.tolist() == model.importance().reindex(X.columns).fillna(0).tolist()
    assert list(X) == list(FRAME)[:-1]


@every_kind
def test_the_defaults_are_the_librarys(kind):
    own = inspect.signature(CALLS[kind]).parameters
    settings = kind().get_params()
    assert settings.pop("date_parts") is False
    assert settings == {name: own[name].default for name in settings}
    assert set(own) - set(settings) <= {"data", "criterion", "balanced", "progress", "link", "non_negative"}


@every_kind
def test_it_works_inside_scikit_learns_tools(kind):
    keep = make_column_transformer(("drop", ["noise"]), remainder="passthrough").set_output(
        transform="pandas"
    )
    pipeline = make_pipeline(keep, kind())
    scoring, floor = ("r2", -0.6) if is_regressor(pipeline) else ("roc_auc", 0.55)
    assert cross_val_score(pipeline, X, target_for(pipeline), cv=2, scoring=scoring).mean() > floor


def test_a_grid_search_finds_that_a_tree_beats_a_leaf():
    credit = sample_frame("german_credit.csv")
    search = GridSearchCV(
        estimators.TreeClassifier(branches="binary"), {"max_leaves": [1, 6]}, scoring="roc_auc"
    )
    search.fit(credit.drop(columns="class"), credit["class"], sample_weight=np.ones(len(credit)))
    assert search.best_params_ == {"max_leaves": 6}
    assert search.best_estimator_.model_.schema.target == "class"


def test_probabilities_follow_sorted_classes_whatever_the_order_of_a_categorical():
    y = pd.Series(pd.Categorical(["low", "high", "low", "high"], ["low", "high"], ordered=True))
    fitted = estimators.TreeClassifier().fit([[1, "a"], [9, "a"], [2, None], [10, "a"]], y)
    assert fitted.classes_.tolist() == ["high", "low"]
    assert fitted.predict_proba([[100, "b"], [3, "a"]]).tolist() == [[1, 0], [0, 1]]


def test_polars_and_a_target_named_like_a_column():
    rows = pl.from_pandas(X.rename(columns={"noise": "y"}))
    fitted = estimators.TreeClassifier().fit(rows, pl.from_pandas(LABELS))
    assert fitted.predict(rows).tolist() == estimators.TreeClassifier().fit(X, LABELS).predict(X).tolist()


def test_a_dates_parts_count_towards_its_column():
    days = pd.DataFrame({"other": 1, "day": pd.date_range("2024-01-01", periods=70)})
    fitted = estimators.TreeClassifier(date_parts=True).fit(days, days["day"].dt.day_of_week > 4)
    assert fitted.feature_importances_.tolist() == [0, 1]
    assert fitted.predict(pd.DataFrame({"other": [1], "day": [pd.Timestamp("2030-06-01")]})).tolist() == [
        True
    ]


def test_a_fitted_estimator_holds_no_rows():
    rows = pd.DataFrame({"x": np.arange(20_000)})
    assert len(pickle.dumps(estimators.AdaBoostClassifier().fit(rows, rows["x"] > 50))) < 10_000


@pytest.mark.parametrize("seed", [1, 5])
@pytest.mark.slow
def test_rounding_does_not_choose_between_attributes_that_tie(seed):
    random = np.random.RandomState(seed)
    rows, y, counts = random.rand(15, 30), random.randint(0, 3, 15), random.randint(0, 5, 15)
    frame = pd.DataFrame(rows).assign(y=y)
    repeated = ig.Dataset.from_frame(frame.loc[frame.index.repeat(counts)], "y", target_type="number")
    counted = ig.Dataset.from_frame(frame.assign(n=counts)[::-1], "y", target_type="number", count="n")
    one, other = (ig.gradient_boost(data).predict(frame) for data in (counted, repeated))
    assert one == pytest.approx(other, abs=1e-12)


@pytest.mark.slow
@every_kind
@pytest.mark.usefixtures("short_trials")
def test_scaling_the_weights_changes_nothing(kind):
    weights, y = np.random.default_rng(0).integers(0, 6, len(X)), target_for(kind())
    limits = {"cautious": True, "early_stopping": True, "pairs": 1, "min_leaf_rows": 7}
    estimator = kind(**{name: value for name, value in limits.items() if name in kind().get_params()})

    def predicted(factor):
        fitted = estimator.fit(X, y, sample_weight=factor * weights)
        return fitted.predict(X) if is_regressor(fitted) else fitted.predict_proba(X)

    plain = predicted(1)
    for factor in 1e-6, 1.0001, 1e6, 1e-200, 1e200:
        assert predicted(factor) == pytest.approx(plain, rel=1e-6, abs=1e-9)


def test_whole_weights_do_not_put_a_row_on_both_sides_of_the_validation():
    rows = pd.read_csv(ROOT / "tests/cases/whole_weights.csv")
    y, weights = rows.pop("renewed"), rows.pop("survey_weight")
    fitted = estimators.GradientBoostingClassifier().fit(rows[:350], y[:350], sample_weight=weights[:350])
    assert log_loss(y[350:], fitted.predict_proba(rows[350:])) == pytest.approx(0.65, abs=0.01)


@pytest.mark.parametrize("kind", [kind for kind in CALLS if not is_regressor(kind())])
@pytest.mark.parametrize("absent", "abc")
@pytest.mark.usefixtures("short_trials")
def test_a_class_of_zero_weight_stays_among_the_classes(kind, absent):
    y, rows = np.repeat(list("abc"), 30), np.arange(90)[:, None] // 30
    fitted = kind().fit(rows, y, sample_weight=y != absent)
    chances = fitted.predict_proba(rows)
    assert fitted.classes_.tolist() == ["a", "b", "c"]
    assert not chances[:, "abc".index(absent)].any()
    assert (fitted.predict(rows) == fitted.classes_[chances.argmax(axis=1)]).all()
    assert (fitted.predict(rows) == y)[y != absent].all()
