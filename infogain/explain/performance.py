"""How well a model does, in plain sentences."""

from infogain.analysis.study import Study
from infogain.data.dataset import Dataset
from infogain.evaluation.scores import Scores
from infogain.models.model import Model
from infogain.ranking.flags import ENOUGH_ROWS
from infogain.wording import counted, quoted


def performance(subject: str, model: Model, study: Study) -> str:
    scores, data = study.scores(model), model.data
    rows = counted(scores.n_rows, "held-out row" if study.parts()[1] else "training row")
    majority = quoted(data.classes[int(data.class_counts.argmax())])
    return (
        f"{subject} gets {scores.accuracy:.1%} of {rows} right, against {scores.baseline:.1%} "
        f"for always saying {majority}.{_rare_class(scores, data)}"
    )


def _rare_class(scores: Scores, data: Dataset) -> str:
    if (rare := scores.rare_class) is None:
        return ""
    found, rows = scores.confusion[rare, rare], scores.confusion[rare].sum()
    return f" It finds {found:,} of the {rows:,} rare {quoted(data.classes[rare])} rows ({found / rows:.0%})."


def tree_performance(study: Study) -> str:
    tree = study.tree()
    return performance(f"A tree of {counted(tree.n_leaves, 'leaf', 'leaves')}", tree, study)


def boosting_performance(study: Study) -> str:
    model = study.ensemble()
    if not model.rounds:
        return "Boosting cannot start: its first learner does no better than chance."
    return performance(f"After {counted(len(model.rounds), 'round')}, boosting", model, study)


def leaks_used(model: Model, study: Study) -> list[str]:
    used = {model.data.attributes[index] for index in model.used}
    return [r.attribute for r in study.ranking().itertuples() if "leak" in r.warnings and r.attribute in used]


def held_out(study: Study) -> str:
    train, held = study.parts()
    if held:
        return f"Fitted on {counted(len(train), 'row')}. The other {len(held):,} are held out for scoring."
    why = f"a table of under {ENOUGH_ROWS} rows cannot spare any" if len(train) < ENOUGH_ROWS else "as set"
    return f"No rows are held out ({why}), so the scores flatter the model."
