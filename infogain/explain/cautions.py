"""Reasons not to lean on a decision, in plain sentences."""

from contextlib import suppress

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.analysis.study.scoring import BASELINE
from infogain.errors import InputError
from infogain.evaluation.comparison import Drift, lead, recommend
from infogain.evaluation.sums import Z_95
from infogain.explain import decision, drivers, performance
from infogain.explain.rounding import amount
from infogain.explain.verdict import MODEL_NAMES, capital
from infogain.reading.notes import fact_of
from infogain.wording import quoted

_FEW_EVENTS = 30
_NOT_A_CAUSE = (
    "These are patterns, not causes: they do not say which rows an action will change. Try it on a few."
)


def of_scores(listing: Listing) -> list[str]:
    scores = listing.judged
    said: list[str] = []
    if not listing.held or decision.cannot_judge(listing) or len(scores.ranked.scores) == 1:
        return said
    if scores.is_numeric:
        if scores.of_amounts.squared >= scores.of_amounts.baseline_squared:
            said.append("On the held-out rows, the model predicts no better than the mean does.")
        return said
    if (auc := scores.ranked.auc) - Z_95 * scores.ranked.auc_error <= 0.5:
        said.append(f"The model’s order of the held-out rows does not clearly beat chance (AUC {auc:.2f}).")
    if (events := round(float(listing.whole.event_rows))) < _FEW_EVENTS:
        rows = decision.judged_rows(listing, events)
        said.append(f"The figures are rough: {decision.outcome(scores)} in only {rows}.")
    return said


def later_rows(found: Drift, study: Study) -> str:
    """For later rows that score clearly worse."""
    if found.later.is_numeric:
        later, random = (amount(s.mae, study.data.schema.outcome) for s in (found.later, found.random))
        scores = f"off by {later} on average, against {random}"
    else:
        scores = f"AUC {found.later.ranked.auc:.2f}, against {found.random.ranked.auc:.2f}"
    said = f"The latest rows by {quoted(found.date)} score clearly worse than random ones: {scores}."
    if study.is_held_out_by(found.date):
        return f"{said} The answer is measured on the latest."
    return f"{said} Expect less of rows yet to come."


def raw_date(name: str) -> str:
    return f"The model asks about {quoted(name)} itself, and rows yet to come lie beyond every date it saw."


def _better_model(study: Study) -> str:
    with suppress(InputError):  # The comparison says why there is none.
        table = study.comparison()
        metric, means, _, chosen = recommend(table)
        if chosen == BASELINE and not np.isnan(means[chosen]):
            return "In cross-validation, no model clearly beats guessing."
        if lead(table, metric, chosen, study.model_kind).is_clear:
            figures = f"{metric} {means[chosen]:.3f} against {means[study.model_kind]:.3f}"
            return f"{capital(MODEL_NAMES[chosen])} does clearly better than this model: {figures}."
    return ""


def grave(study: Study) -> list[str]:
    """What may overturn the answer."""
    leaks, found = performance.leaks_used(study.model(), study), study.drift()
    said = [performance.leak(leaks)] if leaks else []
    if found and found.is_clear:
        said.append(later_rows(found, study))
    return said


def lesser(study: Study) -> list[str]:
    """The other cautions, the weightiest first."""
    listing, loaded = study.listing(), study.problem.loaded
    said = [
        "" if listing.held else performance.held_out(study),
        *of_scores(listing),
        *(fact_of(doubt.sentence) for doubt in loaded.table.doubts),
        decision.failing_segments(study.segments()),
        _better_model(study),
        *map(raw_date, study.raw_dates()),
        *drivers.cautions(study),
    ]
    unused = study.problem.unused
    said += [
        f"{quoted(name)} is left out. {unused[name]}" for name in loaded.source.objections if name in unused
    ]
    return [*filter(None, said), _NOT_A_CAUSE]
