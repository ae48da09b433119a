"""Which of the target's classes count together as the outcome."""

import pandas as pd

from infogain.analysis.record import Target
from infogain.data.survey.forms import Form, rows_by_text
from infogain.data.survey.scales import is_opinion
from infogain.ranking.target import ENOUGH_ROWS

_FEWEST_STEPS = 4  # With three, the two lowest would take in the middle one.


def scale_ends(form: Form | None) -> dict[str, tuple[str, ...]]:
    """The pairs of a scale's steps that are worth offering as the outcome, by their titles."""
    if form is None or len(form.order) < _FEWEST_STEPS:
        return {}
    return {"The two lowest": form.order[:2], "The two highest": form.order[-2:]}


def outcome_classes(target: Target, form: Form | None, values: pd.Series, is_sample: bool) -> tuple[str, ...]:
    """The classes to join, or none. Until the user chooses, those are the two lowest of an opinion's scale.

    `values` are the target's. Classes that they lack are passed over, unless they are only a sample.
    """
    wanted = target.together
    if wanted is None:
        has_default = target.event is None and form and len(values) >= ENOUGH_ROWS and is_opinion(form.order)
        wanted = next(iter(scale_ends(form).values()), ()) if has_default else ()
    if not wanted:
        return ()
    labels = rows_by_text(values)
    present = tuple(label for label in dict.fromkeys(wanted) if label in labels)
    if not 0 < len(present) < len(labels):
        return ()
    return wanted if is_sample else present
