"""The tree's rules as segments, each checked on the held-out rows."""

from functools import partial

import streamlit as st

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.charts.gains import segment_rates
from infogain.explain import segments
from infogain.explain.engines import cut_short
from infogain.explain.score_working import segment_working
from infogain.export import lists
from infogain.ui.panels.decide import formulas
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.view import Choice

_MAX_OFFERED = 500
_LEVELS_NAMED = 100
_MAX_WRITTEN_OUT = 30


def segments_panel(listing: Listing, study: Study) -> None:
    found, train = study.decision.segments(), study.train_test().train
    text.heading(f"{segments.best(found, listing)} {segments.failing(found)}")
    text.say(segments.basis(found, listing))
    chart(segment_rates(found, listing), "segments", "Each segment on training and held-out rows")
    key = found, listing.judged
    table = study.cached("Listing the segments", key, lambda _: lists.segments_table(found, listing, train))
    if len(table) > _MAX_WRITTEN_OUT:
        layout.table(table)
    else:
        with st.container(key="segment_rules"):
            text.table(table)
    said = "They are the same whichever model orders the list. Rows are of the whole table."
    text.caption(f"{said} {segments.CHECKS}" if found.held else said)

    offered = zip(found.numbers[:_MAX_OFFERED], found.rules, strict=False)
    titles = study.cached(
        "Naming the segments",
        found,
        lambda _: {
            str(number): f"{number}: {segments.short_rule(rule, train, 80)}" for number, rule in offered
        },
    )
    with layout.toolbar():
        chosen = Choice("rule", "Segment", next(iter(titles)), titles).select()
        rows = partial(lists.segment_rows, study, int(chosen))
        layout.download_rows("Download its rows", rows, f"segment-{chosen}.csv", study)
    place = list(titles).index(chosen)
    text.say(found.rules[place].plain(_LEVELS_NAMED, train))
    if note := cut_short(int(found.rows[place]), study.data):
        text.say(note)
    held = found.held and found.held[place]
    formulas(segment_working(found.training[place], found.training.whole(), held), study)
