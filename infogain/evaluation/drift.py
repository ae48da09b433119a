"""Whether the latest rows differ from earlier ones: in how well a model orders them, or in their outcome."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.folds import hold_out
from infogain.data.kinds import LARGEST, cells_as
from infogain.data.sums import Z_95
from infogain.data.units import UnitRows
from infogain.evaluation.crossed import Fit
from infogain.evaluation.scores import Scores, evaluate
from infogain.evaluation.sums import Sums, ratio
from infogain.progress import Progress, part_of_progress

_LEAST_AUC_DROP, _LEAST_ERROR_RISE = 0.02, 0.05
# The shares of the rows that are tried as the latest. Luck passes the bar on any of them 1 time in 100.
_LATEST_SHARES, _CLEAR_SHIFT = np.arange(2, 21) / 40, 3.3
_LEAST_RATIO, _LEAST_DEVIATIONS, _FEWEST_ROWS = 1.25, 0.2, 30


class Drift(NamedTuple):
    """One kind of model, scored on `random` rows, and on rows `later` by `date` than all it was fitted on."""

    date: str
    random: Scores
    later: Scores

    @property
    def is_clear(self) -> bool:
        """Whether the later rows score worse by more than luck, and by enough to matter."""
        random, later = self.random, self.later
        if random.is_numeric:
            worse, least = later.mae - random.mae, _LEAST_ERROR_RISE * random.mae
            error = np.hypot(_mae_error(random), _mae_error(later))
        else:
            worse, least = random.ranked.auc - later.ranked.auc, _LEAST_AUC_DROP
            error = np.hypot(random.ranked.auc_error, later.ranked.auc_error)
        return bool(worse > least and worse > Z_95 * error)


def _mae_error(scores: Scores) -> float:
    variance = max(scores.rmse**2 - scores.mae**2, 0)
    return float(np.sqrt(ratio(variance, scores.ranked.whole.effective_rows - 1)))


def drift(
    data: Dataset, date: str, share: float, fit: Fit, event: Any, progress: Progress | None = None
) -> Drift:
    """Score one kind of model on a random hold-out and on the latest rows."""
    plain = replace(data, fold_by=None)
    random, later = (
        evaluate(fit(train, part_of_progress(progress, done, 2)), test, event=event)
        for done, (train, test) in enumerate([hold_out(plain, share), hold_out(plain, share, latest=date)])
    )
    return Drift(date, random, later)


class LevelShift(NamedTuple):
    """The rate or the mean `before` some moment of a `date` column, and `since` it, in microseconds."""

    date: str
    moment: float
    before: float
    since: float


def level_shift(data: Dataset, date: str, event_index: int) -> LevelShift | None:
    """The clearest recent step in the outcome's rate or mean. None unless it is clear, and large enough."""
    times = cells_as(data.source[date].take(data.positions), "date")
    if (known := np.abs(times) < LARGEST).sum() < 2 * _FEWEST_ROWS:
        return None
    moments = np.unique(np.quantile(times[known], 1 - _LATEST_SHARES, method="higher"))
    y = data.y if data.schema.is_numeric else data.y == event_index
    groups = np.where(known, np.searchsorted(moments, times, side="right"), len(moments) + 1)
    sums = Sums.of(groups, len(moments) + 2, y, data.weights, data.schema.centre)[:-1]
    whole, before = sums.whole(), sums.running()[1:-1]
    since = replace(before, table=(whole.table - before.table.T).T)
    deviation = np.sqrt(ratio(whole.scatter(1.0, whole.origin - whole.mean), whole.table[4]))
    error = deviation * np.sqrt(ratio(1, before.effective_rows) + ratio(1, since.effective_rows))
    if data.units is not None:
        rows = UnitRows.of(data.units[known], y[known], None if data.weights is None else data.weights[known])
        error *= np.sqrt([rows.design_effect(times[known] >= moment) for moment in moments])
    sizes = np.nan_to_num(ratio(np.abs(since.mean - before.mean), error))
    at = int((sizes := sizes * (np.minimum(before.rows, since.rows) >= _FEWEST_ROWS)).argmax())
    low, high = sorted(float(part.mean[at]) for part in (before, since))
    matters = high - low >= _LEAST_DEVIATIONS * deviation or (sums.is_rate and high >= _LEAST_RATIO * low)
    if sizes[at] < _CLEAR_SHIFT or not matters:
        return None
    return LevelShift(date, float(moments[at]), float(before.mean[at]), float(since.mean[at]))
