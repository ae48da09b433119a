"""The Ranking page's panels that allow for other columns: the controls, the bars, Why and reversals."""

from functools import partial

import streamlit as st

from infogain.analysis.adjusted import AddedResult
from infogain.analysis.study import Study
from infogain.analysis.study.adjusting import AdjustingJobs
from infogain.charts.adjusting import added_chart, adjusted_chart, reversal_chart
from infogain.explain import adjusting
from infogain.explain.adjusting_working import added_working
from infogain.export.ranking import drivers_table
from infogain.ui.panels import ranking as alone
from infogain.ui.state import session
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice

_VIEW, _GIVEN = Setting("ranking_view"), Setting("allow")


def added_in_view(jobs: AdjustingJobs) -> AddedResult | None:
    """The bars to show; None where the page shows each attribute alone."""
    if jobs.given:
        return jobs.allowing()
    # Links that name an attribute or a page of bars have always meant each alone.
    if not jobs.picks_drivers or {"attribute", "page"} & set(session.workspace().view):
        return None
    if not (found := jobs.drivers()).bars and found.ranking.leader:
        text.caption("No column is sure enough to be named a driver, so each is shown alone.")
    return found if found.bars else None


def view_controls(jobs: AdjustingJobs, added: AddedResult | None) -> None:
    if jobs.can_pick and jobs.ranking.result().leader is not None:
        shown = None if jobs.given else "adds" if added else "alone"
        fields.segments(_VIEW.key, _VIEW.label, _VIEW.titles, shown, _VIEW.set, label_visibility="collapsed")
    if len(names := jobs.ranking.rows().attributes) > 1:
        looks = {"help": _GIVEN.help, "placeholder": "No other column", "width": 280}
        fields.multiselect(
            _GIVEN.key, _GIVEN.label, names, jobs.given, lambda on: _GIVEN.set(tuple(on)), **looks
        )


def answer(jobs: AdjustingJobs, added: AddedResult) -> None:
    if not added.given:
        text.headline(adjusting.drivers_headline(added))
        text.say(f"{adjusting.others_add(added)} {adjusting.NO_PROOF}")
    else:
        text.headline(adjusting.allowing_headline(added, jobs.best_of(added)))
        text.say(adjusting.NO_PROOF)
    if note := adjusting.picked_on_sample(added):
        text.caption(note)


def driver_choice(added: AddedResult) -> Choice:
    """The attribute that Why explains. The drivers are offered first."""
    names = dict.fromkeys([*added.names, *added.ranking.table["attribute"]])
    return Choice("driver", "Attribute", (added.clear or added.bars)[0].attribute, list(names))


def bars_chart(driver: Choice, added: AddedResult, n: int, skipped: int) -> None:
    about = "What each attribute adds, as bars. The Table tab lists them."
    chart(
        added_chart(added, n, skipped),
        "added_bars",
        about,
        partial(alone.explain, driver),
        marked=driver.get(),
    )


def reversal_card(jobs: AdjustingJobs, says_no_proof: bool) -> None:
    (first, *others), ranking = jobs.open_reversals(), jobs.ranking.result()
    title, *said = adjusting.reversal_sentences(ranking, first)
    with st.container(border=True):
        text.heading(title)
        text.say(" ".join(said))
        chart(reversal_chart(ranking, first), "reversal", "Two groups overall, and like for like")
        if why := adjusting.uneven_mix(ranking, first):  # Above the chart, it would push the axis off screen.
            text.say(why)
        if others:
            text.say(adjusting.other_reversals(others))
        if says_no_proof:
            text.say(adjusting.NO_PROOF)


def why_panel(driver: Choice, added: AddedResult, jobs: AdjustingJobs, study: Study) -> None:
    name = driver.get()
    if not (given := added.allowed_for(name)):
        alone.why_panel(driver, added.ranking, study, [])
        return
    _, shows_working = alone.why_controls(driver, study)
    adjusted = jobs.adjusted(name, given)
    text.say(adjusting.why(added, adjusted))
    chart(adjusted_chart(adjusted), "adjusted", "Each group’s raw and adjusted level, with intervals")
    about = (
        f"Adjusted: as if each group had the same mix of {adjusting.named(given)}. Lines are 95% intervals."
    )
    text.caption(f"{about} {adjusting.from_sample(adjusted.breakdown.drawn_from, 'They are')}")
    if shows_working:
        found, objective = jobs.working(name, given), added.ranking.data.objective
        text.working(added_working(found, objective, name, adjusting.named(given)))


def table_panel(added: AddedResult) -> None:
    if not added.given:
        table = drivers_table(added)
        layout.table(*alone.formatted(table, list(table.select_dtypes(float))))
        layout.download("Download drivers", lambda: table, "drivers.csv")
        text.heading("Each alone")
    alone.table_panel(added.ranking, added.given)
