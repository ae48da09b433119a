"""The answer on one page: what goes with the outcome, or first whom to act on if the user chose a list."""

import textwrap
from itertools import accumulate

from infogain.analysis.adjusted import Findings
from infogain.analysis.listing import Listing
from infogain.analysis.record import Decision
from infogain.analysis.results import DecisionChecks
from infogain.analysis.study import Study
from infogain.analysis.study.checks import decision_checks
from infogain.charts.drivers import leading_drivers
from infogain.charts.gains import gains_curve
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.evaluation.segments import Segments
from infogain.explain import adjusting, cautions, decision, findings, overview, profit, segments
from infogain.export import lists
from infogain.export.report.groups import in_brief
from infogain.export.report.markup import bullets, chart, table, tag
from infogain.models.kinds import MODEL_KINDS
from infogain.wording import counted

_SEGMENTS = 3
_LINE_WIDTH, _CAUTION_LINES = 100, 6
_LONGEST_RULE, _RULE_OPENING = 260, 170


def _worth(listing: Listing, study: Study) -> str:
    """What the list earns. Empty unless the user gave the stakes, since an example would mislead."""
    if not study.decision.has_stakes or decision.cannot_judge(listing):
        return ""
    stakes = study.decision.stakes()
    try:
        advice = profit.recommendation(study.decision.recommended(), listing, stakes)
    except InputError as problem:
        return str(problem)
    return f"{profit.stakes_said(listing, stakes)} {profit.earns(listing, stakes)} {advice}"


def has_chosen_list(study: Study) -> bool:
    """Whether the user has made any choice on Decide, and so is asking whom to act on."""
    return study.analysis.decision != Decision()


def list_in_full(study: Study) -> list[str]:
    """How sure the list is, its size and worth, and its gains curve. Empty if the rows cannot judge it."""
    listing = study.decision.listing()
    if decision.cannot_judge(listing):
        return []
    tie = listing.tie and decision.tie(listing.tie)
    basis = decision.basis(listing, study.decision.is_by_hand)
    return [
        tag("p", " ".join(filter(None, [decision.how_sure(listing), decision.call_list(listing), tie]))),
        tag("p", decision.error(listing) if listing.judged.is_numeric else ""),
        tag("p", _worth(listing, study)),
        chart(gains_curve(listing, 210), "How much the top rows by score hold"),
        tag("p", f"The ranking is by {MODEL_KINDS[study.decision.kind].noun}. {basis}", "note"),
    ]


def _list_in_brief(checks: DecisionChecks, compares: bool) -> list[str]:
    said = decision.answer(checks.listing)
    if not decision.cannot_judge(checks.listing):
        said += f" That is by {MODEL_KINDS[checks.kind].noun}, and the appendix has more."
        said += "" if compares else " Other models were not compared here, and may do better."
    return [tag("h2", "How well it can be predicted"), tag("p", said)]


def _drivers(found: Findings, is_wide: bool) -> list[str]:
    """The drivers' sentences, under their chart or round it. The appendix has the chart of any reversal."""
    turned = [adjusting.reversal(found.ranking, each) for each in found.reversals[:1]]
    is_adjusted, drawn = bool(turned) or bool(found.following), ""
    if bars := leading_drivers(found, is_wide):
        drawn = chart(bars[0], "The leading drivers") + tag("p", bars[1], "note")
    said = bullets([*adjusting.top_drivers(found), *turned])
    return [
        tag("h2", "Top drivers") if said or not is_wide else "",
        drawn if is_wide or not drawn else f"<aside>{drawn}</aside>",
        said or tag("p", "" if is_wide else adjusting.headline(found)),
        tag("p", overview.unlinked(found) if is_wide else ""),
        tag("p", f"{adjusting.scored_alone(found)} {cautions.NOT_A_CAUSE}".strip()),
        tag("p", adjusting.picked_on_sample(found.added) if is_adjusted else "", "note"),
    ]


def _fitting(rule: str) -> str:
    """A rule whole, or its opening and where to find the rest if it would overfill the page."""
    if len(rule) <= _LONGEST_RULE:
        return rule
    return textwrap.shorten(rule, _RULE_OPENING, placeholder=" … The appendix has the rest of this rule.")


def whose_segments(study: Study) -> str:
    """That the segments are the tree's. Empty where the tree orders the list too."""
    if (kind := study.decision.kind) == "tree":
        return ""
    return f"These come from a separate tree. The list is ordered by {MODEL_KINDS[kind].noun}."


def _segments(found: Segments, listing: Listing, data: Dataset) -> list[str]:
    if not segments.leading(found) or decision.cannot_judge(listing):
        return [tag("p", "The tree finds no segment that clearly stands above the average.")]
    best = lists.best_segments_table(found, listing, data, _SEGMENTS)
    best = best.assign(Rule=best["Rule"].map(_fitting))
    return [
        table(best),
        tag("p", f"{segments.basis(found, listing)} {segments.picked(found)}".strip(), "note"),
    ]


def split_cautions(checks: DecisionChecks) -> tuple[list[str], list[str]]:
    """The lesser cautions that the first page has room for, and the rest."""
    lesser = cautions.lesser(checks)
    room = _CAUTION_LINES - sum(map(_lines, cautions.grave(checks)))
    shown = sum(used <= room for used in accumulate(map(_lines, lesser)))
    return lesser[:shown], lesser[shown:]


def _lines(sentence: str) -> int:
    return len(sentence) // _LINE_WIDTH + 1


def _cautions(checks: DecisionChecks) -> list[str]:
    shown, rest = split_cautions(checks)
    if rest:
        shown.append(f"The appendix has {counted(len(rest), 'more caution')}.")
    return [tag("h2", "Cautions"), bullets(shown)] if shown else []


def first_page(study: Study, list_first: bool = False, compares: bool = True) -> list[str]:
    """The page as pieces of HTML. The list leads with `list_first`, or if the user has chosen one."""
    if nothing_to_predict := findings.one_class(study.data):
        return [tag("p", nothing_to_predict, "lead")]
    checks, found = decision_checks(study, compares), study.adjusting.findings()
    grave = [tag("p", caution, "grave") for caution in cautions.grave(checks)]
    rows = tag("p", " ".join(filter(None, [cautions.set_aside(study.problem), decision.units(study.data)])))
    if list_first or has_chosen_list(study):
        question = tag("p", decision.question(checks.listing, study.data, study.event_index))
        answer = tag("p", decision.answer(checks.listing), "lead")
        opening = [
            question,
            answer,
            *grave,
            *list_in_full(study),
            in_brief(study),
            rows,
            *_drivers(found, is_wide=False),
        ]
    else:
        answer = tag("p", f"{overview.outcome(found)} {overview.leading(found)}", "lead")
        opening = [answer, *grave, rows, *_drivers(found, is_wide=True), *_list_in_brief(checks, compares)]
    best = _segments(checks.segments, checks.listing, checks.rows.train)
    return [*opening, tag("h2", "Top segments"), tag("p", whose_segments(study)), *best, *_cautions(checks)]
