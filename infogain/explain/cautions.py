"""Reasons not to lean on a decision, in plain sentences."""

import numpy as np
import pandas as pd

from infogain.analysis.listing import Listing
from infogain.analysis.results import DecisionChecks, TrainTest
from infogain.evaluation.comparison import Drift, lead, recommend
from infogain.evaluation.sums import Z_95
from infogain.explain import decision, drivers, performance
from infogain.explain.rounding import amount
from infogain.explain.verdict import capital
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.reading.notes import without_advice
from infogain.wording import quoted

_FEW_EVENTS = 30
_NOT_A_CAUSE = (
    "These are patterns, not causes: they do not say which rows an action will change. Try it on a few."
)


def of_scores(listing: Listing) -> list[str]:
    """Warnings that the held-out rows do not back the model, or have too few events to tell."""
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


def later_rows(found: Drift, rows: TrainTest) -> str:
    """The warning that the latest rows score clearly worse than random ones."""
    if found.later.is_numeric:
        later, random = (amount(s.mae, rows.train.schema.outcome) for s in (found.later, found.random))
        scores = f"off by {later} on average, against {random}"
    else:
        scores = f"AUC {found.later.ranked.auc:.2f}, against {found.random.ranked.auc:.2f}"
    said = f"The latest rows by {quoted(found.date)} score clearly worse than random ones: {scores}."
    if rows.holds_out_latest(found.date):
        return f"{said} The answer is measured on the latest."
    return f"{said} Expect less of rows yet to come."


def raw_date(name: str) -> str:
    return f"The model asks about {quoted(name)} itself, and rows yet to come lie beyond every date it saw."


def _better_model(table: pd.DataFrame | None, kind: str) -> str:
    if table is None:
        return ""
    metric, means, _, chosen = recommend(table)
    if chosen == BASELINE and not np.isnan(means[chosen]):
        return "In cross-validation, no model clearly beats guessing."
    if lead(table, metric, chosen, kind).is_clear:
        figures = f"{metric} {means[chosen]:.3f} against {means[kind]:.3f}"
        return f"{capital(MODEL_KINDS[chosen].noun)} does clearly better than this model: {figures}."
    return ""


def grave(checks: DecisionChecks) -> list[str]:
    """The cautions that may overturn the answer."""
    said = [performance.leak(checks.leaks)] if checks.leaks else []
    if checks.drift and checks.drift.is_clear:
        said.append(later_rows(checks.drift, checks.rows))
    return said


def lesser(checks: DecisionChecks) -> list[str]:
    """The cautions that are not `grave`, the most serious first."""
    listing, loaded = checks.listing, checks.problem.loaded
    said = [
        "" if listing.held else performance.held_out(checks.rows),
        *of_scores(checks.scored),
        *(without_advice(doubt.sentence) for doubt in loaded.table.doubts),
        decision.failing_segments(checks.segments),
        _better_model(checks.comparison, checks.kind),
        *map(raw_date, checks.raw_dates),
        *drivers.cautions(checks.ranking, checks.problem),
    ]
    unused = checks.problem.unused
    said += [
        f"{quoted(name)} is left out. {unused[name]}" for name in loaded.source.objections if name in unused
    ]
    return [*filter(None, said), _NOT_A_CAUSE]
