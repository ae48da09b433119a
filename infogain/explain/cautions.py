"""Reasons not to lean on a decision, in plain sentences."""

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.problem import Problem
from infogain.analysis.results import ComparisonResult, DecisionChecks, TrainTest
from infogain.analysis.words import Words
from infogain.data.sums import Z_95
from infogain.data.survey.forms import notes_on
from infogain.evaluation.comparison import FEWEST_EVENTS, lead, recommend
from infogain.evaluation.drift import Drift, LevelShift
from infogain.explain import decision, drivers, performance
from infogain.explain.rounding import level
from infogain.explain.verdict import capital
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.reading import Table
from infogain.reading.notes import Doubt, without_advice
from infogain.wording import date_text, listed, quoted

_FEW_EVENTS, _LEAKS_NAMED = 30, 8
NOT_A_CAUSE = (
    "These are patterns, not causes: something outside the table may lie behind any of them. Try a change "
    "on a few before relying on it."
)
_HARMLESS_GUESSES = ("encoding", "merge_spellings")  # They change how labels are written.


def of_scores(listing: Listing) -> list[str]:
    """Warnings that the judged rows do not back the model, or have too few events to tell."""
    scores, said = listing.judged, list[str]()
    if not listing.is_fair or decision.cannot_judge(listing) or len(listing.known.scores) == 1:
        return said
    if scores.is_numeric:
        if scores.of_amounts.squared >= scores.of_amounts.baseline_squared:
            said.append("These rows show no clear sign that the model predicts better than the mean.")
        return said
    if scores.ranked.auc - Z_95 * scores.ranked.auc_error <= 0.5:
        said.append("These rows show no clear sign that the model’s order beats a random one.")
    if (events := round(float(listing.whole.event_rows))) < _FEW_EVENTS:
        rows = decision.judged_rows(listing, listing.whole.rows)
        said.append(f"The figures are rough: only {events} of the {rows} {listing.words.outcome}.")
    return said


def later_rows(found: Drift, rows: TrainTest) -> str:
    """The warning that the latest rows score clearly worse than random ones."""
    said = f"The model does clearly worse on the latest rows by {quoted(found.date)} than on random ones."
    if rows.holds_out_latest(found.date):
        return f"{said} The answer is measured on the latest."
    return f"{said} Expect less of rows yet to come."


def shifted_level(found: LevelShift, rows: TrainTest, words: Words) -> str:
    """The warning that the outcome's rate or mean has recently moved."""
    schema = rows.train.schema
    before, since = (level(value, schema, abs(found.since - found.before)) for value in found[2:])
    what = (
        f"The average {words.outcome}"
        if schema.is_numeric
        else f"The share of {words.plural} that {words.outcome}"
    )
    verb, off = ("rose", "low") if found.since > found.before else ("fell", "high")
    day = date_text(found.moment).partition(" ")[0]
    said = f"{what} {verb} from {before} to {since}, since about {day} by {quoted(found.date)}."
    if rows.holds_out_latest(found.date):
        return (
            f"{said} The answer is measured on the latest {words.plural}, but the model learnt "
            f"from earlier ones, so its scores may run too {off}."
        )
    return (
        f"{said} The model also learnt from the time before, so for {words.plural} yet to come, "
        f"expect its figures to run too {off}."
    )


def favours_a_period(name: str) -> str:
    return f"The model asks about {quoted(name)} itself, so the list favours rows for when they came."


def set_aside(problem: Problem) -> str:
    """Which columns are left out as leaks, with the reason if there is only one. Empty if none is."""
    known = dict(problem.screened.leaks) | dict(problem.loaded.source.objections)
    if not (names := [name for name in known if name in problem.unused]):
        return ""
    named = listed([quoted(name) for name in names], _LEAKS_NAMED)
    why = known[names[0]] if len(names) == 1 else "The appendix says why."
    return f"Left out, so as not to give the answer away: {named}. {why}"


def raw_date(name: str) -> str:
    return f"The model asks about {quoted(name)} itself, and rows yet to come lie beyond every date it saw."


def _better_model(result: ComparisonResult | None, kind: str) -> str:
    if result is None or result.events < FEWEST_EVENTS:
        return ""
    metric, means, _, chosen = recommend(result.table)
    if chosen == BASELINE and not np.isnan(means[chosen]):
        return "These rows show no clear sign that any model beats guessing."
    if lead(result.table, metric, chosen, kind).is_clear:
        return f"{capital(MODEL_KINDS[chosen].noun)} predicts clearly better than {MODEL_KINDS[kind].noun}."
    return ""


def grave(checks: DecisionChecks) -> list[str]:
    """The cautions that may overturn the answer."""
    said = [performance.leak(checks.leaks)] if checks.leaks else []
    if checks.shift:
        said.append(shifted_level(checks.shift, checks.rows, checks.listing.words))
    if checks.drift and checks.drift.is_clear:
        said.append(later_rows(checks.drift, checks.rows))
    return said


def _real_doubts(table: Table) -> list[Doubt]:
    """The doubts that the rows or values were misread. How labels and survey answers were taken is none."""
    forms = notes_on(table.forms)
    return [d for d in table.doubts if d.option not in _HARMLESS_GUESSES and d.sentence not in forms]


def lesser(checks: DecisionChecks) -> list[str]:
    """The cautions that are not `grave`, the most serious first."""
    listing, loaded = checks.listing, checks.problem.loaded
    said = [
        "" if listing.is_fair else performance.held_out(checks.rows),
        *of_scores(listing),
        *(without_advice(doubt.sentence) for doubt in _real_doubts(loaded.table)),
        _better_model(checks.comparison, checks.kind),
        *map(raw_date, checks.raw_dates),
        *drivers.cautions(checks.ranking, checks.problem),
    ]
    if checks.problem.screened.repeated and not checks.problem.data.schema.unit:
        repeated = quoted(checks.problem.screened.repeated)
        said.insert(0, f"{repeated} repeats, but each row is counted alone, so luck can pass for a finding.")
    return list(filter(None, said))
