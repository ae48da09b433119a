"""How well a model does, in plain sentences."""

from infogain.analysis.study import Study
from infogain.data.dataset import Dataset
from infogain.evaluation.scores import Scores
from infogain.explain.rounding import amount, percent
from infogain.models.model import Model
from infogain.ranking.tallies import ENOUGH_ROWS
from infogain.wording import counted, listed, quoted


def performance(subject: str, model: Model, study: Study) -> str:
    scores = study.scores(model)
    rows = counted(scores.n_rows, "held-out row" if study.parts()[1] else "training row")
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


def boosting_performance(study: Study) -> str:
    model = study.ensemble()
    if not model.rounds:
        return "Boosting cannot start: its first learner does no better than chance."
    return performance(f"After {counted(len(model.rounds), 'round')}, boosting", model, study)


def leaks_used(model: Model, study: Study) -> list[str]:
    used = {model.schema.attributes[index] for index in model.used}
    return [r.attribute for r in study.ranking().itertuples() if "leak" in r.warnings and r.attribute in used]


def leak(names: list[str]) -> str:
    named = listed([quoted(name) for name in names])
    return f"This score may be too good: the model relies on {named}, which may leak the target."


def held_out(study: Study, fitted: Dataset | None = None) -> str:
    """`fitted` are the rows that a model was fitted on, where it may have left some training rows out."""
    train, held = study.parts()
    rows = counted(train.n_rows, "row")
    if fitted and fitted.drawn_from:
        rows = f"a weighted sample of {len(fitted):,} of {rows}"
    elif fitted and fitted.n_rows < train.n_rows:
        rows = (
            f"{counted(fitted.n_rows, 'row')}, with {train.n_rows - fitted.n_rows:,} more kept for validation"
        )
    if held:
        return f"Fitted on {rows}. {_held(held)} held out for scoring."
    why = f"a table of under {ENOUGH_ROWS} rows cannot spare any" if study.is_tiny else "as set"
    flatter = f"No rows are held out ({why}), so the scores flatter the model."
    return f"Fitted on {rows}. {flatter}" if fitted and fitted.n_rows < train.n_rows else flatter


def _held(held: Dataset) -> str:
    if held.fold_by is None:
        return f"The other {held.n_rows:,} are"
    if held.fold_by.by == "latest":
        return f"The latest {held.n_rows:,} by {quoted(held.fold_by.column)} are"
    return f"The other {held.n_rows:,}, in whole groups by {quoted(held.fold_by.column)}, are"
