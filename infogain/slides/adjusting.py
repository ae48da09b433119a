"""A reversal as slides: the raw gap, the gap in each stratum, the same mix, and the conditional entropy."""

from collections.abc import Callable

from infogain.analysis.adjusted import AdjustedResult
from infogain.analysis.study.adjusting import AdjustingJobs
from infogain.charts.adjusting import adjusted_chart, has_few_strata, reversal_chart
from infogain.explain import adjusting, drivers
from infogain.explain.adjusting_working import added_working
from infogain.slides.deck import DIGITS, Slide
from infogain.wording import shortened


def reversal_slides(jobs: AdjustingJobs) -> dict[str, Callable[[], Slide]]:
    """Each slide, by the name that a link gives it. There are none unless a gap reverses."""
    if not (found := next((each for each in jobs.reversals() if each.reverses), None)):
        return {}
    ranking, levels = jobs.ranking.result(), found.breakdown
    name, given = shortened(levels.attribute, 40), adjusting.named(levels.given)
    _, overall, same_mix = adjusting.reversal_sentences(ranking, found)

    def gap() -> Slide:
        return Slide(f"{overall} Is {name} the reason?", reversal_chart(ranking, found, 1))

    def within() -> Slide:
        said = f"Now compare like with like: the same two groups, within each {given}."
        said = f"{said} {adjusting.uneven_mix(ranking, found)}".strip()
        return Slide(said, reversal_chart(ranking, found, 2))

    def mix() -> Slide:
        return Slide(f"{same_mix} The gap reverses.", reversal_chart(ranking, found))

    def conditional() -> Slide:
        working, alone = (
            jobs.working(levels.attribute, levels.given, on_all_rows=True),
            ranking.groupings[levels.attribute],
        )
        first, second = (
            drivers.gain_text(gain, alone.summary, in_bits=True) for gain in (alone.gain, working.gain)
        )
        said = f"{name} gains {first} alone, and {second} given {given}. Neither proves a cause."
        lines = added_working(working, ranking.data.objective, levels.attribute, given, DIGITS)
        return Slide(said, adjusted_chart(AdjustedResult(ranking, levels)), lines)

    slides = {"gap": gap, "within": within, "mix": mix, "conditional": conditional}
    return {beat: slide for beat, slide in slides.items() if beat != "within" or has_few_strata(levels)}
