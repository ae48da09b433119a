"""A split on a slide: its candidates' scores, and as much of its working as can be read from afar."""

from collections.abc import Sequence

import numpy as np

from infogain.explain.growth import score_text
from infogain.explain.working import Line, split_working
from infogain.information.objectives import Measure
from infogain.models.trees.history import Step
from infogain.slides.deck import DIGITS, MAX_CHOICES, Score

_MAX_BRANCHES = 3


def brief_working(table: np.ndarray, labels: Sequence[str], measure: Measure) -> list[Line]:
    return split_working(table, labels, measure, DIGITS, _MAX_BRANCHES)


def scores_of(step: Step, picked: Sequence[str] = ()) -> list[Score]:
    """The scores of a step's leading candidates, starting with the split that was made."""
    others = [candidate for candidate in step.candidates if candidate.attribute != step.attribute]
    schema, scores = step.training.data.schema, []
    for candidate in [step.winner, *others][:MAX_CHOICES]:
        name, value = candidate.attribute, 0.0 if candidate.barred else candidate.score
        remark = "your guess" if name in picked else ""
        scores.append(Score(name, value, score_text(value, schema), remark))
    return scores
