"""How well a model does, in plain sentences."""

import math

from infogain.analysis.results import ModelResult, TrainTest
from infogain.data.dataset import Dataset
from infogain.evaluation.scores import Scores
from infogain.explain.rounding import amount, percent
from infogain.models.boosting.ensemble import Ensemble
from infogain.ranking.target import ENOUGH_ROWS
from infogain.wording import counted, listed, quoted

_TOP = 0.2


def _judged_rows(result: ModelResult) -> str:
    return counted(result.scores.n_rows, "held-out row" if result.rows.held else "training row")


def worth(subject: str, result: ModelResult) -> str:
    """What a model is worth: in lift where there is an event to find, and else as `performance` says it."""
    model, scores, rows = result.model, result.scores, _judged_rows(result)
    if result.interest is None or scores.is_numeric:
        return performance(subject, result)
    average, event = float(scores.ranked.whole.mean), quoted(scores.event)
    if not average:
        return f"{subject} cannot be judged: none of the {rows} is {event}."
    lift = scores.captured(_TOP) / _TOP
    found = f"{subject}: its top fifth of {rows} is {percent(lift * average)} {event}"
    # The picture shows the training rows' average, from which later rows may have drifted.
    trained = float(model.schema.objective().estimates(model.totals)[result.interest])
    usual = "the average" if math.isclose(average, trained, rel_tol=0.1) else f"their {percent(average)}"
    return f"{found}, {lift:.1f} times {usual}." if lift >= 1.05 else f"{found}, no more than {usual}."


def performance(subject: str, result: ModelResult) -> str:
    """A model's accuracy or mean error, against that of always saying the same."""
    model, scores, rows = result.model, result.scores, _judged_rows(result)
    if scores.is_numeric:
        error, baseline = (amount(size, model.schema.outcome) for size in (scores.mae, scores.baseline_mae))
        return (
            f"{subject} is off by {error} on average on {rows}, "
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


def boosting_performance(result: ModelResult[Ensemble], is_ahead: bool = False) -> str:
    """The headline for AdaBoost. It `is_ahead` of a picture that shows an earlier round."""
    model = result.model
    if not model.rounds:
        return "Boosting cannot start: its first learner does no better than chance."
    subject = "the finished model" if is_ahead else "boosting"
    return performance(f"After {counted(len(model.rounds), 'round')}, {subject}", result)


def leak(names: list[str]) -> str:
    named = listed([quoted(name) for name in names])
    return f"This score may be too good: the model relies on {named}, which may leak the target."


def held_out(parts: TrainTest, fitted: Dataset | None = None) -> str:
    """Which rows a model was fitted on, and which are held out.

    `fitted` are the rows that it really used, where it left some training rows out.
    """
    train, held = parts
    rows = counted(train.n_rows, "row")
    if fitted and fitted.drawn_from:
        rows = f"a weighted sample of {len(fitted):,} of {rows}"
    elif fitted and fitted.n_rows < train.n_rows:
        rows = (
            f"{counted(fitted.n_rows, 'row')}, with {train.n_rows - fitted.n_rows:,} more kept for validation"
        )
    if held:
        return f"Fitted on {rows}. {_held(held)} held out for scoring."
    why = f"a table of under {ENOUGH_ROWS} rows cannot spare any" if train.n_rows < ENOUGH_ROWS else "as set"
    flatter = f"No rows are held out ({why}), so the scores flatter the model."
    return f"Fitted on {rows}. {flatter}" if fitted and fitted.n_rows < train.n_rows else flatter


def _held(held: Dataset) -> str:
    if held.fold_by is None:
        return f"The other {held.n_rows:,} are"
    if held.fold_by.by == "latest":
        return f"The latest {held.n_rows:,} by {quoted(held.fold_by.column)} are"
    return f"The other {held.n_rows:,}, in whole groups by {quoted(held.fold_by.column)}, are"
