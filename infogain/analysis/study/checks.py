"""Gather all that bears on whether to trust a study's call list."""

from contextlib import suppress

from infogain.analysis.results import DecisionChecks
from infogain.analysis.study import Study
from infogain.errors import InputError


def decision_checks(study: Study, compares: bool = True) -> DecisionChecks:
    """The checks. Unless it `compares` the kinds of model, only the one in use is fitted."""
    listing, comparison = study.decision.listing(), None
    with suppress(InputError):  # The comparison's own section says why there is none.
        comparison = study.judging.comparison() if compares else None
    return DecisionChecks(
        study.problem,
        study.train_test(),
        study.decision.kind,
        listing,
        study.ranking.leaks_in(listing.model),
        study.dates.drift(),
        study.dates.level_shift(),
        study.dates.used_whole(),
        study.decision.segments(),
        comparison,
        study.ranking.result(),
    )
