"""A split on a slide: its candidates' scores, and as much of its working as can be read from afar."""

from collections.abc import Sequence

import numpy as np

from infogain.explain.findings import SCORE_NAMES
from infogain.explain.growth import score_text
from infogain.explain.working import Line, difference, split_working
from infogain.information.objectives import Measure
from infogain.models.trees.history import Step
from infogain.models.trees.tree import Tree
from infogain.slides.deck import DIGITS, MAX_CHOICES, Score
from infogain.wording import shortened

_MAX_BRANCHES = 3


def brief_working(table: np.ndarray, labels: Sequence[str], measure: Measure) -> list[Line]:
    return split_working(table, labels, measure, DIGITS, _MAX_BRANCHES)


def measure_of(step: Step) -> str:
    """The name of what a step's candidates compete on."""
    return SCORE_NAMES[step.winner.criterion] + (" beyond chance" if step.winner.luck else "")


def two_way(tree: Tree) -> str:
    """Words to follow a score, where splitting in two may give less than a branch for each label would."""
    has_more = any(field.kind == "category" and len(field.levels) > 2 for field in tree.schema.fields)
    return " in a two-way split" if has_more and tree.settings.branches == "binary" else ""


def less_chance(name: str, score: float, beyond: float) -> Line:
    """The way from an attribute's score to the part of it that is `beyond` chance."""
    label = f"{shortened(name, 22)}, less what chance would give"
    return Line(label, difference(score, score - beyond, DIGITS))


def scores_of(step: Step, picked: Sequence[str] = ()) -> list[Score]:
    """The scores of a step's leading candidates, starting with the split that was made."""
    others = [candidate for candidate in step.candidates if candidate.attribute != step.attribute]
    schema, scores = step.training.data.schema, []
    for candidate in [step.winner, *others][:MAX_CHOICES]:
        name, value = candidate.attribute, 0.0 if candidate.barred else candidate.score
        remark = "your guess" if name in picked else ""
        scores.append(Score(name, value, score_text(value, schema), remark))
    return scores
