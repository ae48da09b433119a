"""The ranking as a deck: a guess, each attribute's working, and only then the order."""

from collections.abc import Sequence

import numpy as np

from infogain.analysis.results import RankingResult
from infogain.analysis.study import Study
from infogain.charts.entropy import amount_spread, class_balance
from infogain.charts.groups import why_chart
from infogain.charts.ranking import ranking_chart
from infogain.errors import InputError
from infogain.explain import drivers
from infogain.explain.rounding import percent
from infogain.information.measures import TIE
from infogain.slides.adjusting import reversal_slides
from infogain.slides.deck import DIGITS, MAX_CHOICES, Cue, Deck, Score, Slide, cost_of_guess, some_rows
from infogain.slides.splits import brief_working, less_chance
from infogain.wording import in_sentence, shortened

_MOST_GROUPS = 6  # Each has a label of two lines.


def _by_gain(result: RankingResult, first: str) -> str:
    """The answer where attributes are ordered by plain gain, in which the one called `first` leads."""
    leader, top = result.leader, result.groupings[first]
    if leader is None or leader.gain >= top.gain - TIE or top.adjusted_gain >= leader.adjusted_gain:
        return drivers.leader(result)
    return (
        f"{shortened(first, 40)} gains most, but a finer split gains more by chance alone. "
        f"Allowing for that, {shortened(leader.attribute, 40)} leads."
    )


def ranking_deck(study: Study) -> Deck:
    result = study.ranking.in_segment().result()
    data, ranking, measure = result.data, drivers.shown_ranking(result), result.measure
    # A small table's guess is scored on the plain gains that its slides work out.
    if by_gain := result.is_tiny and measure in ("adjusted_gain", "gain"):
        ranking, measure = ranking.sort_values("gain", ascending=False, kind="stable"), "gain"
    ranking = ranking.iloc[:MAX_CHOICES]
    if ranking.empty:
        raise InputError("No attribute is left to rank.")
    # In the table's own order, which tells nothing of the result.
    names = sorted(ranking["attribute"], key=data.index_of)
    target, is_numeric = in_sentence(data.target, 50), data.schema.is_numeric

    turned = reversal_slides(study.adjusting.in_segment())

    def question() -> Slide:
        rows = data.to_memory()
        picture = (
            amount_spread(data) if is_numeric else class_balance(data.class_names, data.totals, tall=True)
        )
        shown = some_rows(study.problem, rows, np.arange(len(rows)), names, data.n_rows)
        return Slide(f"Which attribute tells most about {target}?", picture, rows=shown, choices=names)

    def working(name: str) -> Slide:
        grouping = result.groupings[name]
        if is_numeric:
            found = f"explains {percent(grouping.gain / (grouping.summary.impurity or 1))} of the variance of"
        else:
            found = f"gains {grouping.gain:.3f} bits about"
        lines = brief_working(grouping.table, grouping.labels(), "variance" if is_numeric else "entropy")
        return Slide(f"{shortened(name, 50)} {found} {target}.", why_chart(result, name, _MOST_GROUPS), lines)

    def order(picked: Sequence[str]) -> Slide:
        scores = [
            Score(name, value, f"{value:z.{DIGITS}f}", "your guess" if name in picked else "")
            for name, value in zip(ranking["attribute"], ranking[measure], strict=True)
        ]
        shown = [score for score in scores if score is scores[0] or score.remark]
        lines = cost_of_guess(shown[0], shown[-1])
        if by_gain:
            first = scores[0].name
            return Slide(
                _by_gain(result, first), why_chart(result, first, _MOST_GROUPS), lines, scores=scores
            )
        if picked and measure == "adjusted_gain":
            gains = dict(zip(ranking["attribute"], ranking["gain"], strict=True))
            lines = [*(less_chance(score.name, gains[score.name], score.value) for score in shown), *lines]
        picture = ranking_chart(result, MAX_CHOICES)
        return Slide(drivers.leader(result), picture, lines, scores=shown if picked else ())

    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        if cue["beat"] in turned:
            return turned[cue["beat"]]()
        if cue["beat"] == "working":
            return working(cue["attribute"])
        return question() if cue["beat"] == "guess" else order(picked)

    workings = [{"beat": "working", "attribute": name} for name in names]
    alone, reversal = [{"beat": "guess"}, *workings, {"beat": "order"}], [{"beat": beat} for beat in turned]
    # With only two attributes, a reversal is the table's whole story.
    return Deck(reversal + alone if len(names) == 2 else alone + reversal, slide)
