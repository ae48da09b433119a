"""Which attributes tell most about the target, and which of them to distrust."""

import math

import streamlit as st

from infogain.explain import drivers
from infogain.explain.engines import coarsened
from infogain.export.snippets import ranking_snippet
from infogain.ui.panels import ranking as panels
from infogain.ui.panels import ranking_warnings
from infogain.ui.panels.segment import segment_picker
from infogain.ui.shell import router
from infogain.ui.state import current
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.view import Choice, Number
from infogain.wording import listed, quoted

BARS = 15

router.enter()
study = current.study()
answer = st.container()
with (toolbar := layout.toolbar()):
    segment_picker(study)
    panels.scoring_controls(study)

result = study.ranking.in_segment().result()
data, ranking = result.data, result.table
if ranking.empty:
    text.info("No attribute is left to rank. Put one back, or widen the segment.")
    ranking_warnings.warnings_panel(study)
    st.stop()
with answer:
    text.headline(drivers.leader(result))
    if result.conditions:
        text.say(f"Within the {result.words.count(data.n_rows)} where {drivers.segment_words(result)}.")
    ranking_warnings.passed_over(result, study)
    if any(doubts := [drivers.few_rows(result), drivers.extreme_rows(result, study.problem)]):
        text.say(" ".join(doubts))
    if note := coarsened(data):
        text.caption(note)

page = 1
if len(ranking) > BARS:
    with toolbar:
        pages = math.ceil(len(ranking) / BARS)
        page = Number("page", f"Page (1 to {pages})", 1, 1, pages).field(width=130)

names, top = list(ranking["attribute"]), result.leader
attribute = Choice("attribute", "Attribute", top.attribute if top else names[0], names)

skipped = (page - 1) * BARS
in_chart = names[skipped : skipped + BARS]
panels.bars_chart(attribute, result, in_chart, skipped)

if aside := [f"{quoted(name)} ({title})" for name, title, _ in ranking_warnings.set_aside(study)]:
    text.caption(f"Not ranked: {listed(aside)}. The Warnings tab says why.")

warnings = len(drivers.suspects(ranking))
layout.tabs(
    "ranking_tab",
    {
        "Why": lambda: panels.why_panel(attribute, result, study, in_chart),
        f"Warnings ({warnings})" if warnings else "Warnings": lambda: ranking_warnings.warnings_panel(study),
        "Pairs": lambda: panels.pairs_panel(study.ranking.in_segment()),
        "Table": lambda: panels.table_panel(result),
        "Python": lambda: layout.python(ranking_snippet(study)),
    },
)
