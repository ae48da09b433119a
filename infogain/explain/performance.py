"""How well a model does, in plain sentences."""

import math

import numpy as np

from infogain.analysis.results import ModelResult, TrainTest
from infogain.data.dataset import Dataset
from infogain.data.sums import Z_95
from infogain.evaluation.comparison import FEWEST_EVENTS
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.scores import Scores
from infogain.explain.rounding import amount, percent
from infogain.models.boosting.ensemble import Ensemble
from infogain.ranking.target import ENOUGH_ROWS
from infogain.wording import counted, listed, quoted

_TOP = 0.2


def _kind_of_rows(result: ModelResult) -> str:
    return "" if result.scores.shuffles else "held-out" if result.rows.held else "training"


def judged_rows(result: ModelResult) -> str:
    """The rows that the scores are from, such as "250 held-out customers"."""
    return result.words.count(result.scores.n_rows, _kind_of_rows(result))


def _caught(scores: Scores) -> tuple[float, float]:
    """The 95% interval of the share of the events that the top fifth holds."""
    low, high = scores.ranked.captured_interval(np.array([_TOP]))
    return float(low[0]), float(high[0])


def _has_both_sides(result: ModelResult) -> bool:
    """Whether the sentences speak of an event, which some of the judged rows have and some lack."""
    scores = result.scores
    has_event = result.interest is not None and not scores.is_numeric
    return has_event and not math.isnan(scores.ranked.auc)


def is_unclear(result: ModelResult) -> bool:
    """Whether rows that the model never saw leave it open that it does no better than guessing."""
    scores = result.scores
    if not result.rows.held:
        return False
    if scores.is_numeric:
        return scores.r2 <= 0 and scores.mae >= scores.baseline_mae
    if not _has_both_sides(result):
        return False
    return scores.ranked.auc - Z_95 * scores.ranked.auc_error <= 0.5 and _caught(scores)[0] <= _TOP


def worth(subject: str, result: ModelResult) -> str:
    """What a model is worth: by its top fifth where there is an event, and else as `performance` says it."""
    scores, words = result.scores, result.words
    if scores.is_numeric and is_unclear(result):
        error, baseline = (amount(e, result.model.schema.outcome) for e in (scores.mae, scores.baseline_mae))
        return (
            f"{subject} finds no clear sign in these rows of what predicts {words.outcome}: "
            f"it is off by {error} on average, against {baseline} for always saying the mean."
        )
    if result.interest is None or scores.is_numeric:
        return performance(subject, result)
    average = float(scores.ranked.whole.mean)
    if not _has_both_sides(result):
        every = "all" if average else "none"
        return f"{subject} cannot be judged: {every} of the {judged_rows(result)} {words.outcome}."
    top, overall = percent(scores.captured(_TOP) / _TOP * average), percent(average)
    rows = f"{_kind_of_rows(result)} {words.plural}".strip()
    if is_unclear(result):
        return (
            f"{subject} finds no clear sign in these rows of which {words.outcome}: "
            f"{top} of the fifth that it ranks highest, against {overall} of all {rows}."
        )
    ranked = f"Of the fifth of {rows} that {subject[0].lower()}{subject[1:]} ranks highest"
    return f"{ranked}, {top} {words.outcome}, against {overall} overall."


def past_ceiling(ranked: RankedRows, share: float, high: float) -> str:
    """A remark on an interval whose `high` end is more than the top `share` can catch at the rate seen."""
    if not ranked.sums.is_rate or high * (rate := float(ranked.whole.mean)) <= share:
        return ""
    most = percent(share / rate)
    return "" if most == percent(high) else f" (over {most} only at a lower overall rate)"


def how_sure(result: ModelResult) -> str:
    """How much of the outcome the top fifth catches, and what to expect of new rows. It may be empty."""
    if not (result.rows.held and _has_both_sides(result)):
        return ""
    ends, plural = _caught(result.scores), result.words.plural
    (low, high), remark = map(percent, ends), past_ceiling(result.scores.ranked, _TOP, ends[1])
    caught = f"That fifth catches {percent(result.scores.captured(_TOP))} of all such {plural}."
    expected = f"On new {plural} like these, expect it to catch {low} to {high}{remark}."
    return caught if low == high else f"{caught} {expected}"


def auc_range(scores: Scores) -> str:
    """The 95% interval of the AUC of two classes, in a sentence. Empty where there is none."""
    if scores.is_numeric or len(scores.classes) != 2 or not (error := scores.ranked.auc_error) > 0:
        return ""
    low, high = np.clip(scores.ranked.auc + Z_95 * np.array([-error, error]), 0, 1)
    return f"On new rows like these, expect an AUC of {low:.2f} to {high:.2f}."


def too_few(result: ModelResult) -> str:
    """That the judged rows have too few events to tell two models apart. Empty where they have enough."""
    if not _has_both_sides(result):
        return ""
    events = round(float(result.scores.ranked.whole.event_rows))
    if min(events, result.scores.n_rows - events) >= FEWEST_EVENTS:
        return ""
    return (
        f"Of the {judged_rows(result)}, {events:,} {result.words.outcome}. "
        "That leaves too few on one side to say which is better."
    )


def performance(subject: str, result: ModelResult) -> str:
    """A model's accuracy or mean error, against that of always saying the same."""
    model, scores, rows = result.model, result.scores, judged_rows(result)
    if scores.is_numeric:
        error, baseline = (amount(size, model.schema.outcome) for size in (scores.mae, scores.baseline_mae))
        return (
            f"{subject} predicts {result.words.outcome} for {rows} and is off by {error} on average, "
            f"against {baseline} for always saying the mean."
        )
    return (
        f"{subject} gets {scores.accuracy:.1%} of {rows} right, against {scores.baseline:.1%} "
        f"for always saying {quoted(scores.classes[scores.of_classes.majority])}.{_rare_class(scores)}"
    )


def _rare_class(scores: Scores) -> str:
    if (rare := scores.rare_class) is None:
        return ""
    found, rows = scores.confusion[rare, rare], scores.confusion[rare].sum()
    name = quoted(scores.classes[rare])
    if scores.ranked.whole.is_weighted:
        return f" By weight, it finds {percent(found / rows)} of the rare {name} rows."
    return f" It finds {found:,.0f} of the {rows:,.0f} rare {name} rows ({percent(found / rows)})."


def boosting_performance(result: ModelResult[Ensemble], is_ahead: bool = False, plain: bool = False) -> str:
    """The headline for AdaBoost: its accuracy, or in `plain` words its `worth`.

    It `is_ahead` of a picture that shows an earlier round.
    """
    if not result.model.rounds:
        return "Boosting cannot start: its first learner finds no clear sign in these rows."
    rounds = counted(len(result.model.rounds), "round")
    if plain:
        return worth("The finished model" if is_ahead else f"Boosting for {rounds}", result)
    return performance(f"After {rounds}, {'the finished model' if is_ahead else 'boosting'}", result)


def leak(names: list[str]) -> str:
    named = listed([quoted(name) for name in names])
    return f"This score may be too good: the model relies on {named}, which may leak the target."


def basis(result: ModelResult, fitted: Dataset | None = None) -> str:
    """Which rows a model was fitted on, and which its scores are from. `fitted` is as in `held_out`."""
    if not (shuffles := result.scores.shuffles):
        return held_out(result.rows, fitted)
    averaged = f", averaged over {shuffles} shuffles" if shuffles > 1 else ""
    return (
        f"Fitted on {_fitted_rows(result.rows.train, fitted)}. Judged on all {judged_rows(result)} by "
        f"cross-validation{averaged}: each was scored by a model like this one that never saw it."
    )


def _fitted_rows(train: Dataset, fitted: Dataset | None) -> str:
    rows = counted(train.n_rows, "row")
    if fitted and fitted.drawn_from:
        return f"a weighted sample of {len(fitted):,} of {rows}"
    if fitted and fitted.n_rows < train.n_rows:
        kept = train.n_rows - fitted.n_rows
        return f"{counted(fitted.n_rows, 'row')}, with {kept:,} more kept for validation"
    return rows


def held_out(parts: TrainTest, fitted: Dataset | None = None) -> str:
    """Which rows a model was fitted on, and which are held out.

    `fitted` are the rows that it really used, where it left some training rows out.
    """
    train, held = parts
    rows = _fitted_rows(train, fitted)
    if held:
        return f"Fitted on {rows}. {_held(held)} held out for scoring."
    why = f"a table of under {ENOUGH_ROWS} rows cannot spare any" if train.n_rows < ENOUGH_ROWS else "as set"
    flatter = f"No rows are held out ({why}), so the scores flatter the model."
    return f"Fitted on {rows}. {flatter}" if fitted and fitted.n_rows < train.n_rows else flatter


def _held(held: Dataset) -> str:
    if held.schema.unit and (held.fold_by is None or held.fold_by.by == "latest"):
        which = f" that began latest by {quoted(held.fold_by.column)}" if held.fold_by else ""
        units = f"{held.n_units:,} values of {quoted(held.schema.unit)}"
        return f"The other {held.n_rows:,}, which are all the rows of {units}{which}, are"
    if held.fold_by is None:
        return f"The other {held.n_rows:,} are"
    if held.fold_by.by == "latest":
        return f"The latest {held.n_rows:,} by {quoted(held.fold_by.column)} are"
    return f"The other {held.n_rows:,}, in whole groups by {quoted(held.fold_by.column)}, are"
