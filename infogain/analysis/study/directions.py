"""What holding effects to a direction costs a model."""

from infogain.analysis.results import DirectionCost
from infogain.analysis.study.judging import JudgingJobs
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.setup import Setup
from infogain.data.folds import folds
from infogain.errors import InputError
from infogain.evaluation.comparison import fold_table, lead
from infogain.evaluation.scores import Scores, evaluate


def direction_cost(setup: Setup, kind: str) -> DirectionCost:
    """The cost for one kind. It is clear if the free model is steadily better on five sets of rows."""
    both = {"held": setup, "free": setup.changed("gradient.monotone", ())}
    held, free = (JudgingJobs(one).estimate(kind) for one in both.values())
    parts = {name: _in_parts(one, kind) for name, one in both.items()}
    if len(parts["held"]) < 2:
        return DirectionCost(held, free, None)
    behind = ("mean error", "held", "free") if held.is_numeric else ("AUC", "free", "held")
    return DirectionCost(held, free, lead(fold_table(parts), *behind, least=0).is_clear)


def _in_parts(setup: Setup, kind: str) -> tuple[Scores, ...]:
    """The scores on each fold that judges the model, or else on each fifth of the held-out rows."""
    if JudgingJobs(setup).shuffles(kind):
        return JudgingJobs(setup).fold_scores(kind)
    if (held := setup.train_test().held) is None:
        return ()
    model, event = ModelJobs(setup).fitted(kind), setup.event

    def scored(_: object) -> tuple[Scores, ...]:
        try:
            parts = folds(held.to_memory().with_fixed_words())
            return tuple(evaluate(model, part, event=event) for _, part in parts)
        except InputError:
            return ()

    return setup.cached("Scoring in parts", (model, event), scored)
