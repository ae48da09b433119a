"""One round of AdaBoost in a sentence and in formulas."""

import math

import numpy as np

from infogain.analysis.problem import Problem
from infogain.data.conditions import Condition
from infogain.explain.phrasing import phrases_of
from infogain.explain.working import BOOST_DIGITS, Line, bold, equals, fixed, weight_sum
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.trees.tree import Tree
from infogain.wording import counted, in_sentence, listed, quoted, shortened

_NAMED = 10


def round_story(model: Ensemble, number: int) -> str:
    """One round in a sentence: what it asks about, what it misses, and its alpha."""
    round_ = model.rounds[number - 1]
    asks = f"asks about {shortened(round_.attribute, 50)}" if round_.attribute else "asks nothing"
    scores = f"weighted error {round_.error:.3f}, alpha {round_.alpha:.3f}"
    return f"Round {number} {asks} and misses {missed_rows(model, number)}: {scores}."


def missed_rows(model: Ensemble, number: int) -> str:
    """How many rows a round's learner gets wrong, such as "4 rows"."""
    missed, repeats = model.rounds[number - 1].misses(), model.data.repeats
    return counted(int(missed.sum() if repeats is None else repeats[missed].sum()), "row")


def update_working(
    model: Ensemble, number: int, learning_rate: float, digits: int = BOOST_DIGITS
) -> list[Line]:
    """The formulas for a round's alpha, Z and update. Its learner must miss some row."""
    round_, classes = model.rounds[number - 1], int(np.count_nonzero(model.data.class_counts))
    error, rest = fixed(round_.error, digits), fixed(1 - round_.error, digits)
    alpha, z = fixed(round_.alpha, digits), fixed(round_.z, digits)
    odds = rf"\ln\frac{{{rest}}}{{{error}}}"
    inner = odds if classes == 2 else rf"\left({odds} + \ln({classes} - 1)\right)"
    rate = "" if learning_rate == 1 else rf"{fixed(learning_rate)} \times "
    up, down = (fixed(math.exp(min(sign * round_.alpha, 700)) / round_.z, digits) for sign in (1, -1))
    sign, summed = equals([round_.error], digits), rf"{error}\,e^{{{alpha}}} + {rest}\,e^{{-{alpha}}}"
    worked = rf"\alpha {sign} {rate}\frac12{inner} {sign} {bold(round_.alpha, digits)}"
    return [
        Line("Alpha: the learner’s say", worked),
        Line("Z: what the new weights sum to", rf"Z \approx {summed} \approx {z}"),
        Line("Each row missed", rf"w \times \frac{{e^{{{alpha}}}}}{{{z}}} \approx w \times {up}"),
        Line("Each row right", rf"w \times \frac{{e^{{-{alpha}}}}}{{{z}}} \approx w \times {down}"),
    ]


def round_working(model: Ensemble, number: int, rate: float, problem: Problem) -> list[Line]:
    """A round's formulas, from the missed rows' weights to the update. Empty if it misses no row."""
    if not len(missed := np.flatnonzero(model.rounds[number - 1].misses())):
        return []
    names = problem.row_names(model.data, missed[:_NAMED])
    error = weight_sum("Error", names, model.weights(number - 1)[missed])
    return [error, *update_working(model, number, rate)]


def learner_story(learner: Tree) -> str:
    """What a stump says on each branch. A deeper learner is only named."""
    if len(learner.steps) > 1:
        names = [in_sentence(learner.schema.attributes[index]) for index in learner.used]
        return f"The learner asks about {listed(names, 3)}."
    branches: dict[int, list[Condition]] = {}
    for leaf in learner.leaves():
        branches.setdefault(leaf.majority, []).extend(leaf.conditions())
    said = {quoted(learner.schema.classes[label]): own for label, own in branches.items()}
    if len(said) == 1:
        return f"The learner says {next(iter(said))} of every row."
    phrases = phrases_of(learner, 20)
    clauses = [
        f"{label} for {listed([phrases.label(c, 2) for c in own], 3, 'or')}" for label, own in said.items()
    ]
    return f"By {shortened(learner.steps[0].attribute, 30)}, the learner says {listed(clauses, 3)}."
