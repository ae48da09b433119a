"""Which attributes tell most about the target, and which of them to distrust."""

import math

import streamlit as st

from infogain.charts.ranking import ranking_bars
from infogain.explain import drivers, findings
from infogain.export.ranking import MEASURE_TITLES
from infogain.export.snippets import ranking_snippet
from infogain.ranking.order import ordered_by, trusted
from infogain.ui import controls, current, shell, text, widgets
from infogain.ui.options import Choice, Number, Text
from infogain.ui.panels import ranking as panels
from infogain.ui.setting import Setting
from infogain.wording import counted, listed, quoted

BARS = 15

shell.enter()
study = current.study()
answer = st.container()
with (toolbar := widgets.toolbar()):
    measure = Setting("measure", "Order by", MEASURE_TITLES, help=panels.MEASURE_HELP).select(width=220)
    if any(column.kind != "category" for column in study.data.columns):
        controls.NUMERIC.segments()
    panels.segment_picker(study.data)

filters = study.filters
data, by_chance = study.segment(filters), study.ranking(filters)
ranking = ordered_by(by_chance, measure)
if ranking.empty:
    text.info("No attribute is left to rank. Put one back, or widen the segment.")
    panels.warnings_panel(ranking, study)
    st.stop()
with answer:
    text.headline(findings.one_class(data) or drivers.leader(by_chance, data))
    if filters:
        text.say(f"Within the {counted(len(data), 'row')} where {' and '.join(f.text() for f in filters)}.")

page = 1
if len(ranking) > BARS:
    with toolbar:
        pages = math.ceil(len(ranking) / BARS)
        page = Number("page", f"Page, of {pages}", 1, 1, pages).field(width=130)

names = list(ranking["attribute"])
attribute = Choice("attribute", "Attribute", [*trusted(ranking)["attribute"], *names][0], names)


def explain(name: str) -> None:
    attribute.set(name)
    Text("ranking_tab", "Tab", "").set("why")


title = "Gain, in bits" if measure in ("gain", "adjusted_gain") else MEASURE_TITLES[measure]
bars = ranking_bars(ranking.iloc[(page - 1) * BARS : page * BARS], measure, title, attribute.get())
widgets.chart(bars, "ranking_bars", "The attributes as bars, best first. The Table tab lists them.", explain)

if aside := [f"{quoted(name)} ({title})" for name, title, _ in panels.set_aside(study)]:
    text.caption(f"Not ranked: {listed(aside)}. The Warnings tab says why.")

warnings = len(drivers.warnings(ranking))
widgets.tabs(
    "ranking_tab",
    {
        "Why": lambda: panels.why_panel(attribute, study, filters),
        f"Warnings ({warnings})" if warnings else "Warnings": lambda: panels.warnings_panel(ranking, study),
        "Pairs": lambda: panels.pairs_panel(study, filters),
        "Table": lambda: panels.table_panel(ranking, data),
        "Python": lambda: widgets.python(ranking_snippet(study, filters)),
    },
)
