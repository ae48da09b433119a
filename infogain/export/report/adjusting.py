"""The report's sections that allow for other columns: the drivers, reversals, and the user's own choice."""

from infogain.analysis.study.adjusting import AdjustingJobs
from infogain.charts.adjusting import added_chart, adjusted_chart, reversal_chart
from infogain.explain import adjusting, drivers
from infogain.explain.rounding import percent
from infogain.export.ranking import drivers_table
from infogain.export.report.markup import chart, table, tag

_CHARTED = 12


def adjusted_drivers(jobs: AdjustingJobs) -> list[str]:
    """What each driver adds, and each gap that reverses or vanishes. Empty if there is neither."""
    found, parts = jobs.findings(), []
    if added := found.added:
        shares = drivers_table(added)
        parts += [
            tag("p", f"{adjusting.headline(found)} {adjusting.others_add(added)}"),
            chart(added_chart(added, _CHARTED), "What each driver adds"),
            table(shares, dict.fromkeys(shares.select_dtypes(float), percent)),
            tag("p", adjusting.picked_on_sample(added), "note"),
        ]
    for reversal in found.reversals:
        said = adjusting.reversal(found.ranking, reversal), adjusting.uneven_mix(found.ranking, reversal)
        parts.append(tag("p", " ".join(filter(None, said))))
        parts.append(chart(reversal_chart(found.ranking, reversal), "Two groups overall, and like for like"))
    return [*parts, tag("p", adjusting.NO_PROOF)] if parts else []


def allowing_for_chosen(jobs: AdjustingJobs) -> list[str]:
    """What the other columns add to those that the user chose to allow for. Empty if none was."""
    if not jobs.given or not (added := jobs.allowing()).bars:
        return []
    best = jobs.best_of(added)
    within = f", where {drivers.segment_words(added.ranking)}" if added.ranking.conditions else ""
    return [
        tag("h3", f"Allowing for {adjusting.named(added.given)}{within}"),
        tag("p", f"{adjusting.allowing_headline(added, best)} {adjusting.NO_PROOF}"),
        chart(added_chart(added, _CHARTED), "What each attribute adds"),
        chart(adjusted_chart(best), "Each group’s raw and adjusted level") if best else "",
        tag("p", adjusting.picked_on_sample(added), "note"),
    ]
