"""The models as scikit-learn estimators, which take frames with text, dates and blanks as they are."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_regressor
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from infogain.data.dataset import Dataset
from infogain.data.frames import as_pandas
from infogain.data.schema import with_text_names
from infogain.errors import InputError
from infogain.information.measures import Criterion
from infogain.models.boosting.adaboost import boost
from infogain.models.gradient.fitting import GradientSettings, gradient_boost
from infogain.models.model import Model
from infogain.models.trees.growth import grow_tree
from infogain.models.trees.settings import Branches
from infogain.wording import unused_name

__all__ = [
    "AdaBoostClassifier",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "TreeClassifier",
    "TreeRegressor",
]


class _Estimator(BaseEstimator, ABC):
    """Once fitted, `model_` is the infogain model, which holds no rows: it plots, saves and writes SQL."""

    date_parts: bool

    @abstractmethod
    def _fitted(self, data: Dataset, **settings: Any) -> Model: ...

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        rows = as_pandas(X)
        if not isinstance(rows, pd.DataFrame):
            # NumPy would turn the numbers of a list into text, where the list has any.
            rows = np.array(rows, dtype=object) if isinstance(rows, list | tuple) else rows
            rows = check_array(rows, dtype=None, ensure_all_finite=False, estimator=self, input_name="X")
            if rows.dtype == object and not all(isinstance(cell, Hashable) for cell in rows.flat):
                raise TypeError("Each cell of the argument must be a string, a number or a date.")
        validate_data(self, rows, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(rows.shape[1])])
        return with_text_names(pd.DataFrame(rows).set_axis(names, axis=1))

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Weights that are all whole count repeated rows. Others say how much each row matters."""
        frame, settings = self._frame(X, reset=True), self.get_params()
        features, target = list(frame.columns), unused_name(str(getattr(y, "name", "") or "y"), frame.columns)
        frame[target] = self._target(y, frame)
        roles: dict[str, Any] = {"date_parts": settings.pop("date_parts")}
        if sample_weight is not None:
            weights, name = _weights(sample_weight, len(frame)), unused_name("sample_weight", frame.columns)
            frame[name], roles["weight" if (weights % 1).any() else "count"] = weights, name
        roles["target_type"] = "number" if is_regressor(self) else "category"
        data = Dataset.from_frame(frame, target, features, **roles)
        self.model_ = self._fitted(data, **settings).without_history()
        if not is_regressor(self):
            self.classes_ = np.unique(frame[target].to_numpy()[data.positions])
        return self

    def _target(self, y: Any, frame: pd.DataFrame) -> np.ndarray:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        values = column_or_1d(np.asarray(as_pandas(y)), warn=True)
        check_consistent_length(frame, values)
        if pd.isna(values).any():
            raise InputError("Input y contains NaN. Leave out the rows that have no target.")
        if values.dtype == object:  # Booleans and integers are left so by a blank that was dropped.
            values = np.asarray(pd.Series(values).infer_objects())
        if is_regressor(self) or values.dtype.kind == "f":
            values = check_array(values, ensure_2d=False, dtype=float, input_name="y")
        if not is_regressor(self):
            check_classification_targets(values)
        return values

    def _rows(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self, "model_")
        return self._frame(X, reset=False)

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the model's work. A date has that of its parts."""
        check_is_fitted(self, "model_")
        schema, shares = self.model_.schema, np.zeros(self.n_features_in_)
        for name, share in self.model_.importance().items():
            shares[schema.columns.index(schema.fields[schema.index_of(name)].source)] += share
        return shares


def _weights(given: Any, rows: int) -> np.ndarray:
    weights = np.full(rows, given) if np.isscalar(given) else as_pandas(given)
    weights = check_array(weights, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight must have the shape ({rows},), not {weights.shape}.")
    if not weights.any():
        raise InputError("sample_weight is zero in every row.")
    return weights


class _Classifier(ClassifierMixin, _Estimator):
    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.classes_[self.model_.class_indices(self.model_.cells_of(rows))]

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`."""
        rows = self._rows(X)
        return self.model_.estimates(self.model_.cells_of(rows))


class _Regressor(RegressorMixin, _Estimator):
    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.predict(rows)


class TreeClassifier(_Classifier):
    """`infogain.grow_tree` on classes, with its arguments and defaults."""

    def __init__(
        self,
        *,
        criterion: Criterion = "entropy",
        branches: Branches = "multiway",
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_leaf_rows: int = 1,
        min_gain: float = 0.0,
        balanced: bool = False,
        cautious: bool = False,
        date_parts: bool = False,
    ) -> None:
        self.criterion, self.branches = criterion, branches
        self.max_depth, self.max_leaves = max_depth, max_leaves
        self.min_leaf_rows, self.min_gain = min_leaf_rows, min_gain
        self.balanced, self.cautious, self.date_parts = balanced, cautious, date_parts

    def _fitted(self, data: Dataset, **settings: Any) -> Model:
        return grow_tree(data, **settings)


class TreeRegressor(_Regressor):
    """`infogain.grow_tree` on a number, with its arguments and defaults."""

    def __init__(
        self,
        *,
        branches: Branches = "multiway",
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_leaf_rows: int = 1,
        min_gain: float = 0.0,
        cautious: bool = False,
        date_parts: bool = False,
    ) -> None:
        self.branches, self.max_depth, self.max_leaves = branches, max_depth, max_leaves
        self.min_leaf_rows, self.min_gain = min_leaf_rows, min_gain
        self.cautious, self.date_parts = cautious, date_parts

    def _fitted(self, data: Dataset, **settings: Any) -> Model:
        return grow_tree(data, **settings)


class AdaBoostClassifier(_Classifier):
    """`infogain.boost`, with its arguments and defaults."""

    def __init__(
        self,
        *,
        rounds: int = 50,
        depth: int = 1,
        criterion: Criterion = "entropy",
        branches: Branches = "multiway",
        learning_rate: float = 1.0,
        balanced: bool = False,
        early_stopping: bool = False,
        date_parts: bool = False,
    ) -> None:
        self.rounds, self.depth, self.criterion, self.branches = rounds, depth, criterion, branches
        self.learning_rate, self.balanced = learning_rate, balanced
        self.early_stopping, self.date_parts = early_stopping, date_parts

    def _fitted(self, data: Dataset, **settings: Any) -> Model:
        return boost(data, **settings)


class _GradientBoosting(_Estimator):
    def __init__(
        self,
        *,
        pairs: int = GradientSettings.pairs,
        learning_rate: float = GradientSettings.learning_rate,
        rounds: int | None = None,
        date_parts: bool = False,
    ) -> None:
        self.pairs, self.learning_rate = pairs, learning_rate
        self.rounds, self.date_parts = rounds, date_parts

    def _fitted(self, data: Dataset, **settings: Any) -> Model:
        return gradient_boost(data, **settings)


class GradientBoostingClassifier(_Classifier, _GradientBoosting):
    """`infogain.gradient_boost` on classes, with its arguments and defaults."""


class GradientBoostingRegressor(_Regressor, _GradientBoosting):
    """`infogain.gradient_boost` on a number, with its arguments and defaults."""
