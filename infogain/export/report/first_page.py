"""The question, the answer, the gains curve, the drivers, the best segments and the cautions, on one page."""

import textwrap
from itertools import accumulate

from infogain.analysis.adjusted import Findings
from infogain.analysis.listing import Listing
from infogain.analysis.results import DecisionChecks
from infogain.analysis.study import Study
from infogain.analysis.study.checks import decision_checks
from infogain.charts.drivers import leading_drivers
from infogain.charts.gains import gains_curve
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.evaluation.segments import Segments
from infogain.explain import adjusting, cautions, decision, findings, profit, segments
from infogain.export import lists
from infogain.export.report.markup import bullets, chart, table, tag
from infogain.models.kinds import MODEL_KINDS
from infogain.wording import counted

_SEGMENTS = 3
_LINE_WIDTH, _CAUTION_LINES = 100, 8
_LONGEST_RULE, _RULE_OPENING = 320, 200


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


def _answer(checks: DecisionChecks, study: Study) -> list[str]:
    listing = checks.listing
    grave = [tag("p", caution, "grave") for caution in cautions.grave(checks)]
    if unjudged := decision.cannot_judge(listing):
        return [tag("p", unjudged, "lead"), *grave]
    said = [
        decision.how_sure(listing),
        decision.call_list(listing),
        listing.tie and decision.tie(listing.tie),
    ]
    basis = decision.basis(listing, study.decision.is_by_hand)
    ranked = f"The ranking is by {MODEL_KINDS[checks.kind].noun}. {basis}"
    return [
        tag("p", decision.answer(listing), "lead"),
        *grave,
        tag("p", " ".join(filter(None, said))),
        tag("p", decision.error(listing) if listing.judged.is_numeric else ""),
        tag("p", _worth(listing, study)),
        chart(gains_curve(listing, 210), "How much the top rows by score hold"),
        tag("p", ranked, "note"),
    ]


def _drivers(found: Findings) -> list[str]:
    """The drivers' sentences, which flow round their chart. The appendix has the chart of any reversal."""
    turned = [adjusting.reversal(found.ranking, each) for each in found.reversals[:1]]
    is_adjusted = bool(turned) or bool(found.following)
    bars = leading_drivers(found)
    return [
        f"<aside>{chart(bars[0], 'The leading drivers')}{tag('p', bars[1], 'note')}</aside>" if bars else "",
        bullets([*adjusting.top_drivers(found), *turned]) or tag("p", adjusting.headline(found)),
        tag(
            "p",
            f"{adjusting.NO_PROOF} {adjusting.picked_on_sample(found.added)}" if is_adjusted else "",
            "note",
        ),
    ]


def _fitting(rule: str) -> str:
    """A rule whole, or its opening and where to find the rest if it would overfill the page."""
    if len(rule) <= _LONGEST_RULE:
        return rule
    return textwrap.shorten(rule, _RULE_OPENING, placeholder=" … The appendix has the rest of this rule.")


def _segments(found: Segments, listing: Listing, data: Dataset) -> list[str]:
    if not segments.leading(found) or decision.cannot_judge(listing):
        return [tag("p", "The tree finds no segment that clearly stands above the average.")]
    best = lists.best_segments_table(found, listing, data, _SEGMENTS)
    best = best.assign(Rule=best["Rule"].map(_fitting))
    return [table(best), tag("p", segments.basis(found, listing), "note")]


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
    return [bullets(shown)]


def first_page(study: Study) -> list[str]:
    if nothing_to_predict := findings.one_class(study.data):
        return [tag("p", nothing_to_predict, "lead")]
    checks = decision_checks(study)
    return [
        tag("p", decision.question(checks.listing, study.data, study.event_index)),
        *_answer(checks, study),
        tag("p", " ".join(filter(None, [cautions.set_aside(study.problem), decision.units(study.data)]))),
        tag("h2", "Top drivers"),
        *_drivers(study.adjusting.findings()),
        tag("h2", "Top segments"),
        *_segments(checks.segments, checks.listing, checks.rows.train),
        tag("h2", "Cautions"),
        *_cautions(checks),
    ]
