"""The models as scikit-learn estimators, which take frames with text, dates and blanks as they are."""

from collections.abc import Callable, Hashable
from inspect import Parameter, Signature
from typing import Any, ClassVar, Self, TypeVar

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
from infogain.models.boosting.settings import BoostSettings
from infogain.models.gradient.settings import GradientSettings
from infogain.models.kinds import MODEL_KINDS
from infogain.models.scorecard.settings import CardSettings
from infogain.models.trees.settings import TreeSettings
from infogain.options import Option, bound_arguments, documented, options_of
from infogain.wording import unused_name

__all__ = [
    "AdaBoostClassifier",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "ScorecardClassifier",
    "TreeClassifier",
    "TreeRegressor",
]


Estimator = TypeVar("Estimator")

_DATE_PARTS = Option(
    "Whether each date column is used by its parts, such as hour, weekday and month.",
    path="date_parts",
    annotation=bool,
    default=False,
)
_ATTRIBUTES = """\
model_ : Model
    The fitted infogain model. It holds no rows, and it plots, saves and writes SQL.
feature_importances_ : ndarray of shape (n_features_in_,)
    Each column's share of the model's work.
n_features_in_ : int
    The number of columns seen in `fit`.
feature_names_in_ : ndarray of shape (n_features_in_,)
    Their names, if all are text."""
_CLASSES = """
classes_ : ndarray of shape (n_classes,)
    The labels, in sorted order. One whose rows all weigh 0 is among them, and has the probability 0."""


class _Estimator(BaseEstimator):
    """What the estimators share. `_fits` gives each its kind of model and its parameters."""

    _kind: ClassVar[str]

    def __init__(self, **parameters: Any) -> None:
        """Tells type checkers that an estimator takes keywords. `_fits` supplies the real one."""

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
        """Fit the model.

        Parameters
        ----------
        X : frame or array of shape (n_rows, n_columns)
            The attributes. Text, dates and blanks need no encoding.
        y : array of shape (n_rows,)
            The target, without blanks.
        sample_weight : array of shape (n_rows,), default=None
            How much each row matters, beside the others. A weight of 2 does not make two rows: limits and
            validation count each row once. A row of weight 0 is left out.

        Returns
        -------
        self
            The fitted estimator.
        """
        frame, settings = self._frame(X, reset=True), self.get_params()
        features, target = list(frame.columns), unused_name(str(getattr(y, "name", "") or "y"), frame.columns)
        frame[target] = self._target(y, frame)
        roles: dict[str, Any] = {"date_parts": settings.pop("date_parts")}
        if sample_weight is not None:
            weights, name = _weights(sample_weight, len(frame)), unused_name("sample_weight", frame.columns)
            frame[name], roles["weight"] = weights, name
        if "monotone" in settings:
            settings["monotone"] = _by_name(settings["monotone"], features)
        roles["target_type"] = "number" if is_regressor(self) else "category"
        data = Dataset.from_frame(frame, target, features, **roles)
        self.model_ = MODEL_KINDS[self._kind].function(data, **settings).without_history()
        if not is_regressor(self):
            self.classes_, codes = np.unique(frame[target].to_numpy(), return_inverse=True)
            self._fitted_classes = np.unique(codes[data.positions])  # Not those whose weights are all 0.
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


def _by_name(monotone: Any, features: list[str]) -> Any:
    """`monotone` as a dict, if it lists a direction for each column as scikit-learn's `monotonic_cst` may."""
    is_listed = isinstance(monotone, list | tuple | np.ndarray) and len(monotone) and np.ndim(monotone) == 1
    if is_listed and len(monotone) != len(features):
        raise InputError(f"monotone lists {len(monotone)} directions, and X has {len(features)} columns.")
    return dict(zip(features, monotone, strict=True)) if is_listed else monotone


def _weights(given: Any, rows: int) -> np.ndarray:
    weights = np.full(rows, given) if np.isscalar(given) else as_pandas(given)
    weights = check_array(weights, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight must have the shape ({rows},), not {weights.shape}.")
    if not weights.any():
        raise InputError("sample_weight is zero in every row.")
    if weights.min() < 0:
        raise InputError(f"sample_weight holds {weights.min():g}, and a weight cannot be negative.")
    # Weights of any size are brought near 1. A power of two loses no digit.
    return np.ldexp(weights, 1 - np.frexp(weights.max())[1])


def expected_failed_checks(estimator: BaseEstimator) -> dict[str, str]:
    """Name the checks of scikit-learn's that an estimator is not meant to pass.

    Parameters
    ----------
    estimator : estimator
        One of this module's.

    Returns
    -------
    dict
        The reason for each check, as `check_estimator` takes them in `expected_failed_checks`.

    Examples
    --------
    >>> from infogain.estimators import TreeClassifier, expected_failed_checks
    >>> expected_failed_checks(TreeClassifier())
    {}
    """
    chosen = estimator.get_params()
    validates = chosen.get("early_stopping") or "pairs" in chosen or "max_groups" in chosen
    if not (validates or chosen.get("cautious") or chosen.get("min_leaf_rows", 1) > 1):
        return {}
    reason = "A weight says how much a row matters. Limits, luck and validation count that row once."
    return {"check_sample_weight_equivalence_on_dense_data": reason}


class _Classifier(ClassifierMixin, _Estimator):
    def predict(self, X: Any) -> np.ndarray:
        """The class predicted for each row of `X`."""
        rows = self._rows(X)
        return self.classes_[self._fitted_classes[self.model_.class_indices(self.model_.cells_of(rows))]]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probabilities for each row of `X`, with a column for each of `classes_`."""
        rows = self._rows(X)
        chances = np.zeros((len(rows), len(self.classes_)))
        chances[:, self._fitted_classes] = self.model_.estimates(self.model_.cells_of(rows))
        return chances


class _Regressor(RegressorMixin, _Estimator):
    def predict(self, X: Any) -> np.ndarray:
        """The amount predicted for each row of `X`."""
        rows = self._rows(X)
        return self.model_.predict(rows)


def _fits(kind: str, settings: type) -> Callable[[type[Estimator]], type[Estimator]]:
    """Give an estimator the options of a kind of model as its parameters, and document them."""

    def decorate(estimator: Any) -> Any:
        has_classes = issubclass(estimator, ClassifierMixin)
        options = [option for option in options_of(settings) if option.suits(has_classes)]
        options.append(_DATE_PARTS)

        def __init__(*args: Any, **kwargs: Any) -> None:
            arguments = bound_arguments(__init__, *args, **kwargs)
            self = arguments.pop("self")
            for name, value in arguments.items():
                setattr(self, name, value)

        # scikit-learn finds an estimator's parameters in this signature.
        keywords = (
            Parameter(o.name, Parameter.KEYWORD_ONLY, default=o.default, annotation=o.annotation)
            for o in options
        )
        signature = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *keywords])
        __init__.__signature__ = signature  # type: ignore[attr-defined]
        __init__.__qualname__ = f"{estimator.__name__}.__init__"
        estimator.__init__, estimator._kind = __init__, kind
        attributes = _ATTRIBUTES + (_CLASSES if has_classes else "")
        estimator.__doc__ = documented(estimator.__doc__, options).replace("{attributes}", attributes)
        return estimator

    return decorate


@_fits("tree", TreeSettings)
class TreeClassifier(_Classifier):
    """A decision tree that predicts classes: `infogain.grow_tree` as an estimator.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> import infogain as ig
    >>> from infogain.estimators import TreeClassifier
    >>> frame = ig.read_table("data/penguins.csv").frame
    >>> X, y = frame.drop(columns="species"), frame["species"]
    >>> round(TreeClassifier(max_leaves=3).fit(X, y).score(X, y), 2)
    0.95
    """


@_fits("tree", TreeSettings)
class TreeRegressor(_Regressor):
    """A decision tree that predicts a number: `infogain.grow_tree` as an estimator.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> import infogain as ig
    >>> from infogain.estimators import TreeRegressor
    >>> frame = ig.read_table("data/penguins.csv").frame.dropna(subset="body_mass_g")
    >>> X, y = frame.drop(columns="body_mass_g"), frame["body_mass_g"]
    >>> round(TreeRegressor(max_leaves=6).fit(X, y).score(X, y), 2)
    0.8
    """


@_fits("boosting", BoostSettings)
class AdaBoostClassifier(_Classifier):
    """AdaBoost on small trees: `infogain.boost` as an estimator.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> import infogain as ig
    >>> from infogain.estimators import AdaBoostClassifier
    >>> frame = ig.read_table("data/penguins.csv").frame
    >>> X, y = frame.drop(columns="species"), frame["species"]
    >>> round(AdaBoostClassifier(rounds=10).fit(X, y).score(X, y), 2)
    0.99
    """


@_fits("card", CardSettings)
class ScorecardClassifier(_Classifier):
    """A points card for two classes: `infogain.scorecard` as an estimator. `model_.points()` lists it.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> import infogain as ig
    >>> from infogain.estimators import ScorecardClassifier
    >>> frame = ig.read_table("data/german_credit.csv").frame
    >>> X, y = frame.drop(columns="class"), frame["class"]
    >>> ScorecardClassifier(max_columns=3).fit(X, y).model_.points()["attribute"].nunique()
    3
    """

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _target(self, y: Any, frame: pd.DataFrame) -> np.ndarray:
        if len(pd.unique(values := super()._target(y, frame))) > 2:
            raise InputError("Only binary classification is supported. Join the classes of y into two.")
        return values


@_fits("gradient", GradientSettings)
class GradientBoostingClassifier(_Classifier):
    """Additive gradient boosting that predicts classes: `infogain.gradient_boost` as an estimator.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> import infogain as ig
    >>> from infogain.estimators import GradientBoostingClassifier
    >>> frame = ig.read_table("data/penguins.csv").frame
    >>> X, y = frame.drop(columns="species"), frame["species"]
    >>> round(GradientBoostingClassifier(rounds=20).fit(X, y).score(X, y), 2)
    0.97
    """


@_fits("gradient", GradientSettings)
class GradientBoostingRegressor(_Regressor):
    """Additive gradient boosting that predicts a number: `infogain.gradient_boost` as an estimator.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> import infogain as ig
    >>> from infogain.estimators import GradientBoostingRegressor
    >>> frame = ig.read_table("data/penguins.csv").frame.dropna(subset="body_mass_g")
    >>> X, y = frame.drop(columns="body_mass_g"), frame["body_mass_g"]
    >>> round(GradientBoostingRegressor(rounds=50).fit(X, y).score(X, y), 2)
    0.85
    """

    def predict_range(self, X: Any, level: float = 0.9) -> np.ndarray:
        """The low and the high end for each row of `X`, between which a share `level` of amounts lie."""
        rows = self._rows(X)
        return self.model_.predict_range(rows, level).to_numpy()
