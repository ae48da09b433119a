"""Which attributes tell most about the target, alone or allowing for others, and which to distrust."""

import math

import streamlit as st

from infogain.explain import drivers
from infogain.explain.engines import coarsened
from infogain.explain.survey import silent_texts
from infogain.export.snippets import ranking_snippet
from infogain.ui.panels import adjusting, ranking_warnings
from infogain.ui.panels import ranking as panels
from infogain.ui.panels.comments import comments_panel
from infogain.ui.panels.segment import segment_picker
from infogain.ui.shell import router
from infogain.ui.state import current
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.view import Choice, Number
from infogain.wording import listed, quoted

BARS = 15

router.enter()
study = current.study()
answer, toolbar = st.container(), layout.toolbar()
with toolbar:
    views = st.container(horizontal=True, vertical_alignment="bottom", width="content")
    segment_picker(study)

jobs = study.adjusting.in_segment()
result = jobs.ranking.result()
data, ranking = result.data, result.table
if ranking.empty:
    text.info(
        f"No attribute is left to rank. {silent_texts(study.data) or 'Put one back, or widen the segment.'}"
    )
    ranking_warnings.warnings_panel(study)
    st.stop()
added = adjusting.added_in_view(jobs)
with views:
    adjusting.view_controls(jobs, added)
if added and not added.bars:
    text.info("Every attribute is allowed for, so none is left to rank. Take one off the list.")
    st.stop()
if not added:
    with toolbar:
        panels.scoring_controls(study)
with answer:
    if added:
        adjusting.answer(jobs, added)
    else:
        text.headline(drivers.leader(result))
    if result.conditions:
        text.say(f"Within the {result.words.count(data.n_rows)} where {drivers.segment_words(result)}.")
    ranking_warnings.passed_over(result, study)
    if any(doubts := [drivers.few_rows(result), drivers.extreme_rows(result, study.problem)]):
        text.say(" ".join(doubts))
    if note := coarsened(data):
        text.caption(note)

names, page = added.names if added else list(ranking["attribute"]), 1
if len(names) > BARS:
    with toolbar:
        pages = math.ceil(len(names) / BARS)
        page = Number("added_page" if added else "page", f"Page (1 to {pages})", 1, 1, pages).field(width=130)
skipped = (page - 1) * BARS
in_chart = names[skipped : skipped + BARS]

if added:
    attribute = adjusting.driver_choice(added)
else:
    attribute = Choice(
        "attribute", "Attribute", result.leader.attribute if result.leader else names[0], names
    )

has_reversal = bool(jobs.open_reversals())
bars, *beside = st.columns(2) if has_reversal else [st.container()]
with bars:
    if added:
        adjusting.bars_chart(attribute, added, BARS, skipped)
    else:
        panels.bars_chart(attribute, result, in_chart, skipped)
for column in beside:
    with column:
        adjusting.reversal_card(jobs, says_no_proof=not added)

if aside := [f"{quoted(name)} ({title})" for name, title, _ in ranking_warnings.set_aside(study)]:
    text.caption(f"Not ranked: {listed(aside)}. The Warnings tab says why.")
if silent := silent_texts(study.data):
    text.caption(silent)


def why() -> None:
    if added:
        adjusting.why_panel(attribute, added, jobs, study)
    else:
        panels.why_panel(attribute, result, study, in_chart)
    comments_panel(result, attribute.get())


warnings = len(drivers.suspects(ranking))
layout.tabs(
    "ranking_tab",
    {
        "Why": why,
        f"Warnings ({warnings})" if warnings else "Warnings": lambda: ranking_warnings.warnings_panel(study),
        "Pairs": lambda: panels.pairs_panel(jobs.ranking),
        "Table": lambda: adjusting.table_panel(added) if added else panels.table_panel(result),
        "Python": lambda: layout.python(ranking_snippet(study)),
    },
)
