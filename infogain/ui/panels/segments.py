"""The tree's rules as segments, each checked on the held-out rows."""

from functools import partial

import streamlit as st

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.charts.gains import segment_rates
from infogain.explain import decision
from infogain.explain.engines import cut_short
from infogain.explain.score_working import segment_working
from infogain.export import lists
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.view import Choice
from infogain.wording import shortened

_MAX_OFFERED = 500
_LEVELS_NAMED = 100
_MAX_WRITTEN_OUT = 30


def segments_panel(listing: Listing, study: Study) -> None:
    found = study.decision.segments()
    text.heading(f"{decision.best_segment(found, listing)} {decision.failing_segments(found)}")
    chart(segment_rates(found, listing), "segments", "Each segment on training and held-out rows")
    table = study.cached("Listing the segments", found, lambda _: lists.segments_table(found, listing))
    if len(table) > _MAX_WRITTEN_OUT:
        layout.table(table)
    else:
        with st.container(key="segment_rules"):
            text.table(table)
    said = "Segments are the tree’s own rules, whichever model orders the list. Rows are of the whole table."
    if found.held:
        said += f" They are checked on the {found.held.whole().rows:,.0f} held-out rows, which it never saw."
    text.caption(f"{said} {decision.CHECKS}" if found.held else said)

    offered = zip(found.numbers[:_MAX_OFFERED], found.rules, strict=False)
    titles = {str(number): f"{number}: {shortened(rule.text(4), 90)}" for number, rule in offered}
    with layout.toolbar():
        chosen = Choice("rule", "Segment", next(iter(titles)), titles).select()
        rows = partial(lists.segment_rows, study, int(chosen))
        layout.download_rows("Download its rows", rows, f"segment-{chosen}.csv", study)
    place = list(titles).index(chosen)
    text.say(found.rules[place].text(_LEVELS_NAMED))
    if note := cut_short(int(found.rows[place]), study.data):
        text.caption(note)
    held = found.held and found.held[place]
    text.working(segment_working(found.training[place], found.training.whole(), held))
