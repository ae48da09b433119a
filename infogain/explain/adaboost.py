"""One round of AdaBoost in a sentence and in formulas."""

import numpy as np

from infogain.analysis.study import Study
from infogain.data.conditions import Condition
from infogain.explain import working
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.trees.tree import Tree
from infogain.wording import counted, listed, quoted, shortened

_NAMED = 10


def round_story(model: Ensemble, number: int) -> str:
    round_ = model.rounds[number - 1]
    asks = f"asks about {shortened(round_.attribute, 50)}" if round_.attribute else "asks nothing"
    missed, repeats = round_.misses(), model.data.repeats
    misses = counted(int(missed.sum() if repeats is None else repeats[missed].sum()), "row")
    scores = f"weighted error {round_.error:.3f}, alpha {round_.alpha:.3f}"
    return f"Round {number} {asks} and misses {misses}: {scores}."


def round_working(study: Study, number: int) -> list[working.Line]:
    """From the missed rows' weights to the update. Empty for a learner that misses nothing."""
    model = study.ensemble()
    round_, data = model.rounds[number - 1], model.data
    if not len(missed := np.flatnonzero(round_.misses())):
        return []
    names, classes = study.problem.row_names(data, missed[:_NAMED]), int(np.count_nonzero(data.class_counts))
    error = working.weight_sum("Error", names, model.weights(number - 1)[missed])
    return [error, *working.round_working(round_, classes, study.boost_settings.learning_rate)]


def learner_story(learner: Tree) -> str:
    """What a stump says on each branch. A deeper learner is only named."""
    if len(learner.steps) > 1:
        return f"The learner asks about {listed([learner.schema.attributes[i] for i in learner.used], 3)}."
    branches: dict[int, list[Condition]] = {}
    for leaf in learner.leaves():
        branches.setdefault(leaf.majority, []).extend(leaf.conditions())
    said = {quoted(learner.schema.classes[label]): own for label, own in branches.items()}
    if len(said) == 1:
        return f"The learner says {next(iter(said))} of every row."
    clauses = [
        f"{label} for {shortened(listed([c.label(2) for c in own], 3, 'or'), 45)}"
        for label, own in said.items()
    ]
    return f"By {shortened(learner.steps[0].attribute, 30)}, the learner says {listed(clauses, 3)}."
