"""Which attributes tell most about the target, and which of them to distrust."""

import math

import streamlit as st

from infogain.explain import drivers
from infogain.explain.engines import coarsened
from infogain.export.snippets import ranking_snippet
from infogain.ui.panels import ranking as panels
from infogain.ui.panels.segment import segment_picker
from infogain.ui.shell import router
from infogain.ui.state import current
from infogain.ui.widgets import controls, layout, text
from infogain.ui.widgets.view import Choice, Number
from infogain.wording import counted, listed, quoted

BARS = 15

router.enter()
study = current.study()
answer = st.container()
with (toolbar := layout.toolbar()):
    panels.measure_picker(study)
    if any(column.kind != "category" for column in study.data.schema.fields):
        controls.NUMERIC.segments()
    segment_picker(study)

filters = study.filters
data, ranking = study.segment(filters), study.ranking(filters)
if ranking.empty:
    text.info("No attribute is left to rank. Put one back, or widen the segment.")
    panels.warnings_panel(study, filters)
    st.stop()
with answer:
    text.headline(drivers.leader(study, filters))
    notes = [drivers.few_rows(study, filters), drivers.extreme_rows(study, filters), coarsened(data)]
    if filters:
        text.say(f"Within the {counted(data.n_rows, 'row')} where {drivers.segment_words(study, filters)}.")
    if any(notes):
        text.caption(" ".join(notes))

page = 1
if len(ranking) > BARS:
    with toolbar:
        pages = math.ceil(len(ranking) / BARS)
        page = Number("page", f"Page (1 to {pages})", 1, 1, pages).field(width=130)

names, top = list(ranking["attribute"]), drivers.leading(study, filters)
attribute = Choice("attribute", "Attribute", top.attribute if top else names[0], names)

skipped = (page - 1) * BARS
in_chart = names[skipped : skipped + BARS]
panels.bars_chart(attribute, study, filters, in_chart, skipped)

if aside := [f"{quoted(name)} ({title})" for name, title, _ in panels.set_aside(study)]:
    text.caption(f"Not ranked: {listed(aside)}. The Warnings tab says why.")

warnings = len(drivers.suspects(ranking))
layout.tabs(
    "ranking_tab",
    {
        "Why": lambda: panels.why_panel(attribute, study, filters, in_chart),
        f"Warnings ({warnings})" if warnings else "Warnings": lambda: panels.warnings_panel(study, filters),
        "Pairs": lambda: panels.pairs_panel(study, filters),
        "Table": lambda: panels.table_panel(study, filters),
        "Python": lambda: layout.python(ranking_snippet(study, filters)),
    },
)
