"""The tree's rules as segments, each checked on the held-out rows."""

from functools import partial

import streamlit as st

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.charts.gains import segment_rates
from infogain.explain import decision
from infogain.explain.score_working import segment_working
from infogain.export import lists
from infogain.ui import text, widgets
from infogain.ui.options import Choice
from infogain.wording import shortened

_MAX_OFFERED = 500
_CHECK = (
    "Holds: the whole interval lies on the segment’s own side of the average. "
    "Does not hold: the held-out rows clearly fall short of the training rows, by over half the way to the "
    "average. Unclear: they are too few to tell."
)
_FORMATS = {
    "Rule": st.column_config.TextColumn(width="large"),
    "All rows": st.column_config.NumberColumn(format="localized", help="In the whole table."),
    "Lift": st.column_config.NumberColumn(format="%.1f", help="On the training rows: times their average."),
    "Check": st.column_config.TextColumn(help=_CHECK),
}


def segments_panel(listing: Listing, study: Study) -> None:
    found = study.segments()
    text.heading(decision.best_segment(study))
    if study.model_kind != "tree":
        text.caption("Segments are the tree’s rules, whichever model orders the list.")
    widgets.chart(segment_rates(found, listing), "segments", "Each segment on training and held-out rows")
    widgets.table(
        study.remember("Listing the segments", found, lambda _: lists.segments_table(study)), _FORMATS
    )

    offered = zip(found.numbers[:_MAX_OFFERED], found.rules, strict=False)
    titles = {str(number): f"{number}: {shortened(rule.text(4), 90)}" for number, rule in offered}
    with widgets.toolbar():
        chosen = Choice("rule", "Segment", next(iter(titles)), titles).select()
        rows = partial(lists.segment_rows, study, int(chosen))
        widgets.download("Download its rows", rows, f"segment-{chosen}.csv")
    place = list(titles).index(chosen)
    text.say(found.rules[place].text())
    held = found.held and found.held[place]
    text.working(segment_working(found.training[place], found.training.whole(), held))
