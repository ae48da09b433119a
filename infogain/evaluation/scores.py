"""Score a model on rows whose outcome is known."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from infogain.data.backend import Pushdown, RemoteTable
from infogain.data.dataset import Dataset
from infogain.data.encoding import ColumnChoices, TargetType
from infogain.data.units import UnitRows
from infogain.errors import InputError
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.outcomes import Outcomes, outcomes, require_target
from infogain.evaluation.sums import ratio
from infogain.information.measures import lift, shares
from infogain.information.objectives import Classes
from infogain.models.model import Model
from infogain.wording import counted, quoted

RARE_SHARE = 0.2
LEAST_PROBABILITY = float(np.finfo(float).eps)


class ClassSums(NamedTuple):
    """The sums behind the scores of a model of classes.

    `confusion` has a row for each true class. The losses are sums of −ln p, for the model and for a
    baseline that gives every row the training rows' shares, and so predicts the class `majority`.
    """

    classes: tuple[Any, ...]
    confusion: np.ndarray
    aucs: np.ndarray
    loss: float
    baseline_loss: float
    majority: int


class AmountSums(NamedTuple):
    """Sums of the model's errors, and of those of `guess`, the training rows' mean.

    `spread` sums the squared distances from these rows' own mean. `negative` counts amounts below zero.
    """

    absolute: float
    squared: float
    baseline_absolute: float
    baseline_squared: float
    spread: float
    guess: float
    negative: int


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """How a model does on some rows. It holds sums, and no rows.

    `ranked` orders them by the probability of the class at `event_index`, or by the predicted amount.
    `shuffles` is 0 for one model's scores, and else counts the cross-validations that were averaged.
    """

    target: str
    ranked: RankedRows
    sums: ClassSums | AmountSums
    event_index: int = 0
    is_event_named: bool = False
    rows_without_target: int = 0
    shuffles: int = 0

    def __repr__(self) -> str:
        if self.is_numeric:
            figures = f"r2={self.r2:.3f}, mae={self.mae:.4g}"
        else:
            figures = f"event={self.event!r}, auc={self._auc:.3f}, accuracy={self.accuracy:.3f}"
        return f"Scores({counted(self.n_rows, 'row')}, {figures})"

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.sums, AmountSums)

    @property
    def of_classes(self) -> ClassSums:
        if not isinstance(self.sums, ClassSums):
            raise InputError(f"The target {quoted(self.target)} is a number, so its scores are r2 and mae.")
        return self.sums

    @property
    def of_amounts(self) -> AmountSums:
        if not isinstance(self.sums, AmountSums):
            raise InputError(
                f"The target {quoted(self.target)} has classes, so its scores are auc, log_loss and accuracy."
            )
        return self.sums

    @property
    def n_rows(self) -> int:
        return round(float(self.ranked.whole.rows))

    @property
    def weight(self) -> float:
        return float(self.ranked.whole.weight)

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.of_classes.classes

    @property
    def event(self) -> Any:
        return None if self.is_numeric else self.classes[self.event_index]

    @property
    def confusion(self) -> np.ndarray:
        return self.of_classes.confusion

    @property
    def auc(self) -> float:
        """The AUC of the event against the rest. With several classes and no event named, `mean_auc`."""
        if np.isnan(self._auc):
            which = "None" if self.ranked.whole.total == 0 else "Every one"
            raise InputError(f"{which} of these rows is {quoted(self.event)}, so they have no AUC.")
        return self._auc

    @property
    def _auc(self) -> float:
        return self.ranked.auc if self.is_event_named and self.classes else self.mean_auc

    @property
    def mean_auc(self) -> float:
        """The mean AUC of the classes that these rows have; NaN where they have only one."""
        known = self.of_classes.aucs[~np.isnan(self.of_classes.aucs)]
        return float(known.mean()) if known.size else np.nan

    @property
    def log_loss(self) -> float:
        """The mean of −ln p, where p is the probability given to a row's own class."""
        return self.of_classes.loss / self.weight

    @property
    def baseline_log_loss(self) -> float:
        return self.of_classes.baseline_loss / self.weight

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def baseline(self) -> float:
        """The accuracy of always saying the training rows' largest class."""
        return float(self.confusion[self.of_classes.majority].sum() / self.confusion.sum())

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.confusion.diagonal(), self.confusion.sum(axis=1))

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.confusion.diagonal(), self.confusion.sum(axis=0))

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

    @property
    def r2(self) -> float:
        """The share of the variance that it explains. Where there is none, 1 if it is exact and else 0."""
        sums = self.of_amounts
        return 1 - sums.squared / sums.spread if sums.spread else float(not sums.squared)

    @property
    def mae(self) -> float:
        return self.of_amounts.absolute / self.weight

    @property
    def baseline_mae(self) -> float:
        """The mean error of always saying the training rows' mean."""
        return self.of_amounts.baseline_absolute / self.weight

    @property
    def rmse(self) -> float:
        return float(np.sqrt(self.of_amounts.squared / self.weight))

    def captured(self, share: float) -> float:
        """The part of the events, or of the total amount, in the top `share`. Ties count pro rata."""
        if isinstance(share, bool) or not (isinstance(share, Real) and 0 <= share <= 1):
            raise InputError(f"The share of the rows must be from 0 to 1, such as 0.2, not {share!r}.")
        if self.ranked.whole.total <= 0:
            if self.is_numeric:
                raise InputError(f"{quoted(self.target)} does not sum to more than 0, so it has no shares.")
            raise InputError(f"None of these rows is {quoted(self.event)}, so there is nothing to capture.")
        return float(self.ranked.captured(np.array([float(share)]))[0])

    @property
    def gains(self) -> pd.DataFrame:
        """Each tenth of the rows, from the highest scores down. `share` and `captured` are running totals."""
        edges = np.arange(11) / 10
        tops, ranked = self.ranked.top(edges), self.ranked
        tenths = tops[1:] - tops[:-1]
        low, high = ranked.captured_interval(edges[1:])
        table = {
            "share": edges[1:],
            "rows": tenths.weight,
            "total" if self.is_numeric else "events": tenths.total,
            "mean" if self.is_numeric else "rate": tenths.mean,
            "lift": lift(tenths.mean, ranked.whole.mean),
            "captured": ranked.captured(edges[1:]),
            "captured_low": low,
            "captured_high": high,
        }
        return pd.DataFrame(table, pd.RangeIndex(1, 11, name="decile"))

    def plot(self) -> Any:
        """The gains curve with its 95% interval, as a Plotly figure."""
        from infogain.charts.gains import gains_of  # Plotly is loaded only for those who draw.

        return gains_of(self)


def evaluate(model: Model, data: Dataset | pd.DataFrame | RemoteTable, *, event: Any = None) -> Scores:
    """Score a model on rows whose outcome is known.

    Parameters
    ----------
    model : Model
        What `grow_tree`, `boost`, `gradient_boost` or `load` gives.
    data : Dataset, DataFrame or EngineTable
        Rows that hold the target. Those in which it is blank are left out. Intervals count a Dataset's
        units; and a frame's, if it has the column that named the units of the training rows.
    event : optional
        The class of interest: by default an obvious yes, or else the rarest in the training rows.

    Returns
    -------
    Scores
        For classes it has `auc`, `log_loss`, `accuracy` and `confusion`; for an amount, `r2`, `mae` and
        `rmse`. Both have `gains` and `captured(share)`.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
    >>> train, test = ig.hold_out(data)
    >>> ig.evaluate(ig.grow_tree(train, max_depth=3), test).accuracy > 0.9
    True
    """
    if not isinstance(model, Model):
        raise InputError(f"Expected a model, such as grow_tree gives, not a {type(model).__name__}.")
    if model.predicts_effect:
        raise InputError("No single row shows an action’s effect, so an uplift tree cannot be scored so.")
    schema = model.schema
    index, is_named = schema.event_index(event, model.totals), event is not None or len(schema.classes) == 2
    if isinstance(data, RemoteTable):
        roles = schema.weight, schema.count, schema.unit
        weight, count, unit = (name if name in data.columns else None for name in roles)
        kind: TargetType = "number" if schema.is_numeric else "category"
        data = Dataset(data.to_backend(ColumnChoices(schema.target, [], kind, weight, count, False, unit)))
    if isinstance(data, Dataset) and isinstance(data.backend, Pushdown):
        require_target(schema, data)
        ranked, sums = data.backend.score_sums(model, index)
        return Scores(schema.target, ranked, sums, index, is_named, data.rows_without_target)
    rows = outcomes(model, data)
    estimates = model.estimates(rows.cells)
    scores, y = estimates[:, index], rows.y if schema.is_numeric else rows.y == index
    ranked = RankedRows.of(scores, y, rows.weights, schema.centre)
    if rows.units is not None:
        ranked = replace(
            ranked, sums=ranked.sums.inflated(_design_effect(rows.units, scores, y, rows.weights))
        )
    sums = (_amount_sums if schema.is_numeric else _class_sums)(model, rows, estimates)
    return Scores(schema.target, ranked, sums, index, is_named, rows.rows_without_target)


def _design_effect(units: np.ndarray, scores: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> float:
    """One factor for every variance: the largest of those of the mean, the order and an amount's error."""
    rows = UnitRows.of(units, y, weights)
    effects = [rows.design_effect(), rows.trend_effect(pd.factorize(scores, sort=True)[0])]
    if y.dtype != bool:
        effects.append(UnitRows.of(units, np.abs(y - scores), weights).design_effect())
    return max(effects)


def _summed(values: np.ndarray, rows: Outcomes) -> float:
    return float(values.sum() if rows.weights is None else rows.weights @ values)


def _class_sums(model: Model, rows: Outcomes, estimates: np.ndarray) -> ClassSums:
    count, known = len(rows.classes), len(model.schema.classes)
    confusion = Classes(count).tally(rows.y, rows.weights, model.class_indices(rows.cells), count).T
    aucs = np.array([RankedRows.of(estimates[:, k], rows.y == k, rows.weights).auc for k in range(known)])

    def loss(probabilities: np.ndarray) -> float:
        given = np.where(rows.y < known, probabilities, 0)
        return 0.0 - _summed(np.log(np.clip(given, LEAST_PROBABILITY, 1)), rows)

    own = np.minimum(rows.y, known - 1)
    losses = loss(estimates[np.arange(len(own)), own]), loss(shares(model.totals)[own])
    return ClassSums(rows.classes, confusion, aucs, *losses, int(model.totals.argmax()))


def _amount_sums(model: Model, rows: Outcomes, estimates: np.ndarray) -> AmountSums:
    guess = float(model.schema.objective().estimates(model.totals)[0])
    errors, baseline = np.abs(rows.y - estimates[:, 0]), np.abs(rows.y - guess)
    apart = rows.y - rows.y[0]  # Exactly zero throughout where the amounts are all one.
    apart -= np.average(apart, weights=rows.weights)
    sums = [_summed(part, rows) for part in (errors, errors**2, baseline, baseline**2, apart**2)]
    return AmountSums._make([*sums, guess, int(np.count_nonzero(rows.y < 0))])
